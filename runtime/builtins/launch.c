// Built-ins for kernels. The interpreter runs one position at a time, so here an atomic update is
// a plain one.
#include "builtins/arguments.h"
#include "builtins/groups.h"
#include "schedule/grid.h"
#include "value/indexing.h"

#include <math.h>

static Status call_block_size(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    Value last = call->args[call->count - 1];
    if (call->count == 2 && call->args[0].kind != VALUE_CLOSURE)
        return argument_fail(rt, self, "a kernel as the first of two arguments", call->args[0]);
    Sizes wanted;
    int64_t block[MAX_RANK];
    TRY(argument_sizes(rt, self, &last, 1, &wanted));
    grid_fit_block(wanted.extents, wanted.rank, block);
    if (last.kind == VALUE_ARRAY)
        return result_integers(rt, call, block, wanted.rank);
    call->results[0] = value_int((int32_t)block[0]);
    return STATUS_OK;
}

// The element that an atomic function updates.
typedef struct {
    Value array;
    AccessMode mode;
    int count;
    Index indices[MAX_RANK];
    Value old;
} Target;

// A plain store ignores a remapping mode, so the indices are remapped here.
static void remap_target(Target *target)
{
    const Array *array = target->array.array;
    for (int axis = 0; axis < target->count && array->count > 0; axis++) {
        Value *index = &target->indices[axis].value;
        double real = trunc(number_convert(*index, ELEM_F64, NARROW_SATURATE).real);
        int64_t extent = target->count == 1 ? array->count : array_size(array, axis);
        if (real >= INT32_MIN && real <= INT32_MAX)
            *index = value_integer(ELEM_I64, access_remap(target->mode, (int64_t)real, extent));
    }
}

// Reads `(array, index..., operand...)` and fetches the element's value.
static Status find_target(Runtime *rt, const Builtin *self, const BuiltinCall *call, int operands,
                          Target *target)
{
    target->array = call->args[0];
    if (target->array.kind != VALUE_ARRAY || target->array.array->elem == ELEM_VALUE)
        return argument_fail(rt, self, "an array of numbers first, and then the index",
                             target->array);
    for (int i = call->count - operands; i < call->count; i++)
        if (call->args[i].kind != VALUE_NUMBER)
            return argument_fail(rt, self, "a number to update the element with", call->args[i]);

    NumberList position;
    TRY(argument_list(rt, self, "an index", call->args + 1, call->count - 1 - operands, &position));
    target->count = position.count;
    for (int axis = 0; axis < position.count; axis++)
        target->indices[axis] = (Index){.kind = INDEX_VALUE, .value = position.items[axis]};
    target->mode = target->array.mode;
    if (target->mode == ACCESS_DEFAULT)
        target->mode = rt->device_depth > 0 ? ACCESS_SAFE : ACCESS_CHECKED;
    if (access_remaps(target->mode))
        remap_target(target);

    TRY(value_index(rt, target->array, target->mode, target->indices, target->count, &target->old));
    if (target->old.kind == VALUE_NUMBER)
        return STATUS_OK;
    value_release(rt, target->old);
    return argument_fail(rt, self, "one index for each axis of the array", target->array);
}

// Stores the last argument if `stores`, and returns the old value.
static Status finish_exchange(Runtime *rt, BuiltinCall *call, const Target *target, bool stores)
{
    if (stores)
        TRY(value_store(rt, target->array, target->mode, target->indices, target->count,
                        call->args[call->count - 1]));
    call->results[0] = target->old;
    return STATUS_OK;
}

static Status call_atomic_add(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    Target target;
    TRY(find_target(rt, self, call, 1, &target));
    return value_update(rt, target.array, target.mode, target.indices, target.count, OP_ADD, false,
                        call->args[call->count - 1], call->results);
}

static Status call_atomic_exchange(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    Target target;
    TRY(find_target(rt, self, call, 1, &target));
    return finish_exchange(rt, call, &target, true);
}

static bool same_real(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

// Hardware compares bits, so NaN matches itself and 0 does not match -0.
static bool same_bits(Value a, Value b)
{
    if (elem_is_integer(a.elem))
        return a.integer == b.integer;
    return same_real(a.real, b.real) && (elem_is_real(a.elem) || same_real(a.imag, b.imag));
}

static Status call_atomic_cas(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    Target target = {0};
    TRY(find_target(rt, self, call, 2, &target));
    Value expected = number_convert(call->args[call->count - 2], target.old.elem, NARROW_SATURATE);
    return finish_exchange(rt, call, &target, same_bits(target.old, expected));
}

enum {
    LAUNCH_FLAGS = BUILTIN_INTRINSIC | BUILTIN_DEVICE | BUILTIN_WRITES,
    SHARED_FLAGS = BUILTIN_INTRINSIC | BUILTIN_DEVICE,
    ATOMIC_FLAGS = BUILTIN_DEVICE | BUILTIN_WRITES,
};

static const Builtin table[] = {
    BUILTIN("parallel_do", 2, ANY_COUNT, LAUNCH_FLAGS, NULL,
            "parallel_do(grid, ..., kernel), parallel_do([grid, block], ..., kernel)\n"
            "Runs the kernel at every position of the grid, and returns its outputs."),
    BUILTIN("serial_do", 2, ANY_COUNT, LAUNCH_FLAGS, NULL,
            "serial_do(grid, ..., kernel)\nRuns the kernel one position at a time, in row-major "
            "order."),
    BUILTIN("shared", 1, ANY_COUNT, SHARED_FLAGS, NULL,
            "shared(n), shared(rows, columns, ...), shared(sizes)\n"
            "In a kernel, an uninitialised array that the threads of one block share."),
    BUILTIN("shared_zeros", 1, ANY_COUNT, SHARED_FLAGS, NULL,
            "shared_zeros(n), shared_zeros(rows, columns, ...), shared_zeros(sizes)\n"
            "The same as `shared`, filled with zeros."),
    BUILTIN("max_block_size", 1, 2, BUILTIN_PURE, call_block_size,
            "max_block_size(wanted), max_block_size(kernel, wanted)\n"
            "The largest block of at most 1024 threads that divides `wanted` on each axis."),
    BUILTIN(
        "opt_block_size", 1, 2, BUILTIN_PURE, call_block_size,
        "opt_block_size(wanted), opt_block_size(kernel, wanted)\nThe same as `max_block_size`."),
    BUILTIN("atomic_add", 3, ANY_COUNT, ATOMIC_FLAGS, call_atomic_add,
            "atomic_add(array, index, ..., value)\n"
            "Adds to one element in a single step, and returns its old value. The index is numbers "
            "or a position vector, and follows the array's access mode."),
    BUILTIN("atomic_exchange", 3, ANY_COUNT, ATOMIC_FLAGS, call_atomic_exchange,
            "atomic_exchange(array, index, ..., value)\n"
            "Replaces one element in a single step, and returns its old value."),
    BUILTIN(
        "atomic_cas", 4, ANY_COUNT, ATOMIC_FLAGS, call_atomic_cas,
        "atomic_cas(array, index, ..., expected, desired)\n"
        "Stores `desired` if the element has the bits of `expected`, and returns its old value."),
};

DEFINE_GROUP(launch_builtins, "Kernels", table);
