#!/usr/bin/env bash
# Rules that only a deployed account shows.
# shellcheck source=tests/network/aws/rules/stack.sh
source tests/network/aws/rules/stack.sh

# listing FILE TEXT: the AWS CLI's output, as YAML.
listing() {
    mkdir -p "$(dirname "$scratch/dump/$1")"
    echo "$2" >"$scratch/dump/$1.yaml"
}

# interface NAME SUBNET ADDRESS GROUP [FIELDS]
interface() { echo "{NetworkInterfaceId: eni-$1, SubnetId: subnet-$2, PrivateIpAddress: $3, Groups: [{GroupId: sg-$4}], ${5:-}}"; }
# permitting NAME VPC PEERS: a group that sends anything, and admits anything from the peers.
permitting() {
    echo "{GroupId: sg-$1, VpcId: vpc-$2, IpPermissions: [{IpProtocol: '-1', $3}],
        IpPermissionsEgress: [{IpProtocol: '-1', IpRanges: [{CidrIp: 0.0.0.0/0}]}]}"
}
ANYONE="IpRanges: [{CidrIp: 0.0.0.0/0}]"

# network FOLDER N ROUTES [ZONE_IDS]: vpc-N at 10.N.0.0/16, with subnet-Na and subnet-Nb.
network() {
    local ids=${4:-12}
    listing "$1/vpcs" "Vpcs: [{VpcId: vpc-$2, CidrBlock: 10.$2.0.0/16}]"
    listing "$1/subnets" "Subnets:
- {SubnetId: subnet-$2a, VpcId: vpc-$2, CidrBlock: 10.$2.1.0/24, AvailabilityZone: eu-west-1a, AvailabilityZoneId: euw1-az${ids:0:1}}
- {SubnetId: subnet-$2b, VpcId: vpc-$2, CidrBlock: 10.$2.2.0/24, AvailabilityZone: eu-west-1b, AvailabilityZoneId: euw1-az${ids:1:1}}"
    listing "$1/routes" "RouteTables: [{RouteTableId: rtb-$2, VpcId: vpc-$2, Associations: [{Main: true}],
    Routes: [{DestinationCidrBlock: 10.$2.0.0/16, GatewayId: local, State: active}, $3]}]"
    listing "$1/acls" "NetworkAcls: [{NetworkAclId: acl-$2, VpcId: vpc-$2, IsDefault: true, Associations: [], Entries: [
    {RuleNumber: 100, Egress: false, RuleAction: allow, Protocol: '-1', CidrBlock: 0.0.0.0/0},
    {RuleNumber: 100, Egress: true, RuleAction: allow, Protocol: '-1', CidrBlock: 0.0.0.0/0}]}]"
    listing "$1/groups" "SecurityGroups: [$(permitting "open$2" "$2" "$ANYONE"), $(permitting "near$2" "$2" "IpRanges: [{CidrIp: 10.$2.1.0/24}]")]"
}

dump() {
    echo "$1"
    rm -rf "$scratch/dump"
    inputs=("$scratch/dump")
}

# peers TEXT STATE ROUTES
peers() {
    dump "$1"
    network one 1 "{DestinationCidrBlock: 10.2.0.0/16, VpcPeeringConnectionId: pcx-1, State: active}, ${3:-}"
    network two 2 "{DestinationCidrBlock: 10.1.0.0/16, VpcPeeringConnectionId: pcx-1, State: active}"
    listing one/peerings "VpcPeeringConnections: [{VpcPeeringConnectionId: pcx-1, Status: {Code: $2},
    RequesterVpcInfo: {VpcId: vpc-1}, AccepterVpcInfo: {VpcId: vpc-2}}]"
    listing one/interfaces "NetworkInterfaces: [$(interface left 1a 10.1.1.10 open1)]"
    listing two/interfaces "NetworkInterfaces: [$(interface right 2a 10.2.1.10 open2)]"
}

peers "A peering joins two accounts" active
reaches eni-left eni-right tcp/80
peers "It must be accepted" pending-acceptance
blocked eni-left eni-right tcp/80 peering:BAD_STATE
peers "A black hole wins its match, with no falling back" active "{DestinationCidrBlock: 10.2.1.0/24, NatGatewayId: nat-gone, State: blackhole}"
blocked eni-left eni-right tcp/80 route-table:BAD_STATE_ROUTE
peers "A filtered route is not used" active "{DestinationCidrBlock: 10.2.1.0/24, GatewayId: vgw-1, State: filtered}"
reaches eni-left eni-right tcp/80

