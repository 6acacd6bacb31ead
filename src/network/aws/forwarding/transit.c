/* Transit gateways.
 *
 *   TRANSIT_ZONE -> ACL -> TRANSIT_IN -> TRANSIT_ROUTE -> TRANSIT_OUT -> LEAVE, TUNNEL or a peer
 *
 * From TRANSIT_IN on, the port's detail is the attachment subnet that the packet came in by, or
 * NULL: a packet stays in its zone where it can. */
#include "network/aws/forwarding/transit.h"

static const char attachment_kind[] = "tgw-attachment";

/* TRANSIT_ZONE: the object is the gateway, and the detail the sender's subnet. */

static struct port enter_by(struct thing *attachment, struct subnet *subnet)
{
    return acl_port(subnet, false, thing_port(STOP_TRANSIT_IN, attachment, subnet));
}

static link_vec own_attachments(const struct spot *spot)
{
    struct thing *gateway = object_at(spot);
    const struct subnet *subnet = spot->port.detail;
    link_vec own = {0}, all = transit_attachments(subnet->vpc->thing);
    VEC_EACH (link, &all) {
        const char *doubt = link->doubt;
        const struct thing *parent = transit_gateway_of(link->thing);
        if (parent && things_may_match(parent, gateway, &doubt))
            links_add(gateway->estate, &own, (struct link){link->thing, doubt});
    }
    return own;
}

static void follow_zone(const struct spot *spot, uint32_t exit, struct move *move)
{
    (void)exit;
    struct estate *estate = estate_at(spot);
    struct subnet *own = detail_at(spot);
    link_vec attachments = own_attachments(spot);
    port_vec ports = {0};
    const char *doubt = NULL;
    VEC_EACH (attachment, &attachments) {
        link_vec subnets = attachment_subnets(attachment->thing);
        VEC_EACH (link, &subnets) {
            const char *unsure = first_doubt(attachment->doubt, link->doubt);
            if (!subnets_share_zone(own, subnet_of(link->thing), &unsure))
                continue;
            if (!unsure) {
                move_to(move, enter_by(attachment->thing, subnet_of(link->thing)));
                return;
            }
            doubt = unsure;
            vec_push(move->arena, &ports, enter_by(attachment->thing, subnet_of(link->thing)));
        }
    }
    const char *hidden =
        attachments.count ? NULL : thing_lacks(own->vpc->thing, AWS_TRANSIT_ATTACHMENT);
    if (ports.count)
        move_to(move, perhaps(estate, either_port(estate, ports, doubt), doubt));
    else if (hidden)
        move_to(move, unseen_port(estate, hidden));
}

static void repair_zone(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    struct move now = {repairs->arena};
    struct subnet *own = detail_at(spot);
    link_vec attachments = own_attachments(spot);
    follow_zone(spot, exit, &now);
    if (now.kind != MOVE_DROP)
        return;
    if (attachments.count)
        repair_to(repairs, COST_EDIT, thing_port(STOP_TRANSIT_IN, attachments.items[0].thing, own));
    else
        repair_by_leap(spot, repairs, COST_FIXED, own->vpc);
}

static void explain_zone(const struct step *step, struct account *account)
{
    const struct subnet *own = step->spot.port.detail;
    link_vec attachments = own_attachments(&step->spot);
    if (step->next && !step->repair)
        return;
    account_for(step, account, attachment_kind,
                attachments.count ? attachments.items[0].thing : step->spot.port.object);
    if (attachments.count) {
        account_says(step, account, "has no subnet in the zone of %s", thing_name(own->thing));
        account_blocks(step, account, "TGW_ROUTE_AZ_RESTRICTION", "give it one in %s",
                       own->zone ? own->zone : "that zone");
    } else {
        account_says(step, account, "%s is not attached to it", thing_name(own->vpc->thing));
        account_blocks(step, account, "BAD_STATE_ATTACHMENT", "attach the VPC");
    }
}

const struct stop transit_zone_stop = {NULL, follow_zone, repair_zone, explain_zone};

/* TRANSIT_IN: the object is the attachment. With the number 1, it is a peering that the packet has
 * crossed from the gateway that declares it. */

static struct thing *gateway_entered(const struct spot *spot)
{
    struct thing *attachment = object_at(spot);
    return spot->port.number ? peering_end(attachment, 1) : transit_gateway_of(attachment);
}

static bool is_pending(const struct thing *attachment)
{
    return thing_says(attachment, AWS_STATE, "pendingacceptance");
}

static bool keeps_groups(struct thing *attachment)
{
    return attachment_is(attachment, "vpc") &&
           thing_truth(transit_gateway_of(attachment), AWS_GROUP_REFERENCES, false, NULL) &&
           thing_truth(attachment, AWS_GROUP_REFERENCES, true, NULL);
}

