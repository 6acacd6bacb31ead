#!/usr/bin/env bash
source tests/support/test.sh

# roll STATUS BEFORE AFTER [PROPERTIES]
roll() {
    expect "$1" rollout --before "$2" --after "$3" "${@:4}" --format json
}

core=examples/rollout/core
expect 1 rollout --before $core/before.yaml --after $core/after.yaml $core/properties.yaml
stdout_has "wave 2   update edge"
stdout_has "a packet and its reply see one state"
for properties in $core/properties.yaml ""; do
    roll 1 $core/before.yaml $core/after.yaml ${properties:+"$properties"}
    json_is '.results[0] | [.verdict, .order]' '["violated",[["new-core"],["edge"],["old-core"]]]'
    json_is '.results[0].unsafe_state | length' 1
done
roll 0 $core/after.yaml $core/after.yaml $core/properties.yaml
json_is '.results[0] | [.unsafe_state, .order]' '[null,[]]'

# An end that is broken is said first, and so is a start.
grep -v '"edge:new"' $core/after.yaml >"$scratch/cut.yaml"
roll 1 $core/before.yaml "$scratch/cut.yaml" $core/properties.yaml
json_is '.results[0] | [.broken, .property, .order]' '["end","servers-stay-up",null]'
roll 1 "$scratch/cut.yaml" $core/after.yaml $core/properties.yaml
json_is '.results[0] | [.broken, .unsafe_state, .order]' '["start",[],null]'

# Networks and links that come and go.
grep -v new-core $core/before.yaml >"$scratch/old.yaml"
grep -v old-core $core/after.yaml >"$scratch/new.yaml"
roll 1 "$scratch/old.yaml" "$scratch/new.yaml" $core/properties.yaml
json_is '.results[0].order | map(length)' '[3,1,3]'

# Two ends of a link that change their VLAN together have no order.
tagged() {
    cat <<END
networks:
  - {id: a, interfaces: [lan, up], policies: [{steps: [{actions: [{vlan: $1}, {forward: up}]}]}]}
  - {id: b, interfaces: [lan, up], policies: [{steps: [{match: {vlan: $1}, actions: [{forward: lan}]}]}]}
links: [{endpoints: ["a:up", "b:up"]}]
properties: [{from: "a:lan", to: "b:lan", expect: reachable}]
END
}
roll 1 <(tagged 5) <(tagged 6)
json_is '.results[0] | [.order, .conflict]' '[null,["a","b"]]'

# CloudFormation: both ends pass, the way between does not, and the advice mends it.
mended() {
    local case=examples/rollout/$1
    expect 0 check "$case/before.yaml" "$case/properties.yaml"
    expect 0 check "$case/after.yaml" "$case/properties.yaml"
    roll 1 "$case/before.yaml" "$case/after.yaml"
    roll 1 "$case/before.yaml" "$case/after.yaml" "$case/properties.yaml"
    json_is '.results[0].unsafe_state | join(" ")' "$2"
    json_is '.results[0].advice | map("\(.resource) \(.line)") | join("; ")' "$3 $4"
    sed "/^  $3:/a\\    $4" "$case/after.yaml" >"$scratch/mended.yaml"
    roll 0 "$case/before.yaml" "$scratch/mended.yaml" "$case/properties.yaml"
    roll 0 "$case/before.yaml" "$scratch/mended.yaml"
}
mended gateway "PublicB AddressB NatB PrivateDefault" PrivateDefault "DependsOn: PublicBRouting"
mended acl Rule100 Rule100 "DependsOn: Rule90"

# CloudFormation replaces by creating first, so a renumbered rule leaves no gap.
acl=examples/rollout/acl
sed 's/RuleNumber: 100/RuleNumber: 90/' $acl/before.yaml >"$scratch/renumbered.yaml"
roll 0 $acl/before.yaml "$scratch/renumbered.yaml" $acl/properties.yaml
json_is '.results[0].order' '[["Rule100"],["Rule100 (old)"]]'
# A replaced group is swapped on its instance in between.
sed 's/Game servers/Servers/' $acl/before.yaml >"$scratch/regrouped.yaml"
roll 0 $acl/before.yaml "$scratch/regrouped.yaml" $acl/properties.yaml
json_is '.results[0].order' '[["GameGroup"],["Game"],["GameGroup (old)"]]'
# A replaced subnet takes its instance along, which can start before the subnet has its ACL.
sed 's|10.0.0.0/24|10.0.7.0/24|' $acl/before.yaml >"$scratch/moved.yaml"
roll 1 $acl/before.yaml "$scratch/moved.yaml" $acl/properties.yaml
json_is '[.results[0].advice[] | select(.text | startswith("to Game")).line] | sort' \
    '["DependsOn: AclUse","DependsOn: Routing"]'
