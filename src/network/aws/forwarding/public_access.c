/* Block Public Access. The port's detail is the next port, and its number has these bits. */
#include "network/aws/forwarding/stop.h"

enum { IS_INBOUND = 1, IS_EGRESS_ONLY = 2 };

static bool agree(const char *a, const char *b)
{
    return !a || !b || !g_strcmp0(a, b);
}

static struct thing *setting_for(const struct vpc *vpc)
{
    const struct aws_scope *own = vpc->thing->scope;
    thing_vec settings = estate_all(vpc->thing->estate, AWS_PUBLIC_ACCESS);
    VEC_EACH (setting, &settings)
        if (!thing_has(*setting, AWS_SUBJECT) &&
            (!own || (agree(own->region, (*setting)->scope->region) &&
                      agree(own->account, (*setting)->scope->account))))
            return *setting;
    return NULL;
}

struct port public_access_port(struct vpc *vpc, struct port next, bool is_inbound,
                               bool is_egress_only, const char **assumption)
{
    struct estate *estate = vpc->thing->estate;
    struct thing *setting = setting_for(vpc);
    if (!setting && thing_has(vpc->thing, AWS_MODE))
        return perhaps(estate, next,
                       thing_says(vpc->thing, AWS_MODE, "off")
                           ? NULL
                           : "Block Public Access is on; add the output of `aws ec2 "
                             "describe-vpc-block-public-access-options` and `...-exclusions`");
    if (!setting)
        *assumption = "Block Public Access is off";
    if (!setting || thing_says(setting, AWS_MODE, "off"))
        return next;
    return port_at(estate, STOP_PUBLIC_ACCESS, vpc, boxed(estate, next),
                   (is_inbound ? IS_INBOUND : 0) | (is_egress_only ? IS_EGRESS_ONLY : 0));
}

struct exemptions {
    const struct spot *spot;
    enum field field;
    const struct nic *nic; /* at the VPC's end, where the owner tells */
    rule_vec rules;
};

static void exempt(struct exemptions *exemptions, const struct value *addresses, const char *doubt)
{
    struct estate *estate = estate_at(exemptions->spot);
    add_rule(
        estate, &exemptions->rules,
        (struct rule){match_of(estate, exemptions->field, addresses), EXIT_PASS, .doubt = doubt});
}

/* Where only egress is allowed, what passes is a NAT gateway's and an egress-only gateway's. */
static void exempt_subnet(struct exemptions *exemptions, struct subnet *subnet, bool only_egress,
                          const char *doubt)
{
    const struct nic *own = exemptions->nic;
    only_egress &= !(exemptions->spot->port.number & IS_EGRESS_ONLY);
    if (own) {
        if (own->subnet == subnet && (!only_egress || own->role == ROLE_NAT))
            exempt(exemptions, NULL, doubt);
    } else if (!only_egress) {
        exempt(exemptions, subnet->ranges.all, doubt);
    } else {
        nic_vec nics = subnet_nics(subnet);
        VEC_EACH (nic, &nics)
            EACH_IP (ip, *nic)
                if ((*nic)->role == ROLE_NAT && !ip->is_unassigned)
                    exempt(exemptions, &ip->value, doubt);
    }
}

static void add_exclusions(struct exemptions *exemptions, struct subnet *subnet,
                           struct thing *subject)
{
    link_vec exclusions = thing_referrers(subject, AWS_PUBLIC_ACCESS, AWS_SUBJECT);
    VEC_EACH (exclusion, &exclusions)
        exempt_subnet(exemptions, subnet, thing_says(exclusion->thing, AWS_MODE, "allow-egress"),
                      first_doubt(exclusion->doubt, thing_item(exclusion->thing, AWS_MODE).doubt));
}

static void describe(const struct spot *spot, struct stage *stage)
{
    struct vpc *vpc = object_at(spot);
    struct thing *setting = setting_for(vpc);
    bool is_inbound = spot->port.number & IS_INBOUND;
    struct exemptions exemptions = {spot, is_inbound ? FIELD_IP_DST : FIELD_IP_SRC,
                                    owner_nic(is_inbound ? spot->dst_owner : spot->src_owner)};
    subnet_vec subnets = vpc_subnets(vpc);
    if (exemptions.nic)
        subnets = (subnet_vec){(struct subnet **)&exemptions.nic->subnet, 1, 1};
    VEC_EACH (subnet, &subnets) {
        add_exclusions(&exemptions, *subnet, vpc->thing);
        add_exclusions(&exemptions, *subnet, (*subnet)->thing);
        if (thing_says(setting, AWS_MODE, "block-ingress"))
            exempt_subnet(&exemptions, *subnet, true, NULL);
    }
    const char *doubt = first_doubt(setting->doubt, thing_item(setting, AWS_MODE).doubt);
    if (doubt)
        exempt(&exemptions, NULL, doubt);
    stage->table = table_of(estate_at(spot), exemptions.rules, EXIT_DROP);
}

static void follow(const struct spot *spot, uint32_t exit, struct move *move)
{
    if (exit == EXIT_PASS)
        move_to(move, *(const struct port *)spot->port.detail);
}

static void repair(const struct spot *spot, uint32_t exit, struct repairs *repairs)
{
    if (exit == EXIT_DROP)
        repair_to(repairs, COST_EDIT, *(const struct port *)spot->port.detail)->change =
            setting_for(spot->port.object);
}

static void explain(const struct step *step, struct account *account)
{
    const struct thing *setting = setting_for(step->spot.port.object);
    account_for(step, account, "internet-gateway", setting);
    if (step->exit == EXIT_PASS) {
        account_says(step, account, "Block Public Access makes an exception");
        return;
    }
    const char *mode = thing_item(setting, AWS_MODE).text;
    account_says(step, account, "Block Public Access is set to %s", mode ? mode : "block");
    account_blocks(step, account, "VPC_BLOCK_PUBLIC_ACCESS_ENABLED", "exclude the subnet from it");
}

const struct stop public_access_stop = {describe, follow, repair, explain};
