// Resolves statements, and the top level of a unit.
#include "ir/resolver.h"

#include <string.h>

static StmtList resolve_block(Loader *l, Scope *scope, const Node *block);

// For a block that may not run, or not finish, so that its assignments cannot be relied on.
static StmtList resolve_optional(Loader *l, Scope *scope, const Node *block, Binding *assigned)
{
    int mark = scope->trail.count;
    if (assigned)
        flow_assign(l, assigned);
    StmtList list = resolve_block(l, scope, block);
    flow_undo(l, scope, mark);
    return list;
}

// Keeps, of what was assigned since `mark`, only what `others` has too.
static void flow_meet(Loader *l, Scope *scope, int mark, BindingList others)
{
    BindingList common = {0};
    for (int i = 0; i < others.count; i++)
        if (others.items[i]->assigned)
            LIST_PUSH(&l->scratch, &common, others.items[i]);
    flow_undo(l, scope, mark);
    for (int i = 0; i < common.count; i++)
        flow_assign(l, common.items[i]);
}

static Stmt *statement(Loader *l, StmtKind kind, const Node *node)
{
    return stmt_new(&l->arena, (Stmt){.kind = kind, .span = node->span});
}

static Stmt *expression_statement(Loader *l, const Scope *scope, const Node *node, Expr *expr)
{
    if (expr && expr->kind == EXPR_BUILTIN && !scope->unit->interactive)
        resolver_report(l, scope, SEVERITY_WARNING, node->span,
                        "this names a function, but does not call it",
                        arena_format(&l->scratch, "write '%s()'", expr->builtin->name));
    return expr ? stmt_new(&l->arena, (Stmt){STMT_EXPR, node->span, .expr = expr}) : NULL;
}

static Expr *resolve_condition(Loader *l, Scope *scope, const Node *node)
{
    if (node->kind == NODE_ASSIGN)
        resolver_report(l, scope, SEVERITY_WARNING, node->span, "this condition is an assignment",
                        "write '==' to compare, or put the assignment in parentheses");
    return resolve_expr(l, scope, node);
}

static Stmt *resolve_if(Loader *l, Scope *scope, const Node *node)
{
    Stmt *stmt = statement(l, STMT_IF, node);
    stmt->branch.condition = resolve_condition(l, scope, node->condition);
    int mark = scope->trail.count;
    stmt->branch.then = resolve_block(l, scope, node->then);
    BindingList assigned = flow_undo(l, scope, mark);
    stmt->branch.otherwise = resolve_block(l, scope, node->otherwise);
    flow_meet(l, scope, mark, assigned);
    return stmt;
}

static Stmt *resolve_loop(Loader *l, Scope *scope, const Node *node, StmtKind kind)
{
    Stmt *stmt = statement(l, kind, node);
    stmt->loop.id = l->program.loop_count++;
    Binding *variable = NULL;
    if (kind == STMT_FOR) {
        stmt->loop.control = resolve_expr(l, scope, node->control);
        variable = scope_own(scope, node->variable->text);
        stmt->loop.variable = variable->variable;
        memset(&variable->sure_code, 0, sizeof variable->sure_code);
    } else if (kind == STMT_WHILE) {
        stmt->loop.control = resolve_condition(l, scope, node->control);
    }
    scope->loop_depth++;
    stmt->loop.body = resolve_optional(l, scope, node->body, variable);
    scope->loop_depth--;
    if (kind == STMT_REPEAT) {
        int mark = scope->trail.count;
        stmt->loop.control = resolve_condition(l, scope, node->control);
        flow_undo(l, scope, mark);
    }
    return stmt;
}

static Stmt *resolve_match(Loader *l, Scope *scope, const Node *node)
{
    Stmt *stmt = statement(l, STMT_MATCH, node);
    stmt->match.subject = resolve_expr(l, scope, node->control);
    int mark = scope->trail.count;
    BindingList common = {0};
    bool exhaustive = false;
    for (int i = 0; i < node->body->items.count; i++) {
        const Node *arm = node->body->items.items[i];
        bool wildcard = arm->control->kind == NODE_NAME && strcmp(arm->control->text, "_") == 0;
        Expr *label = wildcard ? NULL : resolve_expr(l, scope, arm->control);
        LIST_PUSH(&l->arena, &stmt->match.arms,
                  (MatchArm){label, resolve_block(l, scope, arm->body)});
        if (i > 0)
            flow_meet(l, scope, mark, common);
        common = flow_undo(l, scope, mark);
        exhaustive = exhaustive || wildcard;
    }
    for (int i = 0; exhaustive && i < common.count; i++)
        flow_assign(l, common.items[i]);
    return stmt;
}

