/* Managed services that own interfaces. The list of interfaces has those too, but does not say
 * whose they are, so each service is a host of its own in its subnets and groups. */
#include "network/aws/dump/listing.h"

/* Users know these by name, but only an ARN is unique across accounts and Regions. */
static void put_host(struct item *host, const char *type, const char *name, const char *public)
{
    aws_put(&host->draft, AWS_TYPE, type, NO_SPAN);
    if (text_at(host->node, name))
        host->draft.resource->name = aws_intern(host->dump->model, text_at(host->node, name));
    if (!public || !put_field(host, public, AWS_PUBLIC))
        aws_put_truth(&host->draft, AWS_PUBLIC, false);
}

/* What is in no VPC has no record. */
static void put_subnets(struct item *host, const char *path)
{
    if (!put_field(host, path, AWS_IN_SUBNET))
        aws_put(&host->draft, AWS_STATE, "detached", NO_SPAN);
}

static void put_database(struct item *database)
{
    const struct node *node = database->node;
    const char *zone = text_at(node, "AvailabilityZone");
    const char *standby = text_at(node, "SecondaryAvailabilityZone");
    bool is_anywhere = !zone || (!standby && field_says(node, "MultiAZ", "true")),
         has_subnet = false;
    if (field_says(node, "NetworkType", "dual"))
        aws_put_truth(&database->draft, AWS_ASSIGNS_IPV6, true);
    put_host(database, "rds", "DBInstanceIdentifier", "PubliclyAccessible");
    aws_put_truth(&database->draft, AWS_MULTI_ZONE, field_says(node, "MultiAZ", "true"));
    NODE_EACH (subnet, field_at(node, "DBSubnetGroup.Subnets")) {
        const char *its = text_at(subnet, "SubnetAvailabilityZone.Name");
        if (is_anywhere || !its || g_str_equal(its, zone) || g_strcmp0(its, standby) == 0) {
            aws_put(&database->draft, AWS_IN_SUBNET, text_at(subnet, "SubnetIdentifier"),
                    subnet->at);
            has_subnet = true;
        }
    }
    if (!has_subnet)
        put_subnets(database, "DBSubnetGroup.Subnets.SubnetIdentifier");
}

static bool put_subnets_or_outside(struct item *host, const char *path)
{
    bool is_inside = put_field(host, path, AWS_IN_SUBNET);
    if (!is_inside)
        aws_put(&host->draft, AWS_MODE, "outside", NO_SPAN);
    return is_inside;
}

static void put_function(struct item *function)
{
    put_host(function, "lambda", "FunctionName", NULL);
    put_subnets_or_outside(function, "VpcConfig.SubnetIds");
}

static void put_domain(struct item *domain)
{
    put_host(domain, "opensearch", "DomainName", NULL);
    if (!put_subnets_or_outside(domain, "VPCOptions.SubnetIds"))
        aws_put(&domain->draft, AWS_CIDR, "0.0.0.0/0", NO_SPAN);
}

static void put_tasks(struct item *service)
{
    put_host(service, "ecs", "ServiceName",
             "NetworkConfiguration.AwsvpcConfiguration.AssignPublicIp");
    put_subnets(service, "NetworkConfiguration.AwsvpcConfiguration.Subnets");
    if (field_says(service->node, "Status", "inactive"))
        aws_put(&service->draft, AWS_STATE, "deleted", NO_SPAN);
    else if (field_at(service->node, "NetworkConfiguration.AwsvpcConfiguration"))
        NODE_EACH (balancer, field_at(service->node, "LoadBalancers"))
            put_part(service, AWS_REGISTRATION, AWS_TARGET, balancer,
                     FIELDS({"TargetGroupArn", AWS_PARENT}, {"ContainerPort", AWS_FROM_PORT}));
}

static void put_control_plane(struct item *cluster)
{
    put_host(cluster, "eks", "Name", NULL);
    put_subnets(cluster, "ResourcesVpcConfig.SubnetIds");
    if (field_says(cluster->node, "ResourcesVpcConfig.EndpointPublicAccess", "true"))
        put_field(cluster, "ResourcesVpcConfig.PublicAccessCidrs", AWS_CIDR);
}

/* A subnet group's name is unique only in its service, account and Region. */
static const char *group_id(const struct item *item, const char *service, const char *path)
{
    const struct aws_scope *scope = item->page->site->scope;
    return arena_printf(item->dump->arena, "%s subnet group %s%s%s%s%s", service,
                        text_at(item->node, path) ?: "default", scope->account ? " of " : "",
                        scope->account ?: "", scope->region ? " in " : "", scope->region ?: "");
}

