// Objects and instances of classes: short lists of named fields.
#include "memory/pool.h"
#include "value/heap.h"

#include <string.h>

typedef struct {
    Object object;
    HeapLink link;
} ObjectBlock;

enum { FIRST_FIELDS = 4 };

static size_t field_bytes(int count)
{
    return (size_t)count * sizeof(Field);
}

static Status reserve_fields(Runtime *rt, Object *object, int capacity)
{
    Field *fields = pool_allocate(rt->pool, field_bytes(capacity));
    if (!fields)
        return runtime_out_of_memory(rt);
    for (int k = 0; k < object->field_count; k++)
        fields[k] = object->fields[k];
    pool_release(rt->pool, object->fields, field_bytes(object->field_capacity));
    object->fields = fields;
    object->field_capacity = capacity;
    return STATUS_OK;
}

Status object_new(Runtime *rt, const ClassInfo *class_info, Value *object)
{
    ObjectBlock *block = pool_allocate(rt->pool, sizeof *block);
    if (!block)
        return runtime_out_of_memory(rt);
    Object *made = &block->object;
    *made = (Object){.counted = {1}, .link = &block->link, .class_info = class_info};
    int declared = class_info ? class_info->field_count : 0;
    if (declared > 0 && reserve_fields(rt, made, declared) != STATUS_OK) {
        object_free(rt, made);
        return STATUS_ERROR;
    }
    for (int k = 0; k < declared; k++)
        made->fields[k] = (Field){.name = class_info->fields[k].name};
    made->field_count = declared;
    *object = (Value){.kind = VALUE_OBJECT, .object = made};
    heap_enter(rt->heap, made->link, *object);
    return STATUS_OK;
}

void object_free(Runtime *rt, Object *object)
{
    pool_release(rt->pool, object->fields, field_bytes(object->field_capacity));
    pool_release(rt->pool, object, sizeof(ObjectBlock));
}

static int field_position(const Object *object, const char *name)
{
    for (int k = 0; k < object->field_count; k++) {
        const char *other = object->fields[k].name;
        if (other == name || (other[0] == name[0] && strcmp(other, name) == 0))
            return k;
    }
    return -1;
}

Value *object_find(Object *object, const char *name)
{
    int position = field_position(object, name);
    return position < 0 ? NULL : &object->fields[position].value;
}

static Status add_field(Runtime *rt, Object *object, const char *name, Value value)
{
    const ClassInfo *info = object->class_info;
    if (info && info->kind != CLASS_DYNAMIC)
        return runtime_fail(rt, "class '%s' has no field '%s'; only a dynamic class can gain one",
                            info->name, name);
    if (object->field_count == object->field_capacity)
        TRY(reserve_fields(rt, object, 2 * object->field_capacity + FIRST_FIELDS));
    object->fields[object->field_count++] = (Field){name, value_retain(value)};
    return STATUS_OK;
}

// A field whose type is a mutable class, and not a pointer to one, has an instance of its own.
static Status own_field_value(Runtime *rt, const TypeSpec *type, Value value, int depth,
                              Value *owned)
{
    if (!type || type->kind != SPEC_CLASS || type->pointer || value.kind != VALUE_OBJECT ||
        type->class_info->kind != CLASS_MUTABLE) {
        *owned = value_retain(value);
        return STATUS_OK;
    }
    const ClassInfo *info = type->class_info;
    if (depth == MAX_NESTING)
        return runtime_fail(rt, "class '%s' contains itself; declare the field as a pointer, ^%s",
                            info->name, info->name);
    Value copy;
    TRY(object_new(rt, info, &copy));
    for (int k = 0; k < info->field_count; k++) {
        if (own_field_value(rt, info->fields[k].type, value.object->fields[k].value, depth + 1,
                            &copy.object->fields[k].value) != STATUS_OK) {
            value_release(rt, copy);
            return STATUS_ERROR;
        }
    }
    *owned = copy;
    return STATUS_OK;
}

static Status convert_field(Runtime *rt, const ClassInfo *info, int position, Value value,
                            Value *converted)
{
    const ClassField *field = &info->fields[position];
    Value coerced;
    bool shares = !spec_changes_integers(field->type, value);
    if (spec_coerce(rt, field->type, value, shares, &coerced) != STATUS_OK)
        return runtime_fail(rt, "field '%s' of '%s': %s", field->name, info->name, rt->error);
    Status status = own_field_value(rt, field->type, coerced, 0, converted);
    value_release(rt, coerced);
    return status;
}

Status object_set(Runtime *rt, Object *object, const char *name, Value value)
{
    int position = field_position(object, name);
    if (position < 0)
        return add_field(rt, object, name, value);
    const ClassInfo *info = object->class_info;
    Value previous = object->fields[position].value;
    if (info && info->kind == CLASS_CONSTANT && previous.kind != VALUE_NONE)
        return runtime_fail(rt,
                            "field '%s' is constant; declare '%s' as a mutable class to change it",
                            name, info->name);
    if (info && position < info->field_count && info->fields[position].type)
        TRY(convert_field(rt, info, position, value, &value));
    else
        value_retain(value);
    object->fields[position].value = value;
    value_release(rt, previous);
    return STATUS_OK;
}
