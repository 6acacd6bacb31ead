#!/usr/bin/env bash
# lint on estates with enough hosts for their owners to be blurred, and with things left unknown.
# shellcheck source=tests/network/aws/rules/stack.sh
source tests/network/aws/rules/stack.sh

# finds STATUS FINDINGS
finds() {
    expect "$1" lint "${inputs[@]}" --format json
    json_is '.results | map(select(.kind) | .kind + " " + .component)' "$2"
}

# crowd SUBNET VPC: forty hosts that admit nothing, each in a group of its own.
crowd() {
    for i in $(seq 40); do
        group "Own$i" "$2"
        host "Host$i" "$1" "Own$i"
    done
}

appliances() {
    site Main 0
    crowd MainA Main
    subnet MainC Main 10.0.3.0/24
    group Boxes Main "$(tcp_from 80 'SourceSecurityGroupId: !Ref Own40')"
    host First MainB Boxes 'SourceDestCheck: false'
    route MainA 10.9.0.0/16 InstanceId First
}

rule 'A loop is found though only the last of many senders is let into it.'
appliances
host Second MainC MainOpen 'SourceDestCheck: false'
host Third MainB MainOpen 'SourceDestCheck: false'
route MainB 10.9.0.0/16 InstanceId Second
finds 0 '[]'
route MainC 10.9.0.0/16 InstanceId Third
expect 1 lint "${inputs[@]}" --format json
json_is '.results | map(.kind) | unique' '["loop"]'
json_is '[.results[].packets[].ip_src[]] | any(startswith("10.0.1."))' true

rule 'A loop that hangs on an unset parameter is undecided.'
site Main 0
host First MainA MainOpen 'SourceDestCheck: false'
host Second MainB MainOpen 'SourceDestCheck: !Ref Unset'
route MainA 10.9.0.0/16 InstanceId Second
route MainB 10.9.0.0/16 InstanceId First
finds 3 '[]'
stdout_has 'there may be a loop'

rule 'Packets from hosts are followed into a design.'
site Main 0
crowd MainA Main
add Vpn VPNGateway 'Type: ipsec.1'
add Joint VPCGatewayAttachment 'VpcId: !Ref Main, VpnGatewayId: !Ref Vpn'
route MainA 192.168.0.0/16 GatewayId Vpn
design 'networks:
  - {id: office, interfaces: [aws, lan], policies: [{steps: [{routes: {192.168.0.0/17: lan, 10.0.0.0/16: aws}}]}]}
links: [{endpoints: ["office:aws", Vpn], announces: 192.168.0.0/16}]'
finds 1 '["black-hole office"]'

rule 'A reply that is lost only behind a balancer is found.'
site Main 0
crowd MainA Main
add Front ElasticLoadBalancingV2::LoadBalancer 'Type: network, Scheme: internal, Subnets: [!Ref MainA], SecurityGroups: [!Ref Door]'
add Pool ElasticLoadBalancingV2::TargetGroup 'VpcId: !Ref Main, Protocol: TCP, Port: 80, Targets: [{Id: !Ref Back}]'
add Ear ElasticLoadBalancingV2::Listener 'LoadBalancerArn: !Ref Front, Protocol: TCP, Port: 80, DefaultActions: [{Type: forward, TargetGroupArn: !Ref Pool}]'
subnet MainC Main 10.0.3.0/24
subnet MainD Main 10.0.4.0/24
host Client MainD Own1
group Door Main "$(all_from 10.0.4.0/24)"
group Pooled Main "$(tcp_from 80 'SourceSecurityGroupId: !Ref Door')" 'SecurityGroupEgress: [{IpProtocol: tcp, FromPort: 1, ToPort: 1, CidrIp: 127.0.0.1/32}]'
host Back MainC Pooled
acl MainC Main
entry MainC in 100 allow 0.0.0.0/0
entry MainC out 100 allow 10.0.1.0/24
finds 1 '["one-way MainCAcl"]'

