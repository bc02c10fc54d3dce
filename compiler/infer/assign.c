// Assignment: plain, typed, compound and destructuring.
#include "infer/rules.h"

#include "ir/arguments.h"

static const Fact *follow_earlier_type(Frame *frame, Operands operands)
{
    const Expr *assign = operands.context;
    const TypeSpec *spec = spec_resolve(frame, assign->assign.earlier_type);
    const Fact *value = operands.facts[0];
    if (value->kind == FACT_NUMBER && spec->kind == SPEC_NUMBER &&
        (elem_is_complex(spec->elem) || !elem_is_complex(value->elem)) &&
        !is_parameter(frame->function, assign->assign.target->variable))
        return convert_fact(frame, value, (Conversion){.spec = spec});
    return convert_mode(frame, value, spec->mode);
}

static const Fact *follow_annotation(Frame *frame, const Expr *assign, const Fact *value)
{
    const Expr *target = assign->assign.target;
    const Variable *variable = target->kind == EXPR_VARIABLE ? target->variable : NULL;
    frame->at = assign;
    if (assign->assign.type) {
        Conversion conversion = {spec_resolve(frame, assign->assign.type),
                                 variable ? "variable" : NULL, variable ? variable->name : NULL,
                                 convert_is_shared(assign->assign.value),
                                 !variable || variable->may_be_written};
        return convert_fact(frame, value, conversion);
    }
    if (assign->assign.earlier_type && variable)
        return rule_apply(frame, follow_earlier_type, (Operands){&value, 1, assign});
    return value;
}

// What a holder of facts[0] has after `op=` has computed facts[1], as array_absorb decides.
static const Fact *absorb(Frame *frame, Operands operands)
{
    const Fact *target = operands.facts[0];
    const Fact *updated = operands.facts[1];
    if (target->kind != FACT_ARRAY || updated->kind != FACT_ARRAY)
        return updated;
    if (fact_is_cell(target)) {
        site_set_element(frame->in, target->site, EXTENT_UNKNOWN,
                         index_element(frame, updated, EXTENT_UNKNOWN));
        return fact_is_cell(updated) ? target : updated;
    }
    bool integers =
        !target->loose && elem_is_integer(target->elem) && elem_is_integer(updated->elem);
    const Fact *rebound = convert_mode(frame, updated, target->mode);
    const Fact *kept = site_write(frame->in, target, target->elem);
    if (target->elem != updated->elem && !integers)
        return frame->instance->device ? fact_join(frame->in, kept, rebound) : rebound;
    // Broadcasting only adds axes and stretches those of extent 1.
    bool same_shape = target->rank == updated->rank;
    for (int axis = 0; axis < target->rank && same_shape; axis++)
        same_shape = target->extents[axis] == updated->extents[axis];
    return same_shape ? kept : fact_join(frame->in, kept, rebound);
}

static const Fact *update_holder(Frame *frame, Operands operands)
{
    const Expr *assign = operands.context;
    const Fact *updated = assign->assign.absorbs
                              ? operands.facts[1]
                              : operator_binary(frame, assign->assign.op, assign->assign.undotted,
                                                operands.facts[0], operands.facts[1]);
    return rule_apply(frame, absorb,
                      (Operands){(const Fact *[]){operands.facts[0], updated}, 2, NULL});
}

static const Fact *updated_value(Frame *frame, const Expr *assign, const Fact *old,
                                 const Fact *operand)
{
    frame->at = assign;
    return rule_apply(frame, update_holder, (Operands){(const Fact *[]){old, operand}, 2, assign});
}

// `compound` is the assignment if it is one of that kind, and otherwise NULL.
static void store_elements(Frame *frame, const Expr *target, const Expr *compound,
                           const Fact *value)
{
    const Expr *holder = target->index.base;
    const Fact *base = infer_value(frame, holder);
    Indices indices = infer_indices(frame, &target->index.indices);
    frame->at = target;
    if (compound) {
        const Fact *old = index_read(frame, base, indices);
        value = fact_is_cell(base) ? updated_value(frame, compound, old, value)
                                   : index_update(frame, compound->assign.op,
                                                  compound->assign.undotted, old, value);
        frame->at = target;
    }
    const Fact *after = index_store(frame, base, indices, value);
    if (holder->kind == EXPR_VARIABLE && holder->variable->storage != STORAGE_CAPTURE &&
        after != frame->in->never && !fact_has(variable_fact(frame, holder->variable), FACT_NONE))
        variable_set(frame, holder->variable, after);
}

