/* Mutexes, read-write locks, semaphores and one-time initialisation. Their state is in the
 * program's own objects, so static initialisers and shared memory just work. */
#include "kernel/locks.h"

#include "kernel/heap.h"
#include "kernel/trace.h"
#include "search/orders.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>

/* The words of a lock. The first is 0, or its owner's number plus one, or ORPHANED. */
enum { OWNER, DEPTH, READERS = DEPTH, HEALTH = 3, KIND = 4, PREFERENCE = 12, SEMAPHORE_SHARED = 2 };
enum { ORPHANED = 0x7fff, ONCE_BUSY = 0x100 };
enum { HEALTHY, INCONSISTENT, UNRECOVERABLE };
enum { TYPE_MASK = 3, KIND_ROBUST = 16, KIND_SHARED = 128 };

static uint32_t *words(uintptr_t lock)
{
    return (uint32_t *)lock;
}

/* A forked process goes on owning what the forking thread had in private memory. */
static uint32_t owner_mark(const struct thread *thread, uintptr_t lock)
{
    return 1U + (is_shared_address(lock) ? thread->id : thread->home);
}

void check_process_shared(uintptr_t object, uint32_t marked)
{
    if (!marked && model->children && is_shared_address(object))
        trace_doubt("may share between processes a lock that is not PTHREAD_PROCESS_SHARED");
}

static void hold(uintptr_t lock)
{
    if (current->held_count < MAX_HELD)
        current->held[current->held_count++] = lock;
    else
        current->lost_track = true;
}

static bool let_go(uintptr_t lock)
{
    for (unsigned i = current->held_count; i-- > 0;) {
        if (current->held[i] != lock)
            continue;
        for (current->held_count--; i < current->held_count; i++)
            current->held[i] = current->held[i + 1];
        current->held[i] = 0;
        return true;
    }
    return false;
}

void locks_abandon(struct thread *thread)
{
    for (unsigned i = 0; i < thread->held_count; i++) {
        uintptr_t lock = thread->held[i];
        bool visible = thread->process == current->process || is_shared_address(lock);
        if (lock & HELD_SHARED || !visible || !heap_allows(lock, 4, true))
            continue;
        machine_touch(lock);
        if (words(lock)[OWNER] == owner_mark(thread, lock))
            words(lock)[OWNER] = ORPHANED;
    }
}

static uint32_t kind_of(const struct thread *thread, uintptr_t mutex, bool spinlock)
{
    return spinlock ? PTHREAD_MUTEX_NORMAL : thread_peek(thread, mutex + KIND * sizeof(uint32_t));
}

bool mutex_is_available(const struct thread *thread, uintptr_t mutex, bool spinlock)
{
    uint32_t owner = thread_peek(thread, mutex);
    if (!owner)
        return true;
    uint32_t kind = kind_of(thread, mutex, spinlock), type = kind & TYPE_MASK;
    if (owner == owner_mark(thread, mutex))
        return type == PTHREAD_MUTEX_RECURSIVE || type == PTHREAD_MUTEX_ERRORCHECK;
    return owner == ORPHANED && kind & KIND_ROBUST;
}

int lock_owner(const struct thread *thread, const struct request *request)
{
    uint32_t owner = thread_peek(thread, request->object);
    EACH_THREAD (t)
        if (t->state == THREAD_LIVE && owner_mark(t, request->object) == owner &&
            key_of(t, request->object) == key_of(thread, request->object))
            return t->id;
    return NO_THREAD;
}

long mutex_acquire(uintptr_t mutex, bool spinlock)
{
    uint32_t *word = words(mutex), owner = word[OWNER], kind = kind_of(current, mutex, spinlock);
    check_process_shared(mutex, spinlock || kind & KIND_SHARED);
    if (owner == owner_mark(current, mutex)) {
        if ((kind & TYPE_MASK) == PTHREAD_MUTEX_ERRORCHECK)
            return -EDEADLK;
        word[DEPTH]++;
        return 0;
    }
    if (kind & KIND_ROBUST && word[HEALTH] == UNRECOVERABLE)
        return -ENOTRECOVERABLE;
    word[OWNER] = owner_mark(current, mutex);
    hold(mutex);
    if (owner != ORPHANED)
        return 0;
    word[DEPTH] = 0;
    word[HEALTH] = INCONSISTENT;
    return -EOWNERDEAD;
}

