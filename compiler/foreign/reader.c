// Parses a file that includes the header. libclang cannot evaluate a macro, so a second parse adds
// a probe for each one: a variable that the macro initialises, which libclang can evaluate.
#include "foreign/reader.h"

#include "foreign/declarations.h"
#include "foreign/signature.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define PROBE_VALUE "qso_probe_value"
#define PROBE_END "qso_probe_end"

enum { FIRST_PROBE_LINE = 2 };

typedef struct {
    const char *name;
    bool faulty;
} Macro;

typedef struct {
    Libclang clang;
    const HeaderRequest *request;
    Arena *arena;
    Text *output;
    const char *main_path;
    LIST(const char *) options;
    CXIndex index;
    CXTranslationUnit unit;
    const char *header_path;
    LIST(Macro) macros;
    int first_probe; // Of the current parse.
    int probes_passed;
} Reader;

static const char *text_of(const Reader *r, CXString string)
{
    return libclang_text(&r->clang, r->arena, string);
}

static void add_option(Reader *r, const char *option, const char *value)
{
    LIST_PUSH(r->arena, &r->options, option);
    LIST_PUSH(r->arena, &r->options, value);
}

// Headers such as <stddef.h> come with a compiler, and libclang can be installed without Clang's.
static void add_compiler_headers(Reader *r)
{
    glob_t found;
    if (glob("/usr/lib/gcc/*/*/include/stddef.h", 0, NULL, &found) != 0)
        return;
    const char *path = found.gl_pathv[found.gl_pathc - 1];
    const char *folder = arena_string(r->arena, path, (size_t)(strrchr(path, '/') - path));
    globfree(&found);
    add_option(r, "-idirafter", folder);
}

static void choose_options(Reader *r)
{
    static const char *const fixed[] = {"-xc", "-w", "-ferror-limit=0", "-fno-spell-checking"};
    for (int k = 0; k < COUNT(fixed); k++)
        LIST_PUSH(r->arena, &r->options, fixed[k]);
    for (const char *const *folder = r->request->search_path; folder && *folder; folder++)
        add_option(r, "-I", **folder ? *folder : ".");
    add_compiler_headers(r);
}

static bool parse(Reader *r, const char *probes, unsigned flags)
{
    const char *source = arena_format(r->arena, "#include \"%s\"\n%s", r->request->name, probes);
    CXUnsavedFile file = {r->main_path, source, strlen(source)};
    r->clang.disposeTranslationUnit(r->unit);
    r->unit =
        r->clang.parseTranslationUnit(r->index, r->main_path, r->options.items, r->options.count,
                                      &file, 1, flags | CXTranslationUnit_SkipFunctionBodies);
    return r->unit != NULL;
}

static void visit_unit(Reader *r, CXCursorVisitor *visitor)
{
    r->clang.visitChildren(r->clang.getTranslationUnitCursor(r->unit), visitor, r);
}

