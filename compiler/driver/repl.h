// The read-eval-print loop, on the standard streams.
#ifndef QSO_DRIVER_REPL_H
#define QSO_DRIVER_REPL_H

#include "driver/qso.h"

// Returns at `:quit` or the end of input. An error in an entry does not end it, and counts as a
// failure only if the input stops in the middle of that entry or the output cannot be written.
QsoResult repl_run(QsoContext *context);

#endif
