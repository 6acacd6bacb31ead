/* The route tables of a VPC. The port's object is a `struct router`. */
#include "network/aws/forwarding/lists.h"
#include "network/aws/forwarding/routing.h"

struct router {
    struct thing *table;
    struct vpc *vpc;
    struct subnet *subnet; /* NULL for a gateway's table */
    struct thing *gateway;
};

static struct port either_router(struct router router, link_vec tables, const struct port *or_else)
{
    struct estate *estate = router.vpc->thing->estate;
    port_vec ports = {0};
    const char *doubt = NULL;
    VEC_EACH (table, &tables) {
        router.table = table->thing;
        doubt = first_doubt(doubt, table->doubt);
        vec_push(
            NULL, &ports,
            port_at(estate, STOP_ROUTE, estate_intern(estate, &router, sizeof router), NULL, 0));
    }
    if (or_else && (doubt || !ports.count))
        vec_push(NULL, &ports, *or_else);
    struct port port = either_port(estate, ports, doubt);
    vec_free(&ports);
    return port;
}

struct port route_port(struct subnet *subnet)
{
    link_vec tables = subnet_settings(subnet, AWS_ROUTE_TABLE);
    struct link own = {subnet->thing};
    if (subnet->is_regional && !tables.count)
        tables = (link_vec){&own, 1, 1};
    return either_router((struct router){.vpc = subnet->vpc, .subnet = subnet}, tables, NULL);
}

static link_vec edge_tables(struct thing *gateway)
{
    return thing_joined(gateway, AWS_TABLE_ASSOCIATION, AWS_SUBJECT, AWS_TABLE);
}

struct port edge_port(struct thing *gateway, struct vpc *vpc)
{
    struct port local = local_port(vpc);
    const char *hidden =
        thing_is_dumped(gateway) || !gateway->record ? thing_lacks(gateway, AWS_ROUTE_TABLE) : NULL;
    if (hidden)
        return unseen_port(gateway->estate, hidden);
    return either_router((struct router){.vpc = vpc, .gateway = gateway}, edge_tables(gateway),
                         &local);
}

static const struct routing *routing_at(const struct spot *spot)
{
    const struct router *router = spot->port.object;
    return vpc_routing(router->table, router->vpc, routing_owner(spot->dst_owner));
}

bool gateway_has_table(struct thing *gateway)
{
    return edge_tables(gateway).count > 0;
}

static bool leads_into(const struct routing *routing, const struct subnet *subnet)
{
    VEC_EACH (route, &routing->routes) {
        nic_vec middleboxes = route->target ? nics_of(route->target) : (nic_vec){0};
        VEC_EACH (nic, &middleboxes)
            if ((*nic)->subnet == subnet)
                return true;
    }
    return false;
}

const struct thing *edge_diversion(struct thing *gateway, struct subnet *subnet, enum family family,
                                   const char **doubt)
{
    link_vec tables = edge_tables(gateway);
    const struct value *own = ranges_first(&subnet->ranges, family);
    const char *unplaced = own ? NULL : subnet->ranges.doubt;
    VEC_EACH (table, &tables) {
        const struct routing *routing = vpc_routing(table->thing, subnet->vpc, NULL);
        if ((!own && !unplaced) || leads_into(routing, subnet))
            continue;
        VEC_EACH (route, &routing->routes) {
            if (own && route->addresses && !route->is_vague && !block_covers(route->addresses, own))
                continue;
            if (route->target && nics_of(route->target).count) {
                *doubt = first_doubt(
                    *doubt, first_doubt(table->doubt, first_doubt(route->doubt, unplaced)));
                return route->source;
            }
            if (own && !route->doubt)
                break;
        }
    }
    return NULL;
}

const struct table *internet_bound(struct subnet *subnet, const struct owner *owner)
{
    struct estate *estate = subnet->thing->estate;
    link_vec tables = subnet_settings(subnet, AWS_ROUTE_TABLE);
    rule_vec rules = {0};
    add_rule(
        estate, &rules,
        (struct rule){match_of(estate, FIELD_IP_DST, family_of(estate, FAMILY_V6)), EXIT_DROP});
    VEC_EACH (table, &tables) {
        const struct table *routes =
            vpc_routing(table->thing, subnet->vpc, routing_owner(owner))->table;
        for (uint32_t i = 0; i < routes->count; i++) {
            struct rule rule = routes->rules[i];
            const struct thing *target = ((const struct route *)rule.data)->target;
            rule.exit = target && target->kind == AWS_INTERNET_GATEWAY ? EXIT_PASS : EXIT_DROP;
            rule.doubt = first_doubt(rule.doubt, table->doubt);
            add_rule(estate, &rules, rule);
        }
    }
    return table_of(estate, rules, EXIT_DROP);
}

