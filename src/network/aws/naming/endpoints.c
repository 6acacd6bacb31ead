#include "network/aws/naming/endpoints.h"

#include "network/aws/forwarding/crowds.h"
#include "network/aws/forwarding/lists.h"
#include "network/aws/forwarding/transit.h"

#include <string.h>

enum { FIRST_UNPRIVILEGED_PORT = 1024, RESOLVER_OFFSET = 2, SMALLEST_VPC = 16 };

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

static struct member *member_new(struct estate *estate, const char *name, const void *site)
{
    struct member *member = ARENA_NEW(estate->arena, struct member);
    member->part = &estate->part;
    member->name = name;
    member->site = site;
    return member;
}

static void add_source(struct member *member, const struct ip *ip)
{
    const struct nic *nic = ip->nic;
    struct estate *estate = nic->owner->estate;
    struct port start =
        nic->role == ROLE_ENDPOINT ? thing_port(STOP_PASSIVE, nic->owner, NULL) : send_port(nic);
    vec_push(estate->arena, &member->sources,
             (struct address){&ip->value, ip->is_unassigned, source_owner(ip),
                              perhaps(estate, start, first_doubt(nic->doubt, ip->doubt)),
                              .blurs = ip_blurs(ip)});
}

static void add_target(struct member *member, const struct ip *ip, const struct nic *own)
{
    struct estate *estate = own->owner->estate;
    struct address target = {&ip->value,
                             ip->is_unassigned,
                             target_owner(ip),
                             .relayed = ip->nic != own,
                             .is_public = ip->is_public,
                             .blurs = ip_blurs(ip)};
    if (target.relayed)
        target.how = estate_words(estate, "the %saddress of %s", ip->is_public ? "public " : "",
                                  nic_name(ip->nic));
    else if (ip->is_public)
        target.how = "its public address";
    vec_push(estate->arena, &member->targets, target);
}

static struct address hosted_address(struct thing *host)
{
    struct estate *estate = host->estate;
    return (struct address){value_keep(estate->arena, unassigned_public_address()), true,
                            owner_of(estate, (struct owner){OWNER_HOSTED, .thing = host}),
                            .how = "its public endpoint"};
}

/* As unassigned, it is never called without its owner. */
static void add_translated(struct member *member, const struct ip *ip, const struct nic *own)
{
    struct estate *estate = own->owner->estate;
    const struct value *value =
        ip && ip->value.family == FAMILY_V4 ? nat64_addresses(estate, &ip->value) : NULL;
    if (value)
        vec_push(estate->arena, &member->targets,
                 (struct address){value, true,
                                  owner_of(estate, (struct owner){OWNER_NAT64, .behind = ip}),
                                  .how = "through NAT64", .relayed = ip->nic != own});
}

static void add_targets(struct member *member, const struct nic *nic, const struct nic *own)
{
    EACH_IP(ip, nic)
    {
        add_target(member, ip, own);
        if (ip->twin)
            add_target(member, ip->twin, own);
    }
    EACH_IP(ip, nic)
    {
        add_translated(member, ip, own);
        add_translated(member, ip->twin, own);
    }
}

static struct member *interface_member(const struct nic *nic, const char *name)
{
    struct estate *estate = nic->owner->estate;
    struct member *member = member_new(estate, name, nic);
    member->is_host = true;
    member->hazard = nic->subnet->hazard;
    member->data = nic;
    member->doubt = nic->doubt;
    if (nic->role != ROLE_HOST || thing_says(nic->owner, AWS_TYPE, "lambda"))
        member->first_source_port = FIRST_UNPRIVILEGED_PORT;
    /* Most have one address, and there are many of them. */
    struct address *room = ARENA_ARRAY(estate->arena, struct address, 2);
    member->sources.items = room;
    member->targets.items = room + 1;
    member->sources.capacity = member->targets.capacity = 1;
    return member;
}

