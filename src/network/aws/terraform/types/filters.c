/* Security groups, network ACLs and prefix lists. */
#include "network/aws/terraform/types/types.h"

static void put_direction(struct tf_draft *rule)
{
    aws_put_truth(&rule->draft, AWS_EGRESS, strcmp(rule->attribute, "egress") == 0);
}

static uint32_t put_peers(struct tf_draft *rule, const char *path, enum aws_key key)
{
    hcl_vec peers = tf_values(rule, path);
    uint32_t count = 0;
    VEC_EACH (peer, &peers) {
        const char *text = tf_text_of(rule, *peer);
        if (rule->block && tf_is_mirrored(rule, rule->attribute, tf_rule_item(rule, text)))
            continue;
        /* In the default VPC a group may be given by name. */
        struct tf_instance *named = key == AWS_PEER && !(*peer)->open
                                        ? tf_named(rule->instance, "aws_security_group", *peer)
                                        : NULL;
        if (text && !(*peer)->open)
            *peer = hcl_string(rule->arena, named ? tf_id(named) : tf_without_account(text));
        tf_put_value(rule, key, "", *peer, path);
        count++;
    }
    return count;
}

/* `group` is the path of the rule's own group. */
static uint32_t put_self(struct tf_draft *rule, const char *group)
{
    if (!tf_text(rule, "self"))
        return tf_put_path(rule, "self", AWS_PEER);
    if (!tf_says(rule, "self", "true") ||
        (rule->block &&
         tf_is_mirrored(rule, rule->attribute, tf_rule_item(rule, tf_id(rule->instance)))))
        return 0;
    return tf_put_path(rule, group, AWS_PEER);
}

static uint32_t put_listed_peers(struct tf_draft *rule)
{
    uint32_t count = put_peers(rule, "cidr_blocks", AWS_CIDR);
    count += put_peers(rule, "ipv6_cidr_blocks", AWS_CIDR);
    return count + put_peers(rule, "prefix_list_ids", AWS_LIST);
}

static void put_inline_rule(struct tf_draft *rule)
{
    put_direction(rule);
    uint32_t count = put_listed_peers(rule);
    count += put_peers(rule, "security_groups", AWS_PEER);
    rule->dropped = !(count + put_self(rule, "="));
}

#define PORTS                     \
    {"from_port", AWS_FROM_PORT}, \
    {                             \
        "to_port", AWS_TO_PORT    \
    }

#define EXCLUSIVE "aws_vpc_security_group_rules_exclusive"
static const char not_listed[] = "has a rule that an " EXCLUSIVE " may delete";

/* Such a resource deletes each rule of its group that it does not list. */
static void heed_exclusive(struct tf_draft *rule, const char *id)
{
    struct tf_instance *exclusive =
        tf_partner_of(rule->instance, EXCLUSIVE, tf_text(rule, "security_group_id"));
    if (!exclusive)
        return;
    struct tf_draft view = tf_view(exclusive);
    const char *const lists[] = {"ingress_rule_ids", "egress_rule_ids"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists) && id; i++) {
        hcl_vec listed = tf_values(&view, lists[i]);
        VEC_EACH (item, &listed)
            if (g_strcmp0(tf_text_of(&view, *item), id) == 0)
                return;
    }
    tf_doubt(rule, not_listed);
}

/* Unlike AWS itself, the provider gives a group no rule that its configuration does not. */
static void put_group(struct tf_draft *group)
{
    const struct tf_field *fields = FIELDS({"protocol", AWS_PROTOCOL}, PORTS);
    uint32_t first = group->draft.model->records.count;
    tf_each_listed(group, "ingress", AWS_GROUP_RULE, fields, put_inline_rule);
    tf_each_listed(group, "egress", AWS_GROUP_RULE, fields, put_inline_rule);
    if (tf_partner(group->instance, EXCLUSIVE))
        tf_doubt_since(group, first, not_listed);
}

static void put_group_rule(struct tf_draft *rule)
{
    tf_put_choice(rule, "type", AWS_EGRESS, "egress", "true", "false");
    uint32_t count = put_listed_peers(rule);
    count += put_self(rule, "security_group_id");
    /* It excludes the other kinds of peer, and is a hole in every plan that does not set it. */
    if (!tf_says(rule, "self", "true") && !tf_text(rule, "cidr_blocks") &&
        !tf_text(rule, "ipv6_cidr_blocks"))
        count += put_peers(rule, "source_security_group_id", AWS_PEER);
    rule->dropped = !count;
    heed_exclusive(rule, tf_text(rule, "security_group_rule_id"));
}

static void put_single_rule(struct tf_draft *rule)
{
    aws_put_truth(&rule->draft, AWS_EGRESS, strstr(rule->instance->block->type, "egress") != NULL);
    put_peers(rule, "referenced_security_group_id", AWS_PEER);
    heed_exclusive(rule, tf_id(rule->instance));
}

