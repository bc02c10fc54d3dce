// Prints expressions, with only the parentheses that precedence needs.
#include "ir/printer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void print_at(Printer *p, const Expr *expr, Precedence level);

static void add(Printer *p, const char *string)
{
    text_add(p->text, string);
}

void printer_expr(Printer *p, const char *prefix, const Expr *expr, Precedence level)
{
    add(p, prefix);
    print_at(p, expr, level);
}

static Precedence op_level(Op op)
{
    if (op == OP_OR || op == OP_AND)
        return op == OP_OR ? LEVEL_OR : LEVEL_AND;
    if (op == OP_EQ || op == OP_NE)
        return LEVEL_EQUALITY;
    if (op_info(op)->rule == RULE_ORDERING)
        return LEVEL_ORDERING;
    if (op == OP_ADD || op == OP_SUB)
        return LEVEL_SUM;
    if (op == OP_MUL || op == OP_DIV)
        return LEVEL_PRODUCT;
    if (op == OP_NEG || op == OP_NOT)
        return LEVEL_UNARY;
    return op == OP_POW || op == OP_POW_WHOLE ? LEVEL_POWER : LEVEL_POSTFIX;
}

static bool is_negative(Value number)
{
    if (elem_is_integer(number.elem))
        return number.integer < 0 && number.elem != ELEM_U64;
    return signbit(elem_is_complex(number.elem) ? number.imag : number.real);
}

static Precedence expr_level(const Printer *p, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_NUMBER:
        return is_negative(expr->number.value) ? LEVEL_UNARY : LEVEL_POSTFIX;
    case EXPR_UNARY:
        return op_level(expr->unary.op);
    case EXPR_BINARY:
    case EXPR_LOGICAL:
        return op_level(expr->binary.op);
    case EXPR_MULTIPLY_ADD:
        return p->detailed ? LEVEL_POSTFIX : LEVEL_SUM;
    case EXPR_CONDITIONAL:
        return LEVEL_CONDITIONAL;
    case EXPR_RANGE:
        return LEVEL_RANGE;
    case EXPR_ASSIGN:
        return LEVEL_ASSIGN;
    default:
        return LEVEL_POSTFIX;
    }
}

static void print_real(Printer *p, double real, const char *suffix)
{
    char digits[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, real);
        if (strtod(digits, NULL) == real)
            break;
    }
    text_format(p->text, "%s%s%s", digits, strpbrk(digits, ".en") ? "" : ".0", suffix);
}

static void print_number(Printer *p, const Expr *expr)
{
    Value value = expr->number.value;
    if (value.elem == ELEM_BOOL)
        add(p, value.integer ? "true" : "false");
    else if (value.elem == ELEM_U64)
        text_format(p->text, "%" PRIu64, (uint64_t)value.integer);
    else if (elem_is_integer(value.elem))
        text_format(p->text, "%" PRId64, value.integer);
    else if (elem_is_real(value.elem))
        print_real(p, expr->number.precise.real, "");
    else
        print_real(p, expr->number.precise.imag, "i");
}

void printer_string(Printer *p, const char *string)
{
    add(p, "\"");
    for (; *string; string++)
        text_append(p->text, *string == '"' ? "\"\"" : string, *string == '"' ? 2 : 1);
    add(p, "\"");
}

// In a dump, `x@3` is global 3 and `^x` is a capture.
void printer_variable(Printer *p, const Variable *variable)
{
    add(p, p->detailed && variable->storage == STORAGE_CAPTURE ? "^" : "");
    add(p, variable->name);
    if (p->detailed && variable->storage == STORAGE_GLOBAL)
        text_format(p->text, "@%d", variable->slot);
}

void printer_name(Printer *p, const Function *function)
{
    add(p, function->name);
    if (p->detailed)
        text_format(p->text, "#%d", function->id);
}

void printer_type(Printer *p, const char *prefix, const TypeSpec *type)
{
    if (!type)
        return;
    text_format(p->text, "%s%s", prefix, spec_text(type, p->program->scalar).text);
    if (type->mode != ACCESS_DEFAULT)
        text_format(p->text, "'%s", access_name(type->mode));
}

