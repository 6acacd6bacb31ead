#include "network/analysis/inquiry.h"

static bool select_each(struct inquiry *inquiry, const struct selector *selectors, uint32_t count,
                        const endpoint_vec **out)
{
    endpoint_vec *found = ARENA_ARRAY(inquiry->arena, endpoint_vec, count);
    *out = found;
    for (uint32_t i = 0; i < count; i++)
        if (!network_select(inquiry->network, &selectors[i], false, inquiry->arena, &found[i]))
            return false;
    return true;
}

bool inquiry_begin(struct inquiry *inquiry, const struct network *network, struct graph *graph,
                   struct results *results, const struct question *question)
{
    *inquiry = (struct inquiry){network, graph, results, arena_new(), question};
    inquiry->course = (struct course){.via_count = question->via.count,
                                      .avoid_count = question->avoid.count,
                                      .direct = question->direct,
                                      .arriving = question->arriving};
    bool lenient = question->may_select_nothing;
    return question->doubt ||
           (network_select(network, &question->from, lenient, inquiry->arena, &inquiry->from) &&
            network_select(network, &question->to, lenient, inquiry->arena, &inquiry->to) &&
            select_each(inquiry, question->via.items, question->via.count, &inquiry->course.via) &&
            select_each(inquiry, question->avoid.items, question->avoid.count,
                        &inquiry->course.avoid));
}

void inquiry_end(struct inquiry *inquiry)
{
    arena_free(inquiry->arena);
}

bool inquiry_has_pair(const struct inquiry *inquiry, const struct endpoint *from,
                      const struct endpoint *to)
{
    return from != to || !from->expects_reply ||
           (inquiry->from.count == 1 && inquiry->to.count == 1);
}

bool inquiry_search(struct inquiry *inquiry, struct search *search, const struct course *course,
                    const struct start *starts, uint32_t start_count)
{
    search_run(search, inquiry->graph, course, starts, start_count);
    if (search_close(search))
        return true;
    inquiry_fault(inquiry, "the packets found are not closed under the rules");
    return false;
}

struct result *inquiry_result(struct inquiry *inquiry)
{
    struct result *result = results_add(inquiry->results);
    result->network = ARENA_NEW(inquiry->results->arena, struct network_evidence);
    return result;
}

void inquiry_fault(struct inquiry *inquiry, const char *what)
{
    if (!inquiry->fault && !budget_spent(inquiry->graph->budget))
        inquiry->fault = what;
}

bool inquiry_abandon(struct inquiry *inquiry, struct result *result)
{
    struct budget *budget = inquiry->graph->budget;
    if (!inquiry->fault && budget->stop == BUDGET_RUNNING)
        return false;
    struct network_evidence *evidence = result->network;
    *evidence = (struct network_evidence){evidence->from, evidence->to};
    *result =
        (struct result){result->id, VERDICT_UNKNOWN, .source = result->source, .network = evidence};
    result->headline = "No answer was reached.";
    vec_push(inquiry->results->arena, &result->unknowns,
             inquiry->fault
                 ? inquiry_say(inquiry, "internal error: %s; please report it", inquiry->fault)
                 : budget_reason(budget));
    return true;
}

const char *inquiry_say(struct inquiry *inquiry, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(inquiry->results->arena, format, args);
    va_end(args);
    return text;
}

struct place inquiry_place(struct inquiry *inquiry, span at)
{
    return results_place(inquiry->results, inquiry->network->diags->sources, at);
}
