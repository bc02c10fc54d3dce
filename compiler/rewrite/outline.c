// Turns a rule into a function where expanding it in place would not end, or would grow too fast.
//
// A rule for `a + b` on a class may itself add values whose types only a test can tell. Expanding
// it under each test would go on for ever, so the inner use becomes a call, which recurses at run
// time only as deep as the data does.
#include "rewrite/rewriter.h"

// Replacements that are expanded under a test, within one that is under a test itself.
enum { MAX_NESTED_TESTS = 4 };
// A symbolic operand cannot be passed, so its rule gets this many rewrites in which to end.
enum { MAX_SYMBOLIC_LINEAGE = 8 };

static bool recurs_by_choice(const Rewriter *r, const Reduction *rule)
{
    for (const Lineage *lineage = r->lineage; lineage; lineage = lineage->outer)
        if (lineage->rule == rule)
            return lineage->branches < r->branches;
    return false;
}

static void define_body(Rewriter *r, const Reduction *rule, Function *function)
{
    Expr **operands = ARENA_ARRAY(r->scratch, Expr *, rule->form->parameters.count);
    for (int k = 0; k < rule->form->parameters.count; k++) {
        const Parameter *parameter = &rule->form->parameters.items[k];
        Variable *variable = arena_copy(r->arena, parameter->variable, 1, sizeof *variable);
        LIST_PUSH(r->arena, &function->locals, variable);
        LIST_PUSH(r->arena, &function->parameters, (Parameter){.variable = variable});
        operands[k] = expr_variable(r->arena, rule->span, variable);
        if (parameter->type && !(rule->uses[k] & USE_PRIVATE))
            variable_note(r, variable)->lasting = known_tested(parameter->type);
    }
    function->lambda_body = instantiate(r, rule->form, rule->replacement, operands, rule->span);
    const Lineage *outer = r->lineage;
    r->lineage = &(Lineage){NULL, rule, outer->depth + 1, r->branches};
    rewrite_function(r, function);
    r->lineage = outer;
}

// One for each rule, module and kind of code, since these decide what its body becomes.
static Variable *outlined_rule(Rewriter *r, const Reduction *rule)
{
    bool host = r->site.function->kind == FUNCTION_HOST;
    uint64_t key = ((uint64_t)r->site.module->id << 1 | host) << 48 ^ (uintptr_t)rule;
    Variable *global = word_map_get(&r->outlines, key);
    if (global)
        return global;
    Program *program = r->batch->program;
    const char *name = arena_format(r->arena, "rule_on_line_%d", span_position(rule->span).line);
    global = ARENA_NEW(r->arena, Variable);
    *global = (Variable){name, rule->span, STORAGE_GLOBAL, .slot = program->globals.count};
    LIST_PUSH(r->arena, &program->globals, global);
    word_map_set(r->scratch, &r->outlines, key, global);
    Function *function = lambda_new(r, name, rule->span);
    LIST_PUSH(
        r->arena, &r->outlined,
        stmt_new(r->arena, (Stmt){STMT_DEFINE, rule->span, .define = {global, function, false}}));
    define_body(r, rule, function);
    return global;
}

Expr *outline_if_needed(Rewriter *r, const Match *match, bool tested)
{
    const Reduction *rule = match->entry->rule;
    if (tested)
        r->nested_tests = r->open_tests > 0 ? r->nested_tests + 1 : 0;
    bool crowded = tested && r->nested_tests > MAX_NESTED_TESTS;
    if (!r->lineage || !(crowded || recurs_by_choice(r, rule)))
        return NULL;
    Span span = match->subject->span;
    Expr *call = expr_new(r->arena, (Expr){.kind = EXPR_CALL, .span = span});
    for (int k = 0; k < rule->form->parameters.count; k++) {
        const Expr *operand = match->operands[k];
        if (operand && (traits_of(r, operand) & TRAIT_SYMBOLIC) &&
            r->lineage->depth < MAX_SYMBOLIC_LINEAGE)
            return NULL;
        LIST_PUSH(r->arena, &call->call.args,
                  (Argument){NULL, operand ? copy_tree(r, operand)
                                           : expr_integer(r->arena, span, value_int(0))});
    }
    call->call.callee = expr_variable(r->arena, span, outlined_rule(r, rule));
    return call;
}
