#include "canreach/model.h"

#include "api/context.h"
#include "model/prove.h"
#include "report/model.h"

enum { DEFAULT_DEPTH = 1000 };

struct canreach_model {
    struct diags *diags;
    struct model *model;
};

struct canreach_model *canreach_model_load(struct canreach *context, const char *path)
{
    struct arena *arena = arena_new();
    struct canreach_model *loaded = ARENA_NEW(arena, struct canreach_model);
    loaded->diags = diags_new(arena);
    loaded->diags->sources->budget = &context->budget;
    const struct source *source = source_read(loaded->diags, path);
    if (!source && !loaded->diags->error_count) /* the budget is spent, so it will be unread */
        source = source_from_text(loaded->diags, path, "", 0);
    if (source)
        loaded->model = model_from_source(loaded->diags, source, &context->budget);
    if (api_finish(context, loaded->diags))
        return loaded;
    arena_free(arena);
    return NULL;
}

void canreach_model_free(struct canreach_model *model)
{
    if (model)
        arena_free(model->diags->arena);
}

const char *canreach_model_format(const struct canreach_model *model)
{
    static const char *const names[] = {
        [FORMAT_SMV] = "smv", [FORMAT_AIGER] = "aiger", [FORMAT_BTOR2] = "btor2"};
    return names[model->model->format];
}

struct canreach_results *canreach_prove(struct canreach *context, struct canreach_model *model,
                                        const struct canreach_prove_options *options)
{
    struct canreach_prove_options given = options ? *options : (struct canreach_prove_options){0};
    struct prove_options chosen = {.safety = {given.engine == CANREACH_ENGINE_IC3   ? SAFETY_IC3
                                              : given.engine == CANREACH_ENGINE_BMC ? SAFETY_BMC
                                                                                    : SAFETY_ALL,
                                              {&context->budget}},
                                   .cegar = given.engine == CANREACH_ENGINE_CEGAR,
                                   .explain = given.explain,
                                   .specs = given.specs};
    if (given.engine == CANREACH_ENGINE_BMC)
        chosen.safety.limits.depth = given.depth ? given.depth : DEFAULT_DEPTH;
    struct results *results = model_prove(model->model, &chosen, model->diags);
    api_finish(context, model->diags);
    return api_export(results);
}

char *canreach_model_file(const struct canreach_results *results, enum canreach_model_file kind)
{
    static bool (*const writers[])(GString *, const struct results *) = {
        [CANREACH_FILE_VCD] = model_write_vcd,
        [CANREACH_FILE_WITNESS] = model_write_witnesses,
        [CANREACH_FILE_GRAPHS] = model_write_graphs};
    GString *out = g_string_new("");
    bool written = api_results(results)->subject == SUBJECT_MODEL && kind < G_N_ELEMENTS(writers) &&
                   writers[kind](out, api_results(results));
    return g_string_free(out, !written);
}
