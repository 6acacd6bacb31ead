#include "network/aws/naming/endpoints.h"

#include "network/aws/forwarding/lists.h"
#include "network/aws/forwarding/transit.h"
#include "network/aws/naming/members.h"

bool is_nameable(const struct thing *thing)
{
    static const uint64_t unnamed =
        1ULL << AWS_BLOCK | 1ULL << AWS_ROUTE | 1ULL << AWS_TABLE_ASSOCIATION |
        1ULL << AWS_PROPAGATION | 1ULL << AWS_ACL_RULE | 1ULL << AWS_ACL_ASSOCIATION |
        1ULL << AWS_GROUP_RULE | 1ULL << AWS_PREFIX_LIST | 1ULL << AWS_PREFIX_ENTRY |
        1ULL << AWS_TEMPLATE | 1ULL << AWS_ATTACHMENT | 1ULL << AWS_SUBNET_GROUP |
        1ULL << AWS_LISTENER | 1ULL << AWS_LISTENER_RULE | 1ULL << AWS_REGISTRATION |
        1ULL << AWS_FIREWALL_POLICY | 1ULL << AWS_RULE_GROUP_USE | 1ULL << AWS_RULE_GROUP |
        1ULL << AWS_FIREWALL_RULE | 1ULL << AWS_PUBLIC_ACCESS | 1ULL << AWS_QUESTION;
    return thing->record && !(unnamed >> thing->kind & 1);
}

bool is_listed_by_default(struct thing *thing)
{
    if (!thing->record)
        return false;
    if (host_is_outside(thing))
        return thing_has(thing, AWS_CIDR);
    if (thing->kind == AWS_HOST || thing->kind == AWS_BALANCER || is_gateway_endpoint(thing))
        return !thing_says(thing, AWS_TYPE, "gateway") || thing->kind == AWS_ENDPOINT;
    nic_vec nics =
        thing->kind == AWS_INTERFACE || thing->kind == AWS_ENDPOINT ? nics_of(thing) : (nic_vec){0};
    return nics.count && nics.items[0]->owner == thing &&
           (nics.items[0]->role == ROLE_HOST || nics.items[0]->role == ROLE_ENDPOINT ||
            nics.items[0]->role == ROLE_BALANCER);
}

static void add_nics(struct estate *estate, struct named *named, nic_vec nics, bool only_hosts)
{
    VEC_EACH (nic, &nics)
        if (!only_hosts || is_listed_by_default((*nic)->owner))
            add_member(estate, named, member_of(*nic));
}

/* Public addresses that lie in no VPC. */
static struct address internet_address(struct estate *estate, const struct thing *gateway)
{
    VEC(struct value) excluded = {0};
    vec_push(estate->arena, &excluded, *value_not(estate->arena, estate->public_addresses));
    thing_vec vpcs = estate_all(estate, AWS_VPC);
    VEC_EACH (vpc, &vpcs)
        VEC_EACH (block, &vpc_of(*vpc)->ranges.blocks)
            if (value_contains(estate->public_addresses, block->value.family, block->value.low))
                vec_push(estate->arena, &excluded, block->value);
    struct value outside =
        excluded.count == 1 ? *estate->public_addresses
                            : *value_not(estate->arena, value_any_of(estate->arena, excluded.items,
                                                                     excluded.count));
    outside.name = estate->public_addresses->name;
    return (struct address){value_keep(estate->arena, outside),
                            .owner = owner_of(estate, (struct owner){OWNER_INTERNET}),
                            .start = port_at(estate, STOP_INTERNET, gateway, NULL, 0)};
}

static void add_internet(struct named *named, struct estate *estate, const void *site,
                         const struct thing *gateway)
{
    struct address address = internet_address(estate, gateway);
    struct member *member = add_far_side(estate, named, site, address);
    address.how = "through NAT64";
    if ((address.value = nat64_addresses(estate, NULL)))
        vec_push(estate->arena, &member->targets, address);
}

const struct endpoint *internet_endpoint(struct estate *estate)
{
    void **memo = estate_memo(estate, internet_endpoint, NULL, NULL);
    if (!*memo) {
        *memo = named_new(estate, "internet", NULL);
        add_internet(*memo, estate, outside_site(estate, true), NULL);
    }
    return *memo;
}

/* The prefixes that a gateway or connection is known to lead to, or NULL for any. */
static const struct value *remote_addresses(struct thing *thing)
{
    struct estate *estate = thing->estate;
    struct routing routing = {estate};
    routing_add_remote(&routing, (struct route){0}, thing, true, NULL);
    VEC(struct value) blocks = {0};
    VEC_EACH (route, &routing.routes) {
        if (!route->addresses)
            return NULL;
        vec_push(estate->arena, &blocks, *route->addresses);
    }
    return blocks.count ? value_any_of(estate->arena, blocks.items, blocks.count) : NULL;
}

static void add_service(struct named *named, struct thing *endpoint)
{
    struct estate *estate = endpoint->estate;
    struct address address = {
        .owner = owner_of(estate, (struct owner){OWNER_SERVICE, .thing = endpoint})};
    if (!service_addresses(endpoint, &address.value)) {
        struct value some = *address.value;
        some.name = "an address of the service";
        address.value = value_keep(estate->arena, some);
        address.unassigned = true;
    }
    address.start = thing_port(STOP_PASSIVE, endpoint, NULL);
    add_far_side(estate, named, endpoint, address);
}

