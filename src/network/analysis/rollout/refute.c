#include "network/analysis/rollout/refute.h"

#include <string.h>

enum {
    /* Once a pitfall is known, others are worth having only if they come cheaply. */
    PATIENCE = 6,
    PROBES_PER_PITFALL = 3,
    /* Once a state is undecided, the duty cannot be proved, and only a pitfall is worth having. */
    PATIENCE_IN_DOUBT = 40,
    RECENT_SAFE_CUBES = 64,
    MOST_NEIGHBOURS = 2,
};

struct hunt {
    struct refuter *refuter;
    struct survey *survey;
    struct duty *duty;
    /* By change: a pitfall that its other standing would have led into, or NULL. */
    const struct pitfall **reasons;
    uint32_t idle;       /* probes that no pitfall has paid for */
    uint32_t doubted_at; /* how many states had been examined when one was undecided, or 0 */
    bool is_partial;
};

/* What is known of the present state. */
struct sight {
    const struct pitfall *pitfall;
    uint32_t split; /* NO_CHANGE unless it takes a split to know */
};

/* In the order of the trail. */
static cube settled_reads(const struct survey *survey, struct arena *arena)
{
    cube states = {0};
    VEC_EACH (literal, &survey->trail)
        if (survey->moment.was_read[literal_change(*literal)])
            vec_push(arena, &states, *literal);
    return states;
}

static enum finding finding_in(struct hunt *self, const uint8_t *standings)
{
    struct probe probe = duty_probe(self->survey, self->duty, standings, NULL);
    enum finding finding = probe.finding;
    self->idle++;
    probe_end(&probe);
    return finding;
}

/* Where the other standing of a change is a pitfall too, the change does not matter; what else
 * that pitfall needs does. This is resolution, and costs no search. */
static void resolve(struct hunt *self, cube *states)
{
    const u32_vec *trail = &self->survey->trail;
    g_autofree bool *wanted = g_new0(bool, self->survey->count);
    VEC_EACH (literal, states)
        wanted[literal_change(*literal)] = true;
    for (uint32_t i = trail->count; i--;) {
        uint32_t change = literal_change(trail->items[i]);
        const struct pitfall *reason = wanted[change] ? self->reasons[change] : NULL;
        bool applies = reason;
        for (uint32_t j = 0; applies && j < reason->states.count; j++) {
            uint32_t literal = reason->states.items[j], other = literal_change(literal);
            applies =
                other == change || self->survey->standings[other] == literal_standing(literal);
        }
        if (!applies)
            continue;
        VEC_EACH (literal, &reason->states)
            wanted[literal_change(*literal)] = true;
        wanted[change] = false;
    }
    states->count = 0;
    VEC_EACH (literal, trail)
        if (wanted[literal_change(*literal)])
            vec_push(NULL, states, *literal);
}

/* Opens the literals, if the state stays unsafe without them. */
static bool try_opening(struct hunt *self, uint8_t *standings, const uint32_t *literals,
                        uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        standings[literal_change(literals[i])] = STANDING_OPEN;
    if (!count || survey_is_spent(self->survey) || finding_in(self, standings) == FINDING_UNSAFE)
        return true;
    for (uint32_t i = 0; i < count; i++)
        standings[literal_change(literals[i])] = (uint8_t)literal_standing(literals[i]);
    return false;
}

/* Opens as many of the literals as it can, by halves. Opening all of them is known to fail. */
static void open_some(struct hunt *self, uint8_t *standings, const uint32_t *literals,
                      uint32_t count)
{
    uint32_t half = count / 2;
    if (!half)
        return;
    bool opened = try_opening(self, standings, literals, half);
    if (!opened)
        open_some(self, standings, literals, half);
    if (opened || !try_opening(self, standings, literals + half, count - half))
        open_some(self, standings, literals + half, count - half);
}

/* Both ends are safe, so it takes a change applied and one pending. The last one tipped it, and
 * the others that it needs tend to be its neighbours on the path, and so in the trail. */
static void open_up(struct hunt *self, uint8_t *standings, const cube *states)
{
    uint32_t count = MAX(states->count, 1) - 1;
    for (uint32_t near = 1; near <= MOST_NEIGHBOURS && near < count; near *= 2) {
        if (try_opening(self, standings, states->items, count - near)) {
            open_some(self, standings, states->items + count - near, near);
            return;
        }
    }
    open_some(self, standings, states->items, count);
}

static cube generalise(struct hunt *self)
{
    struct survey *survey = self->survey;
    cube read = settled_reads(survey, NULL), states = {0};
    resolve(self, &read);
    g_autofree uint8_t *standings = g_malloc(survey->count + 1);
    memset(standings, STANDING_OPEN, survey->count + 1);
    VEC_EACH (literal, &read)
        standings[literal_change(*literal)] = (uint8_t)literal_standing(*literal);
    open_up(self, standings, &read);
    VEC_EACH (literal, &read)
        if (standings[literal_change(*literal)] != STANDING_OPEN)
            vec_push(survey->arena, &states, *literal);
    vec_free(&read);
    return states;
}

static void note_size(struct refuter *refuter, const struct pitfall *pitfall)
{
    struct survey *survey = refuter->survey;
    g_autofree bool *seen = g_new0(bool, survey->count + 1);
    u32_vec applied = {0};
    VEC_EACH (literal, &pitfall->states)
        if (literal_standing(*literal) == STANDING_APPLIED)
            seen[literal_change(*literal)] = true,
            vec_push(NULL, &applied, literal_change(*literal));
    for (uint32_t i = 0; i < applied.count; i++)
        VEC_EACH (need, &survey->transition->changes.items[applied.items[i]].needs)
            if (!seen[*need])
                seen[*need] = true, vec_push(NULL, &applied, *need);
    if (!*refuter->smallest || applied.count < refuter->fewest) {
        *refuter->smallest = pitfall;
        refuter->fewest = applied.count;
    }
    vec_free(&applied);
}

