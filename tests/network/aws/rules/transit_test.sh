#!/usr/bin/env bash
# shellcheck source=tests/network/aws/rules/stack.sh
source tests/network/aws/rules/stack.sh

two_sites() {
    rule "$1"
    site L 1
    site R 2
    group Named R "$(tcp_from 80 'SourceSecurityGroupId: !Ref LOpen')"
    host Left LA LOpen
    host Right RA ROpen
    host Choosy RA Named
}

peer() {
    add Peering VPCPeeringConnection "VpcId: !Ref L, PeerVpcId: !Ref R, ${1:-}"
    route LA 10.2.0.0/16 VpcPeeringConnectionId Peering
}

two_sites "A peering needs routes on both sides, and keeps group references"
blocked Left Right tcp/80 "$NO_ROUTE $NO_ROUTE"
peer
blocked Left Right tcp/80 "$NO_ROUTE"
stdout_has "route 10.1.1.0/24 to Peering"
route RA 10.1.0.0/16 VpcPeeringConnectionId Peering
reaches Left Right tcp/80
reaches Left Choosy tcp/80
group Picky L "" "SecurityGroupEgress: [$(tcp_from 80 'DestinationSecurityGroupId: !Ref ROpen')]"
host Careful LA Picky
reaches Careful Right tcp/80

two_sites "References do not cross Regions"
peer "PeerRegion: ap-south-1"
route RA 10.1.0.0/16 VpcPeeringConnectionId Peering
reaches Left Right tcp/80 --region eu-west-1
blocked Left Choosy tcp/80 "$GROUP" --region eu-west-1
group Picky L "" "SecurityGroupEgress: [$(tcp_from 80 'DestinationSecurityGroupId: !Ref ROpen')]"
host Careful LA Picky
blocked Careful Right tcp/80 "$GROUP" --region eu-west-1

two_sites "A peer's NAT gateway is out of reach"
peer
internet R
add Nat NatGateway "SubnetId: !Ref RB"
route RB 0.0.0.0/0 GatewayId RGateway
route RA 0.0.0.0/0 NatGatewayId Nat
route LA 0.0.0.0/0 VpcPeeringConnectionId Peering
blocked Left 203.0.113.7 tcp/80 peering:PCX_REQUIRES_ADDRESS_IN_VPC_CIDR

hub() {
    two_sites "$1"
    add Hub TransitGateway "${2:-}"
    attach L "!Ref LA"
    attach R "${3:-!Ref RA}"
    route LA 10.0.0.0/8 TransitGatewayId Hub
    route LB 10.0.0.0/8 TransitGatewayId Hub
    route RA 10.0.0.0/8 TransitGatewayId Hub
}

hub "A transit gateway associates and propagates by default, and forgets groups"
reaches Left Right tcp/80
blocked Left Choosy tcp/80 "$GROUP"

hub "With the option on, inbound references cross a transit gateway" "SecurityGroupReferencingSupport: enable"
reaches Left Choosy tcp/80
add Queue VPCEndpoint "VpcId: !Ref R, VpcEndpointType: Interface, ServiceName: x, SubnetIds: [!Ref RA], SecurityGroupIds: [!Ref Named]"
blocked Left Queue tcp/80 "$GROUP"

hub "A zone without an attachment subnet cannot send, not even a reply"
host Elsewhere LB LOpen
blocked Elsewhere Right tcp/80 tgw-attachment:TGW_ROUTE_AZ_RESTRICTION
blocked Right Elsewhere tcp/80 tgw-attachment:TGW_ROUTE_AZ_RESTRICTION

hub "An attachment needs a table, and the table a route" "$MANUAL"
add Table TransitGatewayRouteTable "TransitGatewayId: !Ref Hub"
associate RLink Table
propagate RLink Table
propagate LLink Table
blocked Left Right tcp/80 tgw-attachment:TGW_ATTACH_MISSING_TGW_RTB_ASSOCIATION
add Empty TransitGatewayRouteTable "TransitGatewayId: !Ref Hub"
associate LLink Empty
blocked Left Right tcp/80 tgw-route-table:TGW_RTB_NO_ROUTE_TO_TGW_ATTACHMENT
propagate RLink Empty
reaches Left Right tcp/80
hub_route Empty 10.2.0.0/16 "Blackhole: true"
blocked Left Right tcp/80 tgw-route-table:TGW_RTB_BAD_STATE_ROUTE
hub_route Empty 10.2.1.0/24 "TransitGatewayAttachmentId: !Ref RLink"
reaches Left Right tcp/80

