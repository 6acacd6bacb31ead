/* Connections across a design whose request arrives and whose reply does not.
 *
 * Forged sources never get replies, so only an interface's own addresses count: those that its
 * network sends out of it, and out of no more specific one. These sets do not overlap, so one
 * search serves them all. An interface that has the default route stands for too much to tell;
 * its connections are one-way only if no source at all gets a reply. */
#include "network/lint/linter.h"

#include "base/table.h"
#include "network/packets/notation.h"

struct end {
    const struct interface *interface;
    packet_set home; /* over ip_dst */
    packet_set own;  /* over ip_dst, then over ip_src; ALL_PACKETS for a default route */
};

typedef VEC(struct end) end_vec;

static packet_set as_sources(struct linter *linter, packet_set destinations)
{
    return packets_move(linter->inquiry.graph->space, destinations, field_variable(FIELD_IP_DST),
                        field_variable(FIELD_IP_SRC));
}

static bool is_default_route(struct packet_space *space, packet_set home)
{
    /* Nobody routes these on purpose. */
    static const char *const probes[] = {"198.51.100.0/24", "192.0.2.0/24", "203.0.113.0/24",
                                         "8.0.0.0/8", "2001:db8::/31"};
    unsigned covered = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(probes); i++) {
        struct value probe;
        parse_addresses(probes[i], &probe);
        if (packets_within(
                space, packets_of_value(space, FIELD_IP_DST, field_variable(FIELD_IP_DST), &probe),
                home))
            covered |= 1U << i;
    }
    return covered >= 8;
}

/* Where homes overlap, the one inside the other owns the addresses; otherwise nobody does. */
static void find_own_addresses(struct linter *linter, end_vec *ends)
{
    struct packet_space *space = linter->inquiry.graph->space;
    packet_set once = NO_PACKETS, shared = NO_PACKETS;
    VEC_EACH (end, ends) {
        if (is_default_route(space, end->home)) {
            end->own = ALL_PACKETS;
            continue;
        }
        shared = packets_or(space, shared, packets_and(space, once, end->home));
        once = packets_or(space, once, end->home);
    }
    VEC(const struct end *) rivals = {0};
    VEC_EACH (end, ends)
        if (!end->own && packets_and(space, end->home, shared))
            vec_push(NULL, &rivals, end);
    VEC_EACH (end, ends) {
        packet_set own = end->home,
                   contested = end->own ? NO_PACKETS : packets_and(space, own, shared);
        VEC_EACH (rival, &rivals)
            if (contested && *rival != end &&
                ((*rival)->home == end->home || !packets_within(space, end->home, (*rival)->home)))
                own = packets_minus(space, own, (*rival)->home);
        if (!end->own)
            end->own = own;
    }
    vec_free(&rivals);
}

static bool is_stateless(const struct linter *linter)
{
    VEC_EACH (network, &linter->design->networks)
        VEC_EACH (outcome, &(*network)->outcomes)
            if (outcome->tracks || outcome->rewrites.count)
                return false;
    return !linter->estate;
}

/* The addresses whose replies may get lost. Without state, a reply is a packet like any other,
 * and the search that has been made already clears most of them. */
