/* `possible`, and `path`: some packet arrives by some path. */
#include "network/analysis/ruling.h"

#include "network/analysis/failures/failures.h"
#include "network/packets/notation.h"

static void add_note(struct ruling *ruling, const char *note)
{
    strings_add_once(ruling->inquiry.results->arena, &ruling->result->notes, note);
}

static void note_other_ports(struct ruling *ruling, const struct pair *blocked, struct game game)
{
    struct inquiry *inquiry = &ruling->inquiry;
    struct packet_space *space = inquiry->graph->space;
    if (match_mentions(inquiry->question->packets, FIELD_SRC_PORT))
        return;
    struct pair pair;
    pair_begin(&pair, inquiry, blocked->sender, blocked->receiver,
               everyday_packets(inquiry, blocked->sender, true), game.with_reply);
    unsigned variable = field_variable(FIELD_SRC_PORT);
    packet_set ports = packets_exists(space, pair_won(&pair, game), ~(1U << variable));
    if (ports)
        add_note(ruling,
                 arena_printf(inquiry->arena, "it would connect from source port %s",
                              format_value(inquiry->arena, FIELD_SRC_PORT,
                                           packets_values(space, ports, FAMILY_V4, FIELD_SRC_PORT,
                                                          variable, inquiry->arena))));
    pair_end(&pair);
}

/* Explains the first of a pair's packets that do not always arrive. */
static void note_partial(struct ruling *ruling, struct pair *pair, struct game game)
{
    struct inquiry *inquiry = &ruling->inquiry;
    struct network_evidence *evidence = ruling->result->network;
    struct packet_space *space = inquiry->graph->space;
    game.every_pick = true;
    if (evidence->partial || (pair->asked && pair_won(pair, game) == pair->asked))
        return;
    game.surely = false;
    packet_set lost = packets_minus(space, pair->asked, pair_won(pair, game));
    if (pair->asked && !lost) {
        struct result undecided = {0};
        VEC_EACH (call, &pair->calls)
            call_doubts(call, game, pair->asked, &undecided.unknowns);
        VEC_EACH (doubt, &undecided.unknowns)
            strings_add_once(inquiry->results->arena, &ruling->rest_doubts, *doubt);
        return;
    }
    evidence->partial = true;
    evidence->rest = ARENA_NEW(inquiry->results->arena, struct network_evidence);
    evidence->rest->from = arena_strdup(inquiry->results->arena, pair->sender->name);
    evidence->rest->to = arena_strdup(inquiry->results->arena, pair->receiver->name);
    evidence_set_packets(inquiry, evidence->rest, pair_reveal(pair, lost));
    ruling_show_loss(ruling, pair, game, lost, evidence->rest);
}

struct outcome {
    packet_set asked, arrived;
    bool open;          /* something may arrive */
    GHashTable *joined; /* the members that something surely arrives from or at */
};

static void judge_members(struct ruling *ruling, struct pair *pair, struct game game,
                          struct outcome *outcome)
{
    struct packet_space *space = pair->inquiry->graph->space;
    packet_set must = pair_won(pair, game), arrived = NO_PACKETS;
    VEC_EACH (call, &pair->calls)
        if (must)
            arrived = packets_or(space, arrived, call_won(call, game));
    if (must && !outcome->arrived && !ruling->offending_pairs && !ruling->undecided) {
        ruling_show_arrival(ruling, pair, game, must);
        ruling_note_one_way(ruling, pair, game);
    }
    if (must) {
        g_hash_table_add(outcome->joined, (void *)pair->sender);
        g_hash_table_add(outcome->joined, (void *)pair->receiver);
    }
    game.surely = false;
    outcome->open |= must || pair_won(pair, game);
    outcome->arrived = packets_or(space, outcome->arrived, arrived);
    outcome->asked = packets_or(space, outcome->asked, pair_reveal(pair, pair->asked));
}

