#!/usr/bin/env bash
source tests/support/test.sh

sides() {
    both=(--before "$1" --after "$2" --format json)
}
rows='[.results[] | "\(.change) \(.from) > \(.to)"] | join("; ")'

# The example, and the gates.
office=(--before examples/diff/before.yaml --after examples/diff/after.yaml)
expect 1 diff "${office[@]}"
stdout_has "opened: Packets from office:guests now reach office:servers."
stdout_has "opened: 1, closed: 1"
expect 1 diff "${office[@]}" --format json
json_is '.results[0].packets' '[{"ip_dst":["10.2.0.9"],"ip_protocol":["tcp"],"dst_port":["631"]}]'
json_is '[.results[] | [.causes[] | "\(.side):\(.source.line)"]]' '[["after:9"],["before:10","after:11"]]'
expect 0 diff "${office[@]}" --fail-on never
expect 0 diff "${office[@]}" --fail-on opened --to office:wan
expect 1 diff "${office[@]}" --fail-on closed --to office:wan
expect 0 diff "${office[@]}" --port 443
expect 2 diff "${office[@]}" --from office:gests
stderr_has "office:guests"
expect 2 diff examples/diff/before.yaml
stderr_has "only a Terraform plan holds both sides"
expect 2 diff --before examples/diff/before.yaml --after "$scratch/none.yaml"
expect 2 diff

# Other routes, or other names, for the same packets are no difference.
expect 0 diff --before examples/rollout/core/before.yaml --after examples/rollout/core/after.yaml
stdout_has "No connection is opened or closed."
sed 's/GameGroup/Players/; s/Rule100/NoSsh/' examples/rollout/acl/before.yaml >"$scratch/renamed.yaml"
expect 0 diff --before examples/rollout/acl/before.yaml --after "$scratch/renamed.yaml"
expect 0 diff --before examples/rollout/gateway/before.yaml --after examples/rollout/gateway/after.yaml
sed 's|10.0.0.0/24|10.0.7.0/24|' examples/rollout/acl/before.yaml >"$scratch/moved.yaml"
expect 0 diff --before examples/rollout/acl/before.yaml --after "$scratch/moved.yaml"

# A link that is taken away, and rules that only change places.
grep -v '"edge:old"' examples/rollout/core/before.yaml >"$scratch/cut.yaml"
sides examples/rollout/core/before.yaml "$scratch/cut.yaml"
expect 1 diff "${both[@]}" --from edge:lan
json_is "$rows" 'closed edge:lan > data:servers'
json_is '[.results[0].causes[].kind]' '["link"]'
sed '9{h;d};10G' examples/diff/after.yaml >"$scratch/swapped.yaml"
sides examples/diff/after.yaml "$scratch/swapped.yaml"
expect 1 diff "${both[@]}"
json_is '[.results[0].causes[] | "\(.side):\(.source.line)"]' '["before:9","after:9"]'

# A connection is closed when its reply is lost, too.
sed 's/CidrBlock: 0.0.0.0\/0, Egress/CidrBlock: 10.0.0.0\/8, Egress/' \
    examples/rollout/acl/before.yaml >"$scratch/mute.yaml"
sides examples/rollout/acl/before.yaml "$scratch/mute.yaml"
expect 1 diff "${both[@]}" --from internet
json_is '.results[].headline' 'Packets from internet still reach Game, but their replies no longer come back.'

# A plan holds both sides, also when it comes through a pipe.
expect 0 diff examples/rollout/acl/plan.json
sed '/"after":/s/"to_port": 22/"to_port": 23/' examples/rollout/acl/plan.json >"$scratch/plan.json"
expect 1 diff - --from internet --format json <"$scratch/plan.json"
json_is "$rows" 'closed internet > aws_instance.game'
json_is '.results[0].packets[0].dst_port' '["23"]'

