/* Load balancers of all four kinds. */
#include "network/aws/terraform/types/types.h"

static void put_scheme(struct tf_draft *balancer)
{
    tf_put_choice(balancer, "internal", AWS_MODE, "true", "internal", "internet-facing");
}

static void put_balancer(struct tf_draft *balancer)
{
    put_scheme(balancer);
    /* Each of the two is read back from the other, so the one that a plan changes is the truth. */
    bool by_mapping =
        !tf_has(balancer, "subnets") || (tf_is_changed(balancer->instance, "subnet_mapping") &&
                                         tf_text(balancer, "subnet_mapping.subnet_id"));
    if (!tf_put_path(balancer, by_mapping ? "subnet_mapping.subnet_id" : "subnets", AWS_IN_SUBNET))
        tf_put_value(balancer, AWS_IN_SUBNET, "",
                     hcl_unknown(balancer->arena, tf_root_of(balancer->instance)->advice),
                     "subnet_mapping");
    tf_put_choice(balancer, "ip_address_type", AWS_ASSIGNS_IPV6, "ipv4", "false", "true");
    tf_put_choice(balancer, "ip_address_type", AWS_PUBLIC, "dualstack-without-public-ipv4", "false",
                  NULL);
    /* An application balancer always crosses zones, whatever this says. */
    if (!tf_says(balancer, "load_balancer_type", "application"))
        tf_put_path(balancer, "enable_cross_zone_load_balancing", AWS_CROSS_ZONE);
}

static void put_classic(struct tf_draft *balancer)
{
    put_scheme(balancer);
    tf_each(balancer, "listener", AWS_LISTENER,
            FIELDS({"lb_protocol", AWS_PROTOCOL_NAME}, {"lb_port", AWS_FROM_PORT},
                   {"instance_port", AWS_TO_PORT}),
            NULL);
}

static void put_actions(struct tf_draft *draft, const char *path)
{
    hcl_vec actions = tf_blocks(draft, path);
    hcl_ref own = draft->block;
    draft->attribute = path;
    VEC_EACH (action, &actions) {
        draft->block = *action;
        if ((tf_text(draft, "type") && !tf_says(draft, "type", "forward")) ||
            tf_put_path(draft, "target_group_arn", AWS_TARGET))
            continue;
        hcl_vec groups = tf_blocks(draft, "forward.target_group");
        VEC_EACH (group, &groups) {
            draft->block = *group;
            /* A weight of 0 gets no traffic; but AWS reports 0 for a lone group that has none. */
            if (groups.count == 1 || !tf_says(draft, "weight", "0"))
                tf_put_path(draft, "arn", AWS_TARGET);
        }
    }
    draft->block = own;
}

static void put_port(struct tf_draft *draft)
{
    if (!tf_says(draft, "port", "0"))
        tf_put_path(draft, "port", AWS_FROM_PORT);
}

static void put_listener(struct tf_draft *listener)
{
    put_port(listener);
    /* The provider chooses the protocol of an application balancer's listener if none is given. */
    if (!tf_put_path(listener, "protocol", AWS_PROTOCOL_NAME) && tf_has(listener, "port") &&
        !tf_says(listener, "port", "0"))
        aws_put(&listener->draft, AWS_PROTOCOL_NAME,
                tf_has(listener, "certificate_arn") ? "HTTPS" : "HTTP", NO_SPAN);
    put_actions(listener, "default_action");
}

static void put_rule(struct tf_draft *rule)
{
    put_actions(rule, "action");
    /* Until AWS has given it a priority, it may come before or after any other. */
    if (!tf_put_own(rule, "priority", AWS_NUMBER))
        tf_put_doubt(rule, AWS_NUMBER, "has no priority yet; give it one");
    tf_put_path(rule, "condition.source_ip.values", AWS_CIDR);
    static const char *const others[] = {"condition.host_header", "condition.http_header",
                                         "condition.http_request_method", "condition.path_pattern",
                                         "condition.query_string"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (tf_has(rule, others[i]))
            aws_put(&rule->draft, AWS_OPTION, "request", NO_SPAN);
}

static void put_target_group(struct tf_draft *group)
{
    if (tf_says(group, "ip_address_type", "ipv6"))
        aws_put_truth(&group->draft, AWS_ASSIGNS_IPV6, true);
    put_port(group);
    if (!tf_says(group, "load_balancing_cross_zone_enabled", "use_load_balancer_configuration"))
        tf_put_path(group, "load_balancing_cross_zone_enabled", AWS_CROSS_ZONE);
}

const struct tf_type tf_balancer_types[] = {
    {"aws_lb aws_alb", AWS_BALANCER,
     FIELDS(
         {"load_balancer_type", AWS_TYPE}, {"security_groups", AWS_IN_GROUP},
         {"subnet_mapping.allocation_id", AWS_SUBJECT},
         {"subnet_mapping.private_ipv4_address", AWS_ADDRESS},
         {"enforce_security_group_inbound_rules_on_private_link_traffic", AWS_CHECKS_PRIVATE_LINK},
         {"name", AWS_NAME}, {"dns_name", AWS_NAME}),
     put_balancer},
    {"aws_lb_listener aws_alb_listener", AWS_LISTENER, FIELDS({"load_balancer_arn", AWS_PARENT}),
     put_listener},
    {"aws_lb_listener_rule aws_alb_listener_rule", AWS_LISTENER_RULE,
     FIELDS({"listener_arn", AWS_PARENT}), put_rule},
    {"aws_lb_target_group aws_alb_target_group", AWS_TARGET_GROUP,
     FIELDS({"target_type", AWS_TYPE}, {"protocol", AWS_PROTOCOL_NAME}, {"vpc_id", AWS_IN_VPC},
            {"preserve_client_ip", AWS_KEEPS_CLIENT}),
     put_target_group},
    {"aws_lb_target_group_attachment aws_alb_target_group_attachment", AWS_REGISTRATION,
     FIELDS({"target_group_arn", AWS_PARENT}, {"target_id", AWS_TARGET}), put_port},
    {"aws_autoscaling_attachment aws_autoscaling_traffic_source_attachment", AWS_REGISTRATION,
     FIELDS({"lb_target_group_arn", AWS_PARENT}, {"alb_target_group_arn", AWS_PARENT},
            {"elb", AWS_PARENT, "aws_elb"}, {"traffic_source.identifier", AWS_PARENT, "aws_elb"},
            {"autoscaling_group_name", AWS_TARGET, "aws_autoscaling_group"})},
    {"aws_elb", AWS_BALANCER,
     FIELDS({"=classic", AWS_TYPE}, {"subnets", AWS_IN_SUBNET}, {"security_groups", AWS_IN_GROUP},
            {"instances", AWS_SUBJECT, .mirrors = true},
            {"cross_zone_load_balancing", AWS_CROSS_ZONE}, {"dns_name", AWS_NAME}),
     put_classic, .named_by = "name", .id_is_name = true},
    {"aws_elb_attachment", AWS_ATTACHMENT,
     FIELDS({"elb", AWS_PARENT, "aws_elb"}, {"instance", AWS_SUBJECT})},
    {0},
};
