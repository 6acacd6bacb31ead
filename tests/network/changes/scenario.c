#include "network/changes/scenario.h"

#include "support/test.h"

#include "api/context.h"
#include "canreach/changes.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct input {
    int fd;
    char path[32];
    const char *paths[2];
};

unsigned scenario_seeds(unsigned usual)
{
    const char *given = g_getenv("CANREACH_SEEDS");
    return given ? (unsigned)g_ascii_strtoull(given, NULL, 10) : usual;
}

static GString *text_of(const struct scenario *scenario, unsigned state, bool with_properties)
{
    GString *text = g_string_new("");
    scenario->write(scenario, state, text);
    g_string_append(text, with_properties ? "---\nproperties:\n" : "");
    for (unsigned i = 0; with_properties && i < scenario->properties->len; i++)
        g_string_append(text, scenario->properties->pdata[i]);
    return text;
}

static void open_input(struct input *input, const struct scenario *scenario, unsigned state,
                       bool with_properties)
{
    g_autoptr(GString) text = text_of(scenario, state, with_properties);
    *input = (struct input){memfd_create("input", 0), .paths = {input->path}};
    snprintf(input->path, sizeof input->path, "/dev/fd/%d", input->fd);
    assert_int_equal(write(input->fd, text->str, text->len), text->len);
}

static struct results *finish(struct canreach *context, struct canreach_results *results)
{
    if (!results)
        fail_msg("%s", canreach_error(context));
    canreach_free(context);
    return (struct results *)results;
}

static unsigned last_state(const struct scenario *scenario)
{
    return (1U << scenario->count) - 1;
}

struct results *scenario_check(const struct scenario *scenario, unsigned state)
{
    struct input input;
    open_input(&input, scenario, state, true);
    struct canreach *context = canreach_new();
    struct canreach_network *network =
        canreach_network_load(context, &(struct canreach_inputs){input.paths});
    struct canreach_results *results = network ? canreach_check(network, NULL) : NULL;
    canreach_network_free(network);
    close(input.fd);
    return finish(context, results);
}

static struct results *compare(const struct scenario *scenario, bool is_diff)
{
    struct input before, after;
    open_input(&before, scenario, 0, false);
    open_input(&after, scenario, last_state(scenario), !scenario->is_natural);
    struct canreach *context = canreach_new();
    struct canreach_change change = {before.paths, after.paths};
    struct canreach_results *results =
        is_diff ? canreach_diff(context, &change, &(struct canreach_query){0}, CANREACH_FAIL_ON_ANY)
                : canreach_rollout(context, &change);
    close(before.fd);
    close(after.fd);
    return finish(context, results);
}

struct results *scenario_diff(const struct scenario *scenario)
{
    return compare(scenario, true);
}

struct results *scenario_rollout(const struct scenario *scenario)
{
    return compare(scenario, false);
}

char *scenario_rows(const struct scenario *scenario)
{
    struct results *diff = scenario_diff(scenario);
    GString *rows = g_string_new("");
    VEC_EACH (result, &diff->list)
        g_string_append_printf(rows, "%s %s\n", (*result)->headline, (*result)->network->count);
    results_free(diff);
    return g_string_free(rows, FALSE);
}

static bool is_allowed(const struct scenario *scenario, unsigned state)
{
    for (unsigned i = 0; i < scenario->count; i++)
        if (state >> i & 1 && scenario->needs[i] & ~state)
            return false;
    return true;
}

void scenario_choose_properties(struct scenario *scenario, unsigned most)
{
    GPtrArray *all = scenario->properties, *chosen = g_ptr_array_new_with_free_func(g_free);
    g_autofree unsigned *failures = g_new0(unsigned, all->len);
    struct rng rng = {scenario->seed};
    enum { AT_AN_END = 100 };
    for (unsigned round = 0; round < 6; round++) {
        unsigned state =
            round < 2 ? round * last_state(scenario) : rng_below(&rng, last_state(scenario) + 1);
        struct results *results =
            is_allowed(scenario, state) ? scenario_check(scenario, state) : NULL;
        for (unsigned i = 0; results && i < all->len; i++)
            if (results->list.items[i]->verdict != VERDICT_HOLDS)
                failures[i] += round < 2 ? AT_AN_END : 1;
        if (results)
            results_free(results);
    }
    for (unsigned breaks = 2; breaks--;)
        for (unsigned i = 0; i < all->len && chosen->len < most; i++)
            if (failures[i] < AT_AN_END && (failures[i] > 0) == breaks)
                g_ptr_array_add(chosen, g_strdup(all->pdata[i]));
    g_ptr_array_unref(all);
    scenario->properties = chosen;
}

static bool all_are_safe(const struct scenario *scenario, const bool *safe, unsigned done,
                         unsigned wave)
{
    for (unsigned part = wave;; part = (part - 1) & wave) {
        if (is_allowed(scenario, done | part) && !safe[done | part])
            return false;
        if (!part)
            return true;
    }
}

