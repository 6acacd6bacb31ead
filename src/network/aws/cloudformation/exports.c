/* Outputs, and the exports that join one stack to another. */
#include "network/aws/cloudformation/stack.h"

#include <string.h>

static struct datum output_condition(const struct entry *output)
{
    const struct node *condition = node_get(output->node, "Condition");
    return node_text(condition) ? condition_value(output->scope, condition->text, condition->at)
                                : datum_text("true", NO_SPAN);
}

/* A stack that uses an output deploys only if the output is there, so its condition holds. */
static struct datum work_out_output(struct entry *output)
{
    const char *condition = node_get_text(output->node, "Condition");
    const struct scope *scope = output->scope;
    if (truth_of(output_condition(output)) == IS_UNDECIDED)
        scope = scope_assuming(scope, condition, true);
    return evaluate(scope, node_get(output->node, "Value"));
}

struct datum output_value(struct stack *stack, const char *name, span at)
{
    struct entry *output = map_entry(stack->outputs, name);
    if (output && truth_of(output_condition(output)) == IS_FALSE)
        return datum_fault(stack->cfn, at, "there is no output %s, since its condition is false",
                           name);
    if (output)
        return entry_work_out(output, work_out_output);
    if (stack->outputs.why || stack->macro)
        return datum_unknown(stack->outputs.why ?: stack->macro, at);
    string_vec names = {0};
    for (uint32_t i = 0; i < stack->outputs.count; i++)
        vec_push(stack->cfn->arena, &names, stack->outputs.entries[i].key);
    return datum_misspelt(stack->cfn, at, "output", name, &names);
}

/* Returns the stack whose name is not known but is part of the export's, and the text around. */
static struct stack *named_in(struct cfn *cfn, const struct export *export, size_t *before,
                              const char **after)
{
    const char *start;
    const struct symbol *symbol = symbol_find(cfn, export->name, &start, after);
    if (!symbol || !symbol->named || symbol->named->parent)
        return NULL;
    *before = (size_t)(start - export->name);
    return symbol->named;
}

static void add_export(struct stack *stack, struct entry *output)
{
    struct cfn *cfn = stack->cfn;
    const struct node *node = node_get(node_get(output->node, "Export"), "Name");
    if (!node)
        return;
    struct export *export = ARENA_NEW(cfn->arena, struct export);
    struct datum name = evaluate(output->scope, node);
    if (name.kind != DATUM_TEXT)
        return;
    /* A stack whose name is not known goes by its label, which is its file's name. */
    const char *key = text_standing_in(cfn, name.text, false) ?: name.text;
    *export = (struct export){stack, name.text, output, g_hash_table_lookup(cfn->exports, key)};
    g_hash_table_insert(cfn->exports, (char *)key, export);
    size_t before;
    const char *after;
    if (named_in(cfn, export, &before, &after)) {
        export->same_ending = g_hash_table_lookup(cfn->endings, after);
        g_hash_table_insert(cfn->endings, (char *)after, export);
    }
}

void collect_exports(struct cfn *cfn)
{
    VEC_EACH (stack, &cfn->stacks)
        for (uint32_t i = 0; i < (*stack)->outputs.count; i++)
            add_export(*stack, &(*stack)->outputs.entries[i]);
    cfn->has_exports = true;
}

static bool may_be_same(const char *a, const char *b)
{
    return !a || !b || strcmp(a, b) == 0;
}

/* Exports are seen only in their own account and Region. */
static bool is_visible(const struct export *export, const struct stack *importer)
{
    return export->stack != importer && may_be_same(export->stack->region, importer->region) &&
           may_be_same(export->stack->account, importer->account) &&
           stack_may_exist(export->stack) && truth_of(output_condition(export->output)) != IS_FALSE;
}

/* Returns the name that the export's stack would need for the export to have this name. */
static const char *name_needed(struct cfn *cfn, const struct export *export, const char *wanted)
{
    size_t before, length = strlen(wanted);
    const char *after;
    struct stack *stack = named_in(cfn, export, &before, &after);
    if (!stack || length <= before + strlen(after) || strncmp(wanted, export->name, before) != 0 ||
        !g_str_has_suffix(wanted, after))
        return NULL;
    const char *name = arena_strndup(cfn->arena, wanted + before, length - before - strlen(after));
    return may_be_same(stack->assumed_name, name) ? name : NULL;
}

