// Makes and combines what is known of values, and decides tests of types from it.
#include "rewrite/known.h"

#include <math.h>

Known known_kind(unsigned kinds, unsigned elems)
{
    if (kinds == KIND_NUMBER)
        elems &= ELEMS_NUMBER;
    Known known = {kinds, elems, .range = {-INFINITY, INFINITY, (elems & ~ELEMS_INTEGER) != 0}};
    if (elems == 1U << ELEM_BOOL)
        known.range = (Interval){0, 1, false};
    else if (elems == 1U << ELEM_U8 || elems == 1U << ELEM_U16)
        known.range = (Interval){0, elems == 1U << ELEM_U8 ? UINT8_MAX : UINT16_MAX, false};
    else if (elems < 2U << ELEM_I32)
        known.range = (Interval){INT32_MIN, INT32_MAX, false};
    return known;
}

Known known_anything(void)
{
    return known_kind(KIND_ANY, ELEMS_ANY);
}

Known known_constant(Value number)
{
    Known known = known_kind(KIND_NUMBER, 1U << number.elem);
    known.constant = number;
    if (elem_is_real(number.elem) && !isnan(number.real))
        known.range = (Interval){number.real, number.real, false};
    else if (number.elem <= ELEM_U32)
        known.range = (Interval){(double)number.integer, (double)number.integer, false};
    return known;
}

// The element types that pass a test for `spec`, as a number or as an array's element.
static unsigned accepted_elems(const TypeSpec *spec)
{
    if (spec->kind != SPEC_NUMBER)
        return spec->kind == SPEC_PARAMETER || spec->kind == SPEC_UNKNOWN ? ELEMS_ANY
                                                                          : 1U << ELEM_VALUE;
    unsigned elems = 0;
    for (int elem = 0; elem < ELEM_VALUE; elem++)
        if (spec_fit(spec, (Value){.kind = VALUE_NUMBER, .elem = (uint8_t)elem}) >= FIT_WIDENING)
            elems |= 1U << elem;
    return elems;
}

static Known known_of_spec(const TypeSpec *spec, unsigned elems)
{
    Known known = known_anything();
    switch (spec->kind) {
    case SPEC_NUMBER:
        known = known_kind(KIND_NUMBER, elems);
        break;
    case SPEC_ARRAY:
        known = known_kind(KIND_ARRAY, elems);
        known.rank = spec->rank;
        known.declared = true;
        break;
    case SPEC_STRING:
        known.kinds = KIND_STRING;
        break;
    case SPEC_OBJECT:
    case SPEC_CLASS:
        known.kinds = KIND_OBJECT | (spec->pointer ? KIND_OTHER : 0);
        known.class_info = spec->class_info;
        break;
    case SPEC_FUNCTION:
    case SPEC_TYPE:
        known.kinds = KIND_OTHER;
        break;
    case SPEC_ANY:
    case SPEC_PARAMETER:
    case SPEC_UNKNOWN:
        return known;
    }
    known.spec = spec->pointer ? NULL : spec;
    return known;
}

Known known_declared(const TypeSpec *spec)
{
    if (!spec)
        return known_anything();
    const TypeSpec *core = spec->kind == SPEC_ARRAY ? spec->element : spec;
    Known known = known_of_spec(spec, core->kind == SPEC_NUMBER ? 1U << core->elem : ELEMS_ANY);
    // An array that others share is passed with the elements that it has.
    if (spec->kind == SPEC_ARRAY)
        known.range = known_anything().range;
    return known;
}

Known known_tested(const TypeSpec *spec)
{
    return known_of_spec(spec, accepted_elems(spec->kind == SPEC_ARRAY ? spec->element : spec));
}

Known known_meet(Known a, Known b)
{
    a.kinds &= b.kinds;
    a.elems &= b.elems;
    if (a.rank == 0 || (b.rank > 0 && a.declared && !b.declared)) {
        a.rank = b.rank;
        a.declared = b.declared;
    }
    a.formula = a.formula || b.formula;
    a.spec = a.spec ? a.spec : b.spec;
    a.class_info = a.class_info ? a.class_info : b.class_info;
    a.function = a.function ? a.function : b.function;
    a.constant = a.constant.kind == VALUE_NONE ? b.constant : a.constant;
    a.range = (Interval){fmax(a.range.low, b.range.low), fmin(a.range.high, b.range.high),
                         a.range.may_be_nan && b.range.may_be_nan};
    return a;
}

