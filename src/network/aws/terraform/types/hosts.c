/* What owns network interfaces. */
#include "network/aws/terraform/types/types.h"

#define GROUP "aws_security_group"
#define TEMPLATE "aws_launch_template"

static void put_ipv6(struct tf_draft *draft, const char *addresses, const char *count)
{
    if (!tf_put_path(draft, addresses, AWS_ADDRESS))
        tf_put_choice(draft, count, AWS_ASSIGNS_IPV6, "0", "false", "true");
}

static const char launch_flag[] = "associate_public_ip_address";

/* Adds the flag as it is written, for where the state does not have it so. */
static void put_launch_flag(struct tf_draft *draft)
{
    const struct tf_block *block = draft->instance->block;
    const struct node *configured =
        node_get(node_get(block->configured, "expressions"), launch_flag);
    hcl_ref value = node_get(configured, "constant_value")
                        ? hcl_from_json(draft->arena, node_get(configured, "constant_value"))
                        : tf_written(draft->instance, launch_flag);
    if (!value && configured)
        value = hcl_unknown(draft->arena, block->module->root->advice);
    if (value && value->kind != HCL_NULL)
        tf_put_value(draft, AWS_PUBLIC, "", value, launch_flag);
}

/* A flag that is left out follows the subnet, but is read back as false. */
static void put_launch_configuration(struct tf_draft *template)
{
    const struct tf_block *block = template->instance->block;
    if (template->instance->is_new || !tf_says(template, launch_flag, "false"))
        tf_put_path(template, launch_flag, AWS_PUBLIC);
    else if (block->configured || block->declared)
        put_launch_flag(template);
    else
        tf_put_doubt(template, AWS_PUBLIC,
                     "may leave public addresses to its subnets, which a state does not show; give "
                     "the folder of its .tf files too");
}

/* An instance that loses its Elastic IP gets another address if it was launched with one. The state
 * cannot tell, since it reads the flag back from the Elastic IP. */
static void put_public_address(struct tf_draft *instance)
{
    if (tf_is_open(instance->instance, "public_ip"))
        tf_put_path(instance, launch_flag, AWS_PUBLIC);
    else if (!tf_has(instance, "public_ip"))
        aws_put_truth(&instance->draft, AWS_PUBLIC,
                      tf_says(instance, "instance_state", "stopped") &&
                          tf_says(instance, launch_flag, "true"));
    else if (!tf_put(instance, FIELDS({"public_ip", AWS_PUBLIC_ADDRESS, .mirrors = true})))
        put_launch_flag(instance);
}

static void put_listed_interface(struct tf_draft *attachment)
{
    /* The primary one is dealt with apart. */
    attachment->dropped = tf_says(attachment, "device_index", "0");
}

/* The id of an interface that is declared apart and serves as the primary one, or NULL. */
static hcl_ref separate_primary(struct tf_draft *instance)
{
    struct tf_reader *reader = tf_root_of(instance->instance)->reader;
    if (!tf_is_open(instance->instance, "primary_network_interface_id")) {
        const char *id = tf_text(instance, "primary_network_interface_id");
        return id && g_hash_table_contains(reader->by_id, id) ? hcl_string(instance->arena, id)
                                                              : NULL;
    }
    hcl_vec ids = tf_values(instance, "primary_network_interface.network_interface_id");
    hcl_vec listed = tf_blocks(instance, "network_interface");
    VEC_EACH (block, &listed) {
        struct tf_draft item = tf_view_block(instance, *block);
        if (!tf_text(&item, "device_index") || tf_says(&item, "device_index", "0"))
            ids = tf_values(&item, "network_interface_id");
    }
    return ids.count ? ids.items[0] : NULL;
}