# The old instance counts for as long as it is there.
sed 's/ami-0123456789abcdef0/ami-1/; s/From: 22, To: 22/From: 23, To: 23/
     s/SecurityGroupIds: .*/SecurityGroupIds: []/' $acl/before.yaml >"$scratch/closed.yaml"
head -n 2 $acl/properties.yaml >"$scratch/no-ssh.yaml"
roll 1 $acl/before.yaml "$scratch/closed.yaml" "$scratch/no-ssh.yaml"
json_is '.results[0] | [.receiver, .order, .conflict]' '["Game (old)",null,["Game (old)","Rule100"]]'

# Terraform deletes first, unless told otherwise.
expect 1 rollout $acl/plan.json --format json
json_is '.results[0].order' '[["aws_network_acl_rule.no_ssh"],["aws_network_acl_rule.no_ssh (old)"]]'
json_is '.results[0].advice[].line' 'lifecycle { create_before_destroy = true }'
sed 's/"delete", "create"/"create", "delete"/' $acl/plan.json >"$scratch/plan.json"
expect 0 rollout "$scratch/plan.json"
# Two rules with one number cannot both be there.
sed 's/"rule_number": 90/"rule_number": 100/' $acl/plan.json >"$scratch/plan.json"
expect 1 rollout "$scratch/plan.json" --format json
json_is '.results[0].order' null
# An update waits for a creation only if it is told to.
jq '.resource_changes[0] |= [(.change |= (.actions = ["update"] | .after_unknown = {} |
                                          .after = .before + {from_port: 23, to_port: 23})),
                             (.name = "early" | .address = "aws_network_acl_rule.early" |
                              .change |= (.actions = ["create"] | .before = null))] |
    .resource_changes |= flatten' $acl/plan.json >"$scratch/plan.json"
expect 3 rollout "$scratch/plan.json" --format json
stdout_has "it is not known what aws_network_acl_rule.no_ssh waits for"
jq '.configuration.root_module.resources = [.resource_changes[] | {address, mode, type, name}]' \
    "$scratch/plan.json" >"$scratch/configured.json"
expect 1 rollout "$scratch/configured.json" --format json
json_is '.results[0].advice[].line' 'depends_on = [aws_network_acl_rule.early]'

# A site and a cloud: the new range must be announced before the site uses it.
site() {
    cat <<END
networks: [{id: site, interfaces: [lan, tunnel], policies: [
  {from: lan, steps: [{actions: [{snat: $1}, {forward: tunnel}]}]},
  {from: tunnel, steps: [{actions: [{forward: lan}]}]}]}]
links: [{id: vpn, endpoints: ["site:tunnel", Gateway], announces: [$2]}]
properties: [{from: "site:lan", to: NameServer, expect: reachable,
              packet: {ip_src: 192.168.0.0/24, ip_protocol: udp, dst_port: 53}}]
END
}
roll 1 <(site 10.57.0.1 10.57.0.0/24) <(site 10.57.1.1 10.57.0.0/23) examples/designs/hybrid/cloud.yaml
json_is '.results[0].order' '[["vpn"],["site"]]'

# What the inputs leave open stays open.
sed 's|CidrIp: 0.0.0.0/0|CidrIp: !Ref Players|; 1a Parameters: {Players: {Type: String}}' \
    $acl/before.yaml >"$scratch/open-before.yaml"
sed 's|CidrIp: 0.0.0.0/0|CidrIp: !Ref Players|; 1a Parameters: {Players: {Type: String}}' \
    $acl/after.yaml >"$scratch/open-after.yaml"
roll 3 "$scratch/open-before.yaml" "$scratch/open-after.yaml" "$scratch/no-ssh.yaml"
stdout_has Players
roll 1 "$scratch/open-before.yaml" "$scratch/open-after.yaml" "$scratch/no-ssh.yaml" \
    --parameter Players=0.0.0.0/0

roll 2 $core/before.yaml $core/after.yaml $acl/properties.yaml
stderr_has "properties.yaml:2"
roll 3 $core/before.yaml $core/after.yaml --memory 1K

