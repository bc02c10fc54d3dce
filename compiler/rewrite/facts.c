// What holds at the current point of a function: from annotations, assignments, loops, the
// conditions of branches, and assertions. A fact is dropped when something could have changed it.
#include "rewrite/rewriter.h"

// Old facts and large ones are not kept, which bounds the cost of every query.
enum { MAX_FACTS = 128, MAX_FACT_NODES = 64 };

typedef enum {
    FACT_KNOWN, // `subject` is `known`.
    FACT_ORDER, // `subject` compares with `other` in one of the ways in `order`.
    FACT_TRUTH, // `subject`, as a condition, is `truth`.
} FactKind;

typedef enum {
    UNTIL_ASSIGNED,  // Only assigning one of its variables ends it.
    UNTIL_STORED,    // So does a store that names its variable: it comes from an annotation.
    UNTIL_ANY_STORE, // So does a store through any alias.
} Lifetime;

typedef struct {
    FactKind kind;
    Lifetime lifetime;
    Expr *subject, *other;
    Known known;
    unsigned order;
    bool truth;
    Expr *source; // The condition that it was assumed from, or NULL.
    int stamp;
} Fact;

typedef struct FactLink {
    Fact *fact;
    Facts older;
    int count;
} FactLink;

typedef bool FactTest(Rewriter *r, const Fact *fact, const void *argument);

static Facts prepend(Rewriter *r, Fact *fact, Facts older)
{
    FactLink link = {fact, older, older ? older->count + 1 : 1};
    return arena_copy(r->scratch, &link, 1, sizeof link);
}

static Facts without(Rewriter *r, Facts facts, FactTest *drops, const void *argument)
{
    if (!facts)
        return NULL;
    Facts older = without(r, facts->older, drops, argument);
    if (drops(r, facts->fact, argument))
        return older;
    return older == facts->older ? facts : prepend(r, facts->fact, older);
}

static Facts newest(Rewriter *r, Facts facts, int count)
{
    return count > 0 ? prepend(r, facts->fact, newest(r, facts->older, count - 1)) : NULL;
}

static void add_fact(Rewriter *r, Fact fact)
{
    Facts facts = r->site.facts;
    if (facts && facts->count == MAX_FACTS)
        facts = newest(r, facts, MAX_FACTS / 2);
    r->site.facts = prepend(r, arena_copy(r->scratch, &fact, 1, sizeof fact), facts);
}

static bool reads_memory(Rewriter *r, const Expr *expr)
{
    if (expr->kind == EXPR_VARIABLE)
        return known_of(r, expr).kinds & (KIND_ARRAY | KIND_OBJECT);
    // A store changes no extent.
    bool shape = calls_builtin(expr, "size") || calls_builtin(expr, "numel");
    for (int i = 0; i < part_count(expr); i++) {
        const Expr *part = *part_at(expr, i);
        if (!(shape && i == 1 && part->kind == EXPR_VARIABLE) && reads_memory(r, part))
            return true;
    }
    return false;
}

Known known_from_facts(Rewriter *r, const Expr *expr, Known known)
{
    bool plain = expr->kind == EXPR_VARIABLE && !definition_of(r, expr);
    for (Facts link = r->site.facts; link; link = link->older) {
        const Fact *fact = link->fact;
        if (fact->kind != FACT_KNOWN)
            continue;
        bool variable = fact->subject->kind == EXPR_VARIABLE;
        if (variable ? expr->kind == EXPR_VARIABLE && fact->subject->variable == expr->variable
                     : !plain && same_tree(r, fact->subject, expr))
            known = known_meet(known, fact->known);
    }
    return known;
}

// The shape of an array outlives what is known of its elements.
static void add_known(Rewriter *r, Expr *subject, Known known, Expr *source)
{
    Fact fact = {FACT_KNOWN, .subject = subject, .known = known, .source = source};
    if (subject->kind != EXPR_VARIABLE) {
        fact.lifetime = reads_memory(r, subject) ? UNTIL_ANY_STORE : UNTIL_ASSIGNED;
    } else if (known.kinds & known_of(r, subject).kinds & KIND_ARRAY) {
        Fact shape = fact;
        shape.known = known_stable(known);
        add_fact(r, shape);
        fact.lifetime = known.spec ? UNTIL_STORED : UNTIL_ANY_STORE;
    }
    add_fact(r, fact);
}

