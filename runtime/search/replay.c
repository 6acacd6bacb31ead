/* Running the driver's moves again, to tell their story or to find simpler ones. */
#include "fuzz/feedback/sites.h"
#include "kernel/failure.h"
#include "kernel/heap.h"
#include "kernel/trace.h"
#include "search/races.h"
#include "search/search.h"
#include "search/spinning.h"

#include <string.h>

enum { FINISHING_STEPS = 20000, SHRINK_SECONDS = 2, SPARE_EVENTS = 200000, LONG_RUN = 20000 };

static struct offer offers[MAX_THREADS];
static uint64_t last_event = UINT64_MAX; /* past which a run is no simpler than the best so far */

static enum status check_state(bool at_end)
{
    bool stuck;
    unsigned count = machine_offers(offers, &stuck);
    if (stuck)
        return machine_deadlock();
    if (control->settings.max_events && events_run >= control->settings.max_events)
        return machine_hang(current->state == THREAD_LIVE ? current->id : 0, "runs for too long");
    for (unsigned i = 0; at_end && control->failure.kind == FAILURE_RACE && i < count; i++)
        if (race_check(i) == FAILED)
            return FAILED;
    return RUNNING;
}

/* Goes on with each thread for as long as it can, and then with the next. */
static enum status finish(void)
{
    enum status status = RUNNING;
    unsigned thread = current->id;
    for (unsigned steps = 0; status == RUNNING; steps++) {
        if ((status = check_state(true)) != RUNNING)
            break;
        if ((steps >= FINISHING_STEPS && !control->settings.max_events) ||
            events_run > last_event || control->stop)
            return OUT_OF_STEPS;
        unsigned count = model->thread_limit;
        for (unsigned i = 0;
             thread >= count || !offers[thread].real || (offers[thread].times_out && i <= count);
             i++)
            thread = (thread + 1) % count;
        status = machine_step((struct move){thread}, GRAIN_EXACT);
        thread += footprint.yielded;
    }
    return status;
}

/* Makes those of the moves that are on offer, and with `finishing` runs on to the end. */
static enum status follow(const struct move *moves, uint32_t count, bool finishing)
{
    enum status status = RUNNING;
    for (uint32_t i = 0; i < count && status == RUNNING; i++) {
        if (moves[i].thread >= MAX_THREADS || !moves[i].events)
            continue;
        struct offer offer = machine_offer(moves[i].thread);
        bool stuck;
        if (offer.times_out && control->settings.patient && machine_offers(offers, &stuck))
            offer = offers[moves[i].thread];
        if (moves[i].variant < offer.count)
            status = machine_step(moves[i], GRAIN_EXACT);
    }
    if (status == RUNNING)
        status = check_state(true);
    if (status == RUNNING && control->failure.kind == FAILURE_HANG && !control->settings.max_events)
        status = spinning_check(true);
    return status == RUNNING && finishing ? finish() : status;
}

static enum status follow_driver(void)
{
    return follow(control->moves, control->move_count, true);
}

void replay_main(void)
{
    /* A first run learns which accesses are worth telling of. */
    if (!control->debugged) {
        struct mark start = state_mark();
        struct heap_block block;
        sites_init();
        machine_watches = true;
        if (follow_driver() == FAILED && heap_find(heap_culprit, &block))
            trace_culprit_block = block.start;
        bool is_long = events_run > LONG_RUN;
        state_restore(start);
        tracing = true;
        if (is_long) {
            trace_only_count();
            follow_driver();
            state_restore(start);
            trace_only_the_end();
        }
    }
    if (follow_driver() != FAILED)
        failure.kind = FAILURE_NONE;
    control->failure = failure;
    trace_ending();
}

/* The best moves so far are in the control block; the first `fixed` of them are never changed. */
static struct {
    struct mark start;
    uint32_t fixed;
    uint64_t cost;
    struct move *trial;
    double deadline;
} shrinking;

/* Switches matter most, then unusual variants, then length. */
static uint64_t cost_of_path(void)
{
    uint64_t switches = 0, variants = 0;
    for (uint32_t i = 1; i < path.count; i++) {
        switches += path.moves[i].thread != path.moves[i - 1].thread;
        variants += path.moves[i].variant != 0;
    }
    return (switches << 42) + (LESSER(variants, 1023) << 32) + LESSER(events_run, UINT32_MAX);
}

