#include "network/analysis/evidence.h"

#include "network/packets/notation.h"

#include <string.h>

enum { MOST_VALUES_LISTED = 100000 };

static bool same_range(const struct value *a, const struct value *b)
{
    return a->kind == VALUE_RANGE && b->kind == VALUE_RANGE && a->family == b->family &&
           a->low == b->low && a->high == b->high;
}

/* A public address that is yet to be assigned ranges over a stand-in block, which means nothing. */
static const char *name_of_addresses(struct inquiry *inquiry, const struct value *value)
{
    enum { MOST_LOOKED_AT = 64 };
    if (!inquiry->public_addresses)
        inquiry->public_addresses = value_public_addresses(inquiry->arena);
    bool is_public =
        value->kind == VALUE_ANY_OF && value->count == inquiry->public_addresses->count - 1;
    for (uint32_t i = 0; is_public && i < value->count; i++)
        is_public = same_range(&value->items[i], &inquiry->public_addresses->items[i]);
    if (is_public)
        return "(any public IPv4 address)";
    for (uint32_t i = 0; i < MIN(inquiry->to.count, MOST_LOOKED_AT); i++)
        VEC_EACH (member, &inquiry->to.items[i]->members)
            VEC_EACH (target, &(*member)->targets)
                if (target->unassigned && same_range(target->value, value) &&
                    value_contains(inquiry->public_addresses, value->family, value->low))
                    return "(an address yet to be assigned)";
    return NULL;
}

static struct field_values describe_term(struct inquiry *inquiry, struct term term)
{
    struct arena *arena = inquiry->results->arena;
    const struct value *value = term.value->kind == VALUE_NOT ? term.value->items : term.value;
    struct field_values described = {field_name(term.field), value != term.value};
    uint32_t count = value->kind == VALUE_ANY_OF ? value->count : 1;
    described.name = field_is_address(term.field) ? name_of_addresses(inquiry, value) : NULL;
    vec_reserve(arena, &described.values, count);
    for (uint32_t i = 0; i < count; i++)
        vec_push(arena, &described.values,
                 format_value(arena, term.field,
                              value->kind == VALUE_ANY_OF ? &value->items[i] : value));
    return described;
}

struct packet_list evidence_packets(struct inquiry *inquiry, packet_set packets)
{
    if (inquiry->terse)
        return (struct packet_list){0};
    struct arena *arena = inquiry->results->arena, *scratch = arena_new();
    match_vec matches = {0};
    struct packet_list list = {0};
    list.incomplete =
        !packets_list(inquiry->graph->space, packets, MOST_VALUES_LISTED, scratch, &matches);
    vec_reserve(arena, &list.boxes, matches.count);
    VEC_EACH (match, &matches) {
        struct packet_box box = {0};
        vec_reserve(arena, &box.fields, match->count);
        /* People name the source first. */
        bool both = match->count > 1 && match->terms[1].field == FIELD_IP_SRC;
        for (uint32_t i = 0; i < match->count; i++)
            vec_push(arena, &box.fields,
                     describe_term(inquiry, match->terms[both && i < 2 ? 1 - i : i]));
        vec_push(arena, &list.boxes, box);
    }
    arena_free(scratch);
    return list;
}

void evidence_set_packets(struct inquiry *inquiry, struct network_evidence *evidence,
                          packet_set packets)
{
    evidence->packets = evidence_packets(inquiry, packets);
    evidence->has_packets = true;
}

static const char *address_text(struct inquiry *inquiry, enum field field,
                                const struct address *address, enum family family)
{
    if (!address || !address->value)
        return NULL;
    struct arena *arena = inquiry->results->arena;
    const struct value *value = address->value;
    if (!value->name && value->kind != VALUE_RANGE)
        value =
            packets_values(inquiry->graph->space, address_packets(inquiry->graph, field, address),
                           family, field, field_variable(field), inquiry->arena);
    const char *text =
        value->name ? arena_strdup(arena, value->name) : format_value(arena, field, value);
    if (address->unassigned && !value->name)
        text = inquiry_say(inquiry, "an address in %s", text);
    return address->how && !(address->unassigned && address->is_public && !address->relayed)
               ? inquiry_say(inquiry, "%s (%s)", text, address->how)
               : text;
}

void evidence_name_ends(const struct call *call, struct network_evidence *evidence)
{
    struct arena *arena = call->inquiry->results->arena;
    evidence->sender = arena_strdup(arena, call->sender->name);
    evidence->receiver = arena_strdup(arena, call->receiver->name);
    evidence->sender_address =
        address_text(call->inquiry, FIELD_IP_SRC, call->source, call->family);
    evidence->receiver_address =
        address_text(call->inquiry, FIELD_IP_DST, call->target, call->family);
}

/* Narrows the packets to the usual addresses of the ends, as far as the question leaves that open.
 */
static packet_set likeliest(const struct call *call, packet_set packets)
{
    struct graph *graph = call->inquiry->graph;
    for (enum field field = 0; field_is_address(field); field++) {
        struct address usual = {(field == FIELD_IP_DST ? call->receiver : call->sender)->usual};
        if (!usual.value || match_mentions(call->inquiry->question->packets, field))
            continue;
        packet_set narrowed =
            packets_and(graph->space, packets, address_packets(graph, field, &usual));
        packets = narrowed ? narrowed : packets;
    }
    return packets;
}

