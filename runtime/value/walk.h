// A walk visits chosen elements of an array in row-major order. Slices and broadcasts are walks.
#ifndef QSO_VALUE_WALK_H
#define QSO_VALUE_WALK_H

#include "value/element.h"

// In place of an offset: it reads as zero bytes, and a store to it is dropped.
enum { OUTSIDE = -1 };

// Position k adds `offsets[k]` to the offset, or `k * step` if there is no list.
typedef struct {
    int64_t count;
    int64_t step;
    const int64_t *offsets; // Borrowed.
} WalkAxis;

typedef struct {
    int64_t start; // May be OUTSIDE.
    int axis_count;
    WalkAxis axes[MAX_RANK];
} Walk;

// Starts a walk of the one element at offset 0.
void walk_begin(Walk *walk);
// Adds an innermost axis of at least one position, shifted by `start`, which may be OUTSIDE. Axes
// that continue one another merge.
void walk_add(Walk *walk, int64_t start, WalkAxis axis);
// Whether two positions might be one element.
bool walk_may_repeat(const Walk *walk);
// The offset of the kth position, or OUTSIDE.
int64_t walk_offset(const Walk *walk, int64_t k);

typedef enum {
    MOVE_GATHER,  // From the array to the dense run.
    MOVE_SCATTER, // From the dense run to the array.
    MOVE_FILL,    // From the first element of the dense run to the array.
} MoveKind;

typedef struct {
    MoveKind kind;
    const Walk *walk;
    size_t size; // Of an element.
    void *array;
    void *dense;
    int64_t dense_start; // The position to which the dense run's first element belongs.
} Move;

// A Piece whose context is a Move.
void walk_move(const void *move, int64_t begin, int64_t end);

#endif
