/* Connections in an AWS estate whose request arrives and whose reply does not. A few loose searches
 * clear most pairs, and the rest are tried one by one. */
#include "network/lint/linter.h"

#include "base/table.h"
#include "network/analysis/screen.h"
#include "network/analysis/sweep.h"

/* One setting may lose the replies of very many pairs, and each is traced to find which. */
enum { MOST_PAIRS = 200000, MOST_LOSSES = 2000 };

/* One host of each kind that behaves differently. */
static endpoint_vec representatives(struct linter *linter)
{
    endpoint_vec all = linter_select(linter, NULL, NULL), chosen = {0};
    struct kind {
        struct port start;
        const void *owner;
        uint64_t targets;
    };
    struct interner kinds = INTERNER(struct kind);
    VEC_EACH (host, &all) {
        uint32_t before = kinds.count;
        VEC_EACH (member, &(*host)->members)
            VEC_EACH (source, &(*member)->sources)
                intern(&kinds,
                       &(struct kind){source->start, source->owner, (*member)->targets.count});
        if (kinds.count > before && !(*host)->doubt)
            vec_push(linter->inquiry.arena, &chosen, *host);
    }
    interner_clear(&kinds);
    return chosen;
}

/* A call by another address may be easier to mend, but its request does not arrive. */
static void keep_arriving(struct pair *pair, packet_set packets)
{
    uint32_t kept = 0;
    VEC_EACH (call, &pair->calls) {
        packet_set arriving = packets ? call_won(call, (struct game){.surely = true}) : NO_PACKETS;
        call_release(call);
        if ((call->packets = packets_and(pair->inquiry->graph->space, arriving, packets)))
            pair->calls.items[kept++] = *call;
    }
    pair->calls.count = kept;
}

/* The packets that surely arrive, less those whose reply may, or surely does, come back. Clients
 * differ in their source ports, so a reply to some of them will do. */
static packet_set unanswered(struct pair *pair, bool surely)
{
    struct packet_space *space = pair->inquiry->graph->space;
    packet_set replied = pair_won(pair, (struct game){.surely = surely, .with_reply = true});
    return packets_minus(space, pair_won(pair, (struct game){.surely = true}),
                         packets_exists(space, replied, 1U << field_variable(FIELD_SRC_PORT)));
}

/* Returns whether any is lost. */
static bool check_reply(struct linter *linter, const struct call *call, packet_set packets,
                        GHashTable *causes)
{
    struct inquiry *inquiry = &linter->inquiry;
    struct packet_space *space = inquiry->graph->space;
    struct pair pair;
    pair_begin(&pair, inquiry, call->sender, call->receiver,
               packets_and(space, packets, everyday_packets(inquiry, call->sender, false)), true);
    packet_set lost = unanswered(&pair, false);
    packet_set open = packets_minus(space, unanswered(&pair, true), lost);
    string_vec doubts = {0};
    VEC_EACH (each, &pair.calls)
        if (open)
            call_doubts(each, (struct game){.with_reply = true}, open, &doubts);
    VEC_EACH (doubt, &doubts)
        linter_doubt(linter, "a reply may be lost", *doubt);
    struct result shown = {.network = &(struct network_evidence){0}};
    keep_arriving(&pair, lost);
    if (lost)
        evidence_loss(&pair, (struct game){.with_reply = true}, lost, &shown, shown.network);
    if (shown.network->blockers.count) {
        const struct hop *culprit = shown.network->blockers.items[0];
        struct finding *finding =
            linter_finding(linter, FINDING_ONE_WAY, linter_cause_at(linter, causes, culprit),
                           pair_reveal(&pair, lost));
        if (!finding->result->headline) {
            finding_adopt(finding, &shown, culprit);
            finding->result->headline = inquiry_say(
                inquiry, "Requests arrive, as from %s to %s, but %s stops their replies.",
                call->sender->name, call->receiver->name, culprit->component);
        }
    }
    pair_end(&pair);
    return lost;
}

/* By visit: the packets whose reply surely gets back to a sender. */
static packet_set *answered_in(const struct search *search, GHashTable *homes)
{
    struct graph *graph = search->graph;
    packet_set *answered = g_new0(packet_set, search->visits.count);
    for (uint32_t i = 0; i < search->visits.count; i++) {
        const struct visit *visit = &search->visits.items[i];
        const struct graph_node *node = visited_node(search, i);
        if (node->spot.reply && g_hash_table_contains(homes, node->stage.site) &&
            !context_is_translated(&graph->contexts, graph_context(graph, visit->node)))
            answered[i] = visit->reached;
    }
    game_spread(search, (struct game){.every_pick = true, .surely = true}, answered);
    return answered;
}

/* Leaves the senders only the packets whose reply may be lost, from whichever source port. */
static void keep_suspects(const struct screen *screen, GHashTable *homes)
{
    const struct search *search = &screen->search;
    struct packet_space *space = search->graph->space;
    g_autofree packet_set *lost = answered_in(search, homes);
    for (uint32_t i = 0; i < search->visits.count; i++) {
        const struct visit *visit = &search->visits.items[i];
        lost[i] = visit->role == ROLE_ARRIVED ? packets_minus(space, visit->reached, lost[i]) : 0;
    }
    game_spread(search, (struct game){0}, lost);
    g_autofree packet_set *arriving = game_solve(search, (struct game){0});
    for (uint32_t i = 0; i < search->start_count; i++)
        lost[i] = packets_minus(space, lost[i],
                                packets_exists(space, packets_minus(space, arriving[i], lost[i]),
                                               1U << field_variable(FIELD_SRC_PORT)));
    screen_keep(screen, lost);
}

