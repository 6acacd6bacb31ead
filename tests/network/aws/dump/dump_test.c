#include "support/test.h"

#include "network/aws/records.h"

#include <glib.h>
#include <string.h>

/* The files are YAML only because that is shorter here. */

static const char groups[] = "TargetGroups:\n"
                             "- {TargetGroupArn: 'arn:g/web/1a', TargetGroupName: web,\n"
                             "   LoadBalancerArns: ['arn:loadbalancer/app/b/1']}\n"
                             "- {TargetGroupArn: 'arn:g/web-2/2b', TargetGroupName: web-2,\n"
                             "   LoadBalancerArns: ['arn:loadbalancer/app/b/1']}\n";
static const char health[] = "TargetHealthDescriptions: [{Target: {Id: i-1, Port: 80}}]";
static const char balancer[] = "LoadBalancers: [{LoadBalancerArn: 'arn:loadbalancer/app/b/1'}]";

static const char *read_files(void **state, const char *const *files)
{
    return records_read(reading_new(*state), files);
}

static void an_owner_comes_from_a_key_or_a_name_and_is_never_guessed(void **state)
{
    assert_contains(read_files(state, FILES("health-web-2.json", health, "g", groups)),
                    "registration: parent=arn:g/web-2/2b target=i-1 from_port=80\n"
                    "arn:g/web-2/2b attachment: parent=arn:g/web-2/2b\n");
    assert_contains(read_files(state, FILES("arn%3Ag%2Fweb%2F1a", health, "g", groups)),
                    "registration: parent=arn:g/web/1a ");
    const char wrapped[] = "LoadBalancerTargetHealth:\n"
                           "- TargetGroupArn: 'arn:g/web-2/2b'\n"
                           "  TargetHealthDescriptions: [{Target: {Id: i-1}}]";
    assert_contains(read_files(state, FILES("g", groups, "web.json", wrapped)),
                    "registration: parent=arn:g/web-2/2b ");
    const char *records = read_files(state, FILES("g", groups, "health.json", health));
    assert_contains(records, "name) parent|arn:g/web/1a parent|arn:g/web-2/2b target=i-1");
    assert_null(strstr(records, "attachment"));
}

static void calls_that_are_missing_for_one_owner_leave_doubts(void **state)
{
    const char listener[] = "Listeners: [{ListenerArn: 'arn:listener/app/b/1/2', Port: 80,\n"
                            "  LoadBalancerArn: 'arn:loadbalancer/app/b/1',\n"
                            "  DefaultActions: [{TargetGroupArn: 'arn:g/web/1a'}]}]";
    assert_contains(read_files(state, FILES("b", balancer)),
                    "from_port?(the dump lacks the output of `aws elbv2 describe-listeners`");
    assert_contains(read_files(state, FILES("b", balancer, "l", listener, "g", groups)),
                    "target=arn:g/web-2/2b [maybe: the dump lacks the output of `aws elbv2 "
                    "describe-rules`");
    assert_null(
        strstr(read_files(state, FILES("b", balancer, "l", listener, "g", groups, "r",
                                       "Rules: [{RuleArn: 'arn:listener-rule/app/b/1/2/3'}]")),
               "maybe"));
    assert_contains(read_files(state, FILES("p", "PrefixLists: [{PrefixListId: pl-1}]")),
                    "cidr?(the dump lacks");
}

static void a_subnet_that_no_acl_lists_has_an_unknown_one(void **state)
{
    const char subnets[] = "Subnets: [{SubnetId: a, VpcId: v}, {SubnetId: b, VpcId: v}]";
    const char acls[] = "NetworkAcls: [{NetworkAclId: n, VpcId: v, IsDefault: true, Entries: [], "
                        "Associations: [{SubnetId: a}]}]";
    const char *records = read_files(state, FILES("s", subnets, "n", acls));
    assert_contains(records, "subject=b table?(no network ACL in the dump lists b");
    assert_null(strstr(records, "subject=a table?"));
}

