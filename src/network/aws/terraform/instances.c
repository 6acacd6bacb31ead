/* Finds the resource instances in a plan, in `show -json` of a state, and in a raw state. */
#include "network/aws/terraform/root.h"

#include "network/aws/terraform/terraform.h"

#define IS(text, word) ((text)[0] == (word)[0] && strcmp(text, word) == 0)

/* Half of an instance's attributes are in these, none of which bears on the network. */
static bool is_hardware(const char *key)
{
    return IS(key, "root_block_device") || IS(key, "ebs_block_device") || IS(key, "cpu_options") ||
           IS(key, "capacity_reservation_specification") || IS(key, "credit_specification") ||
           IS(key, "enclave_options") || IS(key, "maintenance_options") ||
           IS(key, "metadata_options") || IS(key, "private_dns_name_options");
}

bool tf_defers(const char *top, const char *parent, const char *key)
{
    if (IS(top, "planned_values"))
        return IS(parent, "root_module");
    if (IS(top, "prior_state"))
        return !*parent && (IS(key, "values") || IS(key, "sensitive_values"));
    if (IS(top, "resource_changes"))
        return IS(parent, "change") ? g_str_has_prefix(key, "before") || IS(key, "after_sensitive")
                                    : IS(parent, "after") && is_hardware(key);
    if (IS(top, "values"))
        return *parent ? IS(parent, "values") && is_hardware(key) : IS(key, "sensitive_values");
    return IS(top, "resources") && IS(parent, "attributes") && is_hardware(key);
}

static struct diags *diags_of(const struct tf_root *root)
{
    return root->reader->model->reading->diags;
}

static bool stopped(const struct tf_root *root)
{
    return diags_of(root)->error_count || budget_spent(root->reader->model->reading->budget);
}

static const struct node *expand(const struct tf_root *root, const struct node *node)
{
    return document_expand(root->arena, node, diags_of(root));
}

static const struct node *sensitive_marks(const struct tf_root *root, const struct node *node)
{
    return node_is(node, NODE_RAW) && !memmem(node->text, node->count, "true", strlen("true"))
               ? NULL
               : expand(root, node);
}

/* Returns an instance that is not yet part of the root, or NULL after an error. */
static struct tf_instance *new_instance(struct tf_root *root, const char *module_address,
                                        const struct node *resource, const struct node *key)
{
    const char *type = node_get_text(resource, "type"), *name = node_get_text(resource, "name");
    struct tf_module *module = tf_module_at(root, module_address);
    if (!type || !name || !module) {
        diag_error(diags_of(root), resource->at, "%s",
                   module ? "a resource needs a type and a name" : "this is no module's address");
        return NULL;
    }
    bool is_data = g_strcmp0(node_get_text(resource, "mode"), "data") == 0;
    struct tf_instance *instance = ARENA_NEW(root->arena, struct tf_instance);
    instance->block = tf_block_in(module, is_data, type, name);
    instance->key = hcl_from_json(root->arena, key);
    const char *index = hcl_format_key(root->arena, instance->key);
    instance->address = index ? arena_printf(root->arena, "%s%s", instance->block->address, index)
                              : instance->block->address;
    instance->at = node_span(node_get(resource, "name"));
    tf_start_instance(instance);
    return instance;
}

/* The old object of a replacement that was cut short still exists. */
static void set_deposed(struct tf_instance *instance, const char *deposed)
{
    if (deposed)
        instance->address = arena_printf(tf_root_of(instance)->arena, "%s (deposed %s)",
                                         instance->address, deposed);
}

static void add(struct tf_instance *instance, bool configured)
{
    struct tf_root *root = tf_root_of(instance);
    if (!node_is(instance->values, NODE_MAP))
        diag_error(diags_of(root), instance->at, "%s has no attributes", instance->address);
    else if (!g_hash_table_insert(root->instances_by_address, (gpointer)instance->address,
                                  instance))
        diag_error(diags_of(root), instance->at, "%s is listed twice", instance->address);
    vec_push(root->arena, &root->instances, instance);
    if (configured)
        vec_push(root->arena, &instance->block->instances, instance);
}

static void read_raw_state(struct tf_root *root)
{
    NODE_EACH (resource, node_get(root->document, "resources"))
        NODE_EACH (item, node_get(resource, "instances")) {
            struct tf_instance *instance = new_instance(root, node_get_text(resource, "module"),
                                                        resource, node_get(item, "index_key"));
            if (!instance || stopped(root))
                return;
            const char *deposed = node_get_text(item, "deposed");
            set_deposed(instance, deposed);
            instance->at = item->at;
            instance->values = instance->before = node_get(item, "attributes");
            instance->sensitive = node_get(item, "sensitive_attributes");
            instance->stored_dependencies = node_get(item, "dependencies");
            instance->create_before_destroy =
                g_strcmp0(node_get_text(item, "create_before_destroy"), "true") == 0;
            add(instance, !deposed);
        }
}

