/* Load balancers, their listeners and their targets. */
#include "network/aws/cloudformation/making.h"

#include <string.h>

static void put_balancer(struct making *balancer)
{
    if (!put_path(balancer, "Type", AWS_TYPE))
        aws_put(&balancer->draft, AWS_TYPE, "application", NO_SPAN);
    put_unless(balancer, AWS_ASSIGNS_IPV6, "IpAddressType", "ipv4");
    put_unless(balancer, AWS_PUBLIC, "IpAddressType", "dualstack-without-public-ipv4");
    put_datum(balancer, AWS_DENIES_GATEWAY,
              attribute_setting(balancer, "LoadBalancerAttributes", "ipv6.deny_all_igw_traffic"));
    put_datum(
        balancer, AWS_CROSS_ZONE,
        attribute_setting(balancer, "LoadBalancerAttributes", "load_balancing.cross_zone.enabled"));
}

static void put_forward(struct making *making, const struct making *item)
{
    struct datum group = making_get(item, "TargetGroupArn");
    const char *doubt = item->doubt ?: datum_doubt(item->cfn, making_get(item, "Weight"));
    if (making_is(item, "Weight", "0") != IS_TRUE && group.kind != DATUM_NONE)
        put_datum(making, AWS_TARGET,
                  doubt ? datum_either(item->cfn, group, (struct datum){DATUM_NONE}, doubt)
                        : group);
}

static void put_action(struct making *making, const struct making *action)
{
    struct datum own = making->properties;
    const char *doubt = making->doubt;
    put_forward(making, action);
    making->properties = action->properties;
    making->doubt = action->doubt;
    each_item(making, "ForwardConfig.TargetGroups", put_forward);
    making->properties = own;
    making->doubt = doubt;
}

static void put_listener(struct making *listener)
{
    each_item(listener, "DefaultActions", put_action);
}

static void put_condition(struct making *rule, const struct making *condition)
{
    enum truth is_source = making_is(condition, "Field", "source-ip");
    if (is_source == IS_FALSE && !condition->doubt) {
        aws_put(&rule->draft, AWS_OPTION, "request", NO_SPAN);
    } else if (is_source == IS_FALSE) {
        aws_put_unknown(&rule->draft, AWS_OPTION, condition->doubt, NO_SPAN);
    } else if (is_source != IS_TRUE || condition->doubt ||
               !put_datum(rule, AWS_CIDR, making_get(condition, "SourceIpConfig.Values"))) {
        aws_put_unknown(&rule->draft, AWS_CIDR,
                        condition->doubt
                            ?: arena_printf(rule->cfn->arena,
                                            "the conditions of %s are not all known",
                                            rule->declaration->logical_id),
                        condition->properties.at);
    }
}

static void put_listener_rule(struct making *rule)
{
    each_item(rule, "Actions", put_action);
    each_item(rule, "Conditions", put_condition);
}

static void put_target(struct making *group, const struct making *item)
{
    (void)group;
    struct making target;
    begin_child(&target, item, AWS_REGISTRATION, PROPERTIES({"Port", AWS_FROM_PORT}));
    put_path(&target, "Id", AWS_TARGET);
    aws_end(&target.draft);
}

static void put_target_group(struct making *group)
{
    const char *list = "TargetGroupAttributes";
    struct datum cross_zone = attribute_setting(group, list, "load_balancing.cross_zone.enabled");
    if (cross_zone.kind != DATUM_TEXT ||
        strcmp(cross_zone.text, "use_load_balancer_configuration") != 0)
        put_datum(group, AWS_CROSS_ZONE, cross_zone);
    put_datum(group, AWS_KEEPS_CLIENT,
              attribute_setting(group, list, "preserve_client_ip.enabled"));
    if (!put_path(group, "TargetType", AWS_TYPE))
        aws_put(&group->draft, AWS_TYPE, "instance", NO_SPAN);
    put_unless(group, AWS_ASSIGNS_IPV6, "IpAddressType", "ipv4");
    each_item(group, "Targets", put_target);
}

static void put_classic_listener(struct making *balancer, const struct making *item)
{
    (void)balancer;
    struct making listener;
    begin_child(&listener, item, AWS_LISTENER,
                PROPERTIES({"Protocol", AWS_PROTOCOL_NAME}, {"LoadBalancerPort", AWS_FROM_PORT},
                           {"InstancePort", AWS_TO_PORT}));
    aws_end(&listener.draft);
}

static void put_classic(struct making *balancer)
{
    each_item(balancer, "Listeners", put_classic_listener);
    if (!put_path(balancer, "CrossZone", AWS_CROSS_ZONE))
        aws_put_truth(&balancer->draft, AWS_CROSS_ZONE, false);
}

const struct resource_type balancer_types[] = {
    {"AWS::ElasticLoadBalancingV2::LoadBalancer", AWS_BALANCER, NULL,
     PROPERTIES({"Scheme", AWS_MODE}, {"Subnets[]", AWS_IN_SUBNET},
                {"SubnetMappings[].SubnetId", AWS_IN_SUBNET},
                {"SubnetMappings[].AllocationId", AWS_SUBJECT},
                {"SubnetMappings[].PrivateIPv4Address", AWS_ADDRESS},
                {"SubnetMappings[].IPv6Address", AWS_ADDRESS}, {"SecurityGroups[]", AWS_IN_GROUP},
                {"EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic", AWS_CHECKS_PRIVATE_LINK}),
     put_balancer},
    {"AWS::ElasticLoadBalancingV2::Listener", AWS_LISTENER, NULL,
     PROPERTIES({"LoadBalancerArn", AWS_PARENT}, {"Protocol", AWS_PROTOCOL_NAME},
                {"Port", AWS_FROM_PORT}),
     put_listener},
    {"AWS::ElasticLoadBalancingV2::ListenerRule", AWS_LISTENER_RULE, NULL,
     PROPERTIES({"ListenerArn", AWS_PARENT}, {"Priority", AWS_NUMBER}), put_listener_rule},
    {"AWS::ElasticLoadBalancingV2::TargetGroup", AWS_TARGET_GROUP, NULL,
     PROPERTIES({"Protocol", AWS_PROTOCOL_NAME}, {"Port", AWS_FROM_PORT}, {"VpcId", AWS_IN_VPC}),
     put_target_group},
    {"AWS::ElasticLoadBalancing::LoadBalancer", AWS_BALANCER, "classic",
     PROPERTIES({"Scheme", AWS_MODE}, {"Subnets[]", AWS_IN_SUBNET},
                {"SecurityGroups[]", AWS_IN_GROUP}, {"Instances[]", AWS_SUBJECT}),
     put_classic},
    {0},
};
