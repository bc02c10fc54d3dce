// Operators on numbers and arrays: broadcasting, the matrix product, truth and equality.
#include "specialise/lowering.h"

#include <string.h>

typedef enum { MAP_OP, MAP_MULTIPLY_ADD, MAP_CONVERT } MapKind;

typedef struct {
    MapKind kind;
    Op op;
    MultiplyAdd form;
    Narrowing narrowing;
} Map;

static const Sym *broadcast_at(Lowering *lw, const Sym *operand, const Sym *result, Node **index)
{
    if (is_number(operand))
        return operand;
    Kernel *k = lw->k;
    Node *own[MAX_RANK];
    for (int axis = 0; axis < axes_of(operand); axis++) {
        Node *extent = operand->extents[axis];
        own[axis] =
            extent == result->extents[axis] || (lw->signature->fusion && !node_is(extent, 1))
                ? index[axis]
                : node_select(k, node_with(k, OP_EQ, extent, 1), node_int(k, 0), index[axis]);
    }
    return array_at(lw, operand, own);
}

static const Sym *map_at(Lowering *lw, const Sym *array, Node **index)
{
    const Map *map = array->detail;
    const Sym *in[3] = {0};
    for (int n = 0; n < array->member_count; n++)
        in[n] = n == 1 && array->members[1] == array->members[0]
                    ? in[0]
                    : broadcast_at(lw, array->members[n], array, index);
    if (map->kind == MAP_CONVERT)
        return number_to(lw, in[0], array->elem, map->narrowing);
    return map->kind == MAP_OP ? number_op(lw, map->op, in[0], in[1])
                               : number_multiply_add(lw, map->form, in[0], in[1], in[2]);
}

static Node *broadcast_extent(Lowering *lw, Node *a, Node *b, int axis)
{
    Kernel *k = lw->k;
    if (a == b || node_is(b, 1))
        return a;
    if (node_is(a, 1))
        return b;
    // An extent of 1 is always a constant in a signature, so neither of these stretches.
    if (lw->signature->fusion) {
        require(lw, node_binary(k, OP_EQ, a, b), "the sizes of these arrays do not match", NULL, 0);
        return b->kind == NODE_CONSTANT ? b : a;
    }
    Node *a_stretches = node_with(k, OP_EQ, a, 1);
    Node *stretches = node_binary(k, OP_OR, a_stretches, node_with(k, OP_EQ, b, 1));
    require(lw, node_binary(k, OP_OR, stretches, node_binary(k, OP_EQ, a, b)),
            "the sizes of these arrays do not match: on axis {} they are {} and {}",
            (Node *[]){node_int(k, axis), a, b}, 3);
    return b->kind == NODE_CONSTANT ? b : node_select(k, a_stretches, b, a);
}

static const Sym *map_arrays(Lowering *lw, Map map, Elem elem, const Sym *const *operands,
                             int count)
{
    Sym *result = sym_new(lw, (Sym){.kind = SYM_LAZY,
                                    .elem = elem,
                                    .loose = map.kind != MAP_CONVERT && elem_can_be_loose(elem),
                                    .generate = map_at,
                                    .detail = arena_copy(lw->arena, &map, 1, sizeof map),
                                    .member_count = count});
    result->members = arena_copy(lw->arena, operands, (size_t)count, sizeof(const Sym *));
    for (int n = 0; n < count; n++)
        result->rank = operands[n]->rank > result->rank ? operands[n]->rank : result->rank;
    for (int axis = 0; axis < axes_of(result); axis++) {
        result->extents[axis] = node_int(lw->k, 1);
        for (int n = 0; n < count; n++)
            result->extents[axis] =
                broadcast_extent(lw, result->extents[axis], extent_of(lw, operands[n], axis), axis);
    }
    return settle(lw, result);
}

const Sym *convert_numbers(Lowering *lw, const Sym *sym, Elem elem, Narrowing narrowing)
{
    if (is_number(sym))
        return number_to(lw, sym, elem, narrowing);
    return map_arrays(lw, (Map){.kind = MAP_CONVERT, .narrowing = narrowing}, elem, &sym, 1);
}

static bool is_matrix(const Sym *sym)
{
    return is_array(sym) && sym->rank > 1 && !(sym->rank == 2 && node_is(sym->extents[0], 1));
}

static bool is_matrix_product(const Sym *a, const Sym *b)
{
    return is_array(a) && is_array(b) && (is_matrix(a) || is_matrix(b));
}

