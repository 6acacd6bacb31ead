#include "network/graph/graph.h"

#include <glib.h>

enum { MOST_NODES_KEPT = 100000 };

struct node_key {
    struct port port;
    uint32_t context;
    uint32_t phase_and_rule;
};

struct edge_key {
    node_id node;
    uint32_t class;
};

/* The answer to a ping is of another type; every other reply keeps its fields. */
static const struct value icmp = {.low = PROTOCOL_ICMP, .high = PROTOCOL_ICMP},
                          icmpv6 = {.low = PROTOCOL_ICMPV6, .high = PROTOCOL_ICMPV6},
                          echo = {.low = 8, .high = 8}, echo_v6 = {.low = 128, .high = 128};
static const struct term pings[][2] = {{{FIELD_PROTOCOL, &icmp}, {FIELD_ICMP_TYPE, &echo}},
                                       {{FIELD_PROTOCOL, &icmpv6}, {FIELD_ICMP_TYPE, &echo_v6}}};
static const struct rule ping_rules[] = {{{pings[0], 2}, .exit = 1}, {{pings[1], 2}, .exit = 2}};
static const struct table turn_table = {ping_rules, 2};
static const uint8_t echo_replies[] = {[1] = 0, [2] = 129};

struct graph *graph_new(struct budget *budget)
{
    struct graph *graph = g_new(struct graph, 1);
    *graph = (struct graph){budget, .arena = arena_new(), .node_keys = INTERNER(struct node_key),
                            .edge_keys = INTERNER(struct edge_key)};
    compiler_start(&graph->compiler, budget);
    contexts_start(&graph->contexts, &graph->compiler);
    graph->space = graph->compiler.space;
    return graph;
}

void graph_forget(struct graph *graph)
{
    contexts_clear(&graph->contexts);
    interner_clear(&graph->node_keys);
    interner_clear(&graph->edge_keys);
    vec_free(&graph->nodes);
    vec_free(&graph->edges);
    arena_free(graph->arena);
    graph->arena = arena_new();
}

void graph_free(struct graph *graph)
{
    if (!graph)
        return;
    graph_forget(graph);
    arena_free(graph->arena);
    compiler_release(&graph->compiler);
    g_free(graph);
}

void graph_thin(struct graph *graph)
{
    if (graph->nodes.count > MOST_NODES_KEPT)
        graph_forget(graph);
}

void graph_tidy(struct graph *graph)
{
    graph_thin(graph);
    if (!compiler_is_cluttered(&graph->compiler))
        return;
    graph_forget(graph);
    compiler_collect(&graph->compiler);
}

static node_id node_at(struct graph *graph, struct port port, uint32_t context_number,
                       enum phase phase, uint32_t rule)
{
    node_id id =
        intern(&graph->node_keys, &(struct node_key){port, context_number, rule << 2 | phase});
    if (id < graph->nodes.count)
        return id;
    const struct context *context = interned(&graph->contexts.all, context_number);
    struct graph_node *node = ARENA_NEW(graph->arena, struct graph_node);
    node->spot = (struct spot){port, context->owners[FIELD_IP_SRC], context->owners[FIELD_IP_DST],
                               context->reply};
    node->context = context_number;
    node->phase = phase;
    node->rule = rule;
    port.part->class->describe(&node->spot, &node->stage);
    if (phase == PHASE_TURN)
        node->stage = (struct stage){&turn_table, .back = node->stage.back};
    else if (phase != PHASE_STAGE)
        node->stage = (struct stage){node->stage.table, node->stage.tracker};
    return vec_push(NULL, &graph->nodes, node);
}

node_id graph_enter(struct graph *graph, struct port port, struct context context)
{
    return node_at(graph, port, intern(&graph->contexts.all, &context), PHASE_STAGE, NO_RULE);
}

static classifier make_sorter(struct graph *graph, node_id id, bool waiving)
{
    const struct graph_node *node = graph_node(graph, id);
    const struct table *table = node->stage.table;
    if (node->phase == PHASE_APPLIED)
        return class_of_exit(table ? table->rules[node->rule].exit : node->rule);
    if (node->stage.tracker)
        return context_recognise(&graph->contexts, graph_context(graph, id), node->stage.tracker,
                                 node->rule);
    if (!table)
        return UNCLASSIFIED;
    return context_classifier(&graph->contexts, graph_context(graph, id),
                              (struct table_view){table, node->rule, .waiving = waiving});
}

void graph_split(struct graph *graph, node_id id, packet_set packets, share_vec *out)
{
    struct graph_node *node = graph->nodes.items[id];
    if (!node->has_sorter)
        node->sorter = make_sorter(graph, id, false);
    node->has_sorter = true;
    packets_split(graph->space, packets, node->sorter, out);
}

