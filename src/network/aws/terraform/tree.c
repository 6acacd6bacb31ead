#include "network/aws/terraform/root.h"

enum { MAX_MODULE_DEPTH = 64 };

static void index_entries(struct tf_root *root, struct tf_call *call, const char *prefix,
                          const struct node *entries)
{
    NODE_EACH (entry, entries) {
        const char *name = entry->key ? arena_printf(root->arena, "%s%s", prefix, entry->key)
                                      : node_get_text(entry, "address");
        if (name)
            g_hash_table_insert(call->configured, (gpointer)name, (gpointer)entry);
    }
}

static struct tf_call *new_call(struct tf_root *root, struct tf_call call,
                                const struct node *module)
{
    struct tf_call *made = arena_copy(root->arena, &call, sizeof call);
    made->configured = table_by_name(root->arena);
    g_hash_table_insert(root->calls, (gpointer)made->path, made);
    index_entries(root, made, "", node_get(module, "resources"));
    index_entries(root, made, "var.", node_get(module, "variables"));
    index_entries(root, made, "output.", node_get(module, "outputs"));
    index_entries(root, made, "module.", node_get(module, "module_calls"));
    NODE_EACH (child, node_get(module, "module_calls"))
        if (child->key)
            tf_call_in(root, made, arena_printf(root->arena, "module.%s", child->key));
    return made;
}

struct tf_call *tf_call_in(struct tf_root *root, struct tf_call *parent, const char *name)
{
    const char *path = arena_printf(root->arena, "%s%s.", parent->path, name);
    struct tf_call *call = g_hash_table_lookup(root->calls, path);
    if (!call) {
        const struct node *json = tf_configured(parent, name);
        call = new_call(root, (struct tf_call){parent, name, path, json}, node_get(json, "module"));
        vec_push(root->arena, &parent->children, call);
    }
    return call;
}

static struct tf_module *new_module(struct tf_module module)
{
    struct tf_module *made = arena_copy(module.root->arena, &module, sizeof module);
    g_hash_table_insert(module.root->modules, (gpointer)made->path, made);
    vec_push(module.root->arena, &made->call->instances, made);
    return made;
}

void tf_start_tree(struct tf_root *root)
{
    root->calls = table_by_name(root->arena);
    root->modules = table_by_name(root->arena);
    root->blocks_by_address = table_by_name(root->arena);
    root->instances_by_address = table_by_name(root->arena);
    root->symbols_by_text = table_by_name(root->arena);
    root->memo = table_by_name(root->arena);
    const struct node *json = node_get(node_get(root->document, "configuration"), "root_module");
    struct tf_call *call = new_call(root, (struct tf_call){.name = "", .path = ""}, json);
    root->top = new_module((struct tf_module){root, call, .path = "", .key = &hcl_null});
}

struct tf_module *tf_module_in(struct tf_module *parent, const char *name, hcl_ref key)
{
    struct tf_root *root = parent->root;
    const char *index = hcl_format_key(root->arena, key);
    const char *path = arena_printf(root->arena, "%s%s%s.", parent->path, name, index ? index : "");
    struct tf_module *module = g_hash_table_lookup(root->modules, path);
    if (!module) {
        struct tf_call *call = tf_call_in(root, parent->call, name);
        module = new_module((struct tf_module){root, call, parent, path, key});
        vec_push(root->arena, &parent->children, module);
    }
    return module;
}

/* An address is an expression, so the parser of expressions takes it apart. */
static struct tf_module *module_named(struct tf_root *root, const struct hcl_expr *expr, int depth)
{
    hcl_ref key = &hcl_null;
    if (expr->form == FORM_INDEX && expr->operands.items[1]->form == FORM_LITERAL) {
        key = expr->operands.items[1]->literal;
        expr = expr->operands.items[0];
    }
    const struct hcl_expr *word = expr->form == FORM_ATTRIBUTE ? expr->operands.items[0] : NULL;
    if (!word || depth > MAX_MODULE_DEPTH || g_strcmp0(word->name, "module") != 0)
        return NULL;
    struct tf_module *parent = word->form == FORM_VARIABLE ? root->top
                               : word->form == FORM_ATTRIBUTE
                                   ? module_named(root, word->operands.items[0], depth + 1)
                                   : NULL;
    return parent ? tf_module_in(parent, arena_printf(root->arena, "module.%s", expr->name), key)
                  : NULL;
}

struct tf_module *tf_module_at(struct tf_root *root, const char *address)
{
    if (!address || !*address)
        return root->top;
    struct tf_module *module = tf_find(root->modules, root->top, address, ".");
    if (module)
        return module;
    const char *text = arena_printf(root->arena, "a = %s", address);
    struct source source = {.text = text, .size = strlen(text)};
    const struct hcl_expr *expr =
        hcl_find_expr(hcl_parse(root->arena, &source, diags_new(root->arena)), "a");
    return expr ? module_named(root, expr, 0) : NULL;
}

struct tf_block *tf_block_in(struct tf_module *module, bool is_data, const char *type,
                             const char *name)
{
    struct tf_root *root = module->root;
    g_autofree char *address =
        g_strconcat(module->path, is_data ? "data." : "", type, ".", name, NULL);
    struct tf_block *block = g_hash_table_lookup(root->blocks_by_address, address);
    if (block)
        return block;
    block = ARENA_NEW(root->arena, struct tf_block);
    *block = (struct tf_block){module, .address = arena_strdup(root->arena, address), .type = type,
                               .is_data = is_data};
    root->reader->has_interfaces |= strcmp(type, "aws_network_interface") == 0;
    root->joins_vpcs |= strstr(type, "peering") || strstr(type, "transit_gateway");
    block->name = block->address + strlen(module->path);
    block->configured = tf_configured(module->call, block->name);
    g_hash_table_insert(root->blocks_by_address, (gpointer)block->address, block);
    vec_push(root->arena, &module->blocks, block);
    vec_push(root->arena, &root->blocks, block);
    return block;
}

struct tf_block *tf_block_at(const struct tf_root *root, const char *address)
{
    const struct tf_instance *one = g_hash_table_lookup(root->instances_by_address, address);
    return one ? one->block : g_hash_table_lookup(root->blocks_by_address, address);
}

void *tf_find(GHashTable *table, const struct tf_module *module, const char *name, const char *key)
{
    g_autofree char *address = g_strconcat(module->path, name, key, NULL);
    return g_hash_table_lookup(table, address);
}
