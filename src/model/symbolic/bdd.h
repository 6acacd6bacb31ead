/* Binary decision diagrams with complement edges and a fixed order, to hold sets of states.
 * Nothing is freed before the whole manager is. */
#ifndef MODEL_SYMBOLIC_BDD_H
#define MODEL_SYMBOLIC_BDD_H

#include "model/safety/race.h"

/* Like a graph's literal: 0 is false, 1 is true, and the lowest bit negates. */
typedef uint32_t bdd;

enum { BDD_MAX_VARIABLES = 4096 };

struct bdd_node {
    uint32_t variable; /* lower numbers are nearer the root */
    bdd low, high;     /* `low` is never negated */
};

struct bdds {
    const struct limits *limits;
    struct task *task;
    uint32_t max_nodes;
    VEC(struct bdd_node) nodes;
    uint32_t *table, mask;
    struct bdd_memo *memos;
    uint64_t steps, work;
    u32_vec collected, stamps; /* the latter by node */
    uint32_t stamp;
    /* Once a limit stops it, all results mean nothing. */
    bool stopped, too_large;
};

/* Work counts against `task`, or if that is NULL, against the limits. */
void bdds_start(struct bdds *bdds, const struct limits *limits, struct task *task);
/* Counts a step of work. Returns false once stopped. */
bool bdds_spend(struct bdds *bdds);
void bdds_release(struct bdds *bdds);

bdd bdd_variable(struct bdds *bdds, uint32_t variable);
/* The conjunction, with the variables of `cube`, a conjunction of them, quantified away. */
bdd bdd_and_exists(struct bdds *bdds, bdd a, bdd b, bdd cube);
/* A function that equals `a` wherever `care` is true, and elsewhere takes its value from the
 * nearest such point. */
bdd bdd_constrain(struct bdds *bdds, bdd a, bdd care);
/* Adds `by` to the number of each variable. */
bdd bdd_shift(struct bdds *bdds, bdd a, int by);

static inline bdd bdd_and(struct bdds *bdds, bdd a, bdd b)
{
    return bdd_and_exists(bdds, a, b, 1);
}

static inline bdd bdd_or(struct bdds *bdds, bdd a, bdd b)
{
    return bdd_and(bdds, a ^ 1, b ^ 1) ^ 1;
}

/* Sets `values`, by variable, to one way of making it true. Those left as they are do not matter.
 */
void bdd_pick(const struct bdds *bdds, bdd a, bool *values);
/* Lists its nodes, each after its children. The list lasts until the next call. */
const u32_vec *bdd_collect(struct bdds *bdds, bdd a);
/* Writes it out, given each variable's literal. */
void bdd_export(struct bdds *bdds, bdd a, const aig_lit *literals, diagram *out);

#endif