void graph_split_waiving(struct graph *graph, node_id id, packet_set packets, share_vec *out)
{
    packets_split(graph->space, packets, make_sorter(graph, id, true), out);
}

static struct edge *new_edge(struct graph *graph, enum move_kind kind, uint32_t exit,
                             uint32_t count)
{
    struct edge *edge = arena_alloc(graph->arena, sizeof *edge + count * sizeof(node_id));
    *edge = (struct edge){kind, exit, {0, 0, 0, ALL_PACKETS, ALL_PACKETS}, .count = count};
    return edge;
}

/* `number` is the context's, if that is unchanged; otherwise NOT_INTERNED. */
static const struct edge *edge_of_move(struct graph *graph, struct context *context,
                                       uint32_t number, uint32_t exit, const struct move *move)
{
    bool goes_on = move->kind == MOVE_PICK || move->kind == MOVE_COPY || move->kind == MOVE_EITHER;
    struct edge *edge = new_edge(graph, move->kind, exit, goes_on ? move->ports.count : 0);
    edge->doubt = move->doubt;
    edge->assumption = move->assumption;
    if (!edge->count) {
        edge->kind = goes_on ? MOVE_DROP : move->kind;
        return edge;
    }
    if (!context_act(&graph->contexts, context, move, &edge->picks)) {
        edge = new_edge(graph, MOVE_UNKNOWN, exit, 0);
        edge->doubt = "a path crosses more NAT than can be followed: 21 addresses and ports";
        return edge;
    }
    if (move->actions.count || number == NOT_INTERNED)
        number = intern(&graph->contexts.all, context);
    for (uint32_t i = 0; i < edge->count; i++)
        edge->targets[i] = node_at(graph, move->ports.items[i], number, PHASE_STAGE, NO_RULE);
    return edge;
}

const struct edge *graph_repaired_edge(struct graph *graph, node_id id, uint32_t exit,
                                       const struct move *move)
{
    struct context context = *graph_context(graph, id);
    return edge_of_move(graph, &context, graph_node(graph, id)->context, exit, move);
}

static const struct edge *doubted_edge(struct graph *graph, const struct graph_node *node,
                                       struct choice choice)
{
    struct edge *edge = new_edge(graph, MOVE_EITHER, choice.exit, 2);
    edge->doubt = node->stage.table ? node->stage.table->rules[choice.doubted].doubt
                                    : "a reply that is still translated may look like a tracked "
                                      "connection's, if NAT kept its address and port";
    edge->targets[0] =
        node_at(graph, node->spot.port, node->context, PHASE_APPLIED, choice.doubted);
    edge->targets[1] =
        node_at(graph, node->spot.port, node->context, PHASE_SKIPPED, choice.doubted);
    return edge;
}

static const struct edge *make_edge(struct graph *graph, node_id id, uint32_t class)
{
    const struct graph_node *node = graph_node(graph, id);
    if (class == CLASS_TURN) {
        struct edge *edge = new_edge(graph, MOVE_PICK, 0, 1);
        edge->targets[0] = node_at(graph, node->spot.port, node->context, PHASE_TURN, NO_RULE);
        return edge;
    }
    struct choice choice = choice_of_class(node->stage.table, class);
    if (choice.doubted != NO_RULE)
        return doubted_edge(graph, node, choice);

    struct context context = *graph_context(graph, id);
    uint32_t number = node->context;
    /* The edge keeps neither list, and most moves fit in these. */
    struct action actions[8];
    struct port ports[8];
    struct move move = {graph->arena, .actions = {actions, 0, G_N_ELEMENTS(actions)},
                        .ports = {ports, 0, G_N_ELEMENTS(ports)}};
    if (node->phase == PHASE_TURN) {
        context_turn(&context);
        if (choice.exit)
            context_set(&graph->contexts, &context, FIELD_ICMP_TYPE, echo_replies[choice.exit]);
        if (node->stage.back.part)
            move_to(&move, node->stage.back);
        return edge_of_move(graph, &context, NOT_INTERNED, choice.exit, &move);
    }
    if (node->stage.tracker && choice.exit) {
        context_recall(&graph->contexts, &context, choice.exit);
        number = NOT_INTERNED;
        choice.exit = 1;
    }
    node->spot.port.part->class->follow(&node->spot, choice.exit, &move);
    return edge_of_move(graph, &context, number, choice.exit, &move);
}

const struct edge *graph_edge(struct graph *graph, node_id node, uint32_t class)
{
    class &= ~(uint32_t)MOST_WAIVED;
    uint32_t number = intern(&graph->edge_keys, &(struct edge_key){node, class});
    if (number == graph->edges.count)
        vec_push(NULL, &graph->edges, make_edge(graph, node, class));
    return graph->edges.items[number];
}
