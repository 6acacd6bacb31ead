#include "network/aws/estate/nics.h"

#include "network/aws/model/symbols.h"

#include <string.h>

static const enum aws_kind owner_kinds[] = {AWS_HOST, AWS_NAT_GATEWAY, AWS_BALANCER, AWS_ENDPOINT,
                                            AWS_FIREWALL};

static bool can_own(const struct thing *thing)
{
    for (size_t i = 0; i < G_N_ELEMENTS(owner_kinds); i++)
        if (thing->record && thing->kind == owner_kinds[i])
            return true;
    return false;
}

const char *nic_name(const struct nic *nic)
{
    return thing_name(nic->owner);
}

struct thing *nic_setter(const struct nic *nic, enum aws_key key)
{
    if (thing_has(nic->interface, key) || (nic->interface && !nic->is_primary))
        return nic->interface;
    struct thing *template =
        thing_has(nic->owner, key) ? NULL : thing_get(nic->owner, AWS_FROM_TEMPLATE);
    return template ? template : nic->owner;
}

struct item nic_setting(const struct nic *nic, enum aws_key key)
{
    struct thing *setter = nic_setter(nic, key);
    return setter->record ? thing_item(setter, key) : (struct item){.doubt = setter->doubt};
}

bool nic_forwards(const struct nic *nic, const char **doubt)
{
    if (nic->role != ROLE_HOST)
        return false;
    /* Turning it off on an instance turns it off on its primary interface. */
    bool forwards = !thing_truth(nic->interface, AWS_CHECKS_ADDRESSES, true, doubt);
    if (!forwards && nic->is_primary)
        forwards = !thing_truth(nic->owner, AWS_CHECKS_ADDRESSES, true, doubt);
    return forwards || *doubt;
}

bool nic_denies_gateway(const struct nic *nic, const char **doubt)
{
    const struct thing *owner = nic->owner;
    const struct thing *setter =
        thing_has(nic->interface, AWS_DENIES_GATEWAY) ? nic->interface : owner;
    if (thing_has(setter, AWS_DENIES_GATEWAY))
        return thing_truth(setter, AWS_DENIES_GATEWAY, true, doubt);
    if (owner->kind == AWS_BALANCER)
        return (*doubt = thing_item(owner, AWS_MODE).doubt) ||
               thing_says(owner, AWS_MODE, "internal");
    if (thing_says(owner, AWS_TYPE, "rds"))
        return !thing_truth(owner, AWS_PUBLIC, false, doubt);
    return nic->role == ROLE_ENDPOINT;
}

static enum role role_of(const struct thing *owner)
{
    static const struct {
        const char *type;
        enum role role;
    } types[] = {
        {"gatewayloadbalancer", ROLE_INSPECTION},
        {"gateway_load_balancer_endpoint", ROLE_INSPECTION},
        {"firewall", ROLE_FIREWALL},
        {"transit_gateway", ROLE_PLUMBING},
        {"nat_gateway", ROLE_NAT},
        {"natgateway", ROLE_NAT},
        {"network_load_balancer", ROLE_BALANCER},
    };
    const char *type = owner->kind == AWS_HOST ? NULL : thing_item(owner, AWS_TYPE).text;
    for (size_t i = 0; type && i < G_N_ELEMENTS(types); i++)
        if (!strcmp(type, types[i].type))
            return types[i].role;
    switch (owner->kind) {
    case AWS_NAT_GATEWAY:
        return ROLE_NAT;
    case AWS_BALANCER:
        return ROLE_BALANCER;
    case AWS_ENDPOINT:
        return ROLE_ENDPOINT;
    case AWS_FIREWALL:
        return ROLE_FIREWALL;
    default:
        return ROLE_HOST;
    }
}

