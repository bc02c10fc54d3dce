// Finds the names that a file or function binds, before any of its statements is resolved.
#include "base/text.h"
#include "ir/resolver.h"

#include <string.h>

static void append_type(Text *text, const Node *type)
{
    while (type && type->kind == NODE_MODIFIED_TYPE)
        type = type->base;
    if (!type || type->kind == NODE_ANY_TYPE)
        return;
    const char *source = type->span.source->text;
    for (uint32_t at = type->span.begin; at < type->span.end; at++)
        if (source[at] != ' ' && source[at] != '\t')
            text_append(text, source + at, 1);
}

const char *signature_of(Loader *l, const Node *definition)
{
    if (definition->kind == NODE_CLASS)
        return "class";
    Text text = {.arena = &l->arena};
    for (int i = 0; i < definition->parameters->items.count; i++) {
        const Node *parameter = definition->parameters->items.items[i];
        text_add(&text, parameter->variadic ? ",..." : ",");
        append_type(&text, parameter->type);
    }
    return text_string(&text);
}

static void declare_target(Loader *l, Scope *scope, const Node *target)
{
    if (target->kind == NODE_NAME && strcmp(target->text, "_") != 0)
        scope_bind_variable(l, scope, target->text, target->span)->assignments++;
    for (int i = 0; target->kind == NODE_ARRAY && i < target->items.count; i++)
        declare_target(l, scope, target->items.items[i]);
}

static void declare_code(const Scope *scope, const Node *assignment)
{
    const Node *target = assignment->target;
    Binding *binding = target->kind == NODE_NAME ? scope_own(scope, target->text) : NULL;
    const Node *value = assignment->value;
    if (binding)
        binding->code = value && value->kind == NODE_LAMBDA ? value : NULL;
}

static void declare_type(Loader *l, Scope *scope, const Node *node)
{
    Binding *binding = scope_bind(l, scope, node->text);
    const Node *earlier = binding->type_definition;
    if (earlier && earlier->span.source == node->span.source) {
        const char *message =
            arena_format(&l->scratch, "the type '%s' is already defined on line %d", node->text,
                         span_position(earlier->span).line);
        resolver_report(l, scope, SEVERITY_ERROR, node->span, message, NULL);
    }
    binding->type_definition = node;
    binding->type = NULL;
    if (node->kind == NODE_CLASS) {
        TypeSpec *type = ARENA_NEW(&l->arena, TypeSpec);
        binding->class_info = ARENA_NEW(&l->arena, ClassInfo);
        binding->class_info->name = node->text;
        *type = (TypeSpec){.kind = SPEC_CLASS, .class_info = binding->class_info};
        binding->type = type;
    }
}

static bool has_signature(const Binding *binding, const char *signature)
{
    for (int i = 0; i < binding->definitions.count; i++)
        if (strcmp(binding->definitions.items[i].signature, signature) == 0)
            return true;
    return false;
}

// A second definition with the same signature takes effect where it stands, like an assignment.
static void declare_definition(Loader *l, Scope *scope, const Node *node, bool direct)
{
    Binding *binding = scope_bind_variable(l, scope, node->text, node->span);
    if (node->kind == NODE_CLASS)
        declare_type(l, scope, node);
    binding->code = node->kind == NODE_FUNCTION ? node : NULL;
    Definition definition = {.node = node, .signature = signature_of(l, node)};
    if (!direct || has_signature(binding, definition.signature)) {
        binding->assignments++;
        return;
    }
    if (!scope->parent)
        definition.function = function_new(l, node->text, node->span);
    LIST_PUSH(&l->arena, &binding->definitions, definition);
}

static void declare_children(Loader *l, Scope *scope, const Node *node)
{
    for (int i = 0; i < NODE_PARTS; i++)
        declare_names(l, scope, node->parts[i]);
    for (int i = 0; i < node->items.count; i++)
        declare_names(l, scope, node->items.items[i]);
}

// In an argument list, `name = value` names an argument and `x : T` converts one.
static void declare_call(Loader *l, Scope *scope, const Node *call)
{
    declare_names(l, scope, call->base);
    for (int i = 0; i < call->arguments->items.count; i++) {
        const Node *argument = call->arguments->items.items[i];
        if (argument->kind == NODE_ANNOTATED ||
            (argument->kind == NODE_ASSIGN && argument->target->kind == NODE_NAME))
            declare_children(l, scope, argument);
        else
            declare_names(l, scope, argument);
    }
}

void declare_names(Loader *l, Scope *scope, const Node *node)
{
    if (!node)
        return;
    switch (node->kind) {
    case NODE_FUNCTION:
    case NODE_CLASS:
        declare_definition(l, scope, node, false);
        return;
    case NODE_ALIAS:
        declare_type(l, scope, node);
        return;
    case NODE_CALL:
        declare_call(l, scope, node);
        return;
    case NODE_SYMBOLIC:
        declare_symbols(l, scope, node);
        return;
    case NODE_LAMBDA:
    case NODE_REDUCTION:
        return;
    case NODE_ASSIGN:
    case NODE_UPDATE:
    case NODE_DECLARE:
    case NODE_ANNOTATED:
        declare_target(l, scope, node->target);
        declare_code(scope, node);
        break;
    case NODE_FOR:
    case NODE_TRY:
        if (node->variable)
            scope_bind_variable(l, scope, node->variable->text, node->variable->span)
                ->assignments++;
        break;
    default:
        break;
    }
    declare_children(l, scope, node);
}

void declare_body(Loader *l, Scope *scope, const Node *body)
{
    // At the top level the built-in constructor comes first, wherever its class is written.
    bool classes_first = !scope->parent;
    for (int i = 0; classes_first && i < body->items.count; i++)
        if (body->items.items[i]->kind == NODE_CLASS)
            declare_definition(l, scope, body->items.items[i], true);
    for (int i = 0; i < body->items.count; i++) {
        const Node *node = body->items.items[i];
        if (node->kind == NODE_FUNCTION || (node->kind == NODE_CLASS && !classes_first))
            declare_definition(l, scope, node, true);
        else if (node->kind != NODE_CLASS)
            declare_names(l, scope, node);
    }
}
