/* Threads, locks, waits, atomics and the heap. */
#include "cases.h"

#include <canreach/explore.h>
#include <linux/futex.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <threads.h>
#include <time.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_barrier_t barrier;
static sem_t semaphore;
static int plain, other, *volatile block;
static volatile int flag;
static atomic_int atomic, second;

#define LOCKED(...)             \
    pthread_mutex_lock(&mutex); \
    __VA_ARGS__;                \
    pthread_mutex_unlock(&mutex)

static struct timespec in_a_second(void)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_sec++;
    return time;
}

static void make_mutex(int type, int robustness)
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, type);
    pthread_mutexattr_setrobust(&attributes, robustness);
    assert(pthread_mutex_init(&mutex, &attributes) == 0);
}

DO(nothing, )
DO(add, plain++)
DO(add_other, other++)
DO(add_locked, LOCKED(plain++))
DO(add_nested, LOCKED(add_locked()))
DO(just_lock, pthread_mutex_lock(&mutex))
static int pair[2];
DO(use_first_then_second, pair[0]++; pthread_barrier_wait(&barrier); pair[1]++)
DO(use_second_then_first, pair[1]++; pthread_barrier_wait(&barrier); pair[0]++)
CASE(shared_neighbours, "holds")
{
    pthread_barrier_init(&barrier, NULL, 2);
    together(use_first_then_second, use_second_then_first);
}
/* The two states between the choices differ only in where a value is. */
DO(mark_either, pair[canreach_choose(2)] = 1)
CASE(first_unmarked, "assertion")
{
    mark_either();
    canreach_choose(2);
    assert(pair[0]);
}
CASE(second_unmarked, "assertion")
{
    mark_either();
    canreach_choose(2);
    assert(pair[1]);
}
DO(set_atomic, atomic = 1)
DO(expect_atomic, assert(atomic))
DO(expect_in_a_child, pthread_join(spawn(expect_atomic), NULL))
CASE(rival_not_yet_created, "assertion")
{
    spawn(set_atomic);
    pthread_join(spawn(expect_in_a_child), NULL);
}
/* Returns which of two waiters one signal has woken, as bits. */
DO(wait_as_first, LOCKED(other++; pthread_cond_wait(&changed, &mutex); plain |= 1);
   sem_post(&semaphore))
DO(wait_as_second, LOCKED(other++; pthread_cond_wait(&changed, &mutex); plain |= 2);
   sem_post(&semaphore))
static int signal_once(void)
{
    spawn(wait_as_first);
    spawn(wait_as_second);
    LOCKED(canreach_assume(other == 2); pthread_cond_signal(&changed));
    sem_wait(&semaphore);
    pthread_mutex_lock(&mutex);
    return plain;
}
CASE(signal_wakes_the_first, "assertion --no-spurious")
{
    assert(signal_once() != 1);
}
CASE(signal_wakes_the_second, "assertion --no-spurious")
{
    assert(signal_once() != 2);
}
CASE(signal_wakes_only_one, "holds --no-spurious")
{
    assert(signal_once() != 3);
}
CASE(race, "data-race")
{
    together(add, add);
}
CASE(race_allowed, "assertion --allow-races")
{
    together(add, add);
    assert(plain == 2);
}
CASE(race_with_half_a_lock, "data-race")
{
    together(add, add_locked);
}
CASE(neighbours, "holds")
{
    together(add, add_other);
}
CASE(locked, "holds")
{
    together(add_locked, add_locked);
    assert(plain == 2);
}
CASE(relock, "deadlock")
{
    add_nested();
}
CASE(unlock_unheld, "crash")
{
    pthread_mutex_unlock(&mutex);
}
CASE(recursive, "holds")
{
    make_mutex(PTHREAD_MUTEX_RECURSIVE, 0);
    together(add_nested, add_nested);
}
CASE(error_check, "holds")
{
    make_mutex(PTHREAD_MUTEX_ERRORCHECK, 0);
    assert(pthread_mutex_unlock(&mutex) == EPERM);
    LOCKED(assert(pthread_mutex_lock(&mutex) == EDEADLK));
}
CASE(robust, "holds")
{
    make_mutex(PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_ROBUST);
    pthread_join(spawn(just_lock), NULL);
    assert(pthread_mutex_lock(&mutex) == EOWNERDEAD && pthread_mutex_consistent(&mutex) == 0);
}
CASE(owner_ended, "deadlock")
{
    pthread_join(spawn(just_lock), NULL);
    together(add_locked, nothing);
}

DO(must_get, assert(pthread_mutex_trylock(&mutex) == 0); pthread_mutex_unlock(&mutex))
CASE(try_can_fail, "assertion")
{
    together(add_locked, must_get);
}

