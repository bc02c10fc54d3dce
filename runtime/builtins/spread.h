// Sharing a loop among threads.
#ifndef QSO_BUILTINS_SPREAD_H
#define QSO_BUILTINS_SPREAD_H

#include "value/runtime.h"

// How many threads are worth starting for work on `elements`.
static inline int threads_for(const Runtime *rt, int64_t elements)
{
    enum { FEWEST_ELEMENTS = 1 << 16 };
    return elements < FEWEST_ELEMENTS ? 1 : rt->threads;
}

// Calls `work` on consecutive ranges that cover 0 up to `count`, one for each thread.
static inline void spread(int threads, int64_t count,
                          void (*work)(void *context, int64_t first, int64_t end), void *context)
{
    if (threads <= 1) {
        work(context, 0, count);
        return;
    }
#pragma omp parallel for num_threads(threads)
    for (int part = 0; part < threads; part++)
        work(context, count * part / threads, count * (part + 1) / threads);
}

#endif
