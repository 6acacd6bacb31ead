/* A plan's configuration leaves out dynamic blocks. One whose for_each is known only after apply
 * makes all the blocks of its type one hole, and so does AWS where it fills in blocks that are
 * absent. These are the cases in which such a hole is sure to be of the second kind. */
#include "network/aws/terraform/types/types.h"

#define MIXED "mixed_instances_policy"

static const struct {
    const char *type, *name;
    const char *excluded_by[4]; /* arguments that cannot be set beside it; none: always */
} absent[] = {
    /* To the provider these are attributes, in which a dynamic block leaves one block of holes. */
    {"*_security_group", "*gress"},
    {"aws_network_acl", "*gress"},
    {"*_route_table", "route"},
    /* Only AWS sets these. */
    {"aws_vpn_connection", "routes"},
    {"aws_vpc_endpoint", "dns_entry"},
    {"aws_networkfirewall_*", "*_status"},
    {"aws_spot_instance_request", "primary_network_interface"},

    {"aws_*instance*",
     "network_interface",
     {"subnet_id", "vpc_security_group_ids", "primary_network_interface"}},
    {"aws_instance",
     "primary_network_interface",
     {"subnet_id", "vpc_security_group_ids", "network_interface"}},
    {"aws_*lb", "subnet_mapping", {"subnets"}},
    {"aws_autoscaling_group", "launch_template", {"launch_configuration", MIXED}},
    {"aws_autoscaling_group", MIXED, {"launch_configuration", "launch_template"}},
    {"aws_autoscaling_group", "traffic_source", {"load_balancers", "target_group_arns"}},
    {"aws_networkfirewall_rule_group", "rule_group", {"rules"}},
};

bool tf_may_be_dynamic(struct tf_instance *instance, const char *name)
{
    struct tf_draft view = tf_view(instance);
    for (size_t i = 0; i < G_N_ELEMENTS(absent); i++) {
        if (fnmatch(absent[i].name, name, 0) || fnmatch(absent[i].type, instance->block->type, 0))
            continue;
        for (const char *const *other = absent[i].excluded_by; *other; other++)
            if (tf_attribute(instance, *other) != &tf_unmentioned && tf_has(&view, *other))
                return false;
        return absent[i].excluded_by[0] != NULL;
    }
    return true;
}
