/* The estate as a map. Ids are the names that hops have. */
#include "network/aws/naming/endpoints.h"

#include "network/aws/forwarding/transit.h"
#include "result/network.h"

#include <string.h>

struct drawing {
    struct estate *estate;
    struct results *results;
    struct arena *arena;
    GHashTable *ids;
};

static struct place place_of(const struct drawing *drawing, span at)
{
    return results_place(drawing->results, drawing->estate->index->model->reading->diags->sources,
                         at);
}

static const char *id_of(const struct drawing *drawing, const struct thing *thing)
{
    return thing && thing->record ? arena_strdup(drawing->arena, thing_name(thing)) : NULL;
}

/* Returns NULL if the id is taken. The node moves when the next is added. */
static struct map_node *add_node(struct drawing *drawing, struct map_node node)
{
    if (!g_hash_table_add(drawing->ids, (void *)node.id))
        return NULL;
    vec_push(drawing->arena, &drawing->results->map->nodes, node);
    return &vec_last(&drawing->results->map->nodes);
}

static struct map_node *add_thing(struct drawing *drawing, const struct thing *thing,
                                  const char *parent)
{
    const char *id = id_of(drawing, thing), *label = NULL;
    EACH_ITEM (each, thing_is_dumped(thing) ? thing : NULL, AWS_TAG)
        if (each.item.text && g_str_has_prefix(each.item.text, "Name=") &&
            each.item.text[strlen("Name=")])
            label = arena_strdup(drawing->arena, strchr(each.item.text, '=') + 1);
    return add_node(drawing,
                    (struct map_node){id, label ? label : id,
                                      arena_strdup(drawing->arena, thing_kind_name(thing)), parent,
                                      .source = place_of(drawing, thing_span(thing))});
}

static void add_link(struct drawing *drawing, const char *from, const char *to,
                     const struct thing *thing)
{
    if (from && to)
        vec_push(drawing->arena, &drawing->results->map->links,
                 (struct map_link){from, to, .id = id_of(drawing, thing),
                                   .source = place_of(drawing, thing_span(thing))});
}

static void add_uses(struct drawing *drawing, struct map_node *node, const struct link *links,
                     uint64_t count)
{
    for (uint64_t i = 0; node && i < count; i++)
        if (links[i].thing->record)
            strings_add_once(drawing->arena, &node->uses, id_of(drawing, links[i].thing));
}

static const char *ranges_text(const struct drawing *drawing, const struct ranges *ranges)
{
    return ranges->blocks.count ? format_value(drawing->arena, FIELD_IP_DST, ranges->all) : NULL;
}

static void add_subnet(struct drawing *drawing, struct subnet *subnet)
{
    const char *parent = id_of(drawing, subnet->vpc->thing);
    if (subnet->zone && parent) {
        const char *zone = arena_printf(drawing->arena, "%s/%s", parent, subnet->zone);
        add_node(drawing, (struct map_node){zone, arena_strdup(drawing->arena, subnet->zone),
                                            "zone", parent});
        parent = zone;
    }
    struct map_node *node = add_thing(drawing, subnet->thing, parent);
    link_vec tables = subnet_settings(subnet, AWS_ROUTE_TABLE),
             acls = subnet_settings(subnet, AWS_ACL);
    add_uses(drawing, node, tables.items, tables.count);
    add_uses(drawing, node, acls.items, acls.count);
    if (node)
        node->detail = ranges_text(drawing, &subnet->ranges);
}

/* What has interfaces in several subnets is drawn once, in their VPC. */
static void add_owner(struct drawing *drawing, struct thing *owner)
{
    nic_vec nics = nics_of(owner);
    if (nics.count ? nics.items[0]->owner != owner || nics.items[0]->role == ROLE_PLUMBING
                   : host_is_outside(owner) && !is_listed_by_default(owner))
        return;
    const struct subnet *subnet = nics.count ? nics.items[0]->subnet : NULL;
    const struct thing *place = !subnet ? thing_get(owner, AWS_IN_VPC)
                                : nics.count > 1 || subnet->is_regional ? subnet->vpc->thing
                                                                        : subnet->thing;
    struct map_node *node = add_thing(drawing, owner, id_of(drawing, place));
    string_vec addresses = {0};
    VEC_EACH (nic, &nics) {
        if ((*nic)->groups)
            add_uses(drawing, node, (*nic)->groups->items, (*nic)->groups->count);
        EACH_IP (own, *nic)
            for (const struct ip *ip = own; ip; ip = ip->is_public ? NULL : ip->twin)
                if (!ip->is_unassigned || ip->is_public)
                    strings_add_once(drawing->arena, &addresses,
                                     ip->is_unassigned
                                         ? "public"
                                         : format_value(drawing->arena, FIELD_IP_DST, &ip->value));
    }
    if (node && addresses.count)
        node->detail = strings_join(drawing->arena, &addresses, ", ");
}

static const char *values_text(const struct drawing *drawing, const struct thing *rule,
                               const enum aws_key *keys)
{
    string_vec words = {0};
    for (; *keys != AWS_KEY_COUNT; keys++)
        EACH_ITEM (each, rule, *keys) {
            const struct thing *thing =
                each.item.text && *keys < AWS_NAME ? thing_of_item(rule, &each.item) : NULL;
            vec_push(drawing->arena, &words,
                     thing            ? thing_name(thing)
                     : each.item.text ? each.item.text
                                      : "(unknown)");
        }
    return strings_join(drawing->arena, &words, ", ");
}

