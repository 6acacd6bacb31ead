/* Failures that the hooks alone do not show, and proofs that would rest on a guess. */
#include "cases.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <wchar.h>

static pthread_mutex_t left = PTHREAD_MUTEX_INITIALIZER, right = PTHREAD_MUTEX_INITIALIZER;
static int plain, table[4], *volatile pointer;
static atomic_int atomic;
static char text[64] = "12 34";
static wchar_t wide[8];
static struct tm when;
static FILE *stream;
static sem_t semaphore;

DO(nothing, )

/* The C library. */
DO(convert_time, gmtime_r(&(time_t){0}, &when))
CASE(race_in_an_output, "data-race")
{
    together(convert_time, convert_time);
}
DO(copy_wide, wcscpy(wide, L"ab"))
DO(measure_wide, (void)!wcslen(wide))
CASE(race_in_wide_strings, "data-race")
{
    together(copy_wide, measure_wide);
}
DO(parse, (void)!strtoull(text, NULL, 10))
DO(overwrite, text[1] = '3')
CASE(race_inside_a_number, "data-race")
{
    together(parse, overwrite);
}
DO(name_address, inet_ntop(AF_INET, &plain, text, sizeof text))
CASE(race_in_formatting, "data-race")
{
    together(name_address, parse);
}
DO(set_variable, setenv("A", "b", 1))
DO(get_variable, (void)!getenv("A"))
CASE(race_in_the_environment, "data-race")
{
    together(set_variable, get_variable);
}
DO(name_time, ctime(&(time_t){0}))
CASE(race_in_a_static_buffer, "data-race")
{
    together(name_time, name_time);
}
DO(use_own, struct tm own; char name[32]; asctime_r(gmtime_r(&(time_t){0}, &own), name); parse();
   get_variable(); measure_wide())
CASE(library_used_well, "holds")
{
    set_variable();
    together(use_own, use_own);
}
DO(scan_first, int n; fscanf(stream, "%d", &n); assert(n == 12))
DO(scan_any, int n; fscanf(stream, "%d", &n))
CASE(order_of_scans, "assertion")
{
    stream = fmemopen(text, 5, "r");
    together(scan_first, scan_any);
}

/* Deadlocks beside a thread that goes on. */
static void lock_both(pthread_mutex_t *first, pthread_mutex_t *second)
{
    pthread_mutex_lock(first);
    pthread_mutex_lock(second);
    pthread_mutex_unlock(second);
    pthread_mutex_unlock(first);
}
DO(left_first, lock_both(&left, &right))
DO(right_first, lock_both(&right, &left))
DO(idle, for (;;) sleep(1))
CASE(deadlock_beside_a_loop, "deadlock")
{
    spawn(left_first);
    spawn(right_first);
    idle();
}
CASE(deadlock_sampled_beside_a_loop, "deadlock --sample")
{
    deadlock_beside_a_loop();
}
CASE(join_under_lock_beside_a_loop, "deadlock")
{
    spawn(idle);
    pthread_mutex_lock(&left);
    pthread_join(spawn(left_first), NULL);
}
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
DO(upgrade, pthread_rwlock_rdlock(&rwlock); pthread_rwlock_wrlock(&rwlock))
CASE(upgrade_beside_a_loop, "deadlock")
{
    spawn(upgrade);
    idle();
}
CASE(waiting_beside_a_loop, "holds")
{
    spawn(left_first);
    spawn(left_first);
    idle();
}
static pthread_rwlock_t fair = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
DO(read_twice, pthread_rwlock_rdlock(&fair); pthread_rwlock_rdlock(&fair);
   pthread_rwlock_unlock(&fair); pthread_rwlock_unlock(&fair))
DO(write_once, pthread_rwlock_wrlock(&fair); pthread_rwlock_unlock(&fair))
CASE(reader_behind_a_writer, "unknown")
{
    together(read_twice, write_once);
}