long mutex_release(uintptr_t mutex, bool spinlock)
{
    uint32_t *word = words(mutex), kind = kind_of(current, mutex, spinlock);
    uint32_t type = kind & TYPE_MASK;
    if (word[OWNER] != owner_mark(current, mutex)) {
        if (type == PTHREAD_MUTEX_RECURSIVE || type == PTHREAD_MUTEX_ERRORCHECK ||
            kind & KIND_ROBUST)
            return -EPERM;
        machine_fail(FAILURE_CRASH, "unlocks a mutex that %s",
                     word[OWNER] ? "another thread holds" : "is not locked");
    }
    if (!spinlock && word[DEPTH]) {
        word[DEPTH]--;
        return 0;
    }
    if (kind & KIND_ROBUST && word[HEALTH] == INCONSISTENT)
        word[HEALTH] = UNRECOVERABLE;
    word[OWNER] = 0;
    let_go(mutex);
    return 0;
}

int mutex_make_consistent(void *mutex)
{
    uint32_t *health = &words((uintptr_t)mutex)[HEALTH];
    if (*health != INCONSISTENT)
        return EINVAL;
    *health = HEALTHY;
    return 0;
}

/* What a request that cannot have its lock returns, given its deadline or NO_WAIT. */
static long give_up(long deadline, long busy)
{
    trace_verb(deadline == NO_WAIT ? "fails to take" : "times out on");
    return deadline == NO_WAIT ? busy : clock_time_out(deadline);
}

static struct offer offer_try(bool ready, long deadline)
{
    return offer_wait(ready || deadline == NO_WAIT, deadline);
}

/* Mutex requests. a: a deadline, or NO_WAIT; b: whether it is a spin lock. */
static struct offer offer_lock(const struct thread *thread, const struct request *request)
{
    return offer_try(mutex_is_available(thread, request->object, request->b), request->a);
}

static long lock(const struct request *request, unsigned variant)
{
    (void)variant;
    if (!mutex_is_available(current, request->object, request->b))
        return give_up(request->a, -EBUSY);
    long result = mutex_acquire(request->object, request->b);
    return result == -EDEADLK && request->a == NO_WAIT ? -EBUSY : result;
}

static long unlock(const struct request *request, unsigned variant)
{
    (void)variant;
    return mutex_release(request->object, request->b);
}

#define ON_LOCK(...)                \
    {                               \
        __VA_ARGS__, .memory = true \
    }

const struct operation op_lock = ON_LOCK("locks", "waits to lock", ROLE_SYNC, .writes = true,
                                         .offer = offer_lock, lock, lock_owner);
const struct operation op_try_lock = ON_LOCK("locks", "tries to lock", ROLE_SYNC, .writes = true,
                                             .observes = true, .offer = offer_lock, lock);
const struct operation op_unlock =
    ON_LOCK("unlocks", "is about to unlock", ROLE_RELEASE, .writes = true, .perform = unlock);

/* Read-write lock requests. a: a deadline, or NO_WAIT; b: whether for writing. */
static bool rwlock_is_available(const struct thread *thread, const struct request *request)
{
    uint32_t owner = thread_peek(thread, request->object);
    if (owner)
        return owner == owner_mark(thread, request->object);
    return !request->b || !thread_peek(thread, request->object + READERS * sizeof(uint32_t));
}

static struct offer offer_rwlock(const struct thread *thread, const struct request *request)
{
    return offer_try(rwlock_is_available(thread, request), request->a);
}

