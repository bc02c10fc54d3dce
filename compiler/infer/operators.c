// Operators: op_typing gives the elements, and the shapes follow value/arithmetic.c.
#include "infer/rules.h"

#include <string.h>

static const char *spelling_of(Operation operation)
{
    bool divides = operation.op == OP_TRUNC_DIV || operation.op == OP_FLOOR_DIV;
    Op written = operation.op == OP_POW_WHOLE ? OP_POW : divides ? OP_DIV : operation.op;
    const char *spelling = op_info(written)->spelling;
    return spelling + (spelling[0] == '.' && (operation.undotted || divides));
}

static const Fact *fault_for_operands(Frame *frame, Operation operation, const Fact *a,
                                      const Fact *b)
{
    if (op_info(operation.op)->operand_count == 1)
        fault_add(frame, "cannot apply '%s' to %s", spelling_of(operation),
                  fault_describe(frame, a));
    else
        fault_add(frame, "cannot apply '%s' to %s and %s", spelling_of(operation),
                  fault_describe(frame, a), fault_describe(frame, b));
    if (fact_is_numeric(a) && fact_is_numeric(b))
        return fault_help(frame, "take abs, real or imag of a complex number first");
    if (operation.op == OP_ADD && (a->kind == FACT_STRING || b->kind == FACT_STRING))
        return fault_help(frame, "sprintf turns other values into strings");
    return frame->in->never;
}

static const Fact *broadcast(Frame *frame, Elem elem, const Fact *a, const Fact *b)
{
    Fact shape = {.elem = elem, .rank = a->rank > b->rank ? a->rank : b->rank, .loose = true};
    for (int axis = 0; axis < shape.rank; axis++) {
        int32_t own = fact_size(a, shape.rank == 1 ? 1 : axis);
        int32_t other = fact_size(b, shape.rank == 1 ? 1 : axis);
        if (extents_differ(own, other) && own != 1 && other != 1) {
            fault_add(frame, "the shapes of %s and %s do not match", fault_describe(frame, a),
                      fault_describe(frame, b));
            return fault_help(frame, "on each axis the sizes must be equal, or one of them 1");
        }
        shape.extents[axis] = own == 1 || (own == EXTENT_UNKNOWN && other != 1) ? other : own;
    }
    return array_made(frame, shape);
}

// An array that is not a row. One whose height is unknown is taken to be such.
static bool is_matrix(const Fact *fact)
{
    return fact->rank > 2 || (fact->rank == 2 && fact->extents[0] != 1);
}

static bool is_certainly_matrix(const Fact *fact)
{
    return is_matrix(fact) && (fact->rank > 2 || fact->extents[0] != EXTENT_UNKNOWN);
}

static bool has_depth(const Fact *fact)
{
    for (int axis = 2; axis < fact->rank; axis++) {
        if (extents_differ(fact->extents[axis], 1))
            return true;
    }
    return false;
}

static const Fact *matrix_product(Frame *frame, Elem elem, const Fact *a, const Fact *b)
{
    int32_t rows = fact_size(a, 0);
    int32_t inner = fact_size(a, 1);
    int32_t columns = fact_size(b, 1);
    bool flat = !has_depth(a) && !has_depth(b);
    bool fits = flat && !extents_differ(fact_size(b, 0), inner);
    bool as_column = flat && !is_matrix(b) && inner != 1 && !extents_differ(columns, inner);
    Fact vector = {.elem = elem, .rank = 1, .loose = true, .extents = {as_column ? rows : columns}};
    if (as_column || (fits && a->rank == 1))
        return array_made(frame, vector);
    if (fits)
        return array_made(
            frame, (Fact){.elem = elem, .rank = 2, .loose = true, .extents = {rows, columns}});
    if (!is_certainly_matrix(a) && !is_certainly_matrix(b))
        return broadcast(frame, elem, a, b);
    fault_add(frame, "cannot multiply %s by %s", fault_describe(frame, a),
              fault_describe(frame, b));
    return fault_help(frame, "'*' is the matrix product; '.*' works element by element");
}

static bool suggests_linear_algebra(Op op, const Fact *a, const Fact *b)
{
    if (!is_certainly_matrix(a) && !is_certainly_matrix(b))
        return false;
    return op == OP_POW || op == OP_POW_WHOLE ||
           (a->rank > 0 && extents_differ(fact_element_count(b), 1));
}

static const Fact *on_numbers(Frame *frame, Operation operation, const Fact *a, const Fact *b)
{
    Inference *in = frame->in;
    OpTyping typing;
    if (!op_typing(operation.op, in->program->scalar, a->elem, b->elem, &typing))
        return fault_for_operands(frame, operation, a, b);
    if (fact_is_constant(a) && fact_is_constant(b))
        return fact_constant(in, number_apply(operation.op, typing, a->constant, b->constant));
    if (a->rank == 0 && b->rank == 0)
        return fact_number(in, typing.result);
    if (operation.undotted && operation.op == OP_MUL && a->rank > 0 && b->rank > 0 &&
        (is_matrix(a) || is_matrix(b)))
        return matrix_product(frame, typing.result, a, b);
    if (operation.undotted && suggests_linear_algebra(operation.op, a, b)) {
        fault_add(frame, "cannot apply '%s' to %s and %s", spelling_of(operation),
                  fault_describe(frame, a), fault_describe(frame, b));
        return fault_help(frame, "'.%s' works element by element", spelling_of(operation));
    }
    return broadcast(frame, typing.result, a, b);
}

