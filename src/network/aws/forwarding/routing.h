/* Turns routes into a table. VPCs, transit gateways and VPN gateways all choose alike: the longest
 * prefix, and among equals the lowest rank. */
#ifndef NETWORK_AWS_FORWARDING_ROUTING_H
#define NETWORK_AWS_FORWARDING_ROUTING_H

#include "network/aws/forwarding/stop.h"

enum rank { RANK_STATIC, RANK_LOCAL, RANK_LIST, RANK_VPC, RANK_DIRECT, RANK_VPN, RANK_UNKNOWN };

enum route_kind { ROUTE_TO_TARGET, ROUTE_LOCAL, ROUTE_BLACKHOLE, ROUTE_UNSEEN };

struct route {
    const struct value *addresses; /* NULL: any */
    bool is_vague;                 /* it is some block within these, and so may beat any other */
    const char *label;             /* for the addresses, if not themselves */
    enum route_kind kind;
    enum rank rank;
    struct thing *target;
    const struct cable *cable;  /* that it was learnt over, or NULL */
    const struct thing *source; /* what declares it, or NULL */
    const char *doubt;
    bool is_propagated;
    uint32_t order;
    const struct route *also; /* an equally good one, over another link */
};

struct routing {
    struct estate *estate;
    VEC(struct route) routes;
    VEC(const struct route *) exits; /* exit 0 is for no route */
    const struct table *table;
};

void routing_add(struct routing *routing, struct route route);
/* Adds the routes of an AWS_ROUTE record, for a destination with this owner. */
void routing_add_declared(struct routing *routing, const struct link *declared,
                          const struct owner *owner);
/* Adds `route` once for each block of the list: see list_ranges. */
void routing_add_list(struct routing *routing, struct route route, struct ranges ranges);
/* Adds `route` for each prefix that AWS knows to be beyond the VPN gateway, connection or
 * attachment; and, if `with_unseen`, for those that BGP may bring besides. In vpn.c. */
void routing_add_remote(struct routing *routing, struct route route, struct thing *thing,
                        bool with_unseen, const struct owner *owner);
/* Makes the table, and keeps the routing for good. */
const struct routing *routing_finish(struct routing *routing);

/* `table` is a route table of the VPC, or a regional NAT gateway. */
const struct routing *vpc_routing(struct thing *table, struct vpc *vpc, const struct owner *owner);

/* The owners that routes tell apart, since most do not matter. */
const struct owner *routing_owner(const struct owner *owner);
/* "10.0.0.0/16 → local", with the details. */
void explain_route(const struct step *step, struct account *account, const struct route *route);

#endif
