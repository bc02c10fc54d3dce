// Functions of C libraries, as built-ins that call through libffi.
#ifndef QSO_BUILTINS_FOREIGN_H
#define QSO_BUILTINS_FOREIGN_H

#include "builtins/builtin.h"

#include <ffi.h>

enum { MAX_FOREIGN_PARAMETERS = 64 };

// Before a C name, reaches it though a built-in, a keyword or the program has taken the name.
#define FOREIGN_PREFIX "c_"
// A format that takes a function's name and its refusal.
#define FOREIGN_REFUSAL "the C function %s cannot be called, because %s"

enum {
    FOREIGN_VOID = 1,  // The base is `void`.
    FOREIGN_CHAR = 2,  // The base is plain `char`: text, or bytes of either sign.
    FOREIGN_PAIRS = 4, // The base is an array of two, as which C often writes complex numbers.
    FOREIGN_CONST = 8, // What the pointer points to.
    FOREIGN_CONST_BASE = 16, // The same, after all the pointers.
    FOREIGN_NONNULL = 32,
};

// A base type behind any number of pointers.
typedef struct {
    int depth;
    Elem elem; // Of the base; ELEM_VALUE unless that is a number.
    unsigned flags;
    int64_t least;         // The elements that a parameter such as `float v[3]` asks for.
    const char *canonical; // With no typedefs or qualifiers, and no spaces between the stars.
    const char *written;   // As the header has it, with the parameter's name.
} ForeignType;

typedef struct ForeignLibrary {
    const struct ForeignLibrary *next;
    const char *name;       // As in `-lNAME`, a soname or a path.
    const char *folders[2]; // Those of the importer and the header.
    bool guessed;           // The program did not name it, so it need not exist.
    bool bundled;           // The folders are those of a build, so the search path comes first.
} ForeignLibrary;

typedef struct {
    Builtin builtin; // Its name has FOREIGN_PREFIX if a built-in of the language has the same.
    const char *symbol;
    const char *header;
    bool system;         // A system header declares it.
    const char *refusal; // Why it cannot be called, or NULL.
    ForeignType result;
    const ForeignType *parameters; // Builtin.min_args of them.
    const ForeignLibrary *libraries;
    struct ForeignLink *link; // Zeroed, of foreign_link_size; the first call fills it.
} ForeignFunction;

typedef struct ForeignLink {
    void (*address)(void);
    __typeof__(ffi_call) *call;
    ffi_cif interface;
    ffi_type *parameters[];
} ForeignLink;

static inline size_t foreign_link_size(int parameter_count)
{
    return sizeof(ForeignLink) + (size_t)parameter_count * sizeof(ffi_type *);
}

// NULL for a built-in of the language.
static inline const ForeignFunction *foreign_function(const Builtin *builtin)
{
    return builtin->flags & BUILTIN_FOREIGN ? (const ForeignFunction *)builtin : NULL;
}

static inline bool foreign_is_written(const ForeignType *type)
{
    return type->depth > 0 && !(type->flags & FOREIGN_CONST);
}

// As a result it is a string or null. Any other pointer is a handle or null.
static inline bool foreign_is_text(const ForeignType *type)
{
    return type->depth == 1 && (type->flags & FOREIGN_CHAR);
}

// What C stores through a pointer into an array of `held`, which decides how a loose one widens.
Elem foreign_stored_elem(const ForeignType *type, Elem held);

// The class of handles: pointers that C has returned, which a program can only pass back.
extern const ClassInfo foreign_handle_class;

Status foreign_call(Runtime *rt, const Builtin *self, BuiltinCall *call);

#endif
