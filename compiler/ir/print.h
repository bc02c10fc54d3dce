// Writes the program IR as text that resembles source. It is the same from run to run.
#ifndef QSO_IR_PRINT_H
#define QSO_IR_PRINT_H

#include "base/text.h"
#include "ir/ir.h"

// As a user might have written it, for messages.
void print_expr(Text *text, const Program *program, const Expr *expr);
// For dumps: it also shows storage, fallbacks, and the operations that `normalise` forms.
void print_function(Text *text, const Program *program, const Function *function);

#endif
