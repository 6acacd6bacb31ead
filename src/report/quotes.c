#include "report/quotes.h"

#include "report/report.h"
#include "result/network.h"

#include <string.h>

enum { MOST_LINES = 10, LONGEST_LINE = 200 };

/* Other kinds, such as a VPN connection, are defined together with secrets. */
static const char *const quotable[] = {
    "policy", "link", "security-group", "network-acl", "tgw-route-table", "route-table", NULL};

struct quoting {
    struct results *results;
    struct sources *sources;
    GHashTable *files, *done;
};

struct scan {
    int depth; /* of brackets */
    bool in_flow, ended;
};

/* Returns how much of the line belongs to the rule: no comment, and no neighbour. */
static size_t scan_line(struct scan *scan, const char *line, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        scan->depth += (strchr("[{", line[i]) != NULL) - (strchr("]}", line[i]) != NULL);
        scan->ended = scan->depth < 0 || (line[i] == ',' && !scan->depth && scan->in_flow);
        if (scan->ended || line[i] == '#' || (line[i] == '/' && strchr("/*", line[i + 1])))
            return i;
    }
    return length;
}

/* Appends what starts `offset` bytes into the line, with the lines that continue it. */
static void append_rule(GString *out, const char *line, size_t offset)
{
    struct scan scan = {.in_flow = line[offset] == '"' || strcspn(line, "[{\n") <= offset};
    bool is_item = offset >= 2 && line[offset - 2] == '-';
    size_t margin = is_item ? offset : strspn(line, " \t");
    for (unsigned count = 1;; count++) {
        size_t length = strcspn(line, "\r\n");
        size_t kept = scan_line(&scan, line + offset, MIN(length - offset, LONGEST_LINE));
        g_string_append_len(out, line + offset, (gssize)kept);
        if (kept == LONGEST_LINE)
            g_string_append(out, " …");
        if (scan.ended || kept == LONGEST_LINE || !(line = strchr(line, '\n')))
            return;
        size_t indent = strspn(++line, " \t");
        if (!scan.depth && indent < margin + !is_item)
            return;
        g_string_append(out, count < MOST_LINES ? "\n" : "\n…");
        if (count == MOST_LINES)
            return;
        offset = MIN(indent, margin);
    }
}

static void keep_quote(struct quoting *self, const struct hop *hop)
{
    struct arena *arena = self->results->arena;
    struct place place = hop->source;
    struct source *source = place.file ? g_hash_table_lookup(self->files, place.file) : NULL;
    if (!source || !place.line || !place.column || place.column > LONGEST_LINE ||
        !g_strv_contains(quotable, hop->kind))
        return;
    char *key = g_strdup_printf("%s:%u:%u", place.file, place.line, place.column);
    if (!g_hash_table_add(self->done, key))
        return;
    const char *line = source->text + source_line_start(self->sources, source, place.line);
    const char *start = line;
    for (uint32_t column = 1; column < place.column && !strchr("\r\n", *start); column++)
        while ((*++start & 0xc0) == 0x80)
            continue;
    g_autoptr(GString) text = g_string_new("");
    append_rule(text, line, (size_t)(start - line));
    if (report_length_before_secret(text->str, text->len + 1) <= text->len)
        return;
    vec_push(arena, &self->results->map->quotes, arena_strdup(arena, key));
    vec_push(arena, &self->results->map->quotes, arena_strdup(arena, g_strchomp(text->str)));
}

void quotes_keep(struct results *results, struct sources *sources)
{
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VEC_EACH (source, &sources->files)
        if ((*source)->text && !(*source)->is_secret)
            g_hash_table_insert(files, (char *)(*source)->path, *source);
    struct quoting self = {results, sources, files, done};
    VEC_EACH (result, &results->list) {
        for (const struct network_evidence *each = (*result)->network; each; each = each->rest) {
            const hop_vec *lists[] = {&each->hops, &each->reply_hops, &each->causes, &each->failed};
            for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
                VEC_EACH (hop, lists[i])
                    keep_quote(&self, *hop);
        }
    }
}
