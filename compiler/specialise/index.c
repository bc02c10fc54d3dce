// Elements and slices under an access mode, by the rules of value/indexing.h.
#include "specialise/lowering.h"

// Storing at a computed place costs a select for each element, so longer arrays go to memory.
enum { MAX_SELECTED_STORE = 16 };

// The indices of one access, and the axes that they run over.
typedef struct {
    const Sym *base;
    AccessMode mode;
    Indices indices;
    Node *extents[MAX_RANK];
    Node *counts[MAX_RANK];
    bool is_slice;
    bool is_listed[MAX_RANK]; // The index is an array that is neither a range nor a mask.
    bool tested;              // Every index is already known to be in range.
} Selection;

Indices lower_indices(Lowering *lw, const Expr *indexing)
{
    const ExprList *exprs = &indexing->index.indices;
    if (exprs->count < 1 || exprs->count > MAX_RANK)
        fail(lw, "an array takes 1 to %d indices, but this has %d", MAX_RANK, exprs->count);
    Indices indices = {.count = exprs->count, .safe = indexing->index.safe};
    for (int n = 0; n < exprs->count; n++) {
        const Expr *expr = exprs->items[n];
        for (int earlier = 0; earlier < n && may_have_effect(exprs->items[n]); earlier++) {
            if (indices.items[earlier] && !indices.is_range[earlier])
                indices.items[earlier] = force(lw, indices.items[earlier]);
        }
        indices.is_range[n] = expr->kind == EXPR_RANGE;
        indices.items[n] = expr->kind == EXPR_ALL ? NULL : lower_expr(lw, expr);
        indices.is_range[n] |= indices.items[n] && range_of(indices.items[n]) && exprs->count > 1;
    }
    return indices;
}

Indices all_indices(const Sym *array)
{
    return (Indices){.count = array->rank};
}

static int long_axes(const Sym *array)
{
    int count = 0;
    for (int axis = 0; axis < axes_of(array); axis++)
        count += !node_is(array->extents[axis], 1);
    return count;
}

static bool is_row(const Sym *array)
{
    return array->rank <= 2 && node_is(array->extents[0], 1);
}

static bool is_position(Lowering *lw, const Sym *base, const Sym *list)
{
    int64_t count = known_count(list);
    if (!is_row(list) || count == 0)
        return false;
    if (lw->frame->on_device && !is_local_array(base))
        return true;
    if (base->rank == 1 || count == 1)
        return false;
    if (count < 0)
        give_up(lw, "the length of this index decides whether it is a position or a list");
    return long_axes(base) > 1 || (base->rank == 2 ? count == 2 : count >= base->rank);
}

static Indices coordinates_of(Lowering *lw, const Sym *base, const Sym *list)
{
    int64_t count = known_count(list);
    if (count < 0) {
        count = base->rank;
        require(lw, node_with(lw->k, OP_EQ, list->extents[1], count),
                "a position in this array has {} coordinates, but this has {}",
                (Node *[]){node_int(lw->k, count), list->extents[1]}, 2);
    }
    if (count > MAX_RANK)
        fail(lw, "a position has at most %d coordinates", MAX_RANK);
    Indices indices = {.count = (int)count};
    for (int n = 0; n < count; n++)
        indices.items[n] = array_at_flat(lw, list, node_int(lw->k, n));
    return indices;
}

static bool is_mask(const Sym *item)
{
    return item && is_array(item) && item->elem == ELEM_BOOL;
}

static void find_extents(Lowering *lw, Selection *s)
{
    Kernel *k = lw->k;
    const Sym *base = s->base;
    int count = s->indices.count;
    Node *spare = node_int(k, count == 1 ? -1 : 0);
    for (int axis = count == 1 ? 0 : count; axis < axes_of(base); axis++)
        spare = node_binary(k, OP_ADD, spare,
                            node_convert(k, node_with(k, OP_NE, base->extents[axis], 1), ELEM_I32));
    if (count > 1 || (s->indices.items[0] && !is_mask(s->indices.items[0]) && long_axes(base) > 1))
        require(lw, node_with(k, OP_LE, spare, 0),
                arena_format(lw->arena, "this array takes %d indices, but this has %d", base->rank,
                             count),
                NULL, 0);
    for (int axis = 0; axis < count; axis++)
        s->extents[axis] = count == 1 ? count_of(lw, base) : extent_of(lw, base, axis);
}

