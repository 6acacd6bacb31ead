#!/usr/bin/env bash
# A rollout follows the order that a plan gives Terraform.
# shellcheck source=tests/support/test.sh
source tests/support/test.sh
order=tests/network/aws/terraform/data/order

# Without the .tf files, a local may hide more dependencies.
while read -r status alone from to port wanted _; do
    echo "properties: [{id: p, from: $from, to: $to, packet: {dst_port: $port, ip_protocol: tcp},
                        expect: $wanted}]" >"$scratch/properties.yaml"
    expect "$status" rollout "$order" "$scratch/properties.yaml"
    expect "$alone" rollout "$order/plan.json" "$scratch/properties.yaml"
done <<'END'
1 1 203.0.113.7  plain       443 reachable   a rule is deleted before it is made again
0 0 203.0.113.7  overlapping 443 reachable   create_before_destroy
1 3 198.51.100.7 racing      22  unreachable the group may open before the ACL closes
0 0 198.51.100.7 waiting     22  unreachable depends_on, through a resource of another provider
END
