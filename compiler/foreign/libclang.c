// Finds libclang, whose file is named after its version, and binds its functions.
#include "foreign/libclang.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NEWEST_VERSION = 40, OLDEST_VERSION = 11, OPEN_FLAGS = RTLD_LAZY | RTLD_NODELETE };

static void *open_newest(void)
{
    // Debian's names, then those of LLVM's own builds.
    static const struct {
        const char *before, *after;
    } names[] = {{"libclang-", ".so.1"}, {"libclang.so.", ".1"}, {"libclang.so.", ""}};
    for (int version = NEWEST_VERSION; version >= OLDEST_VERSION; version--) {
        for (int k = 0; k < COUNT(names); k++) {
            char file[64];
            snprintf(file, sizeof file, "%s%d%s", names[k].before, version, names[k].after);
            void *library = dlopen(file, OPEN_FLAGS);
            if (library)
                return library;
        }
    }
    return dlopen("libclang.so", OPEN_FLAGS);
}

bool libclang_open(Libclang *clang)
{
    static const struct {
        const char *name;
        size_t offset;
    } symbols[] = {
#define SYMBOL(Result, name, ...) {"clang_" #name, offsetof(Libclang, name)},
        LIBCLANG_FUNCTIONS(SYMBOL)
#undef SYMBOL
    };
    const char *chosen = getenv("QSO_LIBCLANG");
    void *library = chosen && *chosen ? dlopen(chosen, OPEN_FLAGS) : open_newest();
    if (!library)
        return false;
    bool complete = true;
    for (int k = 0; k < COUNT(symbols); k++) {
        void *address = dlsym(library, symbols[k].name);
        memcpy((char *)clang + symbols[k].offset, (const void *)&address, sizeof address);
        complete = complete && address;
    }
    dlclose(library);
    return complete;
}

char *libclang_text(const Libclang *clang, Arena *arena, CXString string)
{
    const char *text = clang->getCString(string);
    char *copy = arena_format(arena, "%s", text ? text : "");
    clang->disposeString(string);
    for (char *c = copy; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
    return copy;
}
