// The text is a sequence of fields, each ended by a zero byte, so nothing needs to be escaped.
#include "foreign/declarations.h"

#include <stdlib.h>
#include <string.h>

static void put_text(Text *text, const char *field)
{
    text_append(text, field, strlen(field) + 1);
}

static void put_integer(Text *text, int64_t integer)
{
    text_format(text, "%lld", (long long)integer);
    put_text(text, "");
}

static const char *get_text(const char **next)
{
    const char *field = *next;
    *next += strlen(field) + 1;
    return field;
}

static int64_t get_integer(const char **next)
{
    return strtoll(get_text(next), NULL, 10);
}

static void put_type(Text *text, const ForeignType *type)
{
    put_integer(text, type->depth);
    put_integer(text, type->elem);
    put_integer(text, type->flags);
    put_integer(text, type->least);
    put_text(text, type->canonical);
    put_text(text, type->written);
}

static ForeignType get_type(const char **next)
{
    ForeignType type;
    type.depth = (int)get_integer(next);
    type.elem = (Elem)get_integer(next);
    type.flags = (unsigned)get_integer(next);
    type.least = get_integer(next);
    type.canonical = get_text(next);
    type.written = get_text(next);
    return type;
}

static void put_function(Text *text, const ForeignFunction *function)
{
    put_text(text, function->builtin.help);
    put_text(text, function->symbol);
    put_integer(text, function->system);
    put_text(text, function->refusal ? function->refusal : "");
    if (function->refusal)
        return;
    put_type(text, &function->result);
    put_integer(text, function->builtin.min_args);
    for (int k = 0; k < function->builtin.min_args; k++)
        put_type(text, &function->parameters[k]);
}

static void get_signature(Arena *arena, const char **next, ForeignFunction *function)
{
    function->result = get_type(next);
    int count = (int)get_integer(next);
    ForeignType *parameters = ARENA_ARRAY(arena, ForeignType, count);
    for (int k = 0; k < count; k++) {
        parameters[k] = get_type(next);
        if (foreign_is_written(&parameters[k]))
            function->builtin.flags |= BUILTIN_WRITES;
    }
    function->parameters = parameters;
    function->builtin.min_args = function->builtin.max_args = count;
}

static ForeignFunction *get_function(Arena *arena, const char **next, const char *name)
{
    ForeignFunction *function = ARENA_NEW(arena, ForeignFunction);
    // Passes know the language's built-ins by their names.
    if (builtin_find(name))
        name = arena_format(arena, FOREIGN_PREFIX "%s", name);
    function->builtin = (Builtin){name, 0, ANY_COUNT, BUILTIN_FOREIGN, .call = foreign_call};
    function->builtin.help = get_text(next);
    function->symbol = get_text(next);
    function->system = get_integer(next);
    const char *refusal = get_text(next);
    if (*refusal)
        function->refusal = refusal;
    else
        get_signature(arena, next, function);
    function->link = arena_alloc(arena, 1, foreign_link_size(function->builtin.min_args));
    return function;
}

void declarations_write_places(Text *text, const char *path, const char *importer_folder)
{
    put_text(text, path);
    put_text(text, importer_folder);
}

void declarations_write(Text *text, const Declaration *declaration)
{
    put_integer(text, declaration->kind);
    put_text(text, declaration->name);
    if (declaration->kind == DECLARED_FUNCTION) {
        put_function(text, declaration->function);
    } else if (declaration->kind == DECLARED_NUMBER) {
        put_integer(text, declaration->number.elem);
        put_integer(text, declaration->number.integer); // Also the bits of a real.
    } else {
        put_text(text, declaration->text);
    }
}

static Declaration *get_declaration(Arena *arena, const char **next)
{
    Declaration *declaration = ARENA_NEW(arena, Declaration);
    declaration->kind = (DeclaredKind)get_integer(next);
    declaration->name = get_text(next);
    if (declaration->kind == DECLARED_FUNCTION) {
        declaration->function = get_function(arena, next, declaration->name);
    } else if (declaration->kind == DECLARED_NUMBER) {
        Elem elem = (Elem)get_integer(next);
        declaration->number = value_integer(elem, get_integer(next));
    } else {
        declaration->text = get_text(next);
    }
    return declaration;
}

Declarations declarations_read(Arena *arena, const char *text, size_t length)
{
    Declarations read = {0};
    const char *next = text;
    read.path = get_text(&next);
    read.importer_folder = get_text(&next);
    while (next < text + length) {
        Declaration *declaration = get_declaration(arena, &next);
        if (declaration->kind != DECLARED_OTHER)
            LIST_PUSH(arena, &read.items, declaration);
        if (declaration->kind != DECLARED_OTHER ||
            !name_table_get(&read.by_name, declaration->name))
            name_table_set(arena, &read.by_name, declaration->name, declaration);
    }
    return read;
}
