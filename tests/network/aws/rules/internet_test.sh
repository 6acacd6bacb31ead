#!/usr/bin/env bash
# shellcheck source=tests/network/aws/rules/stack.sh
source tests/network/aws/rules/stack.sh

nat() {
    add NatIp EIP
    add Nat NatGateway "SubnetId: !Ref VA, ${1:-AllocationId: !GetAtt NatIp.AllocationId}"
    route VB 0.0.0.0/0 NatGatewayId Nat
}

public_site "The internet needs a gateway, a route and a public address"
host Unaddressed VA VOpen
reaches internet Public tcp/80
stdout_has "Block Public Access is off"
reaches Public internet tcp/80
blocked Unaddressed internet tcp/80 internet-gateway:IGW_PUBLIC_IP_ASSOCIATION_FOR_EGRESS
blocked internet Unaddressed tcp/80 internet-gateway:IGW_PRIVATE_IP_ASSOCIATION_FOR_INGRESS
add PrivateIp EIP "InstanceId: !Ref Private"
blocked internet Private tcp/80 "$NO_ROUTE"
reaches internet Private tcp/80 --forward-only

public_site "An internet gateway refuses private peers"
blocked 192.168.0.1 Public tcp/80 internet-gateway:IGW_SOURCE_ADDRESS_NOT_IN_RFC1918_INGRESS
ask 1 Public 100.64.0.1 tcp/80

rule "A gateway that is not attached carries nothing"
site V 0
add Loose InternetGateway
route VA 0.0.0.0/0 GatewayId Loose
host Public VA VOpen
add PublicIp EIP "InstanceId: !Ref Public"
blocked Public 203.0.113.7 tcp/80 internet-gateway:BAD_STATE_ATTACHMENT

public_site "What is launched takes a public address from its subnet; a function never does"
subnet Mapped V 10.0.3.0/24 a "MapPublicIpOnLaunch: true"
route Mapped 0.0.0.0/0 GatewayId VGateway
host Launched Mapped VOpen
add Function Lambda::Function "VpcConfig: {SubnetIds: [!Ref Mapped], SecurityGroupIds: [!Ref VOpen]}"
add Template LaunchTemplate "LaunchTemplateData: {SecurityGroupIds: [!Ref VOpen]}"
add Fleet AutoScaling::AutoScalingGroup "VPCZoneIdentifier: [!Ref Mapped], LaunchTemplate: {LaunchTemplateId: !Ref Template}"
add Subnets RDS::DBSubnetGroup "SubnetIds: [!Ref Mapped, !Ref VA]"
add Closed RDS::DBInstance "DBSubnetGroupName: !Ref Subnets, VPCSecurityGroups: [!Ref VOpen]"
add Exposed RDS::DBInstance "DBSubnetGroupName: !Ref Subnets, VPCSecurityGroups: [!Ref VOpen], PubliclyAccessible: true"
reaches internet Launched tcp/80
reaches internet Fleet tcp/80
reaches internet Exposed tcp/5432
ask 1 internet Closed tcp/5432
blocked Function internet tcp/80 internet-gateway:IGW_PUBLIC_IP_ASSOCIATION_FOR_EGRESS

public_site "A packet for a public address in the VPC comes back in from a public source"
group Inner V "$(all_from 10.0.0.0/16)"
host Second VA Inner
add SecondIp EIP "InstanceId: !Ref Second"
reaches Second PublicIp tcp/80
blocked Public SecondIp tcp/80 "$GROUP"

public_site "A NAT gateway carries TCP, UDP and ICMP, from inside only"
blocked Private internet tcp/80 "$NO_ROUTE"
nat
reaches Private internet tcp/80
reaches Private internet icmp
blocked Private internet 50 nat-gateway:PROTOCOL_RESTRICTION
blocked internet NatIp tcp/80 nat-gateway:NGW_DEST_ADDRESS_PRESERVATION

public_site "A NAT gateway's ports start at 1024, and its subnet's ACL applies"
nat
acl VA V
entry VA out 100 allow 0.0.0.0/0
entry VA in 100 allow 10.0.0.0/16
blocked Private 203.0.113.7 tcp/80 "$ACL"
entry VA in 200 allow 0.0.0.0/0 "Protocol: 6, PortRange: {From: 1024, To: 65535}"
reaches Private 203.0.113.7 tcp/80

public_site "An internet gateway drops a private NAT gateway's traffic"
nat "ConnectivityType: private"
blocked Private internet tcp/80 internet-gateway:IGW_PUBLIC_IP_ASSOCIATION_FOR_EGRESS

public_site "A regional NAT gateway needs no subnet"
add Nat NatGateway "VpcId: !Ref V, AvailabilityMode: regional"
route VB 0.0.0.0/0 NatGatewayId Nat
reaches Private internet tcp/80

