/* Which ends a change can concern, so that a diff of a large estate need not compare the others.
 *
 * A group or a host concerns only packets that start or end there, unless it passes packets on.
 * Anything else in a VPC concerns only packets that start or end in that VPC, unless others can
 * cross it. A transit gateway's route concerns the VPCs that have addresses in its range. Any
 * other change may concern every packet. */
#include "network/aws/changes/units.h"

#include "network/aws/forwarding/targets.h"
#include "network/aws/forwarding/transit.h"

/* Keys of an extent that has any VPC, or any group. One that is not known could be that. */
static const char some_vpc, some_group;

static bool relays_elsewhere(const struct nic *balancer)
{
    const struct table *listeners = listeners_table(balancer->owner);
    for (uint32_t i = 0; i < listeners->count; i++) {
        if (!listeners->rules[i].data)
            return true;
        const struct listener *listener = listener_at(balancer->owner, listeners->rules[i].exit);
        if (listener->hidden)
            return true;
        VEC_EACH (target, &listener->targets)
            if (!target->ip || target->ip->nic->subnet->vpc != balancer->subnet->vpc)
                return true;
    }
    return false;
}

/* Whether the transit gateway may send it packets for addresses that are not the VPC's own. */
static bool attracts_others(struct thing *attachment, struct vpc *vpc)
{
    struct thing *gateway = transit_gateway_of(attachment);
    if (!gateway || thing_hides(gateway))
        return true;
    link_vec routes = thing_referrers(attachment, AWS_ROUTE, AWS_TARGET);
    VEC_EACH (route, &routes) {
        const char *text = thing_item(route->thing, AWS_CIDR).text;
        const struct value *block = text ? estate_block(attachment->estate, text) : NULL;
        if (!block || !ranges_cover(&vpc->ranges, block))
            return true;
    }
    return false;
}

/* Whether packets can pass through it between two ends that are elsewhere. */
static bool is_crossed(struct vpc *vpc)
{
    if (!vpc->thing->record)
        return true;
    link_vec attachments = transit_attachments(vpc->thing);
    VEC_EACH (attachment, &attachments)
        if (attracts_others(attachment->thing, vpc))
            return true;
    bool has_services = estate_all(vpc->thing->estate, AWS_ENDPOINT_SERVICE).count;
    if (!has_services && !attachments.count && !vpc_peerings(vpc).count &&
        !vpc_gateways(vpc, AWS_VPN_GATEWAY).count)
        return false;
    nic_vec nics = vpc_nics(vpc);
    VEC_EACH (each, &nics) {
        const struct nic *nic = *each;
        const char *doubt = NULL;
        if (nic->role == ROLE_INSPECTION || nic->role == ROLE_FIREWALL ||
            (nic->role == ROLE_HOST && nic_forwards(nic, &doubt)) ||
            (nic->role == ROLE_ENDPOINT && has_services) ||
            (nic->role == ROLE_BALANCER &&
             (thing_says(nic->owner, AWS_TYPE, "gateway") || relays_elsewhere(nic))))
            return true;
    }
    return false;
}

/* These return false if the extent has no bounds. */

static bool add_thing(GHashTable *extent, struct thing *thing);

static bool add_vpc(GHashTable *extent, struct vpc *vpc)
{
    g_hash_table_add(extent, (void *)&some_vpc);
    return !g_hash_table_add(extent, vpc->thing) || !is_crossed(vpc);
}

/* Packets to a private block, and replies to it, start or end in a VPC that has part of it. */
static bool add_block(GHashTable *extent, struct estate *estate, const struct value *block)
{
    static const char *const own[] = {"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16",
                                      "100.64.0.0/10"};
    bool is_private = false;
    for (size_t i = 0; block && i < G_N_ELEMENTS(own); i++)
        is_private |= block_covers(estate_block(estate, own[i]), block);
    thing_vec vpcs = is_private ? estate_all(estate, AWS_VPC) : (thing_vec){0};
    VEC_EACH (thing, &vpcs) {
        struct vpc *vpc = vpc_of(*thing);
        bool has_part = vpc->ranges.doubt;
        VEC_EACH (range, &vpc->ranges.blocks)
            has_part |= blocks_overlap(&range->value, block);
        if (has_part && !add_vpc(extent, vpc))
            return false;
    }
    return is_private;
}