static void store_field(Frame *frame, const Expr *target, const Expr *compound, const Fact *value)
{
    const Fact *base = infer_value(frame, target->field.base);
    frame->at = target;
    if (compound) {
        const Fact *old = field_read(frame, base, target->field.name);
        value = updated_value(frame, compound, old, value);
        // An array that is updated in place leaves the field alone, so the field may be constant.
        if (fact_has(old, FACT_ARRAY) && value->outline == old->outline && base->class_info &&
            base->class_info->kind == CLASS_CONSTANT)
            return;
    }
    frame->at = target;
    field_store(frame, base, target->field.name, value);
}

typedef struct {
    int position, count;
} Part;

// One of the results of a call, the elements of a vector or the rows of a matrix.
static const Fact *take_part(Frame *frame, Operands operands)
{
    Inference *in = frame->in;
    const Part *part = operands.context;
    const Fact *whole = operands.facts[0];
    if (whole->kind == FACT_ANY)
        return whole;
    if (whole->kind == FACT_TUPLE)
        return part->position < whole->count ? whole->members[part->position] : in->never;
    int32_t elements = fact_element_count(whole);
    bool by_element =
        whole->kind == FACT_ARRAY && (elements == EXTENT_UNKNOWN || elements == part->count);
    bool by_row = whole->rank == 2 && elements != part->count &&
                  (whole->extents[0] == EXTENT_UNKNOWN || whole->extents[0] == part->count);
    if (!by_element && !by_row)
        return fault_add(frame, "%d target%s cannot be assigned from %s", part->count,
                         part->count == 1 ? "" : "s",
                         whole == in->none ? "a call that gives no value"
                                           : fault_describe(frame, whole));
    const Fact *row[] = {fact_extent(in, part->position), in->none};
    return fact_join(in, by_element ? index_element(frame, whole, part->position) : in->never,
                     by_row ? index_read(frame, whole, (Indices){row, COUNT(row), false})
                            : in->never);
}

static void store(Frame *frame, const Expr *target, const Fact *value);

static void unpack(Frame *frame, const Expr *targets, const Fact *whole)
{
    for (int k = 0; k < targets->items.count; k++) {
        Part part = {k, targets->items.count};
        frame->at = targets;
        store(frame, targets->items.items[k],
              rule_apply(frame, take_part, (Operands){&whole, 1, &part}));
    }
}

static void store(Frame *frame, const Expr *target, const Fact *value)
{
    if (target->kind == EXPR_VARIABLE)
        variable_set(frame, target->variable, value);
    else if (target->kind == EXPR_INDEX)
        store_elements(frame, target, NULL, value);
    else if (target->kind == EXPR_FIELD)
        store_field(frame, target, NULL, value);
    else if (target->kind == EXPR_TARGETS)
        unpack(frame, target, value);
}

static bool lists_each_target(const Expr *source, int targets)
{
    if (source->kind != EXPR_ARRAY || source->items.count != targets)
        return false;
    for (int k = 0; k < targets; k++) {
        if (source->items.items[k]->kind == EXPR_SPREAD)
            return false;
    }
    return true;
}

static const Fact *destructure(Frame *frame, const Expr *assign)
{
    const ExprList *targets = &assign->assign.target->items;
    const Expr *source = assign->assign.value;
    if (lists_each_target(source, targets->count)) {
        const Fact *const *values = infer_indices(frame, &source->items).facts;
        for (int k = 0; k < targets->count; k++)
            store(frame, targets->items[k], values[k]);
        return frame->in->none;
    }
    if (targets->count == 1 && source->kind == EXPR_CALL) {
        store(frame, targets->items[0], infer_value(frame, source));
        return frame->in->none;
    }
    const Fact *whole = infer_results(frame, source, targets->count);
    unpack(frame, assign->assign.target, whole);
    return whole;
}

static const Fact *assign_compound(Frame *frame, const Expr *assign, const Fact *operand)
{
    const Expr *target = assign->assign.target;
    if (target->kind == EXPR_INDEX) {
        store_elements(frame, target, assign, operand);
    } else if (target->kind == EXPR_FIELD) {
        store_field(frame, target, assign, operand);
    } else if (target->kind == EXPR_VARIABLE) {
        const Fact *updated = updated_value(frame, assign, infer_value(frame, target), operand);
        variable_set(frame, target->variable, follow_annotation(frame, assign, updated));
    }
    return infer_value(frame, target);
}

const Fact *infer_assign(Frame *frame, const Expr *expr)
{
    bool compound = expr->assign.compound || expr->assign.absorbs;
    if (expr->assign.target->kind == EXPR_TARGETS && !compound)
        return destructure(frame, expr);
    const Fact *value = infer_value(frame, expr->assign.value);
    if (compound)
        return assign_compound(frame, expr, value);
    value = follow_annotation(frame, expr, value);
    store(frame, expr->assign.target, value);
    return value;
}
