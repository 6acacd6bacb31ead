/* Whose an address is, as far as the number alone does not tell (see struct spot). An assigned
 * address needs no owner to be delivered, so as a destination it has none, and as a source it
 * shares one with all that have the same groups. Equal owners have equal addresses. */
#ifndef NETWORK_AWS_FORWARDING_OWNER_H
#define NETWORK_AWS_FORWARDING_OWNER_H

#include "network/aws/estate/nics.h"

enum owner_kind {
    OWNER_INTERFACE, /* `thing` is its balancer, if it is one's */
    OWNER_INTERNET,
    OWNER_SERVICE,      /* behind the gateway endpoint `thing` */
    OWNER_AMAZON,       /* the resolver of the VPC `thing`, or with none a link-local service */
    OWNER_AS_IF_PUBLIC, /* on a repaired path: `ip` is taken to have a public address */
    OWNER_HOSTED,       /* the host `thing`, at an address of AWS's outside the VPCs */
    OWNER_NAT64,        /* it stands for the IPv4 address `behind` */
};

struct owner {
    uint32_t kind;
    uint32_t by_transit; /* its groups have crossed a transit gateway */
    const struct ip *ip;
    const struct aws_crowd
        *crowd; /* instead of `ip`: any of these; `groups` are then all of theirs */
    const struct groups *groups; /* that rules may name it by */
    struct thing *thing;
    /* A balancer or endpoint that kept the client's address, and yet gets the reply; and the
     * owner before that. */
    const struct nic *via;
    const struct owner *client;
    const struct ip *behind;
};

const struct owner *owner_of(struct estate *estate, struct owner owner);
const struct owner *source_owner(const struct ip *ip);
const struct owner *target_owner(const struct ip *ip);
const struct owner *owner_via(const struct owner *client, const struct nic *via,
                              const struct groups *groups);

static inline bool owner_is(const struct owner *owner, enum owner_kind kind)
{
    return owner && owner->kind == kind;
}

static inline bool owner_is_crowd(const struct owner *owner)
{
    return owner && owner->crowd;
}

/* The interface whose private address it is, where the number does not tell; or NULL. */
static inline const struct nic *owner_nic(const struct owner *owner)
{
    return owner && owner->ip && !owner->ip->is_public ? owner->ip->nic : NULL;
}

void move_set_ip(struct move *move, enum field field, const struct ip *ip, bool undone);
void move_set_owner(struct move *move, enum field field, const struct owner *owner);
/* From here on, rules that name the sender's groups do not match. */
void move_forget_groups(const struct spot *spot, struct move *move);
/* The move's first action, which sets an address, gives the packet the family of that. */
void move_translate(struct move *move);
/* Translates the source to the address and a port from 1024 up. */
void move_masquerade(struct move *move, const struct ip *ip);
void move_remember(struct move *move, const void *tracker);

#endif
