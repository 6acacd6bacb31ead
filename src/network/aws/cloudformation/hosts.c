/* What owns network interfaces. */
#include "network/aws/cloudformation/making.h"

#include <string.h>

#define GROUP "AWS::EC2::SecurityGroup"
#define LAUNCH_TEMPLATE "AWS::EC2::LaunchTemplate"

static void put_primary_address(struct making *interface, const struct making *item)
{
    if (making_is(item, "Primary", "true") == IS_TRUE)
        put_datum(interface, AWS_ADDRESS, making_get(item, "PrivateIpAddress"));
}

static void put_secondary_address(struct making *interface, const struct making *item)
{
    if (making_is(item, "Primary", "true") != IS_TRUE)
        put_datum(interface, AWS_ADDRESS, making_get(item, "PrivateIpAddress"));
}

static void put_addresses(struct making *interface)
{
    if (!put_path(interface, "PrivateIpAddress", AWS_ADDRESS))
        each_item(interface, "PrivateIpAddresses", put_primary_address);
    each_item(interface, "PrivateIpAddresses", put_secondary_address);
    put_path(interface, "Ipv6Addresses[].Ipv6Address", AWS_ADDRESS);
    put_path(interface, "Ipv4Prefixes[].Ipv4Prefix", AWS_ADDRESS);
    put_path(interface, "Ipv6Prefixes[].Ipv6Prefix", AWS_ADDRESS);
    bool has_count = making_has(interface, "Ipv6PrefixCount") &&
                     making_is(interface, "Ipv6PrefixCount", "0") != IS_TRUE;
    put_unless(interface, AWS_ASSIGNS_IPV6, has_count ? "Ipv6PrefixCount" : "Ipv6AddressCount",
               "0");
}

static void put_interface(struct making *interface)
{
    put_addresses(interface);
    /* Only an interface that is made with its instance gets a public address from the subnet. */
    aws_put_truth(&interface->draft, AWS_PUBLIC, false);
}

static void put_inline_interface(struct making *instance, const struct making *item)
{
    struct making part;
    if (making_has(item, "NetworkInterfaceId")) {
        begin_child(&part, item, AWS_ATTACHMENT,
                    PROPERTIES({"NetworkInterfaceId", AWS_SUBJECT}, {"DeviceIndex", AWS_NUMBER}));
        aws_end(&part.draft);
        return;
    }
    begin_child(&part, item, AWS_INTERFACE,
                PROPERTIES({"DeviceIndex", AWS_NUMBER}, {"SubnetId", AWS_IN_SUBNET},
                           {"GroupSet[]", AWS_IN_GROUP}));
    put_addresses(&part);
    struct datum all = making_get(instance, "NetworkInterfaces");
    if (!put_path(&part, "AssociatePublicIpAddress", AWS_PUBLIC) && all.kind == DATUM_LIST &&
        all.count > 1)
        aws_put_truth(&part.draft, AWS_PUBLIC, false);
    if (making_is(item, "DeviceIndex", "0") == IS_TRUE)
        put_datum(&part, AWS_CHECKS_ADDRESSES, making_get(instance, "SourceDestCheck"));
    aws_end(&part.draft);
}

static void put_instance(struct making *instance)
{
    put_addresses(instance);
    each_item(instance, "NetworkInterfaces", put_inline_interface);
}

static void put_launch_template(struct making *template)
{
    struct datum interfaces = making_get(template, "LaunchTemplateData.NetworkInterfaces");
    if (interfaces.kind == DATUM_LIST && interfaces.count > 1)
        aws_put_unknown(&template->draft, AWS_IN_GROUP,
                        "a launch template with several interfaces is not modelled", interfaces.at);
    if (interfaces.kind == DATUM_LIST && interfaces.count == 1)
        interfaces = interfaces.items[0];
    template->properties = interfaces;
    if (interfaces.kind == DATUM_LIST)
        return;
    put_properties(template, PROPERTIES({"SubnetId", AWS_IN_SUBNET}, {"Groups[]", AWS_IN_GROUP},
                                        {"AssociatePublicIpAddress", AWS_PUBLIC}));
    put_unless(template, AWS_ASSIGNS_IPV6, "Ipv6AddressCount", "0");
    if (making_has(template, "NetworkInterfaceId"))
        aws_put_unknown(&template->draft, AWS_IN_GROUP,
                        "a launch template that names an existing interface is not modelled",
                        interfaces.at);
}

