/* VPN gateways, and the VPN and Direct Connect connections of any gateway. What lies beyond is a
 * design, if one is linked; otherwise the packet counts as delivered once it is in the tunnel. */
#include "network/aws/forwarding/transit.h"

static const char kind[] = "vpn-gateway";

static link_vec connections_of(struct thing *thing)
{
    link_vec connections = {0};
    if (thing->kind == AWS_VPN_GATEWAY)
        return thing_referrers(thing, AWS_CONNECTION, AWS_PARENT);
    if (thing->kind == AWS_CONNECTION)
        links_add(thing->estate, &connections, (struct link){thing});
    struct thing *gateway =
        thing->kind == AWS_TRANSIT_ATTACHMENT ? transit_gateway_of(thing) : NULL;
    link_vec all = gateway ? thing_referrers(gateway, AWS_CONNECTION, AWS_PARENT) : (link_vec){0};
    VEC_EACH (link, &all)
        if (attachment_for(link->thing) == thing)
            links_add(thing->estate, &connections, *link);
    return connections;
}

/* A link to a gateway stands for whichever of its connections. */
static bool serves(const struct cable *cable, struct thing *thing)
{
    struct thing *own = cable->thing;
    return own == thing || attachment_for(own) == attachment_for(thing) ||
           (own->kind == AWS_CONNECTION && thing->kind == AWS_VPN_GATEWAY &&
            thing_get(own, AWS_PARENT) == thing) ||
           (own->kind == AWS_VPN_GATEWAY && thing->kind == AWS_CONNECTION &&
            thing_get(thing, AWS_PARENT) == own);
}

uint32_t count_links(struct thing *thing)
{
    uint32_t count = 0;
    VEC_EACH (cable, &thing->estate->cables)
        count += serves(*cable, thing);
    return count;
}

static void add_announced(struct routing *routing, struct route route, const struct value *value)
{
    if (value->kind == VALUE_ANY_OF) {
        for (uint32_t i = 0; i < value->count; i++)
            add_announced(routing, route, &value->items[i]);
        return;
    }
    route.addresses = value;
    routing_add(routing, route);
}

static void add_unseen(struct routing *routing, struct route route, const struct owner *owner,
                       const char *doubt)
{
    route.doubt = doubt;
    route.rank = RANK_UNKNOWN;
    /* A site that announces a public range is not the internet, unless it announces everything. */
    route.is_vague = !owner_is(owner, OWNER_INTERNET);
    route.addresses = NULL;
    routing_add(routing, route);
}

static void add_static(struct routing *routing, struct route route, struct thing *connection)
{
    link_vec sources = thing_referrers(connection, AWS_ROUTE, AWS_PARENT);
    links_add(routing->estate, &sources, (struct link){connection});
    const char *doubt = route.doubt;
    VEC_EACH (source, &sources)
        EACH_ITEM (each, source->thing, AWS_CIDR) {
            route.addresses = each.item.text ? estate_block(routing->estate, each.item.text) : NULL;
            route.is_vague = !route.addresses;
            route.doubt = first_doubt(doubt, first_doubt(source->doubt, each.item.doubt));
            route.source = source->thing;
            routing_add(routing, route);
        }
}

void routing_add_remote(struct routing *routing, struct route route, struct thing *thing,
                        bool with_unseen, const struct owner *owner)
{
    struct estate *estate = routing->estate;
    link_vec connections = connections_of(thing);
    bool is_announced = false;
    VEC_EACH (cable, &estate->cables) {
        struct route learnt = route;
        learnt.cable = *cable;
        learnt.rank =
            thing_says((*cable)->thing, AWS_TYPE, "direct-connect") ? RANK_DIRECT : RANK_VPN;
        if ((*cable)->attachment.announces && serves(*cable, thing)) {
            add_announced(routing, learnt, (*cable)->attachment.announces);
            is_announced = true;
        }
    }
    bool uses_bgp = thing->kind != AWS_VPN_GATEWAY && !connections.count;
    route.rank = RANK_UNKNOWN; /* an announced link is the better way to the same prefix */
    const char *doubt = route.doubt;
    VEC_EACH (link, &connections) {
        route.doubt = first_doubt(doubt, link->doubt);
        if (!thing_says(link->thing, AWS_TYPE, "direct-connect"))
            add_static(routing, route, link->thing);
        uses_bgp |= !thing_truth(link->thing, AWS_STATIC_ONLY, false, NULL);
    }
    const char *hidden =
        thing->kind == AWS_VPN_GATEWAY ? thing_lacks(thing, AWS_CONNECTION) : thing_hides(thing);
    if (with_unseen && !is_announced && (uses_bgp || hidden))
        add_unseen(routing, route, owner,
                   hidden ? hidden
                          : estate_words(estate,
                                         "the routes that %s learns by BGP are not in the input; "
                                         "link a design to it, with `announces`",
                                         thing_name(thing)));
}

