#include "network/analysis/matrix.h"

#include "network/analysis/evidence.h"
#include "network/analysis/sweep.h"

static bool is_host(const struct endpoint *endpoint)
{
    return endpoint->members.items[0]->is_host;
}

static struct result *add_row(struct inquiry *inquiry, const struct flow *flow, packet_set packets,
                              bool count_only)
{
    struct arena *arena = inquiry->results->arena;
    struct result *result = inquiry_result(inquiry);
    struct network_evidence *evidence = result->network;
    evidence->from = arena_strdup(arena, inquiry->from.items[flow->from]->name);
    evidence->to = arena_strdup(arena, inquiry->to.items[flow->to]->name);
    evidence->count = packets_count(inquiry->graph->space, packets, arena);
    evidence->from_host = is_host(inquiry->from.items[flow->from]);
    evidence->to_host = is_host(inquiry->to.items[flow->to]);
    if (!count_only)
        evidence_set_packets(inquiry, evidence, packets);
    return result;
}

static void add_flow(struct inquiry *inquiry, const struct flow *flow, bool count_only,
                     bool with_path)
{
    if (flow->must) {
        struct result *result = add_row(inquiry, flow, flow->must, count_only);
        if (with_path) {
            evidence_arrival(flow->sure_call, (struct game){.surely = true},
                             flow->sure_call->packets, result);
            call_release(flow->sure_call);
        }
    }
    packet_set open = packets_minus(inquiry->graph->space, flow->may, flow->must);
    if (open) {
        struct result *result = add_row(inquiry, flow, open, count_only);
        result->verdict = VERDICT_UNKNOWN;
        call_doubts(flow->open_call, (struct game){0}, open, &result->unknowns);
        call_release(flow->open_call);
    }
}

static void add_doubted(struct inquiry *inquiry, const endpoint_vec *endpoints, GHashTable *told)
{
    VEC_EACH (endpoint, endpoints) {
        if (!(*endpoint)->doubt || !g_hash_table_add(told, (void *)*endpoint))
            continue;
        struct result *result = inquiry_result(inquiry);
        const char *name = arena_strdup(inquiry->results->arena, (*endpoint)->name);
        result->verdict = VERDICT_UNKNOWN;
        result->network->from = endpoints == &inquiry->from ? name : "*";
        result->network->to = endpoints == &inquiry->from ? "*" : name;
        strings_add_once(inquiry->results->arena, &result->unknowns, (*endpoint)->doubt);
    }
}

/* Works in batches, between which memory can be reclaimed. */
static void add_rows(struct inquiry *inquiry, bool count_only)
{
    struct graph *graph = inquiry->graph;
    uint32_t total = inquiry->from.count, batch = MAX(total / 16, 16);
    /* From one sender, as in an exposure report, each row can afford to show its rules. */
    bool with_paths = total == 1 && !count_only;
    for (uint32_t first = 0; first < total && !budget_spent(graph->budget); first += batch) {
        budget_progress(graph->budget, "%u of %u senders", first, total);
        graph_tidy(graph);
        struct sweep_request request = {
            packets_of_match(graph->space, inquiry->question->packets, NULL), first,
            MIN(batch, total - first), with_paths};
        uint32_t before = inquiry->results->list.count;
        flow_vec flows = sweep(inquiry, request);
        VEC_EACH (flow, &flows)
            if (!budget_spent(graph->budget))
                add_flow(inquiry, flow, count_only, with_paths);
        if (inquiry->fault || graph->budget->stop)
            inquiry->results->list.count = before;
    }
}

bool matrix(const struct network *network, struct graph *graph, const struct question *question,
            bool count_only, struct results *results)
{
    struct inquiry inquiry;
    bool valid = inquiry_begin(&inquiry, network, graph, results, question);
    if (valid) {
        g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
        add_rows(&inquiry, count_only);
        graph_forget(graph); /* makes room for writing the rows */
        add_doubted(&inquiry, &inquiry.from, told);
        add_doubted(&inquiry, &inquiry.to, told);
        if (inquiry.fault || graph->budget->stop)
            inquiry_abandon(&inquiry, inquiry_result(&inquiry));
    }
    inquiry_end(&inquiry);
    return valid;
}
