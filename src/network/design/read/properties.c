/* Properties, with their selectors, and silenced lint findings. */
#include "network/design/read/reader.h"

#include "network/graph/network.h"

#include <string.h>

typedef __typeof__(((struct selector *)0)->patterns) pattern_vec;

enum { MOST_PATTERNS = 100000, MOST_FAILURES = 1000 };

static bool is_selector(const struct reader *reader, const struct node *node)
{
    return node->kind == NODE_MAP && !node_get(node, "network") && !node_get(node, "interface") &&
           !(node->count == 1 && g_hash_table_contains(reader->networks, node->items->key));
}

static struct pattern with_filter(struct arena *arena, struct pattern pattern, struct filter filter)
{
    pattern.filters.capacity = pattern.filters.count; /* so that the push copies */
    vec_push(arena, &pattern.filters, filter);
    return pattern;
}

/* Narrows every pattern by one key of a selector. A list means any of its values. */
static bool narrow(struct reader *reader, pattern_vec *patterns, const struct node *item)
{
    struct node choices = read_list(item);
    pattern_vec narrowed = {0};
    if (!choices.count || (uint64_t)choices.count * patterns->count > MOST_PATTERNS)
        return diag_error(reader->diags, item->key_at, "'%s' needs a value, or a short list",
                          item->key);
    if (!read_implied(reader, item->key_at, (uint64_t)choices.count * (patterns->count - 1)))
        return false;
    VEC_EACH (old, patterns) {
        NODE_EACH (choice, &choices) {
            struct pattern pattern = *old;
            bool tags = choice->kind == NODE_MAP && strcmp(item->key, "tag") == 0;
            if (!tags && !read_text(reader, choice))
                return false;
            NODE_EACH (tag, choice) {
                if (!read_text(reader, tag))
                    return false;
                pattern = with_filter(
                    reader->arena, pattern,
                    (struct filter){"tag",
                                    arena_printf(reader->arena, "%s=%s", tag->key, tag->text),
                                    tag->key_at});
            }
            if (strcmp(item->key, "name") == 0) {
                pattern.name = choice->text;
                pattern.is_glob = strpbrk(choice->text, "*?");
            } else if (!tags) {
                pattern = with_filter(reader->arena, pattern,
                                      (struct filter){item->key, choice->text, choice->at});
            }
            vec_push(reader->arena, &narrowed, pattern);
        }
    }
    *patterns = narrowed;
    return true;
}

static bool read_selector(struct reader *reader, const struct node *node, struct selector *out,
                          bool may_except);

static bool read_filters(struct reader *reader, const struct node *node, struct selector *out,
                         bool may_except)
{
    pattern_vec patterns = {0};
    if (!read_keys(reader, node, "a selector",
                   KEYS("tag", "type", "subnet", "vpc", "name", "except", "network", "interface")))
        return false;
    vec_push(reader->arena, &patterns, (struct pattern){.at = node->at});
    NODE_EACH (item, node) {
        struct selector exceptions = {0};
        if (strcmp(item->key, "except") != 0) {
            if (!narrow(reader, &patterns, item))
                return false;
        } else if (!may_except) {
            return diag_error(reader->diags, item->key_at,
                              "'except' may stand only in a selector that is by itself");
        } else if (read_list(item).count && !read_selector(reader, item, &exceptions, false)) {
            return false;
        }
        VEC_EACH (pattern, &exceptions.patterns)
            vec_push(reader->arena, &out->exceptions, *pattern);
    }
    VEC_EACH (pattern, &patterns)
        vec_push(reader->arena, &out->patterns, *pattern);
    return true;
}

static bool read_selector(struct reader *reader, const struct node *node, struct selector *out,
                          bool may_except)
{
    struct node list = read_list(node);
    if (!list.count)
        return node && diag_error(reader->diags, node_span(node), "name at least one endpoint");
    NODE_EACH (item, &list) {
        if (is_selector(reader, item)) {
            if (!read_filters(reader, item, out, may_except && list.count == 1))
                return false;
            continue;
        }
        const char *name = read_end_name(reader, item);
        if (!name)
            return false;
        selector_add_name(reader->arena, out, name, item->at);
    }
    out->at = node->at;
    return true;
}

