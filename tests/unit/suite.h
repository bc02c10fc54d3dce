// What each NAME_test.c gives to the main that all unit tests share.
#ifndef QSO_TESTS_SUITE_H
#define QSO_TESTS_SUITE_H

#include <check.h>

Suite *test_suite(void);

#endif
