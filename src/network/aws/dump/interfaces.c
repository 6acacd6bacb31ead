/* Instances, network interfaces and Elastic IPs. These are the bulk of a dump. */
#include "network/aws/dump/listing.h"

#include <string.h>

/* Says which of several private addresses a public one leads to. */
static void put_secondary_address(struct item *interface, const struct node *address)
{
    struct item part;
    aws_put(&interface->draft, AWS_ADDRESS, text_at(address, "PrivateIpAddress"), address->at);
    if (!text_at(address, "Association.PublicIp"))
        return;
    part_begin(&part, interface, AWS_ELASTIC_IP, address);
    aws_put(&part.draft, AWS_PARENT, interface->id, address->at);
    put_fields(&part, FIELDS({"Association.PublicIp", AWS_PUBLIC_ADDRESS},
                             {"PrivateIpAddress", AWS_ADDRESS}));
    aws_end(&part.draft);
}

/* What an interface shows both by itself and inside its instance. */
static void put_interface(struct item *interface)
{
    const struct node *node = interface->node;
    const char *primary = text_at(node, "PrivateIpAddress");
    if (!put_field(interface, "SubnetId", AWS_IN_SUBNET))
        diag_error(interface->dump->diags, node->at, "%s has no SubnetId", interface->id);
    put_field(interface, "PrivateIpAddress", AWS_ADDRESS);
    bool is_public = put_field(interface, "Association.PublicIp", AWS_PUBLIC_ADDRESS);
    NODE_EACH (address, field_at(node, "PrivateIpAddresses")) {
        const struct node *public = is_public ? NULL : field_at(address, "Association.PublicIp");
        if (g_strcmp0(text_at(address, "PrivateIpAddress"), primary) != 0)
            put_secondary_address(interface, address);
        else if (public)
            aws_put(&interface->draft, AWS_PUBLIC_ADDRESS, node_text(public), public->at);
    }
    needed_list(interface, "Groups");
    put_fields(interface,
               FIELDS({"Groups.GroupId", AWS_IN_GROUP}, {"Ipv6Addresses.Ipv6Address", AWS_ADDRESS},
                      {"Ipv4Prefixes.Ipv4Prefix", AWS_ADDRESS},
                      {"Ipv6Prefixes.Ipv6Prefix", AWS_ADDRESS}));
    if (field_says(node, "SourceDestCheck", "false"))
        aws_put_truth(&interface->draft, AWS_CHECKS_ADDRESSES, false);
    if (field_says(node, "DenyAllIgwTraffic", "true"))
        aws_put_truth(&interface->draft, AWS_DENIES_GATEWAY, true);
    const char *type = text_at(node, "InterfaceType");
    if (type && strcmp(type, "interface") != 0)
        put_field(interface, "InterfaceType", AWS_TYPE);
}

static void put_device_index(struct item *interface)
{
    if (!field_says(interface->node, "Attachment.DeviceIndex", "0"))
        put_field(interface, "Attachment.DeviceIndex", AWS_NUMBER);
}

static void put_description(struct item *interface)
{
    struct dump *dump = interface->dump;
    put_field(interface, "Description", AWS_DESCRIPTION);
    /* Its own record comes next. */
    if (g_str_has_prefix(text_at(interface->node, "Description") ?: "", "ELB "))
        vec_push(dump->arena, &dump->balancer_interfaces, dump->model->records.count);
}

static void put_listed_interface(struct item *interface)
{
    put_interface(interface);
    if (field_says(interface->node, "Status", "available"))
        put_field(interface, "Status", AWS_STATE);
    if (put_field(interface, "Attachment.InstanceId", AWS_PARENT))
        put_device_index(interface);
    else
        put_description(interface);
}

static void put_inner_interface(struct item *interface)
{
    put_interface(interface);
    aws_put(&interface->draft, AWS_PARENT, interface->dump->instance, interface->draft.at);
    put_device_index(interface);
}

