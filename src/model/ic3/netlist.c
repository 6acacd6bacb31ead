#include "model/ic3/netlist.h"

#include "base/buckets.h"

#include <glib.h>

enum { MAX_OPERANDS = 16, MAX_CUBES = 17, MAX_PRODUCTS = 48, PASSES = 2 };

/* The operands that must be true (low half) and false (high half). */
typedef uint32_t cube;

/* `cubes[v]` covers the cases in which the gate has the value v. */
struct gate {
    uint8_t operand_count, cube_count[2];
    bool kept, is_root;
    uint32_t operands[MAX_OPERANDS];
    cube cubes[2][MAX_CUBES];
};

struct builder {
    const struct aig *aig;
    uint32_t *gate_of; /* by node; 0 for none */
    VEC(struct gate) gates, rewritten;
};

static struct gate *gate_at(const struct builder *builder, uint32_t node)
{
    return &builder->gates.items[builder->gate_of[node]];
}

static cube opposite(cube c)
{
    return c << 16 | c >> 16;
}

/* Returns the operand's place in the gate, adding it if need be, or -1 if there is no room. */
static int place_of(struct gate *gate, uint32_t node)
{
    for (int i = 0; i < gate->operand_count; i++)
        if (gate->operands[i] == node)
            return i;
    if (gate->operand_count == MAX_OPERANDS)
        return -1;
    gate->operands[gate->operand_count] = node;
    return gate->operand_count++;
}

static cube cube_of(struct gate *gate, aig_lit a)
{
    return 1U << (place_of(gate, a >> 1) + (a & 1 ? 16 : 0));
}

static struct gate plain_gate(const struct aig *aig, uint32_t node)
{
    struct gate gate = {.kept = true};
    aig_lit parts[3];
    if (aig_match_ite(aig, node, parts) && parts[0] >> 1 != parts[1] >> 1 &&
        parts[0] >> 1 != parts[2] >> 1) {
        for (aig_lit value = 0; value < 2; value++)
            for (aig_lit branch = 0; branch < 2; branch++) {
                cube selected = cube_of(&gate, parts[0] ^ branch);
                gate.cubes[value][gate.cube_count[value]++] =
                    selected | cube_of(&gate, parts[1 + branch] ^ value ^ 1);
            }
        return gate;
    }
    cube left = cube_of(&gate, aig->nodes.items[node].left);
    cube right = cube_of(&gate, aig->nodes.items[node].right);
    gate.cubes[1][gate.cube_count[1]++] = left | right;
    gate.cubes[0][gate.cube_count[0]++] = opposite(left);
    gate.cubes[0][gate.cube_count[0]++] = opposite(right);
    return gate;
}

/* Whether cube number `at` is covered by the consensus of two others. */
static bool is_consensus(const cube *cubes, int count, int at)
{
    cube needs = 0;
    for (int i = 0; i < count; i++) {
        cube extra = cubes[i] & ~cubes[at];
        if (i != at && !(extra & (extra - 1)))
            needs |= extra;
    }
    return needs & opposite(needs);
}

/* Shortens and drops cubes without changing what they cover. Returns how many are left. */
static int tidy(cube *cubes, int count)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < count; i++)
            for (int j = 0; j < count; j++) {
                cube extra = cubes[j] & ~cubes[i];
                if (i == j || extra & (extra - 1))
                    continue;
                if (!extra) {
                    cubes[i--] = cubes[--count];
                    break;
                }
                if (cubes[i] & opposite(extra)) {
                    cubes[i] &= ~opposite(extra);
                    changed = true;
                }
            }
    }
    for (int i = count - 1; i >= 0 && count > 2; i--)
        if (is_consensus(cubes, count, i))
            cubes[i] = cubes[--count];
    return count;
}

static cube renumber(cube c, const int *places)
{
    cube out = 0;
    for (; c; c &= c - 1)
        out |= 1U << (places[__builtin_ctz(c) % 16] + (__builtin_ctz(c) & 16));
    return out;
}

/* Writes `reader` with the gate of `node` merged in. Returns false if that grows too large. */
static bool substitute(const struct gate *reader, uint32_t node, const struct gate *inner,
                       struct gate *out)
{
    int outer_places[MAX_OPERANDS] = {0}, inner_places[MAX_OPERANDS];
    cube is_true = 0;
    *out = (struct gate){.kept = true, .is_root = reader->is_root};
    for (int i = 0; i < reader->operand_count; i++)
        if (reader->operands[i] == node)
            is_true = 1U << i;
        else
            outer_places[i] = place_of(out, reader->operands[i]);
    for (int i = 0; i < inner->operand_count; i++)
        if ((inner_places[i] = place_of(out, inner->operands[i])) < 0)
            return false;

    cube mention = is_true | opposite(is_true);
    for (int side = 0; side < 2; side++) {
        cube products[MAX_PRODUCTS + MAX_CUBES];
        int count = 0;
        for (int i = 0; i < reader->cube_count[side]; i++) {
            cube c = reader->cubes[side][i], rest = renumber(c & ~mention, outer_places);
            int value = (c & is_true) != 0;
            if (!(c & mention))
                products[count++] = rest;
            for (int j = 0; c & mention && j < inner->cube_count[value]; j++) {
                cube product = rest | renumber(inner->cubes[value][j], inner_places);
                if (!(product & opposite(product)))
                    products[count++] = product;
            }
            if (count > MAX_PRODUCTS)
                return false;
        }
        if ((count = tidy(products, count)) > MAX_CUBES)
            return false;
        out->cube_count[side] = (uint8_t)count;
        memcpy(out->cubes[side], products, (size_t)count * sizeof(cube));
    }
    return true;
}

