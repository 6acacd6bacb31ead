#include "cli/watch.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

static _Atomic bool progress_showing;

bool cli_is_terminal(int descriptor)
{
    return isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

/* Arguments and file names may hold characters that a terminal would act on. */
static GString *without_controls(const char *text, size_t most_characters)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new("");
    for (const char *at = valid; *at && most_characters--; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        g_string_append_unichar(out, g_unichar_iscntrl(c) && c != '\n' ? 0xfffd : c);
    }
    return out;
}

void cli_show_progress(const char *line, void *data)
{
    (void)data;
    /* A line that wraps could not be written over. */
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    g_autoptr(GString) shown = without_controls(line, (size.ws_col ? size.ws_col : 80) - 1U);
    progress_showing = true;
    fprintf(stderr, "\r%s\033[K", g_strdelimit(shown->str, "\n", ' '));
}

void cli_clear_progress(void)
{
    if (progress_showing)
        fputs("\r\033[K", stderr);
    progress_showing = false;
}

int cli_fail(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    cli_clear_progress();
    g_autoptr(GString) shown = without_controls(message, SIZE_MAX);
    fprintf(stderr, "canreach: error: %s\n", shown->str);
    return EXIT_BAD_INPUT;
}

static bool is_one_of(const char *path, const char *const *others)
{
    struct stat file, other;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return false;
    for (; *others; others++)
        if (stat(*others, &other) == 0 && file.st_dev == other.st_dev &&
            file.st_ino == other.st_ino)
            return true;
    return false;
}

bool cli_check_output(const struct cli *cli)
{
    const char *format = cli_value(cli, "format"), *path = cli_value(cli, "output");
    if (format && !canreach_format_fits(cli->context, format, cli->command->name)) {
        fputs(canreach_error(cli->context), stderr);
        return false;
    }
    if (!path || strcmp(path, "-") == 0)
        return true;
    if (is_one_of(path, (const char *const *)cli->operands) ||
        is_one_of(path, cli_values(cli, "before")) || is_one_of(path, cli_values(cli, "after")))
        return !cli_fail("--output would overwrite the input %s", path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return !cli_fail("cannot write %s: %s", path, g_strerror(EISDIR));
    g_autofree char *folder = g_path_get_dirname(path);
    return access(access(path, F_OK) == 0 ? path : folder, W_OK) == 0 ||
           !cli_fail("cannot write %s: %s", path, g_strerror(errno));
}

/* Replacing the file behind /dev/stdout would lose what the shell has appended to it. */
static bool is_standard_output(const char *path)
{
    return !path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool cli_replaces(const char *path)
{
    return !is_standard_output(path) &&
           (g_file_test(path, G_FILE_TEST_IS_REGULAR) || access(path, F_OK) != 0);
}

/* Signals wait until the temporary file is gone. */
static bool replace_file(const char *path, const char *text)
{
    /* Through a link, so that the link stays one. */
    g_autofree char *target = realpath(path, NULL);
    g_autoptr(GError) error = NULL;
    struct stat old;
    int mode = stat(path, &old) == 0 ? (int)old.st_mode & 0777 : 0666;
    sigset_t all, before;
    sigfillset(&all);
    watch_pause();
    pthread_sigmask(SIG_BLOCK, &all, &before);
    g_file_set_contents_full(target ? target : path, text, -1,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                             mode, &error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    watch_resume();
    return !error || !cli_fail("%s", error->message);
}

bool cli_write(const char *path, const char *text)
{
    if (cli_replaces(path))
        return replace_file(path, text);
    bool standard = is_standard_output(path);
    FILE *out = standard ? stdout : fopen(path, "we");
    /* `canreach ... | head` has what it asked for. */
    bool written =
        (out && fputs(text, out) >= 0 && fflush(out) == 0) || (standard && errno == EPIPE);
    if (!written)
        cli_fail("cannot write %s: %s", standard ? "the output" : path, g_strerror(errno));
    if (!standard && out)
        fclose(out);
    return written;
}

int cli_finish(struct cli *cli, struct canreach_results *results)
{
    const char *format = cli_value(cli, "format"), *path = cli_value(cli, "output");
    const char *no_colour = g_getenv("NO_COLOR");
    bool colour = !path && cli_is_terminal(STDOUT_FILENO) && !(no_colour && *no_colour);
    g_autofree char *text = NULL;
    if (results)
        text = canreach_results_render(cli->context, results, format ? format : "text",
                                       colour ? CANREACH_COLOUR : 0);
    if (results && !text) /* Ctrl-C reaches Graphviz too */
        watch_give_up();
    watch_output_begun();
    /* Only a stream can stall. Once the output is whole, the status must agree with it. */
    if (cli_replaces(path))
        watch_pause();
    cli_clear_progress();
    if (!text)
        fputs(canreach_error(cli->context), stderr);
    int status = text && cli_write(path, text) ? canreach_results_status(results) : EXIT_BAD_INPUT;
    watch_pause();
    canreach_results_free(results);
    return status;
}
