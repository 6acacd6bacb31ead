/* Compares .tf files with what a plan records of the configuration that it was made from. */
#include "network/aws/terraform/root.h"

static const char *differs(struct tf_root *root, const char *path, const char *name,
                           const char *how)
{
    return arena_printf(root->arena, "%s%s %s", path, name, how);
}

/* A plan lists references as they are written, so it shows two that were swapped. */
static bool same_order(const string_vec *planned, const string_vec *written)
{
    uint32_t found = 0;
    VEC_EACH (text, written)
        found += found < planned->count && tf_starts_reference(*text, planned->items[found]);
    return found == planned->count;
}

static bool same_references(struct arena *arena, const struct node *json,
                            const struct hcl_expr *expr, bool ordered)
{
    string_vec planned = {0}, written = {0};
    tf_json_references(arena, json, &planned);
    hcl_expr_references(arena, expr, &written);
    g_autoptr(GHashTable) planned_names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) starts = g_hash_table_new(g_str_hash, g_str_equal);
    VEC_EACH (text, &planned)
        g_hash_table_add(planned_names, (gpointer)tf_parse_reference(arena, *text).name);
    VEC_EACH (text, &written) {
        struct tf_reference reference = tf_parse_reference(arena, *text);
        if (reference.subject != TF_OTHER && !g_hash_table_contains(planned_names, reference.name))
            return false;
        /* Older plans stop short of the attribute. */
        for (size_t length = strlen(*text); length; length--)
            if (strchr(".[", (*text)[length]))
                g_hash_table_add(starts, arena_strndup(arena, *text, length));
    }
    VEC_EACH (text, &planned)
        if (!g_hash_table_contains(starts, *text))
            return false;
    return !ordered || same_order(&planned, &written);
}

static bool same_expression(struct tf_root *root, const struct node *json,
                            const struct hcl_expr *expr)
{
    const struct node *constant = node_get(json, "constant_value");
    /* A .tf.json file may give null or [] for no blocks. */
    if (!json || !expr)
        return !json && (!expr || expr->literal == &hcl_null ||
                         (expr->form == FORM_TUPLE && !expr->operands.count));
    if (!same_references(root->arena, json, expr, node_get(json, "references")))
        return false;
    if (!constant)
        return true;
    hcl_ref written = hcl_eval((struct hcl_scope){&root->evaluator, &hcl_null}, expr);
    return tf_agrees(root->arena, "", hcl_from_json(root->arena, constant), written);
}

static bool is_meta_argument(const char *name)
{
    static const char *const names[] = {"count",     "for_each", "depends_on", "provider",
                                        "providers", "source",   "version",    NULL};
    return g_strv_contains(names, name);
}

/* Blocks that a plan lists as one expression. */
static bool blocks_refer_alike(struct tf_root *root, const struct node *json,
                               const struct hcl_block *block)
{
    struct hcl_expr all = {FORM_TUPLE};
    VEC_EACH (child, &block->blocks)
        if (strcmp(child->type, json->key) == 0)
            VEC_EACH (attribute, &child->attributes)
                vec_push(root->arena, &all.operands, attribute->expr);
    return all.operands.count && same_references(root->arena, json, &all, false);
}

static const char *differing_argument(struct tf_root *root, const struct node *expressions,
                                      const struct hcl_block *block);

static bool same_blocks(struct tf_root *root, const struct node *json,
                        const struct hcl_block *block)
{
    uint32_t index = 0;
    VEC_EACH (child, &block->blocks)
        if (strcmp(child->type, json->key) == 0 &&
            (index == json->count || differing_argument(root, &json->items[index++], child)))
            return false;
    return index == json->count;
}

static const char *differing_argument(struct tf_root *root, const struct node *expressions,
                                      const struct hcl_block *block)
{
    VEC_EACH (attribute, &block->attributes)
        if (!is_meta_argument(attribute->name) &&
            !same_expression(root, node_get(expressions, attribute->name), attribute->expr))
            return attribute->name;
    NODE_EACH (json, node_is(expressions, NODE_MAP) ? expressions : NULL) {
        if (hcl_find_attribute(block, json->key))
            continue;
        bool same = json->kind == NODE_LIST        ? same_blocks(root, json, block)
                    : node_get(json, "references") ? blocks_refer_alike(root, json, block)
                                                   : hcl_find_block(block, json->key) != NULL;
        if (!same)
            return json->key;
    }
    return NULL;
}

static bool same_text(const char *planned, const struct hcl_expr *expr)
{
    return !planned || (expr && (!expr->literal || (expr->literal->kind == HCL_STRING &&
                                                    strcmp(planned, expr->literal->text) == 0)));
}

