// The exact definitions of the operations, and that every path to one gives the same bits.
#include "suite.h"

#include "value/arithmetic.h"
#include "value/number_text.h"

#include <math.h>

#define MUST(call) ck_assert_int_eq(call, STATUS_OK)
#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

static Runtime *rt;

static void open_runtime(void)
{
    rt = runtime_open(ELEM_F32, 3);
    ck_assert_ptr_nonnull(rt);
}

static void close_runtime(void)
{
    runtime_close(rt);
}

static bool same_real(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static bool same(Value a, Value b)
{
    if (a.elem != b.elem || elem_is_integer(a.elem))
        return a.elem == b.elem && a.integer == b.integer;
    return same_real(a.real, b.real) && (elem_is_real(a.elem) || same_real(a.imag, b.imag));
}

// Check records every assertion that passes, which is too slow for millions.
static void expect_same(const char *what, Value a, Value b, Value got, Value wanted)
{
    if (!same(got, wanted))
        ck_abort_msg("%s of %s (%d) and %s (%d) is %s, not %s", what, number_text(a).text, a.elem,
                     number_text(b).text, b.elem, number_text(got).text, number_text(wanted).text);
}

static Value apply(Op op, Value a, Value b)
{
    OpTyping typing;
    op_typing(op, ELEM_F32, a.elem, op_info(op)->operand_count == 1 ? a.elem : b.elem, &typing);
    return number_apply(op, typing, a, b);
}

static Value f32(double real)
{
    return value_real(ELEM_F32, real);
}

static Value c32(double real, double imag)
{
    return value_complex(ELEM_C32, real, imag);
}

START_TEST(edge_cases_follow_the_definitions)
{
    const Value least = value_int(INT32_MIN), most = value_int(INT32_MAX), zero = value_int(0);
    const Value least64 = value_integer(ELEM_I64, INT64_MIN), minus_one = value_int(-1);
    const struct {
        Op op;
        Value a, b, wanted;
    } cases[] = {
        {OP_ADD, most, value_int(1), least},
        {OP_NEG, least, zero, least},
        {OP_ABS, least, zero, least},
        {OP_TRUNC_DIV, least, minus_one, least},
        {OP_TRUNC_DIV, least64, minus_one, least64},
        {OP_TRUNC_DIV, value_int(5), zero, most},
        {OP_FLOOR_DIV, value_int(-5), zero, least},
        {OP_TRUNC_DIV, zero, zero, zero},
        {OP_FLOOR_DIV, value_int(-7), value_int(2), value_int(-4)},
        {OP_FLOOR_DIV, value_int(-8), value_int(2), value_int(-4)},
        {OP_TRUNC_DIV, f32(1e30), f32(1), most},
        {OP_TRUNC_DIV, f32(0), f32(0), zero},
        {OP_MOD, least, minus_one, zero},
        {OP_MOD, value_int(7), zero, zero},
        {OP_PERIODIZE, minus_one, least, most},
        {OP_PERIODIZE, f32(-1e-20), f32(3), f32(0)},
        {OP_SHL, value_int(1), value_int(33), value_int(2)},
        {OP_SHR, least, minus_one, minus_one},
        {OP_SHR, value_integer(ELEM_U32, UINT32_MAX), value_int(31), value_integer(ELEM_U32, 1)},
        {OP_BIT_AND, f32(6.9), value_int(3), value_int(2)},
        {OP_POW_WHOLE, value_int(3), value_int(21), value_int(1870418611)},
        {OP_POW_WHOLE, f32(NAN), zero, f32(1)},
        {OP_MIN, f32(NAN), f32(2), f32(2)},
        {OP_MAX, f32(2), f32(NAN), f32(2)},
        {OP_CLAMP, f32(NAN), f32(2), f32(0)},
        {OP_SIGN, f32(-0.0), zero, f32(0)},
        {OP_SIGN, f32(NAN), zero, f32(NAN)},
        {OP_ROUND, f32(-2.5), zero, f32(-3)},
        {OP_SQRT, minus_one, zero, f32(NAN)},
        {OP_DIV, value_int(16777217), value_int(1), f32(16777216)},
        {OP_AND, f32(NAN), c32(0, 1), value_bool(true)},
        {OP_MUL, f32(2), c32(INFINITY, 1), c32(INFINITY, 2)},
        {OP_DIV, c32(INFINITY, 1), f32(2), c32(INFINITY, 0.5)},
        {OP_DIV, c32(0x1p100, 0x1p100), c32(0x1p100, 0x1p100), c32(1, 0)},
        {OP_POW, c32(0, 0), zero, c32(1, 0)},
        {OP_POW_WHOLE, c32(1, 1), value_int(5), c32(-4, -4)},
        {OP_SQRT, c32(-4, 0), zero, c32(0, 2)},
    };
    for (int k = 0; k < LENGTH(cases); k++)
        expect_same(op_info(cases[k].op)->spelling, cases[k].a, cases[k].b,
                    apply(cases[k].op, cases[k].a, cases[k].b), cases[k].wanted);
}
END_TEST

// C compilers have been known to fuse or drop these roundings when they vectorise a pair of parts.
START_TEST(complex_parts_round_at_each_step)
{
    for (int k = 1; k < 200; k++) {
        volatile double tenths = 0.1 * k;
        Value a = number_convert(value_complex(ELEM_C64, tenths, 1 / tenths), ELEM_C32, 0);
        volatile float re = (float)tenths, im = (float)(1 / tenths), ratio = 3.0F / 7;
        ck_assert(a.real == re && a.imag == im);
        volatile float shift = 3 * ratio, from_im = im * ratio, from_re = re * ratio;
        Value wanted = c32((re + from_im) / (7 + shift), (im - from_re) / (7 + shift));
        expect_same("./", a, c32(7, 3), apply(OP_DIV, a, c32(7, 3)), wanted);
    }
}
END_TEST

START_TEST(conversions_truncate_then_saturate_or_wrap)
{
    const struct {
        Value number;
        Elem elem;
        int64_t saturated, wrapped;
    } cases[] = {
        {f32(300.9), ELEM_U8, 255, 44},
        {f32(-1.9), ELEM_U8, 0, 255},
        {f32(NAN), ELEM_I32, 0, 0},
        {f32(-INFINITY), ELEM_I64, INT64_MIN, 0},
        {f32(0x1p63), ELEM_I64, INT64_MAX, INT64_MIN},
        {f32(0x1p64), ELEM_U64, -1, 0},
        {value_integer(ELEM_U64, -1), ELEM_I16, INT16_MAX, -1},
        {value_int(-1), ELEM_U32, 0, UINT32_MAX},
    };
    for (int k = 0; k < LENGTH(cases); k++) {
        Value number = cases[k].number;
        ck_assert(!number_fits(number, cases[k].elem));
        ck_assert_int_eq(number_convert(number, cases[k].elem, NARROW_SATURATE).integer,
                         cases[k].saturated);
        ck_assert_int_eq(number_convert(number, cases[k].elem, NARROW_WRAP).integer,
                         cases[k].wrapped);
    }
    // Rounding to a double first would give 2^60.
    Value odd = value_integer(ELEM_I64, (INT64_C(1) << 60) + (INT64_C(1) << 36) + 1);
    ck_assert(number_convert(odd, ELEM_F32, NARROW_SATURATE).real == 0x1p60 + 0x1p37);
}
END_TEST

START_TEST(only_a_wrapped_int_is_flagged)
{
    Value result;
    MUST(value_binary(rt, OP_POW_WHOLE, value_int(-2), value_int(31), 0, &result));
    MUST(value_binary(rt, OP_ADD, value_integer(ELEM_U32, UINT32_MAX), value_int(1), 0, &result));
    ck_assert(!rt->integer_wrapped);
    const Op ops[] = {OP_ADD, OP_MUL, OP_POW_WHOLE};
    MUST(value_binary(rt, ops[_i], value_int(INT32_MAX), value_int(2), 0, &result));
    ck_assert(rt->integer_wrapped);
}
END_TEST

static const double samples[] = {0,     -0.0,     1,    -1,    2,        0.1,       -2.5, 3,
                                 255.5, 16777217, 3e10, -1e30, INFINITY, -INFINITY, NAN};

// A row or a column of the samples, so that two of them broadcast to every pair.
static Value sample_array(Elem elem, bool column)
{
    int64_t count = LENGTH(samples);
    Array *array = NULL;
    MUST(array_new(rt, elem, 2, (int64_t[]){column ? count : 1, column ? 1 : count}, &array));
    for (int k = 0; k < count; k++)
        array_set(rt, array, k,
                  value_complex(ELEM_C64, samples[k], samples[7 * k % LENGTH(samples)]));
    return value_array(array);
}

static void compare_paths(Op op, Value column, Value row)
{
    bool unary = op_info(op)->operand_count == 1;
    Value table, number;
    if ((unary ? value_unary(rt, op, row, 0, &table)
               : value_binary(rt, op, column, row, 0, &table)) != STATUS_OK)
        return;
    for (int64_t k = 0; k < table.array->count; k++) {
        Value b = array_get(row.array, k % LENGTH(samples));
        Value a = unary ? b : array_get(column.array, k / LENGTH(samples));
        value_binary(rt, op, a, b, 0, &number);
        expect_same(op_info(op)->spelling, a, b, array_get(table.array, k), apply(op, a, b));
        expect_same(op_info(op)->spelling, a, b, number, apply(op, a, b));
    }
    value_release(rt, table);
}

static void compare_multiply_adds(MultiplyAdd form, Value column, Value row)
{
    Value table, number;
    MUST(value_multiply_add(rt, form, column, row, column, 0, &table));
    for (int64_t k = 0; k < table.array->count; k++) {
        Value a = array_get(column.array, k / LENGTH(samples));
        Value b = array_get(row.array, k % LENGTH(samples));
        value_multiply_add(rt, form, a, b, a, 0, &number);
        expect_same("a * b + a", a, b, array_get(table.array, k), number);
    }
    value_release(rt, table);
}

static void compare_conversions(Value row, Elem elem, Narrowing narrowing)
{
    Array *converted = NULL;
    MUST(array_narrow(rt, row.array, elem, narrowing, &converted));
    for (int k = 0; k < LENGTH(samples); k++) {
        Value a = array_get(row.array, k);
        expect_same("converting", a, a, array_get(converted, k),
                    number_convert(a, elem, narrowing));
    }
    value_release(rt, value_array(converted));
}

START_TEST(arrays_and_numbers_agree_for_all_types)
{
    Value row = sample_array(_i, false);
    for (Elem elem = ELEM_BOOL; elem < ELEM_VALUE; elem++) {
        Value column = sample_array(elem, true);
        for (int op = 0; op < OP_COUNT; op++)
            compare_paths(op, column, row);
        for (int signs = 0; signs < 4; signs++)
            compare_multiply_adds((MultiplyAdd){false, signs & 1, signs & 2, false}, column, row);
        compare_conversions(row, elem, NARROW_SATURATE);
        compare_conversions(row, elem, NARROW_WRAP);
        value_release(rt, column);
    }
    value_release(rt, row);
}
END_TEST

static bool within_4_ulp(Value got, Value wanted)
{
    double ulp = ldexp(fabs(wanted.real), wanted.elem == ELEM_F32 ? -23 : -52);
    return same(got, wanted) || fabs(got.real - wanted.real) <= 4 * ulp;
}

START_TEST(vector_maths_is_accurate_wherever_an_element_lies)
{
    enum { COUNT = 20011 };
    static const Op ops[] = {OP_EXP, OP_LOG, OP_SIN, OP_COS, OP_POW, OP_TANH, OP_ATAN, OP_ATAN2};
    Op op = ops[_i / 2];
    Elem elem = _i % 2 ? ELEM_F64 : ELEM_F32;
    Array *x = NULL;
    MUST(array_new(rt, elem, 1, &(int64_t){COUNT}, &x));
    for (int k = 0; k < COUNT; k++)
        array_set(rt, x, k, value_real(elem, samples[k % LENGTH(samples)]));
    Value y;
    MUST(value_binary(rt, op, value_array(x), value_array(x), 0, &y));
    for (int k = 0; k < COUNT; k++) {
        Value a = array_get(x, k);
        if (k < LENGTH(samples))
            ck_assert(within_4_ulp(array_get(y.array, k), apply(op, a, a)));
        expect_same(op_info(op)->spelling, a, a, array_get(y.array, k),
                    array_get(y.array, k % LENGTH(samples)));
    }
    value_release(rt, y);
    value_release(rt, value_array(x));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("number");
    TCase *cases = tcase_create("number");
    tcase_set_timeout(cases, 120);
    tcase_add_checked_fixture(cases, open_runtime, close_runtime);
    tcase_add_test(cases, edge_cases_follow_the_definitions);
    tcase_add_test(cases, complex_parts_round_at_each_step);
    tcase_add_test(cases, conversions_truncate_then_saturate_or_wrap);
    tcase_add_loop_test(cases, only_a_wrapped_int_is_flagged, 0, 3);
    tcase_add_loop_test(cases, arrays_and_numbers_agree_for_all_types, 0, ELEM_VALUE);
    tcase_add_loop_test(cases, vector_maths_is_accurate_wherever_an_element_lies, 0, 16);
    suite_add_tcase(suite, cases);
    return suite;
}
