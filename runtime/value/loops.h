// The one definition of each operation, as a loop over typed storage. A number is a run of one
// element, so numbers and arrays give the same bits.
#ifndef QSO_VALUE_LOOPS_H
#define QSO_VALUE_LOOPS_H

#include "value/op.h"

typedef struct {
    Op op;
    // Which operands of a complex operation were not complex before they were converted.
    bool a_is_real, b_is_real;
    // With `c` the operation is a real a * b + c that rounds once.
    bool negate_product, negate_addend;
    int64_t count;
    const void *a, *b; // Both are valid even for an operation with one operand.
    const void *c;
    void *result; // May be an operand of its own type.
} Loop;

// `operand` is OpTyping.operand, and the result has the type that op_typing gives.
void integer_loop(Elem operand, const Loop *loop);
void real_loop(Elem operand, const Loop *loop);
void complex_loop(Elem operand, const Loop *loop);

static inline void loop_run(Elem operand, const Loop *loop)
{
    if (elem_is_integer(operand))
        integer_loop(operand, loop);
    else if (elem_is_real(operand))
        real_loop(operand, loop);
    else
        complex_loop(operand, loop);
}

// The bit of the exponent at which OP_POW_WHOLE starts squaring; 0 if the exponent is 0 or 1.
static inline uint64_t second_bit(uint64_t exponent)
{
    return exponent < 2 ? 0 : UINT64_C(1) << (62 - __builtin_clzll(exponent));
}

// A case of a loop's switch, in which `op` is a constant, so that `element` folds to vector code.
// It needs the operands `a` and `b`, and `count`.
#define VECTOR_CASE(op, result, element)           \
    case op:                                       \
        EACH_LANE (i, count)                       \
            (result)[i] = element(op, a[i], b[i]); \
        break

#endif
