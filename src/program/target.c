#include "program/target.h"

#include "program/binary.h"

#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Anything that the runtime is not loaded into would run for real. */
static const char *obstacle(struct arena *arena, const char *path, struct binary *binary)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return "there is no such file";
    if (!S_ISREG(status.st_mode) || !binary_read(arena, path, binary))
        return "it is not a compiled program; give the executable, not a source file or a script";
    if (!binary->is_x86_64)
        return "it is not built for x86-64";
    if (!binary->is_dynamic)
        return "it is not a dynamically linked executable; link it with `canreach cc`";
    if (status.st_mode & (S_ISUID | S_ISGID))
        return "it is set-user-ID or set-group-ID";
    return access(path, X_OK) == 0 ? NULL : "it is not executable";
}

static struct target *target_at(struct diags *diags, const char *path, const char *const *argv,
                                const char *directory)
{
    struct binary binary;
    const char *problem = obstacle(diags->arena, path, &binary);
    if (problem) {
        diag_error(diags, NO_SPAN, "cannot run %s: %s", argv[0], problem);
        return NULL;
    }
    struct target target = {diags,
                            path,
                            argv,
                            directory,
                            binary.identity,
                            NULL,
                            binary.instrumented,
                            binary.sanitized,
                            binary.forks,
                            binary.checks_undefined};
    return arena_copy(diags->arena, &target, sizeof target);
}

/* A file that is here wins over one of its name in PATH, such as `test`. */
static const char *locate(struct arena *arena, const char *name)
{
    g_autofree char *found =
        g_file_test(name, G_FILE_TEST_IS_REGULAR) ? NULL : g_find_program_in_path(name);
    return arena_defer(arena, g_free, g_canonicalize_filename(found ? found : name, NULL));
}

static const char *working_directory(struct arena *arena)
{
    return arena_defer(arena, g_free, g_get_current_dir());
}

struct target *target_open(struct diags *diags, const char *const *argv)
{
    struct target *target =
        target_at(diags, locate(diags->arena, argv[0]), argv, working_directory(diags->arena));
    return target && (target->runtime = runtime_installed(diags)) ? target : NULL;
}

struct target *target_reopen(struct diags *diags, const char *path, const char *const *argv,
                             const char *directory, const char *identity)
{
    struct arena *arena = diags->arena;
    const char *here = locate(arena, argv[0]);
    struct binary binary;
    bool in_place = binary_read(arena, path, &binary);
    if (!in_place || strcmp(binary.identity, identity) != 0)
        in_place &= !binary_read(arena, here, &binary) || strcmp(binary.identity, identity) != 0;
    bool at_home = in_place && g_file_test(directory, G_FILE_TEST_IS_DIR);
    return target_at(diags, in_place ? path : here, argv,
                     at_home ? directory : working_directory(arena));
}
