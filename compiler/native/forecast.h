// The signatures that a program is likely to need, found without running it.
#ifndef QSO_NATIVE_FORECAST_H
#define QSO_NATIVE_FORECAST_H

#include "native/instance.h"

typedef struct {
    Signature signature;
    const char *key;
    LIST(Span) spans; // Of the launches, loop or calls that need it.
    bool is_spare;    // It stands in for runs that the likelier ones do not fit.
} Forecast;

typedef LIST(Forecast) Forecasts;

// Each signature comes once, and before any that could also serve it. Faults go to `diags`, and
// with `warn_of_guesses` so do the launches whose types are not known.
Forecasts forecast_program(Engine *engine, Arena *arena, const Module *root, Diagnostics *diags,
                           bool warn_of_guesses);

#endif