static const char *rule_text(const struct drawing *drawing, const struct thing *rule)
{
    static const enum aws_key peers[] = {AWS_CIDR, AWS_LIST, AWS_PEER, AWS_KEY_COUNT};
    static const enum aws_key targets[] = {AWS_TARGET, AWS_KEY_COUNT};
    const char *peer = values_text(drawing, rule, peers), *doubt = NULL;
    if (rule->kind == AWS_ROUTE)
        return arena_printf(drawing->arena, "%s → %s", peer,
                            thing_has(rule, AWS_TARGET) ? values_text(drawing, rule, targets)
                                                        : "black hole");
    bool is_egress = thing_truth(rule, AWS_EGRESS, false, NULL);
    const char *action = thing_item(rule, AWS_ACTION).text;
    const char *start =
        rule->kind == AWS_GROUP_RULE
            ? ""
            : arena_printf(drawing->arena, "rule %d: %s ", thing_number(rule, AWS_NUMBER, 0, NULL),
                           action ? action : "(unknown)");
    return arena_printf(drawing->arena, "%s: %s%s %s %s", is_egress ? "outbound" : "inbound", start,
                        rule_service(drawing->arena, rule_match(rule, &doubt)),
                        is_egress ? "to" : "from", peer);
}

static void add_settings(struct drawing *drawing, enum aws_kind kind, enum aws_kind rule_kind,
                         const char *implicit)
{
    thing_vec settings = estate_all(drawing->estate, kind);
    VEC_EACH (setting, &settings) {
        struct map_node *node = add_thing(drawing, *setting, NULL);
        link_vec rules = thing_referrers(*setting, rule_kind, AWS_PARENT);
        if (!node)
            continue;
        node->is_setting = true;
        if (implicit && thing_is_implicit(*setting))
            vec_push(drawing->arena, &node->rules, (struct map_rule){implicit});
        VEC_EACH (rule, &rules)
            vec_push(drawing->arena, &node->rules,
                     (struct map_rule){rule_text(drawing, rule->thing),
                                       place_of(drawing, thing_span(rule->thing))});
    }
}

static void add_gateway(struct drawing *drawing, struct thing *gateway)
{
    link_vec vpcs = gateway_vpcs(gateway);
    add_thing(drawing, gateway, vpcs.count ? id_of(drawing, vpcs.items[0].thing) : NULL);
    if (gateway->kind == AWS_VPN_GATEWAY)
        return;
    add_node(drawing, (struct map_node){"internet", "internet", "internet"});
    add_link(drawing, id_of(drawing, gateway), "internet", NULL);
}

static void draw_thing(struct drawing *drawing, struct thing *thing)
{
    struct map_node *node = NULL;
    switch (thing->kind) {
    case AWS_VPC:
        if ((node = add_thing(drawing, thing, NULL)))
            node->detail = ranges_text(drawing, &vpc_of(thing)->ranges);
        break;
    case AWS_SUBNET:
        add_subnet(drawing, subnet_of(thing));
        break;
    case AWS_INTERNET_GATEWAY:
    case AWS_EGRESS_GATEWAY:
    case AWS_VPN_GATEWAY:
        add_gateway(drawing, thing);
        break;
    case AWS_TRANSIT_GATEWAY: {
        link_vec tables = thing_referrers(thing, AWS_TRANSIT_TABLE, AWS_PARENT);
        add_uses(drawing, add_thing(drawing, thing, NULL), tables.items, tables.count);
        break;
    }
    case AWS_CONNECTION:
        add_thing(drawing, thing, NULL);
        add_link(drawing, id_of(drawing, thing_get(thing, AWS_PARENT)), id_of(drawing, thing),
                 NULL);
        break;
    case AWS_PEERING:
        add_link(drawing, id_of(drawing, thing_get(thing, AWS_IN_VPC)),
                 id_of(drawing, thing_get(thing, AWS_PEER)), thing);
        break;
    case AWS_TRANSIT_ATTACHMENT:
        add_link(drawing,
                 id_of(drawing, attachment_is(thing, "peering") ? peering_end(thing, 1)
                                                                : thing_get(thing, AWS_IN_VPC)),
                 id_of(drawing, transit_gateway_of(thing)), thing);
        break;
    default:
        add_owner(drawing, thing);
    }
}

void aws_draw(struct part *part, struct results *results)
{
    static const enum aws_kind drawn[] = {AWS_VPC,
                                          AWS_SUBNET,
                                          AWS_INTERNET_GATEWAY,
                                          AWS_EGRESS_GATEWAY,
                                          AWS_VPN_GATEWAY,
                                          AWS_TRANSIT_GATEWAY,
                                          AWS_CONNECTION,
                                          AWS_PEERING,
                                          AWS_TRANSIT_ATTACHMENT,
                                          AWS_HOST,
                                          AWS_BALANCER,
                                          AWS_NAT_GATEWAY,
                                          AWS_FIREWALL,
                                          AWS_ENDPOINT,
                                          AWS_INTERFACE,
                                          AWS_UNMODELLED};
    struct drawing drawing = {(struct estate *)part, results, results->arena,
                              g_hash_table_new(g_str_hash, g_str_equal)};
    for (size_t i = 0; i < G_N_ELEMENTS(drawn); i++) {
        thing_vec things = estate_all(drawing.estate, drawn[i]);
        VEC_EACH (thing, &things)
            draw_thing(&drawing, *thing);
    }
    add_settings(&drawing, AWS_GROUP, AWS_GROUP_RULE,
                 "inbound: all traffic from its members; outbound: all traffic");
    add_settings(&drawing, AWS_ACL, AWS_ACL_RULE, "rule 100: allow all traffic, both ways");
    add_settings(&drawing, AWS_ROUTE_TABLE, AWS_ROUTE, NULL);
    add_settings(&drawing, AWS_TRANSIT_TABLE, AWS_ROUTE, NULL);
    g_hash_table_unref(drawing.ids);
}
