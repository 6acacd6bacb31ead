#include "model/symbolic/machine.h"

#include <glib.h>

enum { PART_NODES = 500 };
enum direction { FORWARDS, BACKWARDS };

static bool is_next(const struct machine *machine, uint32_t variable)
{
    return variable < machine->literals.count && machine->literals.items[variable] == AIG_FALSE;
}

static void place(struct machine *machine, aig_lit leaf, bool is_latch)
{
    if (machine->variable_of[leaf >> 1])
        return;
    machine->variable_of[leaf >> 1] = vec_push(NULL, &machine->literals, leaf) + 1;
    if (is_latch)
        vec_push(NULL, &machine->literals, AIG_FALSE);
    if (machine->literals.count > BDD_MAX_VARIABLES)
        machine->bdds.stopped = machine->bdds.too_large = true;
}

/* Latches go in the order declared, which tends to keep related ones together. An input goes just
 * before the first latch that reads it. */
static void choose_order(struct machine *machine)
{
    const struct circuit *circuit = machine->circuit;
    g_autofree bool *read = g_new0(bool, circuit->aig->nodes.count);
    VEC_EACH (latch, &circuit->latches) {
        if (!machine->cone[latch->now >> 1] || machine->bdds.stopped)
            continue;
        cone_mark(circuit->aig, latch->next, read);
        VEC_EACH (input, &circuit->inputs)
            if (read[*input >> 1])
                place(machine, *input, false);
        place(machine, latch->now, true);
    }
    VEC_EACH (input, &circuit->inputs)
        if (machine->cone[*input >> 1])
            place(machine, *input, false);
}

void machine_start(struct machine *machine, const struct circuit *circuit, const bool *cone,
                   const struct limits *limits, struct task *task)
{
    uint32_t count = circuit->aig->nodes.count;
    *machine = (struct machine){circuit, cone, .variable_of = g_new0(uint32_t, count),
                                .by_node = g_new0(bdd, count)};
    bdds_start(&machine->bdds, limits, task);
    choose_order(machine);
}

void machine_release(struct machine *machine)
{
    bdds_release(&machine->bdds);
    g_free(machine->variable_of);
    g_free(machine->by_node);
    vec_free(&machine->literals);
    vec_free(&machine->parts);
    vec_free(&machine->rings);
}

static bdd leaf(struct machine *machine, uint32_t node, uint32_t offset)
{
    return bdd_variable(&machine->bdds, machine->variable_of[node] - 1 + offset);
}

bdd machine_initial(struct machine *machine)
{
    bdd initial = 1;
    for (uint32_t i = machine->circuit->latches.count; i--;) {
        struct latch latch = machine->circuit->latches.items[i];
        if (machine->cone[latch.now >> 1] && latch.init <= AIG_TRUE)
            initial =
                bdd_and(&machine->bdds, initial, leaf(machine, latch.now >> 1, 0) ^ latch.init ^ 1);
    }
    return initial;
}

bdd machine_signal(struct machine *machine, aig_lit a)
{
    struct bdds *bdds = &machine->bdds;
    bdd *by_node = machine->by_node;
    u32_vec stack = {0};
    for (vec_push(NULL, &stack, a >> 1); stack.count && bdds_spend(bdds);) {
        uint32_t node = vec_last(&stack);
        struct aig_node gate = machine->circuit->aig->nodes.items[node];
        bdd left = by_node[gate.left >> 1], right = by_node[gate.right >> 1];
        if (by_node[node])
            stack.count--;
        else if (!gate.left)
            by_node[node] = 1 + bdd_constrain(bdds, leaf(machine, node, 0), machine->focus);
        else if (right && ((right - 1) ^ (gate.right & 1)) == 0)
            by_node[node] = 1;
        else if (!left || !right)
            vec_push(NULL, &stack, (right ? gate.left : gate.right) >> 1);
        else
            by_node[node] =
                1 + bdd_and(bdds, (left - 1) ^ (gate.left & 1), (right - 1) ^ (gate.right & 1));
    }
    vec_free(&stack);
    return bdds->stopped ? 0 : (by_node[a >> 1] - 1) ^ (a & 1);
}

