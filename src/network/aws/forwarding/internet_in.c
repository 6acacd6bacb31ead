/* In from the internet:
 *
 *   INTERNET -> GATEWAY_IN -> PUBLIC_ACCESS -> the gateway's route table, or LOCAL */
#include "network/aws/forwarding/stop.h"

static const char kind[] = "internet-gateway";

/* INTERNET: finds the VPC that a public address is in. The object is the one gateway to come in
 * by, or NULL. With the number 1 the packet has just left a gateway, and may stay outside. */

struct landing {
    const char *address;  /* a public one; or */
    struct vpc *vpc;      /* with the IPv6 range; or */
    const char *exposure; /* why something that is not modelled may lead there */
};

static void add_landing(struct estate *estate, rule_vec *rules, const struct value *block,
                        struct landing landing, const char *doubt)
{
    add_rule(estate, rules,
             (struct rule){match_of(estate, FIELD_IP_DST, block), rules->count + 1, .doubt = doubt,
                           .data = arena_copy(estate->arena, &landing, sizeof landing)});
}

static const char *exposure_of(const struct nic *nic)
{
    link_vec exposers = thing_referrers(nic->owner, AWS_UNMODELLED, AWS_SUBJECT);
    return exposers.count ? thing_hides(exposers.items[0].thing) : NULL;
}

static const struct table *landings(struct estate *estate)
{
    void **memo = estate_memo(estate, landings, NULL, NULL);
    if (*memo)
        return *memo;
    rule_vec rules = {0};
    string_vec addresses = estate_public_ips(estate);
    VEC_EACH (address, &addresses)
        add_landing(estate, &rules, estate_block(estate, *address), (struct landing){*address},
                    NULL);
    thing_vec vpcs = estate_all(estate, AWS_VPC);
    VEC_EACH (thing, &vpcs)
        VEC_EACH (block, &vpc_of(*thing)->ranges.blocks)
            if (block->value.family == FAMILY_V6)
                add_landing(estate, &rules, &block->value, (struct landing){.vpc = vpc_of(*thing)},
                            block->doubt);
    nic_vec nics = estate_all(estate, AWS_UNMODELLED).count ? estate_nics(estate) : (nic_vec){0};
    VEC_EACH (nic, &nics) {
        struct landing landing = {.exposure = exposure_of(*nic)};
        EACH_IP (ip, *nic)
            if (landing.exposure && !ip->is_unassigned && ip->value.family == FAMILY_V4)
                add_landing(estate, &rules, &ip->value, landing, NULL);
    }
    struct table *table = *memo = table_of(estate, rules, 0);
    table->longest_prefix = true;
    return table;
}

static bool goes_by_number(const struct spot *spot)
{
    const struct owner *owner = spot->dst_owner;
    return !owner || (owner->kind == OWNER_INTERFACE && !owner->ip);
}

static void describe_internet(const struct spot *spot, struct stage *stage)
{
    if (goes_by_number(spot))
        stage->table = landings(estate_at(spot));
}

static void land(const struct spot *spot, struct move *move, struct vpc *vpc, const struct ip *ip)
{
    struct estate *estate = estate_at(spot);
    const char *doubt = ip ? ip->doubt : NULL;
    if (!spot->port.object || gateway_is_attached(object_at(spot), vpc, &doubt))
        move_to(move, perhaps(estate, port_at(estate, STOP_GATEWAY_IN, vpc, ip, 0), doubt));
}

