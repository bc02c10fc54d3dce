// Copies trees: as they are, with their temporaries expanded, or from a rule into a function.
#include "ir/walk.h"
#include "rewrite/rewriter.h"

#include <string.h>

#define OWN_LIST(r, list)                                                               \
    ((list)->capacity = (list)->count,                                                  \
     (list)->items = (list)->count > 0                                                  \
                         ? arena_copy((r)->arena, (list)->items, (size_t)(list)->count, \
                                      sizeof(__typeof__(*(list)->items)))               \
                         : NULL)

// What the variables of a template become.
typedef struct {
    Rewriter *r;
    const Function *form;
    Expr **locals, **captures; // By slot.
    Span span;
} Substitution;

static Expr *fresh_node(Rewriter *r, const Expr *expr)
{
    Expr *copy = expr_new(r->arena, *expr);
    r->nodes_made++;
    if (copy->kind == EXPR_ARRAY || copy->kind == EXPR_CELL || copy->kind == EXPR_GROUP ||
        copy->kind == EXPR_TARGETS)
        OWN_LIST(r, &copy->items);
    else if (copy->kind == EXPR_INDEX)
        OWN_LIST(r, &copy->index.indices);
    else if (copy->kind == EXPR_CALL)
        OWN_LIST(r, &copy->call.args);
    return copy;
}

Expr *copy_node(Rewriter *r, const Expr *expr)
{
    Expr *copy = fresh_node(r, expr);
    const ExprNote *note = word_map_get(&r->expr_notes, (uintptr_t)expr);
    if (note)
        *note_of(r, copy) = *note;
    return copy;
}

static bool copy_slot(Walker *walker, Expr **slot)
{
    *slot = copy_node(walker->context, *slot);
    return (*slot)->kind != EXPR_FUNCTION;
}

Expr *copy_tree(Rewriter *r, const Expr *expr)
{
    Expr *copy = (Expr *)expr;
    walk_expr(&(Walker){.expr = copy_slot, .context = r}, &copy);
    return copy;
}

static Expr *expand(Rewriter *r, const Expr *expr, int *limit)
{
    if (--*limit < 0)
        return NULL;
    Expr *copy = fresh_node(r, see_through(r, expr));
    for (int i = 0; i < part_count(copy); i++) {
        Expr **part = part_at(copy, i);
        *part = expand(r, *part, limit);
        if (!*part)
            return NULL;
    }
    return copy;
}

Expr *expand_tree(Rewriter *r, const Expr *expr, int limit)
{
    int64_t nodes_made = r->nodes_made;
    Expr *copy = expand(r, expr, &limit);
    r->nodes_made = nodes_made;
    return copy;
}

Function *lambda_new(Rewriter *r, const char *name, Span span)
{
    Program *program = r->batch->program;
    Function *lambda = ARENA_NEW(r->arena, Function);
    bool host = r->site.function->kind == FUNCTION_HOST;
    *lambda = (Function){program->functions.count, name, .span = span,
                         .kind = host ? FUNCTION_HOST : FUNCTION_DEVICE};
    LIST_PUSH(r->arena, &program->functions, lambda);
    return lambda;
}

static bool substitute_slot(Walker *walker, Expr **slot);

static Expr *substitute(Substitution *s, const Expr *expr)
{
    Expr *copy = (Expr *)expr;
    walk_expr(&(Walker){.expr = substitute_slot, .context = s}, &copy);
    return copy;
}

static Expr *twin_of(Substitution *s, const Variable *variable)
{
    return expr_variable(s->r->arena, s->span,
                         arena_copy(s->r->arena, variable, 1, sizeof *variable));
}

static void substitute_fallbacks(Substitution *s, Expr **variables, int first, int count)
{
    for (int i = first; i < count; i++)
        variables[i]->variable->fallback = substitute(s, variables[i]->variable->fallback);
}