bool is_route_target(const struct nic *nic)
{
    nic_vec nics = nics_of(nic->owner);
    VEC_EACH (own, &nics)
        if ((*own)->interface && thing_referrers((*own)->interface, AWS_ROUTE, AWS_TARGET).count)
            return true;
    return thing_referrers(nic->owner, AWS_ROUTE, AWS_TARGET).count > 0;
}

static struct port interface_port(struct thing *target)
{
    struct estate *estate = target->estate;
    nic_vec nics = nics_of(target);
    port_vec ports = {0};
    const char *doubt = NULL;
    VEC_EACH (nic, &nics)
        if ((*nic)->is_primary || target->kind == AWS_INTERFACE) {
            struct port port = acl_port((*nic)->subnet, false, nic_port(STOP_RECEIVE, *nic, 0));
            doubt = first_doubt(doubt, (*nic)->doubt);
            vec_push(estate->arena, &ports, perhaps(estate, port, (*nic)->doubt));
        }
    if (ports.count > 1 && !doubt)
        doubt = estate_words(
            estate,
            nics.items[0]->role == ROLE_FIREWALL
                ? "AWS lists the endpoints of %s in no fixed order, so it is not known which "
                  "subnet's a route gets; give a dump of the deployed account"
                : "the input does not say which interface of %s a route means",
            thing_name(target));
    return ports.count ? either_port(estate, ports, doubt)
                       : unseen_port(estate, estate_words(estate, "a route to %s is not modelled",
                                                          thing_name(target)));
}

static struct port port_for_kind(struct thing *target, struct vpc *vpc, struct subnet *subnet)
{
    if (is_gateway_endpoint(target))
        return thing_port(STOP_SERVICE, target, vpc);
    if (subnet && target->kind == AWS_NAT_GATEWAY && thing_says(target, AWS_MODE, "regional") &&
        nics_of(target).count)
        return thing_port(STOP_NAT_ZONE, target, subnet);
    switch (target->kind) {
    case AWS_INTERNET_GATEWAY:
    case AWS_EGRESS_GATEWAY:
        return subnet ? thing_port(STOP_GATEWAY_OUT, target, subnet) : interface_port(target);
    case AWS_TRANSIT_GATEWAY:
        return subnet ? thing_port(STOP_TRANSIT_ZONE, target, subnet) : interface_port(target);
    case AWS_PEERING:
        return thing_port(STOP_PEERING, target, vpc);
    case AWS_VPN_GATEWAY:
        return thing_port(STOP_VPN_OUT, target, vpc);
    case AWS_UNMODELLED:
    case AWS_KIND_COUNT:
        /* A shared transit gateway may be known only by its attachments. */
        if (subnet && target->id && transit_attachments(target).count)
            return thing_port(STOP_TRANSIT_ZONE, target, subnet);
        return unseen_port(target->estate, thing_hides(target));
    default:
        return interface_port(target);
    }
}

struct port target_port(struct thing *target, struct vpc *vpc, struct subnet *subnet)
{
    return perhaps(target->estate, port_for_kind(target, vpc, subnet),
                   target->record ? target->doubt : NULL);
}

static void describe_route(const struct spot *spot, struct stage *stage)
{
    stage->table = routing_at(spot)->table;
}

static bool lacks_public_address(const struct router *router, const struct route *route)
{
    if (!router->gateway || router->gateway->kind != AWS_INTERNET_GATEWAY || !route->target)
        return false;
    nic_vec nics = nics_of(route->target);
    return nics.count && nics.items[0]->role == ROLE_HOST && !nic_has_public_ip(nics.items[0]);
}

static void follow_route(const struct spot *spot, uint32_t exit, struct move *move)
{
    const struct router *router = spot->port.object;
    const struct route *route = routing_at(spot)->exits.items[exit];
    if (!route || route->kind == ROUTE_BLACKHOLE || lacks_public_address(router, route))
        return;
    move_to(move, route->kind == ROUTE_LOCAL ? local_port(router->vpc)
                  : route->kind == ROUTE_UNSEEN
                      ? unseen_port(estate_at(spot), route->doubt)
                      : target_port(route->target, router->vpc, router->subnet));
}

