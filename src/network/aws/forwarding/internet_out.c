/* Out by an internet gateway or an egress-only gateway:
 *
 *   GATEWAY_OUT -> PUBLIC_ACCESS -> GATEWAY_MAP -> GATEWAY_EXIT -> INTERNET -> OUTSIDE */
#include "network/aws/forwarding/crowds.h"

static const char kind[] = "internet-gateway";

/* GATEWAY_OUT: the detail is the subnet that the packet comes from. */

enum { EXIT_IPV6 = EXIT_PASS + 1 };

static struct table *public_table(struct estate *estate, bool only_ipv6)
{
    struct match match = match_of(estate, FIELD_IP_DST, estate->public_addresses);
    rule_vec rules = {0};
    add_rule(
        estate, &rules,
        (struct rule){match_with(estate->arena, match, FIELD_IP_DST, family_of(estate, FAMILY_V6)),
                      EXIT_IPV6});
    if (!only_ipv6)
        add_rule(estate, &rules, (struct rule){match, EXIT_PASS});
    return table_of(estate, rules, EXIT_DROP);
}

static void describe_out(const struct spot *spot, struct stage *stage)
{
    struct estate *estate = estate_at(spot);
    const struct thing *gateway = spot->port.object;
    const struct nic *nic = owner_nic(spot->dst_owner);
    bool is_private = nic && ((const struct owner *)spot->dst_owner)->ip->value.family == FAMILY_V4;
    bool only_ipv6 = is_private || owner_is_private_crowd(spot->dst_owner) ||
                     gateway->kind == AWS_EGRESS_GATEWAY;
    void **memo = estate_memo(estate, describe_out, only_ipv6 ? estate : NULL, NULL);
    if (!*memo)
        *memo = public_table(estate, only_ipv6);
    stage->table = *memo;
}

enum fault { NO_FAULT, FAULT_DETACHED, FAULT_DIVERTED, FAULT_EGRESS_ONLY };

static enum fault fault_out(const struct spot *spot, uint32_t exit, const char **doubt)
{
    struct thing *gateway = object_at(spot);
    struct subnet *subnet = detail_at(spot);
    const char *perhaps = NULL;
    if (!gateway_is_attached(gateway, subnet->vpc, doubt))
        return FAULT_DETACHED;
    if (gateway->kind == AWS_EGRESS_GATEWAY)
        return spot->reply ? FAULT_EGRESS_ONLY : NO_FAULT;
    if (edge_diversion(gateway, subnet, exit == EXIT_IPV6 ? FAMILY_V6 : FAMILY_V4, &perhaps) &&
        !perhaps)
        return FAULT_DIVERTED;
    *doubt = first_doubt(*doubt, perhaps);
    return NO_FAULT;
}

static void go_out(const struct spot *spot, struct move *move, const char *doubt)
{
    struct thing *gateway = object_at(spot);
    const struct subnet *subnet = spot->port.detail;
    struct port next =
        public_access_port(subnet->vpc, thing_port(STOP_GATEWAY_MAP, gateway, subnet->vpc), false,
                           gateway->kind == AWS_EGRESS_GATEWAY, &move->assumption);
    move_to(move, perhaps(gateway->estate, next, doubt));
}

static void follow_out(const struct spot *spot, uint32_t exit, struct move *move)
{
    const char *doubt = NULL;
    if (exit != EXIT_DROP && !fault_out(spot, exit, &doubt))
        go_out(spot, move, doubt);
}

static void repair_out(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    const char *doubt = NULL;
    enum fault fault = fault_out(spot, exit, &doubt);
    if (exit == EXIT_DROP || !fault)
        return;
    struct repair *repair = repairs_add(repairs, fault == FAULT_DETACHED ? COST_EDIT : COST_FIXED);
    if (fault == FAULT_DETACHED)
        repair->change = ((const struct subnet *)spot->port.detail)->vpc;
    go_out(spot, &repair->move, NULL);
}

static void explain_out(const struct step *step, struct account *account)
{
    const struct subnet *subnet = step->spot.port.detail;
    const char *doubt = NULL;
    enum fault fault = fault_out(&step->spot, step->exit, &doubt);
    if (step->exit != EXIT_DROP && !fault)
        return;
    account_for(step, account, kind, step->spot.port.object);
    if (step->exit == EXIT_DROP) {
        account_says(step, account, "does not carry packets for %s",
                     step_addresses(step, FIELD_IP_DST));
        account_blocks(step, account, "IGW_DESTINATION_ADDRESS_NOT_IN_RFC1918_EGRESS", NULL);
    } else if (fault == FAULT_DETACHED) {
        account_says(step, account, "is not attached to %s", thing_name(subnet->vpc->thing));
        account_blocks(step, account, "BAD_STATE_ATTACHMENT", "attach it");
    } else if (fault == FAULT_DIVERTED) {
        account_says(step, account, "its route table sends the traffic of %s through a middlebox",
                     thing_name(subnet->thing));
        account_blocks(step, account, "INGRESS_RTB_TRAFFIC_REDIRECTION",
                       "route the subnet's outbound traffic through the same middlebox");
    } else {
        account_says(step, account, "is egress-only, and carries no connection from outside");
        account_blocks(step, account, "NO_PATH", "route ::/0 to an internet gateway");
    }
}

