/* A circuit's steps as a relation between sets of states (Burch, Clarke, McMillan, Dill and Hwang,
 * 1990), kept in parts so that variables can be quantified early.
 *
 * The relation is built for one set of states at a time, with every gate simplified to that set
 * (Coudert and Madre, 1990). A model with few reachable states then stays small in any order. */
#ifndef MODEL_SYMBOLIC_MACHINE_H
#define MODEL_SYMBOLIC_MACHINE_H

#include "model/circuit.h"
#include "model/symbolic/bdd.h"

struct machine_part {
    bdd relation;
    bdd done[2]; /* forwards and backwards: the variables that no later part mentions */
};

/* A latch has two variables side by side: its present value, then its next. */
struct machine {
    const struct circuit *circuit;
    const bool *cone;
    struct bdds bdds;
    uint32_t *variable_of; /* by node, for leaves; plus one */
    u32_vec literals;      /* by variable: an input, a latch, or AIG_FALSE for a next value */
    bdd focus;
    bdd *by_node; /* plus one; 0 if not built for this focus */
    VEC(struct machine_part) parts;
    u32_vec rings; /* the states that machine_reach met first at each step */
};

/* Only the flagged nodes are modelled. Work counts against `task`, or if that is NULL, against
 * the limits. */
void machine_start(struct machine *machine, const struct circuit *circuit, const bool *cone,
                   const struct limits *limits, struct task *task);
void machine_release(struct machine *machine);

bdd machine_initial(struct machine *machine);
/* Builds the relation for a set that is not empty. A step needs the constraints to hold. */
void machine_focus(struct machine *machine, bdd states);
/* A function that equals the literal within the focus. */
bdd machine_signal(struct machine *machine, aig_lit a);
/* The states that a step from the focus leads to. */
bdd machine_successors(struct machine *machine);
/* Within the focus, the states that can step into `target` by a step for which `step` is true. */
bdd machine_predecessors(struct machine *machine, bdd step, bdd target);
/* Returns the reachable states; or 0 as soon as `bad` can be true, which is in the last ring. */
bdd machine_reach(struct machine *machine, aig_lit bad);

/* An entrant for a race: proves safety with the set of reachable states as the invariant, or
 * finds a shortest trace. */
void reachability_run(const struct circuit *compact, struct task *task, struct finding *finding);

#endif