static struct port gateway_port(struct thing *thing)
{
    struct thing *gateway = thing->kind == AWS_CONNECTION ? thing_get(thing, AWS_PARENT) : NULL;
    if (thing->kind == AWS_VPN_GATEWAY)
        return thing_port(STOP_VPN_IN, thing, NULL);
    if (gateway && gateway->kind == AWS_VPN_GATEWAY)
        return thing_port(STOP_VPN_IN, gateway, thing);
    return thing_port(STOP_TRANSIT_IN, attachment_for(thing), NULL);
}

/* ADVERTISED: a Direct Connect gateway advertises only its allowed prefixes to the site, which may
 * or may not have routes of its own to the rest. The detail is the next port. */

struct port inward_port(struct thing *thing)
{
    link_vec connections = connections_of(thing);
    struct thing *only = connections.count == 1 ? connections.items[0].thing : NULL;
    if (!thing_says(only, AWS_TYPE, "direct-connect") || !thing_has(only, AWS_CIDR) ||
        count_links(thing))
        return gateway_port(thing);
    return thing_port(STOP_ADVERTISED, only, boxed(thing->estate, gateway_port(thing)));
}

static void describe_advertised(const struct spot *spot, struct stage *stage)
{
    struct estate *estate = estate_at(spot);
    const struct thing *connection = spot->port.object;
    rule_vec rules = {0};
    EACH_ITEM (each, connection, AWS_CIDR) {
        const struct value *block = each.item.text ? estate_block(estate, each.item.text) : NULL;
        if (block && !each.item.doubt)
            add_rule(estate, &rules,
                     (struct rule){match_of(estate, FIELD_IP_DST, block), EXIT_PASS});
    }
    add_rule(estate, &rules,
             (struct rule){.exit = EXIT_PASS,
                           .doubt = estate_words(
                               estate,
                               "the destination is not among the allowed prefixes of %s, so the "
                               "site may have no route to it; allow it, or link a design",
                               thing_name(connection))});
    stage->table = table_of(estate, rules, EXIT_DROP);
}

static void follow_advertised(const struct spot *spot, uint32_t exit, struct move *move)
{
    if (exit == EXIT_PASS)
        move_to(move, *(const struct port *)spot->port.detail);
}

const struct stop advertised_stop = {describe_advertised, follow_advertised};

/* VPN_OUT: the detail is the VPC that the packet comes from. With the number 1, its source has
 * been checked, and the gateway picks a connection. */

/* In a dump, the VPC's tables show what the gateway has learnt. */
static void add_learnt(struct routing *routing, struct thing *gateway)
{
    link_vec routes = estate_mentioning(gateway->estate, gateway->id, AWS_ROUTE, AWS_TARGET);
    VEC_EACH (route, &routes)
        if (thing_truth(route->thing, AWS_PROPAGATED, false, NULL))
            routing_add_declared(routing, route, NULL);
}

static struct thing *connection_of(const struct route *route, struct thing *gateway)
{
    struct thing *source = (struct thing *)route->source;
    if (source && source->kind == AWS_ROUTE)
        source = thing_get(source, AWS_PARENT);
    return route->cable                               ? route->cable->thing
           : source && source->kind == AWS_CONNECTION ? source
                                                      : gateway;
}

