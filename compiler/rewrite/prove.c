// Works out what is known of an expression, and decides conditions from that and from the facts.
#include "rewrite/rewriter.h"

#include <math.h>
#include <string.h>

// How far an unfinished tree is examined. A finished one has its result in its note.
enum { MAX_DEPTH = 48 };

static Known examine(Rewriter *r, const Expr *expr, int depth);

// Beside a 64-bit number a literal keeps all its digits, so its range covers both readings.
static Known known_literal(const Expr *expr)
{
    Known known = known_constant(expr->number.value);
    if (elem_is_real(expr->number.value.elem)) {
        known.range.low = fmin(known.range.low, expr->number.precise.real);
        known.range.high = fmax(known.range.high, expr->number.precise.real);
    }
    return known;
}

// The result of folding must have the bits that the program would compute.
static bool may_round_otherwise(const Expr *expr, const Known *a, const Known *b)
{
    if (!((a->elems | b->elems) & ~ELEMS_INTEGER))
        return false;
    unsigned wide = 1U << ELEM_F64 | 1U << ELEM_C64 | 1U << ELEM_I64 | 1U << ELEM_U64;
    unsigned narrow = 1U << ELEM_F32 | 1U << ELEM_C32;
    bool mixed = ((a->elems | b->elems) & wide) && ((a->elems | b->elems) & narrow);
    return mixed || (expr->kind == EXPR_BINARY &&
                     (fuses_with(expr, expr->binary.left) || fuses_with(expr, expr->binary.right)));
}

static Known known_applied(Rewriter *r, const Expr *expr, Op op, const Expr *left,
                           const Expr *right, int depth)
{
    Known a = examine(r, left, depth);
    Known b = right == left ? a : examine(r, right, depth);
    if (may_round_otherwise(expr, &a, &b))
        a.constant = (Value){0};
    if (op == OP_POW && right->kind == EXPR_NUMBER && right->number.value.elem == ELEM_I32)
        op = OP_POW_WHOLE;
    bool undotted = expr->kind == EXPR_BINARY && expr->binary.undotted;
    bool square = op == OP_MUL && is_atom(left) && same_head(left, right);
    Known known = known_operation(r->scalar, op, undotted, &a, &b, square);
    if (op == OP_NEG && is_literal_number(expr) && elem_is_real(left->number.value.elem))
        known.range = (Interval){-a.range.high, -a.range.low, a.range.may_be_nan};
    return known;
}

static bool are_numbers(Rewriter *r, const Expr *expr, int first, int depth)
{
    for (int i = first; i < part_count(expr); i++)
        if (examine(r, *part_at(expr, i), depth).kinds != KIND_NUMBER)
            return false;
    return true;
}

static Known known_array(unsigned elems, int rank)
{
    Known known = known_kind(KIND_ARRAY, elems);
    known.rank = rank;
    return known;
}

static Known known_of_builtin(Rewriter *r, const Expr *call, int depth)
{
    const Builtin *builtin = call->call.callee->builtin;
    int count = call->call.args.count;
    const Argument *args = call->call.args.items;
    if (count == 0 || args[count - 1].name)
        return known_anything();
    if (fuses_with(call, args[0].value))
        return known_kind(KIND_NUMERIC, ELEMS_ANY);
    if ((builtin->flags & BUILTIN_ELEMENTWISE) && count == op_info(builtin->op)->operand_count)
        return known_applied(r, call, builtin->op, args[0].value, args[count - 1].value, depth);
    if (calls_builtin(call, "numel") || calls_builtin(call, "ndims") ||
        (calls_builtin(call, "size") && count == 2 && are_numbers(r, call, 2, depth))) {
        Known extent = known_kind(KIND_NUMBER, 1U << ELEM_I32);
        extent.range.low = 0;
        return extent;
    }
    if ((calls_builtin(call, "zeros") || calls_builtin(call, "ones")) &&
        are_numbers(r, call, 1, depth))
        return known_array(1U << r->scalar, count);
    bool folds = calls_builtin(call, "all") || calls_builtin(call, "any");
    return folds && count == 1 ? known_kind(KIND_NUMBER, ELEMS_INTEGER) : known_anything();
}

static Known known_of_conversion(Rewriter *r, const Expr *call, int depth)
{
    const TypeSpec *type = call->call.callee->type;
    if (type->kind != SPEC_NUMBER || call->call.args.count != 1)
        return known_anything();
    const Expr *operand = call->call.args.items[0].value;
    Known from = examine(r, operand, depth);
    bool exact_division = fuses_with(call, operand);
    if (from.constant.kind == VALUE_NUMBER && !exact_division && elem_size(type->elem) < 8 &&
        number_fits(from.constant, type->elem))
        return known_constant(number_convert(from.constant, type->elem, type->narrowing));
    return known_kind(from.kinds == KIND_NUMBER ? KIND_NUMBER : KIND_NUMERIC,
                      exact_division ? ELEMS_INTEGER : 1U << type->elem);
}