static const char *groups_doubt(struct thing *attachment)
{
    const struct thing *gateway = transit_gateway_of(attachment);
    return first_doubt(gateway && !gateway->record
                           ? gateway->doubt
                           : thing_item(gateway, AWS_GROUP_REFERENCES).doubt,
                       thing_item(attachment, AWS_GROUP_REFERENCES).doubt);
}

/* A crowd's path is never shown, so one subnet can stand for its zone, and their searches merge. */
static const void *entry_subnet(const struct spot *spot)
{
    const struct subnet *subnet = spot->port.detail;
    if (!subnet || !subnet->zone ||
        !(owner_is_crowd(spot->src_owner) || owner_is_crowd(spot->dst_owner)))
        return subnet;
    void **first = estate_memo(estate_at(spot), entry_subnet, subnet->zone, subnet->zone_id);
    if (!*first)
        *first = (void *)subnet;
    return *first;
}

static struct port table_port(const struct spot *spot, struct thing *table)
{
    return table->record ? thing_port(STOP_TRANSIT_ROUTE, table, entry_subnet(spot))
                         : unseen_port(table->estate, table->doubt);
}

static void describe_in(const struct spot *spot, struct stage *stage)
{
    const struct subnet *subnet = spot->port.detail;
    if (!subnet)
        return;
    stage_in(stage, subnet);
    stage->site = spot->port.object;
    stage->back = subnet_port(STOP_LEAVE, subnet);
}

static void follow_in(const struct spot *spot, uint32_t exit, struct move *move)
{
    (void)exit;
    struct estate *estate = estate_at(spot);
    struct thing *attachment = object_at(spot);
    const char *doubt = NULL;
    link_vec tables = associated_tables(attachment, gateway_entered(spot), &doubt);
    if (is_pending(attachment))
        return;
    port_vec ports = {0};
    VEC_EACH (table, &tables)
        vec_push(move->arena, &ports, table_port(spot, table->thing));
    if (groups_doubt(attachment) && !spot->reply)
        move_to(move, unseen_port(estate, groups_doubt(attachment)));
    else if (ports.count)
        move_to(move, perhaps(estate, either_port(estate, ports, doubt), doubt));
    if (ports.count && !keeps_groups(attachment) && !groups_doubt(attachment))
        move_forget_groups(spot, move);
}

static void repair_in(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    (void)exit;
    struct thing *attachment = object_at(spot), *gateway = gateway_entered(spot);
    const char *doubt = NULL;
    link_vec tables = associated_tables(attachment, gateway, &doubt);
    if ((tables.count && !is_pending(attachment)) || !gateway)
        return;
    if (!tables.count)
        tables = thing_referrers(gateway, AWS_TRANSIT_TABLE, AWS_PARENT);
    VEC_EACH (table, &tables) {
        struct repair *repair = repair_to(repairs, COST_EDIT + thing_is_implicit(table->thing),
                                          table_port(spot, table->thing));
        repair->data = table->thing;
        if (!keeps_groups(attachment))
            move_forget_groups(spot, &repair->move);
    }
}

static void explain_in(const struct step *step, struct account *account)
{
    struct thing *attachment = object_at(&step->spot), *gateway = gateway_entered(&step->spot);
    account_for(step, account, attachment_kind, attachment);
    if (step->next && !step->repair) {
        account_says(step, account, "into %s",
                     gateway ? thing_name(gateway) : "the transit gateway");
    } else if (is_pending(attachment)) {
        account_says(step, account, "is not accepted yet");
        account_blocks(step, account, "BAD_STATE_ATTACHMENT", "accept it");
    } else {
        account_says(step, account, "is associated with no transit gateway route table");
        account_blocks(step, account, "TGW_ATTACH_MISSING_TGW_RTB_ASSOCIATION",
                       "associate it with %s",
                       step->repair ? thing_name(step->repair->data) : "one");
    }
}

static bool in_crosses(const struct spot *spot, const struct thing *thing)
{
    return thing == gateway_entered(spot);
}

const struct stop transit_in_stop = {describe_in, follow_in, repair_in, explain_in, in_crosses};

/* TRANSIT_ROUTE: the object is the table. */

static const struct routing *routing_at(const struct spot *spot)
{
    return transit_routing(object_at(spot), routing_owner(spot->dst_owner));
}

static void describe_route(const struct spot *spot, struct stage *stage)
{
    struct estate *estate = estate_at(spot);
    stage->table = routing_at(spot)->table;
    stage->site = thing_get(spot->port.object, AWS_PARENT);
    stage->back = spot->port.detail
                      ? subnet_port(STOP_LEAVE, spot->port.detail)
                      : unknown_port(estate, "a transit gateway itself sends no reply");
}

