// Checks, compares and prints shapes.
#include "value/shape.h"

#include <inttypes.h>

// Far more than any machine holds, and small enough for its size in bytes not to overflow.
static const int64_t max_count = INT64_C(1) << 56;

Status shape_count(Runtime *rt, int rank, const int64_t *extents, int64_t *count)
{
    if (rank < 1 || rank > MAX_RANK)
        return runtime_fail(rt, "an array has 1 to %d axes, not %d", MAX_RANK, rank);
    // An empty array's other extents are bounded too, since strides are their products.
    int64_t product = 1;
    bool empty = false;
    for (int axis = 0; axis < rank; axis++) {
        int64_t extent = extents[axis];
        if (extent < 0 || extent > INT32_MAX)
            return runtime_fail(rt, "a size must be between 0 and %d, but this is %" PRId64,
                                INT32_MAX, extent);
        empty |= extent == 0;
        if (__builtin_mul_overflow(product, extent ? extent : 1, &product) || product > max_count)
            return runtime_fail(rt, "a %s array is too large", shape_text(rank, extents).text);
    }
    *count = empty ? 0 : product;
    return STATUS_OK;
}

int64_t array_size(const Array *array, int axis)
{
    return shape_size(array->rank, array->extents, axis);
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