/* The race shows only after one order of the critical sections. */
DO(tell_then_write, LOCKED(other = 1); plain = 1)
DO(write_if_told, LOCKED(int told = other); LOCKED(); if (told) plain = 2)
CASE(race_after_unlock, "data-race")
{
    together(write_if_told, tell_then_write);
}
CASE(race_with_detached, "data-race")
{
    pthread_detach(spawn(add));
    sleep(1);
    add();
}
CASE(race_with_parent, "data-race")
{
    pthread_t child = spawn(add);
    add();
    pthread_join(child, NULL);
}
DO(delegate, pthread_join(spawn(add), NULL))
CASE(race_with_grandchild, "data-race")
{
    together(add, delegate);
}
static char text[16];
DO(print_to_text, sprintf(text, "%d", 7))
DO(measure_text, other = (int)strlen(text))
CASE(race_in_libc, "data-race")
{
    together(print_to_text, measure_text);
}
static struct {
    long parts[40];
} record, blank;
DO(copy_record, record = blank)
DO(read_record, other = (int)record.parts[33])
CASE(race_in_struct_copy, "data-race")
{
    together(copy_record, read_record);
}
DO(raise_flag, flag = 1)
DO(spin_on_flag, while (!flag))
CASE(volatile_flag, "data-race")
{
    together(spin_on_flag, raise_flag);
}
CASE(volatile_flag_allowed, "holds --allow-races")
{
    together(spin_on_flag, raise_flag);
}

DO(read_shared, pthread_rwlock_rdlock(&rwlock); assert(plain < 2); pthread_rwlock_unlock(&rwlock))
DO(write_shared, pthread_rwlock_rdlock(&rwlock); plain++; pthread_rwlock_unlock(&rwlock))
DO(write_alone, pthread_rwlock_wrlock(&rwlock); plain++; pthread_rwlock_unlock(&rwlock))
CASE(rwlock_used_well, "holds")
{
    together(read_shared, write_alone);
}
CASE(write_under_read_lock, "data-race")
{
    together(read_shared, write_shared);
}
CASE(upgrade, "deadlock")
{
    pthread_rwlock_rdlock(&rwlock);
    write_alone();
}

DO(write_and_meet, plain = 1; pthread_barrier_wait(&barrier))
DO(meet_and_read, pthread_barrier_wait(&barrier); assert(plain == 1))
CASE(barrier_orders, "holds")
{
    pthread_barrier_init(&barrier, NULL, 2);
    together(meet_and_read, write_and_meet);
}
CASE(barrier_short, "deadlock")
{
    pthread_barrier_init(&barrier, NULL, 3);
    together(meet_and_read, write_and_meet);
}

DO(write_and_post, plain = 1; sem_post(&semaphore))
DO(post_and_write, sem_post(&semaphore); plain = 1)
DO(wait_and_read, sem_wait(&semaphore); other = plain)
CASE(hand_over, "holds")
{
    together(wait_and_read, write_and_post);
    assert(other == 1);
}
CASE(hand_over_early, "data-race")
{
    together(wait_and_read, post_and_write);
}

static pthread_once_t once = PTHREAD_ONCE_INIT;
DO(add_once, pthread_once(&once, add); assert(plain == 1))
CASE(once_only, "holds")
{
    together(add_once, add_once);
}

DO(announce, LOCKED(plain = 1; pthread_cond_signal(&changed)))
DO(wait_once, LOCKED(if (!plain) pthread_cond_wait(&changed, &mutex); assert(plain)))
DO(wait_well, LOCKED(while (!plain) pthread_cond_wait(&changed, &mutex)))
DO(two_waiters, together(wait_well, wait_well))
DO(wait_in_time, struct timespec end = in_a_second();
   LOCKED(while (!plain) assert(pthread_cond_timedwait(&changed, &mutex, &end) == 0)))
CASE(spurious_wake, "assertion")
{
    together(wait_once, announce);
}
CASE(spurious_wake_off, "holds --no-spurious")
{
    together(wait_once, announce);
}
CASE(signal_wakes_one, "deadlock")
{
    together(two_waiters, announce);
}
CASE(may_time_out, "assertion")
{
    together(wait_in_time, announce);
}
CASE(patient_wait, "holds --patient")
{
    together(wait_in_time, announce);
}
CASE(clock_moves, "holds")
{
    struct timespec end = in_a_second();
    assert(sem_timedwait(&semaphore, &end) == -1 && errno == ETIMEDOUT);
    sleep(3600);
    assert(time(NULL) >= end.tv_sec + 3600);
    while (time(NULL) < end.tv_sec + 3602)
        continue;
}