/* Goes over the members again, now that it is known what there is to tell. */
static void explain(struct ruling *ruling, const struct endpoint *from, const struct endpoint *to,
                    struct game game, const struct outcome *outcome)
{
    struct network_evidence *evidence = ruling->result->network;
    struct pair pair;
    VEC_EACH (sender, &from->members) {
        VEC_EACH (receiver, &to->members) {
            pair_begin_everyday(&pair, &ruling->inquiry, *sender, *receiver, game.with_reply);
            packet_set may = outcome->open && !outcome->arrived
                                 ? pair_won(&pair, (struct game){.with_reply = game.with_reply})
                                 : NO_PACKETS;
            if (outcome->arrived) {
                note_partial(ruling, &pair, game);
            } else if (may) {
                ruling_doubt(ruling, &pair, game, may);
            } else if (!outcome->open && !evidence->example_text) {
                ruling_show_loss(ruling, &pair, (struct game){.with_reply = game.with_reply},
                                 ALL_PACKETS, evidence);
                note_other_ports(ruling, &pair, game);
            }
            pair_end(&pair);
        }
    }
}

/* `path` says "partly" instead, and explains the rest. */
static void doubt_placement(struct ruling *ruling, const struct endpoint *end, GHashTable *joined)
{
    VEC_EACH (member, &end->members) {
        if (end->one_of && !g_hash_table_contains(joined, *member)) {
            ruling->undecided = true;
            strings_add_once(ruling->inquiry.results->arena, &ruling->result->unknowns,
                             end->one_of);
        }
    }
}

static void judge_endpoints(struct ruling *ruling, const struct endpoint *from,
                            const struct endpoint *to)
{
    struct inquiry *inquiry = &ruling->inquiry;
    struct game game = {.surely = true, .with_reply = ruling_needs_reply(ruling, from, to)};
    bool asks = inquiry->question->expect == EXPECT_NOTHING;
    g_autoptr(GHashTable) joined = g_hash_table_new(NULL, NULL);
    struct outcome outcome = {.joined = joined};
    struct pair pair;
    VEC_EACH (sender, &from->members) {
        VEC_EACH (receiver, &to->members) {
            pair_begin_everyday(&pair, &ruling->inquiry, *sender, *receiver, game.with_reply);
            judge_members(ruling, &pair, game, &outcome);
            pair_end(&pair);
        }
    }
    if (outcome.arrived && asks)
        ruling->arrived = packets_or(inquiry->graph->space, ruling->arrived, outcome.arrived);
    if (outcome.arrived && !asks) {
        doubt_placement(ruling, from, joined);
        doubt_placement(ruling, to, joined);
    }
    if (!outcome.open) {
        if (!ruling_offend(ruling, from, to, outcome.asked ? outcome.asked : ALL_PACKETS) ||
            ruling->offending_pairs > 1)
            return;
        ruling_clear_path(ruling);
    }
    if (asks || !outcome.arrived)
        explain(ruling, from, to, game, &outcome);
    if (outcome.arrived && inquiry->question->failures)
        rule_failures(ruling, from, to, game.with_reply);
}

void rule_possible(struct ruling *ruling)
{
    struct inquiry *inquiry = &ruling->inquiry;
    struct result *result = ruling->result;
    struct network_evidence *evidence = result->network;
    ruling_each_pair(ruling, judge_endpoints);
    if (ruling->judging.all && !evidence->partial && ruling->rest_doubts.count) {
        ruling->undecided = true;
        result->unknowns = ruling->rest_doubts;
    } else if (!evidence->partial) {
        VEC_EACH (doubt, &ruling->rest_doubts)
            add_note(ruling, arena_printf(inquiry->arena,
                                          "whether every packet arrives is undecided: %s", *doubt));
    }
    ruling_conclude(ruling,
                    inquiry_say(inquiry, "%s can %sreach %s%s.", evidence->from,
                                evidence->partial ? "partly " : "", evidence->to, ruling->service),
                    inquiry_say(inquiry, "%s cannot reach %s%s%s.%s", evidence->from, evidence->to,
                                ruling->service, failures_text(ruling),
                                ruling_blockers_text(ruling)));
    if (result->verdict != VERDICT_REACHABLE) {
        evidence->partial = false;
        evidence->rest = NULL;
        return;
    }
    evidence_set_packets(inquiry, evidence, ruling->arrived);
    result->failing = ruling->judging.all && evidence->partial;
}
