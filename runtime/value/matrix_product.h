// The product of two arrays of numbers.
#ifndef QSO_VALUE_MATRIX_PRODUCT_H
#define QSO_VALUE_MATRIX_PRODUCT_H

#include "value/value.h"

// A vector is a row, or on the right a column if a row does not fit. The result is a vector if `a`
// is one or `b` was read as a column, and otherwise a matrix.
Status matrix_product(Runtime *rt, Array *a, Array *b, Value *result);

#endif
