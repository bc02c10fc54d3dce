// Applies a rule whose shape has matched: decides its types and its condition as far as the facts
// allow, and leaves the rest to a test at run time.
#include "ir/walk.h"
#include "rewrite/rewriter.h"

typedef struct {
    Rewriter *r;
    Match *match;
    const Reduction *rule;
    Span span;
    ExprList prelude; // Evaluates the operands.
    Expr **originals; // By variable: what the unreplaced expression has for its operand.
    bool *untested;   // By variable: its type is not decided.
    bool may_test;
} Application;

static const TypeSpec *type_of_variable(const Application *a, int variable)
{
    const TypeSpec *type = a->rule->form->parameters.items[variable].type;
    return type && type->kind != SPEC_UNKNOWN ? type : NULL;
}

static bool types_may_fit(Application *a)
{
    for (int i = 0; i < a->match->pieces.count; i++) {
        const Piece *piece = &a->match->pieces.items[i];
        const TypeSpec *type =
            piece->kind == PIECE_OPERAND ? type_of_variable(a, piece->variable) : NULL;
        if (!type)
            continue;
        Known known = known_of(a->r, *piece->slot);
        Verdict verdict = known_fits(&known, type, true);
        bool testable = !(traits_of(a->r, *piece->slot) & TRAIT_VALUELESS);
        if (verdict == VERDICT_NO || (verdict == VERDICT_MAYBE && !testable))
            return false;
        a->untested[piece->variable] = verdict == VERDICT_MAYBE;
        a->may_test = a->may_test || verdict == VERDICT_MAYBE;
    }
    return true;
}

// A test needs all the operands, but the original `&&` or `||` may skip one.
static bool has_optional_work(const Match *match)
{
    for (int i = 0; i < match->pieces.count; i++)
        if (match->pieces.items[i].optional && !is_atom(*match->pieces.items[i].slot))
            return true;
    return false;
}

// The operand is already evaluated as part of a temporary's value, so it is named where it stands.
static Expr *bind_in_place(Rewriter *r, Expr **slot, const char *name)
{
    if (is_atom(*slot))
        return *slot;
    if (definition_of(r, *slot))
        return (*slot)->assign.target;
    ExprList assignment = {0};
    Expr *read = bind_temporary(r, *slot, name, &assignment);
    *slot = assignment.items[0];
    return read;
}

static void bind_piece(Application *a, const Piece *piece, bool snapshot)
{
    Rewriter *r = a->r;
    const char *name = a->rule->form->parameters.items[piece->variable].variable->name;
    Expr *value = *piece->slot;
    Expr **original = &a->originals[piece->variable];
    Expr **operand = &a->match->operands[piece->variable];
    if (piece->in_definition) {
        *operand = *original = bind_in_place(r, piece->slot, name);
    } else if (a->may_test && fuses_with(piece->parent, value)) {
        // The original keeps its product, so that it rounds as it would with no rule.
        *original = bind_parts(r, value, snapshot, &a->prelude);
        *operand = bind_operand(r, copy_tree(r, *original), name, false, &a->prelude);
    } else {
        *operand = *original = bind_operand(r, value, name, snapshot, &a->prelude);
    }
}

// A name that the replacement drops is still read, so that a mistake in it is reported.
static bool must_be_read(Rewriter *r, const Expr *operand)
{
    if (operand->kind == EXPR_VARIABLE)
        return !variable_note(r, operand->variable)->temporary;
    return operand->kind == EXPR_FAIL && !operand->fail.symbolic;
}

static void bind_operands(Application *a)
{
    Rewriter *r = a->r;
    bool snapshot = traits_of(r, a->match->subject) & TRAIT_ASSIGNS;
    for (int i = 0; i < a->match->pieces.count; i++) {
        const Piece *piece = &a->match->pieces.items[i];
        const Expr *expr = *piece->slot;
        for (int k = 0; piece->kind == PIECE_GROUP && k < expr->items.count - 1; k++)
            LIST_PUSH(r->scratch, &a->prelude, expr->items.items[k]);
        if (piece->kind != PIECE_OPERAND)
            continue;
        bind_piece(a, piece, snapshot);
        const Expr *operand = a->match->operands[piece->variable];
        if (!(a->rule->uses[piece->variable] & USE_READ) && must_be_read(r, operand))
            LIST_PUSH(r->scratch, &a->prelude, copy_tree(r, operand));
    }
    for (int k = 0; k < a->rule->form->parameters.count; k++) {
        Expr **operand = &a->match->operands[k];
        if (!*operand || !(a->rule->uses[k] & USE_PRIVATE))
            continue;
        const char *name = a->rule->form->parameters.items[k].variable->name;
        *operand = bind_temporary(r, copy_tree(r, *operand), name, &a->prelude);
        VariableNote *note = variable_note(r, (*operand)->variable);
        facts_learn(r, (*operand)->variable, note->lasting);
        *note = (VariableNote){.temporary = true, .reassigned = true, .lasting = known_anything()};
    }
}

