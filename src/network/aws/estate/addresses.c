/* The addresses of an interface, assigned or not. */
#include "network/aws/estate/nics.h"

#include "network/aws/model/symbols.h"
#include "network/packets/notation.h"

#include <string.h>

/* Stands for AWS's pool. An address from there equals none that a user writes, so any small range
 * that only wide rules cover will do. */
static const char public_pool[] = "44.255.255.0/24";

struct value unassigned_public_address(void)
{
    struct value value;
    parse_addresses(public_pool, &value);
    value.name = "a public address that AWS will assign";
    return value;
}

enum { RESERVED_FIRST = 4 };

const struct ip *nic_ip(const struct nic *nic, enum family family)
{
    EACH_IP (ip, nic)
        if (ip->value.family == family)
            return ip;
    return NULL;
}

bool nic_has_public_ip(const struct nic *nic)
{
    EACH_IP (ip, nic)
        if (ip->twin)
            return true;
    return false;
}

static struct ip *add_private(struct nic *nic, struct value value, const char *doubt, span at)
{
    struct ip **end = &nic->ips;
    for (; *end; end = &(*end)->next)
        if (!(*end)->is_unassigned && block_covers(&(*end)->value, &value) &&
            value_is_single(&value))
            return *end;
    *end = ARENA_NEW(nic->owner->estate->arena, struct ip);
    **end = (struct ip){.value = value, .nic = nic, .doubt = doubt, .at = at};
    return *end;
}

static void add_unassigned(struct nic *nic, enum family family, const char *doubt)
{
    const struct subnet *subnet = nic->subnet;
    const struct value *block = ranges_first(&subnet->ranges, family);
    struct value range = value_prefix(family, 0, 0);
    if (block && block->high - block->low > RESERVED_FIRST) {
        range = *block;
        range.low += RESERVED_FIRST;
        range.high--;
    } else if (ranges_first(&subnet->vpc->ranges, family)) {
        range = *ranges_first(&subnet->vpc->ranges, family);
    }
    range.name = estate_words(nic->owner->estate, "an address in %s",
                              subnet->thing->record ? thing_name(subnet->thing) : "its subnet");
    add_private(nic, range, doubt, NO_SPAN)->is_unassigned = true;
}

static bool is_launched(const struct nic *nic)
{
    const struct thing *owner = nic->owner;
    return owner->kind == AWS_HOST && !thing_is_dumped(owner) && nic->is_primary &&
           (!nic->interface || nic->interface->record->resource == owner->record->resource) &&
           (thing_says(owner, AWS_TYPE, "instance") || thing_says(owner, AWS_TYPE, "autoscaling") ||
            thing_says(owner, AWS_TYPE, "eks-nodes"));
}

/* A task, and an interface made by itself, take an IPv6 address from the subnet, but no public one.
 */
static bool follows_subnet(const struct nic *nic, enum aws_key key)
{
    return is_launched(nic) || (key == AWS_ASSIGNS_IPV6 && nic->role == ROLE_HOST &&
                                (nic->interface ? !thing_is_dumped(nic->interface)
                                                : thing_says(nic->owner, AWS_TYPE, "ecs")));
}

/* A truth about the interface, which what is launched into a subnet takes from there. */
static bool launch_setting(const struct nic *nic, enum aws_key key, const char **doubt)
{
    struct item item = nic_setting(nic, key);
    struct thing *subnet = nic->subnet->thing;
    if (!item.text && !item.doubt && follows_subnet(nic, key)) {
        /* Launched with several interfaces, it gets no public address. */
        if (key == AWS_PUBLIC && nic->interface &&
            estate_mentioning(subnet->estate, nic->owner->id, AWS_INTERFACE, AWS_PARENT).count > 1)
            return false;
        item = thing_item(subnet, key);
        if (!item.text &&
            (!subnet->record || (key == AWS_PUBLIC && subnet->record->resource->is_lookup)))
            item.doubt = thing_hides(subnet);
    }
    *doubt = item.doubt;
    return item.text ? item.text[0] == 't' : item.doubt != NULL;
}

