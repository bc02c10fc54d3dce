// C format strings applied to values. Users' text is parsed here and never reaches libc as a
// format.
#ifndef QSO_IO_TEMPLATE_H
#define QSO_IO_TEMPLATE_H

#include "value/value.h"

// Writes `format` with its conversions filled from `args` and with \n, \t and \\ expanded. An array
// is a bracketed list with the conversion applied to each element. Messages begin with `caller`.
Status template_write(Runtime *rt, FILE *stream, const char *caller, const String *format,
                      const Value *args, int count);

#endif
