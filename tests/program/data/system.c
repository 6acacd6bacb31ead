/* Processes, descriptors and files. It runs in a folder that holds only `kept`: "original\n". */
#include "cases.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/wait.h>

static int ends[2], global, *shared;
static char bytes[100000], received[sizeof bytes];

static pid_t in_child(void (*function)(void))
{
    pid_t pid = fork();
    if (pid == 0) {
        function();
        exit(0);
    }
    return pid;
}

static int status_of(pid_t pid)
{
    int status;
    assert(waitpid(pid, &status, 0) > 0);
    return status;
}

static void share(void)
{
    shared = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

static const char *contents(int file)
{
    static char text[64];
    ssize_t size = pread(file, text, sizeof text - 1, 0);
    assert(size >= 0);
    text[size] = '\0';
    return text;
}

DO(change_own_copy, assert(global == 1); global = 2; free(strdup("x")); sched_yield();
   assert(global == 2); exit(4))
DO(add_shared, ++*shared)
DO(fail_now, assert(global))
DO(end_with_1, _exit(1))
DO(end_with_2, _exit(2))
DO(sleep_for_ever, for (;;) sleep(1))
DO(threads_in_child, together(fail_now, fail_now))
DO(grandchild, exit(WEXITSTATUS(status_of(in_child(end_with_2)))))
CASE(fork_copies, "holds")
{
    global = 1;
    pid_t child = in_child(change_own_copy);
    global = 3;
    assert(WEXITSTATUS(status_of(child)) == 4 && global == 3 && wait(NULL) == -1);
}
CASE(shared_race, "data-race")
{
    share();
    in_child(add_shared);
    add_shared();
    wait(NULL);
}
CASE(shared_after_wait, "holds")
{
    share();
    status_of(in_child(add_shared));
    assert(*shared == 1);
}
CASE(child_fails, "assertion")
{
    status_of(in_child(fail_now));
}
CASE(order_of_exits, "assertion")
{
    in_child(end_with_1);
    in_child(end_with_2);
    assert(WEXITSTATUS(status_of(-1)) == 1);
}
CASE(killed_child, "holds")
{
    pid_t child = in_child(sleep_for_ever);
    kill(child, SIGTERM);
    assert(WTERMSIG(status_of(child)) == SIGTERM);
}
CASE(child_with_threads, "holds")
{
    global = 1;
    assert(status_of(in_child(threads_in_child)) == 0);
}
CASE(three_generations, "holds")
{
    assert(WEXITSTATUS(status_of(in_child(grandchild))) == 2);
}

DO(say_a, assert(write(ends[1], "a", 1) == 1))
DO(say_b, assert(write(ends[1], "b", 1) == 1))
DO(say_much, assert(write(ends[1], bytes, sizeof bytes) == sizeof bytes))
static size_t read_all(void)
{
    size_t size = 0;
    for (ssize_t got; (got = read(ends[0], received + size, sizeof received - size)) > 0;)
        size += (size_t)got;
    return size;
}
CASE(pipe_to_end, "holds")
{
    assert(!pipe(ends));
    in_child(say_much);
    close(ends[1]);
    assert(read_all() == sizeof bytes);
    wait(NULL);
}
CASE(pipe_left_open, "deadlock")
{
    assert(!pipe(ends));
    in_child(say_a);
    read_all();
}
CASE(pipe_full, "deadlock")
{
    assert(!pipe(ends));
    status_of(in_child(say_much));
}
CASE(pipe_order, "assertion")
{
    assert(!pipe(ends));
    together(say_a, say_b);
    close(ends[1]);
    read_all();
    assert(*received == 'a');
}
CASE(pipe_broken, "crash")
{
    assert(!pipe(ends));
    close(ends[0]);
    say_a();
}
CASE(read_overflows, "memory")
{
    assert(!pipe(ends));
    say_a();
    say_b();
    assert(read(ends[0], malloc(1), 2));
}
CASE(vectors, "holds")
{
    assert(!pipe(ends) && writev(ends[1], (struct iovec[]){{"ab", 2}, {"c", 1}}, 2) == 3);
    assert(readv(ends[0], (struct iovec[]){{bytes, 1}, {received, 9}}, 2) == 3 &&
           !strcmp(received, "bc"));
}

DO(poll_for_ever, assert(poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, -1) == 1))
DO(poll_briefly, assert(poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 10) == 1))
DO(select_for_ever, fd_set set; FD_ZERO(&set); FD_SET(ends[0], &set);
   assert(select(ends[0] + 1, &set, 0, 0, 0) == 1))