// The next error from `*position` on, or NULL. The unit owns it.
static CXDiagnostic next_error(const Reader *r, unsigned *position)
{
    while (*position < r->clang.getNumDiagnostics(r->unit)) {
        CXDiagnostic diagnostic = r->clang.getDiagnostic(r->unit, (*position)++);
        if (r->clang.getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
            return diagnostic;
    }
    return NULL;
}

static int find_header(CXCursor cursor, CXCursor parent, void *state)
{
    (void)parent;
    Reader *r = state;
    if (cursor.kind != CXCursor_InclusionDirective ||
        strcmp(text_of(r, r->clang.getCursorSpelling(cursor)), r->request->name) != 0)
        return CXChildVisit_Continue;
    CXFile file = r->clang.getIncludedFile(cursor);
    r->header_path = file ? text_of(r, r->clang.getFileName(file)) : NULL;
    return CXChildVisit_Break;
}

static void declare(Reader *r, Declaration declaration)
{
    declarations_write(r->output, &declaration);
}

static void declare_function(Reader *r, const char *name, CXCursor cursor)
{
    declare(r, (Declaration){DECLARED_FUNCTION, name,
                             .function = signature_describe(&r->clang, r->arena, cursor)});
}

static void declare_integer(Reader *r, const char *name, long long bits, bool is_unsigned)
{
    declare(r, (Declaration){DECLARED_NUMBER, name,
                             .number = value_integer(is_unsigned ? ELEM_U64 : ELEM_I64, bits)});
}

static void declare_enumerator(Reader *r, const char *name, CXCursor cursor)
{
    const Libclang *clang = &r->clang;
    if (elem_is_unsigned(signature_elem(clang, clang->getCursorType(cursor))))
        declare_integer(r, name, (long long)clang->getEnumConstantDeclUnsignedValue(cursor), true);
    else
        declare_integer(r, name, clang->getEnumConstantDeclValue(cursor), false);
}

// Declares nothing unless the variable is initialised by a constant number or string.
static void declare_constant(Reader *r, const char *name, CXCursor variable)
{
    const Libclang *clang = &r->clang;
    CXType type = clang->getCanonicalType(clang->getCursorType(variable));
    CXEvalResult result =
        clang->isConstQualifiedType(type) ? clang->Cursor_Evaluate(variable) : NULL;
    if (!result)
        return;
    int kind = clang->EvalResult_getKind(result);
    Elem pointee = signature_elem(clang, clang->getPointeeType(type));
    if (kind == CXEval_Int && signature_elem(clang, type) != ELEM_VALUE)
        declare_integer(r, name, clang->EvalResult_getAsLongLong(result),
                        clang->EvalResult_isUnsignedInt(result));
    else if (kind == CXEval_Float)
        declare(r, (Declaration){DECLARED_NUMBER, name,
                                 .number =
                                     value_real(ELEM_F64, clang->EvalResult_getAsDouble(result))});
    else if (kind == CXEval_StrLiteral && (pointee == ELEM_I8 || pointee == ELEM_U8))
        declare(r,
                (Declaration){DECLARED_STRING, name, .text = clang->EvalResult_getAsStr(result)});
    clang->EvalResult_dispose(result);
}

// The compiler's own macros, such as `linux`, are in no file.
static void note_macro(Reader *r, const char *name, CXCursor cursor)
{
    CXFile file;
    r->clang.getExpansionLocation(r->clang.getCursorLocation(cursor), &file, NULL, NULL, NULL);
    if (!file)
        return;
    bool takes_arguments = r->clang.Cursor_isMacroFunctionLike(cursor);
    declare(r, (Declaration){DECLARED_OTHER, name,
                             .text = takes_arguments ? "a macro with arguments"
                                                     : "a macro that is not a constant number"});
    if (!takes_arguments)
        LIST_PUSH(r->arena, &r->macros, (Macro){name, false});
}

static int visit_declaration(CXCursor cursor, CXCursor parent, void *state)
{
    (void)parent;
    Reader *r = state;
    if (cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl ||
        cursor.kind == CXCursor_EnumDecl)
        return CXChildVisit_Recurse;
    const char *name = text_of(r, r->clang.getCursorSpelling(cursor));
    if (strncmp(name, "__", 2) == 0)
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_FunctionDecl) {
        declare_function(r, name, cursor);
    } else if (cursor.kind == CXCursor_EnumConstantDecl) {
        declare_enumerator(r, name, cursor);
    } else if (cursor.kind == CXCursor_VarDecl) {
        declare(r, (Declaration){DECLARED_OTHER, name, .text = "a variable"});
        declare_constant(r, name, cursor);
    } else if (cursor.kind == CXCursor_MacroDefinition) {
        note_macro(r, name, cursor);
    }
    return CXChildVisit_Continue;
}

// The macro whose probe is on the line of `location`, or NULL.
static Macro *probed_at(const Reader *r, CXSourceLocation location)
{
    unsigned line;
    r->clang.getExpansionLocation(location, NULL, &line, NULL, NULL);
    int64_t position = (int64_t)line - FIRST_PROBE_LINE + r->first_probe;
    return position >= r->first_probe && position < r->macros.count ? &r->macros.items[position]
                                                                    : NULL;
}

static int take_first_child(CXCursor cursor, CXCursor parent, void *state)
{
    (void)parent;
    *(CXCursor *)state = cursor;
    return CXChildVisit_Break;
}

// `#define open open64` gives a function another name. Below the probe is then the conversion to a
// pointer, and below that the function.
static void declare_alias(Reader *r, const char *name, CXCursor probe)
{
    CXCursor below = probe;
    for (int level = 0; level < 2; level++)
        r->clang.visitChildren(below, take_first_child, &below);
    CXCursor target = r->clang.getCursorReferenced(below);
    CXType pointee =
        r->clang.getPointeeType(r->clang.getCanonicalType(r->clang.getCursorType(probe)));
    if (below.kind == CXCursor_DeclRefExpr && target.kind == CXCursor_FunctionDecl &&
        pointee.kind == CXType_FunctionProto)
        declare_function(r, name, target);
}

