#include "network/aws/estate/vpcs.h"

#include "network/packets/notation.h"

#include <string.h>

const struct value *estate_block(struct estate *estate, const char *text)
{
    struct value block;
    return parse_addresses(text, &block) ? value_keep(estate->arena, block) : NULL;
}

bool blocks_overlap(const struct value *a, const struct value *b)
{
    return a->family == b->family && a->low <= b->high && b->low <= a->high;
}

bool block_covers(const struct value *outer, const struct value *inner)
{
    return outer->family == inner->family && outer->low <= inner->low && inner->high <= outer->high;
}

const struct value *ranges_first(const struct ranges *ranges, enum family family)
{
    VEC_EACH (block, &ranges->blocks)
        if (block->value.family == family && !block->doubt)
            return &block->value;
    return NULL;
}

bool ranges_cover(const struct ranges *ranges, const struct value *block)
{
    VEC_EACH (own, &ranges->blocks)
        if (block_covers(&own->value, block))
            return true;
    return false;
}

static void add_blocks(struct ranges *ranges, const struct thing *thing, const char *doubt)
{
    EACH_ITEM (each, thing, AWS_CIDR) {
        struct block block = {.doubt = first_doubt(doubt, each.item.doubt), .at = each.item.at};
        ranges->doubt = first_doubt(ranges->doubt, block.doubt);
        if (each.item.text && parse_addresses(each.item.text, &block.value) &&
            !ranges_cover(ranges, &block.value))
            vec_push(thing->estate->arena, &ranges->blocks, block);
    }
}

static struct ranges read_ranges(struct thing *thing)
{
    struct estate *estate = thing->estate;
    struct ranges ranges = {0};
    add_blocks(&ranges, thing, NULL);
    link_vec more = thing_referrers(thing, AWS_BLOCK, AWS_PARENT);
    VEC_EACH (link, &more)
        add_blocks(&ranges, link->thing, link->doubt);
    if (!thing->record)
        ranges.doubt = thing->doubt;
    else if (!ranges.blocks.count && !ranges.doubt)
        ranges.doubt =
            estate_words(estate, "the input does not give the range of %s", thing_name(thing));
    struct value *all = ARENA_ARRAY(estate->arena, struct value, ranges.blocks.count + 1);
    for (uint32_t i = 0; i < ranges.blocks.count; i++)
        all[i] = ranges.blocks.items[i].value;
    ranges.all = value_any_of(estate->arena, all, ranges.blocks.count);
    return ranges;
}

/* What a reference leads to may be of any kind, if the input is wrong or it is not modelled. */
static struct thing *expect(struct thing *thing, enum aws_kind kind, const char *what)
{
    if (thing->kind == kind || thing_is_missing(thing))
        return thing;
    void **memo = estate_memo(thing->estate, expect, thing, what);
    if (!*memo)
        *memo = estate_missing(thing->estate,
                               thing->kind == AWS_UNMODELLED
                                   ? thing_hides(thing)
                                   : estate_words(thing->estate, "%s is used as a %s, but is none",
                                                  thing_name(thing), what));
    return *memo;
}

struct vpc *vpc_of(struct thing *thing)
{
    thing = expect(thing, AWS_VPC, "VPC");
    void **memo = thing->record ? &thing->view : estate_memo(thing->estate, vpc_of, thing, NULL);
    if (!*memo) {
        struct vpc vpc = {thing, read_ranges(thing)};
        *memo = arena_copy(thing->estate->arena, &vpc, sizeof vpc);
    }
    return *memo;
}

struct vpc *vpc_around(struct thing *thing)
{
    struct thing *vpc = thing_get(thing, AWS_IN_VPC);
    if (vpc)
        return vpc_of(vpc);
    void **memo = estate_memo(thing->estate, vpc_around, thing, NULL);
    if (!*memo) {
        const char *doubt =
            thing->record ? estate_words(thing->estate, "the input does not give the VPC of %s",
                                         thing_name(thing))
                          : estate_words(thing->estate, "%s", thing->doubt);
        *memo = vpc_of(estate_missing(thing->estate, doubt));
    }
    return *memo;
}

subnet_vec vpc_subnets(struct vpc *vpc)
{
    struct estate *estate = vpc->thing->estate;
    void **memo = estate_memo(estate, vpc_subnets, vpc, NULL);
    if (!*memo) {
        subnet_vec *subnets = *memo = ARENA_NEW(estate->arena, subnet_vec);
        link_vec links = estate_mentioning(estate, vpc->thing->id, AWS_SUBNET, AWS_IN_VPC);
        VEC_EACH (link, &links)
            if (subnet_of(link->thing)->vpc == vpc)
                vec_push(estate->arena, subnets, subnet_of(link->thing));
    }
    return *(subnet_vec *)*memo;
}