DO(count, eventfd_write(ends[0], 1))
CASE(poll_wakes, "holds")
{
    assert(!pipe(ends));
    together(poll_for_ever, say_a);
}
CASE(poll_times_out, "assertion")
{
    assert(!pipe(ends));
    together(poll_briefly, say_a);
}
CASE(select_wakes, "holds")
{
    assert(!pipe(ends));
    together(select_for_ever, say_a);
}
CASE(event_counter, "holds")
{
    eventfd_t sum;
    ends[0] = eventfd(0, 0);
    together(count, count);
    eventfd_read(ends[0], &sum);
    assert(sum == 2);
}
static void read_singly(unsigned trigger)
{
    int epoll = epoll_create1(0);
    struct epoll_event event = {EPOLLIN | trigger, {.fd = 7}};
    assert(!pipe(ends) && !epoll_ctl(epoll, EPOLL_CTL_ADD, ends[0], &event));
    spawn(say_a);
    spawn(say_b);
    for (int i = 0; i < 2; i++)
        assert(epoll_wait(epoll, &event, 1, -1) == 1 && event.data.fd == 7 &&
               read(ends[0], bytes, 1) == 1);
}
CASE(epoll_level, "holds")
{
    read_singly(0);
}
CASE(epoll_edge_not_drained, "deadlock")
{
    read_singly(EPOLLET);
}

static struct sockaddr_in address = {AF_INET};
static void listen_here(int type)
{
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    ends[0] = socket(AF_INET, type, 0);
    assert(!bind(ends[0], (struct sockaddr *)&address, sizeof address));
    assert(!getsockname(ends[0], (struct sockaddr *)&address, &(socklen_t){sizeof address}));
}
static void ask(void)
{
    char answer[3];
    int client = socket(AF_INET, SOCK_STREAM, 0);
    assert(!connect(client, (struct sockaddr *)&address, sizeof address) &&
           send(client, "hi", 2, 0) == 2);
    assert(recv(client, answer, 3, MSG_WAITALL) == 2 && !memcmp(answer, "hi", 2));
}
static void echo(void)
{
    assert(!listen(ends[0], 1));
    int served = accept(ends[0], NULL, NULL);
    assert(read(served, bytes, 2) == 2 && write(served, bytes, 2) == 2 && !close(served));
}
CASE(tcp_echo, "holds")
{
    listen_here(SOCK_STREAM);
    listen(ends[0], 1);
    in_child(ask);
    echo();
    wait(NULL);
}
CASE(connect_too_soon, "assertion")
{
    listen_here(SOCK_STREAM);
    together(echo, ask);
}
CASE(datagrams, "holds")
{
    listen_here(SOCK_DGRAM);
    for (int i = 1; i <= 2; i++)
        sendto(socket(AF_INET, SOCK_DGRAM, 0), "abc", (size_t)i, 0, (struct sockaddr *)&address,
               sizeof address);
    assert(recv(ends[0], bytes, 9, 0) == 1 && recv(ends[0], bytes, 9, 0) == 2 &&
           recv(ends[0], bytes, 9, MSG_DONTWAIT) < 0);
}
CASE(socket_pair, "holds")
{
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    spawn(say_a);
    assert(read(ends[0], bytes, 9) == 1);
    shutdown(ends[1], SHUT_WR);
    assert(!read_all());
}
CASE(named_socket, "holds")
{
    struct sockaddr_un name = {AF_UNIX, "socket"};
    int server = socket(AF_UNIX, SOCK_STREAM, 0);
    ends[1] = socket(AF_UNIX, SOCK_STREAM, 0);
    assert(!bind(server, (struct sockaddr *)&name, sizeof name) && !listen(server, 1));
    assert(!connect(ends[1], (struct sockaddr *)&name, sizeof name) && accept(server, 0, 0) > 0 &&
           !access("socket", F_OK));
}

