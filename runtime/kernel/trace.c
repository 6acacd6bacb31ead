#include "kernel/trace.h"

#include "base/random.h"
#include "kernel/failure.h"
#include "kernel/heap.h"
#include "kernel/operation.h"
#include "kernel/quick.h"
#include "os/syscalls.h"
#include "search/sharing.h"
#include "state/overlay.h"
#include "state/regions.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unwind.h>

extern HIDDEN char __ehdr_start[], _end[];

bool tracing;
uintptr_t trace_culprit_block;

static struct {
    uint64_t *pcs;
    unsigned count, max;
    bool running;
    struct event *located; /* whose object is looked for among the frames */
    void *escape[5];
} unwinding;

static struct event *latest; /* the request being performed, if it is in the story */
static struct event *unread; /* an access whose value is yet to be noted */
static struct event allocated, freed;

/* Where recent blocks were allocated. */
enum { ORIGINS = 1 << 14, ORIGIN_FRAMES = 10 };
static struct origin {
    uintptr_t block;
    uint64_t frames[ORIGIN_FRAMES];
} * origins;

/* How many of each are passed over. */
static struct {
    uint64_t events, allocations;
} untold;
static uint64_t allocations;

void trace_only_count(void)
{
    untold.events = untold.allocations = UINT64_MAX;
}

