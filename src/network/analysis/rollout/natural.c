/* The properties that a change has when nobody states any. Hosts' own addresses are left out of
 * every set, since a host may get others. */
#include "network/analysis/rollout/duty.h"

#include "network/analysis/diff/ends.h"
#include "network/analysis/evidence.h"
#include "network/analysis/rollout/undecided.h"
#include "network/analysis/sweep.h"

/* Each way of arriving that holds on both sides must hold between them. */
static const struct game ways[] = {
    {0}, {.every_pick = true}, {.with_reply = true}, {.every_pick = true, .with_reply = true}};
enum { WAY_COUNT = G_N_ELEMENTS(ways), WAYS_WITHOUT_REPLY = 2 };

/* What the two sides say of one pair. */
struct custom {
    packet_set must[SIDE_COUNT], may[SIDE_COUNT];
    packet_set kept[WAY_COUNT], hoped[WAY_COUNT]; /* what must and what may arrive on both sides */
    bool has_kept;
};

struct nature {
    struct interner pairs; /* of roster entries */
    VEC(struct custom) customs;
};

static const struct selector everything = {.patterns = {&(struct pattern){0}, 1, 1}};

/* Returns NULL if nothing arrives on either side. */
static struct custom *custom_of(const struct probe *probe, const struct endpoint *from,
                                const struct endpoint *to)
{
    const struct property *property = probe->duty->property;
    struct nature *nature = property->data;
    const void *key[] = {roster_find(probe->survey, &property->from, from),
                         roster_find(probe->survey, &property->to, to)};
    uint32_t number = interner_find(&nature->pairs, key);
    return number == NOT_INTERNED ? NULL : &nature->customs.items[number];
}

static struct result *add_violation(struct probe *probe, struct inquiry *inquiry,
                                    const struct endpoint *from, const struct endpoint *to,
                                    packet_set packets)
{
    probe->finding = FINDING_UNSAFE;
    if (!probe->evidence)
        return NULL;
    struct result *result = inquiry_result(inquiry);
    result->network->from = arena_strdup(probe->evidence->arena, from->name);
    result->network->to = arena_strdup(probe->evidence->arena, to->name);
    evidence_set_packets(inquiry, result->network, packets);
    return result;
}

static void add_doubt(struct probe *probe, string_vec *doubts, const char *doubt)
{
    if (doubt)
        strings_add_once(probe->arena, doubts, doubt);
}

static void judge_flow(struct probe *probe, struct inquiry *inquiry, const struct flow *flow)
{
    struct packet_space *space = inquiry->graph->space;
    const struct endpoint *from = inquiry->from.items[flow->from],
                          *to = inquiry->to.items[flow->to];
    const struct custom *custom = custom_of(probe, from, to);
    if (from == to && end_is_host(from))
        return;
    packet_set allowed = custom ? packets_or(space, custom->may[0], custom->may[1]) : NO_PACKETS;
    packet_set sure = packets_minus(space, flow->must, allowed);
    packet_set open = packets_minus(space, flow->may, allowed);
    string_vec doubts = {0};
    if (sure && !from->doubt && !to->doubt) {
        struct result *result = add_violation(probe, inquiry, from, to, sure);
        if (!result)
            return;
        result->headline = inquiry_say(
            inquiry, "Packets from %s reach %s, which they do neither before nor after.",
            from->name, to->name);
        struct pair pair;
        VEC_EACH (sender, &from->members) {
            VEC_EACH (receiver, &to->members) {
                pair_begin(&pair, inquiry, *sender, *receiver, sure, false);
                VEC_EACH (call, &pair.calls) {
                    packet_set won = call_won(call, (struct game){.surely = true});
                    if (won && !result->network->example_text)
                        evidence_arrival(call, (struct game){.surely = true}, won, result);
                }
                pair_end(&pair);
            }
        }
    } else if (open) {
        if (!sure) {
            call_doubts(flow->open_call, (struct game){0}, open, &doubts);
            call_release(flow->open_call);
        }
        add_doubt(probe, &doubts, from->doubt);
        add_doubt(probe, &doubts, to->doubt);
        probe_undecided(probe, from, to, &doubts);
    } else if (custom) {
        open = packets_minus(space, flow->may, packets_or(space, custom->must[0], custom->must[1]));
        if (!undecided_are_kept(probe, inquiry, from, to, ways[0], open, &doubts))
            probe_undecided(probe, from, to, &doubts);
    }
}

