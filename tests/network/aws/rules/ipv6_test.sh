#!/usr/bin/env bash
# shellcheck source=tests/network/aws/rules/stack.sh
source tests/network/aws/rules/stack.sh

ipv6_site() {
    rule "$1"
    vpc V 10.0.0.0/16
    add Range VPCCidrBlock "VpcId: !Ref V, AmazonProvidedIpv6CidrBlock: true"
    subnet VA V 10.0.1.0/24 a "AssignIpv6AddressOnCreation: true,
        Ipv6CidrBlock: !Select [1, !Cidr [!Select [0, !GetAtt V.Ipv6CidrBlocks], 4, 64]]"
    group Six V "{IpProtocol: -1, CidrIpv6: '::/0'}" "SecurityGroupEgress: [{IpProtocol: -1, CidrIpv6: '::/0'}]"
    host Dual VA Six
}

ipv6_site "IPv6 is not translated, and needs routes and rules of its own"
internet V
route VA 0.0.0.0/0 GatewayId VGateway
group Four V "$(all_from 0.0.0.0/0)"
host Forgetful VA Four
blocked 2001:db8::1 Dual tcp/80 "$NO_ROUTE"
route VA ::/0 GatewayId VGateway
reaches 2001:db8::1 Dual tcp/80
reaches Dual 2001:db8::1 tcp/80
blocked 2001:db8::1 Forgetful tcp/80 "$GROUP"
undecided Forgetful 2001:db8::1 tcp/80 "default rule for IPv6"

ipv6_site "An egress-only gateway lets connections start from inside only"
add Egress EgressOnlyInternetGateway "VpcId: !Ref V"
route VA ::/0 EgressOnlyInternetGatewayId Egress
reaches Dual 2001:db8::1 tcp/80
ask 1 2001:db8::1 Dual tcp/80

# dual_site TEXT: VA has both families and a way to the internet, and VB has only IPv4.
dual_site() {
    ipv6_site "$1"
    internet V
    route VA 0.0.0.0/0 GatewayId VGateway
    route VA ::/0 GatewayId VGateway
    subnet VB V 10.0.2.0/24
    group Both V "$(all_from 0.0.0.0/0), {IpProtocol: -1, CidrIpv6: '::/0'}" \
        "SecurityGroupEgress: [$(all_from 0.0.0.0/0), {IpProtocol: -1, CidrIpv6: '::/0'}]"
}

# balancer PROPERTIES PROTOCOL TARGET [TARGET_GROUP]: it forwards port 80 to port 8080.
balancer() {
    add Balancer $V2::LoadBalancer "Subnets: [!Ref VA], SecurityGroups: [!Ref Both], $1"
    add Targets $V2::TargetGroup "VpcId: !Ref V, Protocol: $2, Port: 8080, Targets: [{Id: !Ref $3}], ${4:-}"
    add Listener $V2::Listener "LoadBalancerArn: !Ref Balancer, Protocol: $2, Port: 80, DefaultActions: [{Type: forward, TargetGroupArn: !Ref Targets}]"
}

PRIVATE=internet-gateway:IGW_PRIVATE_IP_ASSOCIATION_FOR_INGRESS

for type in "application HTTP" "network TCP"; do
    dual_site "A dual-stack balancer calls IPv4 targets for IPv6 clients, from its own address: $type"
    group Backs V "$(tcp_from 8080 'CidrIp: 10.0.1.0/24')"
    host Server VB Backs
    balancer "IpAddressType: dualstack, Type: ${type% *}" "${type#* }" Server
    reaches 2001:db8::1 Server tcp/80
    json_is '.results[0] | [.hops, .reply_hops | map(.packet // empty)[-1] | tostring | test("2001:db8::1")]' '[false,true]'
    violated "from: '2001:db8::/32', to: Server, expect: unreachable, packet: {dst_port: 8080}"
    acl VB V
    entry VB in 100 allow 10.0.1.0/24
    blocked 2001:db8::1 Server tcp/80 "$ACL"
    stdout_has "to 10.0.1.0/24"
done

dual_site "An IPv6 target group is called over IPv6"
balancer "IpAddressType: dualstack" HTTP Dual "IpAddressType: ipv6"
reaches 203.0.113.7 Dual tcp/80

dual_site "A balancer may face the internet by IPv6 alone"
balancer "IpAddressType: dualstack-without-public-ipv4" HTTP Dual
reaches 2001:db8::1 Balancer tcp/80
blocked 203.0.113.7 Balancer tcp/80 "$PRIVATE"

dual_site "What AWS keeps private takes no IPv6 from an internet gateway"
balancer "IpAddressType: dualstack, Scheme: internal" HTTP Dual
add Queue VPCEndpoint "VpcId: !Ref V, VpcEndpointType: Interface, ServiceName: x, IpAddressType: dualstack, SubnetIds: [!Ref VA], SecurityGroupIds: [!Ref Both]"
add Subnets RDS::DBSubnetGroup "SubnetIds: [!Ref VA]"
add Store RDS::DBInstance "DBSubnetGroupName: !Ref Subnets, VPCSecurityGroups: [!Ref Both], NetworkType: DUAL"
for name in Balancer Queue Store; do
    blocked 2001:db8::1 $name tcp/80 "$PRIVATE"
    reaches Dual $name tcp/80
