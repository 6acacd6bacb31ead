/* A resource's attributes: what the plan knows, with its holes filled from the .tf files or,
 * without them, from the references in the plan's own configuration. */
#include "network/aws/terraform/root.h"

enum { MOST_PLACED = 300 };

struct filling {
    struct tf_instance *instance;
    struct arena *arena;
    const char *attribute;
    hcl_ref unset; /* what a hole becomes that the configuration leaves to AWS */
};

static const struct hcl_value hole = {.kind = HCL_UNKNOWN, .open = true, .text = ""};
static const struct hcl_value after_apply = {
    .kind = HCL_UNKNOWN, .open = true, .text = "it uses a value that is known only after apply"};

const struct hcl_value tf_unmentioned = {.kind = HCL_NULL};

bool tf_is_marked(const struct node *unknown)
{
    NODE_EACH (item, unknown)
        if (tf_is_marked(item))
            return true;
    return g_strcmp0(node_text(unknown), "true") == 0;
}

bool tf_is_open(const struct tf_instance *instance, const char *name)
{
    return tf_is_marked(name ? node_get(instance->unknown, name) : instance->unknown);
}

static const struct node *item_at(const struct node *list, uint32_t index)
{
    return index < node_count(list) ? &list->items[index] : NULL;
}

static hcl_ref with_holes(struct arena *arena, const struct node *known, const struct node *unknown)
{
    if (!tf_is_marked(unknown))
        return hcl_from_json(arena, known);
    if (unknown->kind == NODE_LIST) {
        hcl_vec items = {0};
        for (uint32_t i = 0; i < MAX(node_count(known), unknown->count); i++)
            vec_push(arena, &items, with_holes(arena, item_at(known, i), item_at(unknown, i)));
        return hcl_list(arena, &items, false);
    }
    if (unknown->kind != NODE_MAP)
        return &hole;
    hcl_entries entries = {0};
    NODE_EACH (item, node_is(known, NODE_MAP) ? known : NULL)
        vec_push(arena, &entries, (struct hcl_entry){item->key, hcl_from_json(arena, item)});
    NODE_EACH (item, unknown)
        if (tf_is_marked(item))
            vec_push(
                arena, &entries,
                (struct hcl_entry){item->key, with_holes(arena, node_get(known, item->key), item)});
    return hcl_map(arena, &entries, NO_SPAN);
}

hcl_ref tf_planned(struct tf_instance *instance, const char *name)
{
    return with_holes(tf_root_of(instance)->arena, node_get(instance->values, name),
                      node_get(instance->unknown, name));
}

static hcl_ref left_to_aws(const struct filling *f, const char *name)
{
    /* A nested block's `id` or `name` is not the resource's. */
    bool is_own = strcmp(name, f->attribute) == 0 || strchr(name, '_');
    hcl_ref computed = is_own ? tf_computed(f->instance, name) : NULL;
    return computed ? computed : f->unset;
}

static hcl_ref merge(const struct filling *f, const char *name, hcl_ref planned, hcl_ref written);

static hcl_ref merge_blocks(const struct filling *f, const char *name, hcl_ref planned,
                            hcl_ref written)
{
    static const struct hcl_value unmatched = {
        .kind = HCL_UNKNOWN, .open = true, .text = "its blocks cannot be matched with the plan's"};
    hcl_vec merged = {0};
    vec_reserve(f->arena, &merged, planned->count);
    for (uint32_t i = 0; i < planned->count; i++)
        vec_push(f->arena, &merged, NULL);
    bool lost = false;
    struct budget *budget = tf_root_of(f->instance)->evaluator.budget;
    for (uint32_t i = 0; i < written->count && !budget_spent(budget); i++) {
        int64_t found = planned->count == 1 && written->count == 1 && planned->open
                            ? 0
                            : tf_find_planned(f->arena, planned, written->items[i], merged.items);
        lost |= found < 0;
        if (found < 0)
            continue;
        hcl_ref block = merge(f, name, planned->items[found], written->items[i]);
        /* Blocks that differ only in their holes may be one block in the plan. */
        if (!merged.items[found])
            merged.items[found] = block;
        else if (planned->items[found]->open)
            vec_push(f->arena, &merged, block);
    }
    for (uint32_t i = 0; i < planned->count; i++)
        if (!merged.items[i] || (lost && planned->items[i]->open))
            merged.items[i] = merge(f, name, planned->items[i], &unmatched);
    return hcl_list(f->arena, &merged, false);
}

