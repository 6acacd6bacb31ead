#!/usr/bin/env bash
# Which of its subnets a service is in, and which groups an Auto Scaling group's instances have.
# shellcheck source=tests/network/aws/rules/stack.sh
source tests/network/aws/rules/stack.sh

database() {
    rule "$1"
    site Main 0
    subnet MainC Main 10.0.3.0/24 c
    host Client MainC MainOpen
    add Places RDS::DBSubnetGroup 'SubnetIds: [!Ref MainA, !Ref MainB]'
    add Db RDS::DBInstance "Engine: postgres, DBSubnetGroupName: !Ref Places, VPCSecurityGroups: [!Ref MainOpen], $2"
}
asked='from: Client, to: Db, packet: {dst_port: 5432}'

database 'A database that names its zone is only there.' 'AvailabilityZone: eu-west-1a'
acl MainB Main
holds "$asked, expect: reachable"
violated "$asked, expect: reachable, failures: 1"
acl MainA Main
blocked Client Db tcp/5432 "$ACL $ACL"

database 'One that does not may be in either subnet, and has no spare.' 'MultiAZ: false'
holds "$asked, expect: reachable"
violated "$asked, expect: reachable, failures: 1"
acl MainB Main
is_unknown "$asked, expect: reachable"
is_unknown "$asked, expect: possible"

database 'It may not be known whether there is a spare.' 'MultiAZ: !Ref Unset'
holds "$asked, expect: reachable"
is_unknown "$asked, expect: reachable, failures: 1"

database 'A Multi-AZ database moves between its subnets.' 'MultiAZ: true'
holds "$asked, expect: reachable, failures: 1"
acl MainB Main
violated "$asked, expect: reachable"

# pinned TYPE PROPERTIES: the service Kept is only in MainA, whatever its subnet group holds.
pinned() {
    database "$1 is in the zone that it names." 'MultiAZ: true'
    add Caches ElastiCache::SubnetGroup 'SubnetIds: [!Ref MainA, !Ref MainB]'
    add Stores Redshift::ClusterSubnetGroup 'SubnetIds: [!Ref MainA, !Ref MainB]'
    add Kept "$1" "$2"
    [ "$1" != RDS::DBCluster ] || add Member RDS::DBInstance 'DBClusterIdentifier: !Ref Kept, AvailabilityZone: eu-west-1a'
    acl MainB Main
    reaches Client Kept tcp/5432
    violated 'from: Client, to: Kept, expect: reachable, failures: 1'
}
cache='CacheSubnetGroupName: !Ref Caches'
pinned ElastiCache::CacheCluster "$cache, VpcSecurityGroupIds: [!Ref MainOpen], PreferredAvailabilityZone: eu-west-1a"
pinned ElastiCache::ReplicationGroup "$cache, SecurityGroupIds: [!Ref MainOpen], PreferredCacheClusterAZs: [eu-west-1a, eu-west-1a]"
pinned Redshift::Cluster 'ClusterSubnetGroupName: !Ref Stores, VpcSecurityGroupIds: [!Ref MainOpen], PubliclyAccessible: false, AvailabilityZone: eu-west-1a'
pinned RDS::DBCluster 'Engine: aurora-postgresql, DBSubnetGroupName: !Ref Places, VpcSecurityGroupIds: [!Ref MainOpen]'

scaled() {
    rule "$1"
    site Main 0
    host Client MainA MainOpen
    group Shut Main
    add Closed LaunchTemplate 'LaunchTemplateData: {SecurityGroupIds: [!Ref Shut]}'
    add Opened LaunchTemplate 'LaunchTemplateData: {SecurityGroupIds: [!Ref MainOpen]}'
    add Copy AutoScaling::LaunchConfiguration 'InstanceId: !Ref Client'
    add Fleet AutoScaling::AutoScalingGroup "VPCZoneIdentifier: [!Ref MainB], $2"
}
mixed() { echo "MixedInstancesPolicy: {LaunchTemplate: {LaunchTemplateSpecification: {LaunchTemplateId: !Ref Closed}, Overrides: [{InstanceType: m7g.large, $1}]}}"; }

