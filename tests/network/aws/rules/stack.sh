# shellcheck shell=bash
# Builds a small CloudFormation template for each of AWS's rules, and asks about it.
# shellcheck source=tests/support/test.sh
source tests/support/test.sh
stack=$scratch/stack.yaml
inputs=()

# rule TEXT: starts a template, with no resources, for the rule that TEXT states.
rule() {
    echo "$1"
    printf 'Parameters: {Unset: {Type: String}, Other: {Type: String}}\nResources:\n' >"$stack"
    inputs=("$stack")
}

# design TEXT: reads a design beside the template.
design() {
    echo "$1" >"$scratch/design.yaml"
    inputs+=("$scratch/design.yaml")
}

# add NAME TYPE [PROPERTIES]: a type without :: is one of EC2's.
add() {
    local type=$2
    [[ $type = *::* ]] || type=EC2::$type
    echo "  $1: {Type: 'AWS::$type', Properties: {${3:-}}}" >>"$stack"
}

vpc() { add "$1" VPC "CidrBlock: $2"; }

# subnet NAME VPC BLOCK [ZONE] [PROPERTIES]: it has a route table, NAMERoutes.
subnet() {
    add "$1" Subnet "VpcId: !Ref $2, CidrBlock: $3, AvailabilityZone: eu-west-1${4:-a}, ${5:-}"
    add "$1Routes" RouteTable "VpcId: !Ref $2"
    add "$1Routing" SubnetRouteTableAssociation "SubnetId: !Ref $1, RouteTableId: !Ref $1Routes"
}

serial=0
# route SUBNET BLOCK KEY TARGET
route() {
    local key=DestinationCidrBlock
    [[ $2 != *:* ]] || key=DestinationIpv6CidrBlock
    add "Route$((++serial))" Route "RouteTableId: !Ref $1Routes, $key: '$2', $3: !Ref $4"
}

# group NAME VPC [INGRESS] [PROPERTIES]
group() { add "$1" SecurityGroup "GroupDescription: x, VpcId: !Ref $2, SecurityGroupIngress: [${3:-}], ${4:-}"; }
all_from() { echo "{IpProtocol: -1, CidrIp: $1}"; }
tcp_from() { echo "{IpProtocol: tcp, FromPort: $1, ToPort: $1, $2}"; }

# host NAME SUBNET GROUP [PROPERTIES]
host() { add "$1" Instance "SubnetId: !Ref $2, SecurityGroupIds: [!Ref $3], ${4:-}"; }

# acl SUBNET VPC: gives it an empty ACL, SUBNETAcl.
acl() {
    add "$1Acl" NetworkAcl "VpcId: !Ref $2"
    add "$1Guard" SubnetNetworkAclAssociation "SubnetId: !Ref $1, NetworkAclId: !Ref $1Acl"
}

# entry SUBNET in|out NUMBER ACTION BLOCK [PROPERTIES]
entry() {
    local egress=false
    [ "$2" = in ] || egress=true
    add "Entry$((++serial))" NetworkAclEntry \
        "NetworkAclId: !Ref $1Acl, Egress: $egress, RuleNumber: $3, RuleAction: $4, CidrBlock: $5, ${6:-Protocol: -1}"
}

# internet VPC: attaches the gateway VPCGateway.
internet() {
    add "$1Gateway" InternetGateway
    add "$1Attachment" VPCGatewayAttachment "VpcId: !Ref $1, InternetGatewayId: !Ref $1Gateway"
}

# site NAME N: the VPC NAME at 10.N.0.0/16, with the subnets NAMEA and NAMEB in two zones and the
# group NAMEOpen, which admits all IPv4.
site() {
    vpc "$1" "10.$2.0.0/16"
    subnet "$1A" "$1" "10.$2.1.0/24" a
    subnet "$1B" "$1" "10.$2.2.0/24" b
    group "$1Open" "$1" "$(all_from 0.0.0.0/0)"
}

# public_site TEXT: starts a rule with the site V, whose host Public is on the internet.
public_site() {
    rule "$1"
    site V 0
    internet V
    route VA 0.0.0.0/0 GatewayId VGateway
    host Public VA VOpen
    add PublicIp EIP "InstanceId: !Ref Public"
    host Private VB VOpen
}

# ask STATUS FROM TO PROTOCOL[/PORT] [OPTIONS...]
ask() {
    local options=(--from "$2" --to "$3" --protocol "${4%/*}")
    [[ $4 != */* ]] || options+=(--port "${4#*/}")
    expect "$1" path "${inputs[@]}" "${options[@]}" --format json "${@:5}"
}

reaches() { ask 0 "$1" "$2" "$3" --all "${@:4}"; }

partly_reaches() {
    ask 0 "$@"
    ask 1 "$@" --all
}

# blocked FROM TO SERVICE 'KIND:CODE ...' [OPTIONS...]: these are all the blockers, in order.
blocked() {
    ask 1 "$1" "$2" "$3" "${@:5}"
    json_is '.results[0] | [.verdict, (.blockers[] | .kind + ":" + .code)] | join(" ")' "blocked $4"
}

# undecided FROM TO SERVICE CAUSE
undecided() {
    ask 3 "$1" "$2" "$3"
    stdout_has "$4"
}

export GROUP=security-group:ENI_SG_RULES_MISMATCH ACL=network-acl:SUBNET_ACL_RESTRICTION
export NO_ROUTE=route-table:NO_ROUTE_TO_DESTINATION
export V2=ElasticLoadBalancingV2

# attach VPC SUBNETS [PROPERTIES]
attach() { add "$1Link" TransitGatewayAttachment "TransitGatewayId: !Ref ${4:-Hub}, VpcId: !Ref $1, SubnetIds: [$2], ${3:-}"; }
associate() { add "$1In" TransitGatewayRouteTableAssociation "TransitGatewayAttachmentId: !Ref $1, TransitGatewayRouteTableId: !Ref $2"; }
propagate() { add "$1To$2" TransitGatewayRouteTablePropagation "TransitGatewayAttachmentId: !Ref $1, TransitGatewayRouteTableId: !Ref $2"; }
hub_route() { add "Static$((++serial))" TransitGatewayRoute "TransitGatewayRouteTableId: !Ref $1, DestinationCidrBlock: $2, $3"; }
export MANUAL="DefaultRouteTableAssociation: disable, DefaultRouteTablePropagation: disable"

# holds PROPERTY, violated PROPERTY: the property is a flow mapping without its braces.
judge() {
    echo "properties: [{$2}]" >"$scratch/property.yaml"
    expect "$1" check "${inputs[@]}" "$scratch/property.yaml"
}
holds() { judge 0 "$1"; }
violated() { judge 1 "$1"; }
is_unknown() { judge 3 "$1"; }

block_public_access() {
    echo "{\"VpcBlockPublicAccessOptions\": {\"InternetGatewayBlockMode\": \"$1\"}}" >"$scratch/access.json"
    inputs=("$stack" "$scratch/access.json")
}
