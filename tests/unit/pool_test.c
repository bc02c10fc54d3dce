// The pool: alignment, reuse, its bounds and injected failure.
#include "suite.h"

#include "memory/parallel.h"
#include "memory/pool.h"
#include "memory/system_limit.h"

#include <stdbool.h>
#include <string.h>

static const size_t megabyte = 1 << 20;
static Pool *pool;

static void open_pool(void)
{
    pool = pool_open(2);
    ck_assert_ptr_nonnull(pool);
}

static void close_pool(void)
{
    ck_assert_uint_eq(pool_bytes_in_use(pool), 0);
    pool_close(pool);
}

static bool holds_only(const char *block, char byte, size_t bytes)
{
    return bytes == 0 || (block[0] == byte && memcmp(block, block + 1, bytes - 1) == 0);
}

START_TEST(blocks_are_aligned_disjoint_and_zeroed_again)
{
    for (size_t power = 1; power <= 4 * megabyte; power *= 2) {
        for (size_t bytes = power - 1; bytes <= power + 1; bytes++) {
            char *first = pool_allocate(pool, bytes);
            char *second = pool_allocate_zeroed(pool, bytes);
            ck_assert_uint_eq(((uintptr_t)first | (uintptr_t)second) % POOL_ALIGNMENT, 0);
            memset(first, 1, bytes);
            ck_assert(holds_only(second, 0, bytes));
            memset(second, 2, bytes);
            ck_assert(holds_only(first, 1, bytes));
            pool_release(pool, first, bytes);
            pool_release(pool, second, bytes);
        }
    }
}
END_TEST

START_TEST(a_kept_block_is_reused)
{
    size_t bytes = _i == 0 ? 100 : 5 * megabyte;
    void *block = pool_allocate(pool, bytes);
    pool_release(pool, block, bytes);
    bool kept = pool_bytes_kept(pool) >= bytes; // Not under AddressSanitizer.
    void *next = pool_allocate(pool, bytes - 8);
    ck_assert(next == block || !kept);
    ck_assert_uint_eq(pool_bytes_kept(pool), 0);
    pool_release(pool, next, bytes - 8);
    pool_trim(pool);
    ck_assert_uint_eq(pool_bytes_kept(pool), 0);
}
END_TEST

START_TEST(growing_requests_do_not_pile_up)
{
    for (size_t bytes = 2 * megabyte; bytes < 128 * megabyte; bytes += 3 * megabyte)
        pool_release(pool, pool_allocate(pool, bytes), bytes);
    ck_assert_uint_le(pool_bytes_kept(pool), 256 * megabyte);
}
END_TEST

START_TEST(kept_blocks_give_way_at_the_limit)
{
    pool_set_limit(pool, 20 * megabyte);
    pool_release(pool, pool_allocate(pool, 8 * megabyte), 8 * megabyte);
    void *block = pool_allocate(pool, 16 * megabyte);
    ck_assert_ptr_nonnull(block);
    ck_assert_uint_eq(pool_bytes_kept(pool), 0);
    ck_assert_ptr_null(pool_allocate(pool, 8 * megabyte));
    pool_release(pool, block, 16 * megabyte);
}
END_TEST

START_TEST(more_than_the_system_has_is_refused)
{
    ck_assert_ptr_null(pool_allocate(pool, system_memory_limit()));
    ck_assert_ptr_null(pool_allocate_zeroed(pool, SIZE_MAX));
}
END_TEST

START_TEST(only_the_chosen_allocation_fails)
{
    pool_fail_at(pool, 2);
    for (int nth = 1; nth <= 3; nth++) {
        void *block = pool_allocate(pool, 10);
        ck_assert_int_eq(block == NULL, nth == 2);
        pool_release(pool, block, 10);
    }
}
END_TEST

START_TEST(threads_copy_every_byte_and_no_more)
{
    size_t bytes = 3 * megabyte + 3;
    char *source = memset(pool_allocate(pool, bytes + 1), 7, bytes + 1);
    char *target = pool_allocate_zeroed(pool, bytes + 1);
    parallel_copy(3, target, source, bytes);
    ck_assert(holds_only(target, 7, bytes));
    ck_assert_int_eq(target[bytes], 0);
    pool_release(pool, source, bytes + 1);
    pool_release(pool, target, bytes + 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pool");
    TCase *cases = tcase_create("pool");
    tcase_set_timeout(cases, 120);
    tcase_add_checked_fixture(cases, open_pool, close_pool);
    tcase_add_test(cases, blocks_are_aligned_disjoint_and_zeroed_again);
    tcase_add_loop_test(cases, a_kept_block_is_reused, 0, 2);
    tcase_add_test(cases, growing_requests_do_not_pile_up);
    tcase_add_test(cases, kept_blocks_give_way_at_the_limit);
    tcase_add_test(cases, more_than_the_system_has_is_refused);
    tcase_add_test(cases, only_the_chosen_allocation_fails);
    tcase_add_test(cases, threads_copy_every_byte_and_no_more);
    suite_add_tcase(suite, cases);
    return suite;
}