public_site "A regional NAT gateway serves only the zones that it covers"
add Nat NatGateway "VpcId: !Ref V, AvailabilityMode: regional, AvailabilityZoneAddresses: [{AvailabilityZone: eu-west-1a}]"
route VB 0.0.0.0/0 NatGatewayId Nat
blocked Private internet tcp/80 nat-gateway:REGIONAL_NGW_ROUTE_AZ_RESTRICTION

public_site "A NAT instance needs the source/destination check off"
host Checked VA VOpen
add CheckedIp EIP "InstanceId: !Ref Checked"
host Forwarder VA VOpen "SourceDestCheck: false"
add ForwarderIp EIP "InstanceId: !Ref Forwarder"
route VB 203.0.113.0/24 InstanceId Checked
route VB 0.0.0.0/0 InstanceId Forwarder
blocked Private 203.0.113.7 tcp/80 source-dest-check:ENI_SOURCE_DEST_CHECK_RESTRICTION
reaches Private 198.51.100.7 tcp/80
stdout_has "Forwarder forwards what it is sent"

BPA=internet-gateway:VPC_BLOCK_PUBLIC_ACCESS_ENABLED

public_site "Block Public Access for ingress lets only NAT gateways through"
nat
block_public_access block-ingress
blocked internet Public tcp/80 "$BPA"
blocked Public internet tcp/80 "$BPA"
reaches Private internet tcp/80

public_site "Block Public Access in both directions stops all but its exclusions"
nat
block_public_access block-bidirectional
blocked Private internet tcp/80 "$BPA"
add Egress VPCBlockPublicAccessExclusion "VpcId: !Ref V, InternetGatewayExclusionMode: allow-egress"
reaches Private internet tcp/80
blocked internet Public tcp/80 "$BPA"
add Both VPCBlockPublicAccessExclusion "SubnetId: !Ref VA, InternetGatewayExclusionMode: allow-bidirectional"
reaches internet Public tcp/80

public_site "A gateway's route table steers what comes in, and the reply must go the same way"
subnet Inside V 10.0.3.0/24
host Protected Inside VOpen
add ProtectedIp EIP "InstanceId: !Ref Protected"
group Web V "$(tcp_from 80 'CidrIp: 0.0.0.0/0')"
host Appliance VA Web "SourceDestCheck: false"
add ApplianceIp EIP "InstanceId: !Ref Appliance"
add EdgeRoutes RouteTable "VpcId: !Ref V"
add Edge GatewayRouteTableAssociation "GatewayId: !Ref VGateway, RouteTableId: !Ref EdgeRoutes"
route Edge 10.0.3.0/24 InstanceId Appliance
route Inside 0.0.0.0/0 InstanceId Appliance
route Inside 198.51.100.0/24 GatewayId VGateway
reaches 203.0.113.7 Protected tcp/80 --via Appliance
blocked 203.0.113.7 Protected tcp/22 "$GROUP"
blocked 198.51.100.7 Protected tcp/80 internet-gateway:INGRESS_RTB_TRAFFIC_REDIRECTION

public_site "A gateway endpoint serves its tables, with TCP only, and is not the internet"
add Storage VPCEndpoint "VpcId: !Ref V, ServiceName: com.amazonaws.eu-west-1.s3, RouteTableIds: [!Ref VBRoutes]"
reaches Private Storage tcp/443
blocked Private Storage udp/443 endpoint:VPCE_GATEWAY_PROTOCOL_RESTRICTION
blocked Private internet tcp/443 "$NO_ROUTE"
blocked Private 203.0.113.7 tcp/443 "$NO_ROUTE"
undecided Private 52.216.0.1 tcp/443 describe-prefix-lists
ask 1 Public Storage tcp/443
stdout_has "add this table to Storage"
blocked Storage Private tcp/443 endpoint:VPCE_INTRA_VPC_TRAFFIC
design "properties: [{from: Private, to: internet, expect: unreachable}]"
expect 0 check "${inputs[@]}"

public_site "A regional NAT gateway may name its zones by id"
add Nat NatGateway "VpcId: !Ref V, AvailabilityMode: regional, AvailabilityZoneAddresses: [{AvailabilityZoneId: euw1-az1}]"
route VB 0.0.0.0/0 NatGatewayId Nat
undecided Private internet tcp/80 "names of zones"

public_site "An ACL tests the address on the internet, coming in and going out"
acl VA V
entry VA in 100 allow 203.0.113.7/32
entry VA out 100 allow 203.0.113.7/32
reaches 203.0.113.7 Public tcp/80
reaches Public 203.0.113.7 tcp/80

public_site "A NAT gateway sends from any of its addresses"
add Second EIP "Address: 198.51.100.2"
nat "AllocationId: !GetAtt NatIp.AllocationId, SecondaryAllocationIds: [!GetAtt Second.AllocationId]"
group Listed V "$(all_from 198.51.100.2/32)"
host Picky VA Listed
add PickyIp EIP "InstanceId: !Ref Picky"
partly_reaches Private PickyIp tcp/80
reaches Private internet tcp/80
