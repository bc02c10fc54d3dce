// How values and control vary across the positions that one vector runs together.
#ifndef QSO_PASSES_LANES_H
#define QSO_PASSES_LANES_H

#include "kernel/kernel.h"

typedef enum {
    SPREAD_UNKNOWN, // Only during the analysis.
    SPREAD_UNIFORM,
    SPREAD_LINEAR, // A uniform value plus multiples of the positions on the lanes' axes.
    SPREAD_VARYING,
} Spread;

typedef struct {
    Spread spread;
    int64_t slope;       // On the axis that the lanes run along.
    int64_t inner_slope; // On the short last axis, if the lanes span that too.
    bool divergent;      // Of a region or branch: its lanes may take different ways.
    bool leaks;          // Of a construct: some lanes may leave it sideways while others stay.
} Lane;

typedef struct {
    Lane *of;               // By id.
    bool has_wide_values;   // A 64-bit value is not uniform, which halves the lanes.
    bool needs_single_lane; // An address or a call is not uniform.
} Lanes;

// The axis that lanes run along.
int lane_axis(const Kernel *k);
// With `single`, a vector is one position and so everything is uniform.
Lanes analyse_lanes(const Kernel *k, bool single);
// How many elements apart the lanes of a linear offset are. False if they are not evenly spaced.
bool lane_stride(const Kernel *k, const Lane *offset, int64_t *stride);

#endif
