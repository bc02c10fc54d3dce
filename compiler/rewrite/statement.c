// Follows the statements of a function, keeping the facts current and rewriting its expressions.
#include "ir/walk.h"
#include "rewrite/rewriter.h"

static bool rewrite_block(Rewriter *r, StmtList *block);

typedef struct {
    Rewriter *r;
    bool found;
} Search;

static bool find_affected(Walker *walker, Expr **slot)
{
    Search *s = walker->context;
    const Expr *expr = *slot;
    if (expr->kind == EXPR_ASSIGN && expr->assign.compound)
        expr = update_operation(s->r, expr);
    s->found = s->found || expr_meta(expr) != META_NONE ||
               (expr->kind == EXPR_FAIL && expr->fail.symbolic) ||
               (expr->kind == EXPR_FAIL && expr->fail.name &&
                index_has_callee(s->r->site.index, expr->fail.name)) ||
               index_lookup(s->r, expr).count > 0;
    return !s->found;
}

bool is_affected(Rewriter *r, Function *function, Expr *expr)
{
    Search search = {r, false};
    Walker walker = {.expr = find_affected, .context = &search};
    if (function)
        walk_function(&walker, function);
    walk_expr(&walker, &expr);
    return search.found;
}

// Most expressions hold nothing for a rule, and only change the facts.
static void rewrite_slot(Rewriter *r, Expr **slot, Expr *(*rewrite)(Rewriter *, Expr *))
{
    if (!*slot)
        return;
    if (!r->has_formulas && !r->lineage && !is_affected(r, NULL, *slot)) {
        follow_effects(r, *slot);
        return;
    }
    const Remarks *remarks = r->batch->options->remarks;
    int remarked = remarks ? remarks->count : 0;
    int tests = r->tests_made;
    Span span = (*slot)->span;
    *slot = rewrite(r, *slot);
    r->site.changed = true;
    if (remarks && remarks->count > remarked + 1 && tests == r->tests_made && !r->lineage)
        remark_result(r, "result", span, *slot);
}

static const Expr *plain_target(const Expr *expr)
{
    return expr->kind == EXPR_ASSIGN && expr->assign.target->kind == EXPR_VARIABLE
               ? expr->assign.target
               : NULL;
}

// False if control does not pass the statement.
static bool rewrite_expression_statement(Rewriter *r, Stmt *stmt)
{
    const Expr *target = plain_target(stmt->expr);
    // Unless a rule changes the value, it is best known before its target is forgotten.
    bool untouched = target && !r->has_formulas && !is_affected(r, NULL, stmt->expr) &&
                     !(traits_of(r, stmt->expr->assign.value) & (TRAIT_ASSIGNS | TRAIT_STORES));
    Known value = untouched ? assigned_value(r, stmt->expr) : known_anything();
    bool echoed = r->site.module->interactive && r->site.function == r->site.module->top_level;
    rewrite_slot(r, &stmt->expr, echoed ? rewrite_shown : rewrite_expr);
    const Expr *expr = stmt->expr;
    if (target && plain_target(expr))
        learn_assigned(r, target->variable, untouched ? value : assigned_value(r, expr));
    if (calls_builtin(expr, "assert") && expr->call.args.count > 0)
        facts_assume(r, expr->call.args.items[0].value, true);
    return !calls_builtin(expr, "error");
}

// The facts after a choice are those that every branch which reaches its end has.
typedef struct {
    Facts facts;
    bool reached;
} Join;

static void join_branch(Rewriter *r, Join *join, StmtList *block)
{
    if (!rewrite_block(r, block))
        return;
    if (join->reached)
        facts_intersect(r, join->facts);
    *join = (Join){r->site.facts, true};
}

static bool rewrite_if(Rewriter *r, Stmt *stmt)
{
    rewrite_slot(r, &stmt->branch.condition, rewrite_expr);
    Facts before = r->site.facts;
    Join join = {0};
    facts_assume(r, stmt->branch.condition, true);
    join_branch(r, &join, &stmt->branch.then);
    r->site.facts = before;
    facts_assume(r, stmt->branch.condition, false);
    join_branch(r, &join, &stmt->branch.otherwise);
    r->site.facts = join.facts;
    return join.reached;
}

static void rewrite_match(Rewriter *r, Stmt *stmt)
{
    rewrite_slot(r, &stmt->match.subject, rewrite_expr);
    for (int i = 0; i < stmt->match.arms.count; i++)
        rewrite_slot(r, &stmt->match.arms.items[i].label, rewrite_expr);
    Facts before = r->site.facts;
    Join join = {before, true};
    for (int i = 0; i < stmt->match.arms.count; i++) {
        r->site.facts = before;
        join_branch(r, &join, &stmt->match.arms.items[i].body);
    }
    r->site.facts = join.facts;
}

