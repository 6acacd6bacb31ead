#include "support/test.h"

#include "document/document.h"

#include <glib.h>
#include <string.h>

static const struct node *parse_bytes(struct diags *diags, const char *text, size_t size)
{
    struct source *source = source_from_text(diags, "input", text, size);
    return source ? document_parse(diags->arena, source, diags, NULL) : NULL;
}

static const struct node *parse(struct diags *diags, const char *text)
{
    const struct node *documents = parse_bytes(diags, text, strlen(text));
    assert_string_equal(test_errors(diags), "");
    return documents->items;
}

static const char *error_of(struct diags *diags, const char *text)
{
    diags_clear(diags);
    assert_null(parse_bytes(diags, text, strlen(text)));
    return test_errors(diags);
}

static void assert_place(struct diags *diags, span at, uint32_t line, uint32_t column)
{
    struct place place = sources_locate(diags->sources, at);
    assert_int_equal(place.line, line);
    assert_int_equal(place.column, column);
}

static void positions_count_characters(void **state)
{
    const char *texts[] = {"# 日本語\r\né: [x, \"y\"]\r\n", "{\n\"é\":[1,\"y\"]}"};
    for (size_t i = 0; i < 2; i++) {
        const struct node *list = node_get(parse(*state, texts[i]), "é");
        assert_place(*state, list->key_at, 2, 1);
        assert_place(*state, list->items[1].at, 2, 8);
        assert_true(list->items[1].quoted && !list->items[0].quoted);
    }
}

static void merges_give_way_to_written_keys(void **state)
{
    const struct node *root = parse(*state, "a: &a {x: 1, y: 2}\nb: &b {y: 3, z: 4}\n"
                                            "c: {<<: [*a, *b], x: 5}\n");
    const struct node *merged = node_get(root, "c");
    assert_int_equal(merged->count, 3);
    assert_string_equal(node_get_text(merged, "x"), "5");
    assert_string_equal(node_get_text(merged, "y"), "2");
    assert_string_equal(node_get_text(merged, "z"), "4");
}

static void tags_and_nulls_are_kept_apart(void **state)
{
    const struct node *root = parse(*state, "a: !Ref x\nb: ~\nc: 'null'\nd: !GetAZs\n");
    assert_int_equal(node_get(root, "a")->kind, NODE_TAGGED);
    assert_string_equal(node_get(root, "a")->items->key, "!Ref");
    assert_null(node_get(root, "b"));
    assert_string_equal(node_get_text(root, "c"), "null");
    assert_string_equal(node_text(node_get(root, "d")->items), "");
}

static void encodings_and_escapes_read_alike(void **state)
{
    const char *text = "\xef\xbb\xbf{\"k\\u0065y\": \"\\ud83d\\ude00\", \"n\": null}";
    assert_string_equal(node_get_text(parse(*state, text), "key"), "😀");
    size_t size;
    g_autofree char *wide = g_convert(text, -1, "UTF-16LE", "UTF-8", NULL, &size, NULL);
    assert_string_equal(node_get_text(parse_bytes(*state, wide, size)->items, "key"), "😀");
}

static void several_documents_are_all_read(void **state)
{
    const char *texts[] = {"a: 1\n---\na: 2\n", "{\"a\": 1}\n{\"a\": 2}\n"};
    for (size_t i = 0; i < 2; i++)
        assert_string_equal(node_get_text(parse(*state, texts[i]) + 1, "a"), "2");
}

static void cut_short_json_never_loads(void **state)
{
    const char *text = "{\"a\": [1, {\"b\": \"c\"}, true], \"d\": {}, \"e\": null}";
    for (size_t cut = 1; cut < strlen(text); cut++) {
        diags_clear(*state);
        assert_null(parse_bytes(*state, text, cut));
        assert_contains(test_errors(*state), "input:1:");
    }
}

static void errors_name_their_cause(void **state)
{
    assert_contains(error_of(*state, "a: 1\nb: 2\na: 3\n"),
                    "3:1: error: the key 'a' appears twice");
    assert_contains(error_of(*state, "{\"a\": 1, \"a\": 1}"), "appears twice");
    assert_contains(error_of(*state, "a: [::/0]\n"), "quote it");
    assert_contains(error_of(*state, "a:\n\tb: 1\n"), "not tabs");
    assert_contains(error_of(*state, "{\"a\": [1,\n 2,,]}"), "input:2:4: error: invalid JSON");
    assert_contains(error_of(*state, "{\"a\": tru}"), "invalid JSON");
    assert_contains(error_of(*state, "{\"a\": 1} x}"), "invalid JSON");
    assert_contains(error_of(*state, "{\"a\": \"b\\u0000\"}"), "NUL");
}

static void excerpts_keep_secrets(void **state)
{
    assert_null(strstr(error_of(*state, "{\"a\": 1, \"Password\": \"hunter2\" x}"), "hunter2"));
}

