// Kernel IR: what the simplifier folds and leaves alone, and what the verifier refuses.
#include "suite.h"

#include "kernel/build.h"
#include "passes/passes.h"

#include <math.h>

static Arena arena;
static Kernel *k;
static Construct body;
// Values that are not known until the kernel runs.
static Node *i, *j, *x, *truth;

static Node *position(int axis)
{
    return node_pure(k, (Node){.kind = NODE_POSITION, .elem = ELEM_I32, .index = axis});
}

static void open_kernel(void)
{
    k = kernel_new(&arena, "test");
    k->rank = 2;
    body = construct_open(k, NODE_REGION, NULL);
    k->body = body.node;
    i = position(0);
    j = position(1);
    x = node_convert(k, i, ELEM_F32);
    truth = node_binary(k, OP_LT, i, j);
}

static void free_kernel(void)
{
    arena_free(&arena);
}

static Node *single(double real)
{
    return node_real(k, ELEM_F32, real);
}

static bool is_op_on(const Node *node, Op op, const Node *first)
{
    return node->kind == NODE_OP && node->op == op && node->operands[0] == first;
}

START_TEST(equal_nodes_are_shared)
{
    enum { MANY = 2000 }; // The set grows several times.
    Node *first = node_with(k, OP_MUL, i, 2);
    for (int n = 3; n < MANY; n++)
        node_with(k, OP_MUL, i, n);
    ck_assert_ptr_eq(node_binary(k, OP_MUL, node_int(k, 2), i), first);
    ck_assert_ptr_ne(node_with(k, OP_MUL, j, 2), first);
    ck_assert_ptr_ne(node_whole(k, ELEM_I64, 2), node_int(k, 2));
    ck_assert_ptr_ne(single(-0.0), single(0));
}
END_TEST

START_TEST(constants_fold_in_their_own_type)
{
    ck_assert_ptr_eq(node_with(k, OP_ADD, node_int(k, INT32_MAX), 1), node_int(k, INT32_MIN));
    ck_assert_ptr_eq(node_with(k, OP_ADD, single(0x1p24), 1), single(0x1p24));
    ck_assert(node_is(node_with(k, OP_ADD, node_real(k, ELEM_F64, 0x1p24), 1), 0x1000001));
    ck_assert_ptr_eq(node_with(k, OP_LT, node_whole(k, ELEM_U32, -1), 1), node_bool(k, false));
    ck_assert_ptr_eq(node_binary(k, OP_EQ, single(NAN), single(NAN)), node_bool(k, false));
    Node *wide = node_whole(k, ELEM_I64, 0x100000005);
    ck_assert_ptr_eq(node_convert(k, wide, ELEM_I32), node_int(k, 5));
    // Rounding the product first would give 0.
    Node *fused = node_fma(k, single(1 + 0x1p-13), single(1 - 0x1p-13), single(-1));
    ck_assert_ptr_eq(fused, single(-0x1p-26));
}
END_TEST

START_TEST(integer_sums_keep_their_constant_outermost)
{
    Node *before = node_with(k, OP_SUB, i, 1), *after = node_with(k, OP_ADD, i, 1);
    Node *both = node_binary(k, OP_ADD, i, j);
    ck_assert_ptr_eq(node_binary(k, OP_SUB, after, before), node_int(k, 2));
    ck_assert_ptr_eq(node_with(k, OP_ADD, before, 1), i);
    ck_assert_ptr_eq(node_binary(k, OP_ADD, after, j), node_with(k, OP_ADD, both, 1));
    ck_assert_ptr_eq(node_binary(k, OP_SUB, both, i), j);
    ck_assert_ptr_eq(node_binary(k, OP_SUB, both, j), i);
    ck_assert_ptr_eq(node_with(k, OP_MUL, after, 3),
                     node_with(k, OP_ADD, node_with(k, OP_MUL, i, 3), 3));
    // The sum may wrap.
    ck_assert(is_op_on(node_binary(k, OP_GT, after, i), OP_GT, after));
}
END_TEST

