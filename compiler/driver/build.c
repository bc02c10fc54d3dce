// `qso build`: links a program's sources and its precompiled instances with the library.
#include "driver/context.h"

#include "base/text.h"

#include <string.h>
#include <sys/stat.h>

// Users' text becomes numbers, so nothing in it can be read as C. A zero follows it.
static void emit_bytes(Text *unit, const char *name, int number, const char *bytes, size_t length)
{
    enum { BYTES_PER_LINE = 24 };
    text_format(unit, "static const unsigned char %s_%d[] = {", name, number);
    for (size_t k = 0; k < length; k++)
        text_format(unit, "%s%d,", k % BYTES_PER_LINE == 0 ? "\n" : "", (unsigned char)bytes[k]);
    text_add(unit, "0};\n");
}

static void emit_string(Text *unit, const char *name, int number, const char *string)
{
    emit_bytes(unit, name, number, string, strlen(string));
}

static void emit_table(Text *unit, const char *name, int count)
{
    text_format(unit, "static const char *const %s[] = {", name);
    for (int k = 0; k < count; k++)
        text_format(unit, "(const char *)%s_%d, ", name, k);
    text_add(unit, "0};\n");
}

// The arguments of qso_built_main are described in built.h.
static const char *emit_main(const QsoContext *context, Arena *arena)
{
    Text unit = {.arena = arena};
    int file_count;
    const EmbeddedFile *files = loader_files(context->loader, &file_count);
    for (int k = 0; k < file_count; k++) {
        emit_string(&unit, "paths", k, files[k].path);
        emit_bytes(&unit, "contents", k, files[k].bytes, files[k].length);
    }
    emit_table(&unit, "paths", file_count);
    emit_table(&unit, "contents", file_count);
    text_add(&unit, "static const __SIZE_TYPE__ lengths[] = {");
    for (int k = 0; k < file_count; k++)
        text_format(&unit, "%zu, ", files[k].length);
    text_add(&unit, "};\n");
    emit_string(&unit, "places", 0, context->root_path);
    emit_string(&unit, "places", 1, context->root_folder ? context->root_folder : ".");
    int place_count = 2;
    for (const char *const *folder = context->options.search_path; *folder; folder++)
        emit_string(&unit, "places", place_count++, *folder);
    emit_table(&unit, "places", place_count);
    text_format(&unit,
                "extern const struct PrebuiltInstance { const char *key; const void *code[%d]; } "
                "qso_prebuilt[];\n"
                "extern const int qso_prebuilt_count;\n"
                "int qso_built_main(int, char **, const char *const *, const char *const *,\n"
                "    const __SIZE_TYPE__ *, const char *const *, int, int, const void *, int);\n"
                "int main(int argc, char **argv)\n{\n"
                "    return qso_built_main(argc, argv, paths, contents, lengths, places, %d, %d,\n"
                "        qso_prebuilt, qso_prebuilt_count);\n}\n",
                ISA_COUNT, context->options.double_precision, context->options.no_reductions);
    return text_string(&unit);
}

static bool is_source(const QsoContext *context, const char *path)
{
    struct stat output;
    if (stat(path, &output) != 0)
        return false;
    int count;
    const EmbeddedFile *files = loader_files(context->loader, &count);
    for (int k = 0; k < count; k++) {
        struct stat source;
        if (stat(files[k].path, &source) == 0 && source.st_dev == output.st_dev &&
            source.st_ino == output.st_ino)
            return true;
    }
    return false;
}

static QsoResult link_units(QsoContext *context, const TranslationUnits *units, const char *output)
{
    Toolchain *toolchain = toolchain_open(context->rt);
    if (!toolchain)
        return context_fail(context, "out of memory");
    Status status = toolchain_link_executable(toolchain, units->items, units->count, output);
    toolchain_close(toolchain);
    if (status == STATUS_OK)
        return QSO_OK;
    return context_fail(context, "%s", status == STATUS_ERROR ? context->rt->error : "interrupted");
}

static QsoResult build(QsoContext *context, Arena *arena, const char *output)
{
    if (!context->root_path) {
        context_fail(context, "only a program that is loaded from a file can be built");
        return QSO_MISUSED;
    }
    if (is_source(context, output)) {
        context_fail(context, "the output '%s' would overwrite a source of the program", output);
        return QSO_MISUSED;
    }
    int errors = context->diags.error_count;
    TranslationUnits units = {0};
    engine_prebuild(context->engine, arena, context->root, &units);
    if (context->diags.error_count > errors)
        return QSO_FAILED;
    LIST_PUSH(arena, &units, (TranslationUnit){emit_main(context, arena), ISA_GENERIC});
    return link_units(context, &units, output);
}

QsoResult qso_build(QsoContext *context, const char *output)
{
    return context_with_arena(context, build, output);
}
