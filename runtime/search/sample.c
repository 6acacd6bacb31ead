/* Sampling, and what it shares with the exhaustive search. */
#include "base/random.h"
#include "kernel/failure.h"
#include "kernel/trace.h"
#include "search/search.h"
#include "search/sharing.h"

#include <link.h>
#include <sys/auxv.h>

enum { TALLY_SLOTS = 1 << 16 };

uint32_t longest_sample;
static _Atomic uint64_t *tallied;

static void tally(struct tally *tally, uint64_t value)
{
    value |= 1;
    for (uint64_t i = 0; i < TALLY_SLOTS / 2; i++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&tallied[(value / 2 + i) % TALLY_SLOTS], &found,
                                           value)) {
            tally->count++;
            tally->digest += value;
        }
        if (!found || found == value)
            return;
    }
}

void search_found_failure(void)
{
    failure_publish();
    if (!control->keep_going) {
        control->stop = true;
        return;
    }
    control->failure_kinds |= 1U << failure.kind;
    bool placed = !failure_is_paused;
    tally(&control->failures, mix64(failure.kind + (placed ? failure.pc << 8 : 0)));
}

/* A final state is told by the executable's global variables. */
void search_found_end(void)
{
    if (!control->ends)
        control->ends = true;
    if (!control->keep_going)
        return;
    const ElfW(Phdr) *headers = (const ElfW(Phdr) *)getauxval(AT_PHDR);
    uint64_t hash = 0;
    for (size_t i = 0; i < getauxval(AT_PHNUM); i++) {
        const uint8_t *start = (const uint8_t *)(_r_debug.r_map->l_addr + headers[i].p_vaddr);
        for (size_t j = 0;
             headers[i].p_type == PT_LOAD && headers[i].p_flags & PF_W && j < headers[i].p_memsz;
             j++)
            hash = mix64(hash + start[j]);
    }
    tally(&control->final_states, hash);
}

bool search_begin(struct mark *root)
{
    tallied = host_alloc_shared(TALLY_SLOTS * sizeof *tallied);
    enum status status = machine_run_alone();
    if (status == RUNNING) {
        *root = state_mark();
        return true;
    }
    control->exhausted = !control->stop;
    control->executions = control->states = control->exhausted;
    if (status == FAILED)
        search_found_failure();
    else if (status == FINISHED)
        search_found_end();
    return false;
}

bool search_out_of_memory(void)
{
    size_t used = control->table_bytes + sharing_bytes() + memory_overhead() * control->jobs;
    if (used <= control->max_bytes)
        return false;
    control->out_of_memory = true;
    control->stop = true;
    return true;
}

void sample_for(struct mark root, uint64_t steps, uint64_t runs)
{
    /* A program that never ends is cut off, mostly early and now and then late. */
    enum { SHORTEST = 1 << 10, EVENTS_PER_STEP = 1 << 12, MOST_DOUBLINGS = 10 };
    static uint64_t sequence;
    bool tidied = machine_tidies;
    machine_tidies = false;
    for (uint64_t taken = 0; taken < steps && runs-- && !control->stop;) {
        state_restore(root);
        uint64_t seed = mix64(control->seed + mix64(++sequence << 12 | worker_number));
        uint32_t limit = SHORTEST << LESSER(__builtin_ctzl(sequence), MOST_DOUBLINGS);
        enum status status = schedule_run_steps(seed, (uint64_t)limit * EVENTS_PER_STEP, limit);
        taken += path.count - root.moves + (events_run - root.events) / 64 +
                 memory_overhead() / PAGE_BYTES / 2 + 1;
        if (status == FAILED)
            search_found_failure();
        if (status == FINISHED) {
            control->ends = true;
            longest_sample = GREATER(longest_sample, path.count - root.moves);
        }
        if (status == ABANDONED && control->stop)
            break;
        if (++control->executions == control->max_executions || search_out_of_memory())
            control->stop = true;
    }
    state_restore(root);
    machine_tidies = tidied;
}

void sample_main(void)
{
    enum { STEPS_BEFORE_FORKING = 10000 };
    struct mark root;
    if (!search_begin(&root))
        return;
    sample_for(root, STEPS_BEFORE_FORKING, UINT64_MAX);
    if (control->stop)
        return;
    workers_start(control->jobs);
    sample_for(root, UINT64_MAX, UINT64_MAX);
    workers_finish();
}