typedef struct {
    const Sym *a, *b;
    Node *row, *column; // `column` is NULL when the vector b acts as one.
} Product;

static const Sym *product_term(Lowering *lw, Node **index, const Sym *sum, const void *context)
{
    const Product *p = context;
    Node *at[MAX_RANK];
    for (int axis = 0; axis < MAX_RANK; axis++)
        at[axis] = node_int(lw->k, 0);
    at[0] = p->row;
    at[1] = index[0];
    const Sym *x = array_at(lw, p->a, at);
    at[0] = p->column ? index[0] : node_int(lw->k, 0);
    at[1] = p->column ? p->column : index[0];
    return number_multiply_add(lw, (MultiplyAdd){0}, x, array_at(lw, p->b, at), sum);
}

static const Sym *product_at(Lowering *lw, const Sym *array, Node **index)
{
    bool by_column = *(const bool *)array->detail;
    Product p = {array->members[0], array->members[1], index[by_column],
                 by_column ? NULL : index[1]};
    // Adding to a negative zero leaves the first product exactly as it is.
    const Sym *start = sym_of(lw, node_real(lw->k, ELEM_F32, -0.0));
    return fold_indices(lw, 1, &p.a->extents[1], number_to(lw, start, array->elem, NARROW_SATURATE),
                        product_term, &p);
}

static const Sym *matrix_product(Lowering *lw, const Sym *a, const Sym *b)
{
    Kernel *k = lw->k;
    Elem elem = typing_of(lw, OP_MUL, a, b).result;
    if (lw->signature->fusion && (known_count(a) < 0 || known_count(b) < 0))
        give_up(lw, "a matrix product is left to the BLAS");
    bool by_column = !is_matrix(b) && !node_is(a->extents[1], 1);
    Node *fits = node_binary(k, OP_EQ, a->extents[1], b->extents[by_column]);
    for (int axis = 2; axis < MAX_RANK; axis++)
        fits = node_binary(k, OP_AND, fits,
                           node_binary(k, OP_AND, node_with(k, OP_EQ, extent_of(lw, a, axis), 1),
                                       node_with(k, OP_EQ, extent_of(lw, b, axis), 1)));
    require(lw, fits,
            "cannot multiply {}x{} by {}x{}: '*' is the matrix product, which takes m x k and "
            "k x n; '.*' works element by element",
            (Node *[]){a->extents[0], a->extents[1], b->extents[0], b->extents[1]}, 4);
    const Sym **members = sym_members(lw, 2);
    members[0] = force(lw, a);
    members[1] = force(lw, b);
    Node *extents[] = {a->extents[0], b->extents[1]};
    Sym shape = {.kind = SYM_LAZY,
                 .elem = elem,
                 .loose = elem_can_be_loose(elem),
                 .generate = product_at,
                 .detail = arena_copy(lw->arena, &by_column, 1, sizeof by_column),
                 .members = members,
                 .member_count = 2};
    bool gives_vector = by_column || a->rank == 1;
    // Stored, since a consumer that read an element twice would repeat a whole sum.
    return force(lw, settle(lw, array_shaped(lw, shape, gives_vector ? 1 : 2,
                                             extents + (gives_vector && !by_column))));
}

static bool is_null(const Sym *sym)
{
    return sym->kind == SYM_STATIC && sym->value.kind == VALUE_NULL;
}

static const char *comparable_text(Lowering *lw, const Sym *sym)
{
    if (sym->kind == SYM_STATIC && sym->value.kind == VALUE_TYPE)
        return arena_format(lw->arena, "%s", spec_text(sym->value.type, lw->scalar).text);
    if (sym->kind != SYM_TEXT || !sym->text || sym->member_count > 0)
        give_up(lw, "it compares %s", describe(lw, sym));
    return sym->text;
}

Node *equality_of(Lowering *lw, const Sym *a, const Sym *b)
{
    if (is_number(a) && is_number(b))
        return number_op(lw, OP_EQ, a, b)->nodes[0];
    if (is_null(a) || is_null(b))
        return node_bool(lw->k, is_null(a) && is_null(b));
    if ((is_number(a) && b->kind == SYM_TEXT) || (is_number(b) && a->kind == SYM_TEXT))
        return node_bool(lw->k, false);
    return node_bool(lw->k, strcmp(comparable_text(lw, a), comparable_text(lw, b)) == 0);
}

