// Converts between values and what a C function takes and returns.
#ifndef QSO_BUILTINS_FOREIGN_VALUES_H
#define QSO_BUILTINS_FOREIGN_VALUES_H

#include "builtins/foreign.h"
#include "value/convert.h"

// Room for any argument or result.
typedef union {
    NumberSlot number;
    void *pointer;
    ffi_arg word; // libffi widens an integer result to this.
} ForeignSlot;

typedef struct {
    ForeignSlot slot;
    NumberSlot pointee; // A number that is passed by its address.
    Value copy;         // Owned: what `slot` points into, if not the argument itself.
} ForeignArgument;

typedef struct {
    Runtime *rt;
    const ForeignFunction *function;
    const Value *values;
    ForeignArgument *arguments; // Zeroed, and one for each parameter.
} ForeignCall;

Status foreign_pass_arguments(const ForeignCall *call);
// Brings what C has stored into copies back to the arguments.
Status foreign_write_back(const ForeignCall *call);
// Also after a failure. The result may point into a copy, so it is taken first.
void foreign_release_arguments(const ForeignCall *call);
Status foreign_take_result(Runtime *rt, const ForeignType *type, const ForeignSlot *slot,
                           Value *result);

#endif
