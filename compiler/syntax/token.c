// Classifies tokens, and attaches problems to them.
#include "syntax/token.h"

#include "grammar/parser.h"

bool token_ends_block(int kind)
{
    return kind == TOKEN_END || kind == TOKEN_ELSE || kind == TOKEN_ELSEIF || kind == TOKEN_UNTIL ||
           kind == TOKEN_CATCH || kind == TOKEN_ARM;
}

void token_complain(Arena *arena, Token *token, Severity severity, const char *message,
                    const char *help)
{
    Problem problem = {severity, message, help};
    token->problem = arena_copy(arena, &problem, 1, sizeof problem);
}

void token_reject(Arena *arena, Token *token, const char *message, const char *help)
{
    token->kind = TOKEN_INVALID;
    token_complain(arena, token, SEVERITY_ERROR, message, help);
}
