// Hands values from compiled host code back to the interpreter, as words that an Export describes.
#include "specialise/lowering.h"

#include "schedule/tile.h"

void store_output(Lowering *lw, int word, Node *value, Node *guard)
{
    Kernel *k = lw->k;
    Node *outputs = node_tile_member(k, offsetof(Tile, outputs), ELEM_U64);
    Elem stored = value->elem == ELEM_BOOL ? ELEM_I32 : value->elem;
    // A narrow value fills the first half of its word, so that lanes need not be 64 bits wide.
    Node *offset = node_whole(k, ELEM_I64, (int64_t)word * (8 / (int64_t)elem_size(stored)));
    node_pinned(k, (Node){.kind = NODE_STORE,
                          .elem = stored,
                          .stored = stored,
                          OPERANDS(outputs, offset, guard, node_convert(k, value, stored))});
}

static void add_word(Lowering *lw, Node *value, Node *guard)
{
    store_output(lw, lw->contract.output_words++, value, guard);
}

static void add_number(Lowering *lw, const Sym *number, Node *guard)
{
    for (int part = 0; part <= elem_is_complex(number->elem); part++)
        add_word(lw, number->nodes[part], guard);
    if (number->kind != SYM_MIXED)
        return;
    lw->contract.output_words--;
    add_number(lw, number->members[0], node_binary(lw->k, OP_AND, guard, number->nodes[1]));
}

static void add_array(Lowering *lw, Export *export, const Sym *array, Node *guard)
{
    if (array->kind == SYM_SMALL) {
        export->kind = EXPORT_SMALL;
        for (int axis = 0; axis < array->rank; axis++)
            export->extents[axis] = array->extents[axis + (array->rank == 1)]->constant.integer;
        for (int n = 0; n < array->member_count; n++)
            add_number(lw, number_to(lw, array->members[n], array->elem, NARROW_SATURATE), guard);
    } else if (array->space == SPACE_PRIVATE) {
        lw->k->one_lane = true;
        export->kind = EXPORT_SCRATCH;
        export->source = array->nodes[0]->index;
        for (int axis = 0; axis < array->rank; axis++)
            add_word(lw, array->extents[axis + (array->rank == 1)], guard);
    } else if (array->space == SPACE_GLOBAL && array->array != NO_ARRAY &&
               array->elem == array->stored) {
        export->kind = EXPORT_INPUT;
        export->source = array->array;
    } else {
        give_up(lw, "it leaves behind an array that it cannot hand back");
    }
    if (is_local_array(array))
        note_export(lw, array);
}

void export_value(Lowering *lw, int destination, const char *name, const Sym *value, Node *guard)
{
    Kernel *k = lw->k;
    if (value->kind == SYM_NONE)
        return;
    if (value->kind == SYM_MAYBE) {
        guard = node_binary(k, OP_AND, guard, value->nodes[0]);
        value = value->members[0];
    }
    value = force(lw, value);
    if (!is_numeric(value))
        give_up(lw, "'%s' is used afterwards, and %s", name,
                value->kind == SYM_OPAQUE ? value->text : "is not a number or an array");
    Export export = {.destination = destination,
                     .word = lw->contract.output_words,
                     .rank = value->rank,
                     .mode = value->mode,
                     .loose = value->loose};
    add_word(lw, type_code(lw, value), guard);
    if (is_array(value))
        add_array(lw, &export, value, guard);
    else
        add_number(lw, value, guard);
    LIST_PUSH(lw->arena, &lw->contract.exports, export);
}
