#include "network/analysis/search/course.h"

static bool crosses(const struct graph_node *node, const endpoint_vec *endpoints)
{
    VEC_EACH (endpoint, endpoints)
        if (node->spot.port.part->class->crosses(&node->spot, *endpoint))
            return true;
    return false;
}

enum role course_role(const struct course *course, const struct graph *graph, struct position *at)
{
    const struct graph_node *node = graph_node(graph, at->node);
    const void *site = node->stage.site;
    if (node->phase != PHASE_STAGE)
        return ROLE_PASS;
    if (node->spot.reply) {
        if (!site || site != course->origin)
            return ROLE_PASS;
        return context_is_translated(&graph->contexts, graph_context(graph, at->node))
                   ? ROLE_STRAYED
                   : ROLE_ANSWERED;
    }
    for (uint32_t i = 0; i < course->avoid_count; i++)
        if (crosses(node, &course->avoid[i]))
            return ROLE_AVOIDED;
    if (at->progress < course->via_count && crosses(node, &course->via[at->progress]))
        at->progress++;
    if (site && at->progress == course->via_count && !(course->past_relays && node->stage.relays) &&
        (course->sites ? g_hash_table_contains(course->sites, site) : site == course->site))
        return ROLE_ARRIVED;
    return course->direct && node->stage.relays ? ROLE_RELAYED : ROLE_PASS;
}

packet_set course_arrivals(const struct course *course, struct graph *graph, node_id node,
                           packet_set packets)
{
    const struct context *context = graph_context(graph, node);
    if (course->port.count)
        packets =
            packets_and(graph->space, packets,
                        packets_or(graph->space, packets_of_match(graph->space, course->port, NULL),
                                   context_match(&graph->contexts, context, course->port)));
    return packets_and(graph->space, packets,
                       context_match(&graph->contexts, context, course->arriving));
}
