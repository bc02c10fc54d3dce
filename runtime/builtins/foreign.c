// Calls a C function. The first call finds its code and describes its signature to libffi.
#include "builtins/foreign_symbol.h"
#include "builtins/foreign_values.h"
#include "value/libraries.h"

#include <string.h>

typedef struct {
    __typeof__(ffi_prep_cif) *prepare;
    __typeof__(ffi_call) *call;
    ffi_type *pointer;
    ffi_type *by_elem[ELEM_VALUE + 1];
} Ffi;

static const LibrarySymbol symbols[] = {
    {"ffi_prep_cif", offsetof(Ffi, prepare)},
    {"ffi_call", offsetof(Ffi, call)},
    {"ffi_type_pointer", offsetof(Ffi, pointer)},
    {"ffi_type_uint8", offsetof(Ffi, by_elem[ELEM_BOOL])},
    {"ffi_type_sint8", offsetof(Ffi, by_elem[ELEM_I8])},
    {"ffi_type_uint8", offsetof(Ffi, by_elem[ELEM_U8])},
    {"ffi_type_sint16", offsetof(Ffi, by_elem[ELEM_I16])},
    {"ffi_type_uint16", offsetof(Ffi, by_elem[ELEM_U16])},
    {"ffi_type_sint32", offsetof(Ffi, by_elem[ELEM_I32])},
    {"ffi_type_uint32", offsetof(Ffi, by_elem[ELEM_U32])},
    {"ffi_type_sint64", offsetof(Ffi, by_elem[ELEM_I64])},
    {"ffi_type_uint64", offsetof(Ffi, by_elem[ELEM_U64])},
    {"ffi_type_float", offsetof(Ffi, by_elem[ELEM_F32])},
    {"ffi_type_double", offsetof(Ffi, by_elem[ELEM_F64])},
    {"ffi_type_complex_float", offsetof(Ffi, by_elem[ELEM_C32])},
    {"ffi_type_complex_double", offsetof(Ffi, by_elem[ELEM_C64])},
    {"ffi_type_void", offsetof(Ffi, by_elem[ELEM_VALUE])},
};

static ffi_type *ffi_type_of(const Ffi *ffi, const ForeignType *type)
{
    return type->depth > 0 ? ffi->pointer : ffi->by_elem[type->elem];
}

static Status link_function(Runtime *rt, const ForeignFunction *function)
{
    if (function->refusal)
        return runtime_fail(rt, FOREIGN_REFUSAL, function->builtin.name, function->refusal);
    Ffi ffi;
    void *address;
    TRY(libraries_bind(rt, LIBRARY_FFI, symbols, sizeof symbols / sizeof *symbols, &ffi));
    TRY(foreign_find_symbol(rt, function, &address));
    ForeignLink *link = function->link;
    int count = function->builtin.min_args;
    for (int k = 0; k < count; k++)
        link->parameters[k] = ffi_type_of(&ffi, &function->parameters[k]);
    if (ffi.prepare(&link->interface, FFI_DEFAULT_ABI, (unsigned)count,
                    ffi_type_of(&ffi, &function->result), link->parameters) != FFI_OK)
        return runtime_fail(rt, "libffi does not support the signature of %s",
                            function->builtin.name);
    link->call = ffi.call;
    memcpy((void *)&link->address, (const void *)&address, sizeof address);
    return STATUS_OK;
}

static Status call_linked(const ForeignCall *call, Value *result)
{
    const ForeignFunction *function = call->function;
    TRY(foreign_pass_arguments(call));
    void *slots[MAX_FOREIGN_PARAMETERS];
    for (int k = 0; k < function->builtin.min_args; k++)
        slots[k] = &call->arguments[k].slot;
    ForeignSlot returned;
    function->link->call(&function->link->interface, function->link->address, &returned, slots);
    Value taken = {0};
    TRY(foreign_take_result(call->rt, &function->result, &returned, &taken));
    if (foreign_write_back(call) != STATUS_OK) {
        value_release(call->rt, taken);
        return STATUS_ERROR;
    }
    *result = taken;
    return STATUS_OK;
}

Status foreign_call(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    const ForeignFunction *function = (const ForeignFunction *)self;
    if (!function->link->address)
        TRY(link_function(rt, function));
    ForeignArgument arguments[MAX_FOREIGN_PARAMETERS];
    memset(arguments, 0, (size_t)call->count * sizeof *arguments);
    ForeignCall foreign = {rt, function, call->args, arguments};
    Status status = call_linked(&foreign, call->results);
    foreign_release_arguments(&foreign);
    return status;
}
