#include "support/test.h"

#include "network/aws/terraform/hcl/eval.h"

#include <string.h>

static const char cases_path[] = "tests/network/aws/terraform/data/expressions.tf";

/* `a` and `b` are symbols, and `later` is unknown. */
static struct hcl_scope new_scope(struct arena *arena)
{
    struct hcl_evaluator *evaluator = ARENA_NEW(arena, struct hcl_evaluator);
    *evaluator = (struct hcl_evaluator){arena, ARENA_NEW(arena, struct budget), .fuel = 100000};
    struct hcl_entry names[] = {{"a", hcl_symbol(arena, 1)},
                                {"b", hcl_symbol(arena, 2)},
                                {"later", hcl_unknown(arena, "later")}};
    return (struct hcl_scope){evaluator, hcl_map(arena, &(hcl_entries){names, 3}, NO_SPAN)};
}

static const struct hcl_block *parse(struct diags *diags, const char *text)
{
    return hcl_parse(diags->arena, source_from_text(diags, "a.tf", text, strlen(text)), diags);
}

static const struct hcl_expr *expression(struct diags *diags, const char *text)
{
    const struct hcl_block *file = parse(diags, arena_printf(diags->arena, "x = %s", text));
    assert_string_equal(test_errors(diags), "");
    return hcl_find_expr(file, "x");
}

static hcl_ref evaluate(struct diags *diags, const char *text)
{
    return hcl_eval(new_scope(diags->arena), expression(diags, text));
}

static void assert_value(struct diags *diags, hcl_ref value, const char *wanted)
{
    if (hcl_equal(value, evaluate(diags, wanted)) != HCL_YES)
        fail_msg("the value is not %s", wanted);
}

static void expressions_have_terraforms_values(void **state)
{
    struct diags *diags = *state;
    const struct hcl_block *file = hcl_parse(diags->arena, source_read(diags, cases_path), diags);
    assert_string_equal(test_errors(diags), "");
    const struct hcl_expr *cases = hcl_find_expr(hcl_find_block(file, "locals"), "cases");
    assert_true(cases->operands.count > 60);
    VEC_EACH (item, &cases->operands) {
        hcl_ref pair = hcl_eval(new_scope(diags->arena), *item);
        if (hcl_failed(pair) || hcl_equal(pair->items[0], pair->items[1]) != HCL_YES)
            fail_msg("line %u is wrong", sources_locate(diags->sources, (*item)->at).line);
    }
}

static void symbols_pass_through(void **state)
{
    static const char *const cases[][2] = {
        {"compact([a, \"\", b])", "[a, b]"},
        {"split(\",\", join(\",\", [a, b]))", "[a, b]"},
        {"distinct([a, b, a])", "[a, b]"},
        {"[a == \"\", a != null, a == a]", "[false, true, true]"},
        {"coalesce(\"\", a, later)", "a"},
        {"format(\"%s/32\", a)", "\"${a}/32\""},
        {"length(toset([a, b, a]))", "2"},
        {"[a, later][0]", "a"},
        {"false && later", "false"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_value(*state, evaluate(*state, cases[i][0]), cases[i][1]);
}

static void nothing_is_guessed(void **state)
{
    static const char *const cases[] = {
        "sort([a, b])[0]",
        "tolist(toset([a, b]))[0]",
        "element([for x in toset([a, b]) : x], 0)",
        "join(\",\", toset([a, b]))",
        "a == b",
        "a == \"sg-1\"",
        "[] == []",
        "(true ? 1 : \"x\") == \"1\"",
        "later ? 1 : 2",
        "try(later, 1)",
        "try(uuid(), 1)",
        "can(later)",
        "compact([a, later])",
        "flatten([[a], later])",
        "[for x in [1] : x if later]",
        "{(a) = 1}",
        "split(\"-\", a)",
        "upper(a)",
        "length(a)",
        "yamldecode(\"a: no\")",
        "file(\"CMakeLists.txt\")",
        "provider::aws::arn_parse(\"x\")",
        "9007199254740993 * 2",
        "sum([for x in range(999) : sum([for y in range(999) : x + y])])",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (evaluate(*state, cases[i])->kind != HCL_UNKNOWN)
            fail_msg("%s is not unknown", cases[i]);
}

static void variables_take_their_types(void **state)
{
    struct diags *diags = *state;
    const struct hcl_expr *type =
        expression(diags, "map(object({p = string, z = set(string), o = optional(number, 5), n = "
                          "optional(list(any)), t = tuple([bool])}))");
    hcl_ref value =
        evaluate(diags, "{k = {p = 80, o = null, z = [\"b\", \"a\"], t = [\"true\"], more = 1}}");
    assert_value(diags, hcl_convert(new_scope(diags->arena), value, type),
                 "{k = {p = \"80\", z = [\"a\", \"b\"], o = 5, n = null, t = [true]}}");
}

static void dynamic_blocks_expand(void **state)
{
    struct diags *diags = *state;
    const struct hcl_block *file = parse(diags, "rule { port = 1 }\r\n"
                                                "dynamic \"rule\" {\r\n"
                                                "  for_each = {x = 2, y = 3}\r\n"
                                                "  content {\r\n"
                                                "    port = rule.value\r\n"
                                                "    dynamic peer {\r\n"
                                                "      for_each = [a]\r\n"
                                                "      iterator = it\r\n"
                                                "      content { id = [rule.key, it.value] }\r\n"
                                                "    }\r\n"
                                                "  }\r\n"
                                                "}");
    assert_value(diags, hcl_eval_member(new_scope(diags->arena), file, "rule"),
                 "[{port = 1}, {port = 2, peer = [{id = [\"x\", a]}]},"
                 " {port = 3, peer = [{id = [\"y\", a]}]}]");
    assert_null(hcl_eval_member(new_scope(diags->arena), file, "other"));
}

static void references_are_spelt_as_in_a_plan(void **state)
{
    struct diags *diags = *state;
    string_vec found = {0};
    hcl_expr_references(diags->arena,
                        expression(diags,
                                   "[r.a[0].id, r.b[count.index].id, r.c[*].id, m.x[\"k\\\"\"].y,"
                                   " [for r in r.d : r.id]]"),
                        &found);
    assert_string_equal(strings_join(diags->arena, &found, " "),
                        "r.a[0].id r.b count.index r.c m.x[\"k\\\"\"].y r.d");
}

static void errors_have_positions(void **state)
{
    struct diags *diags = *state;
    g_autofree char *brackets = g_strnfill(9000, '(');
    const char *const cases[][2] = {
        {"a = 1\nb = \"x\n", "a.tf:2:7: error: this string is not closed"},
        {"a {\n", "error: expected '}'"},
        {"a = 1 2", "a.tf:1:7: error: expected a line break"},
        {"a = [1 2]", "a.tf:1:8: error: expected ']'"},
        {"a = \"%{if x}\"", "has no %{endif}"},
        {"a = <<X\nb\n", "heredoc is never closed"},
        {"/* a", "a.tf:1:1: error: this comment"},
        {arena_printf(diags->arena, "a = %s", brackets), "nested more than"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        diags_clear(diags);
        assert_null(parse(diags, cases[i][0]));
        assert_contains(test_errors(diags), cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_diags(expressions_have_terraforms_values),
        test_with_diags(symbols_pass_through),
        test_with_diags(nothing_is_guessed),
        test_with_diags(variables_take_their_types),
        test_with_diags(dynamic_blocks_expand),
        test_with_diags(references_are_spelt_as_in_a_plan),
        test_with_diags(errors_have_positions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
