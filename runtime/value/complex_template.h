// The operations on one complex type. The includer defines Real, Complex as a fresh name,
// NAME(suffix), and MATH(function) as libm's function for that type.

typedef struct {
    Real re, im;
} Complex;

static Complex NAME(by_libm)(Real _Complex (*function)(Real _Complex), Complex a)
{
    Real _Complex z = function(__builtin_complex(a.re, a.im));
    return (Complex){MATH(creal)(z), MATH(cimag)(z)};
}

ALWAYS_INLINE Complex NAME(product)(Complex a, Complex b)
{
    return (Complex){MATH(fma)(a.re, b.re, -(a.im * b.im)), MATH(fma)(a.re, b.im, a.im * b.re)};
}

// Smith's method, which avoids the overflow of squaring the divisor.
static Complex NAME(quotient)(Complex a, Complex b)
{
    if (MATH(fabs)(b.re) >= MATH(fabs)(b.im)) {
        Real ratio = b.im / b.re;
        Real scale = b.re + b.im * ratio;
        return (Complex){(a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale};
    }
    Real ratio = b.re / b.im;
    Real scale = b.re * ratio + b.im;
    return (Complex){(a.re * ratio + a.im) / scale, (a.im * ratio - a.re) / scale};
}

static Complex NAME(whole_power)(Complex base, int32_t exponent)
{
    if (exponent < 1)
        return (Complex){1, 0};
    Complex power = base;
    for (uint64_t bit = second_bit((uint64_t)exponent); bit; bit >>= 1) {
        power = NAME(product)(power, power);
        if ((uint64_t)exponent & bit)
            power = NAME(product)(power, base);
    }
    return power;
}

static Complex NAME(power)(Complex a, Complex b)
{
    if (a.re == 0 && a.im == 0)
        return (Complex){b.re == 0 && b.im == 0, 0};
    return NAME(by_libm)(MATH(cexp), NAME(product)(b, NAME(by_libm)(MATH(clog), a)));
}

ALWAYS_INLINE Complex NAME(value)(Op op, Complex a, Complex b)
{
    switch (op) {
    case OP_MUL:
        return NAME(product)(a, b);
    case OP_DIV:
        return NAME(quotient)(a, b);
    case OP_POW:
        return NAME(power)(a, b);
    case OP_POW_WHOLE:
        return NAME(whole_power)(a, real_to_int(b.re));
    case OP_SQRT:
        return NAME(by_libm)(MATH(csqrt), a);
    case OP_EXP:
        return NAME(by_libm)(MATH(cexp), a);
    case OP_LOG:
        return NAME(by_libm)(MATH(clog), a);
    case OP_SIN:
        return NAME(by_libm)(MATH(csin), a);
    case OP_COS:
        return NAME(by_libm)(MATH(ccos), a);
    default:
        return (Complex){a.re, -a.im};
    }
}

ALWAYS_INLINE Real NAME(part)(Op op, Complex a)
{
    if (op == OP_ABS)
        return MATH(hypot)(a.re, a.im);
    return op == OP_ANGLE ? MATH(atan2)(a.im, a.re) : op == OP_REAL ? a.re : a.im;
}

static bool NAME(test)(Op op, Complex a, Complex b)
{
    if (op == OP_EQ || op == OP_NE)
        return (a.re == b.re && a.im == b.im) == (op == OP_EQ);
    if (op == OP_ISFINITE)
        return isfinite(a.re) && isfinite(a.im);
    return op == OP_ISNAN ? isnan(a.re) || isnan(a.im) : isinf(a.re) || isinf(a.im);
}

// A product with a real factor, or a quotient by one.
ALWAYS_INLINE void NAME(scale)(const Loop *loop)
{
    const Complex *z = loop->b_is_real ? loop->a : loop->b;
    const Complex *factor = loop->b_is_real ? loop->b : loop->a;
    Complex *values = loop->result;
    if (loop->op == OP_MUL) {
        for (int64_t i = 0; i < loop->count; i++)
            values[i] = (Complex){z[i].re * factor[i].re, z[i].im * factor[i].re};
    } else {
        for (int64_t i = 0; i < loop->count; i++)
            values[i] = (Complex){z[i].re / factor[i].re, z[i].im / factor[i].re};
    }
}

ALWAYS_INLINE void NAME(body)(const Loop *loop)
{
    const Complex *a = loop->a;
    const Complex *b = loop->b;
    Complex *values = loop->result;
    Real *parts = loop->result;
    uint8_t *truths = loop->result;
    int64_t count = loop->count;
    Op op = loop->op;
    OpRule rule = op_info(op)->rule;
    if (op == OP_MUL ? loop->a_is_real || loop->b_is_real : op == OP_DIV && loop->b_is_real) {
        NAME(scale)(loop);
    } else if (op == OP_MUL) {
        EACH_LANE (i, count)
            values[i] = NAME(product)(a[i], b[i]);
    } else if (rule == RULE_EQUALITY) {
        for (int64_t i = 0; i < count; i++)
            truths[i] = NAME(test)(op, a[i], b[i]);
    } else if (rule == RULE_PART || rule == RULE_ANGLE) {
        for (int64_t i = 0; i < count; i++)
            parts[i] = NAME(part)(op, a[i]);
    } else {
        for (int64_t i = 0; i < count; i++)
            values[i] = NAME(value)(op, a[i], b[i]);
    }
}

SIMD_VERSIONS(NAME(loop), NAME(body), (const Loop *loop), loop)

#undef Real
#undef Complex
#undef NAME
#undef MATH
