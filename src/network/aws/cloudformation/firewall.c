/* Network Firewall. */
#include "network/aws/cloudformation/making.h"

#include <string.h>

/* AWS lists a firewall's endpoints in no fixed order, so each may be in any of its subnets. */
static void put_endpoint(struct making *firewall, uint32_t index, struct datum mapping)
{
    struct making endpoint;
    struct making item = {firewall->cfn, firewall->declaration, mapping,
                          .doubt = mapping.kind == DATUM_EITHER ? mapping.why : NULL};
    begin_child(&endpoint, &item, AWS_ENDPOINT, NULL);
    put_datum(&endpoint, AWS_IN_SUBNET, making_get(firewall, "SubnetMappings[].SubnetId"));
    aws_put(&endpoint.draft, AWS_ID, firewall_endpoint_id(firewall->declaration, index), NO_SPAN);
    aws_put(&endpoint.draft, AWS_TYPE, "firewall", NO_SPAN);
    put_datum(&endpoint, AWS_IN_VPC, making_get(firewall, "VpcId"));
    aws_end(&endpoint.draft);
}

static void put_firewall(struct making *firewall)
{
    struct datum mappings = making_get(firewall, "SubnetMappings");
    for (uint32_t i = 0; mappings.kind == DATUM_LIST && i < mappings.count; i++)
        put_endpoint(firewall, i, mappings.items[i]);
    if (!making_has(firewall, "TransitGatewayId"))
        return;
    struct making attachment;
    making_begin(&attachment, firewall, AWS_TRANSIT_ATTACHMENT, firewall->properties);
    aws_put(&attachment.draft, AWS_ID, firewall_attachment_id(firewall->declaration), NO_SPAN);
    aws_put(&attachment.draft, AWS_TYPE, "network-function", NO_SPAN);
    put_path(&attachment, "TransitGatewayId", AWS_PARENT);
    put_own_id(&attachment, AWS_PEER);
    aws_end(&attachment.draft);
}

static void put_variables(struct making *making, const char *path)
{
    struct cfn *cfn = making->cfn;
    struct datum variables = making_get(making, path);
    for (uint32_t i = 0; variables.kind == DATUM_MAP && i < variables.count; i++)
        put_prefixed(making, AWS_VARIABLE,
                     arena_printf(cfn->arena, "%s=", variables.entries[i].key),
                     datum_field(cfn, entry_value(&variables.entries[i]), "Definition"));
    if (variables.kind != DATUM_MAP || variables.why)
        put_prefixed(making, AWS_VARIABLE, "", variables);
}

static void put_use(const struct making *item, bool is_stateful)
{
    struct making use;
    /* Its rules then only alert, where they would drop. */
    struct making reference = {item->cfn, item->declaration, item->properties,
                               .doubt = item->doubt};
    if (making_has(item, "Override.Action"))
        reference.doubt = "a rule group's Override is not modelled";
    begin_child(&use, &reference, AWS_RULE_GROUP_USE,
                PROPERTIES({"ResourceArn", AWS_SUBJECT}, {"Priority", AWS_NUMBER}));
    aws_put_truth(&use.draft, AWS_STATEFUL, is_stateful);
    aws_end(&use.draft);
}

static void put_stateless_use(struct making *policy, const struct making *item)
{
    (void)policy;
    put_use(item, false);
}

static void put_stateful_use(struct making *policy, const struct making *item)
{
    (void)policy;
    put_use(item, true);
}

static void put_policy(struct making *policy)
{
    put_variables(policy, "FirewallPolicy.PolicyVariables.RuleVariables");
    each_item(policy, "FirewallPolicy.StatelessRuleGroupReferences", put_stateless_use);
    each_item(policy, "FirewallPolicy.StatefulRuleGroupReferences", put_stateful_use);
}

static void put_source_ports(struct making *rule, const struct making *range)
{
    put_port_range(rule, AWS_SOURCE_PORTS, "", ':', range);
}

static void put_destination_ports(struct making *rule, const struct making *range)
{
    put_port_range(rule, AWS_DESTINATION_PORTS, "", ':', range);
}

