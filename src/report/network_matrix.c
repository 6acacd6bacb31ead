/* A matrix as text: a table of counts, or pairs grouped by the packets that get through. */
#include "report/network.h"
#include "report/text.h"

#include "base/table.h"

#include <string.h>

enum { MOST_BOXES = 6, MOST_NAMES = 12 };

struct group {
    const struct result *first;
    const char *lines;
    string_vec senders, receivers;
};

typedef VEC(struct group *) group_vec;

static bool is_filter(const struct hop *hop)
{
    return strcmp(hop->kind, "security-group") == 0 || strcmp(hop->kind, "load-balancer") == 0;
}

string_vec network_describe_pair(struct arena *arena, const struct network_evidence *evidence)
{
    unsigned without = (evidence->from_host ? WITHOUT_SOURCE : 0U) |
                       (evidence->to_host ? WITHOUT_DESTINATION : 0U);
    g_autoptr(GString) box = g_string_new("");
    string_vec lines = {0};
    uint32_t shown = 0;
    bool is_whole = true;
    for (; shown < evidence->packets.boxes.count && lines.count < MOST_BOXES; shown++) {
        is_whole &= network_append_box(g_string_truncate(box, 0),
                                       &evidence->packets.boxes.items[shown], without);
        strings_add_once(arena, &lines, box->str);
    }
    /* Rows that are cut short may differ in what is left out. */
    if (!is_whole || shown < evidence->packets.boxes.count)
        vec_push(
            arena, &lines,
            arena_printf(arena, "%s tuples in all; --format json lists them", evidence->count));
    return lines;
}

/* What pairs must share to be shown together. Equal texts have equal addresses. */
static const char *describe_row(GStringChunk *texts, const struct result *result)
{
    struct arena *arena = arena_new();
    const struct network_evidence *evidence = result->network;
    string_vec lines = network_describe_pair(arena, evidence);
    g_autoptr(GString) box = g_string_new("");
    g_autoptr(GString) line = g_string_new("");
    VEC_EACH (hop, &evidence->hops) {
        if (!is_filter(*hop))
            continue;
        g_string_printf(box, "through %s: %s", (*hop)->component, (*hop)->text);
        if ((*hop)->source.file)
            g_string_append_printf(box, " (%s:%u)", (*hop)->source.file, (*hop)->source.line);
        text_escape(g_string_truncate(line, 0), box->str);
        strings_add_once(arena, &lines, line->str);
    }
    VEC_EACH (unknown, &result->unknowns) {
        text_escape(g_string_assign(line, "undecided: "), *unknown);
        strings_add_once(arena, &lines, line->str);
    }
    const char *text = g_string_chunk_insert_const(texts, strings_join(arena, &lines, "\n    "));
    arena_free(arena);
    return text;
}

static struct group *group_for(struct arena *arena, GHashTable *table, group_vec *groups, char *key,
                               const struct group *like)
{
    struct group *group = g_hash_table_lookup(table, key);
    if (!group) {
        g_hash_table_insert(table, key, group = arena_copy(arena, like, sizeof *like));
        vec_push(arena, groups, group);
    }
    return group;
}

static void write_names(struct report *report, const string_vec *names)
{
    for (uint32_t i = 0; i < MIN(names->count, MOST_NAMES); i++)
        text_printf(report, STYLE_STRONG, "%s%s", i ? ", " : "", names->items[i]);
    if (names->count > MOST_NAMES)
        text_printf(report, STYLE_STRONG, " and %u more", names->count - MOST_NAMES);
}

static void write_groups(struct report *report, struct arena *arena)
{
    GHashTable *by_sender = table_by_name(arena), *by_receivers = table_by_name(arena);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1 << 16);
    group_vec rows = {0}, groups = {0};
    VEC_EACH (result, &report->results->list) {
        const struct network_evidence *evidence = (*result)->network;
        if (!evidence->from)
            continue;
        const char *lines = describe_row(texts, *result);
        struct group *row =
            group_for(arena, by_sender, &rows, arena_printf(arena, "%s\n%p", evidence->from, lines),
                      &(struct group){*result, lines});
        vec_push(arena, &row->receivers, evidence->to);
    }
    VEC_EACH (row, &rows) {
        char *key = arena_printf(arena, "%s\n%p", strings_join(arena, &(*row)->receivers, "\n"),
                                 (*row)->lines);
        struct group *group = group_for(arena, by_receivers, &groups, key, *row);
        vec_push(arena, &group->senders, (*row)->first->network->from);
    }
    VEC_EACH (group, &groups) {
        if ((*group)->first->verdict == VERDICT_UNKNOWN)
            text_put(report, STYLE_UNSURE, "unknown: ");
        write_names(report, &(*group)->senders);
        g_string_append(report->out, " → ");
        write_names(report, &(*group)->receivers);
        g_string_append_printf(report->out, "\n    %s\n", (*group)->lines);
    }
}

static void write_counts(struct report *report)
{
    g_string_append(report->out, "from\tto\tcount\n");
    VEC_EACH (result, &report->results->list) {
        const struct network_evidence *evidence = (*result)->network;
        if (!evidence->from)
            continue;
        text_escape(report->out, evidence->from);
        text_escape(g_string_append_c(report->out, '\t'), evidence->to);
        g_string_append(report->out, (*result)->verdict == VERDICT_UNKNOWN ? "\tunknown" : "\t");
        if ((*result)->verdict != VERDICT_UNKNOWN)
            g_string_append(report->out, evidence->count);
        VEC_EACH (unknown, &(*result)->unknowns)
            text_printf(report, STYLE_PLAIN, ": %s", *unknown);
        g_string_append_c(report->out, '\n');
    }
}

void network_write_matrix(struct report *report)
{
    const struct results *results = report->results;
    struct arena *arena = arena_new();
    string_vec assumptions = {0};
    if (!results->list.count)
        g_string_append(report->out, "No packet arrives between these ends.\n");
    else if (results->list.items[0]->network->count &&
             !results->list.items[0]->network->has_packets)
        write_counts(report);
    else
        write_groups(report, arena);
    VEC_EACH (result, &results->list) {
        VEC_EACH (assumption, &(*result)->assumptions)
            strings_add_once(arena, &assumptions, *assumption);
        if ((*result)->headline) {
            text_headline(report, *result);
            text_remarks(report, *result);
        }
    }
    text_remarks(report, &(struct result){.assumptions = assumptions});
    arena_free(arena);
}