static packet_set find_suspects(struct linter *linter, const end_vec *ends)
{
    const struct search *search = &linter->flood;
    struct packet_space *space = search->graph->space;
    if (!is_stateless(linter))
        return ALL_PACKETS;
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    g_autofree packet_set *home = g_new0(packet_set, search->visits.count);
    packet_set suspects = NO_PACKETS, replies = NO_PACKETS;
    VEC_EACH (end, ends) {
        if (end->own != ALL_PACKETS) {
            g_hash_table_insert(owners, (void *)end->interface, GUINT_TO_POINTER(end->own));
            replies = packets_or(space, replies, end->own);
        }
    }
    struct value clients = value_range(FIRST_CLIENT_PORT, 65535);
    replies = packets_and(
        space, replies,
        packets_of_value(space, FIELD_DST_PORT, field_variable(FIELD_DST_PORT), &clients));
    for (uint32_t i = 0; i < search->visits.count; i++)
        home[i] = packets_and(
            space, search->visits.items[i].reached,
            GPOINTER_TO_UINT(g_hash_table_lookup(owners, visited_node(search, i)->stage.site)));
    game_spread(search, (struct game){.surely = true}, home);
    for (uint32_t i = 0; i < search->start_count; i++) {
        const struct interface *interface = visited_node(search, i)->spot.port.object;
        packet_set lost = packets_minus(space, search->visits.items[i].reached, home[i]);
        if (interface->outward.count)
            continue;
        lost = packets_minus(space, packets_and(space, lost, replies),
                             GPOINTER_TO_UINT(g_hash_table_lookup(owners, interface)));
        if (lost)
            lost = packets_and(space, lost,
                               as_sources(linter, GPOINTER_TO_UINT(g_hash_table_lookup(
                                                      linter->homes, interface))));
        suspects = packets_or(
            space, suspects,
            packets_exists(space, lost,
                           ~(1U << VARIABLE_FAMILY | 1U << field_variable(FIELD_IP_DST))));
    }
    return suspects;
}

static const struct design_network *network_at(struct port port)
{
    return port.kind == PORT_STEPS ? design_entered(port)->network
                                   : ((const struct interface *)port.object)->network;
}

/* Blames each place where a reply that cannot get back comes to its end. */
static void report_lost(struct linter *linter, const struct search *search, packet_set lost,
                        const packet_set *answered)
{
    struct packet_space *space = search->graph->space;
    VEC_EACH (arc, &search->arcs) {
        const struct graph_node *node = visited_node(search, arc->visit);
        if (!node->spot.reply || arc->edge->count || node->spot.port.part->class != &design_class)
            continue;
        packet_set packets =
            packets_minus(space, packets_and(space, arc->packets, lost), answered[arc->visit]);
        if (!packets)
            continue;
        const struct design_network *network = network_at(node->spot.port);
        struct finding *finding = linter_finding(linter, FINDING_ONE_WAY, network, packets);
        if (finding->result->headline)
            continue;
        bool dropped = arc->edge->kind == MOVE_DROP;
        finding->component = network->id;
        finding->result->headline =
            inquiry_say(&linter->inquiry, "Requests arrive, but %s %s their replies.", network->id,
                        dropped ? "drops" : "misdirects");
        linter_show_path(linter, finding, search, arc->visit, packets, (const struct arc *[]){arc},
                         1, dropped ? ENDS_DROPPED : ENDS_ELSEWHERE);
        const hop_vec *hops = &finding->result->network->reply_hops;
        finding->result->source =
            hops->count ? vec_last(hops)->source : inquiry_place(&linter->inquiry, network->at);
    }
}

static void check_replies(struct linter *linter, const struct course *course,
                          const struct end *ends, uint32_t count)
{
    struct graph *graph = linter->inquiry.graph;
    struct packet_space *space = graph->space;
    start_vec starts = {0};
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    for (const struct end *end = ends; end < ends + count; end++) {
        packet_set sent =
            packets_and(space, packets_and(space, end->own, linter->packets),
                        everyday_packets(&linter->inquiry, &end->interface->member, false));
        g_hash_table_insert(owners, (void *)end->interface, (void *)end);
        linter_add_starts(linter, &starts, end->interface->member.sources.items, NULL, sent, true);
    }
    struct search search;
    if (inquiry_search(&linter->inquiry, &search, course, starts.items, starts.count)) {
        g_autofree packet_set *answered = g_new0(packet_set, search.visits.count);
        packet_set arrived = NO_PACKETS, replied = NO_PACKETS;
        for (uint32_t i = 0; i < search.visits.count; i++) {
            const struct visit *visit = &search.visits.items[i];
            const struct graph_node *node = visited_node(&search, i);
            const struct end *end = node->spot.reply && node->stage.site
                                        ? g_hash_table_lookup(owners, node->stage.site)
                                        : NULL;
            if (end && !context_is_translated(&graph->contexts, graph_context(graph, visit->node)))
                answered[i] = packets_and(space, visit->reached, end->own);
            /* A sender's packets that merely turn back to it are no connection. */
            end =
                visit->role == ROLE_ARRIVED ? g_hash_table_lookup(owners, node->stage.site) : NULL;
            if (visit->role == ROLE_ARRIVED)
                arrived = packets_or(space, arrived,
                                     packets_exists(space,
                                                    packets_minus(space, visit->reached,
                                                                  end ? end->own : NO_PACKETS),
                                                    ALL_SLOTS));
            replied = packets_or(space, replied, packets_exists(space, answered[i], ALL_SLOTS));
        }
        replied = packets_or(space, replied, search_lost_track(&search));
        if (count == 1 && ends->own == ALL_PACKETS)
            replied = packets_exists(space, replied, 1U << field_variable(FIELD_IP_SRC));
        report_lost(linter, &search, packets_minus(space, arrived, replied), answered);
    }
    search_release(&search);
}

