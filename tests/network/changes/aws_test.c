/* Rollouts of random changes to a template, against trying every subset that CloudFormation allows.
 */
#include "support/test.h"

#include "network/changes/scenario.h"

#include <string.h>

static const char fixed[] =
    "Resources:\n"
    "  Vpc: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}\n"
    "  Igw: {Type: AWS::EC2::InternetGateway}\n"
    "  A: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.0.1.0/24, "
    "MapPublicIpOnLaunch: true}}\n"
    "  B: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.0.2.0/24}}\n"
    "  T0: {Type: AWS::EC2::RouteTable, Properties: {VpcId: !Ref Vpc}}\n"
    "  T1: {Type: AWS::EC2::RouteTable, Properties: {VpcId: !Ref Vpc}}\n"
    "  Acl: {Type: AWS::EC2::NetworkAcl, Properties: {VpcId: !Ref Vpc}}\n"
    "  Ip: {Type: AWS::EC2::EIP}\n"
    "  Nat: {Type: AWS::EC2::NatGateway, Properties: {SubnetId: !Ref A, AllocationId: !GetAtt "
    "Ip.AllocationId}}\n"
    "  G1: {Type: AWS::EC2::SecurityGroup, Properties: {GroupDescription: g, VpcId: !Ref Vpc}}\n";

#define ENTRY(number, rest) \
    "NetworkAclId: !Ref Acl, CidrBlock: 0.0.0.0/0, RuleNumber: " #number ", " rest
#define TCP(action, low, high) \
    "RuleAction: " #action ", Protocol: 6, PortRange: {From: " #low ", To: " #high "}"
#define ALL "RuleAction: allow, Protocol: -1"
#define ROUTE(table, block, target) \
    "RouteTableId: !Ref " #table ", DestinationCidrBlock: " block ", " target
#define HOST(subnet, groups) \
    "ImageId: ami-1, SubnetId: !Ref " #subnet ", SecurityGroupIds: [" groups "]"
#define INGRESS(port, peer) "IpProtocol: tcp, FromPort: " #port ", ToPort: " #port ", " peer
#define GROUP(rules) "GroupDescription: g, VpcId: !Ref Vpc, SecurityGroupIngress: [" rules "]"
#define ANYWHERE "CidrIp: 0.0.0.0/0"

/* Each variant is the resource's properties, or NULL for none. None of them replaces another. */
static const struct slot {
    const char *name, *type, *variants[3];
} slots[] = {
    {"G0",
     "SecurityGroup",
     {GROUP("{" INGRESS(22, ANYWHERE) "}"), GROUP("{" INGRESS(80, ANYWHERE) "}"),
      GROUP("{" INGRESS(22, ANYWHERE) "}, {" INGRESS(80, "SourceSecurityGroupId: !Ref G1") "}")}},
    {"Attached",
     "VPCGatewayAttachment",
     {"VpcId: !Ref Vpc, InternetGatewayId: !Ref Igw",
      "VpcId: !Ref Vpc, InternetGatewayId: !Ref Igw"}},
    {"TableA",
     "SubnetRouteTableAssociation",
     {"SubnetId: !Ref A, RouteTableId: !Ref T0", "SubnetId: !Ref A, RouteTableId: !Ref T1",
      "SubnetId: !Ref A, RouteTableId: !Ref T0"}},
    {"TableB",
     "SubnetRouteTableAssociation",
     {"SubnetId: !Ref B, RouteTableId: !Ref T0", "SubnetId: !Ref B, RouteTableId: !Ref T1"}},
    {"AclA",
     "SubnetNetworkAclAssociation",
     {"SubnetId: !Ref A, NetworkAclId: !Ref Acl", "SubnetId: !Ref A, NetworkAclId: !Ref Acl"}},
    {"Default0",
     "Route",
     {ROUTE(T0, "0.0.0.0/0", "GatewayId: !Ref Igw"),
      ROUTE(T0, "0.0.0.0/0", "GatewayId: !Ref Igw")}},
    {"Default1",
     "Route",
     {ROUTE(T1, "0.0.0.0/0", "GatewayId: !Ref Igw"),
      ROUTE(T1, "0.0.0.0/0", "NatGatewayId: !Ref Nat")}},
    {"Narrow1",
     "Route",
     {ROUTE(T1, "198.51.100.0/24", "GatewayId: !Ref Igw"),
      ROUTE(T1, "198.51.100.0/24", "NatGatewayId: !Ref Nat")}},
    {"In10", "NetworkAclEntry", {ENTRY(10, TCP(deny, 22, 22)), ENTRY(10, TCP(allow, 80, 80))}},
    {"In20", "NetworkAclEntry", {ENTRY(20, TCP(deny, 22, 80)), ENTRY(20, TCP(allow, 22, 65535))}},
    {"In30", "NetworkAclEntry", {ENTRY(30, ALL), ENTRY(30, TCP(allow, 80, 65535))}},
    {"Out",
     "NetworkAclEntry",
     {ENTRY(10, "Egress: true, " ALL), ENTRY(10, "Egress: true, " ALL),
      ENTRY(10, "Egress: true, " TCP(allow, 1024, 65535))}},
    {"Ssh1", "SecurityGroupIngress", {"GroupId: !Ref G1, " INGRESS(22, ANYWHERE)}},
    {"Web1",
     "SecurityGroupIngress",
     {"GroupId: !Ref G1, " INGRESS(80, ANYWHERE), "GroupId: !Ref G1, " INGRESS(80, ANYWHERE)}},
    {"Web", "Instance", {HOST(A, "!Ref G0"), HOST(A, "!Ref G1"), HOST(A, "!Ref G0, !Ref G1")}},
    {"Db", "Instance", {HOST(B, "!Ref G0"), HOST(B, "!Ref G1"), HOST(B, "!Ref G1")}},
    {"Extra", "Instance", {HOST(A, "!Ref G1"), HOST(A, "!Ref G0")}},
};
enum { SLOTS = G_N_ELEMENTS(slots) };

