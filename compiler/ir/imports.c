// Finds, reads and parses the files of a program, each once.
#include "ir/resolver.h"
#include "syntax/parse.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

extern const EmbeddedFile qso_stdlib_files[];
extern const int qso_stdlib_file_count;

// Modules of the original library. Programs often import them and use nothing.
static const char *const well_known_modules[] = {
    "system.q", "inttypes.q",      "colortransform.q",    "immorphology.q", "imfilter.q",
    "linalg.q", "imboundary.q",    "imresize.q",          "immedfilt.q",    "parallelblocks.q",
    "dtcwt.q",  "colored_noise.q", "multirestransforms.q"};

static void unit_import(Loader *l, Unit *unit, const Node *import);

static void load_imports(Loader *l, Unit *unit, const Node *node)
{
    if (!node)
        return;
    if (node->kind == NODE_IMPORT)
        unit_import(l, unit, node);
    for (int i = 0; i < NODE_PARTS; i++)
        load_imports(l, unit, node->parts[i]);
    for (int i = 0; i < node->items.count; i++)
        load_imports(l, unit, node->items.items[i]);
}

Unit *unit_new(Loader *l, const char *identity)
{
    Unit *unit = ARENA_NEW(&l->arena, Unit);
    *unit = (Unit){.identity = identity, .scope.unit = unit};
    LIST_PUSH(&l->arena, &l->units, unit);
    return unit;
}

LoadStatus unit_load(Loader *l, Unit *unit, const Source *source)
{
    ParseStatus status = parse_source(&l->arena, &l->scratch, l->diags, source,
                                      unit->interactive ? PARSE_ENTRY : PARSE_FILE, &unit->tree);
    if (status != PARSE_OK)
        return status == PARSE_INCOMPLETE ? LOAD_INCOMPLETE : LOAD_FAILED;
    unit->scope.function = function_new(l, "top level", (Span){.source = source});
    unit->module = ARENA_NEW(&l->arena, Module);
    *unit->module = (Module){l->program.modules.count, source, .top_level = unit->scope.function};
    LIST_PUSH(&l->arena, &l->program.modules, unit->module);
    declare_body(l, &unit->scope, unit->tree);
    load_imports(l, unit, unit->tree);
    LIST_PUSH(&l->scratch, &l->pending, unit);
    return LOAD_OK;
}

static Unit *find_unit(const Loader *l, const char *identity, bool standard)
{
    for (int i = 0; i < l->units.count; i++) {
        Unit *unit = l->units.items[i];
        if (unit->standard == standard && unit->identity && strcmp(unit->identity, identity) == 0)
            return unit;
    }
    return NULL;
}

static Unit *load_embedded(Loader *l, const EmbeddedFile *file, const char *identity, bool standard)
{
    Unit *unit = unit_new(l, identity);
    unit->standard = unit->imports_standard = standard;
    const char *path = standard ? arena_format(&l->scratch, "<stdlib>/%s", file->path) : file->path;
    const Source *source = source_new(&l->arena, path, file->bytes, file->length);
    return unit_load(l, unit, source) == LOAD_OK ? unit : NULL;
}

const EmbeddedFile *find_bundled(const Loader *l, const char *path)
{
    for (int i = 0; i < l->options.bundle_count; i++)
        if (strcmp(l->options.bundle[i].path, path) == 0)
            return &l->options.bundle[i];
    return NULL;
}

// Returns 0 or an errno. Pipes have no size, so the buffer doubles until the file ends.
static int read_stream(Loader *l, FILE *stream, EmbeddedFile *file)
{
    char *bytes = NULL;
    for (size_t capacity = BUFSIZ; file->length <= MAX_SOURCE_BYTES; capacity *= 2) {
        char *grown = arena_alloc(&l->arena, capacity, 1);
        if (bytes)
            memcpy(grown, bytes, file->length);
        file->bytes = bytes = grown;
        file->length += fread(bytes + file->length, 1, capacity - file->length, stream);
        if (file->length < capacity)
            return ferror(stream) ? errno : 0;
    }
    return EFBIG;
}

static int read_file(Loader *l, EmbeddedFile *file)
{
    if (l->options.bundle) {
        const EmbeddedFile *bundled = find_bundled(l, file->path);
        if (bundled)
            *file = *bundled;
        return bundled ? 0 : ENOENT;
    }
    l->open_file = fopen(file->path, "rbe");
    if (!l->open_file)
        return errno;
    int error = read_stream(l, l->open_file, file);
    fclose(l->open_file);
    l->open_file = NULL;
    return error;
}