static void a_balancer_that_only_its_interface_shows_could_lead_anywhere(void **state)
{
    const char interface[] =
        "NetworkInterfaces: [{NetworkInterfaceId: e, SubnetId: s, Groups: [],\n"
        "                     Description: ELB app/b/1}]";
    const char *records = read_files(state, FILES("e", interface));
    assert_contains(records, "balancer: id=app/b/1 type=application mode?(the dump lacks");
    assert_contains(records, "listener: parent=app/b/1 protocol_name?");
    assert_null(strstr(read_files(state, FILES("e", interface, "b", balancer)), "id=app/b/1"));
}

static void a_transit_table_is_whole_only_with_what_is_propagated(void **state)
{
    const char tables[] = "TransitGatewayRouteTables: [{TransitGatewayRouteTableId: t}]";
    const char statics[] =
        "TransitGatewayStaticRoutes: [{TransitGatewayRouteTableId: t, Routes: []}]";
    const char spread[] =
        "TransitGatewayPropagations:\n"
        "- {TransitGatewayRouteTableId: t, TransitGatewayRouteTablePropagations: []}";
    const char listed[] = "attachment: parent=t\n";
    assert_null(strstr(read_files(state, FILES("t", tables, "s", statics)), listed));
    assert_contains(read_files(state, FILES("t", tables, "s", statics, "p", spread)), listed);
    assert_contains(read_files(state, FILES("t", tables, "r", "Routes: []")), listed);
    assert_null(strstr(
        read_files(state, FILES("t", tables, "r", "{Routes: [], AdditionalRoutesAvailable: true}")),
        listed));
}

static void pages_add_up_and_the_last_must_be_there(void **state)
{
    const char first[] = "{\"Vpcs\": [{\"VpcId\": \"a\"}], \"NextToken\": \"x\"}";
    const char last[] = "{\"Vpcs\": [{\"VpcId\": \"b\"}], \"NextToken\": null}";
    const char both[] = "a vpc: id=a\nb vpc: id=b\n";
    struct diags *diags = *state;
    assert_string_equal(read_files(state, FILES("1", first, "2", last)), both);
    assert_string_equal(
        read_files(state, FILES("1", arena_printf(diags->arena, "%s\n%s", first, last))), both);
    assert_string_equal(
        read_files(state, FILES("1", arena_printf(diags->arena, "[%s, %s]", first, last))), both);
    assert_contains(read_files(state, FILES("1", first)), "1:1:28: error: more pages follow");
    assert_contains(read_files(state, FILES("us-east-1/v", first, "eu-west-1/v", last)),
                    "more pages follow");
}

static void one_resource_may_come_twice_only_if_it_is_the_same(void **state)
{
    const char group[] = "SecurityGroups: [{GroupId: g, IpPermissionsEgress: null, IpPermissions: "
                         "[{IpProtocol: %s}, {IpProtocol: %s}]}]";
    struct diags *diags = *state;
    const char *one = arena_printf(diags->arena, group, "tcp", "udp");
    assert_non_null(model_read(reading_new(diags),
                               FILES("a", one, "b", arena_printf(diags->arena, group, "17", "6"))));
    assert_contains(
        read_files(state, FILES("a", one, "b", arena_printf(diags->arena, group, "tcp", "-1"))),
        "g is described twice, and differently");
}

static void trimmed_output_is_refused_and_other_files_are_left_alone(void **state)
{
    assert_contains(read_files(state, FILES("a", "SecurityGroups: [{GroupId: g}]")),
                    "a:1:18: error: g has no IpPermissions");
    assert_contains(read_files(state, FILES("a", "Vpcs: [{VpcId: v}, {CidrBlock: 10.0.0.0/8}]")),
                    "has no VpcId");
    assert_contains(read_files(state, FILES("a", "Vpcs: [{VpcId: v, CidrBlock: {a: b}}]")),
                    "would print text");
    assert_contains(read_files(state, FILES("a", "SecurityGroups: [{GroupId: g, IpPermissions: "
                                                 "[{IpProtocol: tcp, ToPort: 22}]}]")),
                    "has no FromPort");
    assert_string_equal(read_files(state, FILES("a", "{Subnets: [a, b], Rules: [{Name: x}]}")), "");
}

