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
    if (!written)
        return false;
    if (node_get(node_get(block->configured, "expressions"), name))
        return is_known_id(written) && !tf_root_of(instance)->foresees &&
               tf_matches(name, WORDS("*_id", "*_ids", "subnets", "security_groups"));
    return hcl_find_block(block->declared, name) ||
           (written->count && !tf_may_be_dynamic(instance, name));
}

static const char *differing_value(struct tf_instance *instance)
{
    struct arena *arena = tf_root_of(instance)->arena;
    NODE_EACH (hole, node_is(instance->unknown, NODE_MAP) ? instance->unknown : NULL)
        if (g_strcmp0(node_text(hole), "true") == 0 && misfits_hole(instance, hole->key))
            return hole->key;
    /* What is deployed may differ from its files, through ignore_changes. */
    NODE_EACH (value, instance->is_new && !instance->replaced ? instance->values : NULL)
        if (hcl_has_member(instance->block->declared, value->key) &&
            is_kept_as_written(value->key) &&
            !tf_agrees(arena, value->key, tf_planned(instance, value->key),
                       tf_written(instance, value->key)))
            return value->key;
    return NULL;
}

const char *tf_compare_outcome(struct tf_root *root)
{
    VEC_EACH (block, &root->blocks)
        if (!(*block)->is_data && !has_its_keys(*block))
            return arena_printf(root->arena, "%s has other instances", (*block)->address);
    VEC_EACH (instance, &root->instances) {
        const struct tf_block *block = (*instance)->block;
        const char *name = block->mapping && !block->is_data ? differing_value(*instance) : NULL;
        if (name)
            return arena_printf(root->arena, "%s has another `%s`", (*instance)->address, name);
    }
    return NULL;
}