void facts_learn(Rewriter *r, Variable *variable, Known known)
{
    if (known.kinds != KIND_ANY)
        add_known(r, expr_variable(r->scratch, variable->span, variable), known, NULL);
}

// A copy that later rewrites cannot change, or NULL if nothing is to be said about `expr`.
static Expr *as_subject(Rewriter *r, const Expr *expr)
{
    expr = last_item(expr);
    Expr *copy = expr->kind == EXPR_VARIABLE ? (Expr *)expr : expand_tree(r, expr, MAX_FACT_NODES);
    return copy && !(traits_of(r, copy) & TRAIT_EFFECTS) ? copy : NULL;
}

static void add_condition(Rewriter *r, Fact fact)
{
    bool in_memory = reads_memory(r, fact.subject) || (fact.other && reads_memory(r, fact.other));
    fact.lifetime = in_memory ? UNTIL_ANY_STORE : UNTIL_ASSIGNED;
    add_fact(r, fact);
}

static void narrow(Rewriter *r, Expr *subject, unsigned order, const Expr *other, Expr *source)
{
    Known own = known_of(r, subject);
    Known limit = known_of(r, other);
    Known known = known_compared(&own, order, &limit);
    if (known.kinds != KIND_ANY && !is_literal_number(subject))
        add_known(r, subject, known, source);
}

static void assume_comparison(Rewriter *r, const Expr *condition, bool truth, Expr *source)
{
    Expr *left = as_subject(r, condition->binary.left);
    Expr *right = as_subject(r, condition->binary.right);
    unsigned order = order_of(condition->binary.op);
    order = truth ? order : ORDER_ANY & ~order;
    if (!left || !right)
        return;
    narrow(r, left, order, right, source);
    narrow(r, right, order_reversed(order), left, source);
    add_condition(
        r, (Fact){FACT_ORDER, .subject = left, .other = right, .order = order, .source = source});
}

static Expr *negation_of(Rewriter *r, Expr *condition)
{
    return expr_new(r->scratch, (Expr){EXPR_UNARY, condition->span, .unary = {OP_NOT, condition}});
}

// An array is false if any element is, which says nothing of the others.
void facts_assume(Rewriter *r, const Expr *condition, bool truth)
{
    if (traits_of(r, condition) & (TRAIT_ASSIGNS | TRAIT_STORES))
        return;
    condition = last_item(condition);
    bool divisible = truth || known_of(r, condition).kinds == KIND_NUMBER;
    if (divisible && condition->kind == EXPR_LOGICAL && truth == (condition->binary.op == OP_AND)) {
        facts_assume(r, condition->binary.left, truth);
        facts_assume(r, condition->binary.right, truth);
        return;
    }
    if (divisible && condition->kind == EXPR_UNARY && condition->unary.op == OP_NOT) {
        facts_assume(r, condition->unary.operand, !truth);
        return;
    }
    if (truth && calls_builtin(condition, "all") && condition->call.args.count == 1)
        facts_assume(r, condition->call.args.items[0].value, true);
    Expr *subject = as_subject(r, condition);
    Expr *source = subject && !truth ? negation_of(r, subject) : subject;
    Expr *tested =
        condition->kind == EXPR_IS_TYPE ? as_subject(r, condition->is_type.operand) : NULL;
    if (tested && truth)
        add_known(r, tested, known_tested(condition->is_type.type), source);
    else if (divisible && condition->kind == EXPR_BINARY && order_of(condition->binary.op))
        assume_comparison(r, condition, truth, source);
    else if (subject)
        add_condition(r, (Fact){FACT_TRUTH, .subject = subject, .truth = truth, .source = source});
}

