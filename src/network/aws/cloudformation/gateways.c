/* The ways out of a VPC: gateways, peerings, transit gateways and endpoints. */
#include "network/aws/cloudformation/making.h"

static void put_elastic_association(struct making *making)
{
    if (!put_path(making, "NetworkInterfaceId", AWS_PARENT))
        put_path(making, "InstanceId", AWS_PARENT);
    if (!put_path(making, "AllocationId", AWS_SUBJECT))
        put_path(making, "EIP", AWS_SUBJECT);
}

static void put_peering(struct making *making)
{
    aws_put(&making->draft, AWS_REGION, making->declaration->stack->region, NO_SPAN);
    /* Templates often pass their own Region, which is the same as giving none. */
    struct datum peer = making_get(making, "PeerRegion");
    if (peer.kind == DATUM_TEXT && g_str_equal(peer.text, region_text(making->declaration->stack)))
        return;
    if (put_datum(making, AWS_PEER_REGION, peer) && !making->declaration->stack->region)
        aws_put_unknown(&making->draft, AWS_REGION, "the Region is not known; give --region",
                        peer.at);
}

static void put_transit_subnets(struct making *making)
{
    put_properties(making,
                   PROPERTIES({"TransitGatewayId", AWS_PARENT}, {"VpcId", AWS_IN_VPC},
                              {"SubnetIds[]", AWS_IN_SUBNET}, {"AddSubnetIds[]", AWS_IN_SUBNET},
                              {"Options.ApplianceModeSupport", AWS_APPLIANCE_MODE},
                              {"Options.Ipv6Support", AWS_ASSIGNS_IPV6},
                              {"Options.SecurityGroupReferencingSupport", AWS_GROUP_REFERENCES}));
    if (making_has(making, "RemoveSubnetIds"))
        making->draft.resource->doubt = "RemoveSubnetIds takes effect only in an update; list the "
                                        "subnets in SubnetIds alone";
}

static void put_connect(struct making *making)
{
    struct declaration *transport =
        declaration_of(making->cfn, making_get(making, "TransportTransitGatewayAttachmentId"));
    put_datum(making, AWS_PARENT,
              transport ? declaration_property(transport, "TransitGatewayId")
                        : datum_unknown("the transport of a Connect attachment is not among the "
                                        "inputs",
                                        making->draft.at));
}

static void put_endpoint(struct making *making)
{
    if (!put_path(making, "VpcEndpointType", AWS_TYPE))
        aws_put(&making->draft, AWS_TYPE, "Gateway", NO_SPAN);
    put_unless(making, AWS_ASSIGNS_IPV6, "IpAddressType", "ipv4");
}

