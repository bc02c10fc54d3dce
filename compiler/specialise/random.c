// rand_at and randn_at, in the steps of builtins/random.h.
#include "specialise/lowering.h"

#include "builtins/random.h"
#include "schedule/tile.h"

#include <math.h>

enum { MAX_KEYS = 16 };

typedef struct {
    Node *low, *high;
} Bits;

static Bits threefry_of(Kernel *k, Bits key, Bits counter)
{
    Node *keys[] = {
        key.low, key.high,
        node_with(k, OP_BIT_XOR, node_binary(k, OP_BIT_XOR, key.low, key.high), THREEFRY_PARITY)};
    Node *x = node_binary(k, OP_ADD, counter.low, keys[0]);
    Node *y = node_binary(k, OP_ADD, counter.high, keys[1]);
    for (int round = 0; round < THREEFRY_ROUNDS; round++) {
        int rotation = threefry_rotation(round);
        x = node_binary(k, OP_ADD, x, y);
        y = node_binary(k, OP_BIT_OR, node_with(k, OP_SHL, y, rotation),
                        node_with(k, OP_SHR, y, 32 - rotation));
        y = node_binary(k, OP_BIT_XOR, y, x);
        if (round % 4 == 3) {
            int injection = round / 4 + 1;
            x = node_binary(k, OP_ADD, x, keys[injection % 3]);
            y = node_binary(k, OP_ADD, y,
                            node_with(k, OP_ADD, keys[(injection + 1) % 3], injection));
        }
    }
    return (Bits){x, y};
}

// The high bits of a word, plus `bias`, times a power of two.
static Node *fraction(Kernel *k, Node *word, int dropped, int bias, Elem elem, int exponent)
{
    Node *kept =
        node_with(k, OP_ADD, node_convert(k, node_with(k, OP_SHR, word, dropped), ELEM_I32), bias);
    return node_binary(k, OP_MUL, node_convert(k, kept, elem),
                       node_real(k, elem, ldexp(1, exponent)));
}

static NodeList gather_keys(Lowering *lw, const OperandList *args)
{
    NodeList keys = {0};
    for (int n = 0; n < args->count; n++) {
        const Sym *sym = args->items[n].sym;
        const Sym *list = is_array(sym) ? as_small(lw, sym) : NULL;
        if ((!list && !is_number(sym)) || elem_is_complex(sym->elem))
            give_up(lw, "the keys of this random number are not a known count of real numbers");
        for (int m = 0; m < (list ? list->member_count : 1); m++) {
            const Sym *key = list ? list->members[m] : sym;
            Narrowing how = elem_is_integer(key->elem) ? NARROW_WRAP : NARROW_SATURATE;
            LIST_PUSH(lw->arena, &keys,
                      node_convert(lw->k, number_to(lw, key, ELEM_I32, how)->nodes[0], ELEM_U32));
        }
    }
    if (keys.count > MAX_KEYS)
        fail(lw, "a random number takes at most %d keys", MAX_KEYS);
    if (keys.count % 2)
        LIST_PUSH(lw->arena, &keys, node_whole(lw->k, ELEM_U32, keys.count));
    return keys;
}

const Sym *random_at(Lowering *lw, const OperandList *args, bool normal)
{
    Kernel *k = lw->k;
    Elem elem = lw->scalar;
    NodeList keys = gather_keys(lw, args);
    Bits bits = {node_tile_member(k, offsetof(Tile, seed), ELEM_U32),
                 node_tile_member(k, offsetof(Tile, seed) + sizeof(uint32_t), ELEM_U32)};
    for (int n = 0; n < keys.count; n += 2)
        bits = threefry_of(k, bits, (Bits){keys.items[n], keys.items[n + 1]});
    if (!normal && elem == ELEM_F32)
        return sym_of(lw, fraction(k, bits.low, 8, 0, elem, -24));
    if (!normal)
        return sym_of(lw, node_binary(k, OP_ADD, fraction(k, bits.low, 5, 0, elem, -27),
                                      fraction(k, bits.high, 6, 0, elem, -53)));
    Node *logarithm = node_unary(k, OP_LOG, fraction(k, bits.low, 8, 1, elem, -24));
    Node *radius = node_unary(k, OP_SQRT, node_with(k, OP_MUL, logarithm, -2));
    Node *angle = node_binary(k, OP_MUL, node_real(k, elem, 2 * M_PI),
                              fraction(k, bits.high, 8, 0, elem, -24));
    return sym_of(lw, node_binary(k, OP_MUL, radius, node_unary(k, OP_COS, angle)));
}
