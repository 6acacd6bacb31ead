/* Turns each system call into requests. Most are one; some are a few, or a loop. */
#include "guest/private.h"
#include "guest/real.h"
#include "os/syscalls.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <linux/sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <time.h>

/* Once the last process has ended, nobody can tell where its threads were cut off. */
static long exit_with(long wait_status)
{
    return request(OP_exit, model->children ? KEY_LIFE + 4 * current->process : KEY_LAUNCH,
                   wait_status);
}

static long raise_signal(int number)
{
    if (number <= 0 || number >= MAX_SIGNALS)
        return number ? -EINVAL : 0;
    request(OP_hidden_state, KEY_SYSTEM);
    struct signal_action *action = &private_data->actions[number];
    uintptr_t handler = action->handler;
    if (handler == (uintptr_t)SIG_IGN || (!handler && !signal_is_fatal(number)))
        return 0;
    if (current->blocked_signals >> (number - 1) & 1) {
        if (number == SIGPIPE)
            return 0;
        guest_unmodelled("raises a blocked signal, and signals are not modelled", "");
    }
    bool fault = number == SIGABRT || number == SIGSEGV || number == SIGILL || number == SIGBUS;
    if (!handler && current->process && !fault)
        exit_with(number);
    if (!handler)
        request(OP_stop, STOP_FAIL, FAILURE_CRASH, "is killed by SIG", sigabbrev_np(number));
    if (action->flags & SA_RESETHAND)
        action->handler = (uintptr_t)SIG_DFL;
    siginfo_t info = {.si_signo = number};
    ((void (*)(int, siginfo_t *, void *))handler)(number, &info, NULL);
    return 0;
}

static long signal_own_process(int number)
{
    bool handled = number > 0 && number < MAX_SIGNALS &&
                   private_data->actions[number].handler > (uintptr_t)SIG_IGN;
    EACH_THREAD (t)
        if (handled && t != current && t->state != THREAD_FREE && t->process == current->process)
            guest_unmodelled("sends a signal that any of its threads could handle", "");
    return raise_signal(number);
}

static long send_signal(int pid, int number)
{
    if (pid == FIRST_PID + current->process)
        return signal_own_process(number);
    if (pid < FIRST_PID || pid >= FIRST_PID + MAX_THREADS || (unsigned)number >= MAX_SIGNALS)
        guest_unmodelled("sends a signal to a group or another program", "");
    return request(OP_kill, KEY_LIFE + 4 * (pid - FIRST_PID), pid - FIRST_PID, number);
}

static long deadline_of(long number, const long *args)
{
    long duration;
    if (number == SYS_poll || number == SYS_epoll_wait || number == SYS_epoll_pwait) {
        duration = (int)args[number == SYS_poll ? 2 : 3] * 1000000L;
    } else if (number == SYS_ppoll || number == SYS_pselect6 || number == SYS_select) {
        const struct timespec *time = (const struct timespec *)args[number == SYS_ppoll ? 2 : 4];
        long unit = number == SYS_select ? 1000 : 1;
        duration = time ? nanoseconds(&(struct timespec){time->tv_sec, time->tv_nsec * unit}) : -1;
    } else {
        return FOREVER;
    }
    return duration < 0 ? FOREVER : duration == 0 ? NO_WAIT : deadline_after(duration);
}

static enum open_kind kind_used_by(long number, const struct syscall *call, const long *args)
{
    bool by_path = number == SYS_newfstatat && *(const char *)args[1];
    if (by_path || number == SYS_stat)
        return is_input_path((const char *)args[by_path]) ? OPEN_INPUT : OPEN_NONE;
    const struct open *open = NULL;
    if (call->descriptor || number == SYS_newfstatat || number == SYS_mmap)
        open = open_of(current, args[number == SYS_mmap ? 4 : 0]);
    return open ? open->kind : OPEN_NONE;
}