static struct datum take(struct export *export, const char *stack_name)
{
    struct cfn *cfn = export->stack->cfn;
    size_t before;
    const char *after;
    struct stack *stack = named_in(cfn, export, &before, &after);
    if (stack && !stack->assumed_name)
        stack->assumed_name = stack_name ?: stack->label;
    if (stack && stack_name)
        assume(cfn, arena_printf(cfn->arena, "%s is deployed as the stack %s",
                                 stack->file->source->path, stack_name));
    return entry_work_out(export->output, work_out_output);
}

static struct datum not_found(const struct call *call, struct datum name,
                              const struct export *likely)
{
    struct cfn *cfn = call->cfn;
    const char *shown = text_shown(cfn, name.text), *why = datum_doubt(cfn, name);
    if (why && likely)
        why = arena_printf(cfn->arena, "%s (the stack %s would export %s)", why,
                           likely->stack->label, shown);
    else if (why)
        why = arena_printf(cfn->arena, "%s, and the template that exports %s", why, shown);
    else if (likely)
        why = arena_printf(cfn->arena,
                           "several stacks could export %s; give only one, or name each with "
                           "--parameter %s:AWS::StackName=...",
                           shown, likely->stack->label);
    else
        why = arena_printf(
            cfn->arena, "no input exports %s; give the template that does, or --parameter %s=...",
            shown, shown);
    struct symbol symbol = {.label = shown, .why = why};
    return datum_text(symbol_text(cfn, arena_printf(cfn->arena, "import %s", name.text), symbol),
                      call->at);
}

/* What `aws cloudformation list-exports` printed. */
static const struct node *deployed_export(struct cfn *cfn, const char *name)
{
    VEC_EACH (file, &cfn->export_lists)
        NODE_EACH (export, node_get((*file)->root, "Exports"))
            if (g_strcmp0(node_get_text(export, "Name"), name) == 0)
                return node_get(export, "Value");
    return NULL;
}

static struct datum import_by_guess(const struct call *call, struct datum name)
{
    struct export *found = NULL;
    const char *stack_name = NULL;
    uint32_t count = 0;
    enum { LONGEST_NAME = 255 }; /* that CloudFormation allows */
    for (size_t i = 1; i <= LONGEST_NAME && name.text[i - 1]; i++)
        for (struct export *export = g_hash_table_lookup(call->cfn->endings, name.text + i);
             export && count < 2; export = export->same_ending) {
            const char *needed = name_needed(call->cfn, export, name.text);
            if (needed && is_visible(export, call->scope->stack) && !count++)
                found = export, stack_name = needed;
        }
    return count == 1 && !datum_doubt(call->cfn, name) ? take(found, stack_name)
                                                       : not_found(call, name, found);
}

static struct datum import(const struct call *call, struct datum name)
{
    struct cfn *cfn = call->cfn;
    if (name.kind == DATUM_EITHER)
        return datum_either(cfn, import(call, name.items[0]), import(call, name.items[1]),
                            name.why);
    if (name.kind != DATUM_TEXT)
        return call_stopped_by(call, name, "text");
    const char *key = text_standing_in(cfn, name.text, false) ?: name.text;
    const char *option = parameter_option(call->scope->stack, key);
    if (option)
        return datum_literal(option, call->at);
    if (!cfn->has_exports)
        return datum_unknown("the name of an export or a nested template rests on an import",
                             call->at);

    struct export *found = NULL, *export = g_hash_table_lookup(cfn->exports, key);
    for (; export; export = export->same_name) {
        if (found && is_visible(export, call->scope->stack))
            return datum_fault(cfn, call->at, "both %s and %s export %s",
                               export->stack->file->source->path, found->stack->file->source->path,
                               name.text);
        found = is_visible(export, call->scope->stack) ? export : found;
    }
    if (found)
        return take(found, NULL);
    const struct node *deployed = deployed_export(cfn, key);
    return node_text(deployed) ? datum_literal(deployed->text, call->at)
                               : import_by_guess(call, name);
}

struct datum call_import_value(const struct call *call)
{
    return import(call, evaluate(call->scope, call->argument));
}
