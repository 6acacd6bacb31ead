/* An example packet is followed on both sides. The causes are the edited settings that it meets
 * from where the two paths part. Packets that those settings do not match give the next example. */
#include "network/analysis/diff/causes.h"

#include "network/analysis/evidence.h"

#include <string.h>

enum { MOST_EXAMPLES = 16 };

struct place_key {
    uint64_t file;
    uint32_t line, column;
};

/* One side's path, with the reply's hops after the request's. */
struct journey {
    struct path path;
    struct network_evidence evidence;
    hop_vec hops;
};

static struct place_key key_of(struct place place)
{
    return (struct place_key){place.file ? g_str_hash(place.file) : 0, place.line, place.column};
}

static bool is_edited(struct comparer *comparer, enum side side, const struct hop *hop)
{
    struct interner *edits = &comparer->edits[side];
    GHashTableIter each;
    void *at;
    g_hash_table_iter_init(&each, comparer->transition->edits[side]);
    for (bool empty = !edits->count; empty && g_hash_table_iter_next(&each, &at, NULL);) {
        struct place_key key = key_of(
            sources_locate(comparer->sides[side].network->diags->sources, GPOINTER_TO_UINT(at)));
        intern(edits, &key);
    }
    struct place_key key = key_of(hop->source);
    return interner_find(edits, &key) != NOT_INTERNED;
}

/* Keeps the path that tells most: one that arrives, or else the longest. */
static void try_members(struct inquiry *inquiry, const struct member *sender,
                        const struct member *receiver, packet_set packets, bool with_reply,
                        struct journey *best)
{
    struct pair pair;
    pair_begin(&pair, inquiry, sender, receiver, packets, with_reply);
    VEC_EACH (call, &pair.calls) {
        if (best->path.ending == ENDS_ARRIVED)
            break;
        struct trace_start start = {call_start(call), call->packets};
        struct path through, lost;
        trace(inquiry->graph, &(struct trace_request){&call->course, &start, 1}, inquiry->arena,
              &through, &lost);
        if (!through.ending && lost.legs.count <= best->path.legs.count)
            continue;
        best->path = through.ending ? through : lost;
        evidence_name_ends(call, &best->evidence);
    }
    pair_end(&pair);
}

static struct journey travel(struct comparer *comparer, const struct connection *connection,
                             enum side side, packet_set packets, struct result *result)
{
    struct inquiry *inquiry = &comparer->sides[side];
    const struct question *asked = inquiry->question;
    struct journey journey = {0};
    if (!connection->from[side] || !connection->to[side])
        return journey;
    /* Failing its own addresses, a host may be reached by one that NAT turns into them. */
    struct question addressed = {.packets = {&(struct term){FIELD_IP_DST}, 1}};
    for (unsigned round = 0; round < 2 && !journey.path.ending; round++) {
        inquiry->question = round ? &addressed : asked;
        VEC_EACH (sender, &connection->from[side]->members)
            VEC_EACH (receiver, &connection->to[side]->members)
                try_members(inquiry, *sender, *receiver, packets, connection->with_reply, &journey);
    }
    inquiry->question = asked;
    if (journey.path.ending)
        evidence_path(inquiry, &journey.path, result, &journey.evidence);
    VEC_EACH (hop, &journey.evidence.hops)
        vec_push(inquiry->arena, &journey.hops, *hop);
    VEC_EACH (hop, &journey.evidence.reply_hops)
        vec_push(inquiry->arena, &journey.hops, *hop);
    return journey;
}

/* The packets that the edited rules on the path treat as they do its own. */
static packet_set treated_alike(struct comparer *comparer, enum side side, const struct path *path,
                                packet_set packets)
{
    struct graph *graph = comparer->sides[side].graph;
    struct assignment example;
    share_vec shares = {0};
    if (path->ending)
        packets_example(graph->space, path->packets, &example);
    VEC_EACH (leg, &path->legs) {
        const struct graph_node *node = graph_node(graph, leg->node);
        const struct table *table = node->stage.table;
        if (!table || !leg->edge || leg->class == CLASS_TURN || node->phase != PHASE_STAGE)
            continue;
        struct context context = *graph_context(graph, leg->node);
        struct header header = context_header(&graph->contexts, &context, &example);
        uint32_t index = table_lookup(table, NO_RULE, &header);
        if (index == NO_RULE || !g_hash_table_contains(comparer->transition->edits[side],
                                                       GUINT_TO_POINTER(table->rules[index].at)))
            continue;
        packet_set matching = context_match(&graph->contexts, &context, table->rules[index].match);
        graph_split(graph, leg->node, packets_and(graph->space, packets, matching), &shares);
        VEC_EACH (share, &shares)
            if (share->class == leg->class)
                packets = packets_exists(graph->space, share->packets, ALL_SLOTS);
    }
    vec_free(&shares);
    return packets;
}

