#include "network/analysis/search/trace.h"

#include <string.h>

/* Past this many, changing settings is given up, and the path shown ends where it is lost. */
enum { MOST_LEADS = 400000, MOST_HURRIED_LEADS = 600 };
#define NO_LEAD UINT32_MAX

enum lead_kind {
    LEAD_GO,     /* packets come to a node */
    LEAD_OFFER,  /* packets take an exit of the parent's node; what could they do instead? */
    LEAD_REPAIR, /* they do one such thing */
};

struct lead {
    enum lead_kind kind;
    struct position at;
    packet_set packets;
    uint32_t cost, depth, start, parent;
    uint32_t changed; /* the nearest lead before it whose leg is a repair or a waiver */
    struct leg leg;   /* from the parent */
};

struct tracer {
    struct graph *graph;
    const struct trace_request *request;
    struct arena *arena;
    VEC(struct lead) leads;
    VEC(uint64_t) heap; /* cost, then lead: equal costs go first in, first out */
    struct interner positions;
    u32_vec seen; /* by position */
    struct interner places;
    u32_vec earliest; /* by place: the least depth of a lead that came there */
    share_vec shares;
    struct lead loss; /* past the last leg */
    enum ending loss_ending;
};

static void push(struct tracer *tracer, struct lead lead, uint32_t priority)
{
    uint64_t key = (uint64_t)priority << 32 | vec_push(NULL, &tracer->leads, lead);
    uint32_t at = vec_push(NULL, &tracer->heap, key);
    for (uint64_t *heap = tracer->heap.items; at && heap[(at - 1) / 2] > key; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
        heap[(at - 1) / 2] = key;
    }
}

static uint32_t pop(struct tracer *tracer)
{
    uint64_t *heap = tracer->heap.items, first = heap[0], key = vec_pop(&tracer->heap);
    uint32_t at = 0;
    for (uint32_t child; (child = 2 * at + 1) < tracer->heap.count; at = child) {
        child += child + 1 < tracer->heap.count && heap[child + 1] < heap[child];
        if (key <= heap[child])
            break;
        heap[at] = heap[child];
    }
    heap[at] = key;
    return (uint32_t)first;
}

static void note_loss(struct tracer *tracer, struct lead lead, enum ending ending)
{
    /* What is unknown explains an answer better than any drop. */
    bool better = (ending == ENDS_UNKNOWN) != (tracer->loss_ending == ENDS_UNKNOWN)
                      ? ending == ENDS_UNKNOWN
                      : !tracer->loss_ending || lead.depth > tracer->loss.depth;
    if (lead.cost == 0 && better) {
        tracer->loss = lead;
        tracer->loss_ending = ending;
    }
}

/* Sends the packets along `lead.leg`. */
static void go_along(struct tracer *tracer, struct lead lead)
{
    const struct edge *edge = lead.leg.edge;
    if (!edge->count)
        note_loss(tracer, lead,
                  edge->kind == MOVE_DROP  ? ENDS_DROPPED
                  : edge->kind == MOVE_END ? ENDS_ELSEWHERE
                                           : ENDS_UNKNOWN);
    lead.kind = LEAD_GO;
    lead.packets = edge_carry(tracer->graph, edge, lead.packets);
    for (uint32_t i = 0; i < edge->count; i++) {
        const struct graph_node *next = graph_node(tracer->graph, lead.at.node = edge->targets[i]);
        /* No fix may count on a connection being matched by chance. */
        if (!tracer->request->sender || !next->stage.tracker || next->phase != PHASE_APPLIED)
            push(tracer, lead, lead.cost);
    }
}

static const struct lead *previous_change(const struct tracer *tracer, const struct lead *lead)
{
    return lead->changed == NO_LEAD ? NULL : &tracer->leads.items[lead->changed];
}

static bool same_header(const struct graph *graph, node_id a, node_id b)
{
    return graph_node(graph, a)->spot.reply == graph_node(graph, b)->spot.reply &&
           memcmp(graph_context(graph, a)->fields, graph_context(graph, b)->fields,
                  FIELD_STATE * sizeof(binding)) == 0;
}

/* An exemption serves the same packet again, whichever way it comes to the table. */
static uint32_t cost_of_waivers(const struct tracer *tracer, const struct lead *lead)
{
    const struct graph *graph = tracer->graph;
    uint32_t waived = lead->leg.class & MOST_WAIVED, paid = 0;
    for (const struct lead *at = lead; waived && (at = previous_change(tracer, at));)
        if (graph_node(graph, at->leg.node)->stage.table ==
                graph_node(graph, lead->leg.node)->stage.table &&
            same_header(graph, at->leg.node, lead->leg.node))
            paid = MAX(paid, at->leg.class & MOST_WAIVED);
    return COST_EDIT * (waived - MIN(waived, paid));
}