/* Registers the resource as a target of what the properties name. */
static void put_registration(const struct making *from, const struct property *properties,
                             const char *port)
{
    bool any = false;
    for (const struct property *property = properties; property->path; property++)
        any |= making_has(from, property->path);
    if (!any)
        return;
    struct making registration;
    making_begin(&registration, from, AWS_REGISTRATION, from->properties);
    put_properties(&registration, properties);
    if (port)
        put_path(&registration, port, AWS_FROM_PORT);
    put_own_id(&registration, AWS_TARGET);
    aws_end(&registration.draft);
}

static void put_scaling_group(struct making *group)
{
    put_registration(
        group,
        PROPERTIES({"TargetGroupARNs[]", AWS_PARENT}, {"TrafficSources[].Identifier", AWS_PARENT},
                   {"LoadBalancerNames[]", AWS_PARENT, "AWS::ElasticLoadBalancing::LoadBalancer"}),
        NULL);
    const char *why = making_has(group, "InstanceId")
                          ? "an Auto Scaling group that copies an instance is not modelled"
                          : NULL;
    struct datum overrides = making_get(group, "MixedInstancesPolicy.LaunchTemplate.Overrides");
    bool has_several =
        overrides.kind != DATUM_NONE && (overrides.kind != DATUM_LIST || overrides.why);
    for (uint32_t i = 0; overrides.kind == DATUM_LIST && i < overrides.count; i++)
        has_several |=
            datum_field(group->cfn, overrides.items[i], "LaunchTemplateSpecification").kind !=
            DATUM_NONE;
    if (has_several)
        why = "an Auto Scaling group that may have several launch templates is not modelled";
    aws_put_unknown(&group->draft, AWS_IN_GROUP, why, group->draft.at);
    aws_put_unknown(&group->draft, AWS_PUBLIC, why, group->draft.at);
}

static void put_launch_configuration(struct making *template)
{
    static const struct property copied[] = {{"SecurityGroups", AWS_IN_GROUP},
                                             {"AssociatePublicIpAddress", AWS_PUBLIC}};
    for (size_t i = 0; making_has(template, "InstanceId") && i < G_N_ELEMENTS(copied); i++)
        if (!making_has(template, copied[i].path))
            aws_put_unknown(&template->draft, copied[i].key,
                            "a launch configuration that copies an instance is not modelled",
                            template->draft.at);
}

const struct property service_balancers[] = {
    {"TargetGroupArn", AWS_PARENT},
    {"AdvancedConfiguration.AlternateTargetGroupArn", AWS_PARENT},
    {"LoadBalancerName", AWS_PARENT, "AWS::ElasticLoadBalancing::LoadBalancer"},
    {0},
};

static void put_service_target(struct making *service, const struct making *item)
{
    (void)service;
    put_registration(item, service_balancers, "ContainerPort");
}

static void put_tasks(struct making *service)
{
    struct datum network = making_get(service, "NetworkConfiguration.AwsvpcConfiguration");
    each_item(service, "LoadBalancers", put_service_target);
    /* A task set spells it differently. */
    service->properties = network.kind != DATUM_NONE
                              ? network
                              : making_get(service, "NetworkConfiguration.AwsVpcConfiguration");
    put_properties(service,
                   PROPERTIES({"Subnets[]", AWS_IN_SUBNET}, {"SecurityGroups[]", AWS_IN_GROUP}));
    if (!put_path(service, "AssignPublicIp", AWS_PUBLIC))
        aws_put_truth(&service->draft, AWS_PUBLIC, false);
}

static bool has_own_network(struct declaration *service)
{
    return declaration_property(service, "NetworkConfiguration").kind != DATUM_NONE;
}

static void put_private(struct making *host)
{
    if (!put_path(host, "PubliclyAccessible", AWS_PUBLIC))
        aws_put_truth(&host->draft, AWS_PUBLIC, false);
    put_unless(host, AWS_ASSIGNS_IPV6, "IPAddressType", "ipv4");
    put_unless(host, AWS_ASSIGNS_IPV6, "EndpointNetworkType", "ipv4");
}

static void put_outside(struct making *host)
{
    aws_put(&host->draft, AWS_MODE, "outside", NO_SPAN);
}

