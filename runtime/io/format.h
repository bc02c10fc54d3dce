// Values as text, the way `print` and the REPL show them.
#ifndef QSO_IO_FORMAT_H
#define QSO_IO_FORMAT_H

#include "value/number_text.h"

// Writes no final newline. A string is written as it is, and quoted inside a container. Cycles and
// very deep nesting show as "...". `abbreviate` leaves out the middle of large arrays.
Status value_print(Runtime *rt, FILE *stream, Value value, bool abbreviate);

// The same in full, with each number written by `write`.
typedef void NumberWriter(FILE *stream, Value number, const void *context);
Status value_print_with(Runtime *rt, FILE *stream, Value value, NumberWriter *write,
                        const void *context);

// Fails if a write to `stream` has failed, as on a closed pipe or a full disk. Does not flush.
Status stream_check(Runtime *rt, FILE *stream);

#endif
