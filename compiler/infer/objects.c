// Fields of objects, and the built-in constructors of classes.
#include "infer/rules.h"

#include <string.h>

static const ClassField *declared_field(const ClassInfo *class_info, const char *name)
{
    for (int k = 0; class_info && k < class_info->field_count; k++) {
        if (strcmp(class_info->fields[k].name, name) == 0)
            return &class_info->fields[k];
    }
    return NULL;
}

static bool gains_fields(const Fact *base)
{
    return base->kind == FACT_OBJECT &&
           (!base->class_info || base->class_info->kind == CLASS_DYNAMIC);
}

static const Fact *fault_for_field(Frame *frame, const Fact *base, const char *name)
{
    fault_add(frame, "%s has no field '%s'", fault_describe(frame, base), name);
    Suggestion suggestion = {.wanted = name};
    for (int k = 0; base->class_info && k < base->class_info->field_count; k++)
        suggestion_consider(&suggestion, base->class_info->fields[k].name);
    return fault_suggest(frame, &suggestion);
}

Truth field_exists(Frame *frame, const Fact *base, const char *name)
{
    if (declared_field(base->class_info, name))
        return TRUTH_ALWAYS;
    if (gains_fields(base) && site_field(frame, base->site, name) != frame->in->never)
        return TRUTH_MAYBE;
    return base->kind == FACT_ANY ? TRUTH_MAYBE : TRUTH_NEVER;
}

static const Fact *read_rule(Frame *frame, Operands operands)
{
    const Fact *base = operands.facts[0];
    const char *name = operands.context;
    const ClassField *field = declared_field(base->class_info, name);
    if (base->kind == FACT_ANY)
        return base;
    if (!field && !gains_fields(base))
        return fault_for_field(frame, base, name);
    const Fact *fact = site_field(frame, base->site, name);
    return field && fact == frame->in->any ? spec_admits(frame, field->type) : fact;
}

const Fact *field_read(Frame *frame, const Fact *base, const char *name)
{
    return rule_apply(frame, read_rule, (Operands){&base, 1, name});
}

static const Fact *convert_field_rule(Frame *frame, Operands operands)
{
    const ClassField *field = operands.context;
    const Fact *value = operands.facts[0];
    bool changes_integers = field->type->kind == SPEC_ARRAY &&
                            elem_is_integer(spec_element(field->type)) &&
                            value->elem != spec_element(field->type);
    return convert_fact(
        frame, value,
        (Conversion){field->type, "field", field->name, TRUTH_ALWAYS, !changes_integers});
}

static const Fact *convert_field(Frame *frame, const ClassField *field, const Fact *value)
{
    return field->type ? rule_apply(frame, convert_field_rule, (Operands){&value, 1, field})
                       : value;
}

typedef struct {
    const char *name;
    const Fact *value;
} FieldStore;

static const Fact *store_rule(Frame *frame, Operands operands)
{
    const FieldStore *store = operands.context;
    const Fact *base = operands.facts[0];
    const Fact *value = store->value;
    const ClassField *field = declared_field(base->class_info, store->name);
    if (base->kind == FACT_ANY)
        return site_escape(frame->in, value);
    if (!field && !gains_fields(base))
        return fault_for_field(frame, base, store->name);
    if (field && base->class_info->kind == CLASS_CONSTANT) {
        fault_add(frame, "the field '%s' is constant", store->name);
        return fault_help(frame, "declare '%s' as a mutable class to change it",
                          base->class_info->name);
    }
    if (field)
        value = convert_field(frame, field, value);
    if (value != frame->in->never)
        site_set_field(frame->in, base->site, store->name, value);
    return frame->in->none;
}

void field_store(Frame *frame, const Fact *base, const char *name, const Fact *value)
{
    rule_apply(frame, store_rule, (Operands){&base, 1, &(FieldStore){name, value}});
}

static const Fact *object_at(Inference *in, const ClassInfo *class_info, HeapSite *site)
{
    return fact_intern(in, &(Fact){.kind = FACT_OBJECT, .class_info = class_info, .site = site});
}

const Fact *object_made(Frame *frame)
{
    return object_at(frame->in, NULL, site_at(frame->in, frame->at, frame->instance));
}

const Fact *object_unknown(Inference *in, const ClassInfo *class_info)
{
    const Fact *object = object_at(in, class_info, site_at(in, NULL, class_info));
    site_escape(in, object);
    return object;
}

// Instances whose fields have like outlines share a site. Fields that refer to objects do not
// count, or a list would need a site for each of its lengths.
static const Fact *instance_with(Inference *in, const ClassInfo *class_info,
                                 const Fact *const *fields)
{
    const Fact **outlines = ARENA_ARRAY(in->arena, const Fact *, class_info->field_count);
    for (int k = 0; k < class_info->field_count; k++) {
        bool distinctive = fact_is_numeric(fields[k]) || fields[k]->kind == FACT_FUNCTION;
        outlines[k] = distinctive ? fields[k]->outline : in->none;
    }
    HeapSite *site = site_at(in, fact_tuple(in, outlines, class_info->field_count), class_info);
    for (int k = 0; k < class_info->field_count; k++)
        site_set_field(in, site, class_info->fields[k].name, fields[k]);
    return object_at(in, class_info, site);
}

const Fact *object_constructed(Frame *frame)
{
    const ClassInfo *class_info = frame->function->constructs;
    const Fact **fields = ARENA_ARRAY(frame->in->arena, const Fact *, class_info->field_count);
    bool reporting = frame->reporting;
    frame->reporting = false; // The call has checked the arguments.
    for (int k = 0; k < class_info->field_count; k++)
        fields[k] =
            convert_field(frame, &class_info->fields[k], frame->instance->parameters->members[k]);
    frame->reporting = reporting;
    return instance_with(frame->in, class_info, fields);
}

const Fact *object_blank(Frame *frame, const ClassInfo *class_info)
{
    Inference *in = frame->in;
    const Fact *blank = pair_map_get(&in->blanks, class_info, NULL);
    if (blank)
        return blank;
    // A class that contains itself cannot be made.
    pair_map_put(in->arena, &in->blanks, class_info, NULL, (void *)in->never);
    const Fact **fields = ARENA_ARRAY(in->arena, const Fact *, class_info->field_count);
    for (int k = 0; k < class_info->field_count; k++)
        fields[k] = spec_blank(frame, class_info->fields[k].type);
    blank = instance_with(in, class_info, fields);
    pair_map_put(in->arena, &in->blanks, class_info, NULL, (void *)blank);
    return blank;
}
