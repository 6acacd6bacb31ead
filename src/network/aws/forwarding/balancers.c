/* Load balancers: ADMIT -> LISTEN -> SERVE, where the packet has arrived, -> RELAY to each target
 * -> SEND. The second leg is a NAT of the first, so that one reply runs back through both. */
#include "network/aws/forwarding/targets.h"

static const char kind[] = "load-balancer";

/* RELAY: the case in which a target group that may keep the client's address does not. */
enum { HIDES_CLIENT = 16 };

static bool is_classic(const struct nic *nic)
{
    return thing_says(nic->owner, AWS_TYPE, "classic");
}

/* LISTEN: with BY_UNSEEN_ROUTES, the detail is the doubt about them. */

static void describe_listen(const struct spot *spot, struct stage *stage)
{
    const struct nic *nic = spot->port.object;
    stage->table = listeners_table(nic->owner);
}

static bool calls_itself(const struct spot *spot)
{
    const struct nic *nic = spot->port.object;
    const struct owner *sender = spot->src_owner;
    return sender && sender->thing == nic->owner;
}

static void follow_listen(const struct spot *spot, uint32_t exit, struct move *move)
{
    struct estate *estate = estate_at(spot);
    const struct nic *nic = spot->port.object;
    if (exit == EXIT_DROP || calls_itself(spot))
        return;
    move_to(move, port_at(estate, STOP_SERVE, nic, listener_at(nic->owner, exit),
                          spot->port.number & BY_PRIVATE_LINK));
    if (spot->port.number & BY_UNSEEN_ROUTES) {
        move_to(move, unknown_port(estate, spot->port.detail));
        move->kind = MOVE_EITHER;
        move->doubt = spot->port.detail;
    }
}

static void repair_listen(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    const struct nic *nic = spot->port.object;
    if (exit != EXIT_DROP || calls_itself(spot))
        return;
    repair_to(repairs, COST_EDIT, nic_port(STOP_SERVE, nic, 0));
    /* Or one that forwards as a listener on another port does. */
    const struct table *listeners = listeners_table(nic->owner);
    for (const struct rule *rule = listeners->rules; rule != listeners->rules + listeners->count;
         rule++)
        repair_to(repairs, COST_EDIT,
                  port_at(estate_at(spot), STOP_SERVE, nic, listener_at(nic->owner, rule->exit),
                          spot->port.number & BY_PRIVATE_LINK))
            ->data = rule;
}

static void explain_listen(const struct step *step, struct account *account)
{
    const struct nic *nic = step->spot.port.object;
    account_for(step, account, kind, nic->owner);
    if (calls_itself(&step->spot)) {
        account_says(step, account, "does not call itself");
        account_blocks(step, account, "TARGET_ADDRESS_RESTRICTION", NULL);
    } else if (step->exit == EXIT_DROP) {
        const struct rule *like = step->repair ? step->repair->data : NULL;
        account_says(step, account, "no listener for %s", step_service(step));
        account_blocks(
            step, account, is_classic(nic) ? "ELB_LISTENERS_MISMATCH" : "ELBV2_LISTENERS_MISMATCH",
            "add a listener for %s%s%s", step_service(step), like ? ", like that for " : "",
            like ? rule_service(step->arena, like->match) : "");
    } else if (step->rule) {
        account_says(step, account, "listens on %s", rule_service(step->arena, step->rule->match));
        account_cite(step, account, step->rule->data);
        account_detail(step, account, "listener-port",
                       thing_item(step->rule->data, AWS_FROM_PORT).text);
    }
}

const struct stop listen_stop = {describe_listen, follow_listen, repair_listen, explain_listen};

/* SERVE: the detail is the listener; NULL for one that a fix adds. */

static void describe_serve(const struct spot *spot, struct stage *stage)
{
    const struct nic *nic = spot->port.object;
    stage->site = nic;
    stage->back = subnet_port(STOP_LEAVE, nic->subnet);
    stage->relays = true;
}

static struct port relay_port(const struct spot *spot, const struct target *target)
{
    struct estate *estate = estate_at(spot);
    struct port ports[] = {
        port_at(estate, STOP_RELAY, spot->port.object, target, spot->port.number),
        port_at(estate, STOP_RELAY, spot->port.object, target, spot->port.number | HIDES_CLIENT)};
    port_vec ways = {ports, target->keeps_client && target->keeps_doubt ? 2 : 1};
    return perhaps(estate, either_port(estate, ways, target->keeps_doubt), target->doubt);
}

