/* The system calls that take a path. */
#include "os/input.h"
#include "os/names.h"
#include "os/syscalls.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static enum open_kind device_at(const char *full)
{
    static const struct {
        const char *path;
        enum open_kind kind;
    } devices[] = {{"/dev/null", OPEN_NULL},      {"/dev/zero", OPEN_ZERO},
                   {"/dev/random", OPEN_RANDOM},  {"/dev/urandom", OPEN_RANDOM},
                   {"/dev/stdin", OPEN_INPUT},    {"/dev/stdout", OPEN_CONSOLE},
                   {"/dev/stderr", OPEN_CONSOLE}, {"/dev/tty", OPEN_CONSOLE}};
    for (size_t i = 0; i < COUNT(devices); i++)
        if (strcmp(full, devices[i].path) == 0)
            return devices[i].kind;
    return OPEN_NONE;
}

bool is_input_path(const char *given)
{
    return given && *given && strcmp(given, control->input_path) == 0;
}

static long open_node(enum open_kind kind, long node, long flags)
{
    if (node < 0)
        return node;
    struct open *open = open_new(kind, flags);
    open->in = (uint16_t)node;
    return descriptor_add(open, flags);
}

static long open_at(const long *args)
{
    long flags = (int)args[2];
    if (is_input_path((const char *)args[1]))
        return open_node(OPEN_INPUT, 0, flags);
    path_buffer full;
    struct stat status;
    long error = path_resolve(args[0], args[1], true, full), node;
    if (error || device_at(full))
        return error ? error : open_node(device_at(full), 0, flags);
    bool writing = (flags & O_ACCMODE) != O_RDONLY, emptying = writing && flags & O_TRUNC;
    error = path_stat(full, true, &status);
    if (error == -ENOENT && flags & O_CREAT) {
        node = file_add(full, S_IFREG | (args[3] & ALLPERMS));
    } else if (error || (flags & (O_CREAT | O_EXCL)) == (O_CREAT | O_EXCL)) {
        return error ? error : -EEXIST;
    } else if ((flags & O_TMPFILE) == O_TMPFILE) {
        return open_node(OPEN_FILE, node_new(S_IFREG | S_IRUSR | S_IWUSR), flags);
    } else if (S_ISDIR(status.st_mode)) {
        return writing ? -EISDIR
                       : open_node(OPEN_DIRECTORY,
                                   directory_list(full, status.st_mode, &(unsigned){0}), flags);
    } else if (flags & O_DIRECTORY) {
        return -ENOTDIR;
    } else {
        error = writing && !name_find(full) ? sys(SYS_access, full, W_OK) : 0;
        node = error ? error : file_load(full, &status, !emptying);
    }
    if (node < 0)
        return node;
    os->nodes[node].references++;
    os->nodes[node].modified |= writing;
    if (emptying)
        node_resize((unsigned)node, 0);
    return open_node(OPEN_FILE, node, flags);
}

static long stat_at(const long *args)
{
    const char *given = (const char *)args[1];
    if (args[3] & AT_EMPTY_PATH && !*given)
        return descriptor_stat((long[]){args[0], args[2]});
    path_buffer full;
    struct stat status = {.st_nlink = 1, .st_mode = S_IFREG | S_IRUSR, .st_blksize = PAGE_BYTES};
    bool follow = !(args[3] & AT_SYMLINK_NOFOLLOW);
    long error = 0;
    if (is_input_path(given))
        input_get((size_t *)&status.st_size);
    else if (!(error = path_resolve(args[0], args[1], follow, full)))
        error = path_stat(full, follow, &status);
    status.st_atim = status.st_mtim; /* reading the real file moves it */
    if (!error)
        *(struct stat *)args[2] = status;
    return error;
}

static long access_at(const long *args)
{
    path_buffer full;
    if (is_input_path((const char *)args[1]))
        return 0;
    long error = path_resolve(args[0], args[1], true, full);
    const struct name *name = error ? NULL : name_find(full);
    return error ? error : !name ? sys(SYS_access, full, args[2]) : name->node ? 0 : -ENOENT;
}

