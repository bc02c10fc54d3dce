// Reading and storing elements and slices under an access mode.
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

// Also indexes strings.
Status value_index(Runtime *rt, Value base, AccessMode mode, const Index *indices, int count,
                   Value *result);
// Acts as if `source` were copied first. Out of range it fails under ACCESS_CHECKED, before
// anything is stored, and is dropped under every other mode. A loose array is first widened if
// the source is a later kind of number (truth value, integer, real, complex) than it holds.
Status value_store(Runtime *rt, Value base, AccessMode mode, const Index *indices, int count,
                   Value source);
// `base[indices] op= source`. Unlike a plain store it follows a remapping mode. `previous`, if not
// NULL, receives what was there.
Status value_update(Runtime *rt, Value base, AccessMode mode, const Index *indices, int count,
                    Op op, bool undotted, Value source, Value *previous);

// The message of a failed checked access, which compiled code reports too.
Status index_fail(Runtime *rt, const int64_t *indices, const int64_t *extents, int count);

#endif
