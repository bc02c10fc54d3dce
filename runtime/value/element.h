// The types of numbers and array elements, and the policies for out-of-range access.
#ifndef QSO_VALUE_ELEMENT_H
#define QSO_VALUE_ELEMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_RANK = 16 };

// `scalar` and `cscalar` are not listed: they name the 32-bit or the 64-bit pair, as
// Runtime.scalar says.
typedef enum {
    ELEM_BOOL, // A truth value: one byte, 0 or 1. Users see an `int` that can select.
    ELEM_I8,
    ELEM_U8,
    ELEM_I16,
    ELEM_U16,
    ELEM_I32,
    ELEM_U32,
    ELEM_I64,
    ELEM_U64,
    ELEM_F32,
    ELEM_F64,
    ELEM_C32, // Two floats, real part first.
    ELEM_C64,
    ELEM_VALUE, // A Value: the element of a cell array.
} Elem;

// True for ELEM_BOOL too.
static inline bool elem_is_integer(Elem elem)
{
    return elem <= ELEM_U64;
}

static inline bool elem_is_real(Elem elem)
{
    return elem == ELEM_F32 || elem == ELEM_F64;
}

static inline bool elem_is_complex(Elem elem)
{
    return elem == ELEM_C32 || elem == ELEM_C64;
}

static inline bool elem_is_unsigned(Elem elem)
{
    return elem == ELEM_U8 || elem == ELEM_U16 || elem == ELEM_U32 || elem == ELEM_U64;
}

size_t elem_size(Elem elem);
// The name that a user would write, given which type `scalar` is.
const char *elem_name(Elem elem, Elem scalar);
// The type of one part of a complex number; other types map to themselves.
Elem elem_part(Elem elem);
Elem elem_complex_of(Elem real);

// The type in which two numbers meet. Truth values, bytes and 16-bit integers count as I32.
// Among integers the later in Elem's order wins, except that U32 with a signed type of up to 32
// bits is U32, as in C. An integer with a real or complex type takes that type, but a 64-bit
// integer makes it 64-bit. Among reals and complex numbers the wider part wins.
Elem elem_promote(Elem a, Elem b);
// What a loose array of `held` becomes when it is given a `stored`: the promoted type if `stored`
// is a later kind of number (truth value, integer, real, complex) or a wider integer, with I64 in
// place of U32. Otherwise it stays as it is.
Elem elem_widened(Elem held, Elem stored);

// Nothing is wider than a complex number or a cell.
static inline bool elem_can_be_loose(Elem elem)
{
    return elem < ELEM_C32;
}

typedef enum {
    ACCESS_DEFAULT, // ACCESS_CHECKED in host code, ACCESS_SAFE in kernel and device code.
    ACCESS_CHECKED,
    ACCESS_SAFE, // Also what 'unchecked means.
    ACCESS_CIRCULAR,
    ACCESS_MIRROR,
    ACCESS_CLAMPED,
    ACCESS_REFLECT,
    ACCESS_SYMMETRIC,
} AccessMode;

static inline bool access_remaps(AccessMode mode)
{
    return mode >= ACCESS_CIRCULAR;
}

const char *access_name(AccessMode mode);
// Where a remapping mode sends `index` on an axis of `extent` > 0 elements.
int64_t access_remap(AccessMode mode, int64_t index, int64_t extent);

// How a number that does not fit becomes an integer. Reals always truncate, and NaN gives 0.
typedef enum {
    NARROW_SATURATE,
    NARROW_WRAP,    // 'unchecked
    NARROW_CHECKED, // 'checked: an error
} Narrowing;

#endif
