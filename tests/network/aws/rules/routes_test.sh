#!/usr/bin/env bash
# shellcheck source=tests/network/aws/rules/stack.sh
source tests/network/aws/rules/stack.sh

# Sender has a public address, and VGateway leads out; Loose is a gateway that leads nowhere.
routed() {
    rule "$1"
    site V 0
    internet V
    add Loose InternetGateway
    host Sender VA VOpen
    add Ip EIP "InstanceId: !Ref Sender"
}
list_route() {
    add "$1" PrefixList "PrefixListName: $1, AddressFamily: IPv4, MaxEntries: 1, Entries: [{Cidr: $2}]"
    add "To$1" Route "RouteTableId: !Ref VARoutes, DestinationPrefixListId: !Ref $1, GatewayId: !Ref $3"
}

routed "The longest prefix wins, even if it leads nowhere"
route VA 0.0.0.0/0 GatewayId VGateway
route VA 203.0.0.0/16 GatewayId Loose
route VA 203.0.113.0/24 GatewayId VGateway
reaches Sender 203.0.113.7 tcp/80
ask 1 Sender 203.0.114.7 tcp/80

routed "A prefix list routes its entries, and yields to a static route to the same prefix"
route VA 0.0.0.0/0 GatewayId Loose
list_route Partners 203.0.113.0/24 VGateway
reaches Sender 203.0.113.7 tcp/80
route VA 203.0.113.0/24 GatewayId Loose
ask 1 Sender 203.0.113.7 tcp/80

routed "Between prefix lists with the same entry, AWS picks"
list_route Partners 203.0.113.0/24 VGateway
list_route Rivals 203.0.113.0/24 Loose
undecided Sender 203.0.113.7 tcp/80 "AWS picks either"

rule "A subnet without a table has the main one, with a local route for each range"
vpc V 10.0.0.0/16
add More VPCCidrBlock "VpcId: !Ref V, CidrBlock: 198.51.0.0/16"
add One Subnet "VpcId: !Ref V, CidrBlock: 10.0.1.0/24"
add Two Subnet "VpcId: !Ref V, CidrBlock: 198.51.100.0/24"
group Open V "$(all_from 0.0.0.0/0)"
host From One Open
host To Two Open
reaches From To tcp/80
blocked From internet tcp/80 "$NO_ROUTE"

routed "A VPC's range is private, whatever its numbers"
add More VPCCidrBlock "VpcId: !Ref V, CidrBlock: 198.51.0.0/16"
subnet Odd V 198.51.100.0/24
route Odd 0.0.0.0/0 GatewayId VGateway
host Inside Odd VOpen "PrivateIpAddress: 198.51.100.10"
ask 1 internet Inside tcp/80
holds "from: internet, to: Inside, expect: unreachable"

routed "Traffic within a subnet cannot be diverted, and the local route's target can be replaced"
subnet Box V 10.0.9.0/28
host Checked Box VOpen
route VA 10.0.0.0/16 InstanceId Checked
host Neighbour VA VOpen
host Other2 VB VOpen
reaches Sender Neighbour tcp/80
blocked Sender Other2 tcp/80 source-dest-check:ENI_SOURCE_DEST_CHECK_RESTRICTION

routed "The first four addresses of a subnet and its last are never given out"
group Usable V "$(all_from 10.0.3.4/30), $(all_from 10.0.3.8/30), $(all_from 10.0.3.12/31), $(all_from 10.0.3.14/32)"
subnet Small V 10.0.3.0/28
host Any Small VOpen
host Picky VB Usable
reaches Any Picky tcp/80

routed "A gateway's table needs a middlebox with a public address"
subnet Box V 10.0.9.0/28
host Appliance Box VOpen "SourceDestCheck: false"
add EdgeRoutes RouteTable "VpcId: !Ref V"
add Edge GatewayRouteTableAssociation "GatewayId: !Ref VGateway, RouteTableId: !Ref EdgeRoutes"
route Edge 10.0.1.0/24 InstanceId Appliance
blocked 203.0.113.7 Sender tcp/80 route-table:INGRESS_RTB_NO_PUBLIC_IP --forward-only

routed "A loop is a blocker"
subnet Box V 10.0.9.0/28
subnet Next V 10.0.9.16/28
host First Box VOpen "SourceDestCheck: false"
host Second Next VOpen "SourceDestCheck: false"
route VA 0.0.0.0/0 InstanceId First
route Box 0.0.0.0/0 InstanceId Second
route Next 0.0.0.0/0 InstanceId First
blocked Sender 203.0.113.7 tcp/80 route-table:MORE_SPECIFIC_ROUTE

for fixed in "" "PrivateIpAddress: 10.0.1.10"; do
    rule "The local route keeps what is meant for a VPC with the same range: $fixed"
    site L 0
    site R 0
    host From LB LOpen
    host Twin LA LOpen "$fixed"
    host To RA ROpen "$fixed"
    ask 1 From To tcp/80
    json_is '.results[0].blockers[0].code' NO_POSSIBLE_DESTINATION
done
