// Reads and stores of elements and slices, by the rules at the top of value/indexing.h.
#include "infer/rules.h"

// What indices pick out of one array. Where extents are unknown, both may be possible.
typedef struct {
    bool element;
    int32_t offset; // Of the element, or EXTENT_UNKNOWN.
    bool slice;
    Fact shape; // Of the slice.
} Selection;

const Fact *index_element(Frame *frame, const Fact *array, int32_t offset)
{
    if (fact_is_cell(array))
        return site_element(frame, array->site, offset);
    if (offset != EXTENT_UNKNOWN && offset < array->count)
        return array->members[offset];
    return fact_number(frame->in, array->elem);
}

static int count_long_axes(const Fact *array)
{
    int count = 0;
    for (int axis = 0; axis < array->rank; axis++)
        count += extents_differ(array->extents[axis], 1);
    return count;
}

static bool may_take(const Fact *array, int count)
{
    if (count == 1)
        return count_long_axes(array) <= 1;
    for (int axis = count; axis < array->rank; axis++) {
        if (extents_differ(array->extents[axis], 1))
            return false;
    }
    return true;
}

static bool check_count(Frame *frame, const Fact *array, int count)
{
    if (may_take(array, count))
        return true;
    fault_add(frame, "%s takes %d indices, but this has %d", fault_describe(frame, array),
              array->rank, count);
    return false;
}

// An index beyond the last axis can only be 0, unless the mode forgives that.
static bool check_surplus(Frame *frame, const Fact *array, Operands indices)
{
    bool usually_safe = frame->instance->device || (frame->at->kind == EXPR_INDEX &&
                                                    frame->at->index.safe && !fact_is_cell(array));
    bool checked =
        array->mode == ACCESS_CHECKED || (array->mode == ACCESS_DEFAULT && !usually_safe);
    for (int k = 0; k < indices.count && indices.count > array->rank && checked; k++) {
        bool surplus = array->rank == 1 ? k != 1 : k >= array->rank;
        if (surplus && fact_as_extent(indices.facts[k]) > 0) {
            fault_add(frame, "%s takes %d ind%s, but this has %d", fault_describe(frame, array),
                      array->rank, array->rank == 1 ? "ex" : "ices", indices.count);
            return false;
        }
    }
    return true;
}

static int32_t constant_offset(const Fact *array, Operands indices)
{
    int64_t offset = 0;
    for (int k = 0; k < indices.count; k++) {
        int32_t index = fact_as_extent(indices.facts[k]);
        int32_t extent = indices.count == 1 ? fact_element_count(array) : fact_size(array, k);
        bool inside =
            extent == EXTENT_UNKNOWN ? k == 0 && !access_remaps(array->mode) : index < extent;
        offset = offset * extent + index;
        if (index == EXTENT_UNKNOWN || !inside || offset > INT32_MAX)
            return EXTENT_UNKNOWN;
    }
    return (int32_t)offset;
}

static int32_t picked_count(const Fact *index, int32_t extent)
{
    if (index->kind == FACT_NONE)
        return extent;
    return index->rank > 0 && index->elem == ELEM_BOOL ? EXTENT_UNKNOWN : fact_element_count(index);
}

static Selection select_slice(const Fact *array, Operands indices)
{
    Selection selection = {.slice = true};
    int sliced = 0;
    for (int k = 0; k < indices.count; k++) {
        selection.shape.extents[k] = picked_count(indices.facts[k], fact_size(array, k));
        if (indices.facts[k]->kind != FACT_NUMBER) {
            sliced++;
            selection.shape.rank = k + 1;
        }
    }
    if (sliced == 1 && selection.shape.rank == indices.count) {
        selection.shape.extents[0] = selection.shape.extents[indices.count - 1];
        selection.shape.rank = 1;
    } else if (selection.shape.rank == 1) {
        selection.shape.rank = 2;
    }
    return selection;
}

static Truth is_position(const Frame *frame, const Fact *array, const Fact *list)
{
    int32_t length = fact_element_count(list);
    if (list->elem == ELEM_BOOL || list->rank > 2 || length == 0 ||
        (list->rank == 2 && list->extents[0] != 1))
        return TRUTH_NEVER;
    // Device code tells local vectors from others, which inference does not.
    if (array->rank == 1)
        return frame->instance->device ? TRUTH_MAYBE : TRUTH_NEVER;
    if (frame->instance->device || count_long_axes(array) > 1 || length == array->rank)
        return TRUTH_ALWAYS;
    return length == EXTENT_UNKNOWN || array->rank > 2 ? TRUTH_MAYBE : TRUTH_NEVER;
}

