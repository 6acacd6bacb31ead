#include "network/aws/forwarding/crowds.h"

#include "network/aws/forwarding/targets.h"

/* The members in one subnet; or, with none, the public addresses. */
struct quarter {
    const struct subnet *subnet;
    VEC(const struct owner *) owners;
    bool is_contested; /* a member elsewhere may have one of its addresses */
};

struct aws_crowd {
    VEC(struct quarter *) quarters;
    GHashTable *nics, *by_subnet;
    /* By address field. Each rule has an exit of its own, from 1, and a quarter as its data. */
    const struct table *tables[2];
    bool is_public;
};

static const char any_member[] = "it depends on which of many hosts is meant";

static bool vpc_is_placed(const struct vpc *vpc)
{
    return vpc && vpc->thing->record && !vpc->ranges.doubt;
}

static bool subnet_is_placed(const struct subnet *subnet)
{
    return subnet->thing->record && !subnet->ranges.doubt && vpc_is_placed(subnet->vpc);
}

bool ip_blurs(const struct ip *ip)
{
    if (ip->is_public)
        return true;
    const struct subnet *subnet = ip->nic->subnet;
    return subnet_is_placed(subnet) && ranges_cover(&subnet->ranges, &ip->value);
}

static int compare_rules(const void *a, const void *b)
{
    return value_compare(((const struct rule *)a)->match.terms->value,
                         ((const struct rule *)b)->match.terms->value);
}

static const struct table *quarters_table(struct estate *estate, const struct aws_crowd *crowd,
                                          enum field field)
{
    rule_vec rules = {0};
    VEC_EACH (quarter, &crowd->quarters)
        VEC_EACH (block, &(*quarter)->subnet->ranges.blocks)
            add_rule(estate, &rules,
                     (struct rule){match_of(estate, field, &block->value), .data = *quarter});
    vec_sort(&rules, compare_rules);
    struct rule *widest = NULL;
    VEC_EACH (rule, &rules) {
        rule->exit = (uint32_t)(rule - rules.items) + 1;
        if (!widest || !blocks_overlap(widest->match.terms->value, rule->match.terms->value)) {
            widest = rule;
            continue;
        }
        rule->doubt = widest->doubt = any_member;
        ((struct quarter *)rule->data)->is_contested = true;
        ((struct quarter *)widest->data)->is_contested = true;
    }
    return table_of(estate, rules, EXIT_DROP);
}

static void enrol(struct estate *estate, struct aws_crowd *crowd, const struct ip *ip,
                  const struct owner *owner)
{
    const struct subnet *subnet = ip->is_public ? NULL : ip->nic->subnet;
    struct quarter *quarter = g_hash_table_lookup(crowd->by_subnet, subnet);
    if (!quarter) {
        quarter = arena_copy(estate->arena, &(struct quarter){subnet}, sizeof *quarter);
        g_hash_table_insert(crowd->by_subnet, (void *)subnet, quarter);
        vec_push(estate->arena, &crowd->quarters, quarter);
    }
    vec_push(estate->arena, &quarter->owners, owner);
    g_hash_table_add(crowd->nics, ip->nic);
}

/* An address that blurs is an interface's, whose value comes first in it. */
static const struct ip *ip_of(const struct address *address)
{
    return (const struct ip *)address->value;
}

static const struct groups *all_groups(struct estate *estate,
                                       const struct address *const *addresses, uint32_t count)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    link_vec links = {0};
    for (uint32_t i = 0; i < count; i++) {
        const struct groups *own = ip_of(addresses[i])->nic->groups;
        for (uint64_t j = 0; own && j < own->count; j++)
            if (g_hash_table_add(seen, own->items[j].thing))
                vec_push(NULL, &links, (struct link){own->items[j].thing});
    }
    struct groups *groups =
        arena_alloc(estate->arena, sizeof *groups + links.count * sizeof *links.items);
    VEC_EACH (link, &links)
        groups->items[groups->count++] = *link;
    vec_free(&links);
    return groups->count ? groups : NULL;
}

const void *crowd_owner(struct part *part, const struct address *const *addresses, uint32_t count)
{
    struct estate *estate = (struct estate *)part;
    struct aws_crowd *crowd = ARENA_NEW(estate->arena, struct aws_crowd);
    crowd->nics = table_by_pointer(estate->arena);
    crowd->by_subnet = table_by_pointer(estate->arena);
    crowd->is_public = addresses[0]->is_public;
    for (uint32_t i = 0; i < count; i++)
        enrol(estate, crowd, ip_of(addresses[i]), addresses[i]->owner);
    if (crowd->is_public)
        return owner_of(estate, (struct owner){.crowd = crowd});
    for (enum field field = 0; field_is_address(field); field++)
        crowd->tables[field] = quarters_table(estate, crowd, field);
    return owner_of(estate,
                    (struct owner){.crowd = crowd, .groups = all_groups(estate, addresses, count)});
}

const struct owner *stranger(struct estate *estate)
{
    static const struct aws_crowd nobody = {.is_public = true};
    return owner_of(estate, (struct owner){OWNER_INTERNET, .crowd = &nobody});
}

bool owner_is_private_crowd(const struct owner *owner)
{
    return owner_is_crowd(owner) && !owner->crowd->is_public;
}

static const struct owner *owner_at(const struct spot *spot, enum field field)
{
    return field == FIELD_IP_SRC ? spot->src_owner : spot->dst_owner;
}

