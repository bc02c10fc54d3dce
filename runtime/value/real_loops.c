// The operations on float32 and float64. Each rounds in its own type.
#include "value/convert.h"
#include "value/loops.h"
#include "value/simd.h"

#include <math.h>

#define Real float
#define NAME(suffix) f32_##suffix
#define MATH(function) function##f
#include "value/real_template.h"

#define Real double
#define NAME(suffix) f64_##suffix
#define MATH(function) function
#include "value/real_template.h"

void real_loop(Elem operand, const Loop *loop)
{
    if (loop->c)
        (operand == ELEM_F32 ? f32_fused_loop : f64_fused_loop)(loop);
    else
        (operand == ELEM_F32 ? f32_loop : f64_loop)(loop);
}
