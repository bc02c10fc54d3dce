// Copies a region through the builder, so that whatever a substitution decides is folded: dead
// branches go, regions dissolve, and phis that merge one value vanish.
#include "kernel/build.h"
#include "passes/passes.h"

// The values that one break gives a region's phis.
typedef LIST(Node **) Edges;

typedef struct {
    Kernel *kernel;
    Node **copies; // By the id of the original.
    Edges *edges;  // By the id of the original region.
    Substitution *substitute;
    void *context;
} Rebuilder;

static Node **copy_operands(Rebuilder *r, const Node *node)
{
    Node **operands = ARENA_ARRAY(r->kernel->arena, Node *, node->count);
    for (int n = 0; n < node->count; n++)
        operands[n] = r->copies[node->operands[n]->id];
    return operands;
}

static Node *copy_pure(Rebuilder *r, Node *node)
{
    Node shape = *node;
    shape.operands = copy_operands(r, node);
    Node *replacement = r->substitute ? r->substitute(node, shape.operands, r->context) : NULL;
    return replacement ? replacement : node_pure(r->kernel, shape);
}

static void copy_block(Rebuilder *r, const NodeList *nodes);

static void copy_break(Rebuilder *r, const Node *node)
{
    const NodeList *phis = &node->owner->phis;
    Node **values = ARENA_ARRAY(r->kernel->arena, Node *, phis->count);
    for (int n = 0; n < phis->count; n++) {
        if (phis->items[n]->live)
            values[n] = r->copies[phis->items[n]->operands[node->index]->id];
    }
    LIST_PUSH(r->kernel->arena, &r->edges[node->owner->id], values);
    build_break(r->kernel, r->copies[node->owner->id]);
}

static void copy_if(Rebuilder *r, const Node *node)
{
    Node *condition = r->copies[node->operands[0]->id];
    if (node_is(condition, 1)) {
        copy_block(r, &node->order);
    } else if (!node_is(condition, 0)) {
        Construct branch = construct_open(r->kernel, NODE_IF, condition);
        copy_block(r, &node->order);
        construct_close(r->kernel, &branch);
    }
}

static void copy_region(Rebuilder *r, const Node *node)
{
    Construct region = construct_open(r->kernel, NODE_REGION, NULL);
    r->copies[node->id] = region.node;
    copy_block(r, &node->order);
    construct_close(r->kernel, &region);
    const Edges *edges = &r->edges[node->id];
    Node **values = ARENA_ARRAY(r->kernel->arena, Node *, edges->count);
    for (int n = 0; n < node->phis.count && edges->count > 0; n++) {
        if (!node->phis.items[n]->live)
            continue;
        for (int edge = 0; edge < edges->count; edge++)
            values[edge] = edges->items[edge][n];
        r->copies[node->phis.items[n]->id] = region_merge(r->kernel, &region, values);
    }
}

static bool is_idle(const Node *phi)
{
    return phi->operands[1] == phi || phi->operands[1] == phi->operands[0];
}

static void copy_loop(Rebuilder *r, const Node *node)
{
    Construct loop = construct_open(r->kernel, NODE_LOOP, NULL);
    loop.node->counted = node->counted;
    for (int n = 0; n < node->phis.count; n++) {
        const Node *phi = node->phis.items[n];
        if (!phi->live)
            continue;
        Node *first = r->copies[phi->operands[0]->id];
        r->copies[phi->id] =
            is_idle(phi) ? first : build_phi(r->kernel, loop.node, (Node *[]){first, first}, 2);
    }
    copy_block(r, &node->order);
    for (int n = 0; n < node->phis.count && !block_is_closed(r->kernel); n++) {
        const Node *phi = node->phis.items[n];
        if (phi->live && !is_idle(phi))
            r->copies[phi->id]->operands[1] = r->copies[phi->operands[1]->id];
    }
    construct_close(r->kernel, &loop);
}

static Node *copy_effect(Rebuilder *r, const Node *node)
{
    Node shape = *node;
    shape.operands = copy_operands(r, node);
    if (node_is_access(node) && node_is(shape.operands[ACCESS_GUARD], 0))
        return node_whole(r->kernel, node->elem, 0);
    return node_pinned(r->kernel, shape);
}

static void copy_block(Rebuilder *r, const NodeList *nodes)
{
    for (int n = 0; n < nodes->count && !block_is_closed(r->kernel); n++) {
        Node *node = nodes->items[n];
        if (node_is_pure(node))
            r->copies[node->id] = copy_pure(r, node);
        else if (node->kind == NODE_BREAK)
            copy_break(r, node);
        else if (node->kind == NODE_IF)
            copy_if(r, node);
        else if (node->kind == NODE_REGION)
            copy_region(r, node);
        else if (node->kind == NODE_LOOP)
            copy_loop(r, node);
        else
            r->copies[node->id] = copy_effect(r, node);
    }
}

Node *rebuild_region(Kernel *k, const Node *region, Substitution *substitute, void *context)
{
    Rebuilder r = {k, ARENA_ARRAY(k->arena, Node *, k->nodes.count),
                   ARENA_ARRAY(k->arena, Edges, k->nodes.count), substitute, context};
    Construct root = construct_open(k, NODE_REGION, NULL);
    r.copies[region->id] = root.node;
    copy_block(&r, &k->prologue);
    copy_block(&r, &region->order);
    k->block = root.parent;
    return root.node;
}
