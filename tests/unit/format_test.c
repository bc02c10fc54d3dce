// Numbers and formats as text, compared with libc where it has the same job.
#include "suite.h"

#include "builtins/random.h"
#include "io/format.h"
#include "io/template.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Runtime *rt;
static char written[8192];

static void set_up(void)
{
    rt = runtime_open(ELEM_F32, 1);
    ck_assert_ptr_nonnull(rt);
}

static void tear_down(void)
{
    runtime_close(rt);
}

static Status fill_in(const char *text, Value argument)
{
    Value format;
    ck_assert_int_eq(string_new(rt, text, (int64_t)strlen(text), &format), STATUS_OK);
    memset(written, 0, sizeof written);
    FILE *stream = fmemopen(written, sizeof written, "w");
    ck_assert_ptr_nonnull(stream);
    Status status = template_write(rt, stream, "test", format.string, &argument, 1);
    fclose(stream);
    value_release(rt, format);
    return status;
}

static void compare_with_libc(const char *format, double number, bool whole)
{
    char wanted[512];
    if (whole)
        snprintf(wanted, sizeof wanted, format, (int)number);
    else
        snprintf(wanted, sizeof wanted, format, number);
    ck_assert_int_eq(fill_in(format, value_real(ELEM_F64, number)), STATUS_OK);
    ck_assert_msg(strcmp(written, wanted) == 0, "%s gives '%s', not '%s'", format, written, wanted);
}

START_TEST(conversions_agree_with_libc)
{
    static const char letters[] = "diuoxXeEfFgG";
    static const char *const flags[] = {"", "-", "+", " ", "0", "#", "+0", "-0", "#0", "+ "};
    static const char *const fields[] = {"", "9", ".0", ".3", "14.9"};
    static const double numbers[] = {0,         7,     -42,       2147483647, -2.5e-7,
                                     1234.5678, 1e300, -INFINITY, NAN};
    enum { INTEGER_LETTERS = 6, INTEGER_NUMBERS = 4 };
    bool whole = _i < INTEGER_LETTERS;
    size_t count = whole ? INTEGER_NUMBERS : sizeof numbers / sizeof *numbers;
    for (size_t flag = 0; flag < sizeof flags / sizeof *flags; flag++) {
        for (size_t field = 0; field < sizeof fields / sizeof *fields; field++) {
            char format[32];
            snprintf(format, sizeof format, "<%%%s%s%c>", flags[flag], fields[field], letters[_i]);
            for (size_t i = 0; i < count; i++)
                compare_with_libc(format, numbers[i], whole);
        }
    }
}
END_TEST

START_TEST(bad_formats_are_errors)
{
    static const char *const formats[] = {
        "%n", "%p", "%", "%5", "%1$d", "%d %d", "none", "%*d", "%99999999999999999999d", "%.5000f"};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        ck_assert_msg(fill_in(formats[i], value_int(1)) == STATUS_ERROR, "%s passes", formats[i]);
}
END_TEST

START_TEST(the_widest_number_fits)
{
    ck_assert_int_eq(fill_in("%.4096f", value_real(ELEM_F64, -1.7e308)), STATUS_OK);
    ck_assert_uint_eq(strlen(written), 1 + 309 + 1 + 4096);
}
END_TEST

START_TEST(numbers_read_back_the_same)
{
    for (uint32_t i = 0; i < 5000; i++) {
        RandomBits bits = threefry((RandomBits){0, 0}, (RandomBits){i, 0});
        float single = 0;
        double wide = 0;
        memcpy(&single, &bits, sizeof single);
        memcpy(&wide, &bits, sizeof wide);
        ck_assert(isnan(single) ||
                  strtof(number_text(value_real(ELEM_F32, single)).text, NULL) == single);
        ck_assert(isnan(wide) ||
                  strtod(number_text(value_real(ELEM_F64, wide)).text, NULL) == wide);
    }
}
END_TEST

START_TEST(large_arrays_are_abbreviated)
{
    Array *array = NULL;
    ck_assert_int_eq(array_new(rt, ELEM_I32, 2, (int64_t[]){2, 500}, &array), STATUS_OK);
    for (int i = 0; i < array->count; i++)
        array_set(rt, array, i, value_int(i));
    FILE *stream = fmemopen(written, sizeof written, "w");
    ck_assert_ptr_nonnull(stream);
    ck_assert_int_eq(value_print(rt, stream, value_array(array), true), STATUS_OK);
    fclose(stream);
    ck_assert_str_eq(written,
                     "[[0, 1, 2, ..., 497, 498, 499], [500, 501, 502, ..., 997, 998, 999]]");
    value_release(rt, value_array(array));
}
END_TEST

START_TEST(a_failed_write_is_an_error)
{
    FILE *full = fopen("/dev/full", "w");
    ck_assert_ptr_nonnull(full);
    setvbuf(full, NULL, _IONBF, 0);
    ck_assert_int_eq(value_print(rt, full, value_int(1), false), STATUS_ERROR);
    ck_assert_ptr_nonnull(strstr(rt->error, "No space left"));
    fclose(full);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("text");
    tcase_set_timeout(tests, 60);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, conversions_agree_with_libc, 0, 12);
    tcase_add_test(tests, bad_formats_are_errors);
    tcase_add_test(tests, the_widest_number_fits);
    tcase_add_test(tests, numbers_read_back_the_same);
    tcase_add_test(tests, large_arrays_are_abbreviated);
    tcase_add_test(tests, a_failed_write_is_an_error);
    Suite *suite = suite_create("format");
    suite_add_tcase(suite, tests);
    return suite;
}