static void put_instance(struct tf_draft *instance)
{
    tf_each(instance, "network_interface", AWS_ATTACHMENT,
            FIELDS({"network_interface_id", AWS_SUBJECT}, {"device_index", AWS_NUMBER}),
            put_listed_interface);
    hcl_ref primary = separate_primary(instance);
    if (primary && !hcl_failed(primary)) {
        struct tf_draft attachment;
        tf_begin(&attachment, instance, AWS_ATTACHMENT, NULL, NULL);
        tf_put(&attachment, FIELDS({"=", AWS_PARENT}, {"=0", AWS_NUMBER}));
        tf_put_value(&attachment, AWS_SUBJECT, "", primary, "network_interface");
        tf_end(&attachment);
        return;
    }
    if (primary) {
        hcl_ref unknown = hcl_unknown(instance->arena, primary->text);
        tf_put_value(instance, AWS_IN_SUBNET, "", unknown, "network_interface");
        tf_put_value(instance, AWS_IN_GROUP, "", unknown, "network_interface");
        return;
    }
    tf_put_own(instance, "primary_network_interface_id", AWS_ID);
    tf_put_own(instance, "private_ip", AWS_ADDRESS);
    tf_put(instance, FIELDS({"subnet_id", AWS_IN_SUBNET}, {"secondary_private_ips", AWS_ADDRESS},
                            {"source_dest_check", AWS_CHECKS_ADDRESSES}));
    put_ipv6(instance, "ipv6_addresses", "ipv6_address_count");
    put_public_address(instance);
    if (tf_has(instance, "vpc_security_group_ids"))
        tf_put(instance, FIELDS({"vpc_security_group_ids", AWS_IN_GROUP, .mirrors = true}));
    else
        tf_put(instance, FIELDS({"security_groups", AWS_IN_GROUP, GROUP}));
    if (instance->instance->is_new)
        tf_put_template_use(instance, "launch_template", "");
}

static void put_running_instance(struct tf_draft *instance)
{
    struct tf_instance *setter = tf_partner(instance->instance, "aws_ec2_instance_state");
    struct tf_draft view = tf_view(setter ? setter : instance->instance);
    aws_put(&instance->draft, AWS_STATE, tf_text(&view, setter ? "state" : "instance_state"),
            instance->draft.at);
    tf_put_own(instance, "spot_instance_id", AWS_ID);
    put_instance(instance);
}

static void put_interface_attachment(struct tf_draft *interface)
{
    if (tf_put(interface, FIELDS({"attachment.instance", AWS_PARENT, .mirrors = true})))
        tf_put_path(interface, "attachment.device_index", AWS_NUMBER);
}

static void put_interface(struct tf_draft *interface)
{
    const char *primary =
        tf_put_own(interface, "private_ip", AWS_ADDRESS) ? tf_text(interface, "private_ip") : NULL;
    const char *path = tf_has(interface, "private_ip_list") ? "private_ip_list" : "private_ips";
    hcl_vec others = tf_values(interface, path);
    VEC_EACH (address, &others)
        if (!primary || g_strcmp0(tf_text_of(interface, *address), primary) != 0)
            tf_put_value(interface, AWS_ADDRESS, "", *address, path);
    tf_put_own(interface, "ipv4_prefixes", AWS_ADDRESS);
    if (!tf_put_own(interface, "ipv6_prefixes", AWS_ADDRESS) &&
        g_strcmp0(tf_text(interface, "ipv6_prefix_count") ?: "0", "0") != 0)
        aws_put_truth(&interface->draft, AWS_ASSIGNS_IPV6, true);
    put_ipv6(interface,
             tf_has(interface, "ipv6_address_list") ? "ipv6_address_list" : "ipv6_addresses",
             "ipv6_address_count");
    put_interface_attachment(interface);
}

static void put_scaling_group(struct tf_draft *group)
{
#define MIXED "mixed_instances_policy.launch_template."
    if (tf_blocks(group, MIXED "override.launch_template_specification").count) {
        tf_put_doubt(group, AWS_FROM_TEMPLATE,
                     "may have several launch templates, which is not modelled");
    } else {
        tf_put_template_use(group, "launch_template", "");
        tf_put_template_use(group, MIXED "launch_template_specification", "launch_template_");
    }
    tf_also(group, AWS_REGISTRATION,
            FIELDS({"target_group_arns", AWS_PARENT, .mirrors = true}, {"=", AWS_TARGET}));
    tf_also(group, AWS_REGISTRATION,
            FIELDS({"load_balancers", AWS_PARENT, "aws_elb", true}, {"=", AWS_TARGET}));
    if (tf_is_changed(group->instance, "traffic_source"))
        tf_also(group, AWS_REGISTRATION,
                FIELDS({"traffic_source.identifier", AWS_PARENT, "aws_elb"}, {"=", AWS_TARGET}));
    hcl_vec tags = tf_blocks(group, "tag");
    VEC_EACH (block, &tags) {
        struct tf_draft tag = tf_view_block(group, *block);
        tf_put_tag(group, &tag);
    }
}

