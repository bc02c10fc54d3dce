// Reads a C header with libclang.
#ifndef QSO_FOREIGN_READER_H
#define QSO_FOREIGN_READER_H

#include "base/text.h"

typedef struct {
    const char *name;               // Sought as `#include "name"` would seek it.
    const char *importer_folder;    // Absolute.
    const char *const *search_path; // NULL-terminated, or NULL.
} HeaderRequest;

typedef enum {
    HEADER_READ,
    HEADER_NO_LIBCLANG,
    HEADER_MISSING,
    HEADER_INVALID,
} HeaderStatus;

// Appends to `output` the text that declarations_read takes, or for HEADER_INVALID the compiler's
// message. Everything is allocated in the arena of `output`.
HeaderStatus header_read(const HeaderRequest *request, Text *output);

#endif
