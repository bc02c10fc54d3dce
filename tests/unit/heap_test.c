// The lifetimes of values: cycles, long chains, reuse of operands and failed allocations.
#include "suite.h"

#include "memory/pool.h"
#include "value/heap.h"
#include "value/indexing.h"

#include <string.h>

#define MUST(call) ck_assert_int_eq(call, STATUS_OK)

static Runtime *rt;

static void open_runtime(void)
{
    rt = runtime_open(ELEM_F32, 2);
    ck_assert_ptr_nonnull(rt);
}

static void close_runtime(void)
{
    ck_assert_uint_eq(pool_bytes_in_use(rt->pool), 0);
    runtime_close(rt);
}

static Value loose_zeros(Elem elem, int rank, int64_t side)
{
    Array *array = NULL;
    MUST(array_zeros(rt, elem, rank, (int64_t[]){side, side}, &array));
    array->loose = elem_can_be_loose(elem);
    return value_array(array);
}

START_TEST(closing_frees_cycles)
{
    Value object, closure, string;
    Value cells = loose_zeros(ELEM_VALUE, 1, 2);
    MUST(object_new(rt, NULL, &object));
    MUST(closure_new(rt, NULL, "f", 1, &closure));
    MUST(string_new(rt, "held", 4, &string));
    closure.closure->captures[0] = cells;
    array_set(rt, cells.array, 0, object);
    array_set(rt, cells.array, 1, string);
    MUST(object_set(rt, object.object, "f", closure));
    MUST(object_set(rt, object.object, "self", object));
    value_release(rt, object);
    value_release(rt, closure);
    value_release(rt, string);
    ck_assert_uint_gt(pool_bytes_in_use(rt->pool), 0);
    heap_close(rt);
    rt->heap = NULL;
}
END_TEST

START_TEST(a_long_chain_is_freed_without_recursion)
{
    Value head = {.kind = VALUE_NULL};
    bool made = true;
    for (int k = 0; k < 300000 && made; k++) {
        Value node;
        made = object_new(rt, NULL, &node) == STATUS_OK &&
               object_set(rt, node.object, "next", head) == STATUS_OK;
        value_release(rt, head);
        head = node;
    }
    ck_assert(made);
    value_release(rt, head);
}
END_TEST

START_TEST(only_a_dying_and_unshared_operand_is_reused)
{
    Value x = loose_zeros(ELEM_F32, 1, 100);
    Value kept, shared, reused;
    MUST(value_binary(rt, OP_ADD, x, value_int(1), 0, &kept));
    MUST(value_binary(rt, OP_ADD, value_retain(x), value_int(2), 1, &shared));
    value_release(rt, x);
    MUST(value_binary(rt, OP_SUB, value_int(3), x, 2, &reused));
    ck_assert(kept.array != x.array && shared.array != x.array && reused.array == x.array);
    ck_assert(array_get(reused.array, 99).real == 3);
    ck_assert_int_eq(rt->stats.arrays_allocated, 3);
    ck_assert_int_eq(rt->stats.peak_bytes, 1200);
    value_release(rt, x);
    value_release(rt, kept);
    value_release(rt, shared);
    value_release(rt, reused);
}
END_TEST

static const TypeSpec text_type = {.kind = SPEC_STRING};
static const TypeSpec texts_type = {.kind = SPEC_ARRAY, .rank = 1, .element = &text_type};

enum { MATRIX, LIST, CELLS, TEXT, OBJECT, INPUT_COUNT };
enum { OPERATION_COUNT = 11 };

// Each allocates more than once.
static Status run_operation(int which, const Value *inputs, Value *result)
{
    Value matrix = inputs[MATRIX];
    Value half = value_real(ELEM_F32, 0.5);
    Index lists[] = {{.value = inputs[LIST]}, {.value = inputs[LIST]}};
    switch (which) {
    case 0:
        return value_binary(rt, OP_ADD, matrix, half, 0, result);
    case 1:
        return value_multiply_add(rt, (MultiplyAdd){true, true, true, false}, matrix, matrix, half,
                                  0, result);
    case 2:
        return value_index(rt, matrix, ACCESS_SAFE, lists, 2, result);
    case 3:
        return value_store(rt, matrix, ACCESS_SAFE, lists, 2, matrix);
    case 4:
        return value_update(rt, matrix, ACCESS_CLAMPED, lists, 2, OP_ADD, false, half, result);
    case 5:
        return value_unary(rt, OP_NEG, inputs[CELLS], 0, result);
    case 6:
        return value_index(rt, inputs[TEXT], ACCESS_SAFE, lists, 1, result);
    case 7:
        return value_stack(rt, (Value[]){matrix, matrix}, 2, result);
    case 8:
        return spec_construct(rt, &texts_type, (Value[]){value_int(3)}, 1, result);
    case 9:
        return spec_construct(rt, &(TypeSpec){.kind = SPEC_NUMBER, .elem = ELEM_F64},
                              &inputs[CELLS], 1, result);
    default:
        TRY(object_set(rt, inputs[OBJECT].object, "field", matrix));
        return closure_new(rt, NULL, "f", 2, result);
    }
}

START_TEST(a_failed_allocation_is_reported_and_leaks_nothing)
{
    int failures = 0;
    for (Status status = STATUS_ERROR; status != STATUS_OK; failures += status != STATUS_OK) {
        Value inputs[INPUT_COUNT] = {loose_zeros(ELEM_I16, 2, 9), loose_zeros(ELEM_I32, 1, 9)};
        array_set(rt, inputs[LIST].array, 4, value_int(20));
        MUST(value_cell(rt, inputs, 2, &inputs[CELLS]));
        MUST(string_new(rt, "text", 4, &inputs[TEXT]));
        MUST(object_new(rt, NULL, &inputs[OBJECT]));
        Value result = {0};
        pool_fail_at(rt->pool, failures + 1);
        status = run_operation(_i, inputs, &result);
        pool_fail_at(rt->pool, 0);
        ck_assert(status == STATUS_OK || strstr(rt->error, "out of memory"));
        ck_assert(status == STATUS_OK || result.kind == VALUE_NONE);
        value_release(rt, result);
        for (int k = 0; k < INPUT_COUNT; k++)
            value_release(rt, inputs[k]);
        ck_assert_uint_eq(pool_bytes_in_use(rt->pool), 0);
    }
    ck_assert_int_ge(failures, 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("heap");
    TCase *cases = tcase_create("heap");
    tcase_set_timeout(cases, 120);
    tcase_add_checked_fixture(cases, open_runtime, close_runtime);
    tcase_add_test(cases, closing_frees_cycles);
    tcase_add_test(cases, a_long_chain_is_freed_without_recursion);
    tcase_add_test(cases, only_a_dying_and_unshared_operand_is_reused);
    tcase_add_loop_test(cases, a_failed_allocation_is_reported_and_leaks_nothing, 0,
                        OPERATION_COUNT);
    suite_add_tcase(suite, cases);
    return suite;
}
