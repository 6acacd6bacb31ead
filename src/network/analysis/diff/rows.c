#include "network/analysis/diff/rows.h"

#include "network/analysis/diff/ends.h"
#include "network/analysis/diff/fates.h"
#include "network/analysis/evidence.h"

/* What gets through one connection, on each side. */
struct passage {
    struct connection connection;
    packet_set must[SIDE_COUNT], may[SIDE_COUNT];
    string_vec doubts[SIDE_COUNT];
    struct call *open_calls[SIDE_COUNT]; /* that can tell more doubts, or NULL */
    packet_set common;                   /* the addresses that the hosts have on both sides */
};

static packet_set addresses_of(struct graph *graph, const struct endpoint *host, enum field field)
{
    packet_set all = NO_PACKETS;
    VEC_EACH (member, &host->members) {
        if (field == FIELD_IP_SRC)
            VEC_EACH (source, &(*member)->sources)
                all = packets_or(graph->space, all, address_packets(graph, field, source));
        else
            VEC_EACH (target, &(*member)->targets)
                all = packets_or(graph->space, all, address_packets(graph, field, target));
    }
    return all;
}

static void note_move(struct graph *graph, struct passage *passage,
                      const struct endpoint *const end[SIDE_COUNT], enum field field)
{
    if (!end_is_host(end[SIDE_BEFORE]) || !end_is_host(end[SIDE_AFTER]))
        return;
    packet_set before = addresses_of(graph, end[SIDE_BEFORE], field),
               after = addresses_of(graph, end[SIDE_AFTER], field);
    if (before == after)
        return;
    passage->connection.moved |= 1U << field_variable(field);
    passage->common =
        packets_and(graph->space, passage->common, packets_and(graph->space, before, after));
}

/* A host that only has a new address still has the same connections. */
static packet_set beyond(struct packet_space *space, const struct passage *passage, packet_set own,
                         packet_set other)
{
    packet_set elsewhere = packets_minus(
        space, packets_exists(space, other, passage->connection.moved), passage->common);
    return packets_minus(space, own, packets_or(space, other, elsewhere));
}

static const char *headline_of(struct inquiry *inquiry, const struct connection *connection,
                               enum side side, bool is_sure)
{
    const char *from = connection->from[side]->name, *to = connection->to[side]->name;
    const char *how = connection->is_direct ? " without a load balancer" : "";
    bool opened = side == SIDE_AFTER;
    if (!is_sure)
        return inquiry_say(inquiry, "The inputs do not settle what the change %s from %s to %s%s.",
                           opened ? "opens" : "closes", from, to,
                           connection->with_reply ? ", as to replies" : how);
    if (connection->with_reply)
        return inquiry_say(inquiry, "Packets from %s still reach %s, %s.", from, to,
                           opened ? "and their replies now come back"
                                  : "but their replies no longer come back");
    return inquiry_say(inquiry, "Packets from %s %s reach %s%s.", from,
                       opened ? "now" : "no longer", to, how);
}

static bool is_border(const struct comparer *comparer, const char *name)
{
    VEC_EACH (border, &comparer->transition->borders)
        if (g_str_equal(*border, name))
            return true;
    return false;
}

static void add_unknowns(struct comparer *comparer, const struct passage *passage, enum side side,
                         struct result *result)
{
    struct call *call = passage->open_calls[side];
    VEC_EACH (doubt, &passage->doubts[side])
        strings_add_once(comparer->sides->results->arena, &result->unknowns, *doubt);
    if (!call)
        return;
    call_doubts(call, (struct game){0},
                packets_minus(comparer->graph->space, passage->may[side], passage->must[side]),
                &result->unknowns);
    call_release(call);
}

static void add_row(struct comparer *comparer, const struct passage *passage, enum side side,
                    packet_set packets, bool is_sure)
{
    struct inquiry *inquiry = &comparer->sides[side];
    struct arena *arena = inquiry->results->arena;
    const struct connection *connection = &passage->connection;
    struct result *result = inquiry_result(inquiry);
    struct network_evidence *evidence = result->network;
    result->kind = evidence->change = side == SIDE_AFTER ? "opened" : "closed";
    result->verdict = is_sure ? VERDICT_NONE : VERDICT_UNKNOWN;
    result->failing = is_sure && comparer->fails[side];
    evidence->from = arena_strdup(arena, connection->from[side]->name);
    evidence->to = arena_strdup(arena, connection->to[side]->name);
    evidence->from_host =
        end_is_host(connection->from[side]) && !is_border(comparer, evidence->from);
    evidence->to_host = end_is_host(connection->to[side]) && !is_border(comparer, evidence->to);
    evidence->count = packets_count(comparer->graph->space, packets, arena);
    result->headline = headline_of(inquiry, connection, side, is_sure);
    evidence_set_packets(inquiry, evidence, packets);
    for (enum side each = 0; !is_sure && each < SIDE_COUNT; each++)
        add_unknowns(comparer, passage, each, result);
    find_causes(comparer, connection, side, packets, result);
}

/* The packets whose fates are undecided, and yet sure to be the same on both sides. */
static packet_set find_alike(struct comparer *comparer, const struct passage *passage)
{
    const struct transition *transition = comparer->transition;
    const struct connection *connection = &passage->connection;
    struct packet_space *space = comparer->graph->space;
    fate_vec fates[SIDE_COUNT];
    if (!passage->may[SIDE_BEFORE] || !passage->may[SIDE_AFTER] ||
        (passage->must[0] == passage->may[0] && passage->must[1] == passage->may[1]) ||
        g_strcmp0(connection->from[0]->doubt, connection->from[1]->doubt) ||
        g_strcmp0(connection->to[0]->doubt, connection->to[1]->doubt))
        return NO_PACKETS;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        fates[side] = fates_of(&comparer->sides[side],
                               &(struct fate_question){transition,
                                                       connection->from[side],
                                                       connection->to[side],
                                                       {.with_reply = connection->with_reply},
                                                       transition->changes.count ? side : 0,
                                                       end_is_edited(transition, connection->to)},
                               passage->may[side]);
    return fates_agree(space, &fates[SIDE_BEFORE], &fates[SIDE_AFTER]);
}

