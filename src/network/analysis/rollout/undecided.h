/* Packets whose fate the inputs leave open before or after the change. Whatever the unknowns are,
 * a state keeps the natural properties for them if it treats them as one of the sides does. */
#ifndef NETWORK_ANALYSIS_ROLLOUT_UNDECIDED_H
#define NETWORK_ANALYSIS_ROLLOUT_UNDECIDED_H

#include "network/analysis/pair.h"
#include "network/analysis/rollout/duty.h"

/* The ends are the state's. Returns false if it may treat some of the packets as neither side
 * does, and then adds what that hangs on. */
bool undecided_are_kept(struct probe *probe, struct inquiry *inquiry, const struct endpoint *from,
                        const struct endpoint *to, struct game game, packet_set packets,
                        string_vec *doubts);

#endif
