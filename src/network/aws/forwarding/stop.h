/* The stops that a packet makes in AWS. Each kind of port has one `struct stop`, which says how
 * packets are sorted there, where they go next, what would let a dropped one pass, and how to put
 * that into words. The usual way from one interface to another is
 *
 *   SEND -> LEAVE -> ACL -> ROUTE -> (gateways) -> LOCAL -> ACL -> DELIVER -> ADMIT -> ARRIVE
 *
 * and a reply makes the same stops, less SEND and ADMIT, where the security groups are.
 *
 * A stop that starts to ask which interface an owner is must leave the list in crowds.c. */
#ifndef NETWORK_AWS_FORWARDING_STOP_H
#define NETWORK_AWS_FORWARDING_STOP_H

#include "network/aws/forwarding/owner.h"
#include "network/packets/notation.h"

/* Each stop, and what its port's object is. The files say what `detail` and `number` mean. */
#define AWS_STOPS(X)                          \
    X(DROP, drop, OF_NOTHING)                 \
    X(UNKNOWN, unknown, OF_NOTHING)           \
    X(EITHER, either, OF_NOTHING)             \
    X(UNSEEN, unseen, OF_NOTHING)             \
    X(OUTSIDE, outside, OF_NOTHING)           \
    X(NAME, name, OF_NOTHING)                 \
    X(SEND, send, OF_SUBNET)                  \
    X(ADMIT, admit, OF_NIC)                   \
    X(ACL, acl, OF_NOTHING)                   \
    X(LEAVE, leave, OF_SUBNET)                \
    X(ROUTE, route, OF_NOTHING)               \
    X(LOCAL, local, OF_VPC)                   \
    X(DELIVER, deliver, OF_SUBNET)            \
    X(ARRIVE, arrive, OF_NIC)                 \
    X(AMAZON, amazon, OF_SUBNET)              \
    X(SILENT, silent, OF_NOTHING)             \
    X(RECEIVE, receive, OF_NIC)               \
    X(TRACK, track, OF_NIC)                   \
    X(FORWARD, forward, OF_NIC)               \
    X(INSPECTED, inspected, OF_NIC)           \
    X(NAT_ZONE, nat_zone, OF_THING)           \
    X(NAT, nat, OF_NIC)                       \
    X(REFUSE, refuse, OF_NIC)                 \
    X(INTERNET, internet, OF_NOTHING)         \
    X(GATEWAY_IN, gateway_in, OF_VPC)         \
    X(GATEWAY_OUT, gateway_out, OF_THING)     \
    X(GATEWAY_MAP, gateway_map, OF_THING)     \
    X(GATEWAY_EXIT, gateway_exit, OF_THING)   \
    X(EGRESS_TRACK, egress_track, OF_THING)   \
    X(GATEWAY_TRACK, gateway_track, OF_VPC)   \
    X(PUBLIC_ACCESS, public_access, OF_VPC)   \
    X(ORIGIN, origin, OF_NOTHING)             \
    X(HOSTED, hosted, OF_THING)               \
    X(HOSTED_END, hosted_end, OF_THING)       \
    X(HOSTED_OUT, hosted_out, OF_THING)       \
    X(PEERING, peering, OF_THING)             \
    X(PASSIVE, passive, OF_THING)             \
    X(SERVICE, service, OF_THING)             \
    X(SERVICE_EXIT, service_exit, OF_THING)   \
    X(PRIVATE_LINK, private_link, OF_NIC)     \
    X(TRANSIT_ZONE, transit_zone, OF_THING)   \
    X(TRANSIT_IN, transit_in, OF_THING)       \
    X(TRANSIT_ROUTE, transit_route, OF_THING) \
    X(TRANSIT_OUT, transit_out, OF_THING)     \
    X(TRANSIT_PIN, transit_pin, OF_THING)     \
    X(VPN_OUT, vpn_out, OF_THING)             \
    X(VPN_IN, vpn_in, OF_THING)               \
    X(ADVERTISED, advertised, OF_THING)       \
    X(TUNNEL, tunnel, OF_THING)               \
    X(LISTEN, listen, OF_NIC)                 \
    X(SERVE, serve, OF_NIC)                   \
    X(CHOOSE, choose, OF_NIC)                 \
    X(RELAY, relay, OF_NIC)                   \
    X(STATELESS, stateless, OF_NIC)           \
    X(STATEFUL, stateful, OF_NIC)             \
    X(FLOW, flow, OF_NIC)

enum object_kind { OF_NOTHING, OF_THING, OF_VPC, OF_SUBNET, OF_NIC };

/* Each may be NULL: no table, a drop, no way past, nothing to say. */
struct stop {
    void (*describe)(const struct spot *spot, struct stage *stage);
    void (*follow)(const struct spot *spot, uint32_t exit, struct move *move);
    void (*repair)(const struct spot *spot, uint32_t exit, struct repairs *repairs);
    void (*explain)(const struct step *step, struct account *account);
    /* Whether being here is crossing the thing, besides what the port's object tells. */
    bool (*crosses)(const struct spot *spot, const struct thing *thing);
};

