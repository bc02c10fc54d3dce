// Binds the four matrix products of CBLAS and picks one by element type.
#include "value/blas.h"

#include "value/libraries.h"

#include <cblas.h>
#include <omp.h>

typedef struct {
    __typeof__(cblas_sgemm) *sgemm;
    __typeof__(cblas_dgemm) *dgemm;
    __typeof__(cblas_cgemm) *cgemm;
    __typeof__(cblas_zgemm) *zgemm;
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
                     void *c, unsigned transposed)
{
    // Complex one and zero.
    static const float floats[4] = {1};
    static const double doubles[4] = {1};
    CBLAS_TRANSPOSE left = transposed & TRANSPOSED_LEFT ? CblasTrans : CblasNoTrans;
    CBLAS_TRANSPOSE right = transposed & TRANSPOSED_RIGHT ? CblasTrans : CblasNoTrans;
    int a_step = left == CblasTrans ? m : k;
    int b_step = right == CblasTrans ? k : n;
    if (elem == ELEM_F32)
        blas->sgemm(CblasRowMajor, left, right, m, n, k, 1, a, a_step, b, b_step, 0, c, n);
    else if (elem == ELEM_F64)
        blas->dgemm(CblasRowMajor, left, right, m, n, k, 1, a, a_step, b, b_step, 0, c, n);
    else if (elem == ELEM_C32)
        blas->cgemm(CblasRowMajor, left, right, m, n, k, floats, a, a_step, b, b_step, floats + 2,
                    c, n);
    else
        blas->zgemm(CblasRowMajor, left, right, m, n, k, doubles, a, a_step, b, b_step, doubles + 2,
                    c, n);
}

bool blas_multiply(Runtime *rt, Elem elem, int64_t m, int64_t n, int64_t k, const void *a,
                   const void *b, void *c, unsigned transposed)
{
    Blas blas;
    if (libraries_bind(rt, LIBRARY_BLAS, symbols, sizeof symbols / sizeof *symbols, &blas) !=
        STATUS_OK)
        return false;
    // The OpenMP build of OpenBLAS passes its thread count on to OpenMP.
    int default_threads = omp_get_max_threads();
    blas.set_threads(rt->threads);
    multiply(&blas, elem, (int)m, (int)n, (int)k, a, b, c, transposed);
    omp_set_num_threads(default_threads);
    return true;
}
