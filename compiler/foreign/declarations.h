// What a C header declares, and the text in which that travels into a built executable.
#ifndef QSO_FOREIGN_DECLARATIONS_H
#define QSO_FOREIGN_DECLARATIONS_H

#include "base/name_table.h"
#include "base/text.h"
#include "builtins/foreign.h"

typedef enum {
    DECLARED_FUNCTION,
    DECLARED_NUMBER,
    DECLARED_STRING,
    DECLARED_OTHER, // A program cannot use it.
} DeclaredKind;

typedef struct {
    DeclaredKind kind;
    const char *name;
    ForeignFunction *function; // Its `header` and `libraries` are for the importer to set.
    Value number;              // ELEM_I64, ELEM_U64 or ELEM_F64.
    const char *text;          // The string, or what the other thing is.
} Declaration;

typedef struct {
    const char *path;            // Of the header; absolute.
    const char *importer_folder; // Absolute.
    LIST(Declaration *) items;   // Those that a program can use.
    NameTable by_name;           // A later declaration wins, unless it is DECLARED_OTHER.
} Declarations;

// The text starts with the places, and has any number of declarations after them.
void declarations_write_places(Text *text, const char *path, const char *importer_folder);
void declarations_write(Text *text, const Declaration *declaration);
// Reads what those two wrote, and borrows it.
Declarations declarations_read(Arena *arena, const char *text, size_t length);

#endif