/* Known values stay as planned, and blocks learn where they are written. */
static hcl_ref merge(const struct filling *f, const char *name, hcl_ref planned, hcl_ref written)
{
    written = written ? hcl_force(f->arena, written) : &hcl_null;
    if (written->kind == HCL_ERROR)
        written = hcl_unknown(f->arena, written->text);
    f->instance->rests_on_files |= planned == &hole && written->kind != HCL_NULL;
    if (planned == &hole)
        return written->kind == HCL_NULL ? left_to_aws(f, name) : written;
    if (planned->kind == HCL_MAP) {
        hcl_entries entries = {0};
        for (uint32_t i = 0; i < planned->count; i++) {
            const char *key = planned->keys[i];
            hcl_ref field = hcl_failed(written) ? written : hcl_get(written, key);
            vec_push(f->arena, &entries,
                     (struct hcl_entry){key, merge(f, key, planned->items[i], field)});
        }
        return hcl_map(f->arena, &entries, written->at);
    }
    if (planned->kind != HCL_LIST || !planned->count)
        return planned;
    written = tf_as_blocks(f->arena, planned, written);
    /* Matching takes quadratic time, which line numbers alone are not worth for long. */
    if (hcl_is_sequence(written) && planned->items[0]->kind == HCL_MAP &&
        (planned->open || planned->count <= MOST_PLACED))
        return merge_blocks(f, name, planned, written);
    if (!planned->open)
        return planned;
    f->instance->rests_on_files = true;
    if (hcl_is_sequence(written))
        return written;
    hcl_vec items = {0};
    for (uint32_t i = 0; i < planned->count; i++)
        vec_push(f->arena, &items, merge(f, name, planned->items[i], written));
    return hcl_list(f->arena, &items, false);
}

static uint32_t count_holes(hcl_ref value, const char *key, const char *name)
{
    uint32_t count = value == &hole && strcmp(key, name) == 0;
    for (uint32_t i = 0; value->open && i < value->count; i++)
        count += count_holes(value->items[i], value->keys ? value->keys[i] : key, name);
    return count;
}

typedef VEC(const struct node *) node_vec;

/* The parts of the plan's configuration that may have given a value. */
struct origin {
    node_vec expressions;
    bool hidden;  /* some of it comes from a dynamic block, which a plan does not describe */
    bool is_flat; /* its blocks are one expression, so dynamic ones cannot be counted */
};

/* Nested blocks are listed one by one, but an attribute that holds blocks is one expression. */
static struct origin origin_of_field(struct arena *arena, struct origin blocks, const char *field)
{
    struct origin origin = {.hidden = blocks.hidden};
    VEC_EACH (expression, &blocks.expressions) {
        origin.is_flat |= (*expression)->kind != NODE_LIST;
        if ((*expression)->kind != NODE_LIST)
            vec_push(arena, &origin.expressions, *expression);
        else
            NODE_EACH (block, *expression)
                if (node_get(block, field))
                    vec_push(arena, &origin.expressions, node_get(block, field));
    }
    return origin;
}

static hcl_ref fill_hole(const struct filling *f, hcl_ref whole, const char *name,
                         struct origin origin)
{
    string_vec references = {0};
    VEC_EACH (expression, &origin.expressions) {
        tf_json_references(f->arena, *expression, &references);
        /* The blocks that are listed would show, but for a dynamic one beside them. */
        origin.hidden |= (*expression)->kind == NODE_LIST;
    }
    /* AWS fills in nothing in blocks that are one expression. */
    if (origin.hidden || (origin.is_flat && !references.count))
        return tf_choose(f->instance, name, NULL, 1);
    hcl_ref value = tf_choose(f->instance, name, &references,
                              whole == &hole ? 0 : count_holes(whole, f->attribute, name));
    value = value ? value : left_to_aws(f, name);
    return value == &hcl_null && !origin.expressions.count ? &tf_unmentioned : value;
}