/* Polling for what never comes. */
DO(poll_sleeping, while (atomic != 2) usleep(100))
CASE(sleeping_poll, "hang")
{
    together(poll_sleeping, nothing);
}
DO(
    poll_locked, for (int seen = 0; seen != 2; pthread_mutex_unlock(&left)) {
        pthread_mutex_lock(&left);
        seen = plain;
    })
DO(lose_update, pthread_mutex_lock(&left); int old = plain; pthread_mutex_unlock(&left);
   pthread_mutex_lock(&left); plain = old + 1; pthread_mutex_unlock(&left))
CASE(poll_for_a_lost_update, "hang")
{
    pthread_t first = spawn(lose_update), second = spawn(lose_update);
    poll_locked();
    pthread_join(first, NULL);
    pthread_join(second, NULL);
}
DO(update_twice, lose_update(); lose_update())
CASE(poll_that_is_answered, "holds")
{
    together(poll_locked, update_twice);
}
DO(try_until_busy, while (!pthread_mutex_trylock(&left)) pthread_mutex_unlock(&left); _exit(0))
CASE(poll_for_a_held_lock, "holds")
{
    together(poll_locked, try_until_busy);
}

/* Cancellation. */
static void cancel_then_lock(void (*function)(void))
{
    pthread_t thread = spawn(function);
    pthread_cancel(thread);
    pthread_join(thread, NULL);
    left_first();
}
DO(print_locked, pthread_mutex_lock(&left); puts("x"); pthread_mutex_unlock(&left))
CASE(cancelled_in_printing, "deadlock")
{
    cancel_then_lock(print_locked);
}
DO(wait_locked, pthread_mutex_lock(&left); sem_timedwait(&semaphore, &(struct timespec){1L << 40});
   pthread_mutex_unlock(&left))
CASE(cancelled_in_a_timed_wait, "deadlock")
{
    cancel_then_lock(wait_locked);
}