static const struct pitfall *learn(struct hunt *self)
{
    struct survey *survey = self->survey;
    struct pitfall *pitfall = ARENA_NEW(survey->arena, struct pitfall);
    *pitfall = (struct pitfall){generalise(self), self->duty};
    vec_push(survey->arena, &self->duty->pitfalls, pitfall);
    vec_push(survey->arena, &survey->pitfalls, pitfall);
    self->refuter->found++;
    self->idle -= MIN(self->idle, PROBES_PER_PITFALL);
    if (self->refuter->smallest)
        note_size(self->refuter, pitfall);
    return pitfall;
}

/* Whether the inputs leave the duty undecided even with no change open. */
static bool is_undecidable(struct hunt *self)
{
    g_autofree uint8_t *standings = g_memdup2(self->survey->standings, self->survey->count + 1);
    for (uint32_t i = 0; i < self->survey->count; i++)
        standings[i] = standings[i] == STANDING_APPLIED;
    return finding_in(self, standings) == FINDING_OPEN;
}

static uint32_t choose_split(struct hunt *self, const struct probe *probe)
{
    struct survey *survey = self->survey;
    VEC_EACH (gap, &probe->gaps)
        VEC_EACH (change, &gap->changes)
            if (survey->standings[*change] == STANDING_OPEN)
                return *change;
    uint32_t split = NO_CHANGE;
    VEC_EACH (change, &survey->moment.reads)
        if (split == NO_CHANGE && survey->standings[*change] == STANDING_OPEN)
            split = *change;
    if (split != NO_CHANGE && !is_undecidable(self))
        return split;
    self->doubted_at = self->doubted_at ?: survey->states_examined;
    VEC_EACH (doubt, &probe->doubts)
        survey_doubt(survey, *doubt);
    if (!probe->doubts.count)
        survey_doubt(survey, "the inputs leave a property undecided; `check` says why");
    return NO_CHANGE;
}

static struct sight look(struct hunt *self)
{
    struct survey *survey = self->survey;
    struct duty *duty = self->duty;
    struct sight sight = {.split = NO_CHANGE};
    VEC_EACH (pitfall, &duty->pitfalls)
        if (survey_agrees(survey, &(*pitfall)->states))
            return (struct sight){*pitfall, NO_CHANGE};
    for (uint32_t i = 0; i < MIN(duty->safe.count, RECENT_SAFE_CUBES); i++)
        if (survey_agrees(survey, &duty->safe.items[duty->safe.count - 1 - i]))
            return sight;
    budget_progress(survey->graph->budget, "%u states examined", survey->states_examined);
    struct probe probe = duty_probe(survey, duty, survey->standings, NULL);
    self->idle++;
    if (survey_is_spent(survey))
        self->is_partial = true;
    else if (probe.finding == FINDING_SAFE)
        vec_push(survey->arena, &duty->safe, settled_reads(survey, survey->arena));
    else if (probe.finding == FINDING_UNSAFE)
        sight.pitfall = learn(self);
    else
        sight.split = choose_split(self, &probe);
    probe_end(&probe);
    return sight;
}

static bool gives_up(struct hunt *self)
{
    const struct refuter *refuter = self->refuter;
    bool could_be_smaller = refuter->smallest && self->survey->applied < refuter->fewest;
    bool stops = survey_is_spent(self->survey) ||
                 (self->doubted_at &&
                  self->survey->states_examined > self->doubted_at + PATIENCE_IN_DOUBT) ||
                 (refuter->found && self->idle > PATIENCE && !could_be_smaller);
    self->is_partial |= stops;
    return stops;
}

/* Looks at both halves before it goes into either, so that one that is a pitfall can serve as a
 * reason in the other. Each branch off the first way down gets fresh patience. */
static void split_on(struct hunt *self, uint32_t change, bool is_first_way)
{
    struct survey *survey = self->survey;
    uint32_t length = survey->trail.count;
    struct sight sights[2];
    for (enum standing standing = STANDING_PENDING; standing <= STANDING_APPLIED; standing++) {
        survey_settle(survey, change, standing);
        sights[standing] = look(self);
        survey_reopen(survey, length);
    }
    bool goes_first = is_first_way;
    for (enum standing standing = STANDING_PENDING; standing <= STANDING_APPLIED; standing++) {
        if (sights[standing].split == NO_CHANGE)
            continue;
        survey_settle(survey, change, standing);
        self->reasons[change] = sights[!standing].pitfall;
        self->idle = is_first_way ? 0 : self->idle;
        if (!gives_up(self))
            split_on(self, sights[standing].split, goes_first);
        goes_first = false;
        self->reasons[change] = NULL;
        survey_reopen(survey, length);
    }
}

void refute(struct refuter *refuter, struct duty *duty)
{
    struct survey *survey = refuter->survey;
    if (duty->is_exhausted)
        return;
    struct hunt self = {refuter, survey, duty, g_new0(const struct pitfall *, survey->count + 1)};
    struct sight sight = look(&self);
    if (sight.split != NO_CHANGE)
        split_on(&self, sight.split, true);
    duty->is_exhausted = !self.is_partial && !survey->trail.count;
    g_free(self.reasons);
}
