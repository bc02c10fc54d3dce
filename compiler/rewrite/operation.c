// What is known of the result of an element-wise operation, and of how two values compare.
//
// Real intervals are widened beyond any rounding, fused or not, so a proof holds on every device.
#include "rewrite/known.h"

#include <float.h>
#include <math.h>

// Every integer up to this is a float.
enum { EXACT_IN_FLOAT = 1 << 24 };

static const Interval everything = {-INFINITY, INFINITY, true};

// A lower bound that survives rounding, underflow and overflow in 32 bits.
static double rounded_down(double bound)
{
    if (bound == 0)
        return 0;
    if (fabs(bound) < 16 * (double)FLT_MIN)
        return bound > 0 ? 0 : -32 * (double)FLT_MIN;
    double limited = fmin(bound, FLT_MAX);
    double lowered = limited - fabs(limited) * 16 * FLT_EPSILON;
    return lowered < -FLT_MAX ? -INFINITY : lowered;
}

static Interval widened(Interval range)
{
    return (Interval){rounded_down(range.low), -rounded_down(-range.high), range.may_be_nan};
}

static bool is_finite(Interval range)
{
    return isfinite(range.low) && isfinite(range.high);
}

static bool holds_zero(Interval range)
{
    return range.low <= 0 && range.high >= 0;
}

static Interval negated(Interval range)
{
    return (Interval){-range.high, -range.low, range.may_be_nan};
}

static Interval magnitude(Interval range)
{
    double low = fabs(range.low);
    double high = fabs(range.high);
    return (Interval){holds_zero(range) ? 0 : fmin(low, high), fmax(low, high), range.may_be_nan};
}

static Interval sum(Interval a, Interval b)
{
    bool clash = isnan(a.low + b.high) || isnan(a.high + b.low);
    return (Interval){fmax(a.low + b.low, -INFINITY), fmin(a.high + b.high, INFINITY),
                      a.may_be_nan || b.may_be_nan || clash};
}

