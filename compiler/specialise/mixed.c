// Numbers whose type depends on the path taken. An operation is done for each type that makes a
// difference to it, and the path's result is selected.
#include "specialise/lowering.h"

// Narrower integers act as `int`s in every operation.
static Elem case_type(const Sym *number)
{
    return number->elem < ELEM_I32 ? ELEM_I32 : number->elem;
}

static const Sym *next_case(const Sym *number)
{
    return number->kind == SYM_MIXED ? number->members[0] : NULL;
}

static unsigned types_of(const Sym *number)
{
    return number ? 1U << case_type(number) | types_of(next_case(number)) : 0;
}

static const Sym *mixed_number(Lowering *lw, Node *widest, Node *is_narrower, const Sym *narrower)
{
    const Sym **members = sym_members(lw, 1);
    members[0] = narrower;
    return sym_new(lw, (Sym){.kind = SYM_MIXED,
                             .elem = widest->elem,
                             .node_count = 2,
                             .nodes = {widest, is_narrower},
                             .member_count = 1,
                             .members = members});
}

const Sym *join_numbers(Lowering *lw, const Sym *a, const Sym *b)
{
    if (same_shape(a, b))
        return a;
    if (elem_is_complex(a->elem) || elem_is_complex(b->elem))
        return number_to(lw, sym_int(lw, 0), elem_promote(a->elem, b->elem), NARROW_SATURATE);
    const Sym *shape = NULL;
    for (Elem elem = ELEM_I32; elem <= ELEM_F64; elem++) {
        if (!((types_of(a) | types_of(b)) >> elem & 1))
            continue;
        Node *zero = node_whole(lw->k, elem, 0);
        shape = shape ? mixed_number(lw, zero, node_bool(lw->k, true), shape) : sym_of(lw, zero);
    }
    return shape;
}

const Sym *conform_to_mixed(Lowering *lw, const Sym *sym, const Sym *shape)
{
    bool is_narrower = sym->elem < shape->elem;
    bool may_be_either = !is_narrower && sym->kind == SYM_MIXED;
    const Sym *narrower = is_narrower ? sym : may_be_either ? sym->members[0] : sym_int(lw, 0);
    return mixed_number(lw, number_to(lw, sym, shape->elem, NARROW_WRAP)->nodes[0],
                        may_be_either ? sym->nodes[1] : node_bool(lw->k, is_narrower),
                        conform(lw, narrower, shape->members[0]));
}

const Sym *widest_case(Lowering *lw, const Sym *number)
{
    return number && number->kind == SYM_MIXED ? sym_of(lw, number->nodes[0]) : number;
}

Node *type_code(Lowering *lw, const Sym *sym)
{
    Node *code = node_int(lw->k, sym->elem + 1);
    return sym->kind == SYM_MIXED
               ? node_select(lw->k, sym->nodes[1], type_code(lw, sym->members[0]), code)
               : code;
}

bool promotes_alike(const Sym *number, Elem other)
{
    const Sym *next = next_case(number);
    return !next || (elem_promote(next->elem, other) == elem_promote(number->elem, other) &&
                     promotes_alike(next, other));
}

const Sym *mixed_to(Lowering *lw, const Sym *number, Elem elem, Narrowing narrowing)
{
    const Sym *widest = number_to(lw, widest_case(lw, number), elem, narrowing);
    bool is_held =
        elem_part(elem) == number->elem && (!elem_is_unsigned(elem) || narrowing == NARROW_WRAP);
    if (is_held || elem == ELEM_BOOL)
        return widest;
    return sym_select(lw, number->nodes[1], number_to(lw, number->members[0], elem, narrowing),
                      widest);
}

// Whether the operation first converts every case to the widest one's type, or to a truth value.
static bool is_indifferent(Lowering *lw, Op op, const Sym *mixed, const Sym *other)
{
    for (const Sym *own = mixed; own; own = next_case(own)) {
        for (const Sym *with = other ? other : own; with; with = other ? next_case(with) : NULL) {
            OpTyping typing;
            if (!op_typing(op, lw->scalar, own->elem, with->elem, &typing) ||
                (typing.operand != ELEM_BOOL && elem_part(typing.operand) != mixed->elem))
                return false;
        }
    }
    return true;
}

// Two numbers that are each an `int` or of one wider type work in that type unless both are `int`s.
static Node *both_are_ints(Lowering *lw, const Sym *a, const Sym *b)
{
    bool alike = a->kind == SYM_MIXED && b && same_shape(a, b) && a->members[0]->elem == ELEM_I32;
    return alike ? node_binary(lw->k, OP_AND, a->nodes[1], b->nodes[1]) : NULL;
}

const Sym *mixed_op(Lowering *lw, Op op, const Sym *a, const Sym *b)
{
    const Sym *wide_a = widest_case(lw, a);
    const Sym *wide_b = widest_case(lw, b);
    Node *ints = both_are_ints(lw, a, b);
    if (ints && !is_indifferent(lw, op, a, b) && is_indifferent(lw, op, a, wide_b)) {
        const Sym *whole = number_op(lw, op, a->members[0], b->members[0]);
        return sym_select(lw, ints, whole, number_op(lw, op, wide_a, wide_b));
    }
    bool on_left = a->kind == SYM_MIXED;
    const Sym *mixed = on_left ? a : b;
    const Sym *widest = number_op(lw, op, wide_a, on_left ? b : wide_b);
    if (is_indifferent(lw, op, mixed, on_left ? b : a))
        return widest;
    return sym_select(lw, mixed->nodes[1],
                      number_op(lw, op, on_left ? a->members[0] : a, on_left ? b : b->members[0]),
                      widest);
}

// Which of two factors and an addend decides whether they are fused, or in what type; -1 if none.
static int deciding_operand(const Sym *const *in)
{
    for (int n = 0; n < 2; n++) {
        const Sym *other = in[1 - n];
        if (in[n]->kind == SYM_MIXED && (other->kind == SYM_MIXED || elem_is_integer(other->elem) ||
                                         !promotes_alike(in[n], other->elem)))
            return n;
    }
    Elem product = elem_promote(in[0]->elem, in[1]->elem);
    return elem_is_real(product) && !promotes_alike(in[2], product) ? 2 : -1;
}

const Sym *mixed_multiply_add(Lowering *lw, MultiplyAdd form, const Sym *a, const Sym *b,
                              const Sym *c)
{
    const Sym *narrow[] = {a, b, c};
    const Sym *wide[] = {a, b, c};
    int deciding = deciding_operand(narrow);
    if (deciding < 0)
        return NULL;
    Node *ints = both_are_ints(lw, a, b);
    Node *is_narrow = ints ? ints : narrow[deciding]->nodes[1];
    for (int n = deciding; n <= (ints ? 1 : deciding); n++) {
        wide[n] = widest_case(lw, wide[n]);
        narrow[n] = narrow[n]->members[0];
    }
    const Sym *narrower = number_multiply_add(lw, form, narrow[0], narrow[1], narrow[2]);
    return sym_select(lw, is_narrow, narrower,
                      number_multiply_add(lw, form, wide[0], wide[1], wide[2]));
}
