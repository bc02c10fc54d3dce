// Threads share out square tiles, and each common item size has its own copy of the tile's loop.
#include "builtins/swap_axes.h"

#include "memory/parallel.h"
#include "value/simd.h"

#include <string.h>

enum { TILE = 32 };

static int64_t tiles_across(int64_t extent)
{
    return (extent + TILE - 1) / TILE;
}

ALWAYS_INLINE void swap_tile(AxisSwap swap, int64_t tile, int64_t size)
{
    int64_t left = tile % tiles_across(swap.columns) * TILE;
    int64_t band = tile / tiles_across(swap.columns);
    int64_t top = band % tiles_across(swap.rows) * TILE;
    int64_t plane_offset = band / tiles_across(swap.rows) * swap.rows * swap.columns * size;
    int64_t right = left + TILE < swap.columns ? left + TILE : swap.columns;
    int64_t bottom = top + TILE < swap.rows ? top + TILE : swap.rows;
    char *target = (char *)swap.target + plane_offset;
    const char *source = (const char *)swap.source + plane_offset;
    for (int64_t column = left; column < right; column++)
        for (int64_t row = top; row < bottom; row++)
            memcpy(target + (column * swap.rows + row) * size,
                   source + (row * swap.columns + column) * size, (size_t)size);
}

static void swap_tiles(const void *context, int64_t first, int64_t end)
{
    const AxisSwap *swap = context;
    for (int64_t tile = first; tile < end; tile++) {
        if (swap->item_size == 1)
            swap_tile(*swap, tile, 1);
        else if (swap->item_size == 4)
            swap_tile(*swap, tile, 4);
        else if (swap->item_size == 8)
            swap_tile(*swap, tile, 8);
        else
            swap_tile(*swap, tile, (int64_t)swap->item_size);
    }
}

void swap_axes(AxisSwap swap, int threads)
{
    int64_t tiles = swap.planes * tiles_across(swap.rows) * tiles_across(swap.columns);
    parallel_run(threads, tiles, (int64_t)TILE * TILE, swap_tiles, &swap);
}