static void add_outside_host(struct named *named, struct thing *host)
{
    struct address address = hosted_address(host);
    address.start =
        thing_port(thing_has(host, AWS_CIDR) ? STOP_PASSIVE : STOP_HOSTED_OUT, host, NULL);
    struct member *member = add_far_side(host->estate, named, host, address);
    member->is_host = true;
    member->first_source_port = FIRST_UNPRIVILEGED_PORT;
    member->sources.items[0].how = NULL;
}

static void add_transit_gateway(struct named *named, struct thing *gateway)
{
    struct member *member = add_far_side(gateway->estate, named, gateway, (struct address){0});
    link_vec attachments = transit_attachments(gateway);
    member->is_host = true;
    VEC_EACH (link, &attachments)
        if (attachment_is(link->thing, "vpc"))
            vec_push(gateway->estate->arena, &member->sources,
                     (struct address){.start = thing_port(STOP_TRANSIT_OUT, link->thing, NULL)});
    named->endpoint.expects_reply = false;
}

static void add_peering(struct named *named, struct thing *peering)
{
    struct member *member = add_far_side(peering->estate, named, peering, (struct address){0});
    member->is_host = true;
    for (int end = 0; end < 2; end++) {
        struct thing *vpc = thing_get(peering, end ? AWS_PEER : AWS_IN_VPC);
        if (vpc)
            vec_push(peering->estate->arena, &member->sources,
                     (struct address){vpc_of(vpc)->ranges.doubt ? NULL : vpc_of(vpc)->ranges.all,
                                      .start = thing_port(STOP_PEERING, peering, vpc_of(vpc))});
    }
    named->endpoint.expects_reply = false;
}

static void add_group_members(struct named *named, struct thing *group)
{
    struct estate *estate = group->estate;
    nic_vec nics =
        vpc_around(group)->thing->record ? vpc_nics(vpc_around(group)) : estate_nics(estate);
    VEC_EACH (nic, &nics)
        for (uint64_t i = 0; (*nic)->groups && i < (*nic)->groups->count; i++)
            if ((*nic)->groups->items[i].thing == group) {
                add_member(estate, named, member_of(*nic));
                named->endpoint.doubt =
                    first_doubt(named->endpoint.doubt, (*nic)->groups->items[i].doubt);
            }
}

static void add_members(struct named *named, struct thing *thing)
{
    struct estate *estate = thing->estate;
    const struct ip *ip = NULL;
    switch (thing->kind) {
    case AWS_VPC:
        add_nics(estate, named, vpc_nics(vpc_of(thing)), true);
        break;
    case AWS_SUBNET:
        add_nics(estate, named, subnet_nics(subnet_of(thing)), true);
        break;
    case AWS_GROUP:
        add_group_members(named, thing);
        break;
    case AWS_ELASTIC_IP:
        if ((ip = elastic_ip(thing)))
            add_member(estate, named, member_at(ip, named->endpoint.name));
        break;
    case AWS_INTERNET_GATEWAY:
    case AWS_EGRESS_GATEWAY:
        add_internet(named, estate, thing, thing);
        break;
    case AWS_VPN_GATEWAY:
    case AWS_CONNECTION:
    case AWS_TRANSIT_ATTACHMENT:
        add_far_side(estate, named, attachment_for(thing),
                     (struct address){attachment_is(thing, "vpc") ? NULL : remote_addresses(thing),
                                      .start = inward_port(thing)});
        named->endpoint.expects_reply = !attachment_is(thing, "vpc");
        break;
    case AWS_TRANSIT_GATEWAY:
        add_transit_gateway(named, thing);
        break;
    case AWS_PEERING:
        add_peering(named, thing);
        break;
    default:
        if (is_gateway_endpoint(thing))
            add_service(named, thing);
        if (host_is_outside(thing))
            add_outside_host(named, thing);
        add_nics(estate, named, nics_of(thing), false);
    }
}

const struct endpoint *thing_endpoint(struct thing *thing)
{
    struct estate *estate = thing->estate;
    if (thing->named)
        return &thing->named->endpoint;
    struct named *named = thing->named = named_new(estate, thing_name(thing), thing);
    struct endpoint *endpoint = &named->endpoint;
    endpoint->members.items = ARENA_NEW(estate->arena, const struct member *);
    endpoint->members.capacity = 1;
    add_members(named, thing);
    if (thing->kind == AWS_UNMODELLED ||
        (thing->record->resource->is_lookup && !endpoint->members.count))
        endpoint->doubt = thing_hides(thing);
    else if (!endpoint->members.count && thing->kind != AWS_VPC && thing->kind != AWS_SUBNET)
        endpoint->doubt =
            estate_words(estate, "%s has no network interface in the input", endpoint->name);
    else if (thing->kind == AWS_HOST)
        endpoint->doubt = host_interfaces_doubt(thing);
    if (endpoint->members.count > 1 && !host_spreads(thing, &endpoint->one_of))
        endpoint->one_of = estate_words(
            estate, "%s will be in only one of its subnets; give it a zone, or make it Multi-AZ",
            endpoint->name);
    else
        endpoint->perhaps_all = endpoint->one_of;
    if (host_is_stopped(thing))
        endpoint->assumption =
            estate_words(estate, "%s, which is stopped, is started again as it is", endpoint->name);
    return endpoint;
}

const struct endpoint *doubtful_endpoint(struct thing *thing, const char *doubt)
{
    struct estate *estate = thing->estate;
    const struct endpoint *certain = thing_endpoint(thing);
    struct named *named = named_new(estate, certain->name, thing);
    named->endpoint = *certain;
    named->endpoint.doubt = first_doubt(certain->doubt, doubt);
    return &named->endpoint;
}
