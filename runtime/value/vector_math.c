// Calls libmvec's AVX2 functions. The library is opened on first use, to keep start-up short.
#include "value/vector_math.h"

#include "value/simd.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { VECTOR_BYTES = 32 };

// Functions such as log2 are left to libm, since programs rely on their exact cases.
static bool is_offered(Op op)
{
    return op == OP_EXP || op == OP_LOG || op == OP_SIN || op == OP_COS || op == OP_POW ||
           op == OP_TANH || op == OP_ATAN || op == OP_ATAN2;
}

VectorFunction *vector_math_find(Op op, Elem elem)
{
    if (!is_offered(op) || !elem_is_real(elem) || !cpu_has_avx2())
        return NULL;
    void *library = dlopen("libmvec.so.1", RTLD_LAZY | RTLD_NODELETE);
    if (!library)
        return NULL;
    const OpInfo *info = op_info(op);
    char symbol[32];
    snprintf(symbol, sizeof symbol, "_ZGVdN%zu%s_%s%s", VECTOR_BYTES / elem_size(elem),
             info->operand_count == 2 ? "vv" : "v", op == OP_POW ? "pow" : info->spelling,
             elem == ELEM_F32 ? "f" : "");
    VectorFunction *function = (VectorFunction *)dlsym(library, symbol);
    dlclose(library);
    return function;
}

// The last vector is padded, so that every element takes the same path.
#define DEFINE_RUN(name, Real)                                                   \
    static TARGET_AVX2 void name(VectorFunction *function, const Loop *loop)     \
    {                                                                            \
        typedef Real Vector __attribute__((vector_size(VECTOR_BYTES)));          \
        bool unary = op_info(loop->op)->operand_count == 1;                      \
        size_t total = (size_t)loop->count * sizeof(Real);                       \
        for (size_t at = 0; at < total; at += VECTOR_BYTES) {                    \
            Vector a = {0}, b = {0};                                             \
            copy_vector(&a, (const char *)loop->a + at, total - at);             \
            copy_vector(&b, (const char *)loop->b + at, total - at);             \
            Vector y = unary ? ((Vector(*)(Vector))function)(a)                  \
                             : ((Vector(*)(Vector, Vector))function)(a, b);      \
            if (loop->op == OP_POW) {                                            \
                typedef __typeof__(b == 2) Mask;                                 \
                y = (Vector)(((Mask)(a * a) & (b == 2)) | ((Mask)y & (b != 2))); \
            }                                                                    \
            copy_vector((char *)loop->result + at, &y, total - at);              \
        }                                                                        \
    }

ALWAYS_INLINE TARGET_AVX2 void copy_vector(void *target, const void *source, size_t bytes_left)
{
    typedef char Bytes __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
    if (bytes_left >= VECTOR_BYTES)
        *(Bytes *)target = *(const Bytes *)source;
    else
        memcpy(target, source, bytes_left);
}

DEFINE_RUN(run_floats, float)
DEFINE_RUN(run_doubles, double)

void vector_math_run(VectorFunction *function, Elem elem, const Loop *loop)
{
    (elem == ELEM_F32 ? run_floats : run_doubles)(function, loop);
}
