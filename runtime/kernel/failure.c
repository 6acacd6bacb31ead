#include "kernel/failure.h"

#include "kernel/operation.h"
#include "kernel/quick.h"
#include "kernel/trace.h"
#include "state/overlay.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct failure failure;
unsigned failure_partner;
bool failure_is_paused;
static uint64_t frames[MAX_FRAMES];

/* `guest` is NULL in a signal handler. */
static void record(enum failure_kind kind, unsigned thread, struct saved_registers *guest)
{
    failure.kind = kind;
    failure.thread = thread;
    failure_is_paused = !machine_stepping;
    trace_stack(guest, frames, MAX_FRAMES);
    failure.pc = frames[0];
    if (control->debugged && guest)
        context_break_as(guest);
    else if (control->debugged)
        __asm__ volatile("int3");
}

void machine_fail(enum failure_kind kind, const char *format, ...)
{
    bool from_guest = in_guest || interrupting_guest;
    va_list args;
    va_start(args, format);
    in_guest = false;
    vsnprintf(failure.message, sizeof failure.message, format, args);
    va_end(args);
    record(kind, current->id, from_guest ? NULL : guest_registers);
    machine_stop(FAILED);
}

enum status failure_of_paused(enum failure_kind kind, unsigned thread, const char *message)
{
    const struct thread *t = &model->threads[thread];
    snprintf(failure.message, sizeof failure.message, "%s", message);
    if (t->process)
        process_enter(t->process);
    record(kind, thread, t->sp);
    if (t->process)
        overlay_leave(t->process);
    return FAILED;
}

enum status machine_deadlock(void)
{
    /* A thread that waits for another to end is seldom the one at fault. */
    const struct thread *blamed = NULL;
    EACH_THREAD (t)
        if (t->state == THREAD_LIVE && !machine_offer(t->id).real &&
            (!blamed || blamed->request.op == OP_join || blamed->request.op == OP_reap))
            blamed = t;
    return failure_of_paused(FAILURE_DEADLOCK, blamed ? blamed->id : 0, "waits for ever");
}

enum status machine_hang(unsigned thread, const char *message)
{
    return failure_of_paused(FAILURE_HANG, thread, message);
}

unsigned failure_stack(uint64_t *pcs, unsigned max)
{
    unsigned count = 0;
    for (; count < LESSER(max, MAX_FRAMES) && frames[count]; count++)
        pcs[count] = frames[count];
    return count;
}

void failure_publish(void)
{
    if (atomic_exchange(&control->failure_claimed, true))
        return;
    memcpy(control->moves, path.moves, path.count * sizeof *path.moves);
    control->move_count = path.count;
    control->failure = failure;
}

void machine_unmodelled(const char *format, ...)
{
    char text[sizeof control->gaps->detail];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    trace_gap(text);
    machine_stop(ABANDONED);
}

/* object: enum stop; a: the kind of failure; b, c, d: the parts of a message. */
static long stop(const struct request *request, unsigned variant)
{
    (void)variant;
    const char *before = (const char *)request->b, *text = (const char *)request->c;
    const char *after = request->d ? (const char *)request->d : "";
    switch (request->object) {
    case STOP_FAIL:
        machine_fail((enum failure_kind)request->a, "%s%s%s", before, text ? text : "", after);
    case STOP_UNMODELLED:
        machine_unmodelled("%s%s%s", before, text ? text : "", after);
    case STOP_DOUBT:
        trace_doubt(before);
        return 0;
    default:
        machine_stop(request->object == STOP_FINISH ? FINISHED : ABANDONED);
    }
}

const struct operation op_stop = {.waiting = "is about to stop", .perform = stop};
