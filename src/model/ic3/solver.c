/* The solver's clauses and domain, and the loop around its search. */
#include "model/ic3/cdcl.h"

#include <glib.h>

enum { HEADER_WORDS = sizeof(struct clause) / sizeof(uint32_t) };
enum { RESTART_CONFLICTS = 100, FIRST_LEARNT_LIMIT = 500, WORK_PER_TICK = 2 };
static const size_t max_cone_bytes = (size_t)256 << 20;

static void watch(struct solver *solver, const aig_lit *literals, clause_ref ref)
{
    vec_push(NULL, &solver->watches[literals[0]], (struct watch){literals[1], ref});
    vec_push(NULL, &solver->watches[literals[1]], (struct watch){literals[0], ref});
}

clause_ref cdcl_add(struct solver *solver, const aig_lit *literals, uint32_t count,
                    enum clause_kind kind, uint32_t level)
{
    if (count == 2 && level == LEVEL_FOREVER && (kind == CLAUSE_GATE || kind == CLAUSE_LEARNT)) {
        watch(solver, literals, BINARY);
        return BINARY | literals[1];
    }
    clause_ref ref = solver->store.count;
    vec_reserve(NULL, &solver->store, (size_t)ref + HEADER_WORDS + count);
    solver->store.count += HEADER_WORDS + count;
    struct clause *clause = clause_at(solver, ref);
    *clause = (struct clause){level, count & 0xfffffff, kind & 15, solver->conflicts};
    memcpy(clause->literals, literals, count * sizeof(aig_lit));
    if (count == 1)
        vec_push(NULL, &solver->units, ref);
    else
        watch(solver, literals, ref);
    if (kind == CLAUSE_TEMPORARY)
        vec_push(NULL, &solver->temporary, ref);
    else if (count == 1 && level == LEVEL_FOREVER)
        solver->has_new_facts = true;
    solver->learnt_count += kind == CLAUSE_LEARNT;
    return ref;
}

static void remove_clause(struct solver *solver, clause_ref ref)
{
    struct clause *clause = clause_at(solver, ref);
    if (clause->size == 1) {
        uint32_t *at = &vec_last(&solver->units);
        while (*at != ref)
            at--;
        *at = vec_pop(&solver->units);
    }
    for (int i = 0; i < 2 && clause->size > 1; i++) {
        watch_list *list = &solver->watches[clause->literals[i]];
        struct watch *at = &vec_last(list);
        while (at->clause != ref)
            at--;
        *at = vec_pop(list);
    }
    clause->kind = CLAUSE_DEAD;
    if (ref + HEADER_WORDS + clause->size == solver->store.count)
        solver->store.count = ref;
    else
        solver->garbage += HEADER_WORDS + (uint32_t)clause->size;
}

static bool is_fixed(const struct solver *solver, aig_lit a)
{
    return bit_get(solver->fixed, a >> 1);
}

/* Adds the clause in `learnt`, without what is fixed. Returns NO_CLAUSE if it is true for good. */
static clause_ref add_simplified(struct solver *solver, enum clause_kind kind, uint32_t level)
{
    uint32_t kept = 0;
    VEC_EACH (literal, &solver->learnt) {
        if (!is_fixed(solver, *literal))
            solver->learnt.items[kept++] = *literal;
        else if (solver->values[*literal] > 0)
            return NO_CLAUSE;
    }
    return kept ? cdcl_add(solver, solver->learnt.items, kept, kind, level)
                : cdcl_add(solver, &(aig_lit){AIG_FALSE}, 1, kind, level);
}

static void load(struct solver *solver, const aig_lit *literals, uint32_t count, aig_lit flip)
{
    vec_reserve(NULL, &solver->learnt, count);
    solver->learnt.count = count;
    for (uint32_t i = 0; i < count; i++)
        solver->learnt.items[i] = literals[i] ^ flip;
}

/* Makes `wanted` the domain. Nothing may be assigned but what is fixed. */
static void switch_domain(struct solver *solver)
{
    for (uint32_t word = 0; word < solver->words; word++) {
        uint64_t changed = (solver->domain[word] ^ solver->wanted[word]) & ~solver->fixed[word];
        solver->domain[word] = solver->wanted[word];
        solver->ticks += (unsigned)__builtin_popcountll(changed) / 2;
        for (; changed; changed &= changed - 1) {
            int8_t *values = solver->values + 2 * (64 * word + (uint32_t)__builtin_ctzll(changed));
            values[0] ^= 1;
            values[1] ^= 1;
        }
    }
}

