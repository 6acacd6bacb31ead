/* Partial-order reduction by stubborn sets (Valmari). The set starts with one thread, and takes in
 * every rival of a member's step and whoever could unblock a member. No thread outside it can then
 * do anything that fails to commute with those steps, so only they need be followed.
 *
 * A thread must not be put off for ever, round a cycle or behind a dead end. So the set takes in
 * more threads until some real step leads to a state that was first seen deeper than this one.
 * Following such steps must end at a state in which every thread was tried. */
#include "search/expand.h"

#include "kernel/model.h"
#include "kernel/trace.h"
#include "search/races.h"
#include "search/search.h"
#include "search/sharing.h"
#include "search/spinning.h"
#include "search/visited.h"

#include <string.h>

enum { MAX_KEPT_STEPS = 4 * MAX_SEARCHED_THREADS };

/* The contended accesses of a step from this state. */
struct kept_step {
    struct move move;
    uint32_t count;
    struct access accesses[MAX_ACCESSES];
};

static struct expansion {
    struct mark here;
    uint32_t depth;
    struct successors *found;
    enum { AT_HERE, AT_COMMITTED, AT_UNCOMMITTED } position;
    uint64_t live, runnable, creators, done;
    bool progressed, ended;
    unsigned kept_count;
    struct offer offers[MAX_THREADS];
    uint64_t rivals[MAX_SEARCHED_THREADS], descendants[MAX_SEARCHED_THREADS];
} x;

static struct kept_step *kept;

#define EACH_BIT(bit, mask)                                                                 \
    for (uint64_t left_ = (mask), bit; left_ && (bit = (uint64_t)__builtin_ctzl(left_), 1); \
         left_ &= left_ - 1)

void expand_init(void)
{
    kept = host_alloc(MAX_KEPT_STEPS * sizeof *kept);
}

static void return_here(void)
{
    if (x.position == AT_COMMITTED)
        state_rewind(x.here);
    else if (x.position == AT_UNCOMMITTED)
        state_restore(x.here);
    x.position = AT_HERE;
    x.found->at_last = false;
}

/* A rival that does not exist yet is stood in for by whoever may create it. */
static uint64_t live_rivals(uint64_t rivals)
{
    uint64_t live = rivals & x.live;
    EACH_BIT (creator, x.creators)
        if (x.descendants[creator] & rivals)
            live |= thread_bit((unsigned)creator);
    return live;
}

static uint64_t closure(uint64_t set)
{
    for (uint64_t done = x.done, left; (left = set & ~done); done |= left & -left)
        set |= x.rivals[__builtin_ctzl(left)];
    return set;
}

/* The untried thread that seems to bring in the fewest others. */
static uint64_t best_seed(void)
{
    uint64_t best = x.live;
    int fewest = INT32_MAX;
    EACH_BIT (thread, x.runnable & ~x.done) {
        uint64_t set = closure(thread_bit((unsigned)thread));
        int size = __builtin_popcountl(set & x.runnable & ~x.done);
        if (size < fewest) {
            fewest = size;
            best = set;
        }
        if (size == 1)
            break;
    }
    return best;
}

static void report_race(const struct move moves[2], const struct access pair[2])
{
    return_here();
    x.position = AT_UNCOMMITTED;
    if (race_provoke(moves, pair) == FAILED)
        search_found_failure();
    else
        trace_gap("seems to race, but did not do the same again");
}

/* Two steps from one state race if their accesses conflict. Returns false if so. */
static bool compare_with_kept(struct move move)
{
    if (!footprint.count || control->settings.allow_races)
        return true;
    for (const struct kept_step *other = kept; other < kept + x.kept_count; other++) {
        struct access pair[2];
        if (other->move.thread != move.thread &&
            race_between(other->accesses, other->count, footprint.accesses, footprint.count,
                         pair)) {
            report_race((struct move[]){other->move, move}, pair);
            return false;
        }
    }
    /* The variants of a step begin with the same access, and only a choice has many. */
    if (move.variant == 0) {
        struct kept_step *own = &kept[x.kept_count++];
        own->move = move;
        own->count = footprint.count;
        memcpy(own->accesses, footprint.accesses, footprint.count * sizeof *own->accesses);
    }
    return true;
}