Known known_join(Known a, Known b)
{
    Known known = known_kind(a.kinds | b.kinds, a.elems | b.elems);
    known.rank = a.rank == b.rank ? a.rank : 0;
    known.declared = a.declared || b.declared;
    known.class_info = a.class_info == b.class_info ? a.class_info : NULL;
    known.range = (Interval){fmin(a.range.low, b.range.low), fmax(a.range.high, b.range.high),
                             a.range.may_be_nan || b.range.may_be_nan};
    return known;
}

Known known_stable(Known known)
{
    if (!(known.kinds & KIND_ARRAY))
        return known;
    Known stable = known_kind(known.kinds, known.elems & ~ELEMS_NUMBER ? ELEMS_ANY : ELEMS_NUMBER);
    stable.rank = known.rank;
    stable.declared = known.declared;
    return stable;
}

bool same_spec(const TypeSpec *a, const TypeSpec *b)
{
    if (a->kind != b->kind || a->class_info != b->class_info || a->elem != b->elem ||
        a->rank != b->rank || a->fixed != b->fixed || a->parameter != b->parameter)
        return false;
    for (int axis = 0; a->fixed && axis < a->rank; axis++)
        if (a->extents[axis] != b->extents[axis])
            return false;
    return a->kind != SPEC_ARRAY || same_spec(a->element, b->element);
}

static Verdict lesser(Verdict a, Verdict b)
{
    return a < b ? a : b;
}

static Verdict among(unsigned possible, unsigned accepted)
{
    if (!(possible & accepted))
        return VERDICT_NO;
    return possible & ~accepted ? VERDICT_MAYBE : VERDICT_YES;
}

// A pattern takes an annotation at its word; `type(x, "...")` looks at the value.
static Verdict rank_fits(const Known *known, const TypeSpec *spec, bool exact_rank)
{
    if (spec->rank == 0)
        return VERDICT_YES;
    if (known->rank == 0)
        return VERDICT_MAYBE;
    if (known->rank < spec->rank && exact_rank)
        return VERDICT_NO;
    if (known->rank <= spec->rank)
        return spec->fixed ? VERDICT_MAYBE : VERDICT_YES;
    // A matrix of one row is a vector.
    bool excluded = known->declared ? exact_rank : known->rank > 2 && !spec->fixed;
    return excluded ? VERDICT_NO : VERDICT_MAYBE;
}

static Verdict array_fits(const Known *known, const TypeSpec *spec, bool exact_rank)
{
    Verdict elements = among(known->elems, accepted_elems(spec->element));
    if (spec->element->kind != SPEC_NUMBER && spec->element->kind != SPEC_ANY)
        elements = lesser(elements, VERDICT_MAYBE);
    return lesser(among(known->kinds, KIND_ARRAY),
                  lesser(elements, rank_fits(known, spec, exact_rank)));
}

Verdict known_fits(const Known *known, const TypeSpec *spec, bool exact_rank)
{
    if (spec->kind == SPEC_ANY || (known->spec && same_spec(known->spec, spec)))
        return VERDICT_YES;
    switch (spec->kind) {
    case SPEC_NUMBER:
        return lesser(among(known->kinds, KIND_NUMBER), among(known->elems, accepted_elems(spec)));
    case SPEC_ARRAY:
        return array_fits(known, spec, exact_rank);
    case SPEC_STRING:
        return among(known->kinds, KIND_STRING);
    case SPEC_OBJECT:
        return among(known->kinds, KIND_OBJECT);
    case SPEC_CLASS:
        return lesser(among(known->kinds, KIND_OBJECT),
                      known->class_info ? verdict_of(known->class_info == spec->class_info)
                                        : VERDICT_MAYBE);
    case SPEC_FUNCTION:
    case SPEC_TYPE:
        return lesser(among(known->kinds, KIND_OTHER), VERDICT_MAYBE);
    default:
        return VERDICT_MAYBE;
    }
}