static const char *identify(Loader *l, const char *path)
{
    char real[PATH_MAX];
    return arena_format(&l->arena, "%s", !l->options.bundle && realpath(path, real) ? real : path);
}

Unit *unit_load_file(Loader *l, const char *path, Span blame)
{
    EmbeddedFile file = {.path = arena_format(&l->arena, "%s", path)};
    int error = read_file(l, &file);
    if (error) {
        diag_report(l->diags, SEVERITY_ERROR, blame, "cannot read '%s': %s", path, strerror(error));
        return NULL;
    }
    LIST_PUSH(&l->arena, &l->files, file);
    return load_embedded(l, &file, identify(l, path), false);
}

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

static const char *search(Loader *l, const char *importer, const char *name)
{
    if (name[0] == '/')
        return is_file(name) ? name : NULL;
    int folder_length = (int)(base_name(importer) - importer);
    const char *path = arena_format(&l->scratch, "%.*s%s", folder_length, importer, name);
    for (const char *const *folder = l->options.search_path; !is_file(path); folder++) {
        if (!folder || !*folder)
            return NULL;
        path = arena_format(&l->scratch, "%s/%s", **folder ? *folder : ".", name);
    }
    return path;
}

// A bundle records where each import led, as an entry with this name that holds a path. So it
// loads the same way wherever it runs, and whatever the search path is there.
const char *import_link_name(Loader *l, const Unit *importer, const char *name)
{
    return arena_format(&l->arena, "%s imports %s", importer->module->source->path, name);
}

static const char *locate(Loader *l, const Unit *importer, const char *name, bool foreign)
{
    if (importer->standard)
        return NULL;
    if (l->options.bundle) {
        const EmbeddedFile *link = find_bundled(l, import_link_name(l, importer, name));
        return link ? arena_string(&l->scratch, link->bytes, link->length) : NULL;
    }
    const char *from = importer->module->source->path;
    const char *path = search(l, from, name);
    return path || !foreign ? path : search(l, from, base_name(name));
}

static Unit *import_file(Loader *l, const Unit *importer, const char *name, const char *path,
                         Span blame)
{
    Unit *unit = find_unit(l, identify(l, path), false);
    if (!unit)
        unit = unit_load_file(l, path, blame);
    if (!unit || !unit->module)
        return NULL;
    const char *target = unit->module->source->path;
    LIST_PUSH(&l->arena, &l->files,
              (EmbeddedFile){import_link_name(l, importer, name), target, strlen(target)});
    return unit;
}

static Unit *import_standard(Loader *l, const EmbeddedFile *file)
{
    Unit *unit = find_unit(l, file->path, true);
    if (!unit)
        unit = load_embedded(l, file, file->path, true);
    return unit && unit->module ? unit : NULL;
}

static const EmbeddedFile *find_standard_file(const char *name)
{
    for (int i = 0; i < qso_stdlib_file_count; i++)
        if (strcasecmp(qso_stdlib_files[i].path, name) == 0)
            return &qso_stdlib_files[i];
    return NULL;
}

// The file holds only rules about built-ins, so it needs no Module.
const ReductionList *standard_rules(Loader *l)
{
    if (l->standard_rules.count > 0)
        return &l->standard_rules;
    const EmbeddedFile *file = find_standard_file("reductions.q");
    const Source *source =
        source_new(&l->arena, "<stdlib>/reductions.q", file->bytes, file->length);
    Function top_level = {0};
    Unit unit = {.standard = true, .scope = {.unit = &unit, .function = &top_level}};
    if (parse_source(&l->arena, &l->scratch, l->diags, source, PARSE_FILE, &unit.tree) == PARSE_OK)
        resolve_body(l, &unit.scope, unit.tree);
    l->standard_rules = unit.rules;
    return &l->standard_rules;
}

static bool is_well_known(const char *name)
{
    for (int i = 0; i < COUNT(well_known_modules); i++)
        if (strcasecmp(well_known_modules[i], name) == 0)
            return true;
    return false;
}

