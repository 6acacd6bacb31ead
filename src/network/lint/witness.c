/* The path by which a finding's packets come to where it happens. */
#include "network/lint/linter.h"

/* A step of the walk back: the packet goes on along the arc, to the clue before. */
struct clue {
    const struct arc *arc;
    uint32_t visit, onward;
};

static struct leg leg_of(const struct search *search, const struct arc *arc)
{
    return (struct leg){search->visits.items[arc->visit].node, arc->class, arc->edge};
}

void linter_show_path(struct linter *linter, struct finding *finding, const struct search *search,
                      uint32_t visit, packet_set packets, const struct arc *const *arcs,
                      uint32_t arc_count, enum ending ending)
{
    struct inquiry *inquiry = &linter->inquiry;
    struct packet_space *space = inquiry->graph->space;
    struct assignment example;
    packets_example(space, packets, &example);
    packet_set one = packets_of_assignment(space, &example, packets);

    VEC(struct clue) clues = {0};
    g_autofree bool *seen = g_new0(bool, search->visits.count);
    uint32_t head = vec_push(NULL, &clues, (struct clue){NULL, visit});
    for (seen[visit] = true; head < clues.count && clues.items[head].visit >= search->start_count;
         head++) {
        uint32_t at = clues.items[head].visit;
        BUCKET_EACH (number, &search->inward, at) {
            const struct arc *arc = &search->arcs.items[*number];
            if (!seen[arc->visit] &&
                packets_and(space, one, edge_carry(inquiry->graph, arc->edge, arc->packets))) {
                seen[arc->visit] = true;
                vec_push(NULL, &clues, (struct clue){arc, arc->visit, head});
            }
        }
    }
    struct path path = {ending, .packets = one};
    for (uint32_t i = head; head < clues.count && i; i = clues.items[i].onward)
        vec_push(inquiry->arena, &path.legs, leg_of(search, clues.items[i].arc));
    for (uint32_t i = 0; i < arc_count; i++)
        vec_push(inquiry->arena, &path.legs, leg_of(search, arcs[i]));
    if (head == clues.count)
        inquiry_fault(inquiry, "a finding's packet comes from nowhere");
    else
        evidence_path(inquiry, &path, finding->result, finding->result->network);
    struct port start = path.legs.count
                            ? graph_node(inquiry->graph, path.legs.items->node)->spot.port
                            : (struct port){0};
    if (start.part && is_design_port(start, PORT_ENTER))
        finding->result->network->sender =
            inquiry_say(inquiry, "%s", ((const struct interface *)start.object)->name);
    vec_free(&clues);
}