static Selection select_by_one(Frame *frame, const Fact *array, const Fact *index, bool range)
{
    bool whole = index->kind == FACT_NONE || index->elem == ELEM_BOOL;
    Truth position = whole || range ? TRUTH_NEVER : is_position(frame, array, index);
    Selection selection = {.element = position != TRUTH_NEVER, .offset = EXTENT_UNKNOWN};
    selection.slice = position != TRUTH_ALWAYS && (whole || check_count(frame, array, 1));
    bool line =
        index->rank < 2 || (index->rank == 2 && (index->extents[0] == 1 || index->extents[1] == 1));
    if (whole || line)
        selection.shape =
            (Fact){.rank = 1, .extents = {picked_count(index, fact_element_count(array))}};
    else
        selection.shape = *index;
    return selection;
}

// Picks neither an element nor a slice after a fault.
static Selection make_selection(Frame *frame, const Fact *array, Operands indices, bool range)
{
    bool numbers = true;
    for (int k = 0; k < indices.count; k++) {
        const Fact *index = indices.facts[k];
        if (index->kind != FACT_NONE && (!fact_is_numeric(index) || elem_is_complex(index->elem))) {
            fault_add(frame,
                      "an index must be a real number, a range, ':' or an array of real "
                      "numbers, but this is %s",
                      fault_describe(frame, index));
            return (Selection){0};
        }
        numbers = numbers && index->kind == FACT_NUMBER;
    }
    if (indices.count < 1 || indices.count > MAX_RANK) {
        fault_add(frame, "an array takes 1 to %d indices, but this has %d", MAX_RANK,
                  indices.count);
        return (Selection){0};
    }
    if (indices.count == 1 && !numbers)
        return select_by_one(frame, array, indices.facts[0], range);
    if (!check_count(frame, array, indices.count) || !check_surplus(frame, array, indices))
        return (Selection){0};
    if (numbers)
        return (Selection){.element = true, .offset = constant_offset(array, indices)};
    return select_slice(array, indices);
}

static const Fact *read_slice(Frame *frame, const Fact *array, Operands indices, Fact shape)
{
    if (fact_is_cell(array))
        return literal_filled(frame, shape, index_element(frame, array, EXTENT_UNKNOWN));
    const Fact *items[MAX_ITEMS] = {0};
    const Fact *list = indices.facts[0];
    shape.elem = array->elem;
    shape.loose = array->loose;
    shape.count = indices.count == 1 && list->elem != ELEM_BOOL ? list->count : 0;
    shape.members = items;
    for (int k = 0; k < shape.count; k++)
        items[k] = index_element(frame, array, fact_as_extent(list->members[k]));
    return array_made(frame, shape);
}

static const Fact *fault_for_base(Frame *frame, const Fact *base)
{
    fault_add(frame, "cannot index %s; only arrays and strings have elements",
              fault_describe(frame, base));
    if (base->kind == FACT_FUNCTION || base->kind == FACT_BUILTIN)
        return fault_help(frame, "a function is called with parentheses, as in f(x)");
    return frame->in->never;
}

// As in vec[t], where `t` is a variable that holds a type.
static const Fact *array_type_of(Frame *frame, const Fact *base, const Fact *element)
{
    if ((base->spec && base->spec->kind != SPEC_ARRAY) ||
        (element->kind != FACT_TYPE && element->kind != FACT_ANY))
        return fault_for_base(frame, base);
    bool known = base->spec && element->spec;
    return spec_as_value(frame->in,
                         known ? spec_substitute(frame->in, base->spec, element->spec) : NULL);
}

static const Fact *read_rule(Frame *frame, Operands operands)
{
    Inference *in = frame->in;
    const Fact *base = operands.facts[0];
    Operands indices = {operands.facts + 1, operands.count - 1, NULL};
    if (base->kind == FACT_STRING)
        return fact_string(in, NULL);
    if (base->kind == FACT_TYPE && indices.count == 1)
        return array_type_of(frame, base, indices.facts[0]);
    if (base->kind != FACT_ARRAY && base->kind != FACT_ANY)
        return fault_for_base(frame, base);
    if (operands_have(operands, FACT_ANY))
        return fact_is_cell(base) ? site_escape(in, index_element(frame, base, EXTENT_UNKNOWN))
                                  : in->any;
    Selection selection = make_selection(frame, base, indices, *(const bool *)operands.context);
    return fact_join(
        in, selection.element ? index_element(frame, base, selection.offset) : in->never,
        selection.slice ? read_slice(frame, base, indices, selection.shape) : in->never);
}

static Operands indexed_operands(Frame *frame, const Fact *base, Indices indices,
                                 const void *context)
{
    const Fact **facts = ARENA_ARRAY(frame->in->arena, const Fact *, indices.count + 1);
    facts[0] = base;
    for (int k = 0; k < indices.count; k++)
        facts[k + 1] = indices.facts[k];
    return (Operands){facts, indices.count + 1, context};
}