static long modelled_call(long number, const long *args)
{
    const struct syscall *call = syscall_find(number);
    if (!call)
        request(OP_stop, STOP_UNMODELLED, 0, "makes the system call ", syscall_name(number),
                ", which is not modelled");
    enum open_kind kind = kind_used_by(number, call, args);
    if (kind == OPEN_INPUT)
        request(OP_input, 0);
    if (call->in.address)
        guest_reads((void *)args[call->in.address - 1], (size_t)args[call->in.size - 1]);
    /* Nothing in the program can see its own output, or the signals that the C library keeps. */
    bool local = call->local || (number == SYS_rt_sigaction && (args[0] | 1) == __SIGRTMIN + 1) ||
                 (kind == OPEN_CONSOLE && number == SYS_write);
    if (call->cancels || (local && call->ready))
        guest_test_cancel();
    enum op op = local ? OP_local_system : call->ready ? OP_waiting_system : OP_system;
    long result =
        guest_cancellable(request(op, KEY_SYSTEM, number, args, deadline_of(number, args)));
    if (call->out.address && result > 0)
        guest_writes((void *)args[call->out.address - 1], (size_t)result);
    return result;
}

/* A blocking write, or a receive with MSG_WAITALL, goes on until it is complete. */
static long transfer_all(long number, const long *args)
{
    long rest[6], done = 0, result;
    memcpy(rest, args, sizeof rest);
    while ((result = modelled_call(number, rest)) > 0 && (done += result) < args[2] &&
           !(number != SYS_write && args[3] & MSG_DONTWAIT)) {
        const struct open *open = open_of(current, args[0]);
        if (!open || open->datagrams || open->flags & O_NONBLOCK || open->kind == OPEN_COUNTER)
            break;
        rest[1] += result;
        rest[2] -= result;
    }
    if (result == -EPIPE && !(number == SYS_sendto && args[3] & MSG_NOSIGNAL))
        raise_signal(SIGPIPE);
    return done ? done : result;
}

/* Gathers the parts into one buffer, or scatters one among them, around the simple call. */
static long transfer_parts(long number, const long *args, const struct iovec *parts, size_t count)
{
    bool writing = number == SYS_write || number == SYS_sendto || number == SYS_pwrite64;
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += parts[i].iov_len;
    char *buffer = malloc(size), *at = buffer;
    if (!buffer)
        return -ENOMEM;
    for (size_t i = 0; writing && i < count; i++)
        at = mempcpy(at, parts[i].iov_base, parts[i].iov_len);
    long result = guest_syscall(
        number, (long[]){args[0], (long)buffer, (long)size, args[3], args[4], args[5]});
    for (size_t i = 0; !writing && at < buffer + result; at += size, i++) {
        size = LESSER(parts[i].iov_len, (size_t)(buffer + result - at));
        memcpy(parts[i].iov_base, at, size);
    }
    free(buffer);
    return result;
}

static long transfer_message(long number, const long *args)
{
    struct msghdr *message = (struct msghdr *)args[1];
    bool sending = number == SYS_sendmsg;
    if (sending && message->msg_controllen)
        guest_unmodelled("sends ancillary data with ", "sendmsg");
    long name_size = sending ? (long)message->msg_namelen : (long)&message->msg_namelen;
    if (!sending) {
        message->msg_controllen = 0;
        message->msg_flags = 0;
    }
    return transfer_parts(sending ? SYS_sendto : SYS_recvfrom,
                          (long[]){args[0], 0, 0, args[2], (long)message->msg_name, name_size},
                          message->msg_iov, message->msg_iovlen);
}

static long futex(const long *args)
{
    const struct timespec *time = (const struct timespec *)args[3];
    int command = (int)args[1] & FUTEX_CMD_MASK;
    bool masked = command == FUTEX_WAIT_BITSET || command == FUTEX_WAKE_BITSET;
    if (masked && (uint32_t)args[5] != FUTEX_BITSET_MATCH_ANY)
        command = -1;
    if (command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET)
        return request(OP_futex_wake, args[0], GREATER((int)args[2], 1));
    if (command == FUTEX_UNLOCK_PI)
        return -EPERM; /* how the C library asks whether priority inheritance exists */
    if (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET)
        guest_unmodelled("uses a futex operation that is not modelled", "");
    long deadline = !time    ? FOREVER
                    : masked ? deadline_at(time)
                             : deadline_after(nanoseconds(time));
    long result = request(OP_futex_enter, args[0], args[2]);
    return result ? result : request(OP_await, args[0], deadline, true);
}