static const struct member *member_of(struct nic *nic)
{
    if (nic->member)
        return nic->member;
    const char *name = nic_name(nic);
    if (nics_of(nic->owner).count > 1 && nic->subnet->thing->record)
        name = estate_words(nic->owner->estate, "%s in %s", name, thing_name(nic->subnet->thing));
    struct member *member = nic->member = interface_member(nic, name);
    EACH_IP(ip, nic)
    add_source(member, ip);
    add_targets(member, nic, nic);
    if (nic->owner->kind == AWS_HOST && thing_has(nic->owner, AWS_CIDR))
        vec_push(nic->owner->estate->arena, &member->targets, hosted_address(nic->owner));
    nic_vec relays = relays_before(nic);
    VEC_EACH (relay, &relays)
        if (*relay != nic)
            add_targets(member, *relay, nic);
    return member;
}

/* An interface known by one address: it sends from that, and is called by that alone. */
static const struct member *member_at(const struct ip *ip, const char *name)
{
    struct member *member = interface_member(ip->nic, name ? name : nic_name(ip->nic));
    member->is_host = false;
    add_source(member, ip->is_public ? ip->twin : ip);
    add_target(member, ip, ip->nic);
    return member;
}

static struct named *named_new(struct estate *estate, const char *name, struct thing *thing)
{
    struct named *named = ARENA_NEW(estate->arena, struct named);
    named->endpoint = (struct endpoint){name, thing_span(thing), .expects_reply = true};
    named->thing = thing;
    if (!estate->endpoints)
        estate->endpoints = table_by_pointer(estate->arena);
    g_hash_table_add(estate->endpoints, named);
    return named;
}

const struct named *named_of(struct estate *estate, const struct endpoint *endpoint)
{
    return estate->endpoints ? g_hash_table_lookup(estate->endpoints, endpoint) : NULL;
}

static void add_member(struct estate *estate, struct named *named, const struct member *member)
{
    vec_push(estate->arena, &named->endpoint.members, member);
}

static void add_nics(struct estate *estate, struct named *named, nic_vec nics, bool only_hosts)
{
    VEC_EACH (nic, &nics)
        if (!only_hosts || is_listed_by_default((*nic)->owner))
            add_member(estate, named, member_of(*nic));
}

