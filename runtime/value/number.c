// Applies an operation to numbers, as a run of one element.
#include "value/arithmetic.h"
#include "value/convert.h"
#include "value/loops.h"

static inline void store_operand(NumberSlot *slot, Value number, Elem elem)
{
    if (number.elem != elem)
        number = number_convert(number, elem, operand_narrowing(number.elem));
    element_store(slot, 0, number);
}

Value number_apply(Op op, OpTyping typing, Value a, Value b)
{
    NumberSlot x, y, result;
    Loop loop = {.op = op, .count = 1, .a = &x, .b = &x, .result = &result};
    store_operand(&x, a, typing.operand);
    if (op_info(op)->operand_count == 2) {
        store_operand(&y, b, typing.operand);
        loop.b = &y;
        loop.a_is_real = !elem_is_complex(a.elem);
        loop.b_is_real = !elem_is_complex(b.elem);
    }
    loop_run(typing.operand, &loop);
    return element_load(&result, typing.result, 0);
}
