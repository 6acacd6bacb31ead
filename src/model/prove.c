/* Gives the specifications turns of growing length, so that a hard one does not starve the rest. */
#include "model/prover.h"
#include "model/slice.h"

#include <glib.h>

enum { TURN_GROWTH = 6, FEWEST_TO_SLICE = 8 };
static const uint64_t first_turn = WORK_MILLISECONDS(400), deadlock_turn = WORK_MILLISECONDS(300);

struct entry {
    const struct spec *spec;
    struct result *result;
    bool is_final;
};

typedef VEC(struct entry) agenda;

static bool check_ids(const struct model *model, const char *const *ids, struct diags *diags)
{
    string_vec known = {0};
    VEC_EACH (spec, &model->specs)
        vec_push(model->arena, &known, spec->id);
    vec_push(model->arena, &known, NULL);
    for (; ids && *ids; ids++)
        if (!g_strv_contains(known.items, *ids))
            return diag_unknown(diags, NO_SPAN, "specification", *ids, known.items,
                                known.count - 1);
    return true;
}

static void clear(struct prover *prover, const struct spec *spec, struct result *result)
{
    static const enum witness_format formats[] = {
        [FORMAT_AIGER] = WITNESS_AIGER, [FORMAT_BTOR2] = WITNESS_BTOR2};
    struct arena *arena = prover->results->arena;
    struct model_evidence evidence = {arena_strdup(arena, spec->text),
                                      .witness_format = formats[prover->model->format],
                                      .witness_name = arena_strdup(arena, spec->witness_name)};
    *result =
        (struct result){arena_strdup(arena, spec->id), VERDICT_UNKNOWN,
                        .source = results_place(prover->results, prover->model->sources, spec->at),
                        .model = arena_copy(arena, &evidence, sizeof evidence)};
}

/* A trace shows every variable, so one that a slice gives is found again in the whole model. */
static bool decide(struct prover *prover, struct slicer *slicer, const struct entry *entry)
{
    struct model *slice = slicer ? slice_new(slicer, entry->spec) : NULL;
    clear(prover, entry->spec, entry->result);
    if (slice) {
        struct prover part = {slice, prover->options, prover->results, prover->limits,
                              .whole = prover};
        bool is_final = model_decide(&part, slice->specs.items, entry->result);
        slice_free(slice);
        if (!entry->result->model->trace)
            return is_final;
        clear(prover, entry->spec, entry->result);
    }
    return model_decide(prover, entry->spec, entry->result);
}

static void take_turns(struct prover *prover, agenda *entries)
{
    bool slices = entries->count >= FEWEST_TO_SLICE && !prover->options->cegar;
    struct slicer *slicer = slices ? slicer_new(prover->model) : NULL;
    struct budget *budget = prover->limits.budget;
    uint32_t open = entries->count;
    for (uint64_t work = first_turn; open && !budget_spent(budget); work *= TURN_GROWTH)
        VEC_EACH (entry, entries) {
            if (entry->is_final || budget_spent(budget))
                continue;
            struct result earlier = *entry->result;
            /* A lone invariant has only one search, and no reason to start it again. */
            prover->limits.work = open == 1 && entry->spec->kind == SPEC_INVARIANT ? 0 : work;
            open -= entry->is_final = decide(prover, slicer, entry);
            entry->result->model->depth = MAX(entry->result->model->depth, earlier.model->depth);
        }
}

static void give_up(struct prover *prover, struct result *result, const char *headline,
                    const char *cause)
{
    if (!result->headline)
        result->headline = headline;
    vec_push(prover->results->arena, &result->unknowns, cause);
}

/* Adds what the verdict rests on, and what else the user should know of the model. */
static void add_remarks(struct prover *prover, struct result *result)
{
    struct arena *arena = prover->results->arena;
    uint32_t count = prover->model->assumption_count;
    if (count && result->verdict == VERDICT_HOLDS)
        vec_push(arena, &result->assumptions,
                 arena_printf(arena, "the model's %u constraint%s at every step", count,
                              count == 1 ? " holds" : "s hold"));
    if (prover->longest_run)
        vec_push(arena, &result->notes,
                 arena_printf(arena,
                              "the model deadlocks: the constraints let no run go past step %u",
                              prover->longest_run - 1));
    prover->limits.work = deadlock_turn;
    enum answer deadlock = result->failing ? prover->can_deadlock : model_can_deadlock(prover);
    result->model->deadlock = prover->deadlock;
    if (deadlock == ANSWER_YES)
        vec_push(arena, &result->notes,
                 arena_printf(arena, "the model can deadlock at step %u",
                              prover->deadlock->steps.count - 1));
    else if (deadlock != ANSWER_NO && result->verdict == VERDICT_HOLDS)
        vec_push(arena, &result->notes, "it was too hard to tell whether the model can deadlock");
}

static void conclude(struct prover *prover, struct entry *entry)
{
    struct result *result = entry->result;
    if (!entry->is_final)
        give_up(prover, result, depth_headline(prover->results->arena, result->model->depth),
                budget_reason(prover->limits.budget));
    add_remarks(prover, result);
}

static agenda draw_up(struct prover *prover)
{
    const struct model *model = prover->model;
    const char *const *ids = prover->options->specs;
    agenda entries = {0};
    VEC_EACH (spec, &model->specs)
        if (!ids || !*ids || g_strv_contains(ids, spec->id)) {
            vec_push(model->arena, &entries, (struct entry){spec, results_add(prover->results)});
            clear(prover, spec, vec_last(&entries).result);
        }
    return entries;
}

struct results *model_prove(struct model *model, const struct prove_options *options,
                            struct diags *diags)
{
    if (!model->unread && !check_ids(model, options->specs, diags))
        return NULL;
    struct budget *budget = options->safety.limits.budget;
    struct prover prover = {model, options, results_new("prove", SUBJECT_MODEL), {budget}};
    if (model->unread) {
        struct result *result = results_add(prover.results);
        clear(&prover, &(struct spec){"model", .at = model->source->start}, result);
        give_up(&prover, result, "The model was not read to its end.", budget_reason(budget));
        return prover.results;
    }
    agenda entries = draw_up(&prover);
    enum answer start = model_has_start(&prover), hazard = model_meets_hazard(&prover, diags);
    if (hazard == ANSWER_YES) {
        results_free(prover.results);
        return NULL;
    }
    if (start == ANSWER_YES && hazard == ANSWER_NO)
        take_turns(&prover, &entries);
    VEC_EACH (entry, &entries) {
        if (start == ANSWER_NO)
            give_up(&prover, entry->result,
                    "The model has no initial state, so this would hold vacuously.",
                    "the initial values and the constraints contradict each other");
        else if (hazard != ANSWER_NO)
            give_up(&prover, entry->result,
                    "It is not known whether every value stays within its type.",
                    budget_spent(budget) ? budget_reason(budget) : "the question is too large");
        else
            conclude(&prover, entry);
    }
    return prover.results;
}
