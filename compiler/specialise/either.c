// Functions that the run chooses between, as in `f = c ? g : h`. A call inlines each of them.
#include "specialise/lowering.h"

bool is_function(const Sym *sym)
{
    return sym->kind == SYM_FUNCTION || sym->kind == SYM_EITHER ||
           (sym->kind == SYM_STATIC && sym->value.kind == VALUE_BUILTIN);
}

bool holds_object(const Sym *sym)
{
    for (int n = 0; n < sym->member_count; n++) {
        if (holds_object(sym->members[n]))
            return true;
    }
    return sym->kind == SYM_OBJECT;
}

static int alternative_count(const Sym *function)
{
    return function->kind == SYM_EITHER ? function->member_count : 1;
}

static const Sym *alternative(const Sym *function, int n)
{
    return function->kind == SYM_EITHER ? function->members[n] : function;
}

// The number of the member that is the same function, or the count of members.
static int place_among(const Sym *either, const Sym *function)
{
    int place = 0;
    while (place < either->member_count && !same_outline(either->members[place], function))
        place++;
    return place;
}

const Sym *join_functions(Lowering *lw, const Sym *a, const Sym *b)
{
    if (holds_object(a) || holds_object(b))
        return sym_opaque(lw, "is one of several functions that capture objects");
    int first = alternative_count(a);
    int count = first + alternative_count(b);
    Sym *either = sym_new(lw, (Sym){.kind = SYM_EITHER,
                                    .node_count = 1,
                                    .nodes = {node_int(lw->k, 0)},
                                    .members = sym_members(lw, count)});
    for (int n = 0; n < count; n++) {
        const Sym *function = n < first ? alternative(a, n) : alternative(b, n - first);
        int place = place_among(either, function);
        bool is_new = place == either->member_count;
        either->members[place] =
            is_new ? function : shape_join(lw, either->members[place], function);
        either->member_count += is_new;
    }
    return either;
}

// What an alternative holds on a path that does not choose it. Nothing reads that, but a value
// that is the same on every path needs no phi.
static const Sym *unchosen(Lowering *lw, const Sym *shape)
{
    NodeList leaves = leaves_of(lw, shape);
    for (int n = 0; n < leaves.count; n++) {
        if (!leaves.items[n]->invariant)
            leaves.items[n] = node_whole(lw->k, leaves.items[n]->elem, 0);
    }
    return with_leaves(lw, shape, leaves.items);
}

const Sym *conform_to_either(Lowering *lw, const Sym *sym, const Sym *shape)
{
    Kernel *k = lw->k;
    Sym *either = sym_new(lw, *shape);
    either->members = sym_members(lw, shape->member_count);
    for (int n = 0; n < shape->member_count; n++)
        either->members[n] = unchosen(lw, shape->members[n]);
    for (int n = 0; n < alternative_count(sym); n++) {
        int place = place_among(shape, alternative(sym, n));
        either->members[place] = conform(lw, alternative(sym, n), shape->members[place]);
        either->nodes[0] = n == 0 ? node_int(k, place)
                                  : node_select(k, node_with(k, OP_EQ, sym->nodes[0], n),
                                                node_int(k, place), either->nodes[0]);
    }
    return either;
}
