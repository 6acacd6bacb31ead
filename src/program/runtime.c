#include "program/runtime.h"

#include "program/output.h"
#include "protocol.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>

enum { MAX_RUNTIME_BYTES = 64 << 20, COMPRESSION_LEVEL = 1 };

const char *runtime_path(struct diags *diags, const char *name)
{
    /* Beside this code in a build tree, or a test in it; from an installed program or library. */
    static const char *const folders[] = {"lib", "../lib", LIBRARIES_FROM_PROGRAM, "."};
    Dl_info library;
    struct link_map *module = NULL;
    dladdr1(folders, &library, (void **)&module, RTLD_DL_LINKMAP);
    g_autofree char *self =
        realpath(module && *module->l_name ? module->l_name : "/proc/self/exe", NULL);
    g_autofree char *home = g_path_get_dirname(self ? self : "/");
    const char *chosen = g_getenv("CANREACH_RUNTIME_DIR");
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *folder = g_build_filename(folders[i], "canreach", NULL);
        g_autofree char *full =
            g_canonicalize_filename(chosen ? chosen : folder, chosen ? NULL : home);
        const char *path = arena_printf(diags->arena, "%s/%s", full, name);
        if (access(path, R_OK) == 0)
            return path;
    }
    diag_error(diags, NO_SPAN,
               "cannot find the runtime's %s; it exists only for Linux on x86-64, and "
               "CANREACH_RUNTIME_DIR can name its folder",
               name);
    return NULL;
}

static void close_runtime(void *runtime)
{
    close(((struct runtime *)runtime)->file);
}

/* Even the installed one is loaded from a copy in memory, since where the kernel maps a file
 * depends on its file system. */
static const struct runtime *runtime_new(struct diags *diags, const void *bytes, size_t size)
{
    struct runtime *runtime = ARENA_NEW(diags->arena, struct runtime);
    *runtime = (struct runtime){memfd_create(RUNTIME_LIBRARY, MFD_CLOEXEC), bytes, size};
    arena_defer(diags->arena, close_runtime, runtime);
    if (runtime->file >= 0 && output_write_all(runtime->file, bytes, size))
        return runtime;
    diag_error(diags, NO_SPAN, "cannot copy the runtime: %s", g_strerror(errno));
    return NULL;
}

static const struct runtime *runtime_read(struct diags *diags, const char *path)
{
    g_autoptr(GError) error = NULL;
    GMappedFile *file = g_mapped_file_new(path, FALSE, &error);
    if (!file) {
        diag_error(diags, NO_SPAN, "%s", error->message);
        return NULL;
    }
    arena_defer(diags->arena, (void (*)(void *))g_mapped_file_unref, file);
    return runtime_new(diags, g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
}

const struct runtime *runtime_installed(struct diags *diags)
{
    const char *path = runtime_path(diags, RUNTIME_LIBRARY);
    return path ? runtime_read(diags, path) : NULL;
}

const struct runtime *runtime_of_process(struct diags *diags, int pid)
{
    return runtime_read(diags,
                        arena_printf(diags->arena, "/proc/%d/fd/%d", pid, RUNTIME_DESCRIPTOR));
}

const char *runtime_identity(struct arena *arena, const struct runtime *runtime)
{
    return arena_printf(arena, "%016" G_GINT64_MODIFIER "x",
                        (guint64)XXH3_64bits(runtime->bytes, runtime->size));
}

struct packed_runtime runtime_pack(struct arena *arena, const struct runtime *runtime)
{
    size_t room = ZSTD_compressBound(runtime->size);
    void *bytes = arena_defer(arena, g_free, g_malloc(room));
    size_t size = ZSTD_compress(bytes, room, runtime->bytes, runtime->size, COMPRESSION_LEVEL);
    g_assert(!ZSTD_isError(size));
    return (struct packed_runtime){bytes, size};
}

const struct runtime *runtime_unpack(struct diags *diags, const char *name,
                                     struct packed_runtime packed, const char *identity)
{
    size_t size = ZSTD_getFrameContentSize(packed.bytes, packed.size);
    void *bytes =
        arena_defer(diags->arena, g_free, size <= MAX_RUNTIME_BYTES ? g_malloc(size) : NULL);
    if (!bytes || ZSTD_decompress(bytes, size, packed.bytes, packed.size) != size ||
        g_strcmp0(runtime_identity(diags->arena, &(struct runtime){-1, bytes, size}), identity)) {
        diag_error(diags, NO_SPAN, "%s is damaged: its copy of the runtime is not whole", name);
        return NULL;
    }
    return runtime_new(diags, bytes, size);
}
