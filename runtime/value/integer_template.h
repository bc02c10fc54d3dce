// The operations on one integer type. The includer defines Integer, its Unsigned twin, LEAST, MOST
// and NAME(suffix).

static Integer NAME(power)(Unsigned base, Integer exponent)
{
    if (exponent < 1)
        return 1;
    Unsigned power = base;
    for (uint64_t bit = second_bit((uint64_t)exponent); bit; bit >>= 1)
        power *= (uint64_t)exponent & bit ? power * base : power;
    return (Integer)power;
}

ALWAYS_INLINE bool NAME(is_negative)(Integer a)
{
    return (a & LEAST) != 0; // LEAST is the sign bit, or 0.
}

ALWAYS_INLINE Unsigned NAME(magnitude)(Integer a)
{
    return NAME(is_negative)(a) ? -(Unsigned)a : (Unsigned)a;
}

// Dividing the least value by -1 would trap.
ALWAYS_INLINE bool NAME(is_minus_one)(Integer a)
{
    return NAME(is_negative)(a) && a == (Integer)-1;
}

ALWAYS_INLINE Integer NAME(remainder)(Integer a, Integer b)
{
    return b == 0 || NAME(is_minus_one)(b) ? 0 : a % b;
}

ALWAYS_INLINE Integer NAME(quotient)(Integer a, Integer b)
{
    if (b == 0)
        return a == 0 ? 0 : a > 0 ? MOST : LEAST;
    return NAME(is_minus_one)(b) ? (Integer)(0 - (Unsigned)a) : a / b;
}

ALWAYS_INLINE Integer NAME(value)(Op op, Integer a, Integer b)
{
    Unsigned x = (Unsigned)a;
    Unsigned y = (Unsigned)b;
    switch (op) {
    case OP_ADD:
        return (Integer)(x + y);
    case OP_SUB:
        return (Integer)(x - y);
    case OP_MUL:
        return (Integer)(x * y);
    case OP_NEG:
        return (Integer)-x;
    case OP_POW_WHOLE:
        return NAME(power)(x, b);
    case OP_TRUNC_DIV:
        return NAME(quotient)(a, b);
    case OP_FLOOR_DIV:
        return NAME(quotient)(a, b) - (NAME(is_negative)(a ^ b) && NAME(remainder)(a, b) != 0);
    case OP_MOD:
        return NAME(remainder)(a, b);
    case OP_PERIODIZE:
        a = NAME(remainder)(a, b);
        return NAME(is_negative)(a) ? (Integer)((Unsigned)a + NAME(magnitude)(b)) : a;
    case OP_BIT_AND:
        return a & b;
    case OP_BIT_OR:
        return a | b;
    case OP_BIT_XOR:
        return a ^ b;
    case OP_BIT_NOT:
        return ~a;
    case OP_SHL:
        return (Integer)(x << y % (8 * sizeof a));
    case OP_SHR:
        return a >> y % (8 * sizeof a);
    case OP_MIN:
        return b < a ? b : a;
    case OP_MAX:
        return b > a ? b : a;
    case OP_CLAMP:
        a = a > 0 ? a : 0;
        return b < a ? b : a;
    case OP_SIGN:
        return (Integer)((a > 0) - NAME(is_negative)(a));
    case OP_ABS:
        return (Integer)NAME(magnitude)(a);
    case OP_IMAG:
        return 0;
    default: // Rounding, `real` and `conj`.
        return a;
    }
}

ALWAYS_INLINE bool NAME(test)(Op op, Integer a, Integer b)
{
    switch (op) {
    case OP_EQ:
        return a == b;
    case OP_NE:
        return a != b;
    case OP_LT:
        return a < b;
    case OP_LE:
        return a <= b;
    case OP_GT:
        return a > b;
    case OP_GE:
        return a >= b;
    default:
        return op == OP_ISFINITE;
    }
}

ALWAYS_INLINE void NAME(body)(const Loop *loop)
{
    const Integer *a = loop->a;
    const Integer *b = loop->b;
    Integer *values = loop->result;
    uint8_t *truths = loop->result;
    int64_t count = loop->count;
    switch (loop->op) {
        VECTOR_CASE(OP_ADD, values, NAME(value));
        VECTOR_CASE(OP_SUB, values, NAME(value));
        VECTOR_CASE(OP_MUL, values, NAME(value));
        VECTOR_CASE(OP_BIT_AND, values, NAME(value));
        VECTOR_CASE(OP_BIT_OR, values, NAME(value));
        VECTOR_CASE(OP_BIT_XOR, values, NAME(value));
        VECTOR_CASE(OP_MIN, values, NAME(value));
        VECTOR_CASE(OP_MAX, values, NAME(value));
        VECTOR_CASE(OP_ABS, values, NAME(value));
        VECTOR_CASE(OP_EQ, truths, NAME(test));
        VECTOR_CASE(OP_NE, truths, NAME(test));
        VECTOR_CASE(OP_LT, truths, NAME(test));
        VECTOR_CASE(OP_LE, truths, NAME(test));
        VECTOR_CASE(OP_GT, truths, NAME(test));
        VECTOR_CASE(OP_GE, truths, NAME(test));
    case OP_ISNAN:
    case OP_ISINF:
    case OP_ISFINITE:
        for (int64_t i = 0; i < count; i++)
            truths[i] = NAME(test)(loop->op, a[i], b[i]);
        break;
    default:
        for (int64_t i = 0; i < count; i++)
            values[i] = NAME(value)(loop->op, a[i], b[i]);
    }
}

SIMD_VERSIONS(NAME(loop), NAME(body), (const Loop *loop), loop)

#undef Integer
#undef Unsigned
#undef LEAST
#undef MOST
#undef NAME