/* A transit gateway may learn them as routes. */
static bool add_ranges(GHashTable *extent, struct vpc *vpc)
{
    if (!add_vpc(extent, vpc))
        return false;
    if (!transit_attachments(vpc->thing).count)
        return true;
    VEC_EACH (range, &vpc->ranges.blocks)
        if (!add_block(extent, vpc->thing->estate, &range->value))
            return false;
    return !vpc->ranges.doubt;
}

static bool add_all(GHashTable *extent, link_vec links)
{
    VEC_EACH (link, &links)
        if (!add_thing(extent, link->thing))
            return false;
    return true;
}

static bool add_named(GHashTable *extent, struct thing *thing, enum aws_key key)
{
    return add_all(extent, thing_follow(thing, key));
}

static bool add_referrers(GHashTable *extent, struct thing *thing, enum aws_kind kind,
                          enum aws_key key)
{
    return add_all(extent, thing_referrers(thing, kind, key));
}

static bool add_places(GHashTable *extent, struct thing *thing)
{
    nic_vec nics = nics_of(thing);
    VEC_EACH (nic, &nics)
        if (!add_vpc(extent, (*nic)->subnet->vpc))
            return false;
    return nics.count || add_vpc(extent, vpc_around(thing));
}

static bool add_gateway(GHashTable *extent, struct thing *gateway)
{
    link_vec vpcs = gateway_vpcs(gateway);
    VEC_EACH (vpc, &vpcs)
        if (!add_vpc(extent, vpc_of(vpc->thing)))
            return false;
    return true;
}

static bool add_route(GHashTable *extent, struct thing *route)
{
    struct thing *table = thing_get(route, AWS_PARENT);
    const char *block = thing_item(route, AWS_CIDR).text;
    if (table && table->kind == AWS_TRANSIT_TABLE)
        return block && add_block(extent, route->estate, estate_block(route->estate, block));
    return table && add_thing(extent, table);
}

/* A transit gateway's table is the business of the attachments that it is joined to. */
static bool add_association(GHashTable *extent, struct thing *association)
{
    struct thing *table = thing_get(association, AWS_TABLE);
    return add_named(extent, association,
                     table && table->kind == AWS_TRANSIT_TABLE ? AWS_SUBJECT : AWS_TABLE);
}

static bool add_thing(GHashTable *extent, struct thing *thing)
{
    if (thing_is_missing(thing))
        return false;
    switch (thing->kind) {
    case AWS_GROUP_RULE:
        thing = thing_get(thing, AWS_PARENT);
        if (!thing || !thing->id || thing->is_symbol)
            return false;
        __attribute__((fallthrough));
    case AWS_GROUP:
        g_hash_table_add(extent, (void *)&some_group);
        __attribute__((fallthrough));
    case AWS_HOST:
    case AWS_INTERFACE:
        g_hash_table_add(extent, thing);
        return !thing_referrers(thing, AWS_HOST, AWS_FROM_TEMPLATE).count;
    case AWS_TEMPLATE:
        return add_referrers(extent, thing, AWS_HOST, AWS_FROM_TEMPLATE);
    case AWS_VPC:
        return add_ranges(extent, vpc_of(thing));
    case AWS_TRANSIT_ATTACHMENT:
        return attachment_is(thing, "vpc") && add_ranges(extent, vpc_around(thing));
    case AWS_SUBNET:
    case AWS_ACL:
    case AWS_ROUTE_TABLE:
        return add_vpc(extent, vpc_around(thing));
    case AWS_NAT_GATEWAY:
    case AWS_BALANCER:
    case AWS_ENDPOINT:
        return add_places(extent, thing);
    case AWS_INTERNET_GATEWAY:
    case AWS_EGRESS_GATEWAY:
    case AWS_VPN_GATEWAY:
        return add_gateway(extent, thing);
    case AWS_PEERING:
        return add_named(extent, thing, AWS_IN_VPC) && add_named(extent, thing, AWS_PEER);
    case AWS_ROUTE:
        return add_route(extent, thing);
    case AWS_ACL_ASSOCIATION:
    case AWS_TABLE_ASSOCIATION:
    case AWS_PROPAGATION:
        return add_association(extent, thing);
    case AWS_BLOCK:
    case AWS_ACL_RULE:
    case AWS_LISTENER:
    case AWS_LISTENER_RULE:
    case AWS_REGISTRATION:
        return add_named(extent, thing, AWS_PARENT);
    case AWS_TARGET_GROUP:
        return add_referrers(extent, thing, AWS_LISTENER, AWS_TARGET) &&
               add_referrers(extent, thing, AWS_LISTENER_RULE, AWS_TARGET);
    case AWS_ATTACHMENT:
        return add_named(extent, thing, AWS_PARENT) && add_named(extent, thing, AWS_SUBJECT);
    case AWS_ELASTIC_IP:
        return add_named(extent, thing, AWS_PARENT) &&
               add_referrers(extent, thing, AWS_NAT_GATEWAY, AWS_SUBJECT) &&
               add_referrers(extent, thing, AWS_BALANCER, AWS_SUBJECT) &&
               add_all(extent, thing_joined(thing, AWS_ATTACHMENT, AWS_SUBJECT, AWS_PARENT));
    default:
        return thing->kind == AWS_QUESTION;
    }
}

