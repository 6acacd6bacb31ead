#!/usr/bin/env bash
# shellcheck source=tests/network/aws/rules/stack.sh
source tests/network/aws/rules/stack.sh

# balanced TEXT BALANCER PROTOCOL TARGET_GROUP INGRESS: Client calls Balancer on port 80, and that
# forwards to port 8080.
balanced() {
    rule "$1"
    site V 0
    subnet Front V 10.0.3.0/24 a
    group Backs V "$5"
    group Fronts V "$(all_from 0.0.0.0/0)"
    host Client VA VOpen
    subnet Back V 10.0.4.0/24 a
    host Server Back Backs "PrivateIpAddress: 10.0.4.10"
    host Distant VB Backs
    add Balancer $V2::LoadBalancer "$2"
    add Targets $V2::TargetGroup "VpcId: !Ref V, Protocol: $3, Port: 8080, $4"
    add Listener $V2::Listener "LoadBalancerArn: !Ref Balancer, Protocol: $3, Port: 80,
        DefaultActions: [{Type: forward, TargetGroupArn: !Ref Targets}]"
}

ALB="Subnets: [!Ref Front], SecurityGroups: [!Ref Fronts]"
NLB="Type: network, Scheme: internal, Subnets: [!Ref Front]"
BOTH="Targets: [{Id: !Ref Server}, {Id: !Ref Distant}]"
FROM_FRONTS=$(tcp_from 8080 'SourceSecurityGroupId: !Ref Fronts')

balanced "An application balancer opens a second connection, to targets in its zones" "$ALB" HTTP "$BOTH" "$FROM_FRONTS"
internet V
route Front 0.0.0.0/0 GatewayId VGateway
reaches internet Balancer tcp/80
reaches internet Server tcp/80
stdout_has "targets are healthy"
reaches Client Server tcp/80
blocked Client Server tcp/8080 "$GROUP"
reaches Balancer Server tcp/8080
blocked Balancer Server tcp/80 "$GROUP"
blocked Client Balancer tcp/81 load-balancer:ELBV2_LISTENERS_MISMATCH
blocked internet Distant tcp/80 load-balancer:ELB_INSTALLED_AZ_RESTRICTION
design "properties: [{from: internet, to: Server, expect: unreachable, direct: true}]"
expect 0 check "${inputs[@]}"

balanced "An internal balancer has no public address" "$ALB, Scheme: internal" HTTP "$BOTH" "$FROM_FRONTS"
internet V
route Front 0.0.0.0/0 GatewayId VGateway
blocked internet Balancer tcp/80 internet-gateway:IGW_PRIVATE_IP_ASSOCIATION_FOR_INGRESS

balanced "A redirect reaches no target, but a listener's rule may" "$ALB" HTTP "$BOTH" "$FROM_FRONTS"
add Redirect $V2::Listener "LoadBalancerArn: !Ref Balancer, Protocol: HTTP, Port: 81, DefaultActions: [{Type: redirect}]"
reaches Client Balancer tcp/81
ask 1 Client Server tcp/81
add Rule $V2::ListenerRule "ListenerArn: !Ref Redirect, Actions: [{Type: forward, TargetGroupArn: !Ref Targets}]"
reaches Client Server tcp/81

balanced "A network balancer keeps the client's address for instances" "$NLB" TCP "$BOTH" "$(tcp_from 8080 'CidrIp: 10.0.1.0/24')"
reaches Client Server tcp/80 --via Balancer
host Stranger VB VOpen
blocked Stranger Server tcp/80 "$GROUP" --via Balancer

balanced "It does not for addresses over TCP" "$NLB" TCP "TargetType: ip, Targets: [{Id: 10.0.4.10}]" \
    "$(tcp_from 8080 'CidrIp: 10.0.3.0/24')"
reaches Client Server tcp/80

balanced "It always does over UDP" "$NLB" UDP "TargetType: ip, Targets: [{Id: 10.0.4.10}]" "$(all_from 10.0.3.0/24)"
blocked Client Server udp/80 "$GROUP" --via Balancer

balanced "A reference to a network balancer's group matches whatever the address" \
    "$NLB, SecurityGroups: [!Ref Fronts]" TCP "$BOTH" "$FROM_FRONTS"
reaches Client Server tcp/80

balanced "The reply to a kept address returns through the balancer, whatever the routes" \
    "Type: network, Subnets: [!Ref Front]" TCP "$BOTH" "$(all_from 0.0.0.0/0)"
