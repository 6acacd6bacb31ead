#include "canreach/changes.h"

#include "api/network.h"
#include "network/analysis/diff/diff.h"
#include "network/analysis/rollout/rollout.h"
#include "network/transition.h"

static bool is_empty(const char *const *paths)
{
    return !paths || !*paths;
}

static const char *const *join_paths(struct arena *arena, const char *const *own,
                                     const char *const *shared)
{
    string_vec paths = {0};
    for (; own && *own; own++)
        vec_push(arena, &paths, *own);
    for (; shared && *shared; shared++)
        vec_push(arena, &paths, *shared);
    vec_push(arena, &paths, NULL);
    return paths.items;
}

static struct transition *load_sides(struct canreach_network *after,
                                     const struct canreach_change *change)
{
    struct reading *reading = &after->reading, earlier = *reading;
    const char *const *old = is_empty(change->before) ? change->after : change->before;
    const char *const *new = is_empty(change->after) ? change->before : change->after;
    reading->diags->sources->rereads = true;
    old = join_paths(reading->arena, old, change->both.paths);
    new = join_paths(reading->arena, new, change->both.paths);
    if (!*new)
        return diag_error(reading->diags, NO_SPAN,
                          "name the inputs with --before and --after, or give a Terraform plan"),
               NULL;
    struct network *network = reading->diags->error_count ? NULL : network_load(reading, new);
    earlier.before = g_strv_equal(old, new);
    earlier.skips_properties = true;
    if (network && !reading->has_plan && (is_empty(change->before) || is_empty(change->after)))
        return diag_error(reading->diags, NO_SPAN,
                          "give both --before and --after; only a Terraform plan holds both sides"),
               NULL;
    const struct network *before = network ? network_load(&earlier, old) : NULL;
    if (!before)
        return NULL;
    after->network = network;
    return transition_new(reading, before, network);
}

/* The network handle is the after side's. Returns NULL if there is no more to do. */
static struct transition *begin(struct canreach *context, const struct canreach_change *change,
                                const char *command, struct canreach_network **after,
                                struct results **results)
{
    *after = g_new(struct canreach_network, 1);
    **after = (struct canreach_network){context, api_reading(context, &change->both),
                                        .draw = change->both.draw};
    struct transition *transition = load_sides(*after, change);
    /* What was left unread makes errors that are not there. */
    if (context->budget.stop) {
        diags_clear((*after)->reading.diags);
        (*after)->network = NULL;
    }
    *results = api_network_begin(*after, command);
    return (*after)->network && !(*after)->reading.diags->error_count ? transition : NULL;
}

static struct canreach_results *end(struct canreach_network *after, struct results *results)
{
    struct canreach_results *answer = api_network_end(after, results);
    canreach_network_free(after);
    return answer;
}

struct canreach_results *canreach_diff(struct canreach *context,
                                       const struct canreach_change *change,
                                       const struct canreach_query *query,
                                       enum canreach_fail_on fail_on)
{
    struct canreach_network *after;
    struct results *results;
    struct transition *transition = begin(context, change, "diff", &after, &results);
    struct question question;
    bool any = fail_on == CANREACH_FAIL_ON_ANY;
    const bool fails[SIDE_COUNT] = {[SIDE_BEFORE] = any || fail_on == CANREACH_FAIL_ON_CLOSED,
                                    [SIDE_AFTER] = any || fail_on == CANREACH_FAIL_ON_OPENED};
    if (transition && api_question(query, results->arena, after->reading.diags, &question) &&
        diff(transition, after->graph, &question, fails, results) && !context->budget.stop &&
        transition->stand_ins) {
        question.may_select_nothing = true;
        diff(transition->stand_ins, after->graph, &question, fails, results);
    }
    return end(after, results);
}

struct canreach_results *canreach_rollout(struct canreach *context,
                                          const struct canreach_change *change)
{
    struct canreach_network *after;
    struct results *results;
    struct transition *transition = begin(context, change, "rollout", &after, &results);
    if (transition)
        rollout(transition, after->graph, results);
    return end(after, results);
}
