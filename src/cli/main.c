#include "cli/watch.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct canreach *interruptible;

/* The first Ctrl-C asks for what is known so far; a later one ends the process. Two at once are
 * one: `timeout` signals both the process and its group. */
static void interrupt(int number)
{
    static gint64 first;
    gint64 now = g_get_monotonic_time();
    first = first ? first : now;
    if (now - first > G_USEC_PER_SEC / 4) {
        signal(number, SIG_DFL);
        raise(number);
    }
    canreach_cancel(interruptible);
    watch_wake();
}

/* A closed pipe or a limit on file sizes must not turn into death by signal. Unlike ignoring the
 * signal, a handler is not inherited by programs that we start. */
static void do_nothing(int number)
{
    (void)number;
}

static bool apply_common_options(struct cli *cli)
{
    double seconds = 0;
    size_t bytes = 0;
    uint64_t jobs = 0, seed = 0;
    if (!cli_seconds(cli, "timeout", &seconds) || !cli_size(cli, "memory", &bytes) ||
        !cli_number(cli, "jobs", 1, 4096, &jobs) || !cli_number(cli, "seed", 0, UINT64_MAX, &seed))
        return false;
    canreach_set_limits(cli->context, seconds, bytes);
    canreach_set_jobs(cli->context, (unsigned)jobs);
    canreach_set_seed(cli->context, seed);
    if (cli_is_terminal(STDERR_FILENO))
        canreach_set_progress(cli->context, cli_show_progress, NULL);

    interruptible = cli->context;
    bool watched = cli->command->is_watched;
    if (watched)
        watch_start(cli);
    sigaction(SIGINT,
              &(struct sigaction){.sa_handler = interrupt, .sa_flags = watched ? SA_RESTART : 0},
              NULL);
    return true;
}

static int run(const struct cli_command *command, char **arguments)
{
    struct cli cli = {command, canreach_new()};
    cli.values = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_strfreev);
    int status = EXIT_BAD_INPUT;
    if (cli_parse(&cli, arguments) && apply_common_options(&cli)) {
        status = 0;
        if (cli_flag(&cli, "help"))
            cli_help(command);
        else
            status = cli_check_output(&cli) ? command->run(&cli) : EXIT_BAD_INPUT;
    }
    watch_pause();
    signal(SIGINT, SIG_DFL);
    g_hash_table_unref(cli.values);
    canreach_free(cli.context);
    return status;
}

static const struct cli_command *find_command(const char *name)
{
    for (const struct cli_command *const *command = cli_commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    cli_fail("unknown command '%s'; see 'canreach --help'", name);
    return NULL;
}

int main(int argc, char **argv)
{
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    if (argc < 2)
        return cli_fail("no command; see 'canreach --help'");
    if (strcmp(argv[1], "--version") == 0)
        return printf("canreach %s\n", canreach_version()) < 0 ? EXIT_BAD_INPUT : 0;

    bool help = !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help");
    const char *name = argv[help ? 2 : 1];
    const struct cli_command *command = name ? find_command(name) : NULL;
    if (name && !command)
        return EXIT_BAD_INPUT;
    if (!help)
        return run(command, argv + 1);
    cli_help(command);
    return 0;
}
