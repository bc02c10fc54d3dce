// The IR that the loader makes, its verifier, and what a failed load leaves behind.
#include "suite.h"

#include "ir/loader.h"
#include "ir/print.h"
#include "ir/verify.h"

#include <stdlib.h>
#include <string.h>

static Arena arena;
static Diagnostics diags;
static char *messages;
static size_t messages_length;
static Loader *loader;

static void open_loader(void)
{
    diags = (Diagnostics){.stream = open_memstream(&messages, &messages_length)};
    loader = loader_open(&(LoaderOptions){.scalar = ELEM_F32}, &diags);
}

static void close_loader(void)
{
    loader_close(loader);
    fclose(diags.stream);
    free(messages);
    arena_free(&arena);
}

static LoadStatus enter(const char *text)
{
    const Module *module = NULL;
    return loader_load_entry(loader, "entry", text, strlen(text), &module);
}

// The first function that the text defines.
static Function *load_function(const char *text)
{
    const Module *module = NULL;
    ck_assert_int_eq(loader_load_text(loader, "f.q", text, strlen(text), &module), LOAD_OK);
    return module->top_level->body.items[0]->define.function;
}

static Function *load_body(const char *body)
{
    return load_function(arena_format(&arena, "function r = f(a, b, c)\n%s\nend", body));
}

static const char *dump(const Function *function)
{
    Text text = {.arena = &arena};
    print_function(&text, loader_program(loader), function);
    return text_string(&text);
}

static const struct {
    const char *body, *line;
} forms[] = {
    {"r = a * b + c", "r = fused(a * b + c)"},
    {"r = c - a .* b", "r = fused(c - a .* b)"},
    {"r = a * b - c * c", "r = fused(a * b - c * c)"},
    {"r = c + (a - b).^2", "r = fused(c + (a - b) .^ 2)"},
    {"c -= a * b", "c = in place fused(c - a * b)"},
    {"c[0] += a * b", "c[0] += a * b"},
    {"r = a^3 / b^-1", "r = a ^whole 3 / b ^ (-1)"},
    {"r = int(a / b) + floor(a ./ b)", "r = exact_int(a / b) + exact_floor(a / b)"},
    {"floor = c; r = floor(a / b)", "r = floor(a / b)"},
    {"r = a + b", "% local a"},
    {"r = sum(a[b])", "% local a"},
    {"a = 1", "% local a"},
    {"r = () -> a[0]", "% local a"},
    {"r = a", "% local a, may be written"},
    {"a[0][1] = 2", "% local a, may be written"},
    {"a += b * c", "% local a, may be written"},
    {"r = b(a)", "% local a, may be written"},
    {"r = () -> () -> a[0] = 1", "% local a, may be written"},
    {"r = () -> a += 1", "% local a, may be written"},
    {"sum = 1; r = sum", "% local sum, may be written"},
    {"if a; sum = 1; else; sum = 2; end; r = -sum", "% local sum"},
    {"if a; sum = 1; end; r = -sum", "% local sum, or else sum"},
    {"for k = a; sum = 1; end; r = -sum", "% local sum, or else sum"},
};

START_TEST(the_dump_has_the_line)
{
    const char *text = dump(load_body(forms[_i].body));
    ck_assert_msg(strstr(text, arena_format(&arena, "    %s\n", forms[_i].line)), "%s", text);
}
END_TEST

START_TEST(updates_of_a_kernel_result_stay_compound)
{
    Function *kernel = load_function("function s : scalar = __kernel__ k(a, pos)\ns += a * a\nend");
    ck_assert(kernel->body.items[0]->expr->assign.compound);
    ck_assert_int_eq(kernel->parameters.items[1].supply, SUPPLY_POS);
}
END_TEST

START_TEST(expressions_print_as_source)
{
    static const char source[] =
        "r = (a + b) * c - max(a[:, 0..2..b], -1.5) / (a ? b.c : \"\"\"\")";
    Text text = {.arena = &arena};
    print_expr(&text, loader_program(loader), load_body(source)->body.items[0]->expr);
    ck_assert_str_eq(text_string(&text), source);
}
END_TEST

