/* Checks a path by walking one packet through the rules as they were read, with no diagrams, and
 * has each part put its steps into words. */
#include "network/analysis/evidence.h"

#include "network/packets/notation.h"

#include <string.h>

struct walk {
    struct inquiry *inquiry;
    const struct path *path;
    struct assignment example;
    struct network_evidence *evidence;
    struct header shown; /* at the last hop */
    struct packet_box shown_box;
    struct arena *scratch;
    bool detailed; /* only `path` has a format that shows details */
    bool in_reply, in_doubt;
    struct result *result;
};

static struct packet_box describe_header(struct arena *arena, const struct header *header)
{
    static const enum field order[] = {FIELD_IP_SRC,    FIELD_IP_DST,   FIELD_PROTOCOL,
                                       FIELD_SRC_PORT,  FIELD_DST_PORT, FIELD_ICMP_TYPE,
                                       FIELD_ICMP_CODE, FIELD_VLAN,     FIELD_DSCP};
    struct packet_box box = {0};
    const char **texts = ARENA_ARRAY(arena, const char *, G_N_ELEMENTS(order));
    vec_reserve(arena, &box.fields, G_N_ELEMENTS(order));
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        texts[i] = format_number(arena, order[i], header->family, header->fields[order[i]]);
        vec_push(arena, &box.fields,
                 (struct field_values){field_name(order[i]), false, {texts + i, 1, 1}});
    }
    return box;
}

static bool same_header(const struct header *a, const struct header *b)
{
    return memcmp(a->fields, b->fields, FIELD_STATE * sizeof *a->fields) == 0;
}

static bool is_known_blocker(const hop_vec *blockers, const struct hop *hop)
{
    VEC_EACH (other, blockers)
        if (!g_strcmp0((*other)->component, hop->component) &&
            !g_strcmp0((*other)->text, hop->text) && !g_strcmp0((*other)->fix, hop->fix) &&
            (*other)->source.line == hop->source.line &&
            (*other)->source.column == hop->source.column)
            return true;
    return false;
}

static void add_blocker(struct arena *arena, hop_vec *blockers, struct hop *hop)
{
    if (is_known_blocker(blockers, hop))
        return;
    uint32_t at = vec_push(arena, blockers, hop);
    for (; at && blockers->items[at - 1]->fixed && !hop->fixed; at--) {
        blockers->items[at] = blockers->items[at - 1];
        blockers->items[at - 1] = hop;
    }
}

/* Whether an earlier repair on the path is the same change to a setting. */
static bool is_changed_already(const struct walk *walk, const struct repair *repair)
{
    VEC_EACH (leg, &walk->path->legs) {
        if (leg->repair == repair)
            break;
        if (repair && repair->change && leg->repair && leg->repair->change == repair->change)
            return true;
    }
    return false;
}

static struct hop *hop_of(struct inquiry *inquiry, const struct account *account, bool blocks)
{
    struct arena *arena = inquiry->results->arena;
    struct hop *hop = ARENA_NEW(arena, struct hop);
    *hop = (struct hop){arena_strdup(arena, account->kind),
                        arena_strdup(arena, account->component),
                        arena_strdup(arena, account->node ? account->node : account->component),
                        arena_strdup(arena, account->text ? account->text : ""),
                        inquiry_place(inquiry, account->at),
                        .blocks = blocks};
    if (blocks) {
        hop->fixed = account->fixed;
        hop->fix = arena_strdup(arena, account->fix);
        hop->code = arena_strdup(arena, account->code);
    }
    return hop;
}

void evidence_no_call(const struct pair *pair, struct network_evidence *evidence)
{
    struct inquiry *inquiry = pair->inquiry;
    const struct part_class *class = pair->receiver->part->class;
    struct account account = {0};
    if (class->explain_no_call)
        class->explain_no_call(pair->sender, pair->receiver, inquiry->arena, &account);
    if (!account.component)
        return;
    struct hop *hop = hop_of(inquiry, &account, true);
    evidence->sender = arena_strdup(inquiry->results->arena, pair->sender->name);
    evidence->receiver = arena_strdup(inquiry->results->arena, pair->receiver->name);
    vec_push(inquiry->results->arena, &evidence->hops, hop);
    add_blocker(inquiry->results->arena, &evidence->blockers, hop);
}

