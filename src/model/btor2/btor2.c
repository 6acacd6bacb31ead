#include "model/btor2/btor2.h"

#include "model/btor2/reader.h"

static bool read_update(struct reader *reader, bool is_init)
{
    struct sort sort;
    struct node value;
    int64_t id;
    struct node *state = btor2_sort(reader, &sort) ? btor2_reference(reader, "a state", &id) : NULL;
    if (!state)
        return false;
    if (state->kind != NODE_STATE || id < 0)
        return diag_error(reader->diags, reader->word_at, "%s is not a state", reader->word->str);
    if (is_init ? state->has_init : state->has_next)
        return diag_error(reader->diags, reader->word_at, "this state has its '%s' already",
                          is_init ? "init" : "next");
    if (!btor2_check_sort(reader, reader->word_at, state->sort, sort) ||
        !btor2_value(reader, &value))
        return false;
    /* One value may start every element of an array. */
    if (is_init && !value.sort.index_width)
        sort.index_width = 0;
    if (!btor2_check_sort(reader, reader->word_at, value.sort, sort))
        return false;
    *(is_init ? &state->has_init : &state->has_next) = true;
    for (uint32_t i = 0; i < state->bits.width; i++) {
        struct latch *latch = &reader->model->circuit.latches.items[state->first_latch + i];
        aig_lit bit = value.bits.bits[i % value.bits.width];
        if (!is_init)
            latch->next = bit;
        else if (bit <= AIG_TRUE)
            latch->init = bit;
        else
            vec_push(reader->model->arena, &reader->starts, aig_iff(reader->aig, latch->now, bit));
    }
    return true;
}

/* Reads the optional symbol that ends a line. */
static const char *read_name(struct reader *reader)
{
    const char *name = btor2_word(reader);
    return *name ? arena_strdup(reader->model->arena, name) : NULL;
}

static bool read_property(struct reader *reader, span at, bool is_justice)
{
    struct model *model = reader->model;
    int64_t count = 1;
    u32_vec literals = {0};
    if (is_justice && !btor2_number(reader, "a count", 0, INT32_MAX, &count))
        return false;
    for (aig_lit bit; literals.count < count; vec_push(model->arena, &literals, bit))
        if (!btor2_bit(reader, &bit))
            return false;
    struct spec spec =
        is_justice ? model_justice_spec(model, &literals)
                   : (struct spec){.formula = formula_atom(model, aig_not(literals.items[0]))};
    spec.witness_name = is_justice ? arena_printf(model->arena, "j%u", reader->justice_count++)
                                   : arena_printf(model->arena, "b%u", reader->bad_count++);
    const char *name = read_name(reader);
    spec.id = name ? name : spec.witness_name;
    spec.at = at;
    vec_push(model->arena, &model->specs, spec);
    return true;
}

static bool read_assumption(struct reader *reader, bool is_fairness)
{
    struct model *model = reader->model;
    aig_lit bit;
    if (!btor2_bit(reader, &bit))
        return false;
    if (is_fairness) {
        vec_push(model->arena, &model->fairness, (struct fairness){AIG_TRUE, bit});
    } else {
        circuit_constrain(&model->circuit, bit);
        model->assumption_count++;
    }
    return true;
}

static bool read_line(struct reader *reader)
{
    const char *start = reader->at;
    if (!*btor2_word(reader))
        return true;
    reader->at = start;
    struct node *node = ARENA_NEW(reader->model->arena, struct node);
    *node = (struct node){NODE_OTHER, .at = reader->word_at};
    int64_t id;
    if (!btor2_number(reader, "a line's id", 1, INT32_MAX, &id))
        return false;
    if (g_hash_table_contains(reader->nodes, GINT_TO_POINTER(id)))
        return diag_error(reader->diags, node->at, "the id %s is used twice", reader->word->str);
    reader->largest_id = MAX(reader->largest_id, id);
    g_autofree char *name = g_strdup(btor2_word(reader));
    bool read = !*name ? diag_error(reader->diags, reader->word_at, "expected an operator")
                : IS(name, "sort")               ? btor2_sort_line(reader, node)
                : IS(name, "init", "next")       ? read_update(reader, *name == 'i')
                : IS(name, "bad", "justice")     ? read_property(reader, node->at, *name == 'j')
                : IS(name, "constraint", "fair") ? read_assumption(reader, *name == 'f')
                : IS(name, "output")             ? btor2_value(reader, node)
                                     : btor2_value_line(reader, node, name, reader->word_at);
    if (!read)
        return false;
    g_hash_table_insert(reader->nodes, GINT_TO_POINTER(id), node);
    node->name = read_name(reader);
    if (IS(name, "output"))
        node->kind = NODE_OTHER;
    if (node->name && node->bits.bits && (node->kind == NODE_VALUE || node->kind == NODE_OTHER))
        vec_push(reader->model->arena, &reader->named, node);
    if (node->kind != NODE_OTHER && !reader->at[strcspn(reader->at, "\r\n")])
        return diag_error(
            reader->diags, node->at,
            "nothing uses this last line, which has no ending; is the file cut short?");
    return !*btor2_word(reader) ||
           diag_error(reader->diags, reader->word_at, "expected the end of the line");
}