static void put_public_domain(struct making *domain)
{
    put_outside(domain);
    aws_put(&domain->draft, AWS_CIDR, "0.0.0.0/0", NO_SPAN);
}

static void put_control_plane(struct making *cluster)
{
    static const char path[] = "ResourcesVpcConfig.EndpointPublicAccess";
    enum truth is_closed = making_is(cluster, path, "false");
    put_private(cluster);
    if (making_is(cluster, "ResourcesVpcConfig.EndpointPrivateAccess", "true") != IS_TRUE)
        assume(cluster->cfn,
               arena_printf(cluster->cfn->arena,
                            "callers in the VPC call the interfaces of %s; without "
                            "EndpointPrivateAccess, its name leads to its public endpoint instead",
                            cluster->declaration->logical_id));
    if (is_closed == IS_FALSE &&
        !put_path(cluster, "ResourcesVpcConfig.PublicAccessCidrs[]", AWS_CIDR))
        aws_put(&cluster->draft, AWS_CIDR, "0.0.0.0/0", NO_SPAN);
    else if (is_closed != IS_FALSE && is_closed != IS_TRUE)
        aws_put_unknown(&cluster->draft, AWS_CIDR,
                        datum_doubt(cluster->cfn, making_get(cluster, path))
                            ?: "it is not known whether an EKS cluster has a public endpoint",
                        NO_SPAN);
}

static bool has_property(struct declaration *declaration, const char *name, const char *inner)
{
    struct datum datum =
        datum_field(declaration->stack->cfn, declaration_property(declaration, name), inner);
    return datum.kind != DATUM_NONE && (datum.kind != DATUM_LIST || datum.count || datum.why);
}

static bool function_is_in_vpc(struct declaration *function)
{
    return has_property(function, "VpcConfig", "SubnetIds") ||
           declaration_property(function, "CapacityProviderConfig").kind != DATUM_NONE;
}

static void put_function(struct making *function)
{
    put_properties(function, PROPERTIES({"VpcConfig.SubnetIds[]", AWS_IN_SUBNET},
                                        {"VpcConfig.SecurityGroupIds[]", AWS_IN_GROUP},
                                        {"VpcConfig.Ipv6AllowedForDualStack", AWS_ASSIGNS_IPV6}));
    put_private(function);
    const char *why = making_has(function, "CapacityProviderConfig")
                          ? "a function on a capacity provider is not modelled"
                          : NULL;
    aws_put_unknown(&function->draft, AWS_IN_SUBNET, why, function->draft.at);
    aws_put_unknown(&function->draft, AWS_IN_GROUP, why, function->draft.at);
}

static struct datum global_network(struct declaration *function, const char *key)
{
    return datum_field(function->stack->cfn, sam_global(function->stack, "VpcConfig"), key);
}

static bool sam_function_is_in_vpc(struct declaration *function)
{
    return function_is_in_vpc(function) || global_network(function, "SubnetIds").kind != DATUM_NONE;
}

/* SAM adds a function's own lists to those in Globals. */
static void put_sam_function(struct making *function)
{
    put_function(function);
    put_datum(function, AWS_IN_SUBNET, global_network(function->declaration, "SubnetIds"));
    if (!making_has(function, "VpcConfig.Ipv6AllowedForDualStack"))
        put_datum(function, AWS_ASSIGNS_IPV6,
                  global_network(function->declaration, "Ipv6AllowedForDualStack"));
    put_datum(function, AWS_IN_GROUP, global_network(function->declaration, "SecurityGroupIds"));
}

static bool domain_is_in_vpc(struct declaration *domain)
{
    return has_property(domain, "VPCOptions", "SubnetIds");
}

/* A cluster is called at the addresses of its instances. */
static bool put_public_member(struct making *cluster)
{
    VEC_EACH (stack, &cluster->cfn->stacks)
        VEC_EACH (each, &(*stack)->declarations) {
            if (!declaration_is(*each, "AWS::RDS::DBInstance") || existence(*each) == IS_FALSE)
                continue;
            struct making member = {cluster->cfn, *each, declaration_properties(*each)};
            struct datum name = making_get(&member, "DBClusterIdentifier");
            struct declaration *owner = declaration_of(cluster->cfn, name);
            if (!owner && name.kind == DATUM_TEXT)
                owner = declaration_named(cluster->cfn, "AWS::RDS::DBCluster", name.text);
            if (owner == cluster->declaration &&
                making_is(&member, "PubliclyAccessible", "false") != IS_TRUE &&
                put_datum(cluster, AWS_PUBLIC, making_get(&member, "PubliclyAccessible")))
                return true;
        }
    return false;
}