bool wave_is_safe(const struct scenario *scenario, const bool *safe, unsigned done, unsigned wave)
{
    for (unsigned i = 0; i < scenario->count; i++)
        if (wave >> i & 1 && scenario->needs[i] & ~done)
            return false;
    return all_are_safe(scenario, safe, done, wave);
}

unsigned fewest_waves(const struct scenario *scenario, const bool *safe)
{
    unsigned last = last_state(scenario), waves[1 << MOST_CHANGES] = {1};
    for (unsigned done = 0; done < last; done++)
        for (unsigned wave = last & ~done; waves[done] && wave; wave = (wave - 1) & last & ~done)
            if ((!waves[done | wave] || waves[done | wave] > waves[done] + 1) &&
                wave_is_safe(scenario, safe, done, wave))
                waves[done | wave] = waves[done] + 1;
    return waves[last] ? waves[last] - 1 : 0;
}

static void complain(const struct scenario *scenario, const char *condition, int line)
{
    g_autoptr(GString) before = text_of(scenario, 0, false);
    g_autoptr(GString) after = text_of(scenario, last_state(scenario), true);
    fprintf(stderr, "# before\n%s# after\n%s# seed %u: %s\n", before->str, after->str,
            scenario->seed, condition);
    _fail(__FILE__, line);
}

#define require(condition) ((condition) ? (void)0 : complain(scenario, #condition, __LINE__))

static unsigned state_of(const struct scenario *scenario, const struct rollout_evidence *rollout,
                         const u32_vec *changes)
{
    unsigned state = 0;
    VEC_EACH (change, changes) {
        unsigned i = 0;
        while (i < scenario->count &&
               strcmp(scenario->names[i], rollout->changes.items[*change].name) != 0)
            i++;
        require(i < scenario->count);
        state |= 1U << i;
    }
    return state;
}

/* With the advised lines added, no order can be unsafe. */
static void verify_advice(const struct scenario *scenario, const struct rollout_evidence *rollout,
                          const bool *safe)
{
    struct scenario bound = *scenario;
    VEC_EACH (advice, &rollout->advice) {
        if (!advice->line)
            return;
        bool is_for_deleting = g_str_has_prefix(advice->text, "deploy");
        for (unsigned own = 0; own < scenario->count; own++)
            for (unsigned other = 0; other < scenario->count; other++)
                if (g_str_equal(advice->resource, scenario->names[own]) &&
                    g_str_equal(advice->line + strlen("DependsOn: "), scenario->names[other]))
                    bound.needs[is_for_deleting ? other : own] |=
                        1U << (is_for_deleting ? own : other);
    }
    require(!rollout->advice.count || all_are_safe(&bound, safe, 0, last_state(scenario)));
}

static void verify_order(const struct scenario *scenario, const struct rollout_evidence *rollout,
                         const bool *safe, struct tally *tally)
{
    unsigned fewest = fewest_waves(scenario, safe), done = 0;
    require(rollout->order == (fewest ? ORDER_FOUND : ORDER_NONE));
    require(rollout->waves.count == fewest);
    require(fewest || rollout->conflict.count >= 2);
    VEC_EACH (changes, &rollout->waves) {
        unsigned wave = state_of(scenario, rollout, changes);
        require(wave && !(wave & done) && wave_is_safe(scenario, safe, done, wave));
        done |= wave;
    }
    verify_advice(scenario, rollout, safe);
    ++*(fewest ? &tally->ordered : &tally->impossible);
    tally->three_waves += fewest >= 3;
}

/* Now and then a random change comes out as none, and the states no longer correspond. */
static bool is_comparable(const struct scenario *scenario, const struct rollout_evidence *rollout)
{
    require(rollout->changes.count <= scenario->count);
    return rollout->changes.count == scenario->count;
}

void scenario_verify(struct scenario *scenario, struct tally *tally)
{
    g_autoptr(GPtrArray) properties = scenario->properties;
    bool safe[1 << MOST_CHANGES] = {0};
    int smallest = -1;
    if (!properties->len || !scenario->count)
        return;
    for (unsigned state = 0; state <= last_state(scenario); state++) {
        if (!is_allowed(scenario, state))
            continue;
        struct results *results = scenario_check(scenario, state);
        require(results_exit_status(results) != 3);
        safe[state] = results_exit_status(results) == 0;
        results_free(results);
        if (!safe[state] && (smallest < 0 || __builtin_popcount(state) < smallest))
            smallest = __builtin_popcount(state);
    }
    struct results *results = scenario_rollout(scenario);
    const struct result *result = results->list.items[0];
    const struct rollout_evidence *rollout = result->network->rollout;
    require(!result->unknowns.count);
    require(result->verdict == (smallest < 0 ? VERDICT_HOLDS : VERDICT_VIOLATED));
    tally->safe += smallest < 0;
    if (smallest >= 0 && is_comparable(scenario, rollout)) {
        unsigned state = state_of(scenario, rollout, &rollout->unsafe_state);
        require(is_allowed(scenario, state) && !safe[state]);
        require(__builtin_popcount(state) == smallest);
        verify_order(scenario, rollout, safe, tally);
    }
    results_free(results);
}
