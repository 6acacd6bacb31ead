/* One loose search from many senders to many receivers, whose owners are blurred so that their
 * paths merge. It finds every path that a pair has, and perhaps more, so it can only rule out. */
#ifndef NETWORK_ANALYSIS_SCREEN_H
#define NETWORK_ANALYSIS_SCREEN_H

#include "network/analysis/parties.h"

/* So few senders keep their own owners, whose nodes other questions can use again. */
enum { FEW_SENDERS = 8 };

struct screen {
    struct inquiry *inquiry;
    struct search search;
    VEC(struct start) starts;
    VEC(packet_set *) tried; /* for each start, its senders' packets */
    bool is_blurred;
};

/* Searches with the senders' packets, and closes the search. Returns false if that could not be
 * finished. Either way, release it. */
bool screen_run(struct screen *screen, struct inquiry *inquiry, const struct course *course,
                senders_vec senders, callees_vec callees);
/* Leaves each group of senders only the packets that `wins` has at its start. */
void screen_keep(const struct screen *screen, const packet_set *wins);
/* Those that some request may have reached. */
callees_vec screen_callees(const struct screen *screen, callees_vec callees);
void screen_release(struct screen *screen);

bool senders_have_packets(const struct senders *senders);

#endif
