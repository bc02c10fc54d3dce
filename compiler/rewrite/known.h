// What is certain about a value before the program runs: its possible types, and its range.
#ifndef QSO_REWRITE_KNOWN_H
#define QSO_REWRITE_KNOWN_H

#include "ir/ir.h"

typedef enum { VERDICT_NO, VERDICT_MAYBE, VERDICT_YES } Verdict;

enum {
    KIND_NUMBER = 1,
    KIND_ARRAY = 2,
    KIND_STRING = 4,
    KIND_OBJECT = 8,
    KIND_OTHER = 16,
    KIND_NUMERIC = KIND_NUMBER | KIND_ARRAY,
    KIND_ANY = 31,
};

// Sets of Elem.
enum {
    ELEMS_INTEGER = (1 << ELEM_F32) - 1,
    ELEMS_ORDERED = (1 << ELEM_C32) - 1,
    ELEMS_NUMBER = (1 << ELEM_VALUE) - 1,
    ELEMS_ANY = (2 << ELEM_VALUE) - 1,
};

// How two numbers can compare.
enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4, ORDER_NONE = 8, ORDER_ANY = 15 };

// A number, or every element of an array, lies in [low, high] unless it is NaN or complex.
typedef struct {
    double low, high;
    bool may_be_nan;
} Interval;

typedef struct {
    unsigned kinds;
    unsigned elems;       // Of a number or of an array.
    int rank;             // Of an array; 0 if it is not known.
    bool declared;        // The rank is that of an annotation, which admits some other shapes.
    bool formula;         // It is the text of a symbolic expression.
    const TypeSpec *spec; // A type that it is declared or tested to have.
    const ClassInfo *class_info;
    const Function *function; // The only one that it holds.
    Value constant;           // A number, or VALUE_NONE.
    Interval range;
} Known;

static inline Verdict verdict_of(bool truth)
{
    return truth ? VERDICT_YES : VERDICT_NO;
}

static inline bool known_within(const Known *known, unsigned kinds, unsigned elems)
{
    return !(known->kinds & ~kinds) && !(known->elems & ~elems);
}

// known.c

Known known_anything(void);
Known known_kind(unsigned kinds, unsigned elems);
Known known_constant(Value number);
// A value that has been converted to `spec`, which may be NULL.
Known known_declared(const TypeSpec *spec);
// A value that has passed a test for `spec`.
Known known_tested(const TypeSpec *spec);
// Both hold; where they cannot be combined, `a` is kept.
Known known_meet(Known a, Known b);
// One of them holds.
Known known_join(Known a, Known b);
// The part that no store into an array can change.
Known known_stable(Known known);
// Whether it passes EXPR_IS_TYPE.
Verdict known_fits(const Known *known, const TypeSpec *spec, bool exact_rank);
bool same_spec(const TypeSpec *a, const TypeSpec *b);

// operation.c

// Pass `a` twice for one operand. `square` says that both are the same value.
Known known_operation(Elem scalar, Op op, bool undotted, const Known *a, const Known *b,
                      bool square);
// The outcomes for which a comparison is true; 0 if `op` is no comparison.
unsigned order_of(Op op);
unsigned order_reversed(unsigned order);
// The outcomes that comparing `a` with `b` can have.
unsigned known_order(const Known *a, const Known *b);
// What `subject` is once it is known to compare with `other` in one of the ways in `order`.
Known known_compared(const Known *subject, unsigned order, const Known *other);

#endif