# With no properties, too: the players may or may not be let in, but are surely cut off on the way.
rule='GroupId: !Ref Other, IpProtocol: tcp, FromPort: 0, ToPort: 65535, CidrIp: !Ref Players'
sed 's/SecurityGroupIds: .*/SecurityGroupIds: [!Ref Other]/' "$scratch/open-before.yaml" - \
    >"$scratch/open-moved.yaml" <<END
  Other: {Type: AWS::EC2::SecurityGroup, Properties: {GroupDescription: other, VpcId: !Ref Vpc}}
  Door: {Type: AWS::EC2::SecurityGroupIngress, Properties: {$rule}}
END
roll 3 "$scratch/open-before.yaml" "$scratch/open-moved.yaml"
stdout_has Players
sed -i '/^  Game:/a\    DependsOn: Door' "$scratch/open-moved.yaml"
roll 0 "$scratch/open-before.yaml" "$scratch/open-moved.yaml"

# A group whose members are in another stack loses its rule before it can get it back.
groups() {
    cat <<END
Resources:
  Db:
    Type: AWS::EC2::SecurityGroup
    Properties: {GroupDescription: db, VpcId: vpc-0123456789abcdef0, SecurityGroupIngress: [$1]}
  $2
END
}
rule='IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: 10.0.0.0/8'
roll 1 <(groups "{$rule}" "") \
    <(groups "" "Apart: {Type: AWS::EC2::SecurityGroupIngress, Properties: {GroupId: !Ref Db, $rule}}")
json_is '.results[0] | [.to, .order]' '["a member of Db",null]'

# Only replies are lost on the way: the way out for them is renumbered, in two resources.
sed '/^  AllowOut:/,+3s/Protocol: -1/Protocol: 17, PortRange: {From: 1, To: 1}/
     s/SecurityGroupIngress:/SecurityGroupEgress: [{IpProtocol: udp, FromPort: 1, ToPort: 1, CidrIp: 0.0.0.0\/0}]\n      &/' \
    $acl/before.yaml - >"$scratch/back.yaml" <<END
  Back: {Type: AWS::EC2::NetworkAclEntry, Properties: {NetworkAclId: !Ref Acl, RuleNumber: 300,
         RuleAction: allow, Protocol: -1, CidrBlock: 0.0.0.0/0, Egress: true}}
END
roll 1 $acl/before.yaml "$scratch/back.yaml"
json_is '.results[0] | [.violation, .unsafe_state]' \
    '["Packets from internet to Game get no reply, unlike before and after.",["AllowOut"]]'

# plan FILTER: the example plan, edited. `change(ADDRESS; ACTIONS; EDIT)` makes a resource's change.
plan() {
    jq 'def change($address; $actions; edit): .prior_state.values.root_module.resources[] |
            select(.address == $address) | {address, mode, type, name, change:
            {actions: $actions, before: .values, after: (if $actions == ["delete"] then null else .values | edit end),
             after_unknown: (if $actions | length == 2 then {id: true} else {} end)}};
        def wait($address; $on): (.prior_state.values.root_module.resources[] |
            select(.address == $address)).depends_on = [$on];
        '"$1" $acl/plan.json >"$scratch/plan.json"
}
# A host that is replaced is gone for a while.
plan '.resource_changes = [change("aws_instance.game"; ["delete", "create"]; del(.id))]'
expect 1 rollout "$scratch/plan.json" --format json
json_is '.results[0].violation' 'aws_instance.game does not exist.'
# What a resource depends on is updated after it is deleted, and inherits create_before_destroy.
depends='wait("aws_network_acl_rule.no_ssh"; "aws_network_acl_rule.allow_in")'
plan "$depends"' | .resource_changes = [change("aws_network_acl_rule.no_ssh"; ["delete"]; .),
    change("aws_network_acl_rule.allow_in"; ["update"]; .cidr_block = "10.0.0.0/8")]'
expect 1 rollout "$scratch/plan.json" --format json
json_is '.results[0] | [.unsafe_state, .order]' '[["aws_network_acl_rule.no_ssh"],null]'
plan "$depends"' | .resource_changes[0].change.actions = ["create", "delete"] | .resource_changes +=
    [change("aws_network_acl_rule.allow_in"; ["delete", "create"]; del(.id) | .rule_number = 210)]'
expect 0 rollout "$scratch/plan.json"

# The name `internet` moves with the route to it, and neither can go first.
uplink() {
    cat <<END
internet: "edge:$1"
networks: [{id: edge, interfaces: [lan, a, b], policies: [{steps: [{actions: [{forward: $1}]}]}]}]
properties: [{from: "edge:lan", to: internet, packet: {ip_dst: 8.8.8.8}, expect: possible, reply: false}]
END
}
roll 1 <(uplink a) <(uplink b)
json_is '.results[0] | [.order, .conflict]' '[null,["edge","internet"]]'
