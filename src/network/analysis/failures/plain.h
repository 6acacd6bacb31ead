/* The plain graph that one packet sees: the edges that it takes whatever NAT picks and whatever
 * is unknown. A path in it is a path for certain. */
#ifndef NETWORK_ANALYSIS_FAILURES_PLAIN_H
#define NETWORK_ANALYSIS_FAILURES_PLAIN_H

#include "base/buckets.h"
#include "base/vec.h"

#include <stdbool.h>

enum { PLAIN_SOURCE, PLAIN_SINK };

struct plain_edge {
    uint32_t from, to;
    uint32_t label; /* the caller's */
};

struct plain_vertex {
    uint32_t first_hazard, hazard_count; /* in `hazards`; it is gone if any of them fails */
};

/* The vectors are on the heap. */
struct plain {
    VEC(struct plain_vertex) vertices;
    u32_vec hazards;
    VEC(struct plain_edge) edges;
    struct buckets out, in; /* edges by vertex, after plain_index */
};

/* Paths, each a list of edges, end to end. */
struct plain_paths {
    u32_vec edges, ends;
};

void plain_index(struct plain *plain);
void plain_clear_edges(struct plain *plain);
void plain_release(struct plain *plain);

/* Appends up to `most` paths that avoid the failed hazards and share no vertex that has one, by
 * maximum flow. If there are fewer, and `cut` is not NULL, it gets a vertex for each that together
 * cut the graph. Returns how many. */
uint32_t plain_flow(const struct plain *plain, const bool *failed, uint32_t most,
                    struct plain_paths *paths, u32_vec *cut);

#endif
