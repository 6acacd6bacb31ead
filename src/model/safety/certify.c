#include "model/safety/certify.h"

#include "model/safety/unroll.h"

#include <glib.h>

enum { MANY_EQUALITIES = 1000 };

static bool replays(const struct circuit *circuit, struct trace *trace)
{
    struct simulation simulation = simulation_start(circuit);
    bool reached = false;
    uint32_t step = 0;
    while (!reached && step < trace->ends.count && simulation_follow(&simulation, trace, step++))
        reached = simulation_value(&simulation, circuit->bad);
    simulation_release(&simulation);
    if (reached)
        trace_cut(trace, step);
    return reached;
}

/* Equalities are built in: readers of a node read what it is said to equal, and the claim is
 * that each node computes just that. If the claim holds for every node of a step, then by
 * induction over the nodes the replacement changed nothing. */
struct checker {
    const struct proof *proof;
    struct unrolling unrolling;
    struct cnf cnf;
    VEC(int) clause;
};

static aig_lit differs(struct checker *checker, struct equality equality, uint32_t step)
{
    struct unrolling *unrolling = &checker->unrolling;
    aig_lit computed = unrolled_definition(unrolling, equality.node, step);
    return aig_xor(unrolling->aig, computed, unrolled(unrolling, equality.same, step));
}

/* Fills `checker->clause` from the clause at `*at`, and moves past it. Returns false if it is
 * plainly true. */
static bool load_clause(struct checker *checker, uint32_t *at, uint32_t step)
{
    const aig_lit *literals = checker->proof->clauses.items;
    bool open = true;
    checker->clause.count = 0;
    for (; literals[*at] != AIG_FALSE; ++*at) {
        aig_lit literal = unrolled(&checker->unrolling, literals[*at], step);
        open = open && literal != AIG_TRUE;
        if (open)
            vec_push(NULL, &checker->clause, cnf_literal(&checker->cnf, literal));
    }
    ++*at;
    return open;
}

static void assume_invariant(struct checker *checker, uint32_t step)
{
    unrolling_constrain(&checker->unrolling, &checker->cnf, step);
    VEC_EACH (equality, &checker->proof->equalities)
        cnf_assert(&checker->cnf, aig_not(differs(checker, *equality, step)));
    for (uint32_t at = 0; at < checker->proof->clauses.count;)
        if (load_clause(checker, &at, step))
            sat_clause(checker->cnf.sat, checker->clause.items, checker->clause.count);
}

static bool impossible(struct checker *checker, aig_lit a)
{
    if (a == AIG_FALSE)
        return true;
    cnf_assume(&checker->cnf, a);
    if (sat_solve(checker->cnf.sat) != SAT_NO)
        return false;
    cnf_assert(&checker->cnf, aig_not(a));
    return true;
}

/* The step's own constraints are not assumed: a false equality could make them look tighter. */
static bool invariant_follows(struct checker *checker, uint32_t step)
{
    VEC_EACH (equality, &checker->proof->equalities)
        if (!impossible(checker, differs(checker, *equality, step)))
            return false;
    for (uint32_t at = 0; at < checker->proof->clauses.count;) {
        if (!load_clause(checker, &at, step))
            continue;
        VEC_EACH (literal, &checker->clause)
            sat_assume(checker->cnf.sat, -*literal);
        if (sat_solve(checker->cnf.sat) != SAT_NO)
            return false;
    }
    return true;
}

static bool bad_is_impossible(struct checker *checker, uint32_t step)
{
    struct unrolling *unrolling = &checker->unrolling;
    return impossible(checker, unrolled(unrolling, unrolling->circuit->bad, step));
}

static bool holds_at_start(struct checker *checker)
{
    if (!invariant_follows(checker, 0))
        return false;
    for (uint32_t step = 0; step < checker->proof->depth; step++) {
        assume_invariant(checker, step);
        if (!bad_is_impossible(checker, step))
            return false;
    }
    return true;
}

static bool is_inductive(struct checker *checker)
{
    struct unrolling *unrolling = &checker->unrolling;
    assume_invariant(checker, 0);
    if (!invariant_follows(checker, 1))
        return false;
    for (uint32_t step = 0; step < checker->proof->depth; step++) {
        cnf_assert(&checker->cnf, aig_not(unrolled(unrolling, unrolling->circuit->bad, step)));
        assume_invariant(checker, step + 1);
    }
    return bad_is_impossible(checker, checker->proof->depth);
}

bool proof_holds(const struct circuit *circuit, const struct proof *proof, struct budget *budget,
                 struct task *task)
{
    uint32_t count = circuit->aig->nodes.count;
    g_autofree aig_lit *same = g_new(aig_lit, count);
    for (uint32_t node = 0; node < count; node++)
        same[node] = 2 * node;
    VEC_EACH (equality, &proof->equalities) {
        if (equality->same >> 1 >= equality->node)
            return false;
        same[equality->node] = equality->same;
    }
    bool proved = true;
    for (int from_start = 0; from_start < 2 && proved; from_start++) {
        struct checker checker = {proof, unrolling_start(circuit, from_start)};
        checker.unrolling.same = same;
        checker.cnf =
            (struct cnf){checker.unrolling.aig, budget ? sat_new(budget) : task_new_sat(task)};
        /* Each of many small questions would bring eliminated variables back. */
        sat_option(checker.cnf.sat, "elim", proof->equalities.count < MANY_EQUALITIES);
        proved =
            (from_start ? holds_at_start : is_inductive)(&checker) && !checker.unrolling.aig->full;
        sat_free(checker.cnf.sat);
        cnf_release(&checker.cnf);
        unrolling_release(&checker.unrolling);
        vec_free(&checker.clause);
    }
    return proved;
}

void certify(const struct circuit *circuit, struct budget *budget, struct finding *finding)
{
    if (finding->outcome == OUTCOME_OPEN ||
        (finding->outcome == OUTCOME_SAFE ? proof_holds(circuit, &finding->proof, budget, NULL)
                                          : replays(circuit, &finding->trace)))
        return;
    if (!budget_spent(budget))
        finding->doubt = "internal error: the engine's evidence failed its check";
    finding->outcome = OUTCOME_OPEN;
}
