// Runs the suite of one unit test, each test in a process of its own.
#include "suite.h"

#include <stdlib.h>

int main(void)
{
    // Check's four seconds are too few for a sanitized test on a busy machine.
    setenv("CK_DEFAULT_TIMEOUT", "120", 0);
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
