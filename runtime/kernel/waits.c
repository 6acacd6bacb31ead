/* Condition variables, barriers and futexes. A thread first enters a queue, which is only a key in
 * its own record, and then waits to be woken. */
#include "kernel/heap.h"
#include "kernel/locks.h"
#include "kernel/trace.h"

#include <errno.h>
#include <pthread.h>

static unsigned count_waiters(uintptr_t key)
{
    unsigned count = 0;
    EACH_THREAD (t)
        count += t->waiting_on == key;
    return count;
}

/* Wakes the waiters whose places in the queue are the bits of `chosen`. */
static long wake_waiters(uintptr_t key, uint64_t chosen)
{
    unsigned place = 0, woken = 0;
    EACH_THREAD (t) {
        if (t->waiting_on != key || !(chosen >> place++ % 64 & 1))
            continue;
        t->waiting_on = 0;
        t->woken = true;
        trace_detail(woken++ ? "and wakes several threads" : "and wakes thread %u", t->id);
    }
    if (!woken)
        trace_detail("while nobody waits");
    return woken;
}

/* a: how many to wake. Which ones is a choice. */
static struct offer offer_wake(const struct thread *thread, const struct request *request)
{
    enum { MAX_SUBSETS = 1 << 12 };
    uint64_t waiters = count_waiters(key_of(thread, request->object)), subsets = 1;
    for (uint64_t i = 0; i < (uint64_t)request->a && (uint64_t)request->a < waiters; i++)
        subsets = LESSER(subsets * (waiters - i) / (i + 1), MAX_SUBSETS);
    return (struct offer){(uint32_t)subsets, (uint32_t)subsets};
}

static long wake(const struct request *request, unsigned variant)
{
    uintptr_t key = key_of(current, request->object);
    unsigned waiters = count_waiters(key);
    if (request->a >= waiters)
        return wake_waiters(key, ~0UL);
    if (request->a == 1) {
        EACH_THREAD (t) {
            if (t->waiting_on == key && variant-- == 0) {
                t->waiting_on = 0;
                t->woken = true;
                trace_detail("and wakes thread %u", t->id);
            }
        }
        return 1;
    }
    enum { MAX_WAITERS = 12 };
    if (waiters > MAX_WAITERS)
        machine_unmodelled("wakes some of more than %d waiters at once", MAX_WAITERS);
    uint64_t chosen = 0;
    while (__builtin_popcountl(chosen) != request->a || variant--)
        chosen++;
    return wake_waiters(key, chosen);
}

const struct operation op_cond_wake = {
    "signals",      "is about to signal", ROLE_SYNC, .writes = true,
    .memory = true, .offer = offer_wake,  wake};
const struct operation op_futex_wake = {"wakes futex",  "is about to wake futex", ROLE_SYNC,
                                        .writes = true, .offer = offer_wake,      wake};

/* a: the mutex to release. */
static long cond_enter(const struct request *request, unsigned variant)
{
    (void)variant;
    heap_check((uintptr_t)request->a, 4, false);
    check_process_shared(request->object, ((pthread_cond_t *)request->object)->__data.__wrefs & 1);
    long result = mutex_release((uintptr_t)request->a, false);
    if (result == 0)
        current->waiting_on = key_of(current, request->object);
    return result;
}

const struct operation op_cond_enter = {"waits on",     "is about to wait on",
                                        ROLE_SYNC,      .writes = true,
                                        .memory = true, .perform = cond_enter};

static bool leave_queue(void)
{
    bool woken = current->woken;
    current->woken = false;
    current->waiting_on = 0;
    current->clock_reads = 0;
    return woken;
}

/* Wakes and locks in one event, so that a spurious wake-up that is waited out again changes
 * nothing. object: the mutex; a: the condition. */
static struct offer offer_relock(const struct thread *thread, const struct request *request)
{
    if (!mutex_is_available(thread, request->object, false))
        return BLOCKED;
    return (struct offer){1, thread->woken};
}

static long relock(const struct request *request, unsigned variant)
{
    (void)variant;
    if (!leave_queue())
        trace_verb("wakes spuriously and locks");
    long result = mutex_acquire(request->object, false);
    machine_touch((uintptr_t)request->a);
    return result;
}

const struct operation op_cond_relock = {
    "wakes and locks",   "waits to lock",       ROLE_SYNC, .writes = true, .memory = true,
    .cancellable = true, .offer = offer_relock, relock,    lock_owner};

/* a: a deadline; b: whether it may wake spuriously. */
static struct offer offer_await(const struct thread *thread, const struct request *request)
{
    struct offer offer = offer_wait(thread->woken, request->a);
    offer.count += !thread->woken && request->b;
    return offer;
}

static long await(const struct request *request, unsigned variant)
{
    if (leave_queue())
        return 0;
    bool times_out = request->a != FOREVER && variant == 0;
    trace_verb(times_out ? "times out on" : "wakes spuriously from");
    return times_out ? clock_time_out(request->a) : 0;
}

const struct operation op_await = {"wakes from",   "waits on",           ROLE_SYNC,
                                   .writes = true, .offer = offer_await, await};
const struct operation op_cond_await = {
    "wakes from",        "waits for a signal on", ROLE_SYNC, .writes = true,
    .cancellable = true, .offer = offer_await,    await};

/* Returns whether the thread is the last to arrive. The barrier's first word is its count. */
static long barrier_enter(const struct request *request, unsigned variant)
{
    (void)variant;
    uintptr_t key = key_of(current, request->object);
    if (count_waiters(key) + 1 < *(const uint32_t *)request->object) {
        current->waiting_on = key;
        return false;
    }
    wake_waiters(key, ~0UL);
    return true;
}

const struct operation op_barrier_enter = {"reaches barrier", "is about to reach",
                                           ROLE_SYNC,         .writes = true,
                                           .memory = true,    .perform = barrier_enter};

/* a: the value that the word must have. */
static long futex_enter(const struct request *request, unsigned variant)
{
    (void)variant;
    if (*(const uint32_t *)request->object != (uint32_t)request->a) {
        trace_detail("but it has changed");
        return -EAGAIN;
    }
    current->waiting_on = key_of(current, request->object);
    return 0;
}

const struct operation op_futex_enter = {"waits on futex", "is about to wait on futex", ROLE_SYNC,
                                         .writes = true, .perform = futex_enter};
