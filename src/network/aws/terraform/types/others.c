/* Types that no table lists: what merely owns interfaces, and what is not modelled. */
#include "network/aws/terraform/types/types.h"

static bool names_subnets(const char *key)
{
    return tf_matches(key, WORDS("subnet_id", "*subnet_ids", "subnets", "client_subnets",
                                 "vpc_subnets", "subnet_arns"));
}

/* Blocks that hold subnets, which a plan may have as one hole. */
static bool names_placement(const char *key)
{
    return tf_matches(
        key, WORDS("*vpc_config*", "vpc_options", "vpc_settings", "network_configuration"));
}

static bool names_groups(const char *key)
{
    return tf_matches(key, WORDS("*security_group_ids", "*security_groups", "*security_groups_ids",
                                 "security_group_id", "security_group_id_list", "*_security_group",
                                 "security_group_arns"));
}

static bool names_public(const char *key)
{
    return tf_matches(
        key, WORDS("publicly_accessible", "assign_public_ip", "associate_public_ip_address"));
}

/* Adds the path of each attribute, at any depth, that is set and whose name passes the test. */
static void find_paths(struct arena *arena, const struct node *node, const char *path,
                       bool (*test)(const char *), string_vec *paths)
{
    NODE_EACH (item, node) {
        if (item->key && !node_count(item) && (item->kind != NODE_SCALAR || !item->count))
            continue;
        if (item->key && g_str_has_prefix(item->key, "tags"))
            continue;
        if (!item->key)
            find_paths(arena, item, path, test, paths);
        else if (test(item->key))
            strings_add_once(arena, paths, arena_printf(arena, "%s%s", path, item->key));
        else if (test == names_subnets && item->kind == NODE_SCALAR && names_placement(item->key))
            strings_add_once(arena, paths, arena_printf(arena, "%s%s.subnet_ids", path, item->key));
        else if (item->kind == NODE_LIST)
            find_paths(arena, item, arena_printf(arena, "%s%s.", path, item->key), test, paths);
    }
}

static string_vec paths_of(const struct tf_instance *instance, bool (*test)(const char *))
{
    string_vec paths = {0};
    find_paths(tf_root_of(instance)->arena, instance->values, "", test, &paths);
    find_paths(tf_root_of(instance)->arena, instance->unknown, "", test, &paths);
    return paths;
}

static uint32_t put_found(struct tf_draft *host, bool (*test)(const char *), enum aws_key key)
{
    string_vec paths = paths_of(host->instance, test);
    uint32_t count = 0;
    VEC_EACH (path, &paths)
        count += tf_put_path(host, *path, key);
    return count;
}

void tf_put_unstated_public(struct tf_draft *host)
{
    if (put_found(host, names_public, AWS_PUBLIC))
        return;
    if (tf_matches(host->instance->block->type,
                   WORDS("aws_fsx_*", "aws_route53_resolver_*", "aws_codebuild_*", "aws_glue_*",
                         "*_vpc_link", "*_vpc_connector", "*_instance_connect_endpoint",
                         "*_vpc_endpoint", "aws_synthetics_*", "aws_directory_service_*",
                         "aws_mwaa_*")))
        aws_put_truth(&host->draft, AWS_PUBLIC, false);
    else
        tf_put_doubt(host, AWS_PUBLIC, "does not say whether it has a public address");
}

static bool is_in_subnets(struct tf_instance *instance)
{
    struct tf_draft view = tf_view(instance);
    string_vec paths = paths_of(instance, names_subnets);
    VEC_EACH (path, &paths)
        if (tf_has(&view, *path))
            return true;
    return false;
}

static void put_host(struct tf_draft *host)
{
    const char *service = host->instance->block->type + strlen("aws_");
    aws_put(&host->draft, AWS_TYPE, arena_strndup(host->arena, service, strcspn(service, "_")),
            NO_SPAN);
    put_found(host, names_subnets, AWS_IN_SUBNET);
    if (!put_found(host, names_groups, AWS_IN_GROUP))
        tf_put_doubt(host, AWS_IN_GROUP, "does not say which security groups it has");
    tf_put_unstated_public(host);
    if (tf_is(host->instance, "aws_emr_cluster"))
        tf_also(
            host, AWS_UNMODELLED,
            FIELDS(
                {"=EMR adds rules to the groups that it manages; give the AWS CLI's output instead",
                 AWS_DESCRIPTION},
                {"ec2_attributes.emr_managed_master_security_group", AWS_SUBJECT},
                {"ec2_attributes.emr_managed_slave_security_group", AWS_SUBJECT},
                {"ec2_attributes.service_access_security_group", AWS_SUBJECT}));
}

