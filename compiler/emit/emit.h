// Writes a kernel as C for one instruction set.
#ifndef QSO_EMIT_EMIT_H
#define QSO_EMIT_EMIT_H

#include "kernel/kernel.h"
#include "schedule/isa.h"

// Appends a whole translation unit that defines the TileFunction `symbol`. The kernel has been
// through kernel_passes_run. Returns the number of lanes in a vector.
int emit_kernel(Kernel *kernel, Isa isa, const char *symbol, Text *out);

#endif
