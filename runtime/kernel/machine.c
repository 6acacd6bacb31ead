#include "kernel/heap.h"
#include "kernel/offers.h"
#include "kernel/quick.h"
#include "kernel/trace.h"
#include "os/input.h"
#include "state/overlay.h"
#include "state/regions.h"

#include <asm/hwcap2.h>
#include <asm/prctl.h>
#include <errno.h>
#include <sys/auxv.h>

enum {
    /* A step ends after this many events, or this many calls that synchronise with nobody, so
     * that a thread which loops for ever is seen to. */
    STEP_EVENTS = 1 << 16,
    STEP_CALLS = 1 << 8,
    SOLO_EVENTS = 1 << 22,
};

struct thread *current;
struct path path;
struct footprint footprint;
uint64_t events_run;
bool machine_tidies, machine_watches, machine_stepping;
uint32_t quick_accesses;

static struct {
    enum grain grain;
    enum status status;
    uint32_t variant, events, limit, calls;
    uint64_t interrupters;
    bool learning;
    bool plain; /* it has done nothing but plain accesses, starting with a contended one */
} step;

static uint64_t steps_begun;
static uintptr_t loaded_tls;
static bool can_write_tls;
bool machine_alone(void)
{
    return model->others == 0;
}

uint32_t thread_peek(const struct thread *thread, uintptr_t address)
{
    if (LIKELY(thread->process == 0))
        return *(const uint32_t *)address;
    return (uint32_t)(overlay_read(thread->process, address & ~7UL) >> address % 8 * 8);
}

static void load_tls(uintptr_t tls)
{
    if (tls == loaded_tls)
        return;
    loaded_tls = tls;
    if (can_write_tls)
        __asm__ volatile("wrfsbase %0" : : "r"(tls) : "memory");
    else
        sys(SYS_arch_prctl, ARCH_SET_FS, tls);
}

void machine_init(void)
{
    can_write_tls = getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE;
    path.moves = host_alloc(MAX_MOVES * sizeof *path.moves);
    sys(SYS_arch_prctl, ARCH_GET_FS, &loaded_tls);
    context_save_float_modes(guest_registers);
    current = &model->threads[0];
    *current = (struct thread){guest_registers, loaded_tls, THREAD_LIVE, .request = {OP_start}};
    model->thread_limit = 1;
    model->processes[0].state = PROCESS_LIVE;
}

static void touch(uintptr_t object, unsigned how)
{
    if (step.learning && !machine_alone())
        footprint.rivals |= sharing_learn(current, object, 4, how).rivals;
}

void machine_touch(uintptr_t object)
{
    touch(object, TOUCH_WRITE | TOUCH_SYNC | TOUCH_OBSERVE);
}

void machine_touch_lightly(uintptr_t object)
{
    touch(object, TOUCH_SYNC);
}

static void add_to_footprint(const struct request *request, struct sharing sharing)
{
    const struct operation *op = operations[request->op];
    footprint.rivals |= sharing.rivals;
    if (!sharing.contended || !op->memory || footprint.count == MAX_ACCESSES)
        return;
    struct access access = {
        key_of(current, request->object), request_size(request), step.events, op->writes,
        op->role == ROLE_PLAIN,           request->op == OP_free};
    enum { RECENT = 4 };
    for (uint32_t i = footprint.count; i-- > 0 && footprint.count - i <= RECENT;) {
        const struct access *old = &footprint.accesses[i];
        if (old->key == access.key && old->size >= access.size && old->writes >= access.writes &&
            old->plain && !access.frees)
            return;
    }
    footprint.accesses[footprint.count++] = access;
}

/* Whether threads may switch before the request. If not, it joins the footprint. */
static bool may_switch(const struct request *request)
{
    const struct operation *op = operations[request->op];
    if (machine_alone())
        return step.grain != GRAIN_EXACT && request->op == OP_create;
    struct sharing sharing = step.learning ? sharing_of(current, request) : (struct sharing){0};
    /* Others may notice what the thread did before it ends a run that is not to be reported. */
    bool switches =
        op->role == ROLE_FINAL ||
        (step.interrupters && op->role != ROLE_LOCAL && (op->writes || op->role != ROLE_PLAIN)) ||
        (request->op == OP_stop && (request->object != STOP_FAIL || control->keep_going));
    switch (step.grain) {
    case GRAIN_EXACT:
        return false;
    case GRAIN_EVERY:
        return op->role != ROLE_LOCAL || op->yields || switches;
    case GRAIN_SYNC:
        return op->role == ROLE_SYNC || op->yields || switches;
    case GRAIN_ACCESSES:
        return sharing.contended || op->yields || switches;
    case GRAIN_REDUCED:
        break;
    }
    bool joins = step.plain && op->role == ROLE_PLAIN && footprint.count < MAX_ACCESSES;
    if (switches || (sharing.contended && !joins))
        return true;
    add_to_footprint(request, sharing);
    return false;
}

static bool must_pause(const struct request *request)
{
    const struct operation *op = operations[request->op];
    /* First, so that a request that blocks is learned too. */
    bool pauses = may_switch(request);
    footprint.yielded = op->yields;
    if (op->offer) {
        struct offer offer = offer_for(current, request);
        pauses |= offer.count != 1 || offer.real != 1 || offer.times_out;
    }
    if (op->role > ROLE_PLAIN || op->yields)
        step.calls++;
    bool tired = step.grain != GRAIN_EXACT && step.calls > STEP_CALLS;
    if (step.events >= step.limit || tired) {
        footprint.yielded = true;
        return true;
    }
    if (request->op == OP_input && !input_is_set() && step.events)
        step.status = WANTS_INPUT;
    return pauses || request->op == OP_fork || request->op == OP_spin || step.status != RUNNING;
}