START_TEST(reals_fold_only_where_every_bit_is_kept)
{
    ck_assert_ptr_eq(node_with(k, OP_MUL, x, 1), x);
    ck_assert_ptr_eq(node_with(k, OP_DIV, x, 4), node_binary(k, OP_MUL, x, single(0.25)));
    ck_assert(is_op_on(node_with(k, OP_DIV, x, 3), OP_DIV, x));
    ck_assert(is_op_on(node_binary(k, OP_DIV, x, single(0x1p-140)), OP_DIV, x));
    // These differ for -0 or NaN.
    ck_assert(is_op_on(node_with(k, OP_ADD, x, 0), OP_ADD, x));
    ck_assert(is_op_on(node_with(k, OP_MUL, x, 0), OP_MUL, x));
    ck_assert(is_op_on(node_binary(k, OP_SUB, x, x), OP_SUB, x));
    ck_assert(is_op_on(node_binary(k, OP_EQ, x, x), OP_EQ, x));
}
END_TEST

START_TEST(only_lossless_round_trips_vanish)
{
    ck_assert_ptr_eq(node_convert(k, node_convert(k, i, ELEM_I64), ELEM_I32), i);
    ck_assert_ptr_eq(node_convert(k, node_convert(k, x, ELEM_F64), ELEM_F32), x);
    ck_assert_ptr_eq(node_convert(k, node_convert(k, truth, ELEM_I32), ELEM_BOOL), truth);
    ck_assert_ptr_ne(node_convert(k, x, ELEM_I32), i);
    Node *precise = node_convert(k, i, ELEM_F64);
    ck_assert_ptr_ne(node_convert(k, node_convert(k, precise, ELEM_F32), ELEM_F64), precise);
}
END_TEST

START_TEST(choices_and_logic_fold)
{
    Node *opposite = node_unary(k, OP_NOT, truth);
    ck_assert_ptr_eq(node_unary(k, OP_NOT, opposite), truth);
    ck_assert_ptr_eq(node_select(k, opposite, i, j), node_select(k, truth, j, i));
    ck_assert_ptr_eq(node_select(k, node_bool(k, false), i, j), j);
    ck_assert_ptr_eq(node_select(k, truth, i, i), i);
    ck_assert_ptr_eq(node_select(k, truth, node_bool(k, false), node_bool(k, true)), opposite);
    ck_assert_ptr_eq(node_binary(k, OP_AND, truth, node_bool(k, true)), truth);
    ck_assert_ptr_eq(node_binary(k, OP_OR, truth, node_bool(k, true)), node_bool(k, true));
}
END_TEST

static Node *in_range(Node *index, int extent)
{
    return node_pure(
        k, (Node){.kind = NODE_IN_RANGE, .elem = ELEM_BOOL, OPERANDS(index, node_int(k, extent))});
}

static Node *bounded(int low, int high)
{
    Node *least = node_int(k, low), *most = node_int(k, high);
    return node_pure(k, (Node){.kind = NODE_BOUNDED, .elem = ELEM_I32, OPERANDS(i, least, most)});
}

START_TEST(a_range_test_goes_only_when_it_is_decided)
{
    ck_assert(node_is(in_range(node_int(k, 7), 8), 1));
    ck_assert(node_is(in_range(node_int(k, 8), 8), 0));
    ck_assert(node_is(in_range(node_int(k, -1), 8), 0));
    ck_assert(node_is(in_range(bounded(0, 7), 8), 1));
    ck_assert_int_eq(in_range(bounded(0, 8), 8)->kind, NODE_IN_RANGE);
    ck_assert_int_eq(in_range(bounded(-1, 7), 8)->kind, NODE_IN_RANGE);
}
END_TEST

static Node *add_access(NodeKind kind, Node *value)
{
    Node *base = node_tile_member(k, 0, ELEM_U64);
    Node *offset = node_offset(k, node_whole(k, ELEM_I64, 0), node_int(k, 0), i);
    Node *operands[] = {base, offset, truth, value};
    return node_pinned(k, (Node){.kind = kind,
                                 .elem = ELEM_F32,
                                 .stored = ELEM_F32,
                                 .operands = operands,
                                 .count = value ? 4 : 3});
}

// Parts of `if (truth) y = a[i] * x else y = x end; a[i] = y`. Each test breaks one thing in it.
static Node *branch, *product, *leave, *phi, *store;

