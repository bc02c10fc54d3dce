// Follows the host code from its entry points, and remarks on each loop, launch and fusion as the
// engine would decide it, were its work large enough. What is compiled as part of a loop is said to
// be so, and is not judged by itself.
#include "native/explainer.h"

#include "ir/walk.h"

#include <string.h>

// A walk through host code.
typedef struct {
    Explainer *e;
    const Function *function;
    const Span *outer;    // Of the compiled loop or fused expression that holds this code, or NULL.
    bool is_pinned;       // `outer` has {!serial for}, so nothing in it could be parallel.
    int grid_loops;       // How many more loops of `outer`'s nest are axes of its grid.
    bool in_parallel;     // `outer` is a kernel.
    const Fusion *fusion; // The one that this code belongs to, or NULL.
    bool found;           // The answer of a search.
} Visit;

static void explain_launch(Explainer *e, Span span, const Function *kernel, const Finding *finding)
{
    const char *name =
        kernel->lambda_body ? "the kernel" : arena_format(e->arena, "'%s'", kernel->name);
    if (finding->obstacle) {
        remark_obstacle(e, span, "interpreted", finding);
        return;
    }
    if (finding->one_thread)
        REMARK(e, span, "compiled serially", "%s", finding->one_thread);
    else
        REMARK(e, span, "parallelised", "%s runs on all threads%s", name, finding->sharing);
    remark_vectors(e, kernel->span, finding);
}

// The best that any forecast of the loop's parallel or serial form comes to; NULL if it has none.
static const Finding *best_finding(Explainer *e, const Stmt *loop, bool parallel)
{
    Place place = place_at(e, PLACE_CONTROL, loop->span);
    const Finding *best = NULL;
    for (int n = 0; n < place.forecasts.count && (!best || best->obstacle); n++) {
        if (signature_at(e, place, n)->variant.parallel == parallel)
            best = finding_at(e, place, n);
    }
    return best;
}

static bool function_has_parallel_work(Explainer *e, const Function *function);

static bool seek_in_expr(Walker *walker, Expr **slot)
{
    Visit *v = walker->context;
    Place place =
        (*slot)->kind == EXPR_CALL ? place_at(v->e, PLACE_CONTROL, (*slot)->span) : (Place){0};
    v->found = v->found || is_fused(v->e, PLACE_FUSED_EXPRESSION, (*slot)->span);
    for (int n = 0; n < place.forecasts.count && !v->found; n++) {
        const Signature *signature = signature_at(v->e, place, n);
        v->found = signature->kind == SUBJECT_KERNEL ||
                   function_has_parallel_work(v->e, signature->function);
    }
    return !v->found;
}

static bool seek_in_stmt(Walker *walker, Stmt *stmt)
{
    Visit *v = walker->context;
    v->found = v->found || is_fused(v->e, PLACE_FUSED_STATEMENTS, stmt->span) ||
               (stmt_is_loop(stmt) && compiles(best_finding(v->e, stmt, true)));
    return !v->found;
}

static bool function_has_parallel_work(Explainer *e, const Function *function)
{
    Search *search = &e->notes[function->id].parallel_work;
    if (*search == SEARCH_NOT_BEGUN) {
        *search = SEARCH_NOTHING;
        Visit v = {.e = e};
        walk_function(&(Walker){seek_in_expr, seek_in_stmt, &v}, (Function *)function);
        *search = v.found ? SEARCH_FOUND : SEARCH_NOTHING;
    }
    return *search == SEARCH_FOUND;
}

static bool loop_has_parallel_work(Explainer *e, const Stmt *loop)
{
    Visit v = {.e = e};
    walk_block(&(Walker){seek_in_expr, seek_in_stmt, &v}, &loop->loop.body);
    return v.found;
}

static const char *grid_variables(Explainer *e, const Stmt *loop, int rank)
{
    Text text = {.arena = e->arena};
    for (int axis = 0; axis < rank; axis++) {
        const char *separator = axis == 0 ? "" : axis == rank - 1 ? " and " : ", ";
        text_format(&text, "%s'%s'", separator, loop->loop.variable->name);
        loop = axis < rank - 1 ? loop->loop.body.items[loop->loop.body.count - 1] : NULL;
    }
    return text_string(&text);
}

