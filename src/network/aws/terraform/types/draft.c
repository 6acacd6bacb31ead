/* Turns attributes into facts. */
#include "network/aws/terraform/types/types.h"

struct tf_draft tf_view(struct tf_instance *instance)
{
    return (struct tf_draft){.instance = instance, .arena = tf_root_of(instance)->arena};
}

struct tf_draft tf_view_block(const struct tf_draft *parent, hcl_ref block)
{
    return (struct tf_draft){.instance = parent->instance, .arena = parent->arena, .block = block};
}

static const char *first_step(struct arena *arena, const char *path)
{
    const char *dot = strchr(path, '.');
    return dot ? arena_strndup(arena, path, (size_t)(dot - path)) : path;
}

static const char *later_steps(const char *path)
{
    const char *dot = strchr(path, '.');
    return dot ? dot + 1 : "";
}

hcl_ref tf_whole(const struct tf_draft *from, const char *name)
{
    const struct node *plain;
    return tf_is_plain(from->instance, name, &plain) ? hcl_from_json(from->arena, plain)
                                                     : tf_attribute(from->instance, name);
}

struct gathering {
    const struct tf_draft *from;
    bool wants_blocks;
    hcl_vec values;
};

static void gather(struct gathering *g, hcl_ref value, const char *path)
{
    struct arena *arena = g->from->arena;
    if (value == &tf_unmentioned && (*path || g->wants_blocks))
        value = hcl_unknown(arena, tf_root_of(g->from->instance)->advice);
    if (!value || value->kind == HCL_NULL || (value->kind == HCL_STRING && !*value->text))
        return;
    if (hcl_is_sequence(value))
        for (uint32_t i = 0; i < value->count; i++)
            gather(g, value->items[i], path);
    else if (hcl_failed(value) && (*path || g->wants_blocks)) /* its choices were for the whole */
        vec_push(arena, &g->values, hcl_unknown(arena, value->text));
    else if (!*path)
        vec_push(arena, &g->values, value);
    else
        gather(g, hcl_get(value, first_step(arena, path)), later_steps(path));
}

static hcl_vec values_at(const struct tf_draft *from, const char *path, bool wants_blocks)
{
    struct gathering g = {from, wants_blocks};
    if (from->block) {
        gather(&g, from->block, path);
        return g.values;
    }
    const char *name = first_step(from->arena, path);
    hcl_ref whole = tf_whole(from, name);
    if (whole != &tf_unmentioned || tf_may_be_dynamic(from->instance, name))
        gather(&g, whole, later_steps(path));
    return g.values;
}

hcl_vec tf_values(const struct tf_draft *from, const char *path)
{
    return values_at(from, path, false);
}

hcl_vec tf_blocks(const struct tf_draft *from, const char *path)
{
    return values_at(from, path, true);
}

bool tf_has(const struct tf_draft *from, const char *path)
{
    return tf_values(from, path).count > 0;
}

const char *tf_text_of(const struct tf_draft *from, hcl_ref value)
{
    value = hcl_to_string(from->arena, value);
    return hcl_failed(value) ? NULL : tf_spell(tf_root_of(from->instance), value);
}

const char *tf_text(const struct tf_draft *from, const char *path)
{
    hcl_vec values = tf_values(from, path);
    return values.count ? tf_text_of(from, values.items[0]) : NULL;
}

bool tf_says(const struct tf_draft *from, const char *path, const char *text)
{
    const char *found = tf_text(from, path);
    return found && g_ascii_strcasecmp(found, text) == 0;
}

struct tf_instance *tf_named_at(const struct tf_draft *from, const char *path, const char *type)
{
    hcl_vec names = tf_values(from, path);
    return names.count ? tf_named(from->instance, type, names.items[0]) : NULL;
}

static span place_of(const struct tf_draft *draft, const char *path)
{
    const struct hcl_attribute *attribute =
        draft->block ? NULL : hcl_find_attribute(draft->instance->block->declared, path);
    return attribute ? attribute->at : draft->draft.at;
}

static void put_unknown(struct tf_draft *draft, enum aws_key key, hcl_ref value, const char *path)
{
    span at = place_of(draft, path);
    const char *why = hcl_failed(value) ? value->text : "it is known only after apply";
    aws_put_unknown(&draft->draft, key,
                    arena_printf(draft->arena, "`%s` of %s is not known: %s",
                                 draft->block ? draft->attribute : path, draft->instance->address,
                                 why),
                    at);
    if (value->kind == HCL_UNKNOWN && key < AWS_NAME)
        for (const char *const *choice = value->keys; choice && *choice; choice++)
            aws_put_form(&draft->draft, key, AWS_CHOICE, *choice, at);
}

static bool takes_address(enum aws_key key)
{
    return key == AWS_TARGET || (key >= AWS_CIDR && key <= AWS_PUBLIC_ADDRESS);
}

static bool takes_id(const struct tf_draft *draft, enum aws_key key)
{
    return key < AWS_NAME ||
           (draft->draft.kind == AWS_QUESTION && (key == AWS_SOURCE || key == AWS_DESTINATION));
}

void tf_put_value(struct tf_draft *draft, enum aws_key key, const char *prefix, hcl_ref value,
                  const char *path)
{
    const char *text = tf_text_of(draft, value);
    if (text && value->open && !(text[0] == '@' ? takes_address(key) : takes_id(draft, key)))
        text = NULL;
    if (text)
        aws_put(&draft->draft, key,
                *prefix ? arena_printf(draft->arena, "%s%s", prefix, text) : text,
                place_of(draft, path));
    else if (key != AWS_NAME && key != AWS_ID)
        put_unknown(draft, key, value, path);
}

