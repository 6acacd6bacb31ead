/* Both networks are swept in one graph, where equal sets have equal handles. So a pair that the
 * change leaves alone costs one comparison. */
#include "network/analysis/diff/diff.h"

#include "network/analysis/diff/ends.h"
#include "network/analysis/diff/rows.h"

struct differ {
    struct comparer comparer;
    end_vec senders, receivers;
};

/* The flows of a batch of senders, ordered by their ends, and how far they have been read. */
struct stream {
    flow_vec flows;
    uint32_t at;
};

static bool is_relayed(const struct end *end)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        for (uint32_t i = 0; end->sides[side] && i < end->sides[side]->members.count; i++)
            VEC_EACH (target, &end->sides[side]->members.items[i]->targets)
                if (target->relayed)
                    return true;
    return false;
}

/* The change concerns either all of these senders or none. With `direct`, it sweeps only to the
 * receivers that have load balancers, and past those. */
static struct stream sweep_side(struct differ *differ, enum side side, uint32_t first,
                                uint32_t last, bool direct)
{
    struct inquiry *inquiry = &differ->comparer.sides[side];
    u32_vec senders = {0}, receivers = {0};
    if (direct && inquiry->question->direct)
        return (struct stream){0};
    inquiry->from = inquiry->to = (endpoint_vec){0};
    for (uint32_t i = first; i < last; i++) {
        if (differ->senders.items[i].sides[side]) {
            vec_push(NULL, &inquiry->from, differ->senders.items[i].sides[side]);
            vec_push(NULL, &senders, i);
        }
    }
    VEC_EACH (end, &differ->receivers) {
        if (end->sides[side] && (end->is_concerned || differ->senders.items[first].is_concerned) &&
            (!direct || is_relayed(end))) {
            vec_push(NULL, &inquiry->to, end->sides[side]);
            vec_push(NULL, &receivers, (uint32_t)(end - differ->receivers.items));
        }
    }
    packet_set packets = packets_of_match(inquiry->graph->space, inquiry->question->packets, NULL);
    inquiry->course.direct |= direct;
    flow_vec flows =
        sweep(inquiry, (struct sweep_request){packets, 0, receivers.count ? senders.count : 0});
    inquiry->course.direct = inquiry->question->direct;
    bool is_one_pair = differ->senders.count == 1 && differ->receivers.count == 1;
    uint32_t kept = 0;
    VEC_EACH (flow, &flows) {
        const struct endpoint *from = inquiry->from.items[flow->from];
        if (from == inquiry->to.items[flow->to] && (from->expects_reply || end_is_host(from)) &&
            !is_one_pair)
            continue;
        flow->from = senders.items[flow->from];
        flow->to = receivers.items[flow->to];
        flows.items[kept++] = *flow;
    }
    flows.count = kept;
    vec_free(&senders);
    vec_free(&receivers);
    vec_free(&inquiry->from);
    vec_free(&inquiry->to);
    return (struct stream){flows};
}

static uint64_t next_rank(const struct stream *stream)
{
    if (stream->at == stream->flows.count)
        return UINT64_MAX;
    const struct flow *flow = &stream->flows.items[stream->at];
    return (uint64_t)flow->from << 32 | flow->to;
}

static const struct flow *take(struct stream *stream, uint64_t rank)
{
    while (next_rank(stream) < rank)
        stream->at++;
    return next_rank(stream) == rank ? &stream->flows.items[stream->at++] : NULL;
}

static void compare_batch(struct differ *differ, uint32_t first, uint32_t last)
{
    struct stream all[SIDE_COUNT], unrelayed[SIDE_COUNT];
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        all[side] = sweep_side(differ, side, first, last, false);
        unrelayed[side] = sweep_side(differ, side, first, last, true);
    }
    while (!budget_spent(differ->comparer.graph->budget)) {
        uint64_t rank = MIN(next_rank(&all[SIDE_BEFORE]), next_rank(&all[SIDE_AFTER]));
        const struct flow *flows[SIDE_COUNT], *direct[SIDE_COUNT];
        struct connection connection = {0};
        if (rank == UINT64_MAX)
            return;
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            connection.from[side] = differ->senders.items[rank >> 32].sides[side];
            connection.to[side] = differ->receivers.items[(uint32_t)rank].sides[side];
            flows[side] = take(&all[side], rank);
            direct[side] = take(&unrelayed[side], rank);
        }
        graph_thin(differ->comparer.graph);
        compare_connection(&differ->comparer, &connection, flows, direct);
    }
}

