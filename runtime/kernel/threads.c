/* The life of a thread, and the requests that concern nothing else. */
#include "kernel/operation.h"
#include "kernel/trace.h"
#include "search/sharing.h"
#include "state/regions.h"

#include <errno.h>

uintptr_t stack_top(unsigned stack)
{
    return stack ? STACK_ZONE + (stack + 1) * STACK_SLOT_BYTES - TLS_BYTES : main_stack.end;
}

void stack_check(uintptr_t address)
{
    unsigned stack = stack_at(address);
    if (stack == NO_STACK || stack == current->home || current->process)
        return;
    /* The first thread's stack outlives it, with the arguments and the environment. */
    uintptr_t sp = (uintptr_t)model->threads[stack].sp;
    if (sp ? stack_at(sp) == stack && address < sp : stack != 0)
        machine_fail(FAILURE_MEMORY, "uses a local of thread %u after its function has returned",
                     stack);
}

static bool is_free_slot(unsigned slot)
{
    if (model->threads[slot].state != THREAD_FREE || model->processes[slot].state != PROCESS_FREE)
        return false;
    EACH_THREAD (t)
        if (t->state != THREAD_FREE && t->home == slot)
            return false;
    return true;
}

struct thread *thread_reserve(void)
{
    unsigned slot = 1;
    while (slot < MAX_THREADS && !is_free_slot(slot))
        slot++;
    if (slot == MAX_THREADS)
        machine_unmodelled("has more than %d threads and processes at once", MAX_THREADS);
    sharing_learn_creation(current, slot);
    current->phase = (uint8_t)GREATER(current->phase, slot);
    model->thread_limit = GREATER(model->thread_limit, slot + 1);
    model->others++;
    model->ever_concurrent = true;
    control->concurrent = true;
    struct thread *thread = &model->threads[slot];
    *thread =
        (struct thread){.state = THREAD_RESERVED, (uint8_t)slot, current->process, (uint8_t)slot};
    return thread;
}

void thread_release(struct thread *thread)
{
    *thread = (struct thread){0};
    while (model->thread_limit > 1 && model->threads[model->thread_limit - 1].state == THREAD_FREE)
        model->thread_limit--;
}

/* Nothing orders what an unjoined thread did before what comes later, so the first thread is never
 * alone again. */
static void release_unjoined(struct thread *thread)
{
    machine_touch(KEY_THREADS);
    thread_release(thread);
    model->others |= UNJOINED;
    model->others--;
}

void thread_finish(struct thread *thread, bool joinable)
{
    locks_abandon(thread);
    if (thread->id == thread->process || joinable)
        *thread = (struct thread){NULL,
                                  thread->tls,
                                  THREAD_ENDED,
                                  thread->id,
                                  thread->process,
                                  thread->home,
                                  .result = thread->result};
    else
        release_unjoined(thread);
}

const struct operation op_start = {.waiting = "is about to start"};

static long create(const struct request *request, unsigned variant)
{
    (void)request, (void)variant;
    struct thread *thread = thread_reserve();
    trace_verb("creates thread %u", thread->id);
    return thread->id;
}

const struct operation op_create = {"creates",        "is about to create a thread",
                                    ROLE_SYNC,        .writes = true,
                                    .observes = true, .perform = create};

/* a: the slot; b: a struct launch. */
static long launch(const struct request *request, unsigned variant)
{
    (void)variant;
    const struct launch *how = (const struct launch *)request->b;
    struct thread *thread = &model->threads[request->a];
    struct saved_registers *registers = (struct saved_registers *)stack_top(thread->home) - 1;
    thread->stack_kilobytes = (uint32_t)(how->stack_size / 1024);
    stack_touch(thread->home);
    *registers = (struct saved_registers){.r12 = (uintptr_t)how->entry,
                                          .r13 = (uintptr_t)how->function,
                                          .r14 = (uintptr_t)how->argument,
                                          .return_address = (uintptr_t)context_thread_entry + 1};
    context_save_float_modes(registers);
    thread->sp = registers;
    thread->tls = how->handle;
    thread->detached = how->detached;
    thread->blocked_signals = current->blocked_signals;
    thread->state = THREAD_LIVE;
    return 0;
}

