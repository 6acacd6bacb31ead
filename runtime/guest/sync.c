/* POSIX locks, conditions, barriers, semaphores and one-time initialisation. */
#include "guest/sync.h"

#include "kernel/locks.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <semaphore.h>
#include <string.h>

typedef const struct timespec *time_ptr;

int guest_lock(void *mutex, long deadline)
{
    return (int)-request(deadline == FOREVER ? OP_lock : OP_try_lock, mutex, deadline);
}

int guest_unlock(void *mutex)
{
    return (int)-request(OP_unlock, mutex);
}

static int destroy_mutex(pthread_mutex_t *mutex)
{
    guest_writes(mutex, sizeof(int));
    return mutex->__data.__lock ? EBUSY : 0;
}

PRECEDE(int, pthread_mutex_init, (pthread_mutex_t * m, const pthread_mutexattr_t *a), (m, a),
        guest_writes(m, sizeof *m))
REPLACE(int, pthread_mutex_destroy, (pthread_mutex_t * m), (m), destroy_mutex(m))
REPLACE(int, pthread_mutex_lock, (pthread_mutex_t * m), (m), guest_lock(m, FOREVER))
REPLACE(int, pthread_mutex_trylock, (pthread_mutex_t * m), (m), guest_lock(m, NO_WAIT))
REPLACE(int, pthread_mutex_timedlock, (pthread_mutex_t * m, time_ptr t), (m, t),
        guest_lock(m, deadline_at(t)))
REPLACE(int, pthread_mutex_clocklock, (pthread_mutex_t * m, clockid_t c, time_ptr t), (m, c, t),
        guest_lock(m, deadline_at(t)))
REPLACE(int, pthread_mutex_unlock, (pthread_mutex_t * m), (m), guest_unlock(m))
REPLACE(int, pthread_mutex_consistent, (pthread_mutex_t * m), (m), mutex_make_consistent(m))

/* Sets the first word of a new object, and zeroes the rest. */
static int initialise(volatile void *object, size_t size, unsigned value)
{
    memset((void *)object, 0, size);
    *(volatile unsigned *)object = value;
    return 0;
}

typedef pthread_spinlock_t *spin_ptr;
REPLACE(int, pthread_spin_init, (spin_ptr s, int shared), (s, shared), initialise(s, sizeof *s, 0))
REPLACE(int, pthread_spin_lock, (spin_ptr s), (s), (int)-request(OP_lock, s, FOREVER, true))
REPLACE(int, pthread_spin_trylock, (spin_ptr s), (s), (int)-request(OP_try_lock, s, NO_WAIT, true))
REPLACE(int, pthread_spin_unlock, (spin_ptr s), (s), (int)-request(OP_unlock, s, 0, true))

static int lock_rw(pthread_rwlock_t *lock, long deadline, bool writing)
{
    enum op op = deadline != FOREVER ? OP_try_rwlock : writing ? OP_write_lock : OP_read_lock;
    return (int)-request(op, lock, deadline, writing);
}

#define RWLOCKS(mode, writing)                                                                     \
    REPLACE(int, pthread_rwlock_##mode, (pthread_rwlock_t * l), (l), lock_rw(l, FOREVER, writing)) \
    REPLACE(int, pthread_rwlock_try##mode, (pthread_rwlock_t * l), (l),                            \
            lock_rw(l, NO_WAIT, writing))                                                          \
    REPLACE(int, pthread_rwlock_timed##mode, (pthread_rwlock_t * l, time_ptr t), (l, t),           \
            lock_rw(l, deadline_at(t), writing))                                                   \
    REPLACE(int, pthread_rwlock_clock##mode, (pthread_rwlock_t * l, clockid_t c, time_ptr t),      \
            (l, c, t), lock_rw(l, deadline_at(t), writing))

RWLOCKS(rdlock, false)
RWLOCKS(wrlock, true)
REPLACE(int, pthread_rwlock_unlock, (pthread_rwlock_t * l), (l), (int)-request(OP_rw_unlock, l))

int guest_wait(void *condition, void *mutex, long deadline)
{
    long result = request(OP_cond_enter, condition, mutex);
    if (result)
        return (int)-result;
    result = deadline == FOREVER ? request(OP_cond_relock, mutex, condition)
                                 : request(OP_cond_await, condition, deadline, true);
    if (deadline != FOREVER || result == -ECANCELED) {
        long locked = request(OP_lock, mutex);
        result = locked ? locked : result;
    }
    return (int)-guest_cancellable(result);
}

int guest_wake(void *condition, int count)
{
    request(OP_cond_wake, condition, count);
    return 0;
}

static int timed_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, time_ptr time)
{
    bool valid = time->tv_nsec >= 0 && time->tv_nsec < 1000000000;
    return valid ? guest_wait(condition, mutex, deadline_at(time)) : EINVAL;
}