static void repair_route(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    const struct router *router = spot->port.object;
    const struct route *route = routing_at(spot)->exits.items[exit];
    bool drops = !route || route->kind == ROUTE_BLACKHOLE;
    if (route && lacks_public_address(router, route))
        repair_to(repairs, COST_EDIT, target_port(route->target, router->vpc, NULL));
    else if (route && route->kind == ROUTE_TO_TARGET && route->addresses && !route->is_vague &&
             ranges_cover(&router->vpc->ranges, route->addresses))
        repair_to(repairs, COST_REROUTE, local_port(router->vpc))->data = router->vpc->thing;
    else if (router->subnet && (drops || route->kind == ROUTE_TO_TARGET))
        offer_routes(spot, repairs, router->subnet, drops ? COST_EDIT : COST_REROUTE,
                     route ? route->target : NULL);
    /* Announcing a prefix to a gateway that propagates here is one change, for both of them. */
    link_vec gateways = thing_joined(router->table, AWS_PROPAGATION, AWS_TABLE, AWS_SUBJECT);
    VEC_EACH (gateway, &gateways)
        VEC_EACH (repair, &repairs->list)
            if (repair->data == gateway->thing)
                repair->change = gateway->thing;
    if (router->subnet && spot->reply)
        offer_firewalls(repairs, router->subnet, route ? route->target : NULL);
}

static const char *missing_link(const struct step *step)
{
    const struct header *header = &step->header;
    if (owner_nic(step->spot.dst_owner) ||
        !value_contains(estate_at(&step->spot)->public_addresses, header->family,
                        header->fields[FIELD_IP_DST]))
        return "a peering, a transit gateway or a VPN";
    if (step->spot.reply)
        return "an internet gateway";
    return header->family == FAMILY_V6 ? "an egress-only gateway"
                                       : "a NAT gateway in a public subnet";
}

static void explain_table(const struct step *step, struct account *account)
{
    const struct router *router = step->spot.port.object;
    const struct route *route = step->rule ? step->rule->data : NULL;
    account_for(step, account, "route-table", router->table);
    account->node = thing_name(router->subnet ? router->subnet->thing : router->gateway);
    if (route)
        explain_route(step, account, route);
    if (route && step->next && !step->repair)
        return;
    if (route && lacks_public_address(router, route)) {
        account_says(step, account, "%s, which has no public address", account->text);
        account_blocks(step, account, "INGRESS_RTB_NO_PUBLIC_IP", "give %s a public address",
                       thing_name(route->target));
        return;
    }
    const char *addresses = step_addresses(step, FIELD_IP_DST);
    const struct thing *target = step->repair ? step->repair->data : NULL;
    const char *code = !route                           ? "NO_ROUTE_TO_DESTINATION"
                       : route->kind == ROUTE_BLACKHOLE ? "BAD_STATE_ROUTE"
                                                        : "MORE_SPECIFIC_ROUTE";
    if (!route)
        account_says(step, account, "no route to %s", addresses);
    else if (route->kind != ROUTE_BLACKHOLE)
        account_says(step, account, "%s, which is the wrong way", account->text);
    if (target && is_gateway_endpoint(target))
        account_blocks(step, account, code, "add this table to %s", thing_name(target));
    else if (target && step->spot.reply && thing_says(target, AWS_TYPE, "firewall"))
        account_blocks(step, account, code,
                       "route %s to the endpoint of %s that saw the request; behind a transit "
                       "gateway, turn appliance mode on",
                       addresses, thing_name(target));
    else if (target && step->repair->change)
        account_blocks(step, account, code, "announce %s to %s, which propagates it here",
                       addresses, thing_name(target));
    else if (target)
        account_blocks(step, account, code, "route %s to %s", addresses,
                       target == router->vpc->thing ? "local" : thing_name(target));
    else
        account_blocks(step, account, code, "add %s, and route %s to it", missing_link(step),
                       addresses);
}

static bool route_crosses(const struct spot *spot, const struct thing *thing)
{
    const struct router *router = spot->port.object;
    return thing == router->table;
}

const struct stop route_stop = {describe_route, follow_route, repair_route, explain_table,
                                route_crosses};
