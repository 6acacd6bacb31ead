/* The provider reads back into a group every rule it has, those that other resources manage too;
 * likewise routes into a table, an Elastic IP into its instance, and so on. A plan does not update
 * these images, so a rule that it deletes would live on in them. They are left out. */
#include "network/aws/terraform/types/types.h"

#include "network/packets/notation.h"

/* A resource of `type` shows as `item` in the attribute `mirror` of `owner`. Without an owner, in
 * anybody's. */
static const struct claim {
    const char *type, *owner, *mirror, *item;
} claims[] = {
    {"aws_route", "route_table_id", "route", "destination_cidr_block"},
    {"aws_route", "route_table_id", "route", "destination_ipv6_cidr_block"},
    {"aws_route", "route_table_id", "route", "destination_prefix_list_id"},
    {"aws_vpn_gateway_route_propagation", "route_table_id", "propagating_vgws", "vpn_gateway_id"},
    {"aws_network_acl_association", NULL, "subnet_ids", "subnet_id"},
    {"aws_ec2_managed_prefix_list_entry", "prefix_list_id", "entry.cidr", "cidr"},
    {"aws_internet_gateway_attachment", "internet_gateway_id", "vpc_id", "vpc_id"},
    {"aws_vpn_gateway_attachment", "vpn_gateway_id", "vpc_id", "vpc_id"},
    {"aws_vpc_endpoint_route_table_association", "vpc_endpoint_id", "route_table_ids",
     "route_table_id"},
    {"aws_vpc_endpoint_subnet_association", "vpc_endpoint_id", "subnet_ids", "subnet_id"},
    {"aws_vpc_endpoint_security_group_association", "vpc_endpoint_id", "security_group_ids",
     "security_group_id"},
    {"aws_network_interface_sg_attachment", "network_interface_id", "security_groups",
     "security_group_id"},
    {"aws_network_interface_sg_attachment", "network_interface_id", "vpc_security_group_ids",
     "security_group_id"},
    {"aws_network_interface_attachment", "network_interface_id", "attachment.instance",
     "instance_id"},
    {"aws_instance", "network_interface.network_interface_id", "attachment.instance", "id"},
    {"aws_instance", "primary_network_interface_id", "attachment.instance", "id"},
    {"aws_eip", NULL, "public_ip", "public_ip"},
    {"aws_nat_gateway", "allocation_id", "network_interface", "network_interface_id"},
    {"aws_eip_association", "allocation_id", "instance", "instance_id"},
    {"aws_eip_association", "allocation_id", "network_interface", "network_interface_id"},
    {"aws_vpn_connection_route", "vpn_connection_id", "routes.destination_cidr_block",
     "destination_cidr_block"},
    {"aws_elb_attachment", "elb", "instances", "instance"},
    {"aws_autoscaling_attachment", "autoscaling_group_name", "load_balancers", "elb"},
    {"aws_autoscaling_attachment", "autoscaling_group_name", "target_group_arns",
     "lb_target_group_arn"},
    {"aws_autoscaling_attachment", "autoscaling_group_name", "target_group_arns",
     "alb_target_group_arn"},
    {"aws_autoscaling_traffic_source_attachment", "autoscaling_group_name", "target_group_arns",
     "traffic_source.identifier"},
    {"aws_autoscaling_traffic_source_attachment", "autoscaling_group_name", "load_balancers",
     "traffic_source.identifier"},
};

static void claim(const struct tf_draft *by, const char *owner, const char *mirror,
                  const char *item)
{
    if (owner && item)
        g_hash_table_add(tf_root_of(by->instance)->reader->claims,
                         arena_printf(by->arena, "%s %s %s", owner, mirror, item));
}

const char *tf_without_account(const char *group)
{
    size_t digits = strspn(group, "0123456789");
    return digits && group[digits] == '/' ? group + digits + 1 : group;
}

const char *tf_rule_item(const struct tf_draft *rule, const char *peer)
{
    const char *name = tf_text(rule, "protocol") ?: tf_text(rule, "ip_protocol");
    struct value protocol;
    if (!name || !peer)
        return NULL;
    peer = tf_without_account(peer);
    if (!parse_protocol(name, &protocol) || !value_is_single(&protocol))
        return peer;
    unsigned number = (unsigned)protocol.low;
    if (number != PROTOCOL_TCP && number != PROTOCOL_UDP && number != PROTOCOL_ICMP &&
        number != PROTOCOL_ICMPV6)
        return arena_printf(rule->arena, "%u %s", number, peer);
    return arena_printf(rule->arena, "%u %s %s %s", number, tf_text(rule, "from_port") ?: "-1",
                        tf_text(rule, "to_port") ?: "-1", peer);
}