START_TEST(the_comment_above_a_function_is_its_doc)
{
    Function *function = load_function("% Not this.\n\n% One.\n%   Two.\nfunction f()\nend");
    ck_assert_str_eq(function->doc, "One.\n  Two.");
}
END_TEST

static void expect_fault(Function *function, const char *words)
{
    Fault fault = verify_function(loader_program(loader), function);
    ck_assert_msg(fault.message && strstr(fault.message, words), "no fault with '%s'", words);
}

START_TEST(the_verifier_finds_broken_trees)
{
    Function *function = load_body("r = a / b");
    Stmt *stmt = function->body.items[0];
    Expr *quotient = stmt->expr->assign.value;
    Expr *divisor = quotient->binary.right;
    ck_assert_ptr_null(verify_function(loader_program(loader), function).message);

    divisor->variable = load_body("r = a")->locals.items[0];
    expect_fault(function, "slot");
    divisor->kind = EXPR_ALL;
    expect_fault(function, "out of place");
    quotient->binary.op = OP_POW_WHOLE;
    expect_fault(function, "whole exponent");
    quotient->binary.right = NULL;
    expect_fault(function, "lacks a part");
    stmt->expr->assign.target = quotient;
    expect_fault(function, "target");
    stmt->kind = STMT_BREAK;
    expect_fault(function, "outside any loop");
}
END_TEST

START_TEST(a_failed_entry_leaves_no_trace)
{
    ck_assert_int_eq(enter("kept = 1"), LOAD_OK);
    Program before = *loader_program(loader);
    ck_assert_int_eq(enter("if kept"), LOAD_INCOMPLETE);
    ck_assert_int_eq(diags.error_count, 0);
    ck_assert_int_eq(enter("import \"system.q\"\nkept : int = 2\nlost = x -> x\nbreak"),
                     LOAD_FAILED);
    const Program *after = loader_program(loader);
    ck_assert_int_eq(after->modules.count, before.modules.count);
    ck_assert_int_eq(after->functions.count, before.functions.count);
    ck_assert_int_eq(after->globals.count, before.globals.count);

    ck_assert_int_eq(enter("kept = lost"), LOAD_OK);
    ck_assert_int_eq(loader_entry_scope(loader)->count, 1);
    const Expr *assignment = after->modules.items[1]->top_level->body.items[0]->expr;
    ck_assert_ptr_null(assignment->assign.earlier_type);
    ck_assert_int_eq(assignment->assign.value->kind, EXPR_FAIL);
}
END_TEST

START_TEST(every_prefix_of_a_program_loads_or_is_reported)
{
    static const char program[] = "type t : class\n p : ^t\nend\n"
                                  "function [r : vec'safe] = f[T](x = `1, \"a\"', ...y)\n"
                                  " match x with\n | 1 -> r = (k) -> k ? g(a := 1) : x[:, 0..2]\n"
                                  " end\n repeat\n  {!serial for}\n until x.y ~= 2\nend\n";
    for (size_t length = 0; length < sizeof program; length++) {
        const Module *module = NULL;
        int errors = diags.error_count;
        LoadStatus status = loader_load_text(loader, "f.q", program, length, &module);
        ck_assert_int_eq(status, diags.error_count > errors ? LOAD_FAILED : LOAD_OK);
        ck_assert(status == LOAD_OK || length < sizeof program - 1);
    }
    fflush(diags.stream);
    ck_assert_ptr_null(strstr(messages, "internal error"));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("loader");
    tcase_add_checked_fixture(tests, open_loader, close_loader);
    tcase_add_loop_test(tests, the_dump_has_the_line, 0, COUNT(forms));
    tcase_add_test(tests, updates_of_a_kernel_result_stay_compound);
    tcase_add_test(tests, expressions_print_as_source);
    tcase_add_test(tests, the_comment_above_a_function_is_its_doc);
    tcase_add_test(tests, the_verifier_finds_broken_trees);
    tcase_add_test(tests, a_failed_entry_leaves_no_trace);
    tcase_add_test(tests, every_prefix_of_a_program_loads_or_is_reported);
    Suite *suite = suite_create("loader");
    suite_add_tcase(suite, tests);
    return suite;
}
