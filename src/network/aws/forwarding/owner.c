#include "network/aws/forwarding/stop.h"

const struct owner *owner_of(struct estate *estate, struct owner owner)
{
    bool says_nothing = owner.kind == OWNER_INTERFACE && !owner.ip && !owner.crowd &&
                        !owner.groups && !owner.via && !owner.thing;
    return says_nothing ? NULL : estate_intern(estate, &owner, sizeof owner);
}

static const struct ip *unless_its_number_tells(const struct ip *ip)
{
    const struct subnet *subnet = ip->nic->subnet;
    bool is_placed = ip->is_public || (!subnet->ranges.doubt && !subnet->vpc->ranges.doubt);
    return ip->is_unassigned || !is_placed ? ip : NULL;
}

const struct owner *source_owner(const struct ip *ip)
{
    return owner_of(
        ip->nic->owner->estate,
        (struct owner){.ip = unless_its_number_tells(ip),
                       .groups = ip->is_public ? NULL : ip->nic->groups,
                       .thing = ip->nic->role == ROLE_BALANCER ? ip->nic->owner : NULL});
}

const struct owner *target_owner(const struct ip *ip)
{
    return owner_of(ip->nic->owner->estate, (struct owner){.ip = unless_its_number_tells(ip)});
}

const struct owner *owner_via(const struct owner *client, const struct nic *via,
                              const struct groups *groups)
{
    return owner_of(via->owner->estate, (struct owner){.ip = client ? client->ip : NULL,
                                                       .crowd = client ? client->crowd : NULL,
                                                       .groups = groups,
                                                       .via = via,
                                                       .client = client});
}

void move_set_ip(struct move *move, enum field field, const struct ip *ip, bool undone)
{
    struct action action = {ACTION_SET, field, &ip->value,
                            field == FIELD_IP_SRC ? source_owner(ip) : target_owner(ip), undone};
    action.one_of_many = field == FIELD_IP_SRC && ip->is_public && !ip->is_unassigned;
    if (ip->is_unassigned) {
        action.kind = ACTION_SET_UNASSIGNED;
        action.doubt =
            estate_words(ip->nic->owner->estate, "it depends on which %saddress AWS gives to %s",
                         ip->is_public ? "public " : "", nic_name(ip->nic));
    }
    move_act(move, action);
}

void move_set_owner(struct move *move, enum field field, const struct owner *owner)
{
    move_act(move, (struct action){ACTION_OWN, field, .owner = owner});
}

void move_forget_groups(const struct spot *spot, struct move *move)
{
    const struct owner *owner = spot->src_owner;
    if (!owner || !owner->groups)
        return;
    struct owner nameless = *owner;
    nameless.groups = NULL;
    move_set_owner(move, FIELD_IP_SRC, owner_of(estate_at(spot), nameless));
}

void move_masquerade(struct move *move, const struct ip *ip)
{
    struct estate *estate = ip->nic->owner->estate;
    /* One value for all devices of a kind, so that searches merge again past a balancer. */
    void **ports = estate_memo(estate, move_masquerade, estate, GUINT_TO_POINTER(ip->nic->role));
    if (!*ports)
        *ports = (void *)range_of(estate, 1024, UINT16_MAX);
    move_set_ip(move, FIELD_IP_SRC, ip, true);
    move_act(move, (struct action){ACTION_SET, FIELD_SRC_PORT, *ports, .undone = true});
}

void move_remember(struct move *move, const void *tracker)
{
    move_act(move, (struct action){ACTION_REMEMBER, .owner = tracker});
}

void move_translate(struct move *move)
{
    move->actions.items[0].translates = true;
}