const struct operation op_launch = {NULL, "is creating a thread", ROLE_RELEASE, .writes = true,
                                    .perform = launch};

/* Returns only to the last thread of a process, which must call exit. */
static long thread_end(const struct request *request, unsigned variant)
{
    (void)request, (void)variant;
    bool last = true;
    EACH_THREAD (t)
        last &= t == current || t->state != THREAD_LIVE || t->process != current->process;
    if (last)
        return 0;
    thread_finish(current, !current->detached);
    machine_stop(RUNNING);
}

const struct operation op_thread_end = {"ends", "is about to end", ROLE_RELEASE, .writes = true,
                                        .perform = thread_end};

/* a: the slot; b: a deadline, or NO_WAIT. Leaves the other's result as the caller's own. */
static struct offer offer_join(const struct thread *thread, const struct request *request)
{
    (void)thread;
    bool gone = model->threads[request->a].state == THREAD_ENDED ||
                model->threads[request->a].state == THREAD_FREE;
    return offer_wait(gone || request->b == NO_WAIT, request->b);
}

static long join(const struct request *request, unsigned variant)
{
    (void)variant;
    struct thread *other = &model->threads[request->a];
    if (request->b != FOREVER)
        machine_touch(KEY_END + 4 * (uintptr_t)request->a);
    if (other->state == THREAD_FREE)
        machine_fail(FAILURE_CRASH, "joins a thread that was already joined or detached");
    if (other->state != THREAD_ENDED) {
        trace_verb("gives up joining thread %ld", request->a);
        return request->b == NO_WAIT ? -EBUSY : clock_time_out(request->b);
    }
    trace_verb("joins thread %ld", request->a);
    current->result = other->result;
    if (other->id != other->process) {
        thread_release(other);
        model->others--;
    }
    return 0;
}

static int joined(const struct thread *thread, const struct request *request)
{
    (void)thread;
    return (int)request->a;
}

const struct operation op_join = {"joins",
                                  "waits to join",
                                  ROLE_SYNC,
                                  .writes = true,
                                  .observes = true,
                                  .cancellable = true,
                                  .offer = offer_join,
                                  join,
                                  joined};

/* a: the slot. */
static long detach(const struct request *request, unsigned variant)
{
    (void)variant;
    struct thread *other = &model->threads[request->a];
    trace_verb("detaches thread %ld", request->a);
    machine_touch(KEY_END + 4 * (uintptr_t)request->a);
    if (other->state == THREAD_ENDED && other->id != other->process)
        release_unjoined(other);
    else
        other->detached = true;
    return 0;
}

const struct operation op_detach = {"detaches",     "is about to detach", ROLE_SYNC,
                                    .writes = true, .observes = true,     .perform = detach};

/* a: the slot. */
static long cancel(const struct request *request, unsigned variant)
{
    (void)variant;
    trace_verb("cancels thread %ld", request->a);
    if (model->threads[request->a].state == THREAD_LIVE)
        model->threads[request->a].cancelled = true;
    return 0;
}

const struct operation op_cancel = {"cancels", "is about to cancel", ROLE_SYNC, .writes = true,
                                    .perform = cancel};
const struct operation op_test_cancel = {.cancellable = true};
const struct operation op_yield = {.waiting = "yields", .yields = true};
const struct operation op_spin = {.waiting = "spins in an empty loop", .yields = true};

/* a: how many values there are. */
static struct offer offer_choice(const struct thread *thread, const struct request *request)
{
    (void)thread;
    return (struct offer){(uint32_t)request->a, (uint32_t)request->a};
}

static long choose(const struct request *request, unsigned variant)
{
    (void)request;
    trace_detail("%u", variant);
    return variant;
}

const struct operation op_choose = {"chooses", "is about to choose", .offer = offer_choice, choose};