static void limits_refuse_quickly(void **state)
{
    g_autofree char *deep = g_strnfill(100000, '[');
    assert_contains(error_of(*state, deep), "error: ");
    deep[0] = '-';
    deep[1] = ' ';
    assert_contains(error_of(*state, deep), "levels deep");

    g_autoptr(GString) bomb = g_string_new("a0: &a0 [x, x]\n");
    for (int i = 1; i < 60; i++)
        g_string_append_printf(bomb, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    assert_contains(error_of(*state, bomb->str), "aliases expand");
}

/* Takes the items of "A" up to one that says to stop. */
static bool take_some(void *data, struct source *source, const char *key, const struct node *item)
{
    (void)source;
    if (strcmp(key, "A") != 0 || node_get(item, "stop"))
        return false;
    g_string_append(data, node_get_text(node_get(item, "x"), "y"));
    return true;
}

static void a_sink_takes_items_until_it_declines(void **state)
{
    struct diags *diags = *state;
    const char text[] =
        "{\"A\": [{\"x\": {\"y\": 1}}, {\"x\": {\"y\": 2}}, {\"stop\": \"here\"},"
        "{\"x\": {\"y\": 3}}], \"B\": [{\"x\": 4}]}\n"
        "{\"A\": [{\"x\": {\"y\": 5}}]}\r\n{\"A\": [{\"x\": {\"y\": \"\\u0036\"}}]}\n{}";
    g_autoptr(GString) taken = g_string_new(NULL);
    const struct node *documents =
        document_stream(diags->arena, source_from_text(diags, "input", text, strlen(text)), diags,
                        NULL, &(struct item_sink){take_some, taken});
    assert_string_equal(taken->str, "1256");
    assert_int_equal(documents->count, 4);
    const struct node *rest = node_get(documents->items, "A");
    assert_int_equal(rest->count, 2);
    assert_string_equal(node_get_text(rest->items, "stop"), "here");
    assert_string_equal(node_get_text(node_get(documents->items, "B")->items, "x"), "4");
}

static bool defers_raw(const char *top, const char *parent, const char *key)
{
    return strcmp(top, "A") == 0 && strcmp(parent, "B") == 0 && strcmp(key, "C") != 0;
}

static void deferred_parts_are_parsed_later(void **state)
{
    struct diags *diags = *state;
    const char text[] =
        "{\"A\": {\"B\": {\"C\": [1], \"map\": {\"x\": [\"}\"]} , \"bad\": [[1], tru]}}}";
    const struct node *documents =
        document_stream(diags->arena, source_from_text(diags, "input", text, strlen(text)), diags,
                        NULL, &(struct item_sink){take_some, NULL, defers_raw});
    const struct node *parts = node_get(node_get(documents->items, "A"), "B");
    assert_true(node_is(node_get(parts, "C"), NODE_LIST) &&
                node_is(node_get(parts, "map"), NODE_RAW));
    const struct node *x =
        node_get(document_expand(diags->arena, node_get(parts, "map"), diags), "x");
    assert_string_equal(x->items->text, "}");
    assert_int_equal(sources_locate(diags->sources, x->at).column, strstr(text, "[\"}") - text + 1);
    assert_null(document_expand(diags->arena, node_get(parts, "bad"), diags));
    assert_int_equal(diags->error_count, 1);
}

static void duplicates_are_found_among_few_keys_and_many(void **state)
{
    for (int count = 2; count < 2000; count = count * 3 / 2) {
        g_autoptr(GString) text = g_string_new("{");
        for (int i = 0; i < count; i++)
            g_string_append_printf(text, "\"k%d\": {\"k0\": 1, \"k%d\": 2},", i, count);
        size_t length = text->len;
        diags_clear(*state);
        assert_int_equal(parse(*state, g_string_append(text, "\"end\": 0}")->str)->count,
                         count + 1);
        for (int twice = 0; twice < count; twice += count - 1) {
            g_string_append_printf(g_string_truncate(text, length), "\"k%d\": 0}", twice);
            assert_contains(error_of(*state, text->str), "appears twice");
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_diags(positions_count_characters),
        test_with_diags(merges_give_way_to_written_keys),
        test_with_diags(tags_and_nulls_are_kept_apart),
        test_with_diags(encodings_and_escapes_read_alike),
        test_with_diags(several_documents_are_all_read),
        test_with_diags(cut_short_json_never_loads),
        test_with_diags(errors_name_their_cause),
        test_with_diags(excerpts_keep_secrets),
        test_with_diags(limits_refuse_quickly),
        test_with_diags(a_sink_takes_items_until_it_declines),
        test_with_diags(deferred_parts_are_parsed_later),
        test_with_diags(duplicates_are_found_among_few_keys_and_many),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