static void report_missing(Loader *l, const Node *import, const char *name)
{
    Suggestion suggestion = {.wanted = name};
    for (int i = 0; i < qso_stdlib_file_count; i++)
        suggestion_consider(&suggestion, qso_stdlib_files[i].path);
    diag_report(l->diags, SEVERITY_ERROR, import->span, "cannot find the module '%s'",
                import->text);
    if (suggestion.best)
        diag_help(l->diags, "did you mean '%s'?", suggestion.best);
    else
        diag_help(l->diags, "it is looked for beside this file, in the folders of -I and QSO_PATH, "
                            "and in the standard library");
}

// Uses forward slashes, and adds `.q` to a name with no extension.
static const char *portable_name(Loader *l, const char *written)
{
    char *name = arena_format(&l->scratch, "%s", written);
    for (char *slash = strchr(name, '\\'); slash; slash = strchr(slash, '\\'))
        *slash = '/';
    return strchr(base_name(name), '.') ? name : arena_format(&l->scratch, "%s.q", name);
}

static void unit_import(Loader *l, Unit *unit, const Node *import)
{
    const char *name = portable_name(l, import->text);
    if (strcmp(strrchr(name, '.'), ".h") == 0) {
        header_import(l, unit, import, name);
        return;
    }
    if (import->operand)
        diag_report(l->diags, SEVERITY_ERROR, import->operand->span,
                    "only the import of a C header, whose name ends in '.h', takes a library");
    if (strcasecmp(strrchr(name, '.'), ".dll") == 0) {
        unit->imports_library = unit->imports_standard = true;
        return;
    }
    // A path from another machine may still name a file that is here under its base name.
    bool foreign = strchr(import->text, '\\') || (name[0] && name[1] == ':');
    const char *standard_name = foreign ? base_name(name) : name;
    const char *path = locate(l, unit, name, foreign);
    const EmbeddedFile *standard = find_standard_file(standard_name);
    Unit *imported = NULL;
    // A script that is named after a standard module means the module, not itself.
    bool shadowed = path && standard && find_unit(l, identify(l, path), false) == unit;
    if (path && !shadowed)
        imported = import_file(l, unit, name, path, import->span);
    else if (standard)
        imported = import_standard(l, standard);
    else if (is_well_known(standard_name))
        unit->imports_standard = true;
    else
        report_missing(l, import, name);
    if (!imported)
        return;
    unit->imports_standard = unit->imports_standard || imported->imports_standard;
    unit->imports_library = unit->imports_library || imported->imports_library;
    LIST_PUSH(&l->arena, &unit->imports, (Import){import, imported});
}

// The name that a line of the standard library defines at the top level, found without parsing.
static const char *defined_name(Loader *l, const char *line)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    if (strncmp(line, "function ", strlen("function ")) == 0) {
        line += strcspn(line, "=");
        line += strspn(line, "= ");
        if (strncmp(line, "__", 2) == 0)
            line += strspn(line, letters) + 1;
    } else if (strncmp(line, "type ", strlen("type ")) == 0) {
        line += strlen("type ");
    } else if (!strchr(line, '=')) {
        return NULL;
    }
    size_t length = strspn(line, letters);
    return length > 0 ? arena_string(&l->arena, line, length) : NULL;
}

static void index_standard_names(Loader *l)
{
    NameTable names = {0};
    for (int i = 0; i < qso_stdlib_file_count; i++) {
        const EmbeddedFile *file = &qso_stdlib_files[i];
        char *rest = arena_string(&l->scratch, file->bytes, file->length);
        while (rest) {
            const char *name = defined_name(l, strsep(&rest, "\n"));
            if (name)
                name_table_set(&l->arena, &names, name, (void *)file);
        }
    }
    l->standard_names = names;
}

const EmbeddedFile *standard_provider(Loader *l, const char *name)
{
    if (l->standard_names.count == 0)
        index_standard_names(l);
    return name_table_get(&l->standard_names, name);
}

bool unit_import_provider(Loader *l, Unit *unit, const char *name)
{
    const EmbeddedFile *file = unit->imports_standard ? standard_provider(l, name) : NULL;
    Unit *provider = file ? import_standard(l, file) : NULL;
    if (!provider || provider == unit)
        return false;
    LIST_PUSH(&l->arena, &unit->imports, (Import){NULL, provider});
    Span span = {.source = unit->module->source};
    LIST_PUSH(&l->arena, &unit->late_imports,
              stmt_new(&l->arena, (Stmt){STMT_IMPORT, span, .module = provider->module}));
    return true;
}
