/* Makes stacks of templates: one for each that no other nests, and one for each nesting. */
#include "network/aws/cloudformation/stack.h"

#include "network/aws/cloudformation/schema.h"

#include <string.h>

enum { MAX_NESTING = 16, MAX_STACKS = 10000 };

bool declaration_is(const struct declaration *declaration, const char *type_name)
{
    return declaration && strcmp(declaration->type_name, type_name) == 0;
}

bool is_custom(const struct declaration *declaration)
{
    return g_str_has_prefix(declaration->type_name, "Custom::") ||
           declaration_is(declaration, "AWS::CloudFormation::CustomResource");
}

struct declaration *declaration_of(struct cfn *cfn, struct datum datum)
{
    const struct symbol *symbol = datum.kind == DATUM_TEXT ? symbol_alone(cfn, datum.text) : NULL;
    return symbol ? symbol->resource : NULL;
}

struct datum declaration_properties(struct declaration *declaration)
{
    return entry_value(&declaration->properties);
}

struct datum declaration_property(struct declaration *declaration, const char *name)
{
    return datum_field(declaration->stack->cfn, declaration_properties(declaration), name);
}

struct datum sam_global(struct stack *stack, const char *name)
{
    return evaluate(&stack->scope,
                    node_get(node_get(node_get(stack->file->root, "Globals"), "Function"), name));
}

static void read_transform(struct stack *stack, const struct node *transform)
{
    static const char *const harmless[] = {"AWS::LanguageExtensions", "AWS::Serverless-",
                                           "AWS::SecretsManager-", "AWS::CodeDeployBlueGreen"};
    const char *name = node_text(transform) ?: node_get_text(transform, "Name") ?: "";
    stack->is_serverless |= g_str_has_prefix(name, "AWS::Serverless-");
    for (size_t i = 0; i < G_N_ELEMENTS(harmless); i++)
        if (g_str_has_prefix(name, harmless[i]))
            return;
    stack->macro = arena_printf(stack->cfn->arena,
                                "the transform %s may rewrite %s; give the processed template "
                                "(aws cloudformation get-template --template-stage Processed)",
                                name, stack->file->source->path);
}

static struct datum section(struct stack *stack, const char *name)
{
    struct datum map = evaluate_entries(&stack->scope, node_get(stack->file->root, name));
    if (map.kind == DATUM_MAP)
        return map;
    report(stack->cfn, map);
    return (struct datum){DATUM_MAP};
}

static void decide_condition(struct declaration *declaration, const struct node *node)
{
    struct cfn *cfn = declaration->stack->cfn;
    struct datum name = evaluate(declaration->scope, node);
    struct datum condition = name.kind == DATUM_TEXT
                                 ? condition_value(declaration->scope, name.text, name.at)
                                 : datum_fault(cfn, node->at, "Condition takes a condition's name");
    if (condition.kind == DATUM_FAULT)
        report(cfn, condition);
    if (condition.kind == DATUM_FAULT || truth_of(condition) == IS_FALSE)
        declaration->exists = IS_FALSE;
    if (condition.kind != DATUM_UNKNOWN)
        return;
    declaration->exists = IS_UNDECIDED;
    declaration->doubt = arena_printf(cfn->arena, "%s exists only if %s holds, and %s",
                                      declaration->logical_id, name.text, condition.why);
    declaration->scope = scope_assuming(declaration->scope, name.text, true);
    declaration->properties.scope = declaration->scope;
}

enum truth existence(struct declaration *declaration)
{
    struct stack *stack = declaration->stack;
    if (declaration->is_decided)
        return declaration->exists;
    declaration->is_decided = true;
    declaration->exists = stack->parent ? existence(stack->parent) : IS_TRUE;
    declaration->doubt = stack->parent ? stack->parent->doubt : NULL;
    const struct node *condition = node_get(declaration->node, "Condition");
    if (condition && declaration->exists != IS_FALSE) {
        string_vec *outer = stack->cfn->assumed;
        stack->cfn->assumed = &declaration->assumed;
        uint64_t wording = stack->cfn->wording.undecided;
        decide_condition(declaration, condition);
        declaration->wording += stack->cfn->wording.undecided - wording;
        stack->cfn->wording.undecided = wording;
        stack->cfn->assumed = outer;
    }
    declaration->doubt = stack->macro ?: declaration->doubt;
    return declaration->exists;
}

bool stack_may_exist(struct stack *stack)
{
    return !stack->parent || existence(stack->parent) != IS_FALSE;
}

static void declare(struct stack *stack, const struct entry *entry)
{
    struct cfn *cfn = stack->cfn;
    struct datum type = evaluate(entry->scope, node_get(entry->node, "Type"));
    span at = entry->node->key_at;
    if (!stack->macro && !check_resource_keys(cfn, entry->node))
        return;
    if (type.kind != DATUM_TEXT) {
        if (!stack->macro)
            report(cfn, datum_fault(cfn, at, "the resource %s has no Type", entry->key));
        return;
    }
    struct declaration *declaration = ARENA_NEW(cfn->arena, struct declaration);
    *declaration = (struct declaration){
        stack,
        entry->key,
        type.text,
        .node = entry->node,
        .scope = entry->scope,
        .at = at,
        .properties = {entry->key, node_get(entry->node, "Properties"), entry->scope}};
    if (!g_hash_table_insert(stack->declared, (char *)entry->key, declaration))
        report(cfn, datum_fault(cfn, at, "the resource %s is declared twice", entry->key));
    stack->has_modules |= g_str_has_suffix(type.text, "::MODULE");
    vec_push(cfn->arena, &stack->declarations, declaration);
}

