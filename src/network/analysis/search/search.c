#include "network/analysis/search/search.h"

/* Sorts the packets at a visit by the edges that they take next. */
static void onward(struct search *search, const struct visit *visit, packet_set packets,
                   share_vec *shares)
{
    const struct course *course = search->course;
    shares->count = 0;
    if (visit->role == ROLE_ARRIVED && course->origin)
        vec_push(NULL, shares,
                 (struct share){CLASS_TURN,
                                course_arrivals(course, search->graph, visit->node, packets)});
    else if (visit->role == ROLE_PASS ||
             (visit->role == ROLE_ARRIVED && course->sites &&
              !(course->direct && graph_node(search->graph, visit->node)->stage.relays)))
        graph_split(search->graph, visit->node, packets, shares);
}

static void offer(struct search *search, struct position at, packet_set packets, u32_vec *queue)
{
    struct packet_space *space = search->graph->space;
    uint32_t index = intern(&search->positions, &at);
    if (index == search->visits.count) {
        enum role role = course_role(search->course, search->graph, &at);
        vec_push(NULL, &search->visits, (struct visit){at.node, at.progress, role});
    }
    struct visit *visit = &search->visits.items[index];
    packet_set grown = packets_or(space, visit->reached, packets);
    if (grown == visit->reached)
        return;
    if (!visit->pending)
        vec_push(NULL, queue, index);
    /* Passing some packets on twice is cheaper than finding just the new ones. */
    visit->pending =
        visit->pending == visit->reached ? grown : packets_or(space, visit->pending, packets);
    visit->reached = grown;
}

void search_run(struct search *search, struct graph *graph, const struct course *course,
                const struct start *starts, uint32_t start_count)
{
    *search = (struct search){graph, course, INTERNER(struct position)};
    u32_vec queue = {0};
    share_vec shares = {0};
    for (uint32_t i = 0; i < start_count; i++)
        offer(search, (struct position){starts[i].node, 0}, starts[i].packets, &queue);
    search->start_count = search->visits.count;
    for (uint32_t head = 0; head < queue.count && !budget_spent(graph->budget); head++) {
        if ((search->given_up = course->most_visits && search->visits.count > course->most_visits))
            break;
        struct visit visit = search->visits.items[queue.items[head]];
        search->visits.items[queue.items[head]].pending = NO_PACKETS;
        onward(search, &visit, visit.pending, &shares);
        VEC_EACH (share, &shares) {
            const struct edge *edge = graph_edge(graph, visit.node, share->class);
            packet_set carried = edge_carry(graph, edge, share->packets);
            search->doubted |= edge->kind >= MOVE_EITHER || edge->picks.unassigned;
            for (uint32_t i = 0; i < edge->count; i++)
                offer(search, (struct position){edge->targets[i], visit.progress}, carried, &queue);
        }
    }
    vec_free(&queue);
    vec_free(&shares);
}

static bool close_visit(struct search *search, uint32_t index, share_vec *shares)
{
    struct graph *graph = search->graph;
    struct visit *visit = &search->visits.items[index];
    packet_set taken = NO_PACKETS;
    onward(search, visit, visit->reached, shares);
    visit->first_arc = search->arcs.count;
    visit->arc_count = shares->count;
    VEC_EACH (share, shares) {
        const struct edge *edge = graph_edge(graph, visit->node, share->class);
        packet_set carried = edge_carry(graph, edge, share->packets);
        taken = packets_or(graph->space, taken, share->packets);
        vec_push(NULL, &search->arcs,
                 (struct arc){edge, share->packets, share->class, index, search->targets.count});
        for (uint32_t i = 0; i < edge->count; i++) {
            uint32_t target = interner_find(&search->positions,
                                            &(struct position){edge->targets[i], visit->progress});
            if (target == NOT_INTERNED ||
                !packets_within(graph->space, carried, search->visits.items[target].reached))
                return false;
            vec_push(NULL, &search->targets, target);
        }
    }
    return visit->role != ROLE_PASS || taken == visit->reached;
}

static void index_inward(struct search *search)
{
    search->inward = buckets_new(search->visits.count);
    VEC_EACH (target, &search->targets)
        buckets_count(&search->inward, *target);
    buckets_seal(&search->inward);
    for (uint32_t arc = 0; arc < search->arcs.count; arc++)
        for (uint32_t i = 0; i < search->arcs.items[arc].edge->count; i++)
            buckets_add(&search->inward, arc_target(search, &search->arcs.items[arc], i), arc);
}

bool search_close(struct search *search)
{
    share_vec shares = {0};
    bool closed = true;
    for (uint32_t i = 0; i < search->visits.count && closed; i++)
        closed = !budget_spent(search->graph->budget) && close_visit(search, i, &shares);
    vec_free(&shares);
    if (closed)
        index_inward(search);
    return closed;
}

packet_set search_lost_track(const struct search *search)
{
    struct packet_space *space = search->graph->space;
    packet_set lost = NO_PACKETS;
    VEC_EACH (arc, &search->arcs)
        if (arc->edge->kind == MOVE_UNKNOWN)
            lost = packets_or(space, lost, packets_exists(space, arc->packets, ALL_SLOTS));
    return lost;
}

void search_release(struct search *search)
{
    interner_clear(&search->positions);
    vec_free(&search->visits);
    vec_free(&search->arcs);
    vec_free(&search->targets);
    buckets_release(&search->inward);
    *search = (struct search){0};
}
