// Ranges, array literals and cells, as value/range.c and value/literal.c build them.
#include "infer/rules.h"

enum { MAX_RANGE_ITEMS = 4 };

static const Fact *constant_range(Frame *frame, Range range)
{
    const Fact *items[MAX_RANGE_ITEMS] = {0};
    Fact shape = {.elem = range.first.elem, .rank = 1, .loose = true, .members = items};
    shape.extents[0] = range.count <= INT32_MAX ? (int32_t)range.count : EXTENT_UNKNOWN;
    shape.count = range.count <= MAX_RANGE_ITEMS ? (int)range.count : 0;
    for (int k = 0; k < shape.count; k++)
        items[k] = fact_constant(frame->in, range_get(&range, k));
    return array_made(frame, shape);
}

static const Fact *range_rule(Frame *frame, Operands operands)
{
    Inference *in = frame->in;
    Value parts[3] = {0};
    bool constant = true;
    for (int k = 0; k < COUNT(parts); k++) {
        const Fact *part = operands.facts[k];
        if (part != in->any && (part->kind != FACT_NUMBER || elem_is_complex(part->elem)))
            return fault_add(frame, "a range needs real numbers, but this has %s",
                             fault_describe(frame, part));
        constant = constant && fact_is_constant(part);
        Elem elem = part == in->any ? ELEM_I32 : part->elem;
        parts[k] = fact_is_constant(part) ? part->constant
                                          : number_convert(value_int(1), elem, NARROW_SATURATE);
    }
    Range range;
    if (range_make(in->rt, parts[0], parts[1], parts[2], &range) != STATUS_OK)
        return fault_add(frame, "%s", in->rt->error);
    if (constant)
        return constant_range(frame, range);
    Fact shape = {.elem = range.first.elem, .rank = 1, .loose = true, .extents = {EXTENT_UNKNOWN}};
    const Fact *likely = array_made(frame, shape);
    if (operands.facts[0] != in->any && operands.facts[1] != in->any)
        return likely;
    shape.elem = in->program->scalar;
    return fact_join(in, likely, array_made(frame, shape));
}

const Fact *literal_range(Frame *frame, const Fact *first, const Fact *step, const Fact *last)
{
    return rule_apply(frame, range_rule, (Operands){(const Fact *[]){first, step, last}, 3, NULL});
}

const Fact *literal_filled(Frame *frame, Fact shape, const Fact *element)
{
    shape.elem = ELEM_VALUE;
    shape.count = 0;
    const Fact *cell = array_made(frame, shape);
    site_set_element(frame->in, cell->site, EXTENT_UNKNOWN, element);
    return cell;
}

const Fact *literal_values(Frame *frame, const Fact *const *items, int count)
{
    const Fact *cell = array_made(frame, (Fact){.elem = ELEM_VALUE, .rank = 1, .extents = {count}});
    for (int k = 0; k < count; k++)
        site_set_element(frame->in, cell->site, k, items[k]);
    return cell;
}

static const Fact *list_numbers(Frame *frame, Elem elem, Operands items)
{
    const Fact *converted[MAX_ITEMS] = {0};
    Fact shape = {.elem = elem, .rank = 1, .loose = true, .extents = {items.count}};
    shape.count = items.count <= MAX_ITEMS ? items.count : 0;
    shape.members = converted;
    for (int k = 0; k < shape.count; k++)
        converted[k] = convert_number(frame->in, items.facts[k], elem, NARROW_SATURATE);
    return array_made(frame, shape);
}

static Elem common_elem(Operands items)
{
    Elem elem = items.facts[0]->elem;
    for (int k = 0; k < items.count; k++) {
        if (!fact_is_numeric(items.facts[k]))
            return ELEM_VALUE;
        if (items.facts[k]->elem != elem)
            elem = elem_promote(elem, items.facts[k]->elem);
    }
    return elem == ELEM_BOOL ? elem : elem_promote(elem, elem);
}

// Whether `[a, b]` may be two of a kind, and of one shape.
static bool may_be_alike(const Fact *a, const Fact *b)
{
    for (int axis = 0; axis < a->rank || axis < b->rank || axis < 2; axis++) {
        if (extents_differ(fact_size(a, axis), fact_size(b, axis)))
            return false;
    }
    return a->kind == b->kind;
}

