#include "network/design/read/reader.h"

#include <string.h>

bool read_keys(struct reader *reader, const struct node *node, const char *what,
               const char *const *keys)
{
    if (node->kind != NODE_MAP)
        return diag_error(reader->diags, node->at, "%s must be a mapping, with keys such as '%s'",
                          what, keys[0]);
    bool known = true;
    NODE_EACH (item, node)
        if (!g_strv_contains(keys, item->key))
            known = diag_unknown(reader->diags, item->key_at, "key", item->key, keys,
                                 g_strv_length((char **)keys));
    return known;
}

const struct node *read_required(struct reader *reader, const struct node *map, const char *key)
{
    const struct node *node = node_get(map, key);
    if (!node)
        diag_error(reader->diags, map->at, "'%s' is missing", key);
    return node;
}

const char *read_text(struct reader *reader, const struct node *node)
{
    if (node && (node->kind != NODE_SCALAR || !node->count))
        return diag_error(reader->diags, node->at, "expected a name"), NULL;
    return node_text(node);
}

bool read_flag(struct reader *reader, const struct node *node, bool *out)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; node_text(node) && i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(node->text, words[i]) == 0)
            return *out = i % 2, true;
    return !node || diag_error(reader->diags, node->at, "expected true or false");
}

struct node read_list(const struct node *node)
{
    if (node_is(node, NODE_LIST))
        return *node;
    return (struct node){
        .kind = NODE_LIST, .items = node, .count = node && node->kind != NODE_NULL};
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool read_unknown(struct reader *reader, const struct node *node, const char *what,
                  const char *word, GHashTable *known)
{
    guint count = 0;
    /* Only the first few errors are shown, and the rest need no suggestion. */
    g_autofree const char **words =
        reader->diags->error_count < 20
            ? (const char **)g_hash_table_get_keys_as_array(known, &count)
            : NULL;
    if (count)
        qsort(words, count, sizeof *words, compare_words);
    return diag_unknown(reader->diags, node->at, what, word, words, count);
}

bool read_twice(struct reader *reader, span at, span earlier, const char *what, const char *name)
{
    diag_error(reader->diags, at, "the %s '%s' is defined twice", what, name);
    diag_note(reader->diags, earlier, "first here");
    return false;
}

bool read_implied(struct reader *reader, span at, uint64_t count)
{
    enum { MOST_IMPLIED = 5 * 1000 * 1000 };
    if (reader->implied > MOST_IMPLIED)
        return false;
    return (reader->implied += count) <= MOST_IMPLIED ||
           diag_error(reader->diags, at,
                      "the design stands for more than 5 million routes, patterns and policies "
                      "that are not written out");
}
