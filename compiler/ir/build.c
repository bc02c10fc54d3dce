// Makes IR nodes, and reads number literals.
#include "ir/build.h"

#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

Expr *expr_new(Arena *arena, Expr expr)
{
    return arena_copy(arena, &expr, 1, sizeof expr);
}

Stmt *stmt_new(Arena *arena, Stmt stmt)
{
    return arena_copy(arena, &stmt, 1, sizeof stmt);
}

Expr *expr_variable(Arena *arena, Span span, Variable *variable)
{
    return expr_new(arena, (Expr){EXPR_VARIABLE, span, .variable = variable});
}

Expr *expr_integer(Arena *arena, Span span, Value integer)
{
    return expr_new(arena, (Expr){EXPR_NUMBER, span, .number.value = integer});
}

Expr *expr_inexact(Arena *arena, Span span, Value precise, Elem scalar)
{
    Value value = precise.elem == ELEM_C64
                      ? value_complex(elem_complex_of(scalar), precise.real, precise.imag)
                      : value_real(scalar, precise.real);
    return expr_new(arena, (Expr){EXPR_NUMBER, span, .number = {value, precise}});
}

Expr *expr_fail(Arena *arena, Span span, const char *message, const char *help)
{
    return expr_new(arena, (Expr){EXPR_FAIL, span, .fail = {.message = message, .help = help}});
}

Expr *expr_symbol(Arena *arena, Span span, const char *name, const TypeSpec *type)
{
    const char *message = arena_format(arena, "'%s' is symbolic, so it has no value", name);
    const char *help = "no rule removes it from this expression, which can only be printed";
    return expr_new(arena,
                    (Expr){EXPR_FAIL, span, .fail = {message, help, name, true, type, false}});
}

// A host program may have chosen a locale whose decimal point is a comma.
static double read_real(Arena *arena, const char *text)
{
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0);
    if (!plain)
        longjmp(*arena->on_exhaustion, 1);
    double real = strtod_l(text, NULL, plain);
    freelocale(plain);
    return real;
}

static Expr *read_integer(Arena *arena, Span span, const char *digits, size_t count, unsigned base,
                          Elem scalar)
{
    uint64_t exact = 0;
    double rounded = 0;
    bool overflows = false;
    for (size_t i = 0; i < count; i++) {
        int letter = tolower((unsigned char)digits[i]);
        unsigned digit = (unsigned)(isdigit(letter) ? letter - '0' : letter - 'a' + 10);
        overflows = overflows || __builtin_mul_overflow(exact, base, &exact) ||
                    __builtin_add_overflow(exact, digit, &exact);
        rounded = rounded * base + digit;
    }
    if (overflows) {
        double real = base == 10 ? read_real(arena, digits) : rounded;
        return expr_inexact(arena, span, value_real(ELEM_F64, real), scalar);
    }
    Elem elem = exact <= INT32_MAX ? ELEM_I32 : ELEM_I64;
    return expr_integer(arena, span,
                        value_integer(exact <= INT64_MAX ? elem : ELEM_U64, (int64_t)exact));
}

Expr *expr_literal(Arena *arena, Span span, const char *text, Elem scalar)
{
    size_t length = strlen(text);
    if (strpbrk(text, "xX"))
        return read_integer(arena, span, text + 2, length - 2, 16, scalar);
    switch (tolower((unsigned char)text[length - 1])) {
    case 'b':
        return read_integer(arena, span, text, length - 1, 2, scalar);
    case 'o':
        return read_integer(arena, span, text, length - 1, 8, scalar);
    case 'h':
        return read_integer(arena, span, text, length - 1, 16, scalar);
    case 'i':
    case 'j':
        return expr_inexact(arena, span, value_complex(ELEM_C64, 0, read_real(arena, text)),
                            scalar);
    default:
        if (strpbrk(text, ".eE"))
            return expr_inexact(arena, span, value_real(ELEM_F64, read_real(arena, text)), scalar);
        return read_integer(arena, span, text, length, 10, scalar);
    }
}