/* The stops listed here have been read for what they ask of an owner's `ip`. With a crowd, a
 * request must go wherever a member's could, and a reply must also be lost wherever a member's
 * could. */
static bool goes_by_number(const struct spot *spot, enum field field, const struct aws_crowd *crowd)
{
    const void *object = spot->port.object;
    const char *doubt = NULL;
    bool is_source = field == FIELD_IP_SRC;
    switch ((enum stop_kind)spot->port.kind) {
    case STOP_NAME:
    case STOP_DROP:
    case STOP_UNKNOWN:
    case STOP_EITHER:
    case STOP_OUTSIDE:
    case STOP_ACL:
    case STOP_ROUTE:
    case STOP_ARRIVE:
    case STOP_TRACK:
    case STOP_FORWARD:
    case STOP_NAT_ZONE:
    case STOP_NAT:
    case STOP_REFUSE:
    case STOP_GATEWAY_OUT:
    case STOP_GATEWAY_EXIT:
    case STOP_TRANSIT_ZONE:
    case STOP_TRANSIT_IN:
    case STOP_TRANSIT_ROUTE:
    case STOP_TRANSIT_OUT:
    case STOP_TRANSIT_PIN:
    case STOP_STATELESS:
    case STOP_STATEFUL:
    case STOP_FLOW:
    case STOP_SERVE:
        return true;
    case STOP_SEND:
    case STOP_ADMIT:
    case STOP_LISTEN:
        return !spot->reply;
    case STOP_LEAVE:
        return is_source || subnet_is_placed(object);
    case STOP_LOCAL:
        return is_source || vpc_is_placed(object);
    case STOP_RECEIVE:
        return is_source || !g_hash_table_contains(crowd->nics, object);
    case STOP_PEERING:
        return vpc_is_placed(spot->port.detail) &&
               vpc_is_placed(peering_far_end(object_at(spot), spot->port.detail, &doubt));
    case STOP_RELAY:
        return !((const struct target *)spot->port.detail)->keeps_client;
    case STOP_DELIVER:
    case STOP_INTERNET:
    case STOP_GATEWAY_IN:
        return is_source;
    case STOP_GATEWAY_MAP:
        return !is_source;
    case STOP_PUBLIC_ACCESS:
        return crowd->is_public;
    default:
        return false;
    }
}

/* The field whose owner must be named here, or FIELD_COUNT. */
static enum field field_to_name(const struct spot *spot)
{
    for (enum field field = 0; field_is_address(field); field++) {
        const struct owner *owner = owner_at(spot, field);
        if (owner_is_crowd(owner) && owner->crowd->quarters.count &&
            !goes_by_number(spot, field, owner->crowd))
            return field;
    }
    return FIELD_COUNT;
}

/* Only the subnet's own members can be delivered to. */
static bool is_delivery(const struct spot *spot)
{
    return spot->port.kind == STOP_DELIVER && subnet_is_placed(spot->port.object);
}

static void describe_sorting(const struct spot *spot, struct stage *stage)
{
    enum field field = field_to_name(spot);
    if (!is_delivery(spot))
        stage->table = owner_at(spot, field)->crowd->tables[field];
}

static void follow_sorting(const struct spot *spot, uint32_t exit, struct move *move)
{
    struct estate *estate = estate_at(spot);
    enum field field = field_to_name(spot);
    const struct aws_crowd *crowd = owner_at(spot, field)->crowd;
    const struct quarter *quarter = is_delivery(spot)
                                        ? g_hash_table_lookup(crowd->by_subnet, spot->port.object)
                                    : crowd->is_public ? crowd->quarters.items[0]
                                    : exit             ? crowd->tables[field]->rules[exit - 1].data
                                                       : NULL;
    if (!quarter)
        return;
    const struct port *here = boxed(estate, spot->port);
    VEC_EACH (owner, &quarter->owners) {
        /* Delivery needs no name, and without one the replies of all members merge. */
        const struct nic *nic = is_delivery(spot) ? owner_nic(*owner) : NULL;
        move_to(move, nic ? perhaps(estate, addressed_port(nic, spot->reply), (*owner)->ip->doubt)
                          : port_at(estate, STOP_NAME, *owner, here, field));
    }
    if (quarter->is_contested)
        move_to(move, port_at(estate, STOP_DROP, NULL, NULL, 0));
    move->kind = MOVE_EITHER;
    move->doubt = any_member;
}

const struct stop *crowd_stop(const struct spot *spot)
{
    static const struct stop sorting_stop = {describe_sorting, follow_sorting};
    return field_to_name(spot) == FIELD_COUNT ? NULL : &sorting_stop;
}

/* NAME: the object is the member's owner, the detail the port to go on to, the number the field. */

static void follow_name(const struct spot *spot, uint32_t exit, struct move *move)
{
    (void)exit;
    const struct owner *blurred = owner_at(spot, spot->port.number), *member = spot->port.object;
    struct owner named = member ? *member : (struct owner){0};
    named.groups = blurred->groups ? named.groups : NULL;
    named.by_transit = named.groups && blurred->by_transit;
    move_set_owner(move, spot->port.number, owner_of(estate_at(spot), named));
    move_to(move, *(const struct port *)spot->port.detail);
}

const struct stop name_stop = {.follow = follow_name};
