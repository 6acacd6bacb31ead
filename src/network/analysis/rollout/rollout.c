#include "network/analysis/rollout/rollout.h"

#include "network/analysis/judge.h"
#include "network/analysis/rollout/order.h"
#include "network/analysis/rollout/refute.h"

#include <string.h>

struct roller {
    struct survey survey;
    struct result *result;
    struct rollout_evidence *evidence;
    duty_vec duties;
    string_vec new_properties; /* that are about ends which are not there before */
    bool is_natural;
};

static const char *say(struct roller *self, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static const char *say(struct roller *self, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(self->survey.results->arena, format, args);
    va_end(args);
    return text;
}

static void list_changes(struct roller *self)
{
    static const char *const actions[] = {"create", "update", "delete"};
    struct results *results = self->survey.results;
    const struct transition *transition = self->survey.transition;
    VEC_EACH (change, &transition->changes)
        vec_push(
            results->arena, &self->evidence->changes,
            (struct rollout_change){
                arena_strdup(results->arena, change->name), actions[change->action],
                results_place(results, transition->sides[SIDE_AFTER]->diags->sources, change->at)});
}

/* Makes the last result, which shows a violation, the rollout's own. */
static void adopt(struct roller *self, const char *broken, const char *opening)
{
    struct result *shown = vec_pop(&self->survey.results->list);
    *self->result = *shown;
    self->result->id = NULL;
    self->result->network->rollout = self->evidence;
    self->evidence->broken = broken;
    self->evidence->property = shown->id;
    self->evidence->violation = shown->headline;
    result_set_verdict(self->result, VERDICT_VIOLATED);
    self->result->headline = opening;
}

static void note_end_doubts(void *data, const struct endpoint *from, const struct endpoint *to,
                            const string_vec *doubts)
{
    (void)from, (void)to;
    VEC_EACH (doubt, doubts)
        survey_doubt(data, *doubt);
    if (!doubts->count)
        survey_doubt(data, "the inputs leave a property undecided; `check` says why");
}

/* Returns false after reporting an error. */
static bool check_end(struct roller *self)
{
    struct survey *survey = &self->survey;
    const struct network *after = survey->transition->sides[SIDE_AFTER];
    const struct question *broken = NULL;
    struct results scratch = {survey->arena, "rollout", SUBJECT_NETWORK};
    VEC_EACH (question, &after->questions) {
        if ((*question)->expect == EXPECT_NOTHING)
            continue;
        self->is_natural = false;
        if (!judge(after, survey->graph, *question,
                   (struct judging){.undecided = note_end_doubts, .data = survey}, &scratch))
            continue;
        const struct result *result = vec_last(&scratch.list);
        if (result->verdict == VERDICT_UNKNOWN)
            note_end_doubts(survey, NULL, NULL, &result->unknowns);
        else if (result->verdict == VERDICT_VIOLATED && !broken)
            broken = *question;
    }
    if (after->diags->error_count)
        return false;
    if (!broken || !judge(after, survey->graph, broken, (struct judging){0}, survey->results))
        return true;
    adopt(self, "end", "The end state itself breaks a property, so no order is safe.");
    self->evidence->order = ORDER_NONE;
    for (uint32_t i = 0; i < survey->count; i++)
        vec_push(survey->results->arena, &self->evidence->unsafe_state, i);
    return true;
}

static duty_vec whole_duties(struct roller *self)
{
    struct survey *survey = &self->survey;
    duty_vec duties = {0};
    struct transition *transition = survey->transition;
    /* They hold at both ends, and one change has no state between those. */
    if (self->is_natural && survey->count > 1) {
        natural_duties(survey, &duties);
        if ((survey->transition = transition->stand_ins))
            natural_duties(survey, &duties);
        survey->transition = transition;
    }
    VEC_EACH (question, &survey->transition->sides[SIDE_AFTER]->questions) {
        if ((*question)->expect == EXPECT_NOTHING || (*question)->doubt)
            continue;
        struct duty *duty = stated_duty(survey, *question);
        if (duty)
            vec_push(survey->arena, &duties, duty);
        if (duty ? duty->property->from.omits || duty->property->to.omits
                 : (*question)->expect != EXPECT_UNREACHABLE)
            vec_push(survey->arena, &self->new_properties,
                     (*question)->id ? (*question)->id : "a property");
    }
    return duties;
}

/* With every change open, most pairs are settled at once. */
static void find_open_duties(struct roller *self)
{
    struct survey *survey = &self->survey;
    duty_vec whole = whole_duties(self);
    VEC_EACH (duty, &whole) {
        if (survey_is_spent(survey))
            return;
        struct probe probe = duty_probe(survey, *duty, survey->standings, NULL);
        if (probe.finding == FINDING_OPEN)
            duty_divide(&probe, &self->duties);
        else if (probe.finding == FINDING_UNSAFE)
            vec_push(survey->arena, &self->duties, *duty);
        probe_end(&probe);
    }
}

/* Returns the duty's violation in a state with nothing open, which is the check on the search. */
static bool show_state(struct roller *self, const struct duty *duty)
{
    struct survey *survey = &self->survey;
    uint8_t *standings = arena_alloc(survey->arena, survey->count + 1);
    for (uint32_t i = 0; i < survey->count; i++)
        standings[i] = survey->standings[i] == STANDING_APPLIED;
    struct probe probe = duty_probe(survey, duty, standings, survey->results);
    bool is_real = probe.finding == FINDING_UNSAFE && !survey_is_spent(survey);
    probe_end(&probe);
    if (!is_real) {
        survey->results->list.count = 1;
        if (!survey_is_spent(survey))
            survey_doubt(survey, "internal error: an unsafe state is safe; please report it");
        return false;
    }
    struct result *shown = vec_last(&survey->results->list);
    shown->id = arena_strdup(survey->results->arena, duty->property->question->id);
    /* Another order is the fix. */
    VEC_EACH (blocker, &shown->network->blockers)
        (*blocker)->fix = NULL;
    adopt(self, survey->applied ? "between" : "start", NULL);
    for (uint32_t i = 0; i < survey->count; i++)
        if (standings[i])
            vec_push(survey->results->arena, &self->evidence->unsafe_state, i);
    return true;
}

static const char *order_text(struct roller *self)
{
    uint32_t count = self->evidence->waves.count;
    if (self->evidence->order == ORDER_FOUND && self->survey.doubts.count)
        return say(self,
                   "Some orders of the changes are unsafe. One of %u waves avoids the states known "
                   "to be, but may pass through undecided ones.",
                   count);
    if (self->evidence->order == ORDER_FOUND)
        return say(self, "Some orders of the changes are unsafe. A safe one takes %u waves.",
                   count);
    return self->evidence->order == ORDER_NONE
               ? "No order of the changes is safe."
               : "Some orders of the changes are unsafe. Whether any is safe was not decided.";
}

/* Why the tool may keep out of the pitfall by needs that are not known, or NULL. */
static const char *order_doubt(struct survey *survey, const struct pitfall *pitfall)
{
    const char *doubt = NULL;
    survey_reach(survey, &pitfall->states);
    VEC_EACH (literal, &survey->trail)
        doubt = doubt ?: survey->transition->changes.items[literal_change(*literal)].order_doubt;
    survey_reopen(survey, 0);
    return doubt;
}

/* Prefers a pitfall that the tool is sure to allow. */
static const struct pitfall *choose_pitfall(struct survey *survey, const struct pitfall *smallest)
{
    if (order_doubt(survey, smallest))
        VEC_EACH (pitfall, &survey->pitfalls)
            if (!order_doubt(survey, *pitfall))
                return *pitfall;
    return smallest;
}

static void check_between(struct roller *self)
{
    struct survey *survey = &self->survey;
    const struct pitfall *smallest = NULL;
    struct refuter refuter = {survey, &smallest};
    find_open_duties(self);
    VEC_EACH (duty, &self->duties) {
        /* Only the start is smaller than a state with one change applied. */
        for (uint32_t i = 0; smallest && refuter.fewest == 1 && i < survey->count; i++)
            survey_settle(survey, i, STANDING_PENDING);
        if (!smallest || refuter.fewest)
            refute(&refuter, *duty);
    }
    survey_reopen(survey, 0);
    if (!smallest || survey_is_spent(survey))
        return;
    smallest = choose_pitfall(survey, smallest);
    const char *doubt = order_doubt(survey, smallest);
    survey_reach(survey, &smallest->states);
    bool is_real = show_state(self, smallest->duty);
    survey_reopen(survey, 0);
    if (is_real && !refuter.fewest) {
        self->evidence->order = ORDER_NONE;
        self->result->headline = "A property is broken before any change is applied.";
    } else if (is_real) {
        find_order(survey, &self->duties, self->evidence);
        self->result->headline = order_text(self);
    }
    if (is_real && doubt && self->evidence->order != ORDER_NONE) {
        result_set_verdict(self->result, VERDICT_UNKNOWN);
        self->result->headline = "Some orders of the changes are unsafe, unless dependencies that "
                                 "the inputs do not show rule them out.";
        survey_doubt(survey, say(self, "it is not known %s", doubt));
    }
}

static void conclude(struct roller *self)
{
    struct survey *survey = &self->survey;
    struct result *result = self->result;
    struct arena *arena = survey->results->arena;
    const char *kept = self->is_natural
                           ? "what is reachable, and what is blocked, both before and after"
                           : "the properties";
    if (survey->graph->budget->stop)
        survey->doubts = (string_vec){0},
        survey_doubt(survey, budget_reason(survey->graph->budget));
    result->unknowns = survey->doubts;
    if (!self->evidence->broken && survey->doubts.count) {
        result_set_verdict(result, VERDICT_UNKNOWN);
        result->headline = "Whether every order of the changes is safe was not decided.";
    } else if (!self->evidence->broken) {
        result_set_verdict(result, VERDICT_HOLDS);
        result->headline =
            !survey->count ? "Nothing changes."
            : survey->count == 1
                ? say(self, "The one change keeps %s.", kept)
                : say(self, "Every order of the %u changes keeps %s.", survey->count, kept);
        find_order(survey, &(duty_vec){0}, self->evidence);
    }
    strings_add_once(arena, &result->assumptions,
                     "each change happens at once, and a packet and its reply see one state");
    if (self->new_properties.count)
        vec_push(arena, &result->notes,
                 say(self, "ends that the change adds must be reachable only after it: %s",
                     strings_join(survey->arena, &self->new_properties, ", ")));
    self->evidence->states_examined = survey->states_examined;
}

bool rollout(struct transition *transition, struct graph *graph, struct results *results)
{
    struct roller self = {.result = results_add(results),
                          .evidence = ARENA_NEW(results->arena, struct rollout_evidence),
                          .is_natural = true};
    self.result->network = ARENA_NEW(results->arena, struct network_evidence);
    self.result->network->rollout = self.evidence;
    survey_begin(&self.survey, transition, graph, results);
    list_changes(&self);
    bool valid = check_end(&self);
    if (valid && !self.evidence->broken && self.survey.count)
        check_between(&self);
    conclude(&self);
    survey_end(&self.survey);
    return valid;
}
