#include "network/analysis/rollout/undecided.h"

#include "network/analysis/diff/ends.h"
#include "network/analysis/diff/fates.h"

bool undecided_are_kept(struct probe *probe, struct inquiry *inquiry, const struct endpoint *from,
                        const struct endpoint *to, struct game game, packet_set packets,
                        string_vec *doubts)
{
    if (!packets)
        return true;
    const struct transition *transition = probe->survey->transition;
    const struct property *property = probe->duty->property;
    const struct roster_entry *sender = roster_find(probe->survey, &property->from, from),
                              *receiver = roster_find(probe->survey, &property->to, to);
    struct packet_space *space = inquiry->graph->space;
    struct fate_question now = {transition, from,       to,
                                game,       SIDE_COUNT, end_is_edited(transition, receiver->sides)};
    fate_vec fates = fates_of(inquiry, &now, packets);
    for (enum side side = 0; packets && side < SIDE_COUNT; side++) {
        struct fate_question then = {transition, sender->sides[side],   receiver->sides[side], game,
                                     side,       now.is_receiver_edited};
        if (!then.from || !then.to)
            continue;
        fate_vec own = fates_of(inquiry, &then, packets);
        packets = packets_minus(space, packets, fates_agree(space, &fates, &own));
    }
    /* Once more, for the doubts of just the packets that are left. */
    for (unsigned version = 0; packets && version <= SIDE_COUNT; version++) {
        now.from = version < SIDE_COUNT ? sender->sides[version] : from;
        now.to = version < SIDE_COUNT ? receiver->sides[version] : to;
        now.doubts = doubts;
        if (now.from && now.to)
            fates_of(inquiry, &now, packets);
    }
    return !packets;
}