link_vec nic_attached(const struct nic *nic, enum aws_kind kind, bool or_missing)
{
    link_vec links = {0};
    if (nic->interface)
        links = thing_joined(nic->interface, AWS_ATTACHMENT, AWS_PARENT, AWS_SUBJECT);
    if (nic->is_primary && nic->owner != nic->interface)
        links_add_all(nic->owner->estate, &links,
                      thing_joined(nic->owner, AWS_ATTACHMENT, AWS_PARENT, AWS_SUBJECT), NULL);
    return links_of_kind(links, kind, or_missing);
}

static void add_nic(nic_vec *nics, struct nic plan, struct subnet *subnet, const char *doubt)
{
    struct arena *arena = plan.owner->estate->arena;
    struct nic *nic = arena_copy(arena, &plan, sizeof plan);
    nic->subnet = subnet;
    nic->doubt = first_doubt(doubt, plan.owner->doubt);
    nic->role = role_of(plan.owner);
    nic->groups = nic_find_groups(nic);
    nic_find_addresses(nic);
    if (nics->capacity == 0) { /* most have one, and there are many */
        nics->items = ARENA_NEW(arena, struct nic *);
        nics->capacity = 1;
    }
    vec_push(arena, nics, nic);
}

/* A database cluster is wherever its instances are. */
static link_vec instances_of(struct thing *host)
{
    return thing_says(host, AWS_TYPE, "rds") && !thing_has(host, AWS_MULTI_ZONE)
               ? thing_referrers(host, AWS_HOST, AWS_FROM_TEMPLATE)
               : (link_vec){0};
}

static bool may_be_in_zone(struct thing *host, const struct subnet *subnet)
{
    link_vec instances = instances_of(host);
    VEC_EACH (instance, &instances)
        if (!thing_has(instance->thing, AWS_MULTI_ZONE) || may_be_in_zone(instance->thing, subnet))
            return true;
    EACH_ITEM (each, host, AWS_ZONE)
        if (!each.item.text || each.item.text == subnet->zone)
            return true;
    return !subnet->zone || (!instances.count && !thing_has(host, AWS_ZONE)) ||
           (thing_has(host, AWS_MULTI_ZONE) && thing_truth(host, AWS_MULTI_ZONE, true, NULL));
}

bool host_spreads(struct thing *host, const char **doubt)
{
    link_vec instances = instances_of(host);
    return thing_truth(instances.count == 1 ? instances.items[0].thing : host, AWS_MULTI_ZONE, true,
                       doubt);
}

static void add_in_place(nic_vec *nics, struct nic plan, struct thing *place, const char *doubt)
{
    if (place->kind != AWS_SUBNET_GROUP) {
        if (!place->is_absent)
            add_nic(nics, plan, subnet_of(place),
                    first_doubt(doubt, place->record ? place->doubt : NULL));
        return;
    }
    link_vec subnets = thing_follow(place, AWS_IN_SUBNET);
    /* Zones that none of the subnets is in are written in another way than theirs. */
    bool is_pinned = false;
    VEC_EACH (link, &subnets)
        is_pinned |=
            subnet_of(link->thing)->zone && may_be_in_zone(plan.owner, subnet_of(link->thing));
    VEC_EACH (link, &subnets)
        if (!is_pinned || may_be_in_zone(plan.owner, subnet_of(link->thing)))
            add_nic(nics, plan, subnet_of(link->thing), first_doubt(doubt, link->doubt));
}

static void add_in_subnets(nic_vec *nics, struct nic plan, const char *doubt)
{
    struct estate *estate = plan.owner->estate;
    uint32_t count = nics->count;
    struct thing *setter = nic_setter(&plan, AWS_IN_SUBNET);
    EACH_ITEM (each, setter, AWS_IN_SUBNET)
        add_in_place(nics, plan, thing_of_item(setter, &each.item),
                     first_doubt(doubt, each.item.text ? each.item.doubt : NULL));
    if (plan.owner->kind == AWS_ENDPOINT) {
        link_vec attached = nic_attached(&plan, AWS_SUBNET, false);
        VEC_EACH (link, &attached)
            add_in_place(nics, plan, link->thing, link->doubt);
    } else if (nics->count == count && !thing_has(setter, AWS_IN_SUBNET)) {
        const char *why = plan.owner->kind == AWS_FIREWALL
                              ? estate_words(estate, "%s is in no VPC; set HOME_NET in its policy",
                                             thing_name(plan.owner))
                          : setter->record ? estate_words(estate,
                                                          "%s names no subnet, so it goes into the "
                                                          "default VPC, which is not in the input",
                                                          thing_name(plan.owner))
                                           : setter->doubt;
        add_nic(nics, plan, subnet_of(estate_missing(estate, why)), doubt);
    }
}

