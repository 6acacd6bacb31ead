/* Builds the model: variables become latches, assignments their next values, and the other
 * sections constraints. */
#include "model/smv/smv.h"

#include "model/smv/scope.h"

#include <pthread.h>

/* Enough for SMV_MAX_DEPTH levels of evaluation. Only what is used is ever backed by memory. */
static const size_t stack_size = (size_t)256 << 20;

static bool assign(struct smv *smv, struct symbol *symbol, enum item_kind kind,
                   struct binding *binding)
{
    for (uint32_t i = 0; i < symbol->elements.count; i++) {
        struct binding part = {
            binding->expr,         binding->instance, binding->at, .whole = binding, i,
            symbol->elements.count};
        if (!assign(smv, symbol->elements.items[i], kind,
                    arena_copy(smv->model->arena, &part, sizeof part)))
            return false;
    }
    if (symbol->kind == SYMBOL_ARRAY)
        return true;
    if (symbol->kind != SYMBOL_VARIABLE || symbol->section == ITEM_IVAR ||
        (symbol->section == ITEM_FROZENVAR && kind != ITEM_ASSIGN_INIT))
        return diag_error(smv->diags, binding->at,
                          "'%s' is not a variable that can be assigned here", symbol->name);
    const struct binding *earlier = symbol->always             ? symbol->always
                                    : kind != ITEM_ASSIGN_NEXT ? symbol->init
                                                               : NULL;
    VEC_EACH (next, &symbol->nexts)
        if (kind == ITEM_ASSIGN_ALWAYS ||
            (kind == ITEM_ASSIGN_NEXT && (*next)->instance->process == binding->instance->process))
            earlier = *next;
    if (earlier) {
        diag_error(smv->diags, binding->at, "'%s' is assigned twice", symbol->name);
        diag_note(smv->diags, earlier->at, "also assigned here");
        return false;
    }
    if (kind == ITEM_ASSIGN_NEXT)
        vec_push(smv->model->arena, &symbol->nexts, binding);
    else
        *(kind == ITEM_ASSIGN_INIT ? &symbol->init : &symbol->always) = binding;
    return true;
}

static struct binding *bind(struct smv *smv, const struct expr *expr,
                            const struct instance *instance, span at)
{
    return arena_copy(smv->model->arena, &(struct binding){expr, instance, at},
                      sizeof(struct binding));
}

static bool add_assignments(struct smv *smv)
{
    VEC_EACH (statement, &smv->statements) {
        const struct item *item = statement->item;
        if (item->kind < ITEM_ASSIGN_INIT || item->kind > ITEM_ASSIGN_ALWAYS)
            continue;
        struct symbol *symbol = smv_resolve(smv, item->target, statement->instance);
        if (!symbol)
            return smv_unknown(smv, item->target, statement->instance);
        if (!assign(smv, symbol, item->kind, bind(smv, item->expr, statement->instance, item->at)))
            return false;
    }
    return true;
}

/* Whether nothing sets the variable's next value yet, and any value of its kind fits it. */
static bool is_open(const struct symbol *symbol)
{
    VEC_EACH (element, &symbol->elements)
        if (!is_open(*element))
            return false;
    return symbol->kind == SYMBOL_ARRAY ||
           (symbol->kind == SYMBOL_VARIABLE && symbol->section == ITEM_VAR && !symbol->always &&
            !symbol->nexts.count && !symbol->variable.size);
}

/* Generated models write `next(x) = e` in TRANS. As an assignment it says the same, and leaves the
 * engines a function in place of a constraint. */
static bool find_assignments(struct smv *smv, const struct expr *expr,
                             const struct instance *instance)
{
    struct symbol *symbol = smv_resolve(smv, expr, instance);
    bool found = smv_deeper(smv, expr->at), binary = expr->kind == EXPR_BINARY;
    if (found && symbol && symbol->kind == SYMBOL_DEFINE && !symbol->is_conjoined) {
        symbol->is_conjoined = true;
        found = find_assignments(smv, symbol->definition.expr, symbol->definition.instance);
    }
    for (uint32_t side = 0; found && binary && side < 2; side++) {
        const struct expr *one = operand(expr, side), *other = operand(expr, 1 - side);
        if (g_str_equal(expr->text, "&"))
            found = find_assignments(smv, one, instance);
        else if ((g_str_equal(expr->text, "=") || g_str_equal(expr->text, "<->")) &&
                 one->kind == EXPR_CALL && g_str_equal(one->text, "next") &&
                 (symbol = smv_resolve(smv, operand(one, 0), instance)) && is_open(symbol) &&
                 !(smv_mentions(smv, other, instance) & MENTIONS_NEXT))
            found = assign(smv, symbol, ITEM_ASSIGN_NEXT, bind(smv, other, instance, expr->at));
    }
    smv->depth--;
    return found;
}

