/* The picture, laid out by Graphviz. */
#include "report/formats.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A layout can take hours, and must not outlive a command that was cut off. */
static void end_with_parent(void *unused)
{
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* Files in memory stand in for pipes, which could fill up or break. */
static bool run_dot(int input, int output, GError **error)
{
    static const char *const command[] = {"dot", "-q", "-Tsvg", NULL};
    GPid pid;
    int status = 0;
    if (!g_spawn_async_with_fds(NULL, (char **)command, NULL,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, end_with_parent,
                                NULL, &pid, input, output, -1, error))
        return false;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return g_spawn_check_wait_status(status, error);
}

bool svg_write(struct report *report)
{
    g_autoptr(GString) graph = g_string_new("");
    struct report as_dot = *report;
    as_dot.out = graph;
    if (!dot_write(&as_dot))
        return false;
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) picture = NULL;
    int input = memfd_create("graph", MFD_CLOEXEC), output = memfd_create("picture", MFD_CLOEXEC);
    if (pwrite(input, graph->str, graph->len, 0) == (ssize_t)graph->len &&
        run_dot(input, output, &error))
        picture = g_mapped_file_new_from_fd(output, FALSE, &error);
    if (picture)
        g_string_append_len(report->out, g_mapped_file_get_contents(picture),
                            (gssize)g_mapped_file_get_length(picture));
    else
        diag_error(report->diags, NO_SPAN, "the format 'svg' needs Graphviz's dot: %s",
                   error ? error->message : g_strerror(errno));
    close(input);
    close(output);
    return picture;
}
