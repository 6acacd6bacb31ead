#include "network/analysis/rollout/duty.h"

#include "base/table.h"
#include "network/analysis/diff/ends.h"
#include "network/analysis/judge.h"

#include <string.h>

static bool wants_arrival(const struct property *property)
{
    return property->question->expect != EXPECT_UNREACHABLE;
}

static struct duty *duty_new(struct survey *survey, struct property *property)
{
    bool possible = property->from.entries.count && property->to.entries.count;
    VEC_EACH (via, &property->via)
        possible &= via->entries.count > 0;
    property->transition = survey->transition;
    struct duty duty = {arena_copy(survey->arena, property, sizeof *property),
                        property->from.entries, property->to.entries};
    return possible ? arena_copy(survey->arena, &duty, sizeof duty) : NULL;
}

static void add_gap(struct probe *probe, struct gap gap)
{
    vec_push(probe->arena, &probe->gaps, gap);
    if (probe->finding == FINDING_SAFE)
        probe->finding = FINDING_OPEN;
}

static void add_gap_on(struct probe *probe, struct gap gap, uint32_t change)
{
    vec_push(probe->arena, &gap.changes, change);
    add_gap(probe, gap);
}

void probe_undecided(void *data, const struct endpoint *from, const struct endpoint *to,
                     const string_vec *doubts)
{
    struct probe *probe = data;
    const struct property *property = probe->duty->property;
    struct gap gap = {from ? roster_find(probe->survey, &property->from, from) : NULL,
                      to ? roster_find(probe->survey, &property->to, to) : NULL};
    VEC_EACH (doubt, doubts) {
        uint32_t change = change_in_doubt(probe->survey->transition, *doubt);
        if (change != NO_CHANGE)
            vec_push(probe->arena, &gap.changes, change);
        else if (probe->doubts.count < 20)
            strings_add_once(probe->arena, &probe->doubts, *doubt);
    }
    add_gap(probe, gap);
}

static void report_missing(struct probe *probe, const char *name)
{
    probe->finding = FINDING_UNSAFE;
    if (!probe->evidence)
        return;
    struct result *result = results_add(probe->evidence);
    result->network = ARENA_NEW(probe->evidence->arena, struct network_evidence);
    result->headline = arena_printf(probe->evidence->arena, "%s does not exist.", name);
}

/* While a thing is being replaced, packets must reach the newest self that it has. */
static void name_newest(struct probe *probe, const struct roster_entry *entry, struct gap gap,
                        struct selector *selector)
{
    struct survey *survey = probe->survey;
    uint32_t change = (uint32_t)(entry->renewal - survey->transition->changes.items);
    bool old = moment_read(&survey->moment, change) == STANDING_PENDING;
    change = old ? entry->renewal->replaces : change;
    enum standing standing = moment_read(&survey->moment, change);
    if (standing == STANDING_OPEN)
        add_gap_on(probe, gap, change);
    else if (old && standing == STANDING_APPLIED)
        report_missing(probe, entry->name);
    else
        roster_name(survey, entry, old, probe->arena, selector);
}

static struct selector name_all(struct probe *probe, const struct roster *roster,
                                const entry_vec *entries)
{
    const struct property *property = probe->duty->property;
    bool sends = roster == &property->from, is_end = sends || roster == &property->to;
    struct selector selector = {.at = roster->selector->at};
    VEC_EACH (each, entries) {
        const struct roster_entry *entry = *each;
        if (entry->renewal && is_end && wants_arrival(property)) {
            name_newest(probe, entry, (struct gap){sends ? entry : NULL, sends ? NULL : entry},
                        &selector);
            continue;
        }
        roster_name(probe->survey, entry, false, probe->arena, &selector);
        if (entry->renewal)
            roster_name(probe->survey, entry, true, probe->arena, &selector);
    }
    VEC_EACH (exception, &roster->selector->exceptions) {
        endpoint_vec found = {0};
        vec_push(probe->arena, &selector.exceptions, *exception);
        if (g_hash_table_size(probe->survey->renewed))
            ends_find(probe->survey->transition->sides[SIDE_BEFORE], exception, probe->arena,
                      &found);
        VEC_EACH (endpoint, &found) {
            const struct change *renewal =
                g_hash_table_lookup(probe->survey->renewed, (*endpoint)->name);
            if (renewal)
                vec_push(probe->arena, &selector.exceptions,
                         (struct pattern){
                             probe->survey->transition->changes.items[renewal->replaces].name});
        }
    }
    return selector;
}

static void keep_found(struct probe *probe, struct pattern *patterns, uint32_t *count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < *count; i++) {
        endpoint_vec found = {0};
        ends_find(probe->survey->network, &patterns[i], probe->arena, &found);
        if (found.count)
            patterns[kept++] = patterns[i];
    }
    *count = kept;
}

/* Those of the points on the way that the state has. */
static struct selector name_present(struct probe *probe, const struct roster *roster)
{
    struct selector selector = name_all(probe, roster, &roster->entries);
    keep_found(probe, selector.patterns.items, &selector.patterns.count);
    keep_found(probe, selector.exceptions.items, &selector.exceptions.count);
    return selector;
}

