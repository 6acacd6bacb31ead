#include "network/analysis/sweep.h"

#include "network/analysis/screen.h"

struct sweeper {
    struct inquiry *inquiry;
    struct sweep_request request;
    struct receivers receivers;
    callees_vec unscreened;
    struct interner flow_keys;
    flow_vec flows;
};

/* The packets of a call that count for a receiver, if they arrive. */
static packet_set meant_for(struct sweeper *sweeper, const struct call *call,
                            const struct member *receiver)
{
    struct graph *graph = sweeper->inquiry->graph;
    packet_set set = NO_PACKETS;
    if (!call->target && receiver->is_host && receiver->part != call->sender->part)
        return ALL_PACKETS;
    VEC_EACH (target, &receiver->targets) {
        if (target->relayed && sweeper->inquiry->course.direct)
            continue;
        if (!call->target && !target->unassigned)
            set = packets_or(graph->space, set, address_packets(graph, FIELD_IP_DST, target));
        else if (call->target && target->unassigned && target->owner == call->target->owner &&
                 target->value == call->target->value)
            return ALL_PACKETS;
    }
    return set;
}

static struct call *call_for(struct sweeper *sweeper, const struct call *call,
                             const struct party *sender, const struct party *receiver,
                             packet_set packets)
{
    struct call copy = {call->inquiry, sender->member, receiver->member, sender->address,
                        call->target,  call->family,   packets,          sweeper->inquiry->course};
    copy.course.site = receiver->member->site;
    copy.is_certain = !call->search.doubted;
    return arena_copy(sweeper->inquiry->arena, &copy, sizeof copy);
}

static void record(struct sweeper *sweeper, const struct call *call, const struct senders *senders,
                   const struct party *receiver, packet_set must, packet_set may)
{
    struct graph *graph = sweeper->inquiry->graph;
    struct packet_space *space = graph->space;
    packet_set meant = meant_for(sweeper, call, receiver->member);
    if (!(may = packets_and(space, may, meant)))
        return;
    must = packets_and(space, must, meant);
    VEC_EACH (sender, &senders->parties) {
        if (!inquiry_has_pair(sweeper->inquiry, sweeper->inquiry->from.items[sender->endpoint],
                              sweeper->inquiry->to.items[receiver->endpoint]))
            continue;
        packet_set own = senders->parties.count > 1
                             ? address_packets(graph, FIELD_IP_SRC, sender->address)
                             : ALL_PACKETS;
        packet_set own_must = packets_and(space, must, own), own_may = packets_and(space, may, own);
        if (!own_may)
            continue;
        uint32_t ends[2] = {sender->endpoint, receiver->endpoint},
                 number = intern(&sweeper->flow_keys, ends);
        if (number == sweeper->flows.count)
            vec_push(sweeper->inquiry->arena, &sweeper->flows, (struct flow){ends[0], ends[1]});
        struct flow *flow = &sweeper->flows.items[number];
        flow->must = packets_or(space, flow->must, own_must);
        flow->may = packets_or(space, flow->may, own_may);
        if (own_must && !flow->sure_call && sweeper->request.check_closure)
            flow->sure_call = call_for(sweeper, call, sender, receiver, own_must);
        if (own_may != own_must && !flow->open_call)
            flow->open_call = call_for(sweeper, call, sender, receiver, own_may);
    }
}

static void record_arrivals(struct sweeper *sweeper, struct call *call,
                            const struct senders *senders)
{
    const struct search *search = &call->search;
    struct graph *graph = search->graph;
    VEC_EACH (visit, &search->visits) {
        if (visit->role != ROLE_ARRIVED)
            continue;
        const void *site = graph_node(graph, visit->node)->stage.site;
        packet_set may = packets_exists(
            graph->space, course_arrivals(&call->course, graph, visit->node, visit->reached),
            ALL_SLOTS);
        packet_set must = may;
        if (search->doubted) {
            g_autofree packet_set *wins =
                game_solve(search, (struct game){.surely = true, .site = site});
            must = wins[0];
            may = packets_or(graph->space, may, must);
        }
        must = call_settle(call, must, true);
        may = call_settle(call, may, false);
        VEC_EACH (receiver, (party_vec *)g_hash_table_lookup(sweeper->receivers.sites, site))
            record(sweeper, call, senders, receiver, must, may);
    }
}

/* Packets that go into the unknown may arrive at whichever receiver they are meant for. */
static void record_unknown(struct sweeper *sweeper, struct call *call,
                           const struct senders *senders, const party_vec *receivers)
{
    packet_set lost_track = search_lost_track(&call->search);
    if (lost_track)
        VEC_EACH (receiver, receivers)
            record(sweeper, call, senders, receiver, NO_PACKETS,
                   call_settle(call, lost_track, false));
}

static void sweep_calls(struct sweeper *sweeper, const struct senders *senders,
                        const struct callees *targets, packet_set packets)
{
    struct inquiry *inquiry = sweeper->inquiry;
    struct packet_space *space = inquiry->graph->space;
    const struct party *first = senders->parties.items;
    for (enum family family = FAMILY_V4; packets && family <= FAMILY_V6; family++) {
        struct call call = {inquiry,
                            first->member,
                            NULL,
                            first->address,
                            targets ? targets->parties.items->address : NULL,
                            family,
                            packets_and(space, packets, packets_of_family(space, family)),
                            inquiry->course};
        call.course.sites = sweeper->receivers.sites;
        const struct search *search =
            call.packets ? call_search(&call, sweeper->request.check_closure) : NULL;
        if (search && (!search->doubted || call_search(&call, true))) {
            record_arrivals(sweeper, &call, senders);
            record_unknown(sweeper, &call, senders,
                           targets ? &targets->parties : &sweeper->receivers.members);
        }
        call_release(&call);
    }
}

