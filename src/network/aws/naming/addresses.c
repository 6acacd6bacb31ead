/* What an address or a block stands for. */
#include "network/aws/naming/members.h"

#include "network/aws/forwarding/stop.h"

#include <string.h>

enum { RESOLVER_OFFSET = 2, SMALLEST_VPC = 16 };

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
    struct member *member = member_at(narrowed, NULL);
    member->doubt = narrowed->doubt;
    add_member(estate, named, member);
}

/* Returns whether any is sure to be in the block. */
static bool add_within(struct estate *estate, struct named *named, nic_vec nics,
                       const struct value *block)
{
    bool is_sure = false;
    VEC_EACH (nic, &nics)
        EACH_IP (ip, *nic) {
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
