/* NAT gateways, which TRACK serves for replies. */
#include "network/aws/forwarding/stop.h"

#include <string.h>

/* NAT_ZONE: a regional NAT gateway may cover only some zones. The detail is the sender's subnet. */

static bool covers_zone(const struct spot *spot, const char **doubt)
{
    const struct thing *gateway = spot->port.object;
    const struct subnet *subnet = spot->port.detail;
    if (!thing_has(gateway, AWS_ZONE) && !thing_has(gateway, AWS_ZONE_ID))
        return true;
    const char *unsure = NULL;
    for (enum aws_key key = AWS_ZONE; key <= AWS_ZONE_ID; key++)
        EACH_ITEM (each, gateway, key) {
            const char *own = key == AWS_ZONE ? subnet->zone : subnet->zone_id;
            if (!each.item.doubt && each.item.text == own)
                return true;
            unsure =
                first_doubt(unsure, first_doubt(each.item.doubt, own ? NULL : zone_doubt(subnet)));
        }
    *doubt = unsure;
    return unsure != NULL;
}

static struct port regional_port(const struct spot *spot)
{
    return nic_port(STOP_RECEIVE, nics_of(object_at(spot)).items[0], 0);
}

static void follow_zone(const struct spot *spot, uint32_t exit, struct move *move)
{
    (void)exit;
    const char *doubt = NULL;
    if (covers_zone(spot, &doubt))
        move_to(move, perhaps(estate_at(spot), regional_port(spot), doubt));
}

static void repair_zone(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    (void)exit;
    const char *doubt = NULL;
    if (!covers_zone(spot, &doubt))
        repair_to(repairs, COST_EDIT, regional_port(spot));
}

static void explain_zone(const struct step *step, struct account *account)
{
    const struct subnet *subnet = step->spot.port.detail;
    if (step->next && !step->repair)
        return;
    account_for(step, account, "nat-gateway", step->spot.port.object);
    account_says(step, account, "does not cover the zone of %s", thing_name(subnet->thing));
    account_blocks(step, account, "REGIONAL_NGW_ROUTE_AZ_RESTRICTION",
                   "give it an address in that zone");
}

const struct stop nat_zone_stop = {NULL, follow_zone, repair_zone, explain_zone};

/* NAT64 */

static const char nat64_prefix[] = "64:ff9b::/96";

static bool is_routed_ipv6(struct thing *gateway)
{
    link_vec routes = thing_referrers(gateway, AWS_ROUTE, AWS_TARGET);
    VEC_EACH (route, &routes)
        EACH_ITEM (each, route->thing, AWS_CIDR)
            if (each.item.text && strchr(each.item.text, ':'))
                return true;
    return false;
}

static bool has_nat64(struct estate *estate)
{
    void **memo = estate_memo(estate, has_nat64, NULL, NULL);
    if (!*memo) {
        bool *found = *memo = ARENA_NEW(estate->arena, bool);
        thing_vec gateways = estate_all(estate, AWS_NAT_GATEWAY);
        VEC_EACH (gateway, &gateways)
            *found |= is_routed_ipv6(*gateway);
    }
    return *(bool *)*memo;
}

static struct value embedded(struct estate *estate, const struct value *range)
{
    u128 base = estate_block(estate, nat64_prefix)->low;
    return (struct value){
        .low = base + range->low, .high = base + range->high, .family = FAMILY_V6};
}

/* The IPv4 part of the public addresses, as it is or within the prefix. */
static const struct value *public_ipv4(struct estate *estate, bool is_embedded)
{
    void **memo = estate_memo(estate, public_ipv4, is_embedded ? estate : NULL, NULL);
    if (!*memo) {
        VEC(struct value) ranges = {0};
        VEC_EACH (range, estate->public_addresses)
            if (range->family == FAMILY_V4)
                vec_push(estate->arena, &ranges, is_embedded ? embedded(estate, range) : *range);
        *memo = (void *)value_any_of(estate->arena, ranges.items, ranges.count);
    }
    return *memo;
}

const struct value *nat64_addresses(struct estate *estate, const struct value *addresses)
{
    if (!has_nat64(estate))
        return NULL;
    return addresses ? value_keep(estate->arena, embedded(estate, addresses))
                     : public_ipv4(estate, true);
}

/* NAT: a request that a route has brought to a NAT gateway. The detail is the address that the
 * gateway has picked, if it has several. */

enum { EXIT_TRANSLATED = 1, EXIT_NAT64_PUBLIC, EXIT_NAT64_PRIVATE, EXIT_NAT64_ICMP, EXIT_IPV6 };