DO(append, FILE *file = fopen("kept", "a"); fputs("x", file); fclose(file))
DO(claim,
   if (access("lock", F_OK) != 0) assert(open("lock", O_CREAT | O_EXCL | O_WRONLY, 0600) >= 0))
CASE(writes_are_undone, "holds")
{
    together(append, append);
    assert(!strcmp(contents(open("./kept", O_RDONLY)), "original\nxx"));
}
CASE(check_then_create, "assertion")
{
    together(claim, claim);
}
CASE(rearranged, "holds")
{
    struct stat status;
    assert(!mkdir("folder", 0700) && !rename("kept", "folder/moved") && stat("kept", &status) < 0);
    assert(rmdir("folder") < 0 && !chdir("folder") && !stat("../folder/moved", &status) &&
           status.st_size == 9);
    DIR *folder = opendir(".");
    while (readdir(folder))
        global++;
    assert(global == 3 && !unlink("moved") && !chdir("..") && !rmdir("folder"));
}
CASE(mapped_file, "holds")
{
    int file = open("kept", O_RDWR);
    *(char *)mmap(NULL, 9, PROT_WRITE, MAP_PRIVATE, file, 0) = 'p';
    ((char *)mmap(NULL, 9, PROT_WRITE, MAP_SHARED, file, 0))[1] = 's';
    assert(!ftruncate(file, 4) && !strcmp(contents(file), "osig"));
}
DO(post_named, sem_post(sem_open("/canreach-test", 0)))
CASE(named_semaphore, "holds")
{
    sem_t *named = sem_open("/canreach-test", O_CREAT, 0600, 0);
    in_child(post_named);
    sem_wait(named);
    wait(NULL);
    sem_unlink("/canreach-test");
}
CASE(temporary_file, "holds")
{
    char name[] = "tempXXXXXX";
    assert(mkstemp(name) >= 0);
    together(append, append);
}
CASE(reads_input, "holds --input kept")
{
    assert(fgets(bytes, 20, stdin) && !strcmp(bytes, "original\n"));
}

static void note_signal(int number)
{
    global = number;
}
CASE(raised_signal, "holds")
{
    signal(SIGUSR1, note_signal);
    raise(SIGUSR1);
    assert(global == SIGUSR1);
}
CASE(unmodelled_call, "unknown")
{
    inotify_init();
}
CASE(another_program, "unknown")
{
    global = system("rm kept");
}
CASE(replaced_program, "unknown")
{
    execlp("rm", "rm", "kept", NULL);
}
CASE(alarm_set, "unknown")
{
    alarm(1);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
DO(count_locked, pthread_mutex_lock(&mutex); global++; pthread_mutex_unlock(&mutex))
DO(fork_and_count, status_of(in_child(count_locked)))
DO(write_pair, shared[0] = 1; shared[1] = 1)
CASE(fork_while_locked, "deadlock")
{
    together(fork_and_count, count_locked);
}
CASE(fork_beside_thread, "holds")
{
    together(fork_and_count, (void (*)(void))sched_yield);
}
CASE(killed_half_way, "assertion")
{
    share();
    pid_t child = in_child(write_pair);
    kill(child, SIGKILL);
    status_of(child);
    assert(shared[0] == shared[1]);
}
