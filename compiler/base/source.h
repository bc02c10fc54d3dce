// Source files and positions in them.
#ifndef QSO_BASE_SOURCE_H
#define QSO_BASE_SOURCE_H

#include "base/arena.h"

#include <stdint.h>

typedef struct {
    const char *path; // As diagnostics show it.
    const char *text; // UTF-8, terminated by a zero.
    uint32_t length;
} Source;

// Bytes [begin, end) of a source. A NULL source means no location.
typedef struct {
    const Source *source;
    uint32_t begin, end;
} Span;

// Both count from 1; columns count characters.
typedef struct {
    int line, column;
} Position;

// Copies a file's bytes, decoding UTF-16 and Latin-1 and dropping a byte-order mark.
const Source *source_new(Arena *arena, const char *path, const char *bytes, size_t length);
Position span_position(Span span);

#endif