static int visit_probe(CXCursor cursor, CXCursor parent, void *state)
{
    (void)parent;
    Reader *r = state;
    if (cursor.kind != CXCursor_VarDecl)
        return CXChildVisit_Continue;
    const char *name = text_of(r, r->clang.getCursorSpelling(cursor));
    const Macro *macro = probed_at(r, r->clang.getCursorLocation(cursor));
    if (!macro || macro - r->macros.items != r->probes_passed)
        return CXChildVisit_Continue;
    if (strcmp(name, PROBE_END) == 0) {
        r->probes_passed++;
    } else if (strncmp(name, PROBE_VALUE, strlen(PROBE_VALUE)) == 0 && !macro->faulty) {
        declare_constant(r, macro->name, cursor);
        declare_alias(r, macro->name, cursor);
    }
    return CXChildVisit_Continue;
}

// A macro such as `{` swallows the probes after its own, so those are parsed again without it.
static bool evaluate_macros(Reader *r)
{
    for (; r->probes_passed < r->macros.count; r->probes_passed++) {
        r->first_probe = r->probes_passed;
        Text probes = {.arena = r->arena};
        for (int k = r->first_probe; k < r->macros.count; k++) {
            r->macros.items[k].faulty = false;
            text_format(&probes,
                        "static const __auto_type " PROBE_VALUE "%d = %s; extern int " PROBE_END
                        ";\n",
                        k, r->macros.items[k].name);
        }
        if (!parse(r, text_string(&probes), 0))
            return false;
        unsigned position = 0;
        for (CXDiagnostic error; (error = next_error(r, &position));) {
            Macro *macro = probed_at(r, r->clang.getDiagnosticLocation(error));
            if (macro)
                macro->faulty = true;
        }
        visit_unit(r, visit_probe);
    }
    return true;
}

static HeaderStatus fail(Reader *r, const char *message)
{
    *r->output = (Text){.arena = r->arena};
    text_add(r->output, message);
    return HEADER_INVALID;
}

static HeaderStatus read_declarations(Reader *r)
{
    choose_options(r);
    if (!parse(r, "", CXTranslationUnit_DetailedPreprocessingRecord))
        return fail(r, "libclang failed");
    visit_unit(r, find_header);
    char real[PATH_MAX];
    if (!r->header_path || !realpath(r->header_path, real))
        return HEADER_MISSING;
    unsigned position = 0;
    CXDiagnostic error = next_error(r, &position);
    if (error)
        return fail(
            r, text_of(r, r->clang.formatDiagnostic(error, CXDiagnostic_DisplaySourceLocation)));
    declarations_write_places(r->output, real, r->request->importer_folder);
    visit_unit(r, visit_declaration);
    return evaluate_macros(r) ? HEADER_READ : fail(r, "libclang failed");
}

// Returns false if memory ran out.
static bool read_guarded(Reader *r, HeaderStatus *status)
{
    jmp_buf on_exhaustion;
    r->arena->on_exhaustion = &on_exhaustion;
    if (setjmp(on_exhaustion) != 0)
        return false;
    *status = read_declarations(r);
    return true;
}

HeaderStatus header_read(const HeaderRequest *request, Text *output)
{
    // No `#include` can name such a file, and the name must not be read as more C.
    if (strpbrk(request->name, "\"\n\r"))
        return HEADER_MISSING;
    Reader r = {.request = request, .arena = output->arena, .output = output};
    r.main_path = arena_format(r.arena, "%s/qso-import.c", request->importer_folder);
    if (!libclang_open(&r.clang))
        return HEADER_NO_LIBCLANG;
    r.index = r.clang.createIndex(0, 0);
    jmp_buf *outer = r.arena->on_exhaustion;
    HeaderStatus status = HEADER_INVALID;
    bool finished = read_guarded(&r, &status);
    r.arena->on_exhaustion = outer;
    r.clang.disposeTranslationUnit(r.unit);
    r.clang.disposeIndex(r.index);
    r.clang.toggleCrashRecovery(0); // Takes libclang's signal handlers away again.
    if (!finished)
        longjmp(*outer, 1);
    return status;
}
