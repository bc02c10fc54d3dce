// Finds the forecasts for a place in the source, examines each at most once, and words the remarks
// that kernels, loops and fused statements have in common.
#include "native/explainer.h"

#include <string.h>

static PlaceKind kind_of(const Signature *signature)
{
    if (!signature->fusion)
        return PLACE_CONTROL;
    return signature->fusion->prefix.count > 0 ? PLACE_FUSED_STATEMENTS : PLACE_FUSED_EXPRESSION;
}

void index_forecasts(Explainer *e)
{
    for (int n = 0; n < e->forecasts.count; n++) {
        const Forecast *forecast = &e->forecasts.items[n];
        for (int m = 0; m < forecast->spans.count && !forecast->is_spare; m++) {
            uint64_t key =
                word_mix(span_key(forecast->spans.items[m]), kind_of(&forecast->signature));
            Place *place = word_map_get(&e->places, key);
            if (!place) {
                place = ARENA_NEW(e->arena, Place);
                word_map_set(e->arena, &e->places, key, place);
            }
            LIST_PUSH(e->arena, &place->forecasts, n);
        }
    }
}

Place place_at(const Explainer *e, PlaceKind kind, Span span)
{
    const Place *place = word_map_get(&e->places, word_mix(span_key(span), kind));
    return place ? *place : (Place){0};
}

const Signature *signature_at(const Explainer *e, Place place, int n)
{
    return &e->forecasts.items[place.forecasts.items[n]].signature;
}

const Finding *finding_at(Explainer *e, Place place, int n)
{
    const Finding **known = &e->findings[place.forecasts.items[n]];
    if (!*known) {
        Finding finding = examine_signature(e->engine, e->arena, signature_at(e, place, n));
        *known = arena_copy(e->arena, &finding, 1, sizeof finding);
    }
    return *known;
}

const char *line_of(Explainer *e, Span span, Span here)
{
    int line = span_position(span).line;
    return span.source == here.source
               ? arena_format(e->arena, "line %d", line)
               : arena_format(e->arena, "line %d of %s", line, span.source->path);
}

void remark_obstacle(Explainer *e, Span span, const char *category, const Finding *finding)
{
    Text text = {.arena = e->arena};
    text_add(&text, finding->obstacle);
    Span at = finding->obstacle_span;
    if (at.source && !strstr(finding->obstacle, " on line ") &&
        (at.source != span.source || span_position(at).line != span_position(span).line))
        text_format(&text, " (%s)", line_of(e, at, span));
    if (finding->lacks_types)
        text_add(&text,
                 "\na run decides, from the values that it meets\n"
                 "help: annotate it, as in 'x : mat', to settle this here and in 'qso build'");
    else if (finding->advice)
        text_format(&text, "\nhelp: %s", finding->advice);
    REMARK(e, span, finding->lacks_types ? "undecided" : category, "%s", text_string(&text));
}

void remark_vectors(Explainer *e, Span span, const Finding *finding)
{
    REMARK(e, span, finding->lanes > 1 ? "vectorised" : "not vectorised", "%s", finding->vectors);
}
