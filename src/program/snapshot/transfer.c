#include "program/snapshot/transfer.h"

#include "program/binary.h"
#include "program/output.h"
#include "program/symbols.h"

#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

/* An image travels in a file that exists only in this process. */
static int image_file(struct session_handle *session)
{
    int file = memfd_create("image", MFD_CLOEXEC);
    g_snprintf(session->control->session.file, MAX_PATH, "/proc/%d/fd/%d", getpid(), file);
    return file;
}

static json_t *libraries_of(struct session_handle *session, struct arena *arena)
{
    json_t *libraries = json_in_arena(arena, json_array());
    for (uint32_t i = 1; i < MIN(session->control->module_count, MAX_MODULES); i++) {
        const char *path = module_path(session->target, &session->control->modules[i]);
        struct binary binary;
        if (*path == '/' && binary_read(arena, path, &binary))
            json_array_append_new(libraries,
                                  json_pack("[os]", json_from_bytes(path), binary.identity));
    }
    return libraries;
}

bool session_capture(struct session_handle *session, struct arena *arena, struct snapshot *snapshot)
{
    if (!session_target(session) || !session_ask(session, SESSION_LOOK))
        return false;
    int file = image_file(session);
    GMappedFile *mapped =
        session_ask(session, SESSION_DUMP) ? g_mapped_file_new_from_fd(file, TRUE, NULL) : NULL;
    close(file);
    if (!mapped)
        return session->diags->error_count == 0 &&
               diag_error(session->diags, NO_SPAN, "cannot read the memory image");
    arena_defer(arena, (void (*)(void *))g_mapped_file_unref, mapped);
    *snapshot = (struct snapshot){session->run,
                                  libraries_of(session, arena),
                                  session->control->session.state,
                                  {(struct image_page *)g_mapped_file_get_contents(mapped),
                                   g_mapped_file_get_length(mapped) / sizeof(struct image_page)}};
    image_sort(snapshot->image);
    return true;
}

/* Every library that is loaded now must be one that the snapshot was made with. */
static bool check_libraries(struct session_handle *session, const struct snapshot *snapshot,
                            const char *path)
{
    struct arena *arena = session->diags->arena;
    json_t *loaded = libraries_of(session, arena);
    for (size_t i = 0; i < MIN(json_array_size(loaded), json_array_size(snapshot->libraries));
         i++) {
        json_t *now = json_array_get(loaded, i), *then = json_array_get(snapshot->libraries, i);
        if (!json_equal(json_array_get(now, 1), json_array_get(then, 1)))
            return diag_error(session->diags, NO_SPAN, "%s was made with another version of %s",
                              path,
                              bytes_from_json(arena, json_string_value(json_array_get(now, 0))));
    }
    return true;
}

bool session_load(struct session_handle *session, const struct snapshot *snapshot, const char *path)
{
    if (!check_libraries(session, snapshot, path))
        return false;
    int file = image_file(session);
    struct image image = snapshot->image;
    session->control->session.loaded = snapshot->state;
    bool loaded = output_write_all(file, image.pages, image.count * sizeof *image.pages)
                      ? session_ask(session, SESSION_LOAD)
                      : diag_error(session->diags, NO_SPAN, "cannot hand over the memory image");
    close(file);
    return loaded;
}

bool session_add_runtime(struct session_handle *session, struct snapshot *snapshot)
{
    if (!session->runtime.size) {
        const struct runtime *runtime =
            runtime_of_process(session->diags, session->control->session.pid);
        if (!runtime)
            return false;
        session->runtime = runtime_pack(session->diags->arena, runtime);
    }
    snapshot->runtime = session->runtime;
    return true;
}
