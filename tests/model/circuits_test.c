/* Each engine against a plain search of all states, on random circuits. */
#include "support/test.h"

#include "base/random.h"
#include "logic/bv.h"
#include "model/ic3/ic3.h"
#include "model/safety/certify.h"
#include "model/safety/engines.h"
#include "model/safety/reduce.h"
#include "model/safety/safety.h"
#include "model/symbolic/machine.h"

#include <glib.h>

enum { MAX_LATCHES = 9, MAX_INPUTS = 3, NEVER = -1 };

static aig_lit any_of(struct rng *rng, const u32_vec *pool)
{
    return pool->items[rng_below(rng, pool->count)] ^ rng_below(rng, 2);
}

/* Latches often copy one another, which gives equalities to find and long traces. */
static struct circuit random_circuit(uint64_t seed)
{
    struct rng rng = {seed};
    struct circuit circuit = {aig_new(), .bad = AIG_TRUE};
    struct aig *aig = circuit.aig;
    u32_vec pool = {0}, state = {0};
    for (uint32_t i = rng_below(&rng, MAX_INPUTS + 1); i--;)
        vec_push(aig->arena, &pool, circuit_add_input(&circuit));
    for (uint32_t i = 2 + rng_below(&rng, MAX_LATCHES - 1); i--;) {
        vec_push(aig->arena, &state, circuit_add_latch(&circuit, rng_below(&rng, 12) / 5));
        vec_push(aig->arena, &pool, vec_last(&state));
    }
    for (uint32_t i = 5 + rng_below(&rng, 30); i--;) {
        aig_lit a = any_of(&rng, &pool), b = any_of(&rng, &pool), c = any_of(&rng, &pool);
        uint32_t kind = rng_below(&rng, 5);
        vec_push(aig->arena, &pool,
                 kind == 0   ? aig_xor(aig, a, b)
                 : kind == 1 ? aig_ite(aig, a, b, c)
                             : aig_and(aig, a, b));
    }
    VEC_EACH (latch, &circuit.latches)
        latch->next = any_of(&rng, rng_below(&rng, 3) ? &pool : &state);
    for (uint32_t i = rng_below(&rng, 5) / 2; i--;) {
        aig_lit a = any_of(&rng, &pool), b = any_of(&rng, &pool);
        vec_push(aig->arena, &circuit.constraints, aig_or(aig, a, b));
    }
    for (uint32_t i = 0; i < state.count; i++)
        if (rng_below(&rng, 2))
            circuit.bad = aig_and(aig, circuit.bad, state.items[i] ^ rng_below(&rng, 2));
    if (rng_below(&rng, 3) == 0)
        circuit.bad = aig_and(aig, circuit.bad, any_of(&rng, &pool));
    return circuit;
}

/* Two counters that start again on random conditions, which gives long traces and many frames. */
static struct circuit random_counters(uint64_t seed)
{
    struct rng rng = {seed};
    struct circuit circuit = {aig_new(), .bad = AIG_TRUE};
    struct aig *aig = circuit.aig;
    struct bv counters[] = {bv_new(aig, 4), bv_new(aig, 5)};
    u32_vec pool = {0};
    for (uint32_t i = 0; i < 2; i++)
        vec_push(aig->arena, &pool, circuit_add_input(&circuit));
    for (uint32_t i = 0; i < MAX_LATCHES; i++)
        vec_push(aig->arena, &pool,
                 counters[i / 4 > 0].bits[i < 4 ? i : i - 4] =
                     circuit_add_latch(&circuit, AIG_FALSE));
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++) {
        struct bv now = counters[i];
        aig_lit a = any_of(&rng, &pool), b = any_of(&rng, &pool), c = any_of(&rng, &pool);
        aig_lit wraps = bv_eq(aig, now, bv_constant(aig, now.width, rng_next(&rng) | 8));
        struct bv next = bv_add(aig, now, bv_constant(aig, now.width, 1 + rng_below(&rng, 3)));
        next = bv_ite(aig, aig_or(aig, wraps, aig_and(aig, a, aig_and(aig, b, c))),
                      bv_new(aig, now.width), next);
        next = bv_ite(aig, aig_or(aig, pool.items[i], any_of(&rng, &pool)), next, now);
        /* Then no step leads back to the start. */
        next.bits[0] = i == 0 && seed % 4 > 1 ? AIG_TRUE : next.bits[0];
        for (uint32_t bit = 0; bit < now.width; bit++)
            circuit_set_next(&circuit, now.bits[bit], next.bits[bit]);
        circuit.bad =
            aig_and(aig, circuit.bad, bv_eq(aig, now, bv_constant(aig, now.width, rng_next(&rng))));
    }
    return circuit;
}

static bool is_initial(const struct circuit *circuit, uint32_t state)
{
    for (uint32_t i = 0; i < circuit->latches.count; i++)
        if (circuit->latches.items[i].init == (~state >> i & 1))
            return false;
    return true;
}

