#include "canreach/snapshot.h"

#include "api/program.h"
#include "program/snapshot/view.h"

struct canreach_session {
    struct canreach *context;
    struct session_handle *handle;
    struct canreach_choice choices[MAX_CHOICES];
};

static struct session_handle *new_handle(struct canreach *context, const char *name)
{
    struct diags *diags = diags_new(arena_new());
    struct session_handle *handle = session_new(diags, &context->budget, name);
    if (!handle)
        api_end(context, diags);
    return handle;
}

/* Wraps a handle that has been connected, or frees one that could not be. */
static struct canreach_session *connected(struct canreach *context, struct session_handle *handle)
{
    struct canreach_session *session = ARENA_NEW(handle->diags->arena, struct canreach_session);
    session->context = context;
    session->handle = handle;
    if (api_finish(context, handle->diags))
        return session;
    canreach_session_close(session);
    return NULL;
}

struct canreach_session *canreach_session_start(struct canreach *context, const char *name,
                                                const char *const *argv, const char *input)
{
    struct session_handle *handle = new_handle(context, name);
    if (!handle)
        return NULL;
    char **own_argv =
        arena_defer(handle->diags->arena, (void (*)(void *))g_strfreev, g_strdupv((char **)argv));
    struct target *target = target_open(handle->diags, (const char *const *)own_argv);
    struct witness how = {{.exit_is_failure = true}};
    if (target && (!input || witness_read_input(handle->diags, input, &how)))
        session_start(handle, target, &how);
    return connected(context, handle);
}

struct canreach_session *canreach_session_open(struct canreach *context, const char *name)
{
    struct session_handle *handle = new_handle(context, name ? name : "");
    if (handle)
        session_open(handle);
    return handle ? connected(context, handle) : NULL;
}

struct canreach_session *canreach_session_load(struct canreach *context, const char *name,
                                               const char *file)
{
    struct session_handle *handle = new_handle(context, name);
    if (handle)
        session_restore(handle, file);
    return handle ? connected(context, handle) : NULL;
}

void canreach_session_close(struct canreach_session *session)
{
    if (!session)
        return;
    session_close(session->handle);
    arena_free(session->handle->diags->arena);
}

void canreach_session_stop(struct canreach_session *session)
{
    if (session->handle->control)
        session_stop(session->handle);
    canreach_session_close(session);
}

static bool finish(struct canreach_session *session)
{
    return api_finish(session->context, session->handle->diags);
}

static bool ask(struct canreach_session *session, enum session_command command)
{
    session_ask(session->handle, command);
    return finish(session);
}

static struct session *shared(struct canreach_session *session)
{
    return &session->handle->control->session;
}

bool canreach_session_choices(struct canreach_session *session,
                              const struct canreach_choice **choices, size_t *count)
{
    if (!ask(session, SESSION_LOOK))
        return false;
    *choices = session->choices;
    *count = MIN(shared(session)->choice_count, MAX_CHOICES);
    for (size_t i = 0; i < *count; i++) {
        struct choice choice = shared(session)->choices[i];
        session->choices[i] =
            (struct canreach_choice){(int)choice.thread, choice.variant, choice.spurious};
    }
    return true;
}

bool canreach_session_step(struct canreach_session *session, int thread, unsigned variant)
{
    if (!ask(session, SESSION_FREEZE))
        return false;
    shared(session)->thread = thread;
    shared(session)->variant = variant;
    return ask(session, SESSION_STEP);
}

bool canreach_session_schedule(struct canreach_session *session, unsigned thread, int priority)
{
    if (thread >= MAX_THREADS)
        diag_error(session->handle->diags, NO_SPAN, "threads are numbered below %d", MAX_THREADS);
    else if (session_ask(session->handle, SESSION_LOOK))
        shared(session)->priorities[thread] = priority;
    return finish(session);
}

bool canreach_session_continue(struct canreach_session *session, bool wait)
{
    enum { POLL_MICROSECONDS = 1000 };
    bool going = ask(session, SESSION_CONTINUE);
    while (going && wait && shared(session)->running) {
        g_usleep(POLL_MICROSECONDS);
        going =
            ask(session, budget_spent(&session->context->budget) ? SESSION_FREEZE : SESSION_LOOK);
    }
    if (going && wait && budget_spent(&session->context->budget))
        session->handle->cut_short = budget_reason(&session->context->budget);
    return going;
}

bool canreach_session_freeze(struct canreach_session *session)
{
    return ask(session, SESSION_FREEZE);
}

bool canreach_session_hash(struct canreach_session *session, char hash[CANREACH_HASH_SIZE])
{
    if (!ask(session, SESSION_LOOK))
        return false;
    g_strlcpy(hash, state_hash_text(session->handle->diags->arena, &shared(session)->state),
              CANREACH_HASH_SIZE);
    return true;
}

bool canreach_session_save(struct canreach_session *session, const char *file, const char *base)
{
    session_save(session->handle, file, base);
    return finish(session);
}

bool canreach_session_restore(struct canreach_session *session, const char *file)
{
    session_restore(session->handle, file);
    return finish(session);
}

static struct canreach_results *finish_with(struct canreach_session *session,
                                            struct results *results)
{
    if (finish(session))
        return api_export(results);
    results_free(results);
    return NULL;
}

struct canreach_results *canreach_session_status(struct canreach_session *session)
{
    struct results *results = results_new("snapshot", SUBJECT_PROGRAM);
    view_status(session->handle, results);
    return finish_with(session, results);
}

struct canreach_results *canreach_session_inspect(struct canreach_session *session,
                                                  const char *const *names)
{
    struct results *results = results_new("snapshot", SUBJECT_PROGRAM);
    view_inspect(session->handle, names, results);
    return finish_with(session, results);
}

struct canreach_results *canreach_session_diff(struct canreach_session *before,
                                               struct canreach_session *after)
{
    struct results *results = results_new("snapshot", SUBJECT_PROGRAM);
    view_diff(before->handle, after->handle, results);
    return finish_with(before->handle->diags->error_count ? before : after, results);
}

bool canreach_snapshot_merge(struct canreach *context, const char *file, const char *merged)
{
    struct diags *diags = diags_new(arena_new());
    const struct snapshot *snapshot = snapshot_read(diags, file, true);
    if (snapshot)
        snapshot_write(diags, snapshot, merged, NULL);
    return api_end(context, diags);
}

struct canreach_results *canreach_snapshot_list(struct canreach *context, const char *const *paths)
{
    struct diags *diags = diags_new(arena_new());
    struct results *results = results_new("snapshot", SUBJECT_PROGRAM);
    if (!*paths)
        view_sessions(diags, &context->budget, results);
    for (; *paths; paths++)
        view_files(diags, *paths, results);
    return api_end_with(context, diags, results);
}
