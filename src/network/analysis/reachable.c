/* `reachable`: every packet arrives, whatever devices pick. */
#include "network/analysis/ruling.h"

#include "network/analysis/failures/failures.h"

/* Returns the pair's packets that are surely lost. */
static packet_set judge_members(struct ruling *ruling, struct pair *pair, struct game game)
{
    struct packet_space *space = pair->inquiry->graph->space;
    packet_set must = pair_won(pair, game);
    game.surely = false;
    packet_set may = must == pair->asked ? must : pair_won(pair, game);
    if (may != must)
        ruling_doubt(ruling, pair, game, packets_minus(space, may, must));
    game.surely = true;
    if (must && !ruling->result->network->example_text)
        ruling_show_arrival(ruling, pair, game, must);
    if (must && must == pair->asked)
        ruling_note_one_way(ruling, pair, game);
    return pair->calls.count ? pair_reveal(pair, packets_minus(space, pair->asked, may))
                             : ALL_PACKETS;
}

struct loss {
    const struct member *sender, *receiver;
    packet_set packets;
};

typedef VEC(struct loss) loss_vec;

/* Why the loss may not happen: another member, which has none, may be the one that exists. */
static const char *hangs_on_placement(const loss_vec *losses, const struct loss *loss,
                                      const struct endpoint *from, const struct endpoint *to)
{
    uint32_t senders = 0, receivers = 0;
    for (uint32_t i = 0; (from->one_of || to->one_of) && i < losses->count; i++) {
        senders += losses->items[i].receiver == loss->receiver;
        receivers += losses->items[i].sender == loss->sender;
    }
    return to->one_of && receivers < to->members.count     ? to->one_of
           : from->one_of && senders < from->members.count ? from->one_of
                                                           : NULL;
}

static void judge_endpoints(struct ruling *ruling, const struct endpoint *from,
                            const struct endpoint *to)
{
    struct inquiry *inquiry = &ruling->inquiry;
    struct packet_space *space = inquiry->graph->space;
    struct game game = {
        .every_pick = true, .surely = true, .with_reply = ruling_needs_reply(ruling, from, to)};
    loss_vec losses = {0};
    struct pair pair;
    packet_set lost = from->members.count && to->members.count ? NO_PACKETS : ALL_PACKETS;
    VEC_EACH (sender, &from->members) {
        VEC_EACH (receiver, &to->members) {
            pair_begin_everyday(&pair, inquiry, *sender, *receiver, game.with_reply);
            struct loss loss = {*sender, *receiver, judge_members(ruling, &pair, game)};
            if (loss.packets)
                vec_push(inquiry->arena, &losses, loss);
            pair_end(&pair);
        }
    }
    /* Where some pair arrives, the loss of members that may not be there settles nothing. */
    bool all_lose = losses.count == from->members.count * to->members.count;
    VEC_EACH (loss, &losses) {
        const char *doubt = loss->sender->doubt     ? loss->sender->doubt
                            : loss->receiver->doubt ? loss->receiver->doubt
                                                    : hangs_on_placement(&losses, loss, from, to);
        if (doubt && !all_lose) {
            strings_add_once(inquiry->results->arena, &ruling->result->unknowns, doubt);
            ruling->undecided = true;
            loss->packets = NO_PACKETS;
        }
        lost = packets_or(space, lost, loss->packets);
    }
    if (!lost && inquiry->question->failures)
        rule_failures(ruling, from, to, game.with_reply);
    lost = ruling_unexcused(ruling, from, to, lost);
    if (!lost || !(lost = ruling_offend(ruling, from, to, lost)) || ruling->offending_pairs > 1)
        return;
    ruling_clear_path(ruling);
    ruling->result->notes.count = 0;
    game.surely = false;
    VEC_EACH (loss, &losses) {
        if (!packets_and(space, loss->packets, lost) || ruling->result->network->example_text)
            continue;
        pair_begin_everyday(&pair, inquiry, loss->sender, loss->receiver, game.with_reply);
        packet_set shown =
            packets_exists(space, packets_and(space, loss->packets, lost), pair.hidden);
        ruling_show_loss(ruling, &pair, game, shown, ruling->result->network);
        pair_end(&pair);
    }
}

void rule_reachable(struct ruling *ruling)
{
    struct inquiry *inquiry = &ruling->inquiry;
    const struct network_evidence *evidence = ruling->result->network;
    ruling_each_pair(ruling, judge_endpoints);
    uint32_t failures = inquiry->question->failures;
    const char *holds = inquiry_say(inquiry, "Every packet from %s reaches %s%s%s.", evidence->from,
                                    evidence->to, ruling->service,
                                    failures ? inquiry_say(inquiry, ", through any %u failure%s",
                                                           failures, failures > 1 ? "s" : "")
                                             : "");
    const char *violated = !ruling->offending_pairs
                               ? NULL
                               : inquiry_say(inquiry, "Some packets from %s do not reach %s%s%s.%s",
                                             evidence->from, evidence->to, ruling->service,
                                             failures_text(ruling), ruling_blockers_text(ruling));
    ruling_conclude(ruling, holds, violated);
}