#define INTERFACE \
    "NetworkInterfaces", "NetworkInterfaceId", "AWS::EC2::NetworkInterface", AWS_INTERFACE

static const struct listing listed_interface = {INTERFACE, .more = put_listed_interface},
                            inner_interface = {INTERFACE, .more = put_inner_interface},
                            interface_tags = {INTERFACE};

/* Its instance may have shown it already, all but its tags. */
static void read_interface(struct dump *dump, const struct page *page, const struct node *node)
{
    const struct sighting *seen = sighting_of(dump, text_at(node, "NetworkInterfaceId") ?: "");
    if (!seen || seen->listing != &inner_interface)
        read_item(dump, page, &listed_interface, node);
    else if (node_count(field_at(node, "TagSet")))
        read_item(dump, page, &interface_tags, node);
}

static void put_instance(struct item *instance)
{
    aws_put(&instance->draft, AWS_TYPE, "instance", NO_SPAN);
    if (field_says(instance->node, "SourceDestCheck", "false"))
        aws_put_truth(&instance->draft, AWS_CHECKS_ADDRESSES, false);
    if (node_count(field_at(instance->node, "NetworkInterfaces")))
        return;
    put_fields(instance,
               FIELDS({"SubnetId", AWS_IN_SUBNET}, {"SecurityGroups.GroupId", AWS_IN_GROUP},
                      {"PrivateIpAddress", AWS_ADDRESS}, {"PublicIpAddress", AWS_PUBLIC_ADDRESS}));
}

static const struct listing instances = {
    "Instances",
    "InstanceId",
    "AWS::EC2::Instance",
    AWS_HOST,
    (const struct field_key[]){
        {"State.Name", AWS_STATE}, {"PrivateDnsName", AWS_NAME}, {"PublicDnsName", AWS_NAME}, {0}},
    put_instance};

static void read_inner_interface(struct dump *dump, const struct page *page,
                                 const struct aws_record *instance, const struct node *node)
{
    const struct sighting *seen = sighting_of(dump, text_at(node, "NetworkInterfaceId") ?: "");
    const char *owner = seen ? record_text(sighted_record(dump, seen), AWS_PARENT) : NULL;
    dump->instance = instance->resource->name;
    if (owner && owner != dump->instance) {
        /* Anonymised dumps give many interfaces one id. */
        struct item interface = {dump, page, node, dump->instance};
        aws_begin(&interface.draft, dump->model, instance->resource, AWS_INTERFACE, node->at);
        put_inner_interface(&interface);
        aws_end(&interface.draft);
    } else if (!owner || seen->listing == &inner_interface) {
        read_item(dump, page, &inner_interface, node);
    }
}

static void read_reservation(struct dump *dump, const struct page *page, const struct node *node)
{
    NODE_EACH (instance,
               needed_list(&(struct item){dump, page, node, "a reservation"}, "Instances")) {
        uint32_t count = dump->model->records.count;
        read_item(dump, page, &instances, instance);
        if (dump->model->records.count == count)
            continue;
        const struct aws_record *owner = vec_last(&dump->model->records);
        NODE_EACH (interface, field_at(instance, "NetworkInterfaces"))
            read_inner_interface(dump, page, owner, interface);
    }
}

static void put_elastic_ip(struct item *address)
{
    if (!put_field(address, "NetworkInterfaceId", AWS_PARENT))
        put_field(address, "InstanceId", AWS_PARENT);
}

const struct listing interface_listings[] = {
    {INTERFACE, .read_item = read_interface},
    {"Reservations", "Instances", .kind = AWS_HOST, .read_item = read_reservation},
    {"Addresses", "AllocationId", "AWS::EC2::EIP", AWS_ELASTIC_IP,
     FIELDS({"PublicIp", AWS_PUBLIC_ADDRESS}, {"PrivateIpAddress", AWS_ADDRESS}), put_elastic_ip},
    {0},
};
