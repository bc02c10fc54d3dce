// Collects remarks, and prints a source annotated with them.
#include "base/remarks.h"

#include <string.h>

// Repeats come from code that is compiled twice, and so follow closely.
enum { REPEAT_WINDOW = 256 };

static bool same_remark(const Remark *a, const Remark *b)
{
    return a->span.source == b->span.source && a->span.begin == b->span.begin &&
           strcmp(a->category, b->category) == 0 && strcmp(a->text, b->text) == 0;
}

void remarks_add(Arena *arena, Remarks *remarks, Span span, const char *category,
                 const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Remark remark = {span, category, arena_vformat(arena, format, args)};
    va_end(args);
    for (int i = remarks->count - 1; i >= 0 && i >= remarks->count - REPEAT_WINDOW; i--)
        if (same_remark(&remarks->items[i], &remark))
            return;
    LIST_PUSH(arena, remarks, remark);
}

bool remarks_concern(const Remarks *remarks, const Source *source)
{
    for (int i = 0; i < remarks->count; i++)
        if (remarks->items[i].span.source == source)
            return true;
    return false;
}

// Repeats the tabs before the remark's column, so that it lines up however wide they are.
static void print_margin(Span line, Span span, FILE *stream)
{
    (void)fputs("      | ", stream);
    for (uint32_t at = line.begin; at < span.begin && at < line.end; at++) {
        unsigned char byte = (unsigned char)line.source->text[at];
        if ((byte & 0xC0) != 0x80)
            (void)fputc(byte == '\t' ? '\t' : ' ', stream);
    }
}

static void print_remark(Span line, const Remark *remark, FILE *stream)
{
    print_margin(line, remark->span, stream);
    (void)fprintf(stream, "^ %s: ", remark->category);
    for (const char *text = remark->text;; text++) {
        int length = (int)strcspn(text, "\n");
        (void)fprintf(stream, "%.*s\n", length, text);
        text += length;
        if (!*text)
            return;
        print_margin(line, remark->span, stream);
        (void)fputs("  ", stream);
    }
}

void remarks_print(Arena *arena, const Remarks *remarks, const Source *source, FILE *stream)
{
    Remarks *by_line = ARENA_ARRAY(arena, Remarks, source->line_count + 1);
    for (int i = 0; i < remarks->count; i++)
        if (remarks->items[i].span.source == source)
            LIST_PUSH(arena, &by_line[span_position(remarks->items[i].span).line],
                      remarks->items[i]);
    (void)fprintf(stream, "%s\n", source->path);
    for (int number = 1; number <= source->line_count; number++) {
        Span line = source_line(source, number);
        int length = (int)(line.end - line.begin);
        if (length > 0 || number < source->line_count)
            (void)fprintf(stream, "%5d |%s%.*s\n", number, length > 0 ? " " : "", length,
                          source->text + line.begin);
        for (int i = 0; i < by_line[number].count; i++)
            print_remark(line, &by_line[number].items[i], stream);
    }
}