static Stmt *resolve_try(Loader *l, Scope *scope, const Node *node)
{
    Stmt *stmt = statement(l, STMT_TRY, node);
    Binding *message = node->variable ? scope_own(scope, node->variable->text) : NULL;
    stmt->attempt.variable = message ? message->variable : NULL;
    if (message)
        memset(&message->sure_code, 0, sizeof message->sure_code);
    stmt->attempt.body = resolve_optional(l, scope, node->body, NULL);
    stmt->attempt.handler = resolve_optional(l, scope, node->handler, message);
    return stmt;
}

static Stmt *resolve_jump(Loader *l, const Scope *scope, const Node *node, StmtKind kind)
{
    if (scope->loop_depth == 0)
        reject(l, scope, node->span,
               kind == STMT_BREAK ? "'break' is outside any loop"
                                  : "'continue' is outside any loop",
               "'return' leaves a function");
    return statement(l, kind, node);
}

// A warp is part of a block, so the block's barrier serves for it.
static Stmt *resolve_barrier(Loader *l, const Scope *scope, const Node *node)
{
    const char *fault = NULL;
    const char *help = NULL;
    if (scope->function->kind == FUNCTION_HOST) {
        fault = "'syncthreads' belongs in a kernel or a device function";
    } else if (node->text && strcmp(node->text, "block") != 0 && strcmp(node->text, "warp") != 0) {
        fault = "'syncthreads' waits only for the threads of a 'block' or a 'warp'";
        help = "to wait for the whole grid, split the kernel into two launches";
    }
    if (fault)
        return expression_statement(l, scope, node, expr_fail(&l->arena, node->span, fault, help));
    scope->function->has_barrier = true;
    return statement(l, STMT_BARRIER, node);
}

// The names are visible throughout the file, so an import inside a block runs at its start.
static Stmt *resolve_import(Loader *l, const Scope *scope, const Node *node, bool at_top_level)
{
    Unit *unit = scope->unit;
    for (int i = 0; i < unit->imports.count; i++) {
        if (unit->imports.items[i].node != node)
            continue;
        Stmt *stmt = statement(l, STMT_IMPORT, node);
        stmt->module = unit->imports.items[i].unit->module;
        if (at_top_level)
            return stmt;
        LIST_PUSH(&l->arena, &unit->late_imports, stmt);
    }
    return NULL;
}

static bool take_word(const char **text, const char *word)
{
    const char *start = *text + strspn(*text, " \t\n");
    size_t length = strlen(word);
    if (strncmp(start, word, length) != 0 || !strchr(" \t\n;}", start[length]))
        return false;
    *text = start + length;
    return true;
}

static Schedule resolve_attribute(Loader *l, const Scope *scope, const Node *node)
{
    static const struct {
        const char *word;
        Schedule schedule;
    } attributes[] = {
        {"parallel", SCHEDULE_PARALLEL},
        {"force_parallel", SCHEDULE_PARALLEL},
        {"serial", SCHEDULE_SERIAL},
        {"force_serial", SCHEDULE_SERIAL},
        {"interpreted", SCHEDULE_INTERPRETED},
        {"author", SCHEDULE_AUTO},
        {"doc", SCHEDULE_AUTO},
        {"kernel", SCHEDULE_AUTO},
        {"unroll", SCHEDULE_AUTO},
        {"kernel_transform", SCHEDULE_AUTO},
        {"kernel_arg", SCHEDULE_AUTO},
    };
    bool pragma = node->text[0] == '#';
    const char *text = node->text + strlen(pragma ? "#pragma" : "{!");
    for (int i = 0; i < COUNT(attributes); i++)
        if (take_word(&text, attributes[i].word))
            return attributes[i].schedule;
    resolver_report(l, scope, SEVERITY_WARNING, node->span,
                    pragma ? "this unknown pragma is ignored" : "this unknown attribute is ignored",
                    "loops take {!parallel for}, {!serial for} and {!interpreted for}");
    return SCHEDULE_AUTO;
}

