/* Everywhere that a set of packets can get to, by any choice.
 *
 * Sets only grow and contexts are finite, so the search ends, loops or not. */
#ifndef NETWORK_ANALYSIS_SEARCH_SEARCH_H
#define NETWORK_ANALYSIS_SEARCH_SEARCH_H

#include "base/buckets.h"
#include "network/analysis/search/course.h"

struct visit {
    node_id node;
    uint32_t progress; /* past this node */
    enum role role;
    packet_set reached, pending;
    uint32_t first_arc, arc_count;
};

/* An edge, with the packets that take it. */
struct arc {
    const struct edge *edge;
    packet_set packets;
    uint32_t class;
    uint32_t visit;        /* that it leaves */
    uint32_t first_target; /* in `targets`, edge->count of them */
};

struct search {
    struct graph *graph;
    const struct course *course;
    struct interner positions;
    VEC(struct visit) visits; /* the starts are first */
    uint32_t start_count;
    bool given_up;
    bool doubted; /* something unknown was met */
    /* After search_close: */
    VEC(struct arc) arcs;
    u32_vec targets;
    struct buckets inward; /* by visit: the arcs that lead to it */
};

struct start {
    node_id node;
    packet_set packets;
};

/* Stops early if the budget is spent. */
void search_run(struct search *search, struct graph *graph, const struct course *course,
                const struct start *starts, uint32_t start_count);
/* Lists the arcs. On the way it checks the evidence for "cannot arrive": that each visit's arcs
 * take all of its packets, and that they are all among those of the next visits. */
bool search_close(struct search *search);
/* The packets of a closed search that go into something that is not modelled. */
packet_set search_lost_track(const struct search *search);
void search_release(struct search *search);

static inline uint32_t arc_target(const struct search *search, const struct arc *arc,
                                  uint32_t index)
{
    return search->targets.items[arc->first_target + index];
}

#endif
