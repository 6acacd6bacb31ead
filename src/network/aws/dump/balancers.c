/* Load balancers. Their listeners, rules, attributes and targets each take a call of their own for
 * every owner, so any may be missing for just one. */
#include "network/aws/dump/listing.h"

#include <string.h>

static void put_balancer(struct item *balancer)
{
    if (!put_field(balancer, "Type", AWS_TYPE))
        aws_put(&balancer->draft, AWS_TYPE, "application", NO_SPAN);
    if (g_str_has_prefix(text_at(balancer->node, "IpAddressType") ?: "", "dualstack"))
        aws_put_truth(&balancer->draft, AWS_ASSIGNS_IPV6, true);
    if (field_says(balancer->node, "IpAddressType", "dualstack-without-public-ipv4"))
        aws_put_truth(&balancer->draft, AWS_PUBLIC, false);
}

static void put_actions(struct item *item, const char *key)
{
    NODE_EACH (action, field_at(item->node, key)) {
        const struct node *groups = field_at(action, "ForwardConfig.TargetGroups");
        aws_put(&item->draft, AWS_TARGET, text_at(action, "TargetGroupArn"), action->at);
        NODE_EACH (group, groups)
            if (node_count(groups) == 1 || !field_says(group, "Weight", "0"))
                aws_put(&item->draft, AWS_TARGET, text_at(group, "TargetGroupArn"), group->at);
    }
}

static void put_listener(struct item *listener)
{
    put_actions(listener, "DefaultActions");
    dump_note(listener->dump, "listeners", text_at(listener->node, "LoadBalancerArn") ?: "");
}

/* An empty list has only the key that wraps it to say whose it is. */
static void note_listeners(struct dump *dump, const struct page *page)
{
    dump_note(dump, "listeners", text_at(page->document, "LoadBalancerArn") ?: "");
}

/* ...:listener-rule/app/NAME/ID/LISTENER/RULE is of ...:listener/app/NAME/ID/LISTENER. */
static void put_rule(struct item *rule)
{
    const char *kind = strstr(rule->id, ":listener-rule/"), *last = strrchr(rule->id, '/');
    const char *rest = kind ? kind + strlen(":listener-rule") : NULL;
    if (!kind) {
        diag_error(rule->dump->diags, rule->draft.at, "this is not the ARN of a listener's rule");
        return;
    }
    const char *listener = arena_printf(rule->dump->arena, "%.*s:listener%.*s",
                                        (int)(kind - rule->id), rule->id, (int)(last - rest), rest);
    aws_put(&rule->draft, AWS_PARENT, listener, rule->draft.at);
    dump_note(rule->dump, "rules", listener);
    put_actions(rule, "Actions");
    if (!field_says(rule->node, "Priority", "default"))
        put_field(rule, "Priority", AWS_NUMBER);
    NODE_EACH (condition, field_at(rule->node, "Conditions")) {
        if (!field_says(condition, "Field", "source-ip"))
            aws_put(&rule->draft, AWS_OPTION, "request", NO_SPAN);
        else if (!node_count(field_at(condition, "SourceIpConfig.Values")))
            aws_put_unknown(&rule->draft, AWS_CIDR,
                            "a source-ip condition without addresses is not modelled",
                            condition->at);
    }
}

static void put_targets(struct dump *dump, const struct page *page)
{
    put_owned(dump, page,
              &(struct owned){AWS_TARGET_GROUP, "TargetGroupArn", "targets", AWS_REGISTRATION,
                              AWS_PARENT,
                              FIELDS({"Target.Id", AWS_TARGET}, {"Target.Port", AWS_FROM_PORT})});
}

static const struct node *attribute(const struct page *page, const char *key)
{
    NODE_EACH (item, page->items)
        if (field_says(item, "Key", key))
            return field_at(item, "Value");
    return NULL;
}

