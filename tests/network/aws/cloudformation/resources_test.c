/* What each resource type becomes in the model, where its table alone does not say. */
#include "support/test.h"

#include "network/aws/cloudformation/making.h"
#include "network/aws/cloudformation/schema.h"
#include "network/aws/records.h"

#include <string.h>

static const char frame[] =
    "Transform: AWS::Serverless-2016-10-31\n"
    "Parameters: {Unset: {Type: String}}\n"
    "Conditions: {Open: !Equals [!Ref Unset, a]}\n"
    "Globals: {Function: {VpcConfig: {SubnetIds: [!Ref Net], SecurityGroupIds: [sg-all]}}}\n"
    "Resources:\n"
    "  Vpc: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}\n"
    "  Six: {Type: AWS::EC2::VPCCidrBlock,\n"
    "        Properties: {VpcId: !Ref Vpc, AmazonProvidedIpv6CidrBlock: true}}\n"
    "  Net: {Type: AWS::EC2::Subnet,\n"
    "        Properties: {VpcId: !Ref Vpc, CidrBlock: 10.0.0.0/24, AvailabilityZone: eu-west-1a}}\n"
    "  Web: {Type: AWS::EC2::SecurityGroup, Properties: {GroupName: web}}\n"
    "  Ip: {Type: AWS::EC2::EIP}\n"
    "  Eks: {Type: AWS::EKS::Cluster, Properties: {Name: kube}}\n"
    "  One: {Type: AWS::NetworkFirewall::Firewall,\n"
    "        Properties: {FirewallPolicyArn: p, SubnetMappings: [{SubnetId: a}]}}\n"
    "  Two: {Type: AWS::NetworkFirewall::Firewall,\n"
    "        Properties: {FirewallPolicyArn: p, SubnetMappings: [{SubnetId: a}, {SubnetId: b}]}}\n"
    "  Launch: {Type: AWS::EC2::LaunchTemplate, Properties: {LaunchTemplateData: {\n"
    "    TagSpecifications: [{ResourceType: instance, Tags: [{Key: a, Value: b}, {Key: c}]}]}}}\n"
    "  X: {Type: '%s', Properties: {%s}}\n";

struct example {
    const char *type, *properties;
    const char *expected; /* in X's records, or in the errors; NULL if it has none */
};

static void check_examples(struct diags *diags, const struct example *examples, size_t count)
{
    for (const struct example *example = examples; example < examples + count; example++) {
        const char *text = arena_printf(diags->arena, frame, example->type, example->properties);
        const char *all = records_read(reading_new(diags), FILES("t.yaml", text));
        const char *own = diags->error_count ? all : strstr(all, "\nX ");
        if (example->expected ? !own || !strstr(own, example->expected) : own != NULL)
            fail_msg("%s {%s} gives %s", example->type, example->properties, own);
    }
}

