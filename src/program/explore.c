#include "program/explore.h"

#include "base/random.h"
#include "program/binary.h"
#include "program/confirm.h"
#include "program/story.h"

#include <glib.h>
#include <string.h>

enum { DEFAULT_EXECUTIONS = 20000 };

struct verdict_work {
    const struct target *target;
    const struct canreach_explore_options *options;
    const struct control *control;
    struct arena *arena;
    struct result *result;
};

#define ADD(work, list, ...) \
    strings_add_once((work)->arena, list, arena_printf((work)->arena, __VA_ARGS__))

static void show_progress(const struct launch *launch, struct budget *budget)
{
    const struct control *control = launch->control;
    if (control->mode == MODE_SAMPLE)
        budget_progress(budget, "%" G_GUINT64_FORMAT " runs, %.0f s", (guint64)control->executions,
                        budget_elapsed(budget));
    else
        budget_progress(budget,
                        "round %" G_GUINT64_FORMAT ": %" G_GUINT64_FORMAT
                        " states, %" G_GUINT64_FORMAT " MB, %.0f s",
                        (guint64)control->rounds, (guint64)control->states,
                        (guint64)control->table_bytes >> 20, budget_elapsed(budget));
}

/* The runtime stands in for what these do to the program's memory, or lists it as not checked. */
static bool is_system_library(const char *path)
{
    static const char *const names[] = {
        "libc.so",  "libm.so",  "libstdc++.so", "libgcc_s.so", "libpthread.so",
        "libdl.so", "librt.so", "ld-linux",     "linux-vdso",  RUNTIME_LIBRARY};
    g_autofree char *name = g_path_get_basename(path);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_has_prefix(name, names[i]))
            return true;
    return false;
}

static void audit_modules(const struct verdict_work *work)
{
    const struct control *control = work->control;
    if (control->module_count > MAX_MODULES)
        ADD(work, &work->result->unknowns, "the program has too many libraries to look into");
    for (uint32_t i = 0; i < MIN(control->module_count, MAX_MODULES); i++) {
        const char *path = module_path(work->target, &control->modules[i]);
        const char *part =
            is_system_library(path) ? NULL : binary_uninstrumented_part(work->arena, path);
        if (part && control->concurrent)
            ADD(work, &work->result->unknowns, "%s may share memory unseen: %s", path, part);
        else if (part)
            ADD(work, &work->result->program->unchecked, "memory errors in %s", path);
    }
}

static void list_gaps(const struct verdict_work *work, string_vec *list)
{
    const struct control *control = work->control;
    bool weak = control->weak_count && !work->options->assume_sc && control->instrumented;
    if (!control->gap_count && !weak)
        return;
    struct symbols *symbols = symbols_open(work->arena, work->target, control);
    for (uint32_t i = 0; i < MIN(control->gap_count, MAX_GAPS); i++)
        ADD(work, list, "the program %.95s%s", control->gaps[i].detail,
            story_where(work->arena, symbols, &control->gaps[i]));
    for (uint32_t i = 0; weak && i < MIN(control->weak_count, MAX_GAPS); i++)
        ADD(work, list,
            "an atomic uses %.95s%s, which allows more than was explored; --assume-sc accepts that",
            control->weak[i].detail, story_where(work->arena, symbols, &control->weak[i]));
}

static void list_limits(const struct verdict_work *work)
{
    const struct canreach_explore_options *options = work->options;
    string_vec *unchecked = &work->result->program->unchecked,
               *assumed = &work->result->assumptions;
    ADD(work, assumed, "sequential consistency%s",
        options->assume_sc
            ? ", whatever order an atomic asks for"
            : "; reference counts and static initialisers are taken to be ordered rightly");
    if (options->patient)
        ADD(work, assumed, "a sleep ends, and a wait times out, only when no thread can run");
    if (options->no_spurious)
        ADD(work, assumed,
            "no spurious wake-ups, failures of a weak compare-exchange or leaps of the clock");
    if (options->allow_races)
        ADD(work, unchecked, "data races");
    if (!work->control->instrumented)
        ADD(work, unchecked, "memory accesses, and so data races: rebuild with `canreach cc`");
    ADD(work, unchecked, "other arguments, inputs and dates");
    ADD(work, unchecked, "failures of malloc and of system calls, and partial reads");
    ADD(work, unchecked,
        "uninitialised reads, leaks, and misuse of stack, global or shared memory through a "
        "pointer");
    ADD(work, unchecked, "use of a freed block once it has been reused");
    ADD(work, unchecked,
        "what rarer functions of the C and C++ libraries do with the program's memory");
    ADD(work, unchecked, "starvation, and livelock in which something keeps changing");
}

