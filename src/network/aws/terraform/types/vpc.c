/* VPCs, subnets and routing. */
#include "network/aws/terraform/types/types.h"

/* A block that IPAM will choose is a hole that the configuration says nothing of. */
static void put_block(struct tf_draft *draft, const char *path, const char *pool)
{
    if (!tf_put_path(draft, path, AWS_CIDR) && tf_has(draft, pool))
        tf_put_doubt(draft, AWS_CIDR, "gets its addresses from a pool at apply; give its state");
}

static void put_blocks(struct tf_draft *draft)
{
    put_block(draft, "cidr_block", "ipv4_ipam_pool_id");
    put_block(draft, "ipv6_cidr_block",
              tf_has(draft, "ipv6_pool") ? "ipv6_pool" : "ipv6_ipam_pool_id");
}

static void put_vpc(struct tf_draft *vpc)
{
    put_blocks(vpc);
    tf_put_own(vpc, "default_security_group_id", AWS_DEFAULT_GROUP);
    tf_put_own(vpc, "default_network_acl_id", AWS_DEFAULT_ACL);
    const char *original = tf_original_table(vpc->instance);
    if (original)
        aws_put(&vpc->draft, AWS_MAIN_TABLE, original, vpc->draft.at);
    else
        tf_put_own(vpc, "main_route_table_id", AWS_MAIN_TABLE);
}

static void put_looked_up_blocks(struct tf_draft *vpc)
{
    hcl_vec blocks = tf_values(vpc, "cidr_block_associations");
    VEC_EACH (block, &blocks) {
        struct tf_draft association = tf_view_block(vpc, *block);
        const char *cidr = tf_text(&association, "cidr_block");
        if (cidr && tf_says(&association, "state", "associated") &&
            !tf_says(vpc, "cidr_block", cidr))
            aws_put(&vpc->draft, AWS_CIDR, cidr, vpc->draft.at);
    }
}

/* aws_default_vpc and aws_default_subnet adopt what a plan has not seen yet. */
static bool is_deployed(struct tf_instance *instance)
{
    return !instance->is_new;
}

/* When a plan gives a route another kind of target, the old interface stays in its attributes. */
static bool is_left_over(const struct tf_draft *route, const char *name)
{
    const struct tf_instance *instance = route->instance;
    return !route->block && !instance->is_new && tf_is_changed(instance, NULL) &&
           !tf_is_changed(instance, name) &&
           (g_str_equal(name, "network_interface_id") || g_str_equal(name, "instance_id"));
}

static void put_target(struct tf_draft *route)
{
    /* A route to an instance names its interface too, once it is deployed. */
    static const char *const targets[] = {"gateway_id",
                                          "nat_gateway_id",
                                          "transit_gateway_id",
                                          "vpc_endpoint_id",
                                          "vpc_peering_connection_id",
                                          "egress_only_gateway_id",
                                          "carrier_gateway_id",
                                          "local_gateway_id",
                                          "core_network_arn",
                                          "network_interface_id",
                                          "instance_id"};
    const char *open = NULL;
    unsigned open_count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        if (tf_text(route, targets[i]) && !is_left_over(route, targets[i])) {
            tf_put_path(route, targets[i], AWS_TARGET);
            return;
        }
        if (tf_has(route, targets[i]) && !is_left_over(route, targets[i]) && !open_count++)
            open = targets[i];
    }
    if (open) /* With several, the choices of one are not all there are. */
        tf_put_value(route, AWS_TARGET, "",
                     open_count == 1
                         ? tf_values(route, open).items[0]
                         : hcl_unknown(route->arena, tf_root_of(route->instance)->advice),
                     open);
}

static void put_route(struct tf_draft *route)
{
    put_target(route);
    /* Once the plan gives it a new target, it is no black hole. */
    if (!tf_is_changed(route->instance, NULL))
        tf_put_choice(route, "state", AWS_BLACKHOLE, "blackhole", "true", NULL);
}

static void put_inline_route(struct tf_draft *route)
{
    const char *destination = tf_text(route, "cidr_block")
                                  ?: tf_text(route, "ipv6_cidr_block")
                                         ?: tf_text(route, "destination_prefix_list_id");
    route->dropped = tf_is_mirrored(route, "route", destination);
    if (!tf_put_path(route, "cidr_block", AWS_CIDR) &&
        !tf_put_path(route, "ipv6_cidr_block", AWS_CIDR))
        tf_put_path(route, "destination_prefix_list_id", AWS_LIST);
    put_target(route);
}