static void networks_and_rules(void **state)
{
    static const struct example examples[] = {
        {"AWS::EC2::SecurityGroup", "", "open_egress=true"},
        {"AWS::EC2::SecurityGroup",
         "SecurityGroupEgress: [!If [Open, {IpProtocol: -1, CidrIp: !Sub '${Ip}/32'}, "
         "!Ref AWS::NoValue]]",
         "egress=true protocol=-1 cidr=@public<Ip>/32 [maybe: the condition Open"},
        {"AWS::EC2::SecurityGroupIngress",
         "GroupName: web, IpProtocol: icmp, SourceSecurityGroupId: !GetAtt "
         "Vpc.DefaultSecurityGroup",
         "protocol=1 peer=Vpc#default-group parent=Web"},
        {"AWS::EC2::Subnet",
         "VpcId: !Ref Vpc, Ipv6Native: true, AvailabilityZone: !Select [0, !GetAZs ''], "
         "Ipv6CidrBlock: !Select [1, !Cidr [!Select [0, !GetAtt Vpc.Ipv6CidrBlocks], 2, 64]]",
         "zone=eu-west-1a cidr=3ffe:"},
        {"AWS::EC2::VPC", "Ipv4IpamPoolId: pool", "cidr?(a pool gives X its block"},
        {"AWS::EC2::InternetGateway", "Tags: [{Key: env, Value: !Ref Unset}]", "tag?(env=)"},
        {"AWS::EC2::InternetGateway", "Tags: [{Key: !Ref Unset, Value: a}]", "tag?(a tag's key"},
        {"AWS::EC2::Route",
         "RouteTableId: t, DestinationCidrBlock: 0.0.0.0/0, GatewayId: !If [Open, a, b]",
         "...) target|a target|b\n"},
        {"AWS::EC2::VPCEndpoint", "VpcId: v, ServiceName: !Sub 'com.amazonaws.${AWS::Region}.s3'",
         "service=com.amazonaws.${AWS::Region}.s3 type=gateway"},
        {"AWS::EC2::VPCEndpoint",
         "VpcId: v, ServiceName: !Sub 'com.amazonaws.vpce.${AWS::Region}.${Web}'", "service=Web"},
        {"AWS::EC2::VPCPeeringConnection", "VpcId: a, PeerVpcId: b, PeerRegion: !Ref AWS::Region",
         "peer=b\n"},
        {"AWS::EC2::VPCPeeringConnection", "VpcId: a, PeerVpcId: b, PeerRegion: us-east-1",
         "peer_region=us-east-1 region?("},
    };
    check_examples(*state, examples, G_N_ELEMENTS(examples));
}

static void hosts(void **state)
{
    static const struct example examples[] = {
        {"AWS::EC2::Instance", "SecurityGroups: [web]", "in_group=Web"},
        {"AWS::EC2::Instance",
         "SourceDestCheck: false, NetworkInterfaces: [{DeviceIndex: 0, PrivateIpAddresses: ["
         "{PrivateIpAddress: 10.0.0.9, Primary: false}, {PrivateIpAddress: 10.0.0.8, Primary: "
         "true}]}, {DeviceIndex: 1, NetworkInterfaceId: eni-1}]",
         "number=0 address=10.0.0.8 address=10.0.0.9 public=false checks_addresses=false\n"
         "X attachment: parent=X subject=eni-1 number=1"},
        {"AWS::EC2::LaunchTemplate",
         "LaunchTemplateData: {NetworkInterfaces: [{Groups: [g], AssociatePublicIpAddress: true}]}",
         "in_group=g public=true"},
        {"AWS::AutoScaling::AutoScalingGroup", "TargetGroupARNs: [a, b]",
         "registration: parent=a parent=b target=X"},
        {"AWS::ECS::Service", "NetworkConfiguration: {AwsvpcConfiguration: {Subnets: [s]}}",
         "type=ecs in_subnet=s public=false"},
        {"AWS::ECS::Service", "", "X unmodelled:"},
        {"AWS::EC2::Instance",
         "LaunchTemplate: {LaunchTemplateId: !Ref Launch}, Tags: [{Key: c, Value: own}]",
         "tag=c=own tag=a=b type=instance from_template=Launch"},
        {"AWS::EKS::Nodegroup", "ClusterName: kube, Subnets: [s]", "in_group=Eks#default-group"},
        {"AWS::EKS::Nodegroup", "ClusterName: kube, RemoteAccess: {Ec2SshKey: k}",
         "from_port=22 to_port=22 cidr=0.0.0.0/0"},
        {"AWS::Lambda::Function", "", "type=lambda mode=outside"},
        {"AWS::Serverless::Function", "VpcConfig: {SecurityGroupIds: [own]}",
         "in_group=own public=false in_subnet=Net in_group=sg-all"},
        {"AWS::RDS::DBInstance", "Engine: mysql", "from_port=3306 public=true"},
        {"AWS::RDS::DBInstance", "NetworkType: !Ref Unset", "assigns_ipv6$("},
        {"AWS::RDS::DBInstance", "DBClusterIdentifier: c", "from_template=c"},
        {"AWS::ElastiCache::ReplicationGroup", "", "from_port=6379"},
        {"AWS::OpenSearchService::Domain", "", "mode=outside cidr=0.0.0.0/0"},
    };
    check_examples(*state, examples, G_N_ELEMENTS(examples));
}