static const Sym *list_mask(Lowering *lw, const Selection *s, int axis)
{
    Kernel *k = lw->k;
    const Sym *mask = s->indices.items[axis];
    Node *counts[] = {count_of(lw, mask), s->extents[axis]};
    require(lw, node_binary(k, OP_EQ, counts[0], counts[1]),
            "a mask of {} elements cannot select among {}", counts, 2);
    int own = 0;
    for (int n = 0; s->indices.count == 1 && n < axes_of(s->base); n++) {
        while (own < axes_of(mask) && node_is(mask->extents[own], 1))
            own++;
        if (!node_is(s->base->extents[n], 1))
            require(lw, node_binary(k, OP_EQ, extent_of(lw, mask, own++), s->base->extents[n]),
                    "this mask does not have the shape of the array", NULL, 0);
    }
    return true_positions(lw, mask);
}

static void measure(Lowering *lw, Selection *s, int axis)
{
    const Sym *item = s->indices.items[axis];
    if (item && (!is_numeric(item) || elem_is_complex(item->elem)))
        fail(lw,
             "an index must be a real number, a range, ':' or an array of real numbers, but "
             "this is %s",
             describe(lw, item));
    if (item && is_array(item) && long_axes(item) > 1 && s->indices.count > 1)
        give_up(lw, "one of its indices is a matrix");
    s->is_listed[axis] = item && is_array(item) && !is_mask(item) && !s->indices.is_range[axis];
    if (is_mask(item))
        item = s->indices.items[axis] = list_mask(lw, s, axis);
    s->is_slice |= !item || is_array(item);
    if (!item || is_array(item))
        s->counts[axis] = item ? count_of(lw, item) : s->extents[axis];
}

static Selection select_from(Lowering *lw, const Sym *base, const Indices *indices)
{
    if (base->kind == SYM_TEXT || base->kind == SYM_TUPLE)
        give_up(lw, "it indexes %s", describe(lw, base));
    if (!is_array(base))
        fail(lw, "cannot index %s; only arrays and strings have elements", describe(lw, base));
    bool safe = lw->frame->on_device || (indices->safe && base->elem != ELEM_VALUE);
    AccessMode usual = safe ? ACCESS_SAFE : ACCESS_CHECKED;
    Selection s = {
        .base = force(lw, base), .mode = base->mode ? base->mode : usual, .indices = *indices};
    const Sym *list = indices->items[0];
    if (indices->count == 1 && list && is_array(list) && is_numeric(list) &&
        !indices->is_range[0] && list->elem != ELEM_BOOL && is_position(lw, base, list))
        s.indices = coordinates_of(lw, base, list);
    find_extents(lw, &s);
    for (int axis = 0; axis < MAX_RANK; axis++)
        s.counts[axis] = node_int(lw->k, 1);
    for (int axis = 0; axis < s.indices.count; axis++)
        measure(lw, &s, axis);
    return s;
}

static Node *in_range(Kernel *k, Node *index, Node *extent)
{
    return node_pure(k, (Node){.kind = NODE_IN_RANGE, .elem = ELEM_BOOL, OPERANDS(index, extent)});
}

static void require_on_axis(Lowering *lw, const Selection *s, int axis, const Sym *index,
                            Node *holds)
{
    Site site = {
        .kind = SITE_MESSAGE,
        .text = s->indices.count > 1
                    ? arena_format(lw->arena,
                                   "index {} is out of range for axis %d, whose size is {}", axis)
                : node_is(s->extents[0], 1) ? "index {} is out of range for {} element"
                                            : "index {} is out of range for {} elements"};
    NodeList values = {0};
    add_site_argument(lw, &site, &values, index);
    add_site_argument(lw, &site, &values, sym_of(lw, s->extents[axis]));
    require_at(lw, holds, site, values.items, values.count);
}

