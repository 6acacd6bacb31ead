/* Network interfaces: those that the input lists, and those that a resource will get. One stands
 * for all that a service has in a subnet. */
#ifndef NETWORK_AWS_ESTATE_NICS_H
#define NETWORK_AWS_ESTATE_NICS_H

#include "network/aws/estate/vpcs.h"

enum role {
    ROLE_HOST,
    ROLE_NAT,
    ROLE_BALANCER,
    ROLE_ENDPOINT,   /* an interface endpoint */
    ROLE_INSPECTION, /* a Gateway Load Balancer endpoint */
    ROLE_FIREWALL,
    ROLE_PLUMBING, /* AWS's own, such as a transit gateway's; nothing is addressed to it */
};

struct ip {
    struct value value; /* one address, or the range that it will be taken from */
    const char *text;   /* as the input has it, or NULL */
    struct nic *nic;
    struct ip *next;   /* the interface's next private address */
    struct ip *twin;   /* its public address, or the private one behind it */
    const char *doubt; /* why it may not have it */
    span at;
    bool is_unassigned, is_public;
};

/* Security groups. Equal sets have equal addresses. */
struct groups {
    uint64_t count;
    struct link items[];
};

struct nic {
    struct thing *owner;     /* host, balancer, gateway or endpoint; or else the interface */
    struct thing *interface; /* NULL if the input does not list it */
    struct subnet *subnet;
    const struct groups *groups; /* NULL if it can have none, and so nothing is filtered */
    struct ip *ips;
    const char *doubt; /* why it may not exist, or not in this subnet */
    struct member *member;
    uint8_t role;
    bool is_primary;
};

typedef VEC(struct nic *) nic_vec;

#define EACH_IP(name, nic) for (const struct ip *name = (nic)->ips; name; name = name->next)

/* Of an interface or of what owns some, the primary one first. Any other thing has none. */
nic_vec nics_of(struct thing *thing);
/* Why it is not known which interfaces are attached to the host, or NULL. */
const char *host_interfaces_doubt(struct thing *host);
nic_vec subnet_nics(struct subnet *subnet);
/* Those in subnets that are missing are not among these. */
nic_vec vpc_nics(struct vpc *vpc);
nic_vec estate_nics(struct estate *estate);

/* Whether it is, or with `doubt` set may be, in all its subnets, and not in just one of them. */
bool host_spreads(struct thing *host, const char **doubt);

static inline bool host_is_stopped(const struct thing *host)
{
    return thing_says(host, AWS_STATE, "stopped") || thing_says(host, AWS_STATE, "stopping");
}

const char *nic_name(const struct nic *nic);
/* The value of a key on the interface, or else on its owner, or else on that one's template. */
struct item nic_setting(const struct nic *nic, enum aws_key key);
/* Whether the source/destination check is, or with `doubt` set may be, off. */
bool nic_forwards(const struct nic *nic, const char **doubt);
/* Whether AWS keeps, or with `doubt` set may keep, an internet gateway's traffic from it. */
bool nic_denies_gateway(const struct nic *nic, const char **doubt);
/* Whether the host is in no VPC. */
static inline bool host_is_outside(const struct thing *thing)
{
    return thing->kind == AWS_HOST && thing_says(thing, AWS_MODE, "outside");
}
/* Its first private address of the family, or NULL. */
const struct ip *nic_ip(const struct nic *nic, enum family family);
bool nic_has_public_ip(const struct nic *nic);

/* The address that the text is, or stands for (see aws_address_of); NULL if no one has it. */
const struct ip *estate_ip(struct estate *estate, const char *text);
/* The public address that an Elastic IP gives to an interface, or NULL. */
const struct ip *elastic_ip(struct thing *elastic);
/* All that have this address, as VPCs may overlap. */
typedef VEC(const struct ip *) ip_vec;
ip_vec estate_ips(struct estate *estate, const char *address);

/* Why an interface in the subnet has a fixed address that is not known, or NULL. */
const char *subnet_unknown_address(struct subnet *subnet);
/* The range that stands for one from AWS's pool. */
struct value unassigned_public_address(void);
/* Every public address that the input gives, whether or not anything has it. */
string_vec estate_public_ips(struct estate *estate);

/* For making interfaces. */

/* Where nic_setting finds the key. */
struct thing *nic_setter(const struct nic *nic, enum aws_key key);
/* What AWS_ATTACHMENT records join to the interface, or for a primary one to its owner. */
link_vec nic_attached(const struct nic *nic, enum aws_kind kind, bool or_missing);
const struct groups *nic_find_groups(const struct nic *nic);
void nic_find_addresses(struct nic *nic);

#endif
