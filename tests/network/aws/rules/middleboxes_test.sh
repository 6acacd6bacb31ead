#!/usr/bin/env bash
# shellcheck source=tests/network/aws/rules/stack.sh
source tests/network/aws/rules/stack.sh

# steered TEXT KEY TARGET: Client's traffic to Server goes through something in the subnet Box.
steered() {
    rule "$1"
    site V 0
    subnet Box V 10.0.9.0/28
    host Client VA VOpen
    host Server VB VOpen
    group Named V "$(tcp_from 80 'SourceSecurityGroupId: !Ref VOpen')"
    host Choosy VB Named
    add There Route "RouteTableId: !Ref VARoutes, DestinationCidrBlock: 10.0.2.0/24, $2"
}
back() { add Back Route "RouteTableId: !Ref VBRoutes, DestinationCidrBlock: 10.0.1.0/24, $1"; }

steered "A middlebox makes a packet lose its groups" "VpcEndpointId: !Ref Inspection"
add Inspection VPCEndpoint "VpcId: !Ref V, VpcEndpointType: GatewayLoadBalancer, SubnetIds: [!Ref Box], ServiceName: x"
reaches Client Server tcp/80 --via Inspection
stdout_has "pass traffic on unchanged"
blocked Client Choosy tcp/80 "$GROUP"

ENDPOINT="VpcEndpointId: !Select [1, !Split [':', !Select [0, !GetAtt Firewall.EndpointIds]]]"
FIREWALL=firewall:FIREWALL_RULES_RESTRICTION
# firewall TEXT POLICY RULE_GROUP
firewall() {
    steered "$1" "$ENDPOINT"
    add Firewall NetworkFirewall::Firewall "VpcId: !Ref V, FirewallPolicyArn: !Ref Policy, SubnetMappings: [{SubnetId: !Ref Box}]"
    add Policy NetworkFirewall::FirewallPolicy "FirewallPolicy: {$2}"
    add Rules NetworkFirewall::RuleGroup "RuleGroup: {$3}"
}
STATEFUL="StatelessDefaultActions: ['aws:forward_to_sfe'], StatefulRuleGroupReferences: [{ResourceArn: !Ref Rules, Priority: 1}]"
STRICT="$STATEFUL, StatefulEngineOptions: {RuleOrder: STRICT_ORDER}"
suricata() { echo "RulesSource: {RulesString: \"$1\"}"; }
DROP_THEN_PASS=$(suricata 'drop tcp any any -> any [20:30,!25] (sid:1;)\npass tcp any any -> any 22:25 (msg:\"a;b\"; sid:2;)')

firewall "In the default order pass rules come first, and what matches nothing passes" "$STATEFUL" "$DROP_THEN_PASS"
back "$ENDPOINT"
reaches Client Server tcp/22 --via Firewall
reaches Client Server tcp/80
blocked Client Server tcp/21 "$FIREWALL"

firewall "In strict order the first rule decides, and then the default" "$STRICT, StatefulDefaultActions: ['aws:drop_strict']" "$DROP_THEN_PASS"
back "$ENDPOINT"
reaches Client Server tcp/25
blocked Client Server tcp/22 "$FIREWALL"
blocked Client Server tcp/80 "$FIREWALL"

firewall "A stateful firewall must see both directions" "$STATEFUL" "$DROP_THEN_PASS"
blocked Client Server tcp/80 route-table:MORE_SPECIFIC_ROUTE
blocked Server Client tcp/80 "$FIREWALL"

# shellcheck disable=SC2016
firewall "Variables come from the group, and HOME_NET from the VPC" "$STATEFUL" \
    "RuleVariables: {PortSets: {WEB: {Definition: ['80', '443']}}},
     $(suricata 'drop tcp $HOME_NET any <> $HOME_NET $WEB (sid:1;)\ndrop ip $EXTERNAL_NET any -> any any (sid:2;)')"
back "$ENDPOINT"
blocked Client Server tcp/443 "$FIREWALL"
reaches Client Server tcp/22

firewall "A rule that looks past the header leaves only its own packets unknown" "$STATEFUL" \
    "$(suricata 'drop tls any any -> any 443 (tls.sni; content:\"example.com\"; sid:1;)')"
back "$ENDPOINT"
undecided Client Server tcp/443 "only addresses and ports"
reaches Client Server tcp/22

stateless() { echo "{Priority: $1, RuleDefinition: {Actions: ['aws:$2'], MatchAttributes: {Protocols: [6], $3}}}"; }
firewall "Stateless rules run by priority, and on the reply too" \
    "StatelessDefaultActions: ['aws:drop'], StatelessRuleGroupReferences: [{ResourceArn: !Ref Rules, Priority: 1}]" \
    "RulesSource: {StatelessRulesAndCustomActions: {StatelessRules: [
        $(stateless 20 pass 'DestinationPorts: [{FromPort: 20, ToPort: 80}]'),
        $(stateless 3 drop 'DestinationPorts: [{FromPort: 22, ToPort: 22}]'),
        $(stateless 30 pass 'SourcePorts: [{FromPort: 80, ToPort: 80}]')]}}"
