// Exchanges two neighbouring axes of dense data, a tile at a time so that both sides stay cached.
#ifndef QSO_BUILTINS_SWAP_AXES_H
#define QSO_BUILTINS_SWAP_AXES_H

#include <stddef.h>
#include <stdint.h>

// Copies source[plane, row, column] to target[plane, column, row]. The two do not overlap.
typedef struct {
    void *target;
    const void *source;
    int64_t planes, rows, columns;
    size_t item_size;
} AxisSwap;

void swap_axes(AxisSwap swap, int threads);

#endif
