#include "network/lint/lint.h"

#include "base/table.h"
#include "network/lint/linter.h"

#include <string.h>

static const char *const kind_names[FINDING_KINDS] = {
    "loop", "shadowed", "black-hole", "one-way", "links-disagree", "open-ssh", "open-database"};

struct finding *linter_finding(struct linter *linter, enum finding_kind kind, const void *cause,
                               packet_set packets)
{
    struct inquiry *inquiry = &linter->inquiry;
    uint32_t number = intern(&linter->causes, (uint64_t[]){kind, (uintptr_t)cause});
    if (number == linter->findings.count) {
        struct finding finding = {kind, "", ARENA_NEW(inquiry->results->arena, struct result)};
        *finding.result = (struct result){.failing = true, .kind = kind_names[kind]};
        finding.result->network = ARENA_NEW(inquiry->results->arena, struct network_evidence);
        vec_push(inquiry->arena, &linter->findings,
                 (struct finding *)arena_copy(inquiry->arena, &finding, sizeof finding));
    }
    struct finding *finding = linter->findings.items[number];
    struct packet_space *space = inquiry->graph->space;
    finding->packets =
        packets_or(space, finding->packets, packets_exists(space, packets, ALL_SLOTS));
    return finding;
}

void linter_blame(struct linter *linter, struct finding *finding, const char *kind,
                  const char *component, const char *text, span at)
{
    struct arena *arena = linter->inquiry.results->arena;
    const char *name = arena_strdup(arena, component);
    struct hop hop = {kind, name, name, arena_strdup(arena, text),
                      inquiry_place(&linter->inquiry, at)};
    vec_push(arena, &finding->result->network->causes,
             (struct hop *)arena_copy(arena, &hop, sizeof hop));
}

void linter_doubt(struct linter *linter, const char *what, const char *doubt)
{
    enum { MOST_DOUBTS = 20 };
    if (linter->doubts.count < MOST_DOUBTS)
        strings_add_once(linter->inquiry.arena, &linter->doubts,
                         arena_printf(linter->inquiry.arena, "%s: %s", what, doubt));
}

const void *linter_cause_at(struct linter *linter, GHashTable *causes, const struct hop *hop)
{
    char *key = arena_printf(linter->inquiry.arena, "%s %s:%u:%u", hop->component,
                             hop->source.file ? hop->source.file : "", hop->source.line,
                             hop->source.column);
    if (!g_hash_table_contains(causes, key))
        g_hash_table_add(causes, key);
    return g_hash_table_lookup(causes, key);
}

void finding_adopt(struct finding *finding, const struct result *shown, const struct hop *culprit)
{
    *finding->result->network = *shown->network;
    finding->result->assumptions = shown->assumptions;
    finding->result->source = culprit->source;
    finding->component = culprit->component;
}

void linter_add_starts(struct linter *linter, start_vec *starts, const struct address *source,
                       const void *dst_owner, packet_set packets, bool replies)
{
    struct graph *graph = linter->inquiry.graph;
    for (enum family family = FAMILY_V4; family <= FAMILY_V6; family++) {
        packet_set part =
            packets_and(graph->space, packets, packets_of_family(graph->space, family));
        if (part)
            vec_push(
                linter->inquiry.arena, starts,
                (struct start){graph_enter(graph, source->start,
                                           context_new(family, source->owner, dst_owner, replies)),
                               part});
    }
}

endpoint_vec linter_select(struct linter *linter, const char *name, const char *type)
{
    struct pattern pattern = {name};
    endpoint_vec found = {0};
    if (type)
        vec_push(linter->inquiry.arena, &pattern.filters, (struct filter){"type", type});
    if (linter->estate)
        linter->estate->class->select(linter->estate, &pattern, linter->inquiry.arena, &found,
                                      linter->inquiry.network->diags);
    return found;
}

static bool is_silenced(const struct network *network, const struct finding *finding)
{
    VEC_EACH (silence, &network->silences) {
        if (strcmp(silence->kind, finding->result->kind) != 0)
            continue;
        if (g_pattern_match_simple(silence->component, finding->component))
            return true;
        VEC_EACH (cause, &finding->result->network->causes)
            if (g_pattern_match_simple(silence->component, (*cause)->component))
                return true;
    }
    return false;
}

static int compare_results(const void *a, const void *b, void *unused)
{
    struct place left = (*(struct result *const *)a)->source,
                 right = (*(struct result *const *)b)->source;
    int files = g_strcmp0(left.file, right.file);
    (void)unused;
    return files ? files : (left.line > right.line) - (left.line < right.line);
}

static void publish(struct linter *linter)
{
    struct inquiry *inquiry = &linter->inquiry;
    struct results *results = inquiry->results;
    VEC_EACH (finding, &linter->findings) {
        if (!(*finding)->result->headline || is_silenced(inquiry->network, *finding))
            continue;
        (*finding)->result->network->component =
            arena_strdup(results->arena, (*finding)->component);
        evidence_set_packets(inquiry, (*finding)->result->network, (*finding)->packets);
        vec_push(results->arena, &results->list, (*finding)->result);
    }
    if (results->list.count)
        g_qsort_with_data(results->list.items, (gint)results->list.count, sizeof(void *),
                          compare_results, NULL);
    if (linter->doubts.count) {
        struct result *result = inquiry_result(inquiry);
        result->verdict = VERDICT_UNKNOWN;
        result->headline = "Some checks could not be decided.";
        VEC_EACH (doubt, &linter->doubts)
            vec_push(results->arena, &result->unknowns, arena_strdup(results->arena, *doubt));
    }
}

static bool check_silences(const struct network *network)
{
    bool known = true;
    VEC_EACH (silence, &network->silences) {
        size_t kind = 0;
        while (kind < FINDING_KINDS && strcmp(silence->kind, kind_names[kind]) != 0)
            kind++;
        if (kind == FINDING_KINDS)
            known = diag_unknown(network->diags, silence->at, "kind of finding", silence->kind,
                                 kind_names, FINDING_KINDS);
    }
    return known;
}

void lint(const struct network *network, struct graph *graph, struct results *results)
{
    static const struct question no_question = {0};
    if (!check_silences(network))
        return;
    graph_tidy(graph);
    struct linter linter = {{network, graph, results, arena_new(), &no_question, ALL_PACKETS},
                            .causes = INTERNER(uint64_t[2])};
    linter.homes = table_by_pointer(linter.inquiry.arena);
    linter.tables_checked = table_by_pointer(linter.inquiry.arena);
    VEC_EACH (part, &network->parts) {
        if ((*part)->class == &design_class)
            linter.design = (const struct design *)*part;
        else
            linter.estate = *part;
    }
    if (linter.design)
        find_shadowed(&linter);
    if (flood(&linter)) {
        find_loops(&linter);
        if (linter.design) {
            find_black_holes(&linter);
            find_disagreements(&linter);
            find_one_way(&linter);
        }
        if (linter.estate)
            find_estate_faults(&linter);
    }
    publish(&linter);
    if (linter.inquiry.fault || graph->budget->stop) {
        results->list.count = 0;
        inquiry_abandon(&linter.inquiry, inquiry_result(&linter.inquiry));
    }
    search_release(&linter.flood);
    interner_clear(&linter.causes);
    inquiry_end(&linter.inquiry);
}