/* An end of which nothing is known has no flows to compare. */
static void add_unknown_ends(struct differ *differ, const end_vec *ends, GHashTable *told)
{
    struct inquiry *inquiry = differ->comparer.sides;
    VEC_EACH (end, ends) {
        for (enum side side = SIDE_COUNT; side--;) {
            const struct endpoint *own = end->sides[side], *other = end->sides[!side];
            if (!own || !own->doubt || own->members.count ||
                (other && !g_strcmp0(own->doubt, other->doubt)) ||
                !g_hash_table_add(told, (char *)own->name))
                continue;
            struct result *result = inquiry_result(inquiry);
            const char *name = arena_strdup(inquiry->results->arena, own->name);
            result->verdict = VERDICT_UNKNOWN;
            result->network->from = ends == &differ->senders ? name : "*";
            result->network->to = ends == &differ->senders ? "*" : name;
            result->headline =
                inquiry_say(inquiry, "The inputs do not settle what the change does from %s to %s.",
                            result->network->from, result->network->to);
            strings_add_once(inquiry->results->arena, &result->unknowns, own->doubt);
        }
    }
}

/* Works in batches, between which memory can be reclaimed. */
static void compare_all(struct differ *differ)
{
    struct inquiry *sides = differ->comparer.sides;
    struct budget *budget = differ->comparer.graph->budget;
    const struct end *senders = differ->senders.items;
    uint32_t total = differ->senders.count, batch = MAX(total / 16, 16);
    for (uint32_t first = 0, last = 0; first < total && !sides->fault && !budget_spent(budget);
         first = last) {
        while (last < MIN(first + batch, total) &&
               senders[last].is_concerned == senders[first].is_concerned)
            last++;
        budget_progress(budget, "%u of %u senders", first, total);
        graph_tidy(differ->comparer.graph);
        uint32_t complete = sides->results->list.count;
        compare_batch(differ, first, last);
        sides->fault = sides->fault ? sides->fault : sides[SIDE_AFTER].fault;
        if (sides->fault || budget->stop)
            sides->results->list.count = complete;
    }
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    add_unknown_ends(differ, &differ->senders, told);
    add_unknown_ends(differ, &differ->receivers, told);
    if (sides->fault || budget->stop)
        inquiry_abandon(sides, inquiry_result(sides));
}

/* An end may be missing on one side, but not on both. */
static bool selects_something(struct inquiry *inquiry, const struct selector *selector,
                              const end_vec *ends)
{
    return ends->count || inquiry->question->may_select_nothing ||
           network_select(inquiry->network, selector, false, inquiry->arena, &(endpoint_vec){0});
}

bool diff(const struct transition *transition, struct graph *graph, const struct question *question,
          const bool fails[SIDE_COUNT], struct results *results)
{
    struct differ differ = {
        {transition, graph, fails, .edits = {INTERNER(uint64_t[2]), INTERNER(uint64_t[2])}}};
    struct inquiry *before = &differ.comparer.sides[SIDE_BEFORE], *after = before + 1;
    const struct network *const *sides = transition->sides;
    struct question lenient = *question;
    lenient.may_select_nothing = true;
    lenient.from = ends_widen(results->arena, transition, question->from);
    lenient.to = ends_widen(results->arena, transition, question->to);
    bool valid = inquiry_begin(before, sides[SIDE_BEFORE], graph, results, &lenient) &&
                 inquiry_begin(after, sides[SIDE_AFTER], graph, results, &lenient);
    if (valid) {
        before->question = after->question = question;
        differ.senders = ends_pair_up(after->arena, transition, sides,
                                      (const endpoint_vec *[]){&before->from, &after->from});
        differ.receivers = ends_pair_up(after->arena, transition, sides,
                                        (const endpoint_vec *[]){&before->to, &after->to});
        valid = selects_something(after, &question->from, &differ.senders) &&
                selects_something(after, &question->to, &differ.receivers);
    }
    if (valid)
        compare_all(&differ);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        interner_clear(&differ.comparer.edits[side]);
        inquiry_end(&differ.comparer.sides[side]);
    }
    return valid;
}