// `steps` says how far along each of the selection's indices the element is.
static Element locate(Lowering *lw, const Selection *s, Node **steps)
{
    Kernel *k = lw->k;
    int count = s->indices.count;
    Node **index = ARENA_ARRAY(lw->arena, Node *, 2 * count);
    Node *guard = node_bool(k, true);
    for (int axis = 0; axis < count; axis++) {
        const Sym *item = s->indices.items[axis];
        Node *extent = index[count + axis] = s->extents[axis];
        if (!item) {
            index[axis] = steps[axis];
            continue;
        }
        Node *valid = NULL;
        item = is_array(item) ? array_at_flat(lw, item, steps[axis]) : item;
        index[axis] = number_to_index(lw, item, &valid);
        if (s->mode == ACCESS_CHECKED && !s->tested)
            require_on_axis(lw, s, axis, item,
                            s->is_slice ? in_range(k, index[axis], extent) : valid);
        if (access_remaps(s->mode)) {
            valid = node_binary(k, OP_AND, valid, in_range(k, node_int(k, 0), extent));
            index[axis] = node_pure(k, (Node){.kind = NODE_REMAP,
                                              .elem = ELEM_I32,
                                              .mode = s->mode,
                                              OPERANDS(index[axis], extent)});
        } else {
            valid = s->tested ? node_bool(k, true) : in_range(k, index[axis], extent);
        }
        guard = node_binary(k, OP_AND, guard, valid);
    }
    if (s->mode == ACCESS_CHECKED) {
        require_at(lw, guard, (Site){.kind = SITE_INDEX}, index, 2 * count);
        guard = node_bool(k, true);
    }
    return (Element){s->base, offset_of(lw, index, s->extents, count),
                     guard,   count,
                     index,   access_remaps(s->mode)};
}

typedef struct {
    const Selection *selection;
    int axis;
} AxisTest;

static const Sym *test_step(Lowering *lw, Node **step, const Sym *empty, const void *context)
{
    const AxisTest *test = context;
    const Selection *s = test->selection;
    const Sym *item = s->indices.items[test->axis];
    item = is_array(item) ? array_at_flat(lw, item, step[0]) : item;
    Node *valid = NULL;
    Node *inside = in_range(lw->k, number_to_index(lw, item, &valid), s->extents[test->axis]);
    require_on_axis(lw, s, test->axis, item, node_binary(lw->k, OP_OR, empty->nodes[0], inside));
    return empty;
}

// Tests a checked slice before it is used. The first, second and last of each index settle a range,
// and the interpreter names those first.
static void test_slice(Lowering *lw, Selection *s)
{
    Kernel *k = lw->k;
    if (s->mode != ACCESS_CHECKED)
        return;
    // A fused kernel has no loop to spare, so it tests a long list as it goes.
    for (int axis = 0; lw->signature->fusion && axis < s->indices.count; axis++) {
        if (s->is_listed[axis] && s->indices.items[axis]->kind != SYM_SMALL)
            return;
    }
    Node *empty = node_bool(k, false);
    for (int axis = 0; axis < s->indices.count; axis++)
        empty = node_binary(k, OP_OR, empty, node_with(k, OP_EQ, s->counts[axis], 0));
    for (int axis = 0; axis < s->indices.count; axis++) {
        Node *last = node_with(k, OP_SUB, s->counts[axis], 1);
        Node *picks[] = {node_int(k, 0), node_with(k, OP_MIN, last, 1), last};
        const AxisTest test = {s, axis};
        const Sym *item = s->indices.items[axis];
        bool computed = item && (is_number(item) || s->indices.is_range[axis] ||
                                 (s->is_listed[axis] && item->kind == SYM_SMALL));
        for (int n = 0; computed && n < (is_number(item) ? 1 : COUNT(picks)); n++)
            test_step(lw, &picks[n], sym_of(lw, empty), &test);
        if (s->is_listed[axis])
            fold_indices(lw, 1, &s->counts[axis], sym_of(lw, empty), test_step, &test);
    }
    s->tested = true;
}

static Node *flat_position(Lowering *lw, const Selection *s, const Element *at)
{
    Node *position = at->indices[0];
    for (int axis = 1; axis < at->count; axis++)
        position =
            node_binary(lw->k, OP_ADD, node_binary(lw->k, OP_MUL, position, s->extents[axis]),
                        at->indices[axis]);
    return position;
}

