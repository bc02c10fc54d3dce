// Types and values in words.
#include "value/shape.h"
#include "value/type_name.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

// What does not fit is cut off.
__attribute__((format(printf, 2, 3))) static void append(TypeText *type, const char *format, ...)
{
    size_t length = strlen(type->text);
    va_list args;
    va_start(args, format);
    vsnprintf(type->text + length, sizeof type->text - length, format, args);
    va_end(args);
}

static void append_spec(TypeText *type, const TypeSpec *spec, Elem scalar);

static void append_array(TypeText *type, const TypeSpec *spec, Elem scalar)
{
    static const char *const names[] = {"cube{:}", "vec", "mat", "cube"};
    Elem elem = spec_element(spec);
    bool short_int = elem == ELEM_I32 && spec->fixed;
    append(type, "%s", short_int ? "i" : elem == elem_complex_of(scalar) ? "c" : "");
    if (spec->rank <= 3 || spec->fixed)
        append(type, "%s", names[spec->rank < 3 ? spec->rank : 3]);
    else
        append(type, "cube{%d}", spec->rank);
    for (int axis = 0; spec->fixed && axis < spec->rank; axis++)
        append(type, "%s%" PRId64, axis ? "x" : "", spec->extents[axis]);
    if (elem_part(elem) != scalar && !short_int) {
        append(type, "[");
        append_spec(type, spec->element, scalar);
        append(type, "]");
    }
}

static void append_spec(TypeText *type, const TypeSpec *spec, Elem scalar)
{
    static const char *const words[] = {[SPEC_ANY] = "??",
                                        [SPEC_STRING] = "string",
                                        [SPEC_FUNCTION] = "function",
                                        [SPEC_OBJECT] = "object",
                                        [SPEC_TYPE] = "type"};
    if (spec->kind == SPEC_NUMBER)
        append(type, "%s", elem_name(spec->elem, scalar));
    else if (spec->kind == SPEC_ARRAY)
        append_array(type, spec, scalar);
    else if (spec->kind == SPEC_CLASS)
        append(type, "%s%s", spec->pointer ? "^" : "", spec->class_info->name);
    else if (spec->kind == SPEC_PARAMETER || spec->kind == SPEC_UNKNOWN)
        append(type, "%s", spec->name);
    else
        append(type, "%s", words[spec->kind]);
}

TypeText spec_text(const TypeSpec *spec, Elem scalar)
{
    TypeText type = {""};
    append_spec(&type, spec, scalar);
    return type;
}

bool spec_is_named(const TypeSpec *spec, Elem scalar, const char *name)
{
    TypeText own = spec_text(spec, scalar);
    NamedType named;
    if (!type_name_read(name, scalar, &named))
        return strcmp(own.text, name) == 0;
    if (named.specs[0].kind == SPEC_ARRAY && named.specs[0].rank == 0) // As in "cell".
        named.specs[0].rank = spec->rank;
    return strcmp(own.text, spec_text(named.specs, scalar).text) == 0;
}

// Whether the text is read starting with a vowel, as "int" and "8x8" are and "uint8" is not.
static bool takes_an(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    if (digits > 0)
        return text[0] == '8' ||
               (digits % 3 == 2 && text[0] == '1' && (text[1] == '1' || text[1] == '8'));
    return strchr("aeioAEIO", text[0]) != NULL;
}

TypeText value_describe(const Runtime *rt, Value value)
{
    if (value.kind == VALUE_NONE)
        return (TypeText){"no value"};
    if (value.kind == VALUE_NULL)
        return (TypeText){"null"};
    TypeText noun = {""};
    if (value.kind == VALUE_ARRAY)
        append(&noun, "%s ", shape_text(value.array->rank, value.array->extents).text);
    TypeSpec element;
    TypeSpec spec = spec_sketch(value, &element);
    append_spec(&noun, &spec, rt->scalar);
    TypeText phrase = {""};
    append(&phrase, "%s %s", takes_an(noun.text) ? "an" : "a", noun.text);
    return phrase;
}
