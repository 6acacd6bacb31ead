/* Security groups. They only allow, and replies skip them. A rule that names a group matches a
 * sender by its owner, which loses its groups wherever AWS forgets them; it matches a receiver by
 * its owner or its address. */
#include "network/aws/forwarding/lists.h"
#include "network/aws/forwarding/stop.h"

/* What a rule of the table came from. */
struct permit {
    struct thing *group;
    const struct thing *rule; /* NULL for one of AWS's defaults */
    const char *peer;
};

/* The table for one side of an interface, in the making. */
struct screen {
    struct estate *estate;
    const struct vpc *vpc;
    const struct owner *peer;
    bool is_outbound;
    const char *unseen; /* why the peer's address may have been translated on the way */
    bool heeds_owner;   /* so the table serves no other peer */
    rule_vec rules;
    /* The rule at hand. */
    struct permit permit;
    struct match service;
    const char *doubt;
};

static void allow(struct screen *screen, const struct value *addresses, const char *peer,
                  const char *doubt)
{
    struct estate *estate = screen->estate;
    struct permit *permit = arena_copy(estate->arena, &screen->permit, sizeof *permit);
    permit->peer = peer;
    if (addresses && screen->unseen && value_prefix_length(addresses) != 0) {
        addresses = NULL;
        doubt = first_doubt(doubt, screen->unseen);
    }
    add_rule(estate, &screen->rules,
             (struct rule){match_with(estate->arena, screen->service,
                                      screen->is_outbound ? FIELD_IP_DST : FIELD_IP_SRC, addresses),
                           EXIT_PASS, thing_span(permit->rule), first_doubt(screen->doubt, doubt),
                           permit});
}

static void allow_block(struct screen *screen, const struct item *item)
{
    if (!item->text || item->text[0] != '@') {
        allow(screen, item->text ? estate_block(screen->estate, item->text) : NULL,
              item->text ? item->text : "an unknown range", item->doubt);
        return;
    }
    const struct ip *ip = estate_ip(screen->estate, item->text);
    screen->heeds_owner = true;
    if (!ip)
        allow(screen, NULL, "an unknown address",
              estate_words(screen->estate, "a rule of %s names an address that is not assigned yet",
                           thing_name(screen->permit.group)));
    else if (!ip->is_unassigned)
        allow(screen, &ip->value, nic_name(ip->nic), item->doubt);
    else if (screen->unseen || (screen->peer && (screen->peer->ip == ip || screen->peer->crowd)))
        allow(screen, NULL, nic_name(ip->nic), first_doubt(item->doubt, screen->unseen));
}

static void allow_list(struct screen *screen, const struct link *list)
{
    struct ranges ranges = list_ranges(list->thing, NULL, screen->peer);
    screen->heeds_owner = true;
    VEC_EACH (block, &ranges.blocks)
        allow(screen, &block->value, thing_name(list->thing),
              first_doubt(list->doubt, block->doubt));
    if (ranges.doubt)
        allow(screen, NULL, thing_name(list->thing), ranges.doubt);
}

static bool is_among(const struct groups *groups, const struct thing *group, const char **doubt)
{
    const char *best = NULL;
    for (uint64_t i = 0; groups && i < groups->count; i++) {
        const char *perhaps = groups->items[i].doubt;
        if (!things_may_match(groups->items[i].thing, group, &perhaps))
            continue;
        if (!perhaps)
            return true;
        best = perhaps;
    }
    *doubt = first_doubt(*doubt, best);
    return best != NULL;
}

/* Outbound, a reference holds within a VPC and across a peering within a Region. */
static bool can_name(const struct screen *screen, const struct vpc *other, const char **doubt)
{
    struct vpc *own = (struct vpc *)screen->vpc;
    if (own == other)
        return true;
    link_vec peerings = vpc_peerings(own);
    VEC_EACH (peering, &peerings) {
        const char *perhaps = NULL;
        if (peering_far_end(peering->thing, own, &perhaps) == other)
            return !peering_spans_regions(peering->thing);
    }
    return things_may_match(own->thing, other->thing, doubt) ||
           (*doubt = first_doubt(*doubt, thing_is_missing(own->thing) ? own->thing->doubt : NULL));
}