void evidence_arrival(struct call *call, struct game game, packet_set packets,
                      struct result *result)
{
    struct inquiry *inquiry = call->inquiry;
    bool is_known = call->is_certain && game.surely && !game.every_pick && !game.with_reply;
    const packet_set *wins = inquiry->terse || is_known ? NULL : call_wins(call, game);
    if (!wins && (inquiry->terse || !is_known))
        return;
    struct course course = call->course;
    course.origin = game.with_reply ? course.origin : NULL;
    struct assignment example;
    packets_example(inquiry->graph->space,
                    likeliest(call, packets_and(inquiry->graph->space, packets,
                                                wins ? wins[0] : call->packets)),
                    &example);
    struct header header = assignment_header(&example);
    struct trace_start start = {call_start(call), packets_of_header(inquiry->graph->space, &header),
                                &call->search, wins};
    struct path through, lost;
    struct arena *scratch = arena_new();
    trace(inquiry->graph, &(struct trace_request){&course, &start, 1}, scratch, &through, &lost);
    if (!through.ending && (game.surely || lost.ending != ENDS_UNKNOWN))
        inquiry_fault(inquiry, "a packet that should arrive has no path");
    else
        evidence_path(inquiry, through.ending ? &through : &lost, result, result->network);
    arena_free(scratch);
    evidence_name_ends(call, result->network);
}

/* The packets that lose at each visit, among the candidates that count. */
static const packet_set *losing_packets(struct call *call, struct game game, packet_set packets)
{
    const packet_set *wins = call_wins(call, game);
    if (!wins)
        return NULL;
    struct packet_space *space = call->inquiry->graph->space;
    g_autofree packet_set *viable = game_viable(&call->search, true);
    bool confine = viable && packets_and(space, viable[0], packets);
    packet_set *losing = ARENA_ARRAY(call->inquiry->arena, packet_set, call->search.visits.count);
    for (uint32_t i = 0; i < call->search.visits.count; i++)
        losing[i] = packets_minus(space, confine ? viable[i] : call->search.visits.items[i].reached,
                                  wins[i]);
    return losing;
}

static const char *last_component(const struct network_evidence *evidence)
{
    const hop_vec *hops = evidence->reply_hops.count ? &evidence->reply_hops : &evidence->hops;
    return hops->count ? vec_last(hops)->component : evidence->sender;
}

/* Where nothing drops the packet, the blockers alone do not say what happens to it. */
static void note_fate(struct inquiry *inquiry, const struct path *lost, struct result *result)
{
    struct network_evidence natural = {0};
    if (lost->ending != ENDS_LOOPING && lost->ending != ENDS_ELSEWHERE &&
        lost->ending != ENDS_STRAYED)
        return;
    evidence_path(inquiry, lost, &(struct result){0}, &natural);
    const char *who = natural.reply_hops.count ? "its reply" : "it";
    const char *where = last_component(&natural) ? last_component(&natural) : "the sender";
    const char *fate = lost->ending == ENDS_STRAYED
                           ? "its reply comes back translated, and the sender rejects it"
                       : lost->ending == ENDS_LOOPING
                           ? inquiry_say(inquiry, "%s can loop for ever through %s", who, where)
                           : inquiry_say(inquiry, "%s ends up at %s", who, where);
    vec_push(
        inquiry->results->arena, &result->notes,
        inquiry_say(inquiry, "as things are, when %s is sent, %s", natural.example_text, fate));
}

void evidence_loss(struct pair *pair, struct game game, packet_set packets, struct result *result,
                   struct network_evidence *evidence)
{
    struct inquiry *inquiry = pair->inquiry;
    struct packet_space *space = inquiry->graph->space;
    VEC(struct trace_start) starts = {0}; /* two for each call */
    bool hurried = inquiry->question->expect == EXPECT_UNREACHABLE;
    if (!pair->calls.count && !inquiry->terse)
        evidence_no_call(pair, evidence);
    if (!pair->calls.count || inquiry->terse)
        return;
    /* Where IPv4 is lost, how IPv6 is lost too is seldom what anyone asked. */
    VEC_EACH (call, &pair->calls)
        if (call->family == FAMILY_V4 && packets_and(space, packets, call->packets))
            packets = packets_and(space, packets, packets_of_family(space, FAMILY_V4));
    VEC_EACH (call, &pair->calls) {
        struct trace_start start = {call_start(call), packets_and(space, packets, call->packets),
                                    &call->search};
        if (game.every_pick && start.packets)
            start.within = losing_packets(call, game, start.packets);
        /* Of two equally small changes, the one that starts first is found. */
        packet_set all = start.packets;
        start.packets = likeliest(call, all);
        vec_push(inquiry->arena, &starts, start);
        start.packets = hurried ? NO_PACKETS : all;
        vec_push(inquiry->arena, &starts, start);
    }
    struct course course = pair->calls.items->course;
    course.origin = game.with_reply ? course.origin : NULL;
    struct path through, lost;
    trace(inquiry->graph,
          &(struct trace_request){&course, starts.items, starts.count,
                                  inquiry->as_is ? NULL : pair->sender, pair->receiver, hurried},
          inquiry->arena, &through, &lost);
    const struct path *shown = through.ending ? &through : &lost;
    if (!shown->ending)
        return;
    evidence_name_ends(&pair->calls.items[shown->start / 2], evidence);
    evidence_path(inquiry, shown, result, evidence);
    if (through.ending && !evidence->blockers.count && !game.every_pick)
        inquiry_fault(inquiry, "a packet that should be blocked has a path");

    if (hurried)
        return;

    /* Follow the very packet that the path shows. */
    struct assignment example;
    packets_example(space, shown->packets, &example);
    struct header header = assignment_header(&example);
    struct trace_start start = starts.items[shown->start];
    start.packets = packets_of_header(space, &header);
    trace(inquiry->graph, &(struct trace_request){&course, &start, 1}, inquiry->arena, &through,
          &lost);
    note_fate(inquiry, &lost, result);
}
