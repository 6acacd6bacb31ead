#include "support/test.h"

#include "base/random.h"
#include "network/aws/records.h"

#include <glib.h>
#include <string.h>

/* The expression ends up as a subnet's zone_id, which the model takes as any text. */
static const char frame[] =
    "Parameters:\n"
    "  Unset: {Type: String}\n"
    "  Env: {Type: String, Default: prod, AllowedValues: [dev, prod]}\n"
    "  Pick: {Type: String, AllowedValues: [a, b]}\n"
    "  List: {Type: CommaDelimitedList, Default: 'x, y ,z'}\n"
    "  Secret: {Type: String, NoEcho: true, Default: hunter2}\n"
    "  Stored: {Type: 'AWS::SSM::Parameter::Value<String>', Default: /a/b}\n"
    "Mappings:\n"
    "  Sizes: {dev: {n: small, same: s}, prod: {n: large, same: s}}\n"
    "  Picks: {a: {v: first}, b: {v: second}}\n"
    "Conditions:\n"
    "  Yes: !Equals [!Ref Env, prod]\n"
    "  No: !Not [!Condition Yes]\n"
    "  Open: !Equals [!Ref Pick, a]\n"
    "  Loop: !Not [!Condition Loop]\n"
    "  Test: %s\n"
    "Resources:\n"
    "  Vpc: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}\n"
    "  Never: {Type: AWS::EC2::InternetGateway, Condition: No}\n"
    "  Db: {Type: AWS::RDS::DBInstance, Properties: {Engine: postgres}}\n"
    "  Probe:\n"
    "    Type: AWS::EC2::Subnet\n"
    "    Properties:\n"
    "      VpcId: !Ref Vpc\n"
    "      CidrBlock: 10.0.0.0/24\n"
    "      AvailabilityZoneId: %s\n";

/* Returns "=VALUE", "?(WHY)" or "$(WHY)"; "" for no value; or the errors. */
static const char *probe(struct reading *reading, const char *condition, const char *expression)
{
    const char *records = records_read(
        reading, FILES("t.yaml", arena_printf(reading->arena, frame, condition, expression)));
    const char *start = strstr(records, " zone_id");
    if (reading->diags->error_count || !start)
        return reading->diags->error_count ? records : "";
    start += strlen(" zone_id");
    return arena_strndup(reading->arena, start, (size_t)(strstr(start, " cidr=") - start));
}

static void check_values(struct diags *diags, const char *const (*cases)[2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *got = probe(reading_new(diags), "!Condition Yes", cases[i][0]);
        bool is_exact = !*cases[i][1] || *cases[i][1] == '=';
        if (is_exact ? strcmp(got, cases[i][1]) != 0 : !strstr(got, cases[i][1]))
            fail_msg("%s gives %s, not %s", cases[i][0], got, cases[i][1]);
    }
}

static void functions_give_what_cloudformation_would(void **state)
{
    static const char *const cases[][2] = {
        {"!Ref Env", "=prod"},
        {"{Ref: Env}", "=prod"},
        {"!Ref AWS::NoValue", ""},
        {"!GetAtt Vpc.CidrBlock", "=10.0.0.0/16"},
        {"{'Fn::GetAtt': [Db, Endpoint.Port]}", "=5432"},
        {"!Sub '${Env}-${!Env}-${Vpc.CidrBlock}'", "=prod-${Env}-10.0.0.0/16"},
        {"!Sub ['${Env}${X}', {Env: own, X: !Ref Env}]", "=ownprod"},
        {"!Join ['-', [a, !Ref AWS::NoValue, 1, True]]", "=a-1-true"},
        {"!Join ['+', !Ref List]", "=x+y+z"},
        {"!Select ['2', !Split ['|', 'a||c']]", "=c"},
        {"!Select [1, !Split [',', !Join [',', [!Ref Vpc, b]]]]", "=b"},
        {"!Select [0, [a, !Ref Unset, !FindInMap [Sizes, none, n]]]", "=a"},
        {"!Select [3, !Cidr [10.1.0.0/16, 4, 8]]", "=10.1.3.0/24"},
        {"!Select [2, !Cidr ['2001:db8::/56', 256, 64]]", "=2001:db8:0:2::/64"},
        {"!Select [1, !GetAZs eu-west-1]", "=eu-west-1b"},
        {"!Select [1, !GetAZs ap-northeast-1]", "=ap-northeast-1c"},
        {"!Select [0, !GetAZs '']", "=${AWS::Region}a"},
        {"!FindInMap [Sizes, !Ref Env, n]", "=large"},
        {"!FindInMap [Sizes, !Ref Unset, same]", "=s"},
        {"!FindInMap [Sizes, qa, n, {DefaultValue: none}]", "=none"},
        {"!If [Yes, a, !Ref Never]", "=a"},
        {"!If [No, a, !Ref AWS::NoValue]", ""},
        {"!If [Open, same, same]", "=same"},
        {"!If [Open, !If [Open, x, y], !If [Open, y, x]]", "=x"},
        {"{'Fn::Length': !Ref List}", "=3"},
    };
    check_values(*state, cases, G_N_ELEMENTS(cases));
}

