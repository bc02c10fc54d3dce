// Copies along a walk one innermost row at a time, with code specialised for each element size.
#include "value/walk.h"

#include "value/simd.h"
#include "value/value.h"

#include <string.h>

// A shorter run is copied faster by a loop than by a call.
enum { MIN_MEMCPY_COUNT = 8 };

void walk_begin(Walk *walk)
{
    walk->start = 0;
    walk->axis_count = 1;
    walk->axes[0] = (WalkAxis){.count = 1};
}

static inline int64_t add_offsets(int64_t a, int64_t b)
{
    return a == OUTSIDE || b == OUTSIDE ? OUTSIDE : a + b;
}

static inline int64_t advance(int64_t offset, const WalkAxis *axis, int64_t position)
{
    if (axis->offsets)
        return add_offsets(offset, axis->offsets[position]);
    return offset == OUTSIDE ? OUTSIDE : offset + position * axis->step;
}

void walk_add(Walk *walk, int64_t start, WalkAxis axis)
{
    WalkAxis *last = &walk->axes[walk->axis_count - 1];
    walk->start = add_offsets(walk->start, start);
    if (axis.count == 1)
        walk->start = advance(walk->start, &axis, 0);
    else if (last->count == 1)
        *last = axis;
    else if (!last->offsets && !axis.offsets && last->step == axis.count * axis.step)
        *last = (WalkAxis){.count = last->count * axis.count, .step = axis.step};
    else
        walk->axes[walk->axis_count++] = axis;
}

bool walk_may_repeat(const Walk *walk)
{
    for (int k = 0; k < walk->axis_count; k++) {
        if (walk->axes[k].offsets || walk->axes[k].step == 0)
            return true;
    }
    return false;
}

static void find_positions(const Walk *walk, int64_t k, int64_t *positions)
{
    for (int axis = walk->axis_count - 1; axis > 0; axis--) {
        positions[axis] = k % walk->axes[axis].count;
        k /= walk->axes[axis].count;
    }
    positions[0] = k;
}

static inline int64_t offset_at(const Walk *walk, const int64_t *positions, int axes)
{
    int64_t offset = walk->start;
    for (int axis = 0; axis < axes; axis++)
        offset = advance(offset, &walk->axes[axis], positions[axis]);
    return offset;
}

int64_t walk_offset(const Walk *walk, int64_t k)
{
    int64_t positions[MAX_RANK] = {0};
    find_positions(walk, k, positions);
    return offset_at(walk, positions, walk->axis_count);
}

ALWAYS_INLINE void move_one(MoveKind kind, int64_t size, char *element, char *dense, int64_t i)
{
    if (kind == MOVE_GATHER)
        memcpy(dense + i * size, element, (size_t)size);
    else
        memcpy(element, kind == MOVE_FILL ? dense : dense + i * size, (size_t)size);
}

ALWAYS_INLINE void move_stepped(MoveKind kind, int64_t size, char *first, int64_t step, char *dense,
                                int64_t count)
{
    if (step == 1 && kind == MOVE_FILL) {
        EACH_LANE (i, count)
            move_one(kind, size, first + i * size, dense, i);
    } else if (step == 1 && count >= MIN_MEMCPY_COUNT) {
        move_one(kind, count * size, first, dense, 0);
    } else {
        for (int64_t i = 0; i < count; i++)
            move_one(kind, size, first + i * step * size, dense, i);
    }
}

ALWAYS_INLINE void move_listed(MoveKind kind, int64_t size, char *row, const int64_t *offsets,
                               char *dense, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        if (offsets[i] != OUTSIDE)
            move_one(kind, size, row + offsets[i] * size, dense, i);
        else if (kind == MOVE_GATHER)
            memset(dense + i * size, 0, (size_t)size);
    }
}

ALWAYS_INLINE void move_rows(const Move *move, MoveKind kind, int64_t size, int64_t begin,
                             int64_t end)
{
    const Walk *walk = move->walk;
    int outer = walk->axis_count - 1;
    WalkAxis inner = walk->axes[outer];
    char *array = move->array;
    char *dense = move->dense;
    // A local copy tells the C compiler that no store changes it.
    char filler[sizeof(Value)];
    if (kind == MOVE_FILL)
        dense = memcpy(filler, dense, (size_t)size);
    else
        dense += (begin - move->dense_start) * size;
    int64_t positions[MAX_RANK] = {0};
    find_positions(walk, begin, positions);
    for (int64_t first = positions[outer]; begin < end; first = 0) {
        int64_t count = inner.count - first < end - begin ? inner.count - first : end - begin;
        int64_t row = offset_at(walk, positions, outer);
        if (row == OUTSIDE) {
            if (kind == MOVE_GATHER)
                memset(dense, 0, (size_t)(count * size));
        } else if (inner.offsets) {
            move_listed(kind, size, array + row * size, inner.offsets + first, dense, count);
        } else {
            move_stepped(kind, size, array + (row + first * inner.step) * size, inner.step, dense,
                         count);
        }
        begin += count;
        dense += kind == MOVE_FILL ? 0 : count * size;
        for (int axis = outer - 1; axis >= 0 && ++positions[axis] == walk->axes[axis].count; axis--)
            positions[axis] = 0;
    }
}

ALWAYS_INLINE void move_sized(const Move *move, int64_t size, int64_t begin, int64_t end)
{
    if (move->kind == MOVE_GATHER)
        move_rows(move, MOVE_GATHER, size, begin, end);
    else if (move->kind == MOVE_SCATTER)
        move_rows(move, MOVE_SCATTER, size, begin, end);
    else
        move_rows(move, MOVE_FILL, size, begin, end);
}

void walk_move(const void *move, int64_t begin, int64_t end)
{
    size_t size = ((const Move *)move)->size;
    if (size == 1)
        move_sized(move, 1, begin, end);
    else if (size == 2)
        move_sized(move, 2, begin, end);
    else if (size == 4)
        move_sized(move, 4, begin, end);
    else if (size == 8)
        move_sized(move, 8, begin, end);
    else
        move_sized(move, (int64_t)size, begin, end);
}
