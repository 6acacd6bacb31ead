/* Small plans, each with one thing that the provider or the plan's format does not show. */
#include "support/test.h"

#include "network/aws/records.h"

#include <string.h>

#define NEW(type, name, unknown)   \
    "{type: " type ", name: " name \
    ", change: {actions: [create], after: {}, after_unknown: {id: true, " unknown "}}},"
#define UPDATE(type, before, after)                                                              \
    "{type: " type ", name: a, change: {actions: [update], before: {" before "}, after: {" after \
    "}}},"
#define USES(address, name, references) \
    "{address: " address ", expressions: {" name ": {references: [" references "]}}},"

static const char *plan_text(struct diags *diags, const char *changes, const char *resources,
                             const char *provider)
{
    return arena_printf(
        diags->arena,
        "{format_version: '1.2', resource_changes: [%s], configuration: {"
        "root_module: {resources: [%s]}, provider_config: {aws: {expressions: {%s}}}}}",
        changes, resources, provider);
}

static const char *plan(struct diags *diags, const char *changes, const char *resources)
{
    return records_read(reading_new(diags),
                        FILES("plan.json", plan_text(diags, changes, resources, "")));
}

#define GROUPS(holes)                              \
    NEW("aws_vpc", "a", "")                        \
    NEW("aws_security_group", "a", "vpc_id: true") \
    NEW("aws_security_group", "b", "vpc_id: true") \
    NEW("aws_security_group", "c", "ingress: [" holes "]")
#define PEERS(references)                                                          \
    "{address: aws_vpc.a}," USES("aws_security_group.a", "vpc_id", "aws_vpc.a.id") \
        USES("aws_security_group.b", "vpc_id", "aws_vpc.a.id")                     \
            USES("aws_security_group.c", "ingress", references)
#define HOLE "{security_groups: true},"

#define ENDPOINT(replaces)                                         \
    UPDATE("aws_vpc_endpoint", "id: e, security_group_ids: [old]", \
           "id: e, security_group_ids: [old]")                     \
    UPDATE("aws_vpc_endpoint_security_group_association", "",      \
           "vpc_endpoint_id: e, security_group_id: new, replace_default_association: " replaces)

static void an_association_may_replace_the_default_group(void **state)
{
    assert_contains(plan(*state, ENDPOINT("false"), ""), "in_group=old");
    assert_null(strstr(plan(*state, ENDPOINT("true"), ""), "in_group=old"));
}

static void a_database_says_where_it_is(void **state)
{
    const char *text =
        plan(*state,
             UPDATE("aws_db_instance", "", "multi_az: false, availability_zone: eu-west-1b"), "");
    assert_contains(text, "multi_zone=false");
    assert_contains(text, "zone=eu-west-1b");
}

static void a_rule_may_name_a_group_in_a_peered_vpc(void **state)
{
    assert_contains(plan(*state, GROUPS(HOLE), PEERS("aws_security_group.a.id")),
                    "peer=aws_security_group.a\n");
    assert_contains(plan(*state, GROUPS(HOLE) NEW("aws_vpc_peering_connection", "a", ""),
                         PEERS("aws_security_group.a.id")),
                    "peer=aws_security_group.a peer?(");
}

/* One static rule may name both groups, and a dynamic one any other. */
static void two_lists_are_not_limited_to_their_references(void **state)
{
    const char *text =
        plan(*state, GROUPS(HOLE HOLE), PEERS("aws_security_group.a.id, aws_security_group.b.id"));
    assert_contains(text, "peer?(");
    assert_null(strstr(text, "peer|"));
}

static void a_default_group_outlives_its_resource(void **state)
{
#define DELETED(type) "{type: " type ", name: a, change: {actions: [delete], before: {id: sg-1}}}"
    assert_contains(plan(*state, DELETED("aws_default_security_group"), ""), "id=sg-1");
    assert_null(strstr(plan(*state, DELETED("aws_security_group"), ""), "id=sg-1"));
}