// Each set of types gets its own remarks, unless they come out the same.
static void explain_parallel_forms(Explainer *e, const Stmt *loop)
{
    Place place = place_at(e, PLACE_CONTROL, loop->span);
    const Finding *serial = best_finding(e, loop, false);
    for (int n = 0; n < place.forecasts.count; n++) {
        if (!signature_at(e, place, n)->variant.parallel)
            continue;
        const Finding *finding = finding_at(e, place, n);
        if (finding->obstacle) {
            // A loop around parallel work, such as one over time steps, needs no change.
            Finding shown = *finding;
            shown.advice = loop_has_parallel_work(e, loop) ? NULL : finding->advice;
            if (!serial || !serial->obstacle || strcmp(serial->obstacle, finding->obstacle) != 0)
                remark_obstacle(e, loop->span, "not parallelised", &shown);
            continue;
        }
        if (finding->one_thread)
            REMARK(e, loop->span, "compiled serially", "%s", finding->one_thread);
        else
            REMARK(e, loop->span, "parallelised", "over %s%s%s",
                   grid_variables(e, loop, finding->rank), finding->sharing,
                   finding->has_array_loops ? "\nif it has thousands of iterations; with fewer, "
                                              "its statements run one by one"
                                            : "");
        remark_vectors(e, loop->span, finding);
    }
}

// Returns whether the compiled loop is expected to take in all that it holds.
static bool explain_serial_form(Explainer *e, const Stmt *loop, const Finding *serial)
{
    bool asked = loop->loop.schedule == SCHEDULE_SERIAL;
    if (loop->kind == STMT_FOR && !asked && !best_finding(e, loop, true))
        REMARK(e, loop->span, "not parallelised",
               "its range is of reals\nhelp: count with an int, and compute the real from that");
    if ((serial->obstacle || !asked) && loop_has_parallel_work(e, loop)) {
        REMARK(e, loop->span, "interpreted", "it only starts the parallel work inside it%s",
               serial->obstacle ? "" : "\nif that work is small, all of it is compiled serially");
        return false;
    }
    if (serial->obstacle) {
        remark_obstacle(e, loop->span, "interpreted", serial);
        return false;
    }
    REMARK(e, loop->span, "compiled serially", "%s%s",
           asked ? "as its attribute asks" : "once it is hot",
           serial->has_array_loops ? "\nif its arrays are large, it runs array by array instead"
                                   : "");
    return true;
}

// Returns the visit for the loop's body.
static Visit explain_loop(Visit v, const Stmt *loop)
{
    Explainer *e = v.e;
    const Finding *parallel = best_finding(e, loop, true);
    explain_parallel_forms(e, loop);
    // A single loop over array statements most often has few iterations.
    if (compiles(parallel) && parallel->has_array_loops &&
        subject_for_loop(e->engine, v.function, loop)->depth == 1)
        return v;
    if (compiles(parallel))
        return (Visit){e, v.function, &loop->span, .grid_loops = parallel->rank - 1,
                       .in_parallel = true};
    const Finding *serial = best_finding(e, loop, false);
    v.is_pinned = loop->loop.schedule == SCHEDULE_SERIAL;
    if (serial)
        v.outer = explain_serial_form(e, loop, serial) ? &loop->span : NULL;
    else if (loop->loop.schedule == SCHEDULE_INTERPRETED)
        REMARK(e, loop->span, "interpreted", "as its attribute asks");
    else if (loop->kind == STMT_FOR && loop->loop.control->kind != EXPR_RANGE)
        REMARK(e, loop->span, "interpreted",
               "it runs over the elements of a value, not over a range\n"
               "help: write 'for k = 0..numel(v)-1', and index 'v'");
    else
        REMARK(e, loop->span, "undecided",
               "no run is foreseen to reach it, so its types are not known");
    return v;
}

static Visit explain_inner_loop(Visit v, const Stmt *loop)
{
    Explainer *e = v.e;
    const char *line = line_of(e, *v.outer, loop->span);
    if (v.grid_loops > 0) {
        v.grid_loops--;
        REMARK(e, loop->span, "parallelised", "as part of the loop on %s", line);
    } else if (v.in_parallel) {
        REMARK(e, loop->span, "compiled", "within each iteration of the parallel loop on %s", line);
    } else {
        if (!v.is_pinned)
            explain_parallel_forms(e, loop);
        REMARK(e, loop->span, "compiled serially", "as part of the loop on %s", line);
    }
    return v;
}

static void visit_function(Visit v, const Function *function);

static void follow_call(const Visit *v, const Function *callee)
{
    FunctionNotes *notes = &v->e->notes[callee->id];
    if (v->outer && !notes->absorbed) {
        notes->absorbed = true;
        visit_function((Visit){.e = v->e,
                               .outer = v->outer,
                               .is_pinned = v->is_pinned,
                               .in_parallel = v->in_parallel},
                       callee);
    } else if (!v->outer && !notes->explained) {
        notes->explained = true;
        LIST_PUSH(v->e->arena, &v->e->waiting, callee);
    }
}

