#include "network/analysis/call.h"

#include "network/packets/notation.h"

packet_set address_packets(struct graph *graph, enum field field, const struct address *address)
{
    if (!address || !address->value)
        return ALL_PACKETS;
    return compiler_match(&graph->compiler,
                          (struct match){&(struct term){field, address->value}, 1}, NULL);
}

static bool is_unassigned(const struct address *address)
{
    return address && address->unassigned;
}

uint32_t call_unassigned(const struct call *call)
{
    return (uint32_t)is_unassigned(call->source) << field_variable(FIELD_IP_SRC) |
           (uint32_t)is_unassigned(call->target) << field_variable(FIELD_IP_DST);
}

node_id call_start(const struct call *call)
{
    return graph_enter(call->inquiry->graph, call->source->start,
                       context_new(call->family, call->source->owner,
                                   call->target ? call->target->owner : NULL, call->course.origin));
}

const struct search *call_search(struct call *call, bool closed)
{
    struct graph *graph = call->inquiry->graph;
    if (!call->search.graph)
        search_run(&call->search, graph, &call->course,
                   &(struct start){call_start(call), call->packets}, 1);
    if (call->inquiry->fault || call->search.given_up || budget_spent(graph->budget))
        return NULL;
    if (closed && !call->closed && !(call->closed = search_close(&call->search))) {
        inquiry_fault(call->inquiry, "the packets found are not closed under the rules");
        return NULL;
    }
    return &call->search;
}

const packet_set *call_wins(struct call *call, struct game game)
{
    const struct search *search = call_search(call, true);
    if (!search)
        return NULL;
    packet_set **wins =
        &call->wins[game.every_pick + 2 * (game.surely && search->doubted) + 4 * game.with_reply];
    if (!*wins)
        *wins = game_solve(search, game);
    return *wins;
}

packet_set call_settle(const struct call *call, packet_set won, bool surely)
{
    struct graph *graph = call->inquiry->graph;
    uint32_t variables = call_unassigned(call);
    if (!variables)
        return won;
    packet_set domain = packets_and(
        graph->space,
        address_packets(graph, FIELD_IP_SRC, is_unassigned(call->source) ? call->source : NULL),
        address_packets(graph, FIELD_IP_DST, is_unassigned(call->target) ? call->target : NULL));
    won = surely ? packets_for_all(graph->space, won, variables, domain)
                 : packets_exists(graph->space, won, variables);
    return packets_and(graph->space, won, call->packets);
}

packet_set call_won(struct call *call, struct game game)
{
    const packet_set *wins = call_wins(call, game);
    return wins ? call_settle(call, wins[0], game.surely) : NO_PACKETS;
}

/* Whether the arc's own doubt makes a difference, and not merely one further on. */
static bool doubt_matters(const struct search *search, const struct arc *arc, packet_set open,
                          const packet_set *must, const packet_set *may)
{
    struct packet_space *space = search->graph->space;
    const struct edge *edge = arc->edge;
    packet_set carried = edge_carry(search->graph, edge, open);
    for (uint32_t i = 0; i < edge->count; i++) {
        for (const packet_set *wins = must; wins; wins = wins == must && may != must ? may : NULL) {
            packet_set here = packets_and(space, carried, wins[arc_target(search, arc, i)]);
            if (edge->kind == MOVE_EITHER &&
                here != packets_and(space, carried, wins[arc_target(search, arc, 0)]))
                return true;
            if (here !=
                packets_and(space, carried, packets_exists(space, here, edge->picks.unassigned)))
                return true;
        }
    }
    return edge->kind == MOVE_UNKNOWN;
}

static void address_doubt(struct call *call, enum field field, const struct member *member,
                          const struct address *address, packet_set won, string_vec *doubts)
{
    struct inquiry *inquiry = call->inquiry;
    struct packet_space *space = inquiry->graph->space;
    if (is_unassigned(address) &&
        !packets_within(space,
                        packets_and(space, packets_exists(space, won, 1U << field_variable(field)),
                                    address_packets(inquiry->graph, field, address)),
                        won))
        strings_add_once(
            inquiry->results->arena, doubts,
            arena_printf(inquiry->arena,
                         "it depends on which address %s is assigned (%s); give it a fixed one",
                         member->name,
                         address->value->name
                             ? address->value->name
                             : format_value(inquiry->arena, field, address->value)));
}

static const char *doubt_of(const struct arc *arc)
{
    return arc->edge->kind >= MOVE_EITHER ? arc->edge->doubt : arc->edge->picks.doubt;
}

/* Also marks the doubts that decide which of the marked ones a packet meets first. Settling such a
 * fork makes the others fewer. */
static void mark_forks(const struct search *search, bool *marked)
{
    g_autofree uint32_t *ahead = g_new0(uint32_t, search->visits.count); /* an arc, plus one */
    u32_vec stack = {0};
    for (uint32_t first = 0; first < search->arcs.count; first++) {
        for (marked[first] ? vec_push(NULL, &stack, first) : 0; stack.count;) {
            uint32_t visit = search->arcs.items[vec_pop(&stack)].visit;
            if (ahead[visit])
                continue;
            ahead[visit] = first + 1;
            BUCKET_EACH (arc, &search->inward, visit)
                vec_push(NULL, &stack, *arc);
        }
    }
    VEC_EACH (arc, &search->arcs)
        for (uint32_t i = 1; arc->edge->kind == MOVE_EITHER && i < arc->edge->count; i++)
            marked[arc - search->arcs.items] |=
                ahead[arc_target(search, arc, i)] != ahead[arc_target(search, arc, 0)];
    vec_free(&stack);
}

void call_doubts(struct call *call, struct game game, packet_set undecided, string_vec *doubts)
{
    struct packet_space *space = call->inquiry->graph->space;
    game.surely = true;
    const packet_set *must = call_wins(call, game);
    game.surely = false;
    const packet_set *may = call_wins(call, game);
    if (!must || !may)
        return;
    g_autofree bool *matters = g_new0(bool, call->search.arcs.count);
    VEC_EACH (arc, &call->search.arcs) {
        if (!doubt_of(arc))
            continue;
        packet_set open = packets_minus(space, packets_and(space, arc->packets, may[arc->visit]),
                                        must[arc->visit]);
        open = packets_and(space, open, undecided);
        matters[arc - call->search.arcs.items] =
            open && doubt_matters(&call->search, arc, open, must, may);
    }
    if (call->inquiry->terse)
        mark_forks(&call->search, matters);
    for (uint32_t i = 0; i < call->search.arcs.count; i++)
        if (matters[i])
            strings_add_once(call->inquiry->results->arena, doubts,
                             doubt_of(&call->search.arcs.items[i]));
    packet_set won = packets_and(space, may[0], undecided);
    address_doubt(call, FIELD_IP_SRC, call->sender, call->source, won, doubts);
    address_doubt(call, FIELD_IP_DST, call->receiver, call->target, won, doubts);
    won = packets_and(space, must[0], undecided);
    address_doubt(call, FIELD_IP_SRC, call->sender, call->source, won, doubts);
    address_doubt(call, FIELD_IP_DST, call->receiver, call->target, won, doubts);
}

void call_release(struct call *call)
{
    search_release(&call->search);
    for (size_t i = 0; i < G_N_ELEMENTS(call->wins); i++)
        g_free(g_steal_pointer(&call->wins[i]));
    call->closed = false;
}