static void note_successor(struct move move, bool real)
{
    memory_commit();
    x.position = AT_COMMITTED;
    struct hash old = x.here.memory.hash;
    if (memory_hash.low == old.low && memory_hash.high == old.high)
        return;
    uint32_t depth = x.depth + 1;
    if (visited_add(memory_hash, &depth)) {
        x.found->moves[x.found->count++] = move;
        x.found->at_last = true;
    }
    x.progressed |= real && depth > x.depth;
}

/* Returns the step's rivals. */
static uint64_t try_move(struct move move)
{
    return_here();
    x.position = AT_UNCOMMITTED;
    enum status status = machine_step(move, control->unreduced ? GRAIN_EVERY : GRAIN_REDUCED);
    uint64_t rivals = footprint.rivals;
    x.found->transitions++;
    x.ended |= status != RUNNING;
    if (status == RUNNING && control->unreduced)
        status = race_check(move.thread);
    if (status == FAILED)
        search_found_failure();
    else if (status == FINISHED)
        search_found_end();
    else if (status == OUT_OF_STEPS)
        trace_gap("runs for too many steps");
    x.found->endings += status != RUNNING;
    if (!control->stop && compare_with_kept(move) && status == RUNNING)
        note_successor(path.moves[path.count - 1], move.variant < x.offers[move.thread].real);
    return rivals;
}

/* Returns false if the state has no successors to look for. */
static bool survey(void)
{
    bool stuck;
    unsigned count = machine_offers(x.offers, &stuck);
    if (stuck) {
        machine_deadlock();
        search_found_failure();
        x.position = AT_UNCOMMITTED;
        return_here();
        bool others_go_on = false;
        for (unsigned i = 0; i < count; i++)
            others_go_on |= x.offers[i].real != 0;
        if (!others_go_on)
            return false;
    }
    if (count > MAX_SEARCHED_THREADS) {
        trace_gap("has more than 64 threads at once, so its schedules were only sampled");
        return false;
    }
    for (unsigned i = 0; i < count; i++) {
        if (model->threads[i].state != THREAD_LIVE)
            continue;
        x.live |= thread_bit(i);
        x.runnable |= x.offers[i].count ? thread_bit(i) : 0;
        if ((x.descendants[i] = sharing_descendants(&model->threads[i])))
            x.creators |= thread_bit(i);
    }
    bool simple = control->unreduced || machine_alone();
    EACH_BIT (thread, x.live) {
        /* A wait that is too patient to time out yet depends on all the others. */
        bool held_back = control->settings.patient && machine_offer((unsigned)thread).times_out;
        x.rivals[thread] =
            simple || held_back ? x.live : live_rivals(machine_rivals((unsigned)thread));
    }
    return true;
}

void expand(struct mark here, uint32_t depth, struct successors *found)
{
    x.here = here;
    x.depth = depth;
    x.found = found;
    x.position = AT_HERE;
    x.live = x.runnable = x.creators = x.done = x.kept_count = 0;
    x.progressed = x.ended = found->at_last = false;
    if (!survey()) {
        return_here();
        return;
    }
    for (uint64_t set = 0; !control->stop;) {
        if (!(set & ~x.done) && (x.progressed || !(x.runnable & ~x.done)))
            break;
        set = closure(set & ~x.done ? set : set | best_seed());
        /* Last comes the lowest thread, whose successor the search goes on from. */
        unsigned thread = 63 - (unsigned)__builtin_clzl(set & ~x.done);
        x.done |= thread_bit(thread);
        for (uint32_t variant = x.offers[thread].count; variant-- > 0 && !control->stop;)
            set |= live_rivals(try_move((struct move){thread, variant}));
    }
    /* Of the states round a cycle, the deepest has no deeper successor. */
    if (!x.progressed && !x.ended && !control->stop) {
        return_here();
        x.position = AT_UNCOMMITTED;
        if (spinning_check(control->ends) == FAILED)
            search_found_failure();
    }
    if (!found->at_last)
        return_here();
}
