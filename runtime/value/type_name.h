// Reads the name of a type from a string, as in type(x, "mat[uint8]").
#ifndef QSO_VALUE_TYPE_NAME_H
#define QSO_VALUE_TYPE_NAME_H

#include "value/type_spec.h"

enum { NAMED_TYPE_DEPTH = 8 };

// The type comes first, and each array type is followed by that of its elements.
typedef struct {
    TypeSpec specs[NAMED_TYPE_DEPTH];
} NamedType;

// False unless `text` is a built-in type.
bool type_name_read(const char *text, Elem scalar, NamedType *type);

#endif
