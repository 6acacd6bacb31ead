/* Forwarding loops. A packet is "endless" at a visit if it can go on from there for ever: a
 * greatest fixed point. Following one such packet must close a cycle, which is then cut out. */
#include "network/lint/linter.h"

#include "base/random.h"

#include <string.h>

struct hunt {
    struct linter *linter;
    const struct search *search;
    packet_set *endless;
    u32_vec queue;
    bool *queued;
    uint32_t *step_of; /* by visit: its place in the walk, plus one */
};

static packet_set going_on(const struct hunt *hunt, const struct arc *arc)
{
    struct packet_space *space = hunt->search->graph->space;
    packet_set onward = NO_PACKETS;
    for (uint32_t i = 0; i < arc->edge->count; i++) {
        uint32_t target = arc_target(hunt->search, arc, i);
        if (hunt->endless[target] == hunt->search->visits.items[target].reached)
            return arc->packets;
        onward = packets_or(space, onward, hunt->endless[target]);
    }
    onward = packets_exists(space, onward, arc->edge->picks.chosen | arc->edge->picks.unassigned);
    return packets_and(space, arc->packets, onward);
}

static void enqueue(struct hunt *hunt, uint32_t visit)
{
    if (!hunt->queued[visit] && hunt->endless[visit])
        vec_push(NULL, &hunt->queue, visit);
    hunt->queued[visit] = true;
}

static void shrink(struct hunt *hunt, uint32_t visit, packet_set to)
{
    const struct search *search = hunt->search;
    if (hunt->endless[visit] == to)
        return;
    hunt->endless[visit] = to;
    BUCKET_EACH (arc, &search->inward, visit)
        enqueue(hunt, search->arcs.items[*arc].visit);
}

static void settle(struct hunt *hunt)
{
    const struct search *search = hunt->search;
    struct packet_space *space = search->graph->space;
    for (uint32_t head = 0; head < hunt->queue.count && !budget_spent(search->graph->budget);
         head++) {
        uint32_t index = hunt->queue.items[head];
        const struct visit *visit = &search->visits.items[index];
        packet_set going = NO_PACKETS;
        hunt->queued[index] = false;
        for (uint32_t i = 0; i < visit->arc_count; i++)
            going =
                packets_or(space, going, going_on(hunt, &search->arcs.items[visit->first_arc + i]));
        shrink(hunt, index, packets_and(space, hunt->endless[index], going));
    }
    hunt->queue.count = 0;
}

typedef VEC(const struct arc *) arc_vec;

/* Takes one step with some of `*packets`, which it narrows to those. */
static uint32_t step_on(const struct hunt *hunt, uint32_t from, packet_set *packets, arc_vec *walk)
{
    const struct search *search = hunt->search;
    const struct visit *visit = &search->visits.items[from];
    for (const struct arc *arc = search->arcs.items + visit->first_arc;
         arc < search->arcs.items + visit->first_arc + visit->arc_count; arc++) {
        for (uint32_t i = 0; i < arc->edge->count; i++) {
            uint32_t target = arc_target(search, arc, i);
            packet_set going = hunt->endless[target]
                                   ? packets_and(search->graph->space, *packets, arc->packets)
                                   : NO_PACKETS;
            if ((going = packets_and(search->graph->space, going, hunt->endless[target]))) {
                *packets = going;
                vec_push(NULL, walk, arc);
                return target;
            }
        }
    }
    return UINT32_MAX;
}

static void describe(struct hunt *hunt, struct finding *finding, const struct arc *const *cycle,
                     uint32_t length, packet_set packets)
{
    struct inquiry *inquiry = &hunt->linter->inquiry;
    struct network_evidence *evidence = finding->result->network;
    linter_show_path(hunt->linter, finding, hunt->search, cycle[0]->visit, packets, NULL, 0,
                     ENDS_LOOPING);
    uint32_t lead_in = evidence->hops.count;
    evidence->hops.count = 0;
    linter_show_path(hunt->linter, finding, hunt->search, cycle[0]->visit, packets, cycle, length,
                     ENDS_LOOPING);
    string_vec places = {0};
    for (uint32_t i = lead_in; i < evidence->hops.count; i++) {
        struct hop *hop = evidence->hops.items[i];
        if (strcmp(hop->kind, "link") == 0)
            continue;
        strings_add_once(inquiry->arena, &places, hop->component);
        vec_push(inquiry->results->arena, &evidence->causes, hop);
        if (!finding->result->source.file) {
            finding->result->source = hop->source;
            finding->component = hop->component;
        }
    }
    finding->result->headline = inquiry_say(inquiry, "Packets can go round %s for ever.",
                                            strings_join(inquiry->arena, &places, " → "));
}