static uint32_t put_field(struct tf_draft *draft, const struct tf_field *field)
{
    if (field->path[0] == '=') {
        aws_put(&draft->draft, field->key,
                field->path[1] ? field->path + 1 : tf_id(draft->instance), draft->draft.at);
        return 1;
    }
    hcl_vec values = tf_values(draft, field->path);
    uint32_t count = 0;
    VEC_EACH (value, &values) {
        if (field->mirrors && tf_is_mirrored(draft, field->path, tf_text_of(draft, *value)))
            continue;
        struct tf_instance *named =
            field->names ? tf_named(draft->instance, field->names, *value) : NULL;
        if (named)
            aws_put(&draft->draft, field->key, tf_id(named), place_of(draft, field->path));
        else
            tf_put_value(draft, field->key, "", *value, field->path);
        count++;
    }
    return count;
}

uint32_t tf_put(struct tf_draft *draft, const struct tf_field *fields)
{
    uint32_t count = 0;
    for (; fields && fields->path; fields++)
        count += put_field(draft, fields);
    return count;
}

uint32_t tf_put_path(struct tf_draft *draft, const char *path, enum aws_key key)
{
    return put_field(draft, &(struct tf_field){path, key});
}

uint32_t tf_put_own(struct tf_draft *draft, const char *path, enum aws_key key)
{
    hcl_vec values = tf_values(draft, path);
    hcl_ref computed =
        tf_is_open(draft->instance, first_step(draft->arena, path))
            ? tf_computed(draft->instance, strrchr(path, '.') ? strrchr(path, '.') + 1 : path)
            : NULL;
    return values.count && values.items[0] != computed ? tf_put_path(draft, path, key) : 0;
}

void tf_put_choice(struct tf_draft *draft, const char *path, enum aws_key key, const char *text,
                   const char *if_so, const char *if_not)
{
    const char *found = tf_text(draft, path);
    if (found)
        aws_put(&draft->draft, key, g_ascii_strcasecmp(found, text) == 0 ? if_so : if_not,
                place_of(draft, path));
    else
        tf_put_path(draft, path, key);
}

void tf_put_port_ranges(struct tf_draft *draft, const char *path, enum aws_key key,
                        const char *prefix, char between)
{
    hcl_vec ranges = tf_blocks(draft, path);
    VEC_EACH (block, &ranges) {
        struct tf_draft range = tf_view_block(draft, *block);
        const char *from = tf_text(&range, "from_port"), *to = tf_text(&range, "to_port");
        if (!tf_has(&range, "to_port") || g_strcmp0(to, "0") == 0)
            to = from;
        if (from && to)
            aws_put(&draft->draft, key,
                    arena_printf(draft->arena, "%s%s%c%s", prefix, from, between, to),
                    draft->draft.at);
        else if (tf_has(&range, "from_port"))
            put_unknown(draft, key, *block, path);
    }
}

void tf_put_doubt(struct tf_draft *draft, enum aws_key key, const char *why)
{
    aws_put_unknown(&draft->draft, key,
                    arena_printf(draft->arena, "%s %s", draft->instance->address, why),
                    draft->draft.at);
}

void tf_doubt(struct tf_draft *draft, const char *why)
{
    draft->draft.resource->doubt = aws_intern(
        draft->draft.model, arena_printf(draft->arena, "%s %s", draft->instance->address, why));
}

void tf_doubt_since(const struct tf_draft *parent, uint32_t first, const char *why)
{
    struct aws_model *model = parent->draft.model;
    if (first == model->records.count)
        return;
    struct tf_draft part = *parent;
    part.draft.resource =
        arena_copy(model->arena, parent->draft.resource, sizeof(struct aws_resource));
    tf_doubt(&part, why);
    for (uint32_t i = first; i < model->records.count; i++)
        model->records.items[i]->resource = part.draft.resource;
}

void tf_begin(struct tf_draft *child, const struct tf_draft *parent, enum aws_kind kind,
              const char *path, hcl_ref block)
{
    child->instance = parent->instance;
    child->arena = parent->arena;
    child->dropped = false;
    child->block = block ? block : parent->block;
    child->attribute = parent->block || !path ? parent->attribute : first_step(parent->arena, path);
    span at = block && block->at ? block->at : path ? place_of(parent, path) : parent->draft.at;
    aws_begin(&child->draft, parent->draft.model, parent->draft.resource, kind, at);
}

void tf_each(struct tf_draft *parent, const char *path, enum aws_kind kind,
             const struct tf_field *fields, void (*more)(struct tf_draft *))
{
    hcl_vec blocks = tf_blocks(parent, path);
    VEC_EACH (block, &blocks) {
        struct tf_draft child;
        tf_begin(&child, parent, kind, path, *block);
        tf_put_path(&child, "=", AWS_PARENT);
        tf_put(&child, fields);
        if (more)
            more(&child);
        tf_end(&child);
    }
}

void tf_also(struct tf_draft *parent, enum aws_kind kind, const struct tf_field *fields)
{
    struct tf_draft child;
    tf_begin(&child, parent, kind, fields->path, NULL);
    child.dropped = !put_field(&child, fields);
    if (!child.dropped)
        tf_put(&child, fields + 1);
    tf_end(&child);
}

void tf_end(struct tf_draft *draft)
{
    if (draft->dropped)
        vec_free(&draft->draft.rest);
    else
        aws_end(&draft->draft);
}
