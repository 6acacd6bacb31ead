#include "program/snapshot/session.h"

#include "program/snapshot/transfer.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/futex.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *sessions_folder(struct arena *arena)
{
    const char *chosen = g_getenv("CANREACH_SESSIONS");
    return chosen && *chosen
               ? chosen
               : arena_printf(arena, "%s/canreach/sessions", g_get_user_runtime_dir());
}

struct session_handle *session_new(struct diags *diags, struct budget *budget, const char *name)
{
    struct arena *arena = diags->arena;
    if (name && (!*name || *name == '.' || strchr(name, '/'))) {
        diag_error(diags, NO_SPAN, "a session's name may not be empty, start with '.' or hold '/'");
        return NULL;
    }
    struct session_handle session = {
        diags, budget, arena_strdup(arena, name),
        name ? arena_printf(arena, "%s/%s", sessions_folder(arena), name) : NULL};
    return arena_copy(arena, &session, sizeof session);
}

/* The process holds a lock on its control block for as long as it lives. */
static bool is_alive(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "control", NULL);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool locked = file >= 0 && flock(file, LOCK_SH | LOCK_NB) != 0;
    if (file >= 0)
        close(file);
    return locked;
}

string_vec session_names(struct arena *arena)
{
    string_vec names = {0};
    const char *folder = sessions_folder(arena);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (is_alive(arena_printf(arena, "%s/%s", folder, name)))
            vec_push(arena, &names, arena_strdup(arena, name));
    strings_sort(&names);
    return names;
}

static const char *file_in(const struct session_handle *session, const char *name)
{
    return arena_printf(session->diags->arena, "%s/%s", session->folder, name);
}

static void remove_folder(const struct session_handle *session)
{
    unlink(file_in(session, "control"));
    unlink(file_in(session, "run"));
    rmdir(session->folder);
}

static bool has_ended(struct session_handle *session)
{
    return session->launch ? launch_wait(session->launch, 0) : !is_alive(session->folder);
}

/* Once the budget is spent, the runtime is told to undo the step that it is in. */
static bool await_answer(struct session_handle *session)
{
    enum { POLL_NANOSECONDS = 20000000, POLLS_OF_GRACE = 100 };
    struct session *shared = &session->control->session;
    unsigned late = 0;
    for (uint32_t seen; (seen = shared->answered) != shared->asked;) {
        if (syscall(SYS_futex, &shared->answered, FUTEX_WAIT, seen,
                    &(struct timespec){0, POLL_NANOSECONDS}) == 0 ||
            errno == EAGAIN)
            continue;
        if (budget_spent(session->budget) && ++late == POLLS_OF_GRACE)
            return diag_error(session->diags, NO_SPAN, "%s before the program came to a stop",
                              budget_reason(session->budget));
        if (late)
            session->control->stop = true;
        if (has_ended(session))
            return (!session->launch || launch_check(session->launch)) &&
                   diag_error(session->diags, NO_SPAN, "the session has ended: %.255s",
                              session->control->error[0] ? session->control->error
                                                         : "it was killed");
    }
    if (session->control->out_of_memory || late)
        session->cut_short = launch_limit_reached(session->control, session->budget);
    session->control->stop = session->control->out_of_memory = false;
    return true;
}

bool session_ask(struct session_handle *session, enum session_command command)
{
    if (!session->control)
        return diag_error(session->diags, NO_SPAN, "the session has ended");
    if (!await_answer(session))
        return false;
    struct session *shared = &session->control->session;
    shared->command = command;
    shared->asked++;
    syscall(SYS_futex, &shared->asked, FUTEX_WAKE, 1);
    return await_answer(session) &&
           (!shared->refusal[0] || diag_error(session->diags, NO_SPAN, "%.159s", shared->refusal));
}

/* Drivers take turns: each has the session until it closes its handle. */
static bool take_turn(struct session_handle *session, bool creating)
{
    if (!session->name || session->turn)
        return true;
    if (creating)
        g_mkdir_with_parents(session->folder, 0700);
    int folder = open(session->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0 && creating)
        return diag_error(session->diags, NO_SPAN, "cannot make %s: %s", session->folder,
                          g_strerror(errno));
    if (folder < 0)
        return true;
    session->turn = folder;
    while (flock(folder, LOCK_EX | LOCK_NB) != 0) {
        if (budget_spent(session->budget))
            return diag_error(session->diags, NO_SPAN, "%s while another command had the session",
                              budget_reason(session->budget));
        g_usleep(1000);
    }
    return true;
}

static void end_turn(struct session_handle *session)
{
    if (session->turn)
        close(session->turn);
    session->turn = 0;
}

