#include "network/analysis/ruling.h"

#include <string.h>

/* Enough for any baseline that a person would review, and a bound on the size of a result. */
enum { MOST_PAIRS_LISTED = 100000 };

/* Where a design and an estate each have an `internet`, an end must reach only its own. */
static bool is_other_internet(const endpoint_vec *ends, const struct endpoint *end,
                              const struct endpoint *other)
{
    if (strcmp(end->name, "internet") != 0 || !other->members.count ||
        end->members.items[0]->part == other->members.items[0]->part)
        return false;
    VEC_EACH (rival, ends)
        if (*rival != end && strcmp((*rival)->name, end->name) == 0)
            return true;
    return false;
}

void ruling_each_pair(struct ruling *ruling, void (*visit)(struct ruling *, const struct endpoint *,
                                                           const struct endpoint *))
{
    struct inquiry *inquiry = &ruling->inquiry;
    VEC_EACH (from, &inquiry->from)
        VEC_EACH (to, &inquiry->to)
            if (inquiry_has_pair(inquiry, *from, *to) &&
                !is_other_internet(&inquiry->from, *from, *to) &&
                !is_other_internet(&inquiry->to, *to, *from) && !inquiry->fault &&
                !budget_spent(inquiry->graph->budget) &&
                !(inquiry->terse && ruling->offending_pairs)) {
                graph_thin(inquiry->graph);
                visit(ruling, *from, *to);
                ruling_pass_doubts(ruling, *from, *to);
            }
}

void ruling_pass_doubts(struct ruling *ruling, const struct endpoint *from,
                        const struct endpoint *to)
{
    if (!ruling->judging.undecided || !ruling->undecided)
        return;
    ruling->judging.undecided(ruling->judging.data, from, to, &ruling->result->unknowns);
    ruling->result->unknowns.count = 0;
    ruling->undecided = false;
}

bool ruling_needs_reply(const struct ruling *ruling, const struct endpoint *from,
                        const struct endpoint *to)
{
    enum reply_wish wish = ruling->inquiry.question->reply;
    return wish == REPLY_BY_DEFAULT ? from->expects_reply || to->expects_reply
                                    : wish == REPLY_NEEDED;
}

/* An excuse for a group is one for each thing in it. */
static bool covers(GHashTable *selected, const struct endpoint *end)
{
    if (!selected || g_hash_table_contains(selected, end))
        return true;
    VEC_EACH (member, &end->members)
        if (!g_hash_table_contains(selected, *member))
            return false;
    return end->members.count > 0;
}

packet_set ruling_unexcused(struct ruling *ruling, const struct endpoint *from,
                            const struct endpoint *to, packet_set packets)
{
    VEC_EACH (excuse, &ruling->excuses)
        if (covers(excuse->from, from) && covers(excuse->to, to))
            packets = packets_minus(ruling->inquiry.graph->space, packets, excuse->packets);
    return packets;
}

static packet_set union_of(struct packet_space *space, const match_vec *matches)
{
    g_autofree packet_set *sets = g_new(packet_set, matches->count);
    for (uint32_t i = 0; i < matches->count; i++)
        sets[i] = packets_of_match(space, matches->items[i], NULL);
    return packets_or_all(space, sets, matches->count);
}

packet_set ruling_offend(struct ruling *ruling, const struct endpoint *from,
                         const struct endpoint *to, packet_set packets)
{
    struct inquiry *inquiry = &ruling->inquiry;
    struct arena *arena = inquiry->results->arena;
    struct packet_space *space = inquiry->graph->space;
    struct network_evidence *evidence = ruling->result->network;
    bool is_listed = evidence->violations.count < MOST_PAIRS_LISTED;
    if (is_listed)
        vec_push(arena, &evidence->violations,
                 (struct pair_packets){arena_strdup(arena, from->name),
                                       arena_strdup(arena, to->name),
                                       evidence_packets(inquiry, packets)});
    const match_vec *accepted = NULL;
    if (ruling->judging.baseline)
        accepted = g_hash_table_lookup(
            ruling->judging.baseline->accepted,
            baseline_key(inquiry->arena, ruling->result->id, from->name, to->name));
    if (accepted)
        packets = packets_minus(space, packets, union_of(space, accepted));
    ruling->accepted_pairs += !packets;
    if (is_listed)
        vec_last(&evidence->violations).accepted = !packets;
    if (packets && ruling->offending_pairs++ < MOST_PAIRS_LISTED)
        ruling->offending = packets_or(space, ruling->offending, packets);
    return packets;
}

void ruling_clear_path(struct ruling *ruling)
{
    struct network_evidence *evidence = ruling->result->network;
    evidence->hops = evidence->reply_hops = evidence->blockers = evidence->failed = (hop_vec){0};
    evidence->example_text = NULL;
    evidence->arrives = false;
    ruling->result->assumptions.count = 0;
}