hub "An attachment subnet's ACL is met outbound from the gateway, and inbound towards it" "" "!Ref Door"
subnet Door R 10.2.9.0/28 a
acl Door R
entry Door out 100 allow 10.2.0.0/16
blocked Left Right tcp/80 "$ACL"
reaches Left Right tcp/80 --forward-only
entry Door in 100 allow 10.2.0.0/16
reaches Left Right tcp/80

hub "A host in the attachment's subnet meets no ACL from the gateway"
acl RA R
reaches Left Right tcp/80 --forward-only
blocked Left Right tcp/80 "$ACL $ACL"

hub "Traffic from a transit gateway may use a NAT gateway" "$MANUAL"
add Table TransitGatewayRouteTable "TransitGatewayId: !Ref Hub"
associate LLink Table
associate RLink Table
propagate LLink Table
hub_route Table 0.0.0.0/0 "TransitGatewayAttachmentId: !Ref RLink"
route LA 0.0.0.0/0 TransitGatewayId Hub
internet R
subnet Out R 10.2.9.0/24 a
add Nat NatGateway "SubnetId: !Ref Out"
route RA 0.0.0.0/0 NatGatewayId Nat
route Out 0.0.0.0/0 GatewayId RGateway
blocked Left 203.0.113.7 tcp/80 route-table:MORE_SPECIFIC_ROUTE
route Out 10.1.0.0/16 TransitGatewayId Hub
reaches Left internet tcp/80 --via Nat

two_sites "Peered transit gateways take static routes only, and no group references"
for side in L R; do
    add "${side}Hub" TransitGateway "$MANUAL, SecurityGroupReferencingSupport: enable"
    add "${side}Table" TransitGatewayRouteTable "TransitGatewayId: !Ref ${side}Hub"
    attach $side "!Ref ${side}A" "" ${side}Hub
    associate ${side}Link ${side}Table
    propagate ${side}Link ${side}Table
    route ${side}A 10.0.0.0/8 TransitGatewayId ${side}Hub
    add "${side}End" TransitGatewayRouteTableAssociation "TransitGatewayAttachmentId: !Ref Span, TransitGatewayRouteTableId: !Ref ${side}Table"
done
add Span TransitGatewayPeeringAttachment "TransitGatewayId: !Ref LHub, PeerTransitGatewayId: !Ref RHub"
hub_route LTable 10.2.0.0/16 "TransitGatewayAttachmentId: !Ref Span"
blocked Left Right tcp/80 tgw-route-table:TGW_RTB_NO_ROUTE_TO_TGW_ATTACHMENT
hub_route RTable 10.1.0.0/16 "TransitGatewayAttachmentId: !Ref Span"
reaches Left Right tcp/80
reaches Right Left tcp/80
blocked Left Choosy tcp/80 "$GROUP"

# inspected TEXT MODE: traffic between two zones passes a VPC with an appliance in each.
inspected() {
    two_sites "$1"
    site I 3
    host Far RB ROpen
    add Hub TransitGateway "$MANUAL"
    add Spokes TransitGatewayRouteTable "TransitGatewayId: !Ref Hub"
    add Inspected TransitGatewayRouteTable "TransitGatewayId: !Ref Hub"
    attach I "!Ref IA, !Ref IB" "Options: {ApplianceModeSupport: $2}"
    associate ILink Inspected
    hub_route Spokes 0.0.0.0/0 "TransitGatewayAttachmentId: !Ref ILink"
    group Web I "$(tcp_from 80 'CidrIp: 10.0.0.0/8')"
    local side zone block=10
    for side in L R; do
        attach $side "!Ref ${side}A, !Ref ${side}B"
        associate ${side}Link Spokes
        propagate ${side}Link Inspected
        route ${side}A 10.0.0.0/8 TransitGatewayId Hub
        route ${side}B 10.0.0.0/8 TransitGatewayId Hub
    done
    for zone in A B; do
        subnet Box$zone I "10.3.$((++block)).0/24" "${zone,}"
        host Appliance$zone Box$zone Web "SourceDestCheck: false"
        route I$zone 0.0.0.0/0 InstanceId Appliance$zone
        route Box$zone 0.0.0.0/0 TransitGatewayId Hub
    done
}