static void claim_rule(const struct tf_draft *rule, const char *direction)
{
    static const char *const peers[] = {
        "cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids", "source_security_group_id",
        "cidr_ipv4",   "cidr_ipv6",        "prefix_list_id",  "referenced_security_group_id"};
    const char *group = tf_text(rule, "security_group_id");
    for (size_t i = 0; i < G_N_ELEMENTS(peers) && direction; i++) {
        hcl_vec values = tf_values(rule, peers[i]);
        VEC_EACH (peer, &values)
            claim(rule, group, direction, tf_rule_item(rule, tf_text_of(rule, *peer)));
    }
    if (direction && tf_says(rule, "self", "true"))
        claim(rule, group, direction, tf_rule_item(rule, group));
}

void tf_claim(struct tf_instance *instance)
{
    struct tf_instance deployed = {
        .block = instance->block, .key = instance->key, .values = instance->before};
    struct tf_draft by = tf_view(&deployed);
    if (tf_is(instance, "aws_security_group_rule"))
        claim_rule(&by, tf_text(&by, "type"));
    else if (tf_is(instance, "aws_vpc_security_group_ingress_rule"))
        claim_rule(&by, "ingress");
    else if (tf_is(instance, "aws_vpc_security_group_egress_rule"))
        claim_rule(&by, "egress");
    else if (tf_is(instance, "aws_main_route_table_association") && tf_text(&by, "vpc_id"))
        g_hash_table_insert(tf_root_of(instance)->reader->claims,
                            arena_printf(by.arena, "main of %s", tf_text(&by, "vpc_id")),
                            (gpointer)tf_text(&by, "original_route_table_id"));
    else if (tf_is(instance, "aws_network_acl_rule"))
        claim(&by, tf_text(&by, "network_acl_id"),
              tf_says(&by, "egress", "true") ? "egress" : "ingress", tf_text(&by, "rule_number"));
    for (const struct claim *row = claims; row != claims + G_N_ELEMENTS(claims); row++) {
        if (!tf_is(instance, row->type) ||
            (tf_is(instance, "aws_instance") && !tf_root_of(instance)->reader->has_interfaces))
            continue;
        hcl_vec owners = row->owner ? tf_values(&by, row->owner) : (hcl_vec){0};
        VEC_EACH (owner, &owners)
            claim(&by, tf_text_of(&by, *owner), row->mirror, tf_text(&by, row->item));
        if (!row->owner)
            claim(&by, "", row->mirror, tf_text(&by, row->item));
    }
}

static bool same_json(const struct node *a, const struct node *b)
{
    if (!a || !b || a->kind != b->kind || a->count != b->count)
        return a == b;
    for (uint32_t i = 0; i < node_count(a); i++)
        if (!same_json(&a->items[i], &b->items[i]))
            return false;
    return g_strcmp0(node_text(a), node_text(b)) == 0;
}

bool tf_is_changed(const struct tf_instance *instance, const char *name)
{
    return instance->values != instance->before &&
           (tf_is_open(instance, name) ||
            !same_json(name ? node_get(instance->before, name) : instance->before,
                       name ? node_get(instance->values, name) : instance->values));
}

const char *tf_original_table(struct tf_instance *vpc)
{
    return tf_find(tf_root_of(vpc)->reader->claims, tf_root_of(vpc)->top, "main of ", tf_id(vpc));
}

bool tf_is_mirrored(const struct tf_draft *from, const char *path, const char *item)
{
    struct tf_instance *instance = from->instance;
    if (!item || !instance->before || instance->is_new)
        return false;
    const char *owners[] = {node_get_text(instance->before, "id"), "",
                            node_get_text(instance->before, "primary_network_interface_id")};
    bool claimed = false;
    for (size_t i = 0; i < G_N_ELEMENTS(owners) && owners[i] && !claimed; i++) {
        g_autofree char *key = g_strjoin(" ", owners[i], path, item, NULL);
        claimed = g_hash_table_contains(tf_root_of(instance)->reader->claims, key);
    }
    if (!claimed)
        return false;
    instance->has_images = true;
    /* What a plan changes comes from the configuration, and is no image. */
    g_autofree char *name = g_strndup(path, strcspn(path, "."));
    return !tf_is_changed(instance, name);
}

/* An apply writes the state without reading the images again, so they still show what it deleted.
 * A plan has read them. */
void tf_each_listed(struct tf_draft *parent, const char *path, enum aws_kind kind,
                    const struct tf_field *fields, void (*more)(struct tf_draft *))
{
    struct tf_instance *instance = parent->instance;
    struct aws_model *model = parent->draft.model;
    const struct hcl_block *declared = instance->block->declared;
    uint32_t first = model->records.count;
    instance->has_images = false;
    tf_each(parent, path, kind, fields, more);
    if (!tf_root_of(instance)->is_plan &&
        (declared ? !hcl_has_member(declared, path) : instance->has_images))
        tf_doubt_since(parent, first,
                       arena_printf(parent->arena,
                                    "lists something under `%s` that no resource manages, and that "
                                    "the last apply may have deleted; give a plan instead of the "
                                    "state, or the root that manages it too",
                                    path));
}
