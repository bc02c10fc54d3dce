// Annotations: filling in their type parameters, the facts that they admit, and how facts fit them.
#include "infer/rules.h"

#include <string.h>

const TypeSpec *spec_substitute(Inference *in, const TypeSpec *generic, const TypeSpec *type)
{
    TypeSpec *made = pair_map_get(&in->specs, generic, type);
    if (!made) {
        made = arena_copy(in->arena, generic->kind == SPEC_ARRAY ? generic : type, 1, sizeof *made);
        made->mode = generic->mode;
        if (generic->kind == SPEC_ARRAY)
            made->element = type;
        pair_map_put(in->arena, &in->specs, generic, type, made);
    }
    return made;
}

// A nested function sees the type parameters of the one around it among its captures.
static const TypeSpec *type_argument(const Function *function, const Fact *const *inputs,
                                     const char *name)
{
    for (int k = 0; k < function->type_parameters.count; k++) {
        if (strcmp(function->type_parameters.items[k]->name, name) == 0)
            return inputs[1 + function->parameters.count + k]->spec;
    }
    for (int k = 0; inputs[0]->kind == FACT_FUNCTION && k < function->captures.count; k++) {
        const Variable *inner = function->captures.items[k].inner;
        if (strcmp(inner->name, name) == 0)
            return inputs[0]->members[inner->slot]->spec;
    }
    return NULL;
}

const TypeSpec *spec_resolve_for(Inference *in, const TypeSpec *spec, const Function *function,
                                 const Fact *const *inputs)
{
    if (spec && spec->kind == SPEC_ARRAY) {
        const TypeSpec *element = spec_resolve_for(in, spec->element, function, inputs);
        return element == spec->element ? spec : spec_substitute(in, spec, element);
    }
    if (!spec || spec->kind != SPEC_PARAMETER)
        return spec;
    const TypeSpec *type = type_argument(function, inputs, spec->name);
    if (!type)
        return spec;
    return type->mode == spec->mode ? type : spec_substitute(in, spec, type);
}

const TypeSpec *spec_resolve(Frame *frame, const TypeSpec *spec)
{
    return spec_resolve_for(frame->in, spec, frame->function, frame->instance->inputs->members);
}

// Enough of a value for the runtime to judge its type.
typedef struct {
    Array array;
    Object object;
    Value first_cell;
} Witness;

static Value witness_of(const Fact *fact, int64_t unknown_extent, Witness *witness)
{
    static const ValueKind kinds[FACT_UNION + 1] = {
        [FACT_NUMBER] = VALUE_NUMBER,    [FACT_NULL] = VALUE_NULL,
        [FACT_STRING] = VALUE_STRING,    [FACT_ARRAY] = VALUE_ARRAY,
        [FACT_BUILTIN] = VALUE_BUILTIN,  [FACT_TYPE] = VALUE_TYPE,
        [FACT_FUNCTION] = VALUE_CLOSURE, [FACT_OBJECT] = VALUE_OBJECT};
    *witness = (Witness){.object = {.class_info = fact->class_info}};
    Array *array = &witness->array;
    *array =
        (Array){.elem = fact->elem, .rank = fact->rank, .count = 1, .data = &witness->first_cell};
    for (int axis = 0; axis < fact->rank; axis++) {
        array->extents[axis] =
            fact->extents[axis] == EXTENT_UNKNOWN ? unknown_extent : fact->extents[axis];
        if (__builtin_mul_overflow(array->count, array->extents[axis], &array->count))
            array->count = INT64_MAX;
    }
    Value value = {.kind = (uint8_t)kinds[fact->kind], .elem = (uint8_t)fact->elem, .array = array};
    if (fact->kind == FACT_OBJECT)
        value.object = &witness->object;
    return value;
}

const TypeSpec *spec_of_fact(Inference *in, const Fact *fact)
{
    if (fact->kind == FACT_ANY || fact->kind == FACT_UNION || fact->kind == FACT_NEVER)
        return NULL;
    TypeSpec *spec = pair_map_get(&in->specs, fact->outline, NULL);
    if (!spec) {
        Witness witness;
        spec = ARENA_NEW(in->arena, TypeSpec);
        *spec = spec_sketch(witness_of(fact, 1, &witness), ARENA_NEW(in->arena, TypeSpec));
        if (fact->kind == FACT_ARRAY && fact_is_numeric(fact))
            spec->element = spec_of_fact(in, fact_number(in, fact->elem));
        pair_map_put(in->arena, &in->specs, fact->outline, NULL, spec);
    }
    return spec;
}

