// The cutting of grids into tiles, for every combination of shape, cost and kind of job.
#include "suite.h"

#include "base/arena.h"
#include "schedule/tiling.h"

#include <stdlib.h>

enum { SHAPE_RANK = 5 };

// A zero ends a shape. Most have an extent just beside a size at which the cutting changes.
static const int64_t shapes[][SHAPE_RANK] = {
    {1},
    {63},
    {64},
    {65},
    {4097},
    {65537},
    {300007},
    {1, 1},
    {1, 70001},
    {70001, 1},
    {70001, 3},
    {3, 70001},
    {63, 65},
    {257, 1025},
    {512, 512},
    {1, 1, 1},
    {131, 517, 3},
    {67, 65, 63},
    {2, 300, 300},
    {9001, 5, 4},
    {3, 1, 40001},
    {7, 9, 11, 130},
    {2, 3, 150, 129},
    {5, 4, 31, 70, 2},
};
static const int64_t costs[] = {1, 7, 100, 5000, 1 << 16, 1 << 24};

static Grid grid_of(const int64_t *shape)
{
    Grid grid = {.positions = 1};
    for (; grid.rank < SHAPE_RANK && shape[grid.rank]; grid.rank++) {
        grid.extents[grid.rank] = shape[grid.rank];
        grid.block[grid.rank] = grid.rank + 2;
        grid.positions *= shape[grid.rank];
    }
    return grid;
}

typedef struct {
    const Grid *grid;
    bool *seen;
    int64_t visits, repeats, out_of_order;
} Coverage;

// Check reports each assertion to its parent process, which is too slow to do at every position.
static void visit_box(Coverage *c, const Tile *tile, int axis, int64_t offset)
{
    if (axis == c->grid->rank) {
        c->repeats += c->seen[offset];
        c->seen[offset] = true;
        c->out_of_order += offset != c->visits++;
        return;
    }
    for (int index = tile->begin[axis]; index < tile->end[axis]; index++)
        visit_box(c, tile, axis + 1, offset * c->grid->extents[axis] + index);
}

static bool box_suits(const Job *job, const Tile *tile)
{
    const Grid *grid = job->grid;
    for (int axis = 0; axis < grid->rank; axis++) {
        int64_t begin = tile->begin[axis], end = tile->end[axis], extent = grid->extents[axis];
        if (begin < 0 || begin >= end || end > extent)
            return false;
        if (job->by_blocks && begin != tile->block_index[axis] * grid->block[axis])
            return false;
        if (job->inner_extent && axis == grid->rank - 1 && end - begin != extent)
            return false;
    }
    return true;
}

// Returns the number of tiles.
static int64_t check_coverage(const Job *job)
{
    Coverage c = {.grid = job->grid, .seen = calloc((size_t)job->grid->positions, sizeof(bool))};
    ck_assert_ptr_nonnull(c.seen);
    Tiling tiling = tiling_for(job);
    int64_t number = 0;
    for (Tile tile; number < tiling.count; number++) {
        tiling_place(&tiling, job->grid, number, &tile);
        if (!box_suits(job, &tile))
            break;
        visit_box(&c, &tile, 0, 0);
    }
    free(c.seen);
    ck_assert_int_eq(number, tiling.count);
    ck_assert_int_eq(c.repeats, 0);
    ck_assert_int_eq(c.visits, job->grid->positions);
    if (job->ordered)
        ck_assert_int_eq(c.out_of_order, 0);
    return tiling.count;
}

static void check_at_each_cost(const int64_t *shape, bool ordered)
{
    Grid grid = grid_of(shape);
    int64_t last = grid.extents[grid.rank - 1];
    for (int n = 0; n < COUNT(costs); n++) {
        Job job = {.grid = &grid, .cost = costs[n], .ordered = ordered};
        check_coverage(&job);
        if (grid.rank > 1 && last <= 4) {
            job.inner_extent = (int)last;
            check_coverage(&job);
        }
    }
}

START_TEST(each_position_is_in_one_tile)
{
    check_at_each_cost(shapes[_i], false);
}
END_TEST

START_TEST(ordered_tiles_are_in_row_major_order)
{
    check_at_each_cost(shapes[_i], true);
}
END_TEST

START_TEST(tiles_can_be_blocks_that_do_not_divide_the_grid)
{
    Grid grid = grid_of(shapes[_i]);
    int64_t blocks = 1;
    for (int axis = 0; axis < grid.rank; axis++)
        blocks *= (grid.extents[axis] + grid.block[axis] - 1) / grid.block[axis];
    ck_assert_int_eq(check_coverage(&(Job){.grid = &grid, .cost = 1, .by_blocks = true}), blocks);
}
END_TEST

START_TEST(one_thread_takes_one_tile)
{
    Grid grid = grid_of(shapes[_i]);
    Job job = {.grid = &grid, .cost = 5000, .one_thread = true, .ordered = true};
    ck_assert_int_eq(check_coverage(&job), 1);
    ck_assert(!tiling_for(&job).worth_threads);
}
END_TEST

START_TEST(only_large_work_is_shared)
{
    Grid small = grid_of((int64_t[SHAPE_RANK]){8, 8});
    Tiling tiling = tiling_for(&(Job){.grid = &small, .cost = 10});
    ck_assert(!tiling.worth_threads && tiling.count == 1);
    Grid large = grid_of((int64_t[SHAPE_RANK]){2048, 2048});
    tiling = tiling_for(&(Job){.grid = &large, .cost = 10});
    ck_assert(tiling.worth_threads && tiling.count >= 64);
}
END_TEST

START_TEST(the_last_tile_of_the_longest_axis_does_not_wrap)
{
    Grid grid = grid_of((int64_t[SHAPE_RANK]){INT32_MAX});
    Tiling tiling = tiling_for(&(Job){.grid = &grid, .cost = 1});
    Tile tile;
    tiling_place(&tiling, &grid, tiling.count - 1, &tile);
    ck_assert_int_gt(tile.begin[0], 0);
    ck_assert_int_eq(tile.end[0], INT32_MAX);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("tiles");
    tcase_add_loop_test(tests, each_position_is_in_one_tile, 0, COUNT(shapes));
    tcase_add_loop_test(tests, ordered_tiles_are_in_row_major_order, 0, COUNT(shapes));
    tcase_add_loop_test(tests, tiles_can_be_blocks_that_do_not_divide_the_grid, 0, COUNT(shapes));
    tcase_add_loop_test(tests, one_thread_takes_one_tile, 0, COUNT(shapes));
    tcase_add_test(tests, only_large_work_is_shared);
    tcase_add_test(tests, the_last_tile_of_the_longest_axis_does_not_wrap);
    Suite *suite = suite_create("tiling");
    suite_add_tcase(suite, tests);
    return suite;
}
