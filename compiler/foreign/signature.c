// Reduces each C type to a base behind pointers, and finds what rules a call out.
#include "foreign/signature.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const Libclang *clang;
    Arena *arena;
    ForeignFunction *function;
} Describer;

typedef struct {
    const Libclang *clang;
    bool fit;
} Enumerators;

static int check_enumerator(CXCursor cursor, CXCursor parent, void *state)
{
    (void)parent;
    Enumerators *all = state;
    if (cursor.kind == CXCursor_EnumConstantDecl &&
        all->clang->getEnumConstantDeclUnsignedValue(cursor) > INT32_MAX)
        all->fit = false;
    return CXChildVisit_Continue;
}

// Compilers make an enum unsigned when they can, but its constants are `int`s.
static Elem enum_elem(const Libclang *clang, CXType type)
{
    CXCursor declaration = clang->getTypeDeclaration(type);
    Elem elem = signature_elem(clang, clang->getEnumDeclIntegerType(declaration));
    Enumerators all = {clang, true};
    clang->visitChildren(declaration, check_enumerator, &all);
    return elem == ELEM_U32 && all.fit ? ELEM_I32 : elem;
}

static Elem integer_elem(long long size, bool is_unsigned)
{
    for (Elem elem = ELEM_I8; elem <= ELEM_U64; elem++)
        if ((long long)elem_size(elem) == size && elem_is_unsigned(elem) == is_unsigned)
            return elem;
    return ELEM_VALUE;
}

Elem signature_elem(const Libclang *clang, CXType type)
{
    type = clang->getCanonicalType(type);
    if (type.kind >= CXType_Char_U && type.kind <= CXType_Int128)
        return integer_elem(clang->Type_getSizeOf(type), type.kind <= CXType_UInt128);
    switch (type.kind) {
    case CXType_Bool:
        return ELEM_BOOL;
    case CXType_Float:
        return ELEM_F32;
    case CXType_Double:
        return ELEM_F64;
    case CXType_Enum:
        return enum_elem(clang, type);
    case CXType_Complex: {
        Elem part = signature_elem(clang, clang->getElementType(type));
        return elem_is_real(part) ? elem_complex_of(part) : ELEM_VALUE;
    }
    default:
        return ELEM_VALUE;
    }
}

static bool is_array(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray;
}

// Follows one pointer, through any arrays, whose qualifiers belong to their elements.
static CXType follow_pointer(const Libclang *clang, CXType pointer, ForeignType *described)
{
    CXType type = is_array(pointer) ? pointer : clang->getPointeeType(pointer);
    bool constant = clang->isConstQualifiedType(type);
    long long count = is_array(pointer);
    described->flags &= FOREIGN_CONST;
    for (bool inner = !is_array(pointer); is_array(type); inner = true) {
        long long size = clang->getArraySize(type);
        count *= size > 0 ? size : 0;
        described->flags =
            (described->flags & FOREIGN_CONST) | (inner && size == 2 ? FOREIGN_PAIRS : 0);
        type = clang->getArrayElementType(type);
        constant = constant || clang->isConstQualifiedType(type);
    }
    if (constant)
        described->flags |= FOREIGN_CONST_BASE | (described->depth == 0 ? FOREIGN_CONST : 0);
    if (described->depth++ == 0)
        described->least = count;
    return type;
}

static const char *skip_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

static const char *canonical_text(const Describer *d, CXType base, int depth)
{
    const char *spelling = libclang_text(d->clang, d->arena, d->clang->getTypeSpelling(base));
    Text text = {.arena = d->arena};
    text_add(&text, skip_prefix(skip_prefix(spelling, "const "), "volatile "));
    for (int k = 0; k < depth; k++)
        text_add(&text, k == 0 ? " *" : "*");
    return text_string(&text);
}

// NULL if values of the type can be passed.
static const char *obstacle(CXType base, const ForeignType *type)
{
    if (base.kind == CXType_FunctionProto || base.kind == CXType_FunctionNoProto)
        return type->depth < 2 ? "is a callback, and C cannot call back into a program" : NULL;
    if (strstr(type->canonical, "__va_list"))
        return "is a list of variable arguments";
    if (type->depth > 0 || type->elem != ELEM_VALUE || base.kind == CXType_Void)
        return NULL;
    return base.kind == CXType_Record ? "is a struct or union, passed by value"
                                      : "has a type that the language lacks";
}