static void follow_internet(const struct spot *spot, uint32_t exit, struct move *move)
{
    struct estate *estate = estate_at(spot);
    const struct owner *owner = spot->dst_owner;
    const struct landing *landing = exit ? landings(estate)->rules[exit - 1].data : NULL;
    const struct ip *ip = landing && landing->address ? estate_ip(estate, landing->address)
                          : owner                     ? owner->ip
                                                      : NULL;
    const char *exposure = landing ? landing->exposure : ip ? exposure_of(ip->nic) : NULL;
    if (owner_is(owner, OWNER_HOSTED))
        move_to(move, thing_port(STOP_HOSTED, owner->thing, NULL));
    else if (ip && (ip->is_public || ip->value.family == FAMILY_V6))
        land(spot, move, ip->nic->subnet->vpc, ip->is_public ? ip : NULL);
    else if (landing && landing->vpc)
        land(spot, move, landing->vpc, NULL);
    else if (exposure && !spot->port.number)
        move_to(move, unseen_port(estate, exposure));
    else if (!ip && !landing && spot->port.number)
        move_to(move, outside_port(estate, port_at(estate, STOP_INTERNET, NULL, NULL, 0), true));
}

/* The private address of the receiver, if the packet has that. */
static const struct ip *hidden_ip(const struct spot *spot, const struct nic *nic)
{
    const struct owner *owner = spot->dst_owner;
    const struct ip *ip = owner && owner->ip ? owner->ip : nic ? nic_ip(nic, FAMILY_V4) : NULL;
    return ip && !ip->is_public && ip->value.family == FAMILY_V4 && !spot->reply ? ip : NULL;
}

static void repair_internet(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    struct estate *estate = estate_at(spot);
    const struct ip *ip = hidden_ip(spot, destination_of(spot, repairs));
    if (exit || !ip || spot->port.number)
        return;
    /* Dear enough that a balancer in front, which needs a rule or two, is shown instead. */
    struct repair *repair =
        repair_to(repairs, nic_has_public_ip(ip->nic) ? COST_REROUTE : 2 * COST_EDIT,
                  port_at(estate, STOP_GATEWAY_IN, ip->nic->subnet->vpc, NULL, 0));
    repair->data = ip;
    move_set_owner(&repair->move, FIELD_IP_DST,
                   owner_of(estate, (struct owner){OWNER_AS_IF_PUBLIC, .ip = ip}));
}

static void explain_internet(const struct step *step, struct account *account)
{
    if (step->next && !step->repair)
        return;
    const struct ip *ip = step->repair ? step->repair->data : hidden_ip(&step->spot, NULL);
    if (!ip) {
        account->kind = kind;
        account->component = "internet";
        account_says(step, account, "no internet gateway leads to %s",
                     step_addresses(step, FIELD_IP_DST));
        account_blocks(step, account, "IGW_PRIVATE_IP_ASSOCIATION_FOR_INGRESS", NULL);
        return;
    }
    account_for(step, account, kind, ip->nic->owner);
    if (ip->twin) {
        account_says(step, account, "its private address cannot be reached from the internet");
        account_blocks(step, account, "IGW_EXPECTS_PUBLIC_ADDRESS", "send to its public address");
    } else {
        account_says(step, account, "has no public address");
        account_blocks(step, account, "IGW_PRIVATE_IP_ASSOCIATION_FOR_INGRESS", "%s",
                       ip->nic->role == ROLE_BALANCER ? "make it internet-facing" : "give it one");
    }
}

const struct stop internet_stop = {describe_internet, follow_internet, repair_internet,
                                   explain_internet};

/* GATEWAY_IN: the detail is the public address, or NULL if there is none to translate. With the
 * number 1, a reply has been looked for among tracked connections. */

enum { EXIT_DENIED = EXIT_PASS + 1 };

static void deny(rule_vec *rules, const struct nic *nic, const struct value *address)
{
    struct estate *estate = nic->owner->estate;
    const char *doubt = NULL;
    if (nic_denies_gateway(nic, &doubt))
        add_rule(estate, rules,
                 (struct rule){match_of(estate, FIELD_IP_DST, address), EXIT_DENIED, .doubt = doubt,
                               .data = nic});
}

