// Types as text.
#include "infer/type_text.h"

#include "ir/ir.h"

#include <string.h>

// Types share their parts, so printing them in full could take exponential space.
enum { MAX_PRINT_DEPTH = 3 };

static void print_at(Text *text, const Type *type, Elem scalar, int depth);

static void print_array_name(Text *text, const Type *type, Elem scalar)
{
    static const char *const names[] = {"vec", "mat", "cube"};
    bool complex = type->elem == elem_complex_of(scalar);
    bool integer = type->elem == ELEM_I32;
    text_add(text, complex ? "c" : "");
    text_add(text, integer ? "i" : "");
    text_add(text, names[type->rank > COUNT(names) ? COUNT(names) - 1 : type->rank - 1]);
    if (type->rank > COUNT(names))
        text_format(text, "{%d}", type->rank);
    if (type->elem == ELEM_BOOL)
        text_add(text, "[bool]");
    else if (!complex && !integer && type->elem != scalar && type->elem != ELEM_VALUE)
        text_format(text, "[%s]", elem_name(type->elem, scalar));
}

static int count_known_extents(const Type *type)
{
    int known = 0;
    for (int axis = 0; axis < type->rank; axis++)
        known += type->extents[axis] != EXTENT_UNKNOWN;
    return known;
}

static void print_extents(Text *text, const Type *type, const char *separator)
{
    for (int axis = 0; axis < type->rank; axis++) {
        text_add(text, axis ? separator : "");
        if (type->extents[axis] == EXTENT_UNKNOWN)
            text_add(text, "?");
        else
            text_format(text, "%d", type->extents[axis]);
    }
}

static void print_members(Text *text, const Type *type, Elem scalar, int depth,
                          const char *separator)
{
    if (depth > MAX_PRINT_DEPTH) {
        text_add(text, "...");
        return;
    }
    for (int k = 0; k < type->member_count; k++) {
        text_add(text, k ? separator : "");
        if (type->member_names)
            text_format(text, "%s : ", type->member_names[k]);
        print_at(text, type->members[k], scalar, depth);
    }
}

static void print_array(Text *text, const Type *type, Elem scalar, int depth)
{
    if (type->loose && elem_is_integer(type->elem))
        text_add(text, "loose ");
    print_array_name(text, type, scalar);
    if (type->elem == ELEM_VALUE) {
        text_add(text, type->member_count ? "[" : "[??");
        print_members(text, type, scalar, depth + 1, "");
        text_add(text, "]");
    }
    if (count_known_extents(type) > 0) {
        text_add(text, "(");
        print_extents(text, type, ",");
        text_add(text, ")");
    }
    if (type->mode != ACCESS_DEFAULT)
        text_format(text, "'%s", access_name(type->mode));
}

static void print_record(Text *text, const char *name, const Type *type, Elem scalar, int depth)
{
    text_add(text, name);
    if (type->member_count > 0) {
        text_add(text, "{");
        print_members(text, type, scalar, depth + 1, ", ");
        text_add(text, "}");
    }
}

static void print_at(Text *text, const Type *type, Elem scalar, int depth)
{
    switch (type->kind) {
    case TYPE_ANY:
        text_add(text, "??");
        break;
    case TYPE_NONE:
        text_add(text, "unassigned");
        break;
    case TYPE_NUMBER:
        text_add(text, type->elem == ELEM_BOOL ? "bool" : elem_name(type->elem, scalar));
        break;
    case TYPE_NULL:
        text_add(text, "null");
        break;
    case TYPE_STRING:
        if (type->text)
            text_format(text, "\"%s\"", type->text);
        else
            text_add(text, "string");
        break;
    case TYPE_ARRAY:
        print_array(text, type, scalar, depth);
        break;
    case TYPE_BUILTIN:
        text_add(text, type->builtin->name);
        break;
    case TYPE_TYPE:
        text_format(text, "type %s", type->spec ? spec_text(type->spec, scalar).text : "??");
        break;
    case TYPE_FUNCTION:
        print_record(text, type->function->name, type, scalar, depth);
        break;
    case TYPE_OBJECT:
        print_record(text, type->class_info ? type->class_info->name : "object", type, scalar,
                     depth);
        break;
    case TYPE_UNION:
        print_members(text, type, scalar, depth, " | ");
        break;
    }
}

void type_print(Text *text, const Type *type, Elem scalar)
{
    print_at(text, type, scalar, 0);
}

static void add_array_noun(Text *text, const Type *type, Elem scalar)
{
    if (count_known_extents(type) == type->rank) {
        print_extents(text, type, "x");
        text_add(text, type->rank == 1 ? "-element " : " ");
    }
    Type shown = *type;
    shown.elem = type->elem == ELEM_BOOL ? ELEM_I32 : type->elem;
    print_array_name(text, &shown, scalar);
    text_add(text, type->elem == ELEM_VALUE ? "[??]" : "");
}

static const char *noun_of(Arena *arena, const Type *type, Elem scalar)
{
    Text noun = {.arena = arena};
    switch (type->kind) {
    case TYPE_NUMBER:
        return elem_name(type->elem, scalar);
    case TYPE_NULL:
        return "null reference";
    case TYPE_STRING:
        return "string";
    case TYPE_ARRAY:
        add_array_noun(&noun, type, scalar);
        return text_string(&noun);
    case TYPE_BUILTIN:
        return "function";
    case TYPE_TYPE:
        return "type";
    case TYPE_FUNCTION:
        return type->function->kind == FUNCTION_KERNEL ? "kernel" : "function";
    case TYPE_OBJECT:
        return type->class_info ? type->class_info->name : "object";
    case TYPE_NONE:
        return "unassigned value";
    case TYPE_ANY:
    case TYPE_UNION:
        break;
    }
    return "value of unknown type";
}

static bool starts_with_vowel_sound(const char *noun)
{
    size_t digits = strspn(noun, "0123456789");
    if (digits > 0)
        return noun[0] == '8' || (digits % 3 == 2 && noun[0] == '1' && strchr("18", noun[1]));
    return strchr("aeiouAEIOU", noun[0]) && strncmp(noun, "uint", strlen("uint")) != 0;
}

void type_describe(Text *text, const Type *type, Elem scalar)
{
    if (type->kind != TYPE_UNION) {
        const char *noun = noun_of(text->arena, type, scalar);
        text_format(text, "%s %s", starts_with_vowel_sound(noun) ? "an" : "a", noun);
        return;
    }
    for (int k = 0; k < type->member_count; k++) {
        text_add(text, k ? " or " : "");
        type_describe(text, type->members[k], scalar);
    }
}