/* Memory. */
DO(take_slot, table[3 + atomic++] = 1)
CASE(global_overflow, "memory")
{
    together(take_slot, take_slot);
}
CASE(stack_array_overflow, "memory")
{
    int own[4] = {0};
    plain = own[4 + plain];
}
CASE(end_of_an_array, "holds")
{
    for (pointer = table; pointer != &table[4 + plain]; pointer++)
        *pointer = 1;
}
DO(read_pointer, (void)*(volatile int *)pointer)
static __attribute__((noinline)) pthread_t lend_local(void)
{
    int own[256] = {0};
    pointer = own;
    return spawn(read_pointer);
}
CASE(local_outlived, "memory")
{
    pthread_join(lend_local(), NULL);
}
CASE(use_long_after_free, "memory")
{
    free(pointer = malloc(8));
    for (int i = 0; i < 1000; i++)
        free(malloc(8));
    for (int i = 0; i < 1000; i++)
        (void)!malloc(8);
    read_pointer();
}
DO(map_page, pointer = mmap(NULL, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0))
DO(unmap, munmap(pointer, 8192))
DO(forbid, mprotect(pointer, 4096, PROT_NONE))
CASE(unmapped_while_used, "memory")
{
    map_page();
    together(read_pointer, unmap);
}
CASE(protected_while_used, "crash")
{
    map_page();
    together(read_pointer, forbid);
}
CASE(write_to_a_read_only_page, "crash")
{
    map_page();
    mprotect(pointer, 4096, PROT_READ);
    *pointer = 1;
}
CASE(read_of_a_guard_page, "crash")
{
    map_page();
    forbid();
    read_pointer();
}
CASE(read_of_an_unmapped_half, "crash")
{
    map_page();
    munmap(pointer, 4096);
    read_pointer();
}
CASE(protections_used_well, "holds")
{
    pointer = mmap(NULL, 8192, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    mprotect(pointer, 4096, PROT_READ | PROT_WRITE);
    *pointer = 1;
    mmap(pointer + 1024, 4096, PROT_READ, MAP_PRIVATE | MAP_ANON | MAP_FIXED, -1, 0);
    assert(pointer[1024] == 0);
    unmap();
}
CASE(protected_global, "unknown")
{
    static _Alignas(4096) char page[4096];
    mprotect(page, sizeof page, PROT_READ);
    page[0] = 1;
}

/* A count that is used as a lock orders nothing. */
DO(enter_by_count, if (atomic_fetch_add_explicit(&atomic, 1, memory_order_relaxed) == 0) plain++;
   atomic_fetch_sub_explicit(&atomic, 1, memory_order_release))
CASE(count_as_a_lock, "unknown")
{
    together(enter_by_count, enter_by_count);
}

static atomic_int counts[2] = {1, 1};
DO(count_first, atomic_fetch_sub_explicit(counts, 1, memory_order_release);
   table[0] = atomic_load_explicit(counts + 1, memory_order_acquire))
DO(count_second, atomic_fetch_sub_explicit(counts + 1, 1, memory_order_release);
   table[1] = atomic_load_explicit(counts, memory_order_acquire))
CASE(counts_as_flags, "unknown")
{
    together(count_first, count_second);
    assert(!table[0] || !table[1]);
}

/* Time and chance. */
static long now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}
CASE(time_passes, "holds")
{
    long start = now();
    together(nothing, nothing);
    plain = (int)(1000 / (now() - start));
}
DO(use_lease, long end = now() + 10000000000; assert(now() < end))
CASE(lease_runs_out, "assertion")
{
    together(use_lease, nothing);
}
CASE(patient_lease, "holds --patient")
{
    together(use_lease, nothing);
}
CASE(random_bytes, "unknown")
{
    getrandom(&plain, sizeof plain, 0);
    assert(plain != 7);
}
CASE(random_device, "unknown")
{
    read(open("/dev/urandom", O_RDONLY), &plain, sizeof plain);
    assert(plain != 7);
}
CASE(seeded_by_the_time, "unknown")
{
    srand((unsigned)time(NULL));
    assert(rand() != 7);
}
CASE(seeded_by_a_constant, "holds")
{
    srand(1);
    assert(rand() != 7);
}

/* The system. */
DO(ignore_signal, signal(SIGUSR1, SIG_IGN))
DO(raise_signal, raise(SIGUSR1))
CASE(signal_before_its_handler, "crash")
{
    together(ignore_signal, raise_signal);
}
DO(signal_process, kill(getpid(), SIGUSR1))
CASE(signal_for_any_thread, "unknown")
{
    signal(SIGUSR1, (void (*)(int))nothing);
    together(signal_process, nothing);
}
CASE(private_lock_in_shared_memory, "unknown")
{
    pthread_mutex_t *lock = mmap(NULL, 64, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    fork();
    lock_both(lock, &left);
}
static long bytes_printed_by_a_child(void)
{
    int ends[2];
    pipe(ends);
    if (fork() == 0) {
        dup2(ends[1], STDOUT_FILENO);
        printf("x");
        _exit(0);
    }
    close(ends[1]);
    return read(ends[0], text, 1);
}
CASE(output_never_flushed, "holds")
{
    assert(bytes_printed_by_a_child() == 0);
}
CASE(output_never_buffered, "holds")
{
    setbuf(stdout, NULL);
    assert(bytes_printed_by_a_child() == 1);
}
CASE(modes_and_links, "holds")
{
    struct stat status;
    int file = open("made", O_CREAT | O_WRONLY, 0600);
    assert(!fchmod(file, 0640) && !fstat(file, &status) && (status.st_mode & 0777) == 0640);
    assert(!chmod("made", 0700) && !link("made", "other") && !stat("other", &status));
    assert((status.st_mode & 0777) == 0700 && status.st_nlink == 2);
}
CASE(lowered_limit, "unknown")
{
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, 3});
    assert(open("/dev/null", O_RDONLY) >= 0);
}
