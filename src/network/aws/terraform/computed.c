/* Attributes that AWS fills in at apply, but whose meaning is known before. */
#include "network/aws/terraform/types/types.h"

enum meaning {
    OWN_ID,
    SAME_AS, /* another attribute */
    IMPLIED,
    PRIVATE_ADDRESS,
    PUBLIC_ADDRESS,
    PROVIDED_IPV6,
    SERVICE_LIST,
    FIREWALL_STATUS,
    SUBNETS_VPC,
    LATEST_VERSION,
    DEFAULT_VERSION,
};

/* The first row that fits applies. */
static const struct computed {
    const char *type, *attribute;
    enum meaning meaning;
    enum aws_implied implied;
    const char *other;
} rows[] = {
    {"aws_default_network_acl", "id", SAME_AS, .other = "default_network_acl_id"},
    {"aws_default_route_table", "id", SAME_AS, .other = "default_route_table_id"},
    {"aws_vpc_peering_connection_accepter", "id", SAME_AS, .other = "vpc_peering_connection_id"},
    {"aws_ec2_transit_gateway_vpc_attachment_accepter", "id", SAME_AS,
     .other = "transit_gateway_attachment_id"},
    {"aws_ec2_transit_gateway_peering_attachment_accepter", "id", SAME_AS,
     .other = "transit_gateway_attachment_id"},
    {NULL, "id", OWN_ID},
    {NULL, "arn", OWN_ID},
    {NULL, "security_group_rule_id", OWN_ID},
    {"aws_eip", "allocation_id", OWN_ID},
    {"aws_spot_instance_request", "spot_instance_id", OWN_ID},
    {"aws_vpc_endpoint_service", "service_name", OWN_ID},
    {"aws_vpn_connection", "transit_gateway_attachment_id", OWN_ID},
    {"aws_dx_gateway_association", "transit_gateway_attachment_id", OWN_ID},
    {"aws_vpc", "default_security_group_id", IMPLIED, AWS_ITS_DEFAULT_GROUP},
    {"aws_vpc", "default_network_acl_id", IMPLIED, AWS_ITS_DEFAULT_ACL},
    {"aws_vpc", "default_route_table_id", IMPLIED, AWS_ITS_MAIN_TABLE},
    {"aws_vpc", "main_route_table_id", IMPLIED, AWS_ITS_MAIN_TABLE},
    {"aws_ec2_transit_gateway", "association_default_route_table_id", IMPLIED, AWS_ITS_MAIN_TABLE},
    {"aws_ec2_transit_gateway", "propagation_default_route_table_id", IMPLIED, AWS_ITS_MAIN_TABLE},
    {"aws_eks_cluster", "cluster_security_group_id", IMPLIED, AWS_ITS_DEFAULT_GROUP},
    {"aws_instance", "primary_network_interface_id", IMPLIED, AWS_ITS_PRIMARY_INTERFACE},
    {"aws_instance", "private_ip", PRIVATE_ADDRESS},
    {"aws_instance", "public_ip", PUBLIC_ADDRESS},
    {"aws_network_interface", "private_ip", PRIVATE_ADDRESS},
    {"aws_nat_gateway", "private_ip", PRIVATE_ADDRESS},
    {"aws_nat_gateway", "public_ip", PUBLIC_ADDRESS},
    {"aws_eip", "public_ip", PUBLIC_ADDRESS},
    {"aws_vpc", "ipv6_cidr_block", PROVIDED_IPV6},
    {"aws_vpc_ipv6_cidr_block_association", "ipv6_cidr_block", PROVIDED_IPV6},
    {"aws_vpc_endpoint", "prefix_list_id", SERVICE_LIST},
    {"aws_networkfirewall_firewall", "firewall_status", FIREWALL_STATUS},
    {"aws_lb", "vpc_id", SUBNETS_VPC},
    {"aws_launch_template", "latest_version", LATEST_VERSION},
    {"aws_launch_template", "default_version", DEFAULT_VERSION},
};

const char *tf_id(struct tf_instance *instance)
{
    struct tf_root *root = tf_root_of(instance);
    const struct tf_type *type = instance->block->mapping;
    const char *id = node_get_text(instance->values, type && type->id_is_name ? "arn" : "id");
    if (id && *id)
        return id;
    return root->name ? arena_printf(root->arena, "%s/%s", root->name, instance->address)
                      : instance->address;
}

static hcl_ref symbol_for(struct tf_root *root, const char *text)
{
    hcl_ref symbol = g_hash_table_lookup(root->symbols_by_text, text);
    if (!symbol) {
        symbol = hcl_symbol(root->arena, vec_push(root->arena, &root->symbols, text));
        g_hash_table_insert(root->symbols_by_text, (gpointer)text, (gpointer)symbol);
    }
    return symbol;
}

const char *tf_spell(struct tf_root *root, hcl_ref string)
{
    if (!string->open)
        return string->text;
    uint32_t number;
    if (hcl_is_symbol(string, &number))
        return root->symbols.items[number];
    if (!g_str_has_suffix(string->text, "/32"))
        return NULL;
    hcl_ref start =
        hcl_string(root->arena, arena_strndup(root->arena, string->text, string->weight - 3));
    return hcl_is_symbol(start, &number) && root->symbols.items[number][0] == '@'
               ? arena_printf(root->arena, "%s/32", root->symbols.items[number])
               : NULL;
}