# What is unknown on both sides counts only if the change touches it.
open_range() {
    sed "s|CidrIp: 0.0.0.0/0|CidrIp: !Ref $1|; 1a Parameters: {$1: {Type: String}}" "$2"
}
open_range Players examples/rollout/acl/before.yaml >"$scratch/players.yaml"
sed 's/Routing/Steering/' "$scratch/players.yaml" >"$scratch/same.yaml"
open_range Admins examples/rollout/acl/before.yaml >"$scratch/admins.yaml"
expect 0 diff --before "$scratch/players.yaml" --after "$scratch/same.yaml"
expect 3 diff --before "$scratch/players.yaml" --after "$scratch/admins.yaml"
stdout_has "Admins"

# Groups whose members are in another stack.
group() {
    cat <<END
Resources:
  Db:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: db
      VpcId: vpc-0123456789abcdef0
      SecurityGroupIngress: [$1]
END
}
peer='{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, SourceSecurityGroupId: sg-0123456789abcdef0}'
group "$peer" >"$scratch/private.yaml"
group '{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: 198.51.100.0/24}' >"$scratch/public.yaml"
sides "$scratch/private.yaml" "$scratch/public.yaml"
expect 1 diff "${both[@]}"
json_is "$rows" \
    'opened internet > a member of Db; closed anything in sg-0123456789abcdef0 > a member of Db'
json_is '[.results[].causes[].component]' '["Db","Db"]'
group "$peer, $peer" >"$scratch/twice.yaml"
expect 0 diff --before "$scratch/private.yaml" --after "$scratch/twice.yaml"

expect 3 diff "${office[@]}" --memory 1K

# game RANGE RESOURCE...: the game servers admit the range, and the template has more resources.
game() {
    sed "s|CidrIp: 0.0.0.0/0|CidrIp: $1|; 1a Parameters: {P: {Type: String}}" examples/rollout/acl/before.yaml
    printf '  %s\n' "${@:2}"
}
compare() {
    expect "$1" diff --before "$2" --after "$3" --format json
}
ec2() {
    echo "$1: {Type: AWS::EC2::$2, Properties: {$3}}"
}
route() {
    ec2 Away Route "RouteTableId: !Ref Routes, DestinationCidrBlock: 192.168.0.0/16, $1"
}

# One unknown is not another, though the same parameter is missing.
compare 3 <(game "!Sub '\${P}/32'") <(game "!Sub '\${P}/8'")
compare 0 <(game '!Join [/, [!Ref P, 24]]') <(game '{"Fn::Join": ["/", [{Ref: P}, "24"]]}')
compare 0 <(game "!Ref P") <(game "!Ref P" | sed s/GameGroup/Players/)

# What lies past a gateway counts, although no host stands there.
vpn=("$(ec2 Site VPNGateway 'Type: ipsec.1')" "$(route 'GatewayId: !Ref Site')"
    "$(ec2 Joined VPCGatewayAttachment 'VpcId: !Ref Vpc, VpnGatewayId: !Ref Site')")
compare 1 <(game 192.168.1.0/24 "${vpn[@]}") <(game 192.168.0.0/16 "${vpn[@]}")
json_is "$rows" 'opened Site > Game'
peering=("$(ec2 Peer VPCPeeringConnection 'VpcId: !Ref Vpc, PeerVpcId: vpc-0123456789abcdef0')"
    "$(route 'VpcPeeringConnectionId: !Ref Peer')")
compare 3 <(game 192.168.0.0/24 "${peering[@]}") <(game 192.168.0.0/23 "${peering[@]}")
json_is '[.results[] | [.change, .from, .packets[0].ip_src]]' '[["opened","Peer",["192.168.1.0/24"]]]'
hub='TransitGatewayId: tgw-0123456789abcdef0'
spoke=("$(ec2 Spoke TransitGatewayAttachment "VpcId: !Ref Vpc, SubnetIds: [!Ref Public], $hub")"
    "$(route "$hub")")
compare 3 <(game 192.168.0.0/24 "${spoke[@]}") <(game 192.168.0.0/23 "${spoke[@]}")
json_is '[.results[] | select(.change == "opened") | .from]' '["Spoke"]'

