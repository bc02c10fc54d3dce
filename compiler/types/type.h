// What is known about a value before it exists. Types are interned: equal types are one pointer.
#ifndef QSO_TYPES_TYPE_H
#define QSO_TYPES_TYPE_H

#include "base/text.h"
#include "value/type_spec.h"

typedef enum {
    TYPE_ANY,  // `??`
    TYPE_NONE, // Unassigned.
    TYPE_NUMBER,
    TYPE_NULL,
    TYPE_STRING,
    TYPE_ARRAY,
    TYPE_BUILTIN,
    TYPE_TYPE,
    TYPE_FUNCTION,
    TYPE_OBJECT,
    TYPE_UNION, // One of `members`; only inference makes these.
} TypeKind;

enum { EXTENT_UNKNOWN = -1 };

typedef struct Type Type;

// Members that do not apply to the kind are zero.
struct Type {
    TypeKind kind;
    Elem elem;                       // Of a number, or of an array's elements.
    int rank;                        // The actual rank, as in Array.
    int32_t extents[MAX_RANK];       // Each may be EXTENT_UNKNOWN.
    AccessMode mode;                 // Of an array.
    bool loose;                      // As in Array; always false for complex elements and cells.
    bool consecutive;                // Of a vector of ints: each element is one more than the last.
    const char *text;                // Of a string, or NULL if it is not known.
    const Builtin *builtin;          // TYPE_BUILTIN
    const TypeSpec *spec;            // TYPE_TYPE
    const struct Function *function; // TYPE_FUNCTION
    const Type *overload;            // TYPE_FUNCTION: as in Closure.
    const ClassInfo *class_info;     // TYPE_OBJECT; NULL for object().
    // A function's captures, an object's fields or a union's alternatives. An array of values
    // has one member if all its elements have that type, or else may have one for each.
    int member_count;
    const Type *const *members;
    const char *const *member_names; // Of an object's fields.
};

typedef struct TypeTable TypeTable;

TypeTable *type_table_new(Arena *arena);
// Copies whatever `shape` points to that the table does not own: text, members and their names.
const Type *type_intern(TypeTable *table, const Type *shape);
// A kind with nothing more to say.
const Type *type_simple(TypeTable *table, TypeKind kind);
const Type *type_number(TypeTable *table, Elem elem);

#endif
