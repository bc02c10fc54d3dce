// Evaluates each operand of a rule once, in source order, through temporaries.
#include "ir/walk.h"
#include "rewrite/rewriter.h"

enum { NO_SLOT = -1 };
// A longer prelude moves as one group, or a long sum would copy it once for every term.
enum { MAX_FLAT_PRELUDE = 32 };

Variable *temporary_new(Rewriter *r, const char *name, Span span)
{
    Variable *variable = ARENA_NEW(r->arena, Variable);
    *variable = (Variable){name, span, STORAGE_LOCAL, .slot = NO_SLOT};
    variable_note(r, variable)->temporary = true;
    return variable;
}

Expr *bind_temporary(Rewriter *r, Expr *value, const char *name, ExprList *prelude)
{
    Span span = value->span;
    Variable *temporary = temporary_new(r, name, span);
    Expr *assignment = expr_new(
        r->arena, (Expr){EXPR_ASSIGN, span,
                         .assign = {.target = expr_variable(r->arena, span, temporary), value}});
    VariableNote *note = variable_note(r, temporary);
    note->lasting = known_of(r, value);
    note->definition = is_atom(value) ? NULL : assignment;
    // The value has had its effects on the facts.
    *note_of(r, assignment) = (ExprNote){.finished = true,
                                         .traits = traits_of(r, assignment),
                                         .height = note_of(r, value)->height + 1,
                                         .known = note->lasting};
    LIST_PUSH(r->scratch, prelude, assignment);
    return expr_variable(r->arena, span, temporary);
}

Expr *bind_parts(Rewriter *r, const Expr *expr, bool snapshot, ExprList *prelude)
{
    Expr *copy = copy_node(r, expr);
    for (int i = 0; i < part_count(copy); i++) {
        Expr **part = part_at(copy, i);
        bool method = copy->kind == EXPR_CALL && i == 0 && (*part)->kind == EXPR_FIELD;
        *part = method ? bind_parts(r, *part, snapshot, prelude)
                       : bind_operand(r, *part, "operand", snapshot, prelude);
    }
    note_of(r, copy)->traits &= TRAIT_VALUELESS | TRAIT_SYMBOLIC;
    return copy;
}

Expr *hoist_group(Rewriter *r, Expr *expr, ExprList *prelude)
{
    for (; expr->kind == EXPR_GROUP; expr = expr->items.items[expr->items.count - 1]) {
        ExprList items = expr->items;
        items.count--;
        if (items.count > MAX_FLAT_PRELUDE) {
            Expr *last = items.items[--items.count];
            LIST_PUSH(r->scratch, prelude, sequence(r, items, last));
            continue;
        }
        for (int i = 0; i < items.count; i++)
            LIST_PUSH(r->scratch, prelude, items.items[i]);
    }
    return expr;
}

Expr *bind_operand(Rewriter *r, Expr *operand, const char *name, bool snapshot, ExprList *prelude)
{
    operand = hoist_group(r, operand, prelude);
    bool changeable = snapshot && operand->kind == EXPR_VARIABLE;
    if (is_atom(operand) && !changeable)
        return operand;
    // A range stays one, since a slice or a loop takes it for more than a vector.
    if (operand->kind == EXPR_RANGE || operand->kind == EXPR_SPREAD ||
        (traits_of(r, operand) & TRAIT_VALUELESS))
        return bind_parts(r, operand, snapshot, prelude);
    Expr *read = bind_temporary(r, operand, name, prelude);
    if (snapshot)
        variable_note(r, read->variable)->definition = NULL;
    return read;
}

typedef struct {
    const Variable *variable;
    int count;
} Uses;

static bool count_use(Walker *walker, Expr **slot)
{
    Uses *uses = walker->context;
    uses->count += (*slot)->kind == EXPR_VARIABLE && (*slot)->variable == uses->variable;
    return true;
}

// The read of `variable`, if only atoms are evaluated before it. Sets `*blocked` otherwise.
static Expr **leading_read(Expr **slot, const Variable *variable, bool *blocked)
{
    const Expr *expr = *slot;
    if (expr->kind == EXPR_VARIABLE && expr->variable == variable)
        return slot;
    if (is_atom(expr))
        return NULL;
    bool chooses = expr->kind == EXPR_LOGICAL || expr->kind == EXPR_CONDITIONAL;
    int count = chooses ? 1 : part_count(expr);
    for (int i = 0; i < count && !*blocked && expr_meta(expr) == META_NONE; i++) {
        Expr **part = part_at(expr, i);
        // A field in the callee's place would become a method.
        if (expr->kind == EXPR_CALL && i == 0 && (*part)->kind == EXPR_VARIABLE)
            continue;
        Expr **read = leading_read(part, variable, blocked);
        if (read)
            return read;
    }
    *blocked = true;
    return NULL;
}

void inline_temporaries(Rewriter *r, ExprList *prelude, Expr **body)
{
    for (; prelude->count > 0; prelude->count--) {
        const Expr *last = prelude->items[prelude->count - 1];
        if (last->kind != EXPR_ASSIGN || !definition_of(r, last))
            return;
        Uses uses = {last->assign.target->variable, 0};
        walk_expr(&(Walker){.expr = count_use, .context = &uses}, body);
        Expr **read = uses.count == 1 ? leading_read(body, uses.variable, &(bool){false}) : NULL;
        if (!read)
            return;
        *read = last->assign.value;
        variable_note(r, uses.variable)->definition = NULL;
    }
}

static bool allocate_slot(Walker *walker, Expr **slot)
{
    Rewriter *r = walker->context;
    VariableList *locals = &r->site.function->locals;
    Variable *variable = (*slot)->kind == EXPR_VARIABLE ? (*slot)->variable : NULL;
    if (variable && variable->slot == NO_SLOT) {
        variable->name = arena_format(r->arena, "%s$%d", variable->name, locals->count);
        variable->slot = locals->count;
        LIST_PUSH(r->arena, locals, variable);
    }
    return true;
}

void allocate_temporaries(Rewriter *r)
{
    walk_function(&(Walker){.expr = allocate_slot, .context = r}, r->site.function);
}
