// The choice of instruction set.
#include "suite.h"

#include "schedule/isa.h"

#include <stdlib.h>

static Isa detect_with(const char *setting)
{
    setenv("QSO_ISA", setting, 1);
    return isa_detect();
}

START_TEST(the_variable_lowers_and_never_raises)
{
    Isa widest = detect_with(""), wanted = (Isa)_i;
    ck_assert_int_eq(detect_with(isa_name(wanted)), wanted < widest ? wanted : widest);
}
END_TEST

START_TEST(an_unknown_name_changes_nothing)
{
    ck_assert_int_eq(detect_with("neon"), detect_with(""));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("detection");
    tcase_add_loop_test(tests, the_variable_lowers_and_never_raises, 0, ISA_COUNT);
    tcase_add_test(tests, an_unknown_name_changes_nothing);
    Suite *suite = suite_create("isa");
    suite_add_tcase(suite, tests);
    return suite;
}