static bool is_about(Rewriter *r, const Fact *fact, const void *variable)
{
    (void)r;
    return mentions(fact->subject, variable) || mentions(fact->other, variable);
}

static bool comes_from(Rewriter *r, const Fact *fact, const void *argument)
{
    const Expr *condition = argument;
    if (!fact->source)
        return false;
    return condition->kind == EXPR_VARIABLE ? is_about(r, fact, condition->variable)
                                            : same_tree(r, fact->source, condition);
}

void facts_withdraw(Rewriter *r, const Expr *condition)
{
    r->site.facts = without(r, r->site.facts, comes_from, condition);
    if (condition->kind == EXPR_LOGICAL && condition->binary.op == OP_AND) {
        facts_withdraw(r, condition->binary.left);
        facts_withdraw(r, condition->binary.right);
    } else if (calls_builtin(condition, "all") && condition->call.args.count == 1) {
        facts_withdraw(r, condition->call.args.items[0].value);
    }
}

void facts_forget(Rewriter *r, const Variable *variable)
{
    r->site.facts = without(r, r->site.facts, is_about, variable);
}

static bool ends_at_store(Rewriter *r, const Fact *fact, const void *root)
{
    return fact->lifetime == UNTIL_ANY_STORE ||
           (fact->lifetime == UNTIL_STORED && is_about(r, fact, root));
}

void facts_forget_stored(Rewriter *r, const Variable *root)
{
    r->site.facts = without(r, r->site.facts, ends_at_store, root);
}

void facts_forget_target(Rewriter *r, const Expr *target)
{
    if (target->kind == EXPR_VARIABLE)
        facts_forget(r, target->variable);
    for (int i = 0; target->kind == EXPR_TARGETS && i < target->items.count; i++)
        facts_forget_target(r, target->items.items[i]);
    if (target->kind != EXPR_INDEX && target->kind != EXPR_FIELD)
        return;
    const Expr *base = *part_at(target, 0);
    facts_forget_stored(r, base->kind == EXPR_VARIABLE ? base->variable : NULL);
}

static bool is_unstamped(Rewriter *r, const Fact *fact, const void *unused)
{
    (void)unused;
    return fact->stamp != r->stamp;
}

void facts_intersect(Rewriter *r, Facts others)
{
    r->stamp++;
    for (; others; others = others->older)
        others->fact->stamp = r->stamp;
    r->site.facts = without(r, r->site.facts, is_unstamped, NULL);
}

unsigned facts_order(Rewriter *r, const Expr *a, const Expr *b)
{
    unsigned order = ORDER_ANY;
    for (Facts link = r->site.facts; link; link = link->older) {
        const Fact *fact = link->fact;
        if (fact->kind != FACT_ORDER)
            continue;
        if (same_tree(r, fact->subject, a) && same_tree(r, fact->other, b))
            order &= fact->order;
        else if (same_tree(r, fact->subject, b) && same_tree(r, fact->other, a))
            order &= order_reversed(fact->order);
    }
    return order;
}

Verdict facts_verdict(Rewriter *r, const Expr *condition)
{
    for (Facts link = r->site.facts; link; link = link->older)
        if (link->fact->kind == FACT_TRUTH && same_tree(r, link->fact->subject, condition))
            return verdict_of(link->fact->truth);
    return VERDICT_MAYBE;
}

static void list_sources(Rewriter *r, Facts facts, const Expr *subject, ExprList *found)
{
    if (!facts)
        return;
    list_sources(r, facts->older, subject, found);
    const Fact *fact = facts->fact;
    bool about = subject->kind == EXPR_VARIABLE ? is_about(r, fact, subject->variable)
                                                : same_tree(r, fact->subject, subject);
    if (about && fact->source &&
        (found->count == 0 || found->items[found->count - 1] != fact->source))
        LIST_PUSH(r->scratch, found, fact->source);
}

ExprList facts_about(Rewriter *r, const Expr *subject)
{
    ExprList found = {0};
    list_sources(r, r->site.facts, subject, &found);
    return found;
}
