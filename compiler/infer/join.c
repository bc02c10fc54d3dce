// The join of two facts. Alternatives of one outline merge, so unions stay small and every chain
// of joins is short.
#include "infer/inference.h"

enum {
    MAX_VARIANTS = 4,       // Alternatives of one outline that are kept apart.
    MAX_VARIANT_LENGTH = 4, // Vectors this short may be sizes, whose length decides a rank.
};

typedef struct {
    const Fact *items[2 * MAX_ALTERNATIVES];
    int count;
} Alternatives;

// Whether it has a detail that is worth an alternative of its own.
static bool is_variant(const Fact *fact)
{
    if (fact->kind == FACT_STRING)
        return fact->text != NULL;
    return fact_is_numeric(fact) && fact->rank == 1 && fact->extents[0] != EXTENT_UNKNOWN &&
           fact->extents[0] <= MAX_VARIANT_LENGTH;
}

static bool same_variant(const Fact *a, const Fact *b)
{
    return a->kind == FACT_STRING ? a == b : a->extents[0] == b->extents[0];
}

// Of two facts with one outline.
static const Fact *merge(Inference *in, const Fact *a, const Fact *b)
{
    if (a == b)
        return a;
    Fact merged = *a;
    merged.constant = (Value){0};
    merged.text = NULL;
    merged.loose = a->loose || b->loose;
    if (a->site != b->site)
        merged.site = site_unify(in, a->site, b->site);
    if (a->overload)
        merged.overload = merge(in, a->overload, b->overload);
    for (int axis = 0; axis < a->rank; axis++) {
        if (a->extents[axis] != b->extents[axis])
            merged.extents[axis] = EXTENT_UNKNOWN;
    }
    bool comparable = a->count == b->count && fact_element_count(&merged) != EXTENT_UNKNOWN;
    merged.count = comparable ? a->count : 0;
    const Fact **members = ARENA_ARRAY(in->arena, const Fact *, merged.count);
    for (int k = 0; k < merged.count; k++)
        members[k] = fact_join(in, a->members[k], b->members[k]);
    merged.members = members;
    return fact_intern(in, &merged);
}

static void add_alternative(Inference *in, Alternatives *set, const Fact *fact)
{
    int kin = 0;
    bool apart = is_variant(fact);
    for (int k = 0; k < set->count; k++) {
        const Fact *other = set->items[k];
        if (other->outline != fact->outline)
            continue;
        if (apart && is_variant(other) && same_variant(other, fact)) {
            set->items[k] = merge(in, other, fact);
            return;
        }
        apart = apart && is_variant(other) && ++kin < MAX_VARIANTS;
    }
    int kept = 0;
    for (int k = 0; k < set->count; k++) {
        if (!apart && set->items[k]->outline == fact->outline)
            fact = merge(in, set->items[k], fact);
        else
            set->items[kept++] = set->items[k];
    }
    set->items[kept] = fact;
    set->count = kept + 1;
}

static bool precedes(const Fact *a, const Fact *b)
{
    return a->outline != b->outline ? a->outline->id < b->outline->id : a->id < b->id;
}

static const Fact *union_of(Inference *in, Alternatives *set)
{
    if (set->count <= 1)
        return set->count ? set->items[0] : in->never;
    for (int k = 1; k < set->count; k++) {
        const Fact *fact = set->items[k];
        int at = k;
        for (; at > 0 && precedes(fact, set->items[at - 1]); at--)
            set->items[at] = set->items[at - 1];
        set->items[at] = fact;
    }
    return fact_intern(in, &(Fact){.kind = FACT_UNION, .count = set->count, .members = set->items});
}

static const Fact *join_distinct(Inference *in, const Fact *a, const Fact *b)
{
    if (a != in->any && b != in->any) {
        Alternatives set = {.count = fact_alternative_count(a)};
        for (int k = 0; k < set.count; k++)
            set.items[k] = fact_alternative(a, k);
        for (int k = 0; k < fact_alternative_count(b); k++)
            add_alternative(in, &set, fact_alternative(b, k));
        if (set.count <= MAX_ALTERNATIVES)
            return union_of(in, &set);
    }
    site_escape(in, a);
    return site_escape(in, b);
}

const Fact *fact_join(Inference *in, const Fact *a, const Fact *b)
{
    if (a == b || b == in->never)
        return a;
    if (a == in->never)
        return b;
    const Fact *joined = pair_map_get(&in->facts.joins, a, b);
    if (!joined) {
        joined = join_distinct(in, a, b);
        pair_map_put(in->arena, &in->facts.joins, a, b, (void *)joined);
    }
    return joined;
}

const Fact *fact_without(Inference *in, const Fact *fact, FactKind kind)
{
    if (!fact_has(fact, kind))
        return fact;
    Alternatives set = {0};
    for (int k = 0; k < fact_alternative_count(fact); k++) {
        if (fact_alternative(fact, k)->kind != kind)
            set.items[set.count++] = fact_alternative(fact, k);
    }
    return union_of(in, &set);
}