/* Nothing ever leaves by these interfaces, so whatever they send is one-way. */
static void check_unanswerable(struct linter *linter, const struct course *course)
{
    const struct search *search = &linter->flood;
    g_autofree packet_set *arriving = g_new0(packet_set, search->visits.count);
    for (uint32_t i = 0; i < search->visits.count; i++)
        if (g_hash_table_contains(course->sites, visited_node(search, i)->stage.site))
            arriving[i] = search->visits.items[i].reached;
    game_spread(search, (struct game){.surely = true}, arriving);
    for (uint32_t i = 0; i < search->start_count; i++) {
        struct port port = visited_node(search, i)->spot.port;
        const struct interface *interface = port.object;
        if (!arriving[i] || !is_design_port(port, PORT_ENTER) ||
            !g_hash_table_contains(course->sites, interface) ||
            g_hash_table_lookup(linter->homes, interface))
            continue;
        struct finding *finding = linter_finding(linter, FINDING_ONE_WAY, interface, arriving[i]);
        finding->component = interface->network->id;
        finding->result->source = inquiry_place(&linter->inquiry, interface->at);
        finding->result->headline = inquiry_say(
            &linter->inquiry,
            "Requests from %s arrive, but no step forwards anything to it, so no reply can.",
            interface->name);
    }
}

void find_one_way(struct linter *linter)
{
    struct arena *arena = linter->inquiry.arena;
    /* No site is the origin, so replies run on to wherever they lead. */
    struct course course = {.sites = table_by_pointer(arena), .origin = linter};
    end_vec ends = {0}, specific = {0};
    bool unanswerable = false;
    VEC_EACH (network, &linter->design->networks) {
        VEC_EACH (interface, &(*network)->interfaces) {
            if ((*interface)->inward.count || (*interface)->outward.count)
                continue;
            packet_set home =
                packets_and(linter->inquiry.graph->space, linter->packets,
                            GPOINTER_TO_UINT(g_hash_table_lookup(linter->homes, *interface)));
            g_hash_table_add(course.sites, *interface);
            unanswerable |= !home;
            if (home)
                vec_push(arena, &ends, (struct end){*interface, home});
        }
    }
    if (unanswerable)
        check_unanswerable(linter, &course);
    endpoint_vec hosts = linter_select(linter, NULL, NULL);
    VEC_EACH (host, &hosts)
        VEC_EACH (member, &(*host)->members)
            g_hash_table_add(course.sites, (void *)(*member)->site);

    find_own_addresses(linter, &ends);
    packet_set suspects = find_suspects(linter, &ends);
    VEC_EACH (end, &ends) {
        if (end->own == ALL_PACKETS) {
            check_replies(linter, &course, end, 1);
        } else {
            end->own =
                as_sources(linter, packets_and(linter->inquiry.graph->space, end->own, suspects));
            vec_push(arena, &specific, *end);
        }
    }
    check_replies(linter, &course, specific.items, specific.count);
}