// NULL if nothing is left to run.
static Stmt *resolve_stmt(Loader *l, Scope *scope, const Node *node, const Node *block)
{
    switch (node->kind) {
    case NODE_FUNCTION:
    case NODE_CLASS:
        return resolve_definition(l, scope, node);
    case NODE_ALIAS:
        find_type(l, scope, node->text);
        return NULL;
    case NODE_IF:
        return resolve_if(l, scope, node);
    case NODE_FOR:
        return resolve_loop(l, scope, node, STMT_FOR);
    case NODE_WHILE:
        return resolve_loop(l, scope, node, STMT_WHILE);
    case NODE_REPEAT:
        return resolve_loop(l, scope, node, STMT_REPEAT);
    case NODE_MATCH:
        return resolve_match(l, scope, node);
    case NODE_TRY:
        return resolve_try(l, scope, node);
    case NODE_BREAK:
        return resolve_jump(l, scope, node, STMT_BREAK);
    case NODE_CONTINUE:
        return resolve_jump(l, scope, node, STMT_CONTINUE);
    case NODE_RETURN:
        return statement(l, STMT_RETURN, node);
    case NODE_BARRIER:
        return resolve_barrier(l, scope, node);
    case NODE_IMPORT:
        return resolve_import(l, scope, node, block == scope->unit->tree);
    case NODE_REDUCTION:
        resolve_rule(l, scope, node);
        return NULL;
    case NODE_SYMBOLIC:
        return NULL;
    case NODE_ANNOTATED:
        return expression_statement(l, scope, node, resolve_declaration(l, scope, node));
    default:
        return expression_statement(l, scope, node, resolve_expr(l, scope, node));
    }
}

static void warn_of_stray_schedule(Loader *l, const Scope *scope, const Node *attribute)
{
    if (attribute)
        resolver_report(l, scope, SEVERITY_WARNING, attribute->span,
                        "no loop follows this attribute, so it is ignored", NULL);
}

static StmtList resolve_block(Loader *l, Scope *scope, const Node *block)
{
    StmtList list = {0};
    const Node *attribute = NULL;
    Schedule schedule = SCHEDULE_AUTO;
    for (int i = 0; block && i < block->items.count; i++) {
        const Node *node = block->items.items[i];
        if (node->kind == NODE_ATTRIBUTE) {
            Schedule asked = resolve_attribute(l, scope, node);
            attribute = asked == SCHEDULE_AUTO ? attribute : node;
            schedule = asked == SCHEDULE_AUTO ? schedule : asked;
            continue;
        }
        Stmt *stmt = resolve_stmt(l, scope, node, block);
        if (stmt && stmt_is_loop(stmt))
            stmt->loop.schedule = schedule;
        else
            warn_of_stray_schedule(l, scope, attribute);
        attribute = NULL;
        schedule = SCHEDULE_AUTO;
        if (stmt)
            LIST_PUSH(&l->arena, &list, stmt);
    }
    warn_of_stray_schedule(l, scope, attribute);
    return list;
}

static void append_all(Loader *l, StmtList *list, StmtList more)
{
    for (int i = 0; i < more.count; i++)
        LIST_PUSH(&l->arena, list, more.items[i]);
}

void resolve_body(Loader *l, Scope *scope, const Node *body)
{
    StmtList statements = resolve_block(l, scope, body);
    if (!scope->parent && scope->unit->interactive)
        append_all(l, &scope->function->body, redefine_for_rules(l, scope->unit));
    append_all(l, &scope->function->body, scope->prologue);
    if (!scope->parent)
        append_all(l, &scope->function->body, scope->unit->late_imports);
    append_all(l, &scope->function->body, statements);
}

void resolve_unit(Loader *l, Unit *unit)
{
    Scope *scope = &unit->scope;
    hoist_definitions(l, scope);
    settle_global_fallbacks(l, unit);
    const Binding *main = scope_own(scope, "main");
    if (main && main->definitions.count > 0)
        unit->module->main = main->variable;
    resolve_body(l, scope, unit->tree);
}
