// An array that has the right elements is passed where it lies; any other goes through a copy.
#include "builtins/foreign_values.h"

#include "value/arithmetic.h"
#include "value/number_text.h"
#include "value/type_spec.h"

#include <string.h>

enum { HANDLE_TYPE, HANDLE_ADDRESS, HANDLE_FIELDS };

static const TypeSpec string_spec = {.kind = SPEC_STRING};
static const TypeSpec address_spec = {.kind = SPEC_NUMBER, .elem = ELEM_U64};
static const ClassField handle_fields[HANDLE_FIELDS] = {{"type", &string_spec},
                                                        {"address", &address_spec}};
const ClassInfo foreign_handle_class = {"c_pointer", CLASS_CONSTANT, HANDLE_FIELDS, handle_fields};

// NULL unless the value is a handle.
static const char *handle_type(Value value)
{
    if (value.kind != VALUE_OBJECT || value.object->class_info != &foreign_handle_class)
        return NULL;
    return value.object->fields[HANDLE_TYPE].value.string->text;
}

// A pointer type, whose text is the first `length` bytes of `canonical`.
typedef struct {
    ForeignType type;
    size_t length;
} Pointer;

static Pointer pointer_itself(const ForeignType *type)
{
    return (Pointer){*type, strlen(type->canonical)};
}

// What a pointer to a pointer points to.
static Pointer pointer_within(const ForeignType *type)
{
    Pointer inner = {*type, strlen(type->canonical) - 1};
    inner.type.depth--;
    inner.type.flags &= FOREIGN_VOID | FOREIGN_CHAR;
    if (inner.type.depth == 1 && (type->flags & FOREIGN_CONST_BASE))
        inner.type.flags |= FOREIGN_CONST;
    return inner;
}

static bool is_void_pointer(const ForeignType *type)
{
    return type->depth == 1 && (type->flags & FOREIGN_VOID);
}

static bool takes_text(const ForeignType *type)
{
    return is_void_pointer(type) ||
           (type->depth == 1 && (type->elem == ELEM_I8 || type->elem == ELEM_U8));
}

static Status take_pointer(Runtime *rt, Pointer pointer, const void *address, Value *result)
{
    *result = (Value){.kind = VALUE_NULL};
    if (!address)
        return STATUS_OK;
    if (foreign_is_text(&pointer.type))
        return string_new(rt, address, (int64_t)strlen(address), result);
    Value type;
    TRY(string_new(rt, pointer.type.canonical, (int64_t)pointer.length, &type));
    if (object_new(rt, &foreign_handle_class, result) != STATUS_OK) {
        value_release(rt, type);
        return STATUS_ERROR;
    }
    result->object->fields[HANDLE_TYPE].value = type;
    result->object->fields[HANDLE_ADDRESS].value = value_integer(ELEM_U64, (intptr_t)address);
    return STATUS_OK;
}

Status foreign_take_result(Runtime *rt, const ForeignType *type, const ForeignSlot *slot,
                           Value *result)
{
    if (type->depth > 0)
        return take_pointer(rt, pointer_itself(type), slot->pointer, result);
    if (elem_is_integer(type->elem))
        *result = value_integer(type->elem, (int64_t)slot->word);
    else if (type->elem != ELEM_VALUE)
        *result = element_load(slot, type->elem, 0);
    return STATUS_OK;
}

// The pointers that need no copy: null, a handle of the right type, and text that is only read.
static bool plain_pointer(Pointer pointer, Value value, void **address)
{
    const ForeignType *type = &pointer.type;
    const char *held = handle_type(value);
    if (held) {
        *address = (void *)(intptr_t)value.object->fields[HANDLE_ADDRESS].value.integer;
        return is_void_pointer(type) || strcmp(held, "void *") == 0 ||
               (strlen(held) == pointer.length &&
                strncmp(held, type->canonical, pointer.length) == 0);
    }
    if (value.kind == VALUE_STRING) {
        *address = value.string->text;
        return takes_text(type) && !foreign_is_written(type);
    }
    *address = NULL;
    return (value.kind == VALUE_NULL || value.kind == VALUE_NONE) &&
           !(type->flags & FOREIGN_NONNULL);
}

static Status fail_value(const ForeignCall *call, int k, const char *wanted, Value given)
{
    TypeText found = value_describe(call->rt, given);
    if (given.kind == VALUE_NUMBER)
        snprintf(found.text, sizeof found.text, "%s", number_text(given).text);
    else if (handle_type(given))
        snprintf(found.text, sizeof found.text, "a handle of type '%s'", handle_type(given));
    return runtime_fail(call->rt, "argument %d of %s, '%s', needs %s, but got %s", k + 1,
                        call->function->builtin.name, call->function->parameters[k].written, wanted,
                        found.text);
}

static Status fail_argument(const ForeignCall *call, int k, const char *wanted)
{
    return fail_value(call, k, wanted, call->values[k]);
}

