/* What the names in a module's expressions stand for. */
#include "network/aws/terraform/root.h"

/* The names that start with a prefix: "", "var.", "data.aws_vpc.", or "output." from outside. */
struct names {
    struct hcl_lazy lazy;
    struct tf_module *module;
    const char *prefix;
};

static hcl_ref names_in(struct tf_module *module, const char *prefix);

static hcl_ref unknown(const struct tf_module *module, const char *name, const char *why)
{
    struct arena *arena = module->root->arena;
    return hcl_unknown(arena, arena_printf(arena, "%s%s %s", module->path, name, why));
}

static struct hcl_scope scope_of(struct tf_module *module)
{
    if (!module->globals)
        module->globals = names_in(module, "");
    return (struct hcl_scope){&module->root->evaluator, module->globals};
}

/* Computes a value once. One that depends on itself is unknown. */
static hcl_ref remembered(struct tf_module *module, const char *name, const char *aspect,
                          hcl_ref (*compute)(struct tf_module *, const char *))
{
    static const struct hcl_value cycle = {
        .kind = HCL_UNKNOWN, .open = true, .text = "a value depends on itself"};
    struct tf_root *root = module->root;
    hcl_ref value = tf_find(root->memo, module, name, aspect);
    if (value)
        return value;
    char *key = arena_printf(root->arena, "%s%s%s", module->path, name, aspect);
    g_hash_table_insert(root->memo, key, (gpointer)&cycle);
    value = compute(module, name);
    /* Terraform made the plan, so an error here is this reader's, and no `try` may act on it. */
    if (value && value->kind == HCL_ERROR)
        value = unknown(module, name, arena_printf(root->arena, "fails: %s", value->text));
    g_hash_table_insert(root->memo, key, (gpointer)value);
    return value;
}

static hcl_ref compute_repetition(struct tf_module *module, const char *name)
{
    struct arena *arena = module->root->arena;
    const struct hcl_block *block = tf_declared(module->call, name);
    const struct hcl_expr *count = hcl_find_expr(block, "count");
    if (count)
        return hcl_to_number(arena, hcl_eval(scope_of(module), count));
    hcl_ref each = hcl_force(arena, hcl_eval(scope_of(module), hcl_find_expr(block, "for_each")));
    if (each->kind == HCL_MAP || hcl_failed(each))
        return each;
    hcl_entries entries = {0};
    for (uint32_t i = 0; i < each->count; i++) {
        hcl_ref key = hcl_to_string(arena, each->items[i]);
        if (key->open)
            return unknown(module, name, "has keys that are not known");
        vec_push(arena, &entries, (struct hcl_entry){key->text, key});
    }
    return hcl_map(arena, &entries, NO_SPAN);
}

hcl_ref tf_repetition(struct tf_module *module, const char *name)
{
    const struct hcl_block *block = tf_declared(module->call, name);
    if (!hcl_find_expr(block, "count") && !hcl_find_expr(block, "for_each"))
        return NULL;
    return remembered(module, name, "#", compute_repetition);
}

/* Evaluates part of a resource's or a module's block for the instance with this key. */
static hcl_ref member_of(struct tf_module *module, const char *name, hcl_ref key,
                         const char *member)
{
    struct arena *arena = module->root->arena;
    const struct hcl_block *block = tf_declared(module->call, name);
    if (!block)
        return NULL;
    struct hcl_scope scope = scope_of(module);
    struct hcl_binding binding;
    if (key->kind == HCL_NUMBER) {
        struct hcl_entry index = {"index", key};
        scope = hcl_bind(scope, &binding, "count", hcl_map(arena, &(hcl_entries){&index, 1}, 0));
    } else if (key->kind == HCL_STRING) {
        hcl_ref all = tf_repetition(module, name), value = all ? hcl_get(all, key->text) : NULL;
        if (!value)
            value = all && hcl_failed(all) ? all : unknown(module, name, "has no such key");
        scope = hcl_bind(scope, &binding, "each", hcl_pair(arena, key, value));
    }
    return hcl_eval_member(scope, block, member);
}

hcl_ref tf_written(struct tf_instance *instance, const char *name)
{
    const struct tf_block *block = instance->block;
    hcl_ref value = tf_recall(instance->written, name);
    if (value || !hcl_has_member(block->declared, name))
        return value;
    value = member_of(block->module, block->name, instance->key, name);
    return tf_note(block->module->root->arena, &instance->written, name, value)->value;
}

static hcl_ref compute_variable(struct tf_module *module, const char *name)
{
    struct tf_root *root = module->root;
    const struct hcl_block *block = tf_declared(module->call, name);
    const char *short_name = name + strlen("var.");
    hcl_ref value;
    if (module->parent) {
        value = member_of(module->parent, module->call->name, module->key, short_name);
    } else {
        const struct node *given = node_get(node_get(root->document, "variables"), short_name);
        if (!given)
            return unknown(module, name, "has no value in the plan");
        value = hcl_from_json(root->arena, node_get(given, "value"));
    }
    hcl_ref nullable = hcl_eval_member(scope_of(module), block, "nullable");
    if (!value || (value->kind == HCL_NULL && nullable == &hcl_false))
        value = hcl_eval_member(scope_of(module), block, "default");
    return value ? hcl_convert(scope_of(module), value, hcl_find_expr(block, "type"))
                 : unknown(module, name, "has no value");
}

