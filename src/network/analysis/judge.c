#include "network/analysis/ruling.h"

#include "base/table.h"
#include "network/packets/notation.h"

char *baseline_key(struct arena *arena, const char *id, const char *from, const char *to)
{
    return arena_printf(arena, "%s\n%s\n%s", id, from, to);
}

static bool select_set(struct inquiry *inquiry, const struct selector *selector, GHashTable **out)
{
    endpoint_vec found = {0};
    if (!selector->patterns.count)
        return true;
    if (!network_select(inquiry->network, selector, true, inquiry->arena, &found))
        return false;
    *out = table_by_pointer(inquiry->arena);
    VEC_EACH (endpoint, &found) {
        g_hash_table_add(*out, (void *)*endpoint);
        VEC_EACH (member, &(*endpoint)->members)
            g_hash_table_add(*out, (void *)*member);
    }
    return true;
}

static bool resolve_excuses(struct ruling *ruling)
{
    struct inquiry *inquiry = &ruling->inquiry;
    VEC_EACH (excuse, &inquiry->question->excuses) {
        struct resolved_excuse resolved = {
            .packets = packets_of_match(inquiry->graph->space, excuse->packets, NULL)};
        if (!select_set(inquiry, &excuse->from, &resolved.from) ||
            !select_set(inquiry, &excuse->to, &resolved.to))
            return false;
        vec_push(inquiry->arena, &ruling->excuses, resolved);
    }
    return true;
}

static const char *service_text(struct inquiry *inquiry)
{
    static const struct value tcp = {.low = PROTOCOL_TCP, .high = PROTOCOL_TCP};
    const struct value *values[FIELD_COUNT] = {0};
    for (uint32_t i = 0; i < inquiry->question->packets.count; i++)
        values[inquiry->question->packets.terms[i].field] =
            inquiry->question->packets.terms[i].value;
    const struct value *protocol = values[FIELD_PROTOCOL], *port = values[FIELD_DST_PORT];
    if (!protocol && !port)
        return "";
    if (!protocol && inquiry->question->expect != EXPECT_UNREACHABLE)
        protocol = &tcp;
    return inquiry_say(inquiry, " on %s", format_service(inquiry->arena, protocol, port));
}

/* An end that is in doubt can only turn a good answer into `unknown`. */
static void heed_endpoints(struct ruling *ruling, const endpoint_vec *endpoints, bool assumptions)
{
    struct arena *arena = ruling->inquiry.results->arena;
    VEC_EACH (endpoint, endpoints) {
        const char *text = assumptions ? (*endpoint)->assumption : (*endpoint)->doubt;
        string_vec *list = assumptions ? &ruling->result->assumptions : &ruling->result->unknowns;
        if (text && list->count < 20)
            strings_add_once(arena, list, text);
        ruling->undecided |= text && !assumptions;
        bool sends = endpoints == &ruling->inquiry.from;
        ruling_pass_doubts(ruling, sends ? *endpoint : NULL, sends ? NULL : *endpoint);
    }
}

static void drop_doubted(endpoint_vec *endpoints)
{
    uint32_t kept = 0;
    VEC_EACH (endpoint, endpoints)
        if (!(*endpoint)->doubt)
            endpoints->items[kept++] = *endpoint;
    endpoints->count = kept;
}

static void rule(struct ruling *ruling)
{
    struct inquiry *inquiry = &ruling->inquiry;
    const struct question *question = inquiry->question;
    heed_endpoints(ruling, &inquiry->from, false);
    heed_endpoints(ruling, &inquiry->to, false);
    drop_doubted(&inquiry->from);
    drop_doubted(&inquiry->to);
    if (question->doubt) {
        ruling->undecided = true;
        strings_add_once(inquiry->results->arena, &ruling->result->unknowns, question->doubt);
    }
    if (question->expect == EXPECT_UNREACHABLE)
        rule_unreachable(ruling);
    else if (question->expect == EXPECT_REACHABLE)
        rule_reachable(ruling);
    else
        rule_possible(ruling);
    heed_endpoints(ruling, &inquiry->from, true);
    heed_endpoints(ruling, &inquiry->to, true);
}

/* Checks that some packet fits both the question and a sender. */
static bool describes_packets(struct inquiry *inquiry)
{
    struct graph *graph = inquiry->graph;
    const struct question *question = inquiry->question;
    packet_set packets = inquiry->packets = packets_of_match(graph->space, question->packets, NULL);
    if (!packets)
        return budget_spent(graph->budget) ||
               diag_error(inquiry->network->diags, question->at,
                          "this describes no packet; are its addresses of one family?");
    if (!match_mentions(question->packets, FIELD_IP_SRC) || question->may_select_nothing)
        return true;
    bool any_source = false;
    VEC_EACH (from, &inquiry->from)
        VEC_EACH (member, &(*from)->members)
            VEC_EACH (source, &(*member)->sources) {
                if (packets_and(graph->space, packets,
                                address_packets(graph, FIELD_IP_SRC, source)))
                    return true;
                any_source = true;
            }
    return !any_source || budget_spent(graph->budget) ||
           diag_error(inquiry->network->diags, question->at,
                      "this describes no packet: its ip_src is not an address of the sender");
}

/* Where none does, replies are followed only for the sake of a note. */
static bool needs_any_reply(const struct ruling *ruling)
{
    const endpoint_vec *ends[] = {&ruling->inquiry.from, &ruling->inquiry.to};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        VEC_EACH (end, ends[i])
            if (ruling_needs_reply(ruling, *end, *end))
                return true;
    return false;
}

bool judge(const struct network *network, struct graph *graph, const struct question *question,
           struct judging judging, struct results *results)
{
    struct ruling ruling = {.judging = judging};
    struct inquiry *inquiry = &ruling.inquiry;
    graph_tidy(graph);
    bool valid = inquiry_begin(inquiry, network, graph, results, question) &&
                 describes_packets(inquiry) && resolve_excuses(&ruling);
    if (valid) {
        struct result *result = ruling.result = inquiry_result(inquiry);
        result->id = arena_strdup(results->arena, question->id);
        result->source = inquiry_place(inquiry, question->at);
        result->network->from =
            arena_strdup(results->arena, selector_text(&question->from, inquiry->arena));
        result->network->to =
            arena_strdup(results->arena, selector_text(&question->to, inquiry->arena));
        ruling.service = service_text(inquiry);
        inquiry->as_is = judging.as_is;
        inquiry->terse = judging.undecided;
        struct question one_way = *question;
        one_way.reply = REPLY_NOT_NEEDED;
        if (inquiry->terse && !needs_any_reply(&ruling))
            inquiry->question = &one_way;
        rule(&ruling);
        if (!inquiry_abandon(inquiry, result) && result->failing && result->network->blockers.count)
            result->culprit = result->network->blockers.items[0]->source;
    }
    inquiry_end(inquiry);
    return valid;
}