dump "Accounts that share a subnet meet in it, and a group that is not seen is unknown"
network owner 1 ""
listing owner/interfaces "NetworkInterfaces: [$(interface own 1a 10.1.1.10 open1), $(interface guest 1b 10.1.2.10 guest)]"
undecided eni-own eni-guest tcp/80 sg-guest
listing guest/groups "SecurityGroups: [$(permitting guest 1 'UserIdGroupPairs: [{GroupId: sg-open1}]')]"
cp "$scratch/dump/owner/subnets.yaml" "$scratch/dump/guest/"
reaches eni-own eni-guest tcp/80

ARN=arn:aws:elasticloadbalancing:eu-west-1:111111111111
# balancer app|net PROTOCOL: in subnet-1a; it forwards port 80 to port 8080 of 10.1.1.30.
balancer() {
    local type=application
    [ "$1" = app ] || type=network
    listing one/balancers "LoadBalancers: [{LoadBalancerArn: '$ARN:loadbalancer/$1/front/1', LoadBalancerName: front, Type: $type,
    Scheme: internal, AvailabilityZones: [{SubnetId: subnet-1a}], SecurityGroups: [sg-open1]}]"
    listing one/listeners "Listeners: [{ListenerArn: '$ARN:listener/$1/front/1/2', LoadBalancerArn: '$ARN:loadbalancer/$1/front/1',
    Protocol: $2, Port: 80, DefaultActions: [{TargetGroupArn: '$ARN:targetgroup/back/3'}]}]"
    listing one/targets "TargetGroups: [{TargetGroupArn: '$ARN:targetgroup/back/3', TargetType: ip, Protocol: $2, Port: 8080}]"
    listing one/health "TargetHealthDescriptions: [{Target: {Id: 10.1.1.30, Port: 8080}}]"
    listing one/interfaces "NetworkInterfaces: [$(interface front 1a 10.1.1.20 open1 "Description: ELB $1/front/1"),
    $(interface server 1a 10.1.1.30 near1), $(interface near 1a 10.1.1.10 open1), $(interface far 1b 10.1.2.10 open1)]"
}

dump "Without a target group's attributes, only what they decide is unknown"
network one 1 ""
balancer net TCP
reaches eni-near eni-server tcp/80 --via front
undecided eni-far eni-server tcp/80 describe-target-group-attributes
listing one/attributes "Attributes: [{Key: preserve_client_ip.enabled, Value: 'false'}]"
reaches eni-far eni-server tcp/80

echo "PrivateLink pairs the zones of two accounts by their ids"
network two 2 "" 21
listing one/services "ServiceConfigurations: [{ServiceId: vpce-svc-1, ServiceName: com.amazonaws.vpce.eu-west-1.vpce-svc-1,
    NetworkLoadBalancerArns: ['$ARN:loadbalancer/net/front/1']}]"
endpoint() {
    echo "{VpcEndpointId: vpce-$1, VpcEndpointType: Interface, VpcId: vpc-2, State: $3, SubnetIds: [subnet-$2], Groups: [{GroupId: sg-open2}],
        ServiceName: com.amazonaws.vpce.eu-west-1.vpce-svc-1}"
}
listing two/endpoints "VpcEndpoints: [$(endpoint named 2a available), $(endpoint same 2b available), $(endpoint waiting 2b pendingAcceptance)]"
listing two/interfaces "NetworkInterfaces: [$(interface consumer 2a 10.2.1.10 open2)]"
reaches eni-consumer eni-server tcp/80 --via vpce-same
blocked eni-consumer vpce-named tcp/80 endpoint:VPCE_SERVICE_NOT_INSTALLED_IN_AZ
blocked eni-consumer vpce-waiting tcp/80 endpoint:BAD_STATE

dump "A service is behind its balancer, whose rules may turn a client away"
network one 1 ""
balancer app HTTP
listing one/tasks "services: [{serviceArn: 'arn:aws:ecs:eu-west-1:111111111111:service/c/web', serviceName: web,
    loadBalancers: [{targetGroupArn: '$ARN:targetgroup/back/3', containerPort: 8080}],
    networkConfiguration: {awsvpcConfiguration: {subnets: [subnet-1a], securityGroups: [sg-near1]}}}]"
