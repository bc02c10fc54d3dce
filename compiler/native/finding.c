// Lowers one signature as a run would, and puts what comes of it into words.
#include "native/finding.h"

#include "emit/emit.h"
#include "kernel/build.h"
#include "passes/lanes.h"

#include <stdlib.h>
#include <string.h>

static const char *kernel_input_name(const Function *kernel, int input)
{
    int next = INPUT_FIRST_ARGUMENT;
    for (int p = 0; p < kernel->parameters.count; p++) {
        if (kernel->parameters.items[p].supply == SUPPLY_ARGUMENT && next++ == input)
            return kernel->parameters.items[p].variable->name;
    }
    return kernel->results.items[input - next].variable->name;
}

// The variable through which the code reaches an input, or a part of one.
static const char *name_at(const Signature *signature, const InputPath *path)
{
    int input = path->steps[0];
    int variable = input - (signature->inputs.count - signature->variables.count);
    if (variable >= 0)
        return signature->variables.items[variable]->name;
    if (input != INPUT_CLOSURE)
        return kernel_input_name(signature->function, input);
    return path->length > 1 && path->steps[1] != PATH_OVERLOAD
               ? signature->function->captures.items[path->steps[1]].inner->name
               : signature->function->name;
}

static const char *total_noun(Op op)
{
    return op == OP_ADD ? "sum" : op == OP_MUL ? "product" : op == OP_MIN ? "minimum" : "maximum";
}

static void add_line_once(Text *text, const char *line)
{
    if (!strstr(text_string(text), line))
        text_add(text, line);
}

static void describe_accumulators(Text *text, const Signature *signature, const Contract *contract)
{
    for (int n = 0; n < contract->totals.count; n++) {
        const Total *total = &contract->totals.items[n];
        InputPath path = total->array < 0 ? (InputPath){.length = 1, .steps = {total->input}}
                                          : contract->arrays.items[total->array].path;
        const char *name = name_at(signature, &path);
        if (n == 0 && contract->has_running_total)
            text_format(text, "\n'%s' is a running %s, which takes two passes", name,
                        total_noun(total->op));
        else
            add_line_once(text, arena_format(text->arena, "\n'%s' accumulates a %s", name,
                                             total_noun(total->op)));
    }
    for (int n = 0; n < contract->arrays.count; n++) {
        const InputArray *array = &contract->arrays.items[n];
        if (array->is_target)
            add_line_once(text, arena_format(text->arena, "\n'%s' accumulates sums by element",
                                             name_at(signature, &array->path)));
    }
}

static void describe_entry_test(Text *text, const Stmt *loop, const Specialisation *made)
{
    if (made->contract.assumes_distinct && loop->loop.schedule != SCHEDULE_PARALLEL)
        text_add(text, "\nif, on entry, the arrays are distinct");
    if (!node_is(made->kernel->independent, 1))
        text_add(text,
                 "\nif, on entry, the ranges keep iterations apart and no inner one is empty");
}

static const char *why_one_thread(const Signature *signature, const Contract *contract)
{
    if (signature->variant.serial)
        return "'serial_do' runs the positions in order";
    if (contract->needs_one_thread)
        return "positions may collide in updating a field or a complex element\n"
               "help: update an array of reals instead";
    return NULL;
}

static const char *why_one_lane(const Kernel *kernel, const Finding *finding)
{
    if (finding->one_thread)
        return "it runs one position at a time";
    if (kernel->subroutines.count > 0)
        return "it calls a recursive function\nhelp: write the recursion as a loop";
    if (!kernel->one_lane)
        return "each position chooses which array to use\n"
               "help: hold them in one array with a further axis";
    if (kernel->independent && kernel->scratch_count > 0)
        return "each iteration keeps an array of its own in memory\n"
               "help: give it a small constant size, or work element by element";
    return "it leaves a variable that some iterations make an int and others a real\n"
           "help: give that variable one type";
}

typedef struct {
    const Kernel *kernel;
    Lanes lanes;
    int scattered;
} Accesses;

static void count_scattered(Node *node, void *context)
{
    Accesses *accesses = context;
    if (!node_is_access(node) || node->space != SPACE_GLOBAL)
        return;
    const Lane *offset = &accesses->lanes.of[node->operands[ACCESS_OFFSET]->id];
    int64_t stride = 0;
    accesses->scattered +=
        offset->spread != SPREAD_UNIFORM &&
        !(lane_stride(accesses->kernel, offset, &stride) && llabs(stride) <= MAX_KNOWN_EXTENT);
}

static const char *describe_vectors(Arena *arena, SubjectKind kind, const Kernel *kernel, int lanes,
                                    Isa isa)
{
    Accesses accesses = {kernel, analyse_lanes(kernel, false), 0};
    kernel_walk(kernel->interior, count_scattered, &accesses);
    Text text = {.arena = arena};
    text_format(&text, "%d lanes (%s)", lanes, isa_name(isa));
    if (accesses.lanes.has_wide_values)
        text_add(&text, "; 32-bit numbers throughout would give twice as many");
    if (accesses.scattered > 0)
        text_format(&text, "\nneighbouring lanes may be far apart in memory, in %d access%s",
                    accesses.scattered, accesses.scattered == 1 ? "" : "es");
    if (accesses.scattered > 0 && kind != SUBJECT_FUSION)
        text_format(&text, "\nhelp: where you can, let the last index follow the %s",
                    kind == SUBJECT_LOOP ? "innermost parallel loop" : "last axis of the grid");
    return text_string(&text);
}

static void examine_grid(Engine *engine, Arena *arena, const Signature *signature,
                         const Specialisation *made, Finding *finding)
{
    Kernel *kernel = made->kernel;
    Text sharing = {.arena = arena};
    if (!signature->fusion)
        describe_accumulators(&sharing, signature, &made->contract);
    if (signature->variant.parallel)
        describe_entry_test(&sharing, signature->loop, made);
    finding->sharing = text_string(&sharing);
    finding->one_thread = why_one_thread(signature, &made->contract);
    finding->lanes = emit_kernel(kernel, engine->isa, "unused", &(Text){.arena = kernel->arena});
    finding->vectors = finding->lanes == 1 ? why_one_lane(kernel, finding)
                                           : describe_vectors(arena, signature->kind, kernel,
                                                              finding->lanes, engine->isa);
}

Finding examine_signature(Engine *engine, Arena *arena, const Signature *signature)
{
    Specialisation made;
    const Kernel *kernel = lower_for_cpu(engine, &engine->scratch, signature, &made, true);
    Finding finding = {.sink = made.contract.sink.kind,
                       .has_array_loops = made.contract.has_array_loops};
    if (!kernel) {
        finding.obstacle = arena_format(arena, "%s", made.obstacle);
        finding.advice = made.advice;
        finding.obstacle_span = made.obstacle_span;
        finding.lacks_types = strstr(made.obstacle, NO_STATIC_TYPE) != NULL;
    } else if (kernel->independent && node_is(kernel->independent, 0)) {
        finding.obstacle = "its iterations may touch the same elements";
    } else if (kernel->rank > 0) {
        finding.rank = kernel->rank;
        examine_grid(engine, arena, signature, &made, &finding);
    }
    arena_free(&engine->scratch);
    return finding;
}
