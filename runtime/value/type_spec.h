// Types as users write them: annotations, constructors and the results of `type(x)`.
#ifndef QSO_VALUE_TYPE_SPEC_H
#define QSO_VALUE_TYPE_SPEC_H

#include "value/value.h"

typedef enum {
    SPEC_ANY, // `??`, or modifiers with no type.
    SPEC_NUMBER,
    SPEC_STRING,
    SPEC_ARRAY,
    SPEC_FUNCTION, // Signatures are parsed but not enforced.
    SPEC_OBJECT,
    SPEC_CLASS,
    SPEC_TYPE,
    SPEC_PARAMETER, // T in f[T](...); matches anything until it is substituted.
    SPEC_UNKNOWN, // A name that nothing defines, such as a type of a missing DLL; matches anything.
} SpecKind;

struct TypeSpec {
    SpecKind kind;
    AccessMode mode;
    Elem elem;               // SPEC_NUMBER
    Narrowing narrowing;     // SPEC_NUMBER
    const TypeSpec *element; // SPEC_ARRAY; SPEC_ANY for cells.
    int rank;                // SPEC_ARRAY: an upper bound, or 0 for any.
    bool fixed;              // SPEC_ARRAY: `extents` holds, as in vec3 and mat(2,2).
    int64_t extents[MAX_RANK];
    const ClassInfo *class_info; // SPEC_CLASS
    bool pointer;                // SPEC_CLASS
    int parameter;               // SPEC_PARAMETER: its position among the type parameters.
    const char *name;            // SPEC_PARAMETER and SPEC_UNKNOWN
};

typedef enum { CLASS_CONSTANT, CLASS_MUTABLE, CLASS_DYNAMIC } ClassKind;

typedef struct {
    const char *name;
    const TypeSpec *type;
} ClassField;

struct ClassInfo {
    const char *name;
    ClassKind kind;
    int field_count;
    const ClassField *fields;
};

// The elements of a SPEC_ARRAY as they are stored.
static inline Elem spec_element(const TypeSpec *spec)
{
    return spec->element->kind == SPEC_NUMBER ? spec->element->elem : ELEM_VALUE;
}

// How well a value suits a type; overloading picks the best.
typedef enum {
    FIT_NONE,
    FIT_LOSSY,    // A real for an `int`, or reals for an `ivec2`.
    FIT_ANY,      // The type says nothing.
    FIT_WIDENING, // An `int` for a `scalar`, or a matrix for a `cube`.
    FIT_EXACT,
} Fit;

Fit spec_fit(const TypeSpec *spec, Value value);

// Converts for a typed parameter, result, field or variable, and gives the result the spec's
// access mode. A mismatch names both types. Arrays keep their shape. One whose elements differ
// from the spec's is converted into a copy, unless `may_be_written` and the array has other
// references than the caller's own. In that case the stores must be seen, so a loose array is
// widened in place, and any other is passed as it is; only reals for a fixed integer type such as
// ivec2 are still copied. An integer array that matches the spec stops being loose if it may be
// written or has no other reference.
Status spec_coerce(Runtime *rt, const TypeSpec *spec, Value value, bool may_be_written,
                   Value *result);

// Whether `spec` asks for integers of another type than an array holds. A variable or field, unlike
// a parameter, then gets a converted copy even if it may be written.
bool spec_changes_integers(const TypeSpec *spec, Value value);

// Converts a number, or the numbers of an array into a new one, to a SPEC_NUMBER.
Status spec_convert(Runtime *rt, const TypeSpec *spec, Value value, Value *result);

// What a variable, field or element of this type starts as: zero, empty, an instance whose fields
// are such, or null. A NULL spec is `??`.
Status spec_default(Runtime *rt, const TypeSpec *spec, Value *result);

// Calls a type: `int(x)` and `float64(x)` convert numbers and arrays, `mat[int](4, 6)` and
// `cube(sizes)` allocate zeros, `vec3(1, 2, 3)` lists elements. Classes are the interpreter's.
Status spec_construct(Runtime *rt, const TypeSpec *spec, const Value *args, int count,
                      Value *result);

// The type of a value, interned for the life of the Runtime.
Status spec_of_value(Runtime *rt, Value value, const TypeSpec **spec);
// The same without interning. An array's type points to `element`.
TypeSpec spec_sketch(Value value, TypeSpec *element);

enum { TYPE_TEXT_CAPACITY = 160 };
typedef struct {
    char text[TYPE_TEXT_CAPACITY];
} TypeText;

// As a user would write it: "mat[uint8]".
TypeText spec_text(const TypeSpec *spec, Elem scalar);
// Whether `name` is that text or another spelling of it, as "imat" is of "mat[int]".
bool spec_is_named(const TypeSpec *spec, Elem scalar, const char *name);
// For messages, with the shape: "a 3x4 mat[uint8]", "an int", "a string".
TypeText value_describe(const Runtime *rt, Value value);

#endif
