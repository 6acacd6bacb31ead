/* The system calls that are modelled. Each file lists its own. */
#ifndef OS_SYSCALLS_H
#define OS_SYSCALLS_H

#include "os/os.h"

/* Memory that a call uses: the numbers of its address and size arguments, each plus one. */
struct buffer {
    uint8_t address, size;
};
#define BUFFER(address, size)     \
    {                             \
        (address) + 1, (size) + 1 \
    }

struct syscall {
    long number;
    long (*run)(const long *args);
    /* NULL if it never blocks. May be asked about any thread. */
    bool (*ready)(const struct thread *thread, const long *args);
    bool local;        /* no other thread can notice it or change its result */
    bool cancels;      /* a cancellation point, as each call that can block is too */
    bool descriptor;   /* the first argument is one */
    struct buffer in;  /* read by the call */
    struct buffer out; /* written, for as many bytes as the call returns */
};

#define SYSCALLS(...)                    \
    static const struct syscall listed[] \
        __attribute__((used, section("syscalls"), aligned(8))) = {__VA_ARGS__}

void syscalls_init(void);
/* Returns NULL if it is not modelled. */
const struct syscall *syscall_find(long number);
const char *syscall_name(long number);
long syscall_succeed(const long *args);
/* Whether a call on the descriptor would return at once, if it waits for these POLL* events. */
bool descriptor_ready(const struct thread *thread, long descriptor, unsigned events);
/* Makes a real call whose argument `index` is `size` bytes of output. */
long syscall_pass(long number, const long *args, unsigned index, size_t size);

/* Guest: where every system call that the program makes ends up. */
long guest_syscall(long number, const long *args);

#endif