/* A balancer's interfaces are described as "ELB app/NAME/ID", or "ELB NAME" for a classic one. */
static const char *balancer_description(struct thing *balancer)
{
    static const char marker[] = ":loadbalancer/";
    struct estate *estate = balancer->estate;
    const char *name = thing_name(balancer);
    EACH_ITEM (each, balancer, AWS_ID)
        if (each.item.text && strstr(each.item.text, marker))
            name = strstr(each.item.text, marker) + strlen(marker);
    return aws_symbols_find(estate->index->model->symbols, estate_words(estate, "ELB %s", name));
}

static struct thing *described_owner(struct thing *interface)
{
    struct estate *estate = interface->estate;
    const char *description = thing_item(interface, AWS_DESCRIPTION).text;
    if (!description || !g_str_has_prefix(description, "ELB "))
        return NULL;
    void **memo = estate_memo(estate, described_owner, NULL, NULL);
    if (!*memo) {
        *memo = table_by_pointer(estate->arena);
        thing_vec balancers = estate_all(estate, AWS_BALANCER);
        VEC_EACH (balancer, &balancers)
            g_hash_table_insert(*memo, (void *)balancer_description(*balancer), *balancer);
    }
    return g_hash_table_lookup(*memo, description);
}

/* Also gives the device index, where there is one. */
static struct thing *owner_of(struct thing *interface, int *number)
{
    struct estate *estate = interface->estate;
    struct thing *owner = thing_get(interface, AWS_PARENT);
    *number = thing_number(interface, AWS_NUMBER, 0, NULL);
    if (owner && can_own(owner))
        return owner;
    link_vec attachments = estate_mentioning(estate, interface->id, AWS_ATTACHMENT, AWS_SUBJECT);
    VEC_EACH (link, &attachments) {
        owner = thing_get(link->thing, AWS_PARENT);
        *number = thing_number(link->thing, AWS_NUMBER, 1, NULL);
        if (owner && can_own(owner))
            return owner;
    }
    link_vec endpoints = estate_mentioning(estate, interface->id, AWS_ENDPOINT, AWS_SUBJECT);
    if (!endpoints.count)
        endpoints = estate_mentioning(estate, interface->id, AWS_NAT_GATEWAY, AWS_SUBJECT);
    owner = endpoints.count ? endpoints.items[0].thing : described_owner(interface);
    *number = 0;
    return owner ? owner : interface;
}

static void add_listed(nic_vec *nics, struct thing *owner, link_vec interfaces)
{
    struct arena *arena = owner->estate->arena;
    VEC_EACH (link, &interfaces) {
        nic_vec own = link->thing->kind == AWS_INTERFACE ? nics_of(link->thing) : (nic_vec){0};
        VEC_EACH (nic, &own) {
            bool is_new = (*nic)->owner == owner;
            VEC_EACH (old, nics)
                is_new &= *old != *nic;
            if (is_new)
                vec_push(arena, nics, *nic);
        }
    }
}