static void balancers_and_firewalls(void **state)
{
    static const struct example examples[] = {
        {"AWS::ElasticLoadBalancingV2::LoadBalancer",
         "IpAddressType: dualstack, LoadBalancerAttributes: [{Key: other, Value: x}, {Key: "
         "load_balancing.cross_zone.enabled, Value: true}]",
         "type=application assigns_ipv6=true public=true cross_zone=true"},
        {"AWS::ElasticLoadBalancingV2::Listener",
         "LoadBalancerArn: b, DefaultActions: [{ForwardConfig: {TargetGroups: [{TargetGroupArn: "
         "one}, {TargetGroupArn: two}]}}]",
         "target=one target=two"},
        {"AWS::ElasticLoadBalancingV2::ListenerRule",
         "Priority: 5, Conditions: [{Field: source-ip, SourceIpConfig: {Values: [10.0.0.0/8]}}]",
         "number=5 cidr=10.0.0.0/8"},
        {"AWS::EC2::Route",
         "RouteTableId: t, DestinationCidrBlock: 0.0.0.0/0, "
         "VpcEndpointId: !Select [1, !Split [':', !Select [0, !GetAtt One.EndpointIds]]]",
         "target=One#endpoint-1\n"},
        {"AWS::EC2::Route",
         "RouteTableId: t, DestinationCidrBlock: 0.0.0.0/0, "
         "VpcEndpointId: !Select [1, !Split [':', !Select [0, !GetAtt Two.EndpointIds]]]",
         "target=Two#endpoint-1\n"},
        {"AWS::NetworkFirewall::RuleGroup",
         "RuleGroup: {RuleVariables: {IPSets: {NET: {Definition: [10.0.0.0/8]}}}, RulesSource: "
         "{StatefulRules: [{Action: DROP, Header: {Protocol: TCP, Source: $NET}, RuleOptions: "
         "[{Keyword: sid, "
         "Settings: [1]}]}]}}",
         "action=drop protocol_name=tcp stateful=true source=$NET option=sid:1\nX rule_group: id=X "
         "name=t/X "
         "variable=NET=10.0.0.0/8"},
        {"AWS::NetworkFirewall::RuleGroup",
         "RuleGroup: {RulesSource: {StatelessRulesAndCustomActions: {StatelessRules: [{"
         "RuleDefinition: {MatchAttributes: {DestinationPorts: [{FromPort: 1, ToPort: 2}]}}}]}}}",
         "destination_ports=1:2"},
        {"AWS::EC2::NetworkInsightsPath",
         "Source: !Sub 'arn:aws:ec2:${AWS::Region}:1:vpc/${Vpc}', Protocol: tcp, FilterAtSource: "
         "{DestinationPortRange: {FromPort: 80, ToPort: 90}}",
         "source=Vpc protocol=6 option=source dst_port=80-90"},
    };
    check_examples(*state, examples, G_N_ELEMENTS(examples));
}

static void types_without_a_table(void **state)
{
    static const struct example examples[] = {
        {"AWS::S3::Bucket", "", NULL},
        {"AWS::EC2::Volume", "", NULL},
        {"Custom::Thing", "SubnetId: !Ref Net", NULL},
        {"AWS::CodeBuild::Project", "VpcConfig: {Subnets: [!Ref Net], SecurityGroupIds: [g]}",
         "type=codebuild in_subnet=Net in_group=g public=false"},
        {"AWS::EMR::Cluster", "Instances: {Ec2SubnetId: s}", "in_group?(X does not state"},
        {"AWS::EC2::ClientVpnEndpoint", "", "X unmodelled:"},
        {"Acme::Net::Thing::MODULE", "Groups: [!Ref Web, sg-0123abcd, other]",
         "subject=Web subject=sg-0123abcd\n"},
    };
    check_examples(*state, examples, G_N_ELEMENTS(examples));
}