static Known known_of_call(Rewriter *r, const Expr *call, int depth)
{
    const Expr *callee = call->call.callee;
    if (callee->kind == EXPR_BUILTIN)
        return known_of_builtin(r, call, depth);
    if (callee->kind == EXPR_TYPE)
        return known_of_conversion(r, call, depth);
    const Function *function = examine(r, callee, depth).function;
    if (function && function->constructs) {
        Known instance = known_kind(KIND_OBJECT, ELEMS_ANY);
        instance.class_info = function->constructs;
        return instance;
    }
    return known_declared(function && function->results.count > 0 ? function->results.items[0].type
                                                                  : NULL);
}

static Known known_of_element(Rewriter *r, const Expr *expr, int depth)
{
    Known base = examine(r, expr->index.base, depth);
    bool single = expr->index.indices.count == base.rank && are_numbers(r, expr, 1, depth);
    if (known_within(&base, KIND_ARRAY, ELEMS_NUMBER)) {
        Known element = known_kind(single ? KIND_NUMBER : KIND_NUMERIC, base.elems);
        element.range.may_be_nan = element.range.may_be_nan || base.declared;
        return element;
    }
    return known_anything();
}

static Known known_of_field(Rewriter *r, const Expr *expr, int depth)
{
    const ClassInfo *class_info = examine(r, expr->field.base, depth).class_info;
    for (int i = 0; class_info && i < class_info->field_count; i++)
        if (strcmp(class_info->fields[i].name, expr->field.name) == 0)
            return known_declared(class_info->fields[i].type);
    return known_anything();
}

static Known known_of_list(Rewriter *r, const Expr *expr, int depth)
{
    unsigned elems = 0;
    for (int i = 0; i < part_count(expr); i++)
        elems |= examine(r, *part_at(expr, i), depth).elems;
    if (expr->kind == EXPR_ARRAY && (part_count(expr) == 0 || !are_numbers(r, expr, 0, depth)))
        return known_array(ELEMS_ANY, 0);
    unsigned plain = 1U << ELEM_I32 | 1U << r->scalar;
    if (expr->kind == EXPR_RANGE)
        return known_array(elems & ~plain ? ELEMS_ORDERED : plain | 1U << ELEM_I64, 1);
    return known_array(elems & ~plain ? ELEMS_NUMBER : elems, 1);
}

static Known known_of_node(Rewriter *r, const Expr *expr, int depth)
{
    switch (expr->kind) {
    case EXPR_NUMBER:
        return known_literal(expr);
    case EXPR_STRING:
        return known_kind(KIND_STRING, ELEMS_ANY);
    case EXPR_NULL:
    case EXPR_BUILTIN:
    case EXPR_TYPE:
    case EXPR_FUNCTION:
        return known_kind(KIND_OTHER, ELEMS_ANY);
    case EXPR_VARIABLE:
        return variable_note(r, expr->variable)->lasting;
    case EXPR_FAIL:
        return known_declared(expr->fail.type);
    case EXPR_UNARY:
        return known_applied(r, expr, expr->unary.op, expr->unary.operand, expr->unary.operand,
                             depth);
    case EXPR_BINARY:
        return known_applied(r, expr, expr->binary.op, expr->binary.left, expr->binary.right,
                             depth);
    case EXPR_LOGICAL:
        return known_kind(are_numbers(r, expr, 0, depth) ? KIND_NUMBER : KIND_NUMERIC, ELEMS_ANY);
    case EXPR_CONDITIONAL:
        return known_join(examine(r, expr->conditional.then, depth),
                          examine(r, expr->conditional.otherwise, depth));
    case EXPR_IS_TYPE:
        return known_kind(KIND_NUMBER, 1U << ELEM_BOOL);
    // Their parts are examined twice, so going less deep keeps the cost bounded.
    case EXPR_RANGE:
    case EXPR_ARRAY:
        return known_of_list(r, expr, depth / 2);
    case EXPR_GROUP:
        return examine(r, last_item(expr), depth);
    case EXPR_INDEX:
        return known_of_element(r, expr, depth);
    case EXPR_FIELD:
        return known_of_field(r, expr, depth);
    case EXPR_CALL:
        return known_of_call(r, expr, depth);
    default:
        return known_anything();
    }
}

static Known examine(Rewriter *r, const Expr *expr, int depth)
{
    const ExprNote *note = word_map_get(&r->expr_notes, (uintptr_t)expr);
    if (note && note->finished && expr->kind != EXPR_VARIABLE)
        return note->known;
    if (depth == 0)
        return known_anything();
    Known known = known_of_node(r, expr, depth - 1);
    return is_literal_number(expr) ? known : known_from_facts(r, expr, known);
}

Known known_of(Rewriter *r, const Expr *expr)
{
    return examine(r, expr, MAX_DEPTH);
}

