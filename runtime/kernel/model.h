/* The threads and processes, and the requests that they make of the runtime. All of this is part
 * of the state, so whatever is not in use is kept zero. */
#ifndef KERNEL_MODEL_H
#define KERNEL_MODEL_H

#include "kernel/context.h"
#include "layout.h"

/* What each does, and its arguments, are with its definition. */
// clang-format off
#define OPERATIONS(X) \
    X(start) X(read) X(write) X(atomic_read) X(atomic_write) X(weak_exchange) X(hidden_state) \
    X(allocate) X(free) X(lock) X(try_lock) X(unlock) X(read_lock) X(write_lock) X(try_rwlock) \
    X(rw_unlock) X(sem_take) X(sem_try) X(sem_give) X(once_begin) X(once_end) X(cond_enter) \
    X(cond_relock) X(cond_wake) X(barrier_enter) X(futex_enter) X(futex_wake) X(await) \
    X(cond_await) X(create) X(launch) X(thread_end) X(join) X(detach) X(cancel) X(test_cancel) \
    X(yield) X(spin) X(sleep) X(doze) X(read_clock) X(fork) X(exit) X(kill) X(reap) X(system) X(local_system) \
    X(waiting_system) X(remap) X(input) X(choose) X(stop)
// clang-format on

#define AS_ENUMERATOR(name) OP_##name,
enum op { OPERATIONS(AS_ENUMERATOR) OP_COUNT };

/* Objects that are not memory have addresses in the first page. */
enum {
    KEY_THREADS = 4,
    KEY_SYSTEM = 8,
    KEY_CLOCK = 12,
    KEY_RANDOM = 16,
    KEY_EXITS = 20,
    KEY_LAUNCH = 24,
    KEY_LIFE = 1024,   /* + 4 * process */
    KEY_CANCEL = 2048, /* + 4 * thread */
    KEY_END = 3072,    /* + 4 * thread */
};

/* A deadline, in nanoseconds of the virtual clock, or one of these. */
enum { FOREVER = 0, NO_WAIT = -1 };

struct request {
    uint64_t op;
    uintptr_t object;
    long a, b, c, d;
};

enum thread_state { THREAD_FREE, THREAD_RESERVED, THREAD_LIVE, THREAD_ENDED };
enum { MAX_HELD = 6 };
#define HELD_SHARED (1UL << 63)

struct thread {
    struct saved_registers *sp;
    uintptr_t tls; /* also its pthread_t */
    uint8_t state, id, process;
    uint8_t home;  /* whose stack and arena it uses: its own, unless it came from fork */
    uint8_t phase; /* the highest slot that it has created, which only grows */
    uint8_t held_count, clock_reads;
    bool detached;
    bool woken, cancelled, cancel_disabled;
    bool lost_track; /* it has had more locks than `held` has room for */
    uint32_t stack_kilobytes;
    uint64_t blocked_signals;
    uintptr_t waiting_on; /* the key of a condition, barrier or futex, until it is woken */
    long result;
    struct request request; /* what it is paused at */
    uintptr_t held[MAX_HELD];
};

enum process_state { PROCESS_FREE, PROCESS_LIVE, PROCESS_ZOMBIE };

/* Numbered like its first thread. */
struct process {
    uint8_t state, parent;
    uint16_t wait_status;
    uintptr_t on_child; /* its handler for SIGCHLD */
};

enum { UNJOINED = 1 << 30 };

struct model {
    uint32_t thread_limit; /* no slot from here up is in use */
    uint32_t others; /* threads and processes not yet waited for; | UNJOINED if one never will be */
    uint32_t children; /* live processes besides the first */
    bool ever_concurrent, maps_code, clock_leapt;
    uint64_t clock; /* 0 until it is first read */
    uint64_t clock_moves, shared_used;
    struct thread threads[MAX_THREADS];
    struct process processes[MAX_THREADS];
};

#define model ((struct model *)MODEL_ZONE)
#define EACH_THREAD(t) \
    for (struct thread *t = model->threads; t < model->threads + model->thread_limit; t++)

extern HIDDEN struct thread *current;

/* Tells the memory of different processes apart. */
static inline uintptr_t key_of(const struct thread *thread, uintptr_t address)
{
    bool global = address < PAGE_BYTES || is_shared_address(address);
    return global ? address : address ^ (uintptr_t)thread->process << 48;
}

/* Guest: makes a request, and returns its result once the thread's turn has come. */
#define request(op, ...) REQUEST_PAD_(op, __VA_ARGS__, 0, 0, 0, 0, 0)
#define REQUEST_PAD_(op, object, a, b, c, d, ...) \
    context_request(op, (long)(object), (long)(a), (long)(b), (long)(c), (long)(d))

struct launch {
    void (*entry)(void *(*function)(void *), void *argument);
    void *(*function)(void *), *argument;
    uintptr_t handle;
    size_t stack_size;
    bool detached;
};

/* The kinds of atomic operation, which tell a reference count from other uses. */
enum atomic_use {
    USE_LOAD,
    USE_STORE,
    USE_COMPARE,
    USE_REVIVE, /* a compare-exchange that adds one to a count that is not zero */
    USE_INCREMENT,
    USE_DECREMENT
};
/* What OP_stop does. After a doubt, which rules out a proof, the run goes on. */
enum stop { STOP_FAIL, STOP_UNMODELLED, STOP_ASSUMPTION, STOP_FINISH, STOP_DOUBT };
#define DRAWS_RANDOM_BYTES "draws random bytes, of which only one value was tried"

#endif
