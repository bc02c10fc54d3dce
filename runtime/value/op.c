// The table of operations, and the rules that type them.
#include "value/op.h"

static const OpInfo infos[OP_COUNT] = {
#define OP_INFO(op, spelling, operands, rule) {spelling, operands, rule},
    OP_TABLE(OP_INFO)
#undef OP_INFO
};

const OpInfo *op_info(Op op)
{
    return &infos[op];
}

static Elem real_type(Elem promoted, Elem scalar)
{
    if (!elem_is_integer(promoted))
        return promoted;
    return promoted >= ELEM_I64 ? ELEM_F64 : scalar;
}

static Elem bitwise_type(Elem elem)
{
    return elem_is_integer(elem) ? elem : ELEM_I32;
}

bool op_typing(Op op, Elem scalar, Elem a, Elem b, OpTyping *typing)
{
    Elem promoted = elem_promote(a, b);
    Elem real = real_type(promoted, scalar);
    bool ordered = !elem_is_complex(promoted);
    OpRule rule = infos[op].rule;
    if (promoted == ELEM_VALUE)
        return false;
    switch (rule) {
    case RULE_ARITHMETIC:
    case RULE_ORDERED:
        *typing = (OpTyping){promoted, promoted};
        return ordered || rule == RULE_ARITHMETIC;
    case RULE_ANALYTIC:
    case RULE_REAL:
        *typing = (OpTyping){real, real};
        return ordered || rule == RULE_ANALYTIC;
    case RULE_EQUALITY:
    case RULE_ORDERING:
        *typing = (OpTyping){promoted, ELEM_BOOL};
        return ordered || rule == RULE_EQUALITY;
    case RULE_LOGICAL:
        *typing = (OpTyping){ELEM_BOOL, ELEM_BOOL};
        return true;
    case RULE_BITWISE:
        promoted = elem_promote(bitwise_type(a), bitwise_type(b));
        *typing = (OpTyping){promoted, promoted};
        return ordered;
    case RULE_PART:
        *typing = (OpTyping){promoted, elem_part(promoted)};
        return true;
    case RULE_ANGLE:
        *typing = (OpTyping){real, elem_part(real)};
        return true;
    case RULE_TO_COMPLEX:
        *typing = (OpTyping){real, elem_complex_of(real)};
        return ordered;
    case RULE_TRUNC_DIV:
        *typing = (OpTyping){promoted, bitwise_type(promoted)};
        return ordered;
    }
    return false;
}
