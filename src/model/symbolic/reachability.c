#include "model/safety/certify.h"
#include "model/safety/reduce.h"
#include "model/symbolic/machine.h"

#include <glib.h>

/* Past these, a diagram is seldom finished, or else is too hard for the solver to check. */
enum { MAX_LATCHES = 400, MAX_NODES = 1 << 21, MAX_INVARIANT_NODES = 30000 };

/* A set of states can be easy to find and hard to check, so the check is tried within the race. It
 * works on a copy, since the other engines are reading the graph. */
static bool can_be_checked(const struct circuit *compact, struct task *task,
                           const struct proof *proof)
{
    struct reduction copy = reduction_new(compact, NULL);
    struct proof trial = {0};
    bool is_whole = copy.circuit.latches.count == compact->latches.count &&
                    copy.circuit.inputs.count == compact->inputs.count;
    VEC_EACH (branch, &proof->diagram)
        vec_push(NULL, &trial.diagram, *branch);
    proof_build_diagram(&trial, copy.circuit.aig);
    bool checked = is_whole && proof_holds(&copy.circuit, &trial, NULL, task);
    proof_release(&trial);
    reduction_release(&copy);
    return checked;
}

/* The one state that the values give, in terms of next values. */
static bdd state_as_next(struct machine *machine, const bool *values)
{
    bdd state = 1;
    for (uint32_t variable = machine->literals.count; variable--;)
        if (machine->literals.items[variable] == AIG_FALSE)
            state = bdd_and(&machine->bdds, state,
                            bdd_variable(&machine->bdds, variable) ^ !values[variable - 1]);
    return state;
}

/* Walks back through the rings, from a bad state in the last. */
static struct trace trace_back(struct machine *machine)
{
    struct bdds *bdds = &machine->bdds;
    struct trace backwards = {0}, trace = {0};
    g_autofree bool *values = g_new0(bool, machine->literals.count + 1);
    bdd goal = machine_signal(machine, machine->circuit->bad);
    for (uint32_t step = machine->rings.count; step-- && !bdds->stopped;) {
        machine_focus(machine, machine->rings.items[step]);
        bdd steps = bdd_and(bdds, goal, machine->focus);
        VEC_EACH (part, &machine->parts)
            steps = bdd_and(bdds, steps, part->relation);
        bdd_pick(bdds, steps, values);
        for (uint32_t i = 0; i < machine->literals.count; i++)
            if (values[i] && machine->literals.items[i])
                vec_push(NULL, &backwards.ones, machine->literals.items[i]);
        trace_end_step(&backwards);
        goal = state_as_next(machine, values);
    }
    for (uint32_t step = bdds->stopped ? 0 : backwards.ends.count; step--;)
        trace_append(&trace, &backwards, step, step + 1);
    trace_release(&backwards);
    return trace;
}

void reachability_run(const struct circuit *compact, struct task *task, struct finding *finding)
{
    if (compact->latches.count > MAX_LATCHES)
        return;
    g_autofree bool *cone = circuit_cone(compact);
    struct machine machine;
    machine_start(&machine, compact, cone, task->limits, task);
    machine.bdds.max_nodes = MAX_NODES;
    bdd reached = machine_reach(&machine, compact->bad);
    task_cleared(task, MAX(machine.rings.count, 1) - 1);
    if (!reached && !machine.bdds.stopped) {
        finding->trace = trace_back(&machine);
        finding->outcome = finding->trace.ends.count ? OUTCOME_UNSAFE : OUTCOME_OPEN;
    }
    bool found = reached && !machine.bdds.stopped &&
                 bdd_collect(&machine.bdds, reached)->count <= MAX_INVARIANT_NODES;
    if (found)
        bdd_export(&machine.bdds, reached, machine.literals.items, &finding->proof.diagram);
    machine_release(&machine);
    if (found && can_be_checked(compact, task, &finding->proof))
        finding->outcome = OUTCOME_SAFE;
}