inspected "Without appliance mode, the reply meets another zone's appliance" disable
reaches Left Right tcp/80
blocked Left Far tcp/80 "$GROUP"

inspected "Appliance mode keeps both directions in one zone" enable
reaches Left Far tcp/80

two_sites "A peering is not transitive"
site M 3
add Near VPCPeeringConnection "VpcId: !Ref L, PeerVpcId: !Ref M"
add Beyond VPCPeeringConnection "VpcId: !Ref M, PeerVpcId: !Ref R"
route LA 10.0.0.0/8 VpcPeeringConnectionId Near
route MA 10.2.0.0/16 VpcPeeringConnectionId Beyond
blocked Left Right tcp/80 peering:PCX_REQUIRES_ADDRESS_IN_VPC_CIDR --forward-only

two_sites "A peer's interface endpoints are within reach, but not its gateway endpoints or its resolver"
peer
route LA 0.0.0.0/0 VpcPeeringConnectionId Peering
route RA 10.1.0.0/16 VpcPeeringConnectionId Peering
add Queue VPCEndpoint "VpcId: !Ref R, VpcEndpointType: Interface, ServiceName: x, SubnetIds: [!Ref RA], SecurityGroupIds: [!Ref ROpen]"
add Storage VPCEndpoint "VpcId: !Ref R, ServiceName: com.amazonaws.eu-west-1.s3, RouteTableIds: [!Ref RARoutes]"
reaches Left Queue tcp/443
ask 1 Left Storage tcp/443
ask 1 Left 10.2.0.2 udp/53

two_sites "VPCs that share any range cannot be peered"
peer
route RA 10.1.0.0/16 VpcPeeringConnectionId Peering
add LMore VPCCidrBlock "VpcId: !Ref L, CidrBlock: 100.64.0.0/16"
add RMore VPCCidrBlock "VpcId: !Ref R, CidrBlock: 100.64.0.0/20"
blocked Left Right tcp/80 peering:BAD_STATE

two_sites "A reply follows the routes even into the wrong peer"
peer
site Twin 1
add Wrong VPCPeeringConnection "VpcId: !Ref R, PeerVpcId: !Ref Twin"
route RA 10.1.0.0/16 VpcPeeringConnectionId Wrong
reaches Left Right tcp/80 --forward-only
blocked Left Right tcp/80 peering:PCX_REQUIRES_ADDRESS_IN_VPC_CIDR

hub "Outbound references do not cross a transit gateway" "SecurityGroupReferencingSupport: enable"
group Picky L "" "SecurityGroupEgress: [$(tcp_from 80 'DestinationSecurityGroupId: !Ref ROpen')]"
host Careful LA Picky
blocked Careful Right tcp/80 "$GROUP"

for side in L R; do
    hub "Either attachment may turn references off: $side" "SecurityGroupReferencingSupport: enable"
    sed -i "/${side}Link:/s/}}\$/Options: {SecurityGroupReferencingSupport: disable}}}/" "$stack"
    blocked Left Choosy tcp/80 "$GROUP"
done

hub "References over a transit gateway fail in one zone" "SecurityGroupReferencingSupport: enable"
sed -i 's/AvailabilityZone: eu-west-1a/AvailabilityZoneId: use1-az3/' "$stack"
reaches Left Right tcp/80
blocked Left Choosy tcp/80 "$GROUP"

hub "A transit gateway propagates every range of a VPC"
add More VPCCidrBlock "VpcId: !Ref R, CidrBlock: 10.9.0.0/16"
subnet Annex R 10.9.1.0/24
route Annex 10.0.0.0/8 TransitGatewayId Hub
host Added Annex ROpen
reaches Left Added tcp/80

hub "Of two VPCs that overlap, it is not known which is propagated"
site Twin 2
attach Twin "!Ref TwinA"
undecided Left Right tcp/80 "attached first"