/* Of a local or an output. */
static hcl_ref compute_value(struct tf_module *module, const char *name)
{
    const struct hcl_expr *expr = hcl_find_expr(tf_declared(module->call, name), "value");
    return expr ? hcl_eval(scope_of(module), expr) : unknown(module, name, "has no value");
}

static hcl_ref module_instance(struct tf_module *parent, const char *name, hcl_ref key)
{
    struct tf_module *module = tf_module_in(parent, name, key);
    if (!module->call->folder)
        return unknown(parent, name, "has no .tf files here (run `terraform init`)");
    return names_in(module, "output.");
}

static hcl_ref resource_instance(struct tf_module *module, const char *name, hcl_ref key)
{
    struct tf_root *root = module->root;
    struct tf_instance *instance =
        tf_find(root->instances_by_address, module, name, hcl_format_key(root->arena, key));
    return instance ? instance->self : unknown(module, name, "is not in the plan");
}

/* Where count or for_each cannot be evaluated, the plan still lists a resource's instances. */
static hcl_ref planned_repetition(struct tf_module *module, const char *name, hcl_ref failure)
{
    struct tf_root *root = module->root;
    struct tf_block *block = tf_find(root->blocks_by_address, module, name, NULL);
    if (!block || !block->instances.count ||
        g_strcmp0(node_get_text(root->document, "complete"), "false") == 0)
        return failure;
    hcl_entries entries = {0};
    VEC_EACH (instance, &block->instances)
        if ((*instance)->key->kind == HCL_STRING)
            vec_push(root->arena, &entries, (struct hcl_entry){(*instance)->key->text, &hcl_null});
    return entries.count ? hcl_map(root->arena, &entries, NO_SPAN)
                         : hcl_number(root->arena, block->instances.count);
}

/* A resource or a module: one instance, a list of them, or a map. */
static hcl_ref compute_instances(struct tf_module *module, const char *name)
{
    struct tf_root *root = module->root;
    hcl_ref (*instance)(struct tf_module *, const char *, hcl_ref) =
        g_str_has_prefix(name, "module.") ? module_instance : resource_instance;
    hcl_ref keys = tf_repetition(module, name);
    if (!keys)
        return instance(module, name, &hcl_null);
    if (hcl_failed(keys))
        keys = planned_repetition(module, name, keys);
    if (hcl_failed(keys))
        return keys;
    double count = keys->kind == HCL_MAP ? keys->count : keys->number;
    if (!(count >= 0) || count * 100 > (double)root->evaluator.fuel)
        return unknown(module, name, "has too many instances");
    root->evaluator.fuel -= (int64_t)count * 100;
    hcl_vec items = {0};
    hcl_entries entries = {0};
    for (uint32_t i = 0; i < count; i++)
        if (keys->kind == HCL_MAP)
            vec_push(
                root->arena, &entries,
                (struct hcl_entry){keys->keys[i],
                                   instance(module, name, hcl_string(root->arena, keys->keys[i]))});
        else
            vec_push(root->arena, &items, instance(module, name, hcl_number(root->arena, i)));
    return keys->kind == HCL_MAP ? hcl_map(root->arena, &entries, NO_SPAN)
                                 : hcl_list(root->arena, &items, false);
}

static hcl_ref compute_name(struct tf_module *module, const char *name)
{
    struct arena *arena = module->root->arena;
    const char *dot = strchr(name, '.');
    if (!dot || (g_str_has_prefix(name, "data.") && !strchr(dot + 1, '.')))
        return names_in(module, arena_printf(arena, "%s.", name));
    if (strcmp(name, "path.module") == 0)
        return hcl_string(arena, module->parent ? module->call->folder->absolute : ".");
    if (strcmp(name, "path.root") == 0)
        return hcl_string(arena, ".");
    bool is_output = g_str_has_prefix(name, "output.");
    if (!tf_declared(module->call, name))
        return is_output ? NULL : unknown(module, name, "is not known");
    if (is_output || g_str_has_prefix(name, "local."))
        return compute_value(module, name);
    return (g_str_has_prefix(name, "var.") ? compute_variable : compute_instances)(module, name);
}

static hcl_ref get_name(struct hcl_lazy *lazy, const char *name)
{
    const struct names *names = (const struct names *)lazy;
    g_autofree char *whole = g_strconcat(names->prefix, name, NULL);
    struct tf_module *module = names->module;
    hcl_ref value = tf_find(module->root->memo, module, whole, "");
    return value ? value
                 : remembered(module, arena_strdup(module->root->arena, whole), "", compute_name);
}

static void list_outputs(struct hcl_lazy *lazy, string_vec *out)
{
    const struct names *names = (const struct names *)lazy;
    VEC_EACH (name, &names->module->call->folder->names)
        if (g_str_has_prefix(*name, names->prefix))
            vec_push(names->module->root->arena, out, *name + strlen(names->prefix));
}

static hcl_ref names_in(struct tf_module *module, const char *prefix)
{
    struct names *names = ARENA_NEW(module->root->arena, struct names);
    *names = (struct names){
        {get_name, strcmp(prefix, "output.") == 0 ? list_outputs : NULL}, module, prefix};
    return hcl_lazy(module->root->arena, &names->lazy);
}
