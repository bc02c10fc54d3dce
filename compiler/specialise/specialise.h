// Lowers a kernel, a host loop or a host function to kernel IR for given types.
#ifndef QSO_SPECIALISE_SPECIALISE_H
#define QSO_SPECIALISE_SPECIALISE_H

#include "kernel/kernel.h"
#include "specialise/signature.h"

enum { MAX_TRACE = 16, MAX_PATH_STEPS = 16, PATH_OVERLOAD = -1 };

typedef struct {
    Span span;
    const Function *function;
} TraceEntry;

typedef enum {
    SITE_MESSAGE, // `text`, in which each `{}` stands for the next argument if there are any.
    SITE_INDEX,   // The values are indices and then as many extents.
    SITE_BUILTIN, // A call of `builtin`, which gives the failure or has an effect.
} SiteKind;

typedef struct {
    const char *text; // If NULL, the argument is in the next values.
    Elem elem;        // ELEM_VALUE if they are its type, and it as an integer and as a real.
    int length;       // Of a vector; 0 for a number.
} SiteArgument;

// A place where compiled code turns to the runtime.
typedef struct {
    SiteKind kind;
    const char *text;
    const Builtin *builtin;
    LIST(SiteArgument) arguments;
    int value_count;
    int trace_count;
    TraceEntry trace[MAX_TRACE]; // Innermost first.
} Site;

// From an input through captures, fields, cells and overloads to a value.
typedef struct {
    int length;
    int steps[MAX_PATH_STEPS];  // The first is the input's number.
    int shifts[MAX_PATH_STEPS]; // If not 0, an input whose value is added to a step into a cell.
} InputPath;

// An array among the inputs.
typedef struct {
    InputPath path;
    bool used, written;
    Elem widest_store; // A loose array must be widened for this first; ELEM_BOOL if nothing is.
    bool is_target;    // It is only added to, through Tile.targets.
    bool adopted;      // It must have no other reference, and be as loose as an operator's result.
} InputArray;

// A total that comes before those of a variable whose type they change. It is positive if any
// iteration updated the variable.
enum { TOTAL_UPDATED = -1 };

// Where the total of one of the kernel's accumulators goes.
typedef struct {
    int array; // Or -1 for the variable that `input` names.
    int input;
    int64_t offset; // In real parts, or TOTAL_UPDATED.
    Elem elem;
    Op op;
} Total;

typedef enum {
    EXPORT_NUMBER,  // Words: its parts. One of up to 32 bits fills the first half of its word.
    EXPORT_SMALL,   // Words: each element likewise.
    EXPORT_SCRATCH, // Words: the extents of the array in scratch slot `source`.
    EXPORT_INPUT,   // The input array `source`.
} ExportKind;

// A value that the code leaves in Tile.outputs. Its first word is 0 if there is none, and otherwise
// 1 more than its element type.
typedef struct {
    ExportKind kind;
    int destination; // The input that is its variable, or the number of a function's result.
    int word;
    int source;
    int rank;
    int64_t extents[MAX_RANK]; // EXPORT_SMALL
    AccessMode mode;
    bool loose;
} Export;

typedef enum {
    SINK_ARRAY,    // A new array, at the address among the inputs.
    SINK_IN_PLACE, // The same, over the array that it replaces.
    SINK_STORE,    // An assignment into an array.
    SINK_TOTAL,    // A reduction to a number.
} SinkKind;

// The result of fused statements.
typedef struct {
    SinkKind kind;
    Elem elem;
    int rank;
    unsigned axes; // A bit for each axis that is one of the grid's; the others have extent 1.
    bool loose, averages;
} Sink;

// What the runtime must know to run an instance.
typedef struct {
    LIST(Site) sites;
    LIST(InputArray) arrays;
    LIST(Total) totals;
    LIST(Export) exports;
    Sink sink;
    int output_words;
    int returned_word;      // Of a loop: set if it ran a `return`; -1 if it cannot.
    bool assumes_distinct;  // No written array is also another of `arrays`.
    bool needs_one_thread;  // Positions collide in an update that has no atomic form.
    bool has_running_total; // It is the first of `totals`, and needs a first pass.
    bool has_array_loops;   // It works through arrays whose sizes only the run decides.
} Contract;

typedef struct {
    Kernel *kernel; // NULL if the code cannot be compiled.
    Contract contract;
    const char *obstacle; // Why not, in the user's terms.
    const char *advice;   // What to change: a literal, or NULL.
    Span obstacle_span;
} Specialisation;

// Ends the obstacle of code that uses an input of TYPE_ANY.
#define NO_STATIC_TYPE "has no single static type"
// The obstacle of a fusion that works on numbers or small arrays, and so loses nothing.
#define NO_ARRAY_WORK "it computes no large array"

// Everything is allocated in `arena`, whose owner handles exhaustion.
Specialisation specialise(Arena *arena, const Program *program, const Signature *signature);

#endif