/* `changed` holds the instances that a plan's changes describe better. */
static void read_state_module(struct tf_root *root, const struct node *module, GHashTable *changed)
{
    NODE_EACH (resource, node_get(module, "resources")) {
        struct tf_instance *instance = new_instance(root, node_get_text(module, "address"),
                                                    resource, node_get(resource, "index"));
        if (!instance || stopped(root))
            return;
        const char *deposed = node_get_text(resource, "deposed_key");
        set_deposed(instance, deposed);
        struct tf_instance *known = g_hash_table_lookup(changed, instance->address);
        (known ? known : instance)->stored_dependencies = node_get(resource, "depends_on");
        if (known)
            continue;
        instance->values = instance->before = expand(root, node_get(resource, "values"));
        instance->sensitive = sensitive_marks(root, node_get(resource, "sensitive_values"));
        add(instance, !deposed);
    }
    NODE_EACH (child, node_get(module, "child_modules"))
        read_state_module(root, child, changed);
}

static int position_of(const struct node *actions, const char *action)
{
    NODE_EACH (item, actions)
        if (g_strcmp0(node_text(item), action) == 0)
            return (int)(item - actions->items);
    return -1;
}

/* Destroying an aws_default_* only takes it out of the state. */
static bool outlives_deletion(const struct tf_instance *instance)
{
    return g_str_has_prefix(instance->block->type, "aws_default_") &&
           g_strcmp0(node_get_text(instance->before, "force_destroy"), "true") != 0;
}

/* Most resources in a plan stay as they are, and need only one copy of their attributes. */
static const struct node *before_of(const struct tf_root *root, const struct node *change)
{
    const struct node *before = node_get(change, "before"), *after = node_get(change, "after");
    bool same = node_is(before, NODE_RAW) && node_is(after, NODE_MAP) &&
                !tf_is_marked(node_get(change, "after_unknown")) &&
                strncmp(before->text, before->text + ((ptrdiff_t)after->at - before->at),
                        before->count) == 0;
    return same ? after : expand(root, before);
}

static void read_change(struct tf_instance *instance, const struct node *change, bool deposed)
{
    struct tf_root *root = tf_root_of(instance);
    const struct node *actions = node_get(change, "actions");
    int create = position_of(actions, "create"), delete = position_of(actions, "delete");
    bool forgotten = create < 0 && position_of(actions, "forget") >= 0;
    instance->before = before_of(root, change);
    instance->replaced = create >= 0 && delete >= 0;
    instance->create_before_destroy = instance->replaced && create < delete;

    bool removed = create < 0 && delete >= 0;
    if (!node_count(actions)) {
        diag_error(diags_of(root), instance->at, "%s has no actions", instance->address);
    } else if (root->is_planned && !removed && !forgotten) {
        instance->is_new = create >= 0;
        instance->values = node_get(change, "after");
        instance->unknown = node_get(change, "after_unknown");
        instance->sensitive = sensitive_marks(root, node_get(change, "after_sensitive"));
        add(instance, true);
    } else if (instance->before &&
               (!root->is_planned || forgotten || outlives_deletion(instance))) {
        instance->values = instance->before;
        instance->sensitive = sensitive_marks(root, node_get(change, "before_sensitive"));
        add(instance, !root->is_planned && !deposed);
    } else if (instance->before) {
        vec_push(root->arena, &root->removed, instance);
    }
}

static void read_changes(struct tf_root *root, GHashTable *changed)
{
    NODE_EACH (item, node_get(root->document, "resource_changes")) {
        struct tf_instance *instance = new_instance(root, node_get_text(item, "module_address"),
                                                    item, node_get(item, "index"));
        if (!instance || stopped(root))
            return;
        const char *deposed = node_get_text(item, "deposed");
        const char *previous = node_get_text(item, "previous_address");
        set_deposed(instance, deposed);
        g_hash_table_insert(changed, (gpointer)instance->address, instance);
        if (previous && !g_hash_table_contains(changed, previous))
            g_hash_table_insert(changed, (gpointer)previous, instance);
        read_change(instance, node_get(item, "change"), deposed);
    }
}

void tf_read_instances(struct tf_root *root)
{
    const struct node *state = root->document;
    g_autoptr(GHashTable) changed = g_hash_table_new(g_str_hash, g_str_equal);
    if (root->is_plan) {
        read_changes(root, changed);
        state = node_get(state, "prior_state"); /* data sources, and what -target passed over */
    }
    if (node_get(state, "values"))
        read_state_module(root, node_get(node_get(state, "values"), "root_module"), changed);
    else if (!root->is_plan)
        read_raw_state(root);
}
