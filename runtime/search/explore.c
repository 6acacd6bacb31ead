/* The exhaustive search: depth first, over states that the workers share by their hashes.
 *
 * It goes in rounds, each from an empty table, until one teaches nothing new about which objects
 * are shared (see sharing.h). Random runs come first, to teach most of that cheaply, and now and
 * then later, since they find failures in a large space sooner than a search does. */
#include "kernel/heap.h"
#include "kernel/trace.h"
#include "search/expand.h"
#include "search/orders.h"
#include "search/search.h"
#include "search/sharing.h"
#include "search/visited.h"

#include <string.h>
#include <time.h>

enum {
    WARM_UP_RUNS = 12,
    WARM_UP_STEPS = 4000,
    BLIND_RUNS = 5000,
    BLIND_STEPS = 500000,
    STATES_BEFORE_FORKING = 8192,
    STATES_BEFORE_SAMPLING = 16384,
    POLL_PERIOD = 64,
    ENDLESS_DEPTH = 600, /* a run this much longer than any random one may never end */
};
#define MAX_PENDING (1UL << 30)

/* A state on the way from the root, and the range of `pending` that is its unexplored moves. */
struct frame {
    struct mark mark;
    size_t first, end;
};

/* Where the workers meet. */
static struct meeting {
    _Atomic bool lock;
    _Atomic uint32_t busy, hungry; /* workers with work, and without */
    _Atomic bool offered;          /* `job` is there to be taken */
    _Atomic bool round_over, finished, wants_quick_reuse;
    uint64_t lessons; /* at the start of the round */
    uint32_t job_length;
    struct move job[MAX_DEPTH];
} * meeting;

static struct mark root;
static struct frame *frames;
static struct move *pending, *saved_path;
static uint32_t floor_depth, depth; /* frames[floor_depth] to frames[depth - 1] are ours */
static uint64_t states_seen, next_sampling = STATES_BEFORE_SAMPLING;
static bool forked;

static uint32_t depth_now(void)
{
    return path.count - root.moves;
}

static bool repeat(struct move move)
{
    if (move.variant < machine_offer(move.thread).count &&
        machine_step(move, GRAIN_EXACT) == RUNNING)
        return true;
    if (!control->stop)
        trace_gap("does not do the same when a step is repeated");
    return false;
}

/* Goes from the root along the moves, marking the states that have frames. */
static bool follow(const struct move *moves, uint32_t count)
{
    state_restore(root);
    for (uint32_t i = 0;; i++) {
        if (i >= floor_depth && i < depth)
            frames[i].mark = state_mark();
        if (i == count)
            break;
        if (!repeat(moves[i]))
            return false;
    }
    memory_commit();
    return true;
}

static void sample_a_while(void)
{
    uint32_t count = depth_now();
    memcpy(saved_path, path.moves + root.moves, count * sizeof *saved_path);
    sample_for(root, states_seen / 8, UINT64_MAX);
    next_sampling = 2 * states_seen;
    if (!follow(saved_path, count))
        control->stop = true;
}

/* Hands over the shallowest unexplored move, which likely has the most beneath it. */
static void offer_work(void)
{
    uint32_t at = floor_depth;
    while (at < depth && frames[at].first == frames[at].end)
        at++;
    if (at == depth)
        return;
    spin_lock(&meeting->lock);
    if (!meeting->offered) {
        memcpy(meeting->job, path.moves + root.moves, at * sizeof *meeting->job);
        meeting->job[at] = pending[frames[at].first++];
        meeting->job_length = at + 1;
        meeting->busy++;
        meeting->offered = true;
    }
    spin_unlock(&meeting->lock);
}

/* A round that has learned something cannot be the last, but is worth going on with for as long as
 * it keeps learning. */
static bool round_is_stale(void)
{
    static uint64_t lessons, states_at_lesson;
    if (lessons != sharing_lessons()) {
        lessons = sharing_lessons();
        states_at_lesson = control->states;
    }
    return lessons != meeting->lessons && control->states > states_at_lesson * 3 / 2 + 512;
}

static void work_as_helper(void);

static void housekeep(struct successors *found, uint64_t states)
{
    control->states += states;
    control->transitions += found->transitions;
    control->executions += found->endings;
    found->transitions = found->endings = 0;
    states_seen += states;
    if (depth > ENDLESS_DEPTH + 2 * longest_sample && heap_has_freed &&
        !control->settings.quick_reuse)
        meeting->wants_quick_reuse = meeting->round_over = true;
    if (search_out_of_memory() || round_is_stale())
        meeting->round_over = true;
}