/* Cycles through the same networks are one fault, whichever parallel links they take. */
static const void *cause_of(const struct hunt *hunt, const struct arc *const *cycle,
                            uint32_t length)
{
    uintptr_t sum = 0;
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < length; i++) {
        const struct graph_node *node = visited_node(hunt->search, cycle[i]->visit);
        const void *place =
            node->spot.port.part->class != &design_class ? (const void *)node->stage.table
            : node->spot.port.kind == PORT_STEPS         ? design_entered(node->spot.port)->network
                                                         : NULL;
        if (g_hash_table_add(places, (void *)place))
            sum += mix64((uintptr_t)place);
    }
    return (const void *)sum;
}

static void report_cycle(struct hunt *hunt, const struct arc *const *cycle, uint32_t length)
{
    struct packet_space *space = hunt->search->graph->space;
    packet_set packets = ALL_PACKETS;
    const char *doubt = NULL;
    for (uint32_t i = 0; i < length; i++) {
        packets = packets_and(space, packets, cycle[i]->packets);
        doubt = cycle[i]->edge->kind == MOVE_EITHER ? cycle[i]->edge->doubt : doubt;
    }
    if (doubt) {
        strings_add_once(
            hunt->linter->inquiry.arena, &hunt->linter->doubts,
            arena_printf(hunt->linter->inquiry.arena, "there may be a loop: %s", doubt));
    } else {
        struct finding *finding =
            linter_finding(hunt->linter, FINDING_LOOP, cause_of(hunt, cycle, length), packets);
        if (!finding->result->headline)
            describe(hunt, finding, cycle, length, packets);
    }
    for (uint32_t i = 0; i < length; i++)
        shrink(hunt, cycle[i]->visit,
               packets_minus(space, hunt->endless[cycle[i]->visit], packets));
    settle(hunt);
}

static bool cut_one_cycle(struct hunt *hunt, uint32_t visit)
{
    arc_vec walk = {0};
    packet_set packets = hunt->endless[visit];
    while (visit != UINT32_MAX && !hunt->step_of[visit]) {
        hunt->step_of[visit] = walk.count + 1;
        visit = step_on(hunt, visit, &packets, &walk);
    }
    if (visit != UINT32_MAX)
        report_cycle(hunt, walk.items + hunt->step_of[visit] - 1,
                     walk.count - hunt->step_of[visit] + 1);
    else
        inquiry_fault(&hunt->linter->inquiry, "a packet that should loop comes to an end");
    VEC_EACH (arc, &walk)
        hunt->step_of[(*arc)->visit] = 0;
    vec_free(&walk);
    return visit != UINT32_MAX;
}

static struct hunt hunt_in(struct linter *linter, const struct search *search)
{
    struct arena *arena = linter->inquiry.arena;
    uint32_t count = search->visits.count;
    struct hunt hunt = {linter, search, ARENA_ARRAY(arena, packet_set, count),
                        .queued = ARENA_ARRAY(arena, bool, count),
                        .step_of = ARENA_ARRAY(arena, uint32_t, count)};
    for (uint32_t i = count; i--;) {
        hunt.endless[i] = search->visits.items[i].reached;
        enqueue(&hunt, i);
    }
    settle(&hunt);
    return hunt;
}

packet_set *endless_packets(struct linter *linter, const struct search *search)
{
    struct hunt hunt = hunt_in(linter, search);
    vec_free(&hunt.queue);
    return hunt.endless;
}

void find_loops(struct linter *linter)
{
    const struct search *search = &linter->flood;
    struct hunt hunt = hunt_in(linter, search);
    bool sound = true;
    for (uint32_t i = 0; i < search->visits.count; i++)
        while (hunt.endless[i] && sound && !budget_spent(search->graph->budget))
            sound = cut_one_cycle(&hunt, i);
    vec_free(&hunt.queue);
}
