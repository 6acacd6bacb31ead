#include "program/fuzz/fuzz.h"

#include "program/fuzz/dictionary.h"
#include "program/fuzz/files.h"
#include "program/fuzz/findings.h"
#include "program/fuzz/lines.h"
#include "program/fuzz/summary.h"

#include <inttypes.h>
#include <sys/stat.h>

enum { DEFAULT_MAX_LENGTH = 4096, POLL_MICROSECONDS = 10000 };
#define DEFAULT_HEAP_LIMIT (2UL << 30)

static const char *first_corpus(const struct canreach_fuzz_options *options)
{
    const char *path = options->corpus ? options->corpus[0] : NULL;
    return path && !g_file_test(path, G_FILE_TEST_IS_REGULAR) ? path : NULL;
}

/* The folder that inputs are saved in, or NULL. */
static const char *output_folder(const struct canreach_fuzz_options *options)
{
    return options->minimize ? options->minimize : first_corpus(options);
}

static bool open_target(struct campaign *campaign, const char *const *argv)
{
    struct diags *diags = campaign->diags;
    struct target *target = campaign->target = target_open(diags, argv);
    if (!target)
        return false;
    if (!target->instrumented && !target->forks)
        return diag_error(diags, NO_SPAN, "cannot fuzz %s: rebuild it with `canreach cc`", argv[0]);
    /* The machine makes this file up. A forked run reads a real one. */
    const char *path = target->forks ? "/dev/stdin" : "/canreach-input";
    string_vec arguments = {0};
    for (const char *const *argument = argv; *argument; argument++) {
        g_autoptr(GString) text = g_string_new(*argument);
        if (argument != argv && g_string_replace(text, "@@", path, 0))
            campaign->input_path = path;
        vec_push(diags->arena, &arguments, arena_strdup(diags->arena, text->str));
    }
    vec_push(diags->arena, &arguments, NULL);
    target->argv = arguments.items;
    return true;
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

static bool read_inputs(struct campaign *campaign)
{
    const struct canreach_fuzz_options *options = campaign->options;
    struct diags *diags = campaign->diags;
    if (options->max_length > FUZZ_MAX_INPUT)
        return diag_error(diags, NO_SPAN, "an input can have at most %d bytes", FUZZ_MAX_INPUT);
    if (options->minimize && !(options->corpus && *options->corpus))
        return diag_error(diags, NO_SPAN, "there is no corpus to minimise");
    g_autofree char *lcov_folder = options->lcov ? g_path_get_dirname(options->lcov) : NULL;
    if (lcov_folder && !folder_make(diags, lcov_folder))
        return false;
    for (const char *const *path = options->dictionaries; path && *path; path++)
        if (!dictionary_read(diags, *path, campaign->tokens))
            return false;
    if (output_folder(options) && !folder_make(diags, output_folder(options)))
        return false;
    for (const char *const *path = options->corpus; path && *path; path++) {
        if (options->minimize && is_same_file(*path, options->minimize))
            return diag_error(diags, NO_SPAN, "%s is a corpus; minimise into another folder",
                              *path);
        if (!pool_read(campaign->pool, diags, campaign->budget, *path))
            return false;
    }
    return true;
}

static void choose_settings(struct campaign *campaign)
{
    const struct canreach_fuzz_options *options = campaign->options;
    size_t longest = CLAMP(pool_longest(campaign->pool), DEFAULT_MAX_LENGTH, FUZZ_MAX_INPUT);
    campaign->fuzz = (struct fuzz_settings){
        .max_length = (uint32_t)(options->max_length ? options->max_length : longest),
        .max_runs = options->minimize     ? 0
                    : options->limit_runs ? options->runs
                                          : UINT64_MAX,
        .run_seconds = options->run_timeout > 0 ? options->run_timeout : 1,
        .uniform = options->uniform_policy,
        .keep_going = options->keep_going || options->minimize,
        .solver = !options->no_solver,
    };
    campaign->settings = (struct settings){
        .allow_races = options->allow_races,
        .heap_limit = campaign->budget->bytes ? campaign->budget->bytes : DEFAULT_HEAP_LIMIT,
        .step_seconds = campaign->fuzz.run_seconds,
    };
}

static bool start_workers(struct campaign *campaign, worker_vec *workers)
{
    unsigned jobs = campaign->fuzz.max_runs ? MAX(campaign->budget->jobs, 1) : 1;
    for (unsigned i = 0; i < jobs; i++) {
        struct worker *worker = worker_new(campaign, (int)i, campaign->fuzz);
        if (!worker)
            return false;
        vec_push(campaign->diags->arena, workers, worker);
        worker_serve_aside(worker);
    }
    return true;
}

/* Waits a moment. A worker that ends before its runs are done ends the search. */
static bool search_goes_on(struct campaign *campaign, const worker_vec *workers)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&campaign->lock);
    for (bool waited = false;; waited = true) {
        unsigned ended = 0;
        VEC_EACH (worker, workers)
            ended += (*worker)->ended;
        bool all_must_end = campaign->fuzz.max_runs != UINT64_MAX &&
                            (campaign->fuzz.keep_going || !campaign->findings->len);
        if (ended >= (all_must_end ? workers->count : 1) || campaign->stopping)
            return false;
        if (waited)
            return !budget_spent(campaign->budget);
        g_cond_wait_until(&campaign->changed, &campaign->lock,
                          g_get_monotonic_time() + POLL_MICROSECONDS);
    }
}