static void read_expectation(struct reader *reader, const struct node *node,
                             struct question *question)
{
    static const char *const words[] = {"possible", "reachable", "unreachable"};
    const char *word = read_text(reader, node);
    for (unsigned i = 0; word && i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(word, words[i]) == 0)
            question->expect = EXPECT_POSSIBLE + i;
    if (word && !question->expect)
        diag_unknown(reader->diags, node->at, "expectation", word, words, G_N_ELEMENTS(words));
}

static void read_failures(struct reader *reader, const struct node *node, struct question *question)
{
    guint64 count = 0;
    if (!node)
        return;
    if (!node_text(node) ||
        !g_ascii_string_to_unsigned(node->text, 10, 0, MOST_FAILURES, &count, NULL))
        diag_error(reader->diags, node->at, "'failures' takes a number from 0 to %d",
                   MOST_FAILURES);
    else if (question->expect && question->expect != EXPECT_REACHABLE)
        diag_error(reader->diags, node->key_at, "'failures' goes only with 'expect: reachable'");
    question->failures = (uint32_t)count;
}

static void read_id(struct reader *reader, const struct node *node, struct question *question)
{
    const struct question *earlier;
    if (!(question->id = read_text(reader, node)))
        return;
    if ((earlier = g_hash_table_lookup(reader->property_ids, question->id)))
        read_twice(reader, node->at, earlier->at, "property", question->id);
    g_hash_table_insert(reader->property_ids, (char *)question->id, question);
}

void read_property(struct reader *reader, const struct node *node)
{
    if (!read_keys(reader, node, "a property",
                   KEYS("from", "to", "expect", "id", "packet", "via", "avoid", "reply", "direct",
                        "failures")))
        return;
    struct question *question = ARENA_NEW(reader->arena, struct question);
    question->at = node->at;
    read_id(reader, node_get(node, "id"), question);
    read_selector(reader, read_required(reader, node, "from"), &question->from, true);
    read_selector(reader, read_required(reader, node, "to"), &question->to, true);
    read_match(reader, node_get(node, "packet"), false, &question->packets);
    read_expectation(reader, read_required(reader, node, "expect"), question);
    read_failures(reader, node_get(node, "failures"), question);
    read_flag(reader, node_get(node, "direct"), &question->direct);
    bool reply = false;
    if (read_flag(reader, node_get(node, "reply"), &reply) && node_get(node, "reply"))
        question->reply = reply ? REPLY_NEEDED : REPLY_NOT_NEEDED;

    struct node via = read_list(node_get(node, "via")), avoid = read_list(node_get(node, "avoid"));
    NODE_EACH (item, &via) {
        vec_push(reader->arena, &question->via, (struct selector){0});
        read_selector(reader, item, &vec_last(&question->via), true);
    }
    NODE_EACH (item, &avoid) {
        vec_push(reader->arena, &question->avoid, (struct selector){0});
        read_selector(reader, item, &vec_last(&question->avoid), true);
    }
    if (!question->id && question->from.patterns.count && question->to.patterns.count)
        question->id =
            arena_printf(reader->arena, "%s -> %s", selector_text(&question->from, reader->arena),
                         selector_text(&question->to, reader->arena));
    vec_push(reader->arena, &reader->reading->questions, question);
}

void read_silence(struct reader *reader, const struct node *node)
{
    if (!read_keys(reader, node, "a silence", KEYS("kind", "component", "reason")))
        return;
    const char *kind = read_text(reader, read_required(reader, node, "kind"));
    const char *component = read_text(reader, read_required(reader, node, "component"));
    if (read_text(reader, read_required(reader, node, "reason")) && kind && component)
        vec_push(reader->arena, &reader->reading->silences,
                 (struct silence){kind, component, node_get(node, "kind")->at});
}
