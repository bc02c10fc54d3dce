// Fields of records, which are values, and of the host's objects, which are read in place.
#include "specialise/lowering.h"

#include <string.h>

static int field_number(const Sym *base, const char *name)
{
    bool is_record = base->kind == SYM_RECORD;
    int count = is_record                  ? base->member_count
                : base->kind == SYM_OBJECT ? base->type->member_count
                                           : 0;
    for (int n = 0; n < count; n++) {
        if (strcmp(is_record ? base->class_info->fields[n].name : base->type->member_names[n],
                   name) == 0)
            return n;
    }
    return -1;
}

static bool is_stored(const Lowering *lw, const char *name)
{
    for (int n = 0; n < lw->hints->stored_fields.count; n++) {
        if (strcmp(lw->hints->stored_fields.items[n], name) == 0)
            return true;
    }
    return false;
}

static size_t field_byte(int field)
{
    return (size_t)field * sizeof(Field) + offsetof(Field, value);
}

// The number in a field, as Value keeps it: in 64 bits, whatever its type.
static Element number_field(Lowering *lw, const Sym *object, int field)
{
    Kernel *k = lw->k;
    Elem elem = object->type->members[field]->elem;
    Elem stored = elem_is_complex(elem) ? ELEM_C64 : elem_is_real(elem) ? ELEM_F64 : ELEM_I64;
    Node *address = node_with(k, OP_ADD, object->nodes[0],
                              (int64_t)(field_byte(field) + offsetof(Value, real)));
    Node *one = node_int(k, 1);
    const Sym *storage = array_shaped(lw,
                                      (Sym){.kind = SYM_MEMORY,
                                            .elem = stored,
                                            .stored = stored,
                                            .space = SPACE_FIELD,
                                            .array = NO_ARRAY,
                                            .node_count = 1,
                                            .nodes = {address}},
                                      1, &one);
    return (Element){
        .array = storage, .offset = node_whole(k, ELEM_I64, 0), .guard = node_bool(k, true)};
}

const Sym *find_field(Lowering *lw, const Sym *base, const char *name)
{
    int field = field_number(base, name);
    if (field < 0)
        return NULL;
    if (base->kind == SYM_RECORD)
        return base->members[field];
    const Type *type = base->type->members[field];
    if (type->kind == TYPE_NUMBER && is_stored(lw, name)) {
        Element at = number_field(lw, base, field);
        return number_to(lw, load_element(lw, &at), type->elem, NARROW_WRAP);
    }
    const Sym *value = sym_from_value(lw, base->nodes[0], field_byte(field), type,
                                      path_extend(lw, base->path, field));
    if (value->kind == SYM_OPAQUE)
        give_up(lw, "the field '%s' %s", name, value->text);
    return value;
}

static const TypeSpec *declared_type(const Sym *base, int field)
{
    const ClassInfo *info = base->class_info;
    return info && field < info->field_count ? info->fields[field].type : NULL;
}

static void write_object(Lowering *lw, const Sym *object, int field, const Sym *source,
                         const Op *update)
{
    const char *name = object->type->member_names[field];
    const Type *type = object->type->members[field];
    if (type->kind != TYPE_NUMBER || !is_number(source))
        give_up(lw, "it replaces the field '%s', which is not a number", name);
    if (!is_stored(lw, name)) {
        LIST_PUSH(lw->arena, &lw->hints->stored_fields, name);
        retry(lw);
    }
    Element at = number_field(lw, object, field);
    const Sym *value =
        update ? number_op(lw, *update, find_field(lw, object, name), source) : source;
    const TypeSpec *spec = declared_type(object, field);
    bool keeps_type = value->kind == SYM_NUMBER && value->elem == type->elem;
    if (!keeps_type && (!spec || spec->kind != SPEC_NUMBER))
        give_up(lw, "it changes the type of the field '%s'", name);
    // Positions that update one field take turns, which also keeps the rounding of each step.
    if (update && lw->k->rank > 0) {
        lw->k->one_lane = true;
        lw->contract.needs_one_thread = true;
    }
    store_element(lw, &at,
                  keeps_type ? value : coerce(lw, spec, (Operand){.sym = value}, false, ""));
}

const Sym *write_field(Lowering *lw, const Sym *base, const char *name, Operand source,
                       const Expr *compound)
{
    int field = field_number(base, name);
    if (field < 0 && base->kind == SYM_OBJECT && !compound && !lw->frame->on_device)
        give_up(advised(lw, "assign the field once before the loop"), "it adds the field '%s'",
                name);
    if (field < 0)
        fail(lw, "%s has no field '%s'", describe(lw, base), name);
    const Sym *old = find_field(lw, base, name);
    const Sym *value = is_numeric(old) ? literal_for(lw, source, old->elem) : source.sym;
    if (compound && old->kind == SYM_MEMORY &&
        (lw->frame->on_device || updates_in_place(lw, compound, compound->assign.op, old, value))) {
        Indices all = all_indices(old);
        write_indexed(lw, old, &all, value, &compound->assign.op);
        return base;
    }
    if (base->class_info && base->class_info->kind == CLASS_CONSTANT && source.expr)
        fail(lw, "the fields of '%s' are constant; declare it as a 'mutable class'",
             base->class_info->name);
    if (base->kind == SYM_OBJECT) {
        write_object(lw, base, field, value, compound ? &compound->assign.op : NULL);
        return base;
    }
    if (compound)
        value = apply_op(lw, compound->assign.op, compound->assign.undotted, old, value);
    Sym *record = sym_new(lw, *base);
    record->members =
        arena_copy(lw->arena, base->members, (size_t)base->member_count, sizeof(const Sym *));
    const TypeSpec *spec = declared_type(base, field);
    value = spec ? coerce(lw, spec, (Operand){.sym = value}, true, "") : value;
    // With no expression it is the field's own value, of which a part has changed.
    Sym *kept = sym_new(lw, source.expr ? *kept_value(lw, value) : *force(lw, value));
    kept->held = is_local_array(kept) || kept->kind == SYM_RECORD;
    record->members[field] = kept;
    note_change(lw, base);
    return record;
}
