// Makes closures, and keeps the overloads of a name as a chain from the latest to the earliest.
#include "interp/machine.h"

#include <string.h>

static Status capture(Interp *in, const Capture *capture, Value *slot)
{
    if (capture->outer->kind == EXPR_VARIABLE)
        *slot = value_retain(*variable_slot(in, capture->outer->variable));
    else
        TRY(eval_value(in, capture->outer, slot));
    return separate_value(in, slot);
}

Status make_closure(Interp *in, const Function *function, Value *result)
{
    Value made;
    TRY(closure_new(in->rt, function, function->name, function->captures.count, &made));
    for (int k = 0; k < function->captures.count; k++) {
        const Capture *item = &function->captures.items[k];
        Status status = capture(in, item, &made.closure->captures[item->inner->slot]);
        if (status != STATUS_OK) {
            value_release(in->rt, made);
            return status;
        }
    }
    *result = made;
    return STATUS_OK;
}

static bool same_type(const TypeSpec *a, const TypeSpec *b)
{
    if (!a || !b)
        return a == b;
    return strcmp(spec_text(a, ELEM_F32).text, spec_text(b, ELEM_F32).text) == 0;
}

static bool same_signature(const Function *a, const Function *b)
{
    if (a == b || (a->constructs && b->constructs))
        return true;
    if (a->constructs || b->constructs || a->parameters.count != b->parameters.count)
        return false;
    for (int k = 0; k < a->parameters.count; k++) {
        const Parameter *p = &a->parameters.items[k];
        const Parameter *q = &b->parameters.items[k];
        if (p->variadic != q->variadic || p->supply != q->supply || !same_type(p->type, q->type))
            return false;
    }
    return true;
}

// Gives `head` the overloads of `chain`, less the one that it replaces. Others may hold the chain,
// so the links before that one are copied.
static Status inherit_overloads(Runtime *rt, Closure *head, Closure *chain)
{
    Closure *replaced = chain;
    while (replaced && !same_signature(replaced->code, head->code))
        replaced = replaced->overload;
    Closure *last = head;
    for (; replaced && chain != replaced; chain = chain->overload) {
        Value copy;
        TRY(closure_new(rt, chain->code, chain->name, chain->capture_count, &copy));
        for (int k = 0; k < chain->capture_count; k++)
            copy.closure->captures[k] = value_retain(chain->captures[k]);
        last->overload = copy.closure;
        last = copy.closure;
    }
    last->overload = replaced ? replaced->overload : chain;
    if (last->overload)
        value_retain(closure_value(last->overload));
    return STATUS_OK;
}

Status exec_define(Interp *in, const Stmt *stmt)
{
    Value made;
    TRY(make_closure(in, stmt->define.function, &made));
    Value *slot = variable_slot(in, stmt->define.variable);
    Status status = STATUS_OK;
    if (stmt->define.overloads && slot->kind == VALUE_CLOSURE)
        status = inherit_overloads(in->rt, made.closure, slot->closure);
    if (status == STATUS_OK)
        slot_replace(in->rt, slot, made);
    else
        value_release(in->rt, made);
    return status;
}
