/* Compares what .tf files evaluate to with what a plan will do. A plan has no copy of locals or of
 * dynamic blocks, but what they put into resources shows. */
#include "network/aws/terraform/types/types.h"

static bool has_its_keys(struct tf_block *block)
{
    hcl_ref keys = tf_repetition(block->module, block->name);
    if (!keys || hcl_failed(keys) || !block->instances.count)
        return true;
    VEC_EACH (instance, &block->instances) {
        hcl_ref key = (*instance)->key;
        if (keys->kind == HCL_MAP ? key->kind != HCL_STRING || !hcl_get(keys, key->text)
                                  : key->kind != HCL_NUMBER || key->number >= keys->number)
            return false;
    }
    const char *complete = node_get_text(block->module->root->document, "complete");
    return g_strcmp0(complete, "true") != 0 ||
           block->instances.count == (keys->kind == HCL_MAP ? keys->count : keys->number);
}

/* What bears on the network, and the provider keeps as it is written. */
static bool is_kept_as_written(const char *name)
{
    return tf_matches(name, WORDS("*cidr_*", "*port", "*protocol", "*gress", "rule_number",
                                  "rule_action", "route", "type", "availability_zone", "*subnet*",
                                  "*security_group_id*", "vpc_id", "*gateway_id", "*table_id",
                                  "*public_ip*", "internal", "source_dest_check"));
}

static bool is_known_id(hcl_ref written)
{
    return !written->open &&
           (written->kind == HCL_STRING ? *written->text != 0 : written->count > 0);
}

/* Whether the files put something into a hole that Terraform would not have left for it. */
static bool misfits_hole(struct tf_instance *instance, const char *name)
{
    const struct tf_block *block = instance->block;
    hcl_ref written = tf_written(instance, name);
    if (node_get(node_get(block->configured, "expressions"), name))
        return is_known_id(written) && !tf_root_of(instance)->foresees &&
               tf_matches(name, WORDS("*_id", "*_ids", "subnets", "security_groups"));
    return hcl_find_block(block->declared, name) ||
           (written->count && !tf_may_be_dynamic(instance, name));
}

static bool differs(struct tf_instance *instance, const char *name)
{
    if (g_strcmp0(node_get_text(instance->unknown, name), "true") == 0)
        return misfits_hole(instance, name);
    /* What is deployed may differ from its files, through ignore_changes. */
    return instance->is_new && !instance->replaced && node_get(instance->values, name) &&
           is_kept_as_written(name) &&
           !tf_agrees(tf_root_of(instance)->arena, name, tf_planned(instance, name),
                      tf_written(instance, name));
}

static const char *differing_value(struct tf_instance *instance)
{
    const struct hcl_block *declared = instance->block->declared;
    VEC_EACH (attribute, &declared->attributes)
        if (differs(instance, attribute->name))
            return attribute->name;
    string_vec kinds = {0};
    VEC_EACH (block, &declared->blocks)
        strings_add_once(tf_root_of(instance)->arena, &kinds, hcl_block_kind(block));
    VEC_EACH (kind, &kinds)
        if (differs(instance, *kind))
            return *kind;
    return NULL;
}

const char *tf_compare_outcome(struct tf_root *root)
{
    VEC_EACH (block, &root->blocks)
        if (!(*block)->is_data && !has_its_keys(*block))
            return arena_printf(root->arena, "%s has other instances", (*block)->address);
    VEC_EACH (instance, &root->instances) {
        const struct tf_block *block = (*instance)->block;
        const char *name = block->mapping && block->declared && !block->is_data
                               ? differing_value(*instance)
                               : NULL;
        if (name)
            return arena_printf(root->arena, "%s has another `%s`", (*instance)->address, name);
    }
    return NULL;
}
