#include "network/aws/forwarding/routing.h"

#include "network/aws/forwarding/lists.h"

#include <string.h>

void routing_add(struct routing *routing, struct route route)
{
    route.order = routing->routes.count;
    vec_push(routing->estate->arena, &routing->routes, route);
}

void routing_add_list(struct routing *routing, struct route route, struct ranges ranges)
{
    const char *doubt = route.doubt;
    VEC_EACH (block, &ranges.blocks) {
        route.addresses = &block->value;
        route.doubt = first_doubt(doubt, block->doubt);
        routing_add(routing, route);
    }
    route.addresses = NULL;
    route.is_vague = true;
    route.doubt = ranges.doubt;
    if (ranges.doubt)
        routing_add(routing, route);
}

static void add_destinations(struct routing *routing, struct route route, const struct owner *owner)
{
    const char *doubt = route.doubt;
    struct thing *endpoint =
        route.target && is_gateway_endpoint(route.target) ? route.target : NULL;
    if (endpoint && owner_is(owner, OWNER_INTERNET))
        return; /* a service behind an endpoint is not the internet */
    EACH_ITEM (each, route.source, AWS_CIDR) {
        route.addresses = each.item.text ? estate_block(routing->estate, each.item.text) : NULL;
        route.is_vague = !route.addresses;
        route.doubt = first_doubt(doubt, each.item.doubt);
        if (route.is_vague && !route.doubt)
            route.doubt = "a route is for an address that is not assigned yet";
        routing_add(routing, route);
    }
    link_vec lists = thing_follow(route.source, AWS_LIST);
    route.rank = MAX(route.rank, RANK_LIST);
    VEC_EACH (list, &lists) {
        route.label = thing_name(list->thing);
        route.is_vague = false;
        route.doubt = first_doubt(doubt, list->doubt);
        routing_add_list(routing, route, list_ranges(list->thing, endpoint, owner));
    }
}

void routing_add_declared(struct routing *routing, const struct link *declared,
                          const struct owner *owner)
{
    const struct thing *source = declared->thing;
    struct route route = {.source = source, .doubt = declared->doubt, .kind = ROUTE_BLACKHOLE};
    const char *is_unsure = NULL;
    if (thing_says(source, AWS_STATE, "filtered"))
        return;
    route.is_propagated = thing_truth(source, AWS_PROPAGATED, false, NULL);
    route.rank = route.is_propagated ? RANK_VPC : RANK_STATIC;
    bool is_blackhole = thing_truth(source, AWS_BLACKHOLE, false, &is_unsure) ||
                        thing_says(source, AWS_STATE, "blackhole") ||
                        !thing_has(source, AWS_TARGET);
    route.doubt = first_doubt(route.doubt, is_unsure);
    if (is_blackhole || is_unsure)
        add_destinations(routing, route, owner);
    EACH_ITEM (each, is_blackhole ? NULL : source, AWS_TARGET) {
        struct route one = route;
        bool is_local = each.item.text && !strcmp(each.item.text, "local");
        one.target = is_local ? NULL : thing_of_item(source, &each.item);
        one.kind = is_local                ? ROUTE_LOCAL
                   : one.target->is_absent ? ROUTE_BLACKHOLE
                                           : ROUTE_TO_TARGET;
        /* It has one of its possible targets, so if none of the others then the last. */
        struct cursor ahead = each;
        one.doubt = first_doubt(route.doubt, cursor_next(&ahead)
                                                 ? first_doubt(each.item.doubt, ahead.item.doubt)
                                                 : NULL);
        add_destinations(routing, one, owner);
    }
}

static int length_of(const struct route *route)
{
    enum { LONGER_THAN_ANY = 129 };
    return route->is_vague    ? LONGER_THAN_ANY
           : route->addresses ? value_prefix_length(route->addresses)
                              : 0;
}

static int compare_routes(const void *left, const void *right)
{
    const struct route *a = left, *b = right;
    int by_length = length_of(b) - length_of(a);
    if (by_length)
        return by_length;
    if (!a->is_vague && a->addresses && b->addresses && a->addresses->low != b->addresses->low)
        return a->addresses->low < b->addresses->low ? -1 : 1;
    return a->rank != b->rank ? (int)a->rank - (int)b->rank : (int)a->order - (int)b->order;
}

static bool have_same_block(const struct route *a, const struct route *b)
{
    return a->addresses && b->addresses && block_covers(a->addresses, b->addresses) &&
           block_covers(b->addresses, a->addresses);
}