DO(publish, plain = 1; atomic = 1)
DO(publish_weakly, plain = 1; atomic_store_explicit(&atomic, 1, memory_order_release))
DO(spin_and_read, while (!atomic) sched_yield(); assert(plain == 1))
DO(count_relaxed, atomic_fetch_add_explicit(&atomic, 1, memory_order_relaxed))
DO(borrow, count_relaxed(); atomic_fetch_sub_explicit(&atomic, 1, memory_order_acq_rel))
DO(spin_ab, while (atomic_exchange(&atomic, 1)); while (atomic_exchange(&second, 1));
   second = atomic = 0)
DO(spin_ba, while (atomic_exchange(&second, 1)); while (atomic_exchange(&atomic, 1));
   second = atomic = 0)
DO(peek, other = *(int *)&atomic)
CASE(spin, "holds")
{
    together(spin_and_read, publish);
}
CASE(weak_order, "unknown")
{
    together(spin_and_read, publish_weakly);
}
CASE(weak_order_assumed, "holds --assume-sc")
{
    together(spin_and_read, publish_weakly);
}
CASE(relaxed_counter, "unknown")
{
    together(count_relaxed, count_relaxed);
}
CASE(reference_count, "holds")
{
    atomic = 1;
    together(borrow, borrow);
}
CASE(spin_locks_cross, "hang")
{
    together(spin_ab, spin_ba);
}
CASE(atomic_against_plain, "data-race")
{
    together(publish, peek);
}
CASE(weak_exchange_fails, "assertion")
{
    assert(atomic_compare_exchange_weak(&atomic, &plain, 1));
}

DO(futex_wait, syscall(SYS_futex, &atomic, FUTEX_WAIT_PRIVATE, 0, NULL))
DO(futex_wait_well, while (!atomic) futex_wait())
DO(futex_wake, syscall(SYS_futex, &atomic, FUTEX_WAKE_PRIVATE, 1))
DO(set_and_wake, atomic = 1; futex_wake())
DO(wake_and_set, futex_wake(); atomic = 1)
CASE(futex, "holds")
{
    together(futex_wait_well, set_and_wake);
}
CASE(futex_lost_wake, "deadlock")
{
    together(futex_wait_well, wake_and_set);
}

DO(release, free(block))
DO(use, other = *block)
DO(use_locked, LOCKED(use()))
DO(release_locked, LOCKED(release()))
CASE(overflow, "memory")
{
    block = malloc(10);
    block[2] = 1;
}
CASE(underflow, "memory")
{
    block = malloc(8);
    other = block[-1];
}
CASE(string_overflow, "memory")
{
    strcpy(malloc(5), "hello");
}
CASE(use_after_free, "memory")
{
    block = malloc(4);
    release();
    flag = !malloc(4);
    use();
}
CASE(use_after_realloc, "memory")
{
    block = malloc(4);
    flag = !realloc(block, 400);
    use();
}
CASE(double_free, "memory")
{
    block = malloc(4);
    together(release_locked, release_locked);
}
CASE(free_of_middle, "memory")
{
    block = (int *)malloc(64) + 4;
    release();
}
CASE(free_while_used, "memory")
{
    block = malloc(4);
    together(use, release);
}
CASE(free_before_use, "memory")
{
    block = malloc(4);
    together(use_locked, release_locked);
}
DO(
    produce, for (;;) { LOCKED(if (!block) block = malloc(24)); })
DO(
    consume, for (;;) { LOCKED(release(); block = NULL); })
CASE(endless_allocation, "holds")
{
    together(produce, consume);
}

static int recurse(int depth)
{
    volatile char frame[1000] = {1};
    return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}
DO(go_deep, other = recurse(0))
DO(loop_for_ever, for (;;))
DO(fail_now, assert(flag))
DO(fail_if_late, LOCKED(assert(plain == 0)))
CASE(null_pointer, "crash")
{
    use();
}
CASE(division, "crash")
{
    other = 7 / (flag + plain);
    flag = plain / flag;
}
CASE(stack_overflow, "crash")
{
    go_deep();
}
CASE(thread_stack_overflow, "crash")
{
    together(go_deep, nothing);
}
CASE(empty_loop_hides_nothing, "assertion")
{
    together(loop_for_ever, fail_now);
}
CASE(exit_status, "exit")
{
    exit(3);
}
CASE(exit_status_allowed, "holds --any-exit")
{
    exit(3);
}
CASE(fails_before_exit, "assertion")
{
    spawn(fail_if_late);
    add_locked();
}
CASE(main_ends_first, "holds")
{
    spawn(add_locked);
    spawn(add_locked);
    pthread_exit(NULL);
}
CASE(threads_for_ever, "holds")
{
    for (;;)
        together(nothing, nothing);
}