static Status store_number(const ForeignCall *call, int k, Elem elem, NumberSlot *slot)
{
    Value number = call->values[k];
    // The language has no characters, so a string of one byte stands for one.
    if (number.kind == VALUE_STRING && number.string->length == 1 && elem_is_integer(elem))
        number = value_integer(ELEM_U8, (unsigned char)number.string->text[0]);
    if (number.kind != VALUE_NUMBER)
        return fail_argument(call, k, "a number");
    if (elem_is_complex(number.elem) && !elem_is_complex(elem))
        return fail_argument(call, k, "a real number");
    if (elem == ELEM_BOOL)
        number = value_bool(number_is_true(number));
    bool byte =
        (call->function->parameters[k].flags & FOREIGN_CHAR) && number_fits(number, ELEM_U8);
    if (!byte && !number_fits(number, elem))
        return fail_argument(call, k, "a number that this type can hold");
    element_store(slot, 0, number_convert(number, elem, NARROW_WRAP));
    return STATUS_OK;
}

// The elements that C is to see.
static Elem passed_elem(const ForeignType *type, Elem held)
{
    if (type->flags & FOREIGN_VOID)
        return held == ELEM_BOOL ? ELEM_U8 : held;
    if ((type->flags & FOREIGN_CHAR) && (held == ELEM_I8 || held == ELEM_U8))
        return held;
    bool pairs = (type->flags & FOREIGN_PAIRS) && elem_is_real(type->elem) && elem_is_complex(held);
    return pairs ? elem_complex_of(type->elem) : type->elem;
}

static bool takes_numbers(const ForeignType *type)
{
    return is_void_pointer(type) || (type->depth == 1 && type->elem != ELEM_VALUE);
}

static bool is_number_array(Value value)
{
    return value.kind == VALUE_ARRAY && value.array->elem != ELEM_VALUE;
}

Elem foreign_stored_elem(const ForeignType *type, Elem held)
{
    return type->depth == 1 && type->elem != ELEM_VALUE ? passed_elem(type, held) : held;
}

// As a store would, so that `[0, 0]` can receive reals.
static Status widen_for_stores(Runtime *rt, const ForeignType *type, Value value)
{
    if (!foreign_is_written(type) || !is_number_array(value) || !value.array->loose)
        return STATUS_OK;
    Elem held = value.array->elem;
    return array_widen(rt, value.array, elem_widened(held, foreign_stored_elem(type, held)));
}

// An array that is passed twice is one array to C too.
static Status converted_copy(const ForeignCall *call, int k, Elem elem, Value *copy)
{
    const Array *array = call->values[k].array;
    for (int earlier = 0; earlier < k; earlier++) {
        Value value = call->values[earlier];
        Value made = call->arguments[earlier].copy;
        if (value.kind == VALUE_ARRAY && value.array == array && value_elem(made) == elem) {
            *copy = value_retain(made);
            return STATUS_OK;
        }
    }
    Array *converted;
    TRY(array_convert(call->rt, array, elem, &converted));
    *copy = value_array(converted);
    return STATUS_OK;
}

static Status check_length(const ForeignCall *call, int k, int64_t count)
{
    int64_t least = call->function->parameters[k].least;
    if (count >= least)
        return STATUS_OK;
    char wanted[TYPE_TEXT_CAPACITY];
    snprintf(wanted, sizeof wanted, "at least %lld elements", (long long)least);
    return fail_argument(call, k, wanted);
}

static Status pass_array(const ForeignCall *call, int k)
{
    const ForeignType *type = &call->function->parameters[k];
    ForeignArgument *argument = &call->arguments[k];
    const Array *array = call->values[k].array;
    Elem elem = passed_elem(type, array->elem);
    if (elem_is_complex(array->elem) && !elem_is_complex(elem))
        return fail_argument(call, k, "an array of real numbers");
    bool pairs = elem_is_complex(elem) && elem_is_real(type->elem);
    TRY(check_length(call, k, pairs ? 2 * array->count : array->count));
    if (elem != array->elem) {
        TRY(converted_copy(call, k, elem, &argument->copy));
        array = argument->copy.array;
    }
    argument->slot.pointer = array->data;
    return STATUS_OK;
}

// C may write to the text of a `char **`, which other holders of a string must not see.
static Status unshare_strings(Runtime *rt, Array *cells)
{
    for (int64_t i = 0; i < cells->count; i++) {
        Value cell = array_get(cells, i);
        if (cell.kind != VALUE_STRING || cell.counted->references == 1)
            continue;
        TRY(string_new(rt, cell.string->text, cell.string->length, &cell));
        array_set(rt, cells, i, cell);
        value_release(rt, cell);
    }
    return STATUS_OK;
}

