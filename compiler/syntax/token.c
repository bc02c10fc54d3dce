// Classifies tokens, and attaches problems to them.
#include "syntax/token.h"

#include "grammar/parser.h"

bool token_is_atom(int kind)
{
    return kind == TOKEN_NAME || kind == TOKEN_META || kind == TOKEN_NUMBER || kind == TOKEN_STRING;
}

bool token_ends_operand(int kind)
{
    return token_is_atom(kind) || kind == ')' || kind == ']' || kind == '}' ||
           kind == TOKEN_CELL_END || kind == TOKEN_ANY;
}

bool token_starts_operand(int kind)
{
    return token_is_atom(kind) || kind == '(' || kind == '[' || kind == '`' || kind == '-' ||
           kind == '+' || kind == '!';
}

bool token_ends_statement(int kind)
{
    return kind == TOKEN_NEWLINE || kind == ';' || kind == TOKEN_END_OF_FILE || kind == '|' ||
           token_ends_block(kind);
}

bool token_follows_target(int kind)
{
    return kind == '=' || kind == TOKEN_UPDATE || kind == ':' || kind == '.';
}

bool token_continues_line(int kind)
{
    static const int kinds[] = {'+',
                                '-',
                                '^',
                                '\\',
                                '=',
                                '?',
                                TOKEN_PRODUCT,
                                TOKEN_DOT_POWER,
                                TOKEN_AND,
                                TOKEN_OR,
                                TOKEN_DOTS,
                                TOKEN_ORDERING,
                                TOKEN_EQUALITY,
                                TOKEN_UPDATE,
                                TOKEN_ARROW,
                                TOKEN_OTHERWISE,
                                TOKEN_KERNEL,
                                TOKEN_DEVICE,
                                TOKEN_WHERE,
                                ','};
    for (int i = 0; i < COUNT(kinds); i++)
        if (kinds[i] == kind)
            return true;
    return false;
}

bool token_starts_statement(int kind)
{
    return kind == TOKEN_IF || kind == TOKEN_FOR || kind == TOKEN_WHILE || kind == TOKEN_REPEAT ||
           kind == TOKEN_TRY || kind == TOKEN_FUNCTION || kind == TOKEN_BREAK ||
           kind == TOKEN_CONTINUE || kind == TOKEN_RETURN || kind == TOKEN_ATTRIBUTE;
}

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
