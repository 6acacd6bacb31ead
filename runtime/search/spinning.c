#include "search/spinning.h"

#include "kernel/model.h"
#include "kernel/trace.h"
#include "state/regions.h"

#include <string.h>

enum { LONGEST_LOOP = 16, NEAR_TLS = 2048 };

static bool is_own(uintptr_t address, const struct thread *thread)
{
    bool in_overlay =
        thread->process && (address - OVERLAY_ZONE) / OVERLAY_BYTES == thread->process;
    bool in_tls = address - (thread->tls - NEAR_TLS) < 2 * NEAR_TLS;
    return stack_at(address) == thread->home || in_tls ||
           address - (uintptr_t)thread < sizeof *thread || in_overlay;
}

/* What the loops of the threads that can run have in them. */
struct loops {
    unsigned count, watching, trying;
};

static bool spins(const struct thread *thread, struct loops *loops)
{
    struct hash seen[LONGEST_LOOP];
    unsigned watched_at = 0;
    for (unsigned step = 1; step < LONGEST_LOOP; step++) {
        struct mark before = state_position();
        struct offer offer = machine_offer(thread->id);
        seen[step - 1] = memory_hash;
        if (offer.real != 1 || offer.times_out ||
            machine_step((struct move){thread->id}, GRAIN_SYNC) != RUNNING)
            return false;
        watched_at = footprint.watched ? step : watched_at;
        loops->trying += footprint.tried;
        memory_commit();
        size_t count;
        const struct word *changes = memory_changes_since(before.memory, &count);
        for (size_t i = 0; i < count; i++)
            if (!is_own(changes[i].address, thread))
                return false;
        for (unsigned i = 0; i < step; i++) {
            if (memcmp(&seen[i], &memory_hash, sizeof memory_hash) == 0) {
                loops->count++;
                loops->watching += watched_at > i;
                return true;
            }
        }
    }
    return false;
}

enum status spinning_check(bool should_end)
{
    bool was_tidying = machine_tidies, was_tracing = tracing, all = true;
    int spinner = NO_THREAD;
    struct loops loops = {0};
    machine_tidies = true;
    tracing = false;
    struct mark start = state_mark();
    EACH_THREAD (t) {
        if (!all || !machine_offer(t->id).real)
            continue;
        spinner = t->id;
        all = spins(t, &loops);
        state_restore(start);
    }
    machine_tidies = was_tidying;
    tracing = was_tracing;
    /* A thread that tries a lock may catch another in the middle of its loop. */
    if (!all || !loops.count || (loops.count > 1 && loops.trying))
        return RUNNING;
    if (loops.watching == loops.count || should_end)
        return machine_hang((unsigned)spinner, "spins for ever");
    control->idles = true;
    return RUNNING;
}
