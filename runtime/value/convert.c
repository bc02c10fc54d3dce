// Converts numbers one at a time and, for the pairs of types that programs use, in vector loops.
#include "value/convert.h"

#include "value/arithmetic.h"
#include "value/simd.h"

#include <math.h>
#include <string.h>

// Holds every value of every integer type.
typedef __int128 Exact;

static const struct {
    int64_t least;
    uint64_t most;
} bounds[] = {
    [ELEM_BOOL] = {0, 1},         [ELEM_I8] = {INT8_MIN, INT8_MAX},
    [ELEM_U8] = {0, UINT8_MAX},   [ELEM_I16] = {INT16_MIN, INT16_MAX},
    [ELEM_U16] = {0, UINT16_MAX}, [ELEM_I32] = {INT32_MIN, INT32_MAX},
    [ELEM_U32] = {0, UINT32_MAX}, [ELEM_I64] = {INT64_MIN, INT64_MAX},
    [ELEM_U64] = {0, UINT64_MAX},
};

// A real too large for this has no bits that wrapping would keep.
static Exact truncate_exactly(Value number)
{
    if (elem_is_integer(number.elem))
        return number.elem == ELEM_U64 ? (Exact)(uint64_t)number.integer : number.integer;
    if (fabs(number.real) < 0x1p63)
        return (int64_t)number.real;
    return isnan(number.real) ? 0 : (Exact)fmax(fmin(number.real, 0x1p126), -0x1p126);
}

static int64_t wrap(Elem elem, Exact exact)
{
    switch (elem) {
#define WRAP(elem, Type) \
    case elem:           \
        return (int64_t)(Type)exact;
        INTEGER_STORAGE(WRAP)
#undef WRAP
    default:
        return 0;
    }
}

static Value to_integer(Value number, Elem elem, Narrowing narrowing)
{
    Exact exact = truncate_exactly(number);
    if (exact < bounds[elem].least)
        exact = narrowing == NARROW_WRAP ? wrap(elem, exact) : bounds[elem].least;
    else if (exact > bounds[elem].most)
        exact = narrowing == NARROW_WRAP ? (Exact)wrap(elem, exact) : bounds[elem].most;
    return value_integer(elem, (int64_t)exact);
}

// An integer goes straight to `part`, since going through a double would round twice.
static double real_part(Value number, Elem part)
{
    if (!elem_is_integer(number.elem))
        return number.real;
    if (number.elem == ELEM_U64)
        return part == ELEM_F32 ? (float)(uint64_t)number.integer
                                : (double)(uint64_t)number.integer;
    return part == ELEM_F32 ? (float)number.integer : (double)number.integer;
}

Value number_convert(Value number, Elem elem, Narrowing narrowing)
{
    if (number.elem == elem || elem == ELEM_VALUE)
        return number;
    if (elem == ELEM_BOOL)
        return value_bool(number_is_true(number));
    if (elem_is_integer(elem))
        return to_integer(number, elem, narrowing);
    if (elem_is_real(elem))
        return value_real(elem, real_part(number, elem));
    return value_complex(elem, real_part(number, elem_part(elem)),
                         elem_is_complex(number.elem) ? number.imag : 0);
}

bool number_fits(Value number, Elem elem)
{
    if (!elem_is_integer(elem))
        return true;
    if (!elem_is_integer(number.elem) && isnan(number.real))
        return false;
    Exact exact = truncate_exactly(number);
    return exact >= bounds[elem].least && exact <= bounds[elem].most;
}

// NaN gives 0.
#define SATURATED(x, most) ((x) > 0 ? (int32_t)((x) < (most) ? (x) : (most)) : 0)

// X(from, C type, to, C type, the conversion of `x`): those that ignore the Narrowing.
#define PLAIN_PAIRS(X)                     \
    X(BOOL, uint8_t, I32, int32_t, x)      \
    X(U8, uint8_t, I32, int32_t, x)        \
    X(I16, int16_t, I32, int32_t, x)       \
    X(U16, uint16_t, I32, int32_t, x)      \
    X(I32, int32_t, I64, int64_t, x)       \
    X(BOOL, uint8_t, F32, float, x)        \
    X(U8, uint8_t, F32, float, x)          \
    X(I16, int16_t, F32, float, x)         \
    X(U16, uint16_t, F32, float, x)        \
    X(I32, int32_t, F32, float, x)         \
    X(F64, double, F32, float, x)          \
    X(BOOL, uint8_t, F64, double, x)       \
    X(U8, uint8_t, F64, double, x)         \
    X(I32, int32_t, F64, double, x)        \
    X(F32, float, F64, double, x)          \
    X(I32, int32_t, BOOL, uint8_t, x != 0) \
    X(F32, float, BOOL, uint8_t, x != 0)   \
    X(F64, double, BOOL, uint8_t, x != 0)  \
    X(F32, float, C32, float _Complex, x)  \
    X(F64, double, C64, double _Complex, x)

#define SATURATING_PAIRS(X)                               \
    X(F32, float, I32, int32_t, real_to_int(x))           \
    X(F64, double, I32, int32_t, real_to_int(x))          \
    X(I32, int32_t, U8, uint8_t, SATURATED(x, UINT8_MAX)) \
    X(F32, float, U8, uint8_t, SATURATED(x, UINT8_MAX))   \
    X(F64, double, U8, uint8_t, SATURATED(x, UINT8_MAX))  \
    X(F32, float, U16, uint16_t, SATURATED(x, UINT16_MAX))

#define PAIR(from, to) ((from)*ELEM_VALUE + (to))

#define CONVERT_PAIR(from, From, to, To, converted) \
    case PAIR(ELEM_##from, ELEM_##to):              \
        EACH_LANE (i, count) {                      \
            From x = ((const From *)source)[i];     \
            ((To *)target)[i] = (To)(converted);    \
        }                                           \
        return;

ALWAYS_INLINE void convert_body(const Conversion *c, void *target, const void *source,
                                int64_t count)
{
    switch (PAIR(c->from, c->to)) {
        PLAIN_PAIRS(CONVERT_PAIR)
    }
    if (c->narrowing != NARROW_WRAP) {
        switch (PAIR(c->from, c->to)) {
            SATURATING_PAIRS(CONVERT_PAIR)
        }
    }
    for (int64_t i = 0; i < count; i++) {
        Value number = element_load(source, c->from, i);
        element_store(target, i, number_convert(number, c->to, c->narrowing));
    }
}

SIMD_VERSIONS(convert_run, convert_body,
              (const Conversion *c, void *target, const void *source, int64_t count), c, target,
              source, count)

void convert_elements(const void *conversion, int64_t begin, int64_t end)
{
    const Conversion *c = conversion;
    size_t size = elem_size(c->to);
    char *target = (char *)c->target + (size_t)begin * size;
    const char *source = (const char *)c->source + (size_t)begin * elem_size(c->from);
    if (c->from == c->to)
        memcpy(target, source, (size_t)(end - begin) * size);
    else
        convert_run(c, target, source, end - begin);
}