void trace_only_the_end(void)
{
    untold.events = control->event_count - LESSER(control->event_count, MAX_EVENTS);
    untold.allocations = allocations - LESSER(allocations, ORIGINS / 4);
    control->event_count = control->output_size = allocations = 0;
    allocated.role = freed.role = EVENT_DONE;
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    (void)data;
    int interrupted = 0;
    uintptr_t pc = _Unwind_GetIPInfo(context, &interrupted);
    /* The driver looks up the byte before a return address. */
    if (pc && (pc < (uintptr_t)__ehdr_start || pc >= (uintptr_t)_end))
        unwinding.pcs[unwinding.count++] = pc + (interrupted != 0);
    return unwinding.count < unwinding.max ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* The unwinder gives each frame the top of the one that it called, which is its own bottom. */
static _Unwind_Reason_Code locate_object(struct _Unwind_Context *context, void *data)
{
    (void)data;
    struct event *event = unwinding.located;
    uintptr_t bottom = _Unwind_GetCFA(context);
    if (event->frame_pc && bottom > event->object) {
        event->frame_top = bottom;
        return _URC_END_OF_STACK;
    }
    if (stack_at(bottom) != NO_STACK && bottom <= event->object) {
        event->frame_pc = _Unwind_GetIP(context);
        event->frame_bottom = bottom;
    }
    return _URC_NO_REASON;
}

static void unwind(void)
{
    _Unwind_Backtrace(unwinding.located ? locate_object : add_frame, NULL);
}

static void walk(struct saved_registers *guest)
{
    unwinding.running = true;
    if (__builtin_setjmp(unwinding.escape) == 0) {
        if (guest)
            context_call_as(guest, unwind);
        else
            unwind();
    }
    unwinding.running = false;
}

unsigned trace_stack(struct saved_registers *guest, uint64_t *pcs, unsigned max)
{
    unwinding = (__typeof__(unwinding)){pcs, 0, max};
    walk(guest);
    memset(pcs + unwinding.count, 0, (max - unwinding.count) * sizeof *pcs);
    return unwinding.count;
}

void trace_recover(void)
{
    if (unwinding.running)
        __builtin_longjmp(unwinding.escape, 1);
}

void trace_init(void)
{
    /* The unwinder sets itself up on first use, which must not be a change of state. */
    uint64_t pc;
    trace_stack(guest_registers, &pc, 1);
}

static struct origin *origin_of(uintptr_t block)
{
    if (!origins)
        origins = host_alloc(ORIGINS * sizeof *origins);
    return &origins[mix64(block) % ORIGINS];
}

static void name_block(struct event *event, uintptr_t block)
{
    event->block = block;
    if (origin_of(block)->block == block)
        memcpy(event->origin, origin_of(block)->frames, sizeof origins->frames);
}

static void name_object(struct event *event)
{
    uintptr_t object = event->object;
    char *name = event->object_name;
    size_t room = sizeof event->object_name;
    struct heap_block block;
    if (heap_find(object, &block))
        name_block(event, block.start);
    else if (stack_at(object) != NO_STACK)
        snprintf(name, room, "a local of thread %u", stack_at(object));
    else if (object - STACK_ZONE < MAX_THREADS * STACK_SLOT_BYTES)
        snprintf(name, room, "a thread-local of thread %lu",
                 (object - STACK_ZONE) / STACK_SLOT_BYTES);
    else if (is_shared_address(object))
        snprintf(name, room, "shared memory+%lu", object % FILE_BYTES);
}

static void start_event(struct event *event, const struct thread *thread, uintptr_t object,
                        struct saved_registers *registers)
{
    *event = (struct event){EVENT_DONE, thread->id, thread->process, NO_THREAD};
    event->object = object < PAGE_BYTES ? 0 : object;
    name_object(event);
    unsigned stack = stack_at(event->object);
    if (stack != NO_STACK && (stack == thread->home || model->threads[stack].sp)) {
        unwinding.located = event;
        walk(stack == thread->home ? registers : model->threads[stack].sp);
    }
    trace_stack(registers, event->frames, MAX_FRAMES);
}

void trace_here(struct event *event, uintptr_t object)
{
    start_event(event, current, object, interrupting_guest ? NULL : guest_registers);
}

/* An access happens after its request, so its value is known by the time of the next. */
static void note_value(void)
{
    struct event *event = unread;
    unread = NULL;
    if (!event || event->process != current->process || !memory_contains(event->object))
        return;
    int64_t value = 0;
    memcpy(&value, (void *)event->object, event->size);
    unsigned unused_bits = 64 - 8 * (unsigned)event->size;
    value = (int64_t)((uint64_t)value << unused_bits) >> unused_bits;
    bool pointer = value > UINT32_MAX;
    snprintf(event->detail, sizeof event->detail, pointer ? "= %#lx" : "= %ld", value);
}

void trace_request(const struct request *request)
{
    const struct operation *op = operations[request->op];
    note_value();
    latest = NULL;
    if (!op->verb || (op->role == ROLE_PLAIN &&
                      !sharing_is_shared(key_of(current, request->object), request_size(request))))
        return;
    /* Setting up is no part of a story about threads. */
    if (!model->ever_concurrent &&
        (op->memory || request->op == OP_read_clock || request->op == OP_remap))
        return;
    if (control->event_count++ < untold.events)
        return;
    latest = &control->events[(control->event_count - 1) % MAX_EVENTS];
    trace_here(latest, request->object);
    latest->size = request_size(request);
    snprintf(latest->verb, sizeof latest->verb, "%s", op->verb);
    if (op->sized && latest->size && latest->size <= sizeof(uint64_t) && request->op != OP_free)
        unread = latest;
}

void trace_verb(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (tracing && latest)
        vsnprintf(latest->verb, sizeof latest->verb, format, args);
    va_end(args);
}

void trace_detail(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (tracing && latest) {
        vsnprintf(latest->detail, sizeof latest->detail, format, args);
        unread = NULL;
    }
    va_end(args);
}

void trace_block(uintptr_t block, bool is_freed)
{
    if (!is_freed && (++allocations < ORIGINS / 4 || allocations > untold.allocations ||
                      block == trace_culprit_block)) {
        origin_of(block)->block = block;
        trace_stack(guest_registers, origin_of(block)->frames, ORIGIN_FRAMES);
    }
    if (block != trace_culprit_block)
        return;
    struct event *event = is_freed ? &freed : &allocated;
    freed.role = EVENT_DONE;
    trace_here(event, block);
    event->role = EVENT_RELATED;
    snprintf(event->verb, sizeof event->verb, is_freed ? "freed" : "allocated");
}

void trace_output(const void *text, size_t size)
{
    if (!tracing && control->mode != MODE_SESSION)
        return;
    size_t kept = LESSER(size, MAX_OUTPUT), at = (control->output_size + size - kept) % MAX_OUTPUT;
    size_t first = LESSER(kept, MAX_OUTPUT - at);
    const char *start = (const char *)text + size - kept;
    memcpy(control->output + at, start, first);
    memcpy(control->output, start + first, kept - first);
    control->output_size += size;
}

void trace_gap(const char *text)
{
    for (uint32_t i = 0; i < LESSER(control->gap_count, MAX_GAPS); i++)
        if (strcmp(control->gaps[i].detail, text) == 0)
            return;
    uint32_t index = control->gap_count < MAX_GAPS ? control->gap_count++ : MAX_GAPS;
    if (index >= MAX_GAPS)
        return;
    struct event *gap = &control->gaps[index];
    if (machine_stepping)
        trace_here(gap, 0);
    snprintf(gap->detail, sizeof gap->detail, "%s", text);
}

void trace_doubt(const char *text)
{
    if (control->mode == MODE_EXPLORE && control->instrumented)
        trace_gap(text);
}

static struct event *add_ending(void)
{
    uint32_t last = COUNT(control->ending) - 1;
    return &control->ending[control->ending_count < last ? control->ending_count++ : last];
}

static void describe_paused(const struct thread *thread, enum event_role role)
{
    const struct request *request = &thread->request;
    const struct operation *op = operations[request->op];
    if (thread->process)
        process_enter(thread->process);
    for (unsigned i = 0; i < thread->held_count; i++) {
        struct event *held = add_ending();
        start_event(held, thread, thread->held[i] & ~HELD_SHARED, thread->sp);
        held->role = EVENT_HOLDING;
    }
    /* A thread that waits for a condition needs its mutex only once it is woken. */
    bool unwoken = request->op == OP_cond_relock && !thread->woken;
    latest = add_ending();
    start_event(latest, thread, unwoken ? (uintptr_t)request->a : request->object, thread->sp);
    latest->role = role;
    latest->size = request_size(request);
    snprintf(latest->verb, sizeof latest->verb, "%s",
             unwoken       ? "waits for a signal on"
             : op->waiting ? op->waiting
                           : "is running");
    if (op->blocker && !unwoken && !machine_offer(thread->id).real)
        latest->other = op->blocker(thread, request);
    if (request->op == OP_lock && latest->other == NO_THREAD && !machine_offer(thread->id).real)
        snprintf(latest->detail, sizeof latest->detail, "(its owner is gone)");
    if (request->op == OP_system || request->op == OP_waiting_system)
        snprintf(latest->verb, sizeof latest->verb, "waits in %s", syscall_name(request->a));
    if (thread->process)
        overlay_leave(thread->process);
}

void trace_threads(void)
{
    EACH_THREAD (t)
        if (t->state == THREAD_LIVE && t->sp)
            describe_paused(t, EVENT_WAITING);
}

void trace_ending(void)
{
    note_value();
    control->ending_count = 0;
    if (failure.kind == FAILURE_RACE) {
        describe_paused(&model->threads[failure.thread], EVENT_FAILING);
        describe_paused(&model->threads[failure_partner], EVENT_FAILING);
    } else if (failure.kind != FAILURE_NONE && failure_is_paused) {
        trace_threads();
    } else if (failure.kind != FAILURE_NONE) {
        struct event *event = add_ending();
        *event = (struct event){EVENT_FAILING, failure.thread,
                                model->threads[failure.thread].process, NO_THREAD};
        failure_stack(event->frames, MAX_FRAMES);
        if (failure.kind == FAILURE_MEMORY && allocated.role == EVENT_RELATED)
            *add_ending() = allocated;
        if (failure.kind == FAILURE_MEMORY && freed.role == EVENT_RELATED)
            *add_ending() = freed;
    }
}
