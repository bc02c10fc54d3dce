// Prefix sums: a variable that each iteration of a parallel loop adds to, and also reads.
//
// The loop runs twice. The first pass stores nothing and only finds each tile's total. The second
// starts each tile from the totals before it, and sums across its lanes.
#include "specialise/lowering.h"

#include "ir/walk.h"

typedef struct {
    const Variable *variable;
    int assignments, jumps;
} Count;

static bool count_assignment(Walker *walker, Expr **slot)
{
    Count *count = walker->context;
    const Expr *target = (*slot)->kind == EXPR_ASSIGN ? (*slot)->assign.target : NULL;
    int parts = target && target->kind == EXPR_TARGETS ? target->items.count : target != NULL;
    for (int n = 0; n < parts; n++) {
        const Expr *part = target->kind == EXPR_TARGETS ? target->items.items[n] : target;
        count->assignments +=
            part->kind == EXPR_VARIABLE && same_variable(part->variable, count->variable);
    }
    return true;
}

static bool count_jump(Walker *walker, Stmt *stmt)
{
    Count *count = walker->context;
    count->jumps += stmt->kind == STMT_CONTINUE;
    count->assignments +=
        stmt->kind == STMT_FOR && same_variable(stmt->loop.variable, count->variable);
    return true;
}

const Expr *running_update(const Stmt *loop, const Variable *variable)
{
    Count count = {.variable = variable};
    walk_stmt(&(Walker){count_assignment, count_jump, &count}, (Stmt *)loop);
    for (int n = 0; n < loop->loop.body.count && count.assignments == 1 && count.jumps == 0; n++) {
        const Stmt *stmt = loop->loop.body.items[n];
        Update update;
        if (stmt->kind == STMT_EXPR && stmt->expr->kind == EXPR_ASSIGN &&
            match_update(stmt->expr, &update) &&
            same_variable(stmt->expr->assign.target->variable, variable) &&
            (update.op == OP_ADD || update.op == OP_SUB))
            return stmt->expr;
    }
    return NULL;
}

static bool note_changing(Walker *walker, Expr **slot)
{
    Lowering *lw = walker->context;
    const Stmt *loop = lw->signature->loop;
    const Variable *variable = (*slot)->kind == EXPR_VARIABLE ? (*slot)->variable : NULL;
    Count count = {.variable = variable};
    if (variable && !same_variable(variable, lw->running.update->assign.target->variable))
        walk_block(&(Walker){count_assignment, count_jump, &count}, &loop->loop.body);
    if (count.assignments > 0)
        give_up(lw, "a running total is read before '%s' is assigned", variable->name);
    return true;
}

// The term is evaluated when the total is first touched, which may be ahead of its statement.
static void start_running_total(Lowering *lw, bool ahead)
{
    Kernel *k = lw->k;
    RunningTotal *running = &lw->running;
    const Variable *variable = running->update->assign.target->variable;
    const Sym *shared = peek_variable(lw, variable);
    if (running->started || k->block != running->block || lw->frame->caller ||
        effects_so_far(lw) > 0)
        give_up(lw, "'%s' carries a value from each iteration to the next", variable->name);
    running->started = true;
    if (ahead)
        walk_expr(&(Walker){note_changing, NULL, lw}, (Expr **)&running->update->assign.value);
    Update update;
    match_update(running->update, &update);
    running->first_use = lw->uses.count;
    const Sym *term = lower_update_operand(lw, &update, shared->elem);
    running->end_use = ahead ? lw->uses.count : running->first_use;
    if (term->kind != SYM_NUMBER || elem_promote(shared->elem, term->elem) != shared->elem ||
        elem_is_complex(shared->elem) || effects_so_far(lw) > 0)
        give_up(lw, "'%s' changes its type as it accumulates", variable->name);
    accumulate_variable(lw, running->update, update.op, term);
    Node *added = number_to(lw, term, shared->elem, NARROW_WRAP)->nodes[0];
    added = update.op == OP_SUB ? node_unary(k, OP_NEG, added) : added;
    running->before =
        lw->signature->variant.totals_only
            ? node_whole(k, added->elem, 0)
            : node_pinned(k, (Node){.kind = NODE_SCAN, .elem = added->elem, OPERANDS(added)});
    running->after = node_binary(k, OP_ADD, running->before, added);
    lw->contract.has_running_total = true;
}

const Sym *read_running_total(Lowering *lw)
{
    if (!lw->running.before)
        start_running_total(lw, true);
    return sym_of(lw, lw->running.passed ? lw->running.after : lw->running.before);
}

void update_running_total(Lowering *lw)
{
    if (!lw->running.before)
        start_running_total(lw, false);
    lw->running.passed = true;
}

void check_running_total(Lowering *lw)
{
    for (int n = lw->running.first_use; n < lw->running.end_use; n++) {
        int array = lw->uses.items[n].array;
        if (array == NO_ARRAY || lw->contract.arrays.items[array].written)
            give_up(lw, "a running total adds elements that the loop changes");
    }
    for (int n = 0; lw->running.update && n < lw->uses.count; n++) {
        if (lw->uses.items[n].kind == USE_UPDATE)
            give_up(lw, "it updates elements as well as keeping a running total");
    }
}