/* Returns false if no path can cross all the `via` points. */
static bool put_question(struct probe *probe, struct question *question)
{
    const struct property *property = probe->duty->property;
    *question = *property->question;
    question->may_select_nothing = true;
    question->from = name_all(probe, &property->from, &probe->duty->from);
    question->to = name_all(probe, &property->to, &probe->duty->to);
    question->via.items = question->avoid.items = NULL;
    question->via.count = question->via.capacity = 0;
    question->avoid.count = question->avoid.capacity = 0;
    VEC_EACH (roster, &property->avoid) {
        struct selector avoid = name_present(probe, roster);
        if (avoid.patterns.count)
            vec_push(probe->arena, &question->avoid, avoid);
    }
    VEC_EACH (roster, &property->via) {
        vec_push(probe->arena, &question->via, name_present(probe, roster));
        if (vec_last(&question->via).patterns.count)
            continue;
        if (wants_arrival(property))
            report_missing(probe, roster->entries.items[0]->name);
        return false;
    }
    return probe->finding != FINDING_UNSAFE;
}

struct probe duty_probe(struct survey *survey, const struct duty *duty, const uint8_t *standings,
                        struct results *evidence)
{
    struct probe probe = {survey, duty, arena_new(), evidence};
    survey->transition = duty->property->transition;
    struct network network = *survey_enter(survey, standings);
    network.diags = &(struct diags){probe.arena, network.diags->sources};
    struct question question;
    if (put_question(&probe, &question))
        duty->property->judge(&probe, &network, &question);
    if (network.diags->error_count)
        probe_undecided(&probe, NULL, NULL, &(string_vec){&network.diags->list.items->message, 1});
    VEC_EACH (change, &survey->moment.reads) {
        if (standings[*change] == STANDING_OPEN &&
            survey->transition->changes.items[*change].is_rigid) {
            probe = (struct probe){survey, duty, probe.arena};
            add_gap_on(&probe, (struct gap){0}, *change);
            break;
        }
    }
    return probe;
}

void probe_end(struct probe *probe)
{
    arena_free(probe->arena);
}

static void add_end(struct arena *arena, GHashTable *seen, entry_vec *list,
                    const struct roster_entry *end, const entry_vec *all)
{
    if (!end)
        *list = *all;
    else if (list->items != all->items && g_hash_table_add(seen, (void *)end))
        vec_push(arena, list, end);
}

void duty_divide(const struct probe *probe, duty_vec *parts)
{
    struct group {
        struct duty *duty;
        GHashTable *seen;
    };
    struct arena *arena = probe->survey->arena;
    GHashTable *groups = table_by_name(probe->arena);
    g_autoptr(GString) key = g_string_new("");
    VEC_EACH (gap, &probe->gaps) {
        g_string_printf(key, "%d%d", !gap->from, !gap->to);
        VEC_EACH (change, &gap->changes)
            g_string_append_printf(key, " %u", *change);
        struct group *group = g_hash_table_lookup(groups, key->str);
        if (!group) {
            group = ARENA_NEW(probe->arena, struct group);
            *group = (struct group){ARENA_NEW(arena, struct duty), table_by_pointer(probe->arena)};
            group->duty->property = probe->duty->property;
            g_hash_table_insert(groups, arena_strdup(probe->arena, key->str), group);
            vec_push(arena, parts, group->duty);
        }
        add_end(arena, group->seen, &group->duty->from, gap->from, &probe->duty->from);
        add_end(arena, group->seen, &group->duty->to, gap->to, &probe->duty->to);
    }
}

static void judge_stated(struct probe *probe, const struct network *network,
                         const struct question *question)
{
    struct results scratch = {probe->arena, "rollout", SUBJECT_NETWORK};
    struct results *results = probe->evidence ? probe->evidence : &scratch;
    struct judging judging = {
        .as_is = true, .undecided = probe->evidence ? NULL : probe_undecided, .data = probe};
    if (!judge(network, probe->survey->graph, question, judging, results))
        return;
    const struct result *result = vec_last(&results->list);
    if (result->verdict == VERDICT_VIOLATED)
        probe->finding = FINDING_UNSAFE;
    else if (result->verdict == VERDICT_UNKNOWN)
        probe_undecided(probe, NULL, NULL, &result->unknowns);
}

struct duty *stated_duty(struct survey *survey, const struct question *question)
{
    struct property property = {question, .judge = judge_stated};
    bool lasting = wants_arrival(&property);
    property.from = roster_new(survey, &question->from, lasting);
    property.to = roster_new(survey, &question->to, lasting);
    VEC_EACH (via, &question->via)
        vec_push(survey->arena, &property.via, roster_new(survey, via, lasting));
    VEC_EACH (avoid, &question->avoid)
        vec_push(survey->arena, &property.avoid, roster_new(survey, avoid, false));
    return duty_new(survey, &property);
}