static void judge_blocked(struct probe *probe, struct inquiry *inquiry)
{
    flow_vec flows =
        sweep(inquiry, (struct sweep_request){ALL_PACKETS, 0, inquiry->from.count, true});
    VEC_EACH (flow, &flows)
        if (probe->finding != FINDING_UNSAFE && !survey_is_spent(probe->survey))
            judge_flow(probe, inquiry, flow);
}

/* The packets of two ends that arrive in each way. */
struct arrivals {
    struct inquiry *inquiry;
    const struct endpoint *from, *to;
    packet_set asked;
    uint32_t way_count;
    packet_set must[WAY_COUNT], may[WAY_COUNT];
    VEC(struct pair) pairs;
};

static void find_arrivals(struct arrivals *self)
{
    struct packet_space *space = self->inquiry->graph->space;
    VEC_EACH (sender, &self->from->members) {
        VEC_EACH (receiver, &self->to->members) {
            vec_push(NULL, &self->pairs, (struct pair){0});
            pair_begin(&vec_last(&self->pairs), self->inquiry, *sender, *receiver, self->asked,
                       self->way_count > WAYS_WITHOUT_REPLY);
        }
    }
    for (uint32_t way = 0; way < self->way_count; way++) {
        struct game game = ways[way];
        self->must[way] = self->may[way] =
            game.every_pick && self->pairs.count ? ALL_PACKETS : NO_PACKETS;
        VEC_EACH (pair, &self->pairs) {
            __auto_type join = game.every_pick ? packets_and : packets_or;
            game.surely = true;
            self->must[way] = join(space, self->must[way], pair_won(pair, game));
            game.surely = false;
            /* A member that may not be there may not be lost either. */
            if (!game.every_pick || !(pair->sender->doubt || pair->receiver->doubt))
                self->may[way] = join(space, self->may[way], pair_won(pair, game));
        }
    }
}

static void end_arrivals(struct arrivals *self)
{
    VEC_EACH (pair, &self->pairs)
        pair_end(pair);
    vec_free(&self->pairs);
}

static void find_kept(struct probe *probe, const struct arrivals *like, struct custom *custom)
{
    const struct property *property = probe->duty->property;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct arrivals own = {like->inquiry,
                               roster_find(probe->survey, &property->from, like->from)->sides[side],
                               roster_find(probe->survey, &property->to, like->to)->sides[side],
                               like->asked, like->way_count};
        find_arrivals(&own);
        for (uint32_t way = 0; way < own.way_count; way++) {
            struct packet_space *space = like->inquiry->graph->space;
            packet_set must = own.from->doubt || own.to->doubt ? NO_PACKETS : own.must[way];
            custom->kept[way] = packets_and(space, must, side ? custom->kept[way] : ALL_PACKETS);
            custom->hoped[way] =
                packets_and(space, own.may[way], side ? custom->hoped[way] : ALL_PACKETS);
        }
        end_arrivals(&own);
    }
    custom->has_kept = true;
}

static void show_loss(struct probe *probe, struct arrivals *self, struct game game, packet_set lost)
{
    struct inquiry *inquiry = self->inquiry;
    struct result *result = add_violation(probe, inquiry, self->from, self->to, lost);
    if (!result)
        return;
    result->headline = inquiry_say(inquiry, "Packets from %s to %s %s, unlike before and after.",
                                   self->from->name, self->to->name,
                                   game.with_reply   ? "get no reply"
                                   : game.every_pick ? "can be lost"
                                                     : "are lost");
    VEC_EACH (pair, &self->pairs) {
        packet_set own = packets_minus(inquiry->graph->space, lost, pair_won(pair, game));
        if (own && !result->network->example_text)
            evidence_loss(pair, game, own, result, result->network);
    }
}

