// Types as text, for dumps and messages. `scalar` says which real type has that name.
#ifndef QSO_INFER_TYPE_TEXT_H
#define QSO_INFER_TYPE_TEXT_H

#include "types/type.h"

// With every detail: `cube[uint8](?,?,3)'mirror`, `loose ivec(2)`, `int | scalar`, `blur{int}`.
void type_print(Text *text, const Type *type, Elem scalar);
// For a sentence: "a 3x4 mat", "an int or a string".
void type_describe(Text *text, const Type *type, Elem scalar);

#endif
