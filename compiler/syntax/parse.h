// Turns source text into a syntax tree.
#ifndef QSO_SYNTAX_PARSE_H
#define QSO_SYNTAX_PARSE_H

#include "base/diagnostics.h"
#include "syntax/ast.h"

// No tree is taller, which bounds the recursion of every later pass.
enum { MAX_TREE_HEIGHT = 6000 };

typedef enum {
    PARSE_FILE,  // Gives a NODE_LIST of statements.
    PARSE_ENTRY, // The same, but more lines may follow.
    PARSE_TYPE,
} ParseGoal;

typedef enum {
    PARSE_OK,
    PARSE_FAILED,
    PARSE_INCOMPLETE, // An entry ends inside a block, a bracket or a line. Nothing is reported.
} ParseStatus;

// The tree lives in `arena`; `scratch` may be freed afterwards. `diags` is NULL to stay quiet.
ParseStatus parse_source(Arena *arena, Arena *scratch, Diagnostics *diags, const Source *source,
                         ParseGoal goal, const Node **tree);

#endif
