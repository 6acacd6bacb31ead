#!/usr/bin/env bash
# shellcheck source=tests/network/aws/rules/stack.sh
source tests/network/aws/rules/stack.sh

rule "Where the subnets are not in the input, the groups still have their say"
add Senders SecurityGroup "GroupDescription: x, VpcId: vpc-0abc"
add Guard SecurityGroup "GroupDescription: x, VpcId: vpc-0abc, SecurityGroupIngress: [$(tcp_from 80 'SourceSecurityGroupId: !Ref Senders')]"
host From Unset Senders
host Beside Unset Guard
host Apart Other Guard
reaches From Beside tcp/80
undecided From Apart tcp/80 "--parameter"
blocked From Apart tcp/81 "$GROUP"
undecided From internet tcp/80 "--parameter"
ask 1 internet Apart tcp/81

rule "A VPC whose range is unknown still routes within itself"
add V VPC "CidrBlock: !Ref Unset"
add VA Subnet "VpcId: !Ref V, CidrBlock: !Select [0, !Cidr [!Ref Unset, 2, 8]]"
add VB Subnet "VpcId: !Ref V, CidrBlock: !Select [1, !Cidr [!Ref Unset, 2, 8]]"
group Open V "$(tcp_from 80 'CidrIp: 0.0.0.0/0')"
host From VA Open
host To VB Open
reaches From To tcp/80
blocked From To tcp/81 "$GROUP"
blocked From internet tcp/80 "$NO_ROUTE"

rule "A route to what is not in the input leaves only its own range unknown"
site V 0
host From VA VOpen
host To VB VOpen
add Away Route "RouteTableId: !Ref VARoutes, DestinationCidrBlock: 192.168.0.0/16, TransitGatewayId: tgw-0abc"
undecided From 192.168.0.1 tcp/80 tgw-0abc
blocked From 172.16.0.1 tcp/80 "$NO_ROUTE"
reaches From To tcp/80

rule "A route whose destination is unknown cannot take local traffic to a gateway"
site V 0
internet V
host From VA VOpen
host To VB VOpen
add Ip EIP "InstanceId: !Ref From"
add Away Route "RouteTableId: !Ref VARoutes, DestinationCidrBlock: !Ref Unset, GatewayId: !Ref VGateway"
undecided From 203.0.113.7 tcp/80 Unset
reaches From To tcp/80

rule "An unread nested stack may change only what it is given"
site V 0
group Given V
group Kept V
host From VA VOpen
host Changed VB Given
host Unchanged VB Kept
add Nested CloudFormation::Stack "TemplateURL: 'https://example.com/x.yaml', Parameters: {Group: !Ref Given}"
undecided From Changed tcp/80 Nested
blocked From Unchanged tcp/80 "$GROUP"

rule "A resource under an undecided condition may or may not exist"
site V 0
group Closed V
host From VA VOpen
host To VB Closed
cat >>"$stack" <<'END'
  Perhaps: {Type: 'AWS::EC2::SecurityGroupIngress', Condition: IsOn, Properties: {GroupId: !Ref Closed, IpProtocol: udp, FromPort: 0, ToPort: 65535, CidrIp: 0.0.0.0/0}}
Conditions: {IsOn: !Equals [!Ref Unset, x]}
END
undecided From To udp/53 Unset
blocked From To tcp/80 "$GROUP"

rule "An attachment subnet with no zone may be in another than the sender's"
site L 1
site R 2
add Door Subnet "VpcId: !Ref L, CidrBlock: 10.1.9.0/28"
add Hub TransitGateway
add LLink TransitGatewayAttachment "TransitGatewayId: !Ref Hub, VpcId: !Ref L, SubnetIds: [!Ref Door]"
add RLink TransitGatewayAttachment "TransitGatewayId: !Ref Hub, VpcId: !Ref R, SubnetIds: [!Ref RA]"
route LA 10.0.0.0/8 TransitGatewayId Hub
route RA 10.0.0.0/8 TransitGatewayId Hub
host Left LA LOpen
host Right RA ROpen
undecided Left Right tcp/80 "Door names no zone"

# Each of these in turn comes from a custom resource, and so could be anything.
for value in "VpcId: !Ref L," "TransitGatewayId: !Ref Hub," "SubnetIds: \[!Ref RA\]" "CidrBlock: 10.2.0.0/16" \
    "RouteTableId: !Ref LARoutes, Dest" "SourceSecurityGroupId: !Ref LOpen" "InstanceId: !Ref Left"; do
    rule "A value that is unknown never makes a working path blocked: $value"
    site L 1
    site R 2
    add Hub TransitGateway "SecurityGroupReferencingSupport: enable"
    for side in L R; do
        add ${side}Link TransitGatewayAttachment "TransitGatewayId: !Ref Hub, VpcId: !Ref $side, SubnetIds: [!Ref ${side}A]"
        route ${side}A 10.0.0.0/8 TransitGatewayId Hub
    done
    internet L
    route LA 0.0.0.0/0 GatewayId LGateway
    group Named R "$(tcp_from 80 'SourceSecurityGroupId: !Ref LOpen')"
    host Left LA LOpen
    host Right RA Named
    add Ip EIP "InstanceId: !Ref Left"
    echo "  Oracle: {Type: 'Custom::Oracle'}" >>"$stack"
    design "properties: [{from: Left, to: Right, expect: possible}, {from: internet, to: Left, expect: possible}]"
    expect 0 check "${inputs[@]}"
    sed -i "\|$value|s|\(${value%%:*}: \[\?\)[^],}]*|\1!GetAtt Oracle.Answer|" "$stack"
    grep -q Oracle.Answer "$stack" || fail "nothing was replaced"
    "$CANREACH" check "${inputs[@]}" >"$scratch/stdout" || [ $? = 3 ] || fail "it is violated"
done

rule "A private address may send from a peer that is not in the input"
site V 0
group Closed V
host Server VA VOpen
host Shut VA Closed
add Peering VPCPeeringConnection "VpcId: !Ref V, PeerVpcId: vpc-0abc"
route VA 172.16.0.0/16 VpcPeeringConnectionId Peering
undecided 172.16.0.9 Server tcp/80 vpc-0abc
blocked 172.16.0.9 Shut tcp/80 "$GROUP"
ask 1 192.168.0.9 Server tcp/80

rule "Subnets whose zone is one unset parameter are in one zone"
site L 1
site R 2
subnet Door L 10.1.9.0/28 c
add Hub TransitGateway
attach L "!Ref Door"
attach R "!Ref RA"
host Left LA LOpen
host Apart LB LOpen
host Right RA ROpen
for subnet in LA LB RA; do route $subnet 10.0.0.0/8 TransitGatewayId Hub; done
sed -i '/^  \(LA\|Door\):/s/eu-west-1./!Ref Unset/; /^  LB:/s/eu-west-1./!Ref Other/' "$stack"
reaches Left Right tcp/80
undecided Apart Right tcp/80 "--parameter"

rule "An interface that may be attached to any instance may be this one's"
site V 0
group Closed V
host From VA VOpen
host To VB Closed
add Card NetworkInterface "SubnetId: !Ref VB, GroupSet: [!Ref VOpen]"
ask 1 From To tcp/80
add Plug NetworkInterfaceAttachment "InstanceId: !GetAtt Oracle.Answer, NetworkInterfaceId: !Ref Card, DeviceIndex: 1"
echo "  Oracle: {Type: 'Custom::Oracle'}" >>"$stack"
undecided From To tcp/80 Oracle