static void allow_members(struct screen *screen, struct thing *group, const char *doubt)
{
    struct estate *estate = screen->estate;
    struct vpc *vpc = thing_has(group, AWS_IN_VPC) ? vpc_around(group) : (struct vpc *)screen->vpc;
    const char *elsewhere = !group->record                              ? group->doubt
                            : !vpc->thing->record && vpc != screen->vpc ? vpc->thing->doubt
                                                                        : NULL;
    if (elsewhere)
        vpc = (struct vpc *)screen->vpc;
    if (!can_name(screen, vpc, &doubt))
        return;
    VEC(struct value) certain = {0};
    nic_vec nics = vpc_nics(vpc);
    VEC_EACH (nic, &nics) {
        const char *perhaps = NULL;
        if (is_among((*nic)->groups, group, &perhaps))
            EACH_IP (ip, *nic) {
                if (perhaps && !ip->is_unassigned)
                    allow(screen, &ip->value, thing_name(group), perhaps);
                else if (!ip->is_unassigned)
                    vec_push(estate->arena, &certain, ip->value);
            }
    }
    if (certain.count)
        allow(screen, value_any_of(estate->arena, certain.items, certain.count), thing_name(group),
              doubt);
    if (elsewhere || !vpc->thing->record)
        allow(screen, private_addresses(estate), thing_name(group),
              first_doubt(elsewhere, vpc->thing->doubt));
}

static void allow_group(struct screen *screen, struct thing *group, const char *doubt)
{
    const struct owner *peer = screen->peer;
    const struct nic *nic = owner_nic(peer);
    screen->heeds_owner = true;
    if (!screen->is_outbound || owner_is_crowd(peer)) {
        if (peer && is_among(peer->groups, group, &doubt))
            allow(screen, NULL, thing_name(group), doubt);
    } else if (nic) {
        if (is_among(nic->groups, group, &doubt) && can_name(screen, nic->subnet->vpc, &doubt))
            allow(screen, NULL, thing_name(group), doubt);
    } else if (!peer) {
        allow_members(screen, group, doubt);
    }
}

static void add_rule_of(struct screen *screen, const struct thing *rule, const char *doubt)
{
    screen->permit.rule = rule;
    screen->service = rule_match(rule, &doubt);
    screen->doubt = doubt;
    EACH_ITEM (each, rule, AWS_CIDR)
        allow_block(screen, &each.item);
    link_vec lists = thing_follow(rule, AWS_LIST), peers = thing_follow(rule, AWS_PEER);
    VEC_EACH (list, &lists)
        allow_list(screen, list);
    VEC_EACH (peer, &peers)
        allow_group(screen, peer->thing, peer->doubt);
}

/* `displaced` is why a declared egress rule may have taken the default one's place. */
static void add_defaults(struct screen *screen, struct thing *group, const char *displaced)
{
    struct estate *estate = screen->estate;
    bool is_implicit = group->is_implicit;
    if (!screen->is_outbound) {
        if (is_implicit)
            allow_group(screen, group, NULL);
        return;
    }
    if (!is_implicit && !thing_truth(group, AWS_OPEN_EGRESS, false, NULL))
        return;
    allow(screen, family_of(estate, FAMILY_V4), "0.0.0.0/0", displaced);
    /* CloudFormation's reference promises this one too, but stacks are seen not to get it. */
    bool has_ipv6 = ranges_first(&screen->vpc->ranges, FAMILY_V6);
    if (has_ipv6 || screen->vpc->ranges.doubt)
        allow(screen, family_of(estate, FAMILY_V6), "::/0",
              !has_ipv6     ? screen->vpc->ranges.doubt
              : is_implicit ? NULL
                            : estate_words(estate,
                                           "it is not certain that CloudFormation gives %s a "
                                           "default rule for IPv6; declare its egress rules",
                                           thing_name(group)));
}

static void add_group(struct screen *screen, const struct link *group)
{
    screen->permit.group = group->thing;
    link_vec rules = thing_referrers(group->thing, AWS_GROUP_RULE, AWS_PARENT);
    const char *hidden = thing_hides(group->thing), *displaced = hidden;
    bool has_egress = false;
    VEC_EACH (rule, &rules) {
        const char *direction = NULL;
        bool is_egress = thing_truth(rule->thing, AWS_EGRESS, false, &direction);
        const char *doubt = first_doubt(rule->doubt, direction);
        if (is_egress || direction) {
            has_egress |= !doubt;
            displaced = first_doubt(displaced, doubt);
        }
        if (is_egress == screen->is_outbound || direction)
            add_rule_of(screen, rule->thing, first_doubt(group->doubt, doubt));
    }
    screen->permit.rule = NULL;
    screen->service = (struct match){0};
    screen->doubt = first_doubt(group->doubt, group->thing->adoption_doubt);
    if (group->thing->is_implicit || !has_egress)
        add_defaults(screen, group->thing, group->thing->is_implicit ? NULL : displaced);
    if (hidden)
        allow(screen, NULL, "rules that are not in the input", hidden);
}