void ruling_show_arrival(struct ruling *ruling, struct pair *pair, struct game game,
                         packet_set packets)
{
    ruling_clear_path(ruling);
    VEC_EACH (call, &pair->calls) {
        packet_set won = packets_and(pair->inquiry->graph->space, call_won(call, game), packets);
        if (won) {
            evidence_arrival(call, game, won, ruling->result);
            return;
        }
    }
}

void ruling_show_loss(struct ruling *ruling, struct pair *pair, struct game game,
                      packet_set packets, struct network_evidence *evidence)
{
    struct inquiry *inquiry = &ruling->inquiry;
    struct game request = {game.every_pick, .surely = true};
    const char *note = NULL;
    evidence_loss(pair, game, packets, ruling->result, evidence);
    if (!pair->calls.count)
        note = arena_printf(inquiry->arena, "%s has no address by which %s could call it",
                            pair->receiver->name, pair->sender->name);
    else if (game.with_reply &&
             packets_and(inquiry->graph->space, pair_won(pair, request), packets))
        note = evidence != ruling->result->network ? NULL
               : evidence->blockers.count && !evidence->blockers.items[0]->in_reply
                   ? "a request arrives by another way, but its reply does not come back"
                   : "the request arrives, but its reply does not come back";
    if (note)
        strings_add_once(inquiry->results->arena, &ruling->result->notes, note);
}

void ruling_note_one_way(struct ruling *ruling, const struct pair *won, struct game game)
{
    /* Each way through a row of firewalls is a search of its own, which a note is not worth. */
    enum { MOST_VISITS = 50000 };
    struct inquiry *inquiry = &ruling->inquiry;
    if (game.with_reply || inquiry->question->reply == REPLY_NOT_NEEDED || inquiry->terse)
        return;
    struct pair pair;
    pair_begin_everyday(&pair, inquiry, won->sender, won->receiver, true);
    VEC_EACH (call, &pair.calls)
        call->course.most_visits = MOST_VISITS;
    packet_set answered = pair_won(&pair, (struct game){game.every_pick, .with_reply = true});
    bool lost = game.every_pick ? answered != pair.asked : !answered;
    VEC_EACH (call, &pair.calls)
        lost &= !call->search.given_up;
    if (lost)
        strings_add_once(inquiry->results->arena, &ruling->result->notes,
                         "one way only: the request arrives, but its reply is lost");
    pair_end(&pair);
}

void ruling_doubt(struct ruling *ruling, struct pair *pair, struct game game, packet_set undecided)
{
    enum { MOST_DOUBTS = 20 };
    game.surely = false;
    VEC_EACH (call, &pair->calls)
        if (ruling->result->unknowns.count < MOST_DOUBTS)
            call_doubts(call, game, undecided, &ruling->result->unknowns);
    if (!ruling->undecided && !ruling->offending_pairs)
        ruling_show_arrival(ruling, pair, game, undecided);
    ruling->undecided = true;
}

const char *ruling_blockers_text(struct ruling *ruling)
{
    static const char *const numbers[] = {NULL, "One", "Two", "Three", "Four", "Five", "Six"};
    uint32_t count = ruling->result->network->blockers.count;
    if (!count || ruling->result->network->failed.count)
        return "";
    if (!ruling->result->network->complete)
        return ruling->result->network->blockers.items[0]->fixed
                   ? " No setting can change that."
                   : " The path shows the first setting in the way; there may be more.";
    return inquiry_say(&ruling->inquiry, " %s %s in the way.",
                       count < G_N_ELEMENTS(numbers) ? numbers[count] : "Many",
                       count == 1 ? "setting is" : "settings are");
}

void ruling_conclude(struct ruling *ruling, const char *holds, const char *violated)
{
    struct inquiry *inquiry = &ruling->inquiry;
    struct result *result = ruling->result;
    struct network_evidence *evidence = result->network;
    bool asks = inquiry->question->expect == EXPECT_NOTHING;
    enum verdict bad = asks ? VERDICT_BLOCKED : VERDICT_VIOLATED;
    if (ruling->offending_pairs) {
        result_set_verdict(result, bad);
        evidence_set_packets(inquiry, evidence, ruling->offending);
        result->headline = violated;
        if (inquiry->from.count > 1 || inquiry->to.count > 1)
            result->headline =
                inquiry_say(inquiry, "%s Offending pairs: %u%s.", violated, ruling->offending_pairs,
                            ruling->accepted_pairs ? ", besides the baseline's" : "");
    } else if (ruling->undecided) {
        result_set_verdict(result, VERDICT_UNKNOWN);
        result->headline = inquiry_say(inquiry, "The inputs do not settle whether %s reaches %s%s.",
                                       evidence->from, evidence->to, ruling->service);
    } else if (ruling->accepted_pairs) {
        result->verdict = bad;
        evidence->accepted = true;
        result->headline = "The baseline accepts every violation.";
    } else {
        result_set_verdict(result, asks ? VERDICT_REACHABLE : VERDICT_HOLDS);
        result->headline = holds;
    }
}