static void unlock(void *locked)
{
    pthread_mutex_unlock(locked);
    plain = 5;
}
static void *wait_until_cancelled(void *result)
{
    pthread_mutex_lock(&mutex);
    pthread_cleanup_push(unlock, &mutex);
    for (;;)
        pthread_cond_wait(&changed, &mutex);
    pthread_cleanup_pop(0);
    return result;
}
static void *leave_early(void *result)
{
    pthread_exit(result);
}
CASE(cancel_and_exit, "holds")
{
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, wait_until_cancelled, NULL);
    pthread_cancel(thread);
    assert(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED && plain == 5);
    pthread_create(&thread, NULL, leave_early, &other);
    assert(pthread_join(thread, &result) == 0 && result == &other);
}

static mtx_t c11_mutex;
static cnd_t c11_changed;
static int c11_worker(void *unused)
{
    mtx_lock(&c11_mutex);
    plain++;
    cnd_signal(&c11_changed);
    mtx_unlock(&c11_mutex);
    return unused ? 0 : 7;
}
CASE(c11_threads, "holds")
{
    thrd_t thread;
    mtx_init(&c11_mutex, mtx_plain);
    cnd_init(&c11_changed);
    thrd_create(&thread, c11_worker, NULL);
    mtx_lock(&c11_mutex);
    while (!plain)
        cnd_wait(&c11_changed, &c11_mutex);
    mtx_unlock(&c11_mutex);
    assert(thrd_join(thread, &other) == thrd_success && other == 7);
}

DO(draw, plain = rand())
DO(draw_other, other = rand())
CASE(order_of_rand, "assertion")
{
    together(draw, draw_other);
    assert(plain > other);
}
CASE(choice, "assertion")
{
    assert(canreach_choose(10) * canreach_choose(10) != 63);
}
CASE(assumption, "holds")
{
    unsigned n = canreach_choose(10);
    canreach_assume(n % 2);
    assert(n != 4);
}
CASE(long_computation, "holds")
{
    for (int i = 0; i < 3000000; i++)
        flag += i & 1;
    together(add, add_other);
}
CASE(independent_threads, "holds")
{
    pthread_t threads[40];
    for (int i = 0; i < 40; i++)
        threads[i] = spawn(nothing);
    for (int i = 0; i < 40; i++)
        pthread_join(threads[i], NULL);
}
CASE(sampled, "not-found --sample --executions 200")
{
    together(add_locked, add_locked);
}
CASE(sampled_race, "data-race --sample")
{
    together(write_if_told, tell_then_write);
}
CASE(sampled_deadlock, "deadlock --sample")
{
    together(futex_wait_well, wake_and_set);
}

DO(scan_number, sscanf("12 ab", "%d %s", &other, text))
CASE(race_in_sscanf, "data-race")
{
    together(scan_number, measure_text);
}
DO(spin_on_both, while (!atomic && !second) sched_yield())
CASE(flag_never_set, "hang")
{
    together(spin_on_both, nothing);
}
DO(retry, struct timespec end; do end = in_a_second(); while (sem_timedwait(&semaphore, &end)))
CASE(endless_retries, "unknown")
{
    together(retry, write_and_post);
}
CASE(patient_retries, "holds --patient")
{
    together(retry, write_and_post);
}
CASE(cut_short, "unknown --timeout 0.2")
{
    for (;;)
        flag++;
}
DO(nap, sleep(1))
DO(nap_and_add, nap(); add())
CASE(sleep_is_no_lock, "data-race")
{
    together(nap_and_add, add);
}
CASE(patient_sleeps, "holds --patient")
{
    time_t start = time(NULL);
    together(nap_and_add, add);
    together(nap, nap);
    assert(time(NULL) == start + 2);
}
DO(get_then_announce, must_get(); announce())
CASE(try_meets_waiter, "assertion --no-spurious")
{
    together(get_then_announce, wait_well);
}
CASE(runaway_memory, "unknown --memory 100M")
{
    for (int i = 0; i < 2000; i++)
        memset(malloc(1 << 20), 1, 1 << 20);
}
DO(read_post_write, flag = other; post_and_write())
CASE(race_after_post, "data-race")
{
    together(wait_and_read, read_post_write);
}
DO(
    add_often, for (int i = 0; i < 20000; i++) {
        add_locked();
        free(malloc(8));
    })
CASE(long_story, "memory")
{
    block = malloc(4);
    pthread_join(spawn(add_often), NULL);
    free(block);
    *block = 1;
}
CASE(race_found_late, "data-race")
{
    together(tell_then_write, write_if_told);
}
DO(write_unless_told, LOCKED(int told = other); if (!told) plain = 2)
CASE(race_found_later, "data-race")
{
    together(tell_then_write, write_unless_told);
}