static void add_cause(struct arena *arena, hop_vec *causes, struct hop cause, enum side side)
{
    cause.side = side == SIDE_BEFORE ? "before" : "after";
    cause.rewritten = cause.fix = NULL;
    VEC_EACH (known, causes)
        if (g_str_equal((*known)->side, cause.side) && g_str_equal((*known)->text, cause.text) &&
            g_str_equal((*known)->component, cause.component))
            return;
    vec_push(arena, causes, (struct hop *)arena_copy(arena, &cause, sizeof cause));
}

/* How many hops the two paths have in common, going by where they are or also by what is said. */
static uint32_t common_hops(const struct journey journeys[SIDE_COUNT], bool by_text)
{
    const hop_vec *a = &journeys[SIDE_BEFORE].hops, *b = &journeys[SIDE_AFTER].hops;
    uint32_t count = 0;
    while (count < MIN(a->count, b->count) &&
           g_str_equal(a->items[count]->node, b->items[count]->node) &&
           !g_strcmp0(a->items[count]->rewritten, b->items[count]->rewritten) &&
           (!by_text || g_str_equal(a->items[count]->text, b->items[count]->text)))
        count++;
    return count;
}

static bool add_edited(struct comparer *comparer, const struct journey journeys[SIDE_COUNT],
                       hop_vec *causes)
{
    uint32_t common = common_hops(journeys, false);
    bool found = false;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (uint32_t i = common ? common - 1 : 0; i < journeys[side].hops.count; i++) {
            const struct hop *hop = journeys[side].hops.items[i];
            if (is_edited(comparer, side, hop)) {
                add_cause(comparer->sides->results->arena, causes, *hop, side);
                found = true;
            }
        }
    }
    return found;
}

/* No rule on the way was edited, but rules changed places, or another table or group applies. */
static void add_parting(struct arena *arena, const struct journey journeys[SIDE_COUNT],
                        hop_vec *causes)
{
    uint32_t common = common_hops(journeys, true);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (common < journeys[side].hops.count)
            add_cause(arena, causes, *journeys[side].hops.items[common], side);
}

static void add_lone_end(struct inquiry *inquiry, const struct endpoint *const end[SIDE_COUNT],
                         enum side side, hop_vec *causes)
{
    struct arena *arena = inquiry->results->arena;
    if (end[!side])
        return;
    const char *name = arena_strdup(arena, end[side]->name);
    add_cause(arena, causes,
              (struct hop){"interface", name, name, side == SIDE_AFTER ? "is added" : "is removed",
                           inquiry_place(inquiry, end[side]->at)},
              side);
}

static void show_path(const struct network_evidence *path, struct network_evidence *evidence)
{
    evidence->example = path->example;
    evidence->example_text = path->example_text;
    evidence->sender = path->sender;
    evidence->receiver = path->receiver;
    evidence->sender_address = path->sender_address;
    evidence->receiver_address = path->receiver_address;
    evidence->hops = path->hops;
    evidence->reply_hops = path->reply_hops;
    evidence->arrives = path->arrives;
}

void find_causes(struct comparer *comparer, const struct connection *connection, enum side side,
                 packet_set packets, struct result *result)
{
    struct inquiry *inquiry = &comparer->sides[side];
    struct packet_space *space = inquiry->graph->space;
    hop_vec *causes = &result->network->causes;
    add_lone_end(inquiry, connection->from, side, causes);
    add_lone_end(inquiry, connection->to, side, causes);
    for (unsigned round = 0; packets && round < MOST_EXAMPLES; round++) {
        if (budget_spent(inquiry->graph->budget))
            break;
        struct assignment example;
        packets_example(space, packets, &example);
        struct header header = assignment_header(&example);
        packet_set one = packets_of_header(space, &header);
        struct journey journeys[SIDE_COUNT];
        journeys[side] = travel(comparer, connection, side, one, result);
        journeys[!side] = travel(comparer, connection, !side,
                                 packets_exists(space, one, connection->moved), result);
        if (!round)
            show_path(&journeys[side].evidence, result->network);
        if (!add_edited(comparer, journeys, causes) && connection->from[!side] &&
            connection->to[!side])
            add_parting(inquiry->results->arena, journeys, causes);
        packet_set alike = treated_alike(comparer, side, &journeys[side].path, packets);
        alike = treated_alike(comparer, !side, &journeys[!side].path, alike);
        packets = packets_minus(space, packets, packets_or(space, alike, one));
    }
}
