/* VPC peering. The port's detail is the VPC that the packet comes from. A peering delivers straight
 * to a subnet of the peer, past its route tables, which is why it is not transitive. */
#include "network/aws/forwarding/stop.h"

link_vec vpc_peerings(struct vpc *vpc)
{
    struct estate *estate = vpc->thing->estate;
    void **memo = estate_memo(estate, vpc_peerings, vpc, NULL);
    if (!*memo) {
        link_vec peerings = thing_referrers(vpc->thing, AWS_PEERING, AWS_IN_VPC);
        links_add_all(estate, &peerings, thing_referrers(vpc->thing, AWS_PEERING, AWS_PEER), NULL);
        *memo = arena_copy(estate->arena, &peerings, sizeof peerings);
    }
    return *(link_vec *)*memo;
}

struct vpc *peering_far_end(struct thing *peering, const struct vpc *near, const char **doubt)
{
    struct thing *ends[] = {thing_get(peering, AWS_IN_VPC), thing_get(peering, AWS_PEER)};
    if (!ends[0] || !ends[1])
        return NULL;
    for (int i = 0; i < 2; i++)
        if (ends[i] == near->thing)
            return vpc_of(ends[!i]);
    for (int i = 0; i < 2; i++)
        if (things_may_match(ends[i], near->thing, doubt))
            return vpc_of(ends[!i]);
    return NULL;
}

bool peering_spans_regions(struct thing *peering)
{
    const char *regions[2];
    for (int i = 0; i < 2; i++) {
        struct thing *vpc = thing_get(peering, i ? AWS_PEER : AWS_IN_VPC);
        regions[i] = thing_item(peering, i ? AWS_PEER_REGION : AWS_REGION).text;
        if (!regions[i] && vpc)
            regions[i] = vpc_region(vpc_of(vpc));
    }
    return regions[0] && regions[1] && g_strcmp0(regions[0], regions[1]) != 0;
}

/* AWS refuses to join VPCs that share any range, which a peering with a state is past. */
static bool ends_overlap(const struct thing *peering)
{
    struct thing *near = thing_get(peering, AWS_IN_VPC), *far = thing_get(peering, AWS_PEER);
    if (!near || !far || thing_has(peering, AWS_STATE))
        return false;
    VEC_EACH (a, &vpc_of(near)->ranges.blocks)
        VEC_EACH (b, &vpc_of(far)->ranges.blocks)
            if (!a->doubt && !b->doubt && blocks_overlap(&a->value, &b->value))
                return true;
    return false;
}

static bool is_active(const struct thing *peering)
{
    EACH_ITEM (each, peering, AWS_STATE)
        if (!g_strcmp0(each.item.text, "active"))
            return true;
    return !thing_item(peering, AWS_STATE).text && !ends_overlap(peering);
}

static struct vpc *far_end_at(const struct spot *spot, const char **doubt)
{
    return peering_far_end(object_at(spot), spot->port.detail, doubt);
}

static void describe(const struct spot *spot, struct stage *stage)
{
    const char *doubt = NULL;
    const struct vpc *near = spot->port.detail, *far = far_end_at(spot, &doubt);
    const struct owner *sender = spot->src_owner;
    stage->site = spot->port.object;
    stage->back = local_port(near);
    if (!far)
        return;
    struct match match =
        match_in_vpc((struct match){0}, FIELD_IP_DST, spot->dst_owner, far, &doubt);
    if (!sender || !sender->via)
        match = match_in_vpc(match, FIELD_IP_SRC, sender, near, &doubt);
    stage->table = gate_of(estate_at(spot), match, doubt);
}

static void cross(const struct spot *spot, struct move *move)
{
    const char *doubt = NULL;
    if (peering_spans_regions(object_at(spot)))
        move_forget_groups(spot, move);
    move_to(move, local_port(far_end_at(spot, &doubt)));
}

static void follow(const struct spot *spot, uint32_t exit, struct move *move)
{
    if (exit == EXIT_PASS && is_active(spot->port.object))
        cross(spot, move);
}

static void repair(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    if (exit == EXIT_DROP)
        repair_by_leap(spot, repairs, COST_FIXED, spot->port.detail);
    if (exit == EXIT_DROP || is_active(spot->port.object))
        return;
    struct repair *mended = repairs_add(repairs, COST_EDIT);
    mended->change = spot->port.object;
    cross(spot, &mended->move);
}

static void explain(const struct step *step, struct account *account)
{
    const struct thing *peering = step->spot.port.object;
    const struct vpc *near = step->spot.port.detail;
    const char *doubt = NULL;
    const struct vpc *far = far_end_at(&step->spot, &doubt);
    account_for(step, account, "peering", peering);
    if (!far) {
        account_says(step, account, "is no peering of %s", thing_name(near->thing));
        account_blocks(step, account, "BAD_STATE_ROUTE", "route to one of its own");
    } else if (step->exit == EXIT_DROP) {
        account_says(step, account, "carries only traffic between the ranges of %s and %s",
                     thing_name(near->thing), thing_name(far->thing));
        account_blocks(step, account, "PCX_REQUIRES_ADDRESS_IN_VPC_CIDR",
                       "peering is not transitive: route %s by a way that leads there directly",
                       step_addresses(step, FIELD_IP_DST));
    } else if (ends_overlap(peering)) {
        account_says(step, account, "fails, since the ranges of %s and %s overlap",
                     thing_name(near->thing), thing_name(far->thing));
        account_blocks(step, account, "BAD_STATE", "remove the range that they share");
    } else if (!is_active(peering)) {
        account_says(step, account, "is %s", thing_item(peering, AWS_STATE).text);
        account_blocks(step, account, "BAD_STATE", "accept it");
    } else {
        account_says(step, account, "to %s", thing_name(far->thing));
    }
}

const struct stop peering_stop = {describe, follow, repair, explain};