static void put_service(struct tf_draft *service)
{
    hcl_vec balancers = tf_blocks(service, "load_balancer");
    VEC_EACH (block, &balancers) {
        struct tf_draft registration;
        tf_begin(&registration, service, AWS_REGISTRATION, "load_balancer", *block);
        tf_put(&registration,
               FIELDS({"target_group_arn", AWS_PARENT},
                      {"advanced_configuration.alternate_target_group_arn", AWS_PARENT},
                      {"elb_name", AWS_PARENT, "aws_elb"},
                      {"load_balancer_name", AWS_PARENT, "aws_elb"}, {"=", AWS_TARGET},
                      {"container_port", AWS_FROM_PORT}));
        tf_end(&registration);
    }
    if (tf_blocks(service, "network_configuration").count) {
        if (!tf_put_path(service, "network_configuration.assign_public_ip", AWS_PUBLIC))
            aws_put_truth(&service->draft, AWS_PUBLIC, false);
        return;
    }
    service->draft.kind = AWS_UNMODELLED;
    aws_put(&service->draft, AWS_DESCRIPTION,
            "its tasks share the interfaces of the cluster's instances; ask about those", NO_SPAN);
}

static void put_cluster(struct tf_draft *cluster)
{
    tf_put_own(cluster, "vpc_config.cluster_security_group_id", AWS_DEFAULT_GROUP);
    static const char open[] = "vpc_config.endpoint_public_access";
    if (tf_has(cluster, open) && !tf_text(cluster, open))
        tf_put_doubt(cluster, AWS_CIDR, "may or may not have a public endpoint");
    else if (!tf_says(cluster, open, "false") &&
             !tf_put_path(cluster, "vpc_config.public_access_cidrs", AWS_CIDR))
        aws_put(&cluster->draft, AWS_CIDR, "0.0.0.0/0", NO_SPAN);
}

static void put_cluster_group(struct tf_draft *nodes)
{
    struct tf_instance *cluster = tf_named_at(nodes, "cluster_name", "aws_eks_cluster");
    if (cluster)
        aws_put(&nodes->draft, AWS_IN_GROUP,
                aws_implied_id(nodes->draft.model, tf_id(cluster), AWS_ITS_DEFAULT_GROUP),
                nodes->draft.at);
    else
        tf_put_doubt(nodes, AWS_IN_GROUP,
                     "gets the security group of its EKS cluster, which is not among the inputs");
}

static void put_node_group(struct tf_draft *nodes)
{
    struct tf_instance *template = tf_put_template_use(nodes, "launch_template", "");
    struct tf_draft view = tf_view(template ? template : nodes->instance);
    /* The cluster's group is added only if a launch template names no groups. */
    if (template
            ? !tf_has(&view, "vpc_security_group_ids") && !tf_has(&view, "security_group_names") &&
                  !tf_has(&view, "network_interfaces.security_groups")
            : !tf_blocks(nodes, "launch_template").count)
        put_cluster_group(nodes);
    if (!tf_has(nodes, "remote_access.ec2_ssh_key"))
        return;
    struct tf_draft rule;
    tf_begin(&rule, nodes, AWS_GROUP_RULE, "remote_access", NULL);
    bool has_peers = tf_put_path(&rule, "remote_access.source_security_group_ids", AWS_PEER);
    aws_put_remote_access(&nodes->draft, tf_id(nodes->instance), &rule.draft, has_peers);
    tf_end(&rule);
}

static void put_function(struct tf_draft *function)
{
    if (!tf_has(function, "vpc_config.subnet_ids"))
        aws_put(&function->draft, AWS_MODE, "outside", NO_SPAN);
}

static void put_domain(struct tf_draft *domain)
{
    tf_put_choice(domain, "ip_address_type", AWS_ASSIGNS_IPV6, "ipv4", NULL, "true");
    if (!tf_has(domain, "vpc_options.subnet_ids"))
        tf_put(domain, FIELDS({"=outside", AWS_MODE}, {"=0.0.0.0/0", AWS_CIDR}));
}