static void rewrite_try(Rewriter *r, Stmt *stmt)
{
    forget_changes(r, stmt);
    Facts before = r->site.facts;
    Join join = {before, true};
    join_branch(r, &join, &stmt->attempt.body);
    r->site.facts = before;
    join_branch(r, &join, &stmt->attempt.handler);
    r->site.facts = join.facts;
}

static void rewrite_for(Rewriter *r, Stmt *stmt)
{
    rewrite_slot(r, &stmt->loop.control, rewrite_expr);
    ExprList bounds = {0};
    Known value = loop_value(r, stmt, &bounds);
    forget_changes(r, stmt);
    Facts before = r->site.facts;
    facts_learn(r, stmt->loop.variable, value);
    for (int i = 0; i < bounds.count; i++)
        if (!mentions(bounds.items[i]->binary.right, stmt->loop.variable))
            facts_assume(r, bounds.items[i], true);
    // The bounds are evaluated once, so they hold only if the body leaves their variables alone.
    for (int i = 0; i < stmt->loop.body.count; i++)
        forget_changes(r, stmt->loop.body.items[i]);
    rewrite_block(r, &stmt->loop.body);
    facts_intersect(r, before);
}

static void rewrite_conditional_loop(Rewriter *r, Stmt *stmt)
{
    forget_changes(r, stmt);
    Facts before = r->site.facts;
    rewrite_slot(r, &stmt->loop.control, rewrite_expr);
    if (stmt->kind == STMT_WHILE)
        facts_assume(r, stmt->loop.control, true);
    rewrite_block(r, &stmt->loop.body);
    facts_intersect(r, before);
}

static void rewrite_definition(Rewriter *r, const Stmt *stmt)
{
    Known known = known_kind(KIND_OTHER, ELEMS_ANY);
    if (!stmt->define.overloads && !stmt->define.variable->fallback)
        known.function = stmt->define.function;
    note_captures(r, stmt->define.function);
    learn_assigned(r, stmt->define.variable, known);
}

// False if control does not pass the statement.
static bool rewrite_statement(Rewriter *r, Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_EXPR:
        return rewrite_expression_statement(r, stmt);
    case STMT_DEFINE:
        rewrite_definition(r, stmt);
        break;
    case STMT_IF:
        return rewrite_if(r, stmt);
    case STMT_FOR:
        rewrite_for(r, stmt);
        break;
    case STMT_WHILE:
    case STMT_REPEAT:
        rewrite_conditional_loop(r, stmt);
        break;
    case STMT_MATCH:
        rewrite_match(r, stmt);
        break;
    case STMT_TRY:
        rewrite_try(r, stmt);
        break;
    case STMT_BREAK:
    case STMT_CONTINUE:
    case STMT_RETURN:
        return false;
    case STMT_BARRIER:
    case STMT_IMPORT:
        facts_forget_stored(r, NULL);
        break;
    }
    return true;
}

static bool rewrite_block(Rewriter *r, StmtList *block)
{
    bool passes = true;
    int kept = 0;
    for (int i = 0; i < block->count; i++) {
        Stmt *stmt = block->items[i];
        bool vanishes = stmt->kind == STMT_EXPR && expr_meta(stmt->expr) == META_UNASSERT;
        if (!r->failed)
            passes = rewrite_statement(r, stmt) && passes;
        if (!vanishes)
            block->items[kept++] = stmt;
    }
    block->count = kept;
    return passes;
}

static void learn_parameters(Rewriter *r, Function *function)
{
    for (int i = 0; i < function->parameters.count; i++) {
        Parameter *parameter = &function->parameters.items[i];
        Facts before = r->site.facts;
        rewrite_slot(r, &parameter->default_value, rewrite_expr);
        facts_intersect(r, before);
        Known known = known_declared(parameter->variadic ? NULL : parameter->type);
        if (parameter->supply != SUPPLY_ARGUMENT) {
            known = known_meet(known, known_kind(KIND_NUMERIC, ELEMS_ORDERED));
            known.range.low = 0;
        }
        facts_learn(r, parameter->variable, known);
    }
    // The threads of a kernel share its results, which keep their types.
    for (int i = 0; function->kind == FUNCTION_KERNEL && i < function->results.count; i++)
        variable_note(r, function->results.items[i].variable)->lasting =
            known_declared(function->results.items[i].type);
}

void rewrite_function(Rewriter *r, Function *function)
{
    if (word_map_get(&r->visited, (uintptr_t)function))
        return;
    word_map_set(r->scratch, &r->visited, (uintptr_t)function, function);
    Site outer = r->site;
    r->site = (Site){function, outer.module, .index = outer.index};
    learn_parameters(r, function);
    rewrite_block(r, &function->body);
    rewrite_slot(r, &function->lambda_body, rewrite_expr);
    if (r->site.changed && !r->failed)
        allocate_temporaries(r);
    r->site = outer;
}
