/* What the reader makes of plans that Terraform itself wrote. */
#include "support/test.h"

#include "base/random.h"
#include "network/aws/aws.h"
#include "network/aws/records.h"

#include <glib.h>
#include <string.h>

#define DATA "tests/network/aws/terraform/data/"
#define HUB "module.site[\"hub\"]."
#define SUBNET(zone) HUB "aws_subnet.this[\"us-east-1" zone "\"]"
#define BOTH_SUBNETS "in_subnet=" SUBNET("a") " in_subnet=" SUBNET("b")
#define ESTATE FILES(DATA "estate/plan.json", NULL, DATA "estate/main.tf", NULL)
#define CHANGE FILES(DATA "change/plan.json", NULL, DATA "change/main.tf", NULL)
#define ALL(...) ((const char *const[]){__VA_ARGS__, NULL})

static void assert_all(const char *text, const char *const *parts)
{
    for (; *parts; parts++)
        assert_contains(text, *parts);
}

static unsigned occurrences(const char *text, const char *part)
{
    unsigned count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static const struct aws_resource *resource_named(const struct aws_model *model, const char *name)
{
    VEC_EACH (record, &model->records)
        if (strcmp((*record)->resource->name, name) == 0)
            return (*record)->resource;
    fail_msg("%s has no record", name);
    return NULL;
}

static const char *needs_of(const struct aws_model *model, const char *name)
{
    return strings_join(model->arena, &resource_named(model, name)->depends_on, " ");
}

static void sources_fill_the_holes(void **state)
{
    const char *text = records_read(reading_new(*state), ESTATE);
    assert_all(
        text,
        ALL("aws_instance.app[1] host: id=aws_instance.app[1] type=instance in_subnet=" SUBNET(
                "b") " checks_addresses=false in_group=aws_security_group.app "
                     "in_group=sg-0123456789abcdef0\n",
            "from_port=22 to_port=22 egress=false peer=aws_security_group.named[\"admin\"]\n",
            "from_port=443 to_port=443 egress=false peer=aws_security_group.named[\"front\"]\n",
            "cidr=@public<aws_eip.nat>/32 cidr=10.9.0.0/16\n",
            "egress=true list=aws_vpc_endpoint.s3#prefix-list peer=aws_security_group.app\n",
            "cidr=0.0.0.0/0 target=aws_nat_gateway.hub\n",
            "cidr=10.2.0.0/16 target=aws_vpc_peering_connection.link\n",
            "cidr=10.3.0.0/16 target=aws_instance.app[1]#primary-interface\n",
            "parent=" HUB "aws_vpc.this#main-table cidr=0.0.0.0/0 "
            "target=aws_networkfirewall_firewall.hub#" SUBNET("b") "\n",
            "is_default=true id=" HUB "aws_vpc.this#default-acl\n",
            "in_vpc=module.site[\"spoke\"].aws_vpc.this type=interface "
            "service=aws_vpc_endpoint_service.front",
            "parent=aws_ec2_transit_gateway.core#main-table cidr=192.168.0.0/16 "
            "target=aws_vpn_connection.office"));
    /* The order of ids that do not exist yet, and a sensitive tag. */
    assert_contains(text, "in_subnet?(`subnet_id` of aws_instance.unsure is not known: it depends");
    assert_int_equal(occurrences(text, "?("), 2);
}

static void types_become_records(void **state)
{
    const char *text = records_read(reading_new(*state), ESTATE);
    assert_all(
        text,
        ALL("type=autoscaling " BOTH_SUBNETS " from_template=aws_launch_template.fleet\n",
            "registration: parent=aws_lb_target_group.pool[\"blue\"] "
            "target=aws_autoscaling_group.fleet\n",
            "name=fleet in_group=aws_security_group.app public=true\n",
            "type=network mode=internal " BOTH_SUBNETS " cross_zone=false\n",
            "protocol_name=tcp target=aws_lb_target_group.pool[\"blue\"]\n",
            "attachment: parent=aws_instance.own number=0 subject=aws_network_interface.own\n",
            "elastic_ip: id=aws_eip.own parent=aws_instance.own\n",
            "type=rds in_subnet=aws_db_subnet_group.main from_port=5432 public=false\n",
            "type=rds from_template=aws_rds_cluster.main",
            "type=elasticache in_subnet=aws_elasticache_subnet_group.main from_port=6379",
            "in_group=aws_eks_cluster.main#default-group "
            "in_group=aws_eks_node_group.main#remote-access\n",
            "type=lambda " BOTH_SUBNETS " in_group=aws_eks_cluster.main#default-group",
            "type=route53 " BOTH_SUBNETS " in_group=aws_security_group.app public=false\n",
            "which is not modelled subject=aws_security_group.named[\"admin\"]\n",
            "default_association=true default_propagation=true group_references=false\n",
            "number=5 action=aws:drop protocol=6 source=10.0.0.0/8 destination_ports=23:23\n",
            "source=$SITES source_ports=ANY destination=ANY destination_ports=25 option=sid:1\n",
            "variable=SITES=10.1.0.0/16 variable=SITES=10.2.0.0/16\n",
            "source=aws_instance.app[0] destination=aws_instance.app[1] protocol=6 from_port=80\n",
            "[maybe: aws_vpc_peering_connection.pending is not accepted"));
    assert_int_equal(occurrences(text, "[maybe"), 1);
    assert_non_null(strstr(text, "mode=outside"));
    assert_null(strstr(text, "not_for_any_output"));
}

static void a_plan_alone_gives_choices_or_asks(void **state)
{
    struct reading *reading = reading_new(*state);
    struct aws_model *model = model_read(reading, FILES(DATA "estate/plan.json", NULL));
    assert_all(
        records_text(reading, model),
        ALL("subject=aws_eip.nat\n",
            "in_subnet?(`subnet_id` of aws_instance.app[0] is not known: the plan alone does not "
            "tell; give the folder of its .tf files too) checks",
            "too) in_subnet|module.site[\"spoke\"].aws_subnet.this[\"us-east-1a\"] "
            "in_subnet|module.site[\"spoke\"].aws_subnet.this[\"us-east-1b\"]\n",
            /* These come from a dynamic block, which the plan does not mention. */
            "from_port=22 to_port=22 egress=false peer?(", "protocol_name=tcp target?("));
    assert_non_null(resource_named(model, "aws_nat_gateway.hub")->order_doubt);
    assert_true(reading->has_plan);
}

static const char *routes_of(struct diags *diags, const char *holes)
{
    return records_read(
        reading_new(diags),
        FILES("plan.json",
              arena_printf(diags->arena,
                           "{format_version: '1.2', resource_changes: ["
                           "{type: aws_nat_gateway, name: a, change: "
                           "{actions: [create], after: {}, after_unknown: {id: true}}},"
                           "{type: aws_route_table, name: a, change: "
                           "{actions: [create], after: {}, after_unknown: {route: [%s]}}}],"
                           "configuration: {root_module: {resources: [{address: aws_nat_gateway.a},"
                           "{address: aws_route_table.a, expressions: "
                           "{route: {references: [aws_nat_gateway.a.id]}}}]}}}",
                           holes)));
}

/* The second route comes from a dynamic block, whose references are not in a plan. */
static void one_reference_fills_one_hole(void **state)
{
    assert_contains(routes_of(*state, "{nat_gateway_id: true}"), "target=aws_nat_gateway.a");
    const char *text = routes_of(*state, "{nat_gateway_id: true}, {nat_gateway_id: true}");
    assert_int_equal(occurrences(text, "target?("), 2);
    assert_null(strstr(text, "target|"));
}

static const char *edited_in(struct diags *diags, const char *folder, const char *old,
                             const char *new)
{
    const char *file = arena_printf(diags->arena, DATA "%s/main.tf", folder);
    g_autoptr(GString) text = g_string_new(source_read(diags, file)->text);
    assert_int_equal(g_string_replace(text, old, new, 1), 1);
    return records_read(
        reading_new(diags),
        FILES(arena_printf(diags->arena, DATA "%s/plan.json", folder), NULL, file, text->str));
}

static const char *edited(struct diags *diags, const char *old, const char *new)
{
    return edited_in(diags, "estate", old, new);
}

static void edits_that_only_fill_holes_are_seen(void **state)
{
#define CLOSED "resource \"aws_security_group\" \"closed\" {"
    static const char *const edits[][3] = {
        {CLOSED, CLOSED "\ningress { self = true }", "closed has another `ingress`"},
        {CLOSED, CLOSED "\ndynamic egress {\nfor_each = [1]\ncontent { self = true }\n}",
         "closed has another `egress`"},
        {CLOSED, CLOSED "\ndepends_on = [aws_eip.office]", "closed has another `depends_on`"},
        {"dynamic \"entry\"", "entry { cidr = \"10.0.0.0/8\" }\ndynamic entry",
         "partners has another `entry`"},
        {"aws_subnet.spare.id", "aws_subnet.this[2].id",
         "aws_subnet.spare is no longer referred to"},
        {"aws_subnet.spare.id", "false ? aws_subnet.spare.id : \"subnet-1\"",
         "spare has another `subnet_id`"},
        {"this[0].id, aws_subnet.this[1].id", "this[1].id, aws_subnet.this[0].id",
         "open has another `subnet_ids`"},
        {"count.index == 0", "count.index == 1", "open[0] has another `egress`"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++)
        assert_contains(edited_in(*state, "dynamic", edits[i][0], edits[i][1]), edits[i][2]);
}

static void edited_files_are_set_aside(void **state)
{
    static const char *const edits[][3] = {
        {"instance = aws_instance.own.id", "instance = aws_instance.unsure.id",
         "aws_eip.own has another `instance`"},
        {"pool[\"blue\"].arn", "pool[\"green\"].arn", "has another `target_group_arns`"},
        {"\"./modules/site\"", "\"./modules/other\"", "module.site has another `source`"},
        {"count                  = 2", "count = 3", "aws_instance.app has another `count`"},
        {"destination_port = 80", "destination_port = 81", "has another `destination_port`"},
        {"  destination_port = 80", "", "has another `destination_port`"},
        {"\"aws_eip\" \"own\"", "\"aws_eip\" \"other\"", "aws_eip.other is not in the plan"},
        {"resource \"aws_eip\" \"nat\" {}", "", "aws_eip.nat is not in them"},
        {"toset([\"admin\", \"front\"])", "toset([\"admin\", \"back\"])", "has other instances"},
        {"yamldecode(file(\"${path.module}/rules.yaml\"))",
         "[{port = 22, from = \"admin\"}, {port = 444, from = \"front\"}]",
         "aws_security_group.app has another `ingress`"},
        {"nat_gateway_id = aws_nat_gateway.hub.id", "nat_gateway_id = aws_eip.nat.id",
         "aws_route_table.hub has another `route`"},
        {"\"10.2.0.0/16\" }", "\"10.4.0.0/16\" }", "module.site has another `for_each`"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++)
        assert_all(edited(*state, edits[i][0], edits[i][1]),
                   ALL("aws_instance.app[0] is not known: the .tf files in", edits[i][2]));
    assert_null(strstr(edited(*state, "locals {", "# A comment.\r\nlocals {\r\n"), "do not match"));
    assert_contains(edited(*state, "locals {", "locals"), "estate/main.tf:7:7: error: expected");
}

static void evidence_points_at_the_tf_line(void **state)
{
    struct diags *diags = *state;
    struct aws_model *model = model_read(reading_new(diags), ESTATE);
    g_autoptr(GString) lines = g_string_new(NULL);
    VEC_EACH (record, &model->records) {
        struct place place = sources_locate(diags->sources, (*record)->at);
        assert_true(g_str_has_suffix(place.file, ".tf"));
        if (strcmp((*record)->resource->name, "aws_security_group.app") == 0)
            g_string_append_printf(lines, "%u ", place.line);
    }
    assert_string_equal(lines->str, "22 29 29 39 19 ");
}

static void dependencies_pass_through_what_has_no_record(void **state)
{
    struct aws_model *model = model_read(reading_new(*state), ESTATE);
    assert_string_equal(needs_of(model, "aws_nat_gateway.hub"),
                        HUB "aws_subnet.this aws_eip.nat aws_internet_gateway.hub");
    assert_null(resource_named(model, "aws_nat_gateway.hub")->order_doubt);
    assert_string_equal(resource_named(model, "aws_instance.app[1]")->block, "aws_instance.app");
}

static struct aws_model *read_side(struct diags *diags, bool before, const char **text)
{
    struct reading *reading = reading_new(diags);
    reading->before = before;
    struct aws_model *model = model_read(reading, CHANGE);
    *text = records_text(reading, model);
    return model;
}

/* The names on the lines of `text` that `other` lacks. */
static char *only_in(const char *text, const char *other)
{
    GString *names = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1), others = g_strsplit(other, "\n", -1);
    for (char **line = lines; *line; line++)
        if (!g_strv_contains((const char *const *)others, *line))
            g_string_append_len(names, *line, (gssize)strcspn(*line, " ") + 1);
    return g_string_free(names, false);
}

static void the_sides_differ_only_where_the_plan_acts(void **state)
{
    const char *before, *after;
    struct aws_model *old = read_side(*state, true, &before),
                     *new = read_side(*state, false, &after);
    g_autofree char *gone = only_in(before, after), *come = only_in(after, before);
    assert_string_equal(gone, "aws_eip.web[1] aws_instance.web[0] aws_instance.web[1] "
                              "aws_route.out[\"198.51.100.0/24\"] aws_security_group.extra "
                              "aws_security_group.extra aws_security_group_rule.open[\"22\"] ");
    assert_string_equal(come, "aws_instance.web[0] aws_instance.web[1] aws_security_group.extra "
                              "aws_security_group.extra ");
    /* The group, the table and the instance still list what is deleted. */
    assert_null(strstr(after, "from_port=22"));
    assert_null(strstr(after, "198.51.100.0"));
    assert_int_equal(occurrences(after, "public_address="), 1);
    assert_int_equal(occurrences(before, "from_port=22"), 1);

    const struct aws_resource *extra = resource_named(new, "aws_security_group.extra");
    assert_true(extra->replaced && extra->create_before_destroy);
    assert_false(resource_named(new, "aws_instance.web[0]")->replaced);
    assert_string_equal(needs_of(old, "aws_security_group_rule.open[\"22\"]"),
                        "aws_security_group.web aws_vpc.main");
}

static void list_nodes(const struct node *node, GPtrArray *nodes)
{
    NODE_EACH (item, node) {
        g_ptr_array_add(nodes, (gpointer)item);
        list_nodes(item, nodes);
    }
}

/* Puts parts of a plan in the place of others. It may be refused, but only with a position. */
static void scrambled_plans_are_read_or_refused(void **state)
{
    struct diags *shared = *state;
    unsigned loaded = 0, rounds = 120;
    for (uint64_t seed = 0; seed < rounds; seed++) {
        struct rng rng = {seed};
        struct diags *diags = diags_new(arena_new());
        const char *folder = seed & 1 ? DATA "change" : DATA "estate";
        struct source *source =
            source_read(diags, arena_printf(shared->arena, "%s/plan.json", folder));
        const struct node *plan = document_parse(diags->arena, source, diags, NULL)->items;
        g_autoptr(GPtrArray) places = g_ptr_array_new(), parts = g_ptr_array_new();
        list_nodes(plan, places);
        list_nodes(document_parse(diags->arena, source, diags, NULL), parts);
        for (uint32_t n = 1U << rng_below(&rng, 7); n > 0; n--) {
            struct node *place = places->pdata[rng_below(&rng, places->len)];
            struct node part = *(struct node *)parts->pdata[rng_below(&rng, parts->len)];
            part.key = place->key;
            *place = part;
        }
        struct reading *reading = reading_new(diags);
        reading->before = seed % 8 == 1;
        struct aws *aws = aws_new(reading);
        aws_read_document(aws, source, plan);
        if (seed & 2)
            aws_read_text(aws,
                          source_read(diags, arena_printf(shared->arena, "%s/main.tf", folder)));
        loaded += aws_finish_model(aws) != NULL;
        VEC_EACH (error, &diags->list)
            assert_int_not_equal(error->at, NO_SPAN);
        arena_free(diags->arena);
    }
    assert_in_range(loaded, rounds / 4, rounds - 1);
}

/* Evaluation has a budget of steps for each instance, which quadratic work would exceed. */
static void a_splat_is_evaluated_once(void **state)
{
    enum { COUNT = 10000 };
    g_autoptr(GString) plan = g_string_new("{\"format_version\": \"1.2\", \"resource_changes\": [");
    for (int i = 0; i < 2 * COUNT; i++)
        g_string_append_printf(plan,
                               "%s{\"type\": \"%s\", \"name\": \"a\", \"index\": %d, \"change\": "
                               "{\"actions\": [\"create\"], \"after\": {}, \"after_unknown\": "
                               "{\"id\": true, \"vpc_id\": true}}}",
                               i ? "," : "", i % 2 ? "aws_vpc" : "aws_subnet", i / 2);
    g_string_append(plan, "], \"configuration\": {\"root_module\": {\"resources\": ["
                          "{\"address\": \"aws_vpc.a\"}, {\"address\": \"aws_subnet.a\", "
                          "\"expressions\": {\"vpc_id\": {\"references\": [\"aws_vpc.a\"]}}}]}}}");
    const char *text = records_read(reading_new(*state),
                                    FILES("nowhere/plan.json", plan->str, "nowhere/main.tf",
                                          "resource aws_vpc a { count = 10000 }\n"
                                          "resource aws_subnet a {\n"
                                          "  count  = 10000\n"
                                          "  vpc_id = element(aws_vpc.a[*].id, count.index + 1)\n"
                                          "}"));
    assert_contains(text, "id=aws_subnet.a[9999] in_vpc=aws_vpc.a[0]\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_diags(sources_fill_the_holes),
        test_with_diags(types_become_records),
        test_with_diags(a_plan_alone_gives_choices_or_asks),
        test_with_diags(one_reference_fills_one_hole),
        test_with_diags(edited_files_are_set_aside),
        test_with_diags(edits_that_only_fill_holes_are_seen),
        test_with_diags(evidence_points_at_the_tf_line),
        test_with_diags(dependencies_pass_through_what_has_no_record),
        test_with_diags(the_sides_differ_only_where_the_plan_acts),
        test_with_diags(scrambled_plans_are_read_or_refused),
        test_with_diags(a_splat_is_evaluated_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
