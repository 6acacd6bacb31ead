/* Gateways, peerings, VPNs, transit gateways and endpoints. */
#include "network/aws/terraform/types/types.h"

static const char not_accepted[] = "is not accepted in these inputs; give its accepter too";

static void put_nat(struct tf_draft *nat)
{
    tf_put_own(nat, "private_ip", AWS_ADDRESS);
    tf_put_own(nat, "public_ip", AWS_PUBLIC_ADDRESS);
    if (tf_says(nat, "availability_mode", "regional"))
        tf_put(nat, FIELDS({"=regional", AWS_MODE}, {"vpc_id", AWS_IN_VPC},
                           {"availability_zone_address.availability_zone", AWS_ZONE}));
}

static void put_elastic_ip(struct tf_draft *address)
{
    tf_put_own(address, "public_ip", AWS_PUBLIC_ADDRESS);
    /* A plan that moves it changes one of these two, and leaves the other as it was. */
    bool moved = tf_is_changed(address->instance, "instance") && !address->instance->is_new &&
                 !tf_is_changed(address->instance, "network_interface");
    const char *holder =
        !moved && tf_has(address, "network_interface") &&
                (tf_text(address, "network_interface") || !tf_has(address, "instance"))
            ? "network_interface"
            : "instance";
    if (tf_put(address, FIELDS({holder, AWS_PARENT, .mirrors = true})) &&
        !tf_put_path(address, "associate_with_private_ip", AWS_ADDRESS) &&
        !tf_is_changed(address->instance, holder))
        tf_put_own(address, "private_ip", AWS_ADDRESS);
}

static void put_association(struct tf_draft *association)
{
    bool by_interface =
        tf_text(association, "network_interface_id") || !tf_has(association, "instance_id");
    tf_put_path(association, by_interface ? "network_interface_id" : "instance_id", AWS_PARENT);
    if (tf_put_path(association, "allocation_id", AWS_SUBJECT))
        return;
    tf_put_doubt(association, AWS_SUBJECT,
                 "gives its Elastic IP by address, which is not modelled");
}

static bool has_id(struct tf_instance *instance)
{
    return !tf_is_open(instance, "id");
}

static bool is_accepted_by(struct tf_instance *accepter)
{
    struct tf_draft view = tf_view(accepter);
    return tf_says(&view, "auto_accept", "true") || tf_says(&view, "accept_status", "active");
}

/* The requester's state is written before the other side accepts. */
static void put_peering(struct tf_draft *peering)
{
    struct tf_instance *accepter =
        tf_partner(peering->instance, "aws_vpc_peering_connection_accepter");
    if (!tf_says(peering, "accept_status", "pending-acceptance") &&
        !tf_says(peering, "accept_status", "provisioning"))
        tf_put_path(peering, "accept_status", AWS_STATE);
    if (!is_accepted_by(peering->instance) && !(accepter && is_accepted_by(accepter)))
        tf_doubt(peering, not_accepted);
}

static void put_transit_peering(struct tf_draft *peering)
{
    if (!tf_says(peering, "state", "available") &&
        !tf_partner(peering->instance, "aws_ec2_transit_gateway_peering_attachment_accepter"))
        tf_doubt(peering, not_accepted);
}

static void put_transit_defaults(struct tf_draft *attachment)
{
    tf_put(attachment,
           FIELDS({"transit_gateway_default_route_table_association", AWS_DEFAULT_ASSOCIATION},
                  {"transit_gateway_default_route_table_propagation", AWS_DEFAULT_PROPAGATION}));
}

/* Across accounts, only the accepter can say what the gateway's tables do with it. */
static void put_vpc_attachment(struct tf_draft *attachment)
{
    struct tf_instance *own = attachment->instance;
    struct tf_instance *accepter =
        tf_partner(own, "aws_ec2_transit_gateway_vpc_attachment_accepter");
    attachment->instance = accepter ? accepter : own;
    put_transit_defaults(attachment);
    attachment->instance = own;
}

/* An attribute that says where attachments go by default can be overruled by a resource. */
static void put_default_table(struct tf_draft *gateway, const char *path, const char *type,
                              enum aws_key key)
{
    struct tf_instance *setter = tf_partner(gateway->instance, type);
    if (setter && tf_is_changed(setter, NULL)) {
        tf_put_doubt(gateway, key,
                     "gets another default route table, at a moment that the plan does not fix; "
                     "give the state after apply");
    } else if (setter) {
        struct tf_draft view = tf_view(setter);
        aws_put(&gateway->draft, key, tf_text(&view, "transit_gateway_route_table_id"), NO_SPAN);
    } else {
        tf_put_own(gateway, path, key);
    }
}

