// Bound variables, and symbolic expressions that no rule has removed.
#include "base/text.h"
#include "ir/print.h"
#include "rewrite/rewriter.h"

#include <string.h>

enum { MAX_SHOWN_NODES = 100000 };

static void make_symbol(Rewriter *r, Expr **slot, const char *name)
{
    Expr *expr = *slot;
    const char *own = name_of(expr);
    bool temporary = expr->kind == EXPR_VARIABLE && variable_note(r, expr->variable)->temporary;
    if (own && strcmp(own, name) == 0 && !temporary && !(traits_of(r, expr) & TRAIT_SYMBOLIC))
        *slot = expr_symbol(r->arena, expr->span, name, NULL);
    for (int i = 0; !note_of(r, expr)->finished && i < part_count(expr); i++)
        make_symbol(r, part_at(expr, i), name);
}

// A function of the program takes `name = value` as a named argument, so its calls stay whole.
void bind_names(Rewriter *r, Expr *call)
{
    const Expr *callee = call->call.callee;
    bool defined = callee->kind == EXPR_VARIABLE && !r->site.module->interactive;
    if (defined || !name_of(callee) || !index_binds(r->site.index, name_of(callee)))
        return;
    Argument *args = call->call.args.items;
    for (int bound = 0; bound < call->call.args.count; bound++)
        for (int i = 0; args[bound].name && i < bound && !args[i].name; i++)
            make_symbol(r, &args[i].value, args[bound].name);
}

bool shows_arguments(const Expr *call)
{
    static const char *const names[] = {"print", "printf", "sprintf", "strcat", "num2str", "error"};
    for (int i = 0; i < COUNT(names); i++)
        if (calls_builtin(call, names[i]))
            return true;
    return false;
}

// The parts that have a value are still evaluated, for their effects and their errors.
static Expr *as_text(Rewriter *r, Expr *expr)
{
    Expr *value = last_item(expr);
    if (value->kind == EXPR_CONDITIONAL) {
        value->conditional.then = as_text(r, value->conditional.then);
        value->conditional.otherwise = as_text(r, value->conditional.otherwise);
    }
    if (!(traits_of(r, expr) & TRAIT_SYMBOLIC))
        return expr;
    const Expr *whole = expand_tree(r, expr, MAX_SHOWN_NODES);
    if (!whole)
        return rewrite_error(r, expr->span, "this symbolic expression is too large to print", NULL);
    Text text = {.arena = r->scratch};
    print_expr(&text, r->batch->program, whole);
    Expr *literal = finish(r, string_literal(r, expr->span, text_string(&text)));
    note_of(r, literal)->known.formula = true;
    ExprList prelude = {0};
    bind_operand(r, expr, "operand", false, &prelude);
    r->has_formulas = true;
    return sequence(r, prelude, literal);
}

Expr *rewrite_shown(Rewriter *r, Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE && known_of(r, expr).formula)
        return finish(r, expr);
    expr = rewrite_expr(r, expr);
    return r->failed ? expr : as_text(r, expr);
}

Expr *refuse_formula(Rewriter *r, const Expr *expr)
{
    if (!r->has_formulas || expr->kind != EXPR_VARIABLE || !known_of(r, expr).formula)
        return NULL;
    return expr_fail(r->arena, expr->span,
                     arena_format(r->arena, "'%s' holds a symbolic expression, which has no value",
                                  expr->variable->name),
                     "it can only be printed: rules do not look through variables, so write the "
                     "expression here, or name it with a rule");
}
