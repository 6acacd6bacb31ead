#!/usr/bin/env bash
# shellcheck source=tests/network/aws/rules/stack.sh
source tests/network/aws/rules/stack.sh

vpn() {
    rule "$1"
    site V 0
    host Server VA VOpen
    add Gateway VPNGateway "Type: ipsec.1"
    add Attachment VPCGatewayAttachment "VpcId: !Ref V, VpnGatewayId: !Ref Gateway"
    add Propagation VPNGatewayRoutePropagation "VpnGatewayId: !Ref Gateway, RouteTableIds: [!Ref VARoutes]"
    add Tunnel VPNConnection "Type: ipsec.1, CustomerGatewayId: cgw-1, VpnGatewayId: !Ref Gateway, StaticRoutesOnly: $2"
}

# office END BLOCK: links a site at 192.168.0.0/16, which announces BLOCK.
office() {
    design "networks: [{id: office, interfaces: [lan, wan], policies: [{steps: [{routes: {192.168.0.0/16: lan, 0.0.0.0/0: wan}}]}]}]
links: [{endpoints: ['office:wan', $1], announces: $2}]
properties:
  - {from: 'office:lan', to: Server, expect: reachable, packet: {ip_src: 192.168.1.0/24, dst_port: 80}}
  - {from: Server, to: 'office:lan', expect: reachable, packet: {ip_dst: 192.168.1.0/24, dst_port: 80}}"
}

vpn "A VPN gateway forwards only to the prefixes that it knows" true
add Known VPNConnectionRoute "VpnConnectionId: !Ref Tunnel, DestinationCidrBlock: 192.168.0.0/16"
route VA 172.16.0.0/12 GatewayId Gateway
reaches Server 192.168.1.1 tcp/80
reaches Gateway Server tcp/80
blocked Server 172.16.0.1 tcp/80 vpn-gateway:NO_ROUTE_TO_DESTINATION

vpn "Routes learnt by BGP are unknown until a link announces them, and never beat the local route" false
host Neighbour VB VOpen
undecided Server 192.168.1.1 tcp/80 announces
reaches Server Neighbour tcp/80
design "properties: [{from: Server, to: internet, expect: unreachable}]"
expect 3 check "${inputs[@]}"
inputs=("$stack")
office Gateway "[192.168.0.0/16, 10.0.2.0/24]"
expect 0 check "${inputs[@]}"
reaches Server Neighbour tcp/80 --avoid Gateway

vpn "A site that does not announce a range gets no replies to it" false
office Tunnel 192.168.2.0/24
expect 1 check "${inputs[@]}" --format json
json_is '[.results[] | .blockers[].fix]' \
    '["announce 192.168.1.0/24 to Gateway, which propagates it here","announce 192.168.1.0/24 to Gateway, which propagates it here"]'

rule "A VPN is an attachment of its transit gateway"
site V 0
host Server VA VOpen
add Hub TransitGateway
attach V "!Ref VA"
route VA 192.168.0.0/16 TransitGatewayId Hub
add Tunnel VPNConnection "Type: ipsec.1, CustomerGatewayId: cgw-1, TransitGatewayId: !Ref Hub"
undecided Server 192.168.1.1 tcp/80 announces
office Tunnel 192.168.0.0/16
expect 0 check "${inputs[@]}"

vpn "An address beyond a VPN sends through it" true
add Known VPNConnectionRoute "VpnConnectionId: !Ref Tunnel, DestinationCidrBlock: 192.168.0.0/16"
group Web V "$(tcp_from 80 'CidrIp: 192.168.1.0/24')"
host Choosy VA Web
reaches 192.168.1.1 Choosy tcp/80 --via Gateway
blocked 192.168.2.1 Choosy tcp/80 "$GROUP"
violated "from: 192.168.0.0/16, to: Choosy, expect: unreachable"
violated "from: 0.0.0.0/0, to: Choosy, expect: unreachable"
holds "from: internet, to: Choosy, expect: unreachable"
holds "from: 172.16.0.0/12, to: Server, expect: unreachable"

vpn "With BGP, any private address may" false
group Closed V
host Shut VA Closed
undecided 192.168.1.1 Server tcp/80 announces
ask 1 192.168.1.1 Shut tcp/80
holds "from: 203.0.113.0/24, to: Server, expect: unreachable"