const Fact *spec_as_value(Inference *in, const TypeSpec *spec)
{
    return fact_intern(in, &(Fact){.kind = FACT_TYPE, .spec = spec});
}

static Fit fit_with_extent(const TypeSpec *spec, const Fact *fact, int64_t unknown_extent)
{
    Witness witness;
    Value value = witness_of(fact, unknown_extent, &witness);
    if (spec->kind == SPEC_ARRAY && spec->element->kind == SPEC_NUMBER)
        witness.first_cell = value_int(0);
    return spec_fit(spec, value);
}

// The fact, with the extents that a fixed size demands in place of those that are unknown.
static Fact with_fixed_extents(const TypeSpec *spec, const Fact *fact)
{
    Fact sized = *fact;
    for (int axis = 0; axis < fact->rank; axis++) {
        int declared = fact->rank == 1 ? spec->rank - 1 : axis;
        if (fact->extents[axis] != EXTENT_UNKNOWN)
            continue;
        if (spec->rank == 1)
            sized.extents[axis] = 1;
        else
            sized.extents[axis] = declared < spec->rank ? (int32_t)spec->extents[declared] : 1;
    }
    for (int axis = fact->rank - 1; spec->rank == 1 && axis >= 0; axis--) {
        if (fact->extents[axis] == EXTENT_UNKNOWN && fact_element_count(&sized) == 1)
            sized.extents[axis] = (int32_t)spec->extents[0];
    }
    return sized;
}

Fit spec_fit_fact(const TypeSpec *spec, const Fact *fact)
{
    enum { LONG_EXTENT = 2 };
    if (fact->kind == FACT_ANY)
        return FIT_ANY;
    if (spec->fixed) {
        Fact sized = with_fixed_extents(spec, fact);
        return fit_with_extent(spec, &sized, 1);
    }
    Fit fit = fit_with_extent(spec, fact, LONG_EXTENT);
    bool may_fit =
        fit_with_extent(spec, fact, 1) != FIT_NONE || fit_with_extent(spec, fact, 0) != FIT_NONE;
    return fit == FIT_NONE && may_fit ? FIT_LOSSY : fit;
}

static bool is_open(const TypeSpec *spec)
{
    return spec->kind == SPEC_PARAMETER || spec->kind == SPEC_UNKNOWN;
}

static const Fact *array_of(Frame *frame, const TypeSpec *spec, int rank, int32_t extent,
                            const Fact *element)
{
    Fact shape = {.elem = spec_element(spec), .rank = rank};
    for (int axis = 0; axis < rank; axis++)
        shape.extents[axis] = spec->fixed ? (int32_t)spec->extents[axis] : extent;
    const Fact *array =
        shape.elem == ELEM_VALUE ? literal_filled(frame, shape, element) : array_made(frame, shape);
    return convert_mode(frame, array, spec->mode);
}

const Fact *spec_admits(Frame *frame, const TypeSpec *spec)
{
    Inference *in = frame->in;
    SpecKind kind = spec ? spec->kind : SPEC_ANY;
    if (kind == SPEC_NUMBER)
        return fact_number(in, spec->elem);
    if (kind == SPEC_STRING)
        return fact_string(in, NULL);
    if (kind == SPEC_CLASS) {
        const Fact *object = object_unknown(in, spec->class_info);
        return spec->pointer ? fact_join(in, object, fact_simple(in, FACT_NULL)) : object;
    }
    // A declared rank is an upper bound, and `vec[??]` takes numbers as well as cells.
    if (kind != SPEC_ARRAY || spec->rank == 0 || spec->element->kind == SPEC_ANY ||
        is_open(spec->element))
        return in->any;
    const Fact *admitted = in->never;
    for (int rank = spec->fixed ? spec->rank : 1; rank <= spec->rank; rank++)
        admitted = fact_join(in, admitted, array_of(frame, spec, rank, EXTENT_UNKNOWN, in->any));
    return admitted;
}

const Fact *spec_blank(Frame *frame, const TypeSpec *spec)
{
    Inference *in = frame->in;
    SpecKind kind = spec ? spec->kind : SPEC_ANY;
    if (kind == SPEC_ARRAY)
        return array_of(frame, spec, spec->rank ? spec->rank : 1, 0,
                        spec->fixed ? spec_blank(frame, spec->element) : in->never);
    if (kind == SPEC_NUMBER || kind == SPEC_STRING)
        return spec_admits(frame, spec);
    if (kind == SPEC_CLASS && !spec->pointer && spec->class_info->kind != CLASS_DYNAMIC)
        return object_blank(frame, spec->class_info);
    return kind == SPEC_PARAMETER ? in->any : fact_simple(in, FACT_NULL);
}