struct update {
    const char *sides[SLOTS][2];
    unsigned changes[SLOTS];
    const char *waits[SLOTS]; /* its DependsOn after the change */
    bool has_spare;           /* it gains a prefix list */
};

static void write_template(const struct scenario *scenario, unsigned state, GString *out)
{
    const struct update *self = scenario->data;
    g_string_append(out, fixed);
    g_string_append(out, state && self->has_spare ? "  Spare: {Type: AWS::EC2::PrefixList}\n" : "");
    for (unsigned i = 0; i < SLOTS; i++) {
        bool is_applied = state & self->changes[i];
        if (self->sides[i][is_applied])
            g_string_append_printf(
                out, "  %s: {Type: AWS::EC2::%s, DependsOn: [%s], Properties: {%s}}\n",
                slots[i].name, slots[i].type, is_applied && self->waits[i] ? self->waits[i] : "",
                self->sides[i][is_applied]);
    }
}

static void plan_update(struct update *self, struct scenario *scenario, struct rng *rng)
{
    unsigned forward = 0;
    const char *last = NULL;
    for (unsigned i = 0; i < SLOTS; i++) {
        const char **sides = self->sides[i];
        sides[0] = slots[i].variants[rng_below(rng, 3)];
        sides[1] = slots[i].variants[rng_below(rng, 3)];
        if (scenario->count == 7 || !g_strcmp0(sides[0], sides[1]) || !rng_below(rng, 4))
            continue;
        unsigned number = scenario->count++;
        g_strlcpy(scenario->names[number], slots[i].name, sizeof *scenario->names);
        self->changes[i] = 1U << number;
        if (!sides[1])
            continue;
        if (last && !rng_below(rng, 5)) {
            self->waits[i] = last;
            scenario->needs[number] = 1U << g_bit_nth_msf(forward, -1);
        }
        if (strstr(sides[1], "!Ref G0"))
            scenario->needs[number] |= self->changes[0];
        forward |= self->changes[i];
        last = slots[i].name;
    }
    for (unsigned i = 0; i < scenario->count; i++)
        if (!(forward >> i & 1))
            scenario->needs[i] = forward;
}

static void agrees_on_templates(void **state)
{
    static const char *const pairs[][2] = {{"internet", "Web"}, {"Web", "Db"},
                                           {"Db", "Web"},       {"Db", "internet"},
                                           {"Web", "internet"}, {"internet", "\"*\""}};
    struct tally tally = {0};
    (void)state;
    for (unsigned seed = 0; seed < scenario_seeds(150); seed++) {
        struct rng rng = {seed};
        struct update self = {0};
        struct scenario scenario = {seed, .write = write_template, .data = &self,
                                    .properties = g_ptr_array_new_with_free_func(g_free)};
        plan_update(&self, &scenario, &rng);
        for (unsigned i = 0; i < 4 * G_N_ELEMENTS(pairs); i++) {
            const char *from = pairs[i / 4][0], *to = pairs[i / 4][1];
            if (i % 2 || to[0] != '"')
                g_ptr_array_add(scenario.properties,
                                g_strdup_printf("- {from: %s, to: %s, packet: {%s ip_protocol: "
                                                "tcp, dst_port: %u}, expect: %s}\n",
                                                from, to,
                                                from[0] == 'i' ? "ip_src: 198.51.100.7,"
                                                : to[0] == 'i' ? "ip_dst: 198.51.100.7,"
                                                               : "",
                                                i & 2 ? 22 : 80,
                                                i % 2 ? "unreachable" : "reachable"));
        }
        scenario_choose_properties(&scenario, seed % 2 ? 2 : 20);
        scenario_verify(&scenario, &tally);
    }
    assert_true(tally.safe >= 10 && tally.ordered >= 10 && tally.impossible >= 3);
}

/* A diff leaves out the ends that it takes a change not to concern. Adding a list that nothing
 * uses makes it compare them all. */
static void diff_leaves_out_only_what_stays_the_same(void **state)
{
    unsigned differing = 0;
    (void)state;
    for (unsigned seed = 0; seed < scenario_seeds(150); seed++) {
        struct rng rng = {seed};
        struct update self = {0};
        struct scenario scenario = {seed, .write = write_template, .data = &self,
                                    .is_natural = true};
        plan_update(&self, &scenario, &rng);
        for (unsigned i = 0; i < SLOTS; i++)
            self.changes[i] *= !rng_below(&rng, 4), self.waits[i] = NULL;
        g_autofree char *bounded = scenario_rows(&scenario);
        self.has_spare = true;
        g_autofree char *whole = scenario_rows(&scenario);
        assert_string_equal(bounded, whole);
        differing += *whole != 0;
    }
    assert_true(differing >= 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_on_templates),
        cmocka_unit_test(diff_leaves_out_only_what_stays_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
