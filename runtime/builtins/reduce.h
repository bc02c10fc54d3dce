// The reducing forms of `min` and `max`, whose other form is element-wise.
#ifndef QSO_BUILTINS_REDUCE_H
#define QSO_BUILTINS_REDUCE_H

#include "builtins/builtin.h"

// min(x) and min(x, [], axis), or `max` if that is `self->op`.
Status reduce_extreme(Runtime *rt, const Builtin *self, BuiltinCall *call);

#endif
