// What the engine would make of one signature, in the user's terms.
#ifndef QSO_NATIVE_FINDING_H
#define QSO_NATIVE_FINDING_H

#include "native/forecast.h"

// What lowering one forecast shows. Its texts outlive the kernel that they describe.
typedef struct {
    const char *obstacle; // NULL if it compiles.
    const char *advice;   // What to change, or NULL.
    Span obstacle_span;
    bool lacks_types; // Only inference falls short: a run sees the values, and may compile it.

    SinkKind sink; // Of fused statements.
    int rank;      // Of the grid; 0 for serial host code.
    bool has_array_loops;
    const char *one_thread; // Why the positions cannot share the threads, or NULL.
    const char *sharing;    // A line for each accumulator and each test on entry.
    int lanes;
    const char *vectors; // How well the lanes are used, or why there is one.
} Finding;

// Leaves nothing in the engine's scratch arena.
Finding examine_signature(Engine *engine, Arena *arena, const Signature *signature);

#endif
