/* What endpoints are made of: members, with the addresses that they send from and are called by. */
#ifndef NETWORK_AWS_NAMING_MEMBERS_H
#define NETWORK_AWS_NAMING_MEMBERS_H

#include "network/aws/naming/endpoints.h"

enum { FIRST_UNPRIVILEGED_PORT = 1024 };

struct named *named_new(struct estate *estate, const char *name, struct thing *thing);
void add_member(struct estate *estate, struct named *named, const struct member *member);
/* Adds a member for everything beyond a gateway. */
struct member *add_far_side(struct estate *estate, struct named *named, const void *site,
                            struct address address);

const struct member *member_of(struct nic *nic);
/* An interface known by one address: it sends from that, and is called by that alone. */
struct member *member_at(const struct ip *ip, const char *name);
/* Where AWS runs the host outside the VPCs. */
struct address hosted_address(struct thing *host);

#endif
