// The shapes of arrays, in which a vector is a row and missing trailing axes count as 1.
#ifndef QSO_VALUE_SHAPE_H
#define QSO_VALUE_SHAPE_H

#include "value/value.h"

// The number of elements, or an error if no array can have this shape.
Status shape_count(Runtime *rt, int rank, const int64_t *extents, int64_t *count);

// The extent that `size` reports.
static inline int64_t shape_size(int rank, const int64_t *extents, int axis)
{
    if (rank == 1)
        return axis == 1 ? extents[0] : 1;
    return axis >= 0 && axis < rank ? extents[axis] : 1;
}

// The number of axes that `size` reports.
static inline int array_axes(const Array *array)
{
    return array->rank < 2 ? 2 : array->rank;
}

// The number of axes up to the last whose extent is not 1.
int array_used_axes(const Array *array);
// A vector, or a matrix of one row.
bool array_is_row(const Array *array);
// At most one extent is not 1.
bool array_is_line(const Array *array);
bool array_same_shape(const Array *a, const Array *b);
// Whether the extents match once the 1s are dropped from both.
bool array_matches(const Array *array, int rank, const int64_t *extents);

enum { SHAPE_TEXT_CAPACITY = 96 };
typedef struct {
    char text[SHAPE_TEXT_CAPACITY];
} ShapeText;

// "3x4", or "1x5" for a vector.
ShapeText shape_text(int rank, const int64_t *extents);

#endif