scaled 'Overrides of the instance type change nothing.' "$(mixed '')"
holds 'from: Client, to: Fleet, expect: unreachable'
scaled 'An override may bring other groups.' "$(mixed 'LaunchTemplateSpecification: {LaunchTemplateId: !Ref Opened}')"
is_unknown 'from: Client, to: Fleet, expect: unreachable'
scaled 'So may the instance that a launch configuration copies.' 'LaunchConfigurationName: !Ref Copy'
is_unknown 'from: Client, to: Fleet, expect: unreachable'

database 'An option brings its own groups.' 'OptionGroupName: !Ref Options'
sed -i 's/VPCSecurityGroups: \[!Ref MainOpen\]/VPCSecurityGroups: [!Ref Shut]/' "$stack"
group Shut Main
add Options RDS::OptionGroup 'OptionConfigurations: [{OptionName: OEM, VpcSecurityGroupMemberships: [!Ref MainOpen]}]'
reaches Client Db tcp/1158

rule 'A function on a capacity provider is in a VPC that is not known.'
site Main 0
host Server MainA MainOpen
add Function Lambda::Function 'CapacityProviderConfig: {LambdaManagedInstancesCapacityProviderConfig: {CapacityProviderArn: x}}'
is_unknown 'from: Function, to: Server, expect: unreachable'

rule 'An interface has the addresses of its prefixes, besides its own.'
site Main 0
host Client MainA MainOpen
add Loose NetworkInterface 'SubnetId: !Ref MainB, GroupSet: [!Ref MainOpen], Ipv4Prefixes: [{Ipv4Prefix: 10.0.2.32/28}]'
holds 'from: Client, to: Loose, expect: reachable, packet: {ip_dst: 10.0.2.33}'
stdout_has 'Loose will be attached'
expect 0 matrix "$stack" --from Client --to Loose
expect 0 path "$stack" --from Client --to Loose
stdout_has 'an address in MainB'

echo 'What a dump says of Block Public Access and of a stopped instance leaves exposure open.'
cat >"$scratch/dump.yaml" <<'END'
Vpcs: [{VpcId: vpc-1, CidrBlock: 10.0.0.0/16, BlockPublicAccessStates: {InternetGatewayBlockMode: "off"}}]
Subnets: [{SubnetId: subnet-1, VpcId: vpc-1, CidrBlock: 10.0.1.0/24, MapPublicIpOnLaunch: true}]
InternetGateways: [{InternetGatewayId: igw-1, Attachments: [{VpcId: vpc-1, State: available}]}]
NetworkAcls: [{NetworkAclId: acl-1, VpcId: vpc-1, IsDefault: true, Associations: [{SubnetId: subnet-1}],
               Entries: [{RuleNumber: 1, Egress: false, Protocol: "-1", RuleAction: allow, CidrBlock: 0.0.0.0/0}]}]
SecurityGroups: [{GroupId: sg-1, VpcId: vpc-1, IpPermissionsEgress: [],
                  IpPermissions: [{IpProtocol: "-1", IpRanges: [{CidrIp: 0.0.0.0/0}]}]}]
RouteTables: [{RouteTableId: rtb-1, VpcId: vpc-1, Routes: [], Associations: [{Main: true}]}]
Reservations: [{Instances: [{InstanceId: i-1, State: {Name: running}, SubnetId: subnet-1, NetworkInterfaces: [
  {NetworkInterfaceId: eni-1, SubnetId: subnet-1, PrivateIpAddress: 10.0.1.5, Groups: [{GroupId: sg-1}],
   Association: {PublicIp: 34.0.0.1}, Attachment: {DeviceIndex: 0}}]}]}]
END
# exposed SED STATUS
exposed() {
    sed "$1" "$scratch/dump.yaml" >"$scratch/edited.yaml"
    expect "$2" path "$scratch/edited.yaml" --from internet --to i-1 --port 22 --forward-only
}
exposed '' 0
exposed 's/"off"/block-ingress/' 3
exposed 's/Association: {[^}]*}, //' 1
exposed 's/Association: {[^}]*}, //; s/running/stopped/' 3
