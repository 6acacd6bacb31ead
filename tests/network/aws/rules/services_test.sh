#!/usr/bin/env bash
# shellcheck source=tests/network/aws/rules/stack.sh
source tests/network/aws/rules/stack.sh

public_site "A function in no VPC sends over the internet"
add Function Lambda::Function
reaches Function Public tcp/80
reaches Function internet tcp/443
blocked Function Private tcp/80 route-table:UNASSOCIATED_COMPONENT
undecided internet Function tcp/443 "up to IAM"
add Inner Lambda::Function "VpcConfig: {SubnetIds: [!Ref VB], SecurityGroupIds: [!Ref VOpen]}"
holds "from: internet, to: {type: lambda}, expect: unreachable"

public_site "A function's source ports start at 1024"
add Function Lambda::Function "VpcConfig: {SubnetIds: [!Ref VA], SecurityGroupIds: [!Ref VOpen]}"
acl VB V
entry VB in 100 allow 0.0.0.0/0
entry VB out 100 allow 0.0.0.0/0 "Protocol: 6, PortRange: {From: 32768, To: 65535}"
reaches Public Private tcp/80
partly_reaches Function Private tcp/80

public_site "A search domain in no VPC is on the internet"
add Search OpenSearchService::Domain
reaches internet Search tcp/443
reaches Public Search tcp/443
blocked internet Search tcp/22 endpoint:NO_PATH
blocked Private Search tcp/443 "$NO_ROUTE"
violated "from: internet, to: {type: database}, expect: unreachable"

public_site "An EKS cluster has a public endpoint, unless it says otherwise"
cluster() { add "$1" EKS::Cluster "ResourcesVpcConfig: {SubnetIds: [!Ref VA, !Ref VB], $2}"; }
cluster Open ""
cluster Narrow "PublicAccessCidrs: [203.0.113.0/24]"
cluster Shut "EndpointPublicAccess: false"
reaches internet Open tcp/443
violated "from: internet, to: Open, expect: unreachable"
reaches 203.0.113.7 Narrow tcp/443
ask 1 198.51.100.7 Narrow tcp/443
ask 1 internet Shut tcp/443

public_site "A task has a public address only if it asks for one"
subnet Mapped V 10.0.3.0/24 a "MapPublicIpOnLaunch: true"
route Mapped 0.0.0.0/0 GatewayId VGateway
for choice in ENABLED DISABLED; do
    add $choice ECS::Service "NetworkConfiguration: {AwsvpcConfiguration: {Subnets: [!Ref Mapped], SecurityGroups: [!Ref VOpen], AssignPublicIp: $choice}}"
done
reaches internet ENABLED tcp/80
ask 1 internet DISABLED tcp/80

public_site "An instance may ask for a public address or decline it, and with two interfaces has none"
subnet Mapped V 10.0.3.0/24 a "MapPublicIpOnLaunch: true"
route Mapped 0.0.0.0/0 GatewayId VGateway
card() { echo "{DeviceIndex: $1, SubnetId: !Ref $2, GroupSet: [!Ref VOpen], ${3:-}}"; }
add Asking Instance "NetworkInterfaces: [$(card 0 VA 'AssociatePublicIpAddress: true')]"
add Declining Instance "NetworkInterfaces: [$(card 0 Mapped 'AssociatePublicIpAddress: false')]"
add Double Instance "NetworkInterfaces: [$(card 0 Mapped), $(card 1 VA)]"
reaches internet Asking tcp/80
ask 1 internet Declining tcp/80
ask 1 internet Double tcp/80

public_site "Each interface of an instance has its own groups"
group Closed V
add Card NetworkInterface "SubnetId: !Ref VA, GroupSet: [!Ref Closed], PrivateIpAddress: 10.0.1.20"
add Plug NetworkInterfaceAttachment "InstanceId: !Ref Private, NetworkInterfaceId: !Ref Card, DeviceIndex: 1"
partly_reaches Public Private tcp/80
blocked Public 10.0.1.20 tcp/80 "$GROUP"

public_site "A database cluster is as public as its instances"
add Subnets RDS::DBSubnetGroup "SubnetIds: [!Ref VA]"
for choice in true false; do
    add Cluster$choice RDS::DBCluster "DBSubnetGroupName: !Ref Subnets, VpcSecurityGroupIds: [!Ref VOpen]"
    add Writer$choice RDS::DBInstance "DBClusterIdentifier: !Ref Cluster$choice, PubliclyAccessible: $choice"
