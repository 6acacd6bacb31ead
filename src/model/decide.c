/* Decides one specification: as an invariant if it is one, by a monitor if it speaks of single
 * runs, and otherwise on the sets of reachable states.
 *
 * As in NuSMV, LTL and CTL speak only of runs that are endless and fair. A verdict of `holds` that
 * owes something to that is withheld if the model can deadlock or has no such run. */
#include "model/describe.h"
#include "model/prover.h"
#include "model/temporal/states.h"

#include <glib.h>

struct decision {
    struct prover *prover;
    struct model *model;
    struct result *result;
    const struct spec *spec;
    bool is_final;
    bool needs_runs; /* the verdict would be vacuous in a model without endless runs */
};

static void say(struct decision *decision, enum verdict verdict, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static void say(struct decision *decision, enum verdict verdict, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    decision->result->headline = arena_vprintf(decision->prover->results->arena, format, args);
    va_end(args);
    result_set_verdict(decision->result, verdict);
    decision->is_final = true;
}

const char *depth_headline(struct arena *arena, uint32_t depth)
{
    return depth ? arena_printf(arena, "No violation within %u steps.", depth) : "Not decided.";
}

static void withhold(struct decision *decision, const char *headline, const char *cause)
{
    say(decision, VERDICT_UNKNOWN, "%s", headline);
    vec_push(decision->prover->results->arena, &decision->result->unknowns, cause);
    decision->result->model->engine = NULL;
    decision->result->model->invariant = NULL;
}

/* Puts a search's evidence in the result, and releases it. Returns its outcome. */
static enum outcome record(struct decision *decision, struct search *search)
{
    struct results *results = decision->prover->results;
    struct model_evidence *evidence = decision->result->model;
    struct finding *finding = &search->finding;
    evidence->cegar = search->story;
    evidence->depth = MAX(finding->clear_steps, 1) - 1;
    if (finding->outcome != OUTCOME_OPEN)
        evidence->engine = finding->engine;
    if (finding->outcome == OUTCOME_SAFE)
        evidence->invariant =
            describe_proof(results, decision->model, &search->circuit, &finding->proof);
    if (finding->outcome == OUTCOME_UNSAFE) {
        decision->prover->last_trace = evidence->trace =
            describe_trace(results, decision->model, &search->circuit, &finding->trace, NULL,
                           decision->prover->last_trace);
        evidence->trace->loops = search->loops;
        evidence->trace->loop_start = search->loop_start;
        evidence->trace->last_inputs_matter |= search->loops;
    }
    if (finding->outcome == OUTCOME_OPEN && finding->doubt)
        withhold(decision, depth_headline(results->arena, evidence->depth), finding->doubt);
    finding_release(finding);
    return finding->outcome;
}

static void say_proved(struct decision *decision, const char *claim)
{
    const struct model_invariant *invariant = decision->result->model->invariant;
    uint32_t count = invariant->clauses.count + invariant->unnamed;
    if (g_str_equal(decision->result->model->engine, "enumeration"))
        say(decision, VERDICT_HOLDS, "%s Proved with the set of reachable states as the invariant.",
            claim);
    else if (invariant->depth)
        say(decision, VERDICT_HOLDS, "%s Proved by induction over %u step%s.", claim,
            invariant->depth, invariant->depth == 1 ? "" : "s");
    else if (count)
        say(decision, VERDICT_HOLDS, "%s Proved by an inductive invariant of %u clause%s.", claim,
            count, count == 1 ? "" : "s");
    else
        say(decision, VERDICT_HOLDS, "%s It is true of every state, reachable or not.", claim);
}

static uint32_t last_step(const struct decision *decision)
{
    return decision->result->model->trace->steps.count - 1;
}

/* Asks for a step at which the specification has certainly failed. */
static struct circuit ask(const struct decision *decision, const struct circuit *circuit,
                          aig_lit failed)
{
    const struct model *model = decision->model;
    return model_ask_of(
        model, circuit,
        aig_and(circuit->aig, failed, decision->spec->speaks_of_steps ? model->moves : AIG_TRUE));
}

/* The same for a formula whose monitor `is_safety`. An invariant needs no monitor. */
static struct circuit ask_monitor(const struct decision *decision, const struct formula *formula,
                                  const struct monitor *monitor)
{
    const struct formula *body;
    bool negated;
    if (formula_is_always(formula, &body, &negated) && body->kind == FORMULA_ATOM)
        return ask(decision, &decision->model->circuit, body->atom ^ !negated);
    return ask(decision, &monitor->circuit, monitor->settled);
}

static void decide_invariant(struct decision *decision, aig_lit good)
{
    struct circuit circuit = ask(decision, &decision->model->circuit, aig_not(good));
    struct search search = search_bad(decision->prover, &circuit, true);
    enum outcome outcome = record(decision, &search);
    if (outcome == OUTCOME_SAFE)
        say_proved(decision, "No bad state can be reached.");
    else if (outcome == OUTCOME_UNSAFE)
        say(decision, VERDICT_VIOLATED, "A bad state is reached at step %u.", last_step(decision));
}

/* Lets a verdict stand only if it does not come from a lack of runs. */
static void check_not_vacuous(struct decision *decision)
{
    struct prover *prover = decision->prover;
    enum answer ends_early = decision->result->failing ? ANSWER_NO : model_can_deadlock(prover);
    enum answer fair = ends_early == ANSWER_NO ? model_has_fair_run(prover) : ends_early;
    if (ends_early == ANSWER_LATER || ends_early == ANSWER_NEVER)
        withhold(decision, "No endless run violates it, but it is not known whether a run can end.",
                 "the search for a deadlock did not finish");
    else if (ends_early == ANSWER_YES)
        withhold(decision, "No endless run violates it, but the model can deadlock.",
                 "it says nothing of a run that ends; give every reachable state a successor");
    else if (fair == ANSWER_NO)
        withhold(decision, "The model has no fair, endless run, so this would hold vacuously.",
                 "no run meets all the fairness constraints");
    else if (fair != ANSWER_YES)
        withhold(decision,
                 "No fair, endless run violates it, but it is not known whether there is any.",
                 "the search for a fair run did not finish");
    decision->is_final = fair != ANSWER_LATER;
}

/* Whether every run of the model can go on for ever, and fairly. */
static bool runs_never_end(struct decision *decision)
{
    return !decision->model->fairness.count && model_can_deadlock(decision->prover) == ANSWER_NO;
}

/* Extends a finite trace to a fair, endless run, if it can be. */
static bool continue_for_ever(struct decision *decision, struct search *search)
{
    const struct model *model = decision->model;
    struct trace *trace = &search->finding.trace;
    struct simulation simulation = simulation_start(&search->circuit);
    for (uint32_t step = 0; step < trace->ends.count; step++)
        simulation_follow(&simulation, trace, step);
    struct circuit onwards = circuit_fork(&model->circuit);
    VEC_EACH (latch, &onwards.latches)
        latch->init = simulation_value(&simulation, latch->next);
    bool moves = simulation_value(&simulation, model->moves);
    simulation_release(&simulation);
    if (!moves)
        return false;
    struct search rest = search_endless(decision->prover, &onwards, &model->fairness, false);
    if ((search->loops = rest.loops)) {
        search->loop_start = trace->ends.count + rest.loop_start;
        trace_append(trace, &rest.finding.trace, 0, rest.finding.trace.ends.count);
    }
    finding_release(&rest.finding);
    return search->loops;
}

/* Looks for a step at which a violation is certain. Returns false if there is one, but the run
 * that was found to it cannot go on. */
static bool decide_safety(struct decision *decision, const struct circuit *circuit)
{
    struct search search = search_bad(decision->prover, circuit, true);
    uint32_t length = search.finding.trace.ends.count;
    if (search.finding.outcome == OUTCOME_UNSAFE && !runs_never_end(decision) &&
        !continue_for_ever(decision, &search)) {
        finding_release(&search.finding);
        return false;
    }
    enum outcome outcome = record(decision, &search);
    if (outcome == OUTCOME_SAFE)
        say_proved(decision, "No run violates it.");
    else if (outcome == OUTCOME_UNSAFE)
        say(decision, VERDICT_VIOLATED, "It fails at step %u%s.", length - 1,
            search.loops ? " of a run that goes on for ever" : "");
    return true;
}

static bool has_compassion(const struct model *model)
{
    VEC_EACH (fairness, &model->fairness)
        if (fairness->often != AIG_TRUE)
            return true;
    return false;
}

static void say_enumerated(struct decision *decision)
{
    decision->result->model->engine = "enumeration";
    decision->needs_runs = true;
    say(decision, VERDICT_HOLDS,
        "Nothing violates it. Checked on the set of all reachable states.");
}

/* Where runs are long but states are few, enumeration soon shows that no fair run is left. */
static void rule_out_by_states(struct decision *decision, const struct formula *formula,
                               const struct monitor *monitor)
{
    struct model watched = *decision->model;
    if (has_compassion(&watched))
        return;
    /* For LTL, the claim is that the monitor has no fair run. */
    if (decision->spec->kind == SPEC_LTL) {
        watched.circuit = monitor->circuit;
        watched.fairness = monitor->fairness;
        formula = formula_atom(&watched, AIG_FALSE);
    }
    struct state_answer failing =
        states_failing(&watched, formula, true, &decision->prover->limits);
    if (failing.outcome == STATES_FOUND && failing.states == AIG_FALSE)
        say_enumerated(decision);
}

/* Whether a run that ends could leave the formula waiting for a step, as `G (p -> X q)` can. */
static bool can_be_left_pending(const struct formula *formula)
{
    const struct formula *body;
    bool negated;
    return (formula_is_always(formula, &body, &negated) ? body : formula)->looks_ahead;
}

/* Decides a formula that speaks of single runs. */
static void decide_linear(struct decision *decision, const struct formula *formula)
{
    struct model *model = decision->model;
    struct monitor monitor = monitor_new(model, formula);
    if (monitor.is_safety) {
        struct circuit circuit = ask_monitor(decision, formula, &monitor);
        if (decide_safety(decision, &circuit)) {
            decision->needs_runs = decision->result->verdict == VERDICT_HOLDS &&
                                   can_be_left_pending(formula) &&
                                   model_can_deadlock(decision->prover) != ANSWER_NO;
            return;
        }
    }
    struct search search =
        search_endless(decision->prover, &monitor.circuit, &monitor.fairness, true);
    enum outcome outcome = record(decision, &search);
    if (outcome == OUTCOME_UNSAFE) {
        say(decision, VERDICT_VIOLATED, "It fails on a run that loops back to step %u for ever.",
            search.loop_start);
    } else if (outcome == OUTCOME_SAFE) {
        say_proved(decision,
                   model->fairness.count ? "No fair run violates it." : "No run violates it.");
        decision->needs_runs = true;
    }
    if (!decision->is_final && decision->prover->options->safety.engine == SAFETY_ALL &&
        !decision->prover->options->cegar)
        rule_out_by_states(decision, formula, &monitor);
}

static void decide_by_states(struct decision *decision, const struct formula *formula)
{
    struct model *model = decision->model;
    if (has_compassion(model)) {
        withhold(decision, "It has no LTL equivalent.",
                 "such CTL is not supported together with COMPASSION");
        return;
    }
    const struct formula *body;
    bool negated, always = formula_is_always(formula, &body, &negated);
    struct state_answer failing = states_failing(model,
                                                 !always   ? formula
                                                 : negated ? formula_not(model, body)
                                                           : body,
                                                 !always, &decision->prover->limits);
    if (failing.outcome == STATES_TOO_MANY)
        withhold(decision, "It has no LTL equivalent, and the model is too large to enumerate.",
                 "the sets of states exceed the size limit");
    if (failing.outcome != STATES_FOUND)
        return;
    if (failing.states == AIG_FALSE) {
        say_enumerated(decision);
        return;
    }
    struct circuit circuit = circuit_fork(&model->circuit);
    aig_lit counts = always ? AIG_TRUE : circuit_add_first(&circuit);
    circuit = model_ask_of(model, &circuit, aig_and(circuit.aig, counts, failing.states));
    struct search search = search_bad(decision->prover, &circuit, false);
    search.finding.engine = "enumeration";
    enum outcome outcome = record(decision, &search);
    if (outcome == OUTCOME_UNSAFE)
        say(decision, VERDICT_VIOLATED, "It is false in the state at step %u.",
            last_step(decision));
    else if (outcome == OUTCOME_SAFE)
        withhold(decision, "The engines disagree.",
                 "internal error: no run reaches the states in which it is false");
}

static void forget(struct decision *decision, struct result blank, struct model_evidence evidence)
{
    *decision->result = blank;
    *decision->result->model = evidence;
    decision->is_final = false;
}

/* Whether all initial states agree on the latches that the formula can depend on. */
static bool has_one_start(const struct model *model, const struct formula *formula)
{
    g_autofree bool *cone = model_cone(model, formula);
    VEC_EACH (latch, &model->circuit.latches)
        if (cone[latch->now >> 1] && latch->init == latch->now)
            return false;
    return true;
}

static bool holds_from_every_start(struct decision *decision, const struct formula *formula)
{
    const struct formula *denial = formula_not(decision->model, formula);
    struct monitor monitor = monitor_new(decision->model, denial);
    if (!monitor.is_safety || !runs_never_end(decision))
        return false;
    struct circuit circuit = ask_monitor(decision, denial, &monitor);
    struct trace start = {0};
    enum answer answer = search_from_every_start(decision->prover, &circuit, &start);
    if (answer == ANSWER_YES)
        say(decision, VERDICT_HOLDS, "There is such a run from every initial state. This is one.");
    if (answer == ANSWER_NO) {
        say(decision, VERDICT_VIOLATED, "There is no such run from this initial state.");
        decision->result->model->trace = describe_trace(decision->prover->results, decision->model,
                                                        &circuit, &start, NULL, NULL);
    }
    trace_release(&start);
    return answer == ANSWER_YES || answer == ANSWER_NO;
}

/* A formula such as `EF p` says that some run exists, from each initial state. Returns false if
 * there is such a run, but other initial states are left undecided. */
static bool decide_existence(struct decision *decision, const struct formula *formula)
{
    struct result *result = decision->result;
    decide_linear(decision, formula_not(decision->model, formula));
    if (result->verdict == VERDICT_HOLDS) {
        say(decision, VERDICT_VIOLATED, "There is no such run. %s",
            strchr(result->headline, '.') + 2);
        decision->needs_runs = true;
    } else if (result->verdict == VERDICT_VIOLATED) {
        say(decision, VERDICT_HOLDS, "This run shows it.");
        return has_one_start(decision->model, formula) || holds_from_every_start(decision, formula);
    }
    return true;
}

static void decide_ctl(struct decision *decision, const struct formula *formula)
{
    struct result blank = *decision->result;
    struct model_evidence evidence = *blank.model;
    if (formula_is_linear(formula, false))
        decide_linear(decision, formula);
    else if (!formula_is_linear(formula, true) || !decide_existence(decision, formula)) {
        forget(decision, blank, evidence);
        decide_by_states(decision, formula);
    }
}

bool model_decide(struct prover *prover, const struct spec *spec, struct result *result)
{
    struct decision decision = {prover, prover->model, result, spec};
    if (spec->kind == SPEC_INVARIANT)
        decide_invariant(&decision, spec->formula->atom);
    else if (spec->kind == SPEC_LTL)
        decide_linear(&decision, spec->formula);
    else if (spec->kind == SPEC_CTL)
        decide_ctl(&decision, spec->formula);
    else
        withhold(&decision, "Not checked.", spec->unsupported);
    if (decision.needs_runs && prover->model->format == FORMAT_SMV)
        check_not_vacuous(&decision);
    return decision.is_final;
}