rule "So may one that a transit gateway routes to a VPN"
site V 0
host Server VA VOpen
add Hub TransitGateway "$MANUAL"
add Table TransitGatewayRouteTable "TransitGatewayId: !Ref Hub"
attach V "!Ref VA"
route VA 192.168.0.0/16 TransitGatewayId Hub
add Tunnel VPNConnection "Type: ipsec.1, CustomerGatewayId: cgw-1, TransitGatewayId: !Ref Hub, StaticRoutesOnly: true"
associate VLink Table
associate Tunnel Table
propagate VLink Table
hub_route Table 192.168.0.0/16 "TransitGatewayAttachmentId: !Ref Tunnel"
reaches 192.168.1.1 Server tcp/80

vpn "A static route beats a propagated one to the same prefix" true
add Known VPNConnectionRoute "VpnConnectionId: !Ref Tunnel, DestinationCidrBlock: 192.168.0.0/16"
internet V
route VA 192.168.0.0/16 GatewayId VGateway
ask 1 Server 192.168.1.1 tcp/80

vpn "A VPN gateway carries only what starts or ends in its own VPC" true
add Known VPNConnectionRoute "VpnConnectionId: !Ref Tunnel, DestinationCidrBlock: 192.168.0.0/16"
site R 2
host Far RA ROpen
add Hub TransitGateway "$MANUAL"
add Table TransitGatewayRouteTable "TransitGatewayId: !Ref Hub"
attach V "!Ref VA"
attach R "!Ref RA"
associate RLink Table
hub_route Table 0.0.0.0/0 "TransitGatewayAttachmentId: !Ref VLink"
route RA 0.0.0.0/0 TransitGatewayId Hub
route VA 10.2.0.0/16 TransitGatewayId Hub
blocked Far 192.168.1.1 tcp/80 vpn-gateway:VGW_PRIVATE_IP_ASSOCIATION_FOR_EGRESS --forward-only
blocked Gateway Far tcp/80 vpn-gateway:VGW_PRIVATE_IP_ASSOCIATION_FOR_INGRESS --forward-only

vpn "Whether it relays between two sites is not known" true
add Second VPNConnection "Type: ipsec.1, CustomerGatewayId: cgw-2, VpnGatewayId: !Ref Gateway, StaticRoutesOnly: true"
add Known VPNConnectionRoute "VpnConnectionId: !Ref Tunnel, DestinationCidrBlock: 192.168.0.0/16"
add Another VPNConnectionRoute "VpnConnectionId: !Ref Second, DestinationCidrBlock: 172.16.0.0/16"
undecided Tunnel Second tcp/80 CloudHub

vpn "Direct Connect beats a VPN to the same prefix" false
add Fibre DirectConnect::DirectConnectGatewayAssociation "AssociatedGatewayId: !Ref Gateway, DirectConnectGatewayId: dx-1"
design "networks:
  - {id: slow, interfaces: [lan, wan], policies: [{steps: [{routes: {192.168.0.0/16: lan}}]}]}
  - {id: fast, interfaces: [lan, wan], policies: [{steps: [{routes: {192.168.0.0/16: lan}}]}]}
links:
  - {endpoints: ['slow:wan', Tunnel], announces: 192.168.0.0/16}
  - {endpoints: ['fast:wan', Fibre], announces: 192.168.0.0/16}"
violated "from: Server, to: 'fast:lan', expect: unreachable"
holds "from: Server, to: 'slow:lan', expect: unreachable"

rule "A site may have no route to what Direct Connect does not advertise"
site V 0
host Near VA VOpen
host Far VB VOpen
add Hub TransitGateway "$MANUAL"
add Table TransitGatewayRouteTable "TransitGatewayId: !Ref Hub"
attach V "!Ref VA, !Ref VB"
associate Fibre Table
propagate VLink Table
add Fibre DirectConnect::DirectConnectGatewayAssociation "AssociatedGatewayId: !Ref Hub, DirectConnectGatewayId: dx-1,
    AllowedPrefixesToDirectConnectGateway: [10.0.1.0/24]"
reaches Fibre Near tcp/80 --forward-only
ask 3 Fibre Far tcp/80 --forward-only
stdout_has "allowed prefixes"

rule "A policy table is not modelled"
site V 0
host Server VA VOpen
add Hub TransitGateway "$MANUAL"
attach V "!Ref VA"
route VA 192.168.0.0/16 TransitGatewayId Hub
add Policies TransitGatewayPolicyTable "TransitGatewayId: !Ref Hub"
undecided Server 192.168.1.1 tcp/80 "not modelled"
