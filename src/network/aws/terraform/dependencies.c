/* What each resource waits for: after a plan, by its configuration; otherwise as the state records.
 */
#include "network/aws/terraform/root.h"

enum { MAX_DEPTH = 2000 };

struct tf_needs {
    string_vec names;
    bool incomplete;
};

struct walk {
    struct tf_root *root;
    struct tf_needs *needs;
    GHashTable *seen;
    unsigned depth;
};

static bool is_first_visit(struct walk *walk, const char *path, const char *name)
{
    return g_hash_table_add(walk->seen, g_strconcat(path, name, NULL));
}

static void add_name(struct walk *walk, const char *name)
{
    struct aws_model *model = walk->root->reader->model;
    if (is_first_visit(walk, "=", name))
        vec_push(model->arena, &walk->needs->names, aws_intern(model, name));
}

static void visit_reference(struct walk *walk, struct tf_module *module, const char *text);
static void visit_block(struct walk *walk, struct tf_block *block);

/* Visits what a declaration refers to: all of it, or the arguments listed. */
static void visit_declaration(struct walk *walk, struct tf_module *module, const char *name,
                              const char *const *arguments)
{
    struct arena *arena = walk->root->arena;
    const struct hcl_block *block = tf_declared(module->call, name);
    const struct node *json = tf_configured(module->call, name);
    string_vec references = {0};
    walk->needs->incomplete |= !block && !json;
    if (block && !arguments)
        hcl_block_references(arena, block, &references);
    else if (!arguments)
        tf_json_references(arena, json, &references);
    for (; arguments && *arguments; arguments++) {
        const char *meta = arena_printf(arena, "%s_expression", *arguments);
        if (block)
            hcl_expr_references(arena, hcl_find_expr(block, *arguments), &references);
        else
            tf_json_references(arena,
                               node_get(json, meta)
                                   ? node_get(json, meta)
                                   : node_get(node_get(json, "expressions"), *arguments),
                               &references);
    }
    VEC_EACH (reference, &references)
        visit_reference(walk, module, *reference);
}

static void visit_whole_module(struct walk *walk, struct tf_module *module)
{
    VEC_EACH (block, &module->blocks)
        visit_reference(walk, module, (*block)->name);
    VEC_EACH (child, &module->children)
        visit_whole_module(walk, *child);
}

static void visit_depends_on(struct walk *walk, struct tf_module *module, const char *name)
{
    struct arena *arena = walk->root->arena;
    string_vec references = {0};
    hcl_expr_references(arena, hcl_find_expr(tf_declared(module->call, name), "depends_on"),
                        &references);
    NODE_EACH (item, node_get(tf_configured(module->call, name), "depends_on"))
        if (node_text(item))
            vec_push(arena, &references, item->text);
    VEC_EACH (text, &references) {
        struct tf_reference reference = tf_parse_reference(arena, *text);
        if (reference.subject != TF_MODULE || reference.attribute)
            visit_reference(walk, module, *text);
        else
            VEC_EACH (child, &module->children)
                if (strcmp((*child)->call->name, reference.name) == 0)
                    visit_whole_module(walk, *child);
    }
}

static void visit_outputs(struct walk *walk, struct tf_module *module, const char *only)
{
    string_vec names = {0};
    if (only)
        vec_push(walk->root->arena, &names, only);
    else
        NODE_EACH (output, node_get(node_get(module->call->json, "module"), "outputs"))
            vec_push(walk->root->arena, &names, output->key ? output->key : "");
    VEC_EACH (name, &names) {
        const char *output = arena_printf(walk->root->arena, "output.%s", *name);
        if (is_first_visit(walk, module->path, output)) {
            visit_declaration(walk, module, output, NULL);
            visit_depends_on(walk, module, output);
        }
    }
}

static void visit_module(struct walk *walk, struct tf_module *parent, struct tf_reference reference)
{
    const char *key = arena_printf(walk->root->arena, "%s.", reference.key ? reference.key : "");
    struct tf_module *module = tf_find(walk->root->modules, parent, reference.name, key);
    if (module) {
        visit_outputs(walk, module, reference.attribute);
        return;
    }
    if (!reference.key && reference.attribute && tf_configured(parent->call, reference.name)) {
        /* A module without resources may still pass values on. */
        visit_outputs(walk, tf_module_in(parent, reference.name, &hcl_null), reference.attribute);
        return;
    }
    for (uint32_t i = 0; i < parent->children.count; i++)
        if (strcmp(parent->children.items[i]->call->name, reference.name) == 0)
            visit_outputs(walk, parent->children.items[i], NULL);
}

