#include "os/syscalls.h"

#include "kernel/trace.h"

#include <string.h>

enum { MAX_NUMBER = 512, ARGUMENTS = 6 };

extern HIDDEN const struct syscall __start_syscalls[], __stop_syscalls[];

static const struct syscall *by_number[MAX_NUMBER];

void syscalls_init(void)
{
    for (const struct syscall *call = __start_syscalls; call < __stop_syscalls; call++)
        by_number[call->number] = call;
}

const struct syscall *syscall_find(long number)
{
    return number >= 0 && number < MAX_NUMBER ? by_number[number] : NULL;
}

const char *syscall_name(long number)
{
    static const char *const names[MAX_NUMBER] = {
#include "syscall_names.inc"
    };
    return number >= 0 && number < MAX_NUMBER && names[number] ? names[number] : "(unknown)";
}

long syscall_succeed(const long *args)
{
    (void)args;
    return 0;
}

/* The kernel cannot write to a protected page, so it writes here. */
long syscall_pass(long number, const long *args, unsigned index, size_t size)
{
    static char buffer[PAGE_BYTES];
    long own[ARGUMENTS];
    memcpy(own, args, sizeof own);
    own[index] = (long)memset(buffer, 0, size);
    long result = sys(number, own[0], own[1], own[2], own[3], own[4], own[5]);
    if (result >= 0)
        memcpy((void *)args[index], buffer, size);
    return result;
}

static bool is_ready(const struct thread *thread, const struct request *request)
{
    const struct syscall *call = by_number[request->a];
    long args[ARGUMENTS];
    for (uintptr_t i = 0, at = (uintptr_t)request->b; call->ready && i < ARGUMENTS; i++, at += 8)
        args[i] = (long)(thread_peek(thread, at) | (uint64_t)thread_peek(thread, at + 4) << 32);
    return !call->ready || call->ready(thread, args);
}

/* a: the call's number; b: its arguments; c: a deadline, or NO_WAIT. */
static struct offer offer_call(const struct thread *thread, const struct request *request)
{
    return offer_wait(request->c == NO_WAIT || is_ready(thread, request), request->c);
}

static long call(const struct request *request, unsigned variant)
{
    (void)variant;
    const struct syscall *called = by_number[request->a];
    const long *args = (const long *)request->b;
    /* A tick stops only the program's own code, which may be a small part of a loop of calls. */
    if (control->stop && control->mode != MODE_FUZZ)
        machine_stop(ABANDONED);
    if (called->descriptor && !open_of(current, args[0]))
        return -EBADF;
    if (request->c > FOREVER && !is_ready(current, request))
        clock_time_out(request->c);
    long result = called->run(args);
    trace_verb("calls %s", syscall_name(request->a));
    if (tracing && called->descriptor)
        trace_detail("on descriptor %d, which returns %ld", (int)args[0], result);
    return result;
}

/* All calls that others can notice count as using one object. */
const struct operation op_system = {
    "calls",          "waits in a system call", ROLE_SYNC, .writes = true,
    .observes = true, .offer = offer_call,      call};
const struct operation op_waiting_system = {
    "calls",          "waits in a system call", ROLE_SYNC,           .writes = true,
    .observes = true, .cancellable = true,      .offer = offer_call, call};
const struct operation op_local_system = {.perform = call};
