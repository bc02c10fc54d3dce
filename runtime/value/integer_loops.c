// The operations on truth values and on the four integer types in which arithmetic is done.
#include "value/loops.h"
#include "value/simd.h"

#define Integer int32_t
#define Unsigned uint32_t
#define LEAST INT32_MIN
#define MOST INT32_MAX
#define NAME(suffix) i32_##suffix
#include "value/integer_template.h"

#define Integer uint32_t
#define Unsigned uint32_t
#define LEAST 0
#define MOST UINT32_MAX
#define NAME(suffix) u32_##suffix
#include "value/integer_template.h"

#define Integer int64_t
#define Unsigned uint64_t
#define LEAST INT64_MIN
#define MOST INT64_MAX
#define NAME(suffix) i64_##suffix
#include "value/integer_template.h"

#define Integer uint64_t
#define Unsigned uint64_t
#define LEAST 0
#define MOST UINT64_MAX
#define NAME(suffix) u64_##suffix
#include "value/integer_template.h"

ALWAYS_INLINE uint8_t logical_value(Op op, uint8_t a, uint8_t b)
{
    return op == OP_AND ? a & b : op == OP_OR ? a | b : a ^ 1;
}

static void logical_loop(const Loop *loop)
{
    const uint8_t *a = loop->a;
    const uint8_t *b = loop->b;
    uint8_t *truths = loop->result;
    int64_t count = loop->count;
    switch (loop->op) {
        VECTOR_CASE(OP_AND, truths, logical_value);
        VECTOR_CASE(OP_OR, truths, logical_value);
        VECTOR_CASE(OP_NOT, truths, logical_value);
    default:
        break;
    }
}

void integer_loop(Elem operand, const Loop *loop)
{
    if (operand == ELEM_I32)
        i32_loop(loop);
    else if (operand == ELEM_U32)
        u32_loop(loop);
    else if (operand == ELEM_I64)
        i64_loop(loop);
    else if (operand == ELEM_U64)
        u64_loop(loop);
    else
        logical_loop(loop);
}