static void build_sound_kernel(void)
{
    open_kernel();
    Construct region = construct_open(k, NODE_REGION, NULL);
    Construct arm = construct_open(k, NODE_IF, truth);
    product = node_binary(k, OP_MUL, add_access(NODE_LOAD, NULL), x);
    build_break(k, region.node);
    construct_close(k, &arm);
    build_break(k, region.node);
    construct_close(k, &region);
    phi = region_merge(k, &region, (Node *[]){product, x});
    store = add_access(NODE_STORE, phi);
    build_break(k, body.node);
    branch = arm.node;
    leave = body.node->breaks.items[0];
    schedule_kernel(k);
    ck_assert_pstr_eq(kernel_verify(k), NULL);
}

static void expect_fault(const Node *culprit, const char *problem)
{
    const char *name = node_name(culprit->kind);
    ck_assert_pstr_eq(kernel_verify(k),
                      arena_format(&arena, "%s %%%d %s", name, culprit->id, problem));
}

START_TEST(a_value_does_not_outlive_its_branch)
{
    store->operands[ACCESS_VALUE] = product;
    expect_fault(store, "uses a value that is not in scope");
}
END_TEST

START_TEST(a_value_is_not_used_before_it_is_made)
{
    product->operands[1] = phi;
    expect_fault(product, "uses a value that is not in scope");
}
END_TEST

START_TEST(a_phi_takes_each_value_from_its_own_edge)
{
    phi->operands[1] = product;
    expect_fault(phi, "uses a value that is not in scope");
}
END_TEST

START_TEST(a_phi_has_a_value_for_each_edge)
{
    phi->count--;
    expect_fault(phi, "does not match its edges");
}
END_TEST

START_TEST(a_missing_operand_is_a_fault)
{
    product->operands[1] = NULL;
    expect_fault(product, "uses a value that is not in scope");
}
END_TEST

START_TEST(operands_have_the_right_types)
{
    Node *user = (Node *[]){product, branch, store, store, store}[_i];
    user->operands[(int[]){1, 0, ACCESS_BASE, ACCESS_OFFSET, ACCESS_GUARD}[_i]] = i;
    expect_fault(user, "has operands of the wrong type");
}
END_TEST

START_TEST(a_body_does_not_fall_through)
{
    Node *construct = _i ? branch : k->body;
    construct->order.count--;
    expect_fault(construct, "falls through");
}
END_TEST

START_TEST(nothing_follows_a_break)
{
    LIST_PUSH(&arena, &k->body->order, store);
    expect_fault(k->body, "has code after its end");
}
END_TEST

START_TEST(a_break_is_inside_its_region)
{
    leave->owner = phi->owner;
    expect_fault(leave, "is outside its region");
}
END_TEST

Suite *test_suite(void)
{
    TCase *simplifier = tcase_create("simplifier");
    tcase_add_checked_fixture(simplifier, open_kernel, free_kernel);
    tcase_add_test(simplifier, equal_nodes_are_shared);
    tcase_add_test(simplifier, constants_fold_in_their_own_type);
    tcase_add_test(simplifier, integer_sums_keep_their_constant_outermost);
    tcase_add_test(simplifier, reals_fold_only_where_every_bit_is_kept);
    tcase_add_test(simplifier, only_lossless_round_trips_vanish);
    tcase_add_test(simplifier, choices_and_logic_fold);
    tcase_add_test(simplifier, a_range_test_goes_only_when_it_is_decided);

    TCase *verifier = tcase_create("verifier");
    tcase_add_checked_fixture(verifier, build_sound_kernel, free_kernel);
    tcase_add_test(verifier, a_value_does_not_outlive_its_branch);
    tcase_add_test(verifier, a_value_is_not_used_before_it_is_made);
    tcase_add_test(verifier, a_phi_takes_each_value_from_its_own_edge);
    tcase_add_test(verifier, a_phi_has_a_value_for_each_edge);
    tcase_add_test(verifier, a_missing_operand_is_a_fault);
    tcase_add_loop_test(verifier, operands_have_the_right_types, 0, 5);
    tcase_add_loop_test(verifier, a_body_does_not_fall_through, 0, 2);
    tcase_add_test(verifier, nothing_follows_a_break);
    tcase_add_test(verifier, a_break_is_inside_its_region);

    Suite *suite = suite_create("kernel");
    suite_add_tcase(suite, simplifier);
    suite_add_tcase(suite, verifier);
    return suite;
}