internet V
route Front 0.0.0.0/0 GatewayId VGateway
reaches internet Server tcp/80

balanced "A target cannot call itself through a balancer that keeps its address" "$NLB" TCP "$BOTH" "$(all_from 0.0.0.0/0)"
blocked Server Server tcp/80 load-balancer:ELBV2_SOURCE_ADDRESS_PRESERVATION --via Balancer

balanced "A network balancer stays in its zone unless told otherwise" \
    "Type: network, Scheme: internal, Subnets: [!Ref Front, !Ref VB],
     SubnetMappings: [{SubnetId: !Ref Front, PrivateIPv4Address: 10.0.3.9}]" TCP "$BOTH" "$(tcp_from 8080 'CidrIp: 0.0.0.0/0')"
reaches Client Distant tcp/80
design "properties: [{from: Client, to: Distant, expect: unreachable, packet: {ip_dst: 10.0.3.9}}]"
expect 0 check "${inputs[@]}"

balanced "PrivateLink needs no routes, and its targets see the balancer" "$NLB" TCP "$BOTH" "$(all_from 10.0.3.0/24)"
site C 0
host Consumer CA COpen
add Service VPCEndpointService "NetworkLoadBalancerArns: [!Ref Balancer]"
service="VpcId: !Ref C, VpcEndpointType: Interface, SecurityGroupIds: [!Ref COpen],
    ServiceName: !Sub 'com.amazonaws.vpce.eu-west-1.\${Service}'"
add Near VPCEndpoint "$service, SubnetIds: [!Ref CA]"
add Astray VPCEndpoint "$service, SubnetIds: [!Ref CB]"
reaches Consumer Server tcp/80 --via Near
blocked Consumer Near tcp/81 endpoint:PROTOCOL_RESTRICTION
blocked Consumer Astray tcp/80 endpoint:VPCE_SERVICE_NOT_INSTALLED_IN_AZ

rule "A classic balancer meets the ACL even within its subnet"
site V 0
group Backs V "$(tcp_from 8080 'CidrIp: 10.0.1.0/24')"
host Client VA VOpen
host Server VA Backs
add Classic ElasticLoadBalancing::LoadBalancer "Scheme: internal, Subnets: [!Ref VA], SecurityGroups: [!Ref VOpen],
    Instances: [!Ref Server], Listeners: [{LoadBalancerPort: 80, InstancePort: 8080, Protocol: HTTP}]"
reaches Client Server tcp/80
acl VA V
blocked Client Server tcp/80 network-acl:ELB_ACL_RESTRICTION --via Classic

balanced "An internet-facing balancer needs a route to the internet" "$ALB" HTTP "$BOTH" "$FROM_FRONTS"
internet V
blocked internet Balancer tcp/80 "$NO_ROUTE"

balanced "A balancer's second connection meets its outbound rules" "Scheme: internal, Subnets: [!Ref Front], SecurityGroups: [!Ref Mute]" \
    HTTP "$BOTH" "$(tcp_from 8080 'CidrIp: 10.0.3.0/24')"
group Mute V "$(all_from 0.0.0.0/0)" "SecurityGroupEgress: [$(tcp_from 443 'CidrIp: 0.0.0.0/0')]"
blocked Client Server tcp/80 "$GROUP" --via Balancer
stdout_has outbound

balanced "A balancer's source ports start at 1024" "$ALB" HTTP "$BOTH" "$FROM_FRONTS"
acl Back V
entry Back in 100 allow 0.0.0.0/0
entry Back out 100 allow 0.0.0.0/0 "Protocol: 6, PortRange: {From: 32768, To: 65535}"
partly_reaches Client Server tcp/80 --via Balancer

balanced "A network balancer's groups filter its clients" "$NLB, SecurityGroups: [!Ref Backs]" TCP "$BOTH" "$(tcp_from 8080 'CidrIp: 0.0.0.0/0')"
blocked Client Balancer tcp/80 "$GROUP"

balanced "The client's groups do not pass a network balancer" "$NLB" TCP "$BOTH" "$(tcp_from 8080 'SourceSecurityGroupId: !Ref VOpen')"
blocked Client Server tcp/80 "$GROUP" --via Balancer