reaches eni-far web tcp/80
listing one/rules "Rules:
- {RuleArn: '$ARN:listener-rule/app/front/1/2/4', Priority: '1', Actions: [{Type: fixed-response}],
   Conditions: [{Field: source-ip, SourceIpConfig: {Values: [10.1.2.0/24]}}]}
- {RuleArn: '$ARN:listener-rule/app/front/1/2/5', Priority: default, Conditions: [], Actions: [{TargetGroupArn: '$ARN:targetgroup/back/3'}]}"
blocked eni-far web tcp/80 load-balancer:ELBV2_LISTENER_REQUIRES_TG_ACCEPT --via front
reaches eni-near web tcp/80 --via front

dump "A firewall's endpoint does not pass for a Gateway Load Balancer's"
network one 1 "{DestinationCidrBlock: 10.1.2.0/24, GatewayId: vpce-wall, State: active}"
sed -i 's/Associations: \[{Main: true}\]/Associations: [{SubnetId: subnet-1a}]/' "$scratch/dump/one/routes.yaml"
listing one/main "RouteTables: [{RouteTableId: rtb-main, VpcId: vpc-1, Associations: [{Main: true}], Routes: []}]"
listing one/box "Subnets: [{SubnetId: subnet-box, VpcId: vpc-1, CidrBlock: 10.1.9.0/28}]"
listing one/interfaces "NetworkInterfaces: [$(interface near 1a 10.1.1.10 open1), $(interface far 1b 10.1.2.10 open1)]"
listing one/endpoints "VpcEndpoints: [{VpcEndpointId: vpce-wall, VpcEndpointType: GatewayLoadBalancer, VpcId: vpc-1, SubnetIds: [subnet-box],
    Tags: [{Key: AWSNetworkFirewallManaged, Value: 'true'}]}]"
undecided eni-near eni-far tcp/80 describe-firewall

dump "A Terraform state's listener rules count as a dump's do"
network one 1 ""
balancer app HTTP
listing one/rules "Rules: [{RuleArn: '$ARN:listener-rule/app/front/1/2/5', Priority: default, Conditions: [], Actions: []}]"
for path in '[]' '[{"values": ["/admin"]}]'; do
    jq -n --arg arn "$ARN" --argjson path "$path" '{version: 4, terraform_version: "1.9.0", lineage: "x", serial: 1, resources: [
        {mode: "managed", type: "aws_lb_listener_rule", name: "refuse", provider: "provider[\"registry.terraform.io/hashicorp/aws\"]",
         instances: [{attributes: {id: "\($arn):listener-rule/app/front/1/2/4", listener_arn: "\($arn):listener/app/front/1/2", priority: 1,
            action: [{type: "fixed-response"}], condition: [{source_ip: [{values: ["10.1.2.0/24"]}], path_pattern: $path}]}}]}]}' \
        >"$scratch/dump/terraform.tfstate"
    ask "$([ "$path" = '[]' ] && echo 1 || echo 0)" eni-far eni-server tcp/80
done

for state in available pendingAcceptance; do
    dump "A transit gateway's attachment must be accepted: $state"
    for n in 1 2; do
        network $n $n "{DestinationCidrBlock: 10.0.0.0/8, TransitGatewayId: tgw-1, State: active}"
        listing $n/interfaces "NetworkInterfaces: [$(interface $n ${n}a 10.$n.1.10 open$n)]"
        listing $n/attachments "TransitGatewayAttachments: [{TransitGatewayAttachmentId: tgw-attach-$n, TransitGatewayId: tgw-1, State: $state,
    ResourceType: vpc, ResourceId: vpc-$n, Association: {TransitGatewayRouteTableId: tgw-rtb-1, State: associated}}]
TransitGatewayVpcAttachments: [{TransitGatewayAttachmentId: tgw-attach-$n, TransitGatewayId: tgw-1, State: $state, VpcId: vpc-$n, SubnetIds: [subnet-${n}a]}]"
    done
    listing 1/hub "TransitGateways: [{TransitGatewayId: tgw-1}]
TransitGatewayRouteTables: [{TransitGatewayRouteTableId: tgw-rtb-1, TransitGatewayId: tgw-1}]"
    listing 1/hub-routes "{TransitGatewayRouteTableId: tgw-rtb-1, Routes: [{DestinationCidrBlock: 10.2.0.0/16, State: active, Type: static,
    TransitGatewayAttachments: [{TransitGatewayAttachmentId: tgw-attach-2}]}]}"
    ask "$([ $state = available ] && echo 0 || echo 1)" eni-1 eni-2 tcp/80 --forward-only
done
