// Random numbers. Each call of rand or randn has its own key, and an element's offset is its
// counter, so threads can fill any part of an array in any order.
#include "builtins/random.h"

#include "builtins/arguments.h"
#include "builtins/groups.h"
#include "memory/parallel.h"
#include "value/arithmetic.h"
#include "value/simd.h"

#include <math.h>

enum { BATCH = 64, DRAW_COST = 32 };

typedef enum { UNIFORM, NORMAL } Distribution;

static RandomBits bits_of(uint64_t number)
{
    return (RandomBits){(uint32_t)number, (uint32_t)(number >> 32)};
}

static double draw(Distribution distribution, Elem elem, RandomBits bits)
{
    if (distribution == UNIFORM)
        return elem == ELEM_F32 ? random_uniform32(bits) : random_uniform64(bits);
    float u = (float)((bits.low >> 8) + 1) * 0x1p-24F;
    float v = (float)(bits.high >> 8) * 0x1p-24F;
    if (elem == ELEM_F32)
        return sqrtf(-2 * logf(u)) * cosf((float)(2 * M_PI) * v);
    return sqrt(-2 * log((double)u)) * cos(2 * M_PI * v);
}

typedef struct {
    Distribution distribution;
    RandomBits key;
    Array *array;
} Fill;

typedef struct {
    uint32_t lows[BATCH], highs[BATCH];
} Batch;

ALWAYS_INLINE void generate_lanes(RandomBits key, int64_t first, Batch *restrict batch)
{
    for (int i = 0; i < BATCH; i++) {
        RandomBits bits = threefry(key, bits_of((uint64_t)(first + i)));
        batch->lows[i] = bits.low;
        batch->highs[i] = bits.high;
    }
}

SIMD_VERSIONS(generate, generate_lanes, (RandomBits key, int64_t first, Batch *batch), key, first,
              batch)

static void fill_random(const void *context, int64_t first, int64_t end)
{
    const Fill fill = *(const Fill *)context;
    for (; first < end; first += BATCH) {
        Batch batch;
        generate(fill.key, first, &batch);
        for (int i = 0; i < BATCH && first + i < end; i++) {
            double real = draw(fill.distribution, fill.array->elem,
                               (RandomBits){batch.lows[i], batch.highs[i]});
            if (fill.array->elem == ELEM_F32)
                ((float *)fill.array->data)[first + i] = (float)real;
            else
                ((double *)fill.array->data)[first + i] = real;
        }
    }
}

static Status draw_next(Runtime *rt, const Builtin *self, BuiltinCall *call,
                        Distribution distribution)
{
    // Inverting the seed keeps these streams apart from those of rand_at.
    Fill fill = {distribution,
                 .key = threefry(bits_of(~rt->random_seed), bits_of(rt->random_draws))};
    if (call->count == 0) {
        call->results[0] =
            value_real(rt->scalar, draw(distribution, rt->scalar, threefry(fill.key, bits_of(0))));
    } else {
        Sizes sizes;
        TRY(argument_sizes(rt, self, call->args, call->count, &sizes));
        TRY(result_array(rt, call, rt->scalar, &sizes, &fill.array));
        parallel_run(rt->threads, fill.array->count, DRAW_COST, fill_random, &fill);
    }
    rt->random_draws++;
    return STATUS_OK;
}

static Status draw_at(Runtime *rt, const Builtin *self, BuiltinCall *call,
                      Distribution distribution)
{
    NumberList list;
    TRY(argument_list(rt, self, "integer keys", call->args, call->count, &list));
    uint32_t keys[MAX_RANK + 1];
    for (int i = 0; i < list.count; i++) {
        Narrowing narrowing = operand_narrowing(list.items[i].elem);
        keys[i] = (uint32_t)number_convert(list.items[i], ELEM_I32, narrowing).integer;
    }
    keys[list.count] = (uint32_t)list.count;
    RandomBits bits = bits_of(rt->random_seed);
    for (int i = 0; i < list.count; i += 2)
        bits = threefry(bits, (RandomBits){keys[i], keys[i + 1]});
    call->results[0] = value_real(rt->scalar, draw(distribution, rt->scalar, bits));
    return STATUS_OK;
}

static Status call_rand(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    return draw_next(rt, self, call, UNIFORM);
}

static Status call_randn(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    return draw_next(rt, self, call, NORMAL);
}

static Status call_rand_at(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    return draw_at(rt, self, call, UNIFORM);
}

static Status call_randn_at(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    return draw_at(rt, self, call, NORMAL);
}

static Status call_rng_seed(Runtime *rt, const Builtin *self, BuiltinCall *call)
{
    const char *wanted = "a whole number";
    Value seed;
    TRY(argument_real(rt, self, wanted, call->args[0], &seed));
    if (elem_is_real(seed.elem) && !(seed.real == trunc(seed.real) && fabs(seed.real) < 0x1p63))
        return argument_fail(rt, self, wanted, seed);
    rt->random_seed = (uint64_t)(elem_is_real(seed.elem) ? (int64_t)seed.real : seed.integer);
    rt->random_draws = 0;
    return STATUS_OK;
}

static const Builtin table[] = {
    BUILTIN("rand", 0, ANY_COUNT, 0, call_rand,
            "rand(), rand(n), rand(rows, columns, ...), rand(sizes)\n"
            "Uniform random numbers, at least 0 and less than 1."),
    BUILTIN("randn", 0, ANY_COUNT, 0, call_randn,
            "randn(), randn(n), randn(rows, columns, ...), randn(sizes)\n"
            "Normal random numbers, with mean 0 and variance 1."),
    BUILTIN("rand_at", 1, ANY_COUNT, BUILTIN_ANYWHERE, call_rand_at,
            "rand_at(key, ...)\n"
            "The uniform random number that belongs to the seed and to up to 16 integer keys, "
            "as in `rand_at(pos, step)`. A vector gives one key for each element."),
    BUILTIN("randn_at", 1, ANY_COUNT, BUILTIN_ANYWHERE, call_randn_at,
            "randn_at(key, ...)\nThe normal random number that belongs to the seed and the keys."),
    BUILTIN("rng_seed", 1, 1, 0, call_rng_seed,
            "rng_seed(n)\nRestarts the random numbers from a seed. Every run starts from seed 0."),
};

DEFINE_GROUP(random_builtins, "Random numbers", table);