/* A cluster is called at the addresses of its instances. */
static bool put_public_member(struct tf_draft *cluster)
{
    tf_instance_vec members = tf_is(cluster->instance, "aws_rds_cluster")
                                  ? tf_partners(cluster->instance, "aws_rds_cluster_instance")
                                  : (tf_instance_vec){0};
    VEC_EACH (member, &members) {
        hcl_ref public = tf_attribute(*member, "publicly_accessible");
        if (public == &hcl_true || hcl_failed(public)) {
            tf_put_value(cluster, AWS_PUBLIC, "", public, "publicly_accessible");
            return true;
        }
    }
    return false;
}

/* An option that listens on a port of its own brings groups with it. */
static void put_option_groups(struct tf_draft *database)
{
    struct tf_instance *own = database->instance;
    database->instance = tf_named_at(database, "option_group_name", "aws_db_option_group") ?: own;
    tf_put_path(database, "option.vpc_security_group_memberships", AWS_IN_GROUP);
    database->instance = own;
}

/* Which zones of its subnet group it is in. */
static void put_placement(struct tf_draft *host)
{
    const char *type = host->instance->block->type;
    bool is_group = g_str_equal(type, "aws_elasticache_replication_group");
    if (!is_group && !g_str_has_suffix(type, "_instance") &&
        !g_str_equal(type, "aws_elasticache_cluster") && !g_str_equal(type, "aws_redshift_cluster"))
        return;
    if (tf_put_own(host, is_group ? "preferred_cache_cluster_azs" : "preferred_availability_zones",
                   AWS_ZONE))
        return;
    if (!tf_says(host, "multi_az_enabled", "true") &&
        tf_says(host, "automatic_failover_enabled", "true"))
        tf_put_doubt(host, AWS_MULTI_ZONE,
                     "may or may not be in several zones; set multi_az_enabled");
    else if (!tf_put_own(host, is_group ? "multi_az_enabled" : "multi_az", AWS_MULTI_ZONE))
        aws_put_truth(&host->draft, AWS_MULTI_ZONE, tf_says(host, "az_mode", "cross-az"));
    aws_put(&host->draft, AWS_ZONE, tf_text(host, "availability_zone"), NO_SPAN);
}

static void put_database(struct tf_draft *database)
{
    const char *engine = tf_text(database, "engine");
    if (!tf_has(database, "port") || tf_says(database, "port", "0"))
        aws_put(&database->draft, AWS_FROM_PORT, engine ? aws_engine_port(engine) : NULL, NO_SPAN);
    else
        tf_put_path(database, "port", AWS_FROM_PORT);
    if (!put_public_member(database) && !tf_put_path(database, "publicly_accessible", AWS_PUBLIC))
        aws_put_truth(&database->draft, AWS_PUBLIC, false);
    tf_put_choice(database, "network_type", AWS_ASSIGNS_IPV6, "ipv4", NULL, "true");
    tf_put_choice(database, "endpoint_network_type", AWS_ASSIGNS_IPV6, "ipv4", NULL, "true");
    put_option_groups(database);
    put_placement(database);
    tf_put(database, FIELDS({"address", AWS_NAME}, {"primary_endpoint_address", AWS_NAME}));
}

static void put_replicator(struct tf_draft *instance)
{
    tf_put_unstated_public(instance);
    put_placement(instance);
}

#define DB_GROUP "aws_db_subnet_group"
#define CACHE_GROUP "aws_elasticache_subnet_group"
#define SUBNET_GROUP(type, attribute)                                                         \
    {                                                                                         \
        type, AWS_SUBNET_GROUP, FIELDS({"subnet_ids", AWS_IN_SUBNET}), .named_by = attribute, \
                                                                       .id_is_name = true     \
    }

