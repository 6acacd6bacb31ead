/* The tables of nodes, opens and descriptors. */
#include "base/random.h"
#include "kernel/trace.h"
#include "os/syscalls.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>

uint16_t node_new(uint32_t mode)
{
    for (unsigned node = 1; node < MAX_NODES; node++) {
        if (!os->nodes[node].references) {
            os->nodes[node] = (struct node){1, .modified = true, .mode = mode, .inode = node};
            return (uint16_t)node;
        }
    }
    machine_unmodelled("has more than %d files and pipes at once", MAX_NODES);
}

void node_release(unsigned node)
{
    if (!node)
        return;
    if (--os->nodes[node].references == 0) {
        node_resize(node, 0);
        os->nodes[node] = (struct node){0};
    } else if (os->nodes[node].references == 1 && !os->nodes[node].modified) {
        names_prune(node);
    }
}

long node_resize(unsigned node, uint64_t size)
{
    if (size > FILE_BYTES)
        machine_unmodelled("uses a file larger than 1 GB");
    if (size < os->nodes[node].size)
        memory_zero(node_bytes(node) + size, os->nodes[node].size - size);
    os->nodes[node].size = size;
    return 0;
}

long node_set_mode(unsigned node, long mode)
{
    if (~mode & (S_IRUSR | S_IWUSR))
        trace_doubt("takes away its own right to a file, which is not enforced");
    os->nodes[node].mode = (os->nodes[node].mode & S_IFMT) | (mode & ALLPERMS);
    os->nodes[node].modified = true;
    return 0;
}

void node_consume(unsigned node, size_t size)
{
    size_t left = os->nodes[node].size - size;
    memmove(node_bytes(node), node_bytes(node) + size, left);
    node_resize(node, left);
}

void node_append(unsigned node, const void *bytes, size_t size)
{
    size_t old = os->nodes[node].size;
    node_resize(node, old + size);
    memcpy(node_bytes(node) + old, bytes, size);
}

void node_stat(unsigned node, struct stat *status)
{
    const struct node *n = &os->nodes[node];
    nlink_t links = !S_ISREG(n->mode);
    for (unsigned i = 0; i < os->name_limit; i++)
        links += os->names[i].node == node;
    *status = (struct stat){.st_dev = n->device,
                            .st_ino = n->inode,
                            .st_nlink = links,
                            .st_mode = n->mode,
                            .st_uid = (uid_t)sys(SYS_geteuid),
                            .st_size = (off_t)n->size,
                            .st_blksize = PAGE_BYTES,
                            .st_blocks = (blkcnt_t)(n->size + 511) / 512,
                            .st_mtim.tv_sec = n->modified_at};
}

struct open *open_of(const struct thread *thread, long descriptor)
{
    if ((unsigned)descriptor >= MAX_DESCRIPTORS)
        return NULL;
    unsigned index = os->descriptors[thread->process][(unsigned)descriptor] & ~CLOSE_ON_EXEC;
    return index ? &os->opens[index] : NULL;
}

struct open *open_new(enum open_kind kind, long flags)
{
    for (struct open *open = os->opens + 1; open < os->opens + MAX_OPEN; open++) {
        if (open->kind == OPEN_NONE) {
            *open = (struct open){(uint8_t)kind, .references = 1,
                                  .flags = (uint32_t)flags & (O_ACCMODE | O_APPEND | O_NONBLOCK)};
            return open;
        }
    }
    machine_unmodelled("has more than %d files open at once", MAX_OPEN);
}

void open_release(struct open *open)
{
    if (--open->references)
        return;
    epoll_forget(open);
    if (open->kind == OPEN_PIPE || open->kind == OPEN_SOCKET)
        channel_close(open);
    os->epolls -= open->kind == OPEN_EPOLL;
    node_release(open->in);
    node_release(open->out);
    *open = (struct open){0};
}

long descriptor_add_from(long lowest, struct open *open, long flags)
{
    uint16_t *table = os->descriptors[current->process];
    for (long descriptor = lowest; descriptor >= 0 && descriptor < MAX_DESCRIPTORS; descriptor++) {
        if (!table[descriptor]) {
            table[descriptor] =
                (uint16_t)((open - os->opens) | (flags & O_CLOEXEC ? CLOSE_ON_EXEC : 0L));
            return descriptor;
        }
    }
    open_release(open);
    return -EMFILE;
}

long descriptor_add(struct open *open, long flags)
{
    return descriptor_add_from(0, open, flags);
}

void descriptor_close(unsigned process, unsigned descriptor)
{
    unsigned index = os->descriptors[process][descriptor] & ~CLOSE_ON_EXEC;
    if (!index)
        return;
    os->descriptors[process][descriptor] = 0;
    open_release(&os->opens[index]);
}

void descriptors_inherit(unsigned parent, unsigned child)
{
    for (unsigned i = 0; i < MAX_DESCRIPTORS; i++) {
        if (os->descriptors[parent][i]) {
            os->descriptors[child][i] = os->descriptors[parent][i];
            os->opens[os->descriptors[child][i] & ~CLOSE_ON_EXEC].references++;
        }
    }
    if (os->directories[parent][0])
        memcpy(os->directories[child], os->directories[parent], MAX_NAME);
}

void descriptors_close_all(unsigned process)
{
    const uint16_t *table = os->descriptors[process];
    for (unsigned i = 0; !memory_is_zero(table + i, (MAX_DESCRIPTORS - i) * sizeof *table); i++) {
        /* Nobody can tell that a process has closed its console. */
        if (os->opens[table[i] & ~CLOSE_ON_EXEC].kind >= OPEN_FILE)
            machine_touch(KEY_SYSTEM);
        descriptor_close(process, i);
    }
    memory_zero(os->directories[process], MAX_NAME);
}

void os_init(void)
{
    syscalls_init();
    os->umask = S_IWGRP | S_IWOTH;
    descriptor_add(open_new(OPEN_INPUT, O_RDONLY), 0);
    descriptor_add(open_new(OPEN_CONSOLE, O_WRONLY), 0);
    descriptor_add(open_new(OPEN_CONSOLE, O_WRONLY), 0);
}

void random_fill(uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)mix64(++os->random_bytes);
}

bool descriptor_ready(const struct thread *thread, long descriptor, unsigned events)
{
    const struct open *open = open_of(thread, descriptor);
    return !open || open->flags & O_NONBLOCK || open_events(open) & (events | POLLHUP | POLLERR);
}