static void put_publicity(struct making *database, bool is_member)
{
    if (declaration_is(database->declaration, "AWS::RDS::DBCluster") && put_public_member(database))
        return;
    /* In the default VPC an instance is public unless it says otherwise. */
    bool is_exposed = declaration_is(database->declaration, "AWS::RDS::DBInstance") && !is_member &&
                      !making_has(database, "SourceDBInstanceIdentifier") &&
                      (!making_has(database, "DBSubnetGroupName") ||
                       making_is(database, "DBSubnetGroupName", "default") == IS_TRUE);
    if (!put_path(database, "PubliclyAccessible", AWS_PUBLIC))
        aws_put_truth(&database->draft, AWS_PUBLIC, is_exposed);
}

static void put_database(struct making *database)
{
    bool is_member = making_has(database, "DBClusterIdentifier") &&
                     g_str_has_suffix(database->declaration->type_name, "::DBInstance");
    struct datum port = listening_port(database->declaration);
    if (port.kind == DATUM_TEXT)
        put_datum(database, AWS_FROM_PORT, port);
    if (is_member)
        put_properties(database, PROPERTIES({"DBClusterIdentifier", AWS_FROM_TEMPLATE,
                                             "AWS::RDS::DBCluster"}));
    put_publicity(database, is_member);
    put_placement(database);
    struct declaration *options =
        declaration_of(database->cfn, making_get(database, "OptionGroupName"));
    if (options)
        put_datum(
            database, AWS_IN_GROUP,
            making_get(&(struct making){database->cfn, options, declaration_properties(options)},
                       "OptionConfigurations[].VpcSecurityGroupMemberships[]"));
    put_unless(database, AWS_ASSIGNS_IPV6, "NetworkType", "ipv4");
    /* A replica takes what it does not state from its source. */
    put_path(database, "SourceDBInstanceIdentifier", AWS_FROM_TEMPLATE);
}

static const char *cluster_group(struct making *nodes)
{
    struct datum name = making_get(nodes, "ClusterName");
    struct declaration *cluster = declaration_of(nodes->cfn, name);
    if (!cluster && name.kind == DATUM_TEXT)
        cluster = declaration_named(nodes->cfn, "AWS::EKS::Cluster", name.text);
    return cluster ? aws_implied_id(nodes->cfn->model, cluster->id, AWS_ITS_DEFAULT_GROUP) : NULL;
}

static void put_cluster_group(struct making *nodes)
{
    const char *group = cluster_group(nodes);
    if (group)
        aws_put(&nodes->draft, AWS_IN_GROUP, group, nodes->draft.at);
    else
        aws_put_unknown(&nodes->draft, AWS_IN_GROUP,
                        "the EKS cluster, whose security group its nodes get, is not among the "
                        "inputs; give its template",
                        nodes->draft.at);
}

static void put_remote_access(struct making *nodes)
{
    struct making rule;
    struct datum access = making_get(nodes, "RemoteAccess");
    making_begin(&rule, &(struct making){nodes->cfn, nodes->declaration, .doubt = access.why},
                 AWS_GROUP_RULE, access);
    bool has_peers = put_path(&rule, "SourceSecurityGroups[]", AWS_PEER);
    aws_put_remote_access(&nodes->draft, nodes->declaration->id, &rule.draft, has_peers);
    aws_end(&rule.draft);
}

static void put_node_group(struct making *nodes)
{
    struct datum id = making_get(nodes, "LaunchTemplate.Id");
    struct datum name = making_get(nodes, "LaunchTemplate.Name");
    struct declaration *template = name.kind == DATUM_TEXT
                                       ? declaration_named(nodes->cfn, LAUNCH_TEMPLATE, name.text)
                                       : declaration_of(nodes->cfn, id);
    /* The cluster's group is added only if a launch template names no groups. */
    bool has_groups = making_has(nodes, "LaunchTemplate");
    if (template) {
        struct making data = {nodes->cfn, template, declaration_properties(template)};
        struct datum lists = making_get(&data, "LaunchTemplateData.NetworkInterfaces[].Groups");
        has_groups = making_has(&data, "LaunchTemplateData.SecurityGroupIds") ||
                     making_has(&data, "LaunchTemplateData.SecurityGroups") || lists.why ||
                     (lists.count && lists.items[0].kind != DATUM_NONE);
    }
    if (!has_groups)
        put_cluster_group(nodes);
    if (making_has(nodes, "RemoteAccess"))
        put_remote_access(nodes);
}