attribute() { echo "$1Attributes: [{Key: $2, Value: $3}]"; }
balanced "A target group may turn off keeping the address" "$NLB" TCP \
    "$BOTH, $(attribute TargetGroup preserve_client_ip.enabled false)" "$(tcp_from 8080 'CidrIp: 10.0.3.0/24')"
reaches Client Server tcp/80

balanced "Where that is not known, both cases are tried" "$NLB" TCP \
    "$BOTH, $(attribute TargetGroup preserve_client_ip.enabled '!Ref Unset')" "$(tcp_from 8080 'CidrIp: 10.0.0.0/23'), $(tcp_from 8080 'CidrIp: 10.0.3.0/24')"
host Stranger VB VOpen
reaches Client Server tcp/80
undecided Stranger Server tcp/80 Unset

balanced "The address cannot be relied on to be kept for a target in another VPC" "$NLB" TCP \
    "TargetType: ip, Targets: [{Id: 10.2.1.10, AvailabilityZone: all}], $(attribute TargetGroup preserve_client_ip.enabled true)" ""
site R 2
group Remote R "$(tcp_from 8080 'CidrIp: 10.0.3.0/24')"
host Far RA Remote "PrivateIpAddress: 10.2.1.10"
add Peering VPCPeeringConnection "VpcId: !Ref V, PeerVpcId: !Ref R"
route Front 10.2.0.0/16 VpcPeeringConnectionId Peering
route RA 10.0.0.0/16 VpcPeeringConnectionId Peering
undecided Client Far tcp/80 "outside its VPC"
sed -i 's/Value: true/Value: false/' "$stack"
reaches Client Far tcp/80

balanced "Nor through a Gateway Load Balancer" "$NLB" TCP "$BOTH" "$(tcp_from 8080 'CidrIp: 0.0.0.0/0')"
add Inspection VPCEndpoint "VpcId: !Ref V, VpcEndpointType: GatewayLoadBalancer, SubnetIds: [!Ref VB], ServiceName: x"
route Front 10.0.4.0/24 VpcEndpointId Inspection
undecided Client Server tcp/80 "does not support"

TWO_ZONES="Type: network, Scheme: internal, SubnetMappings: [{SubnetId: !Ref Front, PrivateIPv4Address: 10.0.3.9}, {SubnetId: !Ref VB}]"
ACROSS="from: Client, to: Distant, packet: {ip_dst: 10.0.3.9}, expect: unreachable"
CROSS_ZONE=load_balancing.cross_zone.enabled
balanced "A network balancer may cross zones" "$TWO_ZONES, $(attribute LoadBalancer $CROSS_ZONE true)" TCP "$BOTH" "$(all_from 0.0.0.0/0)"
violated "$ACROSS"

balanced "A target group overrides that" "$TWO_ZONES, $(attribute LoadBalancer $CROSS_ZONE true)" TCP \
    "$BOTH, $(attribute TargetGroup $CROSS_ZONE false)" "$(all_from 0.0.0.0/0)"
holds "$ACROSS"
stdout_has "Stopped by Balancer"

balanced "Where that is not known, only the other zones are undecided" "$TWO_ZONES, $(attribute LoadBalancer $CROSS_ZONE '!Ref Unset')" \
    TCP "$BOTH" "$(tcp_from 8080 'CidrIp: 0.0.0.0/0')"
judge 3 "$ACROSS"
reaches Client Server tcp/80

# listener_rule PRIORITY CONDITIONS [ACTION]
listener_rule() {
    add "Rule$1" $V2::ListenerRule "ListenerArn: !Ref Picky, Priority: $1, Conditions: [$2],
        Actions: [{${3:-Type: forward, TargetGroupArn: !Ref Targets}}]"
}
from_block() { echo "{Field: source-ip, SourceIpConfig: {Values: [$1]}}"; }
REFUSED=load-balancer:ELBV2_LISTENER_REQUIRES_TG_ACCEPT

balanced "A source-ip condition admits only its clients" "$ALB" HTTP "$BOTH" "$FROM_FRONTS"
host Stranger VB VOpen
add Picky $V2::Listener "LoadBalancerArn: !Ref Balancer, Protocol: HTTP, Port: 81, DefaultActions: [{Type: fixed-response}]"
listener_rule 20 "$(from_block 10.0.1.0/24)"
reaches Client Server tcp/81
blocked Stranger Server tcp/81 "$REFUSED" --via Balancer
listener_rule 30 "$(from_block 10.0.0.0/16)" "Type: fixed-response"
listener_rule 5 "$(from_block 10.0.1.0/24), {Field: path-pattern, Values: [/admin]}" "Type: fixed-response"
reaches Client Server tcp/81
listener_rule 10 "$(from_block 10.0.1.0/24)" "Type: fixed-response"
blocked Client Server tcp/81 "$REFUSED" --via Balancer

