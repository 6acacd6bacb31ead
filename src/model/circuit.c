#include "model/circuit.h"

#include <glib.h>

struct circuit circuit_fork(const struct circuit *circuit)
{
    struct arena *arena = circuit->aig->arena;
    struct circuit fork = {circuit->aig, .bad = circuit->bad};
    vec_reserve(arena, &fork.inputs, circuit->inputs.count);
    vec_reserve(arena, &fork.latches, circuit->latches.count);
    VEC_EACH (input, &circuit->inputs)
        vec_push(arena, &fork.inputs, *input);
    VEC_EACH (latch, &circuit->latches)
        vec_push(arena, &fork.latches, *latch);
    VEC_EACH (constraint, &circuit->constraints)
        vec_push(arena, &fork.constraints, *constraint);
    return fork;
}

aig_lit circuit_add_input(struct circuit *circuit)
{
    aig_lit input = aig_input(circuit->aig);
    vec_push(circuit->aig->arena, &circuit->inputs, input);
    return input;
}

aig_lit circuit_add_latch(struct circuit *circuit, aig_lit init)
{
    aig_lit now = aig_input(circuit->aig);
    vec_push(circuit->aig->arena, &circuit->latches,
             (struct latch){now, now, init <= AIG_TRUE ? init : now});
    return now;
}

void circuit_set_next(struct circuit *circuit, aig_lit now, aig_lit next)
{
    uint32_t at = circuit->latches.count - 1;
    while (circuit->latches.items[at].now != now)
        at--;
    circuit->latches.items[at].next = next;
}

aig_lit circuit_add_first(struct circuit *circuit)
{
    aig_lit first = circuit_add_latch(circuit, AIG_TRUE);
    circuit_set_next(circuit, first, AIG_FALSE);
    return first;
}

void conjuncts_of(struct aig *aig, aig_lit conjunction, u32_vec *parts)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    u32_vec stack = {0};
    vec_push(NULL, &stack, conjunction);
    while (stack.count) {
        aig_lit part = vec_pop(&stack), ite[3];
        if (part == AIG_TRUE || !g_hash_table_add(seen, GUINT_TO_POINTER(part)))
            continue;
        if (part & 1 || !aig_is_gate(aig, part >> 1) || aig_match_ite(aig, part >> 1, ite)) {
            vec_push(aig->arena, parts, part);
        } else {
            vec_push(NULL, &stack, aig->nodes.items[part >> 1].left);
            vec_push(NULL, &stack, aig->nodes.items[part >> 1].right);
        }
    }
    vec_free(&stack);
}

void circuit_constrain(struct circuit *circuit, aig_lit condition)
{
    conjuncts_of(circuit->aig, condition, &circuit->constraints);
}

/* `next_of` gives, by node, a further literal to follow. It may be NULL. */
static void mark(const struct aig *aig, aig_lit root, const aig_lit *next_of, bool *cone)
{
    u32_vec stack = {0};
    vec_push(NULL, &stack, root >> 1);
    while (stack.count) {
        uint32_t node = vec_pop(&stack);
        if (cone[node])
            continue;
        cone[node] = true;
        if (aig_is_gate(aig, node)) {
            vec_push(NULL, &stack, aig->nodes.items[node].left >> 1);
            vec_push(NULL, &stack, aig->nodes.items[node].right >> 1);
        } else if (next_of) {
            vec_push(NULL, &stack, next_of[node] >> 1);
        }
    }
    vec_free(&stack);
}

void cone_mark(const struct aig *aig, aig_lit root, bool *cone)
{
    mark(aig, root, NULL, cone);
}

bool *circuit_cone(const struct circuit *circuit)
{
    const struct aig *aig = circuit->aig;
    g_autofree aig_lit *next_of = g_new0(aig_lit, aig->nodes.count);
    bool *cone = g_new0(bool, aig->nodes.count);
    VEC_EACH (latch, &circuit->latches)
        next_of[latch->now >> 1] = latch->next;
    mark(aig, circuit->bad, next_of, cone);
    VEC_EACH (constraint, &circuit->constraints)
        mark(aig, *constraint, next_of, cone);
    return cone;
}

