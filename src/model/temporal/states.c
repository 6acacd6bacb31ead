#include "model/temporal/states.h"

#include "model/symbolic/machine.h"

#include <glib.h>

struct checker {
    const struct model *model;
    struct circuit circuit; /* in which every step moves */
    struct machine machine;
    bdd fair; /* the reachable states that start a fair run */
};

static struct state_answer finish(struct machine *machine, bdd states)
{
    struct bdds *bdds = &machine->bdds;
    struct state_answer answer = {bdds->too_large ? STATES_TOO_MANY
                                  : bdds->stopped ? STATES_STOPPED
                                                  : STATES_FOUND};
    diagram branches = {0};
    if (!bdds->stopped) {
        bdd_export(bdds, states, machine->literals.items, &branches);
        answer.states = diagram_build(&branches, machine->circuit->aig);
    }
    vec_free(&branches);
    machine_release(machine);
    return answer;
}

struct state_answer states_stuck(const struct model *model, const struct limits *limits)
{
    /* Where a step leads does not matter here, and inputs are placed by who reads them. */
    struct circuit guard = circuit_fork(&model->circuit);
    guard.constraints.count = 0;
    circuit_constrain(&guard, model->moves);
    g_autofree bool *cone = g_new0(bool, guard.aig->nodes.count);
    cone_mark(guard.aig, model->moves, cone);
    VEC_EACH (latch, &guard.latches)
        if (!cone[latch->next >> 1] || aig_is_gate(guard.aig, latch->next >> 1))
            latch->next = AIG_FALSE;
    struct machine machine;
    machine_start(&machine, &guard, cone, limits, NULL);
    machine_focus(&machine, 1);
    return finish(&machine, machine_predecessors(&machine, 1, 1) ^ 1);
}

static bdd before(struct checker *checker, bdd within, bdd step, bdd target)
{
    return bdd_and(&checker->machine.bdds, within,
                   machine_predecessors(&checker->machine, step, target));
}

static bdd until(struct checker *checker, bdd within, bdd target)
{
    struct bdds *bdds = &checker->machine.bdds;
    for (bdd fresh = target; fresh && !bdds->stopped; target = bdd_or(bdds, target, fresh))
        fresh = before(checker, bdd_and(bdds, within, target ^ 1), 1, fresh);
    return target;
}

/* The states from which a fair run can stay in the set for ever (Emerson and Lei, 1986). */
static bdd for_ever(struct checker *checker, bdd set)
{
    struct machine *machine = &checker->machine;
    for (bdd old = set ^ 1; set != old && !machine->bdds.stopped;) {
        /* Dead ends go first and all at once, since each costs a search for every constraint. */
        do {
            old = set;
            set = before(checker, set, 1, set);
        } while (set != old && !machine->bdds.stopped);
        VEC_EACH (fairness, &checker->model->fairness)
            set = until(checker, set,
                        before(checker, set, machine_signal(machine, fairness->then), set));
    }
    return set;
}

/* The fair states in which a formula, or its negation, is true. */
static bdd satisfying(struct checker *checker, const struct formula *formula, bool negated)
{
    struct bdds *bdds = &checker->machine.bdds;
    if (formula->kind == FORMULA_ATOM)
        return bdd_and(bdds, checker->fair,
                       machine_signal(&checker->machine, formula->atom ^ negated));
    if (formula->kind == FORMULA_NOT)
        return satisfying(checker, formula->left, !negated);
    /* "On all paths" is "not on some path, the opposite". */
    bool inner = formula_is_future(formula->kind) ? formula->paths == PATHS_ALL : negated;
    bdd left = satisfying(checker, formula->left, inner), some;
    bdd right = formula->right ? satisfying(checker, formula->right, inner) : 0;
    if (formula->kind == FORMULA_AND || formula->kind == FORMULA_OR)
        return ((formula->kind == FORMULA_AND) != negated ? bdd_and : bdd_or)(bdds, left, right);
    if (formula->kind == FORMULA_NEXT)
        some = before(checker, checker->fair, 1, left);
    else if ((formula->kind == FORMULA_UNTIL) != inner)
        some = until(checker, left, right);
    else
        some = bdd_or(bdds, until(checker, right, bdd_and(bdds, left, right)),
                      for_ever(checker, right));
    return inner == negated ? some : bdd_and(bdds, checker->fair, some ^ 1);
}

struct state_answer states_failing(const struct model *model, const struct formula *formula,
                                   bool only_initial, const struct limits *limits)
{
    struct checker checker = {model, circuit_fork(&model->circuit)};
    struct machine *machine = &checker.machine;
    g_autofree bool *cone = model_cone(model, formula);
    circuit_constrain(&checker.circuit, model->moves);
    machine_start(machine, &checker.circuit, cone, limits, NULL);
    bdd reachable = machine_reach(machine, AIG_FALSE);
    machine_focus(machine, reachable);
    checker.fair = for_ever(&checker, reachable);
    bdd failing = satisfying(&checker, formula, true);
    return finish(machine,
                  bdd_and(&machine->bdds, only_initial ? machine_initial(machine) : 1, failing));
}