/* `only` is the interface that requests are for, if its number does not tell. */
static struct table *entry_table(struct estate *estate, struct vpc *vpc, const struct nic *only)
{
    rule_vec rules = {0};
    add_rule(estate, &rules,
             (struct rule){
                 match_of(estate, FIELD_IP_SRC, value_not(estate->arena, estate->public_addresses)),
                 EXIT_DROP});
    nic_vec nics = vpc && !only ? vpc_nics(vpc) : (nic_vec){0};
    if (only)
        deny(&rules, only, family_of(estate, FAMILY_V6));
    VEC_EACH (nic, &nics)
        EACH_IP (ip, *nic)
            if (ip->value.family == FAMILY_V6 && !ip->is_unassigned)
                deny(&rules, *nic, &ip->value);
    return table_of(estate, rules, EXIT_PASS);
}

static void describe_in(const struct spot *spot, struct stage *stage)
{
    struct estate *estate = estate_at(spot);
    struct vpc *vpc = spot->reply || spot->port.detail ? NULL : object_at(spot);
    const struct nic *only = vpc ? owner_nic(spot->dst_owner) : NULL;
    void **memo = estate_memo(estate, describe_in, vpc, only);
    if (!*memo)
        *memo = entry_table(estate, vpc, only);
    stage->table = *memo;
}

static const struct link *gateway_of(struct vpc *vpc, enum aws_kind gateway_kind)
{
    struct estate *estate = vpc->thing->estate;
    void **memo = estate_memo(estate, gateway_of, vpc, &estate->index->of_kind[gateway_kind]);
    if (!*memo) {
        link_vec gateways = vpc_gateways(vpc, gateway_kind);
        struct link *best = *memo = ARENA_NEW(estate->arena, struct link);
        VEC_EACH (gateway, &gateways)
            if (!best->thing || !gateway->doubt)
                *best = *gateway;
    }
    return ((struct link *)*memo)->thing ? *memo : NULL;
}

bool is_tracked_at(struct vpc *vpc, const struct ip *ip)
{
    const struct link *gateway = ip->is_unassigned ? gateway_of(vpc, AWS_INTERNET_GATEWAY) : NULL;
    return gateway && gateway_has_table(gateway->thing);
}

static void come_in(const struct spot *spot, struct move *move, const struct link *gateway)
{
    struct vpc *vpc = object_at(spot);
    const struct ip *ip = spot->port.detail;
    if (ip)
        move_set_ip(move, FIELD_IP_DST, ip->twin, false);
    struct port next = gateway ? edge_port(gateway->thing, vpc) : local_port(vpc);
    next = public_access_port(vpc, next, true, false, &move->assumption);
    move_to(move, perhaps(estate_at(spot), next, gateway ? gateway->doubt : NULL));
}

static void follow_in(const struct spot *spot, uint32_t exit, struct move *move)
{
    struct vpc *vpc = object_at(spot);
    const struct link *gateway = gateway_of(vpc, AWS_INTERNET_GATEWAY);
    const struct link *egress = gateway_of(vpc, AWS_EGRESS_GATEWAY);
    const char *hidden = gateway ? NULL : thing_lacks(vpc->thing, AWS_INTERNET_GATEWAY);
    const struct ip *ip = spot->port.detail;
    if (exit != EXIT_PASS)
        return;
    if (ip && spot->reply && !spot->port.number && is_tracked_at(vpc, ip->twin))
        move_to(move, port_at(estate_at(spot), STOP_GATEWAY_TRACK, vpc, ip, 0));
    else if (egress && spot->reply && !spot->port.detail && !spot->port.number)
        move_to(move, thing_port(STOP_EGRESS_TRACK, egress->thing, vpc));
    else if (gateway)
        come_in(spot, move, gateway);
    else if (hidden)
        move_to(move, unseen_port(estate_at(spot), hidden));
}