rule 'Replies that go to another VPC with the same range are lost.'
add Hub TransitGateway 'DefaultRouteTablePropagation: disable, DefaultRouteTableAssociation: disable'
add Ways TransitGatewayRouteTable 'TransitGatewayId: !Ref Hub'
for name in Main:0 Twin:0 Far:1; do
    number=${name#*:} name=${name%:*}
    site "$name" "$number"
    route "${name}A" 10.0.0.0/8 TransitGatewayId Hub
    add "${name}Spoke" TransitGatewayAttachment "TransitGatewayId: !Ref Hub, VpcId: !Ref $name, SubnetIds: [!Ref ${name}A]"
    add "${name}Way" TransitGatewayRouteTableAssociation "TransitGatewayRouteTableId: !Ref Ways, TransitGatewayAttachmentId: !Ref ${name}Spoke"
    [ "$name" = Twin ] ||
        add "${name}Told" TransitGatewayRouteTablePropagation "TransitGatewayRouteTableId: !Ref Ways, TransitGatewayAttachmentId: !Ref ${name}Spoke"
done
crowd MainA Main
host Server FarA FarOpen
finds 0 '[]'
group Shut Twin
host Stray TwinA Shut
expect 1 lint "${inputs[@]}"
stdout_has 'as from Stray to Server'

rule 'A reply that hangs on an unset parameter is undecided.'
site Main 0
crowd MainA Main
host Server MainB MainOpen
acl MainB Main
entry MainB in 100 allow 0.0.0.0/0
entry MainB out 100 allow '!Ref Unset'
finds 3 '[]'
stdout_has 'a reply may be lost'

rule 'An unknown rule does not hide that another is shadowed, and shadows nothing itself.'
site Main 0
host Server MainB MainOpen
acl MainB Main
entry MainB out 90 deny '!Ref Unset'
entry MainB out 100 deny 10.0.0.0/8
entry MainB out 110 allow 10.9.0.0/16
finds 1 '["shadowed MainBAcl"]'
json_is '.results[0].causes | length' 1

exposed() {
    site Main 0
    internet Main
    add Six VPCCidrBlock 'VpcId: !Ref Main, AmazonProvidedIpv6CidrBlock: true'
    subnet Edge Main 10.0.3.0/24 a "MapPublicIpOnLaunch: true, AssignIpv6AddressOnCreation: true, Ipv6CidrBlock: !Select [0, !Cidr [!Select [0, !GetAtt Main.Ipv6CidrBlocks], 2, 64]]"
    route Edge 0.0.0.0/0 GatewayId MainGateway
    route Edge ::/0 GatewayId MainGateway
    group Ssh Main "$(tcp_from 22 "$1")"
    host Server Edge Ssh
}

rule 'SSH can be open over IPv6 alone.'
exposed "CidrIpv6: '::/0'"
finds 1 '["open-ssh Ssh"]'

rule 'SSH that an unset parameter may open is undecided.'
exposed 'CidrIp: !Ref Unset'
finds 3 '[]'
stdout_has 'SSH may be open'

rule 'Packets that go into what is not modelled are undecided.'
site Main 0
host Server MainA MainOpen
add Away Route 'RouteTableId: !Ref MainARoutes, DestinationCidrBlock: 10.9.0.0/16, VpcPeeringConnectionId: !Ref Unset'
finds 3 '[]'
stdout_has 'packets could not be followed'

rule 'A reply that misses the firewall that saw its request is lost.'
site Main 0
crowd MainA Main
host Server MainB MainOpen
subnet Box Main 10.0.9.0/28
add Firewall NetworkFirewall::Firewall 'VpcId: !Ref Main, FirewallPolicyArn: !Ref Policy, SubnetMappings: [{SubnetId: !Ref Box}]'
add Policy NetworkFirewall::FirewallPolicy "FirewallPolicy: {StatelessDefaultActions: ['aws:forward_to_sfe']}"
way="VpcEndpointId: !Select [1, !Split [':', !Select [0, !GetAtt Firewall.EndpointIds]]]"
add There Route "RouteTableId: !Ref MainARoutes, DestinationCidrBlock: 10.0.2.0/24, $way"
expect 1 lint "${inputs[@]}" --format json
json_is '.results | map(.kind)' '["one-way"]'
add Back Route "RouteTableId: !Ref MainBRoutes, DestinationCidrBlock: 10.0.1.0/24, $way"
finds 0 '[]'
