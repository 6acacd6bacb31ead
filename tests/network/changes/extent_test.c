/* A diff leaves out the ends that it takes a change not to concern. Here that is held against
 * comparing all of them, on random estates of three VPCs that are joined in many ways. */
#include "support/test.h"

#include "network/changes/scenario.h"

#include <string.h>

/* In these, `$` is the VPC's number and `%` that of the next VPC. */
#define EC2(type, properties) "Type: AWS::EC2::" #type ", Properties: {" properties "}"
#define ELB(type, properties) \
    "Type: AWS::ElasticLoadBalancingV2::" #type ", Properties: {" properties "}"
#define ROUTE(table, block, target) \
    EC2(Route, "RouteTableId: !Ref " table ", DestinationCidrBlock: " block ", " target)
#define HUB_ROUTE(block, target) \
    EC2(TransitGatewayRoute,     \
        "TransitGatewayRouteTableId: !Ref HubTable, DestinationCidrBlock: " block ", " target)
#define ON_HUB(type)                                                                         \
    EC2(type, "TransitGatewayRouteTableId: !Ref HubTable, TransitGatewayAttachmentId: !Ref " \
              "Spoke$")
#define GROUP(block)                                                                               \
    EC2(SecurityGroup, "GroupDescription: g, VpcId: !Ref Vpc$, SecurityGroupIngress: [{IpProtocol" \
                       ": tcp, FromPort: 80, ToPort: 80, CidrIp: " block "}]")
#define HOST(subnet, rest) \
    EC2(Instance, "ImageId: ami-1, SecurityGroupIds: [!Ref Group$], SubnetId: !Ref " subnet rest)
#define TARGETS(address)                                                                     \
    ELB(TargetGroup, "VpcId: !Ref Vpc$, TargetType: ip, Protocol: HTTP, Port: 80, Targets: " \
                     "[{AvailabilityZone: all, Id: " address "}]")
#define BALANCER(scheme) \
    ELB(LoadBalancer, "Scheme: " scheme ", Subnets: [!Ref Front$], SecurityGroups: [!Ref Doors$]")
#define SPOKE(subnet)             \
    EC2(TransitGatewayAttachment, \
        "TransitGatewayId: !Ref Hub, VpcId: !Ref Vpc$, SubnetIds: [!Ref " subnet "]")
#define ENTRY(rest)                                                               \
    EC2(NetworkAclEntry, "NetworkAclId: !Ref Acl$, RuleNumber: 1, Protocol: -1, " \
                         "RuleAction: allow, " rest)
#define TO_HUB "TransitGatewayId: !Ref Hub"
#define ABSENT ""

enum { VARIANTS = 4, VPCS = 3 };

/* A variant that is left out is the first. */
static const struct slot {
    const char *name, *variants[VARIANTS];
} slots[] = {
    {"Vpc$", {EC2(VPC, "CidrBlock: 10.$.0.0/16")}},
    {"Front$", {EC2(Subnet, "VpcId: !Ref Vpc$, CidrBlock: 10.$.0.0/24, AvailabilityZone: a")}},
    {"Back$", {EC2(Subnet, "VpcId: !Ref Vpc$, CidrBlock: 10.$.1.0/24, AvailabilityZone: a")}},
    {"FrontTable$", {EC2(RouteTable, "VpcId: !Ref Vpc$")}},
    {"BackTable$", {EC2(RouteTable, "VpcId: !Ref Vpc$")}},
    {"Acl$", {EC2(NetworkAcl, "VpcId: !Ref Vpc$")}},
    {"Igw$", {"Type: AWS::EC2::InternetGateway"}},
    {"Ip$", {"Type: AWS::EC2::EIP"}},
    {"Peering$", {EC2(VPCPeeringConnection, "VpcId: !Ref Vpc$, PeerVpcId: !Ref Vpc%")}},
    {"FrontRouting$",
     {EC2(SubnetRouteTableAssociation, "SubnetId: !Ref Front$, RouteTableId: !Ref FrontTable$")}},
    {"BackRouting$",
     {EC2(SubnetRouteTableAssociation, "SubnetId: !Ref Back$, RouteTableId: !Ref BackTable$")}},
#define FIRST_VARIED 11
    {"Attached$",
     {EC2(VPCGatewayAttachment, "VpcId: !Ref Vpc$, InternetGatewayId: !Ref Igw$"), ABSENT}},
    {"Nat$",
     {EC2(NatGateway, "SubnetId: !Ref Front$, AllocationId: !GetAtt Ip$.AllocationId"),
      EC2(NatGateway, "SubnetId: !Ref Front$, ConnectivityType: private")}},
    {"Guarding$",
     {ABSENT, EC2(SubnetNetworkAclAssociation, "SubnetId: !Ref Front$, NetworkAclId: !Ref Acl$")}},
    {"In$", {ENTRY("CidrBlock: 0.0.0.0/0"), ENTRY("CidrBlock: 10.$.0.0/16")}},
    {"Out$", {ENTRY("Egress: true, CidrBlock: 0.0.0.0/0"), ABSENT}},
    {"FrontDefault$", {ROUTE("FrontTable$", "0.0.0.0/0", "GatewayId: !Ref Igw$"), ABSENT}},
    {"FrontInward$", {ROUTE("FrontTable$", "10.0.0.0/8", TO_HUB), ABSENT}},
    {"BackDefault$",
     {ROUTE("BackTable$", "0.0.0.0/0", TO_HUB),
      ROUTE("BackTable$", "0.0.0.0/0", "NatGatewayId: !Ref Nat$"),
      ROUTE("BackTable$", "0.0.0.0/0", "InstanceId: !Ref Box$")}},
    {"Beside$",
     {ABSENT, ROUTE("FrontTable$", "10.%.0.0/16", "VpcPeeringConnectionId: !Ref Peering$"),
      ROUTE("BackTable%", "10.$.0.0/17", "VpcPeeringConnectionId: !Ref Peering$")}},
    {"Spoke$", {SPOKE("Back$"), SPOKE("Front$")}},
    {"Associated$", {ON_HUB(TransitGatewayRouteTableAssociation), ABSENT}},
    {"Propagated$", {ON_HUB(TransitGatewayRouteTablePropagation), ABSENT}},
    {"Static$",
     {ABSENT, HUB_ROUTE("10.$.1.0/24", "Blackhole: true"),
      HUB_ROUTE("10.$.1.0/24", "TransitGatewayAttachmentId: !Ref Spoke%"),
      HUB_ROUTE("$1.0.0.0/8", "TransitGatewayAttachmentId: !Ref Spoke$")}},
    {"Group$", {GROUP("0.0.0.0/0"), GROUP("10.$.0.0/16")}},
    {"Doors$", {GROUP("0.0.0.0/0"), GROUP("10.%.0.0/16")}},
    {"App$", {HOST("Back$", ", PrivateIpAddress: 10.$.1.9")}},
    {"Box$",
     {HOST("Front$", ", PrivateIpAddress: 10.$.0.9"),
      HOST("Front$", ", PrivateIpAddress: 10.$.0.9, SourceDestCheck: false")}},
    {"BoxIp$", {ABSENT, EC2(EIP, "InstanceId: !Ref Box$")}},
    {"Balancer$", {BALANCER("internal"), BALANCER("internet-facing")}},
    {"Targets$", {TARGETS("10.$.1.9"), TARGETS("10.%.1.9"), TARGETS("10.$.0.9")}},
    {"Listener$",
     {ELB(Listener, "LoadBalancerArn: !Ref Balancer$, Port: 80, Protocol: HTTP, DefaultActions: "
                    "[{Type: forward, TargetGroupArn: !Ref Targets$}]"),
      ABSENT}},
};
enum { SLOTS = G_N_ELEMENTS(slots) };