static void put_stateless_rule(struct making *group, const struct making *item)
{
    (void)group;
    struct making rule;
    begin_child(&rule, item, AWS_FIREWALL_RULE,
                PROPERTIES({"Priority", AWS_NUMBER}, {"RuleDefinition.Actions[]", AWS_ACTION}));
    aws_put_truth(&rule.draft, AWS_STATEFUL, false);
    rule.properties = making_get(item, "RuleDefinition.MatchAttributes");
    rule.doubt = NULL;
    put_path(&rule, "Protocols[]", AWS_PROTOCOL);
    put_prefixed(&rule, AWS_SOURCE, "", making_get(&rule, "Sources[].AddressDefinition"));
    put_prefixed(&rule, AWS_DESTINATION, "", making_get(&rule, "Destinations[].AddressDefinition"));
    each_item(&rule, "SourcePorts", put_source_ports);
    each_item(&rule, "DestinationPorts", put_destination_ports);
    if (making_has(&rule, "TCPFlags"))
        aws_put(&rule.draft, AWS_OPTION, "tcp-flags", NO_SPAN);
    aws_end(&rule.draft);
}

static void put_option(struct making *rule, const struct making *option)
{
    struct datum keyword = making_get(option, "Keyword");
    if (option->doubt)
        aws_put_unknown(&rule->draft, AWS_OPTION, option->doubt, option->properties.at);
    else if (keyword.kind == DATUM_TEXT && !datum_doubt(rule->cfn, keyword) &&
             making_has(option, "Settings"))
        put_prefixed(rule, AWS_OPTION, arena_printf(rule->cfn->arena, "%s:", keyword.text),
                     making_get(option, "Settings"));
    else
        put_prefixed(rule, AWS_OPTION, "", keyword);
}

static void put_stateful_rule(struct making *group, const struct making *item)
{
    (void)group;
    const struct property *header = PROPERTIES(
        {"Header.Source", AWS_SOURCE}, {"Header.SourcePort", AWS_SOURCE_PORTS},
        {"Header.Destination", AWS_DESTINATION}, {"Header.DestinationPort", AWS_DESTINATION_PORTS});
    struct making rule;
    begin_child(&rule, item, AWS_FIREWALL_RULE,
                PROPERTIES({"Action", AWS_ACTION}, {"Header.Protocol", AWS_PROTOCOL_NAME},
                           {"Header.Direction", AWS_MODE}));
    aws_put_truth(&rule.draft, AWS_STATEFUL, true);
    for (; header->path; header++)
        put_prefixed(&rule, header->key, "", making_get(item, header->path));
    rule.doubt = NULL;
    each_item(&rule, "RuleOptions", put_option);
    aws_end(&rule.draft);
}

static void put_rule_group(struct making *group)
{
    put_variables(group, "RuleGroup.RuleVariables.IPSets");
    put_variables(group, "RuleGroup.RuleVariables.PortSets");
    group->properties = making_get(group, "RuleGroup.RulesSource");
    put_prefixed(group, AWS_RULE_TEXT, "", making_get(group, "RulesString"));
    put_path(group, "RulesSourceList.GeneratedRulesType", AWS_DOMAINS);
    each_item(group, "StatelessRulesAndCustomActions.StatelessRules", put_stateless_rule);
    each_item(group, "StatefulRules", put_stateful_rule);
}

const struct resource_type firewall_types[] = {
    {"AWS::NetworkFirewall::Firewall", AWS_FIREWALL, NULL,
     PROPERTIES({"VpcId", AWS_IN_VPC}, {"SubnetMappings[].SubnetId", AWS_IN_SUBNET},
                {"FirewallPolicyArn", AWS_TABLE}),
     put_firewall},
    {"AWS::NetworkFirewall::VpcEndpointAssociation", AWS_ENDPOINT, "firewall",
     PROPERTIES({"VpcId", AWS_IN_VPC}, {"SubnetMapping.SubnetId", AWS_IN_SUBNET},
                {"FirewallArn", AWS_PARENT})},
    {"AWS::NetworkFirewall::FirewallPolicy", AWS_FIREWALL_POLICY, NULL,
     PROPERTIES({"FirewallPolicy.StatelessDefaultActions[]", AWS_ACTION},
                {"FirewallPolicy.StatefulDefaultActions[]", AWS_STATEFUL_ACTION},
                {"FirewallPolicy.StatefulEngineOptions.RuleOrder", AWS_MODE}),
     put_policy},
    {"AWS::NetworkFirewall::RuleGroup", AWS_RULE_GROUP, .more = put_rule_group},
    {0},
};
