/* Changes to a template whose parameters have no values, against trying values for them. */
#include "support/test.h"

#include "network/changes/scenario.h"

static const char fixed[] =
    "Resources:\n"
    "  Vpc: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}\n"
    "  Igw: {Type: AWS::EC2::InternetGateway}\n"
    "  Attached: {Type: AWS::EC2::VPCGatewayAttachment, Properties: {VpcId: !Ref Vpc, "
    "InternetGatewayId: !Ref Igw}}\n"
    "  A: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.0.1.0/24, "
    "MapPublicIpOnLaunch: true}}\n"
    "  Table: {Type: AWS::EC2::RouteTable, Properties: {VpcId: !Ref Vpc}}\n"
    "  Routing: {Type: AWS::EC2::SubnetRouteTableAssociation, Properties: {SubnetId: !Ref A, "
    "RouteTableId: !Ref Table}}\n"
    "  Acl: {Type: AWS::EC2::NetworkAcl, Properties: {VpcId: !Ref Vpc}}\n"
    "  Guarding: {Type: AWS::EC2::SubnetNetworkAclAssociation, Properties: {SubnetId: !Ref A, "
    "NetworkAclId: !Ref Acl}}\n";

#define RESOURCE(type, properties) "Type: AWS::EC2::" #type ", Properties: {" properties "}"
#define ENTRY(number, action, block, rest)                                                \
    RESOURCE(NetworkAclEntry, "NetworkAclId: !Ref Acl, Protocol: 6, RuleNumber: " #number \
                              ", RuleAction: " #action ", CidrBlock: " block ", " rest)
#define SSH "PortRange: {From: 22, To: 22}"
#define EVERY_PORT "PortRange: {From: 0, To: 65535}"
#define GROUP(rules)        \
    RESOURCE(SecurityGroup, \
             "GroupDescription: g, VpcId: !Ref Vpc, SecurityGroupIngress: [" rules "]")
#define RULE(block) "{IpProtocol: tcp, FromPort: 22, ToPort: 80, CidrIp: " block "}"
#define ROUTE       \
    RESOURCE(Route, \
             "RouteTableId: !Ref Table, DestinationCidrBlock: 0.0.0.0/0, GatewayId: !Ref Igw")
#define HOST(groups) \
    RESOURCE(Instance, "ImageId: ami-1, SubnetId: !Ref A, SecurityGroupIds: [" groups "]")
#define ANY "0.0.0.0/0"
#define NARROW "!Sub '${P}/24'"
#define WIDE "!Sub '${P}/8'"
#define OTHER "!Sub '${Q}/8'"

enum { VARIANTS = 4 };

static const struct slot {
    const char *name, *variants[VARIANTS];
} slots[] = {
    {"G0", {GROUP(RULE(NARROW)), GROUP(RULE(WIDE)), GROUP(RULE(ANY)), GROUP(RULE(OTHER))}},
    {"G1",
     {GROUP(RULE(WIDE)), GROUP(RULE(OTHER) "," RULE(NARROW)),
      GROUP("!If [On, " RULE(ANY) ", !Ref AWS::NoValue]"),
      GROUP("!If [On, !Ref AWS::NoValue, " RULE(ANY) "]")}},
    {"Default", {ROUTE, ROUTE, ROUTE, "Condition: On, " ROUTE}},
    {"In10",
     {ENTRY(10, deny, NARROW, SSH), ENTRY(10, deny, ANY, SSH), ENTRY(10, allow, WIDE, SSH)}},
    {"In20", {ENTRY(20, deny, WIDE, SSH), ENTRY(20, deny, OTHER, SSH), ENTRY(20, allow, ANY, SSH)}},
    {"In30",
     {ENTRY(30, allow, ANY, EVERY_PORT), ENTRY(30, allow, ANY, EVERY_PORT),
      ENTRY(30, allow, WIDE, EVERY_PORT)}},
    {"Out",
     {ENTRY(10, allow, ANY, EVERY_PORT ", Egress: true"),
      ENTRY(10, allow, ANY, EVERY_PORT ", Egress: true"),
      ENTRY(10, allow, WIDE, EVERY_PORT ", Egress: true"),
      ENTRY(10, allow, OTHER, EVERY_PORT ", Egress: true")}},
    {"Web", {HOST("!Ref G0"), HOST("!Ref G1"), HOST("!Ref G0, !Ref G1"), HOST("!Ref G0")}},
};
enum { SLOTS = G_N_ELEMENTS(slots), WORLDS = 4, UNSET = WORLDS };

struct update {
    const char *sides[SLOTS][2];
    bool flips; /* the condition is negated after the change */
    unsigned world;
};

static void write_template(const struct scenario *scenario, unsigned state, GString *out)
{
    const struct update *self = scenario->data;
    if (self->world == UNSET)
        g_string_append(out, "Parameters: {P: {Type: String}, Q: {Type: String}, "
                             "Env: {Type: String}}\n");
    else
        g_string_append_printf(out,
                               "Parameters: {P: {Type: String, Default: 8.0.0.0}, Q: {Type: "
                               "String, Default: %u.0.0.0}, Env: {Type: String, Default: e%u}}\n",
                               8 + self->world % 2, self->world / 2);
    g_string_append_printf(out, "Conditions: {On: !Equals [!Ref Env, e%d]}\n%s",
                           state && self->flips, fixed);
    for (unsigned i = 0; i < SLOTS; i++)
        if (self->sides[i][state != 0])
            g_string_append_printf(out, "  %s: {%s}\n", slots[i].name, self->sides[i][state != 0]);
}

static struct scenario plan_update(struct update *self, unsigned seed, unsigned edits)
{
    struct rng rng = {seed};
    *self = (struct update){.flips = !rng_below(&rng, 8), .world = UNSET};
    for (unsigned i = 0; i < SLOTS; i++)
        self->sides[i][0] = self->sides[i][1] = slots[i].variants[rng_below(&rng, VARIANTS)];
    for (unsigned i = self->flips; i < edits; i++) {
        unsigned slot = rng_below(&rng, SLOTS);
        self->sides[slot][1] = slots[slot].variants[rng_below(&rng, VARIANTS)];
    }
    return (struct scenario){seed, 1, .write = write_template, .data = self, .is_natural = true};
}

static bool has_row(const struct results *diff, const struct network_evidence *wanted, bool if_sure)
{
    VEC_EACH (result, &diff->list)
        if (g_str_equal((*result)->network->from, wanted->from) &&
            g_str_equal((*result)->network->to, wanted->to) &&
            g_str_equal((*result)->network->change, wanted->change) &&
            !(if_sure && (*result)->verdict == VERDICT_UNKNOWN))
            return true;
    return false;
}

static void diff_hides_nothing_that_some_values_show(void **state)
{
    unsigned quiet = 0, undecided = 0;
    (void)state;
    for (unsigned seed = 0; seed < scenario_seeds(120); seed++) {
        struct update self;
        struct scenario scenario = plan_update(&self, seed, 1 + seed % 2);
        struct results *open = scenario_diff(&scenario);
        quiet += !open->list.count;
        undecided += results_exit_status(open) == 3;
        for (self.world = 0; self.world < WORLDS; self.world++) {
            struct results *settled = scenario_diff(&scenario);
            VEC_EACH (row, &settled->list)
                if (!has_row(open, (*row)->network, false))
                    fail_msg("seed %u hides: %s", seed, (*row)->headline);
            VEC_EACH (row, &open->list)
                if ((*row)->verdict != VERDICT_UNKNOWN && !has_row(settled, (*row)->network, true))
                    fail_msg("seed %u invents: %s", seed, (*row)->headline);
            results_free(settled);
        }
        results_free(open);
    }
    assert_true(quiet >= 20 && undecided >= 20);
}

static enum verdict rollout_verdict(const struct scenario *scenario)
{
    struct results *results = scenario_rollout(scenario);
    enum verdict verdict = results->list.items[0]->verdict;
    results_free(results);
    return verdict;
}

static void rollout_is_right_for_all_values(void **state)
{
    unsigned safe = 0, unsafe_for_some = 0;
    (void)state;
    for (unsigned seed = 0; seed < scenario_seeds(120); seed++) {
        struct update self;
        struct scenario scenario = plan_update(&self, seed, 5);
        enum verdict open = rollout_verdict(&scenario);
        bool is_unsafe = false;
        for (self.world = 0; self.world < WORLDS; self.world++) {
            enum verdict settled = rollout_verdict(&scenario);
            if (open != VERDICT_UNKNOWN && open != settled)
                fail_msg("seed %u, values %u: %s", seed, self.world, verdict_name(open));
            is_unsafe |= settled == VERDICT_VIOLATED;
        }
        safe += open == VERDICT_HOLDS;
        unsafe_for_some += is_unsafe && open == VERDICT_UNKNOWN;
    }
    assert_true(safe >= 20 && unsafe_for_some >= 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diff_hides_nothing_that_some_values_show),
        cmocka_unit_test(rollout_is_right_for_all_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
