// A launch that is being interpreted, as its threads and its blocks see it.
#ifndef QSO_INTERP_LAUNCH_H
#define QSO_INTERP_LAUNCH_H

#include "interp/machine.h"

typedef struct Block Block;

typedef struct {
    const Grid *grid;
    // The kernel with its arguments bound. Each thread starts from a copy of its locals, and its
    // results are the cells that all threads share.
    const Frame *bound;
    Block *block; // NULL until a thread needs its block.
} Launch;

struct Thread {
    Launch *launch;
    int64_t position[MAX_RANK];
    Value *locals; // Of its kernel frame.
    Fiber *fiber;  // NULL if it runs on the stack of the launch.
};

// launch.c
Status thread_run(Interp *in, Thread *thread);
// A thread keeps the kernel's results in its locals while it runs, and gives them back whenever
// another may run.
void thread_load_results(Interp *in, const Thread *thread);
Status thread_store_results(Interp *in, const Thread *thread);
// Moves to the next position of a box in row-major order; false after the last.
bool position_advance(int64_t *position, const int64_t *begin, const int64_t *end, int rank);

// block.c
// Takes over after `first`, the thread that needed its block, has ended with `status`: runs all
// later positions block by block, and frees Launch.block.
Status blocks_finish(Interp *in, const Thread *first, Status status);

#endif