static void what_cannot_be_known_says_what_to_supply(void **state)
{
    static const char *const cases[][2] = {
        {"!Ref Unset", "$(the parameter Unset has no value; give --parameter Unset=...)"},
        {"!Sub 'a${Unset}'", "?(the parameter Unset has no value"},
        {"!Select [1, !Split [',', !Sub '${Unset},b']]", "?(the parameter Unset"},
        {"!Select [1, [!If [Open, a, !Ref AWS::NoValue], b, c]]", "?(the condition Open"},
        {"!If [Open, a, b]", "?(the condition Open is not decided, since the parameter Pick"},
        {"!FindInMap [Sizes, !Ref AWS::Region, n]", "give --region"},
        {"!FindInMap [Sizes, !Ref Unset, same, {DefaultValue: other}]", "?(the parameter Unset"},
        {"{'Fn::Length': !GetAZs ''}", "?(how many zones"},
        {"!Ref Stored", "from Systems Manager"},
        {"'{{resolve:ssm:/zone}}'", "?({{resolve:ssm:/zone}} is looked up at deployment"},
        {"!Ref Secret", "is NoEcho"},
        {"!ImportValue shared", "no input exports shared"},
        {"!GetAtt Db.Endpoint.Address", "not known before deployment"},
        {"{'Fn::Transform': {Name: Macro}}", "Transform is not evaluated"},
    };
    check_values(*state, cases, G_N_ELEMENTS(cases));
}

static void faults_have_a_place_and_the_likely_name(void **state)
{
    static const char *const cases[][2] = {
        {"!Ref Evn",
         "t.yaml:26:27: error: unknown parameter or resource 'Evn'; did you mean 'Env'"},
        {"!Sub '${Vcp.CidrBlock}'", "did you mean 'Vpc'"},
        {"!GetAtt Vpc.CidrBlok", "did you mean 'CidrBlock'"},
        {"!Selct [0, [a]]", "did you mean 'Select'"},
        {"!If [Opne, a, b]", "did you mean 'Open'"},
        {"!FindInMap [Sizes, prdo, n]", "did you mean 'prod'"},
        {"!If [Loop, a, b]", "Loop depends on itself"},
        {"!GetAtt Probe.AvailabilityZoneId", "depends on itself"},
        {"!Ref Never", "Never is not created, since its condition No is false"},
        {"!Select [3, !Ref List]", "no item 3 in a list of 3"},
        {"!Select [0, !Cidr [10.0.0.0/24, 3, 7]]", "does not hold 3 blocks of /25"},
        {"!Join [a]", "Join takes [delimiter, list]"},
        {"[a, b]", "takes one value, not a list"},
    };
    check_values(*state, cases, G_N_ELEMENTS(cases));
}

