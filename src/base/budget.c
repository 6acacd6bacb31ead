#include "base/budget.h"

#include <glib.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double memory_check_seconds = 0.005, quiet_seconds = 1, progress_seconds = 0.25;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Asking the kernel covers what GLib and the solvers allocate too. */
static size_t resident_bytes(void)
{
    g_autofree char *statm = NULL;
    if (!g_file_get_contents("/proc/self/statm", &statm, NULL, NULL))
        return 0;
    char *second;
    g_ascii_strtoull(statm, &second, 10);
    return g_ascii_strtoull(second, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

void budget_start(struct budget *budget)
{
    budget->started = now();
    budget->next_memory_check = 0;
    budget->next_progress = quiet_seconds;
    budget->has_status = false;
    budget->stop = BUDGET_RUNNING;
}

double budget_elapsed(const struct budget *budget)
{
    return now() - budget->started;
}

static bool check_limits(struct budget *budget, double elapsed)
{
    enum budget_stop stop = BUDGET_RUNNING, running = BUDGET_RUNNING;
    if (budget->seconds > 0 && elapsed >= budget->seconds) {
        stop = BUDGET_TIME;
    } else if (budget->bytes && elapsed >= budget->next_memory_check) {
        budget->next_memory_check = elapsed + memory_check_seconds;
        if (resident_bytes() > budget->bytes)
            stop = BUDGET_MEMORY;
    }
    if (stop != BUDGET_RUNNING)
        atomic_compare_exchange_strong(&budget->stop, &running, stop);
    return budget->stop != BUDGET_RUNNING;
}

bool budget_spent_quietly(struct budget *budget)
{
    return check_limits(budget, budget_elapsed(budget));
}

bool budget_spent(struct budget *budget)
{
    if (budget->stop != BUDGET_RUNNING)
        return true;
    if (budget->seconds <= 0 && !budget->bytes && !budget->progress)
        return false;
    double elapsed = budget_elapsed(budget);
    /* Work with no status of its own, such as reading, still shows that it is alive. */
    if (elapsed >= budget->next_progress + progress_seconds && !budget->has_status) {
        budget_progress(budget, "working for %.0f s", elapsed);
        budget->has_status = false;
    }
    return check_limits(budget, elapsed);
}

void budget_cancel(struct budget *budget)
{
    budget->stop = BUDGET_CANCELLED;
}

const char *budget_reason(const struct budget *budget)
{
    switch (atomic_load(&budget->stop)) {
    case BUDGET_TIME:
        return "the time limit was reached";
    case BUDGET_MEMORY:
        return "the memory limit was reached";
    default:
        return "the run was interrupted";
    }
}

void budget_progress(struct budget *budget, const char *format, ...)
{
    if (!budget->progress)
        return;
    double elapsed = budget_elapsed(budget), due = budget->next_progress;
    if (elapsed < due ||
        !atomic_compare_exchange_strong(&budget->next_progress, &due, elapsed + progress_seconds))
        return;
    budget->has_status = true;
    char line[256];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    budget->progress(line, budget->progress_data);
}
