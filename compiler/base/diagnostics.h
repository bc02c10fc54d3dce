// Messages for the user, printed as `file:line:column: error: ...` with the line and a caret.
#ifndef QSO_BASE_DIAGNOSTICS_H
#define QSO_BASE_DIAGNOSTICS_H

#include "base/source.h"

#include <stdbool.h>
#include <stdio.h>

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

// Messages are written as they are reported, and reporting allocates nothing.
typedef struct {
    FILE *stream;
    bool colour;
    int error_count, warning_count;
} Diagnostics;

void diag_report(Diagnostics *diags, Severity severity, Span span, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
// Advice that follows the latest message, as `help: ...`.
void diag_help(Diagnostics *diags, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Finds the candidate closest to a misspelt name. Start from (Suggestion){.wanted = name}.
typedef struct {
    const char *wanted;
    const char *best; // NULL until a candidate is close enough to be worth showing.
    int distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);

#endif