static const Sym *read_one(Lowering *lw, const Selection *s, Node **steps)
{
    Element at = locate(lw, s, steps);
    if (s->base->kind == SYM_MEMORY)
        return load_element(lw, &at);
    if (s->base->kind == SYM_LAZY) {
        if (lw->has_untested_slice || s->mode != ACCESS_CHECKED || !s->tested)
            give_up(lw, "it indexes an array that it has not stored");
        return at.count == axes_of(s->base) ? array_at(lw, s->base, at.indices)
                                            : array_at_flat(lw, s->base, flat_position(lw, s, &at));
    }
    return sym_select(lw, at.guard, array_at_flat(lw, s->base, flat_position(lw, s, &at)),
                      number_to(lw, sym_int(lw, 0), s->base->elem, NARROW_SATURATE));
}

// The rank of a slice. A vector runs along the last index; otherwise axes and indices correspond.
static int slice_rank(const Selection *s)
{
    int sliced = 0;
    int rank = 0;
    for (int axis = 0; axis < s->indices.count; axis++) {
        if (!s->indices.items[axis] || is_array(s->indices.items[axis])) {
            sliced++;
            rank = axis + 1;
        }
    }
    return sliced == 1 && rank == s->indices.count ? 1 : rank < 2 ? 2 : rank;
}

static const Sym *slice_at(Lowering *lw, const Sym *slice, Node **index)
{
    const Selection *s = slice->detail;
    Node *steps[MAX_RANK];
    for (int axis = 0; axis < s->indices.count; axis++)
        steps[axis] = slice->rank == 1 ? index[1] : axis < slice->rank ? index[axis] : NULL;
    return read_one(lw, s, steps);
}

static const Sym *slice_of(Lowering *lw, const Selection *s)
{
    Sym shape = {.kind = SYM_LAZY,
                 .elem = s->base->elem,
                 .loose = s->base->loose || s->base->space == SPACE_GLOBAL,
                 .generate = slice_at,
                 .detail = arena_copy(lw->arena, s, 1, sizeof *s),
                 .members = sym_members(lw, s->indices.count + 1)};
    shape.members[shape.member_count++] = s->base;
    for (int axis = 0; axis < s->indices.count; axis++) {
        if (s->indices.items[axis])
            shape.members[shape.member_count++] = s->indices.items[axis];
    }
    int rank = slice_rank(s);
    return array_shaped(lw, shape, rank, s->counts + (rank == 1 ? s->indices.count - 1 : 0));
}

const Sym *read_indexed(Lowering *lw, const Sym *base, const Indices *indices)
{
    const Sym *which = indices->items[0];
    if (base->kind == SYM_TUPLE && indices->count == 1 && which && which->kind == SYM_NUMBER) {
        const Node *at = number_node(lw, which, ELEM_I32);
        if (at->kind == NODE_CONSTANT && at->constant.integer >= 0 &&
            at->constant.integer < base->member_count)
            return base->members[at->constant.integer];
    }
    Selection s = select_from(lw, base, indices);
    if (!s.is_slice)
        return read_one(lw, &s, s.counts);
    if (base->elem == ELEM_VALUE)
        give_up(lw, "it slices a cell array");
    test_slice(lw, &s);
    lw->has_untested_slice |= !s.tested && s.mode == ACCESS_CHECKED;
    const Sym *slice = settle(lw, slice_of(lw, &s));
    bool by_one_list = which && s.indices.count == 1 && s.is_listed[0];
    if (!by_one_list || (which->rank <= 2 && long_axes(which) <= 1))
        return slice;
    Operand args[] = {{.sym = slice}, {.sym = which}};
    args[1].sym = call_array_builtin(lw, "size", &(OperandList){args + 1, 1, 1});
    return call_array_builtin(lw, "reshape", &(OperandList){args, 2, 2});
}

Element locate_element(Lowering *lw, const Sym *base, const Indices *indices)
{
    Selection s = select_from(lw, base, indices);
    if (s.is_slice)
        fail(lw, "an atomic operation takes one element, not a slice");
    return locate(lw, &s, s.counts);
}

typedef struct {
    const Selection *selection;
    const Sym *source;
    const Op *update;
    int source_axis[MAX_RANK]; // For each index, the source's axis that goes with it, or -1.
    bool flat;                 // The source's elements are taken in order instead.
} Write;