static const Sym *apply_to_others(Lowering *lw, Op op, const Sym *a, const Sym *b)
{
    if (b && (op == OP_EQ || op == OP_NE)) {
        Node *equal = equality_of(lw, a, b);
        return sym_of(lw, op == OP_EQ ? equal : node_unary(lw->k, OP_NOT, equal));
    }
    if (op == OP_NOT && !is_array(a))
        return sym_of(lw, node_unary(lw->k, OP_NOT, truth_of(lw, a)));
    bool joins_text = b && a->kind == SYM_TEXT && b->kind == SYM_TEXT;
    bool has_cells = (is_array(a) && !is_numeric(a)) || (b && is_array(b) && !is_numeric(b));
    if (joins_text || has_cells || a->kind == SYM_TUPLE || (b && b->kind == SYM_TUPLE) ||
        (op == OP_ADD && b && (a->kind == SYM_TEXT || b->kind == SYM_TEXT) &&
         !lw->frame->on_device))
        give_up(lw, "it applies an operator to %s", describe(lw, is_numeric(a) && b ? b : a));
    return number_op(lw, op, a, b);
}

// A range of ints plus an int is a range, whose ends say whether a slice by it is in range.
static const Sym *shifted_range(Lowering *lw, Op op, const Sym *a, const Sym *b)
{
    const SymRange *range = range_of(a);
    if (!range || a->elem != ELEM_I32 || b->kind != SYM_NUMBER || b->elem != ELEM_I32)
        return NULL;
    return range_array(
        lw, &(SymRange){number_op(lw, op, range->first, b), range->step, range->count, NULL});
}

const Sym *apply_op(Lowering *lw, Op op, bool undotted, const Sym *a, const Sym *b)
{
    if (!is_numeric(a) || (b && !is_numeric(b)))
        return apply_to_others(lw, op, a, b);
    if (is_number(a) && (!b || is_number(b)))
        return number_op(lw, op, a, b);
    const Sym *shifted = b && (op == OP_ADD || op == OP_SUB) ? shifted_range(lw, op, a, b) : NULL;
    if (shifted)
        return shifted;
    if (b && undotted && op == OP_MUL && is_matrix_product(a, b))
        return matrix_product(lw, a, b);
    bool is_power = op == OP_POW || op == OP_POW_WHOLE;
    if (b && undotted &&
        (is_power ? is_matrix(a) || is_matrix(b) : is_matrix_product(a, b) && known_count(b) != 1))
        fail(lw, "cannot apply '%c' to %s and %s; '.%c' works element by element",
             is_power ? '^' : '/', describe(lw, a), describe(lw, b), is_power ? '^' : '/');
    return map_arrays(lw, (Map){.kind = MAP_OP, .op = op}, typing_of(lw, op, a, b).result,
                      (const Sym *[]){a, b}, b ? 2 : 1);
}

const Sym *apply_multiply_add(Lowering *lw, MultiplyAdd form, const Sym *a, const Sym *b,
                              const Sym *c)
{
    if (is_number(a) && is_number(b) && is_number(c))
        return number_multiply_add(lw, form, a, b, c);
    if (is_numeric(a) && is_numeric(b) && is_numeric(c) &&
        !(form.undotted && is_matrix_product(a, b)))
        return map_arrays(lw, (Map){.kind = MAP_MULTIPLY_ADD, .form = form},
                          elem_promote(elem_promote(a->elem, b->elem), c->elem),
                          (const Sym *[]){a, b, c}, 3);
    const Sym *product = apply_op(lw, OP_MUL, form.undotted, a, b);
    if (form.negate_product)
        product = apply_op(lw, OP_NEG, false, product, NULL);
    return apply_op(lw, form.negate_addend ? OP_SUB : OP_ADD, false, product, c);
}

Node *truth_of(Lowering *lw, const Sym *sym)
{
    if (is_number(sym))
        return number_node(lw, sym, ELEM_BOOL);
    if (is_numeric(sym)) {
        Operand operand = {.sym = sym};
        return call_reduction(lw, "all", &(OperandList){&operand, 1, 1}, 1)->nodes[0];
    }
    if (is_null(sym) || sym->kind == SYM_OBJECT || sym->kind == SYM_RECORD || is_function(sym))
        return node_bool(lw->k, !is_null(sym));
    give_up(lw, "it uses %s as a condition", describe(lw, sym));
}