static long rwlock(const struct request *request, unsigned variant)
{
    (void)variant;
    uint32_t *word = words(request->object);
    if (!rwlock_is_available(current, request))
        return give_up(request->a, -EBUSY);
    if (word[OWNER])
        return request->a == NO_WAIT ? -EBUSY : -EDEADLK;
    if (!request->b && word[READERS] &&
        word[PREFERENCE] == PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP)
        trace_doubt("shares a read-write lock that prefers writers, which is not modelled");
    if (request->b)
        word[OWNER] = owner_mark(current, request->object);
    else
        word[READERS]++;
    hold(request->b ? request->object : request->object | HELD_SHARED);
    return 0;
}

static long rw_unlock(const struct request *request, unsigned variant)
{
    (void)variant;
    uint32_t *word = words(request->object);
    if (word[OWNER] == owner_mark(current, request->object)) {
        word[OWNER] = 0;
        let_go(request->object);
    } else if (word[READERS] && (let_go(request->object | HELD_SHARED) || current->lost_track)) {
        word[READERS]--;
    } else {
        machine_fail(FAILURE_CRASH, "unlocks a read-write lock that it does not hold");
    }
    return 0;
}

const struct operation op_read_lock = ON_LOCK("read-locks", "waits to read-lock", ROLE_SYNC,
                                              .offer = offer_rwlock, rwlock, lock_owner);
const struct operation op_write_lock =
    ON_LOCK("write-locks", "waits to write-lock", ROLE_SYNC, .writes = true, .offer = offer_rwlock,
            rwlock, lock_owner);
const struct operation op_try_rwlock = ON_LOCK("locks", "tries to lock", ROLE_SYNC, .writes = true,
                                               .observes = true, .offer = offer_rwlock, rwlock);
const struct operation op_rw_unlock =
    ON_LOCK("unlocks", "is about to unlock", ROLE_RELEASE, .perform = rw_unlock);

/* Semaphore requests. a: a deadline, or NO_WAIT; b: only return the value. */
static struct offer offer_take(const struct thread *thread, const struct request *request)
{
    return offer_try(thread_peek(thread, request->object) != 0, request->a);
}

static long take(const struct request *request, unsigned variant)
{
    (void)variant;
    uint32_t *value = words(request->object);
    check_process_shared(request->object, value[SEMAPHORE_SHARED]);
    if (request->b) {
        trace_verb("reads the value of");
        return *value;
    }
    if (!*value)
        return give_up(request->a, -EAGAIN);
    --*value;
    return 0;
}

static long give(const struct request *request, unsigned variant)
{
    (void)variant;
    uint32_t *value = words(request->object);
    if (*value == INT_MAX)
        return -EOVERFLOW;
    ++*value;
    return 0;
}

const struct operation op_sem_take =
    ON_LOCK("takes semaphore", "waits for semaphore", ROLE_SYNC, .writes = true,
            .cancellable = true, .offer = offer_take, take);
const struct operation op_sem_try =
    ON_LOCK("takes semaphore", "tries semaphore", ROLE_SYNC, .writes = true, .observes = true,
            .offer = offer_take, take);
const struct operation op_sem_give =
    ON_LOCK("posts semaphore", "is about to post", ROLE_RELEASE, .writes = true, .perform = give);

/* Returns whether the caller is to initialise. a: the value that means done; b: whether it is the
 * guard of a C++ static. */
static struct offer offer_once(const struct thread *thread, const struct request *request)
{
    return offer_wait(thread_peek(thread, request->object) != ONCE_BUSY, FOREVER);
}

static long once_begin(const struct request *request, unsigned variant)
{
    (void)variant;
    if (request->b)
        orders_note_guard(request->object);
    if (*words(request->object) == (uint32_t)request->a) {
        trace_verb("finds initialised");
        return false;
    }
    *words(request->object) = ONCE_BUSY;
    return true;
}

/* a: the new value. */
static long once_end(const struct request *request, unsigned variant)
{
    (void)variant;
    *words(request->object) = (uint32_t)request->a;
    return 0;
}

const struct operation op_once_begin =
    ON_LOCK("begins to initialise", "waits to initialise", ROLE_SYNC, .writes = true,
            .offer = offer_once, once_begin);
const struct operation op_once_end =
    ON_LOCK("has initialised", "is initialising", ROLE_SYNC, .writes = true, .perform = once_end);
