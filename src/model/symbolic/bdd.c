#include "model/symbolic/bdd.h"

#include "base/random.h"

#include <glib.h>

enum { MAX_NODES = 1 << 24, FIRST_TABLE_SIZE = 1 << 12, SLOTS_PER_MEMO = 4 };
/* A step costs more once the tables outgrow the cache. */
enum { WORK_PER_VISIT = 8, WORK_PER_STEP = 30, NODES_PER_EXTRA_WORK = 4000, MOST_EXTRA_WORK = 250 };
enum { STEPS_BETWEEN_CHECKS = 1024 };

struct bdd_memo {
    bdd a, b, c, result;
};

static uint32_t hash(uint32_t a, uint32_t b, uint32_t c)
{
    return (uint32_t)mix64(((uint64_t)a << 32 | b) + c * UINT64_C(0x9e3779b97f4a7c15));
}

static uint32_t *find_slot(struct bdds *bdds, struct bdd_node node)
{
    for (uint32_t at = hash(node.low, node.high, node.variable);; at++) {
        uint32_t *slot = &bdds->table[at & bdds->mask];
        if (!*slot || memcmp(&bdds->nodes.items[*slot], &node, sizeof node) == 0)
            return slot;
    }
}

static void resize(struct bdds *bdds, uint32_t size)
{
    g_free(bdds->table);
    g_free(bdds->memos);
    bdds->mask = size - 1;
    bdds->table = g_new0(uint32_t, size);
    bdds->memos = g_new0(struct bdd_memo, size / SLOTS_PER_MEMO);
    for (uint32_t i = 1; i < bdds->nodes.count; i++)
        *find_slot(bdds, bdds->nodes.items[i]) = i;
}

void bdds_start(struct bdds *bdds, const struct limits *limits, struct task *task)
{
    *bdds = (struct bdds){limits, task, MAX_NODES};
    vec_push(NULL, &bdds->nodes, (struct bdd_node){UINT32_MAX});
    resize(bdds, FIRST_TABLE_SIZE);
}

void bdds_release(struct bdds *bdds)
{
    vec_free(&bdds->nodes);
    vec_free(&bdds->collected);
    vec_free(&bdds->stamps);
    g_free(bdds->table);
    g_free(bdds->memos);
}

bool bdds_spend(struct bdds *bdds)
{
    if (++bdds->steps % STEPS_BETWEEN_CHECKS)
        return !bdds->stopped;
    const struct limits *limits = bdds->limits;
    bdds->work += STEPS_BETWEEN_CHECKS *
                  (WORK_PER_STEP + MIN(bdds->nodes.count / NODES_PER_EXTRA_WORK, MOST_EXTRA_WORK));
    if (bdds->task) {
        bdds->stopped |= !task_spend(bdds->task, bdds->work);
        bdds->work = 0;
    } else {
        bdds->stopped |=
            budget_spent(limits->budget) || (limits->work && bdds->work > limits->work);
    }
    return !bdds->stopped;
}

static bdd make(struct bdds *bdds, uint32_t variable, bdd low, bdd high)
{
    if (bdds->nodes.count == bdds->max_nodes)
        bdds->stopped = bdds->too_large = true;
    if (low == high || bdds->stopped)
        return low;
    if (bdds->nodes.count > bdds->mask / 2 + 1)
        resize(bdds, 2 * (bdds->mask + 1));
    struct bdd_node node = {variable, low & ~1U, high ^ (low & 1)};
    uint32_t *slot = find_slot(bdds, node);
    if (!*slot)
        *slot = vec_push(NULL, &bdds->nodes, node);
    return 2 * *slot + (low & 1);
}

bdd bdd_variable(struct bdds *bdds, uint32_t variable)
{
    return make(bdds, variable, 0, 1);
}

static uint32_t top(const struct bdds *bdds, bdd a)
{
    return bdds->nodes.items[a >> 1].variable;
}

static bdd branch(const struct bdds *bdds, bdd a, uint32_t variable, bool value)
{
    struct bdd_node node = bdds->nodes.items[a >> 1];
    return node.variable != variable ? a : (value ? node.high : node.low) ^ (a & 1);
}

static struct bdd_memo *memo_for(struct bdds *bdds, bdd a, bdd b, bdd c)
{
    return &bdds->memos[hash(a, b, c) & bdds->mask / SLOTS_PER_MEMO];
}

