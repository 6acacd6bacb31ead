#include "network/analysis/search/game.h"

struct play {
    const struct search *search;
    struct game game;
    bool every_copy;
    const packet_set *viable; /* a pick is made only among these */
    packet_set *wins;
};

/* The packets that win past an arc, with what it picks still in them. */
static packet_set won_beyond(const struct play *play, const struct arc *arc)
{
    struct packet_space *space = play->search->graph->space;
    enum move_kind kind = arc->edge->kind;
    bool every = kind == MOVE_PICK   ? play->game.every_pick
                 : kind == MOVE_COPY ? play->every_copy
                                     : play->game.surely;
    packet_set some = NO_PACKETS;
    for (uint32_t i = 0; i < arc->edge->count; i++)
        some = packets_or(space, some, play->wins[arc_target(play->search, arc, i)]);
    for (uint32_t i = 0; every && arc->edge->count > 1 && i < arc->edge->count; i++) {
        uint32_t target = arc_target(play->search, arc, i);
        if (kind == MOVE_PICK && play->viable)
            some = packets_minus(space, some,
                                 packets_minus(space, play->viable[target], play->wins[target]));
        else
            some = packets_and(space, some, play->wins[target]);
    }
    return some;
}

static packet_set quantify(struct packet_space *space, packet_set set, uint32_t variables,
                           packet_set values, bool every)
{
    if (!variables)
        return set;
    return every ? packets_for_all(space, set, variables, values)
                 : packets_exists(space, packets_and(space, set, values), variables);
}

static packet_set won_by(const struct play *play, const struct arc *arc)
{
    const struct search *search = play->search;
    struct packet_space *space = search->graph->space;
    const struct edge *edge = arc->edge;
    if (edge->kind == MOVE_UNKNOWN)
        return play->game.surely ? NO_PACKETS : arc->packets;
    bool all_win = edge->count > 0;
    for (uint32_t i = 0; i < edge->count && all_win; i++) {
        uint32_t target = arc_target(search, arc, i);
        all_win = play->wins[target] == search->visits.items[target].reached;
    }
    if (all_win)
        return arc->packets;
    packet_set won = won_beyond(play, arc);
    won = quantify(space, won, edge->picks.chosen, edge->picks.chosen_values,
                   play->game.every_pick || play->game.every_nat);
    won = quantify(space, won, edge->picks.unassigned, edge->picks.unassigned_values,
                   play->game.surely);
    return packets_and(space, won, arc->packets);
}

/* Returns whether the arc's visit now wins more. */
static bool improve(struct play *play, const struct arc *arc)
{
    packet_set *wins = &play->wins[arc->visit], before = *wins;
    if ((play->game.failed && play->game.failed[arc->visit]) ||
        before == play->search->visits.items[arc->visit].reached)
        return false;
    *wins = packets_or(play->search->graph->space, before, won_by(play, arc));
    return *wins != before;
}

static void queue_inward(const struct search *search, uint32_t visit, u32_vec *queue, bool *queued)
{
    BUCKET_EACH (arc, &search->inward, visit) {
        if (!queued[*arc])
            vec_push(NULL, queue, *arc);
        queued[*arc] = true;
    }
}

/* Grows `play->wins` from what is in it. The queue is of arcs, so that one with many targets waits
 * for them all, and is not looked at again for each. */
static packet_set *spread(struct play *play)
{
    const struct search *search = play->search;
    u32_vec queue = {0};
    bool *queued = g_new0(bool, search->arcs.count);
    if (search->doubted && !play->game.surely)
        VEC_EACH (arc, &search->arcs)
            if (arc->edge->kind == MOVE_UNKNOWN)
                improve(play, arc);
    for (uint32_t i = search->visits.count; i--;)
        if (play->wins[i])
            queue_inward(search, i, &queue, queued);
    for (uint32_t head = 0; head < queue.count && !budget_spent(search->graph->budget); head++) {
        const struct arc *arc = &search->arcs.items[queue.items[head]];
        queued[queue.items[head]] = false;
        if (improve(play, arc))
            queue_inward(search, arc->visit, &queue, queued);
    }
    vec_free(&queue);
    g_free(queued);
    return play->wins;
}

static struct play play_new(const struct search *search, struct game game)
{
    return (struct play){search, game, .wins = g_new0(packet_set, search->visits.count)};
}

void game_spread(const struct search *search, struct game game, packet_set *wins)
{
    spread(&(struct play){search, game, .wins = wins});
}

packet_set *game_viable(const struct search *search, bool surely)
{
    const struct course *course = search->course;
    if (!course->via_count && !course->avoid_count)
        return NULL;
    struct play doom = play_new(search, (struct game){.every_pick = true, .surely = !surely});
    struct play viable = play_new(search, (struct game){.surely = surely});
    doom.every_copy = true;
    for (uint32_t i = 0; i < search->visits.count; i++)
        if (search->visits.items[i].role == ROLE_AVOIDED)
            doom.wins[i] = search->visits.items[i].reached;
    spread(&doom);
    for (uint32_t i = 0; i < search->visits.count; i++)
        if (search->visits.items[i].progress == course->via_count)
            viable.wins[i] =
                packets_minus(search->graph->space, search->visits.items[i].reached, doom.wins[i]);
    g_free(doom.wins);
    return spread(&viable);
}

packet_set *game_solve(const struct search *search, struct game game)
{
    struct play play = play_new(search, game);
    /* More viable candidates make it harder to win, so the bounds swap. */
    g_autofree packet_set *viable = game.every_pick ? game_viable(search, !game.surely) : NULL;
    play.viable = viable;
    for (uint32_t i = 0; i < search->visits.count; i++) {
        const struct visit *visit = &search->visits.items[i];
        if (game.failed && game.failed[i])
            continue;
        if (game.with_reply && visit->role == ROLE_ANSWERED)
            play.wins[i] = visit->reached;
        else if (!game.with_reply && visit->role == ROLE_ARRIVED &&
                 (!game.site || game.site == graph_node(search->graph, visit->node)->stage.site))
            play.wins[i] =
                course_arrivals(search->course, search->graph, visit->node, visit->reached);
    }
    return spread(&play);
}