struct stack *stack_new(struct cfn *cfn, struct file *file)
{
    struct stack *stack = ARENA_NEW(cfn->arena, struct stack);
    *stack = (struct stack){cfn,
                            file,
                            .label = file->stem,
                            .region = cfn->reading->region,
                            .scope = {stack},
                            .declared = table_by_name(cfn->arena)};
    stack->mappings = (struct entry){"Mappings", node_get(file->root, "Mappings"), &stack->scope};
    return stack;
}

static void read_sections(struct stack *stack)
{
    const struct node *transform = node_get(stack->file->root, "Transform");
    if (transform && transform->kind != NODE_LIST)
        read_transform(stack, transform);
    else
        NODE_EACH (one, transform)
            read_transform(stack, one);
    conceal_secrets(stack);
    if (!stack->macro)
        check_template_keys(stack->cfn, stack->file->root);
    if (!stack->macro && !stack->file->artifact && !node_get(stack->file->root, "Resources") &&
        !stack->cfn->diags->error_count)
        report(stack->cfn, datum_fault(stack->cfn, stack->file->root->at,
                                       "the template has no Resources; is it cut short?"));
    stack->parameters = section(stack, "Parameters");
    stack->conditions = section(stack, "Conditions");
    stack->outputs = section(stack, "Outputs");
    struct datum resources = section(stack, "Resources");
    stack->missing = resources.why;
    for (uint32_t i = 0; i < resources.count; i++)
        declare(stack, &resources.entries[i]);
}

/* Where it can, an id leaves out the file's name, which may differ before and after a change. */
static void give_ids(struct stack *stack, GHashTable *shared)
{
    VEC_EACH (each, &stack->declarations) {
        const char *name = (*each)->logical_id;
        (*each)->id = stack->parent || g_hash_table_contains(shared, name)
                          ? arena_printf(stack->cfn->arena, "%s/%s", stack->label, name)
                          : name;
    }
}

static void add_stack(struct stack *stack, GHashTable *shared)
{
    struct cfn *cfn = stack->cfn;
    vec_push(cfn->arena, &cfn->stacks, stack);
    give_ids(stack, shared);
    VEC_EACH (each, &stack->declarations) {
        struct declaration *parent = *each;
        struct file *file = nested_template(parent);
        if (file && (stack->depth >= MAX_NESTING || cfn->stacks.count >= MAX_STACKS))
            report(cfn, datum_fault(cfn, parent->at,
                                    "stacks nest too deep or too often; does %s "
                                    "nest itself?",
                                    file->source->path));
        if (!file || cfn->diags->error_count)
            continue;
        struct stack *child = parent->child = stack_new(cfn, file);
        child->parent = parent;
        child->depth = stack->depth + 1;
        child->label = stack->parent || cfn->root_count > 1
                           ? arena_printf(cfn->arena, "%s/%s", stack->label, parent->logical_id)
                           : parent->logical_id;
        child->region = stack->region;
        child->account = stack->account;
        read_sections(child);
        add_stack(child, shared);
    }
}

static void take_options(struct stack *stack)
{
    stack->name = parameter_option(stack, "AWS::StackName") ?: stack->name;
    stack->region = parameter_option(stack, "AWS::Region") ?: stack->region;
    stack->account = parameter_option(stack, "AWS::AccountId") ?: stack->account;
}

/* Reads the template on trial, since where its nested templates are may rest on parameters. */
static void mark_nested(struct cfn *cfn, struct file *file)
{
    bool nests = false;
    NODE_EACH (resource, node_get(file->root, "Resources"))
        nests |= !node_get(resource, "Type") || type_nests(node_get_text(resource, "Type") ?: "");
    if (!nests)
        return;
    struct stack *trial = stack_new(cfn, file);
    read_sections(trial);
    VEC_EACH (each, &trial->declarations)
        (*each)->id = (*each)->logical_id;
    VEC_EACH (each, &trial->declarations) {
        struct file *nested = nested_template(*each);
        if (nested && nested != file)
            nested->is_nested = true;
    }
}

void make_stacks(struct cfn *cfn)
{
    for (uint32_t i = 0; i < cfn->templates.count; i++)
        mark_nested(cfn, cfn->templates.items[i]);

    VEC(struct stack *) roots = {0};
    GHashTable *first = table_by_name(cfn->arena);
    VEC_EACH (file, &cfn->templates) {
        struct stack *stack = (*file)->is_nested ? NULL : stack_new(cfn, *file);
        if (!stack || !cdk_describe(stack))
            continue;
        struct stack *namesake = g_hash_table_lookup(first, stack->label);
        if (namesake) {
            namesake->label = namesake->file->source->path;
            stack->label = stack->file->source->path;
        } else {
            g_hash_table_insert(first, (char *)stack->label, stack);
        }
        vec_push(cfn->arena, &roots, stack);
    }
    cfn->root_count = roots.count;
    GHashTable *seen = table_by_name(cfn->arena), *shared = table_by_name(cfn->arena);
    VEC_EACH (stack, &roots) {
        take_options(*stack);
        read_sections(*stack);
        VEC_EACH (each, &(*stack)->declarations)
            if (!g_hash_table_add(seen, (char *)(*each)->logical_id))
                g_hash_table_add(shared, (char *)(*each)->logical_id);
    }
    VEC_EACH (stack, &roots)
        add_stack(*stack, shared);
    if (cfn->templates.count && !roots.count && !cfn->manifests.count)
        diag_error(cfn->diags, cfn->templates.items[0]->root->at, "the templates nest each other");
}