static Verdict opposite(Verdict verdict)
{
    return (Verdict)(VERDICT_YES - verdict);
}

static Verdict prove_comparison(Rewriter *r, const Expr *left, Op op, const Expr *right)
{
    Known a = known_of(r, left);
    Known b = known_of(r, right);
    unsigned possible = known_order(&a, &b) & facts_order(r, left, right);
    const Expr *x = see_through(r, left);
    const Expr *y = see_through(r, right);
    bool both_strings = x->kind == EXPR_STRING && y->kind == EXPR_STRING;
    if (both_strings && (op == OP_EQ || op == OP_NE))
        return verdict_of(same_head(x, y) == (op == OP_EQ));
    // Equal symbolic expressions are equal whatever they stand for.
    if (same_tree(r, left, right))
        possible &= ORDER_EQUAL | (traits_of(r, left) & TRAIT_SYMBOLIC ? 0 : ORDER_NONE);
    if (!(possible & ~order_of(op)))
        return VERDICT_YES;
    return possible & order_of(op) ? VERDICT_MAYBE : VERDICT_NO;
}

static Verdict prove_at(Rewriter *r, const Expr *condition, int depth);

// Two arrays that are both false may still be true in every element between them.
static Verdict prove_logical(Rewriter *r, const Expr *condition, int depth)
{
    Verdict left = prove_at(r, condition->binary.left, depth);
    Verdict right = prove_at(r, condition->binary.right, depth);
    if (condition->binary.op == OP_AND)
        return left < right ? left : right;
    Verdict best = left > right ? left : right;
    return best == VERDICT_NO && known_of(r, condition).kinds != KIND_NUMBER ? VERDICT_MAYBE : best;
}

static Verdict prove_at(Rewriter *r, const Expr *condition, int depth)
{
    condition = last_item(condition);
    Known known = known_of(r, condition);
    if (known.constant.kind == VALUE_NUMBER)
        return verdict_of(number_is_true(known.constant));
    Verdict assumed = facts_verdict(r, condition);
    if (assumed != VERDICT_MAYBE || depth == 0)
        return assumed;
    if (condition->kind == EXPR_LOGICAL)
        return prove_logical(r, condition, depth - 1);
    if (condition->kind == EXPR_UNARY && condition->unary.op == OP_NOT) {
        Verdict verdict = opposite(prove_at(r, condition->unary.operand, depth - 1));
        return verdict == VERDICT_YES && known.kinds != KIND_NUMBER ? VERDICT_MAYBE : verdict;
    }
    if (calls_builtin(condition, "all") && condition->call.args.count == 1)
        return prove_at(r, condition->call.args.items[0].value, depth - 1);
    if (condition->kind == EXPR_BINARY && order_of(condition->binary.op))
        return prove_comparison(r, condition->binary.left, condition->binary.op,
                                condition->binary.right);
    if (condition->kind != EXPR_IS_TYPE)
        return VERDICT_MAYBE;
    Known operand = known_of(r, condition->is_type.operand);
    return known_fits(&operand, condition->is_type.type, condition->is_type.exact_rank);
}

Verdict prove(Rewriter *r, const Expr *condition)
{
    // What is known was worked out for values that an assignment inside may replace.
    if (traits_of(r, condition) & TRAIT_ASSIGNS)
        return VERDICT_MAYBE;
    return prove_at(r, condition, MAX_DEPTH);
}

static bool is_truth(const Expr *expr, bool truth)
{
    return expr->kind == EXPR_NUMBER && number_is_true(expr->number.value) == truth;
}

static Expr *simplify_logical(Rewriter *r, Expr *condition)
{
    bool neutral = condition->binary.op == OP_AND;
    Expr *left = simplify_condition(r, condition->binary.left);
    if (is_truth(left, !neutral))
        return left;
    Expr *right = simplify_condition(r, condition->binary.right);
    if (is_truth(left, neutral))
        return right;
    if (is_truth(right, neutral) || same_tree(r, left, right))
        return left;
    return finish(r, binary_new(r, condition->binary.op, left, right));
}

Expr *simplify_condition(Rewriter *r, Expr *condition)
{
    Verdict verdict = traits_of(r, condition) & TRAIT_EFFECTS ? VERDICT_MAYBE : prove(r, condition);
    if (verdict != VERDICT_MAYBE)
        return finish(r,
                      expr_integer(r->arena, condition->span, value_bool(verdict == VERDICT_YES)));
    if (condition->kind == EXPR_LOGICAL &&
        (condition->binary.op == OP_AND || known_of(r, condition).kinds == KIND_NUMBER))
        return simplify_logical(r, condition);
    const Expr *inner = condition->kind == EXPR_UNARY && condition->unary.op == OP_NOT
                            ? condition->unary.operand
                            : NULL;
    if (inner && inner->kind == EXPR_UNARY && inner->unary.op == OP_NOT)
        return simplify_condition(r, inner->unary.operand);
    return condition;
}