static void add_relation(struct machine *machine, bdd relation)
{
    struct bdds *bdds = &machine->bdds;
    bdd *last = &vec_last(&machine->parts).relation;
    bdd joined = bdd_and(bdds, *last, relation);
    if (bdd_collect(bdds, joined)->count <= PART_NODES)
        *last = joined;
    else
        vec_push(NULL, &machine->parts, (struct machine_part){relation, {1, 1}});
}

static void schedule(struct machine *machine)
{
    struct bdds *bdds = &machine->bdds;
    g_autofree uint32_t *last_part = g_new0(uint32_t, machine->literals.count + 1);
    for (uint32_t i = 1; i < machine->parts.count; i++) {
        const u32_vec *nodes = bdd_collect(bdds, machine->parts.items[i].relation);
        VEC_EACH (node, nodes)
            last_part[bdds->nodes.items[*node].variable] = i;
    }
    for (uint32_t variable = machine->literals.count; variable--;)
        for (enum direction direction = FORWARDS; direction <= BACKWARDS; direction++) {
            bdd *done = &machine->parts.items[last_part[variable]].done[direction];
            if (!is_next(machine, direction == FORWARDS ? variable : variable + 1))
                *done = bdd_and(bdds, *done, bdd_variable(bdds, variable));
        }
}

void machine_focus(struct machine *machine, bdd states)
{
    struct bdds *bdds = &machine->bdds;
    const struct circuit *circuit = machine->circuit;
    machine->focus = states;
    memset(machine->by_node, 0, circuit->aig->nodes.count * sizeof(bdd));
    machine->by_node[0] = 1;
    machine->parts.count = 0;
    vec_push(NULL, &machine->parts, (struct machine_part){1, {1, 1}});
    VEC_EACH (constraint, &circuit->constraints)
        add_relation(machine, machine_signal(machine, *constraint));
    for (uint32_t i = circuit->latches.count; i--;) {
        struct latch latch = circuit->latches.items[i];
        if (!machine->cone[latch.now >> 1])
            continue;
        bdd next = leaf(machine, latch.now >> 1, 1), value = machine_signal(machine, latch.next);
        add_relation(machine,
                     bdd_or(bdds, bdd_and(bdds, next, value), bdd_and(bdds, next ^ 1, value ^ 1)));
    }
    schedule(machine);
}

static bdd through_parts(struct machine *machine, bdd set, enum direction direction)
{
    VEC_EACH (part, &machine->parts)
        set = bdd_and_exists(&machine->bdds, set, part->relation, part->done[direction]);
    return set;
}

/* Outside the focus the relation repeats what it does inside, so the focus need not be named. */
bdd machine_successors(struct machine *machine)
{
    return bdd_shift(&machine->bdds, through_parts(machine, 1, FORWARDS), -1);
}

bdd machine_predecessors(struct machine *machine, bdd step, bdd target)
{
    return through_parts(
        machine, bdd_and(&machine->bdds, step, bdd_shift(&machine->bdds, target, 1)), BACKWARDS);
}

bdd machine_reach(struct machine *machine, aig_lit bad)
{
    struct bdds *bdds = &machine->bdds;
    bdd reached = machine_initial(machine);
    for (bdd fresh = reached; fresh && !bdds->stopped; reached = bdd_or(bdds, reached, fresh)) {
        vec_push(NULL, &machine->rings, fresh);
        machine_focus(machine, fresh);
        bdd hit = machine_signal(machine, bad);
        if (hit && through_parts(machine, hit, FORWARDS))
            return 0;
        fresh = bdd_and(bdds, reached ^ 1, machine_successors(machine));
    }
    return reached;
}
