#include "network/analysis/diff/fates.h"

#include "base/digest.h"
#include "network/analysis/diff/ends.h"

enum { FATE_ARRIVES = 1, FATE_LOST };
enum progress { VISIT_NEW, VISIT_BEGUN, VISIT_DONE };

struct seer {
    const struct fate_question *question;
    struct inquiry *inquiry;
    struct packet_space *space;

    /* Of the call in hand. The arrays are by visit. */
    const struct search *search;
    const packet_set *must, *may;
    packet_set arrived;
    fate_vec *fates;
    uint8_t *progress;
};

static void put(struct seer *self, fate_vec *fates, uint64_t digest, packet_set packets)
{
    if (!packets)
        return;
    VEC_EACH (fate, fates) {
        if (fate->digest == digest) {
            fate->packets = packets_or(self->space, fate->packets, packets);
            return;
        }
    }
    vec_push(self->inquiry->arena, fates, (struct fate){digest, packets});
}

/* Gives the packets one more way to arrive. Sums make the order of the ways immaterial. */
static void add_way(struct seer *self, fate_vec *fates, uint64_t digest, packet_set packets)
{
    fate_vec grown = {0};
    if (!packets)
        return;
    packet_set fresh = packets;
    VEC_EACH (fate, fates) {
        put(self, &grown, fate->digest, packets_minus(self->space, fate->packets, packets));
        put(self, &grown, fate->digest == digest ? digest : fate->digest + digest,
            packets_and(self->space, fate->packets, packets));
        fresh = packets_minus(self->space, fresh, fate->packets);
    }
    put(self, &grown, digest, fresh);
    *fates = grown;
}

/* Forgets variables whose values are picked or not yet assigned. Where the value matters, the
 * values that lead to each fate become part of it. */
static fate_vec forget(struct seer *self, const fate_vec *fates, uint32_t variables,
                       packet_set values)
{
    fate_vec rest = {0};
    if (!variables)
        return *fates;
    VEC_EACH (fate, fates) {
        packet_set always = packets_for_all(self->space, fate->packets, variables, values);
        packet_set sometimes = packets_minus(self->space, fate->packets, always);
        add_way(self, &rest, fate->digest, always);
        add_way(self, &rest, digest_chain(fate->digest, sometimes),
                packets_exists(self->space, sometimes, variables));
    }
    return rest;
}

static uint64_t incomparable(const struct seer *self)
{
    return digest_chain(0, self->question->version);
}

static uint64_t digest_doubt(struct seer *self, const struct arc *arc, const char *doubt)
{
    const struct transition *transition = self->question->transition;
    if (self->question->doubts)
        strings_add_once(self->inquiry->results->arena, self->question->doubts, doubt);
    if (transition_rewords(transition, doubt))
        return incomparable(self);
    const struct graph_node *next =
        arc->edge->count ? graph_node(self->search->graph, arc->edge->targets[0]) : NULL;
    bool is_rule = next && next->phase == PHASE_APPLIED && next->stage.table;
    return digest_text(
        doubt,
        is_rule ? transition->meaning(transition, next->stage.table->rules[next->rule].at) : 0);
}

/* What is not modelled may lead to any setting, but the search has shown the receiver's own if it
 * has arrived by another way. */
static fate_vec fates_unknown(struct seer *self, const struct arc *arc, packet_set open)
{
    const struct fate_question *question = self->question;
    packet_set unseen = question->transition->reroutes ? open
                        : question->is_receiver_edited
                            ? packets_minus(self->space, open, self->arrived)
                            : NO_PACKETS;
    fate_vec fates = {0};
    put(self, &fates, incomparable(self), unseen);
    put(self, &fates, digest_doubt(self, arc, arc->edge->doubt),
        packets_minus(self->space, open, unseen));
    return fates;
}

static fate_vec fates_at(struct seer *self, uint32_t visit);

