// What the printers of expressions and of functions share.
#ifndef QSO_IR_PRINTER_H
#define QSO_IR_PRINTER_H

#include "ir/print.h"

typedef enum {
    LEVEL_ASSIGN,
    LEVEL_CONDITIONAL,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_EQUALITY,
    LEVEL_ORDERING,
    LEVEL_RANGE,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_UNARY,
    LEVEL_POWER,
    LEVEL_POSTFIX,
} Precedence;

typedef struct {
    Text *text;
    const Program *program;
    bool detailed; // For a dump.
    int indent;
} Printer;

// Writes `prefix`, then the expression, in parentheses if it binds more loosely than `level`.
void printer_expr(Printer *p, const char *prefix, const Expr *expr, Precedence level);
// Writes nothing if `type` is NULL.
void printer_type(Printer *p, const char *prefix, const TypeSpec *type);
void printer_string(Printer *p, const char *string);
void printer_variable(Printer *p, const Variable *variable);
void printer_name(Printer *p, const Function *function);

#endif
