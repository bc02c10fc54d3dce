// Turns the name of a library into a file, as a linker would, and looks for a symbol in it.
#include "builtins/foreign_symbol.h"

#include <dlfcn.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { LAST_SONAME_VERSION = 99 };

typedef struct {
    Runtime *rt;
    const ForeignLibrary *library;
    char file[PATH_MAX];
    void *handle;
    char fault[ERROR_CAPACITY]; // Why a file that exists could not be loaded.
} Search;

// Binding at once makes an error of an undefined symbol, which would otherwise end the process.
static void try_open(Search *search, const char *path)
{
    search->handle = dlopen(path, RTLD_NOW | RTLD_NODELETE);
    if (search->handle || search->fault[0])
        return;
    const char *reason = dlerror();
    bool absent = strncmp(reason, path, strlen(path)) == 0 && strstr(reason, "cannot open shared");
    if (!absent)
        snprintf(search->fault, sizeof search->fault, "%s", reason);
}

static bool has_ended(const Search *search)
{
    return search->handle || search->fault[0];
}

static void try_folder(Search *search, const char *folder, const char *file)
{
    char path[PATH_MAX];
    if (!has_ended(search) &&
        snprintf(path, sizeof path, "%s/%s", *folder ? folder : ".", file) < PATH_MAX)
        try_open(search, path);
}

static void try_search_path(Search *search, const char *file)
{
    for (const char *const *folder = search->rt->search_path; folder && *folder; folder++)
        try_folder(search, *folder, file);
}

// Where only the run-time package is installed there is no `libNAME.so`, and `libm.so` is a script
// for the linker.
static void try_system(Search *search, bool any_version)
{
    try_open(search, search->file);
    for (int version = LAST_SONAME_VERSION; any_version && !search->handle && version >= 0;
         version--) {
        char soname[PATH_MAX];
        if (snprintf(soname, sizeof soname, "%s.%d", search->file, version) < PATH_MAX)
            try_open(search, soname);
    }
}

static void open_library(Search *search)
{
    const ForeignLibrary *library = search->library;
    const char *name = library->name;
    const char *slash = strrchr(name, '/');
    bool bare = !slash && !strstr(name, ".so");
    snprintf(search->file, sizeof search->file, "%s%s%s",
             bare && strncmp(name, "lib", 3) != 0 ? "lib" : "", name, bare ? ".so" : "");
    if (library->bundled)
        try_search_path(search, slash ? slash + 1 : search->file);
    if (name[0] != '/') {
        // A path starts at the importer, and a library that has only a name lies with its header.
        try_folder(search, library->folders[!slash], search->file);
        try_folder(search, library->folders[!!slash], search->file);
        try_search_path(search, search->file);
    }
    if (!has_ended(search) && (!slash || name[0] == '/'))
        try_system(search, bare);
}

static Status search_library(Runtime *rt, const ForeignFunction *function,
                             const ForeignLibrary *library, bool *exists, void **address)
{
    Search search = {.rt = rt, .library = library};
    open_library(&search);
    *exists = search.handle != NULL;
    if (search.handle) {
        *address = dlsym(search.handle, function->symbol);
        dlclose(search.handle);
        return STATUS_OK;
    }
    if (search.fault[0])
        return runtime_fail(rt, "%s needs the library %s, which cannot be loaded: %s",
                            function->builtin.name, search.file, search.fault);
    if (library->guessed)
        return STATUS_OK;
    return runtime_fail(rt,
                        "%s needs the library %s, which is not beside the program or its header, "
                        "on the search path, or among the system's libraries",
                        function->builtin.name, search.file);
}

Status foreign_find_symbol(Runtime *rt, const ForeignFunction *function, void **address)
{
    void *standard = dlsym(RTLD_DEFAULT, function->symbol);
    const ForeignLibrary *opened = NULL;
    *address = NULL;
    for (const ForeignLibrary *library = function->libraries; library && !*address;
         library = library->next) {
        bool exists = false;
        if (!(library->guessed && function->system && standard))
            TRY(search_library(rt, function, library, &exists, address));
        opened = exists && !opened ? library : opened;
    }
    *address = *address ? *address : standard;
    if (*address)
        return STATUS_OK;
    if (opened)
        return runtime_fail(rt, "%s declares %s, but the library \"%s\" has no symbol %s",
                            function->header, function->builtin.name, opened->name,
                            function->symbol);
    return runtime_fail(rt,
                        "no library was found for %s; name the one that has it, as in "
                        "import \"%s\" from \"NAME\"",
                        function->builtin.name, function->header);
}
