// Sends each operator to the code for its operands. Operators on two plain numbers are most of
// what the interpreter does, so they are settled first, in line.
#include "value/arithmetic.h"

#include "value/elementwise.h"
#include "value/matrix_product.h"
#include "value/operands.h"
#include "value/shape.h"
#include "value/simd.h"
#include "value/type_spec.h"

#include <math.h>

static inline bool is_int(Value value)
{
    return value.kind == VALUE_NUMBER && value.elem <= ELEM_I32;
}

// The real type in which two numbers meet, if each is an `int` or a real.
static inline bool meet_as_reals(Value a, Value b, Elem *elem)
{
    enum { PLAIN = ((2 << ELEM_I32) - 1) | 1 << ELEM_F32 | 1 << ELEM_F64 };
    *elem = a.elem > b.elem ? a.elem : b.elem;
    return a.kind == VALUE_NUMBER && b.kind == VALUE_NUMBER && elem_is_real(*elem) &&
           PLAIN >> a.elem & PLAIN >> b.elem & 1;
}

static inline double as_real(Value number, Elem elem)
{
    return number.elem <= ELEM_I32 ? value_real(elem, (double)number.integer).real : number.real;
}

static inline Value wrap_int(Runtime *rt, int64_t exact)
{
    if (exact != (int32_t)exact)
        rt->integer_wrapped = true;
    return value_int((int32_t)exact);
}

// A double holds every `int` and float32, and has enough digits that rounding its sum, product or
// quotient to float32 gives what float32 arithmetic gives.
ALWAYS_INLINE bool quick_real(Op op, Elem elem, double a, double b, Value *result)
{
    switch (op) {
#define QUICK(op, value)   \
    case op:               \
        *result = (value); \
        return true
        QUICK(OP_ADD, value_real(elem, a + b));
        QUICK(OP_SUB, value_real(elem, a - b));
        QUICK(OP_MUL, value_real(elem, a * b));
        QUICK(OP_DIV, value_real(elem, a / b));
        QUICK(OP_EQ, value_bool(a == b));
        QUICK(OP_NE, value_bool(a != b));
        QUICK(OP_LT, value_bool(a < b));
        QUICK(OP_LE, value_bool(a <= b));
        QUICK(OP_GT, value_bool(a > b));
        QUICK(OP_GE, value_bool(a >= b));
    default:
        return false;
    }
}

ALWAYS_INLINE bool quick_int(Runtime *rt, Op op, int64_t a, int64_t b, Value *result)
{
    switch (op) {
        QUICK(OP_ADD, wrap_int(rt, a + b));
        QUICK(OP_SUB, wrap_int(rt, a - b));
        QUICK(OP_MUL, wrap_int(rt, a * b));
        QUICK(OP_EQ, value_bool(a == b));
        QUICK(OP_NE, value_bool(a != b));
        QUICK(OP_LT, value_bool(a < b));
        QUICK(OP_LE, value_bool(a <= b));
        QUICK(OP_GT, value_bool(a > b));
        QUICK(OP_GE, value_bool(a >= b));
#undef QUICK
    default:
        return false;
    }
}

ALWAYS_INLINE bool quick_binary(Runtime *rt, Op op, Value a, Value b, Value *result)
{
    Elem elem;
    if (is_int(a) && is_int(b))
        return quick_int(rt, op, a.integer, b.integer, result);
    return meet_as_reals(a, b, &elem) &&
           quick_real(op, elem, as_real(a, elem), as_real(b, elem), result);
}

static bool int_result_wraps(Op op, Value a, Value b)
{
    if (op == OP_NEG)
        return a.integer == INT32_MIN;
    if (op != OP_POW_WHOLE)
        return false;
    double power = pow((double)a.integer, (double)b.integer);
    return power < INT32_MIN || power > INT32_MAX;
}

static Status operate(Runtime *rt, Op op, bool undotted, Value a, Value b, unsigned dying,
                      Value *result)
{
    if (!value_is_numeric(a) || !value_is_numeric(b))
        return operate_on_others(rt, op, undotted, a, b, result);
    OpTyping typing;
    if (!op_typing(op, rt->scalar, value_elem(a), value_elem(b), &typing))
        return fail_operands(rt, op, undotted, a, b);
    if (a.kind == VALUE_ARRAY || b.kind == VALUE_ARRAY) {
        Elementwise operation = {op, typing, op_info(op)->operand_count, {0}, {a, b}, dying};
        return elementwise_run(rt, &operation, result);
    }
    if (typing.operand == ELEM_I32 && int_result_wraps(op, a, b))
        rt->integer_wrapped = true;
    *result = number_apply(op, typing, a, b);
    return STATUS_OK;
}

Status value_unary(Runtime *rt, Op op, Value a, unsigned dying, Value *result)
{
    return operate(rt, op, false, a, a, dying, result);
}

Status value_binary(Runtime *rt, Op op, Value a, Value b, unsigned dying, Value *result)
{
    if (quick_binary(rt, op, a, b, result))
        return STATUS_OK;
    return operate(rt, op, false, a, b, dying, result);
}

