// Keeps a rule that may not apply from changing how the original rounds.
//
// `normalise` fuses `a * b + c` and makes `int(a / b)` exact, but only if it sees both operations.
// Where a test has come between them, the outer one moves into the branches of the test.
#include "rewrite/rewriter.h"

static bool is_product(const Expr *expr)
{
    if (expr->kind != EXPR_BINARY)
        return false;
    const Expr *right = expr->binary.right;
    return expr->binary.op == OP_MUL ||
           (expr->binary.op == OP_POW && right->kind == EXPR_NUMBER &&
            right->number.value.elem == ELEM_I32 && right->number.value.integer == 2);
}

bool fuses_with(const Expr *parent, const Expr *part)
{
    if (parent->kind == EXPR_BINARY && (parent->binary.op == OP_ADD || parent->binary.op == OP_SUB))
        return is_product(part);
    if (parent->kind != EXPR_CALL || parent->call.args.count != 1)
        return false;
    const Expr *callee = parent->call.callee;
    bool truncates = callee->kind == EXPR_TYPE && callee->type->kind == SPEC_NUMBER &&
                     callee->type->elem == ELEM_I32;
    return (truncates || calls_builtin(parent, "floor")) && part->kind == EXPR_BINARY &&
           part->binary.op == OP_DIV;
}

// What is evaluated when every test fails.
static const Expr *untested(Rewriter *r, const Expr *expr)
{
    for (expr = last_item(expr); expr->kind == EXPR_CONDITIONAL && note_of(r, expr)->tested;)
        expr = last_item(expr->conditional.otherwise);
    return expr;
}

// Of two products only the first is fused. -1 if no test stands in the way.
static int separated_part(Rewriter *r, const Expr *expr)
{
    if (expr->kind != EXPR_BINARY && expr->kind != EXPR_CALL)
        return -1;
    for (int i = 0; i < part_count(expr); i++) {
        const Expr *part = *part_at(expr, i);
        if (fuses_with(expr, untested(r, part)))
            return last_item(part)->kind == EXPR_CONDITIONAL ? i : -1;
    }
    return -1;
}

static Expr *with_part(Rewriter *r, const Expr *expr, int position, Expr *part)
{
    Expr *copy = copy_node(r, expr);
    for (int i = 0; i < part_count(copy); i++)
        *part_at(copy, i) = i == position ? part : copy_tree(r, *part_at(copy, i));
    return rewrite_expr(r, copy);
}

Expr *move_into_tests(Rewriter *r, Expr *expr)
{
    int position = separated_part(r, expr);
    if (position < 0)
        return NULL;
    bool snapshot = traits_of(r, expr) & TRAIT_ASSIGNS;
    ExprList prelude = {0};
    for (int i = 0; i < part_count(expr); i++) {
        Expr **part = part_at(expr, i);
        *part = i == position ? hoist_group(r, *part, &prelude)
                              : bind_operand(r, *part, "operand", snapshot, &prelude);
    }
    const Expr *choice = *part_at(expr, position);
    Facts before = r->site.facts;
    facts_assume(r, choice->conditional.condition, true);
    r->branches++;
    Expr *then = with_part(r, expr, position, choice->conditional.then);
    r->branches--;
    Facts after = r->site.facts;
    r->site.facts = before;
    Expr *otherwise = with_part(r, expr, position, choice->conditional.otherwise);
    facts_intersect(r, after);
    return sequence(r, prelude, tested_new(r, choice->conditional.condition, then, otherwise));
}
