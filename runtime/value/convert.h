// Moves numbers between Values and typed storage, and between element types.
#ifndef QSO_VALUE_CONVERT_H
#define QSO_VALUE_CONVERT_H

#include "value/value.h"

// X(elem, C type).
#define INTEGER_STORAGE(X) \
    X(ELEM_I8, int8_t)     \
    X(ELEM_U8, uint8_t)    \
    X(ELEM_I16, int16_t)   \
    X(ELEM_U16, uint16_t)  \
    X(ELEM_I32, int32_t)   \
    X(ELEM_U32, uint32_t)  \
    X(ELEM_I64, int64_t)   \
    X(ELEM_U64, uint64_t)

// Room for one number of any type.
typedef union {
    int32_t i32;
    int64_t i64;
    float f32[2];
    double f64[2];
    Value value; // So that element_load is in bounds for any Elem.
} NumberSlot;

static inline Value element_load(const void *data, Elem elem, int64_t offset)
{
    const float *floats = data;
    const double *doubles = data;
    switch (elem) {
    case ELEM_BOOL: // Any byte is valid, since `uninit` leaves it open.
        return value_bool(((const uint8_t *)data)[offset]);
#define LOAD(elem, Type) \
    case elem:           \
        return value_integer(elem, (int64_t)((const Type *)data)[offset]);
        INTEGER_STORAGE(LOAD)
#undef LOAD
    case ELEM_F32:
        return value_real(ELEM_F32, floats[offset]);
    case ELEM_F64:
        return value_real(ELEM_F64, doubles[offset]);
    case ELEM_C32:
        return value_complex(ELEM_C32, floats[2 * offset], floats[2 * offset + 1]);
    case ELEM_C64:
        return value_complex(ELEM_C64, doubles[2 * offset], doubles[2 * offset + 1]);
    case ELEM_VALUE:
        break;
    }
    return ((const Value *)data)[offset];
}

// `data` holds elements of the number's own type.
static inline void element_store(void *data, int64_t offset, Value number)
{
    float *floats = data;
    double *doubles = data;
    switch ((Elem)number.elem) {
    case ELEM_BOOL:
        ((uint8_t *)data)[offset] = (uint8_t)number.integer;
        break;
#define STORE(elem, Type)                              \
    case elem:                                         \
        ((Type *)data)[offset] = (Type)number.integer; \
        break;
        INTEGER_STORAGE(STORE)
#undef STORE
    case ELEM_F32:
        floats[offset] = (float)number.real;
        break;
    case ELEM_F64:
        doubles[offset] = number.real;
        break;
    case ELEM_C32:
        floats[2 * offset] = (float)number.real;
        floats[2 * offset + 1] = (float)number.imag;
        break;
    case ELEM_C64:
        doubles[2 * offset] = number.real;
        doubles[2 * offset + 1] = number.imag;
        break;
    case ELEM_VALUE:
        break;
    }
}

// Truncates and saturates; NaN gives 0.
static inline int32_t real_to_int(double real)
{
    double low = real > INT32_MIN ? real : INT32_MIN;
    double bounded = low < INT32_MAX ? low : INT32_MAX;
    return (int32_t)(real == real ? bounded : 0);
}

// How an operand becomes the integer type in which an operation works.
static inline Narrowing operand_narrowing(Elem elem)
{
    return elem_is_integer(elem) ? NARROW_WRAP : NARROW_SATURATE;
}

typedef struct {
    void *target;
    const void *source;
    Elem to, from; // Numbers.
    Narrowing narrowing;
} Conversion;

// A Piece whose context is a Conversion. It gives what number_convert gives.
void convert_elements(const void *conversion, int64_t begin, int64_t end);

#endif
