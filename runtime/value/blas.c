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
                     void *c)
{
    // Complex one and zero.
    static const float floats[4] = {1};
    static const double doubles[4] = {1};
    if (elem == ELEM_F32)
        blas->sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 0, c, n);
    else if (elem == ELEM_F64)
        blas->dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 0, c, n);
    else if (elem == ELEM_C32)
        blas->cgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, floats, a, k, b, n,
                    floats + 2, c, n);
    else
        blas->zgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, doubles, a, k, b, n,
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