static void explain_recursion(Explainer *e, const Function *function, const Finding *finding)
{
    if (finding->obstacle)
        remark_obstacle(e, function->span, "interpreted", finding);
    else
        REMARK(e, function->span, "compiled serially", "once its recursion is hot");
}

static bool visit_expr(Walker *walker, Expr **slot);

// The functions that a fused expression calls are part of its kernel, but its leaves are not.
static bool visit_fused_part(Walker *walker, Expr **slot)
{
    const Visit *v = walker->context;
    for (int n = 0; n < v->fusion->leaves.count; n++) {
        if (v->fusion->leaves.items[n] == *slot) {
            walk_expr(&(Walker){visit_expr, NULL, &(Visit){.e = v->e, .function = v->function}},
                      slot);
            return false;
        }
    }
    return visit_expr(walker, slot);
}

static void visit_fused(const Visit *v, const Fusion *fusion, Expr **slot)
{
    Visit inside = {v->e, v->function, .outer = &fusion->root->span, .in_parallel = true,
                    .fusion = fusion};
    walk_expr(&(Walker){visit_fused_part, NULL, &inside}, slot);
}

static bool visit_expr(Walker *walker, Expr **slot)
{
    const Visit *v = walker->context;
    const Expr *expr = *slot;
    const Fusion *fusion = v->outer ? NULL : explain_fused_expression(v->e, expr);
    if (fusion) {
        visit_fused(v, fusion, slot);
        return false;
    }
    Place place = expr->kind == EXPR_CALL ? place_at(v->e, PLACE_CONTROL, expr->span) : (Place){0};
    for (int n = 0; n < place.forecasts.count; n++) {
        const Signature *signature = signature_at(v->e, place, n);
        if (signature->kind == SUBJECT_KERNEL)
            explain_launch(v->e, expr->span, signature->function, finding_at(v->e, place, n));
        else if (signature->function == v->function && !v->outer)
            explain_recursion(v->e, v->function, finding_at(v->e, place, n));
        else
            follow_call(v, signature->function);
    }
    return true;
}

static bool visit_stmt(Walker *walker, Stmt *stmt)
{
    const Visit *v = walker->context;
    const Fusion *fusion = v->outer ? NULL : explain_fused_statement(v->e, stmt);
    if (fusion)
        visit_fused(v, fusion, &stmt->expr);
    if (!stmt_is_loop(stmt))
        return !fusion;
    Visit body = v->outer ? explain_inner_loop(*v, stmt) : explain_loop(*v, stmt);
    Walker inside = {visit_expr, visit_stmt, &body};
    walk_expr(stmt->kind == STMT_FOR ? walker : &inside, &stmt->loop.control);
    walk_block(&inside, &stmt->loop.body);
    return false;
}

static void visit_function(Visit v, const Function *function)
{
    v.function = function;
    if (function->kind == FUNCTION_HOST)
        walk_function(&(Walker){visit_expr, visit_stmt, &v}, (Function *)function);
}

static void explain_from(Explainer *e, const Function *function)
{
    follow_call(&(Visit){.e = e}, function);
    while (e->waiting.count > 0) {
        const Function *next = e->waiting.items[--e->waiting.count];
        visit_function((Visit){.e = e}, next);
    }
}

void engine_explain(Engine *engine, Arena *arena, const Module *root, Remarks *remarks)
{
    const Program *program = engine->program;
    Explainer e = {.engine = engine,
                   .arena = arena,
                   .remarks = remarks,
                   .forecasts = forecast_program(engine, arena, root, FORECAST_TO_EXPLAIN),
                   .notes = ARENA_ARRAY(arena, FunctionNotes, program->functions.count)};
    e.findings = ARENA_ARRAY(arena, const Finding *, e.forecasts.count);
    index_forecasts(&e);
    for (int n = 0; n < program->modules.count; n++)
        explain_from(&e, program->modules.items[n]->top_level);
    // First `main`, which no code calls, and then whatever else of this file is left.
    for (int pass = 0; pass < 2; pass++) {
        for (int n = 0; n < program->functions.count; n++) {
            const Function *function = program->functions.items[n];
            if (function->span.source == root->source && !e.notes[n].absorbed &&
                (pass > 0 || strcmp(function->name, "main") == 0))
                explain_from(&e, function);
        }
    }
}