static const struct routing *routing_at(const struct spot *spot)
{
    struct thing *gateway = object_at(spot);
    const struct owner *owner = routing_owner(spot->dst_owner);
    void **memo = estate_memo(gateway->estate, routing_at, gateway, owner);
    if (!*memo) {
        struct routing routing = {gateway->estate};
        routing_add_remote(&routing, (struct route){.target = gateway}, gateway, true, owner);
        add_learnt(&routing, gateway);
        VEC_EACH (route, &routing.routes)
            route->target = connection_of(route, gateway);
        *memo = (void *)routing_finish(&routing);
    }
    return *memo;
}

static void describe_out(const struct spot *spot, struct stage *stage)
{
    const char *doubt = NULL;
    if (spot->port.number) {
        stage->table = routing_at(spot)->table;
        stage->site = spot->port.object;
        stage->back = inward_port(object_at(spot));
    } else if (gateway_is_attached(object_at(spot), spot->port.detail, &doubt)) {
        struct match own = match_in_vpc((struct match){0}, FIELD_IP_SRC, spot->src_owner,
                                        spot->port.detail, &doubt);
        stage->table = gate_of(estate_at(spot), own, doubt);
    }
}

static struct port checked_port(const struct spot *spot)
{
    return port_at(estate_at(spot), STOP_VPN_OUT, spot->port.object, spot->port.detail, 1);
}

static void follow_out(const struct spot *spot, uint32_t exit, struct move *move)
{
    if (!spot->port.number && exit == EXIT_PASS)
        move_to(move, checked_port(spot));
    for (const struct route *route = spot->port.number ? routing_at(spot)->exits.items[exit] : NULL;
         route; route = route->also)
        move_to(move, thing_port(STOP_TUNNEL, route->target, route->cable));
}

static void repair_out(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    if (exit != EXIT_DROP)
        return;
    if (!spot->port.number)
        repair_to(repairs, COST_FIXED, checked_port(spot));
    else if (destination_of(spot, repairs) || owner_is(spot->dst_owner, OWNER_INTERNET))
        repair_by_leap(spot, repairs, COST_FIXED, spot->port.detail);
    else
        repair_to(repairs, COST_EDIT, thing_port(STOP_TUNNEL, spot->port.object, NULL))->change =
            spot->port.object;
}

static void explain_out(const struct step *step, struct account *account)
{
    struct thing *gateway = object_at(&step->spot);
    const struct vpc *vpc = step->spot.port.detail;
    const struct route *route = step->spot.port.number && step->rule ? step->rule->data : NULL;
    const char *doubt = NULL;
    if (!step->spot.port.number && step->exit == EXIT_PASS)
        return;
    account_for(step, account, kind, gateway);
    if (route) {
        account_says(step, account, "out, to %s",
                     route->addresses ? format_value(step->arena, FIELD_IP_DST, route->addresses)
                                      : "an unknown range");
        account->at = route->cable ? route->cable->attachment.at : thing_span(route->source);
    } else if (step->spot.port.number) {
        const char *addresses = step_addresses(step, FIELD_IP_DST);
        account_says(step, account, "knows no route to %s", addresses);
        account_blocks(step, account, "NO_ROUTE_TO_DESTINATION",
                       "announce %s to it, or add a static route to its VPN connection", addresses);
    } else if (gateway_is_attached(gateway, vpc, &doubt)) {
        account_says(step, account, "carries only what starts in %s", thing_name(vpc->thing));
        account_blocks(step, account, "VGW_PRIVATE_IP_ASSOCIATION_FOR_EGRESS", NULL);
    } else {
        account_says(step, account, "is not attached to %s", thing_name(vpc->thing));
        account_blocks(step, account, "BAD_STATE_ATTACHMENT", "attach it");
    }
}

const struct stop vpn_out_stop = {describe_out, follow_out, repair_out, explain_out};

/* TUNNEL: the object is the connection, attachment or gateway, and the detail the link to take, or
 * NULL for any. */

static void describe_tunnel(const struct spot *spot, struct stage *stage)
{
    stage->site = spot->port.object;
    stage->back = inward_port(object_at(spot));
}