static struct table *nat_table(struct estate *estate)
{
    const struct value *prefix = estate_block(estate, nat64_prefix);
    const struct {
        const struct value *addresses;
        const char *protocols;
        uint32_t exit;
    } rows[] = {
        {public_ipv4(estate, true), "6 17", EXIT_NAT64_PUBLIC},
        {prefix, "6 17", EXIT_NAT64_PRIVATE},
        {prefix, "58", EXIT_NAT64_ICMP},
        {family_of(estate, FAMILY_V6), "0-255", EXIT_IPV6},
        {NULL, "1 6 17", EXIT_TRANSLATED},
    };
    rule_vec rules = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        add_rule(estate, &rules,
                 (struct rule){match_with(estate->arena,
                                          match_of(estate, FIELD_IP_DST, rows[i].addresses),
                                          FIELD_PROTOCOL,
                                          values_of(estate, FIELD_PROTOCOL, rows[i].protocols)),
                               rows[i].exit});
    return table_of(estate, rules, EXIT_DROP);
}

static void describe_nat(const struct spot *spot, struct stage *stage)
{
    void **memo = estate_memo(estate_at(spot), nat_table, NULL, NULL);
    if (!*memo)
        *memo = nat_table(estate_at(spot));
    stage->table = *memo;
}

static void translate(const struct spot *spot, struct move *move)
{
    const struct nic *nic = spot->port.object;
    const struct ip *ip = spot->port.detail ? spot->port.detail : nic_ip(nic, FAMILY_V4);
    if (!ip)
        return;
    move_masquerade(move, ip);
    move_remember(move, nic);
    move_to(move, subnet_port(STOP_LEAVE, nic->subnet));
}

/* A packet set cannot follow the last 32 bits of an address into another, so unless the owner tells
 * which they are, the rest of the path has to hold for every public address. */
static void follow_nat64(const struct spot *spot, uint32_t exit, struct move *move)
{
    struct estate *estate = estate_at(spot);
    const struct owner *owner = spot->dst_owner;
    if (exit == EXIT_NAT64_ICMP || (exit == EXIT_NAT64_PRIVATE && !owner_is(owner, OWNER_NAT64))) {
        move_to(move, unknown_port(estate, exit == EXIT_NAT64_ICMP
                                               ? "NAT64 of ICMP is not modelled"
                                               : "NAT64 to a private address is followed only to "
                                                 "an interface; ask for it by name"));
        return;
    }
    if (owner_is(owner, OWNER_NAT64))
        move_set_ip(move, FIELD_IP_DST, owner->behind, true);
    else
        move_act(move,
                 (struct action){ACTION_SET_UNASSIGNED, FIELD_IP_DST, public_ipv4(estate, false),
                                 owner_of(estate, (struct owner){OWNER_INTERNET}), true,
                                 "past NAT64, it depends on which public IPv4 address is called"});
    move_translate(move);
    translate(spot, move);
}

static bool has_yet_to_pick(const struct spot *spot, uint32_t exit)
{
    const struct nic *nic = spot->port.object;
    return exit != EXIT_DROP && exit != EXIT_IPV6 && !spot->port.detail && nic->ips &&
           nic->ips->next;
}

static void follow_nat(const struct spot *spot, uint32_t exit, struct move *move)
{
    const struct nic *nic = spot->port.object;
    if (has_yet_to_pick(spot, exit)) {
        EACH_IP (ip, nic)
            move_to(move, port_at(estate_at(spot), STOP_NAT, nic, ip, 0));
    } else if (exit == EXIT_TRANSLATED) {
        translate(spot, move);
    } else if (exit != EXIT_DROP && exit != EXIT_IPV6) {
        follow_nat64(spot, exit, move);
    }
}

static void repair_nat(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    const struct nic *nic = spot->port.object;
    if (exit == EXIT_DROP)
        translate(spot, &repairs_add(repairs, COST_FIXED)->move);
    else if (exit == EXIT_IPV6)
        repair_by_leap(spot, repairs, COST_FIXED, nic->subnet->vpc);
}

static void explain_nat(const struct step *step, struct account *account)
{
    const struct nic *nic = step->spot.port.object;
    if (has_yet_to_pick(&step->spot, step->exit))
        return;
    account_for(step, account, "nat-gateway", nic->owner);
    if (step->exit != EXIT_DROP && step->exit != EXIT_IPV6) {
        account_says(step, account, "gives the packet its own source address%s",
                     step->exit == EXIT_TRANSLATED ? "" : ", and turns it into IPv4");
        return;
    }
    account_says(step, account, "carries only TCP, UDP and ICMP, over IPv4 or to 64:ff9b::/96");
    account_blocks(step, account, "PROTOCOL_RESTRICTION", NULL);
}

const struct stop nat_stop = {describe_nat, follow_nat, repair_nat, explain_nat};
