#include "network/aws/forwarding/transit.h"

#include <string.h>

bool attachment_is(const struct thing *attachment, const char *type)
{
    if (attachment->kind != AWS_TRANSIT_ATTACHMENT)
        return false;
    return thing_has(attachment, AWS_TYPE) ? thing_says(attachment, AWS_TYPE, type)
                                           : g_str_equal(type, "vpc");
}

bool attachment_is_remote(const struct thing *attachment)
{
    return attachment->kind == AWS_CONNECTION || attachment_is(attachment, "vpn") ||
           attachment_is(attachment, "direct-connect-gateway") ||
           attachment_is(attachment, "connect");
}

struct thing *attachment_for(struct thing *thing)
{
    if (thing->kind != AWS_CONNECTION)
        return thing;
    struct thing *gateway = thing_get(thing, AWS_PARENT);
    const char *ids[] = {thing->id, thing_item(thing, AWS_PEER).text};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        link_vec listed =
            estate_mentioning(thing->estate, ids[i], AWS_TRANSIT_ATTACHMENT, AWS_PEER);
        VEC_EACH (link, &listed)
            if (transit_gateway_of(link->thing) == gateway)
                return link->thing;
    }
    return thing;
}

link_vec attachment_subnets(struct thing *attachment)
{
    link_vec subnets = thing_follow(attachment, AWS_IN_SUBNET);
    if (!thing_has(attachment, AWS_IN_SUBNET)) {
        void **memo = estate_memo(attachment->estate, attachment_subnets, attachment, NULL);
        if (!*memo)
            *memo =
                (void *)estate_words(attachment->estate,
                                     "the input does not give the subnets of %s; add the output of "
                                     "`aws ec2 describe-transit-gateway-vpc-attachments`",
                                     thing_name(attachment));
        links_add(attachment->estate, &subnets,
                  (struct link){estate_missing(attachment->estate, *memo)});
    }
    return subnets;
}

struct thing *transit_gateway_of(struct thing *attachment)
{
    return thing_get(attachment, AWS_PARENT);
}

struct thing *peering_end(struct thing *attachment, int end)
{
    struct thing *first = transit_gateway_of(attachment);
    link_vec peers = end ? thing_follow(attachment, AWS_PEER) : (link_vec){0};
    VEC_EACH (peer, &peers)
        if (peer->thing != first)
            return peer->thing;
    return end ? NULL : first;
}

link_vec transit_attachments(struct thing *thing)
{
    struct estate *estate = thing->estate;
    void **memo = estate_memo(estate, transit_attachments, thing, NULL);
    if (*memo)
        return *(link_vec *)*memo;
    link_vec *all = *memo = ARENA_NEW(estate->arena, link_vec);
    if (thing->kind != AWS_TRANSIT_GATEWAY)
        *all = thing_referrers(thing, AWS_TRANSIT_ATTACHMENT, AWS_IN_VPC);
    if (thing->kind == AWS_VPC)
        return *all;
    links_add_all(estate, all, thing_referrers(thing, AWS_TRANSIT_ATTACHMENT, AWS_PARENT), NULL);
    links_add_all(estate, all,
                  estate_mentioning(estate, thing->id, AWS_TRANSIT_ATTACHMENT, AWS_PEER), NULL);
    link_vec connections = thing_referrers(thing, AWS_CONNECTION, AWS_PARENT);
    VEC_EACH (link, &connections)
        links_add(estate, all, (struct link){attachment_for(link->thing), link->doubt});
    return *all;
}

static struct thing *default_table(struct thing *gateway, enum aws_key key)
{
    struct thing *named = thing_get(gateway, key);
    if (named && named->record)
        return named;
    link_vec tables =
        estate_mentioning(gateway->estate, gateway->id, AWS_TRANSIT_TABLE, AWS_PARENT);
    VEC_EACH (table, &tables)
        if (thing_truth(table->thing, AWS_IS_DEFAULT, false, NULL))
            return table->thing;
    return named;
}

/* A dump lists what came of the defaults; other inputs leave it to be worked out. */
static bool takes_default(struct thing *attachment, struct thing *gateway, enum aws_key key,
                          const char **doubt)
{
    return !thing_is_dumped(attachment) && thing_truth(gateway, key, true, doubt) &&
           thing_truth(attachment, key, true, doubt);
}

link_vec associated_tables(struct thing *attachment, struct thing *gateway, const char **doubt)
{
    struct estate *estate = attachment->estate;
    link_vec tables = {0};
    if (!gateway)
        return tables;
    link_vec named = thing_joined(attachment, AWS_TABLE_ASSOCIATION, AWS_SUBJECT, AWS_TABLE);
    const char *unsure = NULL;
    VEC_EACH (link, &named) {
        const char *its_end = NULL;
        const struct thing *parent = thing_get(link->thing, AWS_PARENT);
        if (parent && !things_may_match(parent, gateway, &its_end))
            continue; /* the other end of a peering */
        if (attachment_is(attachment, "peering"))
            link->doubt = first_doubt(link->doubt, its_end);
        if (!link->doubt && link->thing->record)
            return (link_vec){arena_copy(estate->arena, link, sizeof *link), 1, 1};
        unsure = first_doubt(unsure, link->doubt);
        links_add(estate, &tables, *link);
    }
    const char *hidden = first_doubt(thing_hides(gateway), thing_hides(attachment));
    struct thing *table = default_table(gateway, AWS_MAIN_TABLE);
    if (hidden && (!gateway->record || gateway->record->resource->is_lookup ||
                   !takes_default(attachment, gateway, AWS_DEFAULT_ASSOCIATION, &unsure)))
        links_add(estate, &tables, (struct link){estate_missing(estate, hidden)});
    else if (table && takes_default(attachment, gateway, AWS_DEFAULT_ASSOCIATION, &unsure))
        links_add(estate, &tables, (struct link){table});
    *doubt = unsure;
    return tables;
}