static void mistakes(void **state)
{
    static const struct example examples[] = {
        {"AWS::EC2::SecurityGrup", "", "did you mean 'AWS::EC2::SecurityGroup'?"},
        {"AWS::Ec2::Route", "", "did you mean 'AWS::EC2::Route'?"},
        {"AWS::EC3::Route", "", "did you mean 'AWS::EC2::Route'?"},
        {"AWS:EC2::Route", "", "did you mean 'AWS::EC2::Route'?"},
        {"AWS::EC2::SecurityGroup", "SecurityGroupIngres: []",
         "t.yaml:20:53: error: unknown property 'SecurityGroupIngres'; did you mean "
         "'SecurityGroupIngress'?"},
        {"AWS::EC2::SecurityGroup", "SecurityGroupIngress: [{IpProtocol: -1, CidrIP: x}]",
         "did you mean 'CidrIp'?"},
        {"AWS::EC2::SecurityGroup", "SecurityGroupIngress: [{IpProtocol: -1}]", "needs CidrIp"},
        {"AWS::EC2::SecurityGroup", "SecurityGroupIngress: [{IpProtocol: tcp, CidrIp: 1.0.0.0/8}]",
         "needs FromPort and ToPort"},
        {"AWS::EC2::SecurityGroup", "SecurityGroupIngress: [{IpProtocol: -1, CidrIp: 1.0.0/33}]",
         "is not a CIDR block"},
        {"AWS::EC2::Route", "RouteTableId: t, GatewayId: g", "exactly one destination"},
        {"AWS::EC2::RouteTable", "", "VpcId is missing"},
        {"AWS::RDS::DBInstance", "VpcSecurityGroupIds: [g]", "did you mean 'VPCSecurityGroups'?"},
        {"AWS::ECS::Service", "NetworkConfiguration: {AwsvpcConfiguration: {AssignPublicIP: x}}",
         "did you mean 'AssignPublicIp'?"},
        {"AWS::EC2::Instance", "SomethingFromNextYear: 1", "type=instance"},
    };
    check_examples(*state, examples, G_N_ELEMENTS(examples));
}

static void every_property_that_is_read_is_one_that_cloudformation_has(void **state)
{
    const struct resource_type *tables[] = {vpc_types,      gateway_types,  host_types,
                                            balancer_types, firewall_types, question_types};
    struct diags *diags = *state;
    for (size_t i = 1; i < shape_count; i++)
        assert_true(strcmp(shapes[i - 1].type, shapes[i].type) <= 0);
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const struct resource_type *type = tables[i]; type->name; type++)
            for (const struct property *read = type->properties; read && read->path; read++) {
                g_auto(GStrv) keys = g_strsplit_set(read->path, ".[]", -1);
                GString *names = g_string_new(NULL);
                for (const struct shape *shape = shapes; shape < shapes + shape_count; shape++)
                    if (strcmp(shape->type, type->name + strlen("AWS::")) == 0)
                        g_string_append_printf(names, " %s ", shape->names);
                g_strdelimit(names->str, "*!=", ' ');
                for (char **key = keys; *key; key++)
                    if (**key)
                        assert_contains(names->str, arena_printf(diags->arena, " %s ", *key));
                g_string_free(names, true);
            }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_diags(networks_and_rules),
        test_with_diags(hosts),
        test_with_diags(balancers_and_firewalls),
        test_with_diags(types_without_a_table),
        test_with_diags(mistakes),
        test_with_diags(every_property_that_is_read_is_one_that_cloudformation_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
