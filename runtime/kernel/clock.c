/* One virtual clock stands for all of the system's. It moves only when a thread sleeps, times out
 * or watches it, and only once it has been read, so that sleeping in a loop is not a new state. */
#include "kernel/operation.h"
#include "kernel/trace.h"

#include <errno.h>

#define EPOCH (1700000000 * 1000000000UL)
#define LEAP (3601 * 1000000000UL)
enum { READS_PER_TICK = 8, TICK = 1000000, MAX_MOVES_SEARCHED = 256 };

uint64_t clock_now(void)
{
    return model->clock ? model->clock : EPOCH;
}

/* Threads that wait and retry while time passes have endless states, so the search gives up. */
static void advance(uint64_t time)
{
    if (!model->clock || time <= model->clock)
        return;
    model->clock = time;
    if (!machine_alone() && ++model->clock_moves > MAX_MOVES_SEARCHED && machine_tidies &&
        control->mode == MODE_EXPLORE)
        machine_unmodelled("can wait over and over while its clock runs, each time in a new state");
}

long clock_time_out(long deadline)
{
    machine_touch(KEY_CLOCK);
    advance((uint64_t)deadline);
    return -ETIMEDOUT;
}

/* Threads can be held up for any time between two readings. Once in a run, that is tried. */
static struct offer offer_reading(const struct thread *thread, const struct request *request)
{
    (void)thread, (void)request;
    bool may_leap =
        model->clock && !model->clock_leapt && !machine_alone() && !control->settings.patient;
    return (struct offer){1U + may_leap, 1};
}

static long read_clock(const struct request *request, unsigned variant)
{
    (void)request;
    if (variant) {
        model->clock_leapt = true;
        trace_detail("after it is held up for an hour");
        advance(model->clock + LEAP);
    } else if (current->clock_reads < READS_PER_TICK && !machine_alone())
        current->clock_reads++;
    else
        advance(model->clock + TICK);
    model->clock = clock_now();
    return (long)model->clock;
}

const struct operation op_read_clock = {
    "reads the clock", "is about to read the clock", ROLE_SYNC, .writes = true,
    .observes = true,  .offer = offer_reading,       read_clock};

/* a: a duration; b: or a deadline. */
static long sleep_for(const struct request *request, unsigned variant)
{
    (void)variant;
    uint64_t end;
    current->clock_reads = 0;
    if (__builtin_add_overflow(model->clock, (uint64_t)request->a, &end) || end > INT64_MAX)
        end = INT64_MAX;
    advance(GREATER(end, (uint64_t)request->b));
    return 0;
}

const struct operation op_sleep = {"sleeps",
                                   "sleeps",
                                   ROLE_RELEASE,
                                   .writes = true,
                                   .cancellable = true,
                                   .yields = true,
                                   .perform = sleep_for};

/* A patient sleep is a wait that can only time out. a: the deadline. */
static struct offer offer_doze(const struct thread *thread, const struct request *request)
{
    (void)thread;
    return offer_wait(false, request->a);
}

static long doze(const struct request *request, unsigned variant)
{
    (void)variant;
    current->clock_reads = 0;
    clock_time_out(request->a);
    return 0;
}

const struct operation op_doze = {
    "wakes from a sleep", "sleeps", ROLE_SYNC, .writes = true, .cancellable = true,
    .offer = offer_doze,  doze};