/* The first step at which `bad` can be true, or NEVER. */
static int search(const struct circuit *circuit)
{
    uint32_t queue[1 << MAX_LATCHES], count = 0;
    int steps[1 << MAX_LATCHES];
    g_autofree uint64_t *values = g_new0(uint64_t, circuit->aig->nodes.count);
    for (uint32_t state = 0; state < 1U << circuit->latches.count; state++)
        if ((steps[state] = is_initial(circuit, state) ? 0 : NEVER) == 0)
            queue[count++] = state;
    for (uint32_t at = 0; at < count; at++)
        for (uint32_t inputs = 0; inputs < 1U << circuit->inputs.count; inputs++) {
            for (uint32_t i = 0; i < circuit->inputs.count; i++)
                values[circuit->inputs.items[i] >> 1] = inputs >> i & 1;
            for (uint32_t i = 0; i < circuit->latches.count; i++)
                values[circuit->latches.items[i].now >> 1] = queue[at] >> i & 1;
            aig_simulate(circuit->aig, values);
            uint64_t allowed = 1, next = 0;
            VEC_EACH (constraint, &circuit->constraints)
                allowed &= aig_value(values, *constraint);
            if (allowed & aig_value(values, circuit->bad))
                return steps[queue[at]];
            for (uint32_t i = 0; i < circuit->latches.count; i++)
                next |= (aig_value(values, circuit->latches.items[i].next) & 1) << i;
            if (allowed && steps[next] == NEVER)
                steps[queue[count++] = (uint32_t)next] = steps[queue[at]] + 1;
        }
    return NEVER;
}

static void merged_run(const struct circuit *compact, struct task *task, struct finding *finding)
{
    g_autofree aig_lit *same = find_correspondence(compact, task);
    struct reduction merged = reduction_new(compact, same);
    ic3_run(&merged.circuit, task, finding);
    reduction_lift(&merged, finding);
    reduction_release(&merged);
}

static struct finding run_alone(const struct circuit *circuit, struct entrant entrant,
                                struct limits limits)
{
    g_autofree aig_lit *constants = find_constants(circuit);
    struct reduction reduced = reduction_new(circuit, constants);
    struct finding finding = race_run(&reduced.circuit, &entrant, 1, &limits);
    reduction_lift(&reduced, &finding);
    reduction_release(&reduced);
    proof_build_diagram(&finding.proof, circuit->aig);
    enum outcome claimed = finding.outcome;
    certify(circuit, limits.budget, &finding);
    assert_int_equal(finding.outcome, claimed);
    return finding;
}

static void engines_agree_with_a_search(void **state)
{
    (void)state;
    static const struct {
        struct entrant entrant;
        bool proves, refutes;
    } engines[] = {{{"ic3", ic3_run, 1}, true, true},
                   {{"thorough", ic3_run_thorough, 1}, true, true},
                   {{"merged", merged_run, 1}, true, true},
                   {{"bmc", bmc_run, 1}, false, true},
                   {{"enumeration", reachability_run, 1}, true, true},
                   {{"induction", induction_run, 1}},
                   {{"random", random_run, 1}}};
    struct budget budget = {.jobs = 1};
    unsigned decided[G_N_ELEMENTS(engines)] = {0}, safe = 0, rounds = 1000;
    for (uint64_t seed = 0; seed < rounds; seed++) {
        struct circuit circuit = random_circuit(seed);
        int steps = search(&circuit);
        safe += steps == NEVER;
        for (size_t i = 0; i < G_N_ELEMENTS(engines); i++) {
            struct limits limits = {&budget, engines[i].refutes || engines[i].proves ? 0 : 100000,
                                    (uint32_t)MAX(steps, 4)};
            struct finding finding = run_alone(&circuit, engines[i].entrant, limits);
            bool must_decide = steps == NEVER ? engines[i].proves : engines[i].refutes;
            if (finding.outcome != (steps == NEVER ? OUTCOME_SAFE : OUTCOME_UNSAFE) &&
                (must_decide || finding.outcome != OUTCOME_OPEN))
                fail_msg("%s is wrong at seed %lu", engines[i].entrant.name, seed);
            if (steps != NEVER && finding.clear_steps > (uint32_t)steps)
                fail_msg("%s cleared too many steps at seed %lu", engines[i].entrant.name, seed);
            decided[i] += finding.outcome != OUTCOME_OPEN;
            finding_release(&finding);
        }
        aig_free(circuit.aig);
    }
    assert_in_range(safe, rounds / 4, rounds * 3 / 4);
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++)
        assert_true(decided[i] > rounds / 5);
}

/* Work is counted, so the limit does not depend on the machine. It is many times what is needed. */
static void ic3_goes_deep(void **state)
{
    (void)state;
    unsigned safe = 0, deep = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        struct circuit circuit = random_counters(seed);
        int steps = search(&circuit);
        struct finding finding =
            run_alone(&circuit, (struct entrant){"ic3", seed % 2 ? ic3_run : ic3_run_thorough, 1},
                      (struct limits){&(struct budget){.jobs = 1}, WORK_MILLISECONDS(500)});
        if (finding.outcome != (steps == NEVER ? OUTCOME_SAFE : OUTCOME_UNSAFE))
            fail_msg("wrong at seed %lu", seed);
        safe += steps == NEVER;
        deep += steps > 10;
        finding_release(&finding);
        aig_free(circuit.aig);
    }
    assert_true(safe >= 50 && deep >= 25);
}

