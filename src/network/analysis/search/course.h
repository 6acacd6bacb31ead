/* Where a question's packets are meant to go, and what each node means on the way. */
#ifndef NETWORK_ANALYSIS_SEARCH_COURSE_H
#define NETWORK_ANALYSIS_SEARCH_COURSE_H

#include "network/graph/graph.h"

#include <glib.h>

struct course {
    const void *site;
    GHashTable *sites;  /* instead of `site`: its keys; arriving then does not end a path */
    const void *origin; /* where the reply must arrive; NULL to send none */
    const endpoint_vec *via, *avoid;
    uint32_t via_count, avoid_count;
    bool direct;
    bool past_relays;     /* nothing arrives at a load balancer */
    uint32_t most_visits; /* a search that only feeds a note gives up here; 0 for never */
    struct match arriving;
    struct match port; /* on dst_port; holds if it does as sent or as it arrives */
};

enum role {
    ROLE_PASS,
    ROLE_ARRIVED,
    ROLE_ANSWERED,
    ROLE_AVOIDED,
    ROLE_RELAYED, /* at a load balancer, on a direct path */
    ROLE_STRAYED, /* a reply is back, but missed the NAT that had to be undone */
};

/* A node, and how many `via` points were crossed before it. */
struct position {
    node_id node;
    uint32_t progress;
};

/* Also moves the progress on. */
enum role course_role(const struct course *course, const struct graph *graph, struct position *at);
/* Those of the packets at a ROLE_ARRIVED node that count as arrived. */
packet_set course_arrivals(const struct course *course, struct graph *graph, node_id node,
                           packet_set packets);

#endif
