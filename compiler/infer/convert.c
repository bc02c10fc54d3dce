// Conversions for annotations, as spec_coerce does them, and types called as functions, as
// spec_construct does.
#include "infer/rules.h"

const Fact *convert_number(Inference *in, const Fact *number, Elem elem, Narrowing narrowing)
{
    return fact_is_constant(number)
               ? fact_constant(in, number_convert(number->constant, elem, narrowing))
               : fact_number(in, elem);
}

const Fact *convert_array(Frame *frame, const Fact *array, Elem elem, bool loose)
{
    const Fact *items[MAX_ITEMS] = {0};
    Fact shape = *array;
    shape.elem = elem;
    shape.loose = loose;
    shape.count = elem >= ELEM_I32 && elem != ELEM_U32 && elem != ELEM_U64 ? array->count : 0;
    shape.members = items;
    for (int k = 0; k < shape.count; k++)
        items[k] = convert_number(frame->in, array->members[k], elem, NARROW_SATURATE);
    return array_made(frame, shape);
}

const Fact *convert_mode(Frame *frame, const Fact *fact, AccessMode mode)
{
    const Fact *result = frame->in->never;
    for (int k = 0; k < fact_alternative_count(fact); k++) {
        const Fact *one = fact_alternative(fact, k);
        if (one->kind == FACT_ARRAY && one->mode != mode) {
            Fact viewed = *one;
            viewed.mode = mode;
            one = fact_intern(frame->in, &viewed);
        }
        result = fact_join(frame->in, result, one);
    }
    return result;
}

Truth convert_is_shared(const Expr *source)
{
    if (!source)
        return TRUTH_MAYBE;
    if (source->kind == EXPR_VARIABLE || source->kind == EXPR_FIELD)
        return TRUTH_ALWAYS;
    bool made_here = source->kind == EXPR_CALL && (source->call.callee->kind == EXPR_BUILTIN ||
                                                   source->call.callee->kind == EXPR_TYPE);
    bool may_relay = source->kind == EXPR_CALL || source->kind == EXPR_INDEX ||
                     source->kind == EXPR_CONDITIONAL || source->kind == EXPR_GROUP ||
                     source->kind == EXPR_ASSIGN;
    return may_relay && !made_here ? TRUTH_MAYBE : TRUTH_NEVER;
}

// An array that others can see keeps its storage if it may be written. A loose one then widens in
// place, and stops being loose once it has the declared integers.
static const Fact *coerce_shared(Frame *frame, const Fact *array, const Conversion *conversion)
{
    const TypeSpec *element = conversion->spec->element;
    bool truncates =
        conversion->spec->fixed && elem_is_integer(element->elem) && !elem_is_integer(array->elem);
    if (array->elem != element->elem && (!conversion->written || truncates || fact_is_cell(array)))
        return convert_array(frame, array, element->elem, false);
    if (!conversion->written || !array->loose ||
        spec_fit_fact(element, fact_number(frame->in, array->elem)) < FIT_WIDENING)
        return array;
    bool loose = elem_is_real(element->elem);
    if (loose && array->elem == element->elem)
        return array;
    return site_become(frame->in, array, element->elem, loose);
}

static const Fact *coerce_unshared(Frame *frame, const Fact *array, Elem wanted)
{
    bool unchanged = array->elem == wanted && !(array->loose && elem_is_integer(wanted));
    return unchanged ? array : convert_array(frame, array, wanted, false);
}

static const Fact *coerce_numbers(Frame *frame, const Fact *array, const Conversion *conversion)
{
    Inference *in = frame->in;
    Elem wanted = conversion->spec->element->elem;
    return fact_join(
        in, conversion->shared == TRUTH_NEVER ? in->never : coerce_shared(frame, array, conversion),
        conversion->shared == TRUTH_ALWAYS ? in->never : coerce_unshared(frame, array, wanted));
}

static const Fact *fault_for_fit(Frame *frame, const Fact *fact, const Conversion *conversion)
{
    TypeText wanted = spec_text(conversion->spec, frame->in->program->scalar);
    if (conversion->role)
        return fault_add(frame, "%s '%s': expected %s, but found %s", conversion->role,
                         conversion->name, wanted.text, fault_describe(frame, fact));
    return fault_add(frame, "expected %s, but found %s", wanted.text, fault_describe(frame, fact));
}

static const Fact *convert_rule(Frame *frame, Operands operands)
{
    const Conversion *conversion = operands.context;
    const TypeSpec *spec = conversion->spec;
    const Fact *fact = operands.facts[0];
    if (fact->kind == FACT_ANY)
        return spec_admits(frame, spec);
    if (spec_fit_fact(spec, fact) == FIT_NONE)
        return fault_for_fit(frame, fact, conversion);
    if (spec->kind == SPEC_NUMBER)
        return convert_number(frame->in, fact, spec->elem, spec->narrowing);
    if (fact->kind != FACT_ARRAY)
        return fact;
    if (spec->fixed && fact->rank == 1 && spec->rank == 1 && fact->extents[0] == EXTENT_UNKNOWN) {
        Fact sized = *fact;
        sized.extents[0] = (int32_t)spec->extents[0];
        fact = fact_intern(frame->in, &sized);
    }
    if (spec->kind == SPEC_ARRAY && spec->element->kind == SPEC_NUMBER)
        fact = coerce_numbers(frame, fact, conversion);
    return convert_mode(frame, fact, spec->mode);
}

