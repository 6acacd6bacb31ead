/* Tags, by which properties select resources. A sensitive one is unknown. */
#include "network/aws/terraform/types/types.h"

/* Whether the attribute is sensitive at `key` or, for NULL, anywhere. */
static bool is_sensitive(const struct tf_instance *instance, const char *name, const char *key)
{
    const struct node *marks = node_get(instance->sensitive, name);
    if (tf_is_marked(key && node_is(marks, NODE_MAP) ? node_get(marks, key) : marks))
        return true;
    /* A raw state lists paths instead. */
    NODE_EACH (path, node_is(instance->sensitive, NODE_LIST) ? instance->sensitive : NULL)
        if (node_count(path) && g_strcmp0(node_get_text(path->items, "value"), name) == 0 &&
            (path->count == 1 || !key ||
             g_strcmp0(node_get_text(node_get(&path->items[1], "value"), "value"), key) == 0))
            return true;
    return false;
}

void tf_put_tag(struct tf_draft *draft, const struct tf_draft *tag)
{
    const char *key = tf_text(tag, "key");
    bool hidden = is_sensitive(tag->instance, tag->block ? "tag" : "value", NULL);
    if (key)
        aws_put_tag(&draft->draft, key, hidden ? NULL : tf_text(tag, "value"), draft->draft.at);
    else
        tf_put_doubt(draft, AWS_TAG, "has tags that are known only after apply");
}

/* One unknown value makes a hole of all of tags_all, the provider's default tags too. */
static hcl_ref all_tags(struct tf_draft *draft)
{
    if (!tf_is_open(draft->instance, "tags_all"))
        return tf_whole(draft, "tags_all");
    const struct node *provider = tf_provider_of(draft->instance->block);
    NODE_EACH (block, node_get(node_get(provider, "expressions"), "default_tags")) {
        const struct node *tags = node_get(block, "tags"),
                          *constant = node_get(tags, "constant_value");
        if (constant)
            return hcl_from_json(draft->arena, constant);
        if (tags)
            tf_put_doubt(draft, AWS_TAG, "has default tags that are known only after apply");
    }
    return &hcl_null;
}

void tf_put_tags(struct tf_draft *draft)
{
    hcl_ref own = tf_whole(draft, "tags"), maps[] = {own, all_tags(draft)};
    if (hcl_failed(own))
        tf_put_value(draft, AWS_TAG, "", own, "tags");
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        for (uint32_t j = 0; maps[i]->kind == HCL_MAP && j < maps[i]->count; j++) {
            const char *key = maps[i]->keys[j];
            hcl_ref value = maps[i]->items[j];
            if (value->kind == HCL_NULL || (i && hcl_get(own, key)))
                continue;
            bool hidden = value->open || is_sensitive(draft->instance, "tags", key);
            aws_put_tag(&draft->draft, key, hidden ? NULL : tf_text_of(draft, value),
                        draft->draft.at);
        }
    /* Until the next refresh, a tag with a resource of its own shows nowhere else. */
    tf_instance_vec separate = tf_partners(draft->instance, "aws_ec2_tag");
    VEC_EACH (tag, &separate) {
        struct tf_draft view = tf_view(*tag);
        tf_put_tag(draft, &view);
    }
}
