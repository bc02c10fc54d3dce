// Decodes source files into UTF-8, and maps offsets to lines and columns.
#include "base/source.h"

#include "base/word_map.h"

#include "base/text.h"

#include <string.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD, HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00 };

typedef enum { ENCODING_BYTES, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } Encoding;

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static bool is_surrogate(uint32_t code)
{
    return (code & ~0x7FFU) == HIGH_SURROGATE;
}

int utf8_decode(const char *text, size_t available, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t lead = (unsigned char)text[0];
    *code = lead;
    if (lead < 0x80)
        return 1;
    int length = 2 + (lead >= 0xE0) + (lead >= 0xF0);
    if (lead < 0xC0 || lead > 0xF4 || (size_t)length > available)
        return 0;
    uint32_t decoded = lead & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if (!is_continuation(text[i]))
            return 0;
        decoded = decoded << 6 | ((unsigned char)text[i] & 0x3F);
    }
    if (decoded < smallest[length] || decoded > 0x10FFFF || is_surrogate(decoded))
        return 0;
    *code = decoded;
    return length;
}

static void append_utf8(Text *text, uint32_t code)
{
    static const unsigned char leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t length = 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4];
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3F));
    bytes[0] = (char)(leads[length] | code);
    text_append(text, bytes, length);
}

// Files that are called Latin-1 come from Windows, which has punctuation in place of controls.
static uint32_t from_windows_1252(uint32_t byte)
{
    static const uint16_t punctuation[] = {
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    return byte >= 0x80 && byte < 0xA0 ? punctuation[byte - 0x80] : byte;
}

static uint32_t utf16_unit(const char *bytes, Encoding encoding)
{
    uint32_t first = (unsigned char)bytes[0];
    uint32_t second = (unsigned char)bytes[1];
    return encoding == ENCODING_UTF16_BIG ? first << 8 | second : second << 8 | first;
}

// Returns the number of bytes read. Deciding between UTF-8 and Latin-1 for each character copes
// with files that were edited in both.
static size_t decode(const char *bytes, size_t available, Encoding encoding, uint32_t *code)
{
    if (encoding == ENCODING_BYTES) {
        int length = utf8_decode(bytes, available, code);
        if (length > 0)
            return (size_t)length;
        *code = from_windows_1252(*code);
        return 1;
    }
    *code = REPLACEMENT_CHARACTER;
    if (available < 2)
        return available;
    uint32_t unit = utf16_unit(bytes, encoding);
    uint32_t next = available >= 4 ? utf16_unit(bytes + 2, encoding) : 0;
    if ((unit & ~0x3FFU) == HIGH_SURROGATE && (next & ~0x3FFU) == LOW_SURROGATE) {
        *code = 0x10000 + ((unit - HIGH_SURROGATE) << 10) + (next - LOW_SURROGATE);
        return 4;
    }
    if (!is_surrogate(unit))
        *code = unit;
    return 2;
}

// Without a byte-order mark, UTF-16 shows in the zero byte of its first character.
static Encoding detect_encoding(const char *bytes, size_t length)
{
    if (length < 2)
        return ENCODING_BYTES;
    if (memcmp(bytes, "\xFF\xFE", 2) == 0 || (bytes[0] && !bytes[1]))
        return ENCODING_UTF16_LITTLE;
    if (memcmp(bytes, "\xFE\xFF", 2) == 0 || (!bytes[0] && bytes[1]))
        return ENCODING_UTF16_BIG;
    return ENCODING_BYTES;
}

const Source *source_new(Arena *arena, const char *path, const char *bytes, size_t length)
{
    Encoding encoding = detect_encoding(bytes, length);
    Text text = {.arena = arena};
    LIST(uint32_t) line_starts = {0};
    LIST_PUSH(arena, &line_starts, 0);
    bool ascii = true;
    uint32_t code = 0;
    for (size_t at = 0; at < length;) {
        bool after_return = code == '\r';
        at += decode(bytes + at, length - at, encoding, &code);
        if ((code == 0xFEFF && text.length == 0) || (code == '\n' && after_return))
            continue;
        append_utf8(&text, code == '\r' ? '\n' : code);
        ascii = ascii && code < 0x80;
        if (code == '\n' || code == '\r')
            LIST_PUSH(arena, &line_starts, (uint32_t)text.length);
    }
    Source *source = ARENA_NEW(arena, Source);
    *source = (Source){.path = arena_string(arena, path, strlen(path)),
                       .text = text_string(&text),
                       .length = (uint32_t)text.length,
                       .line_starts = line_starts.items,
                       .line_count = line_starts.count,
                       .ascii = ascii};
    return source;
}

Position span_position(Span span)
{
    const Source *source = span.source;
    if (!source)
        return (Position){0, 0};
    int low = 0;
    int high = source->line_count;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (source->line_starts[middle] <= span.begin)
            low = middle;
        else
            high = middle;
    }
    uint32_t start = source->line_starts[low];
    int column = (int)(span.begin - start) + 1;
    for (uint32_t at = start; !source->ascii && at < span.begin; at++)
        column -= is_continuation(source->text[at]);
    return (Position){low + 1, column};
}

Span source_line(const Source *source, int line)
{
    uint32_t end = line < source->line_count ? source->line_starts[line] - 1 : source->length;
    return (Span){source, source->line_starts[line - 1], end};
}

uint64_t span_key(Span span)
{
    return word_mix(word_mix(0, (uintptr_t)span.source), (uint64_t)span.begin << 32 | span.end);
}

bool span_in_library(Span span)
{
    static const char prefix[] = "<stdlib>";
    return span.source && strncmp(span.source->path, prefix, sizeof prefix - 1) == 0;
}

bool span_is(Span span, const char *text)
{
    size_t length = span.end - span.begin;
    return strlen(text) == length && memcmp(span.source->text + span.begin, text, length) == 0;
}

char *span_text(Arena *arena, Span span)
{
    return arena_string(arena, span.source->text + span.begin, span.end - span.begin);
}
