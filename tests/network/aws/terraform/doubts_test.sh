#!/usr/bin/env bash
# What a plan or a state does not show is unknown, and only where it matters.
# shellcheck source=tests/support/test.sh
source tests/support/test.sh
data=$PWD/tests/network/aws/terraform/data

# An interface that nothing attaches may have a dynamic `attachment`, to any instance.
closed=(--from internet --to aws_instance.closed --port 22)
expect 3 path "$data/dynamic/plan.json" "${closed[@]}"
stdout_has "of aws_network_interface.spare is not known"
jq 'del(.resource_changes[] | select(.type == "aws_network_interface"))' "$data/dynamic/plan.json" \
    >"$scratch/plan.json"

# Each line: an instance, a port, and the status from the plan alone and with its folder.
while read -r instance port alone with_folder _; do
    question=(--from 198.51.100.7 --to "aws_instance.$instance" --port "$port")
    expect "$alone" path "$scratch/plan.json" "${question[@]}"
    [ "$alone" != 3 ] || [ "$with_folder" = 3 ] || stdout_has "give the folder"
    expect "$with_folder" path "$data/dynamic" "${question[@]}"
    stdout_has "assumes: the .tf files are those that the plan was made from"
done <<'END'
closed   22  1 1 a group without blocks has no rules
mixed    80  0 0 its static rule counts
mixed    22  3 0 a dynamic rule beside it
listed   22  3 0 dynamic entries of a prefix list
listed   443 1 1 which matter on one port only
listed   80  3 3 a rule that an exclusive list lacks
routed   80  3 0 a dynamic route
filtered 80  3 0 dynamic rules of the default ACL
END
expect 1 path "$scratch/plan.json" "${closed[@]}"
stdout_has "assumes: provisioners change no networking"

# An access scope is a property.
expect 3 check "$data/dynamic/plan.json"
expect 1 check "$data/dynamic"
stdout_has "Offending pairs: 1."
stdout_has "aws_internet_gateway.main → aws_instance.mixed"

# In a VPC that exists, a list of new groups may also hold the id of an old one.
web=(--from internet --to 'aws_instance.web[0]')
expect 0 path "$data/change/plan.json" "${web[@]}" --port 443
expect 3 path "$data/change/plan.json" "${web[@]}" --port 22

# The holes of two plans need not stand for the same.
cp examples/terraform/plan.json "$scratch/later.json"
expect 0 diff --before examples/terraform/plan.json --after "$scratch/later.json"
sed -i 's/"timestamp":"/&-/' "$scratch/later.json"
expect 3 diff --before examples/terraform/plan.json --after "$scratch/later.json"

# A rule that is changed in place has two sides.
jq '(.resource_changes[] | select(.index == "443").change) |=
    (.actions = ["update"] | .after.from_port = 444 | .after.to_port = 444)' \
    "$data/change/plan.json" >"$scratch/update.json"
expect 1 diff "$scratch/update.json" "$data/change/main.tf" --fail-on opened
stdout_has "dst_port 444"

# The apply that deletes a rule's resource leaves the rule in the state of its group.
jq '.prior_state | del(.values.root_module.resources[] | select(.index == "22"))' \
    "$data/change/plan.json" >"$scratch/state.json"
expect 3 path "$scratch/state.json" "${web[@]}" --port 22
stdout_has "give a plan instead"
expect 0 path "$scratch/state.json" "${web[@]}" --port 443
expect 0 path "$scratch/state.json" "${web[@]}" --port 8080
jq 'del(.values.root_module.resources[] | select(.index == "443"))' "$scratch/state.json" \
    >"$scratch/last.json"
expect 3 path "$scratch/last.json" "$data/change/main.tf" "${web[@]}" --port 443

# A state has only the latest version of a launch template.
while read -r version default status; do
    jq --arg version "$version" --argjson default "$default" '
        .prior_state | .values.root_module.resources |= . +
        ((.[] | select(.address == "aws_instance.web[0]").values) as $web |
         [{type: "aws_launch_template", name: "fleet", values: {
             id: "lt-1", latest_version: 2, default_version: $default,
             vpc_security_group_ids: $web.vpc_security_group_ids,
             network_interfaces: [{associate_public_ip_address: "true"}]}},
          {type: "aws_autoscaling_group", name: "fleet", values: {
             arn: "fleet", vpc_zone_identifier: [$web.subnet_id],
             launch_template: [{id: "lt-1", version: $version}]}}])' \
        "$data/change/plan.json" >"$scratch/state.json"
    expect "$status" path "$scratch/state.json" --from internet --to aws_autoscaling_group.fleet --port 443
done <<'END'
$Latest  1 0
2        1 0
1        2 3
$Default 2 0
$Default 1 3
END
stdout_has "may use an older version of aws_launch_template.fleet"
