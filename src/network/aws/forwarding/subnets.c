/* Within a VPC: out of a subnet, across to another, and to the interface with the address. */
#include "network/aws/forwarding/stop.h"

struct port enter_port(struct subnet *subnet)
{
    return acl_port(subnet, false, subnet_port(STOP_DELIVER, subnet));
}

struct port addressed_port(const struct nic *nic, bool is_reply)
{
    struct port port = nic_port(STOP_REFUSE, nic, 0);
    bool serves =
        nic->role == ROLE_HOST || nic->role == ROLE_BALANCER || nic->role == ROLE_ENDPOINT;
    if (is_reply && nic->role == ROLE_HOST && !is_route_target(nic))
        port = nic_port(STOP_ARRIVE, nic, 0);
    else if (is_reply && (serves || nic->role == ROLE_NAT))
        port = nic_port(STOP_TRACK, nic, 0);
    else if (serves)
        port = nic_port(STOP_ADMIT, nic, 0);
    return perhaps(nic->owner->estate, port, nic->doubt);
}

bool is_for_amazon(const struct spot *spot, const struct subnet *subnet)
{
    const struct owner *owner = spot->dst_owner;
    return owner_is(owner, OWNER_AMAZON) &&
           (!owner->thing || owner->thing == subnet->vpc->thing || !subnet->vpc->thing->record);
}

/* LEAVE: a packet for the same subnet meets neither the ACL nor the routes. */

enum { EXIT_OUT, EXIT_WITHIN };

static void describe_leave(const struct spot *spot, struct stage *stage)
{
    struct estate *estate = estate_at(spot);
    const struct subnet *subnet = spot->port.object;
    stage_in(stage, subnet);
    if (spot->dst_owner && !owner_is(spot->dst_owner, OWNER_INTERFACE))
        return;
    const struct owner *owner = spot->dst_owner;
    if (owner && (owner->ip || owner->via))
        return;
    void **memo = estate_memo(estate, describe_leave, subnet, NULL);
    if (!*memo) {
        rule_vec rules = {0};
        VEC_EACH (block, &subnet->ranges.blocks)
            add_rule(estate, &rules,
                     (struct rule){match_of(estate, FIELD_IP_DST, &block->value), EXIT_WITHIN,
                                   block->at, block->doubt});
        if (!subnet->ranges.blocks.count && subnet->ranges.doubt)
            add_rule(estate, &rules,
                     (struct rule){match_of(estate, FIELD_IP_DST, private_addresses(estate)),
                                   EXIT_WITHIN, .doubt = subnet->ranges.doubt});
        *memo = table_of(estate, rules, EXIT_OUT);
    }
    stage->table = *memo;
}

/* A balancer or an endpoint that kept the client's address gets the reply whatever the routes. */
static struct port back_through(const struct nic *via, struct subnet *subnet)
{
    struct port port = nic_port(STOP_TRACK, via, 0);
    if (via->role == ROLE_ENDPOINT || via->subnet == subnet)
        return port;
    return acl_port(subnet, true, acl_port(via->subnet, false, port));
}

static void follow_leave(const struct spot *spot, uint32_t exit, struct move *move)
{
    struct subnet *subnet = object_at(spot);
    const struct owner *owner = spot->dst_owner;
    const struct nic *nic = owner_nic(owner);
    struct port within = subnet_port(STOP_DELIVER, subnet);
    /* The reply will come from the value that stands for this address at its gateway. What tracks
     * the request on the way there must see the same one. */
    if (!spot->reply && owner && owner->ip && owner->ip->is_public)
        move_set_ip(move, FIELD_IP_DST, owner->ip, false);
    if (owner && owner->via)
        move_to(move, back_through(owner->via, subnet));
    else if (is_for_amazon(spot, subnet))
        move_to(move, perhaps(estate_at(spot), subnet_port(STOP_AMAZON, subnet),
                              owner->thing ? subnet->vpc->thing->doubt : NULL));
    else if (exit == EXIT_WITHIN || (nic && nic->subnet == subnet))
        move_to(move, spot->port.number & FROM_CLASSIC ? acl_port(subnet, true, within) : within);
    else if (nic && nic->subnet->vpc != subnet->vpc && thing_is_missing(nic->subnet->thing))
        move_to(move, unseen_port(estate_at(spot), nic->subnet->thing->doubt));
    else if (nic && thing_is_missing(subnet->thing))
        move_to(move, unseen_port(estate_at(spot), subnet->thing->doubt));
    else
        move_to(move, acl_port(subnet, true, route_port(subnet)));
}