static link_vec propagating(struct thing *table)
{
    struct thing *gateway = thing_get(table, AWS_PARENT);
    link_vec attachments = thing_joined(table, AWS_PROPAGATION, AWS_TABLE, AWS_SUBJECT);
    if (!gateway || !gateway->record || default_table(gateway, AWS_PROPAGATION_TABLE) != table)
        return attachments;
    link_vec all = transit_attachments(gateway);
    VEC_EACH (link, &all) {
        const char *doubt = link->doubt;
        if (takes_default(link->thing, gateway, AWS_DEFAULT_PROPAGATION, &doubt))
            links_add(table->estate, &attachments, (struct link){link->thing, doubt});
    }
    return attachments;
}

/* A VPC is not propagated if it overlaps one that was attached before, and the order is unknown. */
static void doubt_overlaps(struct routing *routing, uint32_t first)
{
    struct route *routes = routing->routes.items;
    for (uint32_t i = first; i < routing->routes.count; i++)
        for (uint32_t j = first; j < i; j++)
            if (routes[i].rank == RANK_VPC && routes[j].rank == RANK_VPC && !routes[i].is_vague &&
                !routes[j].is_vague && routes[i].target != routes[j].target &&
                blocks_overlap(routes[i].addresses, routes[j].addresses))
                routes[i].doubt = routes[j].doubt = estate_words(
                    routing->estate,
                    "the VPCs of %s and %s overlap, so only the one attached first is propagated",
                    thing_name(routes[j].target), thing_name(routes[i].target));
}

/* Only an attachment with IPv6 support propagates IPv6. Where the VPC's range is not known, the
 * owner may still tell whether the address is in it. */
static void add_vpc(struct routing *routing, struct route route, const struct vpc *vpc,
                    const struct owner *owner)
{
    const struct nic *nic = owner_nic(owner);
    struct ranges ranges = vpc->ranges;
    const char *unsure = NULL;
    bool has_ipv6 = thing_truth(route.target, AWS_ASSIGNS_IPV6, false, &unsure) || unsure;
    ranges.doubt = owner ? NULL : ranges.doubt;
    memset(&ranges.blocks, 0, sizeof ranges.blocks);
    VEC_EACH (block, &vpc->ranges.blocks) {
        bool is_ipv6 = block->value.family == FAMILY_V6;
        if (!is_ipv6 || has_ipv6)
            vec_push(
                routing->estate->arena, &ranges.blocks,
                (struct block){block->value, first_doubt(block->doubt, is_ipv6 ? unsure : NULL)});
    }
    routing_add_list(routing, route, ranges);
    route.is_vague = true;
    if (nic && vpc->ranges.doubt &&
        things_may_match(nic->subnet->vpc->thing, vpc->thing, &route.doubt))
        routing_add(routing, route);
}

static void add_propagated(struct routing *routing, struct thing *table, const struct owner *owner)
{
    uint32_t first = routing->routes.count;
    link_vec attachments = propagating(table);
    VEC_EACH (link, &attachments) {
        struct route route = {.rank = RANK_VPC,
                              .target = link->thing,
                              .source = link->thing,
                              .doubt = link->doubt,
                              .is_propagated = true};
        if (attachment_is(link->thing, "vpc")) {
            add_vpc(routing, route, vpc_around(link->thing), owner);
        } else if (!attachment_is(link->thing, "peering") &&
                   !attachment_is(link->thing, "network-function")) {
            routing_add_remote(routing, route, link->thing, true, owner);
        }
    }
    doubt_overlaps(routing, first);
}

/* Why a dump may not have the table's routes. */
static const char *unlisted(struct thing *table)
{
    if (!thing_is_dumped(table) || thing_is_listed(table))
        return thing_hides(table);
    return estate_words(table->estate,
                        "the dump lacks the routes of %s; add the output of `aws ec2 "
                        "search-transit-gateway-routes`",
                        thing_name(table));
}

const struct routing *transit_routing(struct thing *table, const struct owner *owner)
{
    void **memo = estate_memo(table->estate, transit_routing, table, owner);
    if (*memo)
        return *memo;
    struct routing routing = {table->estate};
    link_vec declared = thing_referrers(table, AWS_ROUTE, AWS_PARENT);
    bool lists_propagated = false;
    VEC_EACH (route, &declared) {
        routing_add_declared(&routing, route, owner);
        lists_propagated |= !route->doubt && thing_truth(route->thing, AWS_PROPAGATED, false, NULL);
    }
    VEC_EACH (route, &routing.routes)
        route->target = route->target ? attachment_for(route->target) : NULL;
    if (!lists_propagated)
        add_propagated(&routing, table, owner);
    else
        VEC_EACH (cable, &table->estate->cables) {
            link_vec attachments = propagating(table);
            VEC_EACH (link, &attachments)
                if (link->thing == attachment_for((*cable)->thing))
                    routing_add_remote(&routing,
                                       (struct route){.target = link->thing, .is_propagated = true},
                                       link->thing, false, owner);
        }
    const char *hidden = unlisted(table);
    if (hidden)
        routing_add(&routing,
                    (struct route){.is_vague = true, .kind = ROUTE_UNSEEN, .doubt = hidden});
    return *memo = (void *)routing_finish(&routing);
}