/* Balancers and target groups both answer with "Attributes". */
static void put_attributes(struct dump *dump, const struct page *page)
{
    bool of_group = text_at(page->document, "TargetGroupArn") ||
                    attribute(page, "deregistration_delay.timeout_seconds") ||
                    attribute(page, "preserve_client_ip.enabled") ||
                    attribute(page, "stickiness.enabled");
    const struct aws_record *owner =
        of_group ? page_owner(dump, page, AWS_TARGET_GROUP, "TargetGroupArn")
                 : page_owner(dump, page, AWS_BALANCER, "LoadBalancerArn");
    if (!owner) {
        if (!text_at(page->document, of_group ? "TargetGroupArn" : "LoadBalancerArn"))
            diag_error(dump->diags, page->items->at,
                       "these attributes do not say whose they are; put the name of the %s in the "
                       "file's name",
                       of_group ? "target group" : "load balancer");
        return;
    }
    const struct node *zones = attribute(page, "load_balancing.cross_zone.enabled");
    const struct node *denies = attribute(page, "ipv6.deny_all_igw_traffic");
    const struct node *keeps = attribute(page, "preserve_client_ip.enabled");
    struct item more;
    sequel_begin(&more, dump, owner, owner->kind, NULL);
    aws_put(&more.draft, AWS_ID, more.id, NO_SPAN);
    if (node_text(zones) && !g_str_has_prefix(zones->text, "use_"))
        aws_put(&more.draft, AWS_CROSS_ZONE, zones->text, zones->at);
    if (node_text(denies))
        aws_put(&more.draft, AWS_DENIES_GATEWAY, denies->text, denies->at);
    if (node_text(keeps))
        aws_put(&more.draft, AWS_KEEPS_CLIENT, keeps->text, keeps->at);
    aws_end(&more.draft);
    dump_note(dump, "attributes", more.id);
}

static void put_classic(struct item *balancer)
{
    aws_put(&balancer->draft, AWS_TYPE, "classic", NO_SPAN);
    /* Names are unique only in an account and Region, so its DNS name serves as its id. */
    const char *name = text_at(balancer->node, "LoadBalancerName") ?: balancer->id;
    balancer->draft.resource->name = aws_intern(balancer->dump->model, name);
    NODE_EACH (listener, needed_list(balancer, "ListenerDescriptions"))
        put_part(balancer, AWS_LISTENER, AWS_PARENT, listener,
                 FIELDS({"Listener.Protocol", AWS_PROTOCOL_NAME},
                        {"Listener.LoadBalancerPort", AWS_FROM_PORT},
                        {"Listener.InstancePort", AWS_TO_PORT}));
    balancer->page->site->scope->listed |= (uint64_t)1 << AWS_LISTENER;
    dump_note(balancer->dump, "listeners", balancer->id);
}

static void put_classic_attributes(struct dump *dump, const struct page *page,
                                   const struct node *node)
{
    const struct aws_record *owner = page_owner(dump, page, AWS_BALANCER, "DNSName");
    if (!owner)
        return;
    struct item more;
    sequel_begin(&more, dump, owner, AWS_BALANCER, NULL);
    more.node = node;
    aws_put(&more.draft, AWS_ID, more.id, NO_SPAN);
    put_field(&more, "CrossZoneLoadBalancing.Enabled", AWS_CROSS_ZONE);
    aws_end(&more.draft);
    dump_note(dump, "attributes", more.id);
}

static void put_target_group(struct item *group)
{
    if (field_says(group->node, "IpAddressType", "ipv6"))
        aws_put_truth(&group->draft, AWS_ASSIGNS_IPV6, true);
    NODE_EACH (arn, field_at(group->node, "LoadBalancerArns")) {
        const char *balancer = aws_intern(group->dump->model, node_text(arn));
        string_vec *groups = g_hash_table_lookup(group->dump->target_groups, balancer);
        if (!groups) {
            groups = ARENA_NEW(group->dump->arena, string_vec);
            g_hash_table_insert(group->dump->target_groups, (char *)balancer, groups);
        }
        vec_push(group->dump->arena, groups, group->id);
    }
}

static void read_tags(struct dump *dump, const struct page *page, const struct node *node)
{
    const struct sighting *seen = sighting_of(dump, text_at(node, "ResourceArn") ?: "");
    if (!seen)
        return;
    const struct aws_record *owner = sighted_record(dump, seen);
    struct item more;
    sequel_begin(&more, dump, owner, owner->kind, NULL);
    more.page = page;
    more.node = node;
    aws_put(&more.draft, AWS_ID, more.id, NO_SPAN);
    put_tags(&more);
    aws_end(&more.draft);
}

static const char *lacking(struct dump *dump, const char *call, const struct aws_record *record)
{
    return arena_printf(dump->arena, "the dump lacks the output of `aws %s %s` for %s; add it",
                        g_strcmp0(record_text(record, AWS_TYPE), "classic") ? "elbv2" : "elb", call,
                        record_text(record, AWS_NAME) ?: record->resource->name);
}

