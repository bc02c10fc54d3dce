// Rewrites one expression until no rule fits.
#include "rewrite/rewriter.h"

enum { MAX_UNROLLED_NODES = 20000 };

// What has been done for the node at hand.
typedef struct {
    bool parts_finished;
    bool changed;
    int tried; // Since its parts last changed, the rules of a lower rank have been refuted.
} Progress;

static void advise_on_callee(Rewriter *r, Expr *callee)
{
    if (callee->kind == EXPR_FAIL && callee->fail.name && !callee->fail.symbolic &&
        index_has_callee(r->site.index, callee->fail.name))
        callee->fail.help = "there are rules for this name, but none of them matches here";
}

Expr *finish(Rewriter *r, Expr *expr)
{
    int height = 0;
    for (int i = 0; i < part_count(expr); i++) {
        int part = note_of(r, *part_at(expr, i))->height;
        height = part > height ? part : height;
    }
    ExprNote *note = note_of(r, expr);
    note->finished = false;
    note->traits = traits_of(r, expr);
    note->known = known_of(r, expr);
    note->height = height + 1;
    note->finished = true;
    if (expr->kind == EXPR_CALL)
        advise_on_callee(r, expr->call.callee);
    if (own_traits(r, expr) & TRAIT_STORES)
        facts_forget_stored(r, NULL);
    within_limits(r, expr);
    return expr;
}

// For an operand that is evaluated only if `condition`, which may be NULL, has the given truth.
static Facts rewrite_branch(Rewriter *r, Expr **slot, const Expr *condition, bool truth)
{
    Facts before = r->site.facts;
    if (condition)
        facts_assume(r, condition, truth);
    r->branches++;
    *slot = rewrite_expr(r, *slot);
    r->branches--;
    Facts after = r->site.facts;
    r->site.facts = before;
    return after;
}

// Choosing here is what ends a rule that recurs on constants. Once that has made much code, the
// choice is left to run time, where the rule recurs as a function.
static bool may_choose(Rewriter *r, const Expr *choice)
{
    if (!r->lineage || (traits_of(r, choice->conditional.condition) & TRAIT_EFFECTS))
        return false;
    unsigned traits =
        traits_of(r, choice->conditional.then) | traits_of(r, choice->conditional.otherwise);
    return r->nodes_made < MAX_UNROLLED_NODES || (traits & TRAIT_SYMBOLIC);
}

static Expr *rewrite_conditional(Rewriter *r, Expr *expr)
{
    Expr *condition = expr->conditional.condition = rewrite_expr(r, expr->conditional.condition);
    Verdict verdict = may_choose(r, expr) ? prove(r, condition) : VERDICT_MAYBE;
    if (verdict != VERDICT_MAYBE)
        return rewrite_expr(r, verdict == VERDICT_YES ? expr->conditional.then
                                                      : expr->conditional.otherwise);
    Facts then = rewrite_branch(r, &expr->conditional.then, condition, true);
    r->site.facts = rewrite_branch(r, &expr->conditional.otherwise, condition, false);
    facts_intersect(r, then);
    return finish(r, expr);
}

static Expr *rewrite_group(Rewriter *r, Expr *group)
{
    for (int i = 0; i < group->items.count; i++) {
        Expr *item = group->items.items[i] = rewrite_expr(r, group->items.items[i]);
        if (calls_builtin(item, "assert") && item->call.args.count > 0)
            facts_assume(r, item->call.args.items[0].value, true);
    }
    return finish(r, group);
}

// A lambda from a replacement belongs to the same line of rewrites, but runs only if it is called.
static Expr *rewrite_closure(Rewriter *r, Expr *closure)
{
    note_captures(r, closure->function);
    if (r->lineage) {
        r->branches++;
        rewrite_function(r, closure->function);
        r->branches--;
    }
    return finish(r, closure);
}

// `a.f` in `a.f(x)` may name a method, and `f[int]` a generic function: neither is a value.
static bool is_callee_only(const Expr *callee)
{
    return callee->kind == EXPR_FIELD ||
           (callee->kind == EXPR_INDEX && callee->index.indices.items[0]->kind == EXPR_TYPE);
}

// With an array on the left, the right side is evaluated whatever that holds.
static void rewrite_logical_parts(Rewriter *r, Expr *expr)
{
    const Expr *left = expr->binary.left = rewrite_expr(r, expr->binary.left);
    bool decides = known_of(r, left).kinds == KIND_NUMBER;
    facts_intersect(r, rewrite_branch(r, &expr->binary.right, decides ? left : NULL,
                                      expr->binary.op == OP_AND));
}

static void rewrite_parts(Rewriter *r, Expr *expr)
{
    if (expr->kind == EXPR_LOGICAL) {
        rewrite_logical_parts(r, expr);
        return;
    }
    bool shown = shows_arguments(expr);
    for (int i = 0; i < part_count(expr); i++) {
        Expr **part = part_at(expr, i);
        if (expr->kind == EXPR_CALL && i == 0 && is_callee_only(*part))
            rewrite_parts(r, *part);
        else
            *part = (shown ? rewrite_shown : rewrite_expr)(r, *part);
    }
}

