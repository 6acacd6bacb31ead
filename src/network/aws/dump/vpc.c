/* VPCs, subnets, routes, network ACLs and security groups. */
#include "network/aws/dump/listing.h"

#include <string.h>

/* A block that was taken away stays in the list for a while. */
static void put_blocks(struct item *item, const char *list, const char *block, const char *state)
{
    const struct node *whole = item->node;
    NODE_EACH (association, field_at(whole, list)) {
        item->node = association;
        if ((!text_at(association, state) ||
             g_str_has_prefix(text_at(association, state), "assoc")) &&
            g_strcmp0(text_at(association, block), text_at(whole, "CidrBlock")) != 0)
            put_field(item, block, AWS_CIDR);
    }
    item->node = whole;
}

static void put_ipv6_blocks(struct item *item)
{
    put_blocks(item, "Ipv6CidrBlockAssociationSet", "Ipv6CidrBlock", "Ipv6CidrBlockState.State");
}

static void put_vpc(struct item *vpc)
{
    put_blocks(vpc, "CidrBlockAssociationSet", "CidrBlock", "CidrBlockState.State");
    put_ipv6_blocks(vpc);
    site_shows(vpc->dump, vpc->page->site, NULL, text_at(vpc->node, "OwnerId"));
}

static void put_subnet(struct item *subnet)
{
    put_ipv6_blocks(subnet);
    site_shows(subnet->dump, subnet->page->site, text_at(subnet->node, "AvailabilityZone"), NULL);
}

static void put_route(const struct item *table, const struct node *node)
{
    static const char *const targets[] = {"GatewayId",
                                          "NatGatewayId",
                                          "TransitGatewayId",
                                          "NetworkInterfaceId",
                                          "InstanceId",
                                          "VpcPeeringConnectionId",
                                          "EgressOnlyInternetGatewayId",
                                          "VpcEndpointId",
                                          "CarrierGatewayId",
                                          "LocalGatewayId",
                                          "CoreNetworkArn",
                                          "OdbNetworkArn",
                                          NULL};
    if (field_says(node, "State", "filtered"))
        return;
    struct item route;
    part_begin(&route, table, AWS_ROUTE, node);
    aws_put(&route.draft, AWS_PARENT, table->id, node->at);
    if (!put_field(&route, "DestinationCidrBlock", AWS_CIDR) &&
        !put_field(&route, "DestinationIpv6CidrBlock", AWS_CIDR) &&
        !put_field(&route, "DestinationPrefixListId", AWS_LIST))
        diag_error(table->dump->diags, node->at, "this route has no destination");
    const char *const *target = targets;
    while (*target && !put_field(&route, *target, AWS_TARGET))
        target++;
    if (field_says(node, "State", "blackhole"))
        aws_put_truth(&route.draft, AWS_BLACKHOLE, true);
    else if (!*target)
        aws_put_unknown(&route.draft, AWS_TARGET, "a route's kind of target is not modelled",
                        node->at);
    if (field_says(node, "Origin", "EnableVgwRoutePropagation"))
        aws_put_truth(&route.draft, AWS_PROPAGATED, true);
    aws_end(&route.draft);
}

static void put_route_table(struct item *table)
{
    NODE_EACH (route, needed_list(table, "Routes"))
        put_route(table, route);
    NODE_EACH (association, needed_list(table, "Associations")) {
        if (!field_says(association, "Main", "true"))
            put_part(table, AWS_TABLE_ASSOCIATION, AWS_TABLE, association,
                     FIELDS({"SubnetId", AWS_SUBJECT}, {"GatewayId", AWS_SUBJECT},
                            {"AssociationState.State", AWS_STATE}));
        else if (!field_says(association, "AssociationState.State", "disassociated"))
            aws_put_truth(&table->draft, AWS_IS_DEFAULT, true);
    }
    NODE_EACH (gateway, field_at(table->node, "PropagatingVgws"))
        put_part(table, AWS_PROPAGATION, AWS_TABLE, gateway, FIELDS({"GatewayId", AWS_SUBJECT}));
}

/* Reports the first of the fields that a rule lacks. */
static void need_fields(const struct item *item, const struct node *rule, const char *const *names)
{
    for (; *names; names++)
        if (!text_at(rule, *names)) {
            diag_error(item->dump->diags, rule->at, "this rule has no %s", *names);
            return;
        }
}

