/* One question being answered: its names looked up, and the things that every analysis needs. */
#ifndef NETWORK_ANALYSIS_INQUIRY_H
#define NETWORK_ANALYSIS_INQUIRY_H

#include "network/analysis/search/search.h"
#include "network/graph/network.h"
#include "result/network.h"

struct inquiry {
    const struct network *network;
    struct graph *graph;
    struct results *results;
    struct arena *arena; /* scratch */
    const struct question *question;
    packet_set packets; /* that a property describes */
    endpoint_vec from, to;
    struct course course; /* without its ends */
    const char *fault;    /* a check of the evidence failed, so nothing may be claimed */
    bool as_is; /* a path ends where it is lost, and does not go on as if that were fixed */
    bool terse; /* no packets are listed, and no paths shown */
    const struct value *public_addresses; /* once they are needed */
};

/* Looks the question's names up. Returns false after reporting an error. Either way, end it with
 * inquiry_end. */
bool inquiry_begin(struct inquiry *inquiry, const struct network *network, struct graph *graph,
                   struct results *results, const struct question *question);
void inquiry_end(struct inquiry *inquiry);

/* Whether a question about many ends speaks of this pair. Packets may well leave a design's
 * interface where they entered, but nobody asks whether a host reaches itself. */
bool inquiry_has_pair(const struct inquiry *inquiry, const struct endpoint *from,
                      const struct endpoint *to);

/* Runs and closes a search. Returns false if it could not be finished. */
bool inquiry_search(struct inquiry *inquiry, struct search *search, const struct course *course,
                    const struct start *starts, uint32_t start_count);

/* Adds an empty result with network evidence. */
struct result *inquiry_result(struct inquiry *inquiry);
/* If the budget is spent or a check failed, makes the result `unknown` and returns true. */
bool inquiry_abandon(struct inquiry *inquiry, struct result *result);
/* Notes that a check of the evidence failed, unless that is because the budget is spent. */
void inquiry_fault(struct inquiry *inquiry, const char *what);

/* Formats text that lives as long as the results. */
const char *inquiry_say(struct inquiry *inquiry, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
struct place inquiry_place(struct inquiry *inquiry, span at);

#endif