static void add_owned(nic_vec *nics, struct thing *owner)
{
    struct estate *estate = owner->estate;
    add_listed(nics, owner, estate_mentioning(estate, owner->id, AWS_INTERFACE, AWS_PARENT));
    add_listed(nics, owner, thing_joined(owner, AWS_ATTACHMENT, AWS_PARENT, AWS_SUBJECT));
    add_listed(nics, owner, thing_follow(owner, AWS_SUBJECT));
    if (owner->kind == AWS_BALANCER)
        add_listed(
            nics, owner,
            estate_mentioning(estate, balancer_description(owner), AWS_INTERFACE, AWS_DESCRIPTION));
    bool has_primary = false;
    VEC_EACH (nic, nics)
        has_primary |= (*nic)->is_primary;
    struct nic plan = {.owner = owner, .is_primary = true};
    if (has_primary || host_is_outside(owner) ||
        (owner->kind == AWS_ENDPOINT && !thing_has(owner, AWS_TYPE)) ||
        (owner->kind == AWS_ENDPOINT && thing_says(owner, AWS_TYPE, "gateway")))
        ; /* a gateway endpoint has none */
    else if (owner->kind == AWS_NAT_GATEWAY && thing_says(owner, AWS_MODE, "regional"))
        add_nic(nics, plan, regional_subnet(owner), NULL);
    else
        add_in_subnets(nics, plan, NULL);
    for (uint32_t i = 1; i < nics->count && !nics->items[0]->is_primary; i++)
        if (nics->items[i]->is_primary) {
            struct nic *primary = nics->items[i];
            nics->items[i] = nics->items[0];
            nics->items[0] = primary;
        }
}

static void add_borrowed(nic_vec *nics, struct thing *guest)
{
    link_vec hosts = thing_follow(guest, AWS_SUBJECT);
    VEC_EACH (host, &hosts) {
        nic_vec own = nics_of(host->thing);
        VEC_EACH (nic, &own)
            if ((*nic)->is_primary)
                vec_push(guest->estate->arena, nics, *nic);
    }
}

nic_vec nics_of(struct thing *thing)
{
    if (!thing->record || (thing->kind != AWS_INTERFACE && !can_own(thing)))
        return (nic_vec){0};
    if (thing->view)
        return *(nic_vec *)thing->view;
    nic_vec *nics = thing->view = ARENA_NEW(thing->estate->arena, nic_vec);
    if (thing->kind == AWS_INTERFACE) {
        int number;
        struct thing *owner = owner_of(thing, &number);
        add_in_subnets(nics, (struct nic){owner, thing, .is_primary = number == 0}, thing->doubt);
    } else if (thing->kind == AWS_HOST && thing_has(thing, AWS_SUBJECT)) {
        add_borrowed(nics, thing);
    } else {
        add_owned(nics, thing);
    }
    return *nics;
}

const char *host_interfaces_doubt(struct thing *host)
{
    const struct aws_index *index = host->estate->index;
    if (!thing_says(host, AWS_TYPE, "instance") || thing_is_dumped(host) ||
        !index->of_kind[AWS_INTERFACE].count)
        return NULL;
    link_vec interfaces = thing_referrers(host, AWS_INTERFACE, AWS_PARENT);
    VEC_EACH (link, &interfaces) {
        const char *doubt = thing_item(link->thing, AWS_PARENT).doubt;
        nic_vec own = nics_of(link->thing);
        if (doubt && own.count && own.items[0]->owner == link->thing)
            return doubt;
    }
    link_vec joints = thing_referrers(host, AWS_ATTACHMENT, AWS_PARENT);
    VEC_EACH (joint, &joints) {
        const char *doubt = first_doubt(thing_item(joint->thing, AWS_PARENT).doubt,
                                        thing_item(joint->thing, AWS_SUBJECT).doubt);
        if (doubt && thing_has(joint->thing, AWS_NUMBER))
            return doubt;
    }
    return NULL;
}

/* An interface that the input lists is taken from there, so that each is added once. */
static void gather(nic_vec *nics, struct thing *thing, const struct subnet *subnet)
{
    nic_vec own = nics_of(thing);
    VEC_EACH (nic, &own)
        if ((!subnet || (*nic)->subnet == subnet) &&
            ((*nic)->interface ? (*nic)->interface : (*nic)->owner) == thing)
            vec_push(thing->estate->arena, nics, *nic);
}

