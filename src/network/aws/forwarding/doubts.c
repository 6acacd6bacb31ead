/* Where the input runs out, and where AWS ends. */
#include "network/aws/forwarding/stop.h"

const struct stop drop_stop = {0};

/* The object is the doubt. */

struct port unknown_port(struct estate *estate, const char *doubt)
{
    return port_at(estate, STOP_UNKNOWN, doubt, NULL, 0);
}

static void follow_unknown(const struct spot *spot, uint32_t exit, struct move *move)
{
    (void)exit;
    move->kind = MOVE_UNKNOWN;
    move->doubt = spot->port.object;
}

const struct stop unknown_stop = {.follow = follow_unknown};

/* The object is the doubt, and the detail `number` ports. */

struct port either_port(struct estate *estate, port_vec ports, const char *doubt)
{
    if (ports.count <= 1)
        return ports.count ? ports.items[0] : port_at(estate, STOP_DROP, NULL, NULL, 0);
    return port_at(estate, STOP_EITHER, doubt ? doubt : "the input gives several answers",
                   estate_intern(estate, ports.items, ports.count * sizeof *ports.items),
                   ports.count);
}

struct port perhaps(struct estate *estate, struct port port, const char *doubt)
{
    struct port ports[] = {port, port_at(estate, STOP_DROP, NULL, NULL, 0)};
    return doubt ? either_port(estate, (port_vec){ports, 2, 2}, doubt) : port;
}

static void follow_either(const struct spot *spot, uint32_t exit, struct move *move)
{
    (void)exit;
    const struct port *ports = spot->port.detail;
    move->kind = MOVE_EITHER;
    move->doubt = spot->port.object;
    for (uint32_t i = 0; i < spot->port.number; i++)
        move_to(move, ports[i]);
}

const struct stop either_stop = {.follow = follow_either};

/* The object is the doubt. Whatever the routes are, a request for an interface has to pass its
 * groups, so an answer that they decide is still given. */

struct port unseen_port(struct estate *estate, const char *doubt)
{
    return port_at(estate, STOP_UNSEEN, doubt, NULL, 0);
}

static void add_ip(struct estate *estate, rule_vec *rules, GHashTable *seen, const struct ip *ip)
{
    if (ip->is_unassigned)
        return;
    const void *key = estate_intern(estate, &ip->value.low, sizeof ip->value.low);
    uint32_t exit = GPOINTER_TO_UINT(g_hash_table_lookup(seen, key));
    if (exit) {
        rules->items[exit - 1].data = NULL; /* VPCs overlap, so it could be for either */
        return;
    }
    add_rule(
        estate, rules,
        (struct rule){match_of(estate, FIELD_IP_DST, &ip->value), rules->count + 1, .data = ip});
    g_hash_table_insert(seen, (void *)key, GUINT_TO_POINTER(rules->count));
}

static const struct table *all_addresses(struct estate *estate)
{
    void **memo = estate_memo(estate, all_addresses, NULL, NULL);
    if (!*memo) {
        rule_vec rules = {0};
        GHashTable *seen = table_by_pointer(estate->arena);
        nic_vec nics = estate_nics(estate);
        VEC_EACH (nic, &nics)
            EACH_IP (ip, *nic) {
                add_ip(estate, &rules, seen, ip);
                if (ip->twin)
                    add_ip(estate, &rules, seen, ip->twin);
            }
        struct table *table = *memo = table_of(estate, rules, 0);
        table->longest_prefix = true;
    }
    return *memo;
}

static void describe_unseen(const struct spot *spot, struct stage *stage)
{
    if (!spot->reply && !spot->dst_owner)
        stage->table = all_addresses(estate_at(spot));
}

static void follow_unseen(const struct spot *spot, uint32_t exit, struct move *move)
{
    struct estate *estate = estate_at(spot);
    const struct owner *owner = spot->dst_owner;
    const struct ip *ip = exit    ? all_addresses(estate)->rules[exit - 1].data
                          : owner ? owner->ip
                                  : NULL;
    const char *forwards = NULL;
    if (ip && !spot->reply && ip->nic->role != ROLE_NAT && !nic_forwards(ip->nic, &forwards))
        move_to(move, port_at(estate, STOP_ADMIT, ip->nic, spot->port.object, BY_UNSEEN_ROUTES));
    else
        follow_unknown(spot, exit, move);
}

const struct stop unseen_stop = {describe_unseen, follow_unseen};

/* The object is where the reply starts. With the number 1 the packet is on the internet, which is a
 * site of its own; whoever has the address is the next. */

struct port outside_port(struct estate *estate, struct port back, bool on_internet)
{
    return port_at(estate, STOP_OUTSIDE, boxed(estate, back), NULL, on_internet);
}

static void describe_outside(const struct spot *spot, struct stage *stage)
{
    stage->site = outside_site(estate_at(spot), spot->port.number);
    stage->back = *(const struct port *)spot->port.object;
}

static void follow_outside(const struct spot *spot, uint32_t exit, struct move *move)
{
    (void)exit;
    if (spot->port.number)
        move_to(move,
                outside_port(estate_at(spot), *(const struct port *)spot->port.object, false));
    else
        move->kind = MOVE_END;
}

const struct stop outside_stop = {describe_outside, follow_outside};