static void put_transit_gateway(struct tf_draft *gateway)
{
    put_default_table(gateway, "association_default_route_table_id",
                      "aws_ec2_transit_gateway_default_route_table_association", AWS_MAIN_TABLE);
    put_default_table(gateway, "propagation_default_route_table_id",
                      "aws_ec2_transit_gateway_default_route_table_propagation",
                      AWS_PROPAGATION_TABLE);
}

static void put_attachment_id(struct tf_draft *connection)
{
    tf_put_own(connection, "transit_gateway_attachment_id", AWS_ID);
}

static bool ends_at_vpn_gateway(struct tf_instance *interface)
{
    struct tf_draft view = tf_view(interface);
    return tf_has(&view, "vpn_gateway_id");
}

/* Rules refer to the service's prefix list, which only its endpoints describe. */
static void put_service_list(struct tf_draft *endpoint)
{
    struct aws_resource *owner = endpoint->draft.resource;
    if (!tf_text(endpoint, "prefix_list_id"))
        return;
    struct tf_draft list;
    tf_begin(&list, endpoint, AWS_PREFIX_LIST, NULL, NULL);
    list.draft.resource = aws_resource_new(
        list.draft.model, owner->scope, arena_printf(list.arena, "%s.prefix_list_id", owner->name),
        NULL, owner->at);
    list.draft.resource->is_lookup = true;
    tf_put(&list, FIELDS({"prefix_list_id", AWS_ID}, {"service_name", AWS_SERVICE},
                         {"cidr_blocks", AWS_CIDR}));
    tf_end(&list);
    tf_put_path(endpoint, "prefix_list_id", AWS_LIST);
}

/* A group that is associated later joins the default group, unless it says to replace it.
 * Until it is refreshed, the endpoint still lists that one. */
static void put_endpoint_groups(struct tf_draft *endpoint)
{
    tf_instance_vec associations =
        tf_partners(endpoint->instance, "aws_vpc_endpoint_security_group_association");
    const char *vpc = tf_text(endpoint, "vpc_id");
    bool kept = associations.count && vpc && !tf_has(endpoint, "security_group_ids");
    hcl_vec listed = tf_values(endpoint, "security_group_ids");
    bool is_replaced = false;
    VEC_EACH (association, &associations) {
        struct tf_draft view = tf_view(*association);
        is_replaced |= tf_says(&view, "replace_default_association", "true");
    }
    /* A lone group is then the default, or else its replacement, which the association adds. */
    if (!is_replaced || listed.count != 1)
        tf_put(endpoint, FIELDS({"security_group_ids", AWS_IN_GROUP, .mirrors = true}));
    if (kept && !is_replaced)
        aws_put(&endpoint->draft, AWS_IN_GROUP,
                aws_implied_id(endpoint->draft.model, vpc, AWS_ITS_DEFAULT_GROUP), NO_SPAN);
}

static bool awaits_acceptance(struct tf_draft *endpoint)
{
    if (tf_says(endpoint, "auto_accept", "true") ||
        tf_partner(endpoint->instance, "aws_vpc_endpoint_connection_accepter"))
        return false;
    if (!endpoint->instance->is_new)
        return tf_says(endpoint, "state", "pendingAcceptance");
    hcl_vec names = tf_values(endpoint, "service_name");
    struct tf_instance *service =
        names.count ? tf_named(endpoint->instance, "aws_vpc_endpoint_service", names.items[0])
                    : NULL;
    return service && tf_attribute(service, "acceptance_required") != &hcl_false;
}

static void put_endpoint(struct tf_draft *endpoint)
{
    if (tf_says(endpoint, "vpc_endpoint_type", "gateway"))
        put_service_list(endpoint);
    put_endpoint_groups(endpoint);
    /* If there is such a block after all, it fixes addresses that are taken to be any. */
    if (tf_attribute(endpoint->instance, "subnet_configuration") != &tf_unmentioned)
        tf_put_path(endpoint, "subnet_configuration.ipv4", AWS_ADDRESS);
    tf_put_choice(endpoint, "ip_address_type", AWS_ASSIGNS_IPV6, "ipv4", "false", "true");
    if (awaits_acceptance(endpoint))
        tf_doubt(endpoint, not_accepted);
}

static void put_service(struct tf_draft *service)
{
    tf_put_own(service, "service_name", AWS_ID);
}

