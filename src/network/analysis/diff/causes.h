/* Why packets arrive on one side of a change and not on the other. */
#ifndef NETWORK_ANALYSIS_DIFF_CAUSES_H
#define NETWORK_ANALYSIS_DIFF_CAUSES_H

#include "network/analysis/pair.h"
#include "network/graph/change.h"

struct comparer {
    const struct transition *transition;
    struct graph *graph;
    const bool *fails; /* by side: whether what arrives there alone is the bad answer */
    struct inquiry sides[SIDE_COUNT];
    struct interner edits[SIDE_COUNT]; /* the transition's, as places; filled when first needed */
};

/* One pair of ends on both sides. An end is NULL on a side that lacks it. */
struct connection {
    const struct endpoint *from[SIDE_COUNT], *to[SIDE_COUNT];
    bool with_reply, is_direct;
    uint32_t moved; /* the variables of hosts whose addresses differ between the sides */
};

/* Shows the path of some of the packets on `side`, where they arrive, and lists the causes. */
void find_causes(struct comparer *comparer, const struct connection *connection, enum side side,
                 packet_set packets, struct result *result);

#endif
