#!/usr/bin/env bash
# Terraform's inputs through the command line: folders, states, several roots and refusals.
# shellcheck source=tests/support/test.sh
source tests/support/test.sh
data=$PWD/tests/network/aws/terraform/data

# A deleted rule is gone after the plan, although its group still lists it.
web=(--from internet --to 'aws_instance.web[0]')
expect 0 path "$data/change" "${web[@]}" --port 443
stdout_has change/main.tf:
expect 1 path "$data/change" "${web[@]}" --port 22
expect 1 path "$data/change" --from internet --to 'aws_instance.web[1]' --port 443

# A group that is replaced by its like changes nothing.
expect 1 diff "$data/change"
stdout_has "opened: 0, closed: 2"
output_lacks "not settle"

# The state before it, as `show -json` and as Terraform stores it.
jq .prior_state "$data/change/plan.json" >"$scratch/state.json"
jq '{version: 4, terraform_version, resources: [.values.root_module.resources[] |
     {mode, type, name, instances: [{index_key: .index, attributes: .values}]}]}' \
    "$scratch/state.json" >"$scratch/terraform.tfstate"
for state in state.json terraform.tfstate; do
    expect 0 path "$scratch/$state" "${web[@]}" --port 22
    stdout_has "$state:"
    expect 0 path "$scratch/$state" "$data/change/main.tf" "${web[@]}" --port 8080 --format json
    json_is '[.. | .source? // empty | select(.line == 55) | .file | endswith("main.tf")] | any' true
done
expect 2 show "$scratch/state.json" "$scratch/terraform.tfstate"

# The state in the folder is the one before the plan.
cp -r "$data/change" "$scratch/change"
cp "$scratch/terraform.tfstate" "$scratch/change"
expect 1 path "$scratch/change" "${web[@]}" --port 22

# Two roots are joined by ids, and a data source gives way to the resource itself.
mkdir "$scratch/base" "$scratch/app"
jq '.resources |= map(select(.type | test("instance|eip") | not))' "$scratch/terraform.tfstate" \
    >"$scratch/base/terraform.tfstate"
jq '.resources |= map(select(.type | test("instance|eip")),
                      (select(.type == "aws_subnet" or .type == "aws_vpc") | .mode = "data"))' \
    "$scratch/terraform.tfstate" >"$scratch/app/terraform.tfstate"
expect 3 path "$scratch/app" "${web[@]}" --port 22
expect 0 path "$scratch/app" "$scratch/base" --from internet --to 'app/aws_instance.web[0]' --port 22

# JSON syntax, with an override in it.
client=(--from aws_lambda_function.client --to aws_instance.server)
expect 3 path "$data/cdktf/plan.json" "${client[@]}" --port 22
expect 0 path "$data/cdktf" "${client[@]}" --port 22
stdout_has "rule 1 allows tcp/22"
stdout_has cdk.tf.json:25
expect 1 path "$data/cdktf" "${client[@]}" --port 5432

# A module from a registry is found where `terraform init` puts it.
cp -r "$data/estate" "$scratch/estate"
cd "$scratch/estate"
sed -i 's|"./modules/site"|"example/site/aws"|' main.tf plan.json
mkdir -p .terraform/modules
mv modules/site .terraform/modules/site
database=(path plan.json . --from 'aws_instance.app[0]' --to aws_rds_cluster.main --port 5432)
expect 3 path plan.json . --from 'aws_instance.app[0]' --to 'aws_instance.app[1]' --port 80
stdout_has 'terraform init'
echo '{"Modules": [{"Key": "", "Dir": "."}, {"Key": "site", "Dir": ".terraform/modules/site"}]}' \
    >.terraform/modules/modules.json
expect 1 "${database[@]}"
stdout_has "aws_default_security_group.hub"

# An override file has the last word.
echo 'locals { subnets = reverse(module.site["hub"].subnets) }' >local_override.tf
expect 1 "${database[@]}"
grep -q 'app\[0\] .*us-east-1b' "$scratch/stdout" || fail "the instance did not move"

# Secrets stay out of reports, and out of errors.
for format in text json html; do
    expect 0 show . --format "$format"
    output_lacks not_for_any_output
done
jq -c '.resource_changes[].change.after |= {key: "not_for_any_output", cidr_block: "x"}' plan.json \
    >"$scratch/bad.json"
expect 2 show "$scratch/bad.json"
stderr_has "bad.json:1:"
output_lacks not_for_any_output

refused() {
    echo "$1" >"$scratch/bad.json"
    expect 2 show "$scratch/bad.json"
    stderr_has "$2"
}
refused "$(jq -c '.errored = true' plan.json)" "failed to finish this plan"
refused "$(jq -c '.format_version = "2.0"' plan.json)" "only versions 0 and 1"
refused "$(jq -c '.resource_changes += .resource_changes[:1]' plan.json)" "is listed twice"
refused "$(jq -c '.resource_changes[0].module_address = "module"' plan.json)" "no module's address"
refused '{"version": 3, "terraform_version": "0.11.14", "modules": []}' "only version 4"
refused '{"serial": 1, "encrypted_data": "AA==", "encryption_version": "v0"}' "is encrypted"
expect 2 show main.tf
stderr_has "need their plan or state"