static void add_users(thing_vec *users, struct thing *place, enum aws_kind kind, enum aws_key key)
{
    link_vec links = estate_mentioning(place->estate, place->id, kind, key);
    VEC_EACH (link, &links)
        vec_push(NULL, users, link->thing);
}

static thing_vec subnet_users(struct thing *subnet)
{
    thing_vec users = {0};
    add_users(&users, subnet, AWS_INTERFACE, AWS_IN_SUBNET);
    add_users(&users, subnet, AWS_SUBNET_GROUP, AWS_IN_SUBNET);
    add_users(&users, subnet, AWS_TEMPLATE, AWS_IN_SUBNET);
    add_users(&users, subnet, AWS_ATTACHMENT, AWS_SUBJECT);
    for (size_t i = 0; i < G_N_ELEMENTS(owner_kinds); i++)
        add_users(&users, subnet, owner_kinds[i], AWS_IN_SUBNET);
    for (uint32_t i = 0; i < users.count; i++) {
        struct thing *user = users.items[i];
        if (user->kind == AWS_SUBNET_GROUP)
            add_users(&users, user, AWS_HOST, AWS_IN_SUBNET);
        if (user->kind == AWS_ATTACHMENT && thing_get(user, AWS_PARENT))
            vec_push(NULL, &users, thing_get(user, AWS_PARENT));
        if (user->kind == AWS_HOST && !thing_is_dumped(user))
            add_users(&users, user, AWS_INTERFACE, AWS_PARENT);
        /* Not what has a template itself, lest templates that name each other go on for ever. */
        if ((user->kind == AWS_TEMPLATE || user->kind == AWS_HOST) &&
            !thing_has(user, AWS_FROM_TEMPLATE))
            add_users(&users, user, AWS_HOST, AWS_FROM_TEMPLATE);
    }
    return users;
}

nic_vec subnet_nics(struct subnet *subnet)
{
    struct estate *estate = subnet->thing->estate;
    void **memo = estate_memo(estate, subnet_nics, subnet, NULL);
    if (!*memo) {
        nic_vec *nics = *memo = ARENA_NEW(estate->arena, nic_vec);
        thing_vec users = subnet_users(subnet->thing);
        uint32_t stamp = ++estate->stamp, kept = 0;
        VEC_EACH (user, &users) {
            if ((*user)->stamp != stamp)
                users.items[kept++] = *user;
            (*user)->stamp = stamp;
        }
        for (uint32_t i = 0; i < kept; i++)
            gather(nics, users.items[i], subnet);
        vec_free(&users);
    }
    return *(nic_vec *)*memo;
}

nic_vec vpc_nics(struct vpc *vpc)
{
    struct estate *estate = vpc->thing->estate;
    void **memo = estate_memo(estate, vpc_nics, vpc, NULL);
    if (!*memo) {
        nic_vec *nics = *memo = ARENA_NEW(estate->arena, nic_vec);
        subnet_vec subnets = vpc_subnets(vpc);
        VEC_EACH (subnet, &subnets) {
            nic_vec more = subnet_nics(*subnet);
            VEC_EACH (nic, &more)
                vec_push(estate->arena, nics, *nic);
        }
        link_vec gateways = estate_mentioning(estate, vpc->thing->id, AWS_NAT_GATEWAY, AWS_IN_VPC);
        VEC_EACH (link, &gateways)
            if (thing_says(link->thing, AWS_MODE, "regional"))
                gather(nics, link->thing, NULL);
    }
    return *(nic_vec *)*memo;
}

nic_vec estate_nics(struct estate *estate)
{
    void **memo = estate_memo(estate, estate_nics, NULL, NULL);
    if (!*memo) {
        nic_vec *nics = *memo = ARENA_NEW(estate->arena, nic_vec);
        for (size_t i = 0; i <= G_N_ELEMENTS(owner_kinds); i++) {
            thing_vec things = estate_all(estate, i ? owner_kinds[i - 1] : AWS_INTERFACE);
            VEC_EACH (thing, &things)
                gather(nics, *thing, NULL);
        }
    }
    return *(nic_vec *)*memo;
}