const struct resource_type gateway_types[] = {
    {"AWS::EC2::InternetGateway", AWS_INTERNET_GATEWAY},
    {"AWS::EC2::EgressOnlyInternetGateway", AWS_EGRESS_GATEWAY, NULL,
     PROPERTIES({"VpcId", AWS_IN_VPC})},
    {"AWS::EC2::VPCGatewayAttachment", AWS_ATTACHMENT, NULL,
     PROPERTIES({"VpcId", AWS_PARENT}, {"InternetGatewayId", AWS_SUBJECT},
                {"VpnGatewayId", AWS_SUBJECT})},
    {"AWS::EC2::EIP", AWS_ELASTIC_IP, NULL,
     PROPERTIES({"InstanceId", AWS_PARENT}, {"Address", AWS_PUBLIC_ADDRESS},
                {"TransferAddress", AWS_PUBLIC_ADDRESS})},
    {"AWS::EC2::EIPAssociation", AWS_ATTACHMENT, NULL,
     PROPERTIES({"PrivateIpAddress", AWS_ADDRESS}), put_elastic_association},
    {"AWS::EC2::NatGateway", AWS_NAT_GATEWAY, NULL,
     PROPERTIES({"SubnetId", AWS_IN_SUBNET}, {"VpcId", AWS_IN_VPC}, {"ConnectivityType", AWS_TYPE},
                {"AvailabilityMode", AWS_MODE}, {"PrivateIpAddress", AWS_ADDRESS},
                {"SecondaryPrivateIpAddresses[]", AWS_ADDRESS}, {"AllocationId", AWS_SUBJECT},
                {"SecondaryAllocationIds[]", AWS_SUBJECT},
                {"AvailabilityZoneAddresses[].AllocationIds[]", AWS_SUBJECT},
                {"AvailabilityZoneAddresses[].AvailabilityZone", AWS_ZONE},
                {"AvailabilityZoneAddresses[].AvailabilityZoneId", AWS_ZONE_ID})},
    {"AWS::EC2::VPCPeeringConnection", AWS_PEERING, NULL,
     PROPERTIES({"VpcId", AWS_IN_VPC}, {"PeerVpcId", AWS_PEER}), put_peering},

    {"AWS::EC2::VPNGateway", AWS_VPN_GATEWAY},
    {"AWS::EC2::VPNGatewayRoutePropagation", AWS_PROPAGATION, NULL,
     PROPERTIES({"RouteTableIds[]", AWS_TABLE}, {"VpnGatewayId", AWS_SUBJECT})},
    {"AWS::EC2::VPNConnection", AWS_CONNECTION, "vpn",
     PROPERTIES({"VpnGatewayId", AWS_PARENT}, {"TransitGatewayId", AWS_PARENT},
                {"VpnConcentratorId", AWS_PARENT}, {"CustomerGatewayId", AWS_PEER},
                {"StaticRoutesOnly", AWS_STATIC_ONLY})},
    {"AWS::EC2::VPNConnectionRoute", AWS_ROUTE, NULL,
     PROPERTIES({"VpnConnectionId", AWS_PARENT}, {"DestinationCidrBlock", AWS_CIDR})},
    {"AWS::DirectConnect::DirectConnectGatewayAssociation", AWS_CONNECTION, "direct-connect",
     PROPERTIES({"AssociatedGatewayId", AWS_PARENT}, {"DirectConnectGatewayId", AWS_PEER},
                {"AllowedPrefixesToDirectConnectGateway[]", AWS_CIDR})},

    {"AWS::EC2::TransitGateway", AWS_TRANSIT_GATEWAY, NULL,
     PROPERTIES({"DefaultRouteTableAssociation", AWS_DEFAULT_ASSOCIATION},
                {"DefaultRouteTablePropagation", AWS_DEFAULT_PROPAGATION},
                {"SecurityGroupReferencingSupport", AWS_GROUP_REFERENCES},
                {"AssociationDefaultRouteTableId", AWS_MAIN_TABLE},
                {"PropagationDefaultRouteTableId", AWS_PROPAGATION_TABLE})},
    {"AWS::EC2::TransitGatewayAttachment", AWS_TRANSIT_ATTACHMENT, "vpc",
     .more = put_transit_subnets},
    {"AWS::EC2::TransitGatewayVpcAttachment", AWS_TRANSIT_ATTACHMENT, "vpc",
     .more = put_transit_subnets},
    {"AWS::EC2::TransitGatewayPeeringAttachment", AWS_TRANSIT_ATTACHMENT, "peering",
     PROPERTIES({"TransitGatewayId", AWS_PARENT}, {"PeerTransitGatewayId", AWS_PEER})},
    {"AWS::EC2::TransitGatewayRouteTable", AWS_TRANSIT_TABLE, NULL,
     PROPERTIES({"TransitGatewayId", AWS_PARENT})},
    {"AWS::EC2::TransitGatewayRoute", AWS_ROUTE, NULL,
     PROPERTIES({"TransitGatewayRouteTableId", AWS_PARENT}, {"DestinationCidrBlock", AWS_CIDR},
                {"TransitGatewayAttachmentId", AWS_TARGET}, {"Blackhole", AWS_BLACKHOLE})},
    {"AWS::EC2::TransitGatewayRouteTableAssociation", AWS_TABLE_ASSOCIATION, NULL,
     PROPERTIES({"TransitGatewayRouteTableId", AWS_TABLE},
                {"TransitGatewayAttachmentId", AWS_SUBJECT})},
    {"AWS::EC2::TransitGatewayRouteTablePropagation", AWS_PROPAGATION, NULL,
     PROPERTIES({"TransitGatewayRouteTableId", AWS_TABLE},
                {"TransitGatewayAttachmentId", AWS_SUBJECT})},
    {"AWS::EC2::TransitGatewayConnect", AWS_TRANSIT_ATTACHMENT, "connect", .more = put_connect},

    {"AWS::EC2::VPCEndpoint", AWS_ENDPOINT, NULL,
     PROPERTIES({"VpcId", AWS_IN_VPC}, {"ServiceName", AWS_SERVICE}, {"SubnetIds[]", AWS_IN_SUBNET},
                {"SecurityGroupIds[]", AWS_IN_GROUP}, {"RouteTableIds[]", AWS_TABLE}),
     put_endpoint},
    {"AWS::EC2::VPCEndpointService", AWS_ENDPOINT_SERVICE, NULL,
     PROPERTIES({"NetworkLoadBalancerArns[]", AWS_SUBJECT},
                {"GatewayLoadBalancerArns[]", AWS_SUBJECT})},
    {0},
};
