#!/usr/bin/env bash
# What each kind of question makes of balancers, unassigned addresses and unknowns.
# shellcheck source=tests/network/aws/rules/stack.sh
source tests/network/aws/rules/stack.sh

rule 'A rule for part of its subnet may or may not admit an unassigned sender.'
site Main 0
group Half Main "$(all_from 10.0.1.0/25)"
host Client MainA MainOpen
host Server MainB Half
undecided Client Server tcp/80 'which address Client is assigned'
is_unknown 'from: Client, to: Server, expect: unreachable'
is_unknown 'from: Client, to: Server, expect: reachable'

balanced() {
    site Main 0
    group Pooled Main "$(tcp_from 8080 "CidrIp: $1")"
    host Client MainB MainOpen 'PrivateIpAddress: 10.0.2.9'
    host Server MainB Pooled 'PrivateIpAddress: 10.0.2.10'
    add Front ElasticLoadBalancingV2::LoadBalancer "Type: network, Scheme: internal, SecurityGroups: [!Ref MainOpen], $2"
    add Pool ElasticLoadBalancingV2::TargetGroup 'VpcId: !Ref Main, Protocol: TCP, Port: 8080, TargetType: ip, Targets: [{Id: 10.0.2.10}]'
    add Ear ElasticLoadBalancingV2::Listener "LoadBalancerArn: !Ref Front, Protocol: TCP, Port: 80, DefaultActions: [{Type: forward, TargetGroupArn: !Ref ${3:-Pool}}]"
    subnet Edge Main 10.0.3.0/24 b
}

rule 'The same goes for an address that is put in on the way.'
balanced 10.0.3.0/25 'Subnets: [!Ref Edge]'
undecided Client Server tcp/80 'which address AWS gives to Front'
is_unknown 'from: Client, to: Server, expect: unreachable'

rule 'A port counts as it is sent and as it arrives, and a direct path ends at a balancer.'
balanced 10.0.3.0/24 'SubnetMappings: [{SubnetId: !Ref Edge, PrivateIPv4Address: 10.0.3.9}]'
violated 'from: Client, to: Server, expect: unreachable, packet: {dst_port: 80}'
violated 'from: Client, to: Server, expect: unreachable, packet: {dst_port: 8080}'
holds 'from: Client, to: Server, expect: unreachable, packet: {dst_port: 22}'
holds 'from: Client, to: Server, expect: unreachable, direct: true'
holds 'from: Client, to: Server, expect: possible, packet: {ip_dst: 10.0.3.9}'
violated 'from: Client, to: Server, expect: possible, packet: {ip_dst: 10.0.3.9}, direct: true'

rule 'A balancer whose targets are not known may lead to any host.'
balanced 10.0.3.0/24 'Subnets: [!Ref Edge]' Unset
is_unknown 'from: Client, to: Server, expect: unreachable'

rule 'Packets that go into the unknown may arrive, from one sender or from many.'
site Main 0
site Far 1
add Away Route 'RouteTableId: !Ref MainARoutes, DestinationCidrBlock: 10.1.0.0/16, VpcPeeringConnectionId: !Ref Unset'
for i in 1 2 3; do
    host "Client$i" MainA MainOpen
    host "Box$i" FarA FarOpen 'SourceDestCheck: false'
done
is_unknown 'from: Client1, to: Box1, expect: unreachable'
is_unknown 'from: "Client*", to: "Box*", expect: unreachable'

rule 'A host whose tag is not known may be one of those meant.'
site Main 0
host Client MainA MainOpen
group Shut Main
host Server MainB Shut 'Tags: [{Key: env, Value: prod}]'
holds 'from: Client, to: {tag: env=prod}, expect: unreachable'
host Perhaps MainB MainOpen 'Tags: [{Key: env, Value: !Ref Unset}]'
is_unknown 'from: Client, to: {tag: env=prod}, expect: unreachable'