void trace_append(struct trace *trace, const struct trace *from, uint32_t first, uint32_t last)
{
    for (uint32_t step = first; step < last; step++) {
        for (uint32_t i = step ? from->ends.items[step - 1] : 0; i < from->ends.items[step]; i++)
            vec_push(NULL, &trace->ones, from->ones.items[i]);
        trace_end_step(trace);
    }
}

void trace_cut(struct trace *trace, uint32_t length)
{
    trace->ends.count = length;
    trace->ones.count = vec_last(&trace->ends);
}

void trace_release(struct trace *trace)
{
    vec_free(&trace->ones);
    vec_free(&trace->ends);
}

struct simulation simulation_start(const struct circuit *circuit)
{
    struct simulation simulation = {circuit, g_new0(uint64_t, circuit->aig->nodes.count),
                                    g_new0(uint64_t, circuit->latches.count)};
    VEC_EACH (latch, &circuit->latches)
        simulation.values[latch->now >> 1] = latch->init == AIG_TRUE ? UINT64_MAX : 0;
    return simulation;
}

void simulation_release(struct simulation *simulation)
{
    g_free(simulation->values);
    g_free(simulation->next);
}

uint64_t simulation_evaluate(struct simulation *simulation)
{
    uint64_t allowed = UINT64_MAX;
    aig_simulate(simulation->circuit->aig, simulation->values);
    VEC_EACH (constraint, &simulation->circuit->constraints)
        allowed &= aig_value(simulation->values, *constraint);
    return allowed;
}

void simulation_advance(struct simulation *simulation)
{
    const struct latch *latches = simulation->circuit->latches.items;
    uint32_t count = simulation->circuit->latches.count;
    for (uint32_t i = 0; i < count; i++)
        simulation->next[i] = aig_value(simulation->values, latches[i].next);
    for (uint32_t i = 0; i < count; i++)
        simulation->values[latches[i].now >> 1] = simulation->next[i];
}

bool simulation_follow(struct simulation *simulation, const struct trace *trace, uint32_t step)
{
    const struct circuit *circuit = simulation->circuit;
    if (step)
        simulation_advance(simulation);
    VEC_EACH (input, &circuit->inputs)
        simulation->values[*input >> 1] = 0;
    for (uint32_t i = step ? trace->ends.items[step - 1] : 0; i < trace->ends.items[step]; i++)
        simulation->values[trace->ones.items[i] >> 1] = UINT64_MAX;
    /* A trace has no say over a latch whose value is determined. */
    for (uint32_t i = 0; i < circuit->latches.count; i++) {
        struct latch latch = circuit->latches.items[i];
        if (step || latch.init <= AIG_TRUE)
            simulation->values[latch.now >> 1] = step ? simulation->next[i] : -(uint64_t)latch.init;
    }
    return simulation_evaluate(simulation) & 1;
}

aig_lit diagram_build(const diagram *branches, struct aig *aig)
{
    g_autofree aig_lit *made = g_new0(aig_lit, branches->count + 1);
    for (uint32_t i = 0; i < branches->count; i++) {
        struct branch branch = branches->items[i];
        made[i + 1] =
            aig_ite(aig, branch.test, aig_map(made, branch.high), aig_map(made, branch.low));
    }
    return made[branches->count];
}

void proof_build_diagram(struct proof *proof, struct aig *aig)
{
    if (!proof->diagram.count)
        return;
    vec_push(NULL, &proof->clauses, diagram_build(&proof->diagram, aig));
    vec_push(NULL, &proof->clauses, AIG_FALSE);
    vec_free(&proof->diagram);
}

void proof_release(struct proof *proof)
{
    vec_free(&proof->diagram);
    vec_free(&proof->equalities);
    vec_free(&proof->clauses);
}

void finding_release(struct finding *finding)
{
    trace_release(&finding->trace);
    proof_release(&finding->proof);
}