static void print_list(Printer *p, const char *open, const ExprList *list, const char *separator,
                       const char *close)
{
    add(p, open);
    for (int i = 0; i < list->count; i++)
        printer_expr(p, i > 0 ? separator : "", list->items[i], LEVEL_ASSIGN);
    add(p, close);
}

static const char *spelling(Op op, bool undotted)
{
    const char *dotted = op_info(op == OP_POW_WHOLE ? OP_POW : op)->spelling;
    return dotted + (undotted && dotted[0] == '.');
}

static void print_unary(Printer *p, const Expr *expr)
{
    bool named = op_level(expr->unary.op) == LEVEL_POSTFIX;
    add(p, spelling(expr->unary.op, false));
    printer_expr(p, named ? "(" : "", expr->unary.operand, named ? LEVEL_ASSIGN : LEVEL_POWER);
    add(p, named ? ")" : "");
}

static void print_infix(Printer *p, Op op, bool undotted, const Expr *left, const Expr *right)
{
    print_at(p, left, op_level(op));
    text_format(p->text, " %s%s ", spelling(op, undotted),
                op == OP_POW_WHOLE && p->detailed ? "whole" : "");
    print_at(p, right, op_level(op) + 1);
}

static void print_binary(Printer *p, const Expr *expr)
{
    Op op = expr->binary.op;
    if (op == OP_TRUNC_DIV || op == OP_FLOOR_DIV) {
        text_format(p->text, "%s%s(", p->detailed ? "exact_" : "",
                    op == OP_TRUNC_DIV ? "int" : "floor");
        print_infix(p, OP_DIV, true, expr->binary.left, expr->binary.right);
        add(p, ")");
    } else if (op_level(op) == LEVEL_POSTFIX) {
        add(p, spelling(op, false));
        printer_expr(p, "(", expr->binary.left, LEVEL_ASSIGN);
        printer_expr(p, ", ", expr->binary.right, LEVEL_ASSIGN);
        add(p, ")");
    } else {
        print_infix(p, op, expr->binary.undotted, expr->binary.left, expr->binary.right);
    }
}

static void print_multiply_add(Printer *p, const Expr *expr)
{
    MultiplyAdd form = expr->multiply_add.form;
    const char *sign = form.negate_product || form.negate_addend ? " - " : " + ";
    add(p, p->detailed ? "fused(" : "");
    if (expr->multiply_add.addend_first) {
        print_at(p, expr->multiply_add.addend, LEVEL_SUM);
        add(p, sign);
    }
    if (expr->multiply_add.right) {
        print_infix(p, OP_MUL, form.undotted, expr->multiply_add.left, expr->multiply_add.right);
    } else {
        print_at(p, expr->multiply_add.left, LEVEL_POWER);
        text_format(p->text, " %s 2", spelling(OP_POW, form.undotted));
    }
    if (!expr->multiply_add.addend_first)
        printer_expr(p, sign, expr->multiply_add.addend, LEVEL_PRODUCT);
    add(p, p->detailed ? ")" : "");
}

static void print_call(Printer *p, const Expr *call)
{
    print_at(p, call->call.callee, LEVEL_POSTFIX);
    add(p, "(");
    for (int i = 0; i < call->call.args.count; i++) {
        const Argument *argument = &call->call.args.items[i];
        add(p, i > 0 ? ", " : "");
        if (argument->name)
            text_format(p->text, p->detailed ? "%s := " : "%s = ", argument->name);
        print_at(p, argument->value, LEVEL_CONDITIONAL);
    }
    add(p, ")");
}

static void print_assignment(Printer *p, const Expr *expr)
{
    print_at(p, expr->assign.target, LEVEL_POSTFIX);
    printer_type(p, " : ", expr->assign.type);
    if (p->detailed)
        printer_type(p, " as ", expr->assign.earlier_type);
    text_format(p->text, " %s= %s",
                expr->assign.compound ? spelling(expr->assign.op, expr->assign.undotted) : "",
                expr->assign.absorbs && p->detailed ? "in place " : "");
    print_at(p, expr->assign.value, LEVEL_ASSIGN);
}

