#include "report/changes.h"
#include "report/network.h"
#include "report/text.h"

#include <string.h>

enum { MOST_VALUES = 8, MOST_BOXES = 6, MOST_PAIRS = 10, WIDEST_NAME = 28, WIDEST_TEXT = 64 };

bool network_append_box(GString *out, const struct packet_box *box, unsigned without)
{
    size_t start = out->len;
    bool is_whole = true;
    VEC_EACH (field, &box->fields) {
        if ((without & WITHOUT_SOURCE && strcmp(field->field, "ip_src") == 0) ||
            (without & WITHOUT_DESTINATION && strcmp(field->field, "ip_dst") == 0))
            continue;
        g_string_append(g_string_append(out, out->len > start ? ", " : ""), field->field);
        if (field->name) {
            g_string_append(g_string_append_c(out, ' '), field->name);
            continue;
        }
        g_string_append(out, field->negated ? " not" : "");
        for (uint32_t i = 0; i < MIN(field->values.count, MOST_VALUES); i++)
            g_string_append(g_string_append_c(out, ' '), field->values.items[i]);
        is_whole &= field->values.count <= MOST_VALUES;
        if (field->values.count > MOST_VALUES)
            g_string_append_printf(out, " and %u more", field->values.count - MOST_VALUES);
    }
    g_string_append(out, out->len > start ? "" : "any packet");
    return is_whole;
}

void network_write_packets(struct report *report, const char *label,
                           const struct packet_list *packets)
{
    g_autoptr(GString) line = g_string_new("");
    uint32_t count = packets->boxes.count;
    for (uint32_t i = 0; i < MIN(count, MOST_BOXES); i++) {
        network_append_box(g_string_truncate(line, 0), &packets->boxes.items[i], 0);
        text_printf(report, STYLE_FAINT, "  %-9s", i ? "" : label);
        text_printf(report, STYLE_PLAIN, "%s\n", line->str);
    }
    if (count > MOST_BOXES || packets->incomplete)
        text_printf(report, STYLE_FAINT, "  %-9sand more; --format json lists them\n", "");
}

struct columns {
    int name, text;
};

static int width_of(const char *text)
{
    return (int)g_utf8_strlen(text, -1);
}

static void measure(struct columns *columns, const hop_vec *hops)
{
    VEC_EACH (hop, hops) {
        columns->name = MAX(columns->name, MIN(width_of((*hop)->component), WIDEST_NAME));
        columns->text = MAX(columns->text, MIN(width_of((*hop)->text), WIDEST_TEXT));
    }
}

static void put_padded(struct report *report, enum text_style style, const char *text, int width)
{
    text_put(report, style, text);
    g_string_append_printf(report->out, "%*s", MAX(width - width_of(text), 0) + 2, "");
}

static void write_hops(struct report *report, const hop_vec *hops, struct columns columns,
                       bool marks)
{
    VEC_EACH (each, hops) {
        const struct hop *hop = *each;
        if (hop->rewritten && marks)
            text_printf(report, STYLE_FAINT, "%*snow %s\n", columns.name + 6, "", hop->rewritten);
        text_put(report,
                 hop->blocks      ? STYLE_BAD
                 : hop->uncertain ? STYLE_UNSURE
                                  : STYLE_GOOD,
                 !marks           ? "  - "
                 : hop->blocks    ? "  ✗ "
                 : hop->uncertain ? "  ? "
                                  : "  ✓ ");
        put_padded(report, hop->blocks ? STYLE_BAD : STYLE_PLAIN, hop->component, columns.name);
        put_padded(report, STYLE_PLAIN, hop->text, columns.text);
        if (hop->source.file)
            text_place(report, hop->source);
        else
            text_put(report, STYLE_FAINT, "(implicit)");
        g_string_append_c(report->out, '\n');
        if (hop->fix)
            text_printf(report, STYLE_STRONG, "%*sfix: %s\n", columns.name + 6, "", hop->fix);
    }
}

void network_write_hops(struct report *report, const hop_vec *hops)
{
    struct columns columns = {0};
    hop_vec shown = {hops->items, MIN(hops->count, MOST_PAIRS)};
    measure(&columns, &shown);
    write_hops(report, &shown, columns, false);
    if (shown.count < hops->count)
        text_printf(report, STYLE_FAINT, "  - and %u more\n", hops->count - shown.count);
}

static void write_end(struct report *report, const char *name, const char *address,
                      struct columns columns)
{
    if (!name)
        return;
    g_string_append(report->out, "  ");
    if (address)
        put_padded(report, STYLE_STRONG, name, columns.name + 2);
    text_printf(report, address ? STYLE_PLAIN : STYLE_STRONG, "%s\n", address ? address : name);
}

