/* What the runtime keeps for each process, in memory that a forked child inherits. */
#ifndef GUEST_PRIVATE_H
#define GUEST_PRIVATE_H

#include "kernel/model.h"

#include <limits.h>
#include <pthread.h>

enum { MAX_SIGNALS = 65, FIRST_PID = 1000 };

struct signal_action {
    uintptr_t handler;
    uint64_t flags, restorer, mask;
};

struct private_data {
    /* The C library's record of the last thread in each slot, and where it keeps its id. */
    struct {
        pthread_t handle;
        int *id;
    } slots[MAX_THREADS];
    unsigned key_limit;
    void (*destructors[PTHREAD_KEYS_MAX])(void *);
    struct signal_action actions[MAX_SIGNALS];
    bool output_is_set_up; /* standard output is no longer as the runtime left it */
    char output_buffer[PAGE_BYTES];
};

#define private_data ((struct private_data *)PRIVATE_ZONE)

/* Stands in for the kernel when the C library starts a thread. Returns its id. */
long guest_clone_thread(uintptr_t tls, int *id);
/* Ends the calling thread, or the process if it is the last. */
_Noreturn void guest_thread_end(void);

#endif