static void follow_serve(const struct spot *spot, uint32_t exit, struct move *move)
{
    (void)exit;
    struct estate *estate = estate_at(spot);
    const struct listener *listener = spot->port.detail;
    move->kind = listener && (listener->targets.count || listener->hidden) ? MOVE_COPY : MOVE_END;
    if (!listener)
        return;
    VEC_EACH (target, &listener->targets)
        move_to(move, target->clients ? port_at(estate, STOP_CHOOSE, spot->port.object, target,
                                                spot->port.number)
                                      : relay_port(spot, target));
    if (listener->hidden)
        move_to(move, unknown_port(estate, listener->hidden));
}

const struct stop serve_stop = {describe_serve, follow_serve};

/* CHOOSE: the listener's rules send only some clients to the target, which is the detail. */

static void describe_choose(const struct spot *spot, struct stage *stage)
{
    const struct target *target = spot->port.detail;
    stage->table = target->clients;
}

static void follow_choose(const struct spot *spot, uint32_t exit, struct move *move)
{
    if (exit == EXIT_PASS)
        move_to(move, relay_port(spot, spot->port.detail));
}

static void repair_choose(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    if (exit == EXIT_DROP)
        repair_to(repairs, COST_EDIT, relay_port(spot, spot->port.detail));
}

static void explain_choose(const struct step *step, struct account *account)
{
    const struct target *target = step->spot.port.detail;
    if (!step->rule)
        return;
    const char *group = thing_name(target->group);
    account_for(step, account, kind, step->rule->data);
    if (step->exit == EXIT_PASS) {
        account_says(step, account, "is for this client's address");
        return;
    }
    const char *client = step_addresses(step, FIELD_IP_SRC);
    account_says(step, account, "its source-ip condition keeps %s from %s", client, group);
    account_blocks(step, account, "ELBV2_LISTENER_REQUIRES_TG_ACCEPT",
                   "before it, forward %s to %s", client, group);
}

const struct stop choose_stop = {describe_choose, follow_choose, repair_choose, explain_choose};

/* RELAY: the detail is the target. */

enum { EXIT_OTHER_FAMILY = EXIT_PASS + 1 };
enum fault { NO_FAULT, FAULT_ZONE_OFF, FAULT_NOT_CROSS_ZONE };

static bool keeps_client(const struct spot *spot, uint32_t exit)
{
    const struct target *target = spot->port.detail;
    return target->keeps_client && exit != EXIT_OTHER_FAMILY &&
           !(spot->port.number & (BY_PRIVATE_LINK | HIDES_CLIENT));
}

static enum fault zone_fault(const struct spot *spot, const char **doubt)
{
    const struct nic *nic = spot->port.object;
    const struct target *target = spot->port.detail;
    const struct subnet *place = target->ip ? target->ip->nic->subnet : NULL;
    if (!place || (place->vpc != nic->subnet->vpc && place->thing->record))
        return NO_FAULT;
    const char *elsewhere = NULL;
    bool is_near = subnets_share_zone(nic->subnet, place, &elsewhere);
    if (is_near && (!elsewhere || !target->crosses_zones)) {
        *doubt = first_doubt(*doubt, elsewhere);
        return NO_FAULT;
    }
    nic_vec nics = nics_of(nic->owner);
    const char *unsure = NULL;
    bool is_enabled = false;
    VEC_EACH (own, &nics) {
        const char *perhaps = (*own)->doubt;
        if (subnets_share_zone((*own)->subnet, place, &perhaps) && (!is_enabled || !perhaps)) {
            is_enabled = true;
            unsure = perhaps;
        }
    }
    *doubt = first_doubt(*doubt, first_doubt(unsure, target->crosses_doubt));
    return !is_enabled ? FAULT_ZONE_OFF : target->crosses_zones ? NO_FAULT : FAULT_NOT_CROSS_ZONE;
}

static void describe_relay(const struct spot *spot, struct stage *stage)
{
    struct estate *estate = estate_at(spot);
    const struct target *target = spot->port.detail;
    const struct owner *sender = spot->src_owner;
    const struct ip *sender_ip = sender ? sender->ip : NULL;
    rule_vec rules = {0};
    add_rule(
        estate, &rules,
        (struct rule){match_of(estate, FIELD_IP_DST,
                               family_of(estate, target->address->family == FAMILY_V4 ? FAMILY_V6
                                                                                      : FAMILY_V4)),
                      EXIT_OTHER_FAMILY});
    /* A target that is handed its own packet, from its own address, throws it away. */
    if (keeps_client(spot, EXIT_PASS) && target->ip &&
        (sender_ip ? sender_ip == target->ip : !target->ip->is_unassigned))
        add_rule(estate, &rules,
                 (struct rule){match_of(estate, FIELD_IP_SRC, sender_ip ? NULL : target->address),
                               EXIT_DROP});
    stage->table = table_of(estate, rules, EXIT_PASS);
}