static Interval product(Interval a, Interval b)
{
    const double corners[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    bool clash = (holds_zero(a) && !is_finite(b)) || (holds_zero(b) && !is_finite(a));
    Interval range = {INFINITY, -INFINITY, a.may_be_nan || b.may_be_nan || clash};
    for (int i = 0; i < COUNT(corners); i++) {
        range.low = fmin(range.low, isnan(corners[i]) ? 0 : corners[i]);
        range.high = fmax(range.high, isnan(corners[i]) ? 0 : corners[i]);
    }
    return range;
}

static Interval squared(Interval a)
{
    a = magnitude(a);
    return (Interval){a.low * a.low, a.high * a.high, a.may_be_nan};
}

// `min` skips NaN, so beside one the other operand may be the result.
static Interval least(Interval a, Interval b)
{
    double high = fmin(a.high, b.high);
    high = fmax(high, fmax(a.may_be_nan ? b.high : high, b.may_be_nan ? a.high : high));
    return (Interval){fmin(a.low, b.low), high, a.may_be_nan && b.may_be_nan};
}

static Interval remainder_of(Interval a, Interval b, bool integers)
{
    double limit = fmax(magnitude(b).high - integers, 0);
    return (Interval){a.low >= 0 ? 0 : -limit, a.high <= 0 ? 0 : limit,
                      !integers &&
                          (a.may_be_nan || b.may_be_nan || holds_zero(b) || !is_finite(a))};
}

static Interval exact_range(Op op, Interval a, Interval b, bool integers)
{
    switch (op) {
    case OP_ADD:
        return sum(a, b);
    case OP_SUB:
        return sum(a, negated(b));
    case OP_MUL:
        return product(a, b);
    case OP_DIV:
        return holds_zero(b) ? everything
                             : product(a, (Interval){1 / b.high, 1 / b.low, b.may_be_nan});
    case OP_POW_WHOLE:
        return b.low == 2 ? squared(a) : everything;
    case OP_NEG:
        return negated(a);
    case OP_ABS:
        return magnitude(a);
    case OP_MIN:
        return least(a, b);
    case OP_MAX:
        return negated(least(negated(a), negated(b)));
    case OP_MOD:
        return remainder_of(a, b, integers);
    case OP_FLOOR:
    case OP_CEIL:
    case OP_ROUND:
        return (Interval){floor(a.low), ceil(a.high), a.may_be_nan};
    case OP_SQRT:
        return (Interval){sqrt(fmax(a.low, 0)), sqrt(fmax(a.high, 0)), a.may_be_nan || a.low < 0};
    case OP_EXP:
        return (Interval){exp(a.low), exp(a.high), a.may_be_nan};
    case OP_SIN:
    case OP_COS:
    case OP_TANH:
        return (Interval){-1, 1, a.may_be_nan || (op != OP_TANH && !is_finite(a))};
    default:
        return everything;
    }
}

// An integer that is beside a real is rounded first.
static Interval as_operand(const Known *known, bool integers)
{
    bool exact = integers || !(known->elems & ELEMS_INTEGER) ||
                 magnitude(known->range).high <= EXACT_IN_FLOAT;
    return exact ? known->range : widened(known->range);
}

static void bound_result(Known *result, Op op, const Known *a, const Known *b, bool square)
{
    bool integers = !(result->elems & ~ELEMS_INTEGER);
    bool ordered = !((a->elems | b->elems) & ~ELEMS_ORDERED);
    if (op == OP_ABS && !(result->elems & ELEMS_INTEGER))
        result->range.low = 0;
    if (!ordered || result->elems == 1U << ELEM_BOOL)
        return;
    Interval left = as_operand(a, integers);
    Interval range = square && op == OP_MUL
                         ? squared(left)
                         : exact_range(op, left, as_operand(b, integers), integers);
    bool may_wrap = range.low < INT32_MIN || range.high > INT32_MAX ||
                    (result->elems & (1U << ELEM_U32 | 1U << ELEM_U64));
    if ((result->elems & ELEMS_INTEGER) && may_wrap)
        return;
    bool rounds = op != OP_NEG && op != OP_ABS && op != OP_MIN && op != OP_MAX;
    result->range = !integers && rounds ? widened(range) : range;
}

static unsigned result_elems(Elem scalar, Op op, unsigned left, unsigned right)
{
    unsigned elems = 0;
    bool unary = op_info(op)->operand_count == 1;
    for (int a = 0; a < ELEM_VALUE; a++) {
        for (int b = 0; (left >> a & 1) && b < ELEM_VALUE; b++) {
            OpTyping typing;
            if ((unary ? a == b : right >> b & 1) &&
                op_typing(op, scalar, (Elem)a, (Elem)b, &typing))
                elems |= 1U << typing.result;
        }
    }
    return elems;
}

static void shape_result(Known *result, const Known *a, const Known *b, bool matrix_product)
{
    if (a->kinds == KIND_NUMBER && b->kinds == KIND_NUMBER)
        result->kinds = KIND_NUMBER;
    else if (a->kinds == KIND_ARRAY || b->kinds == KIND_ARRAY)
        result->kinds = KIND_ARRAY;
    if (a->kinds == KIND_NUMBER || b->kinds == KIND_NUMBER)
        result->rank = a->kinds == KIND_NUMBER ? b->rank : a->rank;
    else if (a->rank == b->rank && (a->rank == 1 || !matrix_product))
        result->rank = a->rank;
    result->declared = a->declared || b->declared;
}

// Other values can only be compared, or joined if they are strings.
static Known result_of_anything(Op op, const Known *a, const Known *b)
{
    if (!((a->kinds | b->kinds) & KIND_ARRAY) && order_of(op))
        return known_kind(KIND_NUMBER, 1U << ELEM_BOOL);
    bool joins = op == OP_ADD && (a->kinds & b->kinds & KIND_STRING);
    if (joins && a->kinds == KIND_STRING && b->kinds == KIND_STRING)
        return known_kind(KIND_STRING, ELEMS_ANY);
    return known_kind(KIND_NUMERIC | (joins ? KIND_STRING : 0), ELEMS_ANY);
}

Known known_operation(Elem scalar, Op op, bool undotted, const Known *a, const Known *b,
                      bool square)
{
    OpTyping typing;
    if (a->constant.kind == VALUE_NUMBER && b->constant.kind == VALUE_NUMBER &&
        op_typing(op, scalar, a->constant.elem, b->constant.elem, &typing))
        return known_constant(number_apply(op, typing, a->constant, b->constant));
    bool numeric =
        known_within(a, KIND_NUMERIC, ELEMS_NUMBER) && known_within(b, KIND_NUMERIC, ELEMS_NUMBER);
    unsigned elems = numeric ? result_elems(scalar, op, a->elems, b->elems) : 0;
    if (!elems)
        return result_of_anything(op, a, b);
    bool matrix_product = op == OP_MUL && undotted && (a->kinds & b->kinds & KIND_ARRAY);
    Known result = known_kind(KIND_NUMERIC, elems);
    shape_result(&result, a, b, matrix_product);
    if (!matrix_product)
        bound_result(&result, op, a, b, square);
    return result;
}

unsigned order_of(Op op)
{
    switch (op) {
    case OP_EQ:
        return ORDER_EQUAL;
    case OP_NE:
        return ORDER_ANY & ~ORDER_EQUAL;
    case OP_LT:
        return ORDER_LESS;
    case OP_LE:
        return ORDER_LESS | ORDER_EQUAL;
    case OP_GT:
        return ORDER_GREATER;
    case OP_GE:
        return ORDER_GREATER | ORDER_EQUAL;
    default:
        return 0;
    }
}

unsigned order_reversed(unsigned order)
{
    return (order & (ORDER_EQUAL | ORDER_NONE)) | (order & ORDER_LESS ? ORDER_GREATER : 0) |
           (order & ORDER_GREATER ? ORDER_LESS : 0);
}

// A negative integer beside a wide unsigned one is converted to a large number.
static bool compare_by_value(const Known *a, const Known *b)
{
    unsigned wide_unsigned = 1U << ELEM_U32 | 1U << ELEM_U64;
    return !((a->elems & wide_unsigned) && (b->elems & ELEMS_INTEGER) && b->range.low < 0) &&
           !((b->elems & wide_unsigned) && (a->elems & ELEMS_INTEGER) && a->range.low < 0);
}

// Rounding to a float keeps a bound that is a float itself.
static Interval as_compared(const Known *known, bool integers)
{
    Interval range = known->range;
    Interval wide = as_operand(known, integers);
    return (Interval){fabs(range.low) <= EXACT_IN_FLOAT ? range.low : wide.low,
                      fabs(range.high) <= EXACT_IN_FLOAT ? range.high : wide.high,
                      range.may_be_nan};
}

unsigned known_order(const Known *a, const Known *b)
{
    if (!known_within(a, KIND_NUMERIC, ELEMS_ORDERED) ||
        !known_within(b, KIND_NUMERIC, ELEMS_ORDERED))
        return ORDER_ANY;
    bool integers = !((a->elems | b->elems) & ~ELEMS_INTEGER);
    Interval x = as_compared(a, integers);
    Interval y = as_compared(b, integers);
    unsigned order = x.may_be_nan || y.may_be_nan ? ORDER_NONE : 0;
    if (!compare_by_value(a, b) && fmax(x.low, y.low) < 0)
        return order | ORDER_LESS | ORDER_EQUAL | ORDER_GREATER;
    return order | (x.low < y.high ? ORDER_LESS : 0) | (x.high > y.low ? ORDER_GREATER : 0) |
           (x.low <= y.high && y.low <= x.high ? ORDER_EQUAL : 0);
}

// The nearest value that is strictly beyond `bound`, towards `direction`.
static double beyond(double bound, double direction, bool integers)
{
    if (integers && isfinite(bound))
        return direction > 0 ? floor(bound) + 1 : ceil(bound) - 1;
    return nextafter(bound, direction);
}

Known known_compared(const Known *subject, unsigned order, const Known *other)
{
    bool numeric = known_within(subject, KIND_NUMERIC, ELEMS_ORDERED);
    bool ordering = order != ORDER_EQUAL && order != order_of(OP_NE);
    if (!known_within(other, KIND_NUMBER, ELEMS_ORDERED) || !(numeric || ordering) ||
        ((order & ORDER_NONE) && other->range.may_be_nan))
        return known_anything();
    Known known = known_kind(KIND_NUMERIC, ELEMS_ORDERED);
    known.range.may_be_nan = order & ORDER_NONE;
    bool integers = !(subject->elems & ~ELEMS_INTEGER);
    bool exact = integers && !(other->elems & ~ELEMS_INTEGER);
    Interval limit = exact || magnitude(other->range).high < EXACT_IN_FLOAT ? other->range
                                                                            : widened(other->range);
    if (!(order & ORDER_LESS))
        known.range.low = order & ORDER_EQUAL ? limit.low : beyond(limit.low, INFINITY, integers);
    if (!(order & ORDER_GREATER))
        known.range.high =
            order & ORDER_EQUAL ? limit.high : beyond(limit.high, -INFINITY, integers);
    return known;
}