done
reaches internet Clustertrue tcp/3306
ask 1 internet Clusterfalse tcp/3306

rule "A database in the default VPC is public by default"
add Open SecurityGroup "GroupDescription: x, SecurityGroupIngress: [$(all_from 0.0.0.0/0)]"
add Store RDS::DBInstance "VPCSecurityGroups: [!Ref Open]"
undecided internet Store tcp/3306 "default VPC"

public_site "An interface endpoint without a group has the default one"
add Queue VPCEndpoint "VpcId: !Ref V, VpcEndpointType: Interface, ServiceName: x, SubnetIds: [!Ref VB]"
add Member Instance "SubnetId: !Ref VA"
reaches Member Queue tcp/443
blocked Private Queue tcp/443 "$GROUP"

public_site "Other kinds of endpoint are not modelled"
add Lattice VPCEndpoint "VpcId: !Ref V, VpcEndpointType: ServiceNetwork, SubnetIds: [!Ref VB], SecurityGroupIds: [!Ref VOpen]"
undecided Private Lattice tcp/443 "not modelled"

public_site "The sender's groups and ACL must admit a gateway endpoint's service"
add Storage VPCEndpoint "VpcId: !Ref V, ServiceName: com.amazonaws.eu-west-1.s3, RouteTableIds: [!Ref VBRoutes]"
group Inward V "" "SecurityGroupEgress: [$(all_from 10.0.0.0/8)]"
host Confined VB Inward
blocked Confined Storage tcp/443 "$GROUP"
acl VB V
entry VB out 100 allow 0.0.0.0/0
entry VB in 100 allow 10.0.0.0/8
blocked Private Storage tcp/443 "$ACL"

# tasks TEXT SCRIPT MODE MAPPING INGRESS: Service runs on Fleet, behind a balancer.
tasks() {
    public_site "$1"
    add Cluster ECS::Cluster
    group Hosts V "$5"
    add Template LaunchTemplate "LaunchTemplateData: {SecurityGroupIds: [!Ref Hosts], UserData: {'Fn::Base64': !Sub '$2'}}"
    add Fleet AutoScaling::AutoScalingGroup "VPCZoneIdentifier: [!Ref VA], LaunchTemplate: {LaunchTemplateId: !Ref Template}"
    add Task ECS::TaskDefinition "NetworkMode: $3, ContainerDefinitions: [{Name: app, PortMappings: [{ContainerPort: 3000, $4}]}]"
    add Service ECS::Service "Cluster: !Ref Cluster, TaskDefinition: !Ref Task,
        LoadBalancers: [{ContainerName: app, ContainerPort: 3000, TargetGroupArn: !Ref Targets}]"
    add Balancer $V2::LoadBalancer "Subnets: [!Ref VA], SecurityGroups: [!Ref VOpen]"
    add Targets $V2::TargetGroup "VpcId: !Ref V, Protocol: HTTP, Port: 1"
    add Listener $V2::Listener "LoadBalancerArn: !Ref Balancer, Protocol: HTTP, Port: 80, DefaultActions: [{Type: forward, TargetGroupArn: !Ref Targets}]"
}
# shellcheck disable=SC2016
JOIN='echo ECS_CLUSTER=${Cluster} >> /etc/ecs/ecs.config'
ports() { echo "{IpProtocol: tcp, FromPort: $1, ToPort: $2, CidrIp: 10.0.0.0/16}"; }

tasks "Tasks without interfaces use those of their cluster's instances, at a port that Docker picks" "$JOIN" bridge "" "$(ports 32768 65535)"
reaches internet Service tcp/80
reaches Service Private tcp/80
ask 1 internet Private tcp/80
tasks "The container's port is not the host's" "$JOIN" bridge "HostPort: 0" "$(ports 3000 3000)"
blocked internet Service tcp/80 "$GROUP" --via Balancer
tasks "Unless they share the host's network" "$JOIN" host "" "$(ports 3000 3000)"
reaches internet Service tcp/80
tasks "A task may fix the host's port" "$JOIN" bridge "HostPort: 8080" "$(ports 8080 8080)"
reaches internet Fleet tcp/80
tasks "Where no script shows the cluster, its instances are not known" "echo ECS_CLUSTER=x" host "" "$(ports 3000 3000)"
undecided internet Service tcp/80 "ask about the instances"
undecided internet Fleet tcp/80 "ask about the instances"