static packet_set sent_by(struct sweeper *sweeper, const struct senders *senders)
{
    struct graph *graph = sweeper->inquiry->graph;
    return packets_and(graph->space, sweeper->request.packets,
                       parties_packets(graph, FIELD_IP_SRC, &senders->parties));
}

static void load_senders(struct sweeper *sweeper, struct senders *senders)
{
    const party_vec *receivers = &sweeper->receivers.members;
    packet_set sent = sent_by(sweeper, senders), addressed = sweeper->receivers.addressed;
    /* On the way from another part, NAT may turn any address into the receiver's. */
    for (uint32_t i = 0; sweeper->inquiry->network->parts.count > 1 && i < receivers->count &&
                         addressed != ALL_PACKETS;
         i++)
        if (receivers->items[i].member->part != senders->parties.items->member->part)
            addressed = ALL_PACKETS;
    senders->packets[AIM_OPEN] = packets_and(sweeper->inquiry->graph->space, sent, addressed);
    senders->packets[AIM_PRIVATE] = senders->packets[AIM_PUBLIC] = sent;
}

static void sweep_from(struct sweeper *sweeper, const struct senders *senders, callees_vec callees)
{
    struct graph *graph = sweeper->inquiry->graph;
    struct packet_space *space = graph->space;
    if (budget_spent(graph->budget) || (!senders->packets[AIM_OPEN] && !callees.count))
        return;
    if (sweeper->request.expects_none)
        graph_thin(graph);
    /* An unassigned address is tried with all its values or with none. */
    uint32_t source = (uint32_t)senders->parties.items->address->unassigned
                      << field_variable(FIELD_IP_SRC);
    packet_set sent = source || callees.count ? sent_by(sweeper, senders) : ALL_PACKETS;
    sweep_calls(
        sweeper, senders, NULL,
        packets_and(space, sent, packets_exists(space, senders->packets[AIM_OPEN], source)));
    VEC_EACH (group, &callees) {
        packet_set left = (*group)->aim ? senders->packets[(*group)->aim] : ALL_PACKETS;
        left = packets_exists(space, packets_and(space, left, (*group)->packets),
                              source | 1U << field_variable(FIELD_IP_DST));
        if (left)
            sweep_calls(sweeper, senders, *group,
                        packets_and(space, packets_and(space, sent, (*group)->packets), left));
    }
}

/* Rules out what it can for all these senders at once, so that a property that holds needs no
 * search for each. Blurred senders have each other's rights, so those left are tried by halves. */
static void screen_and_sweep(struct sweeper *sweeper, senders_vec senders, callees_vec callees)
{
    struct inquiry *inquiry = sweeper->inquiry;
    struct course course = inquiry->course;
    course.sites = sweeper->receivers.sites;
    struct screen screen;
    bool is_closed = screen_run(&screen, inquiry, &course, senders, callees);
    if (is_closed) {
        g_autofree packet_set *wins = game_solve(&screen.search, (struct game){0});
        screen_keep(&screen, wins);
        callees = screen_callees(&screen, callees);
    }
    screen_release(&screen);
    senders_vec left = {0};
    VEC_EACH (group, &senders) {
        if (senders_have_packets(*group))
            vec_push(inquiry->arena, &left, *group);
        else
            sweep_from(sweeper, *group, sweeper->unscreened);
    }
    uint32_t half = left.count / 2;
    if (is_closed && screen.is_blurred && left.count > FEW_SENDERS) {
        screen_and_sweep(sweeper, (senders_vec){left.items, half}, callees);
        screen_and_sweep(sweeper, (senders_vec){left.items + half, left.count - half}, callees);
    } else {
        VEC_EACH (group, &left)
            sweep_from(sweeper, *group, callees);
    }
}

static int compare_flows(const void *a, const void *b)
{
    const struct flow *left = a, *right = b;
    if (left->from != right->from)
        return left->from < right->from ? -1 : 1;
    return left->to < right->to ? -1 : 1;
}

flow_vec sweep(struct inquiry *inquiry, struct sweep_request request)
{
    struct sweeper sweeper = {inquiry, request, gather_receivers(inquiry, NULL),
                              .flow_keys = INTERNER(uint32_t[2])};
    callees_vec callees = sweeper.receivers.unassigned;
    VEC_EACH (group, &callees)
        if ((*group)->aim == AIM_OPEN)
            vec_push(inquiry->arena, &sweeper.unscreened, *group);
    senders_vec senders = gather_senders(inquiry, request.first_sender, request.sender_count);
    VEC_EACH (group, &senders)
        load_senders(&sweeper, *group);
    if (senders.count > 2 && (request.expects_none || callees.count > sweeper.unscreened.count + 2))
        screen_and_sweep(&sweeper, senders, callees);
    else
        VEC_EACH (group, &senders)
            sweep_from(&sweeper, *group, callees);

    vec_sort(&sweeper.flows, compare_flows);
    interner_clear(&sweeper.flow_keys);
    return sweeper.flows;
}