static void put_table(struct tf_draft *table)
{
    tf_each_listed(table, "route", AWS_ROUTE, NULL, put_inline_route);
    tf_also(table, AWS_PROPAGATION,
            FIELDS({"propagating_vgws", AWS_SUBJECT, .mirrors = true}, {"=", AWS_TABLE}));
}

static void put_default_table(struct tf_draft *table)
{
    tf_put_adopted(table, "default_route_table_id");
    put_table(table);
}

void tf_put_adopted(struct tf_draft *draft, const char *path)
{
    const char *id = tf_text(draft, path);
    if (g_strcmp0(id, tf_id(draft->instance)) != 0)
        tf_put_path(draft, path, AWS_ID);
    if (!id)
        tf_put_value(draft, AWS_IN_VPC, "",
                     hcl_unknown(draft->arena, tf_root_of(draft->instance)->advice), path);
}

#define SUBNET_FIELDS                                                                      \
    FIELDS({"vpc_id", AWS_IN_VPC}, {"availability_zone", AWS_ZONE},                        \
           {"availability_zone_id", AWS_ZONE_ID}, {"map_public_ip_on_launch", AWS_PUBLIC}, \
           {"assign_ipv6_address_on_creation", AWS_ASSIGNS_IPV6})

const struct tf_type tf_vpc_types[] = {
    {"aws_vpc", AWS_VPC, .more = put_vpc},
    {"aws_default_vpc", AWS_VPC, FIELDS({"=true", AWS_IS_DEFAULT}), put_vpc, is_deployed,
     .is_lookup = true},
    {"data.aws_vpc", AWS_VPC,
     FIELDS({"cidr_block", AWS_CIDR}, {"ipv6_cidr_block", AWS_CIDR}, {"default", AWS_IS_DEFAULT},
            {"main_route_table_id", AWS_MAIN_TABLE}),
     put_looked_up_blocks},
    {"aws_vpc_ipv4_cidr_block_association aws_vpc_ipv6_cidr_block_association", AWS_BLOCK,
     FIELDS({"vpc_id", AWS_PARENT}), put_blocks},
    {"aws_subnet data.aws_subnet", AWS_SUBNET, SUBNET_FIELDS, put_blocks},
    {"aws_default_subnet", AWS_SUBNET, SUBNET_FIELDS, put_blocks, is_deployed, .is_lookup = true},

    {"aws_route_table", AWS_ROUTE_TABLE, FIELDS({"vpc_id", AWS_IN_VPC}), put_table},
    {"aws_default_route_table", AWS_ROUTE_TABLE,
     FIELDS({"vpc_id", AWS_IN_VPC}, {"=true", AWS_IS_DEFAULT}), put_default_table},
    {"aws_route", AWS_ROUTE,
     FIELDS({"route_table_id", AWS_PARENT}, {"destination_cidr_block", AWS_CIDR},
            {"destination_ipv6_cidr_block", AWS_CIDR}, {"destination_prefix_list_id", AWS_LIST}),
     put_route},
    {"aws_route_table_association", AWS_TABLE_ASSOCIATION,
     FIELDS({"route_table_id", AWS_TABLE}, {"subnet_id", AWS_SUBJECT},
            {"gateway_id", AWS_SUBJECT})},
    {"aws_main_route_table_association", AWS_TABLE_ASSOCIATION,
     FIELDS({"route_table_id", AWS_TABLE}, {"vpc_id", AWS_SUBJECT})},
    {"aws_vpn_gateway_route_propagation", AWS_PROPAGATION,
     FIELDS({"route_table_id", AWS_TABLE}, {"vpn_gateway_id", AWS_SUBJECT})},

    {"aws_vpc_block_public_access_options", AWS_PUBLIC_ACCESS,
     FIELDS({"internet_gateway_block_mode", AWS_MODE})},
    {"aws_vpc_block_public_access_exclusion", AWS_PUBLIC_ACCESS,
     FIELDS({"internet_gateway_exclusion_mode", AWS_MODE}, {"vpc_id", AWS_SUBJECT},
            {"subnet_id", AWS_SUBJECT})},
    {"aws_ec2_tag", AWS_ATTACHMENT, .is_setting = true, .partner_by = "resource_id"},
    {"aws_ec2_network_insights_path", AWS_QUESTION,
     FIELDS({"source", AWS_SOURCE}, {"destination", AWS_DESTINATION}, {"source_ip", AWS_ADDRESS},
            {"destination_ip", AWS_PUBLIC_ADDRESS}, {"protocol", AWS_PROTOCOL}),
     tf_put_question},
    {"aws_ec2_network_insights_access_scope", AWS_QUESTION, .is_setting = true},
    {0},
};