static void add_variables(struct reader *reader, const struct node *node, enum variable_role role,
                          uint32_t position)
{
    struct model *model = reader->model;
    const char *name = node->name ? node->name
                                  : arena_printf(model->arena, "%s%u",
                                                 role == ROLE_STATE ? "state" : "input", position);
    uint32_t width = node->sort.width, index_width = node->sort.index_width;
    for (uint32_t i = 0; i < 1U << index_width; i++) {
        struct variable variable = {index_width ? arena_printf(model->arena, "%s[%u]", name, i)
                                                : name,
                                    node->at,
                                    role,
                                    width == 1 ? TYPE_BIT : TYPE_UNSIGNED,
                                    bv_slice(node->bits, i * width, width),
                                    .position = position,
                                    i,
                                    index_width,
                                    !node->has_init,
                                    !node->has_next};
        vec_push(model->arena, &model->variables, variable);
    }
}

/* Yosys leaves a register unnamed when it drives a port or a wire, and names that instead. */
static void adopt_names(struct reader *reader)
{
    g_autoptr(GHashTable) unnamed = g_hash_table_new(NULL, NULL);
    VEC_EACH (leaf, &reader->leaves)
        if (!(*leaf)->name)
            g_hash_table_insert(unnamed, (*leaf)->bits.bits, *leaf);
    VEC_EACH (named, &reader->named) {
        struct node *leaf = g_hash_table_lookup(unnamed, (*named)->bits.bits);
        if (leaf && !leaf->name && leaf->bits.width == (*named)->bits.width)
            leaf->name = g_steal_pointer(&(*named)->name);
    }
}

static void finish(struct reader *reader)
{
    struct model *model = reader->model;
    uint32_t state_count = 0, input_count = 0;
    adopt_names(reader);
    VEC_EACH (leaf, &reader->leaves) {
        const struct node *node = *leaf;
        bool is_state = node->kind == NODE_STATE;
        add_variables(reader, node, is_state ? ROLE_STATE : ROLE_INPUT,
                      is_state ? state_count++ : input_count++);
        for (uint32_t i = 0; is_state && !node->has_next && i < node->bits.width; i++)
            model->circuit.latches.items[node->first_latch + i].next =
                circuit_add_input(&model->circuit);
    }
    VEC_EACH (named, &reader->named)
        if ((*named)->name && !(*named)->sort.index_width)
            add_variables(reader, *named, ROLE_DERIVED, 0);
    VEC_EACH (start, &reader->starts)
        circuit_constrain(&model->circuit,
                          aig_implies(reader->aig, model_first_step(model), *start));
}

/* Nothing counts the lines, and one that is missing changes the model. */
static bool is_whole(const struct source *source, struct diags *diags)
{
    return !g_str_has_prefix(source->text, "; BTOR description generated by Yosys") ||
           strstr(source->text, "; end of yosys output") ||
           diag_error(diags, source_span(source, source->size),
                      "the file is cut short: Yosys ends it with '; end of yosys output'");
}

bool btor2_read(struct model *model, struct diags *diags, struct budget *budget)
{
    if (!is_whole(model->source, diags))
        return false;
    g_autoptr(GString) word = g_string_new("");
    struct reader reader = {model,
                            diags,
                            model->circuit.aig,
                            model->source->text,
                            .word = word,
                            table_by_pointer(model->arena)};
    const char *end = model->source->text + model->source->size;
    for (; reader.at < end; reader.at++) {
        if (!read_line(&reader) || !model_may_grow(model, diags, budget, reader.word_at))
            return false;
        reader.at += strcspn(reader.at, "\r\n");
        if (!*reader.at && reader.at < end)
            return diag_error(diags, reader.word_at, "this line has a zero byte");
    }
    finish(&reader);
    return true;
}
