/* Instantiates modules, and declares their names. */
#include "model/smv/scope.h"

#include <inttypes.h>

static bool instantiate(struct smv *smv, struct module *module, struct instance *instance, span at);

static struct symbol *declare(struct smv *smv, const char *name, span at, int kind)
{
    const struct symbol *earlier = g_hash_table_lookup(smv->symbols, name);
    if (earlier) {
        diag_error(smv->diags, at, "'%s' is declared twice", name);
        diag_note(smv->diags, earlier->at, "first declared here");
        return NULL;
    }
    if (smv->declared.count == SMV_MAX_NAMES ||
        (smv->name_bytes += strlen(name)) > SMV_MAX_NAME_BYTES)
        return diag_error(smv->diags, at,
                          "the model exceeds the limit of %d names, or of 128 MiB for them all",
                          SMV_MAX_NAMES),
               NULL;
    struct symbol *symbol = ARENA_NEW(smv->model->arena, struct symbol);
    *symbol = (struct symbol){kind, name, at};
    g_hash_table_insert(smv->symbols, (char *)name, symbol);
    vec_push(smv->model->arena, &smv->declared, symbol);
    return model_may_grow(smv->model, smv->diags, smv->budget, at) ? symbol : NULL;
}

static bool define(struct smv *smv, const char *name, span at, const struct expr *expr,
                   const struct instance *instance)
{
    struct symbol *symbol = declare(smv, name, at, SYMBOL_DEFINE);
    if (symbol)
        symbol->definition = (struct binding){expr, instance, at};
    return symbol;
}

static const char *declared_name(struct smv *smv, const struct expr *reference,
                                 const struct instance *instance)
{
    uint32_t errors = smv->diags->error_count;
    const char *name = smv_full_name(smv, reference, instance);
    if (!name && smv->diags->error_count == errors)
        diag_error(smv->diags, reference->at, "expected a name, with constant indices");
    return name;
}

/* Returns the one copy of a symbolic constant's name. */
static const char *add_constant(struct smv *smv, const struct expr *reference)
{
    const char *name = declared_name(smv, reference, &(struct instance){""});
    if (name && !g_hash_table_contains(smv->constants, name))
        g_hash_table_add(smv->constants, (char *)name);
    return name ? g_hash_table_lookup(smv->constants, name) : NULL;
}

static bool is_truth_value(const struct expr *expr)
{
    return expr->kind == EXPR_NAME &&
           (g_str_equal(expr->text, "TRUE") || g_str_equal(expr->text, "FALSE"));
}

static bool shape_enum(struct smv *smv, struct symbol *symbol, const struct expr *set,
                       const struct instance *instance)
{
    struct arena *arena = smv->model->arena;
    if (set->operands.count == 2 && is_truth_value(operand(set, 0)) &&
        is_truth_value(operand(set, 1)))
        return true;
    if (set->operands.count > SMV_MAX_ENUM)
        return diag_error(smv->diags, set->at, "an enumeration may have at most %d values",
                          SMV_MAX_ENUM);
    struct value *domain = value_copy(site_at(smv, set->at), (struct value){VALUE_SCALAR});
    const char **labels = ARENA_ARRAY(arena, const char *, set->operands.count + 1);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    VEC_EACH (item, &set->operands) {
        const struct expr *expr = *item;
        struct option option = {.when = AIG_TRUE};
        if (is_truth_value(expr))
            return diag_error(smv->diags, expr->at, "an enumeration cannot hold %s; use 'boolean'",
                              expr->text);
        if (expr->kind == EXPR_NAME || expr->kind == EXPR_MEMBER
                ? !(option.symbol = add_constant(smv, expr))
                : !value_as_constant(site_at(smv, expr->at),
                                     smv_evaluate(smv, expr, instance, FRAME_NOW), -SMV_MAX_INTEGER,
                                     SMV_MAX_INTEGER, &option.number))
            return false;
        const char *label =
            option.symbol ? option.symbol : arena_printf(arena, "%" PRId64, option.number);
        if (g_hash_table_add(seen, (char *)label))
            labels[vec_push(arena, &domain->options, option)] = label;
    }
    symbol->domain = domain;
    symbol->variable.type = TYPE_ENUM;
    symbol->variable.size = domain->options.count;
    symbol->variable.labels = labels;
    return true;
}