static long chmod_call(const long *args)
{
    path_buffer full;
    struct stat status;
    long error = path_resolve(AT_FDCWD, args[0], true, full);
    if (error || (error = path_stat(full, true, &status)))
        return error;
    long node = file_load(full, &status, true);
    return node < 0 ? node : node_set_mode((unsigned)node, args[1]);
}

static long unlink_at(const long *args)
{
    path_buffer full;
    struct stat status;
    long error = path_resolve(args[0], args[1], false, full);
    if (error || (error = path_stat(full, false, &status)) || (error = path_check_parent(full)))
        return error;
    if (S_ISDIR(status.st_mode) != !!(args[2] & AT_REMOVEDIR))
        return S_ISDIR(status.st_mode) ? -EISDIR : -ENOTDIR;
    unsigned entries = 0;
    if (S_ISDIR(status.st_mode))
        node_release(directory_list(full, status.st_mode, &entries));
    if (!entries)
        name_set(full, 0);
    return entries ? -ENOTEMPTY : 0;
}

long file_create(long directory, long text, long mode)
{
    path_buffer full;
    struct stat status;
    long error = path_resolve(directory, text, false, full);
    if (error || path_stat(full, false, &status) == 0)
        return error ? error : -EEXIST;
    return LESSER(file_add(full, mode), 0);
}

static long make_directory_at(const long *args)
{
    return file_create(args[0], args[1], S_IFDIR | (args[2] & ALLPERMS));
}

static long give_name(const long *args, bool moving, bool replacing)
{
    path_buffer from, to;
    struct stat status, other;
    long error, node = 0;
    if ((error = path_resolve(args[0], args[1], false, from)) ||
        (error = path_resolve(args[2], args[3], false, to)) ||
        (error = path_stat(from, false, &status)) || (error = path_check_parent(to)))
        return error;
    if (path_stat(to, false, &other) == 0 && (!replacing || S_ISDIR(other.st_mode)))
        return replacing ? -EISDIR : -EEXIST;
    if (!S_ISREG(status.st_mode))
        machine_unmodelled("renames or links %.40s, which is not a regular file", from);
    if (strcmp(from, to) == 0 || (node = file_load(from, &status, true)) < 0)
        return node;
    os->nodes[node].modified = true;
    os->nodes[node].references++;
    name_set(to, (uint16_t)node);
    if (moving)
        name_set(from, 0);
    return 0;
}

static long rename_at(const long *args)
{
    if ((unsigned)args[4] > RENAME_NOREPLACE)
        machine_unmodelled("exchanges two files");
    return give_name(args, true, !(int)args[4]);
}

static long link_at(const long *args)
{
    return give_name(args, false, false);
}

static long read_link_at(const long *args)
{
    path_buffer full;
    long error = path_resolve(args[0], args[1], false, full);
    const struct name *name = error ? NULL : name_find(full);
    if (error || name)
        return error ? error : name->node ? -EINVAL : -ENOENT;
    char buffer[MAX_PATH];
    long length = sys(SYS_readlink, full, buffer, LESSER((size_t)args[3], sizeof buffer));
    memcpy((void *)args[2], buffer, (size_t)GREATER(length, 0));
    return length;
}

static long read_directory(const long *args)
{
    struct open *open = open_of(current, args[0]);
    if (open->kind != OPEN_DIRECTORY)
        return -ENOTDIR;
    const uint8_t *start = node_bytes(open->in) + MAX_NAME + open->offset, *at = start;
    for (const uint8_t *end = node_bytes(open->in) + os->nodes[open->in].size; at < end;) {
        uint16_t length = ((const struct dirent64 *)at)->d_reclen;
        if (!length || at + length - start > (unsigned)args[2])
            break;
        at += length;
    }
    memcpy((void *)args[1], start, (size_t)(at - start));
    open->offset += (size_t)(at - start);
    return at - start;
}