static bool shares_traffic(const struct route *a, const struct route *b)
{
    return a->cable && b->cable && !a->doubt && !b->doubt && a->rank == b->rank &&
           have_same_block(a, b);
}

/* Of two prefix lists with the same entry, AWS picks one for good. */
static bool is_tied(const struct route *a, const struct route *b)
{
    return a->rank == RANK_LIST && b->rank == RANK_LIST && a->target != b->target && !b->doubt &&
           !(a->target && is_gateway_endpoint(a->target) && b->target &&
             is_gateway_endpoint(b->target)) &&
           have_same_block(a, b);
}

static uint32_t exit_for(struct routing *routing, GHashTable *exits, const struct route *route)
{
    const void *key[] = {GUINT_TO_POINTER(route->kind), route->target, route->cable, route->also,
                         route->kind == ROUTE_UNSEEN ? route->doubt : NULL};
    const void *interned = estate_intern(routing->estate, key, sizeof key);
    uint32_t exit = GPOINTER_TO_UINT(g_hash_table_lookup(exits, interned));
    if (!exit) {
        exit = vec_push(routing->estate->arena, &routing->exits, route);
        g_hash_table_insert(exits, (void *)interned, GUINT_TO_POINTER(exit));
    }
    return exit;
}

const struct routing *routing_finish(struct routing *routing)
{
    struct estate *estate = routing->estate;
    vec_sort(&routing->routes, compare_routes);
    for (uint32_t i = 1; i < routing->routes.count; i++) {
        struct route *route = &routing->routes.items[i - 1];
        if (shares_traffic(route, route + 1))
            route->also = route + 1;
        if (!route->doubt && is_tied(route, route + 1))
            route->doubt =
                "the prefix lists of two routes have the same entry, and AWS picks either";
    }
    vec_push(estate->arena, &routing->exits, NULL);
    rule_vec rules = {0};
    vec_reserve(estate->arena, &rules, routing->routes.count);
    GHashTable *exits = g_hash_table_new(NULL, NULL);
    bool all_are_blocks = true;
    VEC_EACH (route, &routing->routes) {
        all_are_blocks &= route->addresses && !route->is_vague && length_of(route) >= 0;
        add_rule(estate, &rules,
                 (struct rule){match_of(estate, FIELD_IP_DST, route->addresses),
                               exit_for(routing, exits, route), thing_span(route->source),
                               route->doubt, route});
    }
    g_hash_table_unref(exits);
    struct table *table = table_of(estate, rules, EXIT_DROP);
    table->longest_prefix = all_are_blocks;
    routing->table = table;
    return arena_copy(estate->arena, routing, sizeof *routing);
}

const struct owner *routing_owner(const struct owner *owner)
{
    const struct ip *ip = owner ? owner->ip : NULL;
    if (ip)
        return ip->nic->subnet->vpc->ranges.doubt && !ip->is_public ? target_owner(ip) : NULL;
    return owner_is(owner, OWNER_INTERNET) || owner_is(owner, OWNER_SERVICE) ? owner : NULL;
}

void explain_route(const struct step *step, struct account *account, const struct route *route)
{
    const char *addresses = route->label ? route->label
                            : route->addresses && !route->is_vague
                                ? format_value(step->arena, FIELD_IP_DST, route->addresses)
                                : "an unknown range";
    const char *target = route->kind == ROUTE_LOCAL       ? "local"
                         : route->kind == ROUTE_BLACKHOLE ? "black hole"
                         : route->target                  ? thing_name(route->target)
                                                          : "somewhere unknown";
    account_says(step, account, "%s → %s%s", addresses, target,
                 route->is_propagated ? " (propagated)" : "");
    account_cite(step, account, route->source);
    if (route->kind == ROUTE_LOCAL && !route->source)
        account->at = NO_SPAN;
    account_detail(step, account, route->label ? "prefix-list" : "cidr", addresses);
    account_detail(step, account, "target", route->kind == ROUTE_BLACKHOLE ? NULL : target);
    account_detail(step, account, "target-kind",
                   route->target ? thing_kind_name(route->target) : NULL);
    account_detail(step, account, "origin",
                   route->is_propagated         ? "propagated"
                   : route->kind == ROUTE_LOCAL ? "local"
                                                : "static");
    account_detail(step, account, "state", route->kind == ROUTE_BLACKHOLE ? "blackhole" : "active");
}
