/* Tells a model's format from its content, and calls that reader. */
#include "model/aiger/aiger.h"
#include "model/btor2/btor2.h"
#include "model/smv/smv.h"

#include <glib.h>

static enum model_format format_of(const char *text)
{
    while (g_ascii_isspace(*text))
        text++;
    if ((g_str_has_prefix(text, "aig") || g_str_has_prefix(text, "aag")) &&
        !g_ascii_isalnum(text[3]))
        return FORMAT_AIGER;
    return *text == ';' || g_ascii_isdigit(*text) ? FORMAT_BTOR2 : FORMAT_SMV;
}

/* Returns the name as valid UTF-8, with a number added if it is taken. */
static const char *distinct(struct arena *arena, GHashTable *taken, const char *name)
{
    if (!g_utf8_validate(name, -1, NULL))
        name = arena_defer(arena, g_free, g_utf8_make_valid(name, -1));
    while (!g_hash_table_add(taken, (char *)name))
        name = arena_printf(arena, "%s#%u", name, g_hash_table_size(taken) + 1);
    return name;
}

/* Symbols in circuits may repeat, but results are keyed by name. */
static void make_names_distinct(struct model *model)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    VEC_EACH (variable, &model->variables)
        variable->name = distinct(model->arena, taken, variable->name);
    g_hash_table_remove_all(taken);
    VEC_EACH (spec, &model->specs)
        spec->id = distinct(model->arena, taken, spec->id);
}

struct model *model_from_source(struct diags *diags, const struct source *source,
                                struct budget *budget)
{
    struct model *model = ARENA_NEW(diags->arena, struct model);
    *model = (struct model){diags->arena, format_of(source->text), diags->sources, source,
                            .moves = AIG_TRUE};
    struct aig *aig = arena_defer(diags->arena, (void (*)(void *))aig_free, aig_new());
    model->circuit.aig = aig;
    aig->limit = MODEL_MAX_NODES;
    span start = source_span(source, 0);
    if (!model_may_grow(model, diags, budget, start))
        return model;

    if (!source->text[strspn(source->text, " \t\r\n")])
        return diag_error(diags, start, "the file is empty, or is not text"), NULL;
    bool read = model->format == FORMAT_AIGER   ? aiger_read(model, diags, budget)
                : model->format == FORMAT_BTOR2 ? btor2_read(model, diags, budget)
                                                : smv_read(model, diags, budget);
    if (!read && !model->unread && g_regex_match_simple("\\.(ya?ml|json)$", source->path, 0, 0))
        diag_note(diags, NO_SPAN, "a network is checked by `canreach check`");
    read = read && model_may_grow(model, diags, budget, start);
    if (model->unread)
        return model;
    if (read && !model->specs.count)
        read = diag_error(diags, start, "nothing to check: the model has no specification");
    if (read)
        make_names_distinct(model);
    aig->limit = AIG_MAX_NODES;
    return read ? model : NULL;
}
