/* A sender that is named by an address which no interface is known to have. It may be on the
 * internet, beyond any VPN that leads to the address, or in what the input leaves out. */
#include "network/aws/forwarding/transit.h"

struct entrance {
    const struct value *senders;
    struct port port;
};

typedef VEC(struct entrance) entrance_vec;

static bool is_private(struct estate *estate, const struct value *block)
{
    VEC_EACH (range, private_addresses(estate))
        if (block_covers(range, block))
            return true;
    return false;
}

/* A site that is sent everything, or anything, does not on that account have public addresses. */
static void add_entrance(entrance_vec *entrances, const struct value *senders, struct port port)
{
    struct estate *estate = (struct estate *)port.part;
    if (senders && value_prefix_length(senders) > 0)
        vec_push(estate->arena, entrances, (struct entrance){senders, port});
    else
        VEC_EACH (range, private_addresses(estate))
            if (!senders || blocks_overlap(range, senders))
                vec_push(estate->arena, entrances, (struct entrance){range, port});
}

/* A design says for itself what its site sends. */
static struct port from_site(struct thing *thing, const char *doubt)
{
    struct estate *estate = thing->estate;
    if (!doubt && count_links(thing))
        doubt = estate_words(estate, "a design is linked to %s; name the sender in that design",
                             thing_name(thing));
    return perhaps(estate, inward_port(thing), doubt);
}

static void add_sites(entrance_vec *entrances, struct estate *estate, enum aws_kind kind)
{
    thing_vec things = estate_all(estate, kind);
    VEC_EACH (thing, &things) {
        struct routing routing = {estate};
        if (kind == AWS_VPN_GATEWAY || attachment_is_remote(*thing))
            routing_add_remote(&routing, (struct route){0}, *thing, true, NULL);
        VEC_EACH (route, &routing.routes)
            add_entrance(entrances, route->addresses, from_site(*thing, route->doubt));
    }
}

/* Why what lies beyond a route's target is not in the input, or NULL. */
static const char *far_side_doubt(struct thing *target)
{
    static const enum aws_key ends[] = {AWS_IN_VPC, AWS_PEER, AWS_PARENT};
    const char *id = target->id && !target->is_symbol ? target->id : "";
    if (g_str_equal(id, "local") || g_str_has_prefix(id, "igw-") || g_str_has_prefix(id, "nat-"))
        return NULL;
    if (!target->record || target->record->resource->is_lookup)
        return thing_hides(target);
    bool has_ends = target->kind == AWS_PEERING ||
                    (target->kind == AWS_TRANSIT_ATTACHMENT && !attachment_is_remote(target));
    for (size_t i = 0; has_ends && i < G_N_ELEMENTS(ends); i++) {
        link_vec links = thing_follow(target, ends[i]);
        VEC_EACH (link, &links)
            if (!link->thing->record || link->thing->record->resource->is_lookup)
                return thing_hides(link->thing);
    }
    return NULL;
}

static void add_route(entrance_vec *entrances, struct thing *route, struct thing *target)
{
    struct estate *estate = route->estate;
    bool is_site =
        attachment_is_remote(target) ||
        (target->kind == AWS_VPN_GATEWAY && thing_truth(route, AWS_PROPAGATED, false, NULL));
    const char *doubt = is_site ? route->doubt : far_side_doubt(target);
    if (!is_site && !doubt)
        return;
    struct routing routing = {estate};
    routing_add_declared(&routing, &(struct link){route}, NULL);
    VEC_EACH (each, &routing.routes)
        if (each->target == target)
            add_entrance(entrances, each->addresses,
                         is_site ? from_site(target, first_doubt(doubt, each->doubt))
                                 : unseen_port(estate, doubt));
}

static void add_unseen(entrance_vec *entrances, struct estate *estate)
{
    thing_vec things = estate_all(estate, AWS_TRANSIT_ATTACHMENT);
    VEC_EACH (attachment, &things)
        if (attachment_is(*attachment, "vpc") && !vpc_around(*attachment)->thing->record)
            add_entrance(entrances, NULL,
                         unseen_port(estate, vpc_around(*attachment)->thing->doubt));
    things = estate_all(estate, AWS_UNMODELLED);
    if (things.count)
        add_entrance(entrances, NULL, unseen_port(estate, thing_hides(things.items[0])));
    things = estate_all(estate, AWS_VPC);
    VEC_EACH (vpc, &things)
        VEC_EACH (block, &vpc_of(*vpc)->ranges.blocks)
            add_entrance(
                entrances, &block->value,
                unseen_port(estate, estate_words(estate,
                                                 "the sender's address is in %s, but no interface "
                                                 "is known to have it; name a resource",
                                                 thing_name(*vpc))));
}

static const entrance_vec *all_entrances(struct estate *estate)
{
    void **memo = estate_memo(estate, all_entrances, NULL, NULL);
    if (*memo)
        return *memo;
    entrance_vec *entrances = *memo = ARENA_NEW(estate->arena, entrance_vec);
    add_sites(entrances, estate, AWS_VPN_GATEWAY);
    add_sites(entrances, estate, AWS_CONNECTION);
    add_sites(entrances, estate, AWS_TRANSIT_ATTACHMENT);
    thing_vec routes = estate_all(estate, AWS_ROUTE);
    VEC_EACH (route, &routes) {
        link_vec targets = thing_follow(*route, AWS_TARGET);
        VEC_EACH (target, &targets)
            add_route(entrances, *route, target->thing);
    }
    add_unseen(entrances, estate);
    return entrances;
}

/* The object is the block that is named. With a detail, the packet tries that entrance. */

struct port origin_port(struct estate *estate, const struct value *block)
{
    return port_at(estate, STOP_ORIGIN, block, NULL, 0);
}

static void describe(const struct spot *spot, struct stage *stage)
{
    struct estate *estate = estate_at(spot);
    const struct entrance *entrance = spot->port.detail;
    if (entrance)
        stage->table = gate_of(estate, match_of(estate, FIELD_IP_SRC, entrance->senders), NULL);
}

static void follow(const struct spot *spot, uint32_t exit, struct move *move)
{
    struct estate *estate = estate_at(spot);
    const struct value *block = spot->port.object;
    const struct entrance *taken = spot->port.detail;
    if (taken) {
        if (exit == EXIT_PASS)
            move_to(move, taken->port);
        return;
    }
    bool is_covered = false;
    VEC_EACH (entrance, all_entrances(estate)) {
        if (blocks_overlap(entrance->senders, block))
            move_to(move, port_at(estate, STOP_ORIGIN, block, entrance, 0));
        is_covered |= block_covers(entrance->senders, block);
    }
    if (!is_covered || !is_private(estate, block))
        move_to(move, port_at(estate, STOP_INTERNET, NULL, NULL, 0));
    move->kind = MOVE_COPY;
}

static void explain(const struct step *step, struct account *account)
{
    if (step->next)
        return;
    account->kind = "vpn-gateway";
    account->component = "(outside AWS)";
    account_says(step, account, "no VPN or Direct Connect leads to %s",
                 step_addresses(step, FIELD_IP_SRC));
    account_blocks(step, account, "NO_ROUTE_TO_DESTINATION", "announce it over one");
}

const struct stop origin_stop = {describe, follow, .explain = explain};
