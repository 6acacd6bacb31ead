#include "cli/watch.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 20000, GRACE_SECONDS = 1, GRACE_KILOBYTES = 64 * 1024 };

static struct {
    struct cli *cli;
    bool has_limit, limits_memory, has_output;
    sem_t wake;
    GRecMutex lock; /* whoever holds it decides how the process ends */
} watch;

static long peak_kilobytes(void)
{
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

static void exit_unknown(int number)
{
    (void)number;
    _exit(EXIT_UNKNOWN);
}

/* The command's own context may be in use, so the answer is written through another. */
static bool write_unknown(const char *reason)
{
    const char *format = cli_value(watch.cli, "format") ?: "text";
    if (watch.has_output || g_str_equal(format, "svg"))
        return false;
    struct canreach_results *results = canreach_results_unknown(watch.cli->command->name, reason);
    char *text = canreach_results_render(canreach_new(), results, format, 0);
    return text && cli_write(cli_value(watch.cli, "output"), text);
}

void watch_give_up(void)
{
    watch_pause();
    const char *reason = watch.cli ? canreach_limit_reached(watch.cli->context) : NULL;
    if (!reason) {
        watch_resume();
        return;
    }
    /* These writes may stall too. */
    if (!cli_replaces(cli_value(watch.cli, "output"))) {
        signal(SIGALRM, exit_unknown);
        alarm(GRACE_SECONDS);
    }
    cli_clear_progress();
    if (!write_unknown(reason))
        fprintf(stderr, "canreach: unknown: %s before the results were written\n", reason);
    _exit(EXIT_UNKNOWN);
}

static bool is_stopped(void)
{
    watch_pause();
    bool stopped = canreach_limit_reached(watch.cli->context);
    watch_resume();
    return stopped;
}

static void *keep_watch(void *unused)
{
    if (!watch.has_limit)
        sem_wait(&watch.wake);
    while (!is_stopped())
        g_usleep(POLL_MICROSECONDS);
    gint64 deadline = g_get_monotonic_time() + GRACE_SECONDS * G_USEC_PER_SEC;
    long most = watch.limits_memory ? peak_kilobytes() + GRACE_KILOBYTES : LONG_MAX;
    while (g_get_monotonic_time() < deadline && peak_kilobytes() < most)
        g_usleep(POLL_MICROSECONDS);
    watch_give_up();
    return unused;
}

void watch_start(struct cli *cli)
{
    watch.limits_memory = cli_flag(cli, "memory");
    watch.has_limit = watch.limits_memory || cli_flag(cli, "timeout");
    sem_init(&watch.wake, 0, 0);
    watch.cli = cli;
    /* Signals are for the command's own thread, which holds them off while it replaces a file. */
    sigset_t all;
    pthread_attr_t attributes;
    pthread_t thread;
    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &all);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_create(&thread, &attributes, keep_watch, NULL);
    pthread_attr_destroy(&attributes);
}

void watch_wake(void)
{
    if (watch.cli)
        sem_post(&watch.wake);
}

void watch_pause(void)
{
    g_rec_mutex_lock(&watch.lock);
}

void watch_resume(void)
{
    g_rec_mutex_unlock(&watch.lock);
}

void watch_output_begun(void)
{
    watch_pause();
    watch.has_output = true;
    watch_resume();
}
