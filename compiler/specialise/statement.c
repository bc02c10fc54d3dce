// Statements other than loops.
#include "specialise/lowering.h"

static const Sym *block_arm(Lowering *lw, const void *block)
{
    lower_block(lw, block);
    return &sym_none;
}

static void lower_if(Lowering *lw, const Stmt *stmt)
{
    Node *condition = truth_of(lw, lower_expr(lw, stmt->branch.condition));
    if (condition->kind == NODE_CONSTANT) {
        lower_block(lw, node_is(condition, 0) ? &stmt->branch.otherwise : &stmt->branch.then);
        return;
    }
    Merge merge;
    merge_open(lw, &merge);
    merge_arm(lw, &merge, condition, block_arm, &stmt->branch.then);
    merge_arm(lw, &merge, node_bool(lw->k, true), block_arm, &stmt->branch.otherwise);
    merge_close(lw, &merge);
}

typedef struct {
    const Stmt *stmt;
    const Sym *subject;
    Merge *merge;
} Match;

static const Sym *match_arms(Lowering *lw, const void *context)
{
    const Match *match = context;
    for (int n = 0; n < match->stmt->match.arms.count && !block_is_closed(lw->k); n++) {
        const MatchArm *arm = &match->stmt->match.arms.items[n];
        Node *chosen = arm->label ? equality_of(lw, match->subject, lower_expr(lw, arm->label))
                                  : node_bool(lw->k, true);
        merge_arm(lw, match->merge, chosen, block_arm, &arm->body);
    }
    return &sym_none;
}

static void lower_match(Lowering *lw, const Stmt *stmt)
{
    Merge merge;
    Match match = {stmt, lower_expr(lw, stmt->match.subject), &merge};
    merge_open(lw, &merge);
    merge_arm(lw, &merge, node_bool(lw->k, true), match_arms, &match);
    merge_close(lw, &merge);
}

static const Sym *overloads_without(Lowering *lw, const Sym *overloads, const Function *function)
{
    if (!overloads || overloads->function == function)
        return overloads ? overloads->overload : NULL;
    Sym *kept = sym_new(lw, *overloads);
    kept->overload = overloads_without(lw, overloads->overload, function);
    return kept->overload == overloads->overload ? overloads : kept;
}

// A definition that runs again replaces itself, and keeps the other overloads.
static void lower_define(Lowering *lw, const Stmt *stmt)
{
    Sym *closure = sym_new(lw, *lower_closure(lw, stmt->define.function));
    const Sym *earlier = &sym_none;
    if (stmt->define.overloads) {
        earlier = peek_variable(lw, stmt->define.variable);
        refuse_carried(lw, stmt->define.variable, earlier);
    }
    if (earlier->kind == SYM_EITHER || earlier->kind == SYM_MAYBE || earlier->kind == SYM_OPAQUE)
        give_up(lw, "the overloads of '%s' differ from path to path", stmt->define.variable->name);
    if (earlier->kind == SYM_FUNCTION)
        closure->overload = overloads_without(lw, earlier, closure->function);
    bind_variable(lw, stmt->define.variable, closure);
}

static void lower_barrier(Lowering *lw)
{
    if (lw->signature->kind != SUBJECT_KERNEL || lw->depth_left)
        give_up(lw, "it has a barrier outside a kernel's own calls");
    require_blocks(lw);
    lw->k->has_barrier = true;
    node_pinned(lw->k, (Node){.kind = NODE_BARRIER});
}

static void lower_stmt(Lowering *lw, void *context)
{
    const Stmt *stmt = context;
    lw->span = stmt->span;
    switch (stmt->kind) {
    case STMT_EXPR:
        lower_results(lw, stmt->expr, 0);
        break;
    case STMT_DEFINE:
        lower_define(lw, stmt);
        break;
    case STMT_IF:
        lower_if(lw, stmt);
        break;
    case STMT_FOR:
    case STMT_WHILE:
    case STMT_REPEAT:
        lower_loop(lw, stmt);
        break;
    case STMT_MATCH:
        lower_match(lw, stmt);
        break;
    case STMT_BREAK:
        if (!lw->frame->breaks)
            give_up(
                advised(
                    lw,
                    "if the loop looks for the first match, accumulate the least index with 'min'"),
                "'break' makes each iteration depend on those before it");
        merge_break(lw, lw->frame->breaks, &sym_none);
        break;
    case STMT_CONTINUE:
        merge_break(lw, lw->frame->continues, &sym_none);
        break;
    case STMT_RETURN:
        if (!lw->frame->returns)
            give_up(lw, "it returns from the middle of the loop");
        merge_break(lw, lw->frame->returns, sym_of(lw, node_bool(lw->k, true)));
        break;
    case STMT_BARRIER:
        lower_barrier(lw);
        break;
    case STMT_TRY:
        if (lw->frame->on_device)
            fail(lw, "kernel and device code cannot use 'try'");
        give_up(advised(lw, "put the 'try' around the loop"), "it uses 'try'");
    case STMT_IMPORT:
        give_up(lw, "it imports a file");
    }
}

bool lower_block(Lowering *lw, const StmtList *block)
{
    for (int n = 0; n < block->count; n++) {
        if (!attempt(lw, lower_stmt, block->items[n]))
            return false;
    }
    return !block_is_closed(lw->k);
}