static fate_vec fates_beyond(struct seer *self, const struct arc *arc, packet_set open)
{
    const struct edge *edge = arc->edge;
    bool is_choice = edge->count > 1 && edge->kind == MOVE_PICK && self->question->game.every_pick;
    packet_set doubted = edge->kind == MOVE_EITHER ? open : NO_PACKETS;
    fate_vec fates = {0}, first = fates_at(self, arc_target(self->search, arc, 0));
    packet_set alike = doubted;
    for (uint32_t i = 1; alike && i < edge->count; i++) {
        fate_vec other = fates_at(self, arc_target(self->search, arc, i));
        alike = packets_and(self->space, alike, fates_agree(self->space, &first, &other));
    }
    doubted = packets_minus(self->space, doubted, alike);
    uint64_t doubt = doubted ? digest_doubt(self, arc, edge->doubt) : 0;
    for (uint32_t i = 0; i < edge->count; i++) {
        fate_vec next = fates_at(self, arc_target(self->search, arc, i));
        VEC_EACH (fate, &next) {
            packet_set own = packets_and(self->space, fate->packets, open);
            add_way(self, &fates, is_choice ? digest_chain(1, fate->digest) : fate->digest,
                    packets_minus(self->space, own, doubted));
            add_way(self, &fates, digest_chain(doubt + i, fate->digest),
                    packets_and(self->space, own, doubted));
        }
    }
    return forget(
        self, &fates, edge->picks.chosen | edge->picks.unassigned,
        packets_and(self->space, edge->picks.chosen_values, edge->picks.unassigned_values));
}

static fate_vec fates_at(struct seer *self, uint32_t index)
{
    const struct visit *visit = &self->search->visits.items[index];
    packet_set open = packets_minus(self->space, self->may[index], self->must[index]);
    fate_vec fates = {0};
    if (self->progress[index] == VISIT_DONE)
        return self->fates[index];
    put(self, &fates, FATE_ARRIVES, self->must[index]);
    if (self->progress[index] == VISIT_BEGUN) {
        put(self, &fates, incomparable(self), open);
        return fates;
    }
    self->progress[index] = VISIT_BEGUN;
    for (uint32_t i = 0; open && i < visit->arc_count; i++) {
        const struct arc *arc = &self->search->arcs.items[visit->first_arc + i];
        packet_set own = packets_and(self->space, open, arc->packets);
        fate_vec next = !own                              ? (fate_vec){0}
                        : arc->edge->kind == MOVE_UNKNOWN ? fates_unknown(self, arc, own)
                        : arc->edge->count                ? fates_beyond(self, arc, own)
                                                          : (fate_vec){0};
        VEC_EACH (fate, &next)
            put(self, &fates, fate->digest, fate->packets);
    }
    self->progress[index] = VISIT_DONE;
    return self->fates[index] = fates;
}

static fate_vec fates_of_call(struct seer *self, struct call *call)
{
    struct game game = self->question->game;
    self->may = call_wins(call, game);
    game.surely = true;
    self->must = call_wins(call, game);
    if (!self->must || !self->may)
        return (fate_vec){0};
    self->search = &call->search;
    self->arrived = NO_PACKETS;
    VEC_EACH (visit, &call->search.visits)
        if (visit->role == ROLE_ARRIVED)
            self->arrived = packets_or(self->space, self->arrived,
                                       packets_exists(self->space, visit->reached, ALL_SLOTS));
    g_autofree fate_vec *by_visit = self->fates = g_new0(fate_vec, call->search.visits.count);
    g_autofree uint8_t *progress = self->progress = g_new0(uint8_t, call->search.visits.count);
    fate_vec fates = fates_at(self, 0);
    uint32_t unassigned = call_unassigned(call);
    return forget(
        self, &fates, unassigned,
        packets_exists(self->space, call->packets, ~(unassigned | 1U << VARIABLE_FAMILY)));
}

fate_vec fates_of(struct inquiry *inquiry, const struct fate_question *question, packet_set packets)
{
    struct seer self = {question, inquiry, inquiry->graph->space};
    uint32_t hidden = ends_host_variables(question->from, question->to);
    fate_vec fates = {0};
    packet_set lost = NO_PACKETS;
    struct pair pair;
    packets = packets_exists(self.space, packets, hidden);
    VEC_EACH (sender, &question->from->members) {
        VEC_EACH (receiver, &question->to->members) {
            pair_begin(&pair, inquiry, *sender, *receiver, packets, question->game.with_reply);
            VEC_EACH (call, &pair.calls) {
                lost =
                    packets_or(self.space, lost, packets_exists(self.space, call->packets, hidden));
                fate_vec own = fates_of_call(&self, call);
                VEC_EACH (fate, &own)
                    add_way(&self, &fates, fate->digest,
                            packets_exists(self.space, fate->packets, hidden));
            }
            pair_end(&pair);
        }
    }
    VEC_EACH (fate, &fates)
        lost = packets_minus(self.space, lost, fate->packets);
    put(&self, &fates, FATE_LOST, lost);
    return fates;
}

packet_set fates_agree(struct packet_space *space, const fate_vec *a, const fate_vec *b)
{
    packet_set same = NO_PACKETS;
    VEC_EACH (one, a)
        VEC_EACH (other, b)
            if (one->digest == other->digest)
                same = packets_or(space, same, packets_and(space, one->packets, other->packets));
    return same;
}
