/* Documents are only sorted as they come, since any may bear on another. */
#include "network/aws/cloudformation/cloudformation.h"

#include "network/aws/cloudformation/making.h"
#include "network/aws/cloudformation/schema.h"

#include <string.h>

static const char access_scope_type[] = "AWS::EC2::NetworkInsightsAccessScope";

static void *open_reader(struct aws_model *model)
{
    struct arena *arena = model->arena;
    struct cfn *cfn = ARENA_NEW(arena, struct cfn);
    *cfn = (struct cfn){model->reading, arena, model->reading->diags, model};
    return cfn;
}

static bool has_item_of_type(const struct node *map, const char *part)
{
    NODE_EACH (item, node_is(map, NODE_MAP) ? map : NULL)
        if (strstr(node_get_text(item, "Type") ?: item->key, part))
            return true;
    return false;
}

/* One that is cut short or has a misspelt section counts, so that it gets its error. */
static bool is_template(const struct node *document)
{
    static const char *const resources = "Resources";
    if (node_get(document, "AWSTemplateFormatVersion") ||
        has_item_of_type(node_get(document, resources), "::") ||
        g_str_has_prefix(node_get_text(document, "Transform") ?: "", "AWS::"))
        return true;
    NODE_EACH (parameter, node_get(document, "Parameters"))
        if (parameter->key && node_get(parameter, "Type"))
            return true;
    NODE_EACH (section, node_is(document, NODE_MAP) ? document : NULL)
        if (has_item_of_type(section, "AWS::") && closest_word(section->key, &resources, 1))
            return true;
    return false;
}

/* `aws cloudformation get-template` wraps a template that is JSON, and quotes one that is YAML. */
static const struct node *unwrapped(struct cfn *cfn, struct source **source,
                                    const struct node *document)
{
    const struct node *body = node_get(document, "TemplateBody");
    if (!node_text(body))
        return body ?: node_get(document, "NetworkInsightsAccessScopeContent") ?: document;
    const char *path = arena_printf(cfn->arena, "%s#TemplateBody", (*source)->path);
    struct source *inner = source_from_text(cfn->diags, path, body->text, body->count);
    const struct node *documents =
        inner ? document_parse(cfn->arena, inner, cfn->diags, cfn->reading->budget) : NULL;
    if (!node_count(documents) || documents->items->kind != NODE_MAP)
        return document;
    *source = inner;
    return documents->items;
}

static bool has_item_with(const struct node *map, const char *key, const char *inner)
{
    NODE_EACH (item, map)
        if (node_get(node_get(item, key), inner))
            return true;
    return false;
}

static file_vec *kind_of(struct cfn *cfn, const struct node *document)
{
    if (is_template(document))
        return &cfn->templates;
    if (node_get(document, "MatchPaths") || node_get(document, "ExcludePaths"))
        return &cfn->access_scopes;
    if (has_item_with(node_get(document, "artifacts"), "properties", "templateFile") ||
        has_item_with(node_get(document, "artifacts"), "properties", "directoryName"))
        return &cfn->manifests;
    if (has_item_with(node_get(document, "files"), "source", "packaging"))
        return &cfn->asset_lists;
    if (node_is(node_get(document, "Exports"), NODE_LIST))
        return &cfn->export_lists;
    if (is_cdk_context(document))
        return &cfn->contexts;
    return is_parameter_file(document) ? &cfn->parameter_files : NULL;
}

static enum aws_use read_document(void *state, struct source *source, const struct node *document)
{
    struct cfn *cfn = state;
    /* The input of `create-stack` holds a template and its parameters. */
    if (node_get(document, "TemplateBody") && is_parameter_file(document))
        vec_push(cfn->arena, &cfn->parameter_files, file_new(cfn, source, document));
    document = unwrapped(cfn, &source, document);
    file_vec *files = kind_of(cfn, document);
    if (!files)
        return AWS_UNRELATED;
    cfn->input_size += source == cfn->last_source ? 0 : source->size;
    cfn->last_source = source;
    vec_push(cfn->arena, files, file_new(cfn, source, document));
    return AWS_KEPT;
}