static bool waits_alike(struct tf_root *root, const struct node *json,
                        const struct hcl_block *block)
{
    const struct node *planned = node_get(json, "depends_on");
    struct node list = planned ? *planned : (struct node){0};
    list.key = "references";
    return same_references(root->arena,
                           &(struct node){.items = &list, .count = 1, .kind = NODE_MAP},
                           hcl_find_expr(block, "depends_on"), false);
}

/* Returns the name of an argument that differs, or NULL. */
static const char *compare_block(struct tf_root *root, const struct node *json,
                                 const struct hcl_block *block)
{
    if (strcmp(block->type, "variable") == 0) {
        const struct hcl_expr *expr = hcl_find_expr(block, "default");
        hcl_ref written =
            expr ? hcl_eval((struct hcl_scope){&root->evaluator, &hcl_null}, expr) : NULL;
        const struct node *planned = node_get(json, "default");
        return planned && !tf_agrees(root->arena, "", hcl_from_json(root->arena, planned), written)
                   ? "default"
                   : NULL;
    }
    if (strcmp(block->type, "output") == 0)
        return same_expression(root, node_get(json, "expression"), hcl_find_expr(block, "value"))
                   ? NULL
                   : "value";
    if (!same_text(node_get_text(json, "source"), hcl_find_expr(block, "source")))
        return "source";
    if (!same_text(node_get_text(json, "version_constraint"), hcl_find_expr(block, "version")))
        return "version";
    if (!waits_alike(root, json, block))
        return "depends_on";
    static const char *const repeats[][2] = {{"count", "count_expression"},
                                             {"for_each", "for_each_expression"}};
    for (size_t i = 0; i < G_N_ELEMENTS(repeats); i++) {
        const struct node *planned = node_get(json, repeats[i][1]);
        /* A plan leaves out one that is neither constant nor refers to anything. */
        if (!same_expression(root, planned ? planned : &(struct node){0},
                             hcl_find_expr(block, repeats[i][0])) &&
            (planned || hcl_find_expr(block, repeats[i][0])))
            return repeats[i][0];
    }
    return differing_argument(root, node_get(json, "expressions"), block);
}

static const char *compare_call(struct tf_root *root, struct tf_call *call)
{
    if (!call->folder)
        return NULL;
    VEC_EACH (name, &call->folder->names) {
        const struct node *json = tf_configured(call, *name);
        if (g_str_has_prefix(*name, "local."))
            continue;
        if (!json)
            return differs(root, call->path, *name, "is not in the plan");
        const char *argument = compare_block(root, json, tf_declared(call, *name));
        if (argument)
            return differs(root, call->path, *name,
                           arena_printf(root->arena, "has another `%s`", argument));
    }
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, call->configured);
    for (gpointer name; g_hash_table_iter_next(&entries, &name, NULL);)
        if (!tf_declared(call, name) && !g_str_has_prefix(name, "data.") &&
            !g_str_has_prefix(name, "ephemeral."))
            return differs(root, call->path, name, "is not in them");
    VEC_EACH (child, &call->children) {
        const char *difference = compare_call(root, *child);
        if (difference)
            return difference;
    }
    return NULL;
}

/* The resources that a module's files mention, with and without keys and attributes. */
static GHashTable *mentions_in(struct arena *arena, struct tf_folder *folder)
{
    if (folder->mentions)
        return folder->mentions;
    folder->mentions = table_by_name(arena);
    string_vec references = {0};
    VEC_EACH (name, &folder->names)
        hcl_block_references(arena, g_hash_table_lookup(folder->declared, *name), &references);
    VEC_EACH (text, &references) {
        struct tf_reference reference = tf_parse_reference(arena, *text);
        if (reference.subject != TF_RESOURCE)
            continue;
        g_hash_table_add(folder->mentions, (gpointer)reference.name);
        if (reference.key)
            g_hash_table_add(folder->mentions,
                             arena_printf(arena, "%s%s", reference.name, reference.key));
    }
    return folder->mentions;
}

/* A plan lists what its changes draw on, even through locals and dynamic blocks. */
static const char *compare_relevant(struct tf_root *root)
{
    NODE_EACH (item, node_get(root->document, "relevant_attributes")) {
        const char *address = node_get_text(item, "resource") ?: "";
        const struct tf_block *block = tf_block_at(root, address);
        struct tf_folder *folder = block ? block->module->call->folder : NULL;
        if (folder && !g_hash_table_contains(mentions_in(root->arena, folder),
                                             address + strlen(block->module->path)))
            return differs(root, "", address, "is no longer referred to");
    }
    return NULL;
}

const char *tf_compare_configuration(struct tf_root *root)
{
    return compare_call(root, root->top->call) ?: compare_relevant(root);
}
