// Counter-based random numbers: a draw is a pure function of a few 32-bit keys, so every device
// and thread count gives the same bits. Compiled kernels repeat these steps.
#ifndef QSO_BUILTINS_RANDOM_H
#define QSO_BUILTINS_RANDOM_H

#include <stdint.h>

// Threefry-2x32 with 20 rounds (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3"). It
// needs only 32-bit additions, rotations and xors, which every SIMD unit has.
enum { THREEFRY_ROUNDS = 20, THREEFRY_PARITY = 0x1BD11BDA };

static inline int threefry_rotation(int round)
{
    static const int rotations[8] = {13, 15, 26, 6, 17, 29, 16, 24};
    return rotations[round % 8];
}

typedef struct {
    uint32_t low, high;
} RandomBits;

static inline RandomBits threefry(RandomBits key, RandomBits counter)
{
    const uint32_t keys[3] = {key.low, key.high, THREEFRY_PARITY ^ key.low ^ key.high};
    uint32_t x = counter.low + keys[0];
    uint32_t y = counter.high + keys[1];
#pragma GCC unroll 20
    for (int round = 0; round < THREEFRY_ROUNDS; round++) {
        int rotation = threefry_rotation(round);
        x += y;
        y = (y << rotation | y >> (32 - rotation)) ^ x;
        if (round % 4 == 3) {
            uint32_t injection = (uint32_t)round / 4 + 1;
            x += keys[injection % 3];
            y += keys[(injection + 1) % 3] + injection;
        }
    }
    return (RandomBits){x, y};
}

// rand_at(k0, k1, ...) and randn_at start from the seed and, for each pair of integer keys (the
// last padded with the number of keys), replace the bits by threefry(bits, pair). A vector
// argument gives one key for each element.

// In [0, 1).
static inline float random_uniform32(RandomBits bits)
{
    return (float)(bits.low >> 8) * 0x1p-24F;
}

static inline double random_uniform64(RandomBits bits)
{
    return (double)(bits.low >> 5) * 0x1p-27 + (double)(bits.high >> 6) * 0x1p-53;
}

// A normal draw is sqrt(-2 log(u)) cos(2 pi v) in the type of `scalar`, where
// u = ((low >> 8) + 1) / 2^24 and v = (high >> 8) / 2^24.

#endif