static bool range_of(struct smv *smv, const struct type *type, const struct instance *instance,
                     int64_t *first, uint64_t *size)
{
    const struct value *range = smv_evaluate(smv, type->expr, instance, FRAME_NOW);
    if (!range)
        return false;
    *first = range->members.items[0].value->options.items[0].number;
    *size = (uint64_t)(range->members.items[0].upto->options.items[0].number - *first) + 1;
    return true;
}

static bool width_of(struct smv *smv, const struct type *type, const struct instance *instance,
                     int64_t *width)
{
    return value_as_constant(site_at(smv, type->expr->at),
                             smv_evaluate(smv, type->expr, instance, FRAME_NOW), 1, MODEL_MAX_WIDTH,
                             width);
}

bool smv_array_bounds(struct smv *smv, const struct type *array, const struct instance *instance,
                      int64_t *first, uint32_t *count)
{
    enum { MAX_INDEX_WIDTH = 16 };
    int64_t width = 0;
    uint64_t size = 0;
    *first = 0;
    if (array->index->kind == SMV_WORD ? !width_of(smv, array->index, instance, &width)
                                       : !range_of(smv, array->index, instance, first, &size))
        return false;
    if (width > MAX_INDEX_WIDTH || size > 1 << MAX_INDEX_WIDTH)
        return diag_error(smv->diags, array->at, "an array may have at most 2^%d elements",
                          MAX_INDEX_WIDTH);
    *count = width ? 1U << width : (uint32_t)size;
    return true;
}

static bool shape_variable(struct smv *smv, struct symbol *symbol, const struct type *type,
                           const struct instance *instance)
{
    struct variable *variable = &symbol->variable;
    int64_t width = 1;
    *variable = (struct variable){symbol->name, symbol->at, ROLE_DERIVED, TYPE_BOOLEAN};
    if (type->kind == SMV_WORD) {
        variable->type = type->is_signed ? TYPE_SIGNED : TYPE_UNSIGNED;
        if (!width_of(smv, type, instance, &width))
            return false;
    } else if (type->kind == SMV_RANGE) {
        variable->type = TYPE_RANGE;
        if (!range_of(smv, type, instance, &variable->lowest, &variable->size))
            return false;
    } else if (type->kind == SMV_ENUM && !shape_enum(smv, symbol, type->expr, instance)) {
        return false;
    }
    variable->bits.width = variable->size ? g_bit_storage(variable->size - 1) : (uint32_t)width;
    return true;
}

static struct module *find_module(struct smv *smv, const struct expr *name)
{
    struct module *module = g_hash_table_lookup(smv->modules, name->text);
    guint count;
    g_autofree const char **names =
        module ? NULL : (const char **)g_hash_table_get_keys_as_array(smv->modules, &count);
    if (!module)
        diag_unknown(smv->diags, name->at, "module", name->text, names, count);
    return module;
}

static bool declare_instance(struct smv *smv, struct symbol *symbol, const struct type *type,
                             const struct instance *parent)
{
    struct arena *arena = smv->model->arena;
    struct module *module = find_module(smv, type->expr);
    if (!module)
        return false;
    if (module->parameters.count != type->expr->operands.count)
        return diag_error(smv->diags, type->at, "'%s' takes %u parameters, not %u", module->name,
                          module->parameters.count, type->expr->operands.count);
    struct instance *instance = symbol->instance = ARENA_NEW(arena, struct instance);
    *instance = (struct instance){arena_printf(arena, "%s.", symbol->name),
                                  type->is_process ? instance : parent->process};
    if (type->is_process)
        vec_push(arena, &smv->processes, instance);
    for (uint32_t i = 0; i < module->parameters.count; i++) {
        const struct expr *parameter = module->parameters.items[i];
        if (!define(smv, arena_printf(arena, "%s%s", instance->prefix, parameter->text),
                    parameter->at, operand(type->expr, i), parent))
            return false;
        vec_last(&smv->declared)->is_parameter = true;
    }
    return instantiate(smv, module, instance, type->at);
}

