// Reading and storing elements and slices under an access mode.
//
// Indices run over the axes that `size` reports. Trailing axes of extent 1 may be left out or
// added, and an array with at most one other extent also takes a single index. A lone `:`, or a
// lone mask of the array's shape, runs over all elements.
//
// A lone row of numbers is a position, except where it gathers: on a vector, and on a 1 by n or
// n by 1 matrix unless its length is 2. In device code it is a position on any array that is not
// thread_local.
//
// Numbers alone, or a position, give one element. A lone index array gives its own shape, but a
// row, a column or a mask gives a vector. If only the last index is not a number, the result is a
// vector. Otherwise trailing axes indexed by a number are dropped, down to a rank of 2. A slice is
// loose if its array is. A slice with no elements is never out of range.
#ifndef QSO_VALUE_INDEXING_H
#define QSO_VALUE_INDEXING_H

#include "value/arithmetic.h"

typedef enum {
    INDEX_VALUE, // A number, a list of positions, a mask, or alone a position vector.
    INDEX_RANGE,
    INDEX_ALL,
} IndexKind;

typedef struct {
    IndexKind kind;
    Value value; // Borrowed.
    Range range;
} Index;

// In all of these `mode` is never ACCESS_DEFAULT. Each element of a slice is tested or remapped by
// itself. A real index truncates; one that is NaN or beyond the range of `int` is out of range
// under every mode, and reads as 0 unless the mode is ACCESS_CHECKED.

// Also indexes strings, by character. A cell that was never assigned reads as null.
Status value_index(Runtime *rt, Value base, AccessMode mode, const Index *indices, int count,
                   Value *result);
// Acts as if `source` were copied first. Out of range it fails under ACCESS_CHECKED, before
// anything is stored, and is dropped under every other mode. A loose array first becomes
// elem_widened; any other real array refuses complex numbers.
Status value_store(Runtime *rt, Value base, AccessMode mode, const Index *indices, int count,
                   Value source);
// `base[indices] op= source`. Unlike a plain store it follows a remapping mode. `previous`, if not
// NULL, receives what was there. A source that matches the slice once the 1s are dropped is paired
// with it element by element; any other is broadcast.
Status value_update(Runtime *rt, Value base, AccessMode mode, const Index *indices, int count,
                    Op op, bool undotted, Value source, Value *previous);

// The message of a failed checked access, which compiled code reports too.
Status index_fail(Runtime *rt, const int64_t *indices, const int64_t *extents, int count);

#endif
