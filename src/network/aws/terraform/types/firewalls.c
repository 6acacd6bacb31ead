/* Network Firewall. */
#include "network/aws/terraform/types/types.h"

static void put_endpoint(struct tf_draft *endpoint)
{
    struct tf_draft firewall = tf_view(endpoint->instance);
    aws_put(&endpoint->draft, AWS_IN_VPC, tf_text(&firewall, "vpc_id"), NO_SPAN);
}

static void put_firewall(struct tf_draft *firewall)
{
    tf_each(firewall, "firewall_status.sync_states.attachment", AWS_ENDPOINT,
            FIELDS({"endpoint_id", AWS_ID}, {"=firewall", AWS_TYPE}, {"subnet_id", AWS_IN_SUBNET}),
            put_endpoint);
    if (tf_has(firewall, "transit_gateway_id"))
        tf_also(firewall, AWS_TRANSIT_ATTACHMENT,
                FIELDS({"transit_gateway_id", AWS_PARENT}, {"=network-function", AWS_TYPE},
                       {"=", AWS_PEER},
                       {"firewall_status.transit_gateway_attachment_sync_states.attachment_id",
                        AWS_ID}));
}

/* Adds each of a block's `values` after its `key` and the mark; or the key alone, if it has none.
 */
static void put_keyed(struct tf_draft *draft, enum aws_key fact, const char *path, const char *key,
                      char mark, const char *values)
{
    hcl_vec blocks = tf_blocks(draft, path);
    VEC_EACH (block, &blocks) {
        struct tf_draft item = tf_view_block(draft, *block);
        const char *name = tf_text(&item, key);
        hcl_vec found = tf_values(&item, values);
        if (!name || (!found.count && mark == ':'))
            tf_put_value(draft, fact, "", hcl_get(*block, key) ?: *block, path);
        else
            VEC_EACH (value, &found)
                tf_put_value(draft, fact, arena_printf(draft->arena, "%s%c", name, mark), *value,
                             path);
    }
}

static void put_stateful_use(struct tf_draft *use)
{
    if (!tf_says(use, "priority", "0"))
        tf_put_path(use, "priority", AWS_NUMBER);
    if (tf_has(use, "override.action"))
        tf_put_doubt(use, AWS_SUBJECT, "overrides a rule group's actions, which is not modelled");
    else
        tf_put_path(use, "resource_arn", AWS_SUBJECT);
}

static void put_policy(struct tf_draft *policy)
{
    put_keyed(policy, AWS_VARIABLE, "firewall_policy.policy_variables.rule_variables", "key", '=',
              "ip_set.definition");
    tf_each(
        policy, "firewall_policy.stateless_rule_group_reference", AWS_RULE_GROUP_USE,
        FIELDS({"resource_arn", AWS_SUBJECT}, {"priority", AWS_NUMBER}, {"=false", AWS_STATEFUL}),
        NULL);
    tf_each(policy, "firewall_policy.stateful_rule_group_reference", AWS_RULE_GROUP_USE,
            FIELDS({"=true", AWS_STATEFUL}), put_stateful_use);
}

#define MATCH "rule_definition.match_attributes."
#define SOURCE "rule_group.rules_source."

static void put_stateless_rule(struct tf_draft *rule)
{
    tf_put_port_ranges(rule, MATCH "source_port", AWS_SOURCE_PORTS, "", ':');
    tf_put_port_ranges(rule, MATCH "destination_port", AWS_DESTINATION_PORTS, "", ':');
    if (tf_blocks(rule, MATCH "tcp_flag").count)
        aws_put(&rule->draft, AWS_OPTION, "tcp-flags", NO_SPAN);
}

static void put_stateful_rule(struct tf_draft *rule)
{
    put_keyed(rule, AWS_OPTION, "rule_option", "keyword", ':', "settings");
}

static void put_rule_group(struct tf_draft *group)
{
    /* The provider reads Suricata text back into rules_string too. */
    if (tf_put_path(group, "rules", AWS_RULE_TEXT) == 0)
        tf_put_path(group, SOURCE "rules_string", AWS_RULE_TEXT);
    put_keyed(group, AWS_VARIABLE, "rule_group.rule_variables.ip_sets", "key", '=',
              "ip_set.definition");
    put_keyed(group, AWS_VARIABLE, "rule_group.rule_variables.port_sets", "key", '=',
              "port_set.definition");
    tf_each(group, SOURCE "stateless_rules_and_custom_actions.stateless_rule", AWS_FIREWALL_RULE,
            FIELDS({"=false", AWS_STATEFUL}, {"priority", AWS_NUMBER},
                   {"rule_definition.actions", AWS_ACTION}, {MATCH "protocols", AWS_PROTOCOL},
                   {MATCH "source.address_definition", AWS_SOURCE},
                   {MATCH "destination.address_definition", AWS_DESTINATION}),
            put_stateless_rule);
    tf_each(group, SOURCE "stateful_rule", AWS_FIREWALL_RULE,
            FIELDS({"=true", AWS_STATEFUL}, {"action", AWS_ACTION},
                   {"header.protocol", AWS_PROTOCOL_NAME}, {"header.direction", AWS_MODE},
                   {"header.source", AWS_SOURCE}, {"header.source_port", AWS_SOURCE_PORTS},
                   {"header.destination", AWS_DESTINATION},
                   {"header.destination_port", AWS_DESTINATION_PORTS}),
            put_stateful_rule);
}

const struct tf_type tf_firewall_types[] = {
    {"aws_networkfirewall_firewall", AWS_FIREWALL,
     FIELDS({"vpc_id", AWS_IN_VPC}, {"subnet_mapping.subnet_id", AWS_IN_SUBNET},
            {"firewall_policy_arn", AWS_TABLE}, {"name", AWS_NAME}),
     put_firewall},
    {"aws_networkfirewall_vpc_endpoint_association", AWS_ENDPOINT,
     FIELDS({"=firewall", AWS_TYPE}, {"vpc_id", AWS_IN_VPC},
            {"subnet_mapping.subnet_id", AWS_IN_SUBNET}, {"firewall_arn", AWS_PARENT},
            {"vpc_endpoint_association_status.association_sync_state.attachment.endpoint_id",
             AWS_ID})},
    {"aws_networkfirewall_firewall_policy", AWS_FIREWALL_POLICY,
     FIELDS({"firewall_policy.stateless_default_actions", AWS_ACTION},
            {"firewall_policy.stateful_default_actions", AWS_STATEFUL_ACTION},
            {"firewall_policy.stateful_engine_options.rule_order", AWS_MODE}),
     put_policy},
    {"aws_networkfirewall_rule_group", AWS_RULE_GROUP,
     FIELDS({SOURCE "rules_source_list.generated_rules_type", AWS_DOMAINS}), put_rule_group},
    {0},
};
