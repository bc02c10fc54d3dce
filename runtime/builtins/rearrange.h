// Copying arrays.
#ifndef QSO_BUILTINS_REARRANGE_H
#define QSO_BUILTINS_REARRANGE_H

#include "value/value.h"

// The elements of a cell array are shared with the copy.
Status rearrange_copy(Runtime *rt, const Array *source, Value *copy);

#endif