static void visit_resource(struct walk *walk, struct tf_module *module,
                           struct tf_reference reference)
{
    struct tf_root *root = walk->root;
    struct tf_block *block = tf_find(root->blocks_by_address, module, reference.name, NULL);
    struct tf_instance *one =
        tf_find(root->instances_by_address, module, reference.name, reference.key);
    if (block && block->mapping && !block->is_data)
        add_name(walk, one ? one->address : block->address);
    else if (block)
        visit_block(walk, block); /* such as a time_sleep between two resources */
}

static void visit_reference(struct walk *walk, struct tf_module *module, const char *text)
{
    if (!is_first_visit(walk, module->path, text))
        return;
    struct tf_reference reference = tf_parse_reference(walk->root->arena, text);
    if (++walk->depth > MAX_DEPTH)
        walk->needs->incomplete = true;
    else if (reference.subject == TF_RESOURCE)
        visit_resource(walk, module, reference);
    else if (reference.subject == TF_MODULE)
        visit_module(walk, module, reference);
    else if (reference.subject == TF_LOCAL)
        visit_declaration(walk, module, reference.name, NULL);
    else if (reference.subject == TF_VARIABLE && module->parent)
        visit_declaration(walk, module->parent, module->call->name,
                          (const char *[]){reference.name + strlen("var."), NULL});
    walk->depth--;
}

static void visit_block(struct walk *walk, struct tf_block *block)
{
    visit_declaration(walk, block->module, block->name, NULL);
    visit_depends_on(walk, block->module, block->name);
    for (struct tf_module *module = block->module; module->parent; module = module->parent) {
        visit_declaration(walk, module->parent, module->call->name,
                          (const char *[]){"count", "for_each", NULL});
        visit_depends_on(walk, module->parent, module->call->name);
    }
}

/* A state names a dependency without the keys of its modules. Within a module that both are in,
 * the same instance is meant. */
static void add_stored(struct walk *walk, struct tf_module *module, const char *address)
{
    while (!g_str_has_prefix(address, module->call->path))
        module = module->parent;
    const char *rest = address + strlen(module->call->path);
    struct tf_reference reference = tf_parse_reference(walk->root->arena, rest);
    struct tf_block *block = tf_find(walk->root->blocks_by_address, module, reference.name, NULL);
    if (block && block->mapping && !block->is_data)
        add_name(walk, block->address);
    if (reference.subject == TF_MODULE && reference.attribute)
        VEC_EACH (child, &module->children)
            if (strcmp((*child)->call->name, reference.name) == 0 && !reference.key)
                add_stored(walk, *child, address);
}

static bool same_texts(const struct node *a, const struct node *b)
{
    for (uint32_t i = 0; i < node_count(a) && i < node_count(b); i++)
        if (g_strcmp0(node_text(&a->items[i]), node_text(&b->items[i])) != 0)
            return false;
    return node_count(a) == node_count(b);
}

static struct tf_needs *find_needs(struct tf_instance *instance)
{
    struct tf_root *root = tf_root_of(instance);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct walk walk = {root, ARENA_NEW(root->arena, struct tf_needs), seen};
    if (root->is_planned)
        visit_block(&walk, instance->block);
    else
        NODE_EACH (item, instance->stored_dependencies)
            if (node_text(item))
                add_stored(&walk, instance->block->module, item->text);
    return walk.needs;
}

static bool runs_commands(const struct tf_block *block)
{
    NODE_EACH (provisioner, node_get(block->configured, "provisioners"))
        if (g_strcmp0(node_get_text(provisioner, "type"), "local-exec") == 0)
            return true;
    return false;
}

void tf_find_provisioned(struct tf_root *root)
{
    VEC_EACH (block, &root->blocks) {
        if (!root->is_planned || !(*block)->instances.count || !runs_commands(*block))
            continue;
        (*block)->is_provisioned = true;
        string_vec given = find_needs((*block)->instances.items[0])->names;
        VEC_EACH (address, &given)
            tf_block_at(root, *address)->is_provisioned = true;
    }
}

void tf_set_dependencies(struct tf_instance *instance, struct aws_resource *resource)
{
    struct tf_root *root = tf_root_of(instance);
    struct tf_block *block = instance->block;
    if (!block->needs ||
        (!root->is_planned && !same_texts(block->needs_from, instance->stored_dependencies))) {
        block->needs = find_needs(instance);
        block->needs_from = instance->stored_dependencies;
    }
    resource->depends_on = block->needs->names;
    resource->depends_on.capacity = resource->depends_on.count; /* so that a push copies it */
    resource->block = aws_intern(root->reader->model, block->address);
    if (block->needs->incomplete)
        resource->order_doubt =
            aws_intern(root->reader->model, arena_printf(root->arena, "what %s waits for: %s",
                                                         block->address, root->advice));
}
