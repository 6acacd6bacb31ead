/* A load balancer's listeners, and the targets that each forwards to. */
#ifndef NETWORK_AWS_FORWARDING_TARGETS_H
#define NETWORK_AWS_FORWARDING_TARGETS_H

#include "network/aws/forwarding/stop.h"

struct target {
    struct thing *group;        /* the target group, or the classic balancer */
    const struct thing *source; /* what registers it */
    const struct ip *ip;        /* NULL for an address that no interface in the input has */
    const struct value *address, *port;
    const char *doubt;
    bool keeps_client, crosses_zones;
    bool is_remote;                          /* outside the balancer's VPC */
    const char *keeps_doubt, *crosses_doubt; /* why either may be false after all */
    const struct table *clients;             /* EXIT_PASS for those that it serves; NULL for all */
};

struct listener {
    struct thing *thing;
    VEC(struct target) targets;
    const char *hidden; /* why it may have others */
};

/* A way from a listener to some target groups: a rule, or its default. */
struct forwarding {
    link_vec groups;
    const struct table *clients; /* as in struct target; each rule's data is a listener's rule */
};

typedef VEC(struct forwarding) forwarding_vec;

forwarding_vec listener_forwardings(struct thing *listener);

/* In the order of the rules of listeners_table, whose exits count from 1. */
const struct listener *listener_at(struct thing *balancer, uint32_t exit);

#endif