/* A member for everything beyond a gateway. */
static struct member *add_far_side(struct estate *estate, struct named *named, const void *site,
                                   struct address address)
{
    struct member *member = member_new(estate, named->endpoint.name, site);
    if (address.start.part)
        vec_push(estate->arena, &member->sources, address);
    vec_push(estate->arena, &member->targets, address);
    add_member(estate, named, member);
    return member;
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
    if (thing_says(thing, AWS_STATE, "stopped") || thing_says(thing, AWS_STATE, "stopping"))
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

static bool add_amazon(struct estate *estate, struct named *named, const struct value *address)
{
    const struct value *link_local =
        values_of(estate, FIELD_IP_DST, "169.254.0.0/16 fd00:ec2::/32");
    thing_vec vpcs = estate_all(estate, AWS_VPC);
    for (uint32_t i = 0; i <= vpcs.count; i++) {
        struct thing *vpc = i < vpcs.count ? vpcs.items[i] : NULL;
        const struct value *first = vpc ? ranges_first(&vpc_of(vpc)->ranges, FAMILY_V4) : NULL;
        if (vpc && !first && address->family == FAMILY_V4 &&
            address->low % SMALLEST_VPC == RESOLVER_OFFSET &&
            !value_contains(estate->public_addresses, FAMILY_V4, address->low))
            named->endpoint.doubt = vpc_of(vpc)->ranges.doubt; /* it may be this one's resolver */
        if (vpc ? !first || address->family != FAMILY_V4 ||
                      address->low != first->low + RESOLVER_OFFSET
                : !value_contains(link_local, address->family, address->low))
            continue;
        const struct owner *owner = owner_of(estate, (struct owner){OWNER_AMAZON, .thing = vpc});
        add_far_side(
            estate, named, owner,
            /* As unassigned, it is never called without its owner. */
            (struct address){address, true, owner,
                             .start = port_at(estate, STOP_SILENT, named->endpoint.name, NULL, 0)});
    }
    return named->endpoint.members.count > 0;
}

/* An address that is not assigned yet may turn out to lie in the block. */
static void add_candidate(struct estate *estate, struct named *named, const struct ip *ip,
                          const struct value *block)
{
    struct ip *narrowed = arena_copy(estate->arena, ip, sizeof *ip);
    narrowed->value.low = MAX(ip->value.low, block->low);
    narrowed->value.high = MIN(ip->value.high, block->high);
    narrowed->doubt =
        estate_words(estate,
                     "the address of %s is not assigned yet, and may be %s%s; give it a fixed one, "
                     "or ask for it by name",
                     nic_name(ip->nic), value_is_single(block) ? "" : "in ", named->endpoint.name);
    struct member *member = (struct member *)member_at(narrowed, NULL);
    member->doubt = narrowed->doubt;
    add_member(estate, named, member);
}

/* Returns whether any is sure to be in the block. */
static bool add_within(struct estate *estate, struct named *named, nic_vec nics,
                       const struct value *block)
{
    bool is_sure = false;
    VEC_EACH (nic, &nics)
        EACH_IP(ip, *nic)
        {
            if (!blocks_overlap(block, &ip->value) || !is_listed_by_default((*nic)->owner))
                continue;
            if (ip->is_unassigned && !block_covers(block, &ip->value)) {
                add_candidate(estate, named, ip, block);
            } else {
                add_member(estate, named, member_at(ip, NULL));
                is_sure = true;
            }
        }
    return is_sure;
}

/* Interfaces in VPCs whose ranges are not known. */
static nic_vec unplaced_nics(struct estate *estate)
{
    nic_vec all = estate_nics(estate), unplaced = {0};
    VEC_EACH (nic, &all)
        if (!(*nic)->subnet->vpc->ranges.blocks.count)
            vec_push(estate->arena, &unplaced, *nic);
    return unplaced;
}

/* Returns the part of the block that lies in no VPC, or NULL. Where no interface is sure to be in
 * the block, that is all of it. */
static const struct value *add_block(struct estate *estate, struct named *named,
                                     const struct value *block)
{
    VEC(struct value) inside = {0};
    bool is_covered = false, is_sure = false;
    thing_vec vpcs = estate_all(estate, AWS_VPC);
    VEC_EACH (thing, &vpcs) {
        uint32_t count = inside.count;
        VEC_EACH (own, &vpc_of(*thing)->ranges.blocks)
            if (blocks_overlap(&own->value, block)) {
                vec_push(estate->arena, &inside, own->value);
                is_covered |= block_covers(&own->value, block);
            }
        if (inside.count > count)
            is_sure |= add_within(estate, named, vpc_nics(vpc_of(*thing)), block);
    }
    if (!is_covered && !value_contains(estate->public_addresses, block->family, block->low))
        is_sure |= add_within(estate, named, unplaced_nics(estate), block);
    if (!is_sure)
        return block;
    vec_push(estate->arena, &inside, *value_not(estate->arena, block));
    return is_covered
               ? NULL
               : value_not(estate->arena, value_any_of(estate->arena, inside.items, inside.count));
}

const struct endpoint *address_endpoint(struct estate *estate, const char *text)
{
    const struct value *block = estate_block(estate, text);
    if (!block || block->kind != VALUE_RANGE)
        return NULL;
    const char *name = estate_intern(estate, text, strlen(text) + 1);
    void **memo = estate_memo(estate, address_endpoint, name, NULL);
    if (*memo)
        return *memo;
    struct named *named = *memo = named_new(estate, name, NULL);
    ip_vec ips = estate_ips(estate, text);
    VEC_EACH (ip, &ips)
        add_member(estate, named, member_at(*ip, ips.count == 1 ? name : NULL));
    bool is_found = ips.count || (value_is_single(block) && add_amazon(estate, named, block));
    const struct value *outside = is_found ? NULL : add_block(estate, named, block);
    if (outside)
        add_far_side(estate, named, outside_site(estate, false),
                     (struct address){outside, .start = origin_port(estate, block)});
    return *memo;
}
