/* The routes of a VPC's table: declared, local, to gateway endpoints and propagated. */
#include "network/aws/forwarding/lists.h"
#include "network/aws/forwarding/routing.h"

static bool has_route_to(const struct routing *routing, const struct thing *target)
{
    VEC_EACH (route, &routing->routes)
        if (route->target == target)
            return true;
    return false;
}

static void add_local(struct routing *routing, struct vpc *vpc, const struct owner *owner)
{
    struct route route = {.kind = ROUTE_LOCAL, .rank = RANK_LOCAL};
    VEC_EACH (block, &vpc->ranges.blocks) {
        route.addresses = &block->value;
        route.doubt = block->doubt;
        routing_add(routing, route);
    }
    if (!vpc->ranges.doubt)
        return;
    /* Where the VPC's range is not known, its subnets and the owner tell what is in it. */
    const struct nic *nic = owner_nic(owner);
    route.doubt = NULL;
    route.label = "the VPC's range";
    subnet_vec subnets = vpc_subnets(vpc);
    VEC_EACH (subnet, &subnets)
        VEC_EACH (block, &(*subnet)->ranges.blocks) {
            route.addresses = &block->value;
            routing_add(routing, route);
        }
    route.is_vague = true;
    route.addresses = nic ? NULL : private_addresses(routing->estate);
    route.doubt = nic ? NULL : vpc->ranges.doubt;
    if (nic ? nic->subnet->vpc == vpc && !nic->subnet->ranges.blocks.count : !owner)
        routing_add(routing, route);
}

static void add_endpoints(struct routing *routing, struct thing *table, const struct owner *owner)
{
    link_vec endpoints = thing_referrers(table, AWS_ENDPOINT, AWS_TABLE);
    link_vec attached = thing_joined(table, AWS_ATTACHMENT, AWS_SUBJECT, AWS_PARENT);
    links_add_all(table->estate, &endpoints, links_of_kind(attached, AWS_ENDPOINT, false), NULL);
    VEC_EACH (endpoint, &endpoints) {
        struct route route = {.rank = RANK_LIST,
                              .target = endpoint->thing,
                              .source = endpoint->thing,
                              .doubt = endpoint->doubt,
                              .label = "the service's prefix list"};
        if (is_gateway_endpoint(endpoint->thing) && !owner_is(owner, OWNER_INTERNET) &&
            !has_route_to(routing, endpoint->thing))
            routing_add_list(routing, route, list_ranges(NULL, endpoint->thing, owner));
    }
}

static void add_propagated(struct routing *routing, struct thing *table, const struct owner *owner)
{
    link_vec propagations = thing_referrers(table, AWS_PROPAGATION, AWS_TABLE);
    VEC_EACH (propagation, &propagations) {
        link_vec gateways = thing_follow(propagation->thing, AWS_SUBJECT);
        VEC_EACH (gateway, &gateways) {
            struct route route = {.target = gateway->thing,
                                  .source = propagation->thing,
                                  .doubt = first_doubt(propagation->doubt, gateway->doubt),
                                  .is_propagated = true};
            routing_add_remote(routing, route, gateway->thing, !thing_is_dumped(table), owner);
        }
    }
}

static bool can_divert(const struct route *route)
{
    return route->kind == ROUTE_LOCAL || route->kind == ROUTE_UNSEEN ||
           (route->target && !route->is_propagated &&
            (nics_of(route->target).count || thing_is_missing(route->target)));
}

/* Only a route to a middlebox can take traffic from the local route. */
static void yield_to_local(struct routing *routing, const struct vpc *vpc,
                           const struct owner *owner)
{
    struct arena *arena = routing->estate->arena;
    const struct nic *nic = owner_nic(owner);
    uint32_t kept = 0;
    VEC_EACH (route, &routing->routes) {
        if (!can_divert(route) && route->is_vague) {
            if (nic && nic->subnet->vpc == vpc)
                continue;
            struct value parts[] = {
                *vpc->ranges.all,
                *value_not(arena, route->addresses ? route->addresses : vpc->ranges.all)};
            route->addresses =
                value_not(arena, value_any_of(arena, parts, route->addresses ? 2 : 1));
        } else if (route->is_propagated && route->addresses &&
                   ranges_cover(&vpc->ranges, route->addresses)) {
            continue;
        }
        route->cable = NULL; /* the gateway picks the link */
        routing->routes.items[kept++] = *route;
    }
    routing->routes.count = kept;
}

static const struct routing *build_routing(struct thing *table, struct vpc *vpc,
                                           const struct owner *owner)
{
    struct routing routing = {table->estate};
    link_vec declared = thing_referrers(table, AWS_ROUTE, AWS_PARENT);
    VEC_EACH (route, &declared)
        routing_add_declared(&routing, route, owner);
    add_local(&routing, vpc, owner);
    add_endpoints(&routing, table, owner);
    add_propagated(&routing, table, owner);
    link_vec gateways =
        table->kind == AWS_NAT_GATEWAY ? vpc_gateways(vpc, AWS_INTERNET_GATEWAY) : (link_vec){0};
    VEC_EACH (gateway, &gateways) /* a regional NAT gateway comes with this route */
        routing_add(&routing, (struct route){family_of(table->estate, FAMILY_V4),
                                             .target = gateway->thing, .doubt = gateway->doubt});
    const char *hidden = thing_hides(table->kind == AWS_NAT_GATEWAY ? vpc->thing : table);
    if (hidden)
        routing_add(&routing, (struct route){.is_vague = true,
                                             .kind = ROUTE_UNSEEN,
                                             .rank = RANK_UNKNOWN,
                                             .doubt = hidden});
    yield_to_local(&routing, vpc, owner);
    return routing_finish(&routing);
}

const struct routing *vpc_routing(struct thing *table, struct vpc *vpc, const struct owner *owner)
{
    const void *key[] = {table, vpc};
    void **memo = estate_memo(table->estate, build_routing,
                              estate_intern(table->estate, key, sizeof key), owner);
    if (!*memo)
        *memo = (void *)build_routing(table, vpc, owner);
    return *memo;
}
