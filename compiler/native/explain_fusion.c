// Remarks on array expressions, and on runs of statements, that become one kernel.
#include "native/explainer.h"

#include "ir/walk.h"

#include <string.h>

// The forecast that a run would take, or else one that shows why there is none; -1 if neither.
static int preferred_forecast(Explainer *e, Place place)
{
    int best = -1;
    int best_merit = 0;
    for (int n = 0; n < place.forecasts.count; n++) {
        bool in_place = signature_at(e, place, n)->variant.in_place;
        int merit = compiles(finding_at(e, place, n)) ? 2 + in_place : !in_place;
        if (merit > best_merit) {
            best = n;
            best_merit = merit;
        }
    }
    return best;
}

bool is_fused(Explainer *e, PlaceKind kind, Span span)
{
    Place place = place_at(e, kind, span);
    int best = preferred_forecast(e, place);
    return best >= 0 && compiles(finding_at(e, place, best));
}

static const char *describe_sink(SinkKind sink)
{
    switch (sink) {
    case SINK_IN_PLACE:
        return "overwrites its operand if nothing else refers to that";
    case SINK_STORE:
        return "stores straight into its target";
    case SINK_TOTAL:
        return "makes no array";
    case SINK_ARRAY:
        break;
    }
    return "makes only its result";
}

static void remark_fusion(Explainer *e, const Fusion *fusion, const Finding *finding)
{
    Span root = fusion->root->span;
    for (int n = 0; n < fusion->prefix.count; n++) {
        const Stmt *stmt = fusion->prefix.items[n];
        REMARK(e, stmt->span, "fused", "into the kernel on %s, so '%s' is never stored",
               line_of(e, root, stmt->span), stmt->expr->assign.target->variable->name);
        word_map_set(e->arena, &e->fused, (uintptr_t)stmt, (void *)fusion);
    }
    word_map_set(e->arena, &e->fused, (uintptr_t)fusion->root, (void *)fusion);
    REMARK(e, root, "fused", "one parallel kernel, which %s", describe_sink(finding->sink));
    remark_vectors(e, root, finding);
}

// Statements that cannot be fused together are each offered alone, so nothing is said of that.
const Fusion *explain_fused_statement(Explainer *e, const Stmt *stmt)
{
    const Fusion *fusion = word_map_get(&e->fused, (uintptr_t)stmt);
    if (fusion || stmt->kind != STMT_EXPR || !is_fused(e, PLACE_FUSED_STATEMENTS, stmt->span))
        return fusion;
    Place place = place_at(e, PLACE_FUSED_STATEMENTS, stmt->span);
    int best = preferred_forecast(e, place);
    fusion = signature_at(e, place, best)->fusion;
    remark_fusion(e, fusion, finding_at(e, place, best));
    return fusion;
}

typedef struct {
    const Explainer *e;
    bool found;
} CallSearch;

static bool seek_call(Walker *walker, Expr **slot)
{
    CallSearch *search = walker->context;
    search->found |= place_at(search->e, PLACE_CONTROL, (*slot)->span).forecasts.count > 0;
    return !search->found;
}

// A function or kernel that the expression calls has remarks of its own, which say more.
static bool is_worth_a_remark(const Explainer *e, const Expr *expr, const Finding *finding)
{
    CallSearch search = {e, false};
    walk_expr(&(Walker){seek_call, NULL, &search}, (Expr **)&expr);
    return !search.found && strcmp(finding->obstacle, NO_ARRAY_WORK) != 0;
}

const Fusion *explain_fused_expression(Explainer *e, const Expr *expr)
{
    const Fusion *fusion = word_map_get(&e->fused, (uintptr_t)expr);
    if (fusion || !expr->site)
        return fusion;
    Place place = place_at(e, PLACE_FUSED_EXPRESSION, expr->span);
    int best = preferred_forecast(e, place);
    // What a rule writes has the span of what it replaces, so several sites may share one.
    if (best < 0 || signature_at(e, place, best)->fusion->root != expr)
        return NULL;
    const Finding *finding = finding_at(e, place, best);
    if (compiles(finding)) {
        fusion = signature_at(e, place, best)->fusion;
        remark_fusion(e, fusion, finding);
    } else if (is_worth_a_remark(e, expr, finding)) {
        Finding shown = *finding;
        shown.obstacle_span = expr->span;
        remark_obstacle(e, expr->span, "not fused", &shown);
    }
    return fusion;
}
