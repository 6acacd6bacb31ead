#include "api/network.h"

#include "network/analysis/matrix.h"
#include "network/analysis/show.h"
#include "network/baseline.h"
#include "network/lint/lint.h"
#include "network/packets/notation.h"
#include "report/quotes.h"

#include <string.h>

struct reading api_reading(struct canreach *context, const struct canreach_inputs *inputs)
{
    struct arena *arena = arena_new();
    struct reading reading = {arena, diags_new(arena), &context->budget,
                              .region = arena_strdup(arena, inputs->region)};
    reading.diags->sources->budget = reading.budget;
    for (const char *const *parameter = inputs->parameters; parameter && *parameter; parameter++) {
        if (!strchr(*parameter, '='))
            diag_error(reading.diags, NO_SPAN, "a parameter is written NAME=VALUE");
        vec_push(arena, &reading.parameters, arena_strdup(arena, *parameter));
    }
    return reading;
}

struct canreach_network *canreach_network_load(struct canreach *context,
                                               const struct canreach_inputs *inputs)
{
    struct canreach_network *network = g_new(struct canreach_network, 1);
    *network =
        (struct canreach_network){context, api_reading(context, inputs), .draw = inputs->draw};
    struct diags *diags = network->reading.diags;
    network->reading.skips_order = true;
    if (!inputs->paths || !*inputs->paths)
        diag_error(diags, NO_SPAN, "name at least one input");
    if (!diags->error_count)
        network->network = network_load(&network->reading, inputs->paths);
    /* What was left unread makes errors that are not there. */
    if (context->budget.stop)
        diags_clear(diags);
    if (api_finish(context, diags))
        return network;
    canreach_network_free(network);
    return NULL;
}

void canreach_network_free(struct canreach_network *network)
{
    if (!network)
        return;
    graph_free(network->graph);
    arena_free(network->reading.arena);
    g_free(network);
}

struct results *api_network_begin(struct canreach_network *network, const char *command)
{
    struct results *results = results_new(command, SUBJECT_NETWORK);
    if (!network->graph)
        network->graph = graph_new(&network->context->budget);
    if (!network->network)
        api_add_unknown(results, "The inputs were not read to the end.",
                        budget_reason(&network->context->budget));
    return results;
}

struct canreach_results *api_network_end(struct canreach_network *network, struct results *results)
{
    /* A graph that ran out of budget holds wrong sets. */
    if (network->context->budget.stop)
        graph_free(g_steal_pointer(&network->graph));
    if (!api_finish(network->context, network->reading.diags)) {
        results_free(results);
        return NULL;
    }
    if (network->network && network->draw && !results->map) {
        show_map(network->network, results);
        quotes_keep(results, network->reading.diags->sources);
    }
    return api_export(results);
}

/* Reads values separated by commas. */
static bool add_term(struct arena *arena, struct diags *diags, struct match *match,
                     enum field field, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text ? text : "", ",", -1);
    VEC(struct value) values = {0};
    for (char **word = words; *word; word++) {
        struct value value;
        string_vec names = {0};
        g_strstrip(*word);
        /* As AWS writes "any". */
        bool all = strcmp(*word, "-1") == 0 || g_ascii_strcasecmp(*word, "all") == 0;
        if (parse_field(field, all ? "any" : *word, &value)) {
            vec_push(arena, &values, value);
            continue;
        }
        if (field != FIELD_PROTOCOL)
            return diag_error(diags, NO_SPAN,
                              "a port is a number or a range from 0 to 65535, not '%s'", *word);
        protocol_names(arena, &names);
        return diag_unknown(diags, NO_SPAN, "protocol", *word, names.items, names.count);
    }
    if (text && !values.count)
        return diag_error(diags, NO_SPAN, "the %s is empty",
                          field == FIELD_PROTOCOL ? "protocol" : "port");
    if (values.count)
        *match = match_with(arena, *match, field, value_any_of(arena, values.items, values.count));
    return true;
}

static struct selector selector_of(struct arena *arena, const char *name)
{
    struct selector selector = {0};
    if (name)
        selector_add_name(arena, &selector, name, NO_SPAN);
    else
        vec_push(arena, &selector.patterns, (struct pattern){0});
    return selector;
}

bool api_question(const struct canreach_query *query, struct arena *arena, struct diags *diags,
                  struct question *question)
{
    *question =
        (struct question){.from = selector_of(arena, query->from),
                          .to = selector_of(arena, query->to),
                          .reply = query->forward_only ? REPLY_NOT_NEEDED : REPLY_BY_DEFAULT,
                          .direct = query->direct,
                          .failures = query->failures};
    for (const char *const *name = query->via; name && *name; name++)
        vec_push(arena, &question->via, selector_of(arena, *name));
    for (const char *const *name = query->avoid; name && *name; name++)
        vec_push(arena, &question->avoid, selector_of(arena, *name));
    return add_term(arena, diags, &question->packets, FIELD_PROTOCOL, query->protocol) &&
           add_term(arena, diags, &question->packets, FIELD_DST_PORT, query->port) &&
           add_term(arena, diags, &question->packets, FIELD_SRC_PORT, query->source_port);
}

struct canreach_results *canreach_path(struct canreach_network *network,
                                       const struct canreach_query *query)
{
    struct results *results = api_network_begin(network, "path");
    struct diags *diags = network->reading.diags;
    struct question question;
    if (!query->from || !query->to)
        diag_error(diags, NO_SPAN, "a path needs both its ends: from and to");
    else if (api_question(query, results->arena, diags, &question) && network->network)
        judge(network->network, network->graph, &question, (struct judging){.all = query->all},
              results);
    return api_network_end(network, results);
}

struct canreach_results *canreach_check(struct canreach_network *network, const char *baseline)
{
    struct results *results = api_network_begin(network, "check");
    if (!network->network)
        return api_network_end(network, results);
    const question_vec *questions = &network->network->questions;
    struct judging judging = {baseline ? baseline_read(&network->reading, baseline) : NULL};
    if (!questions->count)
        diag_error(network->reading.diags, NO_SPAN,
                   "nothing to check: the inputs state no properties");
    /* Without its baseline, an accepted violation would look new. */
    if (baseline && !judging.baseline && network->context->budget.stop) {
        diags_clear(network->reading.diags);
        api_add_unknown(results, "The baseline was not read to the end.",
                        budget_reason(network->reading.budget));
        return api_network_end(network, results);
    }
    bool ready = !network->reading.diags->error_count;
    for (uint32_t i = 0; ready && i < questions->count; i++) {
        budget_progress(network->reading.budget, "%u of %u properties", i, questions->count);
        judge(network->network, network->graph, questions->items[i], judging, results);
    }
    return api_network_end(network, results);
}

struct canreach_results *canreach_matrix(struct canreach_network *network,
                                         const struct canreach_query *query)
{
    struct results *results = api_network_begin(network, "matrix");
    struct question question;
    if (api_question(query, results->arena, network->reading.diags, &question) && network->network)
        matrix(network->network, network->graph, &question, query->count_only, results);
    return api_network_end(network, results);
}

struct canreach_results *canreach_lint(struct canreach_network *network)
{
    struct results *results = api_network_begin(network, "lint");
    if (network->network)
        lint(network->network, network->graph, results);
    return api_network_end(network, results);
}

struct canreach_results *canreach_show(struct canreach_network *network)
{
    struct results *results = api_network_begin(network, "show");
    if (network->network)
        show_map(network->network, results);
    return api_network_end(network, results);
}
