// Discrete Fourier transforms on FFTW.
#ifndef QSO_IO_FFTW_H
#define QSO_IO_FFTW_H

#include "value/value.h"

// Transforms a complex array in place, over the axes from `first_axis` up to, but without,
// `end_axis`. Neither direction scales.
Status fourier_transform(Runtime *rt, Array *array, int first_axis, int end_axis, bool inverse);

#endif
