/* The senders or the receivers of two networks, paired up. */
#ifndef NETWORK_ANALYSIS_DIFF_ENDS_H
#define NETWORK_ANALYSIS_DIFF_ENDS_H

#include "network/graph/change.h"

struct end {
    const struct endpoint *sides[SIDE_COUNT]; /* NULL on a side that lacks it */
    bool is_concerned;                        /* by the change */
};

typedef VEC(struct end) end_vec;

/* What is selected on one side is looked up on the other too, so that both are asked the same. */
end_vec ends_pair_up(struct arena *arena, const struct transition *transition,
                     const struct network *const networks[SIDE_COUNT],
                     const endpoint_vec *const selected[SIDE_COUNT]);

/* A selector that takes every end also takes the transition's borders. */
struct selector ends_widen(struct arena *arena, const struct transition *transition,
                           struct selector selector);
/* It may be NULL. */
bool end_is_host(const struct endpoint *endpoint);
/* The variables that hold the addresses of those of the two whose addresses are their own. */
uint32_t ends_host_variables(const struct endpoint *from, const struct endpoint *to);
/* Whether its own settings may change. */
bool end_is_edited(const struct transition *transition,
                   const struct endpoint *const sides[SIDE_COUNT]);

/* Adds what a name stands for. It reports nothing. */
void ends_find(const struct network *network, const struct pattern *pattern, struct arena *arena,
               endpoint_vec *found);

#endif