two_sites "A private NAT gateway hides a range from a transit gateway"
add Hub TransitGateway
add More VPCCidrBlock "VpcId: !Ref L, CidrBlock: 100.64.0.0/16"
subnet Hidden L 100.64.1.0/24
host Inside Hidden LOpen
add Nat NatGateway "SubnetId: !Ref LA, ConnectivityType: private"
attach L "!Ref LA"
attach R "!Ref RA"
route Hidden 10.2.0.0/16 NatGatewayId Nat
route LA 10.2.0.0/16 TransitGatewayId Hub
route RA 10.1.0.0/16 TransitGatewayId Hub
reaches Inside Right tcp/80 --via Nat
ask 1 Right Inside tcp/80

# balanced_inspection TEXT MODE CROSS_ZONE: the same, with a Gateway Load Balancer for the appliances.
balanced_inspection() {
    inspected "$1" "$2"
    add Balancer $V2::LoadBalancer "Type: gateway, Subnets: [!Ref BoxA, !Ref BoxB],
        LoadBalancerAttributes: [{Key: load_balancing.cross_zone.enabled, Value: $3}]"
    add Service VPCEndpointService "GatewayLoadBalancerArns: [!Ref Balancer]"
    for zone in A B; do
        add Endpoint$zone VPCEndpoint "VpcId: !Ref I, VpcEndpointType: GatewayLoadBalancer, SubnetIds: [!Ref Box$zone],
            ServiceName: !Sub 'com.amazonaws.vpce.eu-west-1.\${Service}'"
    done
    sed -i 's/InstanceId: !Ref Appliance/VpcEndpointId: !Ref Endpoint/' "$stack"
}

balanced_inspection "A Gateway Load Balancer drops a reply in a zone that did not see the request" disable false
reaches Left Right tcp/80
blocked Left Far tcp/80 endpoint:NO_PATH
balanced_inspection "Across zones it may not" disable true
undecided Left Far tcp/80 "appliance mode"
balanced_inspection "Appliance mode mends that" enable false
reaches Left Far tcp/80

# two_endpoints TEXT MODE: the same, with a firewall whose endpoints are picked by their index.
two_endpoints() {
    inspected "$1" "$2"
    add Firewall NetworkFirewall::Firewall "VpcId: !Ref I, FirewallPolicyArn: !Ref Policy, SubnetMappings: [{SubnetId: !Ref BoxA}, {SubnetId: !Ref BoxB}]"
    add Policy NetworkFirewall::FirewallPolicy "FirewallPolicy: {StatelessDefaultActions: ['aws:forward_to_sfe']}"
    local endpoint="VpcEndpointId: !Select [1, !Split [':', !Select [N, !GetAtt Firewall.EndpointIds]]]"
    sed -i "s/InstanceId: !Ref ApplianceA/${endpoint/N/0}/; s/InstanceId: !Ref ApplianceB/${endpoint/N/1}/" "$stack"
}

two_endpoints "Two items of a firewall's EndpointIds are two endpoints" disable
reaches Left Right tcp/80
blocked Left Far tcp/80 route-table:MORE_SPECIFIC_ROUTE
stdout_has "turn appliance mode on"
two_endpoints "Either may be in either subnet" enable
reaches Left Far tcp/80
acl BoxB I
undecided Left Right tcp/80 "which"

# beyond TEXT: everything from L goes by a transit gateway into RA.
beyond() {
    hub "$1" "$MANUAL"
    add Table TransitGatewayRouteTable "TransitGatewayId: !Ref Hub"
    associate LLink Table
    hub_route Table 0.0.0.0/0 "TransitGatewayAttachmentId: !Ref RLink"
    route LA 0.0.0.0/0 TransitGatewayId Hub
}

beyond "A peering carries nothing that started in a third VPC"
site M 3
host Third MA MOpen
add Onward VPCPeeringConnection "VpcId: !Ref R, PeerVpcId: !Ref M"
route RA 10.3.0.0/16 VpcPeeringConnectionId Onward
blocked Left Third tcp/80 peering:PCX_REQUIRES_ADDRESS_IN_VPC_CIDR --forward-only

beyond "An internet gateway knows only the public addresses of its own VPC"
internet R
route RA 0.0.0.0/0 GatewayId RGateway
add LeftIp EIP "InstanceId: !Ref Left"
blocked Left 203.0.113.7 tcp/80 internet-gateway:IGW_PUBLIC_IP_ASSOCIATION_FOR_EGRESS --forward-only
