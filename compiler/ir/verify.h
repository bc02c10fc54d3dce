// Checks the invariants that ir.h promises.
#ifndef QSO_IR_VERIFY_H
#define QSO_IR_VERIFY_H

#include "ir/ir.h"

typedef struct {
    const char *message; // NULL if all is well.
    Span span;
} Fault;

// Gives the first fault. The functions nested in `function` are checked separately.
Fault verify_function(const Program *program, Function *function);

#endif
