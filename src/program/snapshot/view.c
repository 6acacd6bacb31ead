#include "program/snapshot/view.h"

#include "program/snapshot/transfer.h"
#include "program/story.h"

#include <glib.h>
#include <string.h>

static struct result *add_state(struct results *results, const struct image_state *state,
                                json_t *run, bool running)
{
    static const char *const names[] = {"frozen", "finished",  "failed",
                                        "frozen", "abandoned", "abandoned"};
    struct arena *arena = results->arena;
    struct result *result = results_add(results);
    const char *program = json_string_value(json_object_get(run, "program"));
    struct snapshot_evidence evidence = {running ? "running"
                                                 : names[state->status % G_N_ELEMENTS(names)],
                                         bytes_from_json(arena, program ? program : ""),
                                         state_hash_text(arena, state), state->steps};
    program_evidence_of(results, result)->snapshot = arena_copy(arena, &evidence, sizeof evidence);
    result->headline = arena_printf(arena, "%s after %" G_GUINT64_FORMAT " step%s", evidence.status,
                                    state->steps, state->steps == 1 ? "" : "s");
    return result;
}

static struct result *add_session(struct session_handle *session, struct results *results)
{
    const struct session *shared = &session->control->session;
    return add_state(results, &shared->state, session->run, shared->running);
}

static struct symbols *symbols_of(struct session_handle *session, struct results *results)
{
    return session_target(session) ? symbols_open(results->arena, session->target, session->control)
                                   : NULL;
}

static void add_outcome(const struct control *control, struct symbols *symbols,
                        const story_vec *threads, struct results *results, struct result *result)
{
    const struct image_state *state = &control->session.state;
    if (state->status == FAILED) {
        frame_vec stack = symbols_stack(symbols, (uint64_t[]){state->failure.pc, 0});
        result->source = stack_own_frame(&stack).place;
        story_sum_up(results->arena, &state->failure, threads, result);
    } else if (state->status == ABANDONED && control->gap_count) {
        const struct event *gap = &control->gaps[MIN(control->gap_count, MAX_GAPS) - 1];
        result_set_verdict(result, VERDICT_UNKNOWN);
        vec_push(results->arena, &result->unknowns,
                 arena_printf(results->arena, "the program %.95s%s", gap->detail,
                              story_where(results->arena, symbols, gap)));
    }
}

/* Returns NULL after reporting an error. */
static struct result *add_threads(struct session_handle *session, struct symbols *symbols,
                                  struct results *results)
{
    if (!symbols || !session_ask(session, SESSION_INSPECT))
        return NULL;
    struct result *result = add_session(session, results);
    story_add_ending(results->arena, symbols, session->control, &result->program->story);
    add_outcome(session->control, symbols, &result->program->story, results, result);
    return result;
}

bool view_status(struct session_handle *session, struct results *results)
{
    if (!session_ask(session, SESSION_LOOK))
        return false;
    enum status status = session->control->session.state.status;
    struct result *result = status == FAILED || (status == ABANDONED && !session->cut_short)
                                ? add_threads(session, symbols_of(session, results), results)
                                : add_session(session, results);
    if (result && session->cut_short && status != FAILED && status != FINISHED) {
        result_set_verdict(result, VERDICT_UNKNOWN);
        vec_push(results->arena, &result->unknowns, session->cut_short);
    }
    session->cut_short = NULL;
    return result;
}

/* Returns NULL after reporting an error. */
static const char *value_of(struct session_handle *session, struct symbols *symbols,
                            const char *name, struct results *results)
{
    struct variable variable;
    if (!symbols_find_variable(symbols, name, &variable)) {
        string_vec names = symbols_globals(symbols);
        diag_unknown(session->diags, NO_SPAN, "variable", name, names.items, names.count);
        return NULL;
    }
    if (variable.size > MAX_SHOWN_BYTES)
        return arena_printf(results->arena, "(%" G_GUINT64_FORMAT " bytes)", variable.size);
    session->control->session.address = variable.address;
    session->control->session.size = variable.size;
    return session_ask(session, SESSION_READ)
               ? symbols_format(symbols, variable, session->control->extension)
               : NULL;
}

bool view_inspect(struct session_handle *session, const char *const *names, struct results *results)
{
    struct symbols *symbols = symbols_of(session, results);
    if (!symbols || !session_ask(session, SESSION_LOOK))
        return false;
    struct result *result =
        *names ? add_session(session, results) : add_threads(session, symbols, results);
    if (!result)
        return false;
    string_vec wanted = *names ? (string_vec){0} : symbols_globals(symbols);
    result->program->snapshot->only_variables = *names;
    result->program->output = *names ? NULL : story_output(results->arena, session->control);
    for (; *names; names++)
        vec_push(results->arena, &wanted, arena_strdup(results->arena, *names));
    VEC_EACH (name, &wanted) {
        const char *value = value_of(session, symbols, *name, results);
        if (!value)
            return false;
        vec_push(results->arena, &result->program->snapshot->variables,
                 (struct variable_value){*name, value});
    }
    return true;
}