void network_write_path(struct report *report, const struct network_evidence *evidence)
{
    struct columns columns = {0};
    if (!evidence->example_text && !evidence->hops.count)
        return;
    if (evidence->example_text) {
        text_put(report, STYLE_FAINT, "  example  ");
        text_printf(report, STYLE_PLAIN, "%s\n", evidence->example_text);
    }
    g_string_append_c(report->out, '\n');
    measure(&columns, &evidence->hops);
    measure(&columns, &evidence->reply_hops);
    measure(&columns, &evidence->failed);
    write_end(report, evidence->sender, evidence->sender_address, columns);
    write_hops(report, &evidence->hops, columns, true);
    if (evidence->arrives)
        write_end(report, evidence->receiver, evidence->receiver_address, columns);
    if (evidence->reply_hops.count)
        text_printf(report, STYLE_FAINT, "  reply\n");
    write_hops(report, &evidence->reply_hops, columns, true);
    if (evidence->failed.count)
        text_printf(report, STYLE_FAINT, "  but no path is left when\n");
    write_hops(report, &evidence->failed, columns, true);
}

static void write_pairs(struct report *report, const struct network_evidence *evidence)
{
    uint32_t count = evidence->violations.count;
    bool many =
        count > 1 || (count && (strcmp(evidence->violations.items->from, evidence->from) != 0 ||
                                strcmp(evidence->violations.items->to, evidence->to) != 0));
    uint32_t offending = 0;
    VEC_EACH (pair, &evidence->violations) {
        if (!many || pair->accepted || offending++ >= MOST_PAIRS)
            continue;
        text_printf(report, STYLE_FAINT, "  %-9s", offending > 1 ? "" : "pairs");
        text_printf(report, STYLE_PLAIN, "%s → %s\n", pair->from, pair->to);
    }
    if (offending > MOST_PAIRS)
        text_printf(report, STYLE_FAINT, "  %-9sand %u more\n", "", offending - MOST_PAIRS);
}

static void write_details(struct report *report, const struct result *result, bool is_path)
{
    const struct network_evidence *evidence = result->network;
    if (result->source.file) {
        text_printf(report, STYLE_FAINT, "  %-9s", "at");
        text_place(report, result->source);
        g_string_append_c(report->out, '\n');
    }
    write_pairs(report, evidence);
    if (!is_path || evidence->partial || evidence->failed.count)
        network_write_packets(report, evidence->partial ? "arrives" : "packets",
                              &evidence->packets);
    network_write_hops(report, &evidence->causes);
    network_write_path(report, evidence);
    if (evidence->rest) {
        g_string_append_c(report->out, '\n');
        text_printf(report, STYLE_UNSURE, "  The rest, from %s to %s, can be lost:\n",
                    evidence->rest->from, evidence->rest->to);
        network_write_packets(report, "packets", &evidence->rest->packets);
        network_write_path(report, evidence->rest);
    }
}

static void write_tally(struct report *report)
{
    uint32_t counts[VERDICT_UNKNOWN + 1] = {0};
    VEC_EACH (result, &report->results->list)
        counts[(*result)->verdict]++;
    const char *separator = "";
    for (enum verdict verdict = VERDICT_HOLDS; verdict <= VERDICT_UNKNOWN; verdict++) {
        if (counts[verdict]) {
            text_printf(report, STYLE_STRONG, "%s%s: %u", separator, verdict_name(verdict),
                        counts[verdict]);
            separator = ", ";
        }
    }
    g_string_append_c(report->out, '\n');
}

static void write_results(struct report *report)
{
    const char *command = report->results->command;
    bool is_path = strcmp(command, "path") == 0, spaced = false;
    VEC_EACH (each, &report->results->list) {
        const struct result *result = *each;
        bool detailed = is_path || result->failing || result->verdict == VERDICT_UNKNOWN ||
                        result->network->partial;
        if (each != report->results->list.items && (detailed || spaced))
            g_string_append_c(report->out, '\n');
        text_headline(report, result);
        if (detailed)
            write_details(report, result, is_path);
        if (detailed && result->network->example_text &&
            result->unknowns.count + result->assumptions.count + result->notes.count)
            g_string_append_c(report->out, '\n');
        text_remarks(report, result);
        spaced = detailed;
    }
    if (strcmp(command, "check") == 0 && report->results->list.count > 1) {
        g_string_append_c(report->out, '\n');
        write_tally(report);
    }
}

void network_write_text(struct report *report)
{
    const char *command = report->results->command;
    if (strcmp(command, "matrix") == 0)
        network_write_matrix(report);
    else if (strcmp(command, "diff") == 0)
        diff_write_text(report);
    else if (strcmp(command, "rollout") == 0)
        rollout_write_text(report, report->results->list.items[0]);
    else if (strcmp(command, "show") == 0 && report->results->map)
        network_write_map(report);
    else if (strcmp(command, "lint") == 0 && !report->results->list.count)
        g_string_append(report->out, "No findings.\n");
    else
        write_results(report);
}
