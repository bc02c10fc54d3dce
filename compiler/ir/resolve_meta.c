// Resolves calls of meta functions. `$specialize` is finished here; the rewriter expands the rest.
#include "ir/resolver.h"
#include "ir/rule.h"

#include <string.h>

static const struct {
    const char *name;
    int arguments;
    const char *form;
} metas[] = {
#define META_ENTRY(meta, name, arguments, form) [meta] = {name, arguments, form},
    META_TABLE(META_ENTRY)
#undef META_ENTRY
};

static Meta meta_named(const char *name)
{
    for (int meta = META_NONE + 1; meta < COUNT(metas); meta++)
        if (strcmp(name, metas[meta].name) == 0)
            return (Meta)meta;
    return META_NONE;
}

Meta expr_meta(const Expr *expr)
{
    const Expr *callee = expr->kind == EXPR_CALL ? expr->call.callee : NULL;
    return callee && callee->kind == EXPR_FAIL && callee->fail.name ? meta_named(callee->fail.name)
                                                                    : META_NONE;
}

bool is_meta_call(Loader *l, const Scope *scope, const Node *call)
{
    const Node *callee = call->base;
    return callee->kind == NODE_META ||
           (callee->kind == NODE_NAME && strcmp(callee->text, metas[META_UNASSERT].name) == 0 &&
            !scope_find(l, scope, callee->text));
}

Expr *reject_meta(Loader *l, const Scope *scope, const Node *name)
{
    Meta meta = meta_named(name->text);
    if (meta != META_NONE)
        return reject(l, scope, name->span,
                      arena_format(&l->scratch, "'%s' is not called as it should be", name->text),
                      arena_format(&l->scratch, "write '%s'", metas[meta].form));
    Suggestion suggestion = {.wanted = name->text};
    for (int i = META_NONE + 1; i < COUNT(metas); i++)
        suggestion_consider(&suggestion, metas[i].name);
    return reject(l, scope, name->span,
                  arena_format(&l->scratch, "there is no meta function '%s'", name->text),
                  suggestion.best ? arena_format(&l->scratch, "did you mean '%s'?", suggestion.best)
                                  : NULL);
}

static Node *node_copy(Loader *l, Node node)
{
    return arena_copy(&l->arena, &node, 1, sizeof node);
}

// The same definition, with `assert(condition)` at the start of its body.
static const Node *with_assertion(Loader *l, const Node *definition, Node *condition)
{
    Span span = condition->span;
    Node *arguments = node_copy(l, (Node){.kind = NODE_LIST, .span = span});
    LIST_PUSH(&l->arena, &arguments->items, condition);
    Node *callee = node_copy(l, (Node){.kind = NODE_NAME, .span = span, .text = "assert"});
    bool lambda = definition->kind == NODE_LAMBDA;
    Node *body = node_copy(l, (Node){.kind = lambda ? NODE_GROUP : NODE_LIST, .span = span});
    LIST_PUSH(&l->arena, &body->items,
              node_copy(l, (Node){.kind = NODE_CALL, .span = span, .parts = {callee, arguments}}));
    if (lambda)
        LIST_PUSH(&l->arena, &body->items, definition->body);
    for (int i = 0; !lambda && i < definition->body->items.count; i++)
        LIST_PUSH(&l->arena, &body->items, definition->body->items.items[i]);
    Node *copy = node_copy(l, *definition);
    copy->body = body;
    return copy;
}

// The binding of a name that can only mean one function or lambda, or NULL.
static Binding *single_function(Loader *l, const Scope *scope, const Node *name)
{
    Binding *binding = name->kind == NODE_NAME ? scope_find(l, scope, name->text) : NULL;
    if (!binding || !binding->code || binding->signatures.count > 1)
        return NULL;
    bool redefinable = binding->scope->unit->interactive && !binding->scope->parent;
    return redefinable || binding->assignments + binding->definitions.count == 1 ? binding : NULL;
}

static Expr *resolve_specialisation(Loader *l, Scope *scope, const Node *function, Node *condition)
{
    if (function->kind == NODE_LAMBDA)
        return resolve_lambda(l, scope, with_assertion(l, function, condition), NULL);
    const Binding *binding = single_function(l, scope, function);
    if (!binding || scope_in_rule(scope))
        return reject(l, scope, function->span, "this cannot be specialised",
                      "'$specialize' takes a lambda or, outside rules, the name of one function");
    Expr *copy = resolve_again(l, scope, binding, with_assertion(l, binding->code, condition));
    // A second closure would capture the present values, not those that the first one saw.
    return copy->function->captures.count == 0 ? copy : resolve_expr(l, scope, function);
}

// A lambda that has a name is resolved again, so that the rewriter sees its body.
static Expr *resolve_inlined(Loader *l, Scope *scope, const Node *function)
{
    const Binding *binding = single_function(l, scope, function);
    if (binding && binding->code->kind == NODE_LAMBDA) {
        Expr *copy = resolve_again(l, scope, binding, binding->code);
        if (copy->function->captures.count == 0)
            return copy;
    }
    return resolve_expr(l, scope, function);
}

static void add_argument(Loader *l, Expr *call, Expr *value)
{
    LIST_PUSH(&l->arena, &call->call.args, (Argument){NULL, value});
}

Expr *resolve_meta(Loader *l, Scope *scope, const Node *node)
{
    Meta meta = meta_named(node->base->text);
    Node *const *args = node->arguments->items.items;
    if (meta == META_NONE || node->arguments->items.count != metas[meta].arguments ||
        (meta == META_SUBS && args[0]->kind != NODE_ASSIGN))
        return reject_meta(l, scope, node->base);
    if (meta == META_SPECIALIZE)
        return resolve_specialisation(l, scope, args[0], args[1]);
    Expr *callee =
        expr_fail(&l->arena, node->base->span, "this meta function is not expanded", NULL);
    callee->fail.name = metas[meta].name;
    Expr *call = expr_new(&l->arena, (Expr){EXPR_CALL, node->span, .call.callee = callee});
    if (meta == META_SUBS) {
        add_argument(l, call, resolve_expr(l, scope, args[0]->target));
        add_argument(l, call, resolve_expr(l, scope, args[0]->value));
    }
    const Node *last = args[metas[meta].arguments - 1];
    add_argument(l, call, (meta == META_INLINE ? resolve_inlined : resolve_expr)(l, scope, last));
    return call;
}