/* The provider sends 0 for a port, a type or a code that is not set. */
static void put_or_zero(struct tf_draft *rule, const char *path, enum aws_key key)
{
    if (!tf_put_path(rule, path, key))
        aws_put(&rule->draft, key, "0", NO_SPAN);
}

static void put_acl_match(struct tf_draft *rule)
{
    tf_put(rule, FIELDS({"protocol", AWS_PROTOCOL}, {"cidr_block", AWS_CIDR},
                        {"ipv6_cidr_block", AWS_CIDR}));
    put_or_zero(rule, "from_port", AWS_FROM_PORT);
    put_or_zero(rule, "to_port", AWS_TO_PORT);
    put_or_zero(rule, "icmp_type", AWS_ICMP_TYPE);
    put_or_zero(rule, "icmp_code", AWS_ICMP_CODE);
}

static void put_inline_entry(struct tf_draft *rule)
{
    rule->dropped = tf_is_mirrored(rule, rule->attribute, tf_text(rule, "rule_no"));
    put_direction(rule);
    put_acl_match(rule);
}

static void put_entries(struct tf_draft *acl)
{
    const struct tf_field *fields = FIELDS({"rule_no", AWS_NUMBER}, {"action", AWS_ACTION});
    tf_each_listed(acl, "ingress", AWS_ACL_RULE, fields, put_inline_entry);
    tf_each_listed(acl, "egress", AWS_ACL_RULE, fields, put_inline_entry);
}

static void put_acl(struct tf_draft *acl)
{
    put_entries(acl);
    tf_also(acl, AWS_ACL_ASSOCIATION,
            FIELDS({"subnet_ids", AWS_SUBJECT, .mirrors = true}, {"=", AWS_TABLE}));
}

/* Its subnet_ids add nothing: it has every subnet that no other ACL has. */
static void put_default_acl(struct tf_draft *acl)
{
    tf_put_adopted(acl, "default_network_acl_id");
    put_entries(acl);
}

static void put_service_list(struct tf_draft *list)
{
    const char *name = tf_text(list, "name");
    if (name && g_str_has_prefix(name, "com.amazonaws."))
        tf_put_path(list, "name", AWS_SERVICE);
}

const struct tf_type tf_filter_types[] = {
    {"aws_security_group", AWS_GROUP, FIELDS({"vpc_id", AWS_IN_VPC}), put_group,
     .named_by = "name"},
    {"aws_default_security_group", AWS_GROUP,
     FIELDS({"vpc_id", AWS_IN_VPC}, {"=true", AWS_IS_DEFAULT}), put_group},
    {"data.aws_security_group", AWS_GROUP, FIELDS({"vpc_id", AWS_IN_VPC}, {"name", AWS_NAME})},
    {"aws_security_group_rule", AWS_GROUP_RULE,
     FIELDS({"security_group_id", AWS_PARENT}, {"protocol", AWS_PROTOCOL}, PORTS), put_group_rule},
    {"aws_vpc_security_group_ingress_rule aws_vpc_security_group_egress_rule", AWS_GROUP_RULE,
     FIELDS({"security_group_id", AWS_PARENT}, {"ip_protocol", AWS_PROTOCOL}, PORTS,
            {"cidr_ipv4", AWS_CIDR}, {"cidr_ipv6", AWS_CIDR}, {"prefix_list_id", AWS_LIST}),
     put_single_rule},
    {EXCLUSIVE, AWS_ATTACHMENT, .is_setting = true, .partner_by = "security_group_id"},

    {"aws_network_acl", AWS_ACL, FIELDS({"vpc_id", AWS_IN_VPC}), put_acl},
    {"aws_default_network_acl", AWS_ACL, FIELDS({"vpc_id", AWS_IN_VPC}, {"=true", AWS_IS_DEFAULT}),
     put_default_acl},
    {"aws_network_acl_rule", AWS_ACL_RULE,
     FIELDS({"network_acl_id", AWS_PARENT}, {"rule_number", AWS_NUMBER}, {"egress", AWS_EGRESS},
            {"rule_action", AWS_ACTION}),
     put_acl_match},
    {"aws_network_acl_association", AWS_ACL_ASSOCIATION,
     FIELDS({"network_acl_id", AWS_TABLE}, {"subnet_id", AWS_SUBJECT})},

    {"aws_ec2_managed_prefix_list", AWS_PREFIX_LIST,
     FIELDS({"entry.cidr", AWS_CIDR, .mirrors = true}, {"name", AWS_NAME})},
    {"aws_ec2_managed_prefix_list_entry", AWS_PREFIX_ENTRY,
     FIELDS({"prefix_list_id", AWS_PARENT}, {"cidr", AWS_CIDR})},
    {"data.aws_ec2_managed_prefix_list data.aws_prefix_list", AWS_PREFIX_LIST,
     FIELDS({"entries.cidr", AWS_CIDR}, {"cidr_blocks", AWS_CIDR}, {"name", AWS_NAME}),
     put_service_list},
    {0},
};
