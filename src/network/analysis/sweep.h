/* Everything that arrives, by any path, from many senders at many receivers. Senders that behave
 * alike share a search, and so do all receivers whose addresses are known. */
#ifndef NETWORK_ANALYSIS_SWEEP_H
#define NETWORK_ANALYSIS_SWEEP_H

#include "network/analysis/call.h"

/* The requests from one endpoint that arrive at another. */
struct flow {
    uint32_t from, to; /* indexes into the inquiry's endpoints */
    packet_set must, may;
    /* Calls that show it, not yet searched: one with packets of `must`, one with packets that
     * are only in `may`. NULL if there is none, or none was asked for. */
    struct call *sure_call, *open_call;
};

typedef VEC(struct flow) flow_vec;

struct sweep_request {
    packet_set packets;
    uint32_t first_sender, sender_count; /* of inquiry->from */
    bool check_closure;                  /* of every search, as evidence that no more arrives */
    /* So it pays to screen the senders. The caller holds no search: nodes may be forgotten. */
    bool expects_none;
};

/* Returns the flows that are not empty, ordered by their ends, in the inquiry's arena. */
flow_vec sweep(struct inquiry *inquiry, struct sweep_request request);

#endif
