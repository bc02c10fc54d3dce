// How statements change the facts: what assignments and loops teach, and what they make unknown.
#include "ir/walk.h"

#include "ir/arguments.h"
#include "rewrite/rewriter.h"

#include <math.h>

// What is known of an array's elements lasts only where an annotation states it.
static Known lasting_part(Known known)
{
    if (!known.spec || !(known.kinds & KIND_ARRAY))
        return known_stable(known);
    return known_meet(known_declared(known.spec), known_stable(known));
}

void note_captures(Rewriter *r, const Function *closure)
{
    for (int i = 0; i < closure->captures.count; i++) {
        const Capture *capture = &closure->captures.items[i];
        variable_note(r, capture->inner)->lasting = lasting_part(known_of(r, capture->outer));
    }
}

static bool forget_in_expr(Walker *walker, Expr **slot)
{
    Rewriter *r = walker->context;
    if ((*slot)->kind == EXPR_ASSIGN)
        facts_forget_target(r, (*slot)->assign.target);
    if (own_traits(r, *slot) & TRAIT_STORES)
        facts_forget_stored(r, NULL);
    return true;
}

static Variable *variable_set_by(const Stmt *stmt)
{
    if (stmt->kind == STMT_DEFINE)
        return stmt->define.variable;
    if (stmt->kind == STMT_TRY)
        return stmt->attempt.variable;
    return stmt->kind == STMT_FOR ? stmt->loop.variable : NULL;
}

static bool forget_in_stmt(Walker *walker, Stmt *stmt)
{
    if (variable_set_by(stmt))
        facts_forget(walker->context, variable_set_by(stmt));
    return true;
}

void forget_changes(Rewriter *r, Stmt *stmt)
{
    facts_forget_stored(r, NULL);
    walk_stmt(&(Walker){forget_in_expr, forget_in_stmt, r}, stmt);
}

static bool note_closure(Walker *walker, Expr **slot)
{
    if ((*slot)->kind == EXPR_FUNCTION)
        note_captures(walker->context, (*slot)->function);
    return true;
}

void follow_effects(Rewriter *r, Expr *expr)
{
    walk_expr(&(Walker){.expr = forget_in_expr, .context = r}, &expr);
    walk_expr(&(Walker){.expr = note_closure, .context = r}, &expr);
}

static Known converted(Known value, const TypeSpec *type)
{
    Known known = known_declared(type);
    if (type->kind != SPEC_NUMBER || value.kinds != KIND_NUMBER)
        return known;
    if (value.elems == known.elems)
        return known_meet(known, value);
    // Small integers are exact in every real type.
    if (elem_is_real(type->elem) && !(value.elems & ~ELEMS_INTEGER) &&
        fmax(-value.range.low, value.range.high) <= INT16_MAX) {
        known.range = value.range;
        if (value.constant.kind == VALUE_NUMBER)
            known.constant = number_convert(value.constant, type->elem, NARROW_SATURATE);
    }
    return known;
}

Known assigned_value(Rewriter *r, const Expr *assignment)
{
    Known value = known_of(r, assignment->assign.compound ? update_operation(r, assignment)
                                                          : assignment->assign.value);
    const TypeSpec *earlier = assignment->assign.earlier_type;
    if (assignment->assign.type)
        return converted(value, assignment->assign.type);
    if (assignment->assign.compound && value.kinds != KIND_NUMBER)
        return known_kind(value.kinds, ELEMS_ANY);
    if (!earlier || earlier->kind == SPEC_ARRAY || !(value.kinds & KIND_NUMBER) ||
        is_parameter(r->site.function, assignment->assign.target->variable))
        return value;
    bool converts =
        earlier->kind == SPEC_NUMBER && known_within(&value, KIND_NUMBER, ELEMS_ORDERED);
    return converts ? converted(value, earlier) : known_kind(value.kinds, ELEMS_ANY);
}

// A global that is given a value in one place has it in every function.
void learn_assigned(Rewriter *r, Variable *variable, Known known)
{
    VariableNote *note = variable_note(r, variable);
    facts_forget(r, variable);
    facts_learn(r, variable, known);
    if (note->assignments == 1 && !variable->fallback)
        note->lasting = lasting_part(known);
}

Known loop_value(Rewriter *r, const Stmt *loop, ExprList *bounds)
{
    const Expr *range = loop->loop.control;
    if (range->kind != EXPR_RANGE)
        return known_anything();
    Known first = known_of(r, range->range.first);
    Known last = known_of(r, range->range.last);
    Known step = range->range.step ? known_of(r, range->range.step) : known_constant(value_int(1));
    unsigned ints = (2U << ELEM_I32) - 1;
    bool rises = step.range.low > 0;
    if (!known_within(&first, KIND_NUMBER, ints) || !known_within(&step, KIND_NUMBER, ints) ||
        (!rises && step.range.high >= 0) || (traits_of(r, range) & TRAIT_EFFECTS))
        return known_kind(KIND_NUMBER, ELEMS_ORDERED);
    bool narrow = known_within(&last, KIND_NUMBER, ints);
    Known known = known_kind(KIND_NUMBER, 1U << ELEM_I32 | (narrow ? 0 : 1U << ELEM_I64));
    Interval end = narrow ? last.range : known.range;
    known.range.low = rises ? first.range.low : end.low;
    known.range.high = rises ? end.high : first.range.high;
    Expr *variable = expr_variable(r->arena, loop->span, loop->loop.variable);
    LIST_PUSH(r->scratch, bounds,
              binary_new(r, rises ? OP_GE : OP_LE, variable, range->range.first));
    if (!narrow)
        return known;
    const Expr *limit = range->range.last;
    LIST_PUSH(r->scratch, bounds,
              binary_new(r, rises ? OP_LE : OP_GE, variable, range->range.last));
    if (rises && limit->kind == EXPR_BINARY && limit->binary.op == OP_SUB &&
        known_of(r, limit->binary.right).range.low > 0)
        LIST_PUSH(r->scratch, bounds, binary_new(r, OP_LT, variable, limit->binary.left));
    return known;
}

static void count_assignment(Rewriter *r, const Variable *variable, int weight)
{
    if (variable && variable->storage == STORAGE_GLOBAL)
        variable_note(r, variable)->assignments += weight;
}

// Only a plain assignment teaches a value, so anything else counts as two.
static void count_target(Rewriter *r, const Expr *target, int weight)
{
    if (target->kind == EXPR_VARIABLE)
        count_assignment(r, target->variable, weight);
    else if (target->kind == EXPR_INDEX)
        count_target(r, target->index.base, 2);
    for (int i = 0; target->kind == EXPR_TARGETS && i < target->items.count; i++)
        count_target(r, target->items.items[i], 2);
}

static bool count_in_expr(Walker *walker, Expr **slot)
{
    if ((*slot)->kind == EXPR_ASSIGN)
        count_target(walker->context, (*slot)->assign.target, 1);
    return true;
}

static bool count_in_stmt(Walker *walker, Stmt *stmt)
{
    count_assignment(walker->context, variable_set_by(stmt), stmt->kind == STMT_DEFINE ? 1 : 2);
    return true;
}

void count_assignments(Rewriter *r, Function *top_level)
{
    walk_function(&(Walker){count_in_expr, count_in_stmt, r}, top_level);
}
