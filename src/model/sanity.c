/* Checks that a model means something, so that no specification passes for want of runs. */
#include "model/describe.h"
#include "model/prover.h"
#include "model/safety/unroll.h"
#include "model/temporal/states.h"

#include <glib.h>

/* How far to look for the end of all runs. It is only a note, so it gets about a millisecond. */
enum { PROBED_STEPS = 64, PROBED_NODES = 1500, PROBED_CONFLICTS = 50 };
/* A satisfiable question costs as much as all that the solver has been given. */
enum { MAX_MISSES = 64 };

static enum answer answer_of(const struct finding *finding)
{
    return finding->outcome == OUTCOME_UNSAFE ? ANSWER_YES
           : finding->outcome == OUTCOME_SAFE ? ANSWER_NO
           : finding->doubt                   ? ANSWER_NEVER
                                              : ANSWER_LATER;
}

enum answer model_has_start(struct prover *prover)
{
    if (!prover->model->circuit.constraints.count)
        return ANSWER_YES;
    struct unrolling unrolling = unrolling_start(&prover->model->circuit, true);
    struct cnf cnf = {unrolling.aig, sat_new(prover->limits.budget)};
    unrolling_constrain(&unrolling, &cnf, 0);
    enum sat_answer answer = sat_solve(cnf.sat), later = answer;
    for (uint32_t step = 1; prover->model->assumption_count && later == SAT_YES &&
                            step < PROBED_STEPS && unrolling.aig->nodes.count < PROBED_NODES;
         step++) {
        unrolling_constrain(&unrolling, &cnf, step);
        sat_limit_conflicts(cnf.sat, PROBED_CONFLICTS);
        if ((later = sat_solve(cnf.sat)) == SAT_NO)
            prover->longest_run = step;
    }
    sat_free(cnf.sat);
    cnf_release(&cnf);
    unrolling_release(&unrolling);
    return answer == SAT_YES ? ANSWER_YES : answer == SAT_NO ? ANSWER_NO : ANSWER_LATER;
}

/* Names the values, at the trace's last step, of the variables that the hazard reads. */
static const char *circumstances(const struct model *model, const struct hazard *hazard,
                                 const struct simulation *simulation)
{
    enum { MOST_NAMED = 8 };
    g_autofree bool *cone = g_new0(bool, model->circuit.aig->nodes.count);
    cone_mark(model->circuit.aig, hazard->when, cone);
    string_vec values = {0};
    VEC_EACH (variable, &model->variables)
        if (variable->role != ROLE_DERIVED && variable->bits.width <= 64 &&
            variable_is_in(variable, cone) && values.count < MOST_NAMED)
            vec_push(model->arena, &values,
                     arena_printf(model->arena, "%s = %s", variable->name,
                                  variable_label(model->arena, variable,
                                                 variable_code(variable, simulation))));
    return values.count
               ? arena_printf(model->arena, ", with %s", strings_join(model->arena, &values, ", "))
               : "";
}

static void report_hazard(const struct model *model, const struct search *search,
                          struct diags *diags)
{
    struct simulation simulation = simulation_start(&search->circuit);
    uint32_t length = search->finding.trace.ends.count;
    for (uint32_t step = 0; step < length; step++)
        simulation_follow(&simulation, &search->finding.trace, step);
    const struct hazard *hazard = model->hazard;
    while (!hazard->what)
        hazard = hazard->parts[!hazard->parts[0] ||
                               !simulation_value(&simulation, hazard->parts[0]->when)];
    diag_error(diags, hazard->at, "%s at step %u%s", hazard->what, length - 1,
               circumstances(model, hazard, &simulation));
    simulation_release(&simulation);
}

/* Most hazards are guarded on the spot, as in `x < 5 ? x + 1 : 0`. Ruling those out one by one
 * spares the engines a question about the whole model. Returns what is left. */
static aig_lit unguarded_hazards(struct prover *prover)
{
    struct aig *aig = prover->model->circuit.aig;
    struct cnf cnf = {aig, sat_new(prover->limits.budget)};
    u32_vec safeguards = {0};
    aig_lit left = AIG_FALSE;
    unsigned misses = 0;
    conjuncts_of(aig, aig_not(prover->model->hazard->when), &safeguards);
    VEC_EACH (safe, &safeguards) {
        if (misses < MAX_MISSES && !budget_spent(prover->limits.budget)) {
            cnf_assume(&cnf, aig_not(*safe));
            sat_limit_conflicts(cnf.sat, PROBED_CONFLICTS);
            if (sat_solve(cnf.sat) == SAT_NO)
                continue;
            misses++;
        }
        left = aig_or(aig, left, aig_not(*safe));
    }
    sat_free(cnf.sat);
    cnf_release(&cnf);
    return left;
}

enum answer model_meets_hazard(struct prover *prover, struct diags *diags)
{
    aig_lit when = prover->model->hazard ? unguarded_hazards(prover) : AIG_FALSE;
    if (when == AIG_FALSE)
        return ANSWER_NO;
    struct circuit circuit = model_ask(prover->model, when);
    struct search search = search_bad(prover, &circuit, false);
    enum answer answer = answer_of(&search.finding);
    if (answer == ANSWER_YES)
        report_hazard(prover->model, &search, diags);
    finding_release(&search.finding);
    return answer;
}

/* What holds of the model as a whole is found once, and not for each slice. */
static struct prover *whole_of(struct prover *prover)
{
    if (!prover->whole)
        return prover;
    prover->whole->limits = prover->limits;
    return prover->whole;
}

enum answer model_can_deadlock(struct prover *prover)
{
    prover = whole_of(prover);
    const struct model *model = prover->model;
    if (model->moves == AIG_TRUE)
        return ANSWER_NO;
    if (prover->can_deadlock != ANSWER_LATER ||
        (prover->limits.work && prover->limits.work <= prover->deadlock_work))
        return prover->can_deadlock;
    prover->deadlock_work = prover->limits.work;
    struct state_answer stuck = states_stuck(model, &prover->limits);
    if (stuck.outcome != STATES_FOUND)
        return prover->can_deadlock = stuck.outcome == STATES_STOPPED ? ANSWER_LATER : ANSWER_NEVER;
    struct circuit circuit = model_ask(model, stuck.states);
    struct search search = search_bad(prover, &circuit, false);
    if ((prover->can_deadlock = answer_of(&search.finding)) == ANSWER_YES)
        prover->deadlock =
            describe_trace(prover->results, model, &circuit, &search.finding.trace, NULL, NULL);
    finding_release(&search.finding);
    return prover->can_deadlock;
}

enum answer model_has_fair_run(struct prover *prover)
{
    prover = whole_of(prover);
    const struct model *model = prover->model;
    if (!model->fairness.count && model_can_deadlock(prover) == ANSWER_NO)
        return ANSWER_YES;
    if (prover->has_fair_run != ANSWER_LATER)
        return prover->has_fair_run;
    struct search search = search_endless(prover, &model->circuit, &model->fairness, false);
    prover->has_fair_run = answer_of(&search.finding);
    finding_release(&search.finding);
    return prover->has_fair_run;
}
