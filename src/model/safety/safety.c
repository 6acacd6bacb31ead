#include "model/safety/safety.h"

#include "model/ic3/ic3.h"
#include "model/safety/certify.h"
#include "model/safety/engines.h"
#include "model/safety/reduce.h"
#include "model/symbolic/machine.h"

#include <glib.h>

enum { FEW_LATCHES = 48, SOME_LATCHES = 96 };

static void merged_ic3_run(const struct circuit *compact, struct task *task,
                           struct finding *finding)
{
    g_autofree aig_lit *same = find_correspondence(compact, task);
    if (!same)
        return;
    struct reduction merged = reduction_new(compact, same);
    /* On much the same circuit, the plainer IC3 wins most short races. */
    if (merged.circuit.aig->nodes.count > compact->aig->nodes.count / 4 * 3)
        task->handicap = WORK_MILLISECONDS(60);
    ic3_run_thorough(&merged.circuit, task, finding);
    reduction_lift(&merged, finding);
    reduction_release(&merged);
}

static struct finding race(const struct circuit *compact, const struct safety_options *options)
{
    /* The engines with small shares either win quickly or hardly ever. */
    static const struct entrant all[] = {
        {"ic3", ic3_run, 64},
        {"bmc", bmc_run, 14, WORK_MILLISECONDS(10), WORK_MILLISECONDS(1) / 32},
        {"ic3", merged_ic3_run, 36, 0, WORK_MILLISECONDS(1) / 16},
        {"simulation", random_run, 3, WORK_MILLISECONDS(2), WORK_MILLISECONDS(1) / 64},
        {"enumeration", reachability_run, 5, 0, WORK_MILLISECONDS(1) / 2},
        {"k-induction", induction_run, 2, WORK_MILLISECONDS(2), WORK_MILLISECONDS(1) / 4},
    };
    struct entrant chosen[G_N_ELEMENTS(all)];
    size_t count = 0, latches = compact->latches.count;
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        bool bounded = all[i].run == bmc_run || all[i].run == induction_run;
        if (options->engine == SAFETY_ALL ||
            (options->engine == SAFETY_BMC ? bounded : strcmp(all[i].name, "ic3") == 0))
            chosen[count++] = all[i];
        /* The less state, the likelier that a hard question is deep, which suits enumeration. */
        if (options->engine == SAFETY_ALL && all[i].run == reachability_run &&
            latches <= SOME_LATCHES)
            chosen[i].share = latches <= FEW_LATCHES ? 64 : 32;
    }
    return race_run(compact, chosen, count, &options->limits);
}

/* A short trace is easier to read, so it is worth a little more work. */
static void shorten(const struct circuit *compact, struct budget *budget, struct finding *finding)
{
    uint32_t length = finding->trace.ends.count;
    if (length <= finding->clear_steps + 1 || length < 2)
        return;
    struct limits limits = {budget, WORK_MILLISECONDS(3) + finding->work / 16, length - 1};
    struct finding shorter = race_run(compact, &(struct entrant){"bmc", bmc_run, 1}, 1, &limits);
    if (shorter.outcome == OUTCOME_UNSAFE) {
        trace_release(&finding->trace);
        finding->trace = shorter.trace;
    }
}

struct finding safety_check(const struct circuit *circuit, const struct safety_options *options)
{
    if (circuit->aig->full)
        return (struct finding){.doubt = "the question is too large to build"};
    g_autofree aig_lit *constants = find_constants(circuit);
    struct reduction reduced = reduction_new(circuit, constants);
    struct finding finding = race(&reduced.circuit, options);
    shorten(&reduced.circuit, options->limits.budget, &finding);
    reduction_lift(&reduced, &finding);
    reduction_release(&reduced);
    proof_build_diagram(&finding.proof, circuit->aig);
    certify(circuit, options->limits.budget, &finding);
    return finding;
}