static Expr *both(Rewriter *r, Expr *first, Expr *second)
{
    return first ? finish(r, binary_new(r, OP_AND, first, second)) : second;
}

// Gives the tests, or NULL, and assumes that they pass.
static Expr *test_types(Application *a)
{
    Rewriter *r = a->r;
    Expr *tests = NULL;
    for (int k = 0; k < a->rule->form->parameters.count; k++) {
        if (!a->untested[k])
            continue;
        const TypeSpec *type = type_of_variable(a, k);
        bool ranked = type->kind == SPEC_ARRAY && type->rank > 1;
        Expr *operand = copy_tree(r, a->match->operands[k]);
        Expr *test = finish(r, expr_new(r->arena, (Expr){EXPR_IS_TYPE, a->span,
                                                         .is_type = {operand, type, ranked}}));
        facts_assume(r, test, true);
        tests = both(r, tests, test);
    }
    return tests;
}

// Adds what is undecided of the rule's condition to `*tests`. False if it cannot hold.
static bool test_guard(Application *a, Expr **tests)
{
    Rewriter *r = a->r;
    if (!a->rule->guard)
        return true;
    Expr *guard = instantiate(r, a->rule->form, a->rule->guard, a->match->operands, a->span);
    guard = simplify_condition(r, rewrite_expr(r, guard));
    if (guard->kind == EXPR_NUMBER)
        return number_is_true(guard->number.value);
    facts_assume(r, guard, true);
    *tests = both(r, *tests, guard);
    return !(traits_of(r, guard) & TRAIT_VALUELESS);
}

static bool mark_last_resort(Walker *walker, Expr **slot)
{
    (void)walker;
    if ((*slot)->kind == EXPR_FAIL)
        (*slot)->fail.last_resort = true;
    return true;
}

// Puts the bound operands into the subject, and leaves it to the less specific rules.
static Expr *original_of(Application *a)
{
    const Match *match = a->match;
    for (int i = match->pieces.count - 1; i >= 0; i--) {
        const Piece *piece = &match->pieces.items[i];
        if (piece->kind == PIECE_GROUP)
            *piece->slot = last_item(*piece->slot);
        else if (!piece->in_definition && a->originals[piece->variable])
            *piece->slot = copy_tree(a->r, a->originals[piece->variable]);
    }
    walk_expr(&(Walker){.expr = mark_last_resort}, &a->match->subject);
    note_of(a->r, match->subject)->tried = match->entry->rank + 1;
    return rewrite_expr(a->r, match->subject);
}

Expr *tested_new(Rewriter *r, Expr *condition, Expr *then, Expr *otherwise)
{
    Expr *choice = expr_new(r->arena, (Expr){EXPR_CONDITIONAL, otherwise->span,
                                             .conditional = {condition, then, otherwise}});
    note_of(r, choice)->tested = true;
    r->tests_made++;
    return finish(r, choice);
}

static Expr *replacement_of(Application *a, Lineage *lineage, const Expr *tests)
{
    Rewriter *r = a->r;
    bool tested = tests != NULL;
    r->branches += tested;
    r->lineage = lineage->outer;
    Expr *call = outline_if_needed(r, a->match, tested);
    r->lineage = lineage;
    lineage->branches = r->branches;
    Expr *body =
        call ? call
             : instantiate(r, a->rule->form, a->rule->replacement, a->match->operands, a->span);
    remark_rewrite(r, a->match, body, tests);
    if (!tested && !call)
        inline_temporaries(r, &a->prelude, &body);
    r->open_tests += tested;
    body = rewrite_expr(r, body);
    r->open_tests -= tested;
    r->branches -= tested;
    return body;
}

Expr *apply_rule(Rewriter *r, Match *match)
{
    const Reduction *rule = match->entry->rule;
    int count = rule->form->parameters.count;
    Application a = {r,
                     match,
                     rule,
                     match->subject->span,
                     .originals = ARENA_ARRAY(r->scratch, Expr *, count),
                     .untested = ARENA_ARRAY(r->scratch, bool, count),
                     .may_test = rule->guard};
    if (!types_may_fit(&a))
        return NULL;
    Lineage lineage = {r->lineage, rule, r->lineage ? r->lineage->depth + 1 : 1, r->branches};
    start_lineage(r, &lineage, a.span);
    Facts before = r->site.facts;
    bind_operands(&a);
    Expr *tests = test_types(&a);
    bool applies = test_guard(&a, &tests) && !(tests && has_optional_work(match));
    Expr *result = applies ? replacement_of(&a, &lineage, tests) : NULL;
    r->lineage = lineage.outer;
    if (result && tests) {
        Facts after = r->site.facts;
        r->site.facts = before;
        result = tested_new(r, tests, result, original_of(&a));
        facts_intersect(r, after);
    } else if (!result) {
        r->site.facts = before;
        return NULL;
    }
    r->steps++;
    return sequence(r, a.prelude, result);
}
