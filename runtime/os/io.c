/* The system calls that work on any descriptor. */
#include "kernel/trace.h"
#include "os/input.h"
#include "os/syscalls.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

static const uint8_t *contents(const struct open *open, size_t *size)
{
    if (open->kind == OPEN_INPUT)
        return input_get(size);
    *size = open->kind == OPEN_FILE ? os->nodes[open->in].size : 0;
    return node_bytes(open->in);
}

static long read_at(struct open *open, void *bytes, size_t size, uint64_t *offset)
{
    size_t total;
    const uint8_t *all = contents(open, &total);
    if ((open->flags & O_ACCMODE) == O_WRONLY)
        return -EBADF;
    switch (open->kind) {
    case OPEN_PIPE:
    case OPEN_SOCKET:
    case OPEN_COUNTER:
        return offset == &open->offset ? channel_read(open, bytes, size, 0, NULL) : -ESPIPE;
    case OPEN_DIRECTORY:
        return -EISDIR;
    case OPEN_ZERO:
        memset(bytes, 0, size);
        return (long)size;
    case OPEN_RANDOM:
        trace_doubt(DRAWS_RANDOM_BYTES);
        random_fill(bytes, size);
        return (long)size;
    default:
        size = *offset < total ? LESSER(size, total - *offset) : 0;
        if (size)
            memcpy(bytes, all + *offset, size);
        *offset += size;
        return (long)size;
    }
}

static long write_at(struct open *open, const void *bytes, size_t size, uint64_t *offset)
{
    if ((open->flags & O_ACCMODE) == O_RDONLY)
        return -EBADF;
    if (open->kind == OPEN_PIPE || open->kind == OPEN_SOCKET || open->kind == OPEN_COUNTER)
        return offset == &open->offset ? channel_write(open, bytes, size, NULL) : -ESPIPE;
    if (open->kind == OPEN_CONSOLE)
        trace_output(bytes, size);
    if (open->kind != OPEN_FILE || !size)
        return (long)size;
    struct node *node = &os->nodes[open->in];
    if (open->flags & O_APPEND)
        *offset = node->size;
    node_resize(open->in, GREATER(node->size, *offset + size));
    node->modified = true;
    memcpy(node_bytes(open->in) + *offset, bytes, size);
    *offset += size;
    return (long)size;
}

static long read_call(const long *args)
{
    struct open *open = open_of(current, args[0]);
    return read_at(open, (void *)args[1], (size_t)args[2], &open->offset);
}

static long write_call(const long *args)
{
    struct open *open = open_of(current, args[0]);
    return write_at(open, (void *)args[1], (size_t)args[2], &open->offset);
}

static long pread_call(const long *args)
{
    uint64_t offset = (uint64_t)args[3];
    return read_at(open_of(current, args[0]), (void *)args[1], (size_t)args[2], &offset);
}

static long pwrite_call(const long *args)
{
    uint64_t offset = (uint64_t)args[3];
    return write_at(open_of(current, args[0]), (void *)args[1], (size_t)args[2], &offset);
}

static bool can_read(const struct thread *thread, const long *args)
{
    const struct open *open = open_of(thread, args[0]);
    return !args[2] || descriptor_ready(thread, args[0], POLLIN) ||
           (open->flags & O_ACCMODE) == O_WRONLY;
}

static bool can_write(const struct thread *thread, const long *args)
{
    const struct open *open = open_of(thread, args[0]);
    return !open || open->flags & O_NONBLOCK || channel_has_room(open, (size_t)args[2]);
}

static long seek(const long *args)
{
    struct open *open = open_of(current, args[0]);
    if (open->kind >= OPEN_PIPE || open->kind == OPEN_CONSOLE)
        return -ESPIPE;
    size_t size;
    contents(open, &size);
    long from = args[2] == SEEK_SET ? 0 : args[2] == SEEK_CUR ? (long)open->offset : (long)size;
    if ((unsigned)args[2] > SEEK_END || from + args[1] < 0)
        return -EINVAL;
    return (long)(open->offset = (uint64_t)(from + args[1]));
}

long descriptor_stat(const long *args)
{
    const struct open *open = open_of(current, args[0]);
    struct stat *status = (struct stat *)args[1];
    if (!open)
        return -EBADF;
    if (open->kind == OPEN_FILE || open->kind == OPEN_DIRECTORY) {
        node_stat(open->in, status);
        return 0;
    }
    size_t size;
    contents(open, &size);
    mode_t type = open->kind == OPEN_INPUT                                ? S_IFREG
                  : open->kind == OPEN_SOCKET                             ? S_IFSOCK
                  : open->kind == OPEN_PIPE || open->kind == OPEN_CONSOLE ? S_IFIFO
                                                                          : S_IFCHR;
    *status = (struct stat){.st_nlink = 1,
                            .st_mode = type | S_IRUSR | S_IWUSR,
                            .st_size = (off_t)size,
                            .st_blksize = PAGE_BYTES};
    return 0;
}

static long close_call(const long *args)
{
    descriptor_close(current->process, (unsigned)args[0]);
    return 0;
}