const struct stop leave_stop = {describe_leave, follow_leave};

/* LOCAL: to the subnet with the address. Each rule has an exit of its own, from 1. */

static const struct table *subnets_table(struct vpc *vpc)
{
    struct estate *estate = vpc->thing->estate;
    void **memo = estate_memo(estate, subnets_table, vpc, NULL);
    if (*memo)
        return *memo;
    rule_vec rules = {0};
    subnet_vec subnets = vpc_subnets(vpc);
    VEC_EACH (subnet, &subnets)
        VEC_EACH (block, &(*subnet)->ranges.blocks)
            add_rule(estate, &rules,
                     (struct rule){match_of(estate, FIELD_IP_DST, &block->value), rules.count + 1,
                                   block->at, block->doubt, *subnet});
    struct table *table = *memo = table_of(estate, rules, EXIT_DROP);
    table->longest_prefix = true;
    return table;
}

static void describe_local(const struct spot *spot, struct stage *stage)
{
    if (!owner_nic(spot->dst_owner))
        stage->table = subnets_table(object_at(spot));
}

/* Why the VPC may have subnets besides those whose ranges are known. */
static const char *other_subnets(struct vpc *vpc)
{
    subnet_vec subnets = vpc_subnets(vpc);
    VEC_EACH (subnet, &subnets)
        if (!(*subnet)->ranges.blocks.count)
            return (*subnet)->ranges.doubt;
    struct estate *estate = vpc->thing->estate;
    const char *hidden = first_doubt(vpc->ranges.doubt, thing_lacks(vpc->thing, AWS_SUBNET)),
               *missing = estate->index->missing_subnet;
    return hidden || !missing
               ? hidden
               : estate_words(estate, "%s is not in the input; add what describes it", missing);
}

static void follow_local(const struct spot *spot, uint32_t exit, struct move *move)
{
    struct vpc *vpc = object_at(spot);
    const struct nic *nic = owner_nic(spot->dst_owner);
    const char *doubt = NULL;
    if (nic && things_may_match(nic->subnet->vpc->thing, vpc->thing, &doubt))
        move_to(move, doubt ? unseen_port(estate_at(spot), doubt) : enter_port(nic->subnet));
    else if (exit != EXIT_DROP)
        move_to(move, enter_port((struct subnet *)subnets_table(vpc)->rules[exit - 1].data));
    else if (nic && thing_is_missing(nic->subnet->vpc->thing))
        move_to(move, unseen_port(estate_at(spot), nic->subnet->vpc->thing->doubt));
    else if (!spot->dst_owner && (doubt = other_subnets(vpc)))
        move_to(move, unseen_port(estate_at(spot), doubt));
}

static void explain_nobody(const struct step *step, struct account *account, const char *kind,
                           const struct thing *place, const char *what)
{
    const struct nic *nic = owner_nic(step->spot.dst_owner);
    if (step->next)
        return;
    account_for(step, account, kind, place);
    if (nic)
        account_says(step, account, "the local route keeps the packet here, but %s is in %s",
                     nic_name(nic), thing_name(nic->subnet->vpc->thing));
    else
        account_says(step, account, "no %s here has the address %s", what,
                     format_number(step->arena, FIELD_IP_DST, step->header.family,
                                   step->header.fields[FIELD_IP_DST]));
    account_blocks(step, account, "NO_POSSIBLE_DESTINATION", NULL);
}

static void explain_local(const struct step *step, struct account *account)
{
    const struct vpc *vpc = step->spot.port.object;
    explain_nobody(step, account, "route-table", vpc->thing, "subnet");
}

const struct stop local_stop = {describe_local, follow_local, .explain = explain_local};

/* DELIVER: to the interface with the address. Each rule has an exit of its own, from 1. */

static const struct table *interfaces_table(struct subnet *subnet)
{
    struct estate *estate = subnet->thing->estate;
    void **memo = estate_memo(estate, interfaces_table, subnet, NULL);
    if (*memo)
        return *memo;
    rule_vec rules = {0};
    nic_vec nics = subnet_nics(subnet);
    vec_reserve(estate->arena, &rules, nics.count);
    VEC_EACH (nic, &nics)
        EACH_IP (ip, *nic)
            if (!ip->is_unassigned)
                add_rule(estate, &rules,
                         (struct rule){match_of(estate, FIELD_IP_DST, &ip->value), rules.count + 1,
                                       ip->at, (*nic)->doubt, ip});
    struct table *table = *memo = table_of(estate, rules, EXIT_DROP);
    table->longest_prefix = true;
    return table;
}

