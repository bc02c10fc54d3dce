// Prints messages with an excerpt of the source, and finds likely spellings.
#include "base/diagnostics.h"

#include <ctype.h>
#include <string.h>

enum {
    TAB_WIDTH = 4,
    EXCERPT_BYTES = 200, // A longer line is cut around the span.
    CONTEXT_BYTES = 60,
    MAX_COMPARED_LENGTH = 64,
};

#define BOLD "\033[1m"
#define BLUE "\033[1;34m"
#define CYAN "\033[1;36m"
#define PLAIN "\033[0m"

static const struct {
    const char *label, *colour;
} severities[] = {
    [SEVERITY_ERROR] = {"error", "\033[1;31m"},
    [SEVERITY_WARNING] = {"warning", "\033[1;33m"},
    [SEVERITY_NOTE] = {"note", "\033[1;32m"},
};

static const char *style(const Diagnostics *diags, const char *escape)
{
    return diags->colour ? escape : "";
}

// Terminal cells. wcwidth is no use here, since it depends on the host program's locale.
static int character_width(uint32_t code)
{
    static const struct {
        uint32_t first, last;
        int width;
    } ranges[] = {{'\t', '\t', TAB_WIDTH}, {0x0300, 0x036F, 0},  {0x1100, 0x115F, 2},
                  {0x200B, 0x200F, 0},     {0x2E80, 0xA4CF, 2},  {0xAC00, 0xD7A3, 2},
                  {0xF900, 0xFAFF, 2},     {0xFE00, 0xFE0F, 0},  {0xFF00, 0xFF60, 2},
                  {0x1F300, 0x1FAFF, 2},   {0x20000, 0x3FFFD, 2}};
    for (int i = 0; i < COUNT(ranges); i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return ranges[i].width;
    return 1;
}

// Returns the width of the text. Control characters become blanks, so they cannot drive a terminal.
static int print_text(FILE *stream, const Source *source, uint32_t begin, uint32_t end)
{
    int total = 0;
    while (begin < end) {
        uint32_t code = 0;
        int length = utf8_decode(source->text + begin, source->length - begin, &code);
        int width = character_width(code);
        if (length == 0 || code < ' ' || (code >= 0x7F && code < 0xA0))
            fprintf(stream, "%*s", width, "");
        else
            fwrite(source->text + begin, 1, (size_t)length, stream);
        begin += length > 0 ? (uint32_t)length : 1;
        total += width;
    }
    return total;
}

static uint32_t character_start(const Source *source, uint32_t offset)
{
    while (offset > 0 && ((unsigned char)source->text[offset] & 0xC0) == 0x80)
        offset--;
    return offset;
}

static Span visible_part(Span line, uint32_t focus)
{
    if (line.end - line.begin > EXCERPT_BYTES && focus - line.begin > CONTEXT_BYTES)
        line.begin = character_start(line.source, focus - CONTEXT_BYTES);
    if (line.end - line.begin > EXCERPT_BYTES)
        line.end = character_start(line.source, line.begin + EXCERPT_BYTES);
    return line;
}

static void print_excerpt(const Diagnostics *diags, Severity severity, Span span, int line_number)
{
    FILE *stream = diags->stream;
    Span line = source_line(span.source, line_number);
    Span shown = visible_part(line, span.begin);
    uint32_t end = span.end < shown.end ? span.end : shown.end;

    fputs(style(diags, BLUE), stream);
    int gutter = fprintf(stream, "%5d", line_number);
    fprintf(stream, " |%s ", style(diags, PLAIN));
    int indent = shown.begin > line.begin ? fprintf(stream, "...") : 0;
    indent += print_text(stream, span.source, shown.begin, span.begin);
    int width = print_text(stream, span.source, span.begin, end);
    print_text(stream, span.source, end, shown.end);
    fputs(shown.end < line.end ? "...\n" : "\n", stream);

    fprintf(stream, "%s%*s |%s %*s^", style(diags, BLUE), gutter, "",
            style(diags, severities[severity].colour), indent, "");
    for (int i = 1; i < width; i++)
        fputc('^', stream);
    fprintf(stream, "%s\n", style(diags, PLAIN));
}

void diag_report(Diagnostics *diags, Severity severity, Span span, const char *format, ...)
{
    diags->error_count += severity == SEVERITY_ERROR;
    diags->warning_count += severity == SEVERITY_WARNING;
    Position position = span_position(span);
    fputs(style(diags, BOLD), diags->stream);
    if (span.source)
        fprintf(diags->stream, "%s:%d:%d: ", span.source->path, position.line, position.column);
    fprintf(diags->stream, "%s%s:%s %s", style(diags, severities[severity].colour),
            severities[severity].label, style(diags, PLAIN), style(diags, BOLD));
    va_list args;
    va_start(args, format);
    vfprintf(diags->stream, format, args);
    va_end(args);
    fprintf(diags->stream, "%s\n", style(diags, PLAIN));
    if (span.source)
        print_excerpt(diags, severity, span, position.line);
}

void diag_help(Diagnostics *diags, const char *format, ...)
{
    fprintf(diags->stream, "%shelp:%s ", style(diags, CYAN), style(diags, PLAIN));
    va_list args;
    va_start(args, format);
    vfprintf(diags->stream, format, args);
    va_end(args);
    fputc('\n', diags->stream);
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Insertions, deletions, replacements and swaps of neighbours; case is free.
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int table[MAX_COMPARED_LENGTH + 1][MAX_COMPARED_LENGTH + 1];
    int cost = 0;
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            cost = i + j;
            if (i > 0 && j > 0)
                cost = smaller(smaller(table[i - 1][j], table[i][j - 1]) + 1,
                               table[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost = smaller(cost, table[i - 2][j - 2] + 1);
            table[i][j] = cost;
        }
    }
    return cost;
}

void suggestion_consider(Suggestion *suggestion, const char *candidate)
{
    size_t wanted_length = strlen(suggestion->wanted);
    size_t length = strlen(candidate);
    size_t allowed = wanted_length / 3;
    if (wanted_length > MAX_COMPARED_LENGTH || length > MAX_COMPARED_LENGTH ||
        length > wanted_length + allowed || wanted_length > length + allowed ||
        strcmp(suggestion->wanted, candidate) == 0)
        return;
    int distance = edit_distance(suggestion->wanted, (int)wanted_length, candidate, (int)length);
    if (distance <= (int)allowed && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
