/* A small model of the operating system, kept in the program's state so that it is restored with
 * it. Nothing here writes to a real file or touches a real socket. Functions return -errno. */
#ifndef OS_OS_H
#define OS_OS_H

#include "kernel/operation.h"

#include <errno.h>

enum { MAX_DESCRIPTORS = 1024, MAX_OPEN = 1024, MAX_NODES = 1024, MAX_NAMES = 1024 };
enum { MAX_NAME = 1024, MAX_ADDRESS = 112, CHANNEL_CAPACITY = 1 << 16 };

/* The bytes of a file or directory listing, or those in a pipe or in one direction of a socket.
 * Numbered from 1. */
struct node {
    uint16_t references;
    uint16_t readers, writers; /* of a channel */
    bool modified;             /* it is not just a copy of a real file */
    bool mapped;
    uint32_t mode;
    uint64_t size, device, inode;
    int64_t modified_at;
};

enum open_kind {
    OPEN_NONE,
    OPEN_CONSOLE,
    OPEN_INPUT,
    OPEN_NULL,
    OPEN_ZERO,
    OPEN_RANDOM,
    OPEN_FILE,
    OPEN_DIRECTORY,
    OPEN_PIPE,
    OPEN_SOCKET,
    OPEN_COUNTER,
    OPEN_EPOLL,
};

/* What descriptors refer to. Numbered from 1. */
struct open {
    uint8_t kind;
    bool listening;
    bool datagrams; /* or an eventfd that is a semaphore */
    uint16_t references;
    uint16_t in, out; /* nodes; a file has only `in` */
    uint16_t family;
    uint32_t flags;
    uint64_t offset; /* or an eventfd's count */
};

struct address {
    uint32_t size;
    uint8_t bytes[MAX_ADDRESS];
};

/* A path that is not as the real file system has it, or whose file is open. */
struct name {
    uint16_t node; /* 0: deleted */
    char path[MAX_NAME - 2];
};

struct os {
    uint64_t random_bytes;
    uint32_t name_limit, epolls, umask;
    struct open opens[MAX_OPEN];
    struct node nodes[MAX_NODES];
    uint16_t descriptors[MAX_THREADS][MAX_DESCRIPTORS]; /* by process: an open, | CLOSE_ON_EXEC */
    struct {
        struct address own, peer;
    } addresses[MAX_OPEN];
    struct name names[MAX_NAMES];
    char directories[MAX_THREADS][MAX_NAME]; /* by process; empty for the real one */
};

#define CLOSE_ON_EXEC 0x8000U

#define os ((struct os *)OS_ZONE)

void os_init(void);

static inline uint8_t *node_bytes(unsigned node)
{
    return (uint8_t *)(FILE_ZONE + node * FILE_BYTES);
}

/* Returns a node with one reference. */
uint16_t node_new(uint32_t mode);
void node_release(unsigned node);
long node_resize(unsigned node, uint64_t size);
/* Like chmod. */
long node_set_mode(unsigned node, long mode);
/* Removes bytes from the front. */
void node_consume(unsigned node, size_t size);
void node_append(unsigned node, const void *bytes, size_t size);

/* Returns NULL for a descriptor that is not open. */
struct open *open_of(const struct thread *thread, long descriptor);
/* Returns it with one reference. */
struct open *open_new(enum open_kind kind, long flags);
void open_release(struct open *open);
/* Gives the reference to the lowest free descriptor. Looks for O_CLOEXEC in `flags`. */
long descriptor_add(struct open *open, long flags);
long descriptor_add_from(long lowest, struct open *open, long flags);
void descriptor_close(unsigned process, unsigned descriptor);
long descriptor_add_pair(struct open *first, struct open *second, long flags, int *descriptors);
void descriptors_inherit(unsigned parent, unsigned child);
void descriptors_close_all(unsigned process);
/* Like fstat. */
long descriptor_stat(const long *args);
void random_fill(uint8_t *bytes, size_t size);

/* Forgets the name of a file that is closed and unchanged. */
void names_prune(unsigned node);
bool is_input_path(const char *given);
/* Makes an empty file of the type in `mode`, unless the name is taken. */
long file_create(long directory, long text, long mode);
struct stat;
void node_stat(unsigned node, struct stat *status);

/* Pipes, sockets and event counters. */
long channel_read(struct open *open, void *bytes, size_t size, long flags, struct address *from);
long channel_write(struct open *open, const void *bytes, size_t size, const struct address *to);
bool channel_has_room(const struct open *open, size_t size);
void channel_close(struct open *open);
/* Makes a channel from one open to another. */
void channel_join(struct open *writer, struct open *reader);
void channel_shut(struct open *open, bool reading, bool writing);
/* The socket that would get what is sent to the address, or NULL. */
struct open *socket_find(const struct open *from, const struct address *address);
void socket_bind_anywhere(struct open *socket);

/* Whether the signal ends a process that does not handle it. */
bool signal_is_fatal(int number);

/* The POLL* events that hold now. */
unsigned open_events(const struct open *open);
bool epoll_has_events(const struct open *epoll);
/* Tells edge-triggered watchers of a node's readers (POLLIN) or writers (POLLOUT) of a change. */
void epoll_notify(unsigned node, unsigned sides);
void epoll_forget(const struct open *open);

#endif