struct update {
    uint8_t sides[2][VPCS][SLOTS];
    bool has_spare; /* it gains a prefix list, which nothing uses, but which has no bounds */
};

static void write_template(const struct scenario *scenario, unsigned state, GString *out)
{
    const struct update *self = scenario->data;
    g_string_append(
        out, "Resources:\n"
             "  Hub: {" EC2(TransitGateway,
                            "DefaultRouteTableAssociation: disable, "
                            "DefaultRouteTablePropagation: disable") "}\n"
                                                                     "  HubTable: {" EC2(
                                                                         TransitGatewayRouteTable,
                                                                         TO_HUB) "}\n");
    if (state && self->has_spare)
        g_string_append(out, "  Spare: {" EC2(PrefixList, "AddressFamily: IPv4") "}\n");
    for (unsigned vpc = 0; vpc < VPCS; vpc++) {
        for (unsigned i = 0; i < SLOTS; i++) {
            const char *text = slots[i].variants[self->sides[state][vpc][i]] ?: *slots[i].variants;
            g_autofree char *line = g_strdup_printf("  %s: {%s}\n", slots[i].name, text);
            g_strdelimit(line, "$", (char)('1' + vpc));
            g_strdelimit(line, "%", (char)('1' + (vpc + 1) % VPCS));
            g_string_append(out, *text ? line : "");
        }
    }
}

static void diff_leaves_out_only_what_stays_the_same(void **state)
{
    unsigned differing = 0;
    (void)state;
    for (unsigned seed = 0; seed < scenario_seeds(150); seed++) {
        struct rng rng = {seed};
        struct update self = {0};
        struct scenario scenario = {seed, 1, .write = write_template, .data = &self,
                                    .is_natural = true};
        for (unsigned vpc = 0; vpc < VPCS; vpc++)
            for (unsigned i = 0; i < SLOTS; i++)
                self.sides[0][vpc][i] = self.sides[1][vpc][i] =
                    (uint8_t)(rng_below(&rng, 2) * rng_below(&rng, VARIANTS));
        unsigned slot = FIRST_VARIED + seed % (SLOTS - FIRST_VARIED);
        self.sides[1][0][slot] = self.sides[0][0][slot] != 1;
        g_autofree char *bounded = scenario_rows(&scenario);
        self.has_spare = true;
        g_autofree char *whole = scenario_rows(&scenario);
        if (!g_str_equal(bounded, whole))
            fail_msg("seed %u, %s:\n%s\nand not\n%s", seed, slots[slot].name, bounded, whole);
        differing += *whole != 0;
    }
    assert_true(differing >= 50);
}

/* The second VPC reaches public addresses through the first, by a route that then goes. */
static void a_route_to_public_addresses_concerns_every_vpc(void **state)
{
    struct update self = {0};
    struct scenario scenario = {0, 1, .write = write_template, .data = &self, .is_natural = true};
    (void)state;
    for (unsigned i = 0; i < SLOTS; i++) {
        self.sides[0][0][i] = self.sides[1][0][i] = g_str_equal(slots[i].name, "BackDefault$");
        if (g_str_equal(slots[i].name, "Static$"))
            self.sides[0][0][i] = 3;
    }
    g_autofree char *rows = scenario_rows(&scenario);
    assert_non_null(strstr(rows, "Packets from App2 no longer reach internet."));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diff_leaves_out_only_what_stays_the_same),
        cmocka_unit_test(a_route_to_public_addresses_concerns_every_vpc),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
