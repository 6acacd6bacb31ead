/* The ways out of a VPC, but for transit gateways. */
#include "network/aws/dump/listing.h"

static void put_attachments_in(struct item *gateway, const char *key)
{
    const struct node *whole = gateway->node;
    NODE_EACH (attachment, field_at(whole, key)) {
        gateway->node = attachment;
        if (!field_says(attachment, "State", "detached") &&
            !field_says(attachment, "State", "detaching"))
            put_field(gateway, "VpcId", AWS_IN_VPC);
    }
    gateway->node = whole;
}

static void put_attachments(struct item *gateway)
{
    put_attachments_in(gateway, "Attachments");
    put_attachments_in(gateway, "VpcAttachments");
}

static void put_vpn(struct item *connection)
{
    aws_put(&connection->draft, AWS_TYPE, "vpn", NO_SPAN);
    NODE_EACH (route, field_at(connection->node, "Routes"))
        put_part(connection, AWS_ROUTE, AWS_PARENT, route,
                 FIELDS({"DestinationCidrBlock", AWS_CIDR}, {"State", AWS_STATE}));
}

const char *direct_connect_id(struct dump *dump, const char *gateway, const char *associate)
{
    return gateway && associate ? arena_printf(dump->arena, "%s/%s", gateway, associate) : NULL;
}

static void put_direct_connect(struct item *association)
{
    const struct node *node = association->node;
    const char *gateway =
        text_at(node, "AssociatedGateway.Id") ?: text_at(node, "VirtualGatewayId");
    aws_put(&association->draft, AWS_TYPE, "direct-connect", NO_SPAN);
    aws_put(&association->draft, AWS_PARENT, gateway, node->at);
    aws_put(&association->draft, AWS_ID,
            direct_connect_id(association->dump, text_at(node, "DirectConnectGatewayId"), gateway),
            node->at);
}

static void put_virtual_interface(struct item *interface)
{
    aws_put(&interface->draft, AWS_TYPE, "direct-connect", NO_SPAN);
    /* One that leads to a Direct Connect gateway is seen through that gateway's associations. */
    if (!put_field(interface, "VirtualGatewayId", AWS_PARENT))
        aws_put(&interface->draft, AWS_STATE, "detached", NO_SPAN);
}

static const char *tag_of(const struct item *item, const char *key)
{
    NODE_EACH (tag, field_at(item->node, "Tags"))
        if (field_says(tag, "Key", key))
            return text_at(tag, "Value");
    return NULL;
}

static void put_endpoint(struct item *endpoint)
{
    /* A firewall's endpoint is listed as any Gateway Load Balancer's. */
    if (dump_noted(endpoint->dump, "firewall", endpoint->id))
        return;
    if (tag_of(endpoint, "AWSNetworkFirewallManaged")) {
        aws_put(&endpoint->draft, AWS_TYPE, "firewall", NO_SPAN);
        if (tag_of(endpoint, "Firewall"))
            aws_put(&endpoint->draft, AWS_PARENT, tag_of(endpoint, "Firewall"), endpoint->draft.at);
        else
            aws_put_unknown(
                &endpoint->draft, AWS_PARENT,
                "the dump lacks the output of `aws network-firewall describe-firewall`; add it",
                NO_SPAN);
    } else if (!put_field(endpoint, "VpcEndpointType", AWS_TYPE)) {
        aws_put(&endpoint->draft, AWS_TYPE, "Gateway", NO_SPAN);
    }
    put_fields(endpoint, FIELDS({"VpcId", AWS_IN_VPC}, {"ServiceName", AWS_SERVICE},
                                {"SubnetIds", AWS_IN_SUBNET}, {"Groups.GroupId", AWS_IN_GROUP},
                                {"RouteTableIds", AWS_TABLE}));
}