static const Fact *cell_operand(Frame *frame, const Fact *fact)
{
    if (!fact_is_cell(fact))
        return fact;
    const Fact *element =
        fact_without(frame->in, index_element(frame, fact, EXTENT_UNKNOWN), FACT_NULL);
    for (int k = 0; k < fact_alternative_count(element); k++) {
        if (fact_is_cell(fact_alternative(element, k)))
            return frame->in->any;
    }
    return element;
}

static const Fact *on_cells(Frame *frame, Operation operation, const Fact *a, const Fact *b)
{
    const Fact *element = operator_binary(frame, operation.op, operation.undotted,
                                          cell_operand(frame, a), cell_operand(frame, b));
    Fact shape = *(fact_is_cell(a) ? a : b);
    if (element->kind != FACT_NUMBER || element->elem != ELEM_BOOL)
        return literal_filled(frame, shape, element);
    shape.elem = ELEM_BOOL;
    shape.loose = true;
    return array_made(frame, shape);
}

static const Fact *truth_fact(Inference *in, Truth truth, bool negated)
{
    if (truth == TRUTH_MAYBE)
        return fact_number(in, ELEM_BOOL);
    return fact_constant(in, value_bool((truth == TRUTH_ALWAYS) != negated));
}

static const Fact *operate(Frame *frame, Operands operands)
{
    Inference *in = frame->in;
    Operation operation = *(const Operation *)operands.context;
    const Fact *a = operands.facts[0];
    const Fact *b = operands.facts[operands.count - 1];
    OpRule rule = op_info(operation.op)->rule;
    bool equality = operation.op == OP_EQ || operation.op == OP_NE;
    if (fact_is_numeric(a) && fact_is_numeric(b))
        return on_numbers(frame, operation, a, b);
    if (equality && operands_have(operands, FACT_NULL))
        return truth_fact(in, operator_equal(a, b), operation.op == OP_NE);
    if (operands_have(operands, FACT_ANY))
        return in->any;
    if (fact_is_cell(a) || fact_is_cell(b))
        return on_cells(frame, operation, a, b);
    if (equality)
        return truth_fact(in, operator_equal(a, b), operation.op == OP_NE);
    if (rule == RULE_LOGICAL)
        return truth_fact(in, operation.op == OP_NOT ? condition_truth(a) : TRUTH_MAYBE, true);
    if (a->kind == FACT_STRING && b->kind == FACT_STRING && operation.op == OP_ADD)
        return fact_string(in, NULL);
    if (a->kind == FACT_STRING && b->kind == FACT_STRING && rule == RULE_ORDERING)
        return fact_number(in, ELEM_BOOL);
    return fault_for_operands(frame, operation, a, b);
}

const Fact *operator_unary(Frame *frame, Op op, const Fact *a)
{
    return rule_apply(frame, operate, (Operands){&a, 1, &(Operation){op, false}});
}

const Fact *operator_binary(Frame *frame, Op op, bool undotted, const Fact *a, const Fact *b)
{
    return rule_apply(frame, operate,
                      (Operands){(const Fact *[]){a, b}, 2, &(Operation){op, undotted}});
}

Truth operator_equal(const Fact *a, const Fact *b)
{
    bool names_type = a->kind == FACT_TYPE || b->kind == FACT_TYPE;
    if (a->kind == FACT_ANY || b->kind == FACT_ANY || b->kind == FACT_UNION || names_type)
        return TRUTH_MAYBE;
    if (a->kind != b->kind)
        return TRUTH_NEVER;
    if (a->text && b->text)
        return strcmp(a->text, b->text) == 0 ? TRUTH_ALWAYS : TRUTH_NEVER;
    if (fact_is_constant(a) && fact_is_constant(b)) {
        OpTyping typing = {elem_promote(a->elem, b->elem), ELEM_BOOL};
        return number_apply(OP_EQ, typing, a->constant, b->constant).integer ? TRUTH_ALWAYS
                                                                             : TRUTH_NEVER;
    }
    return a->kind == FACT_NULL ? TRUTH_ALWAYS : TRUTH_MAYBE;
}

static const Fact *truth_rule(Frame *frame, Operands operands)
{
    const Fact *fact = operands.facts[0];
    if (fact->kind == FACT_ARRAY || fact->kind == FACT_ANY)
        return fact;
    return truth_fact(frame->in, condition_truth(fact), false);
}

const Fact *operator_truth(Frame *frame, const Fact *fact)
{
    return rule_apply(frame, truth_rule, (Operands){&fact, 1, NULL});
}
