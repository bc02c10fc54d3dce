// Describes a C function in the terms of the runtime.
#ifndef QSO_FOREIGN_SIGNATURE_H
#define QSO_FOREIGN_SIGNATURE_H

#include "builtins/foreign.h"
#include "foreign/libclang.h"

// Sets what declarations_write needs. A function that cannot be called gets a refusal.
ForeignFunction *signature_describe(const Libclang *clang, Arena *arena, CXCursor declaration);
// ELEM_VALUE unless the type is a number that the language has.
Elem signature_elem(const Libclang *clang, CXType type);

#endif
