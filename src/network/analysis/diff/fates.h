/* How the fate of undecided packets hangs on the unknowns, so that two networks can be compared
 * although neither is settled.
 *
 * A fate is a digest of a formula: the unknowns that a packet meets, and what follows each of their
 * outcomes. Steps that are certain leave no trace in it. Packets with one fate in two networks
 * arrive in both or in neither, whatever the unknowns turn out to be. */
#ifndef NETWORK_ANALYSIS_DIFF_FATES_H
#define NETWORK_ANALYSIS_DIFF_FATES_H

#include "network/analysis/pair.h"
#include "network/graph/change.h"

struct fate {
    uint64_t digest;
    packet_set packets;
};

typedef VEC(struct fate) fate_vec;

struct fate_question {
    const struct transition *transition;
    const struct endpoint *from, *to;
    struct game game;
    /* The version of the network. What cannot be compared has a fate that only it gives. */
    uint32_t version;
    bool is_receiver_edited;
    string_vec *doubts; /* if not NULL, gets those that the fates hang on */
};

/* Fates leave hosts' own addresses out, since a host may get others. The list is in the inquiry's
 * arena. */
fate_vec fates_of(struct inquiry *inquiry, const struct fate_question *question,
                  packet_set packets);
/* The packets that have the same fate in both. */
packet_set fates_agree(struct packet_space *space, const fate_vec *a, const fate_vec *b);

#endif
