/* GLib's own way writes under a visible name, which a reader of the folder would take for an input
 * or a snapshot, and which a kill would leave behind. */
#include "program/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

bool output_write_all(int file, const void *start, size_t size)
{
    const char *bytes = start;
    for (ssize_t written; size && (written = write(file, bytes, size)) > 0; bytes += written)
        size -= (size_t)written;
    return !size;
}

static bool close_after(int file, bool done)
{
    int cause = errno;
    if (file >= 0 && close(file) != 0)
        return false;
    errno = cause;
    return done;
}

/* The file gets even its hidden name only once it is whole, except on NFS, which cannot do that. */
static bool write_hidden(const char *folder, const char *hidden, const void *bytes, size_t size,
                         int mode, bool durably)
{
    int nameless = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    int file =
        nameless >= 0 ? nameless : open(hidden, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", file);
    return close_after(
        file,
        file >= 0 && output_write_all(file, bytes, size) && (!durably || fsync(file) == 0) &&
            (nameless < 0 || linkat(AT_FDCWD, handle, AT_FDCWD, hidden, AT_SYMLINK_FOLLOW) == 0));
}

bool output_write(const char *path, const void *bytes, size_t size, int mode)
{
    g_autofree char *existing = realpath(path, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        int device = open(path, O_WRONLY | O_CLOEXEC);
        return close_after(device, device >= 0 && output_write_all(device, bytes, size));
    }
    path = existing ? existing : path;
    g_autofree char *folder = g_path_get_dirname(path), *unique = g_uuid_string_random();
    g_autofree char *hidden = g_strdup_printf("%s/.canreach-%s", folder, unique);
    if (write_hidden(folder, hidden, bytes, size, mode, existing) && rename(hidden, path) == 0)
        return true;
    int cause = errno;
    unlink(hidden);
    errno = cause;
    return false;
}