static ForeignType describe_type(const Describer *d, CXType declared, const char *role,
                                 const char *written)
{
    ForeignType type = {.written = written};
    CXType base = d->clang->getCanonicalType(declared);
    while (base.kind == CXType_Pointer || is_array(base))
        base = follow_pointer(d->clang, base, &type);
    type.elem = signature_elem(d->clang, base);
    type.canonical = canonical_text(d, base, type.depth);
    if (base.kind == CXType_Void)
        type.flags |= FOREIGN_VOID;
    if (base.kind == CXType_Char_S || base.kind == CXType_Char_U)
        type.flags |= FOREIGN_CHAR;
    const char *reason = obstacle(base, &type);
    if (reason && !d->function->refusal)
        d->function->refusal = arena_format(d->arena, "its %s '%s' %s", role, written, reason);
    return type;
}

// Without attributes, which make a prototype hard to read.
static char *plain_text(const Describer *d, CXCursor cursor)
{
    char *text = libclang_text(d->clang, d->arena, d->clang->getCursorPrettyPrinted(cursor, NULL));
    static const char *const endings[] = {" __attribute__", " asm(", " {"};
    for (int k = 0; k < COUNT(endings); k++) {
        char *ending = strstr(text, endings[k]);
        if (ending)
            *ending = '\0';
    }
    return text;
}

// libclang shows this attribute only in print: `nonnull(1, 2)`, or `nonnull` for every pointer.
static void mark_nonnull(const char *printed, ForeignType *parameters, int count)
{
    static const char attribute[] = "__attribute__((nonnull";
    for (const char *at = strstr(printed, attribute); at; at = strstr(at, attribute)) {
        at += strlen(attribute);
        for (int k = 0; k < count && *at != '('; k++)
            parameters[k].flags |= FOREIGN_NONNULL;
        while (*at == '(' || *at == ',') {
            char *end;
            long position = strtol(at + 1, &end, 10);
            if (position >= 1 && position <= count)
                parameters[position - 1].flags |= FOREIGN_NONNULL;
            at = end;
        }
    }
}

static void describe_parameters(const Describer *d, CXCursor declaration, int count)
{
    const Libclang *clang = d->clang;
    ForeignType *parameters = ARENA_ARRAY(d->arena, ForeignType, count);
    for (int k = 0; k < count; k++) {
        CXCursor parameter = clang->Cursor_getArgument(declaration, (unsigned)k);
        parameters[k] = describe_type(d, clang->getCursorType(parameter), "parameter",
                                      plain_text(d, parameter));
    }
    // The attributes of the function follow its last parameter; an earlier one is a parameter's.
    const char *printed =
        libclang_text(clang, d->arena, clang->getCursorPrettyPrinted(declaration, NULL));
    const char *attributes = strstr(printed, ") __attribute__");
    const char *first = strstr(printed, " __attribute__");
    if (attributes && first > attributes)
        mark_nonnull(attributes, parameters, count);
    d->function->parameters = parameters;
    d->function->builtin.min_args = count;
}

static const char *function_obstacle(const Libclang *clang, CXCursor declaration, CXType type)
{
    if (clang->getCursorLinkage(declaration) != CXLinkage_External)
        return "it is 'static' in its header, so no library has it";
    // `f()` counts as variadic too, but headers mean `f(void)` by it.
    if (type.kind == CXType_FunctionProto && clang->isFunctionTypeVariadic(type))
        return "it is variadic, so the types of its arguments are not declared";
    if (clang->getFunctionTypeCallingConv(type) != CXCallingConv_C)
        return "it does not have C's calling convention";
    if (clang->Cursor_getNumArguments(declaration) > MAX_FOREIGN_PARAMETERS)
        return "it has too many parameters";
    return NULL;
}

ForeignFunction *signature_describe(const Libclang *clang, Arena *arena, CXCursor declaration)
{
    ForeignFunction *function = ARENA_NEW(arena, ForeignFunction);
    Describer d = {clang, arena, function};
    CXType type = clang->getCursorType(declaration);
    function->builtin.help = skip_prefix(plain_text(&d, declaration), "extern ");
    // A header may redirect a name to another symbol, as glibc does for `strerror_r`.
    function->symbol = libclang_text(clang, arena, clang->Cursor_getMangling(declaration));
    function->system = clang->Location_isInSystemHeader(clang->getCursorLocation(declaration));
    function->refusal = function_obstacle(clang, declaration, clang->getCanonicalType(type));
    CXType result = clang->getResultType(type);
    function->result = describe_type(&d, result, "result",
                                     libclang_text(clang, arena, clang->getTypeSpelling(result)));
    describe_parameters(&d, declaration, clang->Cursor_getNumArguments(declaration));
    return function;
}