/* Whether there is no need to work it out: it is remembered, or the work has been stopped. */
static bool recall(struct bdds *bdds, bdd a, bdd b, bdd c, bdd *result)
{
    bdds_spend(bdds);
    struct bdd_memo memo = *memo_for(bdds, a, b, c);
    *result = bdds->stopped ? 0 : memo.result;
    return bdds->stopped || (memo.a == a && memo.b == b && memo.c == c);
}

bdd bdd_and_exists(struct bdds *bdds, bdd first, bdd second, bdd cube)
{
    bdd a = MAX(first, second), b = first == second ? 1 : MIN(first, second), result;
    if (!first || !second || a == (b ^ 1))
        return 0;
    uint32_t variable = MIN(top(bdds, a), top(bdds, b));
    while (top(bdds, cube) < variable)
        cube = branch(bdds, cube, top(bdds, cube), true);
    if (b == 1 && cube <= 1)
        return a;
    if (recall(bdds, a, b, cube, &result))
        return result;
    bool quantified = top(bdds, cube) == variable;
    result = bdd_and_exists(bdds, branch(bdds, a, variable, false),
                            branch(bdds, b, variable, false), cube);
    if (!quantified || result != 1) {
        bdd high = bdd_and_exists(bdds, branch(bdds, a, variable, true),
                                  branch(bdds, b, variable, true), cube);
        result = quantified ? bdd_or(bdds, result, high) : make(bdds, variable, result, high);
    }
    *memo_for(bdds, a, b, cube) = (struct bdd_memo){a, b, cube, result};
    return result;
}

bdd bdd_constrain(struct bdds *bdds, bdd a, bdd care)
{
    bdd result = a;
    /* No cube is false, so that marks these memos. */
    if (a <= 1 || care <= 1 || recall(bdds, a, care, 0, &result))
        return result;
    uint32_t variable = MIN(top(bdds, a), top(bdds, care));
    bdd low = branch(bdds, care, variable, false), high = branch(bdds, care, variable, true);
    result = bdd_constrain(bdds, branch(bdds, a, variable, !low), low ? low : high);
    if (low && high)
        result = make(bdds, variable, result,
                      bdd_constrain(bdds, branch(bdds, a, variable, true), high));
    *memo_for(bdds, a, care, 0) = (struct bdd_memo){a, care, 0, result};
    return result;
}

bdd bdd_shift(struct bdds *bdds, bdd a, int by)
{
    bdd result = a;
    if (a <= 1 || recall(bdds, a, 0, (bdd)by, &result))
        return result;
    uint32_t variable = top(bdds, a);
    bdd low = bdd_shift(bdds, branch(bdds, a, variable, false), by);
    result = make(bdds, variable + (uint32_t)by, low,
                  bdd_shift(bdds, branch(bdds, a, variable, true), by));
    *memo_for(bdds, a, 0, (bdd)by) = (struct bdd_memo){a, 0, (bdd)by, result};
    return result;
}

void bdd_pick(const struct bdds *bdds, bdd a, bool *values)
{
    while (a > 1) {
        uint32_t variable = top(bdds, a);
        values[variable] = !branch(bdds, a, variable, false);
        a = branch(bdds, a, variable, values[variable]);
    }
}

static void collect(struct bdds *bdds, uint32_t node)
{
    if (!node || bdds->stamps.items[node] == bdds->stamp)
        return;
    bdds->stamps.items[node] = bdds->stamp;
    collect(bdds, bdds->nodes.items[node].low >> 1);
    collect(bdds, bdds->nodes.items[node].high >> 1);
    vec_push(NULL, &bdds->collected, node);
}

const u32_vec *bdd_collect(struct bdds *bdds, bdd a)
{
    while (bdds->stamps.count < bdds->nodes.count)
        vec_push(NULL, &bdds->stamps, 0);
    bdds->stamp++;
    bdds->collected.count = 0;
    collect(bdds, bdds->stopped ? 0 : a >> 1);
    bdds->work += WORK_PER_VISIT * bdds->collected.count;
    return &bdds->collected;
}

void bdd_export(struct bdds *bdds, bdd a, const aig_lit *literals, diagram *out)
{
    const u32_vec *order = bdd_collect(bdds, a);
    g_autofree uint32_t *made = g_new0(uint32_t, bdds->nodes.count);
    VEC_EACH (index, order) {
        struct bdd_node node = bdds->nodes.items[*index];
        struct branch branch = {literals[node.variable], aig_map(made, node.low),
                                aig_map(made, node.high)};
        made[*index] = 2 * (vec_push(NULL, out, branch) + 1);
    }
    vec_push(NULL, out, (struct branch){AIG_FALSE, aig_map(made, a)});
}
