/* Packets are split by how they are forwarded, lazily. One packet's graph is searched for a cut;
 * the paths which show that there is none then settle every packet that can take them all. */
#include "network/analysis/failures/failures.h"

#include "network/analysis/failures/cuts.h"

/* One of the sender's calls, to any member of the receiver. */
struct line {
    struct pair *pair;
    struct call *call;
    uint32_t first_vertex;
};

/* What an edge of the plain graph needs of a packet. */
struct condition {
    uint32_t line, from, to;
    packet_set packets;
};

struct trial {
    struct inquiry *inquiry;
    const struct member *sender;
    struct game game;
    VEC(struct pair *) pairs;
    VEC(struct line) lines;
    VEC(struct condition) conditions; /* by label */
    struct interner hazards;
    VEC(bool) vague_vertices;
    struct plain plain;
    packet_set packet, settled; /* the one being tried, and those that go the same way so far */
    packet_set undecided;
    const char *vague; /* why a hazard that was met may be the same as any other */
    bool fears_worst;  /* all such hazards fail, besides those that are tried */
};

/* The sender's own loss leaves nothing to send, and so breaks nothing. */
static void add_vertex(struct trial *trial, const struct hazard *const *hazards, uint32_t count,
                       const struct hazard *another)
{
    struct plain_vertex vertex = {trial->plain.hazards.count};
    bool is_vague = false;
    for (uint32_t i = 0; i <= count; i++) {
        const struct hazard *hazard = i < count ? hazards[i] : another;
        if (!hazard || hazard == trial->sender->hazard)
            continue;
        vec_push(NULL, &trial->plain.hazards, intern(&trial->hazards, &hazard));
        trial->vague = trial->vague ? trial->vague : hazard->doubt;
        is_vague |= hazard->doubt != NULL;
    }
    vec_push(NULL, &trial->vague_vertices, is_vague);
    vertex.hazard_count = trial->plain.hazards.count - vertex.first_hazard;
    vec_push(NULL, &trial->plain.vertices, vertex);
}

/* The packets that, once at the visit, are in `part` whatever NAT has picked. */
static packet_set regardless(struct packet_space *space, const struct visit *visit, packet_set part)
{
    return packets_minus(
        space, packets_exists(space, part, ALL_SLOTS),
        packets_exists(space, packets_minus(space, visit->reached, part), ALL_SLOTS));
}

static void add_line(struct trial *trial, struct pair *pair, struct call *call)
{
    const struct search *search = call_search(call, true);
    if (!search)
        return;
    struct packet_space *space = search->graph->space;
    uint32_t first = trial->plain.vertices.count, line = trial->lines.count;
    vec_push(NULL, &trial->lines, (struct line){pair, call, first});
    vec_push(NULL, &trial->conditions,
             (struct condition){line, PLAIN_SOURCE, first, call->packets});
    for (uint32_t i = 0; i < search->visits.count; i++) {
        const struct visit *visit = &search->visits.items[i];
        const struct stage *stage = &graph_node(search->graph, visit->node)->stage;
        add_vertex(trial, stage->hazards, stage->hazard_count,
                   visit->role == ROLE_ARRIVED ? call->receiver->hazard : NULL);
        if (visit->role != (trial->game.with_reply ? ROLE_ANSWERED : ROLE_ARRIVED))
            continue;
        packet_set through = trial->game.with_reply ? visit->reached
                                                    : course_arrivals(&call->course, search->graph,
                                                                      visit->node, visit->reached);
        vec_push(
            NULL, &trial->conditions,
            (struct condition){line, first + i, PLAIN_SINK, regardless(space, visit, through)});
    }
    VEC_EACH (arc, &search->arcs) {
        packet_set packets = regardless(space, &search->visits.items[arc->visit], arc->packets);
        for (uint32_t i = 0; arc->edge->kind != MOVE_EITHER && i < arc->edge->count; i++)
            vec_push(NULL, &trial->conditions,
                     (struct condition){line, first + arc->visit,
                                        first + arc_target(search, arc, i), packets});
    }
}

static bool is_feared(const struct trial *trial, uint32_t vertex)
{
    return trial->fears_worst && trial->vague_vertices.items[vertex];
}

/* The packets that arrive by some path when these hazards fail; NULL for none. */
static packet_set survivors(struct trial *trial, const bool *failed, bool surely)
{
    struct packet_space *space = trial->inquiry->graph->space;
    packet_set won = NO_PACKETS;
    VEC_EACH (line, &trial->lines) {
        const struct search *search = &line->call->search;
        g_autofree bool *gone = g_new0(bool, search->visits.count);
        for (uint32_t i = 0; i < search->visits.count; i++) {
            struct plain_vertex vertex = trial->plain.vertices.items[line->first_vertex + i];
            gone[i] = is_feared(trial, line->first_vertex + i);
            for (uint32_t j = 0; failed && j < vertex.hazard_count; j++)
                gone[i] |= failed[trial->plain.hazards.items[vertex.first_hazard + j]];
        }
        g_autofree packet_set *wins = game_solve(
            search, (struct game){.surely = surely,
                                  .with_reply = trial->game.with_reply,
                                  .every_nat = trial->inquiry->question->expect == EXPECT_REACHABLE,
                                  .failed = gone});
        won = packets_or(
            space, won,
            packets_exists(space, call_settle(line->call, wins[0], surely), line->pair->hidden));
    }
    return won;
}

