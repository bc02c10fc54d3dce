// Decides from the syntax alone what one fused kernel covers.
#include "specialise/lowering.h"

#include "ir/walk.h"

enum { MAX_FUSED_STATEMENTS = 24 };

typedef struct {
    Arena *arena;
    Fusion *fusion;
    int mentions; // Of the variables that the prefix assigns.
} Survey;

static const Variable *assigned_by(const Stmt *stmt)
{
    bool plain = stmt->kind == STMT_EXPR && assigns_variable(stmt->expr);
    return plain ? stmt->expr->assign.target->variable : NULL;
}

static bool survey_expr(Walker *walker, Expr **slot)
{
    Survey *s = walker->context;
    const Expr *expr = *slot;
    for (int n = 0; expr->kind == EXPR_VARIABLE && n < s->fusion->prefix.count; n++) {
        if (same_variable(assigned_by(s->fusion->prefix.items[n]), expr->variable)) {
            s->mentions++;
            break;
        }
    }
    return true;
}

static int mentions_in(Fusion *fusion, const Expr *expr)
{
    Survey survey = {.fusion = fusion};
    walk_expr(&(Walker){survey_expr, NULL, &survey}, (Expr **)&expr);
    return survey.mentions;
}

// The reduction that holds every mention, if all that is evaluated before it has no effect.
static const Expr *reduction_within(Fusion *fusion, const Expr *expr)
{
    if (expr->site && is_reduction(expr))
        return expr;
    ExprList parts = {0};
    Expr *operands[3] = {0};
    if (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY) {
        operands[0] = expr->kind == EXPR_UNARY ? expr->unary.operand : expr->binary.left;
        operands[1] = expr->kind == EXPR_UNARY ? NULL : expr->binary.right;
        parts = (ExprList){operands, 1 + (expr->kind == EXPR_BINARY), 0};
    } else if (expr->kind == EXPR_CALL && expr->call.callee->kind == EXPR_BUILTIN &&
               expr->call.args.count == 1) {
        parts = (ExprList){&expr->call.args.items[0].value, 1, 0};
    }
    for (int n = 0; n < parts.count && !(n > 0 && may_have_effect(parts.items[n - 1])); n++) {
        if (mentions_in(fusion, parts.items[n]) == mentions_in(fusion, expr))
            return reduction_within(fusion, parts.items[n]);
    }
    return NULL;
}

static const Expr *root_of(Fusion *fusion, const Stmt *sink)
{
    const Expr *expr = sink->kind == STMT_EXPR ? sink->expr : NULL;
    if (!expr || mentions_in(fusion, expr) == 0 ||
        (expr->kind == EXPR_ASSIGN && expr->assign.target->kind == EXPR_TARGETS))
        return NULL;
    const Expr *value = expr->kind == EXPR_ASSIGN ? expr->assign.value : expr;
    bool target_is_clean =
        value == expr || assigns_variable(expr) || mentions_in(fusion, expr->assign.target) == 0;
    const Expr *reduction = target_is_clean ? reduction_within(fusion, value) : NULL;
    if (reduction)
        return reduction;
    if (expr->site && expr->kind == EXPR_ASSIGN)
        return expr;
    return assigns_variable(expr) && value->site ? value : NULL;
}

// Each statement of the prefix must feed a later one, and nothing after the sink may need it.
static bool prefix_vanishes(const Program *program, const Function *function, const Fusion *fusion,
                            const Stmt *sink)
{
    for (int n = 0; n < fusion->prefix.count; n++) {
        const Variable *variable = assigned_by(fusion->prefix.items[n]);
        const Variable *overwritten = assigned_by(sink);
        if (!(overwritten && same_variable(overwritten, variable)) &&
            is_live_after(program, function, sink, variable))
            return false;
        Fusion one = {.prefix = {fusion->prefix.items + n, 1, 0}};
        int uses = mentions_in(&one, fusion->root);
        for (int later = n + 1; later < fusion->prefix.count; later++)
            uses += mentions_in(&one, fusion->prefix.items[later]->expr->assign.value);
        if (uses == 0)
            return false;
    }
    return true;
}

static bool is_done_apart(const Expr *expr)
{
    if (expr->site && expr->site->is_piece)
        return !may_have_effect((Expr *)expr);
    const Expr *callee = expr->kind == EXPR_CALL ? expr->call.callee : NULL;
    if (!callee || callee->kind != EXPR_BUILTIN || may_have_effect((Expr *)expr))
        return false;
    return is_reduction(expr) || !is_array_builtin(callee->builtin->name);
}

static bool find_leaves(Walker *walker, Expr **slot)
{
    const Survey *s = walker->context;
    const Expr *expr = *slot;
    if (expr == s->fusion->root || !is_done_apart(expr) || mentions_in(s->fusion, expr) > 0)
        return expr->kind != EXPR_CONDITIONAL && expr->kind != EXPR_GROUP;
    LIST_PUSH(s->arena, &s->fusion->leaves, (Expr *)expr);
    return false;
}

static const Fusion *complete(Arena *arena, Fusion *fusion, const Expr *assignment)
{
    Walker walker = {find_leaves, NULL, &(Survey){.arena = arena, .fusion = fusion}};
    for (int n = 0; n < fusion->prefix.count; n++)
        walk_stmt(&walker, fusion->prefix.items[n]);
    walk_expr(&walker, (Expr **)&fusion->root);
    const Variable *target =
        assignment && assignment->assign.value == fusion->root && !assignment->assign.type
            ? assignment->assign.target->variable
            : NULL;
    const FusionSite *site = fusion->root->site;
    for (int n = 0; target && fusion->prefix.count == 0 && n < site->variables.count; n++)
        fusion->target = site->variables.items[n] == target ? target : fusion->target;
    return fusion;
}

const Fusion *fusion_of_expression(Arena *arena, const FusionSite *site, const Expr *assignment)
{
    Fusion *fusion = ARENA_NEW(arena, Fusion);
    *fusion = (Fusion){.id = 2 * site->id, .root = site->root};
    return complete(arena, fusion, assignment);
}

const Fusion *fusion_of_statements(Arena *arena, const Program *program, const Function *function,
                                   const StmtList *block, int position)
{
    int length = 0;
    while (length < MAX_FUSED_STATEMENTS && position + length + 1 < block->count &&
           assigned_by(block->items[position + length]))
        length++;
    Fusion *fusion = ARENA_NEW(arena, Fusion);
    fusion->id = 2 * block->items[position]->expr->assign.value->site->id + 1;
    for (; length > 0; length--) {
        const Stmt *sink = block->items[position + length];
        fusion->prefix = (StmtList){block->items + position, length, 0};
        fusion->root = root_of(fusion, sink);
        if (fusion->root && prefix_vanishes(program, function, fusion, sink))
            return complete(arena, fusion, NULL);
    }
    return NULL;
}

bool fusion_reads(const Fusion *fusion, const Variable *variable)
{
    for (int n = 0; n < fusion->prefix.count; n++) {
        Fusion own = {.prefix = {fusion->prefix.items + n, 1, 0}};
        if (!same_variable(assigned_by(fusion->prefix.items[n]), variable))
            continue;
        int earlier = 0;
        for (int m = 0; m <= n; m++)
            earlier += mentions_in(&own, fusion->prefix.items[m]->expr->assign.value);
        return earlier > 0;
    }
    return true;
}