balanced "A rule on the address alone comes before the default" "$ALB" HTTP "$BOTH" "$FROM_FRONTS"
host Stranger VB VOpen
add Picky $V2::Listener "LoadBalancerArn: !Ref Balancer, Protocol: HTTP, Port: 81, DefaultActions: [{Type: forward, TargetGroupArn: !Ref Targets}]"
listener_rule 10 "$(from_block 10.0.2.0/24)" "Type: fixed-response"
reaches Client Server tcp/81
blocked Stranger Server tcp/81 "$REFUSED" --via Balancer
listener_rule 20 "$(from_block '!Ref Unset')" "Type: fixed-response"
undecided Client Server tcp/81 Unset

balanced "A target group of weight 0 gets nothing" "$ALB" HTTP "$BOTH" "$FROM_FRONTS"
add Spare $V2::TargetGroup "VpcId: !Ref V, Protocol: HTTP, Port: 8080"
for weight in 0 1; do
    add Weighted$weight $V2::Listener "LoadBalancerArn: !Ref Balancer, Protocol: HTTP, Port: 9$weight, DefaultActions: [{Type: forward,
        ForwardConfig: {TargetGroups: [{TargetGroupArn: !Ref Targets, Weight: $weight}, {TargetGroupArn: !Ref Spare, Weight: 1}]}}]"
done
ask 1 Client Server tcp/90
reaches Client Server tcp/91

balanced "A network balancer may stand before an application balancer" "$ALB, Scheme: internal" HTTP "$BOTH" "$FROM_FRONTS"
internet V
route VA 0.0.0.0/0 GatewayId VGateway
add Outer $V2::LoadBalancer "Type: network, Subnets: [!Ref VA]"
add Inner $V2::TargetGroup "VpcId: !Ref V, Protocol: TCP, Port: 80, TargetType: alb, Targets: [{Id: !Ref Balancer}]"
add Entry $V2::Listener "LoadBalancerArn: !Ref Outer, Protocol: TCP, Port: 443, DefaultActions: [{Type: forward, TargetGroupArn: !Ref Inner}]"
reaches internet Server tcp/443

for enforced in on off; do
    balanced "A balancer's groups filter PrivateLink unless told not to: $enforced" \
        "$NLB, SecurityGroups: [!Ref Backs], EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic: '$enforced'" TCP "$BOTH" "$(tcp_from 8080 'CidrIp: 10.0.3.0/24')"
    site C 1
    host Consumer CA COpen
    add Service VPCEndpointService "NetworkLoadBalancerArns: [!Ref Balancer]"
    add Near VPCEndpoint "VpcId: !Ref C, VpcEndpointType: Interface, SecurityGroupIds: [!Ref COpen], SubnetIds: [!Ref CA],
        ServiceName: !Sub 'com.amazonaws.vpce.eu-west-1.\${Service}'"
    if [ $enforced = on ]; then
        blocked Consumer Server tcp/80 "$GROUP" --via Near
    else
        reaches Consumer Server tcp/80
        stdout_has "the service accepts Near"
    fi
done

balanced "The reply to a kept address meets the ACL of the target's subnet" "$NLB" TCP "$BOTH" "$(tcp_from 8080 'CidrIp: 0.0.0.0/0')"
acl Back V
entry Back in 100 allow 10.0.1.0/24
blocked Client Server tcp/80 "$ACL" --via Balancer
entry Back out 100 allow 10.0.1.0/24
reaches Client Server tcp/80

balanced "A balancer's Elastic IP belongs to the subnet that it is mapped with" \
    "Type: network, SubnetMappings: [{SubnetId: !Ref Front, AllocationId: !GetAtt First.AllocationId}, {SubnetId: !Ref VB, AllocationId: !GetAtt Second.AllocationId}]" \
    TCP "$BOTH" "$(all_from 0.0.0.0/0)"
add First EIP
add Second EIP
internet V
route Front 0.0.0.0/0 GatewayId VGateway
reaches internet First tcp/80
blocked internet Second tcp/80 "$NO_ROUTE"