static void put_unmodelled(struct tf_draft *draft)
{
    aws_put(&draft->draft, AWS_DESCRIPTION,
            arena_printf(draft->arena, "%s is an %s, which is not modelled",
                         draft->instance->address, draft->instance->block->type),
            draft->draft.at);
}

static void put_ids(struct tf_draft *draft, hcl_ref value, const char *name)
{
    for (uint32_t i = 0; i < value->count; i++)
        put_ids(draft, value->items[i], name);
    if (value->kind != HCL_STRING && value->kind != HCL_UNKNOWN)
        return;
    if (value->open) {
        if (g_strcmp0(tf_text_of(draft, value), tf_id(draft->instance)) != 0)
            tf_put_value(draft, AWS_SUBJECT, "", value, name);
        return;
    }
    /* Only what has the shape of an id is copied, since a parameter may be a secret. */
    g_autoptr(GRegex) ids =
        g_regex_new("\\b((vpc|subnet|sg|rtb|acl|eni|i|pl|vpce|tgw(-[a-z]+)?)-[0-9a-f]{8,17}"
                    "\\b|arn:[a-z-]+:elasticloadbalancing:[\\w:/-]+)",
                    0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(ids, value->text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *id = g_match_info_fetch(match, 0);
        aws_put(&draft->draft, AWS_SUBJECT, id, draft->draft.at);
    }
}

/* It may add rules, routes or targets to whatever it is given. */
static void put_meddler(struct tf_draft *draft)
{
    put_unmodelled(draft);
    string_vec all = {0}, names = {0};
    draft->instance->lazy.names(&draft->instance->lazy, &all);
    VEC_EACH (name, &all)
        if (!tf_matches(*name, WORDS("id", "arn", "outputs", "tags*", "description")) &&
            !node_is(node_get(draft->instance->values, *name), NODE_RAW))
            strings_add_once(draft->arena, &names, *name);
    VEC_EACH (name, &names)
        put_ids(draft, tf_attribute(draft->instance, *name), *name);
}

const struct tf_type *tf_other_type(const struct tf_block *block)
{
    static const struct tf_type host = {"",       AWS_HOST,      NULL,
                                        put_host, is_in_subnets, .id_is_name = true},
                                unmodelled = {"", AWS_UNMODELLED, .more = put_unmodelled},
                                meddler = {"", AWS_UNMODELLED, .more = put_meddler};
    if (tf_matches(
            block->type,
            WORDS("aws_cloudformation_stack", "aws_cloudformation_stack_set",
                  "aws_serverlessapplicationrepository_cloudformation_stack",
                  "aws_servicecatalog_provisioned_product", "aws_cloudcontrolapi_resource",
                  "aws_elastic_beanstalk_environment", "aws_globalaccelerator_*endpoint_group",
                  "aws_vpc_route_server_propagation", "aws_vpc_encryption_control",
                  "aws_finspace_kx_environment",
                  "aws_networkmanager_transit_gateway_route_table_attachment", "aws_fms_policy",
                  "aws_ec2_transit_gateway_policy_table_association",
                  "aws_ecs_express_gateway_service", "aws_ec2_fleet", "aws_spot_fleet_request",
                  "awscc_ec2_*", "awscc_elasticloadbalancing*", "awscc_networkfirewall_*")))
        return &meddler;
    if (tf_matches(
            block->type,
            WORDS(
                "aws_ec2_client_vpn_endpoint", "aws_ec2_carrier_gateway", "aws_vpn_concentrator",
                "aws_ec2_local_gateway_route_table_vpc_association", "aws_verifiedaccess_endpoint",
                "aws_networkmanager_*_attachment", "aws_networkmanager_core_network",
                "aws_vpclattice_service_network_vpc_association", "aws_vpclattice_resource_gateway",
                "aws_dx_*_virtual_interface", "aws_cloudfront_vpc_origin", "aws_odb_network")))
        return &unmodelled;
    /* These mention a subnet without having an interface in it. */
    if (!g_str_has_prefix(block->type, "aws_") ||
        tf_matches(block->type,
                   WORDS("aws_flow_log", "*_subnet_group", "*_subnet_cidr_reservation",
                         "aws_ec2_client_vpn_*", "aws_ec2_transit_gateway_multicast_*", "aws_ssm_*",
                         "aws_imagebuilder_*", "aws_dms_replication_config")))
        return NULL;
    VEC_EACH (instance, &block->instances)
        if (paths_of(*instance, names_subnets).count)
            return &host;
    return NULL;
}