static void conclude_without_failure(const struct verdict_work *work, struct budget *budget)
{
    const struct control *control = work->control;
    struct result *result = work->result;
    const char *name = work->target->argv[0];
    bool provable = control->instrumented && !work->options->sample;
    const char *stop = launch_limit_reached(control, budget);
    stop = stop ? stop : "the search was stopped";
    bool exhausted = control->exhausted && control->done;
    list_gaps(work, &result->unknowns);
    list_limits(work);
    if (provable && exhausted)
        audit_modules(work);
    if (provable && exhausted && !control->ends)
        ADD(work, &result->notes, "no run that was explored comes to an end");
    if (provable && !exhausted)
        ADD(work, &result->notes,
            "--sample searches a large program better; --patient and --no-spurious leave fewer "
            "schedules");
    if (provable && !exhausted)
        ADD(work, &result->unknowns, "%s before the states were exhausted", stop);
    if (!provable && !control->executions && !control->states)
        ADD(work, &result->unknowns, "%s before any run was complete", stop);

    const char *work_done =
        work->options->sample
            ? arena_printf(work->arena, "%" G_GUINT64_FORMAT " random runs",
                           (guint64)control->executions)
            : arena_printf(work->arena, "%" G_GUINT64_FORMAT " state%s", (guint64)control->states,
                           control->states == 1 ? "" : "s");
    result_set_verdict(result, result->unknowns.count ? VERDICT_UNKNOWN
                               : provable             ? VERDICT_HOLDS
                                                      : VERDICT_NOT_FOUND);
    if (result->verdict == VERDICT_HOLDS)
        result->headline = arena_printf(
            work->arena, "No schedule of %s fails under sequential consistency: %s exhausted.",
            name, work_done);
    else
        result->headline = arena_printf(work->arena, "No failure of %s in %s. This is not a proof.",
                                        name, work_done);
}

static void conclude(const struct verdict_work *work, struct budget *budget,
                     struct results *results)
{
    const struct control *control = work->control;
    *program_evidence_of(results, work->result) = (struct program_evidence){
        .states = control->states,
        .transitions = control->transitions,
        .executions = control->executions,
        .table_bytes = control->table_bytes,
        .tallied = control->keep_going,
        .final_states = {control->final_states.count, control->final_states.digest},
        .failures = {control->failures.count, control->failures.digest}};
    for (enum failure_kind kind = FAILURE_DEADLOCK; kind <= FAILURE_EXIT; kind++)
        if (control->failure_kinds >> kind & 1)
            vec_push(work->arena, &work->result->program->failure_kinds, failure_name(kind));
    if (control->failure.kind == FAILURE_NONE) {
        conclude_without_failure(work, budget);
        return;
    }
    struct witness witness = witness_of(work->target->diags->arena, control);
    if (program_confirm(work->target, &witness, work->options->witness, budget, results,
                        work->result))
        return;
    result_set_verdict(work->result, VERDICT_UNKNOWN);
    work->result->headline =
        arena_printf(work->arena, "%s failed once, but not again.", work->target->argv[0]);
    ADD(work, &work->result->unknowns, "thread %u %.255s, but %s%s", control->failure.thread,
        control->failure.message,
        budget_spent(budget) ? budget_reason(budget) : "not when replayed",
        budget_spent(budget) ? " before a replay could confirm that"
                             : "; the program may read uninitialised memory");
    program_save_witness(work->target, &witness, work->options->witness, results, work->result);
}

static void configure(struct control *control, const struct canreach_explore_options *options,
                      const struct budget *budget)
{
    control->jobs = budget->jobs;
    control->seed = mix64(budget->seed) + options->shard;
    control->unreduced = options->unreduced;
    control->keep_going = options->keep_going;
    control->max_executions = options->executions                       ? options->executions
                              : options->sample && budget->seconds <= 0 ? DEFAULT_EXECUTIONS
                                                                        : 0;
}

bool program_explore(const struct target *target, const struct canreach_explore_options *options,
                     struct budget *budget, struct results *results)
{
    struct witness how = {
        {!options->any_exit, options->allow_races, options->no_spurious, options->patient}};
    if (options->input && !witness_read_input(target->diags, options->input, &how))
        return false;
    struct launch *launch =
        witness_launch(target, &how, options->sample ? MODE_SAMPLE : MODE_EXPLORE);
    if (!launch)
        return false;
    launch_limit_memory(launch, budget->bytes);
    configure(launch->control, options, budget);
    bool ran = launch_start(launch) && launch_finish(launch, budget, show_progress);
    if (ran) {
        struct verdict_work work = {target, options, launch->control, results->arena,
                                    results_add(results)};
        conclude(&work, budget, results);
    }
    launch_free(launch);
    return ran;
}
