// The facts of a frame's variables at one point, and the globals that functions see.
#include "infer/inference.h"

#include <string.h>

// States are recycled, in sizes that are powers of two, since every branch needs one.
static int size_class(const Frame *frame)
{
    int size = 0;
    while (1 << size < frame->slot_count)
        size++;
    return size;
}

State *state_dead(Frame *frame)
{
    int size = size_class(frame);
    State *state = frame->in->spare_states[size];
    if (state)
        frame->in->spare_states[size] = state->next_spare;
    else
        state = arena_alloc(frame->in->arena, 1, sizeof(State) + (sizeof(Fact *) << size));
    state->live = false;
    return state;
}

void state_release(Frame *frame, State *state)
{
    State **spares = &frame->in->spare_states[size_class(frame)];
    state->next_spare = *spares;
    *spares = state;
}

void state_assign(const Frame *frame, State *to, const State *from)
{
    to->live = from->live;
    if (from->live)
        memcpy((void *)to->slots, (const void *)from->slots, frame->slot_count * sizeof(Fact *));
}

State *state_copy(Frame *frame, const State *state)
{
    State *copy = state_dead(frame);
    state_assign(frame, copy, state);
    return copy;
}

bool state_merge(Frame *frame, State *into, const State *from)
{
    if (!from->live)
        return false;
    if (!into->live) {
        state_assign(frame, into, from);
        return true;
    }
    bool grew = false;
    for (int slot = 0; slot < frame->slot_count; slot++) {
        if (into->slots[slot] == from->slots[slot])
            continue;
        const Fact *joined = fact_join(frame->in, into->slots[slot], from->slots[slot]);
        grew = grew || joined != into->slots[slot];
        into->slots[slot] = joined;
    }
    return grew;
}

void state_leave(Frame *frame, State *destination)
{
    state_merge(frame, destination, frame->state);
    frame->state->live = false;
}

void state_finish(Frame *frame, State *other)
{
    state_merge(frame, frame->state, other);
    state_release(frame, other);
}

int frame_slot(const Frame *frame, const Variable *variable)
{
    int locals = frame->function->locals.count;
    int captures = frame->function->captures.count;
    switch (variable->storage) {
    case STORAGE_LOCAL:
        return variable->slot;
    case STORAGE_CAPTURE:
        return locals + variable->slot;
    case STORAGE_GLOBAL:
        break;
    }
    return frame->instance->top_level ? locals + captures + variable->slot : NO_SLOT;
}

const Fact *variable_fact(Frame *frame, const Variable *variable)
{
    Inference *in = frame->in;
    int slot = frame_slot(frame, variable);
    const Fact *own = slot == NO_SLOT ? in->none : frame->state->slots[slot];
    if (variable->storage != STORAGE_GLOBAL || !fact_has(own, FACT_NONE))
        return own;
    Global *global = &in->globals[variable->slot];
    if (global->owner == frame->instance)
        return own;
    readers_add(frame, &global->readers);
    return fact_join(in, fact_without(in, own, FACT_NONE), global->fact);
}

void variable_set(Frame *frame, const Variable *variable, const Fact *fact)
{
    int slot = frame_slot(frame, variable);
    if (slot == NO_SLOT || !frame->state->live)
        return;
    frame->state->slots[slot] = fact;
    if (frame->on_error)
        frame->on_error->slots[slot] = fact_join(frame->in, frame->on_error->slots[slot], fact);
}

void globals_publish(Frame *frame)
{
    Inference *in = frame->in;
    if (!frame->instance->top_level || !frame->state->live)
        return;
    const VariableList *variables = &in->program->globals;
    const Fact *const *slots = frame->state->slots + frame->slot_count - variables->count;
    for (int slot = 0; slot < variables->count; slot++) {
        Global *global = &in->globals[slot];
        const Fact *fact = slots[slot];
        if (fact == global->latest || (fact == in->none && global->owner != frame->instance))
            continue;
        global->latest = fact;
        // Without a fallback, reading it unassigned fails, so that case yields nothing.
        if (!variables->items[slot]->fallback)
            fact = fact_without(in, fact, FACT_NONE);
        const Fact *joined = fact_join(in, global->fact, fact);
        if (joined != global->fact) {
            global->fact = joined;
            readers_wake(in, &global->readers);
        }
    }
}