static void add_pair_doubts(struct probe *probe, struct pair *pair, struct game game,
                            packet_set open, string_vec *doubts)
{
    add_doubt(probe, doubts, pair->sender->doubt);
    add_doubt(probe, doubts, pair->receiver->doubt);
    VEC_EACH (call, &pair->calls)
        call_doubts(call, game, open, doubts);
}

static void judge_pair(struct probe *probe, struct arrivals *self, struct custom *custom)
{
    struct packet_space *space = self->inquiry->graph->space;
    string_vec doubts = {0};
    add_doubt(probe, &doubts, self->from->doubt);
    add_doubt(probe, &doubts, self->to->doubt);
    bool is_open = doubts.count;
    if (!custom->has_kept)
        find_kept(probe, self, custom);
    if (!is_open)
        find_arrivals(self);
    for (uint32_t way = 0; way < self->way_count && !self->from->doubt && !self->to->doubt; way++) {
        packet_set lost = packets_minus(space, custom->kept[way], self->may[way]);
        packet_set open = packets_minus(space, custom->kept[way], self->must[way]);
        if (lost) {
            show_loss(probe, self, ways[way], lost);
            return;
        }
        if (open && !is_open)
            VEC_EACH (pair, &self->pairs)
                add_pair_doubts(probe, pair, ways[way], open, &doubts);
        is_open |= open != NO_PACKETS;
        if (!is_open)
            is_open = !undecided_are_kept(probe, self->inquiry, self->from, self->to, ways[way],
                                          packets_minus(space, custom->hoped[way], self->must[way]),
                                          &doubts);
    }
    if (is_open)
        probe_undecided(probe, self->from, self->to, &doubts);
}

static void judge_kept(struct probe *probe, struct inquiry *inquiry)
{
    VEC_EACH (from, &inquiry->from) {
        VEC_EACH (to, &inquiry->to) {
            struct custom *custom = custom_of(probe, *from, *to);
            if (probe->finding == FINDING_UNSAFE || survey_is_spent(probe->survey))
                return;
            if (!custom || (*from == *to && end_is_host(*from)))
                continue;
            bool replies =
                probe->survey->transition->tracks || (*from)->expects_reply || (*to)->expects_reply;
            struct arrivals arrivals = {
                inquiry, *from, *to,
                packets_and(inquiry->graph->space, custom->may[0], custom->may[1]),
                replies ? WAY_COUNT : WAYS_WITHOUT_REPLY};
            if (arrivals.asked)
                judge_pair(probe, &arrivals, custom);
            end_arrivals(&arrivals);
        }
    }
}

/* By name, a design's `internet` comes along with an estate's, but only the latter is listed. */
static void drop_other_internet(const struct network *network, endpoint_vec *ends)
{
    uint32_t kept = 0;
    VEC_EACH (end, ends)
        if (!g_str_equal((*end)->name, "internet") ||
            (*end)->members.items[0]->part == vec_last(&network->parts))
            ends->items[kept++] = *end;
    ends->count = kept;
}

static void judge_natural(struct probe *probe, const struct network *network,
                          const struct question *question)
{
    struct results scratch = {probe->arena, "rollout", SUBJECT_NETWORK};
    struct inquiry inquiry;
    if (inquiry_begin(&inquiry, network, probe->survey->graph,
                      probe->evidence ? probe->evidence : &scratch, question)) {
        inquiry.as_is = true;
        inquiry.terse = !probe->evidence;
        drop_other_internet(network, &inquiry.from);
        drop_other_internet(network, &inquiry.to);
        (question->expect == EXPECT_UNREACHABLE ? judge_blocked : judge_kept)(probe, &inquiry);
    }
    if (inquiry.fault) {
        const char *doubt =
            arena_printf(probe->arena, "internal error: %s; please report it", inquiry.fault);
        probe->finding = FINDING_OPEN;
        probe_undecided(probe, NULL, NULL, &(string_vec){&doubt, 1});
    }
    inquiry_end(&inquiry);
}

