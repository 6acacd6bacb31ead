/* The executor that marks the machine at the first read of input, and restores it for each run. */
#include "fuzz/executor.h"
#include "fuzz/trace/tracer.h"
#include "kernel/heap.h"
#include "kernel/operation.h"
#include "kernel/trap.h"
#include "os/input.h"
#include "search/search.h"

#include <sys/resource.h>

/* Costs in nanoseconds. */
enum { RUN_COST = 500, EVENT_COST = 3, MOVE_COST = 150, HOT_PAGE_COST = 60, NEW_PAGE_COST = 4000 };
/* A run is stopped by the clock only if it takes this many times its estimated cost. */
enum { MISJUDGEMENT = 10, TRACING_SECONDS = 2 };
/* A run may allocate this much, and a byte for each nanosecond. */
enum { SPARE_HEAP = 1 << 18 };

static struct mark beginning, first_read;
static bool began, is_dirty, start_varies;
static double start_seconds;

static double misjudged(uint64_t allowance)
{
    return (double)allowance * MISJUDGEMENT / SECOND;
}

static struct outcome run_on(uint64_t schedule, uint64_t allowance, double seconds)
{
    uint64_t events = events_run, moves = path.count, pages = memory_hot_pages();
    heap_allowance = allowance + SPARE_HEAP;
    trap_time_limit(seconds);
    struct outcome outcome = {schedule_run(schedule, allowance / EVENT_COST)};
    outcome.cost = RUN_COST + (events_run - events) * EVENT_COST +
                   (path.count - moves) * MOVE_COST + pages * HOT_PAGE_COST +
                   (memory_hot_pages() - pages) * NEW_PAGE_COST +
                   (allowance + SPARE_HEAP - heap_allowance) / 16;
    if (outcome.status == OUT_OF_STEPS && trap_time_is_up())
        outcome.cost = allowance * MISJUDGEMENT + 30 * MILLISECOND;
    trap_time_limit(0);
    if (control->concurrent)
        exchange->counts.threaded = true;
    return outcome;
}

struct outcome executor_start(uint64_t schedule, uint64_t allowance)
{
    input_unset();
    if (began)
        state_restore(beginning);
    else
        beginning = state_mark();
    began = true;
    /* Only a run can hang: starting may take as long as it likes. */
    double step_seconds = control->settings.step_seconds, started = executor_seconds();
    control->settings.step_seconds = (double)allowance / SECOND;
    struct outcome outcome = run_on(schedule, allowance, misjudged(allowance));
    control->settings.step_seconds = step_seconds;
    start_seconds = executor_seconds() - started;
    start_varies = control->concurrent;
    first_read = state_mark();
    is_dirty = false;
    return outcome;
}

bool executor_start_varies(void)
{
    return start_varies;
}

struct outcome executor_run(const struct run *run)
{
    if (is_dirty)
        state_restore(first_read);
    is_dirty = true;
    input_set(run->input.data, run->input.size);
    if (run->traced)
        tracer_start(&exchange->formula, run->input.data, run->input.size);
    uint64_t allowance = run->allowance + run->input.size;
    double seconds = LESSER(misjudged(allowance), 1.2 * exchange->settings.run_seconds);
    struct outcome outcome =
        run_on(run->schedule, allowance, seconds + (run->traced ? TRACING_SECONDS : 0));
    tracer_stop();
    outcome.cost += run->input.size / 8;
    return outcome;
}

const struct move *executor_explain(struct fuzz_failure *report)
{
    report->failure = failure;
    report->max_events = events_run + 1;
    report->start_seconds = start_seconds;
    report->move_count = path.count;
    if (failure.kind != FAILURE_NONE)
        failure_stack(report->frames, MAX_FRAMES - 1);
    return path.moves;
}

double executor_seconds(void)
{
    struct rusage usage = {0};
    sys(SYS_getrusage, RUSAGE_SELF, &usage);
    return (double)usage.ru_utime.tv_sec + (double)usage.ru_utime.tv_usec * 1e-6;
}

void executor_catch_breakpoints(uintptr_t (*handler)(uintptr_t))
{
    trap_breakpoint_handler = handler;
}

void fuzz_main(void)
{
    search_main();
}