const struct listing gateway_listings[] = {
    {"InternetGateways", "InternetGatewayId", "AWS::EC2::InternetGateway", AWS_INTERNET_GATEWAY,
     .more = put_attachments},
    {"EgressOnlyInternetGateways", "EgressOnlyInternetGatewayId",
     "AWS::EC2::EgressOnlyInternetGateway", AWS_EGRESS_GATEWAY, .more = put_attachments},
    {"NatGateways", "NatGatewayId", "AWS::EC2::NatGateway", AWS_NAT_GATEWAY,
     FIELDS({"State", AWS_STATE}, {"SubnetId", AWS_IN_SUBNET}, {"VpcId", AWS_IN_VPC},
            {"ConnectivityType", AWS_TYPE}, {"AvailabilityMode", AWS_MODE},
            {"NatGatewayAddresses.PrivateIp", AWS_ADDRESS},
            {"NatGatewayAddresses.PublicIp", AWS_PUBLIC_ADDRESS},
            {"NatGatewayAddresses.AvailabilityZone", AWS_ZONE},
            {"NatGatewayAddresses.NetworkInterfaceId", AWS_SUBJECT})},
    {"VpcPeeringConnections", "VpcPeeringConnectionId", "AWS::EC2::VPCPeeringConnection",
     AWS_PEERING,
     FIELDS({"Status.Code", AWS_STATE}, {"RequesterVpcInfo.VpcId", AWS_IN_VPC},
            {"AccepterVpcInfo.VpcId", AWS_PEER}, {"RequesterVpcInfo.Region", AWS_REGION},
            {"AccepterVpcInfo.Region", AWS_PEER_REGION})},
    {"VpnGateways", "VpnGatewayId", "AWS::EC2::VPNGateway", AWS_VPN_GATEWAY,
     FIELDS({"State", AWS_STATE}), put_attachments},
    {"VpnConnections", "VpnConnectionId", "AWS::EC2::VPNConnection", AWS_CONNECTION,
     FIELDS({"State", AWS_STATE}, {"VpnGatewayId", AWS_PARENT}, {"TransitGatewayId", AWS_PARENT},
            {"CustomerGatewayId", AWS_PEER}, {"Options.StaticRoutesOnly", AWS_STATIC_ONLY}),
     put_vpn},
    {"DirectConnectGatewayAssociations", "AssociationId",
     "AWS::DirectConnect::DirectConnectGatewayAssociation", AWS_CONNECTION,
     FIELDS({"AssociationState", AWS_STATE}, {"DirectConnectGatewayId", AWS_PEER},
            {"AllowedPrefixesToDirectConnectGateway.Cidr", AWS_CIDR}),
     put_direct_connect, .is_partial = true},
    {"VirtualInterfaces", "VirtualInterfaceId", "AWS::DirectConnect::PrivateVirtualInterface",
     AWS_CONNECTION,
     FIELDS({"VirtualInterfaceState", AWS_STATE}, {"VirtualInterfaceName", AWS_NAME}),
     put_virtual_interface, .is_partial = true},
    {"VpcEndpoints", "VpcEndpointId", "AWS::EC2::VPCEndpoint", AWS_ENDPOINT,
     FIELDS({"State", AWS_STATE}, {"NetworkInterfaceIds", AWS_SUBJECT},
            {"DnsEntries.DnsName", AWS_NAME}),
     put_endpoint, SECOND_ROUND},
    {"ServiceConfigurations", "ServiceId", "AWS::EC2::VPCEndpointService", AWS_ENDPOINT_SERVICE,
     FIELDS({"ServiceName", AWS_ID}, {"ServiceState", AWS_STATE},
            {"NetworkLoadBalancerArns", AWS_SUBJECT}, {"GatewayLoadBalancerArns", AWS_SUBJECT})},
    {"ClientVpnEndpoints", "ClientVpnEndpointId", "AWS::EC2::ClientVpnEndpoint", AWS_UNMODELLED},
    {"CarrierGateways", "CarrierGatewayId", "AWS::EC2::CarrierGateway", AWS_UNMODELLED},
    {0},
};
