// Operators whose operands are not all numbers or arrays of numbers.
#ifndef QSO_VALUE_OPERANDS_H
#define QSO_VALUE_OPERANDS_H

#include "value/arithmetic.h"

// Cells, strings and references; anything else is an error. One operand is passed twice.
Status operate_on_others(Runtime *rt, Op op, bool undotted, Value a, Value b, Value *result);
// Says that `op` does not accept these.
Status fail_operands(Runtime *rt, Op op, bool undotted, Value a, Value b);

#endif
