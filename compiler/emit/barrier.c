// Barriers. Each vector of positions is a coroutine: at a barrier it saves what is live and yields,
// and the block runs in rounds until all have finished. So a barrier may stand in any loop.
#include "emit/emitter.h"

typedef struct {
    Lifetime *lifetimes;
    int clock;
} Timeline;

static void use_edge(Timeline *t, const Node *owner, int edge)
{
    for (int n = 0; n < owner->phis.count; n++) {
        if (owner->phis.items[n]->live)
            t->lifetimes[owner->phis.items[n]->operands[edge]->id].last_use = t->clock;
    }
}

static void measure(Timeline *t, const Node *node)
{
    t->lifetimes[node->id].defined = ++t->clock;
    for (int n = 0; n < node->count; n++)
        t->lifetimes[node->operands[n]->id].last_use = t->clock;
    // An access may use the parts of its offset.
    for (int n = 0; node_is_access(node) && n < node->operands[ACCESS_OFFSET]->count; n++)
        t->lifetimes[node->operands[ACCESS_OFFSET]->operands[n]->id].last_use = t->clock;
    for (int n = 0; n < node->phis.count; n++)
        t->lifetimes[node->phis.items[n]->id].defined = t->clock;
    if (node->kind == NODE_BREAK)
        use_edge(t, node->owner, node->index);
    if (node->kind == NODE_LOOP)
        use_edge(t, node, 0);
    for (int n = 0; n < node->order.count; n++)
        measure(t, node->order.items[n]);
    t->clock++;
    if (node->kind == NODE_LOOP)
        use_edge(t, node, 1);
}

void measure_lifetimes(Emitter *e, const Node *body)
{
    e->lifetimes = ARENA_ARRAY(e->arena, Lifetime, e->kernel->nodes.count);
    measure(&(Timeline){e->lifetimes, 0}, body);
}

static bool survives(const Emitter *e, const Node *value, const Node *barrier)
{
    if (!value)
        return true;
    const Lifetime *life = &e->lifetimes[value->id];
    // A value from outside a loop is needed again by each iteration that uses it.
    for (int n = 0; n < e->loops.count; n++) {
        int loop_start = e->lifetimes[e->loops.items[n]->id].defined;
        if (loop_start > life->defined)
            return life->last_use > loop_start;
    }
    return life->last_use > e->lifetimes[barrier->id].defined;
}

static void copy_state(Emitter *e, const Node *barrier, const char *direction)
{
    int kept = 0;
    for (int n = 0; n < e->scope.count; n++) {
        if (survives(e, e->scope.items[n].value, barrier))
            emit_line(e, "%s(%d, %s);", direction, ++kept, e->scope.items[n].name);
    }
    if (kept > e->state_vectors)
        e->state_vectors = kept;
}

// Another position may have moved a shared array by asking for more of it.
static void reload_scratch(Node *node, void *context)
{
    Emitter *e = context;
    if (node->kind == NODE_RESERVE)
        emit_line(e, "scratch%d = (u64)tile->scratch[%s].data;", node->index,
                  scratch_slot(e, node));
}

void emit_barrier(Emitter *e, const Node *barrier)
{
    int number = ++e->barrier_count;
    copy_state(e, barrier, "SAVE");
    emit_line(e, "*(int *)state = %d;", number);
    emit_line(e, "paused = 1;");
    emit_line(e, "goto %s;", e->finish);
    emit_line(e, "resume%d:;", number);
    emit_line(e, "*(int *)state = 0;");
    copy_state(e, barrier, "RESTORE");
    kernel_walk(e->kernel->body, reload_scratch, e);
    text_format(&e->resumptions, " case %d: goto resume%d;", number, number);
}