static void conditions_have_three_values(void **state)
{
    static const char *const cases[][2] = {
        {"!And [!Condition Yes, !Condition Open]", "?"},
        {"!And [!Condition Open, !Condition No]", "=f"},
        {"!Or [!Condition Open, {Condition: Yes}]", "=t"},
        {"!Or [!Condition No, !Condition Open]", "?"},
        {"!Not [!Condition Open]", "?"},
        {"!Equals [True, 'true']", "=t"},
        {"!Equals [yes, yes]", "=t"},
        {"!Equals [yes, 'no']", "=f"},
        {"!Equals [yes, 'yes']", "?"},
        {"!Equals [Off, false]", "?"},
        {"!Equals [!Ref Unset, !Ref Unset]", "=t"},
        {"!Equals [!Ref Unset, '']", "?"},
        {"!Equals [!Join [',', [!If [Open, a, !Ref AWS::NoValue], b]], b]", "?"},
        {"!Equals [!Ref Pick, c]", "=f"},
        {"!Equals [!Sub 'a${Unset}', b]", "=f"},
        {"!Equals [!Sub 'a${Unset}', ab]", "?"},
        {"!Equals [!Sub '${Unset}a', ab]", "=f"},
        {"!Equals [!Ref AWS::Region, '']", "=f"},
        {"!Equals [!Ref AWS::Region, us-east-1]", "?"},
        {"!Equals [!Ref Secret, '']", "=f"},
        {"!Equals [!Ref Stored, /a/b]", "?"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (!g_str_has_prefix(probe(reading_new(*state), cases[i][0], "!If [Test, t, f]"),
                              cases[i][1]))
            fail_msg("%s is not %s", cases[i][0], cases[i][1]);
}

/* An expression, and its value where Pick is "a" and where it is "b". */
struct sample {
    const char *text, *values[2];
};

struct generator {
    struct arena *arena;
    struct rng rng;
};

static const char *called(struct generator *generator, const char *name, const char *argument)
{
    return rng_below(&generator->rng, 2)
               ? arena_printf(generator->arena, "!%s %s", name, argument)
               : arena_printf(generator->arena, "{'Fn::%s': %s}", name, argument);
}

static const char *combined(struct arena *arena, uint32_t kind, int world, const char *a,
                            const char *b)
{
    const char *joined = arena_printf(arena, "%s,%s", a, b), *second = strchr(joined, ',') + 1;
    const char *results[] = {joined,
                             arena_printf(arena, "<%s%s>", b, a),
                             world ? b : a,
                             b,
                             arena_strndup(arena, second, strcspn(second, ",")),
                             world ? b : joined};
    return results[kind];
}

static struct sample generate(struct generator *generator, unsigned depth)
{
    static const struct sample leaves[] = {
        {"x", {"x", "x"}},
        {"'y,z'", {"y,z", "y,z"}},
        {"!Ref Pick", {"a", "b"}},
        {"{Ref: Env}", {"prod", "prod"}},
        {"!FindInMap [Picks, !Ref Pick, v]", {"first", "second"}},
    };
    static const char *const forms[][4] = {
        {"Join", "[',', [", ", ", "]]"},
        {"Sub", "['<${B}${A}>', {A: ", ", B: ", "}]"},
        {"If", "[Open, ", ", ", "]"},
        {"If", "[No, ", ", ", "]"},
        {"Select", "[1, !Split [',', !Join [',', [", ", ", "]]]]"},
        {"Join", "[',', [!If [Open, ", ", !Ref AWS::NoValue], ", "]]"},
    };
    if (!depth || !rng_below(&generator->rng, 5))
        return leaves[rng_below(&generator->rng, G_N_ELEMENTS(leaves))];
    struct sample a = generate(generator, depth - 1), b = generate(generator, depth - 1), both;
    uint32_t kind = rng_below(&generator->rng, G_N_ELEMENTS(forms));
    const char *const *form = forms[kind];
    both.text = called(
        generator, form[0],
        arena_printf(generator->arena, "%s%s%s%s%s", form[1], a.text, form[2], b.text, form[3]));
    for (int world = 0; world < 2; world++)
        both.values[world] =
            combined(generator->arena, kind, world, a.values[world], b.values[world]);
    return both;
}

static void a_value_without_a_parameter_holds_for_all_of_its_values(void **state)
{
    struct diags *diags = *state;
    unsigned known = 0;
    for (uint64_t seed = 0; seed < 500; seed++) {
        struct sample sample = generate(&(struct generator){diags->arena, {seed}}, 3);
        const char *without = probe(reading_new(diags), "!Condition Yes", sample.text);
        assert_int_equal(diags->error_count, 0);
        known += *without == '=';
        for (int world = 0; world < 2; world++) {
            struct reading *reading = reading_new(diags);
            vec_push(diags->arena, &reading->parameters, world ? "Pick=b" : "Pick=a");
            const char *with = probe(reading, "!Condition Yes", sample.text);
            if (strcmp(with + 1, sample.values[world]) != 0 ||
                (*without == '=' && strcmp(with, without) != 0))
                fail_msg("%s gives %s, and %s without Pick, not %s", sample.text, with, without,
                         sample.values[world]);
        }
    }
    assert_in_range(known, 50, 450);
}

static void mutate(struct rng *rng, GString *text)
{
    static const char *const pieces[] = {"!Ref ",     "!Ref Secret", "!Sub ",
                                         "${Secret}", "${",          "}",
                                         "[]",        "{}",          "!GetAZs ''",
                                         "!Ref List", "-1",          "256",
                                         "''",        "null, ",      "Loop",
                                         "!Ref Vpc",  "!Ref Stored", "!Cidr ",
                                         ".",         "99999999999", "\"\\x01\\x10\\x02\", ",
                                         "!Length "};
    size_t at = rng_below(rng, (uint32_t)text->len), word = strcspn(text->str + at, " ,[]{}");
    if (rng_below(rng, 4)) {
        at += word + strspn(text->str + at + word, " ,[{");
        word = strcspn(text->str + at, " ,[]{}");
    }
    if (rng_below(rng, 3))
        g_string_erase(text, (gssize)at, (gssize)word);
    g_string_insert(text, (gssize)at, pieces[rng_below(rng, G_N_ELEMENTS(pieces))]);
}

static void mutants_load_or_are_refused_and_keep_secrets(void **state)
{
    (void)state;
    unsigned refused = 0;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        struct diags *diags = diags_new(arena_new());
        struct generator generator = {diags->arena, {seed}};
        g_autoptr(GString) text = g_string_new(generate(&generator, 2).text);
        g_string_prepend(text, "!Join ['', [!Select [1, !Cidr [10.0.0.0/8, 2, 8]], ");
        g_string_append(text, "]]");
        for (uint32_t i = rng_below(&generator.rng, 2); i < 2; i++)
            mutate(&generator.rng, text);
        const char *got = probe(reading_new(diags), "!Condition Yes", text->str);
        refused += diags->error_count > 0;
        if (strstr(got, "hunter2") || strpbrk(got, "\x01\x02") ||
            (diags->error_count && !g_str_has_prefix(got, "t.yaml:")))
            fail_msg("%s gives %s", text->str, got);
        arena_free(diags->arena);
    }
    assert_in_range(refused, 300, 2700);
}

static void a_template_that_explodes_is_refused(void **state)
{
    g_autoptr(GString) text = g_string_new("Resources:\n  P0: {Type: AWS::SSM::Parameter, "
                                           "Properties: {Value: 10.0.0.0/16}}\n");
    for (int i = 1; i < 60; i++)
        g_string_append_printf(text,
                               "  P%d: {Type: AWS::SSM::Parameter, Properties: {Value: !Sub "
                               "'${P%d.Value}${P%d.Value}'}}\n",
                               i, i - 1, i - 1);
    g_string_append(text, "  V: {Type: AWS::EC2::VPC, Properties: {CidrBlock: !GetAtt P59.Value}}");
    assert_contains(records_read(reading_new(*state), FILES("t.yaml", text->str)),
                    "expands to more");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_diags(functions_give_what_cloudformation_would),
        test_with_diags(what_cannot_be_known_says_what_to_supply),
        test_with_diags(faults_have_a_place_and_the_likely_name),
        test_with_diags(conditions_have_three_values),
        test_with_diags(a_value_without_a_parameter_holds_for_all_of_its_values),
        cmocka_unit_test(mutants_load_or_are_refused_and_keep_secrets),
        test_with_diags(a_template_that_explodes_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
