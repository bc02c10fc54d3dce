// Prints scheduled kernel IR. Constants stand in place of their names.
#include "kernel/kernel.h"

#include <inttypes.h>

static const char *type_name(Elem elem)
{
    static const char *const names[] = {"bool", "i8",  "u8",  "i16", "u16", "i32",
                                        "u32",  "i64", "u64", "f32", "f64"};
    return elem <= ELEM_F64 ? names[elem] : "?";
}

static void print_operand(Text *out, const Node *node)
{
    if (node->kind != NODE_CONSTANT)
        text_format(out, " %%%d", node->id);
    else if (elem_is_real(node->elem))
        text_format(out, " %.*g", node->elem == ELEM_F32 ? 9 : 17, node->constant.real);
    else
        text_format(out, " %" PRId64, node->constant.integer);
}

static bool has_value(const Node *node)
{
    return node_is_pure(node) || node->kind == NODE_PHI || node->kind == NODE_PARAMETER ||
           node->kind == NODE_CALL_HOST || node->kind == NODE_SCAN ||
           (node_is_access(node) && node->kind != NODE_STORE);
}

static bool has_index(NodeKind kind)
{
    return kind == NODE_PEEK || kind == NODE_POSITION || kind == NODE_SCRATCH ||
           kind == NODE_RESULT || kind == NODE_ACCUMULATE || kind == NODE_RESERVE ||
           (kind >= NODE_CALL && kind <= NODE_REPORT);
}

static void print_node(Text *out, const Node *node, int depth);

static void print_list(Text *out, const NodeList *nodes, int depth)
{
    for (int n = 0; n < nodes->count; n++) {
        const Node *node = nodes->items[n];
        if (node->kind != NODE_CONSTANT && (node->kind != NODE_PHI || node->live))
            print_node(out, node, depth);
    }
}

static void print_node(Text *out, const Node *node, int depth)
{
    text_format(out, "%*s", 2 * depth, "");
    if (has_value(node))
        text_format(out, "%%%d : %s = ", node->id, type_name(node->elem));
    else if (node->kind == NODE_REGION || node->kind == NODE_CALL)
        text_format(out, "%%%d = ", node->id);
    text_add(out, node->kind == NODE_OP ? op_info(node->op)->spelling : node_name(node->kind));
    if (has_index(node->kind))
        text_format(out, "[%d]", node->index);
    if (node_is_access(node))
        text_format(out, ".%s", type_name(node->stored));
    if (access_remaps(node->mode))
        text_format(out, ".%s", access_name(node->mode));
    if (node->kind == NODE_BREAK)
        print_operand(out, node->owner);
    for (int n = 0; n < node->count; n++)
        print_operand(out, node->operands[n]);
    text_add(out, "\n");
    if (node->kind == NODE_LOOP)
        print_list(out, &node->phis, depth + 1);
    print_list(out, &node->order, depth + 1);
    if (node->kind == NODE_REGION)
        print_list(out, &node->phis, depth);
}

void kernel_print(const Kernel *kernel, Text *out)
{
    text_format(out, "kernel %s, on %d axes\n", kernel->name, kernel->rank);
    print_list(out, &kernel->prologue, 1);
    print_node(out, kernel->body, 1);
    if (kernel->interior) {
        text_add(out, "interior");
        for (int axis = 0; axis < kernel->rank; axis++) {
            text_add(out, axis ? ", from" : " from");
            print_operand(out, kernel->interior_begin[axis]);
            text_add(out, " below");
            print_operand(out, kernel->interior_end[axis]);
        }
        text_add(out, "\n");
        print_node(out, kernel->interior, 1);
    }
    for (int n = 0; n < kernel->subroutines.count; n++) {
        const Subroutine *subroutine = kernel->subroutines.items[n];
        text_format(out, "subroutine %d, %s\n", n, subroutine->name);
        print_list(out, &subroutine->parameters, 1);
        print_node(out, subroutine->body, 1);
    }
}