static void relay(const struct spot *spot, struct move *move, bool keeps, const char *doubt)
{
    const struct nic *nic = spot->port.object;
    const struct target *target = spot->port.detail;
    const struct ip *own = nic_ip(nic, target->address->family);
    if (!own) {
        move_to(move,
                unknown_port(estate_at(spot),
                             estate_words(estate_at(spot), "%s has no address of the family of %s",
                                          nic_name(nic), thing_name(target->group))));
        return;
    }
    if (keeps && target->is_remote) {
        move_to(move,
                unknown_port(
                    estate_at(spot),
                    estate_words(estate_at(spot),
                                 "%s keeps the client's address for a target outside its VPC, "
                                 "which AWS does not promise to work; turn off preserve_client_ip",
                                 thing_name(target->group))));
        return;
    }
    if (target->ip)
        move_set_ip(move, FIELD_IP_DST, target->ip, true);
    else
        move_act(move, (struct action){ACTION_SET, FIELD_IP_DST, target->address, .undone = true});
    move_translate(move);
    if (target->port)
        move_act(move, (struct action){ACTION_SET, FIELD_DST_PORT, target->port, .undone = true});
    if (keeps)
        move_set_owner(move, FIELD_IP_SRC, owner_via(spot->src_owner, nic, nic->groups));
    else
        move_masquerade(move, own);
    move_remember(move, nic);
    move->assumption = "load balancers' targets are healthy";
    move_to(move, perhaps(estate_at(spot), send_port(nic), doubt));
}

static void follow_relay(const struct spot *spot, uint32_t exit, struct move *move)
{
    const char *doubt = NULL;
    if (exit != EXIT_DROP && !zone_fault(spot, &doubt))
        relay(spot, move, keeps_client(spot, exit), doubt);
}

static void repair_relay(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    const char *doubt = NULL;
    if (exit == EXIT_DROP || zone_fault(spot, &doubt))
        relay(spot, &repairs_add(repairs, COST_EDIT + 1)->move,
              exit == EXIT_PASS && keeps_client(spot, exit), NULL);
}

static void explain_relay(const struct step *step, struct account *account)
{
    const struct nic *nic = step->spot.port.object;
    const struct target *target = step->spot.port.detail;
    const char *doubt = NULL;
    enum fault fault = zone_fault(&step->spot, &doubt);
    const char *name = target->ip ? nic_name(target->ip->nic)
                                  : format_value(step->arena, FIELD_IP_DST, target->address);
    const char *port =
        target->port ? format_value(step->arena, FIELD_DST_PORT, target->port) : NULL;
    account_for(step, account, kind, nic->owner);
    account_cite(step, account, target->source);
    account_detail(step, account, "target-group", thing_name(target->group));
    account_detail(step, account, "target-port", port);
    if (step->exit == EXIT_DROP) {
        account_says(step, account,
                     "keeps the client's address, so %s cannot call itself through it", name);
        account_blocks(step, account, "ELBV2_SOURCE_ADDRESS_PRESERVATION",
                       "turn off preserve_client_ip on %s", thing_name(target->group));
    } else if (fault == FAULT_ZONE_OFF) {
        account_says(step, account, "has no subnet in the zone of %s", name);
        account_blocks(step, account, "ELB_INSTALLED_AZ_RESTRICTION", "give it one");
    } else if (fault) {
        account_says(step, account, "does not cross zones, and %s is in another", name);
        account_blocks(step, account, "ELB_NOT_CROSSZONE", "turn cross-zone load balancing on");
    } else {
        account_says(step, account, "forwards to %s%s%s, from %s address", name,
                     port ? ", port " : "", port ? port : "",
                     keeps_client(&step->spot, step->exit) ? "the client's" : "its own");
    }
}

static bool relay_crosses(const struct spot *spot, const struct thing *thing)
{
    const struct target *target = spot->port.detail;
    return thing == target->group;
}

const struct stop relay_stop = {describe_relay, follow_relay, repair_relay, explain_relay,
                                relay_crosses};