static void put_cache(struct item *cache)
{
    put_host(cache, "elasticache", "CacheClusterId", NULL);
    aws_put(&cache->draft, AWS_ZONE, text_at(cache->node, "PreferredAvailabilityZone"), NO_SPAN);
    aws_put(&cache->draft, AWS_IN_SUBNET, group_id(cache, "ElastiCache", "CacheSubnetGroupName"),
            cache->draft.at);
}

static void put_warehouse(struct item *cluster)
{
    put_host(cluster, "redshift", "ClusterIdentifier", "PubliclyAccessible");
    aws_put_truth(&cluster->draft, AWS_MULTI_ZONE, field_says(cluster->node, "MultiAZ", "enabled"));
    aws_put(&cluster->draft, AWS_ZONE, text_at(cluster->node, "AvailabilityZone"), NO_SPAN);
    aws_put(&cluster->draft, AWS_IN_SUBNET, group_id(cluster, "Redshift", "ClusterSubnetGroupName"),
            cluster->draft.at);
}

static void put_subnet_group(struct dump *dump, const struct page *page, const struct node *node)
{
    const struct listing *listing = page->listing;
    struct item group = {dump, page, node};
    group.id = group_id(&group, listing->type, listing->id);
    aws_begin(&group.draft, dump->model,
              aws_resource_new(dump->model, page->site->scope, group.id, NULL, node->at),
              AWS_SUBNET_GROUP, node->at);
    aws_put(&group.draft, AWS_ID, group.id, node->at);
    put_field(&group, "Subnets.SubnetIdentifier", AWS_IN_SUBNET);
    aws_end(&group.draft);
}

#define DOMAIN                                                                              \
    "ARN", "AWS::OpenSearchService::Domain", AWS_HOST,                                      \
        FIELDS({"VPCOptions.SecurityGroupIds", AWS_IN_GROUP}, {"Endpoints.vpc", AWS_NAME}), \
        put_domain

const struct listing service_listings[] = {
    {"DBInstances", "DBInstanceArn", "AWS::RDS::DBInstance", AWS_HOST,
     FIELDS({"DBInstanceStatus", AWS_STATE}, {"Endpoint.Address", AWS_NAME},
            {"DBClusterIdentifier", AWS_NAME}, {"Endpoint.Port", AWS_FROM_PORT},
            {"VpcSecurityGroups.VpcSecurityGroupId", AWS_IN_GROUP}),
     put_database, .is_partial = true},
    {"Functions", "FunctionArn", "AWS::Lambda::Function", AWS_HOST,
     FIELDS({"VpcConfig.SecurityGroupIds", AWS_IN_GROUP},
            {"VpcConfig.Ipv6AllowedForDualStack", AWS_ASSIGNS_IPV6}),
     put_function, .is_partial = true},
    {"DomainStatusList", DOMAIN, .is_partial = true},
    {"DomainStatus", DOMAIN, .is_partial = true},
    {"Services", "ServiceArn", "AWS::ECS::Service", AWS_HOST,
     FIELDS({"NetworkConfiguration.AwsvpcConfiguration.SecurityGroups", AWS_IN_GROUP}), put_tasks,
     .is_partial = true},
    {"Cluster", "Arn", "AWS::EKS::Cluster", AWS_HOST,
     FIELDS({"ResourcesVpcConfig.SecurityGroupIds", AWS_IN_GROUP},
            {"ResourcesVpcConfig.ClusterSecurityGroupId", AWS_DEFAULT_GROUP}),
     put_control_plane, .is_partial = true},
    {"CacheClusters", "ARN", "AWS::ElastiCache::CacheCluster", AWS_HOST,
     FIELDS({"CacheClusterStatus", AWS_STATE}, {"SecurityGroups.SecurityGroupId", AWS_IN_GROUP},
            {"ConfigurationEndpoint.Address", AWS_NAME}, {"CacheNodes.Endpoint.Address", AWS_NAME}),
     put_cache, FIRST_ROUND, .is_partial = true},
    {"CacheSubnetGroups", "CacheSubnetGroupName", "ElastiCache", .round = FIRST_ROUND,
     .read_item = put_subnet_group},
    {"Clusters", "Endpoint.Address", "AWS::Redshift::Cluster", AWS_HOST,
     FIELDS({"ClusterStatus", AWS_STATE}, {"Endpoint.Port", AWS_FROM_PORT},
            {"VpcSecurityGroups.VpcSecurityGroupId", AWS_IN_GROUP}),
     put_warehouse, FIRST_ROUND, .is_partial = true},
    {"ClusterSubnetGroups", "ClusterSubnetGroupName", "Redshift", .round = FIRST_ROUND,
     .read_item = put_subnet_group},
    {0},
};
