// Prints functions and their statements, for dumps.
#include "ir/printer.h"

static void start_line(Printer *p, const char *words)
{
    text_format(p->text, "\n%*s%s", 4 * p->indent, "", words);
}

static void print_stmt(Printer *p, const Stmt *stmt);

static void print_block(Printer *p, const StmtList *block, const char *closer)
{
    p->indent++;
    for (int i = 0; i < block->count; i++)
        print_stmt(p, block->items[i]);
    p->indent--;
    if (closer)
        start_line(p, closer);
}

static void print_line(Printer *p, const char *words, const Expr *expr)
{
    start_line(p, words);
    printer_expr(p, "", expr, LEVEL_ASSIGN);
}

static void print_loop(Printer *p, const Stmt *stmt)
{
    static const char *const schedules[] = {[SCHEDULE_PARALLEL] = "{!parallel for}",
                                            [SCHEDULE_SERIAL] = "{!serial for}",
                                            [SCHEDULE_INTERPRETED] = "{!interpreted for}"};
    if (stmt->loop.schedule != SCHEDULE_AUTO)
        start_line(p, schedules[stmt->loop.schedule]);
    if (stmt->kind == STMT_REPEAT) {
        start_line(p, "repeat");
        print_block(p, &stmt->loop.body, NULL);
        print_line(p, "until ", stmt->loop.control);
        return;
    }
    start_line(p, stmt->kind == STMT_FOR ? "for " : "while ");
    if (stmt->kind == STMT_FOR)
        printer_variable(p, stmt->loop.variable);
    printer_expr(p, stmt->kind == STMT_FOR ? " = " : "", stmt->loop.control, LEVEL_ASSIGN);
    print_block(p, &stmt->loop.body, "end");
}

static void print_match(Printer *p, const Stmt *stmt)
{
    print_line(p, "match ", stmt->match.subject);
    text_add(p->text, " with");
    for (int i = 0; i < stmt->match.arms.count; i++) {
        const MatchArm *arm = &stmt->match.arms.items[i];
        if (arm->label)
            print_line(p, "| ", arm->label);
        else
            start_line(p, "| _");
        text_add(p->text, " ->");
        print_block(p, &arm->body, NULL);
    }
    start_line(p, "end");
}

static void print_stmt(Printer *p, const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_EXPR:
        print_line(p, "", stmt->expr);
        break;
    case STMT_DEFINE:
        start_line(p, stmt->define.overloads ? "overload " : "define ");
        printer_variable(p, stmt->define.variable);
        text_add(p->text, " = ");
        printer_name(p, stmt->define.function);
        break;
    case STMT_IF:
        print_line(p, "if ", stmt->branch.condition);
        print_block(p, &stmt->branch.then, stmt->branch.otherwise.count > 0 ? "else" : NULL);
        print_block(p, &stmt->branch.otherwise, "end");
        break;
    case STMT_FOR:
    case STMT_WHILE:
    case STMT_REPEAT:
        print_loop(p, stmt);
        break;
    case STMT_MATCH:
        print_match(p, stmt);
        break;
    case STMT_TRY:
        start_line(p, "try");
        print_block(p, &stmt->attempt.body, stmt->attempt.variable ? "catch " : "catch");
        if (stmt->attempt.variable)
            printer_variable(p, stmt->attempt.variable);
        print_block(p, &stmt->attempt.handler, "end");
        break;
    case STMT_BREAK:
        start_line(p, "break");
        break;
    case STMT_CONTINUE:
        start_line(p, "continue");
        break;
    case STMT_RETURN:
        start_line(p, "return");
        break;
    case STMT_BARRIER:
        start_line(p, "syncthreads");
        break;
    case STMT_IMPORT:
        start_line(p, "import ");
        printer_string(p, stmt->module->source->path);
        break;
    }
}

static void print_parameters(Printer *p, const char *open, const ParameterList *list,
                             const char *close)
{
    text_add(p->text, open);
    for (int i = 0; i < list->count; i++) {
        const Parameter *parameter = &list->items[i];
        text_format(p->text, "%s%s%s%s", i > 0 ? ", " : "", parameter->variadic ? "..." : "",
                    parameter->supply == SUPPLY_ARGUMENT ? "" : "supplied ",
                    parameter->variable->name);
        printer_type(p, " : ", parameter->type);
        if (parameter->default_value)
            printer_expr(p, " = ", parameter->default_value, LEVEL_CONDITIONAL);
    }
    text_add(p->text, close);
}

static void print_facts(Printer *p, const char *role, const Variable *variable, const Expr *source)
{
    start_line(p, role);
    printer_variable(p, variable);
    if (source)
        printer_expr(p, " from ", source, LEVEL_ASSIGN);
    if (variable->fallback)
        printer_expr(p, ", or else ", variable->fallback, LEVEL_ASSIGN);
    text_add(p->text, variable->may_be_written ? ", may be written" : "");
}

void print_function(Text *text, const Program *program, const Function *function)
{
    static const char *const kinds[] = {
        [FUNCTION_HOST] = "", [FUNCTION_DEVICE] = "__device__ ", [FUNCTION_KERNEL] = "__kernel__ "};
    Printer printer = {text, program, true, 1};
    Printer *p = &printer;
    text_format(text, "\n%% %s:%d\n", function->span.source->path,
                span_position(function->span).line);
    if (function->lambda_body || function->constructs)
        text_add(p->text, function->constructs ? "constructor " : "lambda ");
    else
        print_parameters(p, "function [", &function->results, "] = ");
    text_add(p->text, kinds[function->kind]);
    printer_name(p, function);
    print_parameters(p, "(", &function->parameters, ")");
    for (int i = 0; i < function->locals.count; i++)
        print_facts(p, "% local ", function->locals.items[i], NULL);
    for (int i = 0; i < function->captures.count; i++)
        print_facts(p, "% capture ", function->captures.items[i].inner,
                    function->captures.items[i].outer);
    for (int i = 0; i < function->globals.count; i++)
        print_facts(p, "% global ", function->globals.items[i], NULL);
    if (function->lambda_body)
        print_line(p, "", function->lambda_body);
    p->indent = 0;
    print_block(p, &function->body, "end\n");
}