const Fact *index_read(Frame *frame, const Fact *base, Indices indices)
{
    return rule_apply(frame, read_rule, indexed_operands(frame, base, indices, &indices.range));
}

// Whether the extents may match once the 1s are dropped.
static bool may_match(const Fact *a, const Fact *b)
{
    if (fact_element_count(a) <= 0 || fact_element_count(b) < 0)
        return true;
    for (int own = 0, other = 0;; own++, other++) {
        while (own < a->rank && a->extents[own] == 1)
            own++;
        while (other < b->rank && b->extents[other] == 1)
            other++;
        if (own == a->rank || other == b->rank)
            return own == a->rank && other == b->rank;
        if (a->extents[own] != b->extents[other])
            return false;
    }
}

// A source that matches the slice is paired with it, and not broadcast.
static const Fact *update_rule(Frame *frame, Operands operands)
{
    const Operation *operation = operands.context;
    const Fact *slice = operands.facts[0];
    const Fact *source = operands.facts[1];
    if (slice->kind == FACT_ARRAY && source->kind == FACT_ARRAY && fact_is_numeric(source) &&
        may_match(source, slice))
        source = fact_number(frame->in, source->elem);
    return operator_binary(frame, operation->op, operation->undotted, slice, source);
}

const Fact *index_update(Frame *frame, Op op, bool undotted, const Fact *slice, const Fact *source)
{
    return rule_apply(frame, update_rule,
                      (Operands){(const Fact *[]){slice, source}, 2, &(Operation){op, undotted}});
}

typedef struct {
    const Fact *array;
    const Selection *selection;
} Target;

static const Fact *fault_for_slice(Frame *frame, Target target, const Fact *source)
{
    Fact slice = target.selection->shape;
    slice.elem = target.array->elem;
    slice.count = 0;
    fault_add(frame, "cannot store %s into a slice that is %s", fault_describe(frame, source),
              fault_describe(frame, array_made(frame, slice)));
    return fault_help(frame, "the sizes must match");
}

static const Fact *store_source(Frame *frame, Operands operands)
{
    Inference *in = frame->in;
    Target target = *(const Target *)operands.context;
    const Fact *array = target.array;
    const Selection *selection = target.selection;
    const Fact *source = operands.facts[0];
    if (!selection->element && source->kind == FACT_ARRAY && !may_match(source, &selection->shape))
        return fault_for_slice(frame, target, source);
    if (fact_is_cell(array)) {
        if (selection->element)
            site_set_element(in, array->site, selection->offset, source);
        if (selection->slice)
            site_set_element(
                in, array->site, EXTENT_UNKNOWN,
                source->kind == FACT_ARRAY ? index_element(frame, source, EXTENT_UNKNOWN) : source);
        return array;
    }
    if (source->kind == FACT_ANY)
        return fact_join(in, site_write(in, array, array->elem),
                         site_write(in, array, in->program->scalar));
    if (!fact_is_numeric(source) ||
        (elem_is_complex(source->elem) && !elem_is_complex(array->elem) && !array->loose))
        return fault_add(frame, "cannot store %s into %s", fault_describe(frame, source),
                         fault_describe(frame, array));
    if (!selection->slice && extents_differ(fact_element_count(source), 1))
        return fault_add(frame, "cannot store %s into one element of %s",
                         fault_describe(frame, source), fault_describe(frame, array));
    return site_write(in, array, source->elem);
}

typedef struct {
    const Fact *source;
    bool range;
} Store;

static const Fact *store_rule(Frame *frame, Operands operands)
{
    const Store *store = operands.context;
    const Fact *base = operands.facts[0];
    if (base->kind == FACT_ANY)
        return site_escape(frame->in, store->source);
    if (base->kind == FACT_STRING)
        return fault_add(frame, "a string cannot be changed; join its slices with '+' instead");
    if (base->kind != FACT_ARRAY)
        return fault_add(frame, "cannot store into an element of %s; only arrays have elements",
                         fault_describe(frame, base));
    Selection selection = {.element = true, .offset = EXTENT_UNKNOWN, .slice = true};
    if (!operands_have(operands, FACT_ANY))
        selection = make_selection(
            frame, base, (Operands){operands.facts + 1, operands.count - 1, NULL}, store->range);
    if (!selection.element && !selection.slice)
        return frame->in->never;
    return rule_apply(frame, store_source,
                      (Operands){&store->source, 1, &(Target){base, &selection}});
}

const Fact *index_store(Frame *frame, const Fact *base, Indices indices, const Fact *source)
{
    return rule_apply(frame, store_rule,
                      indexed_operands(frame, base, indices, &(Store){source, indices.range}));
}