static void an_interface_is_read_once_with_its_tags_and_addresses(void **state)
{
    const char fields[] =
        "NetworkInterfaceId: e, SubnetId: s, Groups: [{GroupId: g}], "
        "PrivateIpAddress: 10.0.0.4, PrivateIpAddresses: [{PrivateIpAddress: "
        "10.0.0.4}, {PrivateIpAddress: 10.0.0.5, Association: {PublicIp: 3.0.0.1}}]";
    struct diags *diags = *state;
    const char *instances =
        arena_printf(diags->arena,
                     "Reservations: [{Instances: [{InstanceId: i, NetworkInterfaces: [{%s}]},\n"
                     "  {InstanceId: gone, State: {Name: terminated}}]}]",
                     fields);
    const char *interfaces = arena_printf(
        diags->arena,
        "NetworkInterfaces: [{%s, Attachment: {InstanceId: i}, TagSet: [{Key: a, Value: b}]}]",
        fields);
    const char *orders[] = {read_files(state, FILES("1", instances, "2", interfaces)),
                            read_files(state, FILES("2", interfaces, "1", instances))};
    for (size_t i = 0; i < 2; i++) {
        assert_contains(orders[i], "parent=e public_address=3.0.0.1 address=10.0.0.5\n");
        assert_contains(orders[i],
                        "in_subnet=s address=10.0.0.4 address=10.0.0.5 in_group=g parent=i");
        assert_contains(orders[i], "tag=a=b");
        assert_ptr_equal(strstr(orders[i], "in_subnet"), g_strrstr(orders[i], "in_subnet"));
        assert_null(strstr(orders[i], "gone"));
    }
}

static void what_is_gone_is_left_out(void **state)
{
    assert_string_equal(
        read_files(
            state,
            FILES(
                "a",
                "Vpcs:\n"
                "- VpcId: v\n"
                "  CidrBlock: 10.0.0.0/16\n"
                "  CidrBlockAssociationSet:\n"
                "  - {CidrBlock: 10.0.0.0/16, CidrBlockState: {State: associated}}\n"
                "  - {CidrBlock: 10.1.0.0/16, CidrBlockState: {State: disassociated}}\n"
                "  - {CidrBlock: 10.2.0.0/16, CidrBlockState: {State: associated}}\n"
                "VpnGateways: [{VpnGatewayId: g, VpcAttachments: [{VpcId: v, State: detached}]}]\n"
                "VpnConnections: [{VpnConnectionId: c, State: deleted, Routes: [{}]}]")),
        "v vpc: id=v cidr=10.0.0.0/16 cidr=10.2.0.0/16\ng vpn_gateway: id=g\n");
}