/* An input picks the process that takes each step. */
static void add_scheduler(struct smv *smv)
{
    struct model *model = smv->model;
    uint32_t count = smv->processes.count;
    struct variable variable = {"running",
                                NO_SPAN,
                                ROLE_INPUT,
                                TYPE_ENUM,
                                model_add_inputs(model, g_bit_storage(count - 1)),
                                count,
                                .labels = ARENA_ARRAY(model->arena, const char *, count)};
    struct value domain = {.options = {ARENA_ARRAY(model->arena, struct option, count), count}};
    const struct value *chosen =
        value_decode(site_at(smv, NO_SPAN), &variable, &domain, variable.bits);
    for (uint32_t i = 0; i < count; i++) {
        struct instance *process = smv->processes.items[i];
        variable.labels[i] =
            i ? arena_strndup(model->arena, process->prefix, strlen(process->prefix) - 1) : "main";
        process->running = chosen->options.items[i].when;
    }
    vec_push(model->arena, &model->variables, variable);
}

static bool add_variables(struct smv *smv)
{
    if (smv->processes.count > 1)
        add_scheduler(smv);
    VEC_EACH (statement, &smv->statements)
        if (statement->item->kind == ITEM_TRANS && smv->processes.count == 1 &&
            !find_assignments(smv, statement->item->expr, statement->instance))
            return false;
    VEC_EACH (declared, &smv->declared) {
        struct symbol *symbol = *declared;
        if (symbol->kind != SYMBOL_VARIABLE || symbol->always)
            continue;
        if (symbol->section == ITEM_IVAR) {
            symbol->variable.role = ROLE_INPUT;
            symbol->variable.bits = model_add_inputs(smv->model, symbol->variable.bits.width);
        } else {
            smv_make_state(smv, symbol);
        }
        if (!model_may_grow(smv->model, smv->diags, smv->budget, symbol->at))
            return false;
    }
    return smv->is_flat = true;
}

static bool is_about_one_state(struct smv *smv, span at)
{
    return !smv->uses ||
           diag_error(smv->diags, at, "this is about one state, so it cannot depend on %s",
                      smv->uses & USES_NEXT ? "next()" : "an input");
}

/* Notes the hazard of a condition. Where that is met the condition passes, so as not to hide it. */
static bool tolerate(struct smv *smv, const struct value *condition, span at, bool at_start,
                     aig_lit *bit)
{
    if (!value_as_bit(site_at(smv, at), condition, bit))
        return false;
    if (condition->hazard) {
        smv_risk(smv, at_start ? model_first_step(smv->model) : AIG_TRUE, condition->hazard);
        *bit = aig_or(smv->model->circuit.aig, *bit, condition->hazard->when);
    }
    return true;
}

/* When the variable has the assigned value, or one from the assigned set. */
static const struct value *matches(struct smv *smv, struct symbol *symbol,
                                   const struct value *value, span at)
{
    struct site site = site_at(smv, at);
    if (!value)
        return NULL;
    if (value->kind != VALUE_SET) {
        const struct value *code = value_encode(site, &symbol->variable, symbol->domain, value);
        return value_equal(site, value_word(site, symbol->variable.bits, false), code);
    }
    const struct value *test = value_in(site, smv_symbol_value(smv, symbol, FRAME_NOW, at), value);
    VEC_EACH (member, &value->members)
        for (int end = 0; test && end <= !!member->upto; end++) {
            const struct value *code = value_encode(site, &symbol->variable, symbol->domain,
                                                    end ? member->upto : member->value);
            test = code ? value_risking(site, test,
                                        hazard_join(site, NULL, member->when, code->hazard))
                        : NULL;
        }
    return test;
}

/* Gives a variable its next value, and adds to the condition on the initial states. */
static bool connect_variable(struct smv *smv, struct symbol *symbol, aig_lit *start)
{
    struct model *model = smv->model;
    struct binding *first = symbol->always ? symbol->always : symbol->init;
    smv->uses = 0;
    const struct value *value = first ? smv_bound_value(smv, first, FRAME_NOW) : NULL;
    if (first && (!value || !is_about_one_state(smv, first->at)))
        return false;
    if (!smv_symbol_value(smv, symbol, FRAME_NOW, symbol->at))
        return false;
    vec_push(model->arena, &model->variables, symbol->variable);
    if (symbol->variable.role != ROLE_STATE)
        return true;
    aig_lit bit = AIG_TRUE;
    if (!smv_symbol_value(smv, symbol, FRAME_NEXT, symbol->at) ||
        (first &&
         !tolerate(smv, matches(smv, symbol, value, first->at), first->at, !symbol->always, &bit)))
        return false;
    *start = aig_and(model->circuit.aig, *start, bit);
    for (uint32_t i = 0; i < symbol->next_bits.width; i++)
        model->circuit.latches.items[symbol->first_latch + i].next = symbol->next_bits.bits[i];
    return true;
}

