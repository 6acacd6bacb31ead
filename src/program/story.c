#include "program/story.h"

#include <glib.h>
#include <string.h>

static const char *const names[] = {
    [FAILURE_DEADLOCK] = "deadlock", [FAILURE_ASSERTION] = "assertion",
    [FAILURE_RACE] = "data-race",    [FAILURE_MEMORY] = "memory",
    [FAILURE_CRASH] = "crash",       [FAILURE_HANG] = "hang",
    [FAILURE_EXIT] = "exit"};

/* The program can write anywhere, so the control block's strings may have lost their ends. */
#define TEXT(arena, array) arena_strndup(arena, array, strnlen(array, sizeof(array)))

const char *failure_name(enum failure_kind kind)
{
    return (size_t)kind < G_N_ELEMENTS(names) ? names[kind] : NULL;
}

enum failure_kind failure_named(const char *name)
{
    for (size_t kind = 1; kind < G_N_ELEMENTS(names); kind++)
        if (strcmp(names[kind], name) == 0)
            return (enum failure_kind)kind;
    return FAILURE_NONE;
}

struct program_evidence *program_evidence_of(struct results *results, struct result *result)
{
    if (!result->program)
        result->program = ARENA_NEW(results->arena, struct program_evidence);
    return result->program;
}

/* Returns "" if the event has none. */
static const char *object_of(struct arena *arena, struct symbols *symbols,
                             const struct event *event)
{
    if (event->block)
        return symbols_name_block(symbols, event);
    if (symbols_name_local(symbols, event))
        return symbols_name_local(symbols, event);
    if (!event->object || event->object_name[0])
        return TEXT(arena, event->object_name);
    const char *name = symbols_name_data(symbols, event->object, event->size);
    return name ? name : arena_printf(arena, "%#" G_GINT64_MODIFIER "x", event->object);
}

static struct story_step step_of(struct arena *arena, struct symbols *symbols,
                                 const struct event *event)
{
    static const enum story_role roles[] = {[EVENT_WAITING] = STORY_WAITING,
                                            [EVENT_FAILING] = STORY_FAILING,
                                            [EVENT_RELATED] = STORY_RELATED};
    const char *object = object_of(arena, symbols, event), *detail = TEXT(arena, event->detail);
    struct story_step step = {roles[event->role % G_N_ELEMENTS(roles)], event->thread,
                              event->process,
                              arena_printf(arena, "%s%s%s%s%s", TEXT(arena, event->verb),
                                           *object ? " " : "", object, *detail ? " " : "", detail),
                              .waits_for = event->other};
    frame_vec stack = symbols_stack(symbols, event->frames);
    step.frame = stack_own_frame(&stack);
    if (step.role != STORY_STEP)
        step.stack = stack;
    return step;
}

void story_add_ending(struct arena *arena, struct symbols *symbols, const struct control *control,
                      story_vec *story)
{
    string_vec holds = {0};
    for (size_t i = 0; i < MIN(control->ending_count, G_N_ELEMENTS(control->ending)); i++) {
        const struct event *event = &control->ending[i];
        if (event->role == EVENT_HOLDING) {
            vec_push(arena, &holds, object_of(arena, symbols, event));
            continue;
        }
        struct story_step step = step_of(arena, symbols, event);
        if (!*step.action)
            step.action = TEXT(arena, control->failure.message);
        step.holds = holds;
        holds = (string_vec){0};
        vec_push(arena, story, step);
    }
}

const char *story_output(struct arena *arena, const struct control *control)
{
    uint64_t end = control->output_size, size = MIN(end, MAX_OUTPUT);
    char *text = arena_alloc(arena, size + 1);
    for (uint64_t i = 0; i < size; i++) {
        text[i] = control->output[(end - size + i) % MAX_OUTPUT];
        if (!text[i])
            text[i] = '?';
    }
    return size ? text : NULL;
}

const char *story_where(struct arena *arena, struct symbols *symbols, const struct event *event)
{
    frame_vec stack = symbols_stack(symbols, event->frames);
    struct place place = stack_own_frame(&stack).place;
    return place.file ? arena_printf(arena, " (%s:%u)", place.file, place.line) : "";
}

static const struct story_step *waiting_step(const story_vec *ending, int32_t thread)
{
    VEC_EACH (step, ending)
        if ((int32_t)step->thread == thread)
            return step;
    return NULL;
}

/* A thread that waits, through others, for itself. */
static const struct story_step *find_cycle(const story_vec *ending, unsigned *length)
{
    VEC_EACH (start, ending) {
        const struct story_step *step = start;
        for (*length = 1; *length <= ending->count; ++*length) {
            if (!(step = waiting_step(ending, step->waits_for)))
                break;
            if (step == start)
                return start;
        }
    }
    return NULL;
}

static const char *deadlock_headline(struct arena *arena, const story_vec *ending,
                                     const struct story_step **blamed)
{
    unsigned length;
    const struct story_step *cycle = find_cycle(ending, &length);
    *blamed = cycle ? cycle : *blamed;
    const struct story_step *step = *blamed;
    if (cycle && length > 1)
        return arena_printf(arena, "Deadlock: %u threads wait for each other in a cycle.", length);
    return arena_printf(arena, "Deadlock: thread %u %s, and can never go on.", step->thread,
                        step->action);
}

void story_sum_up(struct arena *arena, const struct failure *failure, const story_vec *ending,
                  struct result *result)
{
    const struct story_step *blamed = waiting_step(ending, (int32_t)failure->thread);
    result_set_verdict(result, VERDICT_VIOLATED);
    result->kind = failure_name(failure->kind);
    result->headline =
        arena_printf(arena, "Thread %u %s.", failure->thread, TEXT(arena, failure->message));
    if (!blamed)
        return;
    if (failure->kind == FAILURE_DEADLOCK) {
        result->headline = deadlock_headline(arena, ending, &blamed);
    } else if (failure->kind == FAILURE_RACE) {
        const struct story_step *other = &vec_last(ending);
        result->headline =
            arena_printf(arena, "Data race: thread %u %s while thread %u %s.", blamed->thread,
                         blamed->action, other->thread, other->action);
        result->culprit = other->frame.place;
    } else if (vec_last(ending).role == STORY_RELATED) {
        result->culprit = vec_last(ending).frame.place;
    }
    result->source = blamed->frame.place;
}

void story_tell(const struct target *target, const struct control *control, struct results *results,
                struct result *result)
{
    struct arena *arena = results->arena;
    struct program_evidence *evidence = program_evidence_of(results, result);
    struct symbols *symbols = symbols_open(arena, target, control);
    evidence->omitted_steps = control->event_count - MIN(control->event_count, MAX_EVENTS);
    for (uint64_t i = evidence->omitted_steps; i < control->event_count; i++)
        vec_push(arena, &evidence->story,
                 step_of(arena, symbols, &control->events[i % MAX_EVENTS]));
    story_vec ending = {0};
    story_add_ending(arena, symbols, control, &ending);
    VEC_EACH (step, &ending)
        vec_push(arena, &evidence->story, *step);
    evidence->output = story_output(arena, control);
    story_sum_up(arena, &control->failure, &ending, result);
}