static void doubt_attributes(struct dump *dump, const struct aws_record *record)
{
    if (dump_noted(dump, "attributes", record_text(record, AWS_ID)))
        return;
    bool of_group = record->kind == AWS_TARGET_GROUP;
    const char *why = lacking(
        dump, of_group ? "describe-target-group-attributes" : "describe-load-balancer-attributes",
        record);
    struct item more;
    sequel_begin(&more, dump, record, record->kind, NULL);
    aws_put(&more.draft, AWS_ID, more.id, NO_SPAN);
    aws_put_unknown(&more.draft, AWS_CROSS_ZONE, why, NO_SPAN);
    if (of_group)
        aws_put_unknown(&more.draft, AWS_KEEPS_CLIENT, why, NO_SPAN);
    aws_end(&more.draft);
}

static void finish_balancer(struct dump *dump, const struct aws_record *balancer)
{
    if (g_strcmp0(record_text(balancer, AWS_TYPE), "application") != 0)
        doubt_attributes(dump, balancer);
    if (dump_noted(dump, "listeners", record_text(balancer, AWS_ID)))
        return;
    const char *why = lacking(dump, "describe-listeners", balancer);
    struct item listener;
    sequel_begin(&listener, dump, balancer, AWS_LISTENER, why);
    aws_put(&listener.draft, AWS_PARENT, listener.id, NO_SPAN);
    aws_put_unknown(&listener.draft, AWS_PROTOCOL_NAME, why, NO_SPAN);
    aws_put_unknown(&listener.draft, AWS_FROM_PORT, why, NO_SPAN);
    aws_put_unknown(&listener.draft, AWS_TARGET, why, NO_SPAN);
    aws_end(&listener.draft);
}

/* Without its rules, it may forward to any target group that its balancer uses. */
static void finish_listener(struct dump *dump, const struct aws_record *listener)
{
    const char *balancer = record_text(listener, AWS_PARENT);
    const string_vec *groups = g_hash_table_lookup(dump->target_groups, balancer);
    if (!groups || !strstr(balancer, ":loadbalancer/app/") ||
        dump_noted(dump, "rules", record_text(listener, AWS_ID)))
        return;
    VEC_EACH (group, groups) {
        if (*group == record_text(listener, AWS_TARGET))
            continue;
        struct item rule;
        sequel_begin(&rule, dump, listener, AWS_LISTENER_RULE,
                     lacking(dump, "describe-rules", listener));
        aws_put(&rule.draft, AWS_PARENT, rule.id, NO_SPAN);
        aws_put(&rule.draft, AWS_TARGET, *group, NO_SPAN);
        aws_end(&rule.draft);
    }
}

/* As its interfaces' descriptions have it: "app/NAME/ID", or a classic one's name. */
static const char *short_name(const char *name)
{
    const char *marker = strstr(name, ":loadbalancer/");
    return marker ? marker + strlen(":loadbalancer/") : name;
}

/* Stands in for a balancer that only its listeners or its interfaces show. */
static void put_unlisted(struct dump *dump, const char *name, const struct aws_record *sign)
{
    static const char why[] = "the dump lacks the output of `aws elbv2 describe-load-balancers` or "
                              "`aws elb describe-load-balancers`; add it";
    const char *own = short_name(name);
    if (dump_noted(dump, "balancer", own))
        return;
    dump_note(dump, "balancer", own);
    struct aws_resource *resource =
        aws_resource_new(dump->model, sign->resource->scope, name, NULL, sign->at);
    struct aws_draft draft;
    resource->is_lookup = true;
    aws_begin(&draft, dump->model, resource, AWS_BALANCER, sign->at);
    aws_put(&draft, AWS_ID, name, sign->at);
    aws_put(&draft, AWS_TYPE,
            g_str_has_prefix(own, "app/")   ? "application"
            : g_str_has_prefix(own, "net/") ? "network"
            : g_str_has_prefix(own, "gwy/") ? "gateway"
                                            : "classic",
            NO_SPAN);
    aws_put_unknown(&draft, AWS_MODE, why, sign->at);
    aws_put_unknown(&draft, AWS_IN_SUBNET, why, sign->at);
    aws_put_unknown(&draft, AWS_IN_GROUP, why, sign->at);
    vec_push(dump->arena, &dump->by_kind[AWS_BALANCER], aws_end(&draft));
}

