// Operations on complex numbers, as operations on their parts.
#include "specialise/lowering.h"

typedef struct {
    Node *re, *im;
} Parts;

static Node *mul(Kernel *k, Node *a, Node *b)
{
    return node_binary(k, OP_MUL, a, b);
}

static Node *negated(Kernel *k, Node *a)
{
    return node_unary(k, OP_NEG, a);
}

static Parts product(Kernel *k, Parts a, Parts b)
{
    return (Parts){node_fma(k, a.re, b.re, negated(k, mul(k, a.im, b.im))),
                   node_fma(k, a.re, b.im, mul(k, a.im, b.re))};
}

static Parts choose(Kernel *k, Node *condition, Parts then, Parts otherwise)
{
    return (Parts){node_select(k, condition, then.re, otherwise.re),
                   node_select(k, condition, then.im, otherwise.im)};
}

// Smith's method. Swapping the parts first lets both of its cases share three divisions.
static Parts quotient(Kernel *k, Parts a, Parts b)
{
    Node *wide = node_binary(k, OP_GE, node_unary(k, OP_ABS, b.re), node_unary(k, OP_ABS, b.im));
    Parts by = choose(k, wide, b, (Parts){b.im, b.re});
    Node *ratio = node_binary(k, OP_DIV, by.im, by.re);
    Node *scale = node_binary(k, OP_ADD, by.re, mul(k, by.im, ratio));
    Parts scaled = {mul(k, a.re, ratio), mul(k, a.im, ratio)};
    Parts top = choose(
        k, wide,
        (Parts){node_binary(k, OP_ADD, a.re, scaled.im), node_binary(k, OP_SUB, a.im, scaled.re)},
        (Parts){node_binary(k, OP_ADD, scaled.re, a.im), node_binary(k, OP_SUB, scaled.im, a.re)});
    return (Parts){node_binary(k, OP_DIV, top.re, scale), node_binary(k, OP_DIV, top.im, scale)};
}

static Node *is_zero(Kernel *k, Parts a)
{
    return node_binary(k, OP_AND, node_with(k, OP_EQ, a.re, 0), node_with(k, OP_EQ, a.im, 0));
}

// A factor of exactly zero gives zero even when the other has overflowed.
static Node *scaled_by(Kernel *k, Node *factor, Node *large)
{
    return node_select(k, node_with(k, OP_EQ, factor, 0), factor, mul(k, factor, large));
}

static Parts exponential(Kernel *k, Parts a)
{
    Node *size = node_unary(k, OP_EXP, a.re);
    return (Parts){mul(k, size, node_unary(k, OP_COS, a.im)),
                   scaled_by(k, node_unary(k, OP_SIN, a.im), size)};
}

static Parts logarithm(Kernel *k, Parts a)
{
    return (Parts){node_unary(k, OP_LOG, node_binary(k, OP_HYPOT, a.re, a.im)),
                   node_binary(k, OP_ATAN2, a.im, a.re)};
}

static Parts square_root(Kernel *k, Parts a)
{
    Node *half = node_real(k, a.re->elem, 0.5);
    Node *size = mul(k, node_binary(k, OP_HYPOT, a.re, a.im), half);
    Node *large = node_unary(k, OP_SQRT, node_fma(k, node_unary(k, OP_ABS, a.re), half, size));
    Node *small = mul(k, node_binary(k, OP_DIV, a.im, large), half);
    // The reciprocal shows the sign of a zero too.
    Node *below = node_with(k, OP_LT, node_binary(k, OP_DIV, half, a.im), 0);
    Parts left = {node_unary(k, OP_ABS, small), node_select(k, below, negated(k, large), large)};
    Parts root = choose(k, node_with(k, OP_LT, a.re, 0), left, (Parts){large, small});
    return choose(k, is_zero(k, a), (Parts){large, a.im}, root);
}

static Parts power(Kernel *k, Parts a, Parts b)
{
    Parts of_zero = {node_convert(k, is_zero(k, b), a.re->elem), node_real(k, a.re->elem, 0)};
    return choose(k, is_zero(k, a), of_zero, exponential(k, product(k, b, logarithm(k, a))));
}

static Parts sine_or_cosine(Kernel *k, Op op, Parts a)
{
    Node *sine = node_unary(k, OP_SIN, a.re);
    Node *cosine = node_unary(k, OP_COS, a.re);
    return (Parts){
        scaled_by(k, op == OP_SIN ? sine : cosine, node_unary(k, OP_COSH, a.im)),
        scaled_by(k, op == OP_SIN ? cosine : negated(k, sine), node_unary(k, OP_SINH, a.im))};
}

static Parts complex_result(Kernel *k, Op op, Parts a, Parts b)
{
    switch (op) {
    case OP_MUL:
        return product(k, a, b);
    case OP_DIV:
        return quotient(k, a, b);
    case OP_POW:
        return power(k, a, b);
    case OP_NEG:
        return (Parts){negated(k, a.re), negated(k, a.im)};
    case OP_CONJ:
        return (Parts){a.re, negated(k, a.im)};
    case OP_SQRT:
        return square_root(k, a);
    case OP_EXP:
        return exponential(k, a);
    case OP_LOG:
        return logarithm(k, a);
    case OP_SIN:
    case OP_COS:
        return sine_or_cosine(k, op, a);
    default:
        return (Parts){node_binary(k, op, a.re, b.re), node_binary(k, op, a.im, b.im)};
    }
}

static Node *test_part(Lowering *lw, Op op, Node *a, Node *b)
{
    return number_op(lw, op, sym_of(lw, a), op <= OP_NE ? sym_of(lw, b) : NULL)->nodes[0];
}

static Parts parts_of(Lowering *lw, const Sym *number, Elem elem)
{
    const Sym *converted = number_to(lw, number, elem, NARROW_SATURATE);
    return (Parts){converted->nodes[0], converted->nodes[1]};
}

const Sym *complex_op(Lowering *lw, Op op, Elem elem, const Sym *a, const Sym *b)
{
    Kernel *k = lw->k;
    if (op == OP_MUL && !elem_is_complex(a->elem))
        return complex_op(lw, op, elem, b, a);
    Parts x = parts_of(lw, a, elem);
    Parts y = b ? parts_of(lw, b, elem) : x;
    if ((op == OP_MUL || op == OP_DIV) && b && !elem_is_complex(b->elem))
        return sym_complex(lw, node_binary(k, op, x.re, y.re), node_binary(k, op, x.im, y.re));
    if (op_info(op)->rule == RULE_EQUALITY)
        return sym_of(lw,
                      node_binary(k, op == OP_EQ || op == OP_ISFINITE ? OP_AND : OP_OR,
                                  test_part(lw, op, x.re, y.re), test_part(lw, op, x.im, y.im)));
    if (op == OP_REAL || op == OP_IMAG)
        return sym_of(lw, op == OP_REAL ? x.re : x.im);
    if (op == OP_ABS || op == OP_ANGLE)
        return sym_of(lw, op == OP_ABS ? node_binary(k, OP_HYPOT, x.re, x.im)
                                       : node_binary(k, OP_ATAN2, x.im, x.re));
    Parts result = complex_result(k, op, x, y);
    return sym_complex(lw, result.re, result.im);
}
