// The state of `qso explain`, and what its files share.
#ifndef QSO_NATIVE_EXPLAINER_H
#define QSO_NATIVE_EXPLAINER_H

#include "base/word_map.h"
#include "native/finding.h"

// What a span can be forecast as. One span may be several, such as a call that is also fused.
typedef enum { PLACE_CONTROL, PLACE_FUSED_EXPRESSION, PLACE_FUSED_STATEMENTS } PlaceKind;

// Everything that is forecast for one loop, launch, call or fusion.
typedef struct {
    LIST(int) forecasts;
} Place;

typedef enum { SEARCH_NOT_BEGUN, SEARCH_NOTHING, SEARCH_FOUND } Search;

typedef struct {
    bool explained; // By itself, as the interpreter calls it.
    bool absorbed;  // Into a compiled loop or a fused expression.
    Search parallel_work;
} FunctionNotes;

typedef struct {
    Engine *engine;
    Arena *arena;
    Remarks *remarks;
    Forecasts forecasts;
    const Finding **findings; // By forecast; NULL until it is needed.
    WordMap places;           // By span.
    WordMap fused; // The Fusion of each statement and root that one has taken in, by address.
    FunctionNotes *notes; // By function.
    LIST(const Function *) waiting;
} Explainer;

#define REMARK(e, span, ...) remarks_add((e)->arena, (e)->remarks, span, __VA_ARGS__)

static inline bool compiles(const Finding *finding)
{
    return finding && !finding->obstacle;
}

// explainer.c

void index_forecasts(Explainer *e);
Place place_at(const Explainer *e, PlaceKind kind, Span span);
const Signature *signature_at(const Explainer *e, Place place, int n);
const Finding *finding_at(Explainer *e, Place place, int n);
// "line 3", with the file if that is not the one of `here`.
const char *line_of(Explainer *e, Span span, Span here);
void remark_obstacle(Explainer *e, Span span, const char *category, const Finding *finding);
void remark_vectors(Explainer *e, Span span, const Finding *finding);

// explain_fusion.c

// Whether any forecast at the place becomes a fused kernel.
bool is_fused(Explainer *e, PlaceKind kind, Span span);
// Each returns the fusion that takes in the code, or NULL.
const Fusion *explain_fused_statement(Explainer *e, const Stmt *stmt);
const Fusion *explain_fused_expression(Explainer *e, const Expr *expr);

#endif