static bool is_edited(GHashTable *extent, const struct nic *nic)
{
    bool has =
        g_hash_table_contains(extent, nic->owner) || g_hash_table_contains(extent, nic->interface);
    for (uint64_t i = 0; !has && nic->groups && i < nic->groups->count; i++) {
        const struct thing *group = nic->groups->items[i].thing;
        has = g_hash_table_contains(extent, group);
    }
    return has;
}

static bool has_nic(GHashTable *extent, const struct nic *nic)
{
    const struct thing *vpc = nic->subnet->vpc->thing;
    bool has = is_edited(extent, nic) ||
               g_hash_table_contains(extent, vpc->record ? (const void *)vpc : &some_vpc);
    for (uint64_t i = 0; !has && nic->groups && i < nic->groups->count; i++)
        has = (!nic->groups->items[i].thing->id || nic->groups->items[i].thing->is_symbol) &&
              g_hash_table_contains(extent, &some_group);
    return has;
}

static bool add_side(struct aws_changes *changes, enum side side)
{
    struct estate *estate = changes->estates[side];
    bool is_bounded = true;
    VEC_EACH (unit, &changes->changed)
        VEC_EACH (own, &(*unit)->sides[side].records)
            if (!own->is_shared || (*unit)->is_replaced)
                is_bounded &= add_thing(changes->extent, estate_thing(estate, own->number));
    changes->has_loose_edits |= !is_bounded;
    return is_bounded;
}

/* What passes packets on concerns its whole VPC. */
static bool add_relays(struct aws_changes *changes, struct estate *estate)
{
    bool is_bounded = true;
    nic_vec nics = estate_nics(estate);
    VEC_EACH (nic, &nics) {
        const char *doubt = NULL;
        bool passes_on = (*nic)->role != ROLE_HOST || nic_forwards(*nic, &doubt);
        changes->has_loose_edits |= passes_on && is_edited(changes->extent, *nic);
        if (passes_on && has_nic(changes->extent, *nic))
            is_bounded &= add_vpc(changes->extent, (*nic)->subnet->vpc);
    }
    return is_bounded;
}

static void find_extent(struct aws_changes *changes)
{
    if (changes->extent)
        return;
    changes->extent = table_by_pointer(changes->transition->arena);
    changes->is_bounded = true;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        changes->is_bounded &= changes->estates[side] && add_side(changes, side);
    /* The first round may bring in a VPC, which those in unknown VPCs could then be in. */
    for (unsigned round = 0; changes->is_bounded && round < 2 * SIDE_COUNT; round++)
        changes->is_bounded = add_relays(changes, changes->estates[round % SIDE_COUNT]);
}

static const struct nic *nic_of(const struct aws_changes *changes, const struct member *member)
{
    const struct estate *any = changes->estates[changes->estates[SIDE_AFTER] != NULL];
    return member->part->class == any->part.class ? member->data : NULL;
}

bool aws_concerns(struct aws_changes *changes, const struct endpoint *endpoint)
{
    find_extent(changes);
    if (!changes->is_bounded)
        return true;
    VEC_EACH (member, &endpoint->members) {
        const struct nic *nic = nic_of(changes, *member);
        if (nic ? has_nic(changes->extent, nic) : !g_str_equal(endpoint->name, "internet"))
            return true;
    }
    return false;
}

bool aws_edits_end(struct aws_changes *changes, const struct endpoint *endpoint)
{
    find_extent(changes);
    VEC_EACH (member, &endpoint->members) {
        const struct nic *nic = nic_of(changes, *member);
        if (nic && (changes->has_loose_edits || is_edited(changes->extent, nic)))
            return true;
    }
    return false;
}
