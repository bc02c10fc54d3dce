// Runs one operation over numbers and arrays of numbers, broadcasting them to one shape.
#ifndef QSO_VALUE_ELEMENTWISE_H
#define QSO_VALUE_ELEMENTWISE_H

#include "value/arithmetic.h"

enum { MAX_OPERANDS = 3 };

typedef struct {
    Op op;
    OpTyping typing;
    int operand_count; // Three make a fused multiply-add of the given `form`.
    MultiplyAdd form;
    Value operands[MAX_OPERANDS]; // At least one is an array.
    unsigned dying;
} Elementwise;

Status elementwise_run(Runtime *rt, const Elementwise *operation, Value *result);

#endif
