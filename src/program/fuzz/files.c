#include "program/fuzz/files.h"

#include "program/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_DEPTH = 16, SHA1_DIGITS = 40 };

static bool cannot(struct diags *diags, const char *verb, const char *path)
{
    return diags && diag_error(diags, NO_SPAN, "cannot %s %s: %s", verb, path, g_strerror(errno));
}

static bool has_child(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return access(path, F_OK) == 0;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool list_folder(struct diags *diags, const char *folder, GPtrArray *paths, unsigned depth)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        return cannot(diags, "read", folder);
    bool made_by_afl = has_child(folder, "queue") && has_child(folder, "fuzzer_setup");
    for (const char *name; (name = g_dir_read_name(listing));) {
        bool is_ours = strspn(name, "0123456789abcdef") == SHA1_DIGITS;
        if (name[0] == '.' || (made_by_afl && !is_ours && strcmp(name, "queue") != 0))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else if (depth < MAX_DEPTH && g_file_test(path, G_FILE_TEST_IS_DIR) &&
                 !list_folder(diags, path, paths, depth + 1))
            return false;
    }
    return true;
}

bool files_list(struct diags *diags, const char *path, GPtrArray *paths)
{
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_ptr_array_add(paths, g_strdup(path));
        return true;
    }
    guint before = paths->len;
    if (!list_folder(diags, path, paths, 0))
        return false;
    if (paths->len > before)
        qsort(paths->pdata + before, paths->len - before, sizeof *paths->pdata, by_name);
    return true;
}

GBytes *file_read_start(struct diags *diags, const char *path, size_t limit)
{
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    size_t size = file >= 0 && fstat(file, &status) == 0 ? MIN((size_t)status.st_size, limit) : 0;
    g_autofree char *bytes = g_malloc(size + 1);
    ssize_t got = file >= 0 ? read(file, bytes, size) : -1;
    if (got < 0)
        cannot(diags, "read", path);
    if (file >= 0)
        close(file);
    return got < 0 ? NULL : g_bytes_new_take(g_steal_pointer(&bytes), (size_t)got);
}

bool folder_make(struct diags *diags, const char *path)
{
    return (g_mkdir_with_parents(path, 0777) == 0 && access(path, W_OK) == 0) ||
           cannot(diags, "write to the folder", path);
}

bool file_write(struct diags *diags, const char *path, GBytes *bytes)
{
    return output_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), 0666) ||
           cannot(diags, "write", path);
}
