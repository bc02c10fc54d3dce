// Local simplification of pure nodes. No rule changes a result by even one bit.
#ifndef QSO_KERNEL_SIMPLIFY_H
#define QSO_KERNEL_SIMPLIFY_H

#include "kernel/kernel.h"

// An equal but simpler node, or NULL.
Node *simplify(Kernel *k, const Node *shape);

#endif
