// Reduces a run of neighbouring elements to one number, with the same bits at any thread count.
#ifndef QSO_BUILTINS_FOLD_H
#define QSO_BUILTINS_FOLD_H

#include "value/value.h"

// Up to this many real or complex elements are added or multiplied in order and in their own type,
// as kernels do. Longer runs are accumulated in double precision, over fixed blocks.
enum { FOLD_IN_ORDER_LIMIT = 64 };

typedef enum {
    FOLD_SUM,
    FOLD_MEAN,
    FOLD_PROD,
    FOLD_DOT,
    FOLD_MIN,
    FOLD_MAX,
    FOLD_ANY,
    FOLD_ALL
} FoldKind;

typedef struct {
    FoldKind kind;
    const Array *array;
    const Array *other; // FOLD_DOT: the second factor. Otherwise `array` again.
    Elem scalar;
    bool wraps; // Short runs of integers wrap in their promoted type, as in device code.
} Fold;

typedef struct {
    // Of fold_elem's type, except that an integer that does not fit it is an int64, and one that
    // does not fit that either is a float64.
    Value value;
    int64_t index; // FOLD_MIN and FOLD_MAX: where in the run the value first occurs.
} Folded;

Elem fold_elem(const Fold *fold);
// FOLD_MIN and FOLD_MAX need at least one element, and none that is complex.
Folded fold_run(const Fold *fold, int64_t first, int64_t count, int threads);

#endif