static long sleep_for(const struct timespec *time, bool until)
{
    if (time->tv_nsec < 0 || time->tv_nsec > 999999999)
        return -EINVAL;
    long span = nanoseconds(time);
    if (control->settings.patient)
        return guest_cancellable(
            request(OP_doze, KEY_CLOCK, until ? deadline_at(time) : deadline_after(span)));
    return guest_cancellable(request(OP_sleep, KEY_CLOCK, until ? 0 : span, until ? span : 0));
}

static long clone_call(uint64_t flags, uintptr_t tls, int *parent_id, int *child_id)
{
    if (flags & CLONE_THREAD)
        return guest_clone_thread(tls, parent_id);
    if (flags & ~(uint64_t)(CSIGNAL | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID))
        guest_unmodelled("starts another program, which is not modelled", "");
    long pid = request(OP_fork, KEY_THREADS);
    if (pid != 0)
        return pid;
    if (flags & CLONE_CHILD_SETTID)
        *child_id = FIRST_PID + current->id;
    /* The child's C library forgets the other threads. */
    for (unsigned slot = 1; slot < MAX_THREADS; slot++)
        if (private_data->slots[slot].handle)
            private_data->slots[slot].handle = 0;
    return 0;
}

static long wait_for_child(int pid, int *status, int options, struct rusage *usage)
{
    if (pid > 0 && (pid <= FIRST_PID || pid >= FIRST_PID + MAX_THREADS))
        return -ECHILD;
    long key = pid > 0 ? KEY_LIFE + 4 * (pid - FIRST_PID) : KEY_EXITS;
    long result = guest_cancellable(request(OP_reap, key, pid, options));
    if (result > 0 && status)
        *status = (int)(result >> 32);
    if (result > 0 && usage)
        *usage = (struct rusage){0};
    return (int)result;
}

long guest_syscall(long number, const long *args)
{
    const struct clone_args *clone = (const struct clone_args *)args[0];
    switch (number) {
    case SYS_write:
    case SYS_sendto:
        return transfer_all(number, args);
    case SYS_recvfrom:
        return (args[3] & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL ? transfer_all(number, args)
                                                                   : modelled_call(number, args);
    case SYS_readv:
    case SYS_writev:
        return transfer_parts(number == SYS_readv ? SYS_read : SYS_write, args,
                              (const struct iovec *)args[1], (unsigned)args[2]);
    case SYS_preadv:
    case SYS_pwritev:
        return transfer_parts(number == SYS_preadv ? SYS_pread64 : SYS_pwrite64, args,
                              (const struct iovec *)args[1], (unsigned)args[2]);
    case SYS_sendmsg:
    case SYS_recvmsg:
        return transfer_message(number, args);
    case SYS_munmap:
    case SYS_mremap:
    case SYS_mprotect:
    case SYS_madvise:
        return request(OP_remap, args[0], args[1], number, args);
    case SYS_futex:
        return futex(args);
    case SYS_sched_yield:
        return request(OP_yield, 0);
    case SYS_pause:
        for (;;)
            sleep_for(&(struct timespec){0}, false);
    case SYS_nanosleep:
        return sleep_for((const struct timespec *)args[0], false);
    case SYS_clock_nanosleep:
        return sleep_for((const struct timespec *)args[2], args[1] & TIMER_ABSTIME);
    case SYS_clock_gettime:
        return clock_gettime((clockid_t)args[0], (struct timespec *)args[1]);
    case SYS_fork:
        return clone_call(0, 0, NULL, NULL);
    case SYS_clone:
        return clone_call((uint64_t)args[0], (uintptr_t)args[4], (int *)args[2], (int *)args[3]);
    case SYS_clone3:
        return clone_call(clone->flags, clone->tls, (int *)clone->parent_tid,
                          (int *)clone->child_tid);
    case SYS_exit:
        guest_thread_end();
    case SYS_exit_group:
        return exit_with((args[0] & 0xff) << 8);
    case SYS_wait4:
        return wait_for_child((int)args[0], (int *)args[1], (int)args[2], (struct rusage *)args[3]);
    case SYS_kill:
        return send_signal((int)args[0], (int)args[1]);
    case SYS_tgkill:
        if (!(int)args[2] || (int)args[1] == FIRST_PID + current->id)
            return raise_signal((int)args[2]);
        guest_unmodelled("sends a signal to another thread, which is not modelled", "");
    default:
        return modelled_call(number, args);
    }
}