static int cost(const struct gate *gate)
{
    int literals = 0, clauses = gate->cube_count[0] + gate->cube_count[1];
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < gate->cube_count[side]; i++)
            literals += __builtin_popcount(gate->cubes[side][i]);
    return 8 * clauses + literals;
}

static void try_merge(struct builder *builder, uint32_t node, const uint32_t *readers,
                      uint32_t count)
{
    struct gate *gate = gate_at(builder, node);
    int saved = cost(gate) + 8;
    vec_reserve(NULL, &builder->rewritten, count);
    for (uint32_t i = 0; i < count; i++) {
        struct gate *reader = gate_at(builder, readers[i]), *out = &builder->rewritten.items[i];
        if (!substitute(reader, node, gate, out) || (saved -= cost(out) - cost(reader)) < 0)
            return;
    }
    for (uint32_t i = 0; i < count; i++)
        *gate_at(builder, readers[i]) = builder->rewritten.items[i];
    gate->kept = false;
}

/* Going upwards, a gate's readers are still those that it had when the pass began. */
static void merge_pass(struct builder *builder, uint32_t most_readers)
{
    uint32_t count = builder->aig->nodes.count;
    struct buckets readers = buckets_new(count);
    VEC_EACH (gate, &builder->gates)
        for (int i = 0; gate->kept && i < gate->operand_count; i++)
            buckets_count(&readers, gate->operands[i]);
    buckets_seal(&readers);
    for (uint32_t node = 1; node < count; node++)
        for (int i = 0; gate_at(builder, node)->kept && i < gate_at(builder, node)->operand_count;
             i++)
            buckets_add(&readers, gate_at(builder, node)->operands[i], node);
    for (uint32_t node = 1; node < count; node++) {
        uint32_t reader_count = readers.first[node + 1] - readers.first[node];
        if (gate_at(builder, node)->kept && !gate_at(builder, node)->is_root &&
            reader_count <= most_readers)
            try_merge(builder, node, readers.numbers + readers.first[node], reader_count);
    }
    buckets_release(&readers);
}

static void emit(struct netlist *netlist, const struct gate *gate, aig_lit output)
{
    for (int i = 0; i < gate->operand_count; i++)
        vec_push(NULL, &netlist->operands, netlist->by_node[gate->operands[i]] >> 1);
    for (aig_lit value = 0; value < 2; value++)
        for (int i = 0; i < gate->cube_count[value]; i++) {
            cube c = gate->cubes[value][i];
            vec_push(NULL, &netlist->clauses, 1 + (uint32_t)__builtin_popcount(c));
            vec_push(NULL, &netlist->clauses, output ^ value ^ 1);
            for (; c; c &= c - 1) {
                aig_lit operand = netlist->by_node[gate->operands[__builtin_ctz(c) % 16]];
                vec_push(NULL, &netlist->clauses, operand ^ (__builtin_ctz(c) < 16));
            }
        }
}

static uint32_t add_variable(struct netlist *netlist)
{
    vec_push(NULL, &netlist->clauses_at, netlist->clauses.count);
    return vec_push(NULL, &netlist->operands_at, netlist->operands.count);
}

struct netlist netlist_new(const struct aig *aig, const u32_vec *roots)
{
    uint32_t count = aig->nodes.count;
    struct builder builder = {aig, g_new0(uint32_t, count)};
    g_autofree uint8_t *needed = g_new0(uint8_t, count);
    enum { AS_OPERAND = 1, AS_ROOT = 2 };
    VEC_EACH (root, roots)
        needed[*root >> 1] = AS_ROOT;
    vec_push(NULL, &builder.gates, (struct gate){0});
    for (uint32_t node = count; --node;)
        if (needed[node] && aig_is_gate(aig, node)) {
            builder.gate_of[node] = vec_push(NULL, &builder.gates, plain_gate(aig, node));
            struct gate *gate = &vec_last(&builder.gates);
            gate->is_root = needed[node] & AS_ROOT;
            for (int i = 0; i < gate->operand_count; i++)
                needed[gate->operands[i]] |= AS_OPERAND;
        }
    for (int pass = 0; pass < PASSES; pass++)
        merge_pass(&builder, pass ? 6 : 1);

    struct netlist netlist = {.by_node = g_new0(aig_lit, count)};
    for (uint32_t node = 0; node < count; node++)
        if (!aig_is_gate(aig, node))
            netlist.by_node[node] = 2 * add_variable(&netlist);
    netlist.first_gate = netlist.operands_at.count;
    for (uint32_t node = 1; node < count; node++)
        if (gate_at(&builder, node)->kept) {
            netlist.by_node[node] = 2 * add_variable(&netlist);
            emit(&netlist, gate_at(&builder, node), netlist.by_node[node]);
        }
    netlist.count = add_variable(&netlist);
    g_free(builder.gate_of);
    vec_free(&builder.gates);
    vec_free(&builder.rewritten);
    return netlist;
}

void netlist_release(struct netlist *netlist)
{
    g_free(netlist->by_node);
    vec_free(&netlist->clauses_at);
    vec_free(&netlist->clauses);
    vec_free(&netlist->operands_at);
    vec_free(&netlist->operands);
}

void netlist_mark_cone(const struct netlist *netlist, uint32_t variable, uint64_t *cone)
{
    if (bit_get(cone, variable))
        return;
    u32_vec stack = {0};
    bit_set(cone, variable);
    vec_push(NULL, &stack, variable);
    while (stack.count) {
        const uint32_t *range = &netlist->operands_at.items[vec_pop(&stack)];
        for (uint32_t i = range[0]; i < range[1]; i++) {
            uint32_t operand = netlist->operands.items[i];
            if (!bit_get(cone, operand)) {
                bit_set(cone, operand);
                vec_push(NULL, &stack, operand);
            }
        }
    }
    vec_free(&stack);
}