static void put_acl(struct item *acl)
{
    NODE_EACH (entry, needed_list(acl, "Entries")) {
        need_fields(acl, entry,
                    (const char *[]){"RuleNumber", "Egress", "RuleAction", "Protocol",
                                     text_at(entry, "Ipv6CidrBlock") ? NULL : "CidrBlock", NULL});
        put_part(
            acl, AWS_ACL_RULE, AWS_PARENT, entry,
            FIELDS({"RuleNumber", AWS_NUMBER}, {"Egress", AWS_EGRESS}, {"RuleAction", AWS_ACTION},
                   {"Protocol", AWS_PROTOCOL}, {"CidrBlock", AWS_CIDR}, {"Ipv6CidrBlock", AWS_CIDR},
                   {"PortRange.From", AWS_FROM_PORT}, {"PortRange.To", AWS_TO_PORT},
                   {"IcmpTypeCode.Type", AWS_ICMP_TYPE}, {"IcmpTypeCode.Code", AWS_ICMP_CODE}));
    }
    NODE_EACH (association, needed_list(acl, "Associations")) {
        put_part(acl, AWS_ACL_ASSOCIATION, AWS_TABLE, association,
                 FIELDS({"SubnetId", AWS_SUBJECT}));
        dump_note(acl->dump, "acl", text_at(association, "SubnetId") ?: "");
        if (field_says(acl->node, "IsDefault", "true"))
            dump_note(acl->dump, "default acl's subnets", text_at(acl->node, "VpcId") ?: "");
    }
}

/* AWS lists a default ACL's subnets too, so a subnet that none lists has an ACL that is left out.
 */
void finish_subnets(struct dump *dump)
{
    VEC_EACH (subnet, &dump->by_kind[AWS_SUBNET]) {
        const char *id = record_text(*subnet, AWS_ID);
        if (dump_noted(dump, "acl", id) ||
            !dump_noted(dump, "default acl's subnets", record_text(*subnet, AWS_IN_VPC) ?: "?"))
            continue;
        struct item association;
        sequel_begin(&association, dump, *subnet, AWS_ACL_ASSOCIATION, NULL);
        aws_put(&association.draft, AWS_SUBJECT, id, NO_SPAN);
        aws_put_unknown(
            &association.draft, AWS_TABLE,
            arena_printf(dump->arena,
                         "no network ACL in the dump lists %s; give the whole output of "
                         "`aws ec2 describe-network-acls`",
                         id),
            (*subnet)->at);
        aws_end(&association.draft);
    }
}

static void put_rules(const struct item *group, const char *key, bool is_egress)
{
    NODE_EACH (node, needed_list(group, key)) {
        struct item rule;
        bool has_ports =
            (field_says(node, "IpProtocol", "tcp") || field_says(node, "IpProtocol", "udp")) &&
            (text_at(node, "FromPort") || text_at(node, "ToPort"));
        need_fields(group, node,
                    (const char *[]){"IpProtocol", has_ports ? "FromPort" : NULL, "ToPort", NULL});
        part_begin(&rule, group, AWS_GROUP_RULE, node);
        aws_put(&rule.draft, AWS_PARENT, group->id, node->at);
        aws_put_truth(&rule.draft, AWS_EGRESS, is_egress);
        put_fields(&rule, FIELDS({"IpProtocol", AWS_PROTOCOL}, {"FromPort", AWS_FROM_PORT},
                                 {"ToPort", AWS_TO_PORT}, {"IpRanges.CidrIp", AWS_CIDR},
                                 {"Ipv6Ranges.CidrIpv6", AWS_CIDR},
                                 {"PrefixListIds.PrefixListId", AWS_LIST},
                                 {"UserIdGroupPairs.GroupId", AWS_PEER}));
        aws_end(&rule.draft);
    }
}

static void put_group(struct item *group)
{
    if (field_says(group->node, "GroupName", "default"))
        aws_put_truth(&group->draft, AWS_IS_DEFAULT, true);
    put_rules(group, "IpPermissions", false);
    put_rules(group, "IpPermissionsEgress", true);
}

static void put_prefix_list(struct item *list)
{
    if (put_field(list, "Cidrs", AWS_CIDR))
        dump_note(list->dump, "entries", list->id);
    if (g_str_has_prefix(text_at(list->node, "PrefixListName") ?: "", "com.amazonaws."))
        put_field(list, "PrefixListName", AWS_SERVICE);
}

static void put_prefix_entries(struct dump *dump, const struct page *page)
{
    put_owned(dump, page,
              &(struct owned){AWS_PREFIX_LIST, "PrefixListId", "entries", AWS_PREFIX_ENTRY,
                              AWS_PARENT, FIELDS({"Cidr", AWS_CIDR})});
}

void finish_prefix_lists(struct dump *dump)
{
    VEC_EACH (record, &dump->by_kind[AWS_PREFIX_LIST]) {
        const char *id = record_text(*record, AWS_ID);
        if (dump_noted(dump, "entries", id) || record_text(*record, AWS_SERVICE))
            continue;
        struct item entry;
        sequel_begin(&entry, dump, *record, AWS_PREFIX_ENTRY, NULL);
        aws_put(&entry.draft, AWS_PARENT, id, NO_SPAN);
        aws_put_unknown(&entry.draft, AWS_CIDR,
                        arena_printf(dump->arena,
                                     "the dump lacks the output of `aws ec2 "
                                     "get-managed-prefix-list-entries --prefix-list-id %s`; add it",
                                     id),
                        (*record)->at);
        aws_end(&entry.draft);
    }
}

