// Compares and prints shapes.
#include "value/shape.h"

#include <inttypes.h>

int64_t array_size(const Array *array, int axis)
{
    if (array->rank == 1)
        return axis == 1 ? array->extents[0] : 1;
    return axis >= 0 && axis < array->rank ? array->extents[axis] : 1;
}

int array_used_axes(const Array *array)
{
    int axes = array_axes(array);
    while (axes > 1 && array_size(array, axes - 1) == 1)
        axes--;
    return axes;
}

bool array_is_row(const Array *array)
{
    return array->rank == 1 || (array->rank == 2 && array->extents[0] == 1);
}

bool array_is_line(const Array *array)
{
    int long_axes = 0;
    for (int axis = 0; axis < array->rank; axis++)
        long_axes += array->extents[axis] != 1;
    return long_axes <= 1;
}

bool array_same_shape(const Array *a, const Array *b)
{
    int axes = array_axes(a->rank > b->rank ? a : b);
    for (int axis = 0; axis < axes; axis++) {
        if (array_size(a, axis) != array_size(b, axis))
            return false;
    }
    return true;
}

static int skip_ones(int axis, int rank, const int64_t *extents)
{
    while (axis < rank && extents[axis] == 1)
        axis++;
    return axis;
}

bool array_matches(const Array *array, int rank, const int64_t *extents)
{
    for (int own = 0, other = 0;; own++, other++) {
        own = skip_ones(own, array->rank, array->extents);
        other = skip_ones(other, rank, extents);
        if (own == array->rank || other == rank)
            return own == array->rank && other == rank;
        if (array->extents[own] != extents[other])
            return false;
    }
}

ShapeText shape_text(int rank, const int64_t *extents)
{
    ShapeText shape = {"1"};
    size_t length = rank == 1 ? 1 : 0;
    for (int axis = 0; axis < rank && length < sizeof shape.text; axis++)
        length += (size_t)snprintf(shape.text + length, sizeof shape.text - length, "%s%" PRId64,
                                   length > 0 ? "x" : "", extents[axis]);
    return shape;
}
