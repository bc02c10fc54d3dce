// What the generated parser calls: for tokens, to build nodes, and to report errors.
#ifndef QSO_SYNTAX_ACTIONS_H
#define QSO_SYNTAX_ACTIONS_H

#include "syntax/parse.h"
#include "syntax/token.h"

typedef struct {
    Arena *arena, *scratch;
    Diagnostics *diags;
    const Token *first, *next;
    int goal_token; // Sent before the first token, then 0.
    int error_count;
    bool statement_failed; // The rest of the statement draws no further error.
    Node *tree;
} Parser;

const Token *parser_next_token(Parser *p);
void parser_error(Parser *p, Span span, const char *message, const char *help);
// Reports the latest token. `expected` holds the grammar's names for the tokens that would fit.
void parser_unexpected(Parser *p, const char *const *expected, int count);
void parser_too_deep(Parser *p, Span span);

// Copies `node` into the arena, and works out its height.
Node *node_new(Parser *p, Node node);
// Extends a list to `span`. A NULL item, which error recovery leaves, is dropped.
Node *node_append(Parser *p, Node *list, Node *item, Span span);
// Turns a NODE_LIST into another kind that has items.
Node *node_relabel(Node *list, NodeKind kind, Span span);
Node *node_operation(Parser *p, NodeKind kind, const Token *op, Node *left, Node *right);
const char *token_text(Parser *p, const Token *token);
const char *token_string(Parser *p, const Token *token);

#endif
