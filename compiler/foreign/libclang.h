// The part of libclang's C interface that reading a header needs. LLVM keeps that interface stable
// from version to version, so it is declared here, and building qso takes no LLVM headers.
#ifndef QSO_FOREIGN_LIBCLANG_H
#define QSO_FOREIGN_LIBCLANG_H

#include "base/arena.h"

#include <stdbool.h>

typedef struct {
    const void *data;
    unsigned flags;
} CXString;

typedef struct {
    int kind, extra;
    const void *data[3];
} CXCursor;

typedef struct {
    int kind;
    void *data[2];
} CXType;

typedef struct {
    const void *pointers[2];
    unsigned data;
} CXSourceLocation;

typedef struct {
    const char *path, *contents;
    unsigned long length;
} CXUnsavedFile;

typedef struct CXOpaque *CXIndex, *CXTranslationUnit, *CXDiagnostic, *CXFile, *CXEvalResult;

enum {
    CXCursor_StructDecl = 2,
    CXCursor_UnionDecl = 3,
    CXCursor_EnumDecl = 5,
    CXCursor_EnumConstantDecl = 7,
    CXCursor_FunctionDecl = 8,
    CXCursor_VarDecl = 9,
    CXCursor_DeclRefExpr = 101,
    CXCursor_MacroDefinition = 501,
    CXCursor_InclusionDirective = 503,
};

enum {
    CXType_Void = 2,
    CXType_Bool = 3,
    CXType_Char_U = 4, // The unsigned integers run from here.
    CXType_UInt128 = 12,
    CXType_Char_S = 13, // And the signed ones from here.
    CXType_Int128 = 20,
    CXType_Float = 21,
    CXType_Double = 22,
    CXType_Complex = 100,
    CXType_Pointer = 101,
    CXType_Record = 105,
    CXType_Enum = 106,
    CXType_FunctionNoProto = 110,
    CXType_FunctionProto = 111,
    CXType_ConstantArray = 112,
    CXType_IncompleteArray = 114,
    CXType_VariableArray = 115,
};

enum { CXChildVisit_Break, CXChildVisit_Continue, CXChildVisit_Recurse };
enum { CXEval_Int = 1, CXEval_Float = 2, CXEval_StrLiteral = 4 };
enum {
    CXTranslationUnit_DetailedPreprocessingRecord = 0x01,
    CXTranslationUnit_SkipFunctionBodies = 0x40,
    CXDiagnostic_Error = 3,
    CXDiagnostic_DisplaySourceLocation = 1,
    CXLinkage_External = 4,
    CXCallingConv_C = 1,
};

typedef int CXCursorVisitor(CXCursor cursor, CXCursor parent, void *state);

// X(result, name without `clang_`, parameters).
#define LIBCLANG_FUNCTIONS(X)                                                                     \
    X(CXIndex, createIndex, int, int)                                                             \
    X(void, disposeIndex, CXIndex)                                                                \
    X(void, toggleCrashRecovery, unsigned)                                                        \
    X(CXTranslationUnit, parseTranslationUnit, CXIndex, const char *, const char *const *, int,   \
      CXUnsavedFile *, unsigned, unsigned)                                                        \
    X(void, disposeTranslationUnit, CXTranslationUnit)                                            \
    X(const char *, getCString, CXString)                                                         \
    X(void, disposeString, CXString)                                                              \
    X(unsigned, getNumDiagnostics, CXTranslationUnit)                                             \
    X(CXDiagnostic, getDiagnostic, CXTranslationUnit, unsigned)                                   \
    X(int, getDiagnosticSeverity, CXDiagnostic)                                                   \
    X(CXSourceLocation, getDiagnosticLocation, CXDiagnostic)                                      \
    X(CXString, formatDiagnostic, CXDiagnostic, unsigned)                                         \
    X(void, getExpansionLocation, CXSourceLocation, CXFile *, unsigned *, unsigned *, unsigned *) \
    X(int, Location_isInSystemHeader, CXSourceLocation)                                           \
    X(CXFile, getIncludedFile, CXCursor)                                                          \
    X(CXString, getFileName, CXFile)                                                              \
    X(CXCursor, getTranslationUnitCursor, CXTranslationUnit)                                      \
    X(unsigned, visitChildren, CXCursor, CXCursorVisitor *, void *)                               \
    X(CXSourceLocation, getCursorLocation, CXCursor)                                              \
    X(CXString, getCursorSpelling, CXCursor)                                                      \
    X(CXString, getCursorPrettyPrinted, CXCursor, void *)                                         \
    X(CXType, getCursorType, CXCursor)                                                            \
    X(CXCursor, getCursorReferenced, CXCursor)                                                    \
    X(int, getCursorLinkage, CXCursor)                                                            \
    X(CXString, Cursor_getMangling, CXCursor)                                                     \
    X(int, Cursor_getNumArguments, CXCursor)                                                      \
    X(CXCursor, Cursor_getArgument, CXCursor, unsigned)                                           \
    X(unsigned, Cursor_isMacroFunctionLike, CXCursor)                                             \
    X(long long, getEnumConstantDeclValue, CXCursor)                                              \
    X(unsigned long long, getEnumConstantDeclUnsignedValue, CXCursor)                             \
    X(CXType, getEnumDeclIntegerType, CXCursor)                                                   \
    X(CXType, getCanonicalType, CXType)                                                           \
    X(CXString, getTypeSpelling, CXType)                                                          \
    X(CXCursor, getTypeDeclaration, CXType)                                                       \
    X(unsigned, isConstQualifiedType, CXType)                                                     \
    X(CXType, getPointeeType, CXType)                                                             \
    X(CXType, getElementType, CXType)                                                             \
    X(CXType, getArrayElementType, CXType)                                                        \
    X(long long, getArraySize, CXType)                                                            \
    X(long long, Type_getSizeOf, CXType)                                                          \
    X(CXType, getResultType, CXType)                                                              \
    X(unsigned, isFunctionTypeVariadic, CXType)                                                   \
    X(int, getFunctionTypeCallingConv, CXType)                                                    \
    X(CXEvalResult, Cursor_Evaluate, CXCursor)                                                    \
    X(int, EvalResult_getKind, CXEvalResult)                                                      \
    X(unsigned, EvalResult_isUnsignedInt, CXEvalResult)                                           \
    X(long long, EvalResult_getAsLongLong, CXEvalResult)                                          \
    X(double, EvalResult_getAsDouble, CXEvalResult)                                               \
    X(const char *, EvalResult_getAsStr, CXEvalResult)                                            \
    X(void, EvalResult_dispose, CXEvalResult)

typedef struct {
#define DECLARE(Result, name, ...) Result (*name)(__VA_ARGS__);
    LIBCLANG_FUNCTIONS(DECLARE)
#undef DECLARE
} Libclang;

// Opens the file that QSO_LIBCLANG names, or else the newest version that is installed. It stays
// loaded until the process ends.
bool libclang_open(Libclang *clang);
// Disposes of the string. The copy has spaces in place of control characters.
char *libclang_text(const Libclang *clang, Arena *arena, CXString string);

#endif