done
holds "from: internet, to: [Balancer, Queue, Store], expect: unreachable"

dual_site "An attribute lets it in all the same"
balancer "IpAddressType: dualstack, Scheme: internal, LoadBalancerAttributes: [{Key: ipv6.deny_all_igw_traffic, Value: false}]" HTTP Dual
reaches 2001:db8::1 Balancer tcp/80

dual_site "Tasks and lone interfaces take an IPv6 address from their subnet"
add Tasks ECS::Service "NetworkConfiguration: {AwsvpcConfiguration: {Subnets: [!Ref VA], SecurityGroups: [!Ref Both]}}"
add Lone NetworkInterface "SubnetId: !Ref VA, GroupSet: [!Ref Both]"
add Declined NetworkInterface "SubnetId: !Ref VA, GroupSet: [!Ref Both], Ipv6AddressCount: 0"
reaches 2001:db8::1 Tasks tcp/80
reaches 2001:db8::1 Lone tcp/80
ask 1 internet Declined tcp/80

dual_site "The default group sends IPv6 in a VPC that has it, and an ACL needs rules for it"
add Plain Instance "SubnetId: !Ref VA"
reaches Plain 2001:db8::1 tcp/80
acl VA V
entry VA in 100 allow 0.0.0.0/0
entry VA out 100 allow 0.0.0.0/0
blocked Plain 2001:db8::1 tcp/80 "$ACL $ACL"

dual_site "A gateway's table diverts each family by its own routes"
subnet Box V 10.0.9.0/28
add Inspection VPCEndpoint "VpcId: !Ref V, VpcEndpointType: GatewayLoadBalancer, SubnetIds: [!Ref Box], ServiceName: x"
add EdgeRoutes RouteTable "VpcId: !Ref V"
add Edge GatewayRouteTableAssociation "GatewayId: !Ref VGateway, RouteTableId: !Ref EdgeRoutes"
route Edge 10.0.1.0/24 VpcEndpointId Inspection
reaches 2001:db8::1 Dual tcp/80

dual_site "NAT64 takes an IPv6-only host to IPv4"
add Only Subnet "VpcId: !Ref V, Ipv6Native: true, Ipv6CidrBlock: !Select [2, !Cidr [!Select [0, !GetAtt V.Ipv6CidrBlocks], 4, 64]]"
add OnlyRoutes RouteTable "VpcId: !Ref V"
add OnlyRouting SubnetRouteTableAssociation "SubnetId: !Ref Only, RouteTableId: !Ref OnlyRoutes"
host Modern Only Six
group Four V "$(tcp_from 80 'CidrIp: 10.0.1.0/24')"
host Legacy VB Four
add Nat NatGateway "SubnetId: !Ref VA"
holds "from: Modern, to: [internet, Legacy], expect: unreachable"
blocked Modern Legacy tcp/80 route-table:UNASSOCIATED_COMPONENT
route Only 64:ff9b::/96 NatGatewayId Nat
reaches Modern 64:ff9b::cb00:7107 tcp/80
partly_reaches Modern internet tcp/80
violated "from: Modern, to: internet, expect: unreachable"
reaches Modern Legacy tcp/80 --via Nat
violated "from: Modern, to: Legacy, expect: unreachable"
blocked Modern Legacy tcp/81 "$GROUP"
undecided Modern 64:ff9b::cb00:7107 58 "NAT64 of ICMP"

for support in disable enable; do
    rule "A transit gateway attachment propagates IPv6 only with support for it: $support"
    add Hub TransitGateway
    for n in 1 2; do
        vpc V$n 10.$n.0.0/16
        add Range$n VPCCidrBlock "VpcId: !Ref V$n, Ipv6Pool: x, Ipv6CidrBlock: '2001:db8:$n::/56'"
        subnet S$n V$n 10.$n.1.0/24 a "Ipv6CidrBlock: '2001:db8:$n::/64', AssignIpv6AddressOnCreation: true"
        group Six$n V$n "{IpProtocol: -1, CidrIpv6: '::/0'}" "SecurityGroupEgress: [{IpProtocol: -1, CidrIpv6: '::/0'}]"
        host Host$n S$n Six$n
        attach V$n "!Ref S$n" "Options: {Ipv6Support: $support}"
        route S$n 2001:db8::/32 TransitGatewayId Hub
    done
    ask "$([ $support = enable ] && echo 0 || echo 1)" Host1 Host2 tcp/80
done

ipv6_site "Block Public Access for ingress lets an egress-only gateway through"
add Egress EgressOnlyInternetGateway "VpcId: !Ref V"
route VA ::/0 EgressOnlyInternetGatewayId Egress
block_public_access block-ingress
reaches Dual 2001:db8::1 tcp/80
block_public_access block-bidirectional
blocked Dual 2001:db8::1 tcp/80 internet-gateway:VPC_BLOCK_PUBLIC_ACCESS_ENABLED