// The standard rules wait for the parts, which the program's own rules may want.
static bool is_eligible(Rewriter *r, const Entry *entry, const Expr *expr, const Progress *progress)
{
    const ExprNote *note = note_of(r, expr);
    if (entry->rank < note->tried || entry->rank < progress->tried ||
        (entry->rule->standard && !progress->parts_finished))
        return false;
    if (entry->defines || (!note->update && !r->batch->options->no_reductions))
        return true;
    return !note->update && (traits_of(r, expr) & TRAIT_VALUELESS);
}

// The most specific match whose rank is below `limit`.
static bool find_match(Rewriter *r, Expr *expr, const Progress *progress, int limit, Match *match)
{
    EntryList candidates = index_lookup(r, expr);
    for (int i = 0; i < candidates.count && candidates.items[i]->rank < limit; i++)
        if (is_eligible(r, candidates.items[i], expr, progress) &&
            match_rule(r, candidates.items[i], expr, match))
            return true;
    return false;
}

static void note_changes(const Rewriter *r, Progress *progress, int64_t steps)
{
    if (r->steps != steps)
        *progress = (Progress){progress->parts_finished, true, 0};
}

static bool parts_are_finished(Rewriter *r, const Expr *expr)
{
    for (int i = 0; i < part_count(expr); i++)
        if (!is_atom(*part_at(expr, i)) && !note_of(r, *part_at(expr, i))->finished)
            return false;
    return true;
}

// NULL if the rule does not apply, or if its finished operands let a more specific one match.
static Expr *try_match(Rewriter *r, Match *match, Progress *progress)
{
    int64_t steps = r->steps;
    Expr *expr = match->subject;
    for (int i = 0; i < match->pieces.count; i++) {
        const Piece *piece = &match->pieces.items[i];
        const Expr *group = *piece->slot;
        for (int k = 0; piece->kind == PIECE_GROUP && k < group->items.count - 1; k++)
            group->items.items[k] = rewrite_expr(r, group->items.items[k]);
        if (piece->kind == PIECE_OPERAND && !piece->in_definition)
            *piece->slot = rewrite_expr(r, *piece->slot);
    }
    note_changes(r, progress, steps);
    if (r->failed ||
        (r->steps != steps && find_match(r, expr, progress, match->entry->rank, &(Match){0})))
        return NULL;
    Expr *moved = parts_are_finished(r, expr) ? move_into_tests(r, expr) : NULL;
    progress->tried = match->entry->rank + 1;
    return moved ? moved : apply_rule(r, match);
}

// Whole numbers that rules bring together are combined, so that `f(n - 1)` can match `f(0)`.
// NULL for any other expression.
static Expr *fold_integers(Rewriter *r, Expr *expr)
{
    bool foldable = expr->kind == EXPR_BINARY &&
                    op_info(expr->binary.op)->rule == RULE_ARITHMETIC &&
                    is_literal_number(expr->binary.left) && is_literal_number(expr->binary.right);
    if (!foldable)
        return NULL;
    Value left = known_of(r, expr->binary.left).constant;
    Value right = known_of(r, expr->binary.right).constant;
    if (left.elem != ELEM_I32 || right.elem != ELEM_I32)
        return NULL;
    Value exact = number_apply(expr->binary.op, (OpTyping){ELEM_I64, ELEM_I64}, left, right);
    if (!number_fits(exact, ELEM_I32))
        return NULL;
    r->steps++;
    return finish(r, number_literal(r, expr->span, value_int((int32_t)exact.integer)));
}

static Expr *apply_rules(Rewriter *r, Expr *expr)
{
    Progress progress = {0};
    while (!r->failed) {
        Match match;
        Expr *result = NULL;
        if (find_match(r, expr, &progress, INT32_MAX, &match)) {
            result = try_match(r, &match, &progress);
        } else if (!progress.parts_finished) {
            int64_t steps = r->steps;
            rewrite_parts(r, expr);
            progress.parts_finished = true;
            note_changes(r, &progress, steps);
        } else {
            result = move_into_tests(r, expr);
            if (!result && (r->lineage || progress.changed))
                result = fold_integers(r, expr);
            return result ? result : finish(r, expr);
        }
        if (result)
            return result;
    }
    return expr;
}

static Expr *rewrite_call(Rewriter *r, Expr *call)
{
    if (expr_meta(call) != META_NONE)
        return expand_meta(r, call);
    Expr *inlined = inline_lambda(r, call);
    if (inlined)
        return inlined;
    bind_names(r, call);
    return apply_rules(r, call);
}

Expr *rewrite_expr(Rewriter *r, Expr *expr)
{
    if (note_of(r, expr)->finished || !within_limits(r, expr))
        return expr;
    switch (expr->kind) {
    case EXPR_CONDITIONAL:
        return rewrite_conditional(r, expr);
    case EXPR_GROUP:
        return rewrite_group(r, expr);
    case EXPR_ASSIGN:
        return rewrite_assignment(r, expr);
    case EXPR_FUNCTION:
        return rewrite_closure(r, expr);
    case EXPR_CALL:
        return rewrite_call(r, expr);
    default: {
        Expr *refusal = refuse_formula(r, expr);
        return refusal ? finish(r, refusal) : apply_rules(r, expr);
    }
    }
}