static void fields_go_under_their_keys(void **state)
{
    static const struct {
        const char *output, *records;
    } examples[] = {
        {"SecurityGroups: [{GroupId: g, GroupName: default, IpPermissions: [{IpProtocol: tcp, "
         "FromPort: 1, ToPort: 2, UserIdGroupPairs: [{GroupId: p}]}], IpPermissionsEgress: "
         "[{IpProtocol: -1, Ipv6Ranges: [{CidrIpv6: '::/0'}], PrefixListIds: [{PrefixListId: "
         "l}]}]}]",
         "egress=false protocol=6 from_port=1 to_port=2 peer=p\ng group_rule: parent=g egress=true "
         "protocol=-1 cidr=::/0 list=l\ng group: id=g name=default is_default=true"},
        {"NetworkAcls: [{NetworkAclId: n, Associations: [], Entries: [{RuleNumber: 5, Egress: "
         "true, RuleAction: deny, Protocol: 1, CidrBlock: 0.0.0.0/0, IcmpTypeCode: {Type: 8, Code: "
         "0}}]}]",
         "number=5 egress=true action=deny protocol=1 cidr=0.0.0.0/0 icmp_type=8 icmp_code=0"},
        {"NetworkInterfaces: [{NetworkInterfaceId: e, SubnetId: s, Groups: [], SourceDestCheck: "
         "false, Ipv6Addresses: [{Ipv6Address: '2001:db8::4'}], Attachment: {InstanceId: i, "
         "DeviceIndex: 1}}]",
         "address=2001:db8::4 checks_addresses=false parent=i number=1"},
        {"TransitGatewayAttachments: [{TransitGatewayAttachmentId: a, ResourceType: vpc, "
         "ResourceId: v, Association: {TransitGatewayRouteTableId: t}}]",
         "subject=a table=t\na transit_attachment: id=a default_association=false "
         "default_propagation=false in_vpc=v type=vpc in_subnet?(the dump lacks"},
        {"{TransitGatewayRouteTableId: t, Routes: [{Type: static, DestinationCidrBlock: 0.0.0.0/0, "
         "State: blackhole}, {Type: propagated, PrefixListId: l, TransitGatewayAttachments: "
         "[{TransitGatewayAttachmentId: a}]}]}",
         "cidr=0.0.0.0/0 blackhole=true\nt route: parent=t list=l target=a propagated=true"},
        {"VpcPeeringConnections: [{VpcPeeringConnectionId: p, Status: {Code: pending-acceptance}, "
         "RequesterVpcInfo: {VpcId: a, Region: x}, AccepterVpcInfo: {VpcId: b, Region: y}}]",
         "state=pending-acceptance in_vpc=a peer=b region=x peer_region=y"},
        {"VpcBlockPublicAccessExclusions: [{ExclusionId: x, ResourceArn: 'arn:subnet/s', "
         "InternetGatewayExclusionMode: allow-egress}]",
         "mode=allow-egress subject=s"},
        {"VpcBlockPublicAccessOptions: {InternetGatewayBlockMode: block-ingress}",
         "public_access: mode=block-ingress"},
        {"{TargetGroups: [{TargetGroupArn: g}], Attributes: [{Key: preserve_client_ip.enabled, "
         "Value: 'false'}]}",
         "target_group: id=g keeps_client=false"},
        {"DBInstances: [{DBInstanceArn: arn, DBInstanceIdentifier: db, AvailabilityZone: b, "
         "PubliclyAccessible: true, DBSubnetGroup: {Subnets: [{SubnetIdentifier: one, "
         "SubnetAvailabilityZone: {Name: a}}, {SubnetIdentifier: two, SubnetAvailabilityZone: "
         "{Name: b}}]}}]",
         "db host: id=arn type=rds public=true multi_zone=false in_subnet=two\n"},
        {"services: [{serviceArn: arn, serviceName: web, networkConfiguration: "
         "{awsvpcConfiguration: {subnets: [s], securityGroups: [g], assignPublicIp: ENABLED}}}]",
         "web host: id=arn in_group=g type=ecs public=true in_subnet=s"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++)
        assert_contains(read_files(state, FILES("a", examples[i].output)), examples[i].records);
}

static void routes_keep_their_kind(void **state)
{
    assert_contains(
        read_files(
            state,
            FILES("a",
                  "RouteTables:\n"
                  "- RouteTableId: t\n"
                  "  Associations: [{Main: true}]\n"
                  "  Routes:\n"
                  "  - {DestinationCidrBlock: 1.0.0.0/8, InstanceId: i, NetworkInterfaceId: e}\n"
                  "  - {DestinationPrefixListId: p, NatGatewayId: n, State: blackhole}\n"
                  "  - {DestinationIpv6CidrBlock: '::/0', GatewayId: g, Origin: "
                  "EnableVgwRoutePropagation}\n"
                  "  - {DestinationCidrBlock: 2.0.0.0/8, FutureGatewayId: f}\n")),
        "cidr=1.0.0.0/8 target=e\n"
        "t route: parent=t list=p target=n blackhole=true\n"
        "t route: parent=t cidr=::/0 target=g propagated=true\n"
        "t route: parent=t cidr=2.0.0.0/8 target?(a route's kind of target is not modelled)\n"
        "t route_table: id=t is_default=true\n");
}

static void a_firewall_has_its_endpoints_policy_and_rules(void **state)
{
    const char *records = read_files(
        state,
        FILES("e", "VpcEndpoints: [{VpcEndpointId: e, VpcEndpointType: GatewayLoadBalancer}]", "f",
              "Firewall: {FirewallArn: f, VpcId: v, FirewallPolicyArn: p}\n"
              "FirewallStatus: {SyncStates: {z: {Attachment: {SubnetId: s, EndpointId: e}}}}",
              "p",
              "FirewallPolicyResponse: {FirewallPolicyArn: p}\n"
              "FirewallPolicy: {StatefulRuleGroupReferences: [{ResourceArn: r}]}",
              "r",
              "RuleGroupResponse: {RuleGroupArn: r}\n"
              "RuleGroup: {RulesSource: {RulesString: 'drop ip any any -> any any (sid:1;)'}}"));
    assert_contains(records, "endpoint: id=e in_subnet=s type=firewall in_vpc=v parent=f");
    assert_contains(records, "rule_group_use: parent=p subject=r stateful=true");
    assert_contains(records, "rule_group: id=r rule_text=drop ip");
    assert_null(strstr(records, "gatewayloadbalancer"));
}

static void direct_connect_is_read_in_either_spelling(void **state)
{
    const char *records = read_files(
        state,
        FILES("a", "directConnectGatewayAssociations:\n"
                   "- {associationId: a, directConnectGatewayId: d, associatedGateway: {id: t}}\n"
                   "TransitGatewayAttachments:\n"
                   "- {TransitGatewayAttachmentId: x, TransitGatewayId: t, ResourceId: d,\n"
                   "   ResourceType: direct-connect-gateway}"));
    assert_contains(records, "type=direct-connect parent=t id=d/t");
    assert_contains(records, "peer=d/t type=direct-connect-gateway");
}

static void each_account_and_region_lists_its_own(void **state)
{
    struct aws_model *model = model_read(
        reading_new(*state), FILES("d/111111111111/eu-west-1/ec2/v", "Vpcs: [{VpcId: a}]",
                                   "d/111111111111/eu-west-1/more/n", "NetworkAcls: []",
                                   "d/us-east-1-v", "Vpcs: [{VpcId: b, OwnerId: '222222222222'}]",
                                   "d/ap-southeast-2-v", "{Vpcs: [{VpcId: c}], NetworkAcls: []}"));
    const struct aws_scope *a = model->records.items[0]->resource->scope;
    const struct aws_scope *b = model->records.items[1]->resource->scope;
    assert_string_equal(a->account, "111111111111");
    assert_string_equal(a->region, "eu-west-1");
    assert_int_equal(a->listed, 1U << AWS_VPC | 1U << AWS_ACL);
    assert_string_equal(b->account, "222222222222");
    assert_string_equal(b->region, "us-east-1");
    assert_int_equal(b->listed, 1U << AWS_VPC);
    assert_string_equal(model->records.items[2]->resource->scope->region, "ap-southeast-2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_diags(an_owner_comes_from_a_key_or_a_name_and_is_never_guessed),
        test_with_diags(calls_that_are_missing_for_one_owner_leave_doubts),
        test_with_diags(a_subnet_that_no_acl_lists_has_an_unknown_one),
        test_with_diags(a_balancer_that_only_its_interface_shows_could_lead_anywhere),
        test_with_diags(a_transit_table_is_whole_only_with_what_is_propagated),
        test_with_diags(pages_add_up_and_the_last_must_be_there),
        test_with_diags(one_resource_may_come_twice_only_if_it_is_the_same),
        test_with_diags(trimmed_output_is_refused_and_other_files_are_left_alone),
        test_with_diags(an_interface_is_read_once_with_its_tags_and_addresses),
        test_with_diags(what_is_gone_is_left_out),
        test_with_diags(fields_go_under_their_keys),
        test_with_diags(routes_keep_their_kind),
        test_with_diags(a_firewall_has_its_endpoints_policy_and_rules),
        test_with_diags(direct_connect_is_read_in_either_spelling),
        test_with_diags(each_account_and_region_lists_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