static bool keep_if_better(enum status status)
{
    bool same = status == FAILED && failure.kind == control->failure.kind &&
                (failure.pc == control->failure.pc || failure_is_paused || !shrinking.cost);
    if (!same || (shrinking.cost && cost_of_path() >= shrinking.cost))
        return false;
    shrinking.cost = cost_of_path();
    last_event = 4 * events_run + SPARE_EVENTS;
    control->failure_claimed = false;
    failure_publish();
    return true;
}

/* Tries the moves with [from, to) taken out, and put back before `before` unless that is `to`. */
static bool try_moving(uint32_t from, uint32_t to, uint32_t before)
{
    uint32_t count = 0;
    if (host_now() > shrinking.deadline)
        return false;
    for (uint32_t i = shrinking.fixed; i <= control->move_count; i++) {
        if (i == before && before != to)
            for (uint32_t j = from; j < to; j++)
                shrinking.trial[count++] = control->moves[j];
        if (i < control->move_count && (i < from || i >= to))
            shrinking.trial[count++] = control->moves[i];
    }
    state_restore(shrinking.start);
    bool finishing = control->failure.kind != FAILURE_RACE && control->failure.kind != FAILURE_HANG;
    return keep_if_better(follow(shrinking.trial, count, finishing));
}

static uint32_t end_of_turn(uint32_t from)
{
    uint32_t to = from;
    while (to < control->move_count && control->moves[to].thread == control->moves[from].thread)
        to++;
    return to;
}

/* Drops all that the thread does from here on. */
static bool try_dropping_thread(uint32_t from)
{
    uint32_t count = 0;
    for (uint32_t i = shrinking.fixed; i < control->move_count; i++)
        if (i < from || control->moves[i].thread != control->moves[from].thread)
            shrinking.trial[count++] = control->moves[i];
    state_restore(shrinking.start);
    return keep_if_better(follow(shrinking.trial, count, false));
}

/* Tries to do without the turn that starts at `from`, or to join it to its thread's next. */
static bool simplify_turn(uint32_t from)
{
    uint32_t to = end_of_turn(from), next = to;
    while (next < control->move_count && control->moves[next].thread != control->moves[from].thread)
        next++;
    if (try_moving(from, control->move_count, control->move_count) || try_dropping_thread(from) ||
        try_moving(from, to, to))
        return true;
    if (next < control->move_count &&
        (try_moving(next, end_of_turn(next), to) || try_moving(from, to, next)))
        return true;
    /* A turn of a spin loop, or a spurious wake-up, is a move or two that can simply go. */
    enum { LONGEST_NEEDLESS = 3, MOST_TRIED = 64 };
    for (uint32_t at = to; at > from && to - at < MOST_TRIED; at--)
        for (uint32_t length = 1; length <= LONGEST_NEEDLESS && length <= at - from; length++)
            if (try_moving(at - length, at, at))
                return true;
    return false;
}

void shrink_main(void)
{
    /* What the program does before it has threads is run once. */
    uint32_t fixed = 0;
    while (fixed + 1 < control->move_count && model->threads[0].request.op != OP_create &&
           model->threads[0].request.op != OP_fork && machine_alone() &&
           machine_offer(0).count > control->moves[fixed].variant) {
        if (machine_step(control->moves[fixed++], GRAIN_EXACT) != RUNNING)
            return;
    }
    shrinking = (__typeof__(shrinking)){state_mark(), path.count, 0,
                                        host_alloc(MAX_MOVES * sizeof(struct move)),
                                        host_now() + SHRINK_SECONDS};
    enum status status = follow(control->moves + fixed, control->move_count - fixed, true);
    if (control->failure.kind == FAILURE_NONE)
        control->failure.kind = failure.kind;
    for (bool better = keep_if_better(status); better;) {
        better = false;
        for (uint32_t from = shrinking.fixed; from < control->move_count;) {
            if (host_now() > shrinking.deadline || control->stop)
                return;
            if (simplify_turn(from))
                better = true;
            else
                from = end_of_turn(from);
        }
    }
}