/* Certain rules go first, so that a doubt is raised only where it matters. */
static const struct table *screen_table(struct screen *screen, const struct groups *groups)
{
    for (uint64_t i = 0; i < groups->count; i++)
        add_group(screen, &groups->items[i]);
    rule_vec sorted = {0};
    vec_reserve(screen->estate->arena, &sorted, screen->rules.count);
    for (int doubtful = 0; doubtful < 2; doubtful++)
        VEC_EACH (rule, &screen->rules)
            if ((rule->doubt != NULL) == doubtful)
                add_rule(screen->estate, &sorted, *rule);
    return table_of(screen->estate, sorted, EXIT_DROP);
}

static const struct table *groups_table(struct screen screen, const struct groups *groups)
{
    const void *side[] = {groups, screen.vpc, screen.unseen, screen.is_outbound ? groups : NULL};
    const void *key = estate_intern(screen.estate, side, sizeof side);
    void **for_all = estate_memo(screen.estate, groups_table, key, key);
    void **for_peer =
        *for_all ? for_all : estate_memo(screen.estate, groups_table, key, screen.peer);
    if (!*for_peer)
        *for_peer = (void *)screen_table(&screen, groups);
    if (for_peer != for_all && screen.rules.items && !screen.heeds_owner)
        *for_all = *for_peer;
    return *for_peer;
}

static const char *names_of(struct arena *arena, const struct groups *groups)
{
    string_vec names = {0};
    for (uint64_t i = 0; i < groups->count; i++)
        vec_push(arena, &names, thing_name(groups->items[i].thing));
    return strings_join(arena, &names, ", ");
}

/* A group is the narrowest name for a peer whose address is not fixed. */
static const char *peer_words(const struct step *step, const struct vpc *vpc, bool is_outbound)
{
    const struct owner *peer = is_outbound ? step->spot.dst_owner : step->spot.src_owner;
    const struct nic *nic = owner_nic(peer);
    const struct groups *groups = !nic ? NULL : is_outbound ? nic->groups : peer->groups;
    if (groups && groups->items[0].thing->record && nic->subnet->vpc == vpc)
        return thing_name(groups->items[0].thing);
    return step_addresses(step, is_outbound ? FIELD_IP_DST : FIELD_IP_SRC);
}

static void explain_groups(const struct step *step, struct account *account,
                           const struct groups *groups, const struct vpc *vpc, bool is_outbound)
{
    const char *direction = is_outbound ? "outbound" : "inbound", *to = is_outbound ? "to" : "from";
    const struct permit *permit = step->rule ? step->rule->data : NULL;
    account_for(step, account, "security-group", permit ? permit->group : groups->items[0].thing);
    account_detail(step, account, "direction", is_outbound ? "egress" : "ingress");
    if (permit) {
        account_says(step, account, "%s: %s %s %s", direction,
                     rule_service(step->arena, step->rule->match), to, permit->peer);
        account_cite(step, account, permit->rule);
        bool is_block = estate_block(estate_at(&step->spot), permit->peer);
        account_detail(step, account,
                       is_block                            ? "cidr"
                       : thing_has(permit->rule, AWS_LIST) ? "prefix-list"
                                                           : "peer-group",
                       permit->peer);
        return;
    }
    if (groups->count > 1)
        account_says(step, account, "%s: no rule of %s admits %s", direction,
                     names_of(step->arena, groups), step_service(step));
    else
        account_says(step, account, "%s: no rule admits %s", direction, step_service(step));
    account_blocks(step, account, "ENI_SG_RULES_MISMATCH", "allow %s %s %s", step_service(step), to,
                   peer_words(step, vpc, is_outbound));
}

static bool has_group(const struct groups *groups, const struct thing *thing)
{
    for (uint64_t i = 0; groups && i < groups->count; i++)
        if (groups->items[i].thing == thing)
            return true;
    return false;
}

/* SEND: the detail is the groups, or NULL. An appliance that passes a packet on is at its ADMIT
 * before, and here after. */

struct port send_port(const struct nic *nic)
{
    struct estate *estate = nic->owner->estate;
    bool is_classic = nic->role == ROLE_BALANCER && thing_says(nic->owner, AWS_TYPE, "classic");
    return port_at(estate, STOP_SEND, nic->subnet, nic->groups, is_classic ? FROM_CLASSIC : 0);
}

static bool is_screened(const struct spot *spot)
{
    return spot->port.detail && !is_for_amazon(spot, spot->port.object);
}

static void describe_send(const struct spot *spot, struct stage *stage)
{
    const struct subnet *subnet = spot->port.object;
    if (is_screened(spot))
        stage->table =
            groups_table((struct screen){estate_at(spot), subnet->vpc, spot->dst_owner, true},
                         spot->port.detail);
}

static struct port after_send(const struct spot *spot)
{
    return port_at(estate_at(spot), STOP_LEAVE, spot->port.object, NULL, spot->port.number);
}

