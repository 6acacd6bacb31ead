/* The graph that questions search. A node is a port in a context; an edge is a move. Both are
 * made when first reached, and serve every later question. */
#ifndef NETWORK_GRAPH_GRAPH_H
#define NETWORK_GRAPH_GRAPH_H

#include "network/graph/context.h"

typedef uint32_t node_id;

/* A node is the part's own stage, or one that the graph puts in. */
enum phase {
    PHASE_STAGE,
    PHASE_APPLIED, /* a doubted rule does apply */
    PHASE_SKIPPED, /* it does not, and the table goes on */
    PHASE_TURN,    /* the request becomes its reply */
};

struct graph_node {
    struct spot spot;
    struct stage stage;
    uint32_t context;
    enum phase phase;
    uint32_t rule; /* the doubted one, or NO_RULE */
    classifier sorter;
    bool has_sorter;
};

struct edge {
    enum move_kind kind;
    uint32_t exit; /* as the part knows it */
    struct picks picks;
    const char *doubt, *assumption;
    uint32_t count;
    node_id targets[];
};

struct graph {
    struct budget *budget;
    struct packet_space *space;
    struct compiler compiler;
    struct contexts contexts;
    struct arena *arena;
    struct interner node_keys, edge_keys;
    VEC(struct graph_node *) nodes;
    VEC(const struct edge *) edges;
};

/* One graph may serve several networks, whose sets can then be compared. */
struct graph *graph_new(struct budget *budget);
void graph_free(struct graph *graph);
/* Forgets every node, for when the parts will answer differently. Sets and tables stay. */
void graph_forget(struct graph *graph);
/* Forgets the nodes if there are very many. */
void graph_thin(struct graph *graph);
/* May free every set and node, so call it only between questions. */
void graph_tidy(struct graph *graph);

/* Where a request starts. */
node_id graph_enter(struct graph *graph, struct port port, struct context context);

static inline const struct graph_node *graph_node(const struct graph *graph, node_id node)
{
    return graph->nodes.items[node];
}

/* Valid until the graph grows. */
static inline const struct context *graph_context(const struct graph *graph, node_id node)
{
    return interned(&graph->contexts.all, graph_node(graph, node)->context);
}

/* Sorts packets by class. */
void graph_split(struct graph *graph, node_id node, packet_set packets, share_vec *out);
/* The same, with waivable rules counted and passed over. */
void graph_split_waiving(struct graph *graph, node_id node, packet_set packets, share_vec *out);
/* The class of a request that has arrived, and is to turn into its reply. */
#define CLASS_TURN (UINT32_MAX << WAIVED_BITS)
const struct edge *graph_edge(struct graph *graph, node_id node, uint32_t class);
/* The edge for a move that the part does not make now. */
const struct edge *graph_repaired_edge(struct graph *graph, node_id node, uint32_t exit,
                                       const struct move *move);

/* The packets that go on along an edge: with every value that it may pick. */
static inline packet_set edge_carry(struct graph *graph, const struct edge *edge,
                                    packet_set packets)
{
    if (edge->picks.forgotten)
        packets = packets_exists(graph->space, packets, edge->picks.forgotten);
    if (!(edge->picks.chosen | edge->picks.unassigned))
        return packets;
    return packets_and(
        graph->space, packets,
        packets_and(graph->space, edge->picks.chosen_values, edge->picks.unassigned_values));
}

#endif