static void put_unlisted_balancers(struct dump *dump)
{
    VEC_EACH (balancer, &dump->by_kind[AWS_BALANCER])
        dump_note(dump, "balancer", short_name((*balancer)->resource->name));
    VEC_EACH (listener, &dump->by_kind[AWS_LISTENER])
        if (record_text(*listener, AWS_PARENT))
            put_unlisted(dump, record_text(*listener, AWS_PARENT), *listener);
    VEC_EACH (index, &dump->balancer_interfaces) {
        const struct aws_record *interface = dump->model->records.items[*index];
        put_unlisted(dump, record_text(interface, AWS_DESCRIPTION) + strlen("ELB "), interface);
    }
}

void finish_balancers(struct dump *dump)
{
    put_unlisted_balancers(dump);
    VEC_EACH (balancer, &dump->by_kind[AWS_BALANCER])
        finish_balancer(dump, *balancer);
    VEC_EACH (listener, &dump->by_kind[AWS_LISTENER])
        finish_listener(dump, *listener);
    VEC_EACH (group, &dump->by_kind[AWS_TARGET_GROUP]) {
        const char *id = record_text(*group, AWS_ID);
        if (dump_noted(dump, "targets", id))
            aws_put_listed(dump->model, (*group)->resource, id);
        if (!g_str_has_prefix(record_text(*group, AWS_PROTOCOL_NAME) ?: "http", "http"))
            doubt_attributes(dump, *group);
    }
}

const struct listing balancer_listings[] = {
    {"LoadBalancers", "LoadBalancerArn", "AWS::ElasticLoadBalancingV2::LoadBalancer", AWS_BALANCER,
     FIELDS({"LoadBalancerName", AWS_NAME}, {"DNSName", AWS_NAME}, {"State.Code", AWS_STATE},
            {"Scheme", AWS_MODE}, {"AvailabilityZones.SubnetId", AWS_IN_SUBNET},
            {"AvailabilityZones.LoadBalancerAddresses.PrivateIPv4Address", AWS_ADDRESS},
            {"AvailabilityZones.LoadBalancerAddresses.IPv6Address", AWS_ADDRESS},
            {"AvailabilityZones.LoadBalancerAddresses.AllocationId", AWS_SUBJECT},
            {"SecurityGroups", AWS_IN_GROUP},
            {"EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic", AWS_CHECKS_PRIVATE_LINK}),
     put_balancer, FIRST_ROUND},
    {"LoadBalancerDescriptions", "DNSName", "AWS::ElasticLoadBalancing::LoadBalancer", AWS_BALANCER,
     FIELDS({"LoadBalancerName", AWS_NAME}, {"Scheme", AWS_MODE}, {"Subnets", AWS_IN_SUBNET},
            {"SecurityGroups", AWS_IN_GROUP}, {"Instances.InstanceId", AWS_SUBJECT}),
     put_classic, FIRST_ROUND},
    {"TargetGroups", "TargetGroupArn", "AWS::ElasticLoadBalancingV2::TargetGroup", AWS_TARGET_GROUP,
     FIELDS({"TargetGroupName", AWS_NAME}, {"TargetType", AWS_TYPE},
            {"Protocol", AWS_PROTOCOL_NAME}, {"Port", AWS_FROM_PORT}, {"VpcId", AWS_IN_VPC}),
     put_target_group, FIRST_ROUND},
    {"Listeners", "ListenerArn", "AWS::ElasticLoadBalancingV2::Listener", AWS_LISTENER,
     FIELDS({"LoadBalancerArn", AWS_PARENT}, {"Protocol", AWS_PROTOCOL_NAME},
            {"Port", AWS_FROM_PORT}),
     put_listener, FIRST_ROUND, .read_page = note_listeners},
    {"Rules", "RuleArn", "AWS::ElasticLoadBalancingV2::ListenerRule", AWS_LISTENER_RULE,
     FIELDS({"Conditions.SourceIpConfig.Values", AWS_CIDR}), put_rule},
    {"TargetHealthDescriptions", "Target", .round = SECOND_ROUND, .read_page = put_targets},
    {"Attributes", "Key", .round = SECOND_ROUND, .read_page = put_attributes},
    {"LoadBalancerAttributes", "CrossZoneLoadBalancing", .round = SECOND_ROUND,
     .read_item = put_classic_attributes},
    {"TagDescriptions", "Tags", .round = THIRD_ROUND, .read_item = read_tags},
    {0},
};