static void follow_tunnel(const struct spot *spot, uint32_t exit, struct move *move)
{
    (void)exit;
    struct estate *estate = estate_at(spot);
    struct thing *thing = object_at(spot);
    bool is_linked = false;
    VEC_EACH (cable, &estate->cables)
        if (spot->port.detail ? *cable == spot->port.detail : serves(*cable, thing)) {
            is_linked = true;
            if ((*cable)->attachment.outward.part)
                move_to(move, (*cable)->attachment.outward);
        }
    if (is_linked) {
        if (move->kind != MOVE_DROP)
            move_forget_groups(spot, move);
        return;
    }
    /* Whether the site passes it on, to the internet or back to AWS, is not known. */
    const char *doubt = estate_words(
        estate, "what lies beyond %s is not in the input; link a design to it", thing_name(thing));
    if (owner_nic(spot->dst_owner)) {
        move_to(move, unseen_port(estate, doubt));
        return;
    }
    move->kind = MOVE_COPY;
    move->assumption = estate_words(
        estate, "%s is up, and the site beyond it delivers what it is sent", thing_name(thing));
    move_to(move, outside_port(estate, inward_port(thing), false));
    move_to(move, perhaps(estate, outside_port(estate, inward_port(thing), true), doubt));
}

static void explain_tunnel(const struct step *step, struct account *account)
{
    const struct thing *thing = step->spot.port.object;
    if (thing->kind == AWS_VPN_GATEWAY)
        return;
    account_for(step, account, kind, thing);
    account_says(step, account, "out, to the site");
}

const struct stop tunnel_stop = {describe_tunnel, follow_tunnel, .explain = explain_tunnel};

/* VPN_IN: the detail is the connection, or NULL. Each attached VPC is an exit, from 1. */

static void describe_in(const struct spot *spot, struct stage *stage)
{
    struct estate *estate = estate_at(spot);
    link_vec vpcs = gateway_vpcs(object_at(spot));
    rule_vec rules = {0};
    VEC_EACH (link, &vpcs) {
        struct rule rule = {.exit = rules.count + 1, .doubt = link->doubt};
        rule.match = match_in_vpc(rule.match, FIELD_IP_DST, spot->dst_owner, vpc_of(link->thing),
                                  &rule.doubt);
        add_rule(estate, &rules, rule);
    }
    stage->table = table_of(estate, rules, EXIT_DROP);
}

static bool joins_sites(struct thing *gateway)
{
    return MAX(count_links(gateway), connections_of(gateway).count) > 1;
}

static void follow_in(const struct spot *spot, uint32_t exit, struct move *move)
{
    struct thing *gateway = object_at(spot);
    if (exit)
        move_to(move, edge_port(gateway, vpc_of(gateway_vpcs(gateway).items[exit - 1].thing)));
    else if (joins_sites(gateway) && !owner_nic(spot->dst_owner) &&
             !owner_is(spot->dst_owner, OWNER_INTERNET))
        move_to(
            move,
            perhaps(gateway->estate, port_at(gateway->estate, STOP_VPN_OUT, gateway, NULL, 1),
                    estate_words(gateway->estate,
                                 "whether %s relays between its sites (CloudHub) is not modelled",
                                 thing_name(gateway))));
}

static void repair_in(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    if (exit == EXIT_DROP && destination_of(spot, repairs))
        repair_by_leap(spot, repairs, gateway_vpcs(object_at(spot)).count ? COST_FIXED : COST_EDIT,
                       NULL);
}

static void explain_in(const struct step *step, struct account *account)
{
    struct thing *gateway = object_at(&step->spot);
    link_vec vpcs = gateway_vpcs(gateway);
    account_for(step, account, kind, gateway);
    if (step->exit) {
        account_says(step, account, "into %s", thing_name(vpcs.items[step->exit - 1].thing));
    } else if (step->next && !step->repair) {
        account_says(step, account, "on to another site");
    } else if (vpcs.count) {
        account_says(step, account, "delivers only within %s", thing_name(vpcs.items[0].thing));
        account_blocks(step, account, "VGW_PRIVATE_IP_ASSOCIATION_FOR_INGRESS", NULL);
    } else {
        account_says(step, account, "is attached to no VPC");
        account_blocks(step, account, "BAD_STATE_ATTACHMENT", "attach it");
    }
}

static bool in_crosses(const struct spot *spot, const struct thing *thing)
{
    return thing == spot->port.detail;
}

const struct stop vpn_in_stop = {describe_in, follow_in, repair_in, explain_in, in_crosses};