static Status pass_cells(const ForeignCall *call, int k)
{
    _Static_assert(sizeof(void *) == sizeof(uint64_t), "pointers are kept as 64-bit integers");
    Array *cells = call->values[k].array;
    TRY(check_length(call, k, cells->count));
    Array *table;
    TRY(array_new(call->rt, ELEM_U64, cells->rank, cells->extents, &table));
    call->arguments[k].copy = value_array(table);
    call->arguments[k].slot.pointer = table->data;
    Pointer inner = pointer_within(&call->function->parameters[k]);
    if (foreign_is_text(&inner.type) && foreign_is_written(&inner.type)) {
        TRY(unshare_strings(call->rt, cells));
        inner.type.flags |= FOREIGN_CONST;
    }
    for (int64_t i = 0; i < cells->count; i++)
        if (!plain_pointer(inner, array_get(cells, i), (void **)table->data + i))
            return fail_value(call, k, "cells that hold null or pointers of its type",
                              array_get(cells, i));
    return STATUS_OK;
}

// Fortran passes every number by its address, and BLAS a complex factor as `const void *`.
static bool takes_by_address(const ForeignType *type, Value value)
{
    if (value.kind != VALUE_NUMBER || !takes_numbers(type) || foreign_is_written(type))
        return false;
    return is_void_pointer(type) ? elem_is_complex(value.elem) : !takes_text(type);
}

static const char *wanted_for(const ForeignType *type)
{
    if (type->depth > 1)
        return "a cell array, such as 'cell(1)' to receive a pointer";
    if (!takes_numbers(type))
        return "a handle of that type, which a C function has returned";
    if (foreign_is_written(type))
        return "an array, which may have one element to receive a number";
    return takes_text(type) ? "a string or an array" : "an array";
}

static Status pass_pointer(const ForeignCall *call, int k)
{
    const ForeignType *type = &call->function->parameters[k];
    ForeignArgument *argument = &call->arguments[k];
    Value value = call->values[k];
    if (value.kind == VALUE_STRING && takes_text(type))
        TRY(check_length(call, k, value.string->length + 1));
    if (plain_pointer(pointer_itself(type), value, &argument->slot.pointer))
        return STATUS_OK;
    if (is_number_array(value) && takes_numbers(type))
        return pass_array(call, k);
    if (value.kind == VALUE_ARRAY && !is_number_array(value) && type->depth > 1)
        return pass_cells(call, k);
    // Strings never change, but many headers leave out the `const`.
    if (value.kind == VALUE_STRING && foreign_is_text(type)) {
        TRY(string_new(call->rt, value.string->text, value.string->length, &argument->copy));
        argument->slot.pointer = argument->copy.string->text;
        return STATUS_OK;
    }
    if (takes_by_address(type, value)) {
        TRY(check_length(call, k, 1));
        argument->slot.pointer = &argument->pointee;
        return store_number(call, k, passed_elem(type, value.elem), &argument->pointee);
    }
    return fail_argument(call, k, wanted_for(type));
}

Status foreign_pass_arguments(const ForeignCall *call)
{
    const ForeignType *types = call->function->parameters;
    int count = call->function->builtin.min_args;
    // Widening moves the elements, so it comes before any address is taken.
    for (int k = 0; k < count; k++)
        TRY(widen_for_stores(call->rt, &types[k], call->values[k]));
    for (int k = 0; k < count; k++)
        TRY(types[k].depth > 0
                ? pass_pointer(call, k)
                : store_number(call, k, types[k].elem, &call->arguments[k].slot.number));
    return STATUS_OK;
}

// C may have moved the pointers about, so all are read before any cell lets go of its string.
static Status write_back_cells(Runtime *rt, Pointer inner, const Array *table, Array *cells)
{
    Array *taken;
    TRY(array_new(rt, ELEM_VALUE, cells->rank, cells->extents, &taken));
    Status status = STATUS_OK;
    for (int64_t i = 0; i < cells->count && status == STATUS_OK; i++)
        status = take_pointer(rt, inner, ((void **)table->data)[i], (Value *)taken->data + i);
    if (status == STATUS_OK)
        array_copy_into(rt, cells, 0, taken, NARROW_SATURATE);
    value_release(rt, value_array(taken));
    return status;
}

Status foreign_write_back(const ForeignCall *call)
{
    for (int k = 0; k < call->function->builtin.min_args; k++) {
        const ForeignType *type = &call->function->parameters[k];
        Value copy = call->arguments[k].copy;
        if (copy.kind != VALUE_ARRAY || !foreign_is_written(type))
            continue;
        if (type->depth > 1)
            TRY(write_back_cells(call->rt, pointer_within(type), copy.array,
                                 call->values[k].array));
        else
            array_copy_into(call->rt, call->values[k].array, 0, copy.array, NARROW_SATURATE);
    }
    return STATUS_OK;
}

void foreign_release_arguments(const ForeignCall *call)
{
    for (int k = 0; k < call->function->builtin.min_args; k++)
        value_release(call->rt, call->arguments[k].copy);
}