/* Leaves the machine in the same state, committed. */
static void share_time(void)
{
    if (states_seen >= next_sampling && !control->keep_going)
        sample_a_while();
    if (!forked && states_seen >= STATES_BEFORE_FORKING) {
        forked = true;
        if (workers_start(control->jobs))
            work_as_helper();
    }
    if (meeting->hungry && !meeting->offered)
        offer_work();
}

/* Moves to the next unexplored state, if there is one. */
static bool backtrack(void)
{
    for (; depth > floor_depth; depth--) {
        struct frame *frame = &frames[depth - 1];
        while (frame->end > frame->first) {
            state_rewind(frame->mark);
            if (repeat(pending[--frame->end]))
                return true;
            state_restore(frame->mark);
        }
    }
    return false;
}

/* Explores all that is new beneath the current state. */
static void search(void)
{
    struct successors found = {pending};
    floor_depth = depth = depth_now();
    uint64_t states = 0;
    for (bool more = true, committed = false; more && !control->stop && !meeting->round_over;) {
        struct mark here = committed ? state_position() : state_mark();
        found.count = depth > floor_depth ? frames[depth - 1].end : 0;
        size_t first = found.count;
        found.at_last = false;
        if (depth + 2 < MAX_DEPTH && found.count < MAX_PENDING / 2)
            expand(here, depth + 1, &found);
        else
            trace_gap("goes on for a million steps without repeating a state");
        frames[depth++] = (struct frame){here, first, found.count - found.at_last};
        if (++states == POLL_PERIOD) {
            housekeep(&found, states);
            states = 0;
            share_time();
        }
        committed = found.at_last;
        more = !control->stop && (found.at_last || backtrack());
    }
    housekeep(&found, states);
    depth = 0;
}

static void pause_briefly(void)
{
    workers_check();
    sys(SYS_nanosleep, &(struct timespec){.tv_nsec = 100000});
}

static bool take_job(void)
{
    if (!meeting->offered)
        return false;
    spin_lock(&meeting->lock);
    bool taken = meeting->offered;
    uint32_t length = meeting->job_length;
    if (taken)
        memcpy(saved_path, meeting->job, length * sizeof *saved_path);
    meeting->offered = false;
    spin_unlock(&meeting->lock);
    if (!taken)
        return false;
    meeting->hungry--;
    depth = 0;
    if (!meeting->round_over && follow(saved_path, length))
        search();
    meeting->hungry++;
    meeting->busy--;
    return true;
}

static void work_as_helper(void)
{
    meeting->hungry++;
    while (!meeting->finished && !control->stop)
        if (!take_job())
            pause_briefly();
    workers_finish();
}

/* Returns whether the round was complete. */
static bool run_round(void)
{
    control->settings.quick_reuse |= meeting->wants_quick_reuse;
    meeting->lessons = sharing_lessons();
    meeting->round_over = false;
    bool ended_before = control->ends;
    control->rounds++;
    control->states = 0;
    visited_clear();
    state_restore(root);
    uint32_t root_depth = 1;
    visited_add(memory_hash, &root_depth);
    search();
    meeting->hungry++;
    while (meeting->busy && !control->stop)
        if (!take_job())
            pause_briefly();
    meeting->hungry--;
    bool misjudged_idling = control->idles && control->ends && !ended_before;
    return !control->stop && !meeting->round_over && !misjudged_idling &&
           meeting->lessons == sharing_lessons();
}

void explore_main(void)
{
    orders_init();
    if (!search_begin(&root))
        return;
    meeting = host_alloc_shared(sizeof *meeting);
    frames = host_alloc(MAX_DEPTH * sizeof *frames);
    pending = host_alloc(MAX_PENDING * sizeof *pending);
    saved_path = host_alloc(MAX_DEPTH * sizeof *saved_path);
    visited_init();
    expand_init();
    machine_tidies = true;
    if (!control->keep_going)
        sample_for(root, WARM_UP_STEPS, WARM_UP_RUNS);
    while (!control->stop && !control->exhausted)
        control->exhausted = run_round();
    meeting->finished = true;
    /* Without hooks the search cannot know where a switch matters; random runs switch anywhere. */
    if (!control->instrumented)
        sample_for(root, BLIND_STEPS, BLIND_RUNS);
    workers_finish();
    orders_publish();
}
