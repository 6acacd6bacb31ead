/* POSIX threads. The C library sets up each thread's record and TLS as usual, but the thread that
 * it asks the kernel for is never started: the machine runs ours in its place. */
#include "guest/private.h"
#include "guest/real.h"
#include "kernel/operation.h"

#include <errno.h>
#include <stdlib.h>

enum { DEFAULT_STACK_BYTES = 8 << 20, MAX_STACK_BYTES = 256 << 20 };

REAL(pthread_create);
REAL(pthread_join);
REAL(pthread_exit);
REAL(pthread_key_create);
void __pthread_register_cancel(__pthread_unwind_buf_t *buffer);
void __call_tls_dtors(void);
REAL(__call_tls_dtors);
extern unsigned __nptl_nthreads;
REAL(__nptl_nthreads);

static void run_key_destructors(void)
{
    for (int round = 0, ran = true; ran && round < PTHREAD_DESTRUCTOR_ITERATIONS; round++) {
        ran = false;
        for (unsigned key = 0; key < private_data->key_limit; key++) {
            void *value = private_data->destructors[key] ? pthread_getspecific(key) : NULL;
            if (!value)
                continue;
            pthread_setspecific(key, NULL);
            private_data->destructors[key](value);
            ran = true;
        }
    }
}

void guest_thread_end(void)
{
    request(OP_thread_end, KEY_END + 4 * current->id);
    exit(0);
}

static void thread_main(void *(*function)(void *), void *argument)
{
    /* pthread_exit unwinds to here. */
    __pthread_unwind_buf_t outermost;
    if (!__sigsetjmp_cancel(outermost.__cancel_jmp_buf, 0)) {
        __pthread_register_cancel(&outermost);
        void *result = function(argument);
        current->result = (long)result;
    }
    real___call_tls_dtors();
    run_key_destructors();
    guest_thread_end();
}

long guest_clone_thread(uintptr_t tls, int *id)
{
    uintptr_t slot = (tls - STACK_ZONE) / STACK_SLOT_BYTES;
    if (slot >= MAX_THREADS)
        guest_unmodelled("starts a thread other than by ", "pthread_create");
    private_data->slots[slot].handle = tls;
    private_data->slots[slot].id = id;
    return *id = FIRST_PID + (int)slot;
}

static void *never_run(void *argument)
{
    return argument;
}

/* Has the C library make a record for a thread in the slot. */
static pthread_t make_record(unsigned slot, size_t stack_size)
{
    if (private_data->slots[slot].handle) {
        *private_data->slots[slot].id = 0;
        real_pthread_join(private_data->slots[slot].handle, NULL);
        --*real___nptl_nthreads;
    }
    pthread_attr_t attributes;
    pthread_t handle = 0;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, (void *)(stack_top(slot) - stack_size),
                          stack_size + TLS_BYTES);
    if (real_pthread_create(&handle, &attributes, never_run, NULL))
        guest_unmodelled("has thread-local variables too large for ", "pthread_create");
    return handle;
}

EXPORT int pthread_create(pthread_t *handle, const pthread_attr_t *attributes,
                          void *(*function)(void *), void *argument)
{
    if (!in_guest)
        return real_pthread_create(handle, attributes, function, argument);
    struct launch launch = {thread_main, function, argument};
    int detach_state = PTHREAD_CREATE_JOINABLE;
    if (attributes) {
        pthread_attr_getdetachstate(attributes, &detach_state);
        pthread_attr_getstacksize(attributes, &launch.stack_size);
    }
    launch.detached = detach_state == PTHREAD_CREATE_DETACHED;
    launch.stack_size = LESSER(GREATER(launch.stack_size, DEFAULT_STACK_BYTES), MAX_STACK_BYTES);
    unsigned slot = (unsigned)request(OP_create, KEY_THREADS);
    launch.handle = make_record(slot, ROUND_UP(launch.stack_size, PAGE_BYTES));
    guest_writes(handle, sizeof *handle);
    *handle = launch.handle;
    return (int)request(OP_launch, KEY_LAUNCH, slot, &launch);
}

static const struct thread *thread_of(pthread_t handle)
{
    EACH_THREAD (t)
        if (t->tls == handle && t->state != THREAD_FREE && t->process == current->process)
            return t;
    return NULL;
}

static int join(pthread_t handle, void **result, long deadline)
{
    const struct thread *thread = thread_of(handle);
    if (!thread)
        request(OP_stop, STOP_FAIL, FAILURE_CRASH,
                "joins a thread that does not exist, or was already joined");
    if (!thread || thread == current || thread->detached)
        return thread == current ? EDEADLK : EINVAL;
    long own_result = current->result;
    long error = guest_cancellable(request(OP_join, KEY_THREADS, thread->id, deadline));
    void *value = (void *)current->result;
    current->result = own_result;
    if (!error && result) {
        guest_writes(result, sizeof *result);
        *result = value;
    }
    return (int)-error;
}

EXPORT int pthread_join(pthread_t handle, void **result)
{
    return in_guest ? join(handle, result, FOREVER) : real_pthread_join(handle, result);
}

REPLACE(int, pthread_tryjoin_np, (pthread_t t, void **r), (t, r), join(t, r, NO_WAIT))
REPLACE(int, pthread_timedjoin_np, (pthread_t t, void **r, const struct timespec *time),
        (t, r, time), join(t, r, deadline_at(time)))

static int detach(pthread_t handle)
{
    const struct thread *thread = thread_of(handle);
    return !thread ? ESRCH : (int)request(OP_detach, KEY_THREADS, thread->id);
}

static int cancel(pthread_t handle)
{
    const struct thread *thread = thread_of(handle);
    return !thread ? ESRCH : (int)request(OP_cancel, KEY_CANCEL + 4 * thread->id, thread->id);
}

static int set_cancel_state(int state, int *old)
{
    if (old)
        *old = current->cancel_disabled ? PTHREAD_CANCEL_DISABLE : PTHREAD_CANCEL_ENABLE;
    current->cancel_disabled = state == PTHREAD_CANCEL_DISABLE;
    return 0;
}

REPLACE(int, pthread_detach, (pthread_t t), (t), detach(t))
REPLACE(int, pthread_cancel, (pthread_t t), (t), cancel(t))
REPLACE(int, pthread_setcancelstate, (int state, int *old), (state, old),
        set_cancel_state(state, old))
PRECEDE(int, pthread_setcanceltype, (int type, int *old), (type, old),
        if (type == PTHREAD_CANCEL_ASYNCHRONOUS)
            guest_unmodelled("asks for asynchronous cancellation", ""))
PRECEDE(void, pthread_testcancel, (void), (), guest_test_cancel())

EXPORT void pthread_exit(void *result)
{
    if (in_guest) {
        current->result = (long)result;
        current->cancel_disabled = true;
    }
    real_pthread_exit(result);
    __builtin_unreachable();
}

long guest_cancellable(long result)
{
    if (result == -ECANCELED)
        pthread_exit(PTHREAD_CANCELED);
    return result;
}

void guest_test_cancel(void)
{
    guest_cancellable(request(OP_test_cancel, 0));
}

EXPORT int pthread_key_create(pthread_key_t *key, void (*destructor)(void *))
{
    guest_writes(key, sizeof *key);
    int error = real_pthread_key_create(key, destructor);
    if (in_guest && !error) {
        private_data->destructors[*key] = destructor;
        private_data->key_limit = GREATER(private_data->key_limit, *key + 1);
    }
    return error;
}