static long perform(const struct request *request, unsigned variant)
{
    const struct operation *op = operations[request->op];
    step.events++;
    if (op->role > ROLE_PLAIN)
        step.plain = false;
    footprint.watched |= request->op == OP_spin || (op->sized && op->role == ROLE_SYNC);
    footprint.tried |= op->observes;
    if (is_cancelled(current, op)) {
        current->cancel_disabled = true;
        current->waiting_on = 0;
        current->woken = false;
        return -ECANCELED;
    }
    if (op->memory && request->op != OP_free)
        heap_check(request->object, request_size(request), op->writes);
    if (op->memory && !is_heap_address(request->object) && !machine_alone())
        stack_check(request->object);
    if (tracing)
        trace_request(request);
    return op->perform ? op->perform(request, variant) : 0;
}

/* The hooks count accesses themselves while there is nothing to learn from them. */
static void enter_guest(void)
{
    bool watched = !machine_alone() && (step.learning || step.grain == GRAIN_EVERY);
    quick_accesses = watched || (tracing && model->ever_concurrent) ? 0 : step.limit - step.events;
    step.events += quick_accesses;
    in_guest = true;
}

static void leave_guest(void)
{
    in_guest = false;
    step.events -= quick_accesses;
    quick_accesses = 0;
}

uint64_t machine_progress(void)
{
    return (steps_begun << 32) + step.events - quick_accesses;
}

void machine_stop(enum status status)
{
    leave_guest();
    interrupting_guest = false;
    step.status = status;
    context_leave();
}

long machine_request(long op, long object, long a, long b, long c, long d)
{
    leave_guest();
    struct request request = {(uint64_t)op, (uintptr_t)object, a, b, c, d};
    if (op == OP_free)
        request.a = (long)heap_block_size(request.object);
    if (must_pause(&request)) {
        context_save_float_modes(guest_registers);
        current->sp = guest_registers;
        current->request = request;
        context_leave();
    }
    long result = perform(&request, 0);
    enter_guest();
    return result;
}

static void begin_step(void)
{
    struct request request = current->request;
    const struct operation *op = operations[request.op];
    guest_registers = current->sp;
    if (request.op == OP_input && !input_is_set())
        machine_stop(WANTS_INPUT);
    if (step.learning && !machine_alone()) {
        struct sharing sharing = sharing_of(current, &request);
        add_to_footprint(&request, sharing);
        step.plain = sharing.contended && op->role == ROLE_PLAIN && !control->settings.allow_races;
    }
    if (step.learning && (!machine_alone() || request.op == OP_create))
        footprint.rivals |= step.interrupters = interrupters_of(current);
    footprint.watched = footprint.tried = false;
    current->request = (struct request){0};
    context_load_float_modes(guest_registers);
    long result = perform(&request, step.variant);
    enter_guest();
    context_resume(guest_registers, result);
}

enum status machine_step(struct move move, enum grain grain)
{
    if (path.count == MAX_MOVES)
        return OUT_OF_STEPS;
    current = &model->threads[move.thread];
    unsigned process = current->process, stack = current->home;
    uintptr_t old_sp = (uintptr_t)current->sp;
    bool forked = model->children || current->request.op == OP_fork;
    if (forked)
        process_enter(process);
    stack_touch(stack);
    load_tls(current->tls);

    step = (__typeof__(step)){grain, RUNNING, move.variant};
    step.limit = move.events ? move.events : machine_alone() ? SOLO_EVENTS : STEP_EVENTS;
    step.learning = grain == GRAIN_REDUCED || grain == GRAIN_ACCESSES || machine_watches;
    footprint.rivals = footprint.count = 0;
    steps_begun++;
    machine_stepping = true;
    context_run(begin_step);
    machine_stepping = false;

    move.events = step.events;
    events_run += step.events;
    step.events = 0;
    /* A thread that stops a run was not paused, and must be let past its last event. */
    if (step.status == FAILED)
        move.events++;
    if (move.events)
        path.moves[path.count++] = move;
    if (machine_tidies && step.status == RUNNING)
        stack_tidy(stack, old_sp, (uintptr_t)current->sp);
    if (forked)
        overlay_leave(process);
    return step.status;
}

enum status machine_run_alone(void)
{
    enum { LONG_ENOUGH = 256 };
    enum status status = RUNNING;
    for (unsigned i = 0; status == RUNNING && i < LONG_ENOUGH && !control->stop; i++) {
        struct offer offer = machine_offer(0);
        uint64_t op = model->threads[0].request.op;
        if (offer.count != 1 || offer.real != 1 || op == OP_create || op == OP_fork)
            break;
        status = machine_step((struct move){0}, GRAIN_REDUCED);
    }
    /* From here on, each step wipes what it leaves on the stack. */
    uintptr_t sp = (uintptr_t)model->threads[0].sp;
    enum { STARTUP_DEPTH = 1 << 17 };
    if (status == RUNNING && stack_at(sp - STARTUP_DEPTH) == 0 && stack_at(sp) == 0)
        memory_zero((void *)(sp - STARTUP_DEPTH), STARTUP_DEPTH);
    return status;
}