static void add_rows(struct comparer *comparer, const struct passage *passage)
{
    struct packet_space *space = comparer->graph->space;
    packet_set alike = find_alike(comparer, passage);
    for (enum side side = SIDE_COUNT; side--;) {
        packet_set sure = beyond(space, passage, passage->must[side], passage->may[!side]);
        packet_set open = packets_minus(
            space, beyond(space, passage, passage->may[side], passage->must[!side]), sure);
        if (sure)
            add_row(comparer, passage, side, sure, true);
        if ((open = packets_minus(space, open, alike)))
            add_row(comparer, passage, side, open, false);
    }
}

/* The side's packets that the rows of the passage do not list as arriving there alone. */
static packet_set shared(struct packet_space *space, const struct passage *passage, enum side side)
{
    packet_set own = passage->may[side];
    return packets_minus(space, own, beyond(space, passage, own, passage->may[!side]));
}

static void heed_doubts(struct comparer *comparer, struct passage *passage, enum side side)
{
    const struct endpoint *ends[] = {passage->connection.from[side], passage->connection.to[side]};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        if (ends[i]->doubt) {
            passage->must[side] = NO_PACKETS;
            strings_add_once(comparer->sides->arena, &passage->doubts[side], ends[i]->doubt);
        }
    }
}

static void find_answered(struct inquiry *inquiry, struct passage *passage, enum side side,
                          packet_set packets)
{
    struct packet_space *space = inquiry->graph->space;
    struct pair pair;
    VEC_EACH (sender, &passage->connection.from[side]->members) {
        VEC_EACH (receiver, &passage->connection.to[side]->members) {
            pair_begin(&pair, inquiry, *sender, *receiver, packets, true);
            VEC_EACH (call, &pair.calls) {
                struct game game = {.with_reply = true};
                packet_set may = call_won(call, game);
                packet_set must = call_won(call, (struct game){.surely = true, .with_reply = true});
                passage->must[side] = packets_or(space, passage->must[side], must);
                passage->may[side] = packets_or(space, passage->may[side], may);
                if (must != may)
                    call_doubts(call, game, packets_minus(space, may, must),
                                &passage->doubts[side]);
            }
            pair_end(&pair);
        }
    }
}

/* Of the requests that arrive on both sides, which are answered on one only? */
static void compare_replies(struct comparer *comparer, const struct passage *requests)
{
    struct packet_space *space = comparer->graph->space;
    const struct connection *connection = &requests->connection;
    const struct transition *transition = comparer->transition;
    if (!transition->touches_replies || !requests->may[SIDE_BEFORE] || !requests->may[SIDE_AFTER] ||
        !(transition->tracks || connection->from[SIDE_AFTER]->expects_reply ||
          connection->to[SIDE_AFTER]->expects_reply))
        return;
    struct passage replies = {*connection, .common = requests->common};
    replies.connection.with_reply = true;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        find_answered(&comparer->sides[side], &replies, side, shared(space, requests, side));
        heed_doubts(comparer, &replies, side);
    }
    add_rows(comparer, &replies);
}

static void take_flow(struct comparer *comparer, struct passage *passage, enum side side,
                      const struct flow *flow, packet_set packets)
{
    struct packet_space *space = comparer->graph->space;
    passage->must[side] = packets_and(space, flow->must, packets);
    passage->may[side] = packets_and(space, flow->may, packets);
    if (flow->must != flow->may)
        passage->open_calls[side] = flow->open_call;
    heed_doubts(comparer, passage, side);
}

static void compare_requests(struct comparer *comparer, struct passage *passage)
{
    if (passage->must[SIDE_BEFORE] == passage->may[SIDE_AFTER] &&
        passage->may[SIDE_BEFORE] == passage->must[SIDE_AFTER])
        return;
    note_move(comparer->graph, passage, passage->connection.from, FIELD_IP_SRC);
    note_move(comparer->graph, passage, passage->connection.to, FIELD_IP_DST);
    add_rows(comparer, passage);
}

/* Of the requests that arrive on both sides, which need a load balancer on one only? */
static void compare_direct(struct comparer *comparer, const struct passage *requests,
                           const struct flow *const flows[SIDE_COUNT])
{
    struct passage direct = {requests->connection, .common = requests->common};
    direct.connection.is_direct = true;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        comparer->sides[side].course.direct = true;
        if (flows[side])
            take_flow(comparer, &direct, side, flows[side],
                      shared(comparer->graph->space, requests, side));
    }
    compare_requests(comparer, &direct);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        comparer->sides[side].course.direct = false;
}

void compare_connection(struct comparer *comparer, const struct connection *connection,
                        const struct flow *const flows[SIDE_COUNT],
                        const struct flow *const direct[SIDE_COUNT])
{
    struct passage passage = {*connection, .common = ALL_PACKETS};
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (flows[side])
            take_flow(comparer, &passage, side, flows[side], ALL_PACKETS);
    compare_requests(comparer, &passage);
    if (direct[SIDE_BEFORE] || direct[SIDE_AFTER])
        compare_direct(comparer, &passage, direct);
    compare_replies(comparer, &passage);
}