static struct port across(struct thing *peering, const struct thing *from)
{
    for (int end = 0; end < 2; end++)
        if (from && from == peering_end(peering, end))
            return port_at(peering->estate, STOP_TRANSIT_IN, peering, NULL, end == 0);
    return unseen_port(peering->estate,
                       estate_words(peering->estate,
                                    "the input does not say which gateways %s joins",
                                    thing_name(peering)));
}

/* Only the sender's zone matters past the route, so the attachment's own subnet there can stand
 * for every sender's. */
static const struct subnet *same_zone(struct thing *attachment, const struct subnet *from)
{
    link_vec subnets = from && attachment->record ? attachment_subnets(attachment) : (link_vec){0};
    const struct subnet *found = from;
    VEC_EACH (link, &subnets) {
        const char *doubt = link->doubt;
        if (subnets_share_zone(from, subnet_of(link->thing), &doubt) && found == from)
            found = subnet_of(link->thing);
        if (doubt)
            return from;
    }
    return found;
}

static struct port out_port(const struct spot *spot, struct thing *attachment,
                            const struct cable *cable)
{
    struct estate *estate = estate_at(spot);
    struct thing *gateway = thing_get(spot->port.object, AWS_PARENT);
    struct thing *firewall = thing_get(attachment, AWS_PEER);
    struct port port =
        thing_port(STOP_TRANSIT_OUT, attachment, same_zone(attachment, spot->port.detail));
    if (!attachment->record || attachment->kind == AWS_UNMODELLED)
        return unseen_port(estate, thing_hides(attachment));
    if (attachment_is(attachment, "peering"))
        port = across(attachment, gateway);
    else if (attachment_is_remote(attachment))
        port = thing_port(STOP_TUNNEL, attachment, cable);
    else if (firewall && firewall->kind == AWS_FIREWALL && nics_of(firewall).count)
        port = nic_port(STOP_STATELESS, nics_of(firewall).items[0], 0);
    else if (!attachment_is(attachment, "vpc"))
        port = unseen_port(estate,
                           estate_words(estate, "attachments of the type of %s are not modelled",
                                        thing_name(attachment)));
    return perhaps(estate, port, attachment->doubt);
}

static void follow_route(const struct spot *spot, uint32_t exit, struct move *move)
{
    for (const struct route *route = routing_at(spot)->exits.items[exit]; route;
         route = route->also) {
        if (route->kind == ROUTE_UNSEEN)
            move_to(move, unseen_port(estate_at(spot), route->doubt));
        else if (route->kind == ROUTE_TO_TARGET)
            move_to(move, out_port(spot, route->target, route->cable));
    }
}

static void repair_route(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    const struct route *route = routing_at(spot)->exits.items[exit];
    const struct nic *nic = destination_of(spot, repairs);
    struct thing *gateway = thing_get(spot->port.object, AWS_PARENT);
    uint32_t cost = !route || route->kind == ROUTE_BLACKHOLE ? COST_EDIT : COST_REROUTE;
    link_vec attachments = gateway ? transit_attachments(gateway) : (link_vec){0};
    VEC_EACH (link, &attachments) {
        struct thing *attachment = link->thing;
        bool is_vpc = attachment_is(attachment, "vpc");
        bool could_lead =
            !is_vpc ? !nic || attachment_is(attachment, "peering")
            : nic   ? vpc_around(attachment) == nic->subnet->vpc
                    : vpc_gateways(vpc_around(attachment), AWS_INTERNET_GATEWAY).count > 0;
        if (could_lead && (!route || route->target != attachment))
            repair_to(repairs, cost + !is_vpc, out_port(spot, attachment, NULL))->data = attachment;
    }
    const struct subnet *subnet = spot->port.detail;
    repair_by_leap(spot, repairs, cost + COST_FIXED, subnet ? subnet->vpc : NULL);
}

static void explain_table(const struct step *step, struct account *account)
{
    const struct route *route = step->rule ? step->rule->data : NULL;
    const struct thing *gateway = thing_get(step->spot.port.object, AWS_PARENT);
    account_for(step, account, "tgw-route-table", step->spot.port.object);
    account->node = gateway ? thing_name(gateway) : NULL;
    if (route)
        explain_route(step, account, route);
    if (step->next && !step->repair)
        return;
    const char *addresses = step_addresses(step, FIELD_IP_DST);
    const struct thing *target = step->repair ? step->repair->data : NULL;
    if (!route)
        account_says(step, account, "no route to %s", addresses);
    account_blocks(step, account,
                   !route                           ? "TGW_RTB_NO_ROUTE_TO_TGW_ATTACHMENT"
                   : route->kind == ROUTE_BLACKHOLE ? "TGW_RTB_BAD_STATE_ROUTE"
                                                    : "TGW_RTB_MORE_SPECIFIC_ROUTE",
                   "route %s to %s", addresses,
                   target ? thing_name(target) : "an attachment that leads there");
}