static struct symbol *declare_typed(struct smv *smv, const char *name, const struct item *item,
                                    const struct type *type, const struct instance *instance)
{
    struct symbol *symbol = declare(smv, name, item->at,
                                    type->kind == SMV_ARRAY    ? SYMBOL_ARRAY
                                    : type->kind == SMV_MODULE ? SYMBOL_INSTANCE
                                                               : SYMBOL_VARIABLE);
    if (!symbol)
        return NULL;
    symbol->section = item->kind;
    if (type->kind == SMV_MODULE && item->kind != ITEM_VAR)
        return diag_error(smv->diags, type->at, "a module can be instantiated only in VAR"), NULL;
    if (type->kind != SMV_ARRAY)
        return (type->kind == SMV_MODULE ? declare_instance : shape_variable)(smv, symbol, type,
                                                                              instance)
                   ? symbol
                   : NULL;
    uint32_t count;
    if (!smv_array_bounds(smv, type, instance, &symbol->first_index, &count))
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        const char *element =
            arena_printf(smv->model->arena, "%s[%" PRId64 "]", name, symbol->first_index + i);
        vec_push(smv->model->arena, &symbol->elements,
                 declare_typed(smv, element, item, type->element, instance));
        if (!vec_last(&symbol->elements))
            return NULL;
    }
    return symbol;
}

static bool is_local_define(const struct item *item)
{
    return item->kind == ITEM_DEFINE && item->target->kind == EXPR_NAME;
}

static bool add_item(struct smv *smv, const struct item *item, struct instance *instance)
{
    if (!item->type && ++smv->statement_count > SMV_MAX_NAMES)
        return diag_error(smv->diags, item->at, "the model exceeds the limit of %d statements",
                          SMV_MAX_NAMES);
    if (item->kind == ITEM_CONSTANT)
        return add_constant(smv, item->target);
    if (item->kind == ITEM_ISA) {
        struct module *module = find_module(smv, item->target);
        return module && instantiate(smv, module, instance, item->at);
    }
    if (item->type) {
        const char *name = declared_name(smv, item->target, instance);
        return name && declare_typed(smv, name, item, item->type, instance);
    }
    vec_push(smv->model->arena, &smv->statements, (struct statement){item, instance});
    return true;
}

/* Definitions come first, so that a type may use one that is written after it. */
static bool instantiate(struct smv *smv, struct module *module, struct instance *instance, span at)
{
    if (module->is_open)
        return diag_error(smv->diags, at, "the module '%s' contains itself", module->name);
    bool added = module->is_open = smv_deeper(smv, at);
    VEC_EACH (item, &module->items)
        if (added && is_local_define(item))
            added = define(smv, smv_full_name(smv, item->target, instance), item->at, item->expr,
                           instance);
    VEC_EACH (item, &module->items)
        added = added && (is_local_define(item) || add_item(smv, item, instance));
    module->is_open = false;
    smv->depth--;
    return added;
}

bool smv_flatten(struct smv *smv)
{
    struct module *top = g_hash_table_lookup(smv->modules, "main");
    if (!top || top->parameters.count)
        return diag_error(smv->diags, top ? top->at : smv->model->source->start,
                          "there must be a MODULE main, with no parameters");
    struct instance *instance = ARENA_NEW(smv->model->arena, struct instance);
    *instance = (struct instance){"", instance, AIG_TRUE};
    vec_push(smv->model->arena, &smv->processes, instance);
    struct symbol *symbol = declare(smv, "", top->at, SYMBOL_INSTANCE);
    if (!symbol)
        return false;
    symbol->instance = instance;
    if (!instantiate(smv, top, instance, top->at))
        return false;
    /* A module may define a name in another, such as one that it was given as a parameter. */
    VEC_EACH (statement, &smv->statements) {
        const struct item *item = statement->item;
        const char *name;
        if (item->kind == ITEM_DEFINE &&
            (!(name = declared_name(smv, item->target, statement->instance)) ||
             !define(smv, name, item->at, item->expr, statement->instance)))
            return false;
    }
    return true;
}
