/* A call is one way for packets to set out: from one address, to one address, in one family. */
#ifndef NETWORK_ANALYSIS_CALL_H
#define NETWORK_ANALYSIS_CALL_H

#include "network/analysis/inquiry.h"
#include "network/analysis/search/game.h"

struct call {
    struct inquiry *inquiry;
    const struct member *sender, *receiver;
    const struct address *source, *target; /* no target: any address, with no owner */
    enum family family;
    packet_set packets; /* within the family and the two addresses */
    struct course course;
    bool is_certain; /* its packets are known to arrive, with nothing unknown on the way */

    /* Filled in when first needed. */
    struct search search;
    bool closed;
    packet_set *wins[8];
};

/* The variables of its addresses that are not assigned yet. */
uint32_t call_unassigned(const struct call *call);
node_id call_start(const struct call *call);
/* Returns NULL if the search cannot be finished. */
const struct search *call_search(struct call *call, bool closed);
/* By visit; NULL if the search cannot be finished. Only the game's first three fields count. */
const packet_set *call_wins(struct call *call, struct game game);
/* The call's packets that win. */
packet_set call_won(struct call *call, struct game game);
/* From the packets that win at the start to those that win whatever, or for some, addresses the
 * two ends are assigned. */
packet_set call_settle(const struct call *call, packet_set won, bool surely);
/* Adds what leaves these packets undecided. */
void call_doubts(struct call *call, struct game game, packet_set undecided, string_vec *doubts);
void call_release(struct call *call);

/* The packets with this address in the field. */
packet_set address_packets(struct graph *graph, enum field field, const struct address *address);

#endif