back "$ENDPOINT"
reaches Client Server tcp/80
blocked Client Server tcp/22 "$FIREWALL" --forward-only
reaches Client Server tcp/23 --forward-only
blocked Client Server tcp/23 "$FIREWALL"

steered "A Gateway Load Balancer may see only the request, but not only the reply" "VpcEndpointId: !Ref Inspection"
add Inspection VPCEndpoint "VpcId: !Ref V, VpcEndpointType: GatewayLoadBalancer, SubnetIds: [!Ref Box], ServiceName: x"
reaches Client Server tcp/80
blocked Server Client tcp/80 endpoint:NO_PATH

firewall "A firewall makes a packet lose its groups" "$STATEFUL" "$DROP_THEN_PASS"
back "$ENDPOINT"
blocked Client Choosy tcp/80 "$GROUP"

firewall "To drop what is established drops UDP too" "$STRICT, StatefulDefaultActions: ['aws:drop_established']" "$DROP_THEN_PASS"
back "$ENDPOINT"
blocked Client Server udp/53 "$FIREWALL"
reaches Client Server tcp/25

firewall "A rule on established flows settles only TCP" "$STATEFUL" "$(suricata 'drop ip any any -> any any (flow:established,to_server; sid:1;)')"
back "$ENDPOINT"
blocked Client Server tcp/80 "$FIREWALL"
undecided Client Server udp/53 established

firewall "A rule for one direction meets the replies of flows that nothing passed" "$STATEFUL" \
    "$(suricata 'drop tcp 10.0.2.0/24 any -> any any (sid:1;)\npass tcp any any -> any 22 (sid:2;)')"
back "$ENDPOINT"
reaches Client Server tcp/22
blocked Client Server tcp/80 "$FIREWALL"

firewall "Rules may be written as headers" "$STATEFUL" "RulesSource: {StatefulRules: [{Action: REJECT, RuleOptions: [{Keyword: 'sid:1'}],
    Header: {Protocol: TCP, Source: 10.0.1.0/24, SourcePort: ANY, Destination: ANY, DestinationPort: '22', Direction: FORWARD}}]}"
back "$ENDPOINT"
blocked Client Server tcp/22 "$FIREWALL"
reaches Server Client tcp/22

for list in ALLOWLIST ALERTLIST; do
    firewall "A domain list leaves TCP unknown, unless it only alerts: $list" "$STATEFUL" \
        "RulesSource: {RulesSourceList: {GeneratedRulesType: $list, Targets: [.example.com], TargetTypes: [TLS_SNI]}}"
    back "$ENDPOINT"
    reaches Client Server udp/53
    ask "$([ $list = ALERTLIST ] && echo 0 || echo 3)" Client Server tcp/443
done

for target in "$ENDPOINT" "VpcEndpointId: !Ref Inspection"; do
    firewall "Between a subnet and its internet gateway, a middlebox knows the replies to an unassigned address" "$STATEFUL" "$DROP_THEN_PASS"
    add Inspection VPCEndpoint "VpcId: !Ref V, VpcEndpointType: GatewayLoadBalancer, SubnetIds: [!Ref Box], ServiceName: x"
    internet V
    add Ip EIP "InstanceId: !Ref Server"
    route Box 0.0.0.0/0 GatewayId VGateway
    add EdgeRoutes RouteTable "VpcId: !Ref V"
    add Edge GatewayRouteTableAssociation "GatewayId: !Ref VGateway, RouteTableId: !Ref EdgeRoutes"
    add In Route "RouteTableId: !Ref EdgeRoutes, DestinationCidrBlock: 10.0.2.0/24, $target"
    add Out Route "RouteTableId: !Ref VBRoutes, DestinationCidrBlock: 0.0.0.0/0, $target"
    reaches Server 203.0.113.7 tcp/80
    reaches 203.0.113.7 Server tcp/80
done

steered "An appliance makes a packet lose its groups" "InstanceId: !Ref Appliance"
host Appliance Box VOpen "SourceDestCheck: false"
reaches Client Server tcp/80 --via Appliance
blocked Client Choosy tcp/80 "$GROUP"

for checked in true false; do
    steered "An appliance sends by another interface only if that one's own check is off: $checked" "InstanceId: !Ref Appliance"
    host Appliance Box VOpen "SourceDestCheck: false"
    acl Box V
    entry Box in 100 allow 0.0.0.0/0
    add Card NetworkInterface "SubnetId: !Ref VB, GroupSet: [!Ref VOpen], SourceDestCheck: $checked"
    add Plug NetworkInterfaceAttachment "InstanceId: !Ref Appliance, NetworkInterfaceId: !Ref Card, DeviceIndex: 1"
    ask "$([ $checked = false ] && echo 0 || echo 1)" Client Server tcp/80
done

firewall "A rule for both directions also meets connections from its other end" "$STATEFUL" \
    "$(suricata 'drop tcp 10.0.2.0/24 22 <> 10.0.1.0/24 any (sid:1;)')"
back "$ENDPOINT"
blocked Client Server tcp/22 "$FIREWALL" --forward-only