/* Sends each share on. `lead` is at the node, and is the parent of all that follows. */
static void go_shares(struct tracer *tracer, struct lead lead, node_id id)
{
    const struct graph_node *node = graph_node(tracer->graph, id);
    uint32_t base = lead.cost;
    VEC_EACH (share, &tracer->shares) {
        lead.packets = share->packets;
        lead.leg = (struct leg){id, share->class, graph_edge(tracer->graph, id, share->class)};
        lead.cost = base + cost_of_waivers(tracer, &lead);
        go_along(tracer, lead);
        if (tracer->request->sender && node->phase != PHASE_TURN && share->class != CLASS_TURN &&
            choice_of_class(node->stage.table, share->class).doubted == NO_RULE) {
            lead.kind = LEAD_OFFER;
            push(tracer, lead, lead.cost + COST_EDIT);
        }
    }
}

/* Whether no rule could tell a packet at one node from the same packet at the other. */
static bool look_alike(const struct graph *graph, node_id a, node_id b)
{
    const struct graph_node *left = graph_node(graph, a), *right = graph_node(graph, b);
    struct port one = left->spot.port, other = right->spot.port;
    const struct table *table = left->stage.table;
    /* A route is for a destination, whoever sends to it and from wherever. */
    if (table && table->longest_prefix && table == right->stage.table &&
        left->phase == right->phase && left->rule == right->rule)
        return graph_context(graph, a)->fields[FIELD_IP_DST] ==
               graph_context(graph, b)->fields[FIELD_IP_DST];
    return one.object == other.object && one.kind == other.kind && one.detail == other.detail &&
           one.part == other.part && left->stage.table == right->stage.table &&
           left->phase == right->phase && left->rule == right->rule && same_header(graph, a, b);
}

/* Nodes that look alike have one place. */
static uint32_t place_of(struct tracer *tracer, node_id node)
{
    const struct spot *spot = &graph_node(tracer->graph, node)->spot;
    return intern(&tracer->places,
                  (uint64_t[]){(uintptr_t)spot->port.object, spot->port.kind * 2 + spot->reply});
}

/* A setting cannot treat one packet in two ways. So a path changes nothing where it has been
 * before, and does not come back to where it changed something. */
static bool passed_before(struct tracer *tracer, const struct lead *lead, node_id node)
{
    uint32_t earliest = tracer->earliest.items[place_of(tracer, node)];
    for (; lead->depth > earliest; lead = &tracer->leads.items[lead->parent])
        if (look_alike(tracer->graph, lead->leg.node, node))
            return true;
    return false;
}

static bool changed_before(const struct tracer *tracer, const struct lead *lead)
{
    for (const struct lead *at = lead; at; at = previous_change(tracer, at))
        if (at->leg.repair && look_alike(tracer->graph, at->leg.node, lead->at.node))
            return true;
    return false;
}

static bool is_paid_for(const struct tracer *tracer, const struct lead *lead,
                        const struct repair *repair)
{
    while (repair->change && (lead = previous_change(tracer, lead)))
        if (lead->leg.repair && lead->leg.repair->change == repair->change)
            return true;
    return false;
}

static void note_depth(struct tracer *tracer, node_id node, uint32_t depth)
{
    uint32_t number = place_of(tracer, node);
    if (number == tracer->earliest.count)
        vec_push(NULL, &tracer->earliest, depth);
    tracer->earliest.items[number] = MIN(tracer->earliest.items[number], depth);
}

static void take_offers(struct tracer *tracer, struct lead lead)
{
    const struct graph_node *node = graph_node(tracer->graph, lead.leg.node);
    uint32_t exit = lead.leg.edge->exit, base = lead.cost;
    if (passed_before(tracer, &tracer->leads.items[lead.parent], lead.leg.node))
        return;
    if (exit && node->stage.table && exit == node->stage.table->waivable_exit &&
        node->phase != PHASE_APPLIED && !(lead.leg.class & MOST_WAIVED)) {
        graph_split_waiving(tracer->graph, lead.leg.node, lead.packets, &tracer->shares);
        go_shares(tracer, lead, lead.leg.node);
    }
    struct repairs repairs = {tracer->arena, tracer->request->sender, tracer->request->receiver,
                              tracer->request->hurried};
    node->spot.port.part->class->repair(&node->spot, exit, &repairs);
    lead.kind = LEAD_REPAIR;
    VEC_EACH (repair, &repairs.list) {
        lead.leg.repair = repair;
        lead.cost = base + (is_paid_for(tracer, &lead, repair) ? 0 : repair->cost);
        push(tracer, lead, lead.cost);
    }
}

static bool repeats_itself(const struct tracer *tracer, const struct lead *lead)
{
    for (uint32_t i = lead->parent; i != NO_LEAD; i = tracer->leads.items[i].parent)
        if (tracer->leads.items[i].at.node == lead->at.node)
            return true;
    return false;
}

