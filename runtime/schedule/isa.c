// Finds the widest instruction set that this CPU and its operating system support.
#include "schedule/isa.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#include <cpuid.h>

// Kernels are compiled for a whole x86-64 level, so each of its features counts. These three are
// not among those that every compiler's __builtin_cpu_supports knows.
static bool has_minor_v3_features(void)
{
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_F16C) && (ecx & bit_MOVBE) &&
           __get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx) && (ecx & bit_LZCNT);
}

static Isa widest_supported(void)
{
    bool v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
              __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
              has_minor_v3_features();
    if (!v3)
        return ISA_GENERIC;
    bool v4 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
              __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
              __builtin_cpu_supports("avx512vl");
    return v4 ? ISA_AVX512 : ISA_AVX2;
}
#else
static Isa widest_supported(void)
{
    return ISA_GENERIC;
}
#endif

const char *isa_name(Isa isa)
{
    static const char *const names[ISA_COUNT] = {
        [ISA_GENERIC] = "generic",
        [ISA_AVX2] = "avx2",
        [ISA_AVX512] = "avx512",
    };
    return names[isa];
}

Isa isa_detect(void)
{
    Isa widest = widest_supported();
    const char *wanted = getenv("QSO_ISA");
    for (Isa isa = ISA_GENERIC; wanted && isa < widest; isa++) {
        if (strcmp(wanted, isa_name(isa)) == 0)
            return isa;
    }
    return widest;
}
