// The properties of element types, and the formulas of the remapping access modes.
#include "value/element.h"

#include "value/value.h"

size_t elem_size(Elem elem)
{
    static const uint8_t sizes[] = {1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 8, 16, sizeof(Value)};
    return sizes[elem];
}

const char *elem_name(Elem elem, Elem scalar)
{
    static const char *const names[] = {
        "int",   "int8",   "uint8",   "int16",   "uint16",   "int",      "uint32",
        "int64", "uint64", "float32", "float64", "cfloat32", "cfloat64", "??",
    };
    if (elem_part(elem) == scalar)
        return elem == scalar ? "scalar" : "cscalar";
    return names[elem];
}

Elem elem_part(Elem elem)
{
    return elem == ELEM_C32 ? ELEM_F32 : elem == ELEM_C64 ? ELEM_F64 : elem;
}

Elem elem_complex_of(Elem real)
{
    return elem_part(real) == ELEM_F64 ? ELEM_C64 : ELEM_C32;
}

static bool has_64_bit_parts(Elem elem)
{
    return elem == ELEM_I64 || elem == ELEM_U64 || elem == ELEM_F64 || elem == ELEM_C64;
}

Elem elem_promote(Elem a, Elem b)
{
    Elem later = a > b ? a : b;
    if (elem_is_integer(later))
        return later > ELEM_I32 ? later : ELEM_I32;
    if (later == ELEM_VALUE)
        return later;
    Elem part = has_64_bit_parts(a) || has_64_bit_parts(b) ? ELEM_F64 : ELEM_F32;
    return elem_is_complex(later) ? elem_complex_of(part) : part;
}

Elem elem_widened(Elem held, Elem stored)
{
    if (stored <= held || elem_is_complex(held) || (elem_is_real(held) && elem_is_real(stored)))
        return held;
    Elem promoted = elem_promote(held, stored);
    return promoted == ELEM_U32 ? ELEM_I64 : promoted;
}

const char *access_name(AccessMode mode)
{
    static const char *const names[] = {"default", "checked", "safe",    "circular",
                                        "mirror",  "clamped", "reflect", "symmetric"};
    return names[mode];
}

static int64_t modulo(int64_t index, int64_t period)
{
    int64_t rest = index % period;
    return rest < 0 ? rest + period : rest;
}

int64_t access_remap(AccessMode mode, int64_t index, int64_t extent)
{
    int64_t rest;
    switch (mode) {
    case ACCESS_CIRCULAR:
        return modulo(index, extent);
    case ACCESS_MIRROR:
        rest = index % (2 * extent);
        rest = rest < 0 ? -rest : rest;
        return rest < extent ? rest : 2 * extent - 1 - rest;
    case ACCESS_CLAMPED:
        return index < 0 ? 0 : index < extent ? index : extent - 1;
    case ACCESS_REFLECT:
        rest = extent == 1 ? 0 : modulo(index, 2 * extent - 2);
        return rest < extent ? rest : 2 * extent - 2 - rest;
    case ACCESS_SYMMETRIC:
        rest = modulo(index, 2 * extent);
        return rest < extent ? rest : 2 * extent - 1 - rest;
    case ACCESS_DEFAULT:
    case ACCESS_CHECKED:
    case ACCESS_SAFE:
        break;
    }
    return index;
}