static const Fact *stack_arrays(Frame *frame, Elem elem, Operands items)
{
    const Fact *model = items.facts[0];
    for (int k = 1; k < items.count; k++) {
        const Fact *item = items.facts[k];
        if (item->rank < model->rank ||
            (item->rank == model->rank && fact_element_count(model) == EXTENT_UNKNOWN))
            model = item;
    }
    if (model->rank == MAX_RANK)
        return operands_escape(frame, items);
    Fact shape = {.elem = elem, .rank = model->rank + 1, .loose = true, .extents = {items.count}};
    for (int axis = 0; axis < model->rank; axis++)
        shape.extents[axis + 1] = model->extents[axis];
    if (elem != ELEM_VALUE)
        return array_made(frame, shape);
    const Fact *element = frame->in->never;
    for (int k = 0; k < items.count; k++)
        element =
            fact_join(frame->in, element, index_element(frame, items.facts[k], EXTENT_UNKNOWN));
    return literal_filled(frame, shape, element);
}

static const Fact *stack_rule(Frame *frame, Operands items)
{
    if (items.count == 0)
        return list_numbers(frame, frame->in->program->scalar, items);
    if (operands_have(items, FACT_ANY))
        return operands_escape(frame, items);
    const Fact *first = items.facts[0];
    int odd = 1;
    while (odd < items.count && may_be_alike(first, items.facts[odd]))
        odd++;
    Elem elem = common_elem(items);
    if (odd == items.count && first->kind == FACT_ARRAY)
        return stack_arrays(frame, elem, items);
    if (elem == ELEM_VALUE)
        return literal_values(frame, items.facts, items.count);
    if (odd == items.count)
        return list_numbers(frame, elem, items);
    fault_add(frame, "the items of an array must have one shape, but this has %s and %s",
              fault_describe(frame, first), fault_describe(frame, items.facts[odd]));
    return fault_help(frame, "brackets stack rows and do not concatenate");
}

static bool are_numbers(Operands items)
{
    for (int k = 0; k < items.count; k++) {
        for (int choice = 0; choice < fact_alternative_count(items.facts[k]); choice++) {
            if (fact_alternative(items.facts[k], choice)->kind != FACT_NUMBER)
                return false;
        }
    }
    return true;
}

// Each item's narrowest or widest type of number.
static Operands extreme_numbers(Inference *in, Operands items, bool widest)
{
    const Fact **chosen = ARENA_ARRAY(in->arena, const Fact *, items.count);
    for (int k = 0; k < items.count; k++) {
        chosen[k] = fact_alternative(items.facts[k], 0);
        for (int choice = 0; choice < fact_alternative_count(items.facts[k]); choice++) {
            const Fact *item = fact_alternative(items.facts[k], choice);

            if ((item->elem > chosen[k]->elem) == widest)
                chosen[k] = item;
        }
    }
    return (Operands){chosen, items.count, NULL};
}

const Fact *literal_stack(Frame *frame, const Fact *const *items, int count)
{
    Operands operands = {items, count, NULL};
    if (rule_can_expand(operands) || !are_numbers(operands))
        return rule_apply(frame, stack_rule, operands);
    return fact_join(frame->in, stack_rule(frame, extreme_numbers(frame->in, operands, false)),
                     stack_rule(frame, extreme_numbers(frame->in, operands, true)));
}

// Whether every item may be a number of type `elem`, and whether every item certainly is.
static Truth are_all_numbers(Operands items, Elem elem)
{
    Truth all = items.count > 0 ? TRUTH_ALWAYS : TRUTH_NEVER;
    for (int k = 0; k < items.count; k++) {
        int suitable = 0;
        for (int choice = 0; choice < fact_alternative_count(items.facts[k]); choice++) {
            const Fact *item = fact_alternative(items.facts[k], choice);
            suitable += item->kind == FACT_NUMBER && item->elem == elem;
        }
        if (suitable == 0)
            return TRUTH_NEVER;
        if (items.facts[k]->kind == FACT_UNION)
            all = TRUTH_MAYBE;
    }
    return all;
}

const Fact *literal_cell(Frame *frame, const Fact *const *items, int count)
{
    Operands operands = {items, count, NULL};
    const Fact *numbers = frame->in->never;
    if (operands_have(operands, FACT_NEVER))
        return numbers;
    for (Elem elem = ELEM_BOOL; elem < ELEM_VALUE; elem++) {
        Truth uniform = are_all_numbers(operands, elem);
        if (uniform == TRUTH_ALWAYS)
            return list_numbers(frame, elem, operands);
        if (uniform == TRUTH_MAYBE)
            numbers = fact_join(frame->in, numbers, list_numbers(frame, elem, operands));
    }
    return fact_join(frame->in, numbers, literal_values(frame, items, count));
}