# So do the neighbours in a VPC that is declared elsewhere, and a service's other copies.
lodger() {
    group "{IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: $1}"
    echo "  $(ec2 Host Instance "SubnetId: subnet-0123456789abcdef0, SecurityGroupIds: [!Ref Db], Tags: [$2]")"
}
compare 1 <(lodger 10.1.0.0/16 "") <(lodger 10.0.0.0/8 "")
json_is ".results |= map(select(.verdict != \"unknown\")) | $rows" 'opened private addresses > a member of Db'
compare 0 <(lodger 0.0.0.0/0 "") <(lodger 0.0.0.0/0 "{Key: team, Value: data}")
fleet=("$(ec2 Own SecurityGroup 'GroupDescription: own, VpcId: !Ref Vpc')"
    "Image: {Type: AWS::AutoScaling::LaunchConfiguration, Properties: {SecurityGroups: [!Ref Own]}}"
    "Fleet: {Type: AWS::AutoScaling::AutoScalingGroup, Properties: {LaunchConfigurationName: !Ref Image,
       VPCZoneIdentifier: [!Ref Public]}}")
compare 1 <(game 8.0.0.0/8 "${fleet[@]}") <(game 8.0.0.0/8 "${fleet[@]}" \
    "$(ec2 Gossip SecurityGroupIngress 'GroupId: !Ref Own, SourceSecurityGroupId: !Ref Own, IpProtocol: udp, FromPort: 1, ToPort: 9')")
json_is "$rows" 'opened anything in Own > a member of Own'

# The same packets as before, but no longer only through the load balancer.
elb=AWS::ElasticLoadBalancingV2
front=("$(ec2 Doors SecurityGroup "GroupDescription: doors, VpcId: !Ref Vpc, SecurityGroupIngress:
       [{IpProtocol: tcp, FromPort: 80, ToPort: 80, CidrIp: 0.0.0.0/0}]")"
    "Front: {Type: $elb::LoadBalancer, Properties: {Subnets: [!Ref Public], SecurityGroups: [!Ref Doors]}}"
    "Targets: {Type: $elb::TargetGroup, Properties: {Port: 80, Protocol: HTTP, Targets: [{Id: !Ref Game}]}}"
    "Http: {Type: $elb::Listener, Properties: {LoadBalancerArn: !Ref Front, Port: 80, Protocol: HTTP,
       DefaultActions: [{Type: forward, TargetGroupArn: !Ref Targets}]}}")
web() {
    game "$1" "${front[@]}" | sed 's/FromPort: 0, ToPort: 65535/FromPort: 80, ToPort: 80/'
}
compare 1 <(web 10.0.0.0/16) <(web 0.0.0.0/0)
json_is '[.results[] | select(.from == "internet") | .headline]' \
    '["Packets from internet now reach Game without a load balancer."]'

# What is not modelled may lead to the group that changes.
lost=("$(route 'NetworkInterfaceId: eni-0123456789abcdef0' | sed s,192.168.0.0/16,10.0.1.0/24,)"
    "$(ec2 Back Subnet 'VpcId: !Ref Vpc, CidrBlock: 10.0.1.0/24')"
    "$(ec2 Db Instance 'SubnetId: !Ref Back, SecurityGroupIds: [!Ref GameGroup]')")
expect 3 diff --before <(game 8.0.0.0/8 "${lost[@]}") --after <(game 10.0.0.0/8 "${lost[@]}") --from Game --to Db