#define DECLARE_KIND(KIND, name, object) STOP_##KIND,
#define DECLARE_STOP(KIND, name, object) extern const struct stop name##_stop;
enum stop_kind { AWS_STOPS(DECLARE_KIND) };
AWS_STOPS(DECLARE_STOP)

/* Most tables have just these two exits. */
enum { EXIT_DROP, EXIT_PASS };

static inline struct estate *estate_at(const struct spot *spot)
{
    return (struct estate *)spot->port.part;
}

static inline void *object_at(const struct spot *spot)
{
    return (void *)spot->port.object;
}

static inline void *detail_at(const struct spot *spot)
{
    return (void *)spot->port.detail;
}

static inline struct port port_at(struct estate *estate, enum stop_kind kind, const void *object,
                                  const void *detail, uint32_t number)
{
    return (struct port){&estate->part, kind, number, object, detail};
}

static inline struct port nic_port(enum stop_kind kind, const struct nic *nic, uint32_t number)
{
    return port_at(nic->owner->estate, kind, nic, NULL, number);
}

/* For a stop that tries one thing after another: a path tells such ports apart by their details. */
static inline struct port next_try(const struct spot *spot, const void *tried)
{
    struct port port = spot->port;
    port.detail = tried;
    port.number++;
    return port;
}

static inline struct port subnet_port(enum stop_kind kind, const struct subnet *subnet)
{
    return port_at(subnet->thing->estate, kind, subnet, NULL, 0);
}

static inline struct port thing_port(enum stop_kind kind, const struct thing *thing,
                                     const void *detail)
{
    return port_at(thing->estate, kind, thing, detail, 0);
}

static inline struct port local_port(const struct vpc *vpc)
{
    return port_at(vpc->thing->estate, STOP_LOCAL, vpc, NULL, 0);
}

/* A port as the object or detail of another. */
static inline const struct port *boxed(struct estate *estate, struct port port)
{
    return estate_intern(estate, &port, sizeof port);
}

/* doubts.c */

typedef VEC(struct port) port_vec;

/* To one of the ports, but it is not known which. With none, to a drop. */
struct port either_port(struct estate *estate, port_vec ports, const char *doubt);
/* To the port; or, with a doubt, perhaps nowhere. */
struct port perhaps(struct estate *estate, struct port port, const char *doubt);
/* Into something that is not modelled. */
struct port unknown_port(struct estate *estate, const char *doubt);
/* By routes that are not known. Unlike the above, the receiver's groups still have their say. */
struct port unseen_port(struct estate *estate, const char *doubt);
/* Delivered to whoever has the address outside AWS. */
struct port outside_port(struct estate *estate, struct port back, bool on_internet);

static inline const void *outside_site(const struct estate *estate, bool on_internet)
{
    return on_internet ? (const void *)estate->public_addresses : estate;
}

/* tables.c */

typedef VEC(struct rule) rule_vec;

/* A NULL value adds no condition. */
struct match match_of(struct estate *estate, enum field field, const struct value *value);
const struct value *range_of(struct estate *estate, u128 low, u128 high);
const struct value *family_of(struct estate *estate, enum family family);
/* Any of some blocks or numbers, written with spaces between them. */
const struct value *values_of(struct estate *estate, enum field field, const char *list);
const struct value *private_addresses(struct estate *estate);
/* An AWS protocol number (-1 for all), with the ports or the ICMP type and code that it heeds. */
struct match service_match(struct estate *estate, int protocol, int from, int to, int type,
                           int code);
/* The protocol and ports of a rule of a group or an ACL. */
struct match rule_match(const struct thing *rule, const char **doubt);
void add_rule(struct estate *estate, rule_vec *rules, struct rule rule);
struct table *table_of(struct estate *estate, rule_vec rules, uint32_t otherwise);
/* EXIT_PASS for what matches, or with a doubt perhaps; EXIT_DROP for the rest. */
const struct table *gate_of(struct estate *estate, struct match match, const char *doubt);
/* Adds the condition that an address, with this owner, lies in the VPC. */
struct match match_in_vpc(struct match match, enum field field, const struct owner *owner,
                          const struct vpc *vpc, const char **doubt);
/* The stage fails with the subnet's zone. */
void stage_in(struct stage *stage, const struct subnet *subnet);

/* words.c */

/* Makes the step one about this thing. */
void account_for(const struct step *step, struct account *account, const char *kind,
                 const struct thing *thing);
/* Points at a rule or a route, and adds its facts and assumptions. */
void account_cite(const struct step *step, struct account *account, const struct thing *rule);
/* Adds what was assumed in reading the thing. */
void account_assumes(const struct step *step, struct account *account, const struct thing *thing);
void account_detail(const struct step *step, struct account *account, const char *key,
                    const char *value);
