// Errors of the rewriter, the limits that stop endless rewriting, and remarks for `qso explain`.
#include "base/text.h"
#include "ir/print.h"
#include "rewrite/rewriter.h"
#include "syntax/parse.h"

enum {
    // For the rewrites that follow from one expression.
    MAX_LINEAGE = 1000,
    MAX_NODES = 250000,
    // Later passes recurse over the result, as this one does.
    MAX_HEIGHT = MAX_TREE_HEIGHT + 500,
    MAX_STACK_BYTES = 5 << 20,
    MAX_NAMED_RULES = 12,
    MAX_REMARK_NODES = 200,
};

Expr *rewrite_error(Rewriter *r, Span span, const char *message, const char *help)
{
    if (!r->failed) {
        diag_report(r->batch->diags, SEVERITY_ERROR, span, "%s", message);
        if (help)
            diag_help(r->batch->diags, "%s", help);
    }
    r->failed = true;
    return expr_fail(r->arena, span, "this expression is invalid", NULL);
}

void start_lineage(Rewriter *r, const Lineage *lineage, Span span)
{
    if (!lineage->outer) {
        r->origin = span;
        r->nodes_made = 0;
    }
    r->lineage = lineage;
}

static int position_in(const ReductionList *rules, const Reduction *rule)
{
    int position = 0;
    while (position < rules->count && rules->items[position] != rule)
        position++;
    return position;
}

// The rules that occur more than once in the lineage or, if none does, all of it; outermost last.
static ReductionList culprits(Rewriter *r)
{
    ReductionList seen = {0};
    ReductionList repeated = {0};
    for (const Lineage *lineage = r->lineage; lineage; lineage = lineage->outer) {
        ReductionList *list = position_in(&seen, lineage->rule) == seen.count ? &seen : &repeated;
        if (position_in(list, lineage->rule) == list->count)
            LIST_PUSH(r->scratch, list, lineage->rule);
    }
    return repeated.count > 0 ? repeated : seen;
}

static void report_endless(Rewriter *r)
{
    ReductionList rules = culprits(r);
    ReductionList named = {0};
    const ReductionList *declared = &r->site.module->rules;
    Text names = {.arena = r->scratch};
    for (int i = 0; i < declared->count && named.count < MAX_NAMED_RULES; i++) {
        const Reduction *rule = declared->items[i];
        if (position_in(&rules, rule) == rules.count)
            continue;
        text_add(&names, named.count > 0 ? ", '" : "'");
        print_expr(&names, r->batch->program, rule->pattern);
        text_add(&names, " = ");
        print_expr(&names, r->batch->program, rule->replacement);
        if (rule->guard) {
            text_add(&names, " where ");
            print_expr(&names, r->batch->program, rule->guard);
        }
        text_format(&names, "' (line %d)", span_position(rule->span).line);
        LIST_PUSH(r->scratch, &named, rule);
    }
    rewrite_error(r, r->origin,
                  arena_format(r->scratch,
                               "rewriting this does not end: it cycles or grows through the "
                               "reduction rule%s %s",
                               named.count == 1 ? "" : "s", text_string(&names)),
                  "a replacement is rewritten again, so it must be simpler than its pattern, or a "
                  "type or a 'where' must stop the rule");
    for (int i = 0; i < named.count; i++)
        diag_report(r->batch->diags, SEVERITY_NOTE, named.items[i]->span, "this rule takes part");
}

bool within_limits(Rewriter *r, const Expr *expr)
{
    bool too_deep = note_of(r, expr)->height > MAX_HEIGHT ||
                    r->stack_start - (uintptr_t)__builtin_frame_address(0) > MAX_STACK_BYTES;
    if (r->failed)
        return false;
    if (r->lineage && (too_deep || r->lineage->depth > MAX_LINEAGE || r->nodes_made > MAX_NODES))
        report_endless(r);
    else if (too_deep)
        rewrite_error(r, expr->span, "this expression is nested too deeply to be rewritten",
                      "give some of its parts names");
    return !r->failed;
}

const char *expr_text(Rewriter *r, const Expr *expr)
{
    const Expr *whole = expand_tree(r, expr, MAX_REMARK_NODES);
    if (!whole)
        return "(a large expression)";
    Text text = {.arena = r->scratch};
    print_expr(&text, r->batch->program, whole);
    return text_string(&text);
}

void remark_rewrite(Rewriter *r, const Match *match, const Expr *after, const Expr *condition)
{
    Remarks *remarks = r->batch->options->remarks;
    if (!remarks)
        return;
    Span rule = match->entry->rule->span;
    remarks_add(r->arena, remarks, match->subject->span, "rewritten",
                "by the rule at %s:%d\n%s  =>  %s%s%s", rule.source->path, span_position(rule).line,
                expr_text(r, match->subject), expr_text(r, after),
                condition ? "\nif, at run time, " : "", condition ? expr_text(r, condition) : "");
}

void remark_result(Rewriter *r, const char *category, Span span, const Expr *result)
{
    Remarks *remarks = r->batch->options->remarks;
    if (remarks)
        remarks_add(r->arena, remarks, span, category, "%s", expr_text(r, result));
}