static const Sym *source_at(Lowering *lw, const Write *w, Node **steps)
{
    Kernel *k = lw->k;
    if (!is_array(w->source))
        return w->source;
    Node *index[MAX_RANK];
    for (int axis = 0; axis < MAX_RANK; axis++)
        index[axis] = node_int(k, 0);
    Node *position = index[0];
    for (int axis = 0; axis < w->selection->indices.count; axis++) {
        position = node_binary(
            k, OP_ADD, node_binary(k, OP_MUL, position, w->selection->counts[axis]), steps[axis]);
        if (w->source_axis[axis] >= 0)
            index[w->source_axis[axis]] = steps[axis];
    }
    return w->flat ? array_at_flat(lw, w->source, position) : array_at(lw, w->source, index);
}

static const Sym *write_small(Lowering *lw, const Write *w, const Element *at, const Sym *array,
                              const Sym *value)
{
    Node *position = flat_position(lw, w->selection, at);
    if (w->update)
        value = number_op(lw, *w->update, array_at_flat(lw, array, position), value);
    Sym *changed = sym_new(lw, *array);
    changed->elem = array->loose ? elem_widened(array->elem, value->elem) : array->elem;
    if (elem_is_complex(value->elem) && !elem_is_complex(changed->elem))
        fail(lw, "cannot store %s into %s", describe(lw, value), describe(lw, array));
    changed->members = sym_members(lw, array->member_count);
    for (int n = 0; n < array->member_count; n++) {
        Node *here = node_binary(lw->k, OP_AND, at->guard, node_with(lw->k, OP_EQ, position, n));
        changed->members[n] =
            sym_select(lw, here, number_to(lw, value, changed->elem, NARROW_SATURATE),
                       number_to(lw, array->members[n], changed->elem, NARROW_SATURATE));
    }
    return changed;
}

// A small array is carried from one element to the next.
static const Sym *write_one(Lowering *lw, Node **steps, const Sym *small, const void *context)
{
    const Write *w = context;
    const Sym *value = source_at(lw, w, steps);
    Element at = locate(lw, w->selection, steps);
    if (small->kind == SYM_SMALL)
        return write_small(lw, w, &at, small, value);
    if (w->update)
        update_element(lw, &at, *w->update, value, false);
    else
        store_element(lw, &at, value);
    return small;
}

// Pairs the axes of the source and the slice once the 1s are dropped.
static void match_source(Lowering *lw, Write *w)
{
    Kernel *k = lw->k;
    const Selection *s = w->selection;
    const Sym *source = w->source;
    Node *matches = node_bool(k, true);
    Node *count = node_int(k, 1);
    int next = 0;
    for (int axis = 0; axis < s->indices.count; axis++) {
        while (next < axes_of(source) && node_is(source->extents[next], 1))
            next++;
        count = node_binary(k, OP_MUL, count, s->counts[axis]);
        bool paired = !node_is(s->counts[axis], 1) && next < axes_of(source);
        w->flat |= !paired && !node_is(s->counts[axis], 1);
        w->source_axis[axis] = paired ? next : -1;
        if (paired)
            matches = node_binary(k, OP_AND, matches,
                                  node_binary(k, OP_EQ, s->counts[axis], source->extents[next++]));
    }
    for (; next < axes_of(source); next++)
        w->flat |= !node_is(source->extents[next], 1);
    if (w->flat && !lw->frame->on_device)
        give_up(lw, "the shapes in this assignment match only if some extent is 1");
    Node *given = count_of(lw, source);
    Node *same_count = node_binary(k, OP_EQ, count, given);
    Node *both_empty = node_binary(k, OP_AND, same_count, node_with(k, OP_EQ, count, 0));
    require(lw, w->flat ? same_count : node_binary(k, OP_OR, matches, both_empty),
            "cannot store an array of {} elements into a slice of {}: the sizes must match",
            (Node *[]){given, count}, 2);
}

// An update repeats a source that has fewer axes than its slice. False if this one has not.
static bool broadcast_source(Lowering *lw, Write *w)
{
    const Selection *s = w->selection;
    const Sym *slice = slice_of(lw, s);
    if (!s->is_slice || long_axes(w->source) >= long_axes(slice))
        return false;
    for (int axis = 0; axis < MAX_RANK; axis++) {
        Node *extents[] = {node_int(lw->k, axis), extent_of(lw, slice, axis),
                           extent_of(lw, w->source, axis)};
        w->source_axis[axis] = node_is(extents[2], 1) ? -1 : axis;
        if (w->source_axis[axis] >= 0)
            require(lw, node_binary(lw->k, OP_EQ, extents[1], extents[2]),
                    "the sizes of these arrays do not match: on axis {} they are {} and {}",
                    extents, 3);
    }
    return true;
}