static long change_directory(const long *args)
{
    path_buffer full;
    struct stat status;
    long error = path_resolve(AT_FDCWD, args[0], true, full);
    if (error || (error = path_stat(full, true, &status)) || !S_ISDIR(status.st_mode))
        return error ? error : -ENOTDIR;
    memcpy(os->directories[current->process], full, MAX_NAME);
    return 0;
}

static long get_directory(const long *args)
{
    path_buffer full;
    long error = working_directory(full), size = (long)strlen(full) + 1;
    if (error || size > args[1])
        return error ? error : -ERANGE;
    memcpy((void *)args[0], full, (size_t)size);
    return size;
}

static long set_umask(const long *args)
{
    long old = os->umask;
    os->umask = args[0] & ACCESSPERMS;
    return old;
}

static long memory_file(const long *args)
{
    return open_node(OPEN_FILE, node_new(S_IFREG | ACCESSPERMS),
                     O_RDWR | (args[1] & MFD_CLOEXEC ? O_CLOEXEC : 0));
}

static long file_system_status(const long *args)
{
    enum { STATFS_BYTES = 120 };
    return syscall_pass(SYS_statfs, args, 1, STATFS_BYTES);
}

/* The C library then falls back on an older call. */
static long too_new(const long *args)
{
    (void)args;
    return -ENOSYS;
}

/* The older calls are the newer ones in the working directory. */
#define OLDER(name, newer, ...)              \
    static long name##_call(const long *a)   \
    {                                        \
        return newer((long[]){__VA_ARGS__}); \
    }
OLDER(open, open_at, AT_FDCWD, a[0], a[1], a[2])
OLDER(creat, open_at, AT_FDCWD, a[0], O_CREAT | O_WRONLY | O_TRUNC, a[1])
OLDER(stat, stat_at, AT_FDCWD, a[0], a[1], 0)
OLDER(lstat, stat_at, AT_FDCWD, a[0], a[1], AT_SYMLINK_NOFOLLOW)
OLDER(access, access_at, AT_FDCWD, a[0], a[1])
OLDER(unlink, unlink_at, AT_FDCWD, a[0], 0)
OLDER(rmdir, unlink_at, AT_FDCWD, a[0], AT_REMOVEDIR)
OLDER(mkdir, make_directory_at, AT_FDCWD, a[0], a[1])
OLDER(rename, rename_at, AT_FDCWD, a[0], AT_FDCWD, a[1], 0)
OLDER(renameat, rename_at, a[0], a[1], a[2], a[3], 0)
OLDER(link, link_at, AT_FDCWD, a[0], AT_FDCWD, a[1])
OLDER(readlink, read_link_at, AT_FDCWD, a[0], a[1], a[2])

SYSCALLS({SYS_openat, open_at, .cancels = true}, {SYS_open, open_call}, {SYS_creat, creat_call},
         {SYS_newfstatat, stat_at}, {SYS_stat, stat_call}, {SYS_lstat, lstat_call},
         {SYS_statx, too_new, .local = true}, {SYS_faccessat, access_at},
         {SYS_faccessat2, access_at}, {SYS_access, access_call}, {SYS_chmod, chmod_call},
         {SYS_unlinkat, unlink_at}, {SYS_unlink, unlink_call}, {SYS_rmdir, rmdir_call},
         {SYS_mkdirat, make_directory_at}, {SYS_mkdir, mkdir_call}, {SYS_renameat2, rename_at},
         {SYS_renameat, renameat_call}, {SYS_rename, rename_call}, {SYS_linkat, link_at},
         {SYS_link, link_call}, {SYS_readlinkat, read_link_at}, {SYS_readlink, readlink_call},
         {SYS_getdents64, read_directory, .descriptor = true}, {SYS_chdir, change_directory},
         {SYS_getcwd, get_directory}, {SYS_umask, set_umask}, {SYS_memfd_create, memory_file},
         {SYS_statfs, file_system_status});
