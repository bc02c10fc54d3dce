// Matches arguments to parameters, deduces type parameters, and converts for annotations.
#include "infer/rules.h"

#include "ir/arguments.h"

#include <string.h>

static const char *argument_name(const void *context, int k)
{
    const Call *call = context;
    return call->args.items[k].name;
}

static Fit argument_fit(const void *context, int k, const TypeSpec *spec)
{
    const Call *call = context;
    return spec_fit_fact(spec, call->args.items[k].fact);
}

static Arguments arguments_of(const Call *call)
{
    return (Arguments){call->args.count, call, argument_name, argument_fit};
}

int call_positional_count(const Call *call)
{
    int positional = call->args.count;
    while (positional > 0 && call->args.items[positional - 1].name)
        positional--;
    return positional;
}

int binding_score(Frame *frame, const Function *function, const Call *call)
{
    return arguments_score(function, frame->function, arguments_of(call));
}

static void fault_for_name(Frame *frame, const Function *function, const char *name)
{
    fault_add(frame, "'%s' has no %s named '%s'", function->name,
              function->constructs ? "field" : "parameter", name);
    Suggestion suggestion = {.wanted = name};
    for (int p = 0; p < function->parameters.count; p++)
        suggestion_consider(&suggestion, function->parameters.items[p].variable->name);
    fault_suggest(frame, &suggestion);
}

static void fault_for_match(Frame *frame, const Function *function, const Call *call,
                            ArgumentMatch match)
{
    if (match.verdict == UNKNOWN_NAME) {
        fault_for_name(frame, function, call->args.items[match.culprit].name);
        return;
    }
    if (match.verdict == GIVEN_TWICE)
        fault_add(frame, "the argument '%s' of '%s' is given twice",
                  call->args.items[match.culprit].name, function->name);
    else if (match.verdict == MISSING)
        fault_add(frame, "'%s' is given no argument for '%s'", function->name,
                  function->parameters.items[match.culprit].variable->name);
    else
        fault_add(frame, "'%s' takes at most %d argument%s, but is given %d", function->name,
                  match.culprit, match.culprit == 1 ? "" : "s", match.positional);
    fault_help(frame, "it is declared as %s", fault_signature(frame, function));
}

// What `spec` leaves of `actual` for the type parameter inside it, or NULL if that is not known.
static const TypeSpec *part_for_parameter(Inference *in, const TypeSpec *spec, const Fact *actual)
{
    const TypeSpec *part = spec_of_fact(in, actual);
    for (; part && spec->kind == SPEC_ARRAY && part->kind == SPEC_ARRAY; spec = spec->element)
        part = part->element;
    return part;
}

// The elements of an array settle a type parameter. Among plain numbers the wider type wins.
static const Fact *deduce(Frame *frame, const Function *function, int position, const Call *call,
                          const int *sources)
{
    const TypeSpec *deduced = NULL;
    for (int p = 0; p < function->parameters.count; p++) {
        const TypeSpec *spec = function->parameters.items[p].type;
        const TypeSpec *inner = spec;
        while (inner && inner->kind == SPEC_ARRAY)
            inner = inner->element;
        if (!inner || inner->kind != SPEC_PARAMETER || sources[p] == NO_ARGUMENT ||
            strcmp(inner->name, function->type_parameters.items[position]->name) != 0)
            continue;
        const TypeSpec *part =
            part_for_parameter(frame->in, spec, call->args.items[sources[p]].fact);
        if (!part || spec != inner || part->kind != SPEC_NUMBER)
            return spec_as_value(frame->in, part);
        if (!deduced || part->elem > deduced->elem)
            deduced = part;
    }
    return spec_as_value(frame->in, deduced);
}

typedef struct {
    Frame *frame;
    const Function *function;
    const Fact **inputs;
} Binding;

static const Fact *convert_argument(const Binding *binding, const Parameter *parameter,
                                    CallArgument argument)
{
    Frame *frame = binding->frame;
    if (!parameter->type)
        return convert_mode(frame, argument.fact, ACCESS_DEFAULT);
    const Function *function = binding->function;
    const TypeSpec *spec = spec_resolve_for(frame->in, parameter->type, function, binding->inputs);
    bool by_value = spec->fixed && (frame->instance->device || function->kind != FUNCTION_HOST);
    Conversion conversion = {spec, function->constructs ? "field" : "argument",
                             parameter->variable->name, convert_is_shared(argument.source),
                             parameter->variable->may_be_written && !by_value};
    const Expr *call = frame->at;
    frame->at = argument.source ? argument.source : call;
    const Fact *converted = convert_fact(frame, argument.fact, conversion);
    frame->at = call;
    return converted;
}

// An array annotation describes the gathered vector, and any other each of its items.
static const Fact *gather(const Binding *binding, const Parameter *parameter,
                          const CallArgument *args, int count)
{
    Frame *frame = binding->frame;
    bool whole = parameter->type && parameter->type->kind == SPEC_ARRAY;
    const Fact **items = ARENA_ARRAY(frame->in->arena, const Fact *, count);
    for (int k = 0; k < count; k++)
        items[k] = whole ? args[k].fact : convert_argument(binding, parameter, args[k]);
    if (!whole)
        return literal_values(frame, items, count);
    return convert_argument(binding, parameter,
                            (CallArgument){.fact = literal_cell(frame, items, count)});
}

int binding_input_count(const Function *function)
{
    return 1 + function->parameters.count + function->type_parameters.count;
}

const Fact **binding_inputs(Frame *frame, const Fact *closure, const Call *call)
{
    Inference *in = frame->in;
    const Function *function = closure->function;
    int *sources = ARENA_ARRAY(in->arena, int, function->parameters.count);
    ArgumentMatch match = arguments_match(function, arguments_of(call), sources);
    if (match.verdict != MATCHED) {
        fault_for_match(frame, function, call, match);
        return NULL;
    }
    const Fact **inputs = ARENA_ARRAY(in->arena, const Fact *, binding_input_count(function));
    inputs[0] = closure;
    for (int k = 0; k < function->type_parameters.count; k++)
        inputs[1 + function->parameters.count + k] =
            k < call->types.count ? call->types.facts[k]
                                  : deduce(frame, function, k, call, sources);
    Binding binding = {frame, function, inputs};
    bool bound = true;
    for (int p = 0; p < function->parameters.count; p++) {
        const Parameter *parameter = &function->parameters.items[p];
        int source = sources[p];
        const Fact *input = in->none;
        if (parameter->supply != SUPPLY_ARGUMENT)
            input = launch_supplied(frame, parameter, call->grid);
        else if (parameter->variadic && source == NO_ARGUMENT)
            input = gather(&binding, parameter, NULL, 0);
        else if (parameter->variadic)
            input =
                gather(&binding, parameter, call->args.items + source, match.positional - source);
        else if (source != NO_ARGUMENT)
            input = convert_argument(&binding, parameter, call->args.items[source]);
        inputs[p + 1] = input;
        bound = bound && input != in->never;
    }
    return bound ? inputs : NULL;
}
