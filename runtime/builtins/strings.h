// Making strings out of values.
#ifndef QSO_BUILTINS_STRINGS_H
#define QSO_BUILTINS_STRINGS_H

#include "builtins/builtin.h"

// The values one after another, as `print` shows them.
Status strings_join(Runtime *rt, const Value *args, int count, Value *string);
// `args[0]` is a C format for the other arguments.
Status strings_format(Runtime *rt, const Builtin *self, const Value *args, int count,
                      Value *string);

#endif
