// Builds nodes for the grammar's actions.
#include "syntax/actions.h"

static void stand_on(Parser *p, Node *node, const Node *child)
{
    if (!child || child->height < node->height)
        return;
    node->height = child->height + 1;
    if (child->height == MAX_TREE_HEIGHT)
        parser_too_deep(p, child->span);
}

Node *node_new(Parser *p, Node node)
{
    node.height = 1;
    for (int i = 0; i < NODE_PARTS; i++)
        stand_on(p, &node, node.parts[i]);
    return arena_copy(p->arena, &node, 1, sizeof node);
}

Node *node_append(Parser *p, Node *list, Node *item, Span span)
{
    list->span = span;
    if (item)
        LIST_PUSH(p->arena, &list->items, item);
    stand_on(p, list, item);
    return list;
}

Node *node_relabel(Node *list, NodeKind kind, Span span)
{
    list->kind = kind;
    list->span = span;
    return list;
}

Node *node_operation(Parser *p, NodeKind kind, const Token *op, Node *left, Node *right)
{
    Node node = {.kind = kind,
                 .span = {left->span.source, left->span.begin, right->span.end},
                 .op = op->op,
                 .undotted = op->undotted,
                 .left = left};
    if (kind == NODE_UPDATE)
        node.value = right;
    else
        node.right = right;
    return node_new(p, node);
}

const char *token_text(Parser *p, const Token *token)
{
    return span_text(p->arena, token->span);
}

const char *token_string(Parser *p, const Token *token)
{
    Span span = token->span;
    char *text = arena_alloc(p->arena, span.end - span.begin, 1);
    char *end = text;
    for (uint32_t at = span.begin + 1; at + 1 < span.end; at++) {
        *end++ = span.source->text[at];
        at += span.source->text[at] == '"';
    }
    return text;
}