static endpoint_vec ends_on(struct arena *arena, const entry_vec *entries, enum side side)
{
    endpoint_vec ends = {0};
    VEC_EACH (entry, entries)
        if ((*entry)->sides[side])
            vec_push(arena, &ends, (*entry)->sides[side]);
    return ends;
}

static void learn_customs(struct survey *survey, const struct duty *duty, enum side side)
{
    const struct property *property = duty->property;
    struct nature *nature = property->data;
    struct packet_space *space = survey->graph->space;
    struct inquiry inquiry;
    inquiry_begin(&inquiry, survey->transition->sides[side], survey->graph, survey->results,
                  &(struct question){.may_select_nothing = true});
    inquiry.question = property->question;
    inquiry.from = ends_on(inquiry.arena, &duty->from, side);
    inquiry.to = ends_on(inquiry.arena, &duty->to, side);
    flow_vec flows = sweep(&inquiry, (struct sweep_request){ALL_PACKETS, 0, inquiry.from.count});
    VEC_EACH (flow, &flows) {
        const struct endpoint *from = inquiry.from.items[flow->from],
                              *to = inquiry.to.items[flow->to];
        const void *key[] = {roster_find(survey, &property->from, from),
                             roster_find(survey, &property->to, to)};

        uint32_t number = intern(&nature->pairs, key);
        if (number == nature->customs.count)
            vec_push(survey->arena, &nature->customs, (struct custom){0});
        struct custom *custom = &nature->customs.items[number];
        uint32_t hosts = ends_host_variables(from, to);
        if (!from->doubt && !to->doubt)
            custom->must[side] = packets_exists(space, flow->must, hosts);
        custom->may[side] = packets_exists(space, flow->may, hosts);
    }
    if (inquiry.fault)
        survey_doubt(survey, inquiry.fault);
    inquiry_end(&inquiry);
}

static bool is_concerned(const struct transition *transition, const struct roster_entry *entry)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (!entry->sides[side] || transition->wavers(transition, entry->sides[side]))
            return true;
    return false;
}

static void add_duty(struct survey *survey, struct duty duty, duty_vec *duties)
{
    if (!duty.from.count || !duty.to.count)
        return;
    vec_push(survey->arena, duties, arena_copy(survey->arena, &duty, sizeof duty));
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (duty.property->question->expect == EXPECT_UNREACHABLE)
            learn_customs(survey, &duty, side);
}

void natural_duties(struct survey *survey, duty_vec *duties)
{
    struct nature *nature = ARENA_NEW(survey->arena, struct nature);
    nature->pairs = INTERNER(const void *[2]);
    arena_defer(survey->arena, (void (*)(void *))interner_clear, &nature->pairs);
    struct selector ends = ends_widen(survey->arena, survey->transition, everything);
    struct property property = {
        .from = roster_new(survey, arena_copy(survey->arena, &ends, sizeof ends), false),
        .judge = judge_natural,
        .data = nature,
        .transition = survey->transition};
    roster_keep_steady(survey, &property.from);
    property.to = property.from;
    entry_vec concerned = {0}, others = {0};
    VEC_EACH (entry, &property.from.entries) {
        entry_vec *list = is_concerned(survey->transition, *entry) ? &concerned : &others;
        vec_push(survey->arena, list, *entry);
    }
    for (enum expectation expect = EXPECT_UNREACHABLE; expect >= EXPECT_REACHABLE; expect--) {
        struct question question = {
            .from = everything, .to = everything, .expect = expect, .may_select_nothing = true};
        property.question = arena_copy(survey->arena, &question, sizeof question);
        const struct property *own = arena_copy(survey->arena, &property, sizeof property);
        add_duty(survey, (struct duty){own, concerned, property.to.entries}, duties);
        add_duty(survey, (struct duty){own, others, concerned}, duties);
    }
}