struct suspects {
    struct linter *linter;
    senders_vec senders;
    packet_set connections;
    packet_set *packets; /* by endpoint, from any address */
};

static void accuse(struct suspects *suspects, const struct senders *senders, packet_set packets)
{
    struct packet_space *space = suspects->linter->inquiry.graph->space;
    packets = packets_exists(
        space, packets, 1U << field_variable(FIELD_IP_SRC) | 1U << field_variable(FIELD_SRC_PORT));
    VEC_EACH (party, &senders->parties)
        suspects->packets[party->endpoint] =
            packets_or(space, suspects->packets[party->endpoint], packets);
}

static bool is_relayed(const struct party *receiver)
{
    return receiver->address->relayed;
}

static bool is_own(const struct party *receiver)
{
    return !is_relayed(receiver);
}

static bool may_lie_outside(const struct party *receiver)
{
    const struct address *target = receiver->address;
    return !receiver->member->is_host || target->is_public || target->value->family == FAMILY_V6;
}

static void screen_replies(struct suspects *suspects, GHashTable *sites,
                           bool (*is_tried)(const struct party *))
{
    struct inquiry *inquiry = &suspects->linter->inquiry;
    struct packet_space *space = inquiry->graph->space;
    /* No site is the origin, so replies run on to wherever they lead. */
    struct course course = {
        .sites = sites, .origin = suspects, .past_relays = is_tried == is_relayed};
    struct receivers receivers = gather_receivers(inquiry, is_tried);
    VEC_EACH (group, &suspects->senders) {
        const party_vec *parties = &(*group)->parties;
        packet_set sent =
            packets_and(space, parties_packets(inquiry->graph, FIELD_IP_SRC, parties),
                        packets_and(space, suspects->connections,
                                    everyday_packets(inquiry, parties->items->member, false)));
        (*group)->packets[AIM_OPEN] = packets_and(space, sent, receivers.addressed);
        (*group)->packets[AIM_PRIVATE] = (*group)->packets[AIM_PUBLIC] = sent;
    }
    struct screen screen;
    if (screen_run(&screen, inquiry, &course, suspects->senders, receivers.unassigned))
        keep_suspects(&screen, receivers.sites);
    screen_release(&screen);
    VEC_EACH (group, &suspects->senders)
        for (enum aim aim = 0; aim < AIM_COUNT; aim++)
            accuse(suspects, *group, (*group)->packets[aim]);
    VEC_EACH (callees, &receivers.unassigned)
        if ((*callees)->aim == AIM_OPEN)
            VEC_EACH (group, &suspects->senders)
                accuse(suspects, *group, (*callees)->packets);
}

static void add_sites(GHashTable *sites, endpoint_vec ends, bool only_hosts)
{
    VEC_EACH (end, &ends)
        VEC_EACH (member, &(*end)->members)
            if ((*member)->is_host || !only_hosts)
                g_hash_table_add(sites, (void *)(*member)->site);
}

/* For each of the inquiry's senders, the packets whose replies may be lost. */
static packet_set *find_suspects(struct linter *linter, packet_set connections)
{
    struct inquiry *inquiry = &linter->inquiry;
    struct suspects suspects = {
        linter, gather_senders(inquiry, 0, inquiry->from.count), connections,
        .packets = ARENA_ARRAY(inquiry->arena, packet_set, inquiry->from.count)};
    /* A loose request forgets its way at an internet gateway, and turns back at the first receiver.
     * So it takes three searches to try every stretch. */
    GHashTable *sites = table_by_pointer(inquiry->arena);
    add_sites(sites, inquiry->to, true);
    screen_replies(&suspects, sites, is_own);
    screen_replies(&suspects, sites, is_relayed);
    add_sites(sites, inquiry->to, false);
    add_sites(sites, linter_select(linter, NULL, "internet-gateway"), false);
    add_sites(sites, linter_select(linter, NULL, "egress-only-gateway"), false);
    screen_replies(&suspects, sites, may_lie_outside);
    return suspects.packets;
}

void find_lost_replies(struct linter *linter, packet_set connections)
{
    struct inquiry *inquiry = &linter->inquiry;
    struct graph *graph = inquiry->graph;
    GHashTable *causes = table_by_name(inquiry->arena);
    endpoint_vec all = inquiry->from = inquiry->to = representatives(linter);
    const packet_set *suspect = find_suspects(linter, connections);
    uint32_t batch = MAX(all.count / 16, 16), pairs = 0, losses = 0;
    for (uint32_t next = 0; next < all.count && !budget_spent(graph->budget);) {
        packet_set packets = NO_PACKETS;
        for (inquiry->from = (endpoint_vec){0}; next < all.count && inquiry->from.count < batch;
             next++) {
            if (suspect[next])
                vec_push(inquiry->arena, &inquiry->from, all.items[next]);
            packets = packets_or(graph->space, packets, suspect[next]);
        }
        flow_vec flows =
            sweep(inquiry, (struct sweep_request){packets_and(graph->space, packets, connections),
                                                  0, inquiry->from.count, true, true});
        VEC_EACH (flow, &flows) {
            if (pairs++ > MOST_PAIRS || losses > MOST_LOSSES) {
                linter_doubt(linter, "more replies may be lost",
                             "too many pairs would have to be tried; mend what was found, or state "
                             "the connections that matter as properties");
                return;
            }
            graph_thin(graph);
            if (flow->must && !budget_spent(graph->budget))
                losses += check_reply(linter, flow->sure_call, connections, causes);
        }
    }
}
