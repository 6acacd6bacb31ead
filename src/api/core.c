#include "api/context.h"
#include "report/report.h"
#include "result/model.h"
#include "result/network.h"

const char *canreach_version(void)
{
    return CANREACH_VERSION;
}

struct canreach *canreach_new(void)
{
    struct canreach *context = g_new0(struct canreach, 1);
    context->error = g_string_new("");
    canreach_set_jobs(context, 0);
    budget_start(&context->budget);
    return context;
}

void canreach_free(struct canreach *context)
{
    if (!context)
        return;
    g_string_free(context->error, TRUE);
    g_free(context);
}

bool api_finish(struct canreach *context, struct diags *diags)
{
    bool clean = diags->error_count == 0;
    report_diags(g_string_truncate(context->error, 0), diags);
    diags_clear(diags);
    return clean;
}

const char *canreach_error(struct canreach *context)
{
    return context->error->str;
}

void canreach_set_limits(struct canreach *context, double seconds, size_t bytes)
{
    context->budget.seconds = seconds;
    context->budget.bytes = bytes;
    budget_start(&context->budget);
}

void canreach_set_jobs(struct canreach *context, unsigned jobs)
{
    context->budget.jobs = jobs ? jobs : g_get_num_processors();
}

void canreach_set_seed(struct canreach *context, uint64_t seed)
{
    context->budget.seed = seed;
}

void canreach_set_progress(struct canreach *context, void (*report)(const char *line, void *data),
                           void *data)
{
    context->budget.progress = report;
    context->budget.progress_data = data;
}

void canreach_cancel(struct canreach *context)
{
    budget_cancel(&context->budget);
}

const char *canreach_limit_reached(struct canreach *context)
{
    return budget_spent_quietly(&context->budget) ? budget_reason(&context->budget) : NULL;
}

void api_add_unknown(struct results *results, const char *headline, const char *reason)
{
    struct result *result = results_add(results);
    if (results->subject == SUBJECT_MODEL) {
        result->id = "model";
        result->model = ARENA_NEW(results->arena, struct model_evidence);
    } else {
        result->network = ARENA_NEW(results->arena, struct network_evidence);
    }
    result->verdict = VERDICT_UNKNOWN;
    result->headline = headline;
    vec_push(results->arena, &result->unknowns, arena_strdup(results->arena, reason));
}

struct canreach_results *canreach_results_unknown(const char *command, const char *reason)
{
    struct results *results =
        results_new(NULL, g_str_equal(command, "prove") ? SUBJECT_MODEL : SUBJECT_NETWORK);
    results->command = arena_strdup(results->arena, command);
    api_add_unknown(results, "The work was cut off.", reason);
    return api_export(results);
}

void canreach_results_free(struct canreach_results *results)
{
    results_free((struct results *)results);
}

int canreach_results_status(const struct canreach_results *results)
{
    return results_exit_status(api_results(results));
}

bool canreach_format_fits(struct canreach *context, const char *format, const char *command)
{
    struct arena *arena = arena_new();
    struct diags *diags = diags_new(arena);
    report_format_fits(format, command, diags);
    bool fits = api_finish(context, diags);
    arena_free(arena);
    return fits;
}

char *canreach_results_render(struct canreach *context, const struct canreach_results *results,
                              const char *format, unsigned flags)
{
    struct arena *arena = arena_new();
    struct report report = {g_string_new(""), api_results(results), flags & CANREACH_COLOUR,
                            diags_new(arena), arena};
    report_write(&report, format);
    bool written = api_finish(context, report.diags);
    arena_free(arena);
    return g_string_free(report.out, !written);
}
