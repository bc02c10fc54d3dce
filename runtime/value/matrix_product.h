// The product of two arrays of numbers.
#ifndef QSO_VALUE_MATRIX_PRODUCT_H
#define QSO_VALUE_MATRIX_PRODUCT_H

#include "value/value.h"

// A vector is a row, or on the right a column if a row does not fit. The result is a vector if `a`
// is one or `b` was read as a column, and otherwise a matrix.
Status matrix_product(Runtime *rt, Array *a, Array *b, Value *result);
// The same with the factors in `transposed` (see blas.h) read transposed. It leaves `*result` alone
// unless BLAS can do that in place.
Status matrix_product_transposed(Runtime *rt, const Array *a, const Array *b, unsigned transposed,
                                 Value *result);

#endif