static void supervise(struct campaign *campaign, const worker_vec *workers, struct results *results,
                      struct fuzz_summary *summary)
{
    const char *shared = campaign->fuzz.max_runs ? first_corpus(campaign->options) : NULL;
    for (double next_look = 1, last_edge = 0; search_goes_on(campaign, workers);) {
        struct fuzz_progress now = summary_sample(summary, results->arena, workers, false);
        last_edge = vec_last(&summary->timeline).seconds;
        budget_progress(campaign->budget,
                        "%.0f s: %.0f runs/s, %" PRIu64 " edges (last %.0f s ago), %" PRIu64
                        " inputs, %u failures",
                        now.seconds, (double)now.executions / now.seconds, now.edges,
                        now.seconds - last_edge, now.corpus, results->list.count);
        if (shared && now.seconds >= next_look) {
            pool_read(campaign->pool, NULL, campaign->budget, shared);
            /* A large or distant folder is looked at less often. */
            next_look = now.seconds + MAX(1, 200 * (campaign_seconds(campaign) - now.seconds));
        }
        if (campaign->fuzz.keep_going)
            findings_settle(campaign, results, false);
    }
}

/* Reports what kept a search from beginning, or from keeping its inputs. */
static bool check_workers(struct campaign *campaign, const worker_vec *workers)
{
    /* One that ends without reading stops the others, perhaps before they have begun. */
    const struct worker *first = workers->items[0];
    VEC_EACH (worker, workers)
        if ((*worker)->exchange->counts.ended_unread && !first->exchange->counts.ended_unread &&
            !first->exchange->counts.reads_input)
            first = *worker;
    const struct control *control = first->launch->control;
    const struct fuzz_counts *counts = &first->exchange->counts;
    const char *name = campaign->target->argv[0];
    if (campaign->findings->len)
        return true;
    if (campaign->save_error)
        return diag_error(campaign->diags, NO_SPAN, "cannot save an input in %s: %s",
                          output_folder(campaign->options), g_strerror(campaign->save_error));
    if (!counts->reads_input && (first->died || *control->error))
        return launch_check(first->launch);
    if (!counts->reads_input && counts->ended_unread && !control->gap_count)
        return diag_error(campaign->diags, NO_SPAN,
                          "%s ends without reading its input; if it reads a file, put @@ in its "
                          "arguments in place of the file's name",
                          name);
    return true;
}

static bool run_campaign(struct campaign *campaign, struct results *results)
{
    struct fuzz_summary *summary = ARENA_NEW(results->arena, struct fuzz_summary);
    worker_vec workers = {0};
    campaign->stopping = budget_spent(campaign->budget); /* the corpus may not all have been read */
    bool ok = start_workers(campaign, &workers);
    if (ok)
        supervise(campaign, &workers, results, summary);
    campaign->stopping = true;
    VEC_EACH (worker, &workers)
        worker_join(*worker);
    ok = ok && check_workers(campaign, &workers);
    if (ok) {
        summary_sample(summary, results->arena, &workers, true);
        findings_settle(campaign, results, true);
        summary_conclude(summary, &workers, results);
    }
    /* Counting lines runs the corpus again, with no limit on the time. */
    bool countable = false;
    VEC_EACH (worker, &workers) {
        countable |= (*worker)->exchange->counts.ran_corpus || !budget_spent(campaign->budget);
        worker_free(*worker);
    }
    campaign->stopping = false;
    if (ok && countable && campaign->options->lcov)
        lines_write(campaign, campaign->options->lcov, summary);
    return ok;
}

/* An error that comes after a failure was found must not hide it. */
static bool excuse_errors(struct diags *diags, struct results *results)
{
    if (results_exit_status(results) != 1)
        return !diags->error_count;
    VEC_EACH (error, &diags->list)
        vec_push(results->arena, &results->list.items[0]->notes,
                 arena_strdup(results->arena, error->message));
    diags_clear(diags);
    return true;
}

struct results *program_fuzz(struct diags *diags, struct budget *budget, const char *const *argv,
                             const struct canreach_fuzz_options *options)
{
    g_autoptr(GPtrArray) tokens = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
    struct campaign campaign = {
        .options = options,
        .diags = diags,
        .budget = budget,
        .failure_folder = options->failures ? options->failures : "canreach-failures",
        .pool = pool_new(output_folder(options)),
        .tokens = tokens,
        .findings = findings,
    };
    campaign.started = campaign_seconds(&campaign);
    g_mutex_init(&campaign.lock);
    g_cond_init(&campaign.changed);
    struct results *results = results_new("fuzz", SUBJECT_PROGRAM);
    bool ok = open_target(&campaign, argv) && read_inputs(&campaign);
    if (ok)
        choose_settings(&campaign);
    if (!ok || !run_campaign(&campaign, results) || !excuse_errors(diags, results))
        g_clear_pointer(&results, results_free);
    g_cond_clear(&campaign.changed);
    g_mutex_clear(&campaign.lock);
    pool_free(campaign.pool);
    return results;
}