void account_says(const struct step *step, struct account *account, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Makes it a blocker. Without a fix, no setting can change it. */
void account_blocks(const struct step *step, struct account *account, const char *code,
                    const char *fix, ...) __attribute__((format(printf, 4, 5)));
/* Makes it a blocker that drops the reply to a request which it has not seen. */
void account_asymmetry(const struct step *step, struct account *account, const char *code);
/* "tcp/5432", for the packets of a step that drops them. */
const char *step_service(const struct step *step);
/* Their addresses, as a rule or a route would name them. */
const char *step_addresses(const struct step *step, enum field field);
const char *rule_service(struct arena *arena, struct match match);

/* detours.c */

/* A repair that goes on to the port. */
struct repair *repair_to(struct repairs *repairs, uint32_t cost, struct port port);
/* A repair that puts the packet down at the far end, for when the way there does not exist yet.
 * The reply is put down in `home`. */
void repair_by_leap(const struct spot *spot, struct repairs *repairs, uint32_t cost,
                    const struct vpc *home);
/* The interface that the packet is for, or NULL. */
const struct nic *destination_of(const struct spot *spot, const struct repairs *repairs);

/* Repairs that route the packet to each gateway, peering or endpoint other than `taken` that could
 * lead to its destination. Their `data` is that thing. */
void offer_routes(const struct spot *spot, struct repairs *repairs, struct subnet *subnet,
                  uint32_t cost, const struct thing *taken);

/* Likewise for a reply that has to go back through the firewall that saw its request. */
void offer_firewalls(struct repairs *repairs, struct subnet *subnet, const struct thing *taken);

/* Ways into the stops of other files. */

enum {
    FROM_CLASSIC = 1,     /* SEND and LEAVE: from a classic balancer */
    BY_PRIVATE_LINK = 2,  /* ADMIT, LISTEN, SERVE and RELAY */
    PASSING_THROUGH = 4,  /* SEND, ADMIT and TRACK: at an appliance, on the way elsewhere */
    BY_UNSEEN_ROUTES = 8, /* ADMIT */
};

/* For a stop where packets end. */
void follow_end(const struct spot *spot, uint32_t exit, struct move *move);
struct port send_port(const struct nic *nic);
struct port acl_port(struct subnet *subnet, bool is_outbound, struct port next);
/* Into the subnet from outside it, to whoever has the address. */
struct port enter_port(struct subnet *subnet);
/* To an interface, for a packet that has its address. */
struct port addressed_port(const struct nic *nic, bool is_reply);
/* Whether the packet is for the resolver or a link-local service, which nothing filters. */
bool is_for_amazon(const struct spot *spot, const struct subnet *subnet);
/* Whether a route leads to the interface's owner. */
bool is_route_target(const struct nic *nic);
/* EXIT_PASS for the IPv4 packets that the subnet routes to an internet gateway. */
const struct table *internet_bound(struct subnet *subnet, const struct owner *owner);
struct port route_port(struct subnet *subnet);
/* Into a VPC from an internet or VPN gateway, by the gateway's route table if it has one. */
struct port edge_port(struct thing *gateway, struct vpc *vpc);
/* The route by which the gateway's table sends the subnet's traffic elsewhere, or NULL. */
const struct thing *edge_diversion(struct thing *gateway, struct subnet *subnet, enum family family,
                                   const char **doubt);
bool gateway_has_table(struct thing *gateway);
/* Where a route to the target leads. `subnet` is NULL in a gateway's table. */
struct port target_port(struct thing *target, struct vpc *vpc, struct subnet *subnet);
/* Whether the VPC's internet gateway remembers the private address that it translates. A middlebox
 * behind it knows a reply by its address, and an unassigned one must come back as the very same. */
bool is_tracked_at(struct vpc *vpc, const struct ip *ip);
struct port public_access_port(struct vpc *vpc, struct port next, bool is_inbound,
                               bool is_egress_only, const char **assumption);
/* The attachments of a transit gateway, or of all to a VPC. */
link_vec transit_attachments(struct thing *gateway_or_vpc);
struct thing *transit_gateway_of(struct thing *attachment);
/* The VPC at the other end, or NULL if the peering is not this one's. */
struct vpc *peering_far_end(struct thing *peering, const struct vpc *near, const char **doubt);
bool peering_spans_regions(struct thing *peering);
link_vec vpc_peerings(struct vpc *vpc);
/* Where packets from the far side of a gateway, connection or attachment come in. */
struct port inward_port(struct thing *thing);
/* How many links from designs lead to it. */
uint32_t count_links(struct thing *thing);
/* Where packets start from those addresses of a block that no interface is known to have. */
struct port origin_port(struct estate *estate, const struct value *block);
/* Through a Gateway Load Balancer endpoint. */
void move_inspect(const struct spot *spot, struct move *move);
/* The IPv6 addresses that NAT64 turns into this IPv4 range, or with none into public addresses.
 * Returns NULL if no route leads to NAT64. */
const struct value *nat64_addresses(struct estate *estate, const struct value *addresses);
/* The interfaces of balancers and endpoints through which this one can be called. */
nic_vec relays_before(const struct nic *nic);
const struct table *listeners_table(struct thing *balancer);
link_vec private_link_balancers(const struct thing *endpoint);

#endif