static bool needs_memory(const Selection *s)
{
    bool fixed_places = true;
    int64_t count = 1;
    for (int axis = 0; axis < s->indices.count; axis++) {
        const Sym *item = s->indices.items[axis];
        if (s->counts[axis]->kind != NODE_CONSTANT)
            return true;
        count *= s->counts[axis]->constant.integer;
        item = item && item->kind == SYM_SMALL && item->member_count ? item->members[0] : item;
        fixed_places &= !item || (is_number(item) && item->nodes[0]->kind == NODE_CONSTANT);
    }
    return count > MAX_UNROLLED_COUNT ||
           (!fixed_places && s->base->member_count > MAX_SELECTED_STORE);
}

// Acts as if the source and the index lists were copied first.
static void separate_operands(Lowering *lw, Selection *s, Write *w)
{
    for (int axis = 0; axis < s->indices.count; axis++) {
        const Sym **item = &s->indices.items[axis];
        if (s->is_listed[axis] && s->base->kind == SYM_MEMORY && may_read(lw, *item, s->base))
            *item = materialise(lw, *item, NULL, (*item)->elem);
    }
    if (!is_array(w->source))
        return;
    w->source = settle(lw, w->source);
    if (lw->signature->fusion)
        return; // Its ownership of each element is tested instead.
    if (s->base->kind == SYM_MEMORY && may_read(lw, w->source, s->base))
        w->source = materialise(lw, w->source, NULL, w->source->elem);
}

static bool may_repeat(const Selection *s)
{
    for (int axis = 0; axis < s->indices.count; axis++) {
        if (s->is_listed[axis] || (s->indices.is_range[axis] && access_remaps(s->mode)))
            return true;
    }
    return false;
}

// Every element is read before any is stored, so that the last of a repeated index wins.
static const Sym *updated_slice(Lowering *lw, const Selection *s, const Write *w)
{
    const Sym *old = settle(lw, slice_of(lw, s));
    const Sym *source = w->source;
    if (is_array(source) && long_axes(source) == long_axes(old) && source->rank != old->rank)
        give_up(lw, "it updates a list of elements by an array of another shape");
    return force(lw, apply_op(lw, *w->update, false, old, source));
}

const Sym *write_indexed(Lowering *lw, const Sym *base, const Indices *indices, const Sym *source,
                         const Op *update)
{
    Selection s = select_from(lw, base, indices);
    if (base->elem == ELEM_VALUE || source->kind == SYM_TUPLE)
        give_up(advised(lw, "use an array of numbers with a further axis"),
                "it stores into or from a cell array");
    if (!is_numeric(source))
        fail(lw, "cannot store %s into %s", describe(lw, source), describe(lw, base));
    if (!update && access_remaps(s.mode))
        s.mode = ACCESS_SAFE;
    if (s.base->kind == SYM_SMALL && needs_memory(&s))
        return NULL;
    if (is_local_array(base))
        note_change(lw, base);
    Write w = {&s, source, update, {0}, false};
    separate_operands(lw, &s, &w);
    if (s.is_slice)
        test_slice(lw, &s);
    if (update && may_repeat(&s) && (is_local_array(base) || !lw->frame->on_device)) {
        w.source = updated_slice(lw, &s, &w);
        w.update = NULL;
    }
    if (w.update && is_array(w.source) && known_count(w.source) == 1)
        w.source = array_at_flat(lw, w.source, node_int(lw->k, 0));
    if (is_array(w.source) && !(w.update && broadcast_source(lw, &w)))
        match_source(lw, &w);
    bool small = s.base->kind == SYM_SMALL;
    if (lw->signature->fusion && !small) {
        if (!is_at_root(lw) || s.base->kind != SYM_MEMORY)
            give_up(lw, "it stores into an array on the way");
        fold_on_grid(lw, s.indices.count, s.counts, write_one, &w);
        return base;
    }
    int unrolled = lw->unrolled;
    lw->unrolled = small ? 1 : unrolled;
    const Sym *result =
        fold_indices(lw, s.indices.count, s.counts, small ? s.base : &sym_none, write_one, &w);
    lw->unrolled = unrolled;
    return small ? result : base;
}
