// The CBLAS interface is a stable ABI, so its few declarations are repeated here and building
// needs no BLAS headers.
#include "io/blas.h"

#include "io/libraries.h"

#include <omp.h>

enum { ROW_MAJOR = 101, NO_TRANSPOSE = 111 };

#define GEMM(Factor)                                                                     \
    void(int order, int transpose_a, int transpose_b, int m, int n, int k, Factor alpha, \
         const void *a, int a_stride, const void *b, int b_stride, Factor beta, void *c, \
         int c_stride)

typedef struct {
    __typeof__(GEMM(float)) *sgemm;
    __typeof__(GEMM(double)) *dgemm;
    __typeof__(GEMM(const void *)) *cgemm, *zgemm;
    void (*set_threads)(int count);
} Blas;

static const LibrarySymbol symbols[] = {
    {"cblas_sgemm", offsetof(Blas, sgemm)},
    {"cblas_dgemm", offsetof(Blas, dgemm)},
    {"cblas_cgemm", offsetof(Blas, cgemm)},
    {"cblas_zgemm", offsetof(Blas, zgemm)},
    {"openblas_set_num_threads", offsetof(Blas, set_threads)},
};

static void multiply(const Blas *blas, Elem elem, int m, int n, int k, const void *a, const void *b,
                     void *c)
{
    // Complex one and zero.
    static const float floats[4] = {1};
    static const double doubles[4] = {1};
    if (elem == ELEM_F32)
        blas->sgemm(ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, m, n, k, 1, a, k, b, n, 0, c, n);
    else if (elem == ELEM_F64)
        blas->dgemm(ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, m, n, k, 1, a, k, b, n, 0, c, n);
    else if (elem == ELEM_C32)
        blas->cgemm(ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, m, n, k, floats, a, k, b, n, floats + 2,
                    c, n);
    else
        blas->zgemm(ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, m, n, k, doubles, a, k, b, n,
                    doubles + 2, c, n);
}

bool blas_multiply(Runtime *rt, Elem elem, int64_t m, int64_t n, int64_t k, const void *a,
                   const void *b, void *c)
{
    Blas blas;
    if (libraries_bind(rt, LIBRARY_BLAS, symbols, sizeof symbols / sizeof *symbols, &blas) !=
        STATUS_OK)
        return false;
    // The OpenMP build of OpenBLAS passes its thread count on to OpenMP.
    int default_threads = omp_get_max_threads();
    blas.set_threads(rt->threads);
    multiply(&blas, elem, (int)m, (int)n, (int)k, a, b, c);
    omp_set_num_threads(default_threads);
    return true;
}
