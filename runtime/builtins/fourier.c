// Fourier transforms, with NumPy's sign and scale.
#include "builtins/arguments.h"
#include "builtins/groups.h"
#include "io/fftw.h"
#include "value/simd.h"

#include <string.h>

static void divide(Array *array, int64_t divisor)
{
    float *floats = array->data;
    double *doubles = array->data;
    if (array->elem == ELEM_C32) {
        EACH_LANE (i, 2 * array->count)
            floats[i] /= (float)divisor;
    } else {
        EACH_LANE (i, 2 * array->count)
            doubles[i] /= (double)divisor;
    }
}

static Status transform(Runtime *rt, Array *array, int dimensions, bool inverse)
{
    int end = dimensions < array->rank ? dimensions : array->rank;
    if (dimensions == 1 && !(array->rank == 2 && array->extents[1] == 1))
        end = array->rank;
    int first = dimensions == 1 ? end - 1 : 0;
    TRY(fourier_transform(rt, array, first, end, inverse));
    if (inverse && array->count > 0) {
        int64_t points = 1;
        for (int axis = first; axis < end; axis++)
            points *= array->extents[axis];
        divide(array, points);
    }
    return STATUS_OK;
}

// The name says which transform it is: `i` first for an inverse, and the dimensions last.
static Status call_fft(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    NumberBox box;
    const Array *source = NULL;
    TRY(argument_numbers(rt, self, call->args[0], &box, &source));
    Elem elem =
        elem_is_integer(source->elem) ? elem_promote(source->elem, rt->scalar) : source->elem;
    Array *array = NULL;
    TRY(array_convert(rt, source, elem_complex_of(elem_part(elem)), &array));
    rt->work += array->count;
    Status status =
        transform(rt, array, self->name[strlen(self->name) - 1] - '0', self->name[0] == 'i');
    if (status == STATUS_OK)
        call->results[0] = value_array(array);
    else
        value_release(rt, value_array(array));
    return status;
}

#define TRANSFORM(name, help) BUILTIN(#name, 1, 1, BUILTIN_PURE, call_fft, #name "(x)\n" help)

static const Builtin table[] = {
    TRANSFORM(fft1, "The discrete Fourier transform of a vector or a column, or otherwise along "
                    "the last axis. It is not scaled."),
    TRANSFORM(ifft1, "The inverse of `fft1`, which divides by the length."),
    TRANSFORM(fft2, "The transform over the first two axes, so of each channel of a cube."),
    TRANSFORM(ifft2, "The inverse of `fft2`."),
    TRANSFORM(fft3, "The transform over the first three axes."),
    TRANSFORM(ifft3, "The inverse of `fft3`."),
};

DEFINE_GROUP(fourier_builtins, "Fourier transforms", table);