static const char *position_of(struct arena *arena, const story_vec *threads, uint32_t thread)
{
    VEC_EACH (step, threads) {
        struct place place = step->frame.place;
        if (step->thread == thread)
            return place.file
                       ? arena_printf(arena, "%s (%s:%u)", step->action, place.file, place.line)
                       : step->action;
    }
    return "not running";
}

static void add_change(struct arena *arena, struct snapshot_evidence *out, const char *name,
                       const char *before, const char *after)
{
    if (strcmp(before, after) != 0)
        vec_push(arena, &out->variables, (struct variable_value){name, after, before});
}

static size_t count_changed_pages(struct session_handle *before, struct session_handle *after)
{
    struct arena *scratch = arena_new();
    struct snapshot old, new;
    size_t count = session_capture(before, scratch, &old) && session_capture(after, scratch, &new)
                       ? image_xor(scratch, old.image, new.image).count
                       : 0;
    arena_free(scratch);
    return count;
}

bool view_diff(struct session_handle *before, struct session_handle *after, struct results *results)
{
    struct arena *arena = results->arena;
    if (!json_equal(json_object_get(before->run, "identity"),
                    json_object_get(after->run, "identity")))
        return diag_error(after->diags, NO_SPAN, "the two belong to different binaries");
    if (!view_inspect(before, (const char *[]){NULL}, results) ||
        !view_inspect(after, (const char *[]){NULL}, results))
        return false;
    const struct program_evidence *new = vec_pop(&results->list)->program,
                                  *old = vec_pop(&results->list)->program;
    struct result *result = add_session(after, results);
    struct snapshot_evidence *changes = result->program->snapshot;
    for (uint32_t thread = 0; thread < MAX_THREADS; thread++)
        add_change(arena, changes, arena_printf(arena, "thread %u", thread),
                   position_of(arena, &old->story, thread),
                   position_of(arena, &new->story, thread));
    for (uint32_t i = 0; i < MIN(old->snapshot->variables.count, new->snapshot->variables.count);
         i++)
        add_change(arena, changes, new->snapshot->variables.items[i].name,
                   old->snapshot->variables.items[i].value,
                   new->snapshot->variables.items[i].value);
    size_t pages = count_changed_pages(before, after);
    result->failing = pages > 0;
    result->headline = pages ? arena_printf(arena, "the states differ in %zu page%s of memory",
                                            pages, pages == 1 ? "" : "s")
                             : "the states are the same";
    return true;
}

static void name_listed(struct results *results, struct result *result, const char *id,
                        const char *more)
{
    result->id = arena_strdup(results->arena, id);
    result->headline = arena_printf(results->arena, "%s, %s%s", result->program->snapshot->program,
                                    result->headline, more);
}

bool view_sessions(struct diags *diags, struct budget *budget, struct results *results)
{
    string_vec names = session_names(diags->arena);
    VEC_EACH (name, &names) {
        struct session_handle *session = session_new(diags, budget, *name);
        if (session && session_open(session))
            name_listed(results, add_session(session, results), *name, "");
        if (session)
            session_close(session);
    }
    return diags->error_count == 0;
}

static bool view_file(struct diags *diags, const char *path, struct results *results)
{
    const struct snapshot *snapshot = snapshot_read(diags, path, false);
    if (!snapshot)
        return false;
    struct result *result = add_state(results, &snapshot->state, snapshot->run, false);
    result->program->snapshot->base = arena_strdup(results->arena, snapshot->base);
    name_listed(results, result, path,
                arena_printf(results->arena, ", %zu bytes%s%s", snapshot->file_size,
                             snapshot->base ? ", a difference from " : "",
                             snapshot->base ? snapshot->base : ""));
    return true;
}

bool view_files(struct diags *diags, const char *path, struct results *results)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    if (!listing)
        return view_file(diags, path, results);
    string_vec files = {0};
    for (const char *name; (name = g_dir_read_name(listing));)
        vec_push(diags->arena, &files,
                 arena_defer(diags->arena, g_free, g_build_filename(path, name, NULL)));
    strings_sort(&files);
    VEC_EACH (file, &files)
        if (is_snapshot_file(*file))
            view_file(diags, *file, results);
    return diags->error_count == 0;
}
