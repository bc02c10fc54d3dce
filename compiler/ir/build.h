// Makes IR nodes.
#ifndef QSO_IR_BUILD_H
#define QSO_IR_BUILD_H

#include "ir/ir.h"

// Each copies its argument into the arena.
Expr *expr_new(Arena *arena, Expr expr);
Stmt *stmt_new(Arena *arena, Stmt stmt);

Expr *expr_variable(Arena *arena, Span span, Variable *variable);
Expr *expr_integer(Arena *arena, Span span, Value integer);
// A real or complex literal, given with 64-bit parts and rounded to `scalar`.
Expr *expr_inexact(Arena *arena, Span span, Value precise, Elem scalar);
Expr *expr_fail(Arena *arena, Span span, const char *message, const char *help);
// A name that stands for itself. `type` may be NULL.
Expr *expr_symbol(Arena *arena, Span span, const char *name, const TypeSpec *type);
// `text` is a number as the scanner accepts it.
Expr *expr_literal(Arena *arena, Span span, const char *text, Elem scalar);

#endif
