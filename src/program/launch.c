#include "program/target.h"

#include <errno.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CONTROL_DESCRIPTOR = 9, STACK_BYTES = 8 << 20 };
static const double poll_seconds = 0.05, grace_seconds = 0.5;

struct launch *launch_in_file(const struct target *target, int file, enum mode mode,
                              const struct settings *settings)
{
    struct control *control = MAP_FAILED;
    bool served =
        target->forks && (mode == MODE_FUZZ || mode == MODE_SHRINK || mode == MODE_REPLAY);
    if (target->sanitized && !served)
        diag_error(target->diags, NO_SPAN,
                   "%s is built with a sanitizer; rebuild it with `canreach cc` and no -fsanitize",
                   target->argv[0]);
    else if (file < 0 || ftruncate(file, sizeof *control) != 0 ||
             (control = mmap(NULL, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) ==
                 MAP_FAILED)
        diag_error(target->diags, NO_SPAN, "cannot share memory with %s: %s", target->argv[0],
                   g_strerror(errno));
    if (control == MAP_FAILED) {
        close(file);
        return NULL;
    }
    control->version = PROTOCOL_VERSION;
    control->mode = mode;
    control->settings = *settings;
    control->instrumented = target->instrumented;
    control->jobs = 1;
    control->max_bytes = UINT64_MAX;
    struct launch launch = {target, control, file, memfd_create("errors", MFD_CLOEXEC)};
    return g_memdup2(&launch, sizeof launch);
}

struct launch *launch_new(const struct target *target, enum mode mode,
                          const struct settings *settings)
{
    return launch_in_file(target, memfd_create("control", MFD_CLOEXEC), mode, settings);
}

void launch_limit_memory(struct launch *launch, size_t bytes)
{
    size_t installed = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    launch->control->max_bytes = bytes ? bytes : installed / 2;
}

const char *launch_limit_reached(const struct control *control, struct budget *budget)
{
    return control->out_of_memory ? "the memory limit was reached"
           : budget_spent(budget) ? budget_reason(budget)
                                  : NULL;
}

static string_vec variables_for(const struct target *target)
{
    struct arena *arena = target->diags->arena;
    string_vec variables = {0};
    vec_push(arena, &variables, arena_printf(arena, CONTROL_VARIABLE "=%d", CONTROL_DESCRIPTOR));
    if (target->forks)
        return variables;
    /* It then stands for the one that the program was linked with, which need not exist. */
    vec_push(arena, &variables, "LD_PRELOAD=" RUNTIME_AS_LOADED);
    vec_push(arena, &variables, "LD_BIND_NOW=1");
    /* Otherwise the kernel writes to the program's memory, which is protected. */
    vec_push(arena, &variables, "GLIBC_TUNABLES=glibc.pthread.rseq=0");
    return variables;
}

/* Makes the addresses the same in every launch, and keeps Ctrl-C for the driver. */
static void prepare_child(void *in_own_session)
{
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = MIN(stack.rlim_max, STACK_BYTES);
    setrlimit(RLIMIT_STACK, &stack);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    personality(ADDR_NO_RANDOMIZE);
    if (in_own_session)
        setsid();
}

static bool spawn(struct launch *launch, string_vec *command, char **environment, GSpawnFlags flags)
{
    const struct target *target = launch->target;
    for (const char *const *argument = target->argv + !(flags & G_SPAWN_FILE_AND_ARGV_ZERO);
         *argument; argument++)
        vec_push(target->diags->arena, command, *argument);
    vec_push(target->diags->arena, command, NULL);
    bool quiet = flags & G_SPAWN_STDOUT_TO_DEV_NULL;
    g_autoptr(GError) error = NULL;
    return g_spawn_async_with_pipes_and_fds(
               target->directory, command->items, (const char *const *)environment,
               flags | G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, GINT_TO_POINTER(quiet), -1, -1,
               quiet ? launch->error_file : -1,
               (int[]){launch->control_file, target->runtime->file},
               (int[]){CONTROL_DESCRIPTOR, RUNTIME_DESCRIPTOR}, 2, &launch->pid, NULL, NULL, NULL,
               &error) ||
           diag_error(target->diags, NO_SPAN, "%s", error->message);
}

bool launch_start(struct launch *launch)
{
    g_auto(GStrv) environment = g_get_environ();
    string_vec variables = variables_for(launch->target), command = {0};
    VEC_EACH (variable, &variables) {
        g_auto(GStrv) parts = g_strsplit(*variable, "=", 2);
        environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
    }
    vec_push(launch->target->diags->arena, &command, launch->target->path);
    return spawn(launch, &command, environment,
                 G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_STDOUT_TO_DEV_NULL);
}

bool launch_debug(struct launch *launch, const char *const *commands)
{
    struct arena *arena = launch->target->diags->arena;
    string_vec variables = variables_for(launch->target), script = {0}, command = {0};
    /* Through a wrapper, so that the runtime is not loaded into gdb's shell. */
    const char *wrapper = "set exec-wrapper env";
    VEC_EACH (variable, &variables) {
        g_autofree char *quoted = g_shell_quote(*variable);
        wrapper = arena_printf(arena, "%s %s", wrapper, quoted);
    }
    vec_push(arena, &script, wrapper);
    vec_push(arena, &script, "set confirm off");
    vec_push(arena, &script, "handle SIGSYS SIGSEGV SIGILL SIGFPE SIGBUS nostop noprint pass");
    if (!*commands)
        vec_push(arena, &script, "run");
    for (; *commands; commands++)
        vec_push(arena, &script, *commands);

    vec_push(arena, &command, "gdb");
    vec_push(arena, &command, "-quiet");
    VEC_EACH (line, &script) {
        vec_push(arena, &command, "-ex");
        vec_push(arena, &command, *line);
    }
    vec_push(arena, &command, "--args");
    vec_push(arena, &command, launch->target->path);
    launch->control->debugged = true;
    return spawn(launch, &command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN);
}

bool launch_wait(struct launch *launch, double seconds)
{
    if (!launch->pid)
        return true;
    struct pollfd process = {(int)syscall(SYS_pidfd_open, launch->pid, 0), POLLIN};
    if (poll(&process, 1, (int)(seconds * 1000)) > 0)
        kill(-launch->pid, SIGKILL); /* whatever it has left behind */
    close(process.fd);
    if (waitpid(launch->pid, &launch->wait_status, WNOHANG) != 0)
        launch->pid = 0;
    return !launch->pid;
}

static void kill_launch(struct launch *launch)
{
    if (!launch->pid)
        return;
    kill(-launch->pid, SIGKILL);
    kill(launch->pid, SIGKILL);
    while (waitpid(launch->pid, &launch->wait_status, 0) < 0 && errno == EINTR)
        continue;
    launch->pid = 0;
}

bool launch_check(const struct launch *launch)
{
    const struct control *control = launch->control;
    struct diags *diags = launch->target->diags;
    const char *name = launch->target->argv[0];
    if (control->error[0])
        return diag_error(diags, NO_SPAN, "cannot run %s: %.255s", name, control->error);
    if (control->done)
        return true;
    char said[512] = "";
    if (!control->started && pread(launch->error_file, said, sizeof said - 1, 0) > 0)
        return diag_error(diags, NO_SPAN, "%s did not start: %s", name, g_strchomp(said));
    int status = launch->wait_status;
    return diag_error(diags, NO_SPAN, "the runtime inside %s ended early: %s", name,
                      WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it exited");
}

bool launch_finish(struct launch *launch, struct budget *budget,
                   void (*poll_launch)(const struct launch *launch, struct budget *budget))
{
    while (!launch_wait(launch, poll_seconds)) {
        if (poll_launch)
            poll_launch(launch, budget);
        if (!launch->control->out_of_memory &&
            (!budget_spent(budget) || (launch->overtime -= poll_seconds) > 0))
            continue;
        launch->control->stop = true;
        if (!launch_wait(launch, grace_seconds)) {
            kill_launch(launch);
            return true;
        }
    }
    return launch_check(launch);
}

void launch_free(struct launch *launch)
{
    if (!launch)
        return;
    kill_launch(launch);
    munmap(launch->control, sizeof *launch->control);
    close(launch->control_file);
    close(launch->error_file);
    g_free(launch);
}