/* An attribute of the resource that has this id, or NULL. */
static hcl_ref attribute_by_id(struct tf_root *root, hcl_ref id, const char *name)
{
    const char *text = id && id->kind == HCL_STRING ? tf_spell(root, id) : NULL;
    struct tf_instance *owner = text ? g_hash_table_lookup(root->reader->by_id, text) : NULL;
    return owner && tf_root_of(owner) == root ? hcl_get(owner->self, name) : NULL;
}

static hcl_ref one_block(struct arena *arena, struct hcl_entry *entries, uint32_t count)
{
    hcl_vec block = {0};
    vec_push(arena, &block, hcl_map(arena, &(hcl_entries){entries, count}, NO_SPAN));
    return hcl_list(arena, &block, false);
}

/* A firewall has an endpoint in each of its subnets, which routes pick out by zone or subnet. */
static hcl_ref firewall_status(struct tf_instance *firewall)
{
    struct tf_root *root = tf_root_of(firewall);
    struct arena *arena = root->arena;
    hcl_ref mappings = tf_attribute(firewall, "subnet_mapping");
    hcl_vec states = {0};
    for (uint32_t i = 0; i < mappings->count; i++) {
        hcl_ref subnet = hcl_get(mappings->items[i], "subnet_id");
        const char *name = subnet && subnet->kind == HCL_STRING ? tf_spell(root, subnet) : NULL;
        if (!name)
            return NULL;
        hcl_ref zone = attribute_by_id(root, subnet, "availability_zone");
        struct hcl_entry attachment[] = {
            {"subnet_id", subnet},
            {"endpoint_id", symbol_for(root, arena_printf(arena, "%s#%s", tf_id(firewall), name))}};
        struct hcl_entry state[] = {
            {"availability_zone", zone ? zone : hcl_unknown(arena, "a subnet's zone is not known")},
            {"attachment", one_block(arena, attachment, 2)}};
        vec_push(arena, &states, one_block(arena, state, 2)->items[0]);
    }
    struct hcl_entry status = {"sync_states", hcl_set(arena, &states)};
    return states.count ? one_block(arena, &status, 1) : NULL;
}

static hcl_ref provided_ipv6(struct tf_instance *instance)
{
    struct tf_root *root = tf_root_of(instance);
    if (tf_attribute(instance, "assign_generated_ipv6_cidr_block") != &hcl_true)
        return NULL;
    return hcl_string(root->arena, aws_provided_ipv6(root->reader->model, tf_id(instance)));
}

static hcl_ref value_of(struct tf_instance *instance, const struct computed *row)
{
    struct tf_root *root = tf_root_of(instance);
    struct aws_model *model = root->reader->model;
    const char *id = tf_id(instance);
    switch (row->meaning) {
    case OWN_ID:
        return symbol_for(root, id);
    case SAME_AS:
        return hcl_get(instance->self, row->other);
    case IMPLIED:
        return symbol_for(root, aws_implied_id(model, id, row->implied));
    case PRIVATE_ADDRESS:
    case PUBLIC_ADDRESS:
        return symbol_for(root, aws_address_of(model, id, row->meaning == PUBLIC_ADDRESS));
    case PROVIDED_IPV6:
        return provided_ipv6(instance);
    case SERVICE_LIST:
        return symbol_for(root, arena_printf(root->arena, "%s#prefix-list", id));
    case DEFAULT_VERSION:
        if (!instance->is_new && tf_attribute(instance, "update_default_version") != &hcl_true)
            return NULL;
        /* fall through */
    case LATEST_VERSION:
        return symbol_for(root, "$Latest");
    case FIREWALL_STATUS:
        return firewall_status(instance);
    case SUBNETS_VPC: {
        hcl_ref subnets = hcl_get(instance->self, "subnets");
        return subnets && subnets->count ? attribute_by_id(root, subnets->items[0], "vpc_id")
                                         : NULL;
    }
    }
    g_assert_not_reached();
}

static hcl_ref computed(struct tf_instance *instance, const char *name)
{
    struct tf_root *root = tf_root_of(instance);
    const struct tf_type *type = instance->block->mapping;
    /* A data source that waits for apply may be asked about a resource of this very plan. */
    if (instance->block->is_data)
        return type && strcmp(name, "id") != 0
                   ? attribute_by_id(root, hcl_get(instance->self, "id"), name)
                   : NULL;
    if (!g_str_has_prefix(instance->block->type, "aws_"))
        return NULL;
    if (type && type->named_by && strcmp(name, type->named_by) == 0)
        return symbol_for(root, tf_id(instance));
    for (const struct computed *row = rows; row != rows + G_N_ELEMENTS(rows); row++)
        if (row->attribute[0] == name[0] && strcmp(row->attribute, name) == 0 &&
            (!row->type || tf_is(instance, row->type)))
            return value_of(instance, row);
    return NULL;
}

hcl_ref tf_computed(struct tf_instance *instance, const char *name)
{
    hcl_ref value = computed(instance, name);
    tf_root_of(instance)->foresees |= value && !value->open && !strstr(name, "ipv6");
    return value;
}