typedef pthread_cond_t *cond_ptr;
#define REPLACE_COND(...) REPLACE_VERSION("GLIBC_2.3.2", int, __VA_ARGS__)
REPLACE_COND(pthread_cond_wait, (cond_ptr c, pthread_mutex_t *m), (c, m), guest_wait(c, m, FOREVER))
REPLACE_COND(pthread_cond_timedwait, (cond_ptr c, pthread_mutex_t *m, time_ptr t), (c, m, t),
             timed_wait(c, m, t))
REPLACE_COND(pthread_cond_signal, (cond_ptr c), (c), guest_wake(c, 1))
REPLACE_COND(pthread_cond_broadcast, (cond_ptr c), (c), guest_wake(c, INT_MAX))
REPLACE_COND(pthread_cond_destroy, (cond_ptr c), (c), (guest_writes(c, sizeof(int)), 0))
REPLACE(int, pthread_cond_clockwait, (cond_ptr c, pthread_mutex_t *m, clockid_t k, time_ptr t),
        (c, m, k, t), timed_wait(c, m, t))

static int barrier_wait(pthread_barrier_t *barrier)
{
    if (request(OP_barrier_enter, barrier))
        return PTHREAD_BARRIER_SERIAL_THREAD;
    return (int)request(OP_await, barrier, FOREVER);
}

REPLACE(int, pthread_barrier_init,
        (pthread_barrier_t * b, const pthread_barrierattr_t *a, unsigned n), (b, a, n),
        n ? initialise(b, sizeof *b, n) : EINVAL)
REPLACE(int, pthread_barrier_wait, (pthread_barrier_t * b), (b), barrier_wait(b))
REPLACE(int, pthread_barrier_destroy, (pthread_barrier_t * b), (b), 0)

static int with_errno(long result)
{
    if (guest_cancellable(result) >= 0)
        return 0;
    errno = (int)-result;
    return -1;
}

static int take_until(sem_t *semaphore, time_ptr time)
{
    guest_test_cancel();
    long result = request(OP_sem_try, semaphore, deadline_at(time));
    if (result < 0)
        guest_test_cancel();
    return with_errno(result);
}

static int get_value(sem_t *semaphore, int *value)
{
    int read = (int)request(OP_sem_try, semaphore, NO_WAIT, true);
    guest_writes(value, sizeof *value);
    *value = read;
    return 0;
}

/* The C library's sem_init and sem_open put the value in the first word too. */
PRECEDE(int, sem_init, (sem_t * s, int shared, unsigned n), (s, shared, n),
        guest_writes(s, sizeof *s))
REPLACE(int, sem_wait, (sem_t * s), (s), with_errno(request(OP_sem_take, s, FOREVER)))
REPLACE(int, sem_trywait, (sem_t * s), (s), with_errno(request(OP_sem_try, s, NO_WAIT)))
REPLACE(int, sem_timedwait, (sem_t * s, time_ptr t), (s, t), take_until(s, t))
REPLACE(int, sem_clockwait, (sem_t * s, clockid_t c, time_ptr t), (s, c, t), take_until(s, t))
REPLACE(int, sem_post, (sem_t * s), (s), with_errno(request(OP_sem_give, s)))
REPLACE(int, sem_getvalue, (sem_t * s, int *value), (s, value), get_value(s, value))

enum { ONCE_DONE = 2, GUARD_DONE = 1 }; /* as the C library and the C++ ABI have them */

struct once {
    void *flag;
    int value;
};

static void end_once(const struct once *once)
{
    request(OP_once_end, once->flag, once->value);
}

void guest_once(void *flag, void (*function)(void))
{
    if (!request(OP_once_begin, flag, ONCE_DONE))
        return;
    /* If the function throws, the next caller tries again. */
    __attribute__((cleanup(end_once))) struct once once = {flag, 0};
    function();
    once.value = ONCE_DONE;
}

REPLACE(int, pthread_once, (pthread_once_t * o, void (*f)(void)), (o, f), (guest_once(o, f), 0))

/* The C++ library need not be loaded when these are looked up, so they stand alone. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

EXPORT int __cxa_guard_acquire(_Atomic uint32_t *guard)
{
    enum { BUSY = 0x100 };
    if (in_guest)
        return (int)request(OP_once_begin, guard, GUARD_DONE, true);
    for (uint32_t seen = 0; !atomic_compare_exchange_strong(guard, &seen, BUSY); seen = 0) {
        if (seen == GUARD_DONE)
            return false;
        sched_yield();
    }
    return true;
}

static void end_guard(_Atomic uint32_t *guard, uint32_t value)
{
    if (in_guest)
        request(OP_once_end, guard, value);
    else
        *guard = value;
}

EXPORT void __cxa_guard_release(_Atomic uint32_t *guard)
{
    end_guard(guard, GUARD_DONE);
}

EXPORT void __cxa_guard_abort(_Atomic uint32_t *guard)
{
    end_guard(guard, 0);
}