static bool route_crosses(const struct spot *spot, const struct thing *thing)
{
    return thing == thing_get(spot->port.object, AWS_PARENT);
}

const struct stop transit_route_stop = {describe_route, follow_route, repair_route, explain_table,
                                        route_crosses};

/* TRANSIT_OUT: into a VPC, by the attachment's subnet in the same zone, or else by any. In
 * appliance mode it is any, but the same for the reply: TRANSIT_PIN remembers it, with the subnet
 * as its detail, and a reply tries each in turn, with the next one's index as the number. */

static const void *pin_of(const struct spot *spot, const struct subnet *subnet)
{
    return estate_memo(estate_at(spot), pin_of, spot->port.object, subnet);
}

static void describe_out(const struct spot *spot, struct stage *stage)
{
    stage->site = spot->port.object;
    stage->back = thing_port(STOP_TRANSIT_IN, spot->port.object, NULL);
}

static void pick_any(const struct spot *spot, struct move *move, bool pins)
{
    struct thing *attachment = object_at(spot);
    link_vec subnets = attachment_subnets(attachment);
    VEC_EACH (link, &subnets) {
        struct subnet *subnet = subnet_of(link->thing);
        move_to(move, pins ? thing_port(STOP_TRANSIT_PIN, attachment, subnet)
                           : subnet_port(STOP_LEAVE, subnet));
        move->doubt = first_doubt(move->doubt, link->doubt);
    }
    if (move->doubt && subnets.count)
        move->kind = MOVE_EITHER;
}

static void mark_groups(const struct spot *spot, struct move *move)
{
    const struct owner *owner = spot->src_owner;
    if (!owner || !owner->groups)
        return;
    struct owner marked = *owner;
    marked.by_transit = true;
    move_set_owner(move, FIELD_IP_SRC, owner_of(estate_at(spot), marked));
}

static void follow_out(const struct spot *spot, uint32_t exit, struct move *move)
{
    (void)exit;
    struct thing *attachment = object_at(spot);
    const struct subnet *from = spot->port.detail;
    link_vec subnets = attachment_subnets(attachment);
    if (is_pending(attachment) || !subnets.count)
        return;
    if (groups_doubt(attachment) && !spot->reply) {
        move_to(move, unseen_port(attachment->estate, groups_doubt(attachment)));
        return;
    }
    if (keeps_groups(attachment))
        mark_groups(spot, move);
    else
        move_forget_groups(spot, move);
    if (thing_truth(attachment, AWS_APPLIANCE_MODE, false, &move->doubt)) {
        if (spot->reply)
            move_to(move, port_at(attachment->estate, STOP_TRANSIT_PIN, attachment,
                                  subnet_of(subnets.items[0].thing), 1));
        else
            pick_any(spot, move, true);
        return;
    }
    VEC_EACH (link, &subnets) {
        const char *doubt = first_doubt(move->doubt, link->doubt);
        if (from && subnets_share_zone(from, subnet_of(link->thing), &doubt) && !doubt) {
            move_to(move, subnet_port(STOP_LEAVE, subnet_of(link->thing)));
            return;
        }
        move->doubt = subnets.count > 1 ? doubt : NULL;
    }
    pick_any(spot, move, false);
}

static void explain_out(const struct step *step, struct account *account)
{
    struct thing *attachment = object_at(&step->spot);
    account_for(step, account, attachment_kind, attachment);
    account_says(step, account, step->next ? "into %s" : "does not lead into %s yet",
                 thing_name(vpc_around(attachment)->thing));
    if (!step->next)
        account_blocks(step, account, "BAD_STATE_ATTACHMENT", "accept it, and give it a subnet");
}

const struct stop transit_out_stop = {describe_out, follow_out, .explain = explain_out};

static void describe_pin(const struct spot *spot, struct stage *stage)
{
    if (spot->reply)
        stage->tracker = pin_of(spot, spot->port.detail);
}

static void follow_pin(const struct spot *spot, uint32_t exit, struct move *move)
{
    link_vec subnets = attachment_subnets(object_at(spot));
    uint32_t next = spot->port.number;
    if (!spot->reply)
        move_remember(move, pin_of(spot, spot->port.detail));
    if (!spot->reply || exit)
        move_to(move, subnet_port(STOP_LEAVE, spot->port.detail));
    else if (next < subnets.count)
        move_to(move, port_at(estate_at(spot), STOP_TRANSIT_PIN, spot->port.object,
                              subnet_of(subnets.items[next].thing), next + 1));
    else
        pick_any(spot, move, false);
}

const struct stop transit_pin_stop = {describe_pin, follow_pin};