/* Keeps the packets that have not come here before, more cheaply. */
static packet_set fresh_packets(struct tracer *tracer, const struct lead *lead)
{
    struct packet_space *space = tracer->graph->space;
    const struct trace_start *start = &tracer->request->starts[lead->start];
    packet_set packets = lead->packets;
    if (start->within && lead->cost == 0) {
        uint32_t visit = interner_find(&start->search->positions, &lead->at);
        if (visit != NOT_INTERNED)
            packets = packets_and(space, packets, start->within[visit]);
    }
    uint32_t number = intern(&tracer->positions, &lead->at);
    if (number == tracer->seen.count)
        vec_push(NULL, &tracer->seen, NO_PACKETS);
    packet_set *seen = &tracer->seen.items[number], fresh = packets_minus(space, packets, *seen);
    *seen = packets_or(space, *seen, fresh);
    if (packets && !fresh && lead->cost == 0 && lead->depth > tracer->loss.depth &&
        repeats_itself(tracer, lead))
        note_loss(tracer, *lead, ENDS_LOOPING);
    return fresh;
}

/* Returns true, with `end` set, if the packets are through. */
static bool visit_node(struct tracer *tracer, uint32_t index, struct lead *end)
{
    const struct course *course = tracer->request->course;
    struct lead lead = tracer->leads.items[index];
    node_id node = lead.at.node;
    if (!lead.packets || changed_before(tracer, &lead) ||
        !(lead.packets = fresh_packets(tracer, &lead)))
        return false;
    enum role role = course_role(course, tracer->graph, &lead.at);
    if (tracer->request->sender)
        note_depth(tracer, node, lead.depth);
    lead.changed = lead.leg.repair || lead.leg.class & MOST_WAIVED ? index : lead.changed;
    lead.parent = index;
    lead.depth++;
    lead.leg = (struct leg){node};
    packet_set arrived = role == ROLE_ARRIVED
                             ? course_arrivals(course, tracer->graph, node, lead.packets)
                         : role == ROLE_ANSWERED ? lead.packets
                                                 : NO_PACKETS;
    tracer->shares.count = 0;
    if (role == ROLE_PASS) {
        graph_split(tracer->graph, node, lead.packets, &tracer->shares);
    } else if (!arrived) {
        note_loss(tracer, lead, role == ROLE_STRAYED ? ENDS_STRAYED : ENDS_OFF_COURSE);
    } else if (role == ROLE_ARRIVED && course->origin) {
        vec_push(NULL, &tracer->shares, (struct share){CLASS_TURN, arrived});
    } else {
        *end = lead;
        end->packets = arrived;
        return true;
    }
    go_shares(tracer, lead, node);
    return false;
}

static struct path path_to(const struct tracer *tracer, const struct lead *end, enum ending ending)
{
    struct path path = {ending, .packets = end->packets, .start = end->start};
    vec_reserve(tracer->arena, &path.legs, end->depth);
    path.legs.count = end->depth;
    for (const struct lead *lead = end; lead->depth; lead = &tracer->leads.items[lead->parent])
        path.legs.items[lead->depth - 1] = lead->leg;
    return path;
}

void trace(struct graph *graph, const struct trace_request *request, struct arena *arena,
           struct path *through, struct path *lost)
{
    struct tracer tracer = {graph, request, arena, .positions = INTERNER(struct position),
                            .places = INTERNER(uint64_t[2])};
    for (uint32_t i = 0; i < request->start_count; i++)
        push(&tracer,
             (struct lead){LEAD_GO,
                           {request->starts[i].node},
                           request->starts[i].packets,
                           .start = i,
                           .parent = NO_LEAD,
                           .changed = NO_LEAD},
             0);
    *through = (struct path){ENDS_NOWHERE};
    while (tracer.heap.count && !through->ending && !budget_spent(graph->budget)) {
        if (request->hurried ? tracer.leads.count > MOST_HURRIED_LEADS && tracer.loss_ending
                             : tracer.heap.items[0] >> 32 && tracer.leads.count > MOST_LEADS)
            break;
        uint32_t index = pop(&tracer);
        struct lead lead = tracer.leads.items[index], end;
        if (lead.kind == LEAD_OFFER) {
            take_offers(&tracer, lead);
        } else if (lead.kind == LEAD_REPAIR) {
            lead.leg.edge = graph_repaired_edge(graph, lead.leg.node, lead.leg.edge->exit,
                                                &lead.leg.repair->move);
            go_along(&tracer, lead);
        } else if (visit_node(&tracer, index, &end)) {
            *through = path_to(&tracer, &end, ENDS_ARRIVED);
        }
    }
    if (lost)
        *lost = path_to(&tracer, &tracer.loss, tracer.loss_ending);
    vec_free(&tracer.leads);
    vec_free(&tracer.heap);
    vec_free(&tracer.seen);
    vec_free(&tracer.shares);
    vec_free(&tracer.earliest);
    interner_clear(&tracer.positions);
    interner_clear(&tracer.places);
}
