/* The worker's main loop. New edges are followed up at once by operand substitution, and the rest
 * of the time goes to mutation. When coverage stalls, costlier techniques get shares of the time.
 */
#include "fuzz/feedback/compare.h"
#include "fuzz/search/dictionary.h"
#include "fuzz/search/evolve.h"
#include "fuzz/search/extras.h"
#include "fuzz/search/inbox.h"
#include "fuzz/search/mailbox.h"
#include "fuzz/search/probes.h"
#include "fuzz/search/substitute.h"
#include "fuzz/search/trial.h"
#include "fuzz/trace/tracer.h"

struct exchange *exchange;

/* An entry with a new edge that substitution has not seen, or NULL. The newest goes first, unless
 * it is much slower than another, or too slow for so young a search. */
static struct entry *next_fresh_entry(void)
{
    enum { MAX_FRESH = 1 << 16, CONSIDERED = 64, RUNS_NEEDED = 2000 };
    static uint32_t fresh[MAX_FRESH], count, looked;
    for (; looked < corpus.count && count < MAX_FRESH; looked++)
        if (corpus.entries[looked].grade == GRADE_EDGE)
            fresh[count++] = looked;
    uint64_t affordable = (search.clock + 20 * MILLISECOND) / RUNS_NEEDED + 4 * search.base_cost;
    uint32_t *best = NULL;
    for (uint32_t i = count; i-- && count - i <= CONSIDERED;) {
        const struct entry *entry = &corpus.entries[fresh[i]];
        if (entry->cost <= affordable && !entry->cut_short)
            best = &fresh[i], affordable = entry->cost / 2;
    }
    if (!best)
        return NULL;
    struct entry *entry = &corpus.entries[*best];
    memmove(best, best + 1, (size_t)(fresh + --count - best) * sizeof *best);
    return entry;
}

static void step(void)
{
    static int64_t substitution_lead;
    uint64_t started = search.clock;
    struct entry *fresh = substitution_lead <= 0 ? next_fresh_entry() : NULL;
    search.technique = fresh ? BY_SUBSTITUTION : BY_MUTATION;
    if (fresh) {
        substitute(fresh);
        substitution_lead += (int64_t)(search.clock - started);
    } else {
        evolve(false);
        if (substitution_lead > 0)
            substitution_lead -= (int64_t)(search.clock - started);
    }
    extras_take_turns();
    inbox_take_waiting();
}

static _Noreturn void probe_inputs(void)
{
    inbox_take_list();   /* the driver has filled in the probes */
    idle_calls_left = 0; /* muting a call would overwrite a probe */
    probes_set();
    if (!trial_start())
        mailbox_close();
    for (const struct message *message; (message = mailbox_await())->kind == MESSAGE_INPUT;) {
        struct input input = {(uint8_t *)message->bytes, message->size};
        uint64_t allowance = (uint64_t)(exchange->settings.run_seconds * SECOND);
        executor_run(&(struct run){input, rng_next(&search.rng), allowance});
        probes_collect();
        ring_drop(&exchange->to_worker);
    }
    mailbox_close();
}

/* The empty input is always in the corpus, even if it fails, so that there is one to mutate. */
static void try_first_inputs(void)
{
    struct input empty = input_new();
    search.technique = BY_IMPORT;
    uint64_t started = search.clock;
    trial_try(&(struct trial){&empty});
    search.base_cost = LESSER(search.clock - started, 100 * MILLISECOND);
    if (!corpus.count)
        corpus_add((struct entry){.input = empty, .cost = search.base_cost});
    search.base_cost =
        corpus.entries->cut_short ? 0 : LESSER(search.base_cost, corpus.entries->cost);
    inbox_take_list();
    if (exchange->settings.max_runs != UINT64_MAX)
        search.last_run = exchange->counts.executions + exchange->settings.max_runs;
    exchange->counts.ran_corpus = true;
    search.clock = search.last_edge_at = 0;
}

void search_main(void)
{
    exchange = exchange_of(control);
    if (exchange->version != EXCHANGE_VERSION)
        host_abort("it was built by another version of canreach; rebuild it to fuzz it");
    search.rng.state = mix64(control->seed);
    sites_init();
    if (exchange->settings.probing)
        probe_inputs();
    corpus_init();
    substitute_init();
    evolve_init();
    /* The C library looks for these, where no hook sees it. */
    for (const char *separator = "\n ,"; *separator; separator++)
        dictionary_add(TOKENS_NUMBERS, (const uint8_t *)separator, 1);
    exchange->settings.solver = exchange->settings.solver && tracer_init();
    if (!trial_start())
        mailbox_close();
    exchange->counts.reads_input = true;
    coverage_init();
    compare_init();
    try_first_inputs();
    for (;;)
        step();
}
