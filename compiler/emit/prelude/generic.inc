// Any processor: only the vector extensions that GCC and Clang share.
INLINE unsigned lane_bits(mask m)
{
    unsigned bits = 0;
#pragma GCC unroll 4
    for (int lane = 0; lane < LANES; lane++)
        bits |= m[lane] & 1u << lane;
    return bits;
}

#define PORTABLE_OPERATIONS(T, Bits, suffix)                                                       \
    INLINE v##T select_##T(mask m, v##T a, v##T b)                                                 \
    {                                                                                              \
        v##Bits chosen = CONVERT(Bits, m);                                                         \
        return (v##T)(((v##Bits)a & chosen) | ((v##Bits)b & ~chosen));                             \
    }                                                                                              \
    INLINE v##T sqrt_##T(v##T a) { return LANEWISE(T, __builtin_sqrt##suffix(a[lane])); }          \
    INLINE v##T floor_##T(v##T a) { return LANEWISE(T, __builtin_floor##suffix(a[lane])); }        \
    INLINE v##T ceil_##T(v##T a) { return LANEWISE(T, __builtin_ceil##suffix(a[lane])); }          \
    INLINE v##T fma_##T(v##T a, v##T b, v##T c)                                                    \
    {                                                                                              \
        return LANEWISE(T, __builtin_fma##suffix(a[lane], b[lane], c[lane]));                      \
    }                                                                                              \
    INLINE v##T load_##T(const T *at, mask m)                                                      \
    {                                                                                              \
        return (v##T)LOAD_LANES(Bits, Bits, (const Bits *)at, m);                                  \
    }                                                                                              \
    INLINE void store_##T(T *at, mask m, v##T value)                                               \
    {                                                                                              \
        STORE_LANES(Bits, (Bits *)at, m, (v##Bits)value);                                          \
    }                                                                                              \
    INLINE v##T gather_##T(const T *base, vi32 at, mask m)                                         \
    {                                                                                              \
        return (v##T)GATHER_LANES(Bits, m, ((const Bits *)base)[at[lane]]);                        \
    }                                                                                              \
    LANE_BY_LANE_SCATTER(T)

PORTABLE_OPERATIONS(f32, i32, f)
#if WIDE
PORTABLE_OPERATIONS(f64, i64, )
#endif