static void add_stated(struct nic *nic, bool prefixes)
{
    const struct ranges *ranges = &nic->subnet->ranges;
    const struct thing *setter =
        thing_has(nic->interface, AWS_ADDRESS) || !nic->is_primary ? nic->interface : nic->owner;
    /* Something with several subnets lists the addresses of all of them together. */
    EACH_ITEM (each, setter, AWS_ADDRESS) {
        struct value value;
        if (each.item.text && !each.item.doubt && !nic->subnet->is_regional &&
            parse_addresses(each.item.text, &value) && value_is_single(&value) != prefixes &&
            (ranges->doubt || ranges_cover(ranges, &value) || nic->role == ROLE_HOST))
            add_private(nic, value, NULL, each.item.at)->text = each.item.text;
    }
}

static void find_private(struct nic *nic)
{
    const struct ranges *ranges = &nic->subnet->ranges;
    add_stated(nic, false);
    bool has_ipv4 = ranges->doubt || nic->subnet->is_regional || ranges_first(ranges, FAMILY_V4);
    if (!nic_ip(nic, FAMILY_V4) && has_ipv4)
        add_unassigned(nic, FAMILY_V4, NULL);
    const char *doubt = NULL;
    if (!nic_ip(nic, FAMILY_V6) && (ranges->doubt || ranges_first(ranges, FAMILY_V6)) &&
        (!has_ipv4 || launch_setting(nic, AWS_ASSIGNS_IPV6, &doubt)))
        add_unassigned(nic, FAMILY_V6, doubt);
    add_stated(nic, true); /* a delegated prefix is never the primary address */
}

static bool has_public(const struct nic *nic, const struct value *value)
{
    EACH_IP (ip, nic)
        if (ip->twin && !ip->twin->is_unassigned && block_covers(&ip->twin->value, value))
            return true;
    return false;
}

/* Gives it to the private address that is named, or else to the first that has none. */
static void add_public(struct nic *nic, struct item public, const char *private, const char *doubt)
{
    struct value value, behind;
    bool is_known = public.text && parse_addresses(public.text, &value);
    bool is_named = private && parse_addresses(private, &behind);
    if (is_known && has_public(nic, &value))
        return;
    struct ip *ip = nic->ips;
    while (ip && (ip->value.family != FAMILY_V4 ||
                  (is_named ? !block_covers(&ip->value, &behind) : ip->twin && !ip->twin->doubt)))
        ip = ip->next;
    if (!ip || (ip->twin && (doubt || !ip->twin->doubt)))
        return;
    if (!is_known)
        value = unassigned_public_address();
    ip->twin = ARENA_NEW(nic->owner->estate->arena, struct ip);
    *ip->twin = (struct ip){value,
                            public.text,
                            nic,
                            .twin = ip,
                            .doubt = doubt,
                            .at = public.at,
                            .is_unassigned = !is_known,
                            .is_public = true};
}

static void add_elastic(struct nic *nic, struct thing *elastic, const char *doubt,
                        const struct thing *joint)
{
    struct item address = thing_item(elastic, AWS_PUBLIC_ADDRESS);
    address.at = address.at ? address.at : thing_span(elastic);
    add_public(nic, address, thing_item(joint, AWS_ADDRESS).text, doubt);
}

static void find_elastic(struct nic *nic, struct thing *holder)
{
    link_vec own = thing_referrers(holder, AWS_ELASTIC_IP, AWS_PARENT);
    VEC_EACH (link, &own)
        add_elastic(nic, link->thing, link->doubt, link->thing);
    link_vec joints = thing_referrers(holder, AWS_ATTACHMENT, AWS_PARENT);
    VEC_EACH (joint, &joints) {
        link_vec subjects =
            links_of_kind(thing_follow(joint->thing, AWS_SUBJECT), AWS_ELASTIC_IP,
                          nic->role == ROLE_HOST && !thing_has(joint->thing, AWS_NUMBER));
        VEC_EACH (link, &subjects) {
            const char *id = link->thing->id;
            const char *doubt = first_doubt(joint->doubt, link->doubt);
            if (link->thing->record || (id && g_str_has_prefix(id, "eipalloc-")))
                add_elastic(nic, link->thing, doubt, joint->thing);
            else if (!id || !g_str_has_prefix(id, "sg-"))
                add_elastic(nic, link->thing, link->thing->doubt, joint->thing);
        }
    }
}