static void follow_send(const struct spot *spot, uint32_t exit, struct move *move)
{
    if (exit == EXIT_PASS || !is_screened(spot))
        move_to(move, after_send(spot));
}

static void repair_send(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    if (exit == EXIT_DROP && is_screened(spot))
        repair_to(repairs, COST_EDIT, after_send(spot));
}

static void explain_send(const struct step *step, struct account *account)
{
    const struct subnet *subnet = step->spot.port.object;
    if (is_screened(&step->spot))
        explain_groups(step, account, step->spot.port.detail, subnet->vpc, true);
    const struct nic *nic = owner_nic(step->spot.src_owner);
    account->node = nic ? nic_name(nic) : thing_name(subnet->thing);
    account_assumes(step, account, subnet->thing);
    if (nic)
        account_assumes(step, account, nic->owner);
}

static bool send_crosses(const struct spot *spot, const struct thing *thing)
{
    return has_group(spot->port.detail, thing);
}

const struct stop send_stop = {describe_send, follow_send, repair_send, explain_send, send_crosses};

/* ADMIT: with BY_UNSEEN_ROUTES, the detail is the doubt about them. */

static const struct groups *admitting_groups(const struct spot *spot)
{
    const struct nic *nic = spot->port.object;
    if (spot->port.number & BY_PRIVATE_LINK &&
        !thing_truth(nic->owner, AWS_CHECKS_PRIVATE_LINK, true, NULL))
        return NULL;
    return nic->groups;
}

static void describe_admit(const struct spot *spot, struct stage *stage)
{
    const struct nic *nic = spot->port.object;
    struct screen screen = {estate_at(spot), nic->subnet->vpc, spot->src_owner, false,
                            spot->port.detail};
    /* References over a transit gateway fail for an endpoint, and in this one zone. */
    if (screen.peer && screen.peer->by_transit &&
        (nic->role == ROLE_ENDPOINT || !g_strcmp0(nic->subnet->zone_id, "use1-az3")))
        screen.peer = owner_of(screen.estate,
                               (struct owner){.ip = screen.peer->ip, .crowd = screen.peer->crowd});
    if (admitting_groups(spot))
        stage->table = groups_table(screen, nic->groups);
}

static struct port after_admit(const struct spot *spot)
{
    struct estate *estate = estate_at(spot);
    const struct nic *nic = spot->port.object;
    uint32_t flags = spot->port.number;
    struct port next = flags & PASSING_THROUGH ? nic_port(STOP_FORWARD, nic, 0)
                       : nic->role == ROLE_BALANCER
                           ? nic_port(STOP_LISTEN, nic, flags & BY_PRIVATE_LINK)
                       : nic->role == ROLE_ENDPOINT ? nic_port(STOP_PRIVATE_LINK, nic, 0)
                                                    : nic_port(STOP_ARRIVE, nic, 0);
    if (!(flags & BY_UNSEEN_ROUTES))
        return next;
    if (nic->role == ROLE_BALANCER)
        return port_at(estate, STOP_LISTEN, nic, spot->port.detail, flags);
    struct port ports[] = {next, unknown_port(estate, spot->port.detail)};
    return either_port(estate, (port_vec){ports, 2, 2}, spot->port.detail);
}

static void follow_admit(const struct spot *spot, uint32_t exit, struct move *move)
{
    if (exit == EXIT_PASS || !admitting_groups(spot))
        move_to(move, after_admit(spot));
}

static void repair_admit(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    /* Past routes that are not known, no reply could be shown. */
    if (exit == EXIT_DROP && admitting_groups(spot) && !(spot->port.number & BY_UNSEEN_ROUTES))
        repair_to(repairs, COST_EDIT, after_admit(spot));
}

static void explain_admit(const struct step *step, struct account *account)
{
    const struct nic *nic = step->spot.port.object;
    if (admitting_groups(&step->spot))
        explain_groups(step, account, nic->groups, nic->subnet->vpc, false);
    account->node = nic_name(nic);
    if (nic->owner == nic->interface && nic->role == ROLE_HOST &&
        (!thing_is_dumped(nic->owner) || thing_says(nic->owner, AWS_STATE, "available")))
        vec_push(step->arena, &account->assumptions,
                 arena_printf(step->arena, "%s will be attached to something", nic_name(nic)));
    account_assumes(step, account, nic->owner);
    account_assumes(step, account, nic->subnet->thing);
}

static bool admit_crosses(const struct spot *spot, const struct thing *thing)
{
    return has_group(admitting_groups(spot), thing);
}

const struct stop admit_stop = {describe_admit, follow_admit, repair_admit, explain_admit,
                                admit_crosses};
