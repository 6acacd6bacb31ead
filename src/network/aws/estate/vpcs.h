/* VPCs and subnets, with their ranges, zones, tables and gateways. A missing thing gives one of
 * which nothing is known. */
#ifndef NETWORK_AWS_ESTATE_VPCS_H
#define NETWORK_AWS_ESTATE_VPCS_H

#include "network/aws/estate/estate.h"

struct block {
    struct value value;
    const char *doubt;
    span at;
};

struct ranges {
    VEC(struct block) blocks;
    const struct value *all; /* any of the blocks */
    const char *doubt;       /* why there may be more, or fewer */
};

struct vpc {
    struct thing *thing;
    struct ranges ranges;
};

struct subnet {
    struct thing *thing;
    struct vpc *vpc;
    struct ranges ranges;
    const char *zone, *zone_id; /* NULL if not known */
    const char *zone_doubt;
    bool has_zone_symbol; /* its zone is that of every subnet with the same doubt */
    const struct hazard *hazard;
    /* The place of a regional NAT gateway, which is `thing`. It has no ranges and no ACL. */
    bool is_regional;
};

typedef VEC(struct subnet *) subnet_vec;

/* Parses an address or a block that is known to be one. */
const struct value *estate_block(struct estate *estate, const char *text);
bool blocks_overlap(const struct value *a, const struct value *b);
bool block_covers(const struct value *outer, const struct value *inner);
/* The first certain block of the family, or NULL. */
const struct value *ranges_first(const struct ranges *ranges, enum family family);
bool ranges_cover(const struct ranges *ranges, const struct value *block);

struct vpc *vpc_of(struct thing *thing);
/* The VPC that the thing is IN_VPC of: a missing one if it does not say. */
struct vpc *vpc_around(struct thing *thing);
subnet_vec vpc_subnets(struct vpc *vpc);
/* Internet, egress-only or VPN gateways. */
link_vec vpc_gateways(struct vpc *vpc, enum aws_kind kind);
link_vec gateway_vpcs(struct thing *gateway);
/* Whether it is, or with `doubt` set may be. */
bool gateway_is_attached(struct thing *gateway, const struct vpc *vpc, const char **doubt);
/* Its default group, default ACL or main table. */
struct thing *vpc_default(struct vpc *vpc, enum aws_kind kind);
/* NULL if it is not known. */
const char *vpc_region(const struct vpc *vpc);

struct subnet *subnet_of(struct thing *thing);
struct subnet *regional_subnet(struct thing *nat_gateway);
/* What to say where it matters that the subnet's zone is not known by its name, or by its id. */
const char *zone_doubt(const struct subnet *subnet);
/* Whether they are, or with `doubt` set may be, in one zone. */
bool subnets_share_zone(const struct subnet *a, const struct subnet *b, const char **doubt);
/* Its route table or its ACL: one, or several if it is not known which. */
link_vec subnet_settings(struct subnet *subnet, enum aws_kind kind);

#endif