# And so may it lead to the ACL that changes.
strict=("${lost[@]}" "$(ec2 Wall NetworkAcl 'VpcId: !Ref Vpc')"
    "$(ec2 WallOut NetworkAclEntry 'NetworkAclId: !Ref Wall, RuleNumber: 1, RuleAction: allow,
        Protocol: -1, CidrBlock: 0.0.0.0/0, Egress: true')")
walled=$(ec2 Walled SubnetNetworkAclAssociation 'SubnetId: !Ref Back, NetworkAclId: !Ref Wall')
expect 3 diff --before <(game 10.0.0.0/8 "${strict[@]}") \
    --after <(game 10.0.0.0/8 "${strict[@]}" "$walled") --from Game --to Db

# A condition that says something else, an unknown that decides the other way round, and another part of the
# subnet for an address that is not assigned yet.
either() {
    echo "Conditions: {On: !Equals [!Ref P, $1]}"
    game 0.0.0.0/0 | sed "s/  Routing:/&\n    Condition: On/"
}
compare 3 <(either prod) <(either test)
compare 0 <(either prod) <(either prod | sed s/AllowOut/Exit/)
shunted() {
    game 0.0.0.0/0 "$(ec2 Entry NetworkAclEntry "NetworkAclId: !Ref Acl, RuleNumber: 50, RuleAction: $1,
        Protocol: -1, CidrBlock: !Ref P")" | sed "/^  AllowIn:/,+2s/allow/$2/"
}
expect 3 diff --before <(shunted allow deny) --after <(shunted deny allow) --from internet --port 80
switched() {
    either prod | sed "/Condition: On/d; s/SubnetId: !Ref Public, RouteTableId: !Ref Routes/SubnetId: !Ref Public, RouteTableId: !If [On, !Ref Routes, !Ref Spare]/
        s/RouteTableId: !Ref Routes, Dest/RouteTableId: !Ref $1, Dest/"
    echo "  $(ec2 Spare RouteTable 'VpcId: !Ref Vpc')"
}
compare 3 <(switched Routes) <(switched Spare)
neighbour=$(ec2 Db Instance 'SubnetId: !Ref Public')
expect 3 diff --before <(game 10.0.0.0/25 "$neighbour") --after <(game 10.0.0.128/25 "$neighbour") \
    --from Db --to Game

# A host that gains an address is still judged by those that it keeps.
pair=("$(ec2 Two NetworkInterface 'SubnetId: !Ref Public, PrivateIpAddresses: [{PrivateIpAddress: 10.0.0.5,
    Primary: true}, {PrivateIpAddress: 10.0.0.6, Primary: false}, {PrivateIpAddress: 10.0.0.7, Primary: false}]')")
expect 1 diff --before <(game 10.0.0.5/32 "${pair[@]}") \
    --after <(game 10.0.0.4/30 "${pair[@]/10.0.0.7/10.0.0.9}") --from Two --format json
json_is '[.results[] | [.change, .packets[0].ip_src]]' '[["opened",["10.0.0.6"]]]'

# What a changed host sends counts too, and so does a reply that loses its route.
compare 1 <(game 8.0.0.0/8) <(game 8.0.0.0/8 "$(ec2 Mute SecurityGroupEgress \
    'GroupId: !Ref GameGroup, IpProtocol: udp, FromPort: 53, ToPort: 53, CidrIp: 0.0.0.0/0')")
json_is "$rows" 'closed Game > internet'
expect 1 diff --before <(game 8.0.0.0/8) --after <(game 8.0.0.0/8 | sed '/^  DefaultRoute:/,+3d') \
    --from internet
stdout_has 'their replies no longer come back'

# A group with no rule for it lets everything out, until it gets one.
compare 1 <(group "") <(group "" && echo "      SecurityGroupEgress:
    [{IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 0.0.0.0/0}]" | tr -d '\n' && echo)
json_is "$rows" 'closed a member of Db > internet; closed a member of Db > private addresses'

# In a design that tracks connections, replies count.
firewall() {
    cat <<END
networks: [{id: fw, interfaces: [lan, wan], policies: [
  {from: lan, steps: [{actions: [{snat: 198.51.100.1}, {forward: wan}]}]},
  {from: wan, steps: [{match: {ip_protocol: $1}, actions: [{forward: lan}]}]}]}]
END
}
expect 1 diff --before <(firewall tcp) --after <(firewall udp) --from fw:lan
stdout_has 'their replies no longer come back'
