// What reading and storing by indices share.
#ifndef QSO_SPECIALISE_SELECTION_H
#define QSO_SPECIALISE_SELECTION_H

#include "specialise/lowering.h"

// The indices of one access, and the axes that they run over.
typedef struct {
    const Sym *base;
    AccessMode mode;
    Indices indices;
    Node *extents[MAX_RANK];
    Node *counts[MAX_RANK];
    bool is_slice;
    bool is_listed[MAX_RANK]; // The index is an array that is neither a range nor a mask.
    bool tested;              // Every index is already known to be in range.
} Selection;

// The number of axes whose extent is not known to be 1.
int long_axes(const Sym *array);
Selection selection_of(Lowering *lw, const Sym *base, const Indices *indices);
// Tests a checked slice before it is used.
void selection_test(Lowering *lw, Selection *s);
// `steps` says how far along each of the selection's indices the element is.
Element selection_locate(Lowering *lw, const Selection *s, Node **steps);
// The element's row-major position in the array.
Node *selection_position(Lowering *lw, const Selection *s, const Element *at);
// The selected elements, as a lazy array.
const Sym *selection_slice(Lowering *lw, const Selection *s);

#endif
