// Finds the code of an imported C function.
#ifndef QSO_BUILTINS_FOREIGN_SYMBOL_H
#define QSO_BUILTINS_FOREIGN_SYMBOL_H

#include "builtins/foreign.h"

// Searches the function's libraries, then libc and libm. The address stays valid until the process
// ends. A failure is not remembered, so a REPL session can go on once the library is there.
Status foreign_find_symbol(Runtime *rt, const ForeignFunction *function, void **address);

#endif
