// Compiles a loop for the baseline and for AVX2 with FMA, and picks one at each call. These loops
// wait for memory, so wider vectors would add code and no speed.
#ifndef QSO_VALUE_SIMD_H
#define QSO_VALUE_SIMD_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __clang__
// A loop that stays scalar, as under a sanitizer, is no fault.
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

// Iterations must be independent, which still lets a result replace its own operand.
#define EACH_LANE(i, count) _Pragma("omp simd") for (int64_t i = 0; (i) < (count); (i)++)

#ifdef __x86_64__
#define TARGET_AVX2 __attribute__((target("avx2,fma")))
static inline bool cpu_has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
#else
#define TARGET_AVX2
static inline bool cpu_has_avx2(void)
{
    return false;
}
#endif

#define PASTE_EXPANDED(a, b) a##b
#define PASTE(a, b) PASTE_EXPANDED(a, b)

// Defines `static void name parameters` as a call of the ALWAYS_INLINE `body`.
#define SIMD_VERSIONS(name, body, parameters, ...)                                   \
    static TARGET_AVX2 void PASTE(name, _avx2) parameters                            \
    {                                                                                \
        body(__VA_ARGS__);                                                           \
    }                                                                                \
    static __attribute__((noinline)) void PASTE(name, _baseline) parameters          \
    {                                                                                \
        body(__VA_ARGS__);                                                           \
    }                                                                                \
    static void name parameters                                                      \
    {                                                                                \
        (cpu_has_avx2() ? PASTE(name, _avx2) : PASTE(name, _baseline))(__VA_ARGS__); \
    }

#endif