static const struct resource_type *type_of(struct declaration *declaration)
{
    static const struct resource_type *const tables[] = {
        vpc_types, gateway_types, host_types, balancer_types, firewall_types, question_types};
    bool is_listed = false;
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const struct resource_type *type = tables[i]; type->name; type++) {
            if (!declaration_is(declaration, type->name))
                continue;
            if (!type->applies || type->applies(declaration))
                return type;
            is_listed = true;
        }
    return is_listed ? NULL : other_type(declaration);
}

/* Marks that the stack has more in it than can be seen. */
static void put_unseen(struct stack *stack, const char *why)
{
    struct aws_model *model = stack->cfn->model;
    struct aws_draft draft;
    span at = node_span(node_get(stack->file->root, "Transform") ?: stack->file->root);
    aws_begin(&draft, model, aws_resource_new(model, stack->model_scope, "Transform", NULL, at),
              AWS_UNMODELLED, at);
    aws_put(&draft, AWS_DESCRIPTION, why, at);
    aws_put_unknown(&draft, AWS_SUBJECT, why, at);
    aws_end(&draft);
}

static void put_stack(struct stack *stack)
{
    struct cfn *cfn = stack->cfn;
    /* A lone template's file may have another name after a change. */
    bool is_alone = cfn->root_count == 1 && !stack->parent;
    stack->model_scope = aws_scope_new(cfn->model, is_alone ? NULL : stack->label);
    stack->model_scope->region = aws_intern(cfn->model, stack->region);
    stack->model_scope->account = aws_intern(cfn->model, stack->account);
    check_parameters(stack);
    if (stack->macro || stack->missing)
        put_unseen(stack, stack->macro ?: stack->missing);
    VEC_EACH (each, &stack->declarations) {
        if (existence(*each) == IS_FALSE || (!stack->macro && !check_declaration(*each)))
            continue;
        const struct resource_type *type = type_of(*each);
        if (type)
            make_resource(*each, type);
    }
}

static void note_reference(struct declaration *from, struct declaration *to)
{
    if (!from->references.count || vec_last(&from->references) != to)
        vec_push(from->stack->cfn->arena, &from->references, to);
}

/* What has no bearing on the network still passes an order on. */
static void add_dependencies(struct declaration *from, const struct declaration *through,
                             unsigned depth)
{
    enum { LONGEST_CHAIN = 1000 }; /* twice what a stack may hold */
    struct cfn *cfn = from->stack->cfn;
    VEC_EACH (each, &through->references) {
        struct declaration *to = *each;
        if (to->visitor == from || to == from)
            continue;
        to->visitor = from;
        if (to->resource)
            vec_push(cfn->arena, &from->resource->depends_on, to->resource->name);
        else if (charge(cfn, 1) && depth < LONGEST_CHAIN)
            add_dependencies(from, to, depth + 1);
    }
}

/* A rule or route that a default leaves out cannot say so itself; what it would belong to does. */
static void pass_on_assumptions(struct declaration *absent)
{
    static const char *const owners[] = {"GroupId",
                                         "RouteTableId",
                                         "NetworkAclId",
                                         "SubnetId",
                                         "TransitGatewayRouteTableId",
                                         "LoadBalancerArn",
                                         "ListenerArn",
                                         "InstanceId",
                                         "InternetGatewayId"};
    struct cfn *cfn = absent->stack->cfn;
    for (size_t i = 0; absent->assumed.count && i < G_N_ELEMENTS(owners); i++) {
        struct declaration *owner = declaration_of(cfn, declaration_property(absent, owners[i]));
        VEC_EACH (sentence, &absent->assumed)
            if (owner && owner->resource)
                strings_add_once(cfn->arena, &owner->resource->assumptions, *sentence);
    }
}