static bool confirms(const bool *failed, void *data)
{
    struct trial *trial = data;
    struct packet_space *space = trial->inquiry->graph->space;
    packet_set may = survivors(trial, failed, false);
    if (!packets_within(space, trial->packet, may))
        return true;
    packet_set must = survivors(trial, failed, true);
    trial->settled = packets_and(space, trial->settled, may);
    trial->undecided =
        packets_or(space, trial->undecided, packets_minus(space, trial->settled, must));
    return false;
}

/* One packet of the set. A host's address is left open, as in the set. */
static packet_set one_of(struct packet_space *space, packet_set set, uint32_t open)
{
    struct assignment example;
    packets_example(space, set, &example);
    struct header header = assignment_header(&example);
    return packets_and(space, set, packets_exists(space, packets_of_header(space, &header), open));
}

static void build_edges(struct trial *trial)
{
    struct packet_space *space = trial->inquiry->graph->space;
    packet_set sent = NO_PACKETS;
    plain_clear_edges(&trial->plain);
    for (uint32_t label = 0; label < trial->conditions.count; label++) {
        const struct condition *condition = &trial->conditions.items[label];
        if (condition->from == PLAIN_SOURCE) {
            sent = packets_and(space, trial->packet, condition->packets);
            sent = sent ? one_of(space, sent,
                                 call_unassigned(trial->lines.items[condition->line].call))
                        : sent;
        }
        if (sent && !is_feared(trial, condition->to) &&
            packets_within(space, sent, condition->packets))
            vec_push(NULL, &trial->plain.edges,
                     (struct plain_edge){condition->from, condition->to, label});
    }
    plain_index(&trial->plain);
}

static void settle_by_paths(struct trial *trial, const struct plain_paths *paths)
{
    struct packet_space *space = trial->inquiry->graph->space;
    for (uint32_t path = 0, i = 0; path < paths->ends.count; path++) {
        packet_set takers = ALL_PACKETS;
        const struct line *line = NULL;
        do {
            const struct condition *condition =
                &trial->conditions.items[trial->plain.edges.items[paths->edges.items[i]].label];
            takers = packets_and(space, takers, condition->packets);
            line = &trial->lines.items[condition->line];
        } while (++i < paths->ends.items[path]);
        takers = packets_exists(space, call_settle(line->call, takers, true), line->pair->hidden);
        trial->settled = packets_and(space, trial->settled, takers);
    }
}

/* Returns a smallest set of at most `most` hazards that cuts some of the packets off, or NULL. */
static bool *find_worst(struct trial *trial, packet_set left, uint32_t most)
{
    struct packet_space *space = trial->inquiry->graph->space;
    bool *worst = NULL;
    while (left && most && !trial->inquiry->fault && !budget_spent(trial->inquiry->graph->budget)) {
        struct cut_search search = {&trial->plain,
                                    trial->hazards.count,
                                    most,
                                    trial->inquiry->graph->budget,
                                    confirms,
                                    trial,
                                    g_new0(bool, trial->hazards.count + 1)};
        trial->packet = one_of(space, left, trial->lines.items->pair->hidden);
        trial->settled = left;
        build_edges(trial);
        uint32_t size = find_cut(&search);
        settle_by_paths(trial, &search.paths);
        if (size != NO_CUT) {
            worst = arena_copy(trial->inquiry->arena, search.failed, trial->hazards.count + 1);
            most = size ? size - 1 : 0;
        }
        left = packets_minus(space, left, packets_or(space, trial->settled, trial->packet));
        g_free(search.failed);
        vec_free(&search.paths.edges);
        vec_free(&search.paths.ends);
    }
    return worst;
}

static void show_failures(struct ruling *ruling, struct trial *trial, const bool *failed,
                          packet_set lost)
{
    struct inquiry *inquiry = trial->inquiry;
    struct arena *arena = inquiry->results->arena;
    struct network_evidence *evidence = ruling->result->network;
    ruling_clear_path(ruling);
    VEC_EACH (pair, &trial->pairs)
        if (!evidence->example_text)
            ruling_show_arrival(ruling, *pair, trial->game, lost);
    for (uint32_t i = 0; i < trial->hazards.count; i++) {
        const struct hazard *hazard = *(const struct hazard *const *)interned(&trial->hazards, i);
        if (!failed[i])
            continue;
        const char *name = arena_strdup(arena, hazard->name);
        const struct hazard *own = trial->sender->hazard;
        if (own && (own->doubt || hazard->doubt))
            strings_add_once(
                arena, &ruling->result->assumptions,
                arena_printf(inquiry->arena, "%s is not in %s", trial->sender->name, name));
        struct hop hop = {"link",
                          name,
                          name,
                          "fails",
                          inquiry_place(inquiry, hazard->at),
                          evidence->example,
                          .blocks = true,
                          .fix = "add a path that does not depend on it"};
        vec_push(arena, &evidence->failed, (struct hop *)arena_copy(arena, &hop, sizeof hop));
    }
    evidence->blockers = evidence->failed;
}

