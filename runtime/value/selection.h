// Turns the indices of an access into the elements that it reaches and the shape that they have.
// indexing.h states the rules.
#ifndef QSO_VALUE_SELECTION_H
#define QSO_VALUE_SELECTION_H

#include "value/indexing.h"
#include "value/walk.h"

typedef struct {
    int rank; // 0 for one element, whose offset is `walk.start`.
    int64_t extents[MAX_RANK];
    int64_t count;
    Walk walk; // Unset if `count` is 0.
    int list_count;
    struct {
        int64_t *offsets;
        size_t bytes;
    } lists[MAX_RANK];
} Selection;

// The selection keeps no reference to the indices. Release it if this succeeds.
Status selection_make(Runtime *rt, const Array *array, AccessMode mode, const Index *indices,
                      int count, Selection *selection);
void selection_release(Runtime *rt, Selection *selection);

#endif