link_vec vpc_gateways(struct vpc *vpc, enum aws_kind kind)
{
    link_vec gateways = thing_referrers(vpc->thing, kind, AWS_IN_VPC);
    link_vec attached = thing_joined(vpc->thing, AWS_ATTACHMENT, AWS_PARENT, AWS_SUBJECT);
    const char *prefix = kind == AWS_INTERNET_GATEWAY ? "igw-" : "vgw-";
    VEC_EACH (link, &attached) {
        const struct thing *thing = link->thing;
        bool may_be_one = thing_is_missing(thing) && kind != AWS_EGRESS_GATEWAY &&
                          (!thing->id || thing->is_symbol || g_str_has_prefix(thing->id, prefix));
        if (thing->kind == kind || may_be_one)
            links_add(thing->estate, &gateways,
                      (struct link){link->thing, may_be_one ? thing->doubt : link->doubt});
    }
    return gateways;
}

link_vec gateway_vpcs(struct thing *gateway)
{
    link_vec vpcs = thing_follow(gateway, AWS_IN_VPC);
    links_add_all(gateway->estate, &vpcs,
                  thing_joined(gateway, AWS_ATTACHMENT, AWS_SUBJECT, AWS_PARENT), NULL);
    return vpcs;
}

bool gateway_is_attached(struct thing *gateway, const struct vpc *vpc, const char **doubt)
{
    link_vec vpcs = gateway_vpcs(gateway);
    VEC_EACH (link, &vpcs) {
        const char *perhaps = link->doubt;
        if (things_may_match(link->thing, vpc->thing, &perhaps)) {
            *doubt = first_doubt(*doubt, perhaps);
            return true;
        }
    }
    const char *hidden = vpcs.count ? NULL : thing_hides(gateway);
    *doubt = first_doubt(*doubt, hidden);
    return hidden != NULL;
}

static struct thing *find_default(struct vpc *vpc, enum aws_kind kind)
{
    struct thing *thing = vpc->thing;
    link_vec links = estate_mentioning(thing->estate, thing->id, kind, AWS_IN_VPC);
    VEC_EACH (link, &links)
        if (thing_truth(link->thing, AWS_IS_DEFAULT, false, NULL))
            return link->thing;
    enum aws_key key = kind == AWS_GROUP ? AWS_DEFAULT_GROUP
                       : kind == AWS_ACL ? AWS_DEFAULT_ACL
                                         : AWS_MAIN_TABLE;
    /* What adopts a default may know it only by its id. */
    link_vec named = thing_follow(thing, key);
    if (named.count == 1)
        return named.items[0].thing;
    const char *what = kind == AWS_GROUP ? "default-group"
                       : kind == AWS_ACL ? "default-acl"
                                         : "main-table";
    struct thing *implied =
        thing->id
            ? estate_find(thing->estate, estate_words(thing->estate, "%s#%s", thing->id, what))
            : NULL;
    if (implied && implied->record)
        return implied;
    const char *doubt = thing_lacks(thing, kind);
    return estate_missing(
        thing->estate,
        doubt ? estate_words(thing->estate, "%s", doubt)
              : estate_words(thing->estate, "%s/%s is not in the input", thing_name(thing), what));
}

struct thing *vpc_default(struct vpc *vpc, enum aws_kind kind)
{
    struct estate *estate = vpc->thing->estate;
    void **memo = estate_memo(estate, vpc_default, vpc, &estate->index->of_kind[kind]);
    if (!*memo)
        *memo = find_default(vpc, kind);
    return *memo;
}

const char *vpc_region(const struct vpc *vpc)
{
    return vpc->thing->record ? vpc->thing->scope->region : NULL;
}

static const struct hazard *zone_hazard(const struct subnet *subnet)
{
    struct estate *estate = subnet->thing->estate;
    const char *zone = subnet->zone_id ? subnet->zone_id : subnet->zone;
    const void *key = zone ? zone : subnet->has_zone_symbol ? subnet->zone_doubt : NULL;
    void **memo = estate_memo(estate, zone_hazard, key ? key : subnet, NULL);
    if (!*memo) {
        struct hazard hazard = {
            zone ? estate_words(estate, "zone %s", subnet->zone ? subnet->zone : zone)
                 : estate_words(estate, "the zone of %s", thing_name(subnet->thing)),
            thing_span(subnet->thing)};
        hazard.doubt = zone ? NULL : zone_doubt(subnet);
        *memo = arena_copy(estate->arena, &hazard, sizeof hazard);
    }
    return *memo;
}