/* Hazards that seem to be apart may be one. What survives must do so without any of them. */
static void doubt_vague(struct ruling *ruling, struct trial *trial, packet_set arriving)
{
    struct inquiry *inquiry = trial->inquiry;
    if (!(trial->fears_worst = trial->vague) ||
        (packets_within(inquiry->graph->space, arriving, survivors(trial, NULL, true)) &&
         !find_worst(trial, arriving, inquiry->question->failures)))
        return;
    ruling->undecided = true;
    strings_add_once(inquiry->results->arena, &ruling->result->unknowns, trial->vague);
}

/* Returns the packets that a smallest failure set cuts off. */
static packet_set try_sender(struct ruling *ruling, struct trial *trial, const struct endpoint *to)
{
    struct inquiry *inquiry = trial->inquiry;
    struct packet_space *space = inquiry->graph->space;
    add_vertex(trial, NULL, 0, NULL);
    add_vertex(trial, NULL, 0, NULL);
    VEC_EACH (receiver, &to->members) {
        struct pair *pair = ARENA_NEW(inquiry->arena, struct pair);
        pair_begin(pair, inquiry, trial->sender, *receiver,
                   everyday_packets(inquiry, trial->sender, false), trial->game.with_reply);
        vec_push(NULL, &trial->pairs, pair);
        VEC_EACH (call, &pair->calls)
            add_line(trial, pair, call);
    }
    packet_set arriving = survivors(trial, NULL, true), lost = NO_PACKETS;
    uint32_t shown = ruling->result->network->failed.count;
    const bool *failed = find_worst(trial, arriving, inquiry->question->failures);
    if (!failed) {
        doubt_vague(ruling, trial, arriving);
        return NO_PACKETS;
    }
    packet_set cut_off = packets_minus(space, arriving, survivors(trial, failed, false));
    if (!cut_off)
        inquiry_fault(inquiry, "a set of failures cuts nothing off");
    uint32_t size = 0;
    for (uint32_t i = 0; i < trial->hazards.count; i++)
        size += failed[i];
    if (shown ? size < shown : !ruling->offending_pairs)
        show_failures(ruling, trial, failed, cut_off);
    VEC_EACH (pair, &trial->pairs)
        lost = packets_or(space, lost, pair_reveal(*pair, cut_off));
    return lost;
}

static packet_set try_senders(struct ruling *ruling, const struct endpoint *from,
                              const struct endpoint *to, bool with_reply)
{
    struct inquiry *inquiry = &ruling->inquiry;
    packet_set lost = NO_PACKETS;
    VEC_EACH (sender, &from->members) {
        struct trial trial = {inquiry,
                              *sender,
                              {.surely = true, .with_reply = with_reply},
                              .hazards = INTERNER(const struct hazard *)};
        lost = packets_or(inquiry->graph->space, lost, try_sender(ruling, &trial, to));
        if (trial.undecided) {
            ruling->undecided = true;
            strings_add_once(
                inquiry->results->arena, &ruling->result->unknowns,
                "after some failures, the only paths left are ones that the inputs leave open");
        }
        VEC_EACH (pair, &trial.pairs)
            pair_end(*pair);
        vec_free(&trial.pairs);
        vec_free(&trial.lines);
        vec_free(&trial.conditions);
        vec_free(&trial.vague_vertices);
        interner_clear(&trial.hazards);
        plain_release(&trial.plain);
    }
    return lost;
}

void rule_failures(struct ruling *ruling, const struct endpoint *from, const struct endpoint *to,
                   bool with_reply)
{
    /* Members of which only one will exist are no spares for each other. */
    uint32_t placements = to->one_of ? to->members.count : 1, losing = 0;
    packet_set lost = NO_PACKETS;
    for (uint32_t i = 0; i < placements; i++) {
        struct endpoint placed = *to;
        placed.members.items += i;
        placed.members.count = to->one_of ? 1 : to->members.count;
        packet_set own = try_senders(ruling, from, &placed, with_reply);
        lost = packets_or(ruling->inquiry.graph->space, lost, own);
        losing += own != NO_PACKETS;
    }
    if (losing == placements && !to->perhaps_all) {
        ruling_offend(ruling, from, to, lost);
    } else if (losing) {
        ruling->undecided = true;
        strings_add_once(ruling->inquiry.results->arena, &ruling->result->unknowns, to->one_of);
    }
}

const char *failures_text(struct ruling *ruling)
{
    struct inquiry *inquiry = &ruling->inquiry;
    string_vec names = {0};
    VEC_EACH (failed, &ruling->result->network->failed)
        vec_push(inquiry->arena, &names, (*failed)->component);
    if (!names.count)
        return "";
    return inquiry_say(inquiry, " when %s %s", strings_join(inquiry->arena, &names, " and "),
                       names.count > 1 ? "fail" : "fails");
}