#define VPC_ATTACHMENT_FIELDS                                                              \
    FIELDS({"=vpc", AWS_TYPE}, {"transit_gateway_id", AWS_PARENT}, {"vpc_id", AWS_IN_VPC}, \
           {"subnet_ids", AWS_IN_SUBNET}, {"appliance_mode_support", AWS_APPLIANCE_MODE},  \
           {"security_group_referencing_support", AWS_GROUP_REFERENCES},                   \
           {"ipv6_support", AWS_ASSIGNS_IPV6})
#define TRANSIT_PEERING_FIELDS                                         \
    FIELDS({"=peering", AWS_TYPE}, {"transit_gateway_id", AWS_PARENT}, \
           {"peer_transit_gateway_id", AWS_PEER})
#define PEERING_FIELDS \
    FIELDS({"vpc_id", AWS_IN_VPC}, {"peer_vpc_id", AWS_PEER}, {"peer_region", AWS_PEER_REGION})

const struct tf_type tf_gateway_types[] = {
    {"aws_internet_gateway", AWS_INTERNET_GATEWAY, FIELDS({"vpc_id", AWS_IN_VPC, .mirrors = true})},
    {"data.aws_internet_gateway", AWS_INTERNET_GATEWAY, FIELDS({"attachments.vpc_id", AWS_IN_VPC})},
    {"aws_internet_gateway_attachment aws_vpn_gateway_attachment", AWS_ATTACHMENT,
     FIELDS({"vpc_id", AWS_PARENT}, {"internet_gateway_id", AWS_SUBJECT},
            {"vpn_gateway_id", AWS_SUBJECT})},
    {"aws_egress_only_internet_gateway", AWS_EGRESS_GATEWAY, FIELDS({"vpc_id", AWS_IN_VPC})},
    {"aws_nat_gateway data.aws_nat_gateway", AWS_NAT_GATEWAY,
     FIELDS({"subnet_id", AWS_IN_SUBNET}, {"connectivity_type", AWS_TYPE},
            {"allocation_id", AWS_SUBJECT}, {"secondary_allocation_ids", AWS_SUBJECT},
            {"availability_zone_address.allocation_ids", AWS_SUBJECT}),
     put_nat},
    {"aws_nat_gateway_eip_association", AWS_ATTACHMENT,
     FIELDS({"nat_gateway_id", AWS_PARENT}, {"allocation_id", AWS_SUBJECT})},
    {"aws_eip", AWS_ELASTIC_IP, .more = put_elastic_ip},
    {"data.aws_eip", AWS_ELASTIC_IP, FIELDS({"public_ip", AWS_PUBLIC_ADDRESS})},
    {"aws_eip_association", AWS_ATTACHMENT, .more = put_association},

    {"aws_vpc_peering_connection", AWS_PEERING, PEERING_FIELDS, put_peering},
    {"aws_vpc_peering_connection_accepter", AWS_PEERING, PEERING_FIELDS, put_peering, has_id,
     .is_lookup = true, .partner_by = "vpc_peering_connection_id"},
    {"data.aws_vpc_peering_connection", AWS_PEERING,
     FIELDS({"vpc_id", AWS_IN_VPC}, {"peer_vpc_id", AWS_PEER}, {"status", AWS_STATE})},

    {"aws_vpn_gateway data.aws_vpn_gateway", AWS_VPN_GATEWAY,
     FIELDS({"vpc_id", AWS_IN_VPC, .mirrors = true}, {"attached_vpc_id", AWS_IN_VPC})},
    {"aws_vpn_connection", AWS_CONNECTION,
     FIELDS({"=vpn", AWS_TYPE}, {"vpn_gateway_id", AWS_PARENT}, {"transit_gateway_id", AWS_PARENT},
            {"vpn_concentrator_id", AWS_PARENT}, {"customer_gateway_id", AWS_PEER},
            {"static_routes_only", AWS_STATIC_ONLY},
            {"routes.destination_cidr_block", AWS_CIDR, .mirrors = true}),
     put_attachment_id},
    {"aws_vpn_connection_route", AWS_ROUTE,
     FIELDS({"vpn_connection_id", AWS_PARENT}, {"destination_cidr_block", AWS_CIDR})},
    {"aws_dx_gateway_association", AWS_CONNECTION,
     FIELDS({"=direct-connect", AWS_TYPE}, {"associated_gateway_id", AWS_PARENT},
            {"dx_gateway_id", AWS_PEER}, {"allowed_prefixes", AWS_CIDR}),
     put_attachment_id},
    {"aws_dx_private_virtual_interface aws_dx_hosted_private_virtual_interface_accepter",
     AWS_CONNECTION, FIELDS({"=direct-connect", AWS_TYPE}, {"vpn_gateway_id", AWS_PARENT}), NULL,
     ends_at_vpn_gateway},

    {"aws_ec2_transit_gateway data.aws_ec2_transit_gateway", AWS_TRANSIT_GATEWAY,
     FIELDS({"default_route_table_association", AWS_DEFAULT_ASSOCIATION},
            {"default_route_table_propagation", AWS_DEFAULT_PROPAGATION},
            {"security_group_referencing_support", AWS_GROUP_REFERENCES}),
     put_transit_gateway},
    {"aws_ec2_transit_gateway_default_route_table_association "
     "aws_ec2_transit_gateway_default_route_table_propagation",
     AWS_ATTACHMENT, .is_setting = true, .partner_by = "transit_gateway_id"},
    {"aws_ec2_transit_gateway_route_table data.aws_ec2_transit_gateway_route_table",
     AWS_TRANSIT_TABLE, FIELDS({"transit_gateway_id", AWS_PARENT})},
    {"aws_ec2_transit_gateway_vpc_attachment data.aws_ec2_transit_gateway_vpc_attachment",
     AWS_TRANSIT_ATTACHMENT, VPC_ATTACHMENT_FIELDS, put_vpc_attachment},
    {"aws_ec2_transit_gateway_vpc_attachment_accepter", AWS_TRANSIT_ATTACHMENT,
     VPC_ATTACHMENT_FIELDS, put_transit_defaults, has_id, .is_lookup = true,
     .partner_by = "transit_gateway_attachment_id"},
    {"aws_ec2_transit_gateway_peering_attachment", AWS_TRANSIT_ATTACHMENT, TRANSIT_PEERING_FIELDS,
     put_transit_peering},
    {"aws_ec2_transit_gateway_peering_attachment_accepter", AWS_TRANSIT_ATTACHMENT,
     TRANSIT_PEERING_FIELDS, NULL, has_id, .is_lookup = true,
     .partner_by = "transit_gateway_attachment_id"},
    {"aws_ec2_transit_gateway_connect", AWS_TRANSIT_ATTACHMENT,
     FIELDS({"=connect", AWS_TYPE}, {"transit_gateway_id", AWS_PARENT},
            {"transport_attachment_id", AWS_PEER}),
     put_transit_defaults},
    {"aws_ec2_transit_gateway_route aws_ec2_transit_gateway_prefix_list_reference", AWS_ROUTE,
     FIELDS({"transit_gateway_route_table_id", AWS_PARENT}, {"destination_cidr_block", AWS_CIDR},
            {"prefix_list_id", AWS_LIST}, {"transit_gateway_attachment_id", AWS_TARGET},
            {"blackhole", AWS_BLACKHOLE})},
    {"aws_ec2_transit_gateway_route_table_association", AWS_TABLE_ASSOCIATION,
     FIELDS({"transit_gateway_route_table_id", AWS_TABLE},
            {"transit_gateway_attachment_id", AWS_SUBJECT})},
    {"aws_ec2_transit_gateway_route_table_propagation", AWS_PROPAGATION,
     FIELDS({"transit_gateway_route_table_id", AWS_TABLE},
            {"transit_gateway_attachment_id", AWS_SUBJECT})},

    {"aws_vpc_endpoint data.aws_vpc_endpoint", AWS_ENDPOINT,
     FIELDS({"vpc_id", AWS_IN_VPC}, {"vpc_endpoint_type", AWS_TYPE}, {"service_name", AWS_SERVICE},
            {"subnet_ids", AWS_IN_SUBNET, .mirrors = true},
            {"route_table_ids", AWS_TABLE, .mirrors = true}, {"dns_entry.dns_name", AWS_NAME}),
     put_endpoint},
    {"aws_vpc_endpoint_route_table_association aws_vpc_endpoint_subnet_association", AWS_ATTACHMENT,
     FIELDS({"vpc_endpoint_id", AWS_PARENT}, {"route_table_id", AWS_SUBJECT},
            {"subnet_id", AWS_SUBJECT})},
    {"aws_vpc_endpoint_security_group_association", AWS_ATTACHMENT,
     FIELDS({"vpc_endpoint_id", AWS_PARENT}, {"security_group_id", AWS_SUBJECT}),
     .partner_by = "vpc_endpoint_id"},
    {"aws_vpc_endpoint_service", AWS_ENDPOINT_SERVICE,
     FIELDS({"network_load_balancer_arns", AWS_SUBJECT},
            {"gateway_load_balancer_arns", AWS_SUBJECT}),
     put_service, .named_by = "service_name"},
    {"aws_vpc_endpoint_connection_accepter", AWS_ATTACHMENT, .is_setting = true,
     .partner_by = "vpc_endpoint_id"},
    {0},
};