static void assume_harmless(struct declaration *custom)
{
    struct arena *arena = custom->stack->cfn->arena;
    VEC_EACH (given, &custom->references)
        if ((*given)->resource)
            strings_add_once(arena, &(*given)->resource->assumptions,
                             arena_printf(arena, "the custom resource %s changes no networking",
                                          custom->logical_id));
}

static void order_stack(struct stack *stack)
{
    VEC_EACH (each, &stack->declarations)
        if (existence(*each) != IS_FALSE)
            visit_references(*each, note_reference);
        else
            pass_on_assumptions(*each);
    VEC_EACH (each, &stack->declarations) {
        if ((*each)->resource)
            add_dependencies(*each, *each, 0);
        if (is_custom(*each) && !declaration_is(*each, "Custom::VpcRestrictDefaultSG"))
            assume_harmless(*each);
        VEC_EACH (part, &(*each)->parts) {
            (*part)->depends_on = (*each)->resource->depends_on;
            (*part)->assumptions = (*each)->assumed;
            (*part)->wording = (*each)->wording;
        }
    }
}

static void put_access_scopes(struct cfn *cfn)
{
    VEC_EACH (stack, &cfn->stacks)
        VEC_EACH (each, &(*stack)->declarations)
            if (declaration_is(*each, access_scope_type) && existence(*each) != IS_FALSE)
                put_access_scope(cfn, (*each)->id, declaration_properties(*each), (*each)->doubt);
    VEC_EACH (file, &cfn->access_scopes) {
        struct stack *stack = stack_new(cfn, *file);
        struct datum scope = evaluate(&stack->scope, (*file)->root);
        const char *id = node_get_text((*file)->root, "NetworkInsightsAccessScopeId");
        if (check_as_type(cfn, access_scope_type, scope))
            put_access_scope(cfn, id ?: stack->label, scope, NULL);
    }
}

static void make_tables(struct cfn *cfn)
{
    GHashTable **tables[] = {&cfn->symbol_texts, &cfn->exports,   &cfn->used_options,
                             &cfn->reported,     &cfn->looked_up, &cfn->endings};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        *tables[i] = table_by_name(cfn->arena);
}

static struct stack *stack_around(struct aws_model *model, const struct node *node)
{
    struct cfn *cfn = open_reader(model);
    make_tables(cfn);
    return stack_new(cfn, file_new(cfn, sources_find(cfn->diags->sources, node->at), node));
}

void aws_put_access_scope(struct aws_model *model, const char *name, const struct node *scope,
                          const char *doubt)
{
    struct stack *stack = stack_around(model, scope);
    put_access_scope(stack->cfn, name, evaluate(&stack->scope, scope), doubt);
}

void aws_put_as_template(struct aws_model *model, struct aws_resource *resource, const char *id,
                         const struct node *properties)
{
    struct stack *stack = stack_around(model, properties);
    struct declaration declaration = {stack,
                                      resource->name,
                                      resource->type,
                                      .at = resource->at,
                                      .properties = {resource->name, properties, &stack->scope},
                                      .id = id,
                                      .resource = resource};
    make_records(&declaration, type_of(&declaration), NULL);
}

static void finish(void *state)
{
    struct cfn *cfn = state;
    if (!cfn->templates.count && !cfn->manifests.count && !cfn->contexts.count &&
        !cfn->access_scopes.count)
        return;
    make_tables(cfn);
    cdk_follow_manifests(cfn);
    make_stacks(cfn);
    if (cfn->diags->error_count)
        return;
    collect_exports(cfn);
    VEC_EACH (stack, &cfn->stacks)
        if (stack_may_exist(*stack)) {
            put_stack(*stack);
            order_stack(*stack);
        }
    VEC_EACH (file, &cfn->contexts)
        cdk_put_context(cfn, *file);
    put_access_scopes(cfn);
    if (!charge(cfn, 0))
        report(cfn, too_much_work(cfn, NO_SPAN));
    if (cfn->stacks.count)
        check_options(cfn);
}

const struct aws_reader aws_cloudformation_reader = {open_reader, read_document, .finish = finish};