const Fact *convert_fact(Frame *frame, const Fact *fact, Conversion conversion)
{
    return rule_apply(frame, convert_rule, (Operands){&fact, 1, &conversion});
}

const Fact *convert_variable(Frame *frame, const Parameter *parameter, const Fact *fact,
                             const char *role)
{
    if (!parameter->type)
        return convert_mode(frame, fact, ACCESS_DEFAULT);
    return convert_fact(frame, fact,
                        (Conversion){spec_resolve(frame, parameter->type), role,
                                     parameter->variable->name, TRUTH_NEVER, false});
}

static const Fact *cast_rule(Frame *frame, Operands operands)
{
    const TypeSpec *spec = operands.context;
    const Fact *fact = operands.facts[0];
    if (fact->kind == FACT_STRING)
        return fact_number(frame->in, spec->elem);
    if (fact->kind == FACT_ANY || fact_is_cell(fact))
        return frame->in->any;
    if (!fact_is_numeric(fact) || (elem_is_complex(fact->elem) && !elem_is_complex(spec->elem)))
        return fault_add(frame, "cannot convert %s to %s", fault_describe(frame, fact),
                         spec_text(spec, frame->in->program->scalar).text);
    return fact->kind == FACT_NUMBER ? convert_number(frame->in, fact, spec->elem, spec->narrowing)
                                     : convert_array(frame, fact, spec->elem, false);
}

static const Fact *cast(Frame *frame, const TypeSpec *spec, const Fact *fact)
{
    return rule_apply(frame, cast_rule, (Operands){&fact, 1, spec});
}

// `vec(size(v))` is a vector.
static const Fact *drop_unit_row(Frame *frame, Operands operands)
{
    const Fact *array = operands.facts[0];
    if (array->rank != 2 || array->extents[0] != 1)
        return array;
    Fact vector = *array;
    vector.rank = 1;
    vector.extents[0] = array->extents[1];
    return fact_intern(frame->in, &vector);
}

static const Fact *construct_sized(Frame *frame, Operands args)
{
    const TypeSpec *spec = args.context;
    const Fact *list = args.facts[0];
    if (args.count == 1 && fact_is_numeric(list) && list->rank >= 2 && fact_size(list, 0) != 1 &&
        fact_size(list, 1) != 1 && spec->element->kind == SPEC_NUMBER)
        return cast(frame, spec->element, list);
    const Fact *element =
        spec_element(spec) == ELEM_VALUE ? spec_blank(frame, spec->element) : NULL;
    const Fact *array = builtin_allocate(frame, (Fact){.elem = spec_element(spec)}, element, args);
    if (spec->rank == 1)
        array = rule_apply(frame, drop_unit_row, (Operands){&array, 1, NULL});
    return convert_mode(frame, array, spec->mode);
}

const Fact *convert_by_call(Frame *frame, const TypeSpec *spec, Operands args)
{
    Inference *in = frame->in;
    SpecKind kind = spec->kind;
    bool generic =
        kind == SPEC_PARAMETER || (kind == SPEC_ARRAY && spec->element->kind == SPEC_PARAMETER);
    if (operands_have(args, FACT_NEVER))
        return in->never;
    if (generic || (kind == SPEC_ARRAY && spec->fixed && spec_element(spec) == ELEM_VALUE))
        return operands_escape(frame, args);
    if (kind == SPEC_OBJECT && args.count == 0)
        return frame->instance->device
                   ? fault_add(frame, "kernel and device code cannot call 'object'")
                   : object_made(frame);
    if (kind == SPEC_NUMBER && args.count == 1)
        return cast(frame, spec, args.facts[0]);
    if (kind == SPEC_NUMBER && args.count == 2 && elem_is_complex(spec->elem))
        return cast(frame, spec,
                    operator_binary(frame, OP_COMPLEX, false, args.facts[0], args.facts[1]));
    if (kind == SPEC_ARRAY && !spec->fixed && args.count > 0)
        return rule_apply(frame, construct_sized, (Operands){args.facts, args.count, spec});
    if (kind == SPEC_ARRAY || (kind == SPEC_NUMBER && args.count == 0) ||
        (kind == SPEC_STRING && args.count <= 1))
        return spec_blank(frame, spec);
    return fault_add(frame, "the type %s cannot be called with %d argument%s",
                     spec_text(spec, in->program->scalar).text, args.count,
                     args.count == 1 ? "" : "s");
}