static void add_hop(struct walk *walk, node_id node, struct step *step, bool blocks)
{
    struct inquiry *inquiry = walk->inquiry;
    struct arena *arena = inquiry->results->arena;
    step->arena = walk->scratch;
    for (enum field field = 0; blocks && field < FIELD_STATE; field++)
        step->values[field] =
            context_values(&inquiry->graph->contexts, graph_context(inquiry->graph, node), field,
                           walk->path->packets, walk->scratch);
    struct account account = {0};
    step->spot.port.part->class->explain(step, &account);
    VEC_EACH (assumption, &account.assumptions)
        strings_add_once(arena, &walk->result->assumptions, *assumption);
    if (!account.component)
        return;

    struct hop *hop = hop_of(inquiry, &account, blocks);
    hop->in_reply = step->spot.reply;
    hop->uncertain = walk->in_doubt && !blocks;
    VEC_EACH (detail, &account.details)
        if (walk->detailed)
            vec_push(arena, &hop->details, arena_strdup(arena, *detail));
    if (!same_header(&walk->shown, &step->header)) {
        walk->shown = step->header;
        walk->shown_box = describe_header(arena, &step->header);
        if (walk->in_reply == hop->in_reply)
            hop->rewritten = format_header(arena, &step->header);
    }
    walk->in_reply = hop->in_reply;
    hop->header = walk->shown_box;
    vec_push(arena, hop->in_reply ? &walk->evidence->reply_hops : &walk->evidence->hops, hop);
    if (blocks && !is_changed_already(walk, step->repair))
        add_blocker(arena, &walk->evidence->blockers, hop);
}

/* Finds the rule that applies, adding a hop for each one waived before it. Returns whether that
 * agrees with the class that the diagram gave. */
static bool look_up(struct walk *walk, const struct leg *leg, struct step *step)
{
    const struct graph_node *node = graph_node(walk->inquiry->graph, leg->node);
    const struct table *table = node->stage.table;
    struct choice choice = choice_of_class(table, leg->class);
    uint32_t index =
        node->phase == PHASE_APPLIED ? node->rule : table_lookup(table, node->rule, &step->header);
    uint32_t waived = 0;
    for (; choice.waived && index != NO_RULE && table->rules[index].exit == table->waivable_exit &&
           !table->rules[index].doubt;
         waived++) {
        struct step waiver = *step;
        waiver.exit = table->waivable_exit;
        waiver.rule = &table->rules[index];
        waiver.repair = NULL;
        waiver.waived = true;
        add_hop(walk, leg->node, &waiver, true);
        index = table_lookup(table, index, &step->header);
    }
    step->rule = index == NO_RULE ? NULL : &table->rules[index];
    bool doubted = step->rule && step->rule->doubt && node->phase != PHASE_APPLIED;
    return MIN(waived, MOST_WAIVED) == choice.waived &&
           choice.doubted == (doubted ? index : NO_RULE) &&
           choice.exit == (step->rule ? step->rule->exit : table->otherwise);
}

static bool walk_leg(struct walk *walk, uint32_t index)
{
    struct graph *graph = walk->inquiry->graph;
    const struct leg *leg = &walk->path->legs.items[index];
    const struct graph_node *node = graph_node(graph, leg->node);
    bool last = index + 1 == walk->path->legs.count;
    bool takes_exit = leg->edge && leg->class != CLASS_TURN;
    struct step step = {.spot = node->spot, .repair = leg->repair};
    step.header = context_header(&graph->contexts, graph_context(graph, leg->node), &walk->example);
    step.arrived = !takes_exit && node->stage.site;
    walk->evidence->arrives |= leg->class == CLASS_TURN || walk->path->ending == ENDS_ARRIVED;
    if (takes_exit) {
        step.exit = leg->edge->exit;
        if (!last || leg->edge->count)
            step.next = &graph_node(graph, last ? leg->edge->targets[0] : leg[1].node)->spot.port;
        if (node->stage.table && !look_up(walk, leg, &step))
            return false;
    }
    walk->in_doubt = node->phase == PHASE_APPLIED || (takes_exit && leg->edge->kind >= MOVE_EITHER);
    bool undecided =
        takes_exit && choice_of_class(node->stage.table, leg->class).doubted != NO_RULE;
    if (node->phase != PHASE_TURN && !undecided && (takes_exit || step.arrived))
        add_hop(walk, leg->node, &step,
                leg->repair || (last && walk->path->ending == ENDS_DROPPED));
    return true;
}

void evidence_path(struct inquiry *inquiry, const struct path *path, struct result *result,
                   struct network_evidence *evidence)
{
    struct arena *arena = inquiry->results->arena;
    struct walk walk = {inquiry, path, .evidence = evidence, .result = result};
    walk.scratch = arena_new();
    walk.detailed = strcmp(inquiry->results->command, "path") == 0;
    packets_example(inquiry->graph->space, path->packets, &walk.example);
    walk.shown = assignment_header(&walk.example);
    evidence->example = walk.shown_box = describe_header(arena, &walk.shown);
    evidence->complete = path->ending == ENDS_ARRIVED;
    evidence->example_text = format_header(arena, &walk.shown);
    for (uint32_t i = 0; i < path->legs.count && !inquiry->fault; i++) {
        const struct edge *edge = path->legs.items[i].edge;
        if (!walk_leg(&walk, i))
            inquiry_fault(inquiry, "the example packet does not follow the path found");
        if (edge && edge->assumption)
            strings_add_once(arena, &result->assumptions, edge->assumption);
    }
    arena_free(walk.scratch);
}
