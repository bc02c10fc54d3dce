// A recursive-descent reader for the built-in types. Programs compute these strings at run time,
// where the compiler's parser is out of reach.
#include "value/type_name.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *next;
    Elem scalar;
} Reader;

static bool accept(Reader *reader, const char *word)
{
    reader->next += strspn(reader->next, " ");
    if (strncmp(reader->next, word, strlen(word)) != 0)
        return false;
    reader->next += strlen(word);
    return true;
}

static int64_t read_count(Reader *reader)
{
    char *end = NULL;
    int64_t count = strtoll(reader->next, &end, 10);
    reader->next = end;
    return count;
}

static bool read_number_type(Reader *reader, TypeSpec *spec)
{
    const struct {
        const char *name;
        Elem elem;
    } names[] = {
        {"int8", ELEM_I8},
        {"int16", ELEM_I16},
        {"int32", ELEM_I32},
        {"int64", ELEM_I64},
        {"uint8", ELEM_U8},
        {"uint16", ELEM_U16},
        {"uint32", ELEM_U32},
        {"uint64", ELEM_U64},
        {"float32", ELEM_F32},
        {"float64", ELEM_F64},
        {"int", ELEM_I32},
        {"scalar", reader->scalar},
        {"cscalar", elem_complex_of(reader->scalar)},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (accept(reader, names[i].name)) {
            *spec = (TypeSpec){.kind = SPEC_NUMBER, .elem = names[i].elem};
            return true;
        }
    }
    return false;
}

// `cube{4}`, `cube{:}`, `vec3` and `mat2x2`.
static bool read_extents(Reader *reader, TypeSpec *spec)
{
    if (accept(reader, "{")) {
        int64_t rank = accept(reader, ":") ? 0 : read_count(reader);
        spec->rank = (int)rank;
        return rank >= 0 && rank <= MAX_RANK && accept(reader, "}");
    }
    spec->fixed = isdigit((unsigned char)*reader->next);
    if (spec->fixed) {
        spec->rank = 0;
        do
            spec->extents[spec->rank++] = read_count(reader);
        while (spec->rank < MAX_RANK && accept(reader, "x"));
    }
    return true;
}

static bool read_type(Reader *reader, TypeSpec *spec, int room);

static bool read_array_type(Reader *reader, TypeSpec *spec, int room)
{
    static const char *const shapes[] = {"vec", "mat", "cube"};
    const struct {
        const char *text;
        TypeSpec element;
    } prefixes[] = {
        {"", {.kind = SPEC_NUMBER, .elem = reader->scalar}},
        {"i", {.kind = SPEC_NUMBER, .elem = ELEM_I32}},
        {"c", {.kind = SPEC_NUMBER, .elem = elem_complex_of(reader->scalar)}},
        {"cell", {.kind = SPEC_ANY}},
    };
    const char *start = reader->next;
    for (size_t prefix = 0; prefix < sizeof prefixes / sizeof *prefixes; prefix++) {
        for (int rank = 1; rank <= 3; rank++) {
            reader->next = start;
            if (!accept(reader, prefixes[prefix].text) || !accept(reader, shapes[rank - 1]))
                continue;
            spec[0] = (TypeSpec){.kind = SPEC_ARRAY, .rank = rank, .element = &spec[1]};
            spec[1] = prefixes[prefix].element;
            return read_extents(reader, spec) &&
                   (!accept(reader, "[") ||
                    (read_type(reader, &spec[1], room - 1) && accept(reader, "]")));
        }
    }
    reader->next = start;
    spec[0] = (TypeSpec){.kind = SPEC_ARRAY, .element = &spec[1]};
    spec[1] = (TypeSpec){.kind = SPEC_ANY};
    return accept(reader, "cell");
}

static bool read_type(Reader *reader, TypeSpec *spec, int room)
{
    static const struct {
        const char *name;
        SpecKind kind;
    } categories[] = {{"??", SPEC_ANY},
                      {"string", SPEC_STRING},
                      {"function", SPEC_FUNCTION},
                      {"object", SPEC_OBJECT},
                      {"type", SPEC_TYPE}};
    for (size_t i = 0; i < sizeof categories / sizeof *categories; i++) {
        if (accept(reader, categories[i].name)) {
            *spec = (TypeSpec){.kind = categories[i].kind};
            return true;
        }
    }
    return read_number_type(reader, spec) || (room > 1 && read_array_type(reader, spec, room));
}

bool type_name_read(const char *text, Elem scalar, NamedType *type)
{
    Reader reader = {text, scalar};
    return read_type(&reader, type->specs, NAMED_TYPE_DEPTH) &&
           reader.next[strspn(reader.next, " ")] == '\0';
}