static void repair_in(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    const struct link *gateway = gateway_of(object_at(spot), AWS_INTERNET_GATEWAY);
    if (exit == EXIT_DENIED)
        come_in(spot, &repairs_add(repairs, COST_FIXED)->move, gateway);
    if (exit != EXIT_PASS || gateway)
        return;
    struct repair *repair = repairs_add(repairs, COST_EDIT);
    repair->change = spot->port.object; /* the same as on the way out */
    come_in(spot, &repair->move, NULL);
}

static void explain_in(const struct step *step, struct account *account)
{
    struct vpc *vpc = object_at(&step->spot);
    const struct ip *ip = step->spot.port.detail;
    const struct link *gateway = gateway_of(vpc, AWS_INTERNET_GATEWAY);
    const struct link *egress = gateway_of(vpc, AWS_EGRESS_GATEWAY);
    if (step->next && !step->repair &&
        (!gateway || step->next->kind == STOP_EGRESS_TRACK ||
         step->next->kind == STOP_GATEWAY_TRACK))
        return;
    account_for(step, account, kind, gateway ? gateway->thing : vpc->thing);
    const struct owner *sender = step->spot.src_owner;
    if (sender && sender->ip && sender->ip->is_public && sender->ip->is_unassigned)
        vec_push(step->arena, &account->assumptions,
                 arena_printf(step->arena,
                              "the public address that AWS gives to %s is in no block that a rule "
                              "singles out",
                              nic_name(sender->ip->nic)));
    if (step->exit == EXIT_DROP) {
        account_says(step, account, "takes nothing from a private address");
        account_blocks(step, account, "IGW_SOURCE_ADDRESS_NOT_IN_RFC1918_INGRESS", NULL);
    } else if (step->exit == EXIT_DENIED) {
        const struct nic *nic = step->rule->data;
        account_says(step, account, "%s is private, and takes no IPv6 from an internet gateway",
                     nic_name(nic));
        account_blocks(step, account, "IGW_PRIVATE_IP_ASSOCIATION_FOR_INGRESS",
                       nic->role == ROLE_BALANCER ? "make it internet-facing" : NULL);
    } else if (!gateway) {
        account_says(step, account, "has no internet gateway%s",
                     egress && step->header.family == FAMILY_V6
                         ? ", and an egress-only gateway lets no connection in"
                         : "");
        account_blocks(step, account, "BAD_STATE_ATTACHMENT", "attach one");
    } else if (ip) {
        account_says(step, account, "in, by the public address of %s", nic_name(ip->nic));
    } else {
        account_says(step, account, "in");
    }
}

static bool in_crosses(const struct spot *spot, const struct thing *thing)
{
    const struct link *gateway = gateway_of(object_at(spot), AWS_INTERNET_GATEWAY);
    return gateway && gateway->thing == thing;
}

const struct stop gateway_in_stop = {describe_in, follow_in, repair_in, explain_in, in_crosses};

/* EGRESS_TRACK: the detail is the VPC. */

static void describe_tracker(const struct spot *spot, struct stage *stage)
{
    stage->tracker = spot->port.object;
}

static void follow_egress(const struct spot *spot, uint32_t exit, struct move *move)
{
    struct vpc *vpc = detail_at(spot);
    move_to(move, exit ? local_port(vpc) : port_at(estate_at(spot), STOP_GATEWAY_IN, vpc, NULL, 1));
}

static void explain_egress(const struct step *step, struct account *account)
{
    if (!step->exit)
        return;
    account_for(step, account, kind, step->spot.port.object);
    account_says(step, account, "lets the reply in");
}

const struct stop egress_track_stop = {describe_tracker, follow_egress, .explain = explain_egress};

/* GATEWAY_TRACK: see is_tracked_at. The detail is the public address. */

static void follow_track(const struct spot *spot, uint32_t exit, struct move *move)
{
    move_to(move, port_at(estate_at(spot), STOP_GATEWAY_IN, spot->port.object,
                          exit ? NULL : spot->port.detail, 1));
}

const struct stop gateway_track_stop = {describe_tracker, follow_track};
