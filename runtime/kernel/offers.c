#include "kernel/offers.h"

#define AS_POINTER(name) &op_##name,
const struct operation *const operations[OP_COUNT] = {OPERATIONS(AS_POINTER)};

struct offer offer_for(const struct thread *thread, const struct request *request)
{
    const struct operation *op = operations[request->op];
    if (!op->offer || is_cancelled(thread, op))
        return READY;
    struct offer offer = op->offer(thread, request);
    if (control->settings.no_spurious)
        offer.count = offer.real;
    return offer;
}

struct offer machine_offer(unsigned thread)
{
    const struct thread *t = &model->threads[thread];
    return t->state == THREAD_LIVE ? offer_for(t, &t->request) : BLOCKED;
}

static bool holds_for_reading(const struct thread *thread, uintptr_t key)
{
    for (unsigned i = 0; i < thread->held_count; i++)
        if (key_of(thread, thread->held[i] ^ HELD_SHARED) == key)
            return true;
    return false;
}

/* Whether the thread waits for the current one, perhaps through others, with no other way out. */
static bool waits_for_current(const struct thread *thread, bool *seen)
{
    const struct request *request = &thread->request;
    const struct operation *op = operations[request->op];
    if (seen[thread->id])
        return thread == current;
    seen[thread->id] = true;
    if (!op->blocker || request->op == OP_reap || is_cancelled(thread, op) ||
        op->offer(thread, request).count)
        return false;
    int blocker = op->blocker(thread, request);
    if (blocker != NO_THREAD || request->op != OP_write_lock)
        return blocker != NO_THREAD && waits_for_current(&model->threads[blocker], seen);
    EACH_THREAD (t)
        if (holds_for_reading(t, key_of(thread, request->object)) && waits_for_current(t, seen))
            return true;
    return false;
}

unsigned machine_offers(struct offer *offers, bool *stuck)
{
    unsigned count = model->thread_limit;
    bool busy = false, timing = false;
    long earliest = INT64_MAX;
    for (unsigned i = 0; i < count; i++) {
        offers[i] = machine_offer(i);
        busy |= offers[i].real && !offers[i].times_out;
        timing |= offers[i].times_out;
        earliest = offers[i].times_out ? LESSER(earliest, offers[i].deadline) : earliest;
    }
    /* A clock that has never been read stands still, and so cannot order the deadlines. */
    for (unsigned i = 0; timing && control->settings.patient && i < count; i++)
        if (offers[i].times_out && (busy || (model->clock && offers[i].deadline > earliest)))
            offers[i] = BLOCKED;
    /* A cycle is a deadlock whatever other threads do. The last thread to move has closed it. */
    *stuck = (!busy && !timing) || (current->state == THREAD_LIVE && !offers[current->id].count &&
                                    waits_for_current(current, (bool[MAX_THREADS]){0}));
    return count;
}

static struct sharing cancellers_of(const struct thread *thread)
{
    return sharing_learn(thread, KEY_CANCEL + 4U * thread->id, 4, TOUCH_SYNC);
}

static void add_sharing(struct sharing *sharing, struct sharing more)
{
    sharing->contended |= more.contended;
    sharing->rivals |= more.rivals;
}

struct sharing sharing_of(const struct thread *thread, const struct request *request)
{
    const struct operation *op = operations[request->op];
    struct sharing sharing = {0};
    if (op->role != ROLE_LOCAL) {
        unsigned how = (op->writes ? TOUCH_WRITE : 0) | (op->role != ROLE_PLAIN ? TOUCH_SYNC : 0) |
                       (op->observes || (op->role == ROLE_PLAIN && op->writes) ? TOUCH_OBSERVE : 0);
        sharing = sharing_learn(thread, request->object, request_size(request), how);
        if (op->role == ROLE_RELEASE && !sharing.observed)
            sharing = (struct sharing){0};
    }
    if (op->cancellable)
        add_sharing(&sharing, cancellers_of(thread));
    if (request->op == OP_cond_enter) {
        struct request unlock = {OP_unlock, (uintptr_t)request->a};
        add_sharing(&sharing, sharing_of(thread, &unlock));
    }
    return sharing;
}

uint64_t interrupters_of(const struct thread *thread)
{
    struct sharing life = sharing_learn(thread, KEY_LIFE + 4U * thread->process, 4, TOUCH_SYNC);
    return life.rivals & ~thread_bit(thread->id);
}

uint64_t machine_rivals(unsigned thread)
{
    const struct thread *t = &model->threads[thread];
    if (t->state != THREAD_LIVE)
        return ~0UL;
    const struct operation *op = operations[t->request.op];
    uint64_t rivals = t->process ? interrupters_of(t) : 0;
    struct offer offer = offer_for(t, &t->request);
    if (offer.real && !offer.times_out)
        return rivals | sharing_of(t, &t->request).rivals;
    if (offer.count)
        rivals |= sharing_of(t, &t->request).rivals;
    else if (op->cancellable)
        rivals |= cancellers_of(t).rivals;
    int blocker = op->blocker ? op->blocker(t, &t->request) : NO_THREAD;
    if (blocker != NO_THREAD)
        return rivals | thread_bit((unsigned)blocker);
    return rivals | sharing_users(t->waiting_on ? t->waiting_on : key_of(t, t->request.object));
}