/* The table takes over a route from the resource that is deleted. */
static void what_a_plan_writes_inline_is_no_image(void **state)
{
    assert_contains(
        plan(
            *state,
            UPDATE("aws_route_table",
                   "id: rtb-1, route: [{cidr_block: 0.0.0.0/0, gateway_id: igw-1}]",
                   "id: rtb-1, route: [{cidr_block: 0.0.0.0/0, gateway_id: igw-2}]") "{type: "
                                                                                     "aws_route, "
                                                                                     "name: a, "
                                                                                     "change: "
                                                                                     "{actions: "
                                                                                     "[delete], "
                                                                                     "before: "
                                                                                     "{route_table_"
                                                                                     "id: rtb-1, "
                                                                                     "destination_"
                                                                                     "cidr_block: "
                                                                                     "0.0.0.0/0}}}",
            ""),
        "cidr=0.0.0.0/0 target=igw-2");
}

static void an_update_leaves_the_default_version_behind(void **state)
{
#define FLEET(group)                                                                             \
    UPDATE("aws_launch_template", "id: lt-1, latest_version: 1, vpc_security_group_ids: [sg-1]", \
           "id: lt-1, default_version: 1, vpc_security_group_ids: [" group "]")                  \
    UPDATE("aws_autoscaling_group", "arn: a", "arn: a, launch_template: [{id: lt-1}]")
    assert_contains(plan(*state, FLEET("sg-1"), ""), "from_template=lt-1");
    assert_contains(plan(*state, FLEET("sg-2"), ""), "from_template?(");
}

static void a_launch_configuration_reads_back_false(void **state)
{
#define FLAG "{arn: a, associate_public_ip_address: false}"
    static const char change[] =
        "{type: aws_launch_configuration, name: a, change: {actions: [no-op], before: " FLAG
        ", after: " FLAG "}}";
    assert_null(strstr(plan(*state, change, "{address: aws_launch_configuration.a}"), "public"));
    assert_contains(plan(*state, change,
                         "{address: aws_launch_configuration.a, expressions: "
                         "{associate_public_ip_address: {constant_value: false}}}"),
                    "public=false");
    assert_contains(plan(*state, change, ""), "public?(");
}

static void default_tags_survive_a_hole(void **state)
{
    static const char *const cases[][2] = {{"constant_value: {env: prod}", "tag=env=prod"},
                                           {"references: [local.tags]", "has default tags"}};
    struct diags *diags = *state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *provider =
            arena_printf(diags->arena, "default_tags: [{tags: {%s}}]", cases[i][0]);
        const char *text = plan_text(diags, NEW("aws_vpc", "a", "tags_all: true"), "", provider);
        assert_contains(records_read(reading_new(diags), FILES("plan.json", text)), cases[i][1]);
    }
}

static void sensitive_tags_stay_out(void **state)
{
    const char *text =
        plan(*state,
             NEW("aws_vpc", "a",
                 "") "{type: aws_autoscaling_group, name: a, change: {actions: [create], "
                     "after: {tag: [{key: a, value: hidden}]}, after_sensitive: {tag: [{value: "
                     "true}]}}},"
                     "{type: aws_ec2_tag, name: a, change: {actions: [create], "
                     "after: {resource_id: aws_vpc.a, key: b, value: hidden}, after_sensitive: "
                     "{value: true}}}",
             "");
    assert_contains(text, "tag?(a=)");
    assert_contains(text, "tag?(b=)");
    assert_null(strstr(text, "hidden"));
}

static void the_files_tell_when_a_deletion_waits(void **state)
{
    struct reading *reading = reading_new(*state);
    reading->before = true;
    static const char file[] = "resource aws_security_group a {\n count = 0\n"
                               " lifecycle { create_before_destroy = true }\n}";
    const char *text =
        plan_text(*state, DELETED("aws_security_group"),
                  "{address: aws_security_group.a, count_expression: {constant_value: 0}}", "");
    const struct aws_model *model =
        model_read(reading, FILES("nowhere/plan.json", text, "nowhere/main.tf", file));
    assert_true(model->records.items[0]->resource->create_before_destroy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_diags(an_association_may_replace_the_default_group),
        test_with_diags(a_database_says_where_it_is),
        test_with_diags(a_rule_may_name_a_group_in_a_peered_vpc),
        test_with_diags(two_lists_are_not_limited_to_their_references),
        test_with_diags(a_default_group_outlives_its_resource),
        test_with_diags(what_a_plan_writes_inline_is_no_image),
        test_with_diags(an_update_leaves_the_default_version_behind),
        test_with_diags(a_launch_configuration_reads_back_false),
        test_with_diags(default_tags_survive_a_hole),
        test_with_diags(the_files_tell_when_a_deletion_waits),
        test_with_diags(sensitive_tags_stay_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