const struct stop gateway_out_stop = {describe_out, follow_out, repair_out, explain_out};

/* GATEWAY_MAP: gives the packet its sender's public address. The detail is the VPC. Each rule has
 * an exit of its own, from 1, and its data is the address or NULL. */

static const struct table *mapping_table(struct vpc *vpc)
{
    struct estate *estate = vpc->thing->estate;
    void **memo = estate_memo(estate, mapping_table, vpc, NULL);
    if (*memo)
        return *memo;
    rule_vec rules = {0};
    nic_vec nics = vpc_nics(vpc);
    VEC_EACH (nic, &nics)
        EACH_IP (ip, *nic)
            if (ip->twin && !ip->is_unassigned)
                add_rule(estate, &rules,
                         (struct rule){match_of(estate, FIELD_IP_SRC, &ip->value), rules.count + 1,
                                       ip->twin->at, ip->twin->doubt, ip});
    VEC_EACH (block, &vpc->ranges.blocks)
        if (block->value.family == FAMILY_V6)
            add_rule(estate, &rules,
                     (struct rule){match_of(estate, FIELD_IP_SRC, &block->value), rules.count + 1,
                                   block->at, block->doubt});
    return *memo = table_of(estate, rules, EXIT_DROP);
}

static void describe_map(const struct spot *spot, struct stage *stage)
{
    if (!owner_nic(spot->src_owner))
        stage->table = mapping_table(detail_at(spot));
}

/* Returns whether the sender may go out, and the address that is translated, if any. */
static bool find_sender(const struct spot *spot, uint32_t exit, const struct ip **ip)
{
    const struct owner *owner = spot->src_owner;
    const struct nic *nic = owner_nic(owner);
    if (!nic) {
        *ip = exit ? mapping_table(detail_at(spot))->rules[exit - 1].data : NULL;
        return exit != EXIT_DROP;
    }
    *ip = owner->ip->twin && !owner_is(owner, OWNER_AS_IF_PUBLIC) ? owner->ip : NULL;
    return nic->subnet->vpc == spot->port.detail &&
           (*ip || owner->ip->value.family == FAMILY_V6 || owner_is(owner, OWNER_AS_IF_PUBLIC));
}

static void follow_map(const struct spot *spot, uint32_t exit, struct move *move)
{
    const struct thing *gateway = spot->port.object;
    const struct ip *ip;
    if (!find_sender(spot, exit, &ip))
        return;
    bool is_tracked = ip && !spot->reply && is_tracked_at(detail_at(spot), ip);
    if (ip)
        move_set_ip(move, FIELD_IP_SRC, ip->twin, is_tracked);
    else
        move_forget_groups(spot, move);
    if (is_tracked)
        move_remember(move, spot->port.detail);
    if (gateway->kind == AWS_EGRESS_GATEWAY)
        move_remember(move, gateway);
    move_to(move, perhaps(gateway->estate, thing_port(STOP_GATEWAY_EXIT, gateway, NULL),
                          ip ? ip->twin->doubt : NULL));
}

static void repair_map(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    const struct ip *ip;
    if (!find_sender(spot, exit, &ip) && !destination_of(spot, repairs))
        repair_by_leap(spot, repairs, COST_EDIT, spot->port.detail);
}

static void explain_map(const struct step *step, struct account *account)
{
    const struct ip *ip;
    const struct nic *nic = owner_nic(step->spot.src_owner);
    account_for(step, account, kind, step->spot.port.object);
    if (find_sender(&step->spot, step->exit, &ip)) {
        account_says(step, account, "out%s%s", ip ? ", by the public address of " : "",
                     ip ? nic_name(ip->nic) : "");
        return;
    }
    ip = nic ? NULL
             : estate_ip(estate_at(&step->spot),
                         format_number(step->arena, FIELD_IP_SRC, step->header.family,
                                       step->header.fields[FIELD_IP_SRC]));
    nic = ip ? ip->nic : nic;
    bool can_have_one = nic && nic->subnet->vpc == step->spot.port.detail &&
                        !thing_says(nic->owner, AWS_TYPE, "lambda");
    account_says(step, account, "%s has no public address here",
                 nic ? nic_name(nic) : step_addresses(step, FIELD_IP_SRC));
    account_blocks(step, account, "IGW_PUBLIC_IP_ASSOCIATION_FOR_EGRESS", "%s",
                   can_have_one ? "give it one, or route it through a NAT gateway"
                                : "route it through a NAT gateway");
    if (can_have_one)
        account->at = thing_span(nic->owner);
}

const struct stop gateway_map_stop = {describe_map, follow_map, repair_map, explain_map};

static void describe_exit(const struct spot *spot, struct stage *stage)
{
    stage->site = spot->port.object;
    stage->back = port_at(estate_at(spot), STOP_INTERNET, NULL, NULL, 0);
}

static void follow_exit(const struct spot *spot, uint32_t exit, struct move *move)
{
    (void)exit;
    move_act(move, (struct action){ACTION_BLUR, FIELD_IP_SRC, .owner = stranger(estate_at(spot))});
    move_to(move, port_at(estate_at(spot), STOP_INTERNET, NULL, NULL, 1));
}

const struct stop gateway_exit_stop = {describe_exit, follow_exit};