static inline bool is_number_array(Value value)
{
    return value.kind == VALUE_ARRAY && value.array->elem != ELEM_VALUE;
}

static inline bool is_matrix(Value value)
{
    return is_number_array(value) && !array_is_row(value.array);
}

static inline bool is_matrix_product(Value a, Value b)
{
    if (!is_number_array(a) || !is_number_array(b))
        return false;
    return is_matrix(a) || is_matrix(b);
}

// Whether a reader might expect a division by a matrix, or a power of one.
static bool suggests_linear_algebra(Op op, Value a, Value b)
{
    if (op == OP_POW || op == OP_POW_WHOLE)
        return is_matrix(a) || is_matrix(b);
    return is_matrix_product(a, b) && b.array->count != 1;
}

Status value_undotted(Runtime *rt, Op op, Value a, Value b, unsigned dying, Value *result)
{
    if (quick_binary(rt, op, a, b, result))
        return STATUS_OK;
    if (op == OP_MUL && is_matrix_product(a, b))
        return matrix_product(rt, a.array, b.array, result);
    if (suggests_linear_algebra(op, a, b)) {
        char symbol = op == OP_POW || op == OP_POW_WHOLE ? '^' : '/';
        return runtime_fail(rt, "cannot apply '%c' to %s and %s; '.%c' works element by element",
                            symbol, value_describe(rt, a).text, value_describe(rt, b).text, symbol);
    }
    return operate(rt, op, true, a, b, dying, result);
}

static Value fuse_numbers(MultiplyAdd form, Elem elem, double a, double b, double c)
{
    a = form.negate_product ? -a : a;
    c = form.negate_addend ? -c : c;
    return value_real(elem, elem == ELEM_F32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c));
}

static Status fuse(Runtime *rt, MultiplyAdd form, Elem elem, Value a, Value b, Value c,
                   unsigned dying, Value *result)
{
    if (a.kind == VALUE_ARRAY || b.kind == VALUE_ARRAY || c.kind == VALUE_ARRAY) {
        Elementwise operation = {OP_MUL, {elem, elem}, 3, form, {a, b, c}, dying};
        return elementwise_run(rt, &operation, result);
    }
    *result = fuse_numbers(form, elem, number_convert(a, elem, NARROW_SATURATE).real,
                           number_convert(b, elem, NARROW_SATURATE).real,
                           number_convert(c, elem, NARROW_SATURATE).real);
    return STATUS_OK;
}

// `product` is dying.
static Status add_to_product(Runtime *rt, MultiplyAdd form, Value product, Value c, bool c_dying,
                             Value *result)
{
    if (!form.negate_product)
        return value_binary(rt, form.negate_addend ? OP_SUB : OP_ADD, product, c,
                            1 | (unsigned)c_dying << 1, result);
    if (!form.negate_addend)
        return value_binary(rt, OP_SUB, c, product, 2 | c_dying, result);
    Value negated = {0};
    TRY(value_unary(rt, OP_NEG, product, 1, &negated));
    Status status = value_binary(rt, OP_SUB, negated, c, 1 | (unsigned)c_dying << 1, result);
    value_release(rt, negated);
    return status;
}

static Status multiply_then_add(Runtime *rt, MultiplyAdd form, Value a, Value b, Value c,
                                unsigned dying, Value *result)
{
    // The product must not overwrite an addend that was borrowed from the same variable.
    Value product = {0};
    value_retain(c);
    Status status =
        (form.undotted ? value_undotted : value_binary)(rt, OP_MUL, a, b, dying & 3, &product);
    value_release(rt, c);
    TRY(status);
    status = add_to_product(rt, form, product, c, dying & 4, result);
    value_release(rt, product);
    return status;
}

Status value_multiply_add(Runtime *rt, MultiplyAdd form, Value a, Value b, Value c, unsigned dying,
                          Value *result)
{
    Elem elem;
    if (is_int(a) && is_int(b) && is_int(c)) {
        int64_t product = wrap_int(rt, a.integer * b.integer).integer;
        *result = wrap_int(rt, (form.negate_product ? -product : product) +
                                   (form.negate_addend ? -c.integer : c.integer));
        return STATUS_OK;
    }
    if (meet_as_reals(a, b, &elem) && (is_int(c) || (c.kind == VALUE_NUMBER && c.elem == elem))) {
        *result = fuse_numbers(form, elem, as_real(a, elem), as_real(b, elem), as_real(c, elem));
        return STATUS_OK;
    }
    if (form.undotted && form.power && is_matrix(a))
        return value_undotted(rt, OP_POW_WHOLE, a, value_int(2), 0, result);
    elem = elem_promote(value_elem(a), value_elem(b));
    if (elem_is_real(elem) && elem_promote(elem, value_elem(c)) == elem &&
        !(form.undotted && is_matrix_product(a, b)))
        return fuse(rt, form, elem, a, b, c, dying, result);
    return multiply_then_add(rt, form, a, b, c, dying, result);
}