static bool has_spare_ip(const struct nic *nic)
{
    EACH_IP (ip, nic)
        if (!ip->twin)
            return true;
    return false;
}

/* A balancer lists its Elastic IPs in the order of its subnets. A NAT gateway gets a private
 * address for each. */
static void find_mapped(struct nic *nic)
{
    link_vec elastics = links_of_kind(thing_follow(nic->owner, AWS_SUBJECT), AWS_ELASTIC_IP, false);
    link_vec subnets = thing_follow(nic->owner, AWS_IN_SUBNET);
    for (uint32_t i = 0; i < elastics.count; i++) {
        if (i && nic->role == ROLE_NAT && !has_spare_ip(nic))
            add_unassigned(nic, FAMILY_V4, elastics.items[i].doubt);
        if (nic->role == ROLE_NAT ||
            (elastics.count == subnets.count && subnets.items[i].thing == nic->subnet->thing))
            add_elastic(nic, elastics.items[i].thing, elastics.items[i].doubt, NULL);
    }
}

static bool will_be_public(const struct nic *nic, const char **doubt)
{
    const struct thing *owner = nic->owner;
    if (nic->role == ROLE_HOST && nic->is_primary && host_is_stopped(owner) &&
        (thing_truth(nic->subnet->thing, AWS_PUBLIC, false, NULL) ||
         thing_truth(owner, AWS_PUBLIC, false, NULL)))
        return (*doubt = estate_words(owner->estate,
                                      "%s is stopped, and may get a public address when it starts",
                                      thing_name(owner)));
    if (nic->role == ROLE_HOST)
        return !thing_says(owner, AWS_TYPE, "lambda") && launch_setting(nic, AWS_PUBLIC, doubt);
    if ((nic->role != ROLE_NAT && nic->role != ROLE_BALANCER) || owner->kind == AWS_INTERFACE ||
        (nic->interface && nic->role == ROLE_BALANCER))
        return false;
    enum aws_key key = nic->role == ROLE_NAT ? AWS_TYPE : AWS_MODE;
    *doubt = thing_item(owner, key).doubt;
    return thing_truth(owner, AWS_PUBLIC, true, doubt) &&
           !thing_says(owner, key, nic->role == ROLE_NAT ? "private" : "internal") &&
           !thing_says(owner, AWS_TYPE, "gateway");
}

static void find_public(struct nic *nic)
{
    bool is_own = nic->is_primary && nic->owner != nic->interface;
    if (nic->interface)
        find_elastic(nic, nic->interface);
    if (is_own)
        find_elastic(nic, nic->owner);
    if (is_own && !nic->interface && nic->role != ROLE_HOST)
        find_mapped(nic);
    const struct thing *setter =
        thing_has(nic->interface, AWS_PUBLIC_ADDRESS) || !is_own || (nic->interface && nic->role == ROLE_BALANCER) ? nic->interface : nic->owner;
    EACH_ITEM (each, setter, AWS_PUBLIC_ADDRESS)
        add_public(nic, each.item, NULL, each.item.text ? each.item.doubt : NULL);
    const struct ip *primary = nic_ip(nic, FAMILY_V4);
    const char *doubt = NULL;
    if (primary && (!primary->twin || primary->twin->doubt) && will_be_public(nic, &doubt))
        add_public(nic, (struct item){.at = nic_setting(nic, AWS_PUBLIC).at}, NULL, doubt);
}

void nic_find_addresses(struct nic *nic)
{
    find_private(nic);
    find_public(nic);
}

/* Things that an Elastic IP may be given to. */
static link_vec holders_of(struct thing *elastic)
{
    struct estate *estate = elastic->estate;
    link_vec holders = thing_follow(elastic, AWS_PARENT);
    links_add_all(estate, &holders, thing_joined(elastic, AWS_ATTACHMENT, AWS_SUBJECT, AWS_PARENT),
                  NULL);
    links_add_all(estate, &holders, thing_referrers(elastic, AWS_NAT_GATEWAY, AWS_SUBJECT), NULL);
    links_add_all(estate, &holders, thing_referrers(elastic, AWS_BALANCER, AWS_SUBJECT), NULL);
    return holders;
}