rule "An address that is not the receiver's may lead to it through NAT."
site Main 0
host Server MainA MainOpen 'PrivateIpAddress: 10.0.1.10'
add Vpn VPNGateway 'Type: ipsec.1'
add Joint VPCGatewayAttachment 'VpcId: !Ref Main, VpnGatewayId: !Ref Vpn'
route MainA 192.168.0.0/16 GatewayId Vpn
design 'networks:
  - id: office
    interfaces: [aws, lan]
    policies:
      - steps:
          - {match: {ip_dst: 172.16.0.1}, actions: [{dnat: 10.0.1.10}]}
          - routes: {192.168.0.0/16: lan, 10.0.0.0/16: aws}
links: [{endpoints: ["office:aws", Vpn], announces: 192.168.0.0/16}]'
holds 'from: "office:lan", to: Server, expect: reachable, packet: {ip_src: 192.168.0.5, ip_dst: 172.16.0.1}'

rule 'A spare path that is in doubt neither survives a failure nor falls to it.'
site Main 0
subnet MainC Main 10.0.3.0/24 c
group Shut Main
host Client MainA Shut
host First MainB MainOpen
host Spare MainC MainOpen
expect 0 path "$stack" --from Client --to MainOpen --port 80 --failures 1
acl MainC Main
entry MainC in 100 allow '!Ref Unset'
entry MainC out 100 allow 0.0.0.0/0
expect 3 path "$stack" --from Client --to MainOpen --port 80 --failures 1
stdout_has 'the only paths left'

rule 'Subnets that name no zone may fail together.'
site Main 0
group Shut Main
host Client MainA Shut
for i in 3 4; do
    add "Vague$i" Subnet "VpcId: !Ref Main, CidrBlock: 10.0.$i.0/24"
    host "Server$i" "Vague$i" MainOpen
done
expect 1 path "$stack" --from Client --to Server3 --port 80 --failures 1
stdout_has 'Client is not in the zone of Vague3'
expect 3 path "$stack" --from Client --to MainOpen --port 80 --failures 1
stdout_has 'names no zone'
subnet MainC Main 10.0.5.0/24 c
host InB MainB MainOpen
host InC MainC MainOpen
expect 0 path "$stack" --from Client --to MainOpen --port 80 --failures 1

rule 'What is assumed of a public address that is yet to be assigned is said.'
site Main 0
internet Main
route MainA 0.0.0.0/0 GatewayId MainGateway
group Picky Main "$(all_from 52.0.0.0/8)"
for name in Client Server; do
    host "$name" MainA Picky
    add "${name}Address" EIP "InstanceId: !Ref $name"
done
expect 1 path "$stack" --from Client --to ServerAddress --port 80
stdout_has 'gives to Client is in no block'

rule 'A fix does not use one route in two ways.'
site Main 0
internet Main
host Client MainA MainOpen
add Nat NatGateway 'SubnetId: !Ref MainA'
route MainA 0.0.0.0/0 NatGatewayId Nat
ask 1 Client internet tcp/443
json_is '[.results[0].hops[].kind] | index("nat-gateway")' null
stdout_has 'add a NAT gateway in a public subnet'

rule 'A missing listener is blamed, and not the host behind the balancer.'
balanced 10.0.3.0/24 'Subnets: [!Ref Edge]'
acl MainB Main
entry MainB in 100 allow 10.0.3.0/24
entry MainB out 100 allow 10.0.3.0/24
host Caller MainA MainOpen
blocked Caller Server tcp/443 load-balancer:ELBV2_LISTENERS_MISMATCH
stdout_has 'like that for tcp/80'

rule 'A logical id without its !Ref names nothing.'
site Main 0
group Picky Main "$(tcp_from 80 'SourceSecurityGroupId: MainOpen')"
host Client MainA MainOpen
host Server MainB Picky
undecided Client Server tcp/80 'write !Ref MainOpen'

rule 'Only the pairs that a baseline does not accept are shown.'
site Main 0
host Old MainA MainOpen
host Server MainB MainOpen
violated 'from: "*", to: Server, expect: unreachable'
expect 1 check "$stack" "$scratch/property.yaml" --format json --output "$scratch/baseline.json"
host New MainA MainOpen
expect 1 check "$stack" "$scratch/property.yaml" --baseline "$scratch/baseline.json"
stdout_has 'New → Server'
output_lacks 'Old → Server'
