// What the compiler did to the source, for `qso explain`.
#ifndef QSO_BASE_REMARKS_H
#define QSO_BASE_REMARKS_H

#include "base/source.h"

#include <stdio.h>

typedef struct {
    Span span;
    const char *category; // A word or two, such as "rewritten" or "not vectorised".
    const char *text;     // It may have several lines.
} Remark;

// All zero is empty. Whoever makes remarks is given NULL when nobody wants them.
typedef LIST(Remark) Remarks;

// The arena must outlive the list. A remark that is already there is not added again.
void remarks_add(Arena *arena, Remarks *remarks, Span span, const char *category,
                 const char *format, ...) __attribute__((format(printf, 5, 6)));
bool remarks_concern(const Remarks *remarks, const Source *source);
// Writes every line of `source`, followed by the remarks that start in it, oldest first.
void remarks_print(Arena *arena, const Remarks *remarks, const Source *source, FILE *stream);

#endif