static bool add_constraint(struct smv *smv, struct statement statement, aig_lit *start)
{
    struct model *model = smv->model;
    struct aig *aig = model->circuit.aig;
    const struct item *item = statement.item;
    aig_lit bit, later;
    smv->uses = 0;
    if (!tolerate(smv, smv_evaluate(smv, item->expr, statement.instance, FRAME_NOW), item->expr->at,
                  item->kind == ITEM_INIT, &bit) ||
        (item->kind != ITEM_TRANS && !is_about_one_state(smv, item->at)))
        return false;
    if (item->kind == ITEM_INVAR) {
        const struct value *next = smv_evaluate(smv, item->expr, statement.instance, FRAME_NEXT);
        if (!value_as_bit(site_at(smv, item->at), next, &later))
            return false;
        circuit_constrain(&model->circuit, bit);
        bit = next->hazard ? aig_or(aig, later, next->hazard->when) : later;
    }
    aig_lit *conjunction = item->kind == ITEM_INIT ? start : &model->moves;
    *conjunction = aig_and(aig, *conjunction, bit);
    return true;
}

static bool add_fairness(struct smv *smv, struct statement statement)
{
    const struct item *item = statement.item;
    struct fairness fairness = {AIG_TRUE};
    if ((item->target && !smv_condition(smv, item->target, statement.instance, &fairness.often)) ||
        !smv_condition(smv, item->expr, statement.instance, &fairness.then))
        return false;
    vec_push(smv->model->arena, &smv->model->fairness, fairness);
    return true;
}

/* Evaluates the definitions in the order written, which checks unused ones and keeps the chains
 * of generated models shallow. An alias may stand for a module, so those are left. */
static bool check_definitions(struct smv *smv)
{
    VEC_EACH (declared, &smv->declared) {
        struct symbol *symbol = *declared;
        if (symbol->kind == SYMBOL_DEFINE && !symbol->is_parameter &&
            !smv_resolve(smv, symbol->definition.expr, symbol->definition.instance) &&
            !smv_symbol_value(smv, symbol, FRAME_NOW, symbol->at))
            return false;
    }
    return true;
}

static int by_place(const void *first, const void *second, void *unused)
{
    (void)unused;
    const struct statement *a = first, *b = second;
    return (a->item->at > b->item->at) - (a->item->at < b->item->at);
}

static bool build(struct smv *smv)
{
    aig_lit start = AIG_TRUE;
    smv->modules = smv_parse(smv->diags, smv->model->source, smv->budget);
    smv->model->unread = !smv->modules && !smv->diags->error_count;
    if (!smv->modules || !smv_flatten(smv) || !add_assignments(smv) || !add_variables(smv) ||
        !check_definitions(smv))
        return false;
    VEC_EACH (symbol, &smv->declared)
        if ((*symbol)->kind == SYMBOL_VARIABLE && !connect_variable(smv, *symbol, &start))
            return false;
    g_qsort_with_data(smv->statements.items, (int)smv->statements.count, sizeof(struct statement),
                      by_place, NULL);
    VEC_EACH (statement, &smv->statements) {
        enum item_kind kind = statement->item->kind;
        if (kind >= ITEM_INIT && kind < ITEM_INVARSPEC &&
            !(kind <= ITEM_TRANS ? add_constraint(smv, *statement, &start)
                                 : add_fairness(smv, *statement)))
            return false;
    }
    VEC_EACH (statement, &smv->statements)
        if (statement->item->kind >= ITEM_INVARSPEC && !smv_add_spec(smv, *statement))
            return false;
    model_start_with(smv->model, start);
    return !smv->diags->error_count;
}

static void *build_on_thread(void *smv)
{
    return build(smv) ? smv : NULL;
}

bool smv_read(struct model *model, struct diags *diags, struct budget *budget)
{
    struct smv smv = {model, diags, budget, .symbols = table_by_name(model->arena),
                      table_by_name(model->arena)};
    pthread_attr_t attributes;
    pthread_t thread;
    void *built = NULL;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    if (pthread_create(&thread, &attributes, build_on_thread, &smv))
        diag_error(diags, NO_SPAN, "cannot start a thread to read the model");
    else
        pthread_join(thread, &built);
    pthread_attr_destroy(&attributes);
    return built;
}