static void engines_share_several_cores(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct budget budget = {.jobs = 2 + (unsigned)seed % 5};
        struct circuit circuit = random_circuit(seed);
        struct finding finding =
            safety_check(&circuit, &(struct safety_options){SAFETY_ALL, {&budget}});
        assert_int_equal(finding.outcome,
                         search(&circuit) == NEVER ? OUTCOME_SAFE : OUTCOME_UNSAFE);
        finding_release(&finding);
        aig_free(circuit.aig);
    }
}

/* No proof of an unsafe circuit, and no trace of a safe one, may pass. */
static void false_evidence_is_refused(void **state)
{
    (void)state;
    struct budget budget = {.jobs = 1};
    for (uint64_t seed = 0; seed < 3000; seed++) {
        struct circuit circuit = random_circuit(seed % 500);
        struct rng rng = {seed};
        struct finding finding = {search(&circuit) == NEVER ? OUTCOME_UNSAFE : OUTCOME_SAFE};
        uint32_t nodes = circuit.aig->nodes.count;
        finding.proof.depth = rng_below(&rng, 3);
        for (uint32_t i = rng_below(&rng, 3); i--;) {
            uint32_t node = 1 + rng_below(&rng, nodes - 1);
            vec_push(NULL, &finding.proof.equalities,
                     (struct equality){node, rng_below(&rng, 2 * (seed % 8 ? node : nodes))});
        }
        for (uint32_t i = rng_below(&rng, 3); i--;) {
            vec_push(NULL, &finding.proof.clauses,
                     i ? 2 + rng_below(&rng, 2 * nodes - 2) : MAX(aig_not(circuit.bad), 1));
            vec_push(NULL, &finding.proof.clauses, AIG_FALSE);
        }
        for (uint32_t step = 0; step < 6; step++) {
            for (uint32_t node = 1; node < nodes; node++)
                if (rng_below(&rng, 2))
                    vec_push(NULL, &finding.trace.ones, 2 * node);
            trace_end_step(&finding.trace);
        }
        certify(&circuit, &budget, &finding);
        if (finding.outcome != OUTCOME_OPEN)
            fail_msg("false evidence passed at seed %lu", seed);
        finding_release(&finding);
        aig_free(circuit.aig);
    }
}

/* Simulation takes the AND of many free latches for a constant, and no step says otherwise. */
static void a_rare_initial_state_is_not_merged_away(void **state)
{
    (void)state;
    struct circuit circuit = {aig_new(), .bad = AIG_TRUE};
    for (int i = 0; i < 30; i++)
        circuit.bad = aig_and(circuit.aig, circuit.bad, circuit_add_latch(&circuit, UINT32_MAX));
    struct finding finding = run_alone(&circuit, (struct entrant){"merged", merged_run, 1},
                                       (struct limits){&(struct budget){.jobs = 1}});
    assert_int_equal(finding.outcome, OUTCOME_UNSAFE);
    finding_release(&finding);
    aig_free(circuit.aig);
}

/* Hard enough for the solver to restart, forget clauses and rebuild its store. */
static void a_hard_step_is_decided(void **state)
{
    (void)state;
    struct budget budget = {.jobs = 1};
    for (int splits = 0; splits < 2; splits++) {
        uint64_t product = splits ? 1009 * 1013 : 1000003; /* a prime */
        struct circuit circuit = {aig_new()};
        struct bv factors[] = {bv_new(circuit.aig, 22), bv_new(circuit.aig, 22)};
        for (uint32_t i = 0; i < 22; i++)
            factors[i % 2].bits[i / 2] = circuit_add_input(&circuit);
        circuit.bad = circuit_add_latch(&circuit, AIG_FALSE);
        circuit_set_next(&circuit, circuit.bad,
                         bv_eq(circuit.aig, bv_mul(circuit.aig, factors[0], factors[1]),
                               bv_constant(circuit.aig, 22, product)));
        struct finding finding =
            run_alone(&circuit, (struct entrant){"ic3", ic3_run, 1}, (struct limits){&budget});
        assert_int_equal(finding.outcome, splits ? OUTCOME_UNSAFE : OUTCOME_SAFE);
        finding_release(&finding);
        aig_free(circuit.aig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(engines_agree_with_a_search),
        cmocka_unit_test(ic3_goes_deep),
        cmocka_unit_test(engines_share_several_cores),
        cmocka_unit_test(false_evidence_is_refused),
        cmocka_unit_test(a_rare_initial_state_is_not_merged_away),
        cmocka_unit_test(a_hard_step_is_decided),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
