// The operations on complex numbers of both widths.
#include "value/convert.h"
#include "value/loops.h"
#include "value/simd.h"

#include <complex.h>
#include <math.h>

#define Real float
#define Complex Complex32
#define NAME(suffix) c32_##suffix
#define MATH(function) function##f
#include "value/complex_template.h"

#define Real double
#define Complex Complex64
#define NAME(suffix) c64_##suffix
#define MATH(function) function
#include "value/complex_template.h"

void complex_loop(Elem operand, const Loop *loop)
{
    if (loop->op == OP_ADD || loop->op == OP_SUB || loop->op == OP_NEG) {
        Loop parts = *loop;
        parts.count *= 2;
        real_loop(elem_part(operand), &parts);
    } else {
        (operand == ELEM_C32 ? c32_loop : c64_loop)(loop);
    }
}