struct subnet *subnet_of(struct thing *thing)
{
    thing = expect(thing, AWS_SUBNET, "subnet");
    void **memo = thing->record ? &thing->view : estate_memo(thing->estate, subnet_of, thing, NULL);
    if (*memo)
        return *memo;
    struct subnet *subnet = *memo = ARENA_NEW(thing->estate->arena, struct subnet);
    struct item zone = thing_item(thing, AWS_ZONE);
    subnet->thing = thing;
    subnet->vpc = vpc_around(thing);
    subnet->ranges = read_ranges(thing);
    subnet->zone = zone.text;
    subnet->zone_doubt = thing->record ? zone.doubt : thing->doubt;
    subnet->has_zone_symbol = zone.is_symbol;
    subnet->zone_id = thing_item(thing, AWS_ZONE_ID).text;
    subnet->hazard = zone_hazard(subnet);
    return subnet;
}

struct subnet *regional_subnet(struct thing *nat_gateway)
{
    struct estate *estate = nat_gateway->estate;
    struct subnet subnet = {nat_gateway, vpc_around(nat_gateway), .is_regional = true};
    subnet.ranges.all = value_any_of(estate->arena, estate->public_addresses, 0);
    return arena_copy(estate->arena, &subnet, sizeof subnet);
}

const char *zone_doubt(const struct subnet *subnet)
{
    if (subnet->zone_doubt)
        return subnet->zone_doubt;
    return estate_words(subnet->thing->estate,
                        subnet->zone || subnet->zone_id
                            ? "each account pairs the names of zones with their ids in its own "
                              "way; give the zone of %s as the others are given"
                            : "%s names no zone, so AWS picks one; give it one",
                        thing_name(subnet->thing));
}

bool subnets_share_zone(const struct subnet *a, const struct subnet *b, const char **doubt)
{
    if (a == b || (a->has_zone_symbol && b->has_zone_symbol && a->zone_doubt == b->zone_doubt))
        return true;
    if (a->zone_id && b->zone_id)
        return a->zone_id == b->zone_id;
    if (a->zone && b->zone)
        return a->zone == b->zone;
    if (!*doubt)
        *doubt = zone_doubt(a->zone || (a->zone_id && !b->zone) ? b : a);
    return true;
}

/* Returns whether one of the associations is certain, and then leaves only what that names. */
static bool add_associated(struct thing *subject, enum aws_kind association, link_vec *settings)
{
    link_vec links = thing_referrers(subject, association, AWS_SUBJECT);
    bool settled = false;
    for (int pass = 0; pass < 2 && !settled; pass++)
        VEC_EACH (link, &links) {
            if (pass == 0 && link->doubt)
                continue;
            link_vec named = thing_follow(link->thing, AWS_TABLE);
            VEC_EACH (setting, &named)
                setting->thing = association == AWS_ACL_ASSOCIATION
                                     ? expect(setting->thing, AWS_ACL, "network ACL")
                                     : expect(setting->thing, AWS_ROUTE_TABLE, "route table");
            links_add_all(subject->estate, settings, named, link->doubt);
            settled |= !link->doubt && named.count;
        }
    return settled;
}

static link_vec find_settings(struct subnet *subnet, enum aws_kind kind)
{
    struct thing *thing = subnet->thing;
    struct estate *estate = thing->estate;
    link_vec settings = {0};
    if (add_associated(thing, kind == AWS_ACL ? AWS_ACL_ASSOCIATION : AWS_TABLE_ASSOCIATION,
                       &settings) ||
        subnet->is_regional)
        return settings;
    const char *hidden = thing_lacks(thing, kind);
    if (hidden)
        links_add(estate, &settings, (struct link){estate_missing(estate, hidden), hidden});
    else if (kind == AWS_ACL ||
             !add_associated(subnet->vpc->thing, AWS_TABLE_ASSOCIATION, &settings))
        links_add(estate, &settings, (struct link){vpc_default(subnet->vpc, kind), NULL});
    return settings;
}

link_vec subnet_settings(struct subnet *subnet, enum aws_kind kind)
{
    struct estate *estate = subnet->thing->estate;
    void **memo = estate_memo(estate, subnet_settings, subnet, &estate->index->of_kind[kind]);
    if (!*memo) {
        link_vec settings = find_settings(subnet, kind);
        *memo = arena_copy(estate->arena, &settings, sizeof settings);
    }
    return *(link_vec *)*memo;
}