static Function *copy_lambda(Substitution *outer, const Function *form)
{
    Rewriter *r = outer->r;
    Function *lambda = lambda_new(r, form->name, outer->span);
    lambda->kind = form->kind == FUNCTION_HOST ? lambda->kind : form->kind;
    Substitution s = {r, form, ARENA_ARRAY(r->scratch, Expr *, form->locals.count),
                      ARENA_ARRAY(r->scratch, Expr *, form->captures.count), outer->span};
    for (int i = 0; i < form->locals.count; i++) {
        s.locals[i] = twin_of(&s, form->locals.items[i]);
        LIST_PUSH(r->arena, &lambda->locals, s.locals[i]->variable);
    }
    for (int i = 0; i < form->captures.count; i++) {
        s.captures[i] = twin_of(&s, form->captures.items[i].inner);
        LIST_PUSH(
            r->arena, &lambda->captures,
            (Capture){s.captures[i]->variable, substitute(outer, form->captures.items[i].outer)});
    }
    substitute_fallbacks(&s, s.locals, 0, form->locals.count);
    substitute_fallbacks(&s, s.captures, 0, form->captures.count);
    Function *maker = r->site.function;
    r->site.function = lambda;
    for (int i = 0; i < form->parameters.count; i++) {
        Parameter parameter = form->parameters.items[i];
        parameter.variable = s.locals[parameter.variable->slot]->variable;
        parameter.default_value = substitute(&s, parameter.default_value);
        LIST_PUSH(r->arena, &lambda->parameters, parameter);
    }
    lambda->lambda_body = substitute(&s, form->lambda_body);
    r->site.function = maker;
    return lambda;
}

// In `sum(e, k = 0..n)`, the name follows the symbol that the variable `k` stands for.
static void rename_arguments(const Substitution *s, Expr *call)
{
    for (int i = 0; i < call->call.args.count; i++) {
        Argument *argument = &call->call.args.items[i];
        for (int k = 0; argument->name && k < s->form->parameters.count; k++) {
            const Expr *operand = s->locals[k];
            if (operand && operand->kind == EXPR_FAIL &&
                strcmp(s->form->locals.items[k]->name, argument->name) == 0) {
                argument->name = operand->fail.name;
                break;
            }
        }
    }
}

static bool substitute_slot(Walker *walker, Expr **slot)
{
    Substitution *s = walker->context;
    const Variable *variable = (*slot)->kind == EXPR_VARIABLE ? (*slot)->variable : NULL;
    if (variable && variable->storage != STORAGE_GLOBAL) {
        Expr **table = variable->storage == STORAGE_LOCAL ? s->locals : s->captures;
        *slot = copy_tree(s->r, table[variable->slot]);
        return false;
    }
    Expr *copy = *slot = fresh_node(s->r, *slot);
    copy->span = s->span;
    if (copy->kind == EXPR_CALL)
        rename_arguments(s, copy);
    if (copy->kind == EXPR_FUNCTION)
        copy->function = copy_lambda(s, copy->function);
    return copy->kind != EXPR_FUNCTION;
}

Expr *instantiate(Rewriter *r, const Function *form, const Expr *body, Expr *const *operands,
                  Span span)
{
    Substitution s = {r, form, ARENA_ARRAY(r->scratch, Expr *, form->locals.count),
                      ARENA_ARRAY(r->scratch, Expr *, form->captures.count), span};
    int given = form->parameters.count;
    for (int i = 0; i < given; i++)
        s.locals[i] = operands[i];
    for (int i = given; i < form->locals.count; i++) {
        Variable *local = temporary_new(r, form->locals.items[i]->name, span);
        local->fallback = form->locals.items[i]->fallback;
        variable_note(r, local)->reassigned = true;
        s.locals[i] = expr_variable(r->arena, span, local);
    }
    for (int i = 0; i < form->captures.count; i++)
        s.captures[i] = form->captures.items[i].outer;
    substitute_fallbacks(&s, s.locals, given, form->locals.count);
    return substitute(&s, body);
}