const struct tf_type tf_host_types[] = {
    {"aws_instance aws_spot_instance_request", AWS_HOST,
     FIELDS({"=instance", AWS_TYPE}, {"private_dns", AWS_NAME}, {"public_dns", AWS_NAME}),
     put_running_instance},
    {"data.aws_instance", AWS_HOST, FIELDS({"=instance", AWS_TYPE}), put_running_instance},
    {"aws_ec2_instance_state", AWS_ATTACHMENT, .is_setting = true, .partner_by = "instance_id"},
    {"aws_network_interface", AWS_INTERFACE,
     FIELDS({"subnet_id", AWS_IN_SUBNET}, {"security_groups", AWS_IN_GROUP, .mirrors = true},
            {"source_dest_check", AWS_CHECKS_ADDRESSES}, {"=false", AWS_PUBLIC}),
     put_interface},
    {"aws_network_interface_attachment", AWS_ATTACHMENT,
     FIELDS({"instance_id", AWS_PARENT}, {"network_interface_id", AWS_SUBJECT},
            {"device_index", AWS_NUMBER})},
    {"aws_network_interface_sg_attachment", AWS_ATTACHMENT,
     FIELDS({"network_interface_id", AWS_PARENT}, {"security_group_id", AWS_SUBJECT})},
    {TEMPLATE " data." TEMPLATE, AWS_TEMPLATE,
     FIELDS({"vpc_security_group_ids", AWS_IN_GROUP},
            {"security_group_names", AWS_IN_GROUP, GROUP}),
     tf_put_launch_template, .named_by = "name"},
    {"aws_launch_configuration", AWS_TEMPLATE, FIELDS({"security_groups", AWS_IN_GROUP, GROUP}),
     put_launch_configuration, .named_by = "name", .id_is_name = true},
    {"aws_autoscaling_group", AWS_HOST,
     FIELDS({"=autoscaling", AWS_TYPE}, {"vpc_zone_identifier", AWS_IN_SUBNET},
            {"launch_configuration", AWS_FROM_TEMPLATE, "aws_launch_configuration"}),
     put_scaling_group, .named_by = "name", .id_is_name = true},

    {"aws_ecs_service aws_ecs_task_set", AWS_HOST,
     FIELDS({"=ecs", AWS_TYPE}, {"name", AWS_NAME},
            {"network_configuration.subnets", AWS_IN_SUBNET},
            {"network_configuration.security_groups", AWS_IN_GROUP}),
     put_service},
    {"aws_eks_cluster", AWS_HOST,
     FIELDS({"=eks", AWS_TYPE}, {"vpc_config.subnet_ids", AWS_IN_SUBNET},
            {"vpc_config.security_group_ids", AWS_IN_GROUP}, {"=false", AWS_PUBLIC}),
     put_cluster, .named_by = "name", .id_is_name = true},
    {"aws_eks_node_group", AWS_HOST,
     FIELDS({"=eks-nodes", AWS_TYPE}, {"subnet_ids", AWS_IN_SUBNET}), put_node_group,
     .id_is_name = true},
    {"aws_eks_fargate_profile", AWS_HOST,
     FIELDS({"=eks-pods", AWS_TYPE}, {"subnet_ids", AWS_IN_SUBNET}, {"=false", AWS_PUBLIC}),
     put_cluster_group, .id_is_name = true},
    {"aws_lambda_function", AWS_HOST,
     FIELDS({"=lambda", AWS_TYPE}, {"vpc_config.subnet_ids", AWS_IN_SUBNET},
            {"vpc_config.security_group_ids", AWS_IN_GROUP},
            {"vpc_config.ipv6_allowed_for_dual_stack", AWS_ASSIGNS_IPV6}, {"=false", AWS_PUBLIC}),
     put_function, NULL, "function_name", true},
    {"aws_opensearch_domain aws_elasticsearch_domain", AWS_HOST,
     FIELDS({"=opensearch", AWS_TYPE}, {"vpc_options.subnet_ids", AWS_IN_SUBNET},
            {"vpc_options.security_group_ids", AWS_IN_GROUP}, {"=false", AWS_PUBLIC},
            {"domain_name", AWS_NAME}, {"endpoint", AWS_NAME}),
     put_domain},
    {"aws_efs_mount_target", AWS_HOST,
     FIELDS({"=efs", AWS_TYPE}, {"subnet_id", AWS_IN_SUBNET}, {"security_groups", AWS_IN_GROUP},
            {"ip_address", AWS_ADDRESS}, {"ipv6_address", AWS_ADDRESS}, {"=false", AWS_PUBLIC})},

    SUBNET_GROUP(DB_GROUP " aws_docdb_subnet_group aws_neptune_subnet_group", "name"),
    {"aws_db_option_group", AWS_ATTACHMENT, .named_by = "name", .id_is_name = true,
     .is_setting = true},
    {"aws_db_instance", AWS_HOST,
     FIELDS({"=rds", AWS_TYPE}, {"db_subnet_group_name", AWS_IN_SUBNET, DB_GROUP},
            {"vpc_security_group_ids", AWS_IN_GROUP}),
     put_database, .named_by = "identifier", .id_is_name = true},
    {"aws_rds_cluster aws_docdb_cluster aws_neptune_cluster", AWS_HOST,
     FIELDS({"=rds", AWS_TYPE}, {"db_subnet_group_name", AWS_IN_SUBNET, DB_GROUP},
            {"neptune_subnet_group_name", AWS_IN_SUBNET, DB_GROUP},
            {"vpc_security_group_ids", AWS_IN_GROUP}, {"endpoint", AWS_NAME}),
     put_database, .named_by = "cluster_identifier", .id_is_name = true},
    {"aws_rds_cluster_instance aws_docdb_cluster_instance aws_neptune_cluster_instance", AWS_HOST,
     FIELDS({"=rds", AWS_TYPE}, {"cluster_identifier", AWS_FROM_TEMPLATE, "aws_rds_cluster"}),
     put_database, .named_by = "identifier", .id_is_name = true,
     .partner_by = "cluster_identifier"},
    {"aws_db_proxy aws_db_proxy_endpoint", AWS_HOST,
     FIELDS({"=rds", AWS_TYPE}, {"vpc_subnet_ids", AWS_IN_SUBNET},
            {"vpc_security_group_ids", AWS_IN_GROUP}, {"endpoint", AWS_NAME}),
     put_database, .id_is_name = true},
    SUBNET_GROUP(CACHE_GROUP, "name"),
    {"aws_elasticache_cluster aws_elasticache_replication_group aws_elasticache_serverless_cache",
     AWS_HOST,
     FIELDS({"=elasticache", AWS_TYPE}, {"subnet_group_name", AWS_IN_SUBNET, CACHE_GROUP},
            {"subnet_ids", AWS_IN_SUBNET}, {"security_group_ids", AWS_IN_GROUP}),
     put_database, .id_is_name = true},
    SUBNET_GROUP("aws_redshift_subnet_group", "name"),
    {"aws_redshift_cluster", AWS_HOST,
     FIELDS({"=redshift", AWS_TYPE},
            {"cluster_subnet_group_name", AWS_IN_SUBNET, "aws_redshift_subnet_group"},
            {"vpc_security_group_ids", AWS_IN_GROUP}),
     put_database, .named_by = "cluster_identifier", .id_is_name = true},
    {"aws_redshift_endpoint_access", AWS_HOST,
     FIELDS({"=redshift", AWS_TYPE},
            {"subnet_group_name", AWS_IN_SUBNET, "aws_redshift_subnet_group"},
            {"vpc_security_group_ids", AWS_IN_GROUP}),
     put_database, .id_is_name = true},
    SUBNET_GROUP("aws_dax_subnet_group", "name"),
    {"aws_dax_cluster", AWS_HOST,
     FIELDS({"=dax", AWS_TYPE}, {"subnet_group_name", AWS_IN_SUBNET, "aws_dax_subnet_group"},
            {"security_group_ids", AWS_IN_GROUP}),
     put_database, .id_is_name = true},
    SUBNET_GROUP("aws_memorydb_subnet_group", "name"),
    {"aws_memorydb_cluster", AWS_HOST,
     FIELDS({"=memorydb", AWS_TYPE},
            {"subnet_group_name", AWS_IN_SUBNET, "aws_memorydb_subnet_group"},
            {"security_group_ids", AWS_IN_GROUP}),
     put_database, .id_is_name = true},
    SUBNET_GROUP("aws_dms_replication_subnet_group", "replication_subnet_group_id"),
    {"aws_dms_replication_instance", AWS_HOST,
     FIELDS({"=dms", AWS_TYPE},
            {"replication_subnet_group_id", AWS_IN_SUBNET, "aws_dms_replication_subnet_group"},
            {"vpc_security_group_ids", AWS_IN_GROUP}),
     put_replicator, .id_is_name = true},
    {0},
};