static void add_if_new(struct estate *estate, ip_vec *ips, const struct ip *ip)
{
    VEC_EACH (old, ips)
        if (*old == ip)
            return;
    vec_push(estate->arena, ips, ip);
}

/* Adds the addresses of the thing that equal `value`, or with none, that stand at `at`. */
static void add_matching(ip_vec *ips, struct thing *thing, const struct value *value, span at)
{
    if (thing->kind == AWS_ELASTIC_IP) {
        link_vec holders = holders_of(thing);
        VEC_EACH (link, &holders)
            if (link->thing->kind != AWS_ELASTIC_IP)
                add_matching(ips, link->thing, value, at);
    }
    nic_vec nics = nics_of(thing);
    VEC_EACH (nic, &nics)
        EACH_IP (private, *nic)
            for (const struct ip *ip = private; ip; ip = ip->is_public ? NULL : ip->twin)
                if (value ? !ip->is_unassigned && block_covers(&ip->value, value)
                          : ip->is_public && ip->at == at)
                    add_if_new(thing->estate, ips, ip);
}

ip_vec estate_ips(struct estate *estate, const char *address)
{
    ip_vec ips = {0};
    struct value value;
    if (!parse_addresses(address, &value) || !value_is_single(&value))
        return ips;
    const char *text =
        aws_symbols_find(estate->index->model->symbols,
                         value.family == FAMILY_V4 && !strchr(address, '/')
                             ? address
                             : format_number(estate->arena, FIELD_IP_DST, value.family, value.low));
    struct mentions mentions = aws_index_mentions(estate->index, text);
    VEC_EACH (mention, &mentions)
        if (mention->key == AWS_ADDRESS || mention->key == AWS_PUBLIC_ADDRESS)
            add_matching(&ips, estate_thing(estate, mention->record), &value, NO_SPAN);
    return ips;
}

const struct ip *elastic_ip(struct thing *elastic)
{
    ip_vec ips = {0};
    struct item address = thing_item(elastic, AWS_PUBLIC_ADDRESS);
    const struct value *value = address.text ? estate_block(elastic->estate, address.text) : NULL;
    add_matching(&ips, elastic, value, address.at ? address.at : thing_span(elastic));
    return ips.count ? ips.items[0] : NULL;
}

const struct ip *estate_ip(struct estate *estate, const char *text)
{
    const char *id = aws_address_owner(estate->index->model, text);
    struct thing *thing = id ? estate_find(estate, id) : NULL;
    if (thing && thing->kind == AWS_ELASTIC_IP)
        return elastic_ip(thing);
    if (thing && nics_of(thing).count) {
        const struct ip *ip = nic_ip(nics_of(thing).items[0], FAMILY_V4);
        return ip && g_str_has_prefix(text, "@public") ? ip->twin : ip;
    }
    ip_vec ips = estate_ips(estate, text);
    return ips.count ? ips.items[0] : NULL;
}

string_vec estate_public_ips(struct estate *estate)
{
    string_vec addresses = {0};
    GHashTable *seen = g_hash_table_new(NULL, NULL);
    VEC_EACH (each, &estate->index->model->records) {
        const struct aws_record *record = *each;
        for (const struct aws_fact *fact = record->facts; fact < record->facts + record->count;
             fact++)
            if (fact->key == AWS_PUBLIC_ADDRESS && fact->form == AWS_KNOWN &&
                fact->text[0] != '@' && record->kind != AWS_QUESTION &&
                g_hash_table_add(seen, (void *)fact->text))
                vec_push(estate->arena, &addresses, fact->text);
    }
    g_hash_table_unref(seen);
    return addresses;
}

const char *subnet_unknown_address(struct subnet *subnet)
{
    nic_vec nics = subnet_nics(subnet);
    VEC_EACH (nic, &nics)
        if (nic_setting(*nic, AWS_ADDRESS).doubt)
            return nic_setting(*nic, AWS_ADDRESS).doubt;
    return NULL;
}