static void describe_deliver(const struct spot *spot, struct stage *stage)
{
    stage_in(stage, spot->port.object);
    if (!owner_nic(spot->dst_owner))
        stage->table = interfaces_table(object_at(spot));
}

static void follow_deliver(const struct spot *spot, uint32_t exit, struct move *move)
{
    struct estate *estate = estate_at(spot);
    struct subnet *subnet = object_at(spot);
    const struct owner *owner = spot->dst_owner;
    const struct ip *ip = owner_nic(owner) ? owner->ip
                          : exit           ? interfaces_table(subnet)->rules[exit - 1].data
                                           : NULL;
    const char *hidden =
        ip ? NULL
           : first_doubt(thing_lacks(subnet->thing, AWS_INTERFACE), subnet_unknown_address(subnet));
    if (ip && ip->nic->subnet == subnet)
        move_to(move, perhaps(estate, addressed_port(ip->nic, spot->reply), ip->doubt));
    else if (hidden)
        move_to(move, unknown_port(estate, hidden));
}

static void explain_deliver(const struct step *step, struct account *account)
{
    const struct subnet *subnet = step->spot.port.object;
    explain_nobody(step, account, "route-table", subnet->thing, "interface");
}

const struct stop deliver_stop = {describe_deliver, follow_deliver, .explain = explain_deliver};

/* ARRIVE: on a repaired path, the detail is the interface in whose place this one answers. */

static void describe_arrive(const struct spot *spot, struct stage *stage)
{
    const struct nic *nic = spot->port.object;
    const struct nic *place = spot->port.detail ? spot->port.detail : nic;
    stage->site = nic;
    stage->back = subnet_port(STOP_LEAVE, place->subnet);
}

void follow_end(const struct spot *spot, uint32_t exit, struct move *move)
{
    (void)spot, (void)exit;
    move->kind = MOVE_END;
}

/* The interface that the packet was meant for, if it has this one's address in another VPC. */
static const struct nic *namesake(const struct spot *spot, const struct repairs *repairs)
{
    const struct nic *nic = spot->port.object, *meant = destination_of(spot, repairs);
    if (meant && meant->subnet->vpc != nic->subnet->vpc)
        EACH_IP (own, nic)
            EACH_IP (other, meant)
                if (blocks_overlap(&own->value, &other->value))
                    return meant;
    return NULL;
}

static void repair_arrive(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    (void)exit;
    const struct nic *meant = namesake(spot, repairs);
    if (meant)
        repair_to(repairs, 2 * COST_REROUTE,
                  port_at(estate_at(spot), STOP_ARRIVE, meant, spot->port.object, 0))
            ->data = meant;
}

static void explain_arrive(const struct step *step, struct account *account)
{
    const struct nic *nic = step->spot.port.object,
                     *meant = step->repair ? step->repair->data : NULL;
    if (!meant)
        return;
    account_for(step, account, "route-table", nic->subnet->vpc->thing);
    account_says(step, account, "%s has the address here, and %s has it in %s", nic_name(nic),
                 nic_name(meant), thing_name(meant->subnet->vpc->thing));
    account_blocks(step, account, "NO_POSSIBLE_DESTINATION",
                   "give the VPCs ranges that do not overlap, or join them by PrivateLink");
}

const struct stop arrive_stop = {describe_arrive, follow_end, repair_arrive, explain_arrive};

/* AMAZON: the resolver, instance metadata and the like, which nothing filters. */

static void describe_amazon(const struct spot *spot, struct stage *stage)
{
    stage->site = spot->dst_owner;
    stage->back = subnet_port(STOP_DELIVER, spot->port.object);
}

const struct stop amazon_stop = {describe_amazon, follow_end};

/* SILENT: where one of those would start a connection. The object is its address, as text. */

static void explain_silent(const struct step *step, struct account *account)
{
    account->kind = "endpoint";
    account->component = step->spot.port.object;
    account_says(step, account, "is AWS's own, and only answers");
    account_blocks(step, account, "NO_PATH", NULL);
}

const struct stop silent_stop = {.explain = explain_silent};