static long duplicate(long descriptor, long lowest, long flags)
{
    struct open *open = open_of(current, descriptor);
    open->references++;
    return descriptor_add_from(lowest, open, flags);
}

static long dup_call(const long *args)
{
    return duplicate(args[0], 0, 0);
}

static long dup3_call(const long *args)
{
    if ((unsigned)args[1] >= MAX_DESCRIPTORS)
        return -EBADF;
    if ((int)args[0] == (int)args[1])
        return (int)args[1];
    descriptor_close(current->process, (unsigned)args[1]);
    return duplicate(args[0], (int)args[1], args[2]);
}

static long dup2_call(const long *args)
{
    return dup3_call((long[]){args[0], args[1], 0});
}

static void set_flags(struct open *open, uint32_t which, long flags)
{
    open->flags = (open->flags & ~which) | ((uint32_t)flags & which);
}

/* A lock on a file matters only between processes, and between opens for some kinds. */
static long lock_file(const long *args)
{
    (void)args;
    if (model->children)
        machine_unmodelled("locks a file while it has several processes");
    return 0;
}

static long control_call(const long *args)
{
    struct open *open = open_of(current, args[0]);
    uint16_t *entry = &os->descriptors[current->process][(int)args[0]];
    switch ((int)args[1]) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC:
        return duplicate(args[0], (int)args[2], (int)args[1] == F_DUPFD ? 0 : O_CLOEXEC);
    case F_GETFD:
        return *entry & CLOSE_ON_EXEC ? FD_CLOEXEC : 0;
    case F_SETFD:
        *entry = (uint16_t)((*entry & ~CLOSE_ON_EXEC) | (args[2] & FD_CLOEXEC ? CLOSE_ON_EXEC : 0));
        return 0;
    case F_GETFL:
        return open->flags;
    case F_SETFL:
        set_flags(open, O_APPEND | O_NONBLOCK, args[2]);
        return 0;
    case F_GETPIPE_SZ:
        return CHANNEL_CAPACITY;
    case F_GETLK:
        ((struct flock *)args[2])->l_type = F_UNLCK;
        return lock_file(args);
    case F_SETLK:
    case F_SETLKW:
        return lock_file(args);
    default:
        machine_unmodelled("calls fcntl with command %d, which is not modelled", (int)args[1]);
    }
}

static long ioctl_call(const long *args)
{
    struct open *open = open_of(current, args[0]);
    size_t size;
    contents(open, &size);
    switch ((unsigned)args[1]) {
    case FIONBIO:
        set_flags(open, O_NONBLOCK, *(int *)args[2] ? O_NONBLOCK : 0);
        return 0;
    case FIONREAD:
        if (open->datagrams)
            machine_unmodelled("asks how much a datagram socket holds");
        *(int *)args[2] = (int)(open->kind >= OPEN_PIPE ? os->nodes[open->in].size
                                                        : size - LESSER(size, open->offset));
        return 0;
    case FIOCLEX:
        return control_call((long[]){args[0], F_SETFD, FD_CLOEXEC});
    default:
        return -ENOTTY;
    }
}

static long truncate_call(const long *args)
{
    const struct open *open = open_of(current, args[0]);
    if (open->kind != OPEN_FILE || args[1] < 0 || (open->flags & O_ACCMODE) == O_RDONLY)
        return -EINVAL;
    os->nodes[open->in].modified = true;
    return node_resize(open->in, (uint64_t)args[1]);
}

static long mode_call(const long *args)
{
    const struct open *open = open_of(current, args[0]);
    return open->kind == OPEN_FILE ? node_set_mode(open->in, args[1]) : 0;
}

SYSCALLS({SYS_read, read_call, can_read, .descriptor = true, .out = BUFFER(1, 2)},
         {SYS_write, write_call, can_write, .descriptor = true, .in = BUFFER(1, 2)},
         {SYS_pread64, pread_call, .cancels = true, .descriptor = true, .out = BUFFER(1, 2)},
         {SYS_pwrite64, pwrite_call, .cancels = true, .descriptor = true, .in = BUFFER(1, 2)},
         {SYS_lseek, seek, .descriptor = true}, {SYS_fstat, descriptor_stat, .descriptor = true},
         {SYS_close, close_call, .descriptor = true}, {SYS_dup, dup_call, .descriptor = true},
         {SYS_dup2, dup2_call, .descriptor = true}, {SYS_dup3, dup3_call, .descriptor = true},
         {SYS_fcntl, control_call, .descriptor = true}, {SYS_ioctl, ioctl_call, .descriptor = true},
         {SYS_ftruncate, truncate_call, .descriptor = true},
         {SYS_fsync, syscall_succeed, .cancels = true, .descriptor = true},
         {SYS_fdatasync, syscall_succeed, .cancels = true, .descriptor = true},
         {SYS_fadvise64, syscall_succeed, .descriptor = true},
         {SYS_fchmod, mode_call, .descriptor = true},
         {SYS_fchown, syscall_succeed, .descriptor = true});
