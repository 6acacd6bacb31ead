/* A crowd is one owner for many addresses (see `blur` in struct part_class), so that their packets
 * share a search. Most stops treat its packets by their numbers. Any other first names the owner,
 * as any of those that could have the address. */
#ifndef NETWORK_AWS_FORWARDING_CROWDS_H
#define NETWORK_AWS_FORWARDING_CROWDS_H

#include "network/aws/forwarding/stop.h"

/* Whether a crowd can stand for the address: its number must tell which subnet it is in. */
bool ip_blurs(const struct ip *ip);
const void *crowd_owner(struct part *part, const struct address *const *addresses, uint32_t count);
/* The owner of a source that has come over the internet, and may be anyone's. */
const struct owner *stranger(struct estate *estate);
bool owner_is_private_crowd(const struct owner *owner);

/* The stop that names an owner, if the spot's own cannot do without; otherwise NULL. */
const struct stop *crowd_stop(const struct spot *spot);

#endif
