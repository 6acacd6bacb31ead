/* A short, repeatable run of every harness. CANREACH_SEEDS=N tries N mutants of each. */
#include "support/test.h"

#include "base/random.h"
#include "parsers/parsers.h"

#include <glib.h>
#include <glob.h>
#include <string.h>

static const char separators[] = " ,;[]{}()\n";

static size_t word_start(const GString *text, size_t at)
{
    while (at && !strchr(separators, text->str[at - 1]))
        at--;
    return at;
}

/* Most changes of one byte only break the syntax. */
static void replace_word(GString *text, struct rng *rng, size_t at, size_t from)
{
    static const char *const words[] = {
        "",         "any",   "[]",       "{}",           "null",   "{not: any}",
        "\"::/0\"", "0",     "65536",    "*x",           "!Ref x", "true",
        "internet", "\"*\"", "{tag: a}", "{except: []}", "[[a]]",  "10.0.0.1/0.0.0.255",
        "-1",       "\"\"",  "\"${\"",   "99999999999"};
    at = word_start(text, at), from = word_start(text, from);
    g_autofree char *copied = g_strndup(text->str + from, strcspn(text->str + from, separators));
    g_string_erase(text, (gssize)at, (gssize)strcspn(text->str + at, separators));
    g_string_insert(text, (gssize)at,
                    rng_below(rng, 2) ? copied : words[rng_below(rng, G_N_ELEMENTS(words))]);
}

static void mutate(GString *text, struct rng *rng)
{
    size_t at = rng_below(rng, (uint32_t)text->len), from = rng_below(rng, (uint32_t)text->len);
    size_t wanted = 1 + rng_below(rng, 12), length = MIN(wanted, text->len - from);
    g_autofree char *piece = g_memdup2(text->str + from, length);
    switch (rng_below(rng, 10)) {
    case 0:
        text->str[at] = (char)rng_next(rng);
        break;
    case 1:
        text->str[at] = "0123456789-"[rng_below(rng, 11)];
        break;
    case 2:
        text->str[at] = *piece;
        break;
    case 3:
        g_string_erase(text, (gssize)from, (gssize)length);
        break;
    case 4:
        g_string_insert_len(text, (gssize)at, piece, (gssize)length);
        break;
    case 5:
        g_string_truncate(text, at);
        break;
    default:
        replace_word(text, rng, at, from);
    }
}

static void mutants_load_or_are_refused(void **state)
{
    const struct parser *parser = *state;
    const char *given = g_getenv("CANREACH_SEEDS");
    uint64_t rounds = given ? g_ascii_strtoull(given, NULL, 10) : 1500, accepted = 0;
    g_autofree char *pattern = g_strdup_printf("tests/parsers/data/%s/*", parser->name);
    glob_t files;
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    for (uint64_t round = 0; round < rounds; round++) {
        struct rng rng = {round};
        g_autofree char *bytes = NULL;
        size_t size;
        assert_true(
            g_file_get_contents(files.gl_pathv[round % files.gl_pathc], &bytes, &size, NULL));
        g_autoptr(GString) text = g_string_new_len(bytes, (gssize)size);
        bool intact = round < files.gl_pathc;
        for (uint32_t left = intact ? 0 : 1 + rng_below(&rng, 2); left && text->len; left--)
            mutate(text, &rng);
        bool loads = parser->try((const uint8_t *)text->str, text->len);
        if (intact && !loads)
            fail_msg("%s does not load", files.gl_pathv[round]);
        accepted += loads;
    }
    globfree(&files);
    assert_in_range(accepted, rounds / 100, rounds - rounds / 10);
}

int main(void)
{
    int failed = 0;
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    for (const struct parser *parser = parsers; parser->name; parser++) {
        const struct CMUnitTest tests[] = {
            {parser->name, mutants_load_or_are_refused, .initial_state = (void *)parser}};
        failed += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failed;
}
