// Ranges, which stay three numbers until they are used as an array.
#include "memory/parallel.h"
#include "value/arithmetic.h"
#include "value/convert.h"
#include "value/simd.h"
#include "value/type_spec.h"

#include <math.h>

static const int64_t max_count = INT64_C(1) << 62;

static Value saturate(Value number, Elem elem)
{
    return number_convert(number, elem, NARROW_SATURATE);
}

static void make_integers(Value first, Value step, Value last, Range *range)
{
    int64_t from = saturate(first, ELEM_I64).integer;
    int64_t by = saturate(step, ELEM_I64).integer;
    bool wide = first.elem > ELEM_I32 || step.elem > ELEM_I32;
    if (elem_is_integer(last.elem)) {
        wide |= last.elem > ELEM_I32;
    } else {
        last.real = by > 0 ? floor(last.real) : ceil(last.real);
        // An infinite bound stands for the furthest `int`.
        wide |= isfinite(last.real) && !number_fits(last, ELEM_I32);
    }
    Elem elem = wide ? ELEM_I64 : ELEM_I32;
    int64_t to = saturate(last, elem).integer;
    *range = (Range){value_integer(elem, from), value_integer(elem, by), 0};
    if (by > 0 ? to < from : to > from)
        return;
    uint64_t span = by > 0 ? (uint64_t)to - (uint64_t)from : (uint64_t)from - (uint64_t)to;
    uint64_t steps = by == 1 ? span : span / (by > 0 ? (uint64_t)by : -(uint64_t)by);
    range->count = steps < (uint64_t)max_count ? (int64_t)steps + 1 : max_count;
}

// Each step rounds in the elements' type, which is what lets 0..0.1..1 reach 1 in float32.
static void make_reals(Value first, Value step, Value last, Range *range)
{
    Elem elem = elem_promote(elem_promote(first.elem, step.elem), last.elem);
    *range = (Range){saturate(first, elem), saturate(step, elem), 0};
    double span = value_real(elem, saturate(last, elem).real - range->first.real).real;
    double steps = value_real(elem, span / range->step.real).real;
    // From 2^24 on, adding 1 in float32 would be lost.
    double count = floor(steps < 0x1p23 ? value_real(elem, steps + 1).real : steps + 1);
    if (count > 0)
        range->count = count < (double)max_count ? (int64_t)count : max_count;
}

static Status check_part(Runtime *rt, Value part)
{
    if (part.kind != VALUE_NUMBER || elem_is_complex(part.elem))
        return runtime_fail(rt, "a range needs real numbers, but this has %s",
                            value_describe(rt, part).text);
    if (elem_is_real(part.elem) && isnan(part.real))
        return runtime_fail(rt, "a range needs real numbers, but this has NaN");
    return STATUS_OK;
}

Status range_make(Runtime *rt, Value first, Value step, Value last, Range *range)
{
    TRY(check_part(rt, first));
    TRY(check_part(rt, step));
    TRY(check_part(rt, last));
    if (!number_is_true(step))
        return runtime_fail(rt, "the step of a range cannot be zero; it is written in the middle, "
                                "as in first..step..last");
    if (elem_is_integer(first.elem) && elem_is_integer(step.elem))
        make_integers(first, step, last, range);
    else
        make_reals(first, step, last, range);
    return STATUS_OK;
}

ALWAYS_INLINE int64_t integer_at(const Range *range, int64_t k)
{
    return (int64_t)((uint64_t)range->first.integer + (uint64_t)k * (uint64_t)range->step.integer);
}

ALWAYS_INLINE float float_at(const Range *range, int64_t k)
{
    return fmaf((float)k, (float)range->step.real, (float)range->first.real);
}

ALWAYS_INLINE double double_at(const Range *range, int64_t k)
{
    return fma((double)k, range->step.real, range->first.real);
}

Value range_get(const Range *range, int64_t k)
{
    Elem elem = range->first.elem;
    if (elem_is_integer(elem))
        return value_integer(elem, integer_at(range, k));
    return value_real(elem, elem == ELEM_F32 ? float_at(range, k) : double_at(range, k));
}

typedef struct {
    Range range;
    void *data;
} Listing;

// The position is counted in 32 bits, which vector units can convert to a real.
#define LIST_AS(Type, element)            \
    EACH_LANE (i, (int32_t)(end - begin)) \
    ((Type *)data)[begin + i] = (Type)element(&range, (int32_t)(begin + i))

ALWAYS_INLINE void list_body(const Listing *listing, int64_t begin, int64_t end)
{
    Range range = listing->range;
    void *data = listing->data;
    if (range.first.elem == ELEM_I32) {
        LIST_AS(int32_t, integer_at);
    } else if (range.first.elem == ELEM_I64) {
        LIST_AS(int64_t, integer_at);
    } else if (range.first.elem == ELEM_F32) {
        LIST_AS(float, float_at);
    } else {
        LIST_AS(double, double_at);
    }
}

SIMD_VERSIONS(list_elements, list_body, (const void *listing, int64_t begin, int64_t end), listing,
              begin, end)

Status range_to_array(Runtime *rt, const Range *range, Value *array)
{
    Array *made;
    TRY(array_new_loose(rt, range->first.elem, 1, &range->count, &made));
    parallel_run(rt->threads, range->count, 1, list_elements, &(Listing){*range, made->data});
    rt->work += range->count;
    *array = value_array(made);
    return STATUS_OK;
}