static void want_cone(struct solver *solver, uint32_t variable)
{
    if (bit_get(solver->wanted, variable))
        return;
    uint32_t words = words_for(variable + 1);
    uint64_t *cone = solver->cones[variable];
    if (variable < solver->netlist->first_gate) {
        bit_set(solver->wanted, variable);
        return;
    }
    if (!cone && solver->cone_bytes > max_cone_bytes) {
        netlist_mark_cone(solver->netlist, variable, solver->wanted);
        return;
    }
    if (!cone) {
        cone = solver->cones[variable] = g_new0(uint64_t, words);
        solver->cone_bytes += words * sizeof(uint64_t);
        netlist_mark_cone(solver->netlist, variable, cone);
    }
    solver->ticks += words / 4;
    for (uint32_t word = 0; word < words; word++)
        solver->wanted[word] |= cone[word];
}

static void set_domain(struct solver *solver, const struct query *query)
{
    memcpy(solver->wanted, solver->always, solver->words * sizeof(uint64_t));
    for (uint32_t i = 0; i < query->assumption_count; i++)
        want_cone(solver, query->assumptions[i] >> 1);
    for (uint32_t i = 0; i < query->excluded_count; i++)
        bit_set(solver->wanted, query->excluded[i] >> 1);
    switch_domain(solver);
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

#define CLAUSE_EACH(clause, store)                                     \
    for (struct clause *clause = (struct clause *)((store).items + 1); \
         (uint32_t *)clause != (store).items + (store).count;          \
         clause = (struct clause *)(clause->literals + clause->size))

/* How little a learnt clause is worth: long ones grow stale sooner. */
static uint32_t staleness(const struct solver *solver, const struct clause *clause)
{
    uint64_t age = solver->conflicts - clause->tag + 100;
    return clause->size < 3 ? 0 : (uint32_t)MIN(age * clause->size, UINT32_MAX);
}

static uint32_t median_staleness(const struct solver *solver)
{
    u32_vec scores = {0};
    CLAUSE_EACH (clause, solver->store) {
        if (clause->kind == CLAUSE_LEARNT)
            vec_push(NULL, &scores, staleness(solver, clause));
    }
    vec_sort(&scores, compare_numbers);
    uint32_t median = scores.items[scores.count / 2];
    vec_free(&scores);
    return median;
}

static void keep_binary_watches(struct solver *solver)
{
    for (aig_lit a = 0; a < 2 * solver->netlist->count; a++) {
        watch_list *list = &solver->watches[a];
        uint32_t kept = 0;
        for (uint32_t i = 0; i < list->count && !is_fixed(solver, a); i++)
            if (list->items[i].clause == BINARY && !is_fixed(solver, list->items[i].blocker))
                list->items[kept++] = list->items[i];
        list->count = kept;
    }
}

/* Applies new facts, forgets stale learnt clauses and closes up the store. */
static void clean(struct solver *solver)
{
    if (solver->has_new_facts) {
        for (uint32_t variable = 0; variable < solver->netlist->count; variable++)
            bit_set(solver->wanted, variable);
        switch_domain(solver);
        cdcl_settle(solver);
    }
    bool crowded = solver->learnt_count > solver->learnt_limit;
    uint32_t too_stale = crowded ? median_staleness(solver) : UINT32_MAX;
    u32_vec old = solver->store;
    solver->store = (u32_vec){0};
    vec_reserve(NULL, &solver->store, old.capacity);
    vec_push(NULL, &solver->store, 0);
    solver->units.count = solver->temporary.count = solver->learnt_count = solver->garbage = 0;
    solver->has_new_facts = false;
    keep_binary_watches(solver);
    CLAUSE_EACH (clause, old) {
        if (clause->kind == CLAUSE_DEAD ||
            (clause->kind == CLAUSE_LEARNT && staleness(solver, clause) > too_stale))
            continue;
        load(solver, clause->literals, clause->size, 0);
        clause_ref ref = add_simplified(solver, clause->kind, clause->level);
        if (ref && !(ref & BINARY))
            clause_at(solver, ref)->tag = clause->tag;
        if (clause->kind == CLAUSE_LEMMA)
            solver->lemmas.items[clause->tag] = ref;
    }
    if (crowded)
        solver->learnt_limit = MAX(solver->learnt_limit + 20, solver->learnt_count * 3 / 2);
    solver->ticks += 2 * old.count;
    solver->work_at_cleaning = solver->task->work;
    vec_free(&old);
}

static bool needs_cleaning(const struct solver *solver)
{
    return solver->learnt_count > solver->learnt_limit ||
           solver->garbage > solver->store.count / 2 ||
           (solver->has_new_facts &&
            (!solver->work_at_cleaning ||
             solver->task->work - solver->work_at_cleaning > 200 * (uint64_t)solver->store.count));
}

static int by_activity(const void *a, const void *b, void *data)
{
    const float *activity = data;
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return activity[x] != activity[y] ? (activity[x] < activity[y] ? 1 : -1) : (x < y) - (x > y);
}

static void sort_leaves(struct solver *solver)
{
    uint32_t count = solver->netlist->first_gate;
    qsort_r(solver->leaves, count, sizeof(uint32_t), by_activity, solver->activity);
    solver->next_sort = solver->conflicts + 16 + count / 2;
    solver->ticks += 20 * count;
}

struct solver *solver_new(const struct netlist *netlist, struct task *task)
{
    uint32_t count = netlist->count, words = words_for(count);
    struct solver *solver = g_new(struct solver, 1);
    *solver = (struct solver){netlist,
                              task,
                              .watches = g_new0(watch_list, 2 * count),
                              .learnt_limit = FIRST_LEARNT_LIMIT,
                              .values = g_new(int8_t, 2 * count),
                              .words = words,
                              .domain = g_new0(uint64_t, words),
                              .wanted = g_new0(uint64_t, words),
                              .always = g_new0(uint64_t, words),
                              .fixed = g_new0(uint64_t, words),
                              .cones = g_new0(uint64_t *, count),
                              .assignments = g_new0(struct assignment, count),
                              .trail = g_new(aig_lit, count),
                              .activity = g_new0(float, count),
                              .increment = 1,
                              .phase = g_new(uint8_t, count),
                              .heap = g_new(uint32_t, count + 1),
                              .heap_place = g_new0(uint32_t, count),
                              .hot_in = g_new0(uint32_t, count),
                              .leaves = g_new(uint32_t, netlist->first_gate),
                              .seen = g_new0(uint8_t, count),
                              .needed_in = g_new0(uint32_t, 2 * count)};
    memset(solver->values, 1, 2 * (size_t)count);
    memset(solver->phase, 1, count);
    solver->values[AIG_FALSE] = -1;
    bit_set(solver->fixed, 0);
    for (uint32_t leaf = 0; leaf < netlist->first_gate; leaf++)
        solver->leaves[leaf] = leaf;
    vec_push(NULL, &solver->store, 0);
    const uint32_t *clauses = netlist->clauses.items;
    for (uint32_t at = 0; at < netlist->clauses.count; at += 1 + clauses[at])
        cdcl_add(solver, clauses + at + 1, clauses[at], CLAUSE_GATE, LEVEL_FOREVER);
    task_spend(task, 100 * (uint64_t)netlist->clauses.count);
    return solver;
}

void solver_free(struct solver *solver)
{
    for (uint32_t variable = 0; variable < solver->netlist->count; variable++) {
        free(solver->watches[2 * variable].items);
        free(solver->watches[2 * variable + 1].items);
        g_free(solver->cones[variable]);
    }
    void *owned[] = {solver->store.items,
                     solver->units.items,
                     solver->temporary.items,
                     solver->lemmas.items,
                     solver->watches,
                     solver->values,
                     solver->domain,
                     solver->wanted,
                     solver->always,
                     solver->fixed,
                     solver->cones,
                     solver->assignments,
                     solver->trail,
                     solver->depth_starts.items,
                     solver->depth_cursors.items,
                     solver->activity,
                     solver->phase,
                     solver->heap,
                     solver->heap_place,
                     solver->hot_in,
                     solver->leaves,
                     solver->seen,
                     solver->learnt.items,
                     solver->to_clear.items,
                     solver->needed_in,
                     solver};
    for (size_t i = 0; i < G_N_ELEMENTS(owned); i++)
        g_free(owned[i]);
}

/* Undoes the last query. */
static void reset(struct solver *solver)
{
    cdcl_backtrack(solver, 0);
    while (solver->temporary.count)
        remove_clause(solver, vec_pop(&solver->temporary));
    for (; solver->heap_count; solver->heap_count--)
        solver->heap_place[solver->heap[solver->heap_count]] = 0;
}

void solver_constrain(struct solver *solver, aig_lit a)
{
    reset(solver);
    netlist_mark_cone(solver->netlist, a >> 1, solver->always);
    load(solver, &a, 1, 0);
    add_simplified(solver, CLAUSE_GATE, LEVEL_FOREVER);
}

uint32_t solver_add_lemma(struct solver *solver, const aig_lit *cube, uint32_t count,
                          uint32_t level)
{
    reset(solver);
    for (uint32_t i = 0; i < count && level; i++)
        bit_set(solver->always, cube[i] >> 1);
    load(solver, cube, count, 1);
    clause_ref ref = add_simplified(solver, CLAUSE_LEMMA, level);
    if (ref)
        clause_at(solver, ref)->tag = solver->lemmas.count;
    return vec_push(NULL, &solver->lemmas, ref);
}

void solver_raise_lemma(struct solver *solver, uint32_t lemma, uint32_t level)
{
    if (!solver->lemmas.items[lemma])
        return;
    struct clause *clause = clause_at(solver, solver->lemmas.items[lemma]);
    clause->level = level;
    solver->has_new_facts |= clause->size == 1 && level == LEVEL_FOREVER;
}

void solver_drop_lemma(struct solver *solver, uint32_t lemma)
{
    reset(solver);
    if (solver->lemmas.items[lemma])
        remove_clause(solver, solver->lemmas.items[lemma]);
    solver->lemmas.items[lemma] = NO_CLAUSE;
}

/* 1, 1, 2, 1, 1, 2, 4, ... (Luby, Sinclair and Zuckerman, 1993), counting from 1. */
static uint32_t luby(uint32_t index)
{
    while (index & (index + 1))
        index -= (1U << (31 - __builtin_clz(index))) - 1;
    return (index + 1) / 2;
}

enum sat_answer solver_solve(struct solver *solver, const struct query *query)
{
    reset(solver);
    solver->query_number++;
    g_assert(query->level < LEVEL_FOREVER);
    if (query->excluded_count) {
        load(solver, query->excluded, query->excluded_count, 1);
        add_simplified(solver, CLAUSE_TEMPORARY, LEVEL_FOREVER - 1);
    }
    enum sat_answer answer = SAT_UNKNOWN;
    uint32_t first_conflict = solver->conflicts;
    for (uint32_t round = 1; answer == SAT_UNKNOWN; round++) {
        /* Going back in two steps returns the variables to the heap. */
        cdcl_backtrack(solver, 1);
        cdcl_backtrack(solver, 0);
        if (needs_cleaning(solver))
            clean(solver);
        if (solver->conflicts >= solver->next_sort)
            sort_leaves(solver);
        solver->derived_level = LEVEL_FOREVER;
        if (solver->contradictory)
            return SAT_NO;
        set_domain(solver, query);
        answer = cdcl_search(solver, query, RESTART_CONFLICTS * MIN(luby(round), 64));
        bool going = task_spend(solver->task, WORK_PER_TICK * solver->ticks + 200);
        solver->ticks = 0;
        if (!going)
            return SAT_UNKNOWN;
        if (query->conflict_limit && solver->conflicts - first_conflict >= query->conflict_limit)
            break;
    }
    return answer;
}

const int8_t *solver_values(const struct solver *solver)
{
    return solver->values;
}

bool solver_needed(const struct solver *solver, aig_lit assumption)
{
    return solver->needed_in[assumption] == solver->query_number;
}

uint32_t solver_refuted_up_to(const struct solver *solver)
{
    return solver->derived_level >= LEVEL_FOREVER - 1 ? LEVEL_FOREVER : solver->derived_level;
}
