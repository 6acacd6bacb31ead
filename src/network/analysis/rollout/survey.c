#include "network/analysis/rollout/survey.h"

#include "base/table.h"

#include <string.h>

enum { MOST_DOUBTS = 20 };

void survey_begin(struct survey *survey, struct transition *transition, struct graph *graph,
                  struct results *results)
{
    struct arena *arena = arena_new();
    uint32_t count = transition->changes.count;
    *survey = (struct survey){transition,
                              graph,
                              results,
                              arena,
                              count,
                              ARENA_ARRAY(arena, u32_vec, count + 1),
                              table_by_name(arena),
                              arena_alloc(arena, count + 1)};
    memset(survey->standings, STANDING_OPEN, count);
    for (uint32_t i = 0; i < count; i++) {
        struct change *change = &transition->changes.items[i];
        VEC_EACH (need, &change->needs)
            vec_push(arena, &survey->needed_by[*need], i);
        if (change->replaces == NO_CHANGE)
            continue;
        g_hash_table_insert(survey->renewed, (char *)change->name, change);
        g_hash_table_insert(survey->renewed,
                            (char *)transition->changes.items[change->replaces].name, change);
    }
}

static void leave(struct survey *survey)
{
    graph_forget(survey->graph);
    if (survey->transition->makes_tables)
        compiler_forget(&survey->graph->compiler);
    arena_free(survey->moment.arena);
}

void survey_end(struct survey *survey)
{
    leave(survey);
    arena_free(survey->arena);
}

bool survey_is_spent(const struct survey *survey)
{
    return budget_spent(survey->graph->budget);
}

void survey_doubt(struct survey *survey, const char *doubt)
{
    if (survey->doubts.count < MOST_DOUBTS)
        strings_add_once(survey->results->arena, &survey->doubts, doubt);
}

static void push(struct survey *survey, uint32_t change, enum standing standing)
{
    if (survey->standings[change] != STANDING_OPEN)
        return;
    survey->standings[change] = (uint8_t)standing;
    survey->applied += standing == STANDING_APPLIED;
    vec_push(survey->arena, &survey->trail, literal_of(change, standing));
}

void survey_settle(struct survey *survey, uint32_t change, enum standing standing)
{
    uint32_t next = survey->trail.count;
    for (push(survey, change, standing); next < survey->trail.count; next++) {
        change = literal_change(survey->trail.items[next]);
        const u32_vec *bound = standing == STANDING_APPLIED
                                   ? &survey->transition->changes.items[change].needs
                                   : &survey->needed_by[change];
        VEC_EACH (other, bound)
            push(survey, *other, standing);
    }
}

void survey_reopen(struct survey *survey, uint32_t length)
{
    while (survey->trail.count > length) {
        uint32_t literal = vec_pop(&survey->trail);
        survey->standings[literal_change(literal)] = STANDING_OPEN;
        survey->applied -= literal_standing(literal) == STANDING_APPLIED;
    }
}

bool survey_reach(struct survey *survey, const cube *states)
{
    VEC_EACH (literal, states)
        if (literal_standing(*literal) == STANDING_APPLIED)
            survey_settle(survey, literal_change(*literal), STANDING_APPLIED);
    VEC_EACH (literal, states)
        if (literal_standing(*literal) == STANDING_PENDING &&
            survey->standings[literal_change(*literal)] == STANDING_APPLIED)
            return false;
    return true;
}

bool survey_agrees(const struct survey *survey, const cube *states)
{
    VEC_EACH (literal, states)
        if (survey->standings[literal_change(*literal)] != literal_standing(*literal))
            return false;
    return true;
}

static void drop_from(u32_vec *list, uint32_t number)
{
    for (uint32_t i = list->count; i--;)
        if (list->items[i] == number)
            list->items[i] = list->items[list->count - 1], list->count--;
}

void survey_set_need(struct survey *survey, uint32_t change, uint32_t needed, bool add)
{
    u32_vec *needs = &survey->transition->changes.items[change].needs;
    if (add) {
        vec_push(survey->transition->arena, needs, needed);
        vec_push(survey->arena, &survey->needed_by[needed], change);
    } else {
        drop_from(needs, needed);
        drop_from(&survey->needed_by[needed], change);
    }
}

/* Staying in a state keeps its nodes. Its reads then pile up, which only makes them say less. */
const struct network *survey_enter(struct survey *survey, const uint8_t *standings)
{
    if (survey->moment.transition == survey->transition &&
        memcmp(survey->moment.standings, standings, survey->count) == 0)
        return survey->network;
    leave(survey);
    struct arena *arena = arena_new();
    survey->moment =
        (struct moment){survey->transition, arena, arena_copy(arena, standings, survey->count + 1),
                        ARENA_ARRAY(arena, bool, survey->count + 1)};
    survey->states_examined++;
    return survey->network = survey->transition->at(&survey->moment);
}
