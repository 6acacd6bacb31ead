#include "network/aws/naming/members.h"

#include "network/aws/forwarding/crowds.h"

static struct member *member_new(struct estate *estate, const char *name, const void *site)
{
    struct member *member = ARENA_NEW(estate->arena, struct member);
    member->part = &estate->part;
    member->name = name;
    member->site = site;
    return member;
}

static void add_source(struct member *member, const struct ip *ip)
{
    const struct nic *nic = ip->nic;
    struct estate *estate = nic->owner->estate;
    struct port start =
        nic->role == ROLE_ENDPOINT ? thing_port(STOP_PASSIVE, nic->owner, NULL) : send_port(nic);
    vec_push(estate->arena, &member->sources,
             (struct address){&ip->value, ip->is_unassigned, source_owner(ip),
                              perhaps(estate, start, first_doubt(nic->doubt, ip->doubt)),
                              .blurs = ip_blurs(ip)});
}

static void add_target(struct member *member, const struct ip *ip, const struct nic *own)
{
    struct estate *estate = own->owner->estate;
    struct address target = {&ip->value,
                             ip->is_unassigned,
                             target_owner(ip),
                             .relayed = ip->nic != own,
                             .is_public = ip->is_public,
                             .blurs = ip_blurs(ip)};
    if (target.relayed)
        target.how = estate_words(estate, "the %saddress of %s", ip->is_public ? "public " : "",
                                  nic_name(ip->nic));
    else if (ip->is_public)
        target.how = "its public address";
    vec_push(estate->arena, &member->targets, target);
}

struct address hosted_address(struct thing *host)
{
    struct estate *estate = host->estate;
    return (struct address){value_keep(estate->arena, unassigned_public_address()), true,
                            owner_of(estate, (struct owner){OWNER_HOSTED, .thing = host}),
                            .how = "its public endpoint"};
}

/* As unassigned, it is never called without its owner. */
static void add_translated(struct member *member, const struct ip *ip, const struct nic *own)
{
    struct estate *estate = own->owner->estate;
    const struct value *value =
        ip && ip->value.family == FAMILY_V4 ? nat64_addresses(estate, &ip->value) : NULL;
    if (value)
        vec_push(estate->arena, &member->targets,
                 (struct address){value, true,
                                  owner_of(estate, (struct owner){OWNER_NAT64, .behind = ip}),
                                  .how = "through NAT64", .relayed = ip->nic != own});
}

static void add_targets(struct member *member, const struct nic *nic, const struct nic *own)
{
    EACH_IP (ip, nic) {
        add_target(member, ip, own);
        if (ip->twin)
            add_target(member, ip->twin, own);
    }
    EACH_IP (ip, nic) {
        add_translated(member, ip, own);
        add_translated(member, ip->twin, own);
    }
}

static struct member *interface_member(const struct nic *nic, const char *name)
{
    struct estate *estate = nic->owner->estate;
    struct member *member = member_new(estate, name, nic);
    member->is_host = true;
    member->hazard = nic->subnet->hazard;
    member->data = nic;
    member->doubt = nic->doubt;
    if (nic->role != ROLE_HOST || thing_says(nic->owner, AWS_TYPE, "lambda"))
        member->first_source_port = FIRST_UNPRIVILEGED_PORT;
    /* Most have one address, and there are many of them. */
    struct address *room = ARENA_ARRAY(estate->arena, struct address, 2);
    member->sources.items = room;
    member->targets.items = room + 1;
    member->sources.capacity = member->targets.capacity = 1;
    return member;
}

const struct member *member_of(struct nic *nic)
{
    if (nic->member)
        return nic->member;
    const char *name = nic_name(nic);
    if (nics_of(nic->owner).count > 1 && nic->subnet->thing->record)
        name = estate_words(nic->owner->estate, "%s in %s", name, thing_name(nic->subnet->thing));
    struct member *member = nic->member = interface_member(nic, name);
    EACH_IP (ip, nic)
        add_source(member, ip);
    add_targets(member, nic, nic);
    if (nic->owner->kind == AWS_HOST && thing_has(nic->owner, AWS_CIDR))
        vec_push(nic->owner->estate->arena, &member->targets, hosted_address(nic->owner));
    nic_vec relays = relays_before(nic);
    VEC_EACH (relay, &relays)
        if (*relay != nic)
            add_targets(member, *relay, nic);
    return member;
}

struct member *member_at(const struct ip *ip, const char *name)
{
    struct member *member = interface_member(ip->nic, name ? name : nic_name(ip->nic));
    member->is_host = false;
    add_source(member, ip->is_public ? ip->twin : ip);
    add_target(member, ip, ip->nic);
    return member;
}

struct named *named_new(struct estate *estate, const char *name, struct thing *thing)
{
    struct named *named = ARENA_NEW(estate->arena, struct named);
    named->endpoint = (struct endpoint){name, thing_span(thing), .expects_reply = true};
    named->thing = thing;
    if (!estate->endpoints)
        estate->endpoints = table_by_pointer(estate->arena);
    g_hash_table_add(estate->endpoints, named);
    return named;
}

const struct named *named_of(struct estate *estate, const struct endpoint *endpoint)
{
    return estate->endpoints ? g_hash_table_lookup(estate->endpoints, endpoint) : NULL;
}

void add_member(struct estate *estate, struct named *named, const struct member *member)
{
    vec_push(estate->arena, &named->endpoint.members, member);
}

struct member *add_far_side(struct estate *estate, struct named *named, const void *site,
                            struct address address)
{
    struct member *member = member_new(estate, named->endpoint.name, site);
    if (address.start.part)
        vec_push(estate->arena, &member->sources, address);
    vec_push(estate->arena, &member->targets, address);
    add_member(estate, named, member);
    return member;
}