/* Its field holds an ARN, of a VPC or a subnet. */
static void put_exclusion(struct item *exclusion)
{
    const char *arn = text_at(exclusion->node, "ResourceArn") ?: "";
    const char *state = text_at(exclusion->node, "State") ?: "";
    aws_put(&exclusion->draft, AWS_SUBJECT, strrchr(arn, '/') ? strrchr(arn, '/') + 1 : arn,
            exclusion->draft.at);
    if (g_str_has_prefix(state, "delete") || g_str_has_prefix(state, "disable") ||
        strcmp(state, "create-failed") == 0)
        aws_put(&exclusion->draft, AWS_STATE, "deleted", NO_SPAN);
}

static void put_block_options(struct dump *dump, const struct page *page, const struct node *node)
{
    bool is_mixed = page->site->whole->has_many_regions;
    if (is_mixed && field_says(node, "InternetGatewayBlockMode", "off"))
        return;
    /* It names its own account and Region, whatever else its folder holds. */
    struct aws_scope *scope = arena_copy(dump->arena, page->site->scope, sizeof *scope);
    scope->region = aws_intern(dump->model, text_at(node, "AwsRegion")) ?: scope->region;
    scope->account = aws_intern(dump->model, text_at(node, "AwsAccountId")) ?: scope->account;
    struct item options = {dump, page, node};
    aws_begin(&options.draft, dump->model,
              aws_resource_new(dump->model, scope, "Block Public Access",
                               "AWS::EC2::VPCBlockPublicAccessOptions", node->at),
              AWS_PUBLIC_ACCESS, node->at);
    if (is_mixed)
        aws_put_unknown(&options.draft, AWS_MODE,
                        "which VPCs Block Public Access applies to is not known; put each account "
                        "and Region in a folder of its own",
                        node->at);
    else
        put_field(&options, "InternetGatewayBlockMode", AWS_MODE);
    aws_end(&options.draft);
}

const struct listing vpc_listings[] = {
    {"Vpcs", "VpcId", "AWS::EC2::VPC", AWS_VPC,
     FIELDS({"CidrBlock", AWS_CIDR}, {"IsDefault", AWS_IS_DEFAULT},
            {"BlockPublicAccessStates.InternetGatewayBlockMode", AWS_MODE}),
     put_vpc},
    {"Subnets", "SubnetId", "AWS::EC2::Subnet", AWS_SUBNET,
     FIELDS({"SubnetArn", AWS_ID}, {"VpcId", AWS_IN_VPC}, {"CidrBlock", AWS_CIDR},
            {"AvailabilityZone", AWS_ZONE}, {"AvailabilityZoneId", AWS_ZONE_ID},
            {"MapPublicIpOnLaunch", AWS_PUBLIC}, {"AssignIpv6AddressOnCreation", AWS_ASSIGNS_IPV6}),
     put_subnet},
    {"RouteTables", "RouteTableId", "AWS::EC2::RouteTable", AWS_ROUTE_TABLE,
     FIELDS({"VpcId", AWS_IN_VPC}), put_route_table},
    {"NetworkAcls", "NetworkAclId", "AWS::EC2::NetworkAcl", AWS_ACL,
     FIELDS({"VpcId", AWS_IN_VPC}, {"IsDefault", AWS_IS_DEFAULT}), put_acl},
    {"SecurityGroups", "GroupId", "AWS::EC2::SecurityGroup", AWS_GROUP,
     FIELDS({"VpcId", AWS_IN_VPC}, {"GroupName", AWS_NAME}), put_group},
    {"PrefixLists", "PrefixListId", "AWS::EC2::PrefixList", AWS_PREFIX_LIST,
     FIELDS({"PrefixListArn", AWS_ID}, {"PrefixListName", AWS_NAME}), put_prefix_list, FIRST_ROUND},
    {"Entries", "Cidr", .round = SECOND_ROUND, .read_page = put_prefix_entries},
    {"VpcBlockPublicAccessOptions", "InternetGatewayBlockMode", .round = FIRST_ROUND,
     .read_item = put_block_options},
    {"VpcBlockPublicAccessExclusions", "ExclusionId", "AWS::EC2::VPCBlockPublicAccessExclusion",
     AWS_PUBLIC_ACCESS, FIELDS({"InternetGatewayExclusionMode", AWS_MODE}), put_exclusion},
    {0},
};