static void put_fargate_profile(struct making *pods)
{
    put_cluster_group(pods);
    put_private(pods);
    if (!put_path(pods, "Subnets[]", AWS_IN_SUBNET))
        put_properties(pods, PROPERTIES({"ClusterName", AWS_FROM_TEMPLATE, "AWS::EKS::Cluster"}));
}

#define DOMAIN_PROPERTIES                                 \
    PROPERTIES({"VPCOptions.SubnetIds[]", AWS_IN_SUBNET}, \
               {"VPCOptions.SecurityGroupIds[]", AWS_IN_GROUP})

const struct resource_type host_types[] = {
    {"AWS::EC2::Instance", AWS_HOST, "instance",
     PROPERTIES({"SubnetId", AWS_IN_SUBNET}, {"SecurityGroupIds[]", AWS_IN_GROUP},
                {"SecurityGroups[]", AWS_IN_GROUP, GROUP},
                {"SourceDestCheck", AWS_CHECKS_ADDRESSES},
                {"LaunchTemplate.LaunchTemplateId", AWS_FROM_TEMPLATE},
                {"LaunchTemplate.LaunchTemplateName", AWS_FROM_TEMPLATE, LAUNCH_TEMPLATE}),
     put_instance},
    {"AWS::EC2::NetworkInterface", AWS_INTERFACE, NULL,
     PROPERTIES({"SubnetId", AWS_IN_SUBNET}, {"GroupSet[]", AWS_IN_GROUP},
                {"SourceDestCheck", AWS_CHECKS_ADDRESSES}),
     put_interface},
    {"AWS::EC2::NetworkInterfaceAttachment", AWS_ATTACHMENT, NULL,
     PROPERTIES({"InstanceId", AWS_PARENT}, {"NetworkInterfaceId", AWS_SUBJECT},
                {"DeviceIndex", AWS_NUMBER})},
    {LAUNCH_TEMPLATE, AWS_TEMPLATE, NULL,
     PROPERTIES({"LaunchTemplateData.SecurityGroupIds[]", AWS_IN_GROUP},
                {"LaunchTemplateData.SecurityGroups[]", AWS_IN_GROUP, GROUP}),
     put_launch_template},
    {"AWS::AutoScaling::LaunchConfiguration", AWS_TEMPLATE, NULL,
     PROPERTIES({"SecurityGroups[]", AWS_IN_GROUP, GROUP},
                {"AssociatePublicIpAddress", AWS_PUBLIC}),
     put_launch_configuration},
    {"AWS::AutoScaling::AutoScalingGroup", AWS_HOST, "autoscaling",
     PROPERTIES(
         {"VPCZoneIdentifier[]", AWS_IN_SUBNET},
         {"LaunchConfigurationName", AWS_FROM_TEMPLATE, "AWS::AutoScaling::LaunchConfiguration"},
         {"LaunchTemplate.LaunchTemplateId", AWS_FROM_TEMPLATE},
         {"LaunchTemplate.LaunchTemplateName", AWS_FROM_TEMPLATE, LAUNCH_TEMPLATE},
         {"MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification.LaunchTemplateId",
          AWS_FROM_TEMPLATE},
         {"MixedInstancesPolicy.LaunchTemplate.LaunchTemplateSpecification."
          "LaunchTemplateName",
          AWS_FROM_TEMPLATE, LAUNCH_TEMPLATE}),
     put_scaling_group},

    {"AWS::ECS::Service", AWS_HOST, "ecs", NULL, put_tasks, has_own_network},
    {"AWS::ECS::Service", AWS_HOST, "ecs", .more = put_tasks_on_instances},
    {"AWS::ECS::TaskSet", AWS_HOST, "ecs", NULL, put_tasks, has_own_network},
    {"AWS::ECS::TaskSet", AWS_HOST, "ecs", .more = put_tasks_on_instances},
    {"AWS::EKS::Cluster", AWS_HOST, "eks",
     PROPERTIES({"ResourcesVpcConfig.SubnetIds[]", AWS_IN_SUBNET},
                {"ResourcesVpcConfig.SecurityGroupIds[]", AWS_IN_GROUP}),
     put_control_plane},
    {"AWS::EKS::Nodegroup", AWS_HOST, "eks-nodes",
     PROPERTIES({"Subnets[]", AWS_IN_SUBNET}, {"LaunchTemplate.Id", AWS_FROM_TEMPLATE},
                {"LaunchTemplate.Name", AWS_FROM_TEMPLATE, LAUNCH_TEMPLATE}),
     put_node_group},
    {"AWS::EKS::FargateProfile", AWS_HOST, "eks-pods", .more = put_fargate_profile},
    {"AWS::Lambda::Function", AWS_HOST, "lambda", NULL, put_function, function_is_in_vpc},
    {"AWS::Serverless::Function", AWS_HOST, "lambda", NULL, put_sam_function,
     sam_function_is_in_vpc},
    {"AWS::Lambda::Function", AWS_HOST, "lambda", NULL, put_outside},
    {"AWS::Serverless::Function", AWS_HOST, "lambda", NULL, put_outside},

    {"AWS::RDS::DBInstance", AWS_HOST, "rds",
     PROPERTIES({"DBSubnetGroupName", AWS_IN_SUBNET, "AWS::RDS::DBSubnetGroup"},
                {"VPCSecurityGroups[]", AWS_IN_GROUP}),
     put_database},
    {"AWS::RDS::DBCluster", AWS_HOST, "rds",
     PROPERTIES({"DBSubnetGroupName", AWS_IN_SUBNET, "AWS::RDS::DBSubnetGroup"},
                {"VpcSecurityGroupIds[]", AWS_IN_GROUP}),
     put_database},
    {"AWS::RDS::DBProxy", AWS_HOST, "rds",
     PROPERTIES({"VpcSubnetIds[]", AWS_IN_SUBNET}, {"VpcSecurityGroupIds[]", AWS_IN_GROUP}),
     put_private},
    {"AWS::RDS::DBSubnetGroup", AWS_SUBNET_GROUP, NULL, PROPERTIES({"SubnetIds[]", AWS_IN_SUBNET})},
    {"AWS::ElastiCache::CacheCluster", AWS_HOST, "elasticache",
     PROPERTIES({"CacheSubnetGroupName", AWS_IN_SUBNET, "AWS::ElastiCache::SubnetGroup"},
                {"VpcSecurityGroupIds[]", AWS_IN_GROUP}),
     put_database},
    {"AWS::ElastiCache::ReplicationGroup", AWS_HOST, "elasticache",
     PROPERTIES({"CacheSubnetGroupName", AWS_IN_SUBNET, "AWS::ElastiCache::SubnetGroup"},
                {"SecurityGroupIds[]", AWS_IN_GROUP}),
     put_database},
    {"AWS::ElastiCache::ServerlessCache", AWS_HOST, "elasticache",
     PROPERTIES({"SubnetIds[]", AWS_IN_SUBNET}, {"SecurityGroupIds[]", AWS_IN_GROUP}),
     put_database},
    {"AWS::ElastiCache::SubnetGroup", AWS_SUBNET_GROUP, NULL,
     PROPERTIES({"SubnetIds[]", AWS_IN_SUBNET})},
    {"AWS::OpenSearchService::Domain", AWS_HOST, "opensearch", DOMAIN_PROPERTIES, put_private,
     domain_is_in_vpc},
    {"AWS::Elasticsearch::Domain", AWS_HOST, "opensearch", DOMAIN_PROPERTIES, put_private,
     domain_is_in_vpc},
    {"AWS::OpenSearchService::Domain", AWS_HOST, "opensearch", NULL, put_public_domain},
    {"AWS::Elasticsearch::Domain", AWS_HOST, "opensearch", NULL, put_public_domain},
    {"AWS::EFS::MountTarget", AWS_HOST, "efs",
     PROPERTIES({"SubnetId", AWS_IN_SUBNET}, {"SecurityGroups[]", AWS_IN_GROUP},
                {"IpAddress", AWS_ADDRESS}, {"Ipv6Address", AWS_ADDRESS}),
     put_private},
    {0},
};