/* On a full disk, a write to a hole in the mapped file would be a crash. */
static bool reserve_disk(int file, const struct witness *how)
{
    const off_t parts[][2] = {{0, offsetof(struct control, moves)},
                              {offsetof(struct control, input), (off_t)how->input_size + 1},
                              {offsetof(struct control, extension), MAX_SHOWN_BYTES},
                              {sizeof(struct control) - PAGE_BYTES, PAGE_BYTES}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if ((errno = posix_fallocate(file, parts[i][0], parts[i][1])))
            return false;
    return true;
}

static bool launch_session(struct session_handle *session, struct target *target,
                           const struct witness *how, enum session_command first)
{
    session->target = target;
    session->run = json_in_arena(session->diags->arena, witness_to_json(target, how));
    if (session->name) {
        const char *path = file_in(session, "control");
        unlink(path);
        int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (file < 0 || flock(file, LOCK_EX) != 0 || !reserve_disk(file, how) ||
            json_dump_file(session->run, file_in(session, "run"), 0) != 0) {
            diag_error(session->diags, NO_SPAN, "cannot write in %s: %s", session->folder,
                       g_strerror(errno));
            close(file);
            remove_folder(session);
            return false;
        }
        session->launch = launch_in_file(target, file, MODE_SESSION, &how->settings);
    } else {
        session->launch = launch_new(target, MODE_SESSION, &how->settings);
    }
    if (!session->launch)
        return false;
    session->control = session->launch->control;
    launch_limit_memory(session->launch, session->budget->bytes);
    witness_load(how, session->control);
    session->control->session.detached = session->name != NULL;
    session->control->session.command = first;
    bool started = launch_start(session->launch);
    session->control->session.pid = session->launch->pid;
    return started;
}

bool session_start(struct session_handle *session, struct target *target, const struct witness *how)
{
    if (!take_turn(session, true))
        return false;
    if (session->name && is_alive(session->folder))
        return diag_error(session->diags, NO_SPAN,
                          "session '%s' is in use; stop it, or name another with --session",
                          session->name);
    if (launch_session(session, target, how, SESSION_LOOK) && session_ask(session, SESSION_LOOK)) {
        session->never_began = session->cut_short;
        return true;
    }
    if (session->launch)
        session_stop(session);
    return false;
}

static bool attach(struct session_handle *session)
{
    int file = open(file_in(session, "control"), O_RDWR | O_CLOEXEC);
    struct control *control =
        mmap(NULL, sizeof *control, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (control == MAP_FAILED)
        return diag_error(session->diags, NO_SPAN, "cannot open session '%s'", session->name);
    session->control = control;
    session->run =
        json_in_arena(session->diags->arena, json_load_file(file_in(session, "run"), 0, NULL));
    return control->version == PROTOCOL_VERSION ||
           diag_error(session->diags, NO_SPAN,
                      "session '%s' belongs to another version of canreach", session->name);
}

bool session_open(struct session_handle *session)
{
    if (!take_turn(session, false))
        return false;
    if (!is_alive(session->folder))
        return diag_error(session->diags, NO_SPAN,
                          "there is no session '%s'; begin one with 'start' or 'restore'",
                          session->name);
    return attach(session);
}

const struct target *session_target(struct session_handle *session)
{
    if (!session->target)
        session->target = witness_from_json(session->diags, NO_SPAN, session->run, "the session",
                                            &(struct witness){0});
    return session->target;
}

static void disconnect(struct session_handle *session)
{
    if (session->launch && session->name)
        session->launch->pid = 0; /* it lives on */
    if (session->control && !session->launch)
        munmap(session->control, sizeof *session->control);
    launch_free(session->launch);
    session->launch = NULL;
    session->control = NULL;
    session->runtime = (struct packed_runtime){0};
}

static void end_process(struct session_handle *session)
{
    int pid = session->control->session.pid;
    if (session->launch) {
        launch_free(session->launch);
        session->launch = NULL;
        session->control = NULL;
    } else if (is_alive(session->folder) && pid > 0 && kill(pid, SIGKILL) == 0) {
        waitpid(pid, NULL, 0); /* in case it is ours */
    }
    disconnect(session);
}

void session_stop(struct session_handle *session)
{
    end_process(session);
    if (session->name)
        remove_folder(session);
}

void session_close(struct session_handle *session)
{
    if (session->never_began && session->control)
        session_stop(session);
    disconnect(session);
    end_turn(session);
}

static bool restore(struct session_handle *session, const struct snapshot *snapshot,
                    const char *path)
{
    struct witness how = {0};
    struct target *target = witness_from_json(session->diags, NO_SPAN, snapshot->run, path, &how);
    if (!target || !take_turn(session, true) ||
        (!session->control && session->name && is_alive(session->folder) && !attach(session)))
        return false;
    if (session->control && !json_equal(session->run, snapshot->run))
        end_process(session);
    bool fresh = !session->control;
    if (fresh && !(target->runtime = runtime_unpack(session->diags, path, snapshot->runtime,
                                                    run_runtime(snapshot->run))))
        return false;
    session->target = target;
    if ((!fresh || launch_session(session, target, &how, SESSION_WAIT)) &&
        session_ask(session, SESSION_WAIT) && session_load(session, snapshot, path))
        return true;
    if (fresh && session->control)
        session_stop(session);
    return false;
}

/* A caller may save and restore thousands of images through one handle, so each has an arena of its
 * own. This frees that, and passes its errors on. */
static void end_scratch(struct session_handle *session, struct diags *scratch)
{
    VEC_EACH (diag, &scratch->list)
        diag_error(session->diags, NO_SPAN, "%s", diag->message);
    arena_free(scratch->arena);
}

bool session_restore(struct session_handle *session, const char *path)
{
    struct diags *scratch = diags_new(arena_new());
    const struct snapshot *snapshot = snapshot_read(scratch, path, true);
    bool restored = snapshot && restore(session, snapshot, path);
    end_scratch(session, scratch);
    return restored;
}

bool session_save(struct session_handle *session, const char *path, const char *base)
{
    struct diags *scratch = diags_new(arena_new());
    struct snapshot snapshot;
    bool saved = session_capture(session, scratch->arena, &snapshot) &&
                 session_add_runtime(session, &snapshot) &&
                 snapshot_write(scratch, &snapshot, path, base);
    end_scratch(session, scratch);
    return saved;
}