static hcl_ref fill(const struct filling *f, hcl_ref whole, const char *name, hcl_ref planned,
                    struct origin origin)
{
    if (planned == &hole)
        return fill_hole(f, whole, name, origin);
    if (!planned->open)
        return planned;
    if (planned->kind == HCL_LIST && planned->items[0]->kind == HCL_MAP) {
        uint32_t listed = 0;
        VEC_EACH (expression, &origin.expressions)
            listed += (*expression)->kind == NODE_LIST ? (*expression)->count : planned->count;
        origin.hidden |= listed < planned->count;
    }
    hcl_vec items = {0};
    hcl_entries entries = {0};
    for (uint32_t i = 0; i < planned->count; i++) {
        const char *key = planned->keys ? planned->keys[i] : NULL;
        if (key)
            vec_push(f->arena, &entries,
                     (struct hcl_entry){key, fill(f, whole, key, planned->items[i],
                                                  origin_of_field(f->arena, origin, key))});
        else
            vec_push(f->arena, &items, fill(f, whole, name, planned->items[i], origin));
    }
    return planned->keys ? hcl_map(f->arena, &entries, NO_SPAN) : hcl_list(f->arena, &items, false);
}

static hcl_ref resolve(struct tf_instance *instance, const char *name, hcl_ref unset)
{
    const struct tf_block *block = instance->block;
    struct filling f = {instance, tf_root_of(instance)->arena, name, unset};
    hcl_ref planned = tf_planned(instance, name);
    if (block->declared) {
        bool has_blocks = planned->kind == HCL_LIST && planned->count &&
                          planned->items[0]->kind == HCL_MAP && unset == &hcl_null;
        return planned->open || has_blocks ? merge(&f, name, planned, tf_written(instance, name))
                                           : planned;
    }
    if (!planned->open)
        return planned;
    const struct node *expression = node_get(node_get(block->configured, "expressions"), name);
    struct origin origin = {{&expression, expression != NULL}, .hidden = !block->configured};
    return fill(&f, planned, name, planned, origin);
}

bool tf_is_plain(const struct tf_instance *instance, const char *name, const struct node **value)
{
    if (instance->unknown && tf_is_open(instance, name))
        return false;
    *value = node_get(instance->values, name);
    return !instance->block->declared || !node_count(*value) || (*value)->items->kind != NODE_MAP;
}

hcl_ref tf_attribute(struct tf_instance *instance, const char *name)
{
    return resolve(instance, name, &hcl_null);
}

static bool has_key(const struct node *map, const char *key)
{
    NODE_EACH (item, map)
        if (g_strcmp0(item->key, key) == 0)
            return true;
    return false;
}

/* As other expressions see it. */
static hcl_ref get_attribute(struct hcl_lazy *lazy, const char *name)
{
    struct tf_instance *instance = (struct tf_instance *)lazy;
    struct tf_root *root = tf_root_of(instance);
    hcl_ref known = tf_recall(instance->memo, name);
    if (known || (!has_key(instance->values, name) && !tf_is_open(instance, name)))
        return known;
    struct tf_memo *memo = tf_note(root->arena, &instance->memo, name, &after_apply);
    return memo->value = resolve(instance, name, &after_apply);
}

static void list_attributes(struct hcl_lazy *lazy, string_vec *names)
{
    struct tf_instance *instance = (struct tf_instance *)lazy;
    const struct node *maps[] = {instance->values, instance->unknown};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        NODE_EACH (item, node_is(maps[i], NODE_MAP) ? maps[i] : NULL)
            vec_push(tf_root_of(instance)->arena, names, item->key);
}

void tf_start_instance(struct tf_instance *instance)
{
    instance->lazy = (struct hcl_lazy){get_attribute, list_attributes};
    instance->self = hcl_lazy(tf_root_of(instance)->arena, &instance->lazy);
}