static void print_failure(Printer *p, const Expr *expr)
{
    if (expr->fail.name && !p->detailed)
        add(p, expr->fail.name);
    else if (p->detailed)
        text_format(p->text, "fail(\"%s\")", expr->fail.message);
    else
        add(p, span_text(p->text->arena, expr->span));
}

static void print_bare(Printer *p, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_NUMBER:
        print_number(p, expr);
        break;
    case EXPR_STRING:
        printer_string(p, expr->string.text);
        break;
    case EXPR_NULL:
        add(p, "null");
        break;
    case EXPR_VARIABLE:
        printer_variable(p, expr->variable);
        break;
    case EXPR_BUILTIN:
        add(p, expr->builtin->name);
        break;
    case EXPR_TYPE:
        printer_type(p, "", expr->type);
        break;
    case EXPR_SELF:
        add(p, p->detailed ? "self" : span_text(p->text->arena, expr->span));
        break;
    case EXPR_FUNCTION:
        printer_name(p, expr->function);
        break;
    case EXPR_UNARY:
        print_unary(p, expr);
        break;
    case EXPR_BINARY:
    case EXPR_LOGICAL:
        print_binary(p, expr);
        break;
    case EXPR_MULTIPLY_ADD:
        print_multiply_add(p, expr);
        break;
    case EXPR_CONDITIONAL:
        print_at(p, expr->conditional.condition, LEVEL_OR);
        printer_expr(p, " ? ", expr->conditional.then, LEVEL_CONDITIONAL);
        printer_expr(p, " : ", expr->conditional.otherwise, LEVEL_CONDITIONAL);
        break;
    case EXPR_RANGE:
        print_at(p, expr->range.first, LEVEL_SUM);
        if (expr->range.step)
            printer_expr(p, "..", expr->range.step, LEVEL_SUM);
        printer_expr(p, "..", expr->range.last, LEVEL_SUM);
        break;
    case EXPR_ALL:
        add(p, ":");
        break;
    case EXPR_ARRAY:
    case EXPR_TARGETS:
        print_list(p, "[", &expr->items, ", ", "]");
        break;
    case EXPR_CELL:
        print_list(p, "`", &expr->items, ", ", "'");
        break;
    case EXPR_GROUP:
        print_list(p, "(", &expr->items, "; ", ")");
        break;
    case EXPR_INDEX:
        print_at(p, expr->index.base, LEVEL_POSTFIX);
        print_list(p, "[", &expr->index.indices, ", ", "]");
        break;
    case EXPR_FIELD:
        print_at(p, expr->field.base, LEVEL_POSTFIX);
        text_format(p->text, ".%s", expr->field.name);
        break;
    case EXPR_CALL:
        print_call(p, expr);
        break;
    case EXPR_SPREAD:
        printer_expr(p, "...", expr->spread, LEVEL_POSTFIX);
        break;
    case EXPR_ASSIGN:
        print_assignment(p, expr);
        break;
    case EXPR_DISCARD:
        add(p, "_");
        break;
    case EXPR_IS_TYPE:
        printer_expr(p, "type(", expr->is_type.operand, LEVEL_CONDITIONAL);
        printer_type(p, ", \"", expr->is_type.type);
        add(p, expr->is_type.exact_rank && p->detailed ? "\", exact rank)" : "\")");
        break;
    case EXPR_FAIL:
        print_failure(p, expr);
        break;
    }
}

static void print_at(Printer *p, const Expr *expr, Precedence level)
{
    bool enclosed = expr_level(p, expr) < level;
    add(p, enclosed ? "(" : "");
    print_bare(p, expr);
    add(p, enclosed ? ")" : "");
}

void print_expr(Text *text, const Program *program, const Expr *expr)
{
    print_bare(&(Printer){.text = text, .program = program}, expr);
}
