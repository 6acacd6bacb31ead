#!/usr/bin/env bash
# A Terraform folder as people really have it.
# shellcheck source=tests/support/test.sh
source tests/support/test.sh
example=$PWD/examples/terraform
change=$PWD/tests/network/aws/terraform/data/change
question=(--from 'aws_instance.app[0]' --to 'aws_instance.app[1]' --port 8080)
cd "$scratch"

fresh() {
    rm -rf root
    cp -r "$example" root
}

same_answer() {
    expect 0 path root "${question[@]}"
    cmp -s clean stdout || fail "the answer differs"
}

fresh
expect 0 path root "${question[@]}"
cp stdout clean

# PowerShell's redirection, and editors on Windows.
sed 's/$/\r/' "$example/plan.json" | iconv -t UTF-16 >root/plan.json
(printf '\xef\xbb\xbf' && sed 's/$/\r/' "$example/main.tf" && printf '# caf\xe9') >root/main.tf
same_answer

# What Terraform and editors leave lying about.
mkdir -p root/.terraform/modules/old root/terraform.tfstate.d/dev
echo '{"version": 3, "terraform_version": "1.11.4", "backend": {}}' >root/.terraform/terraform.tfstate
echo 'resource {' | tee root/.terraform/modules/old/main.tf root/main.tf~ root/.#main.tf >root/main.tf.bak
echo 'provider "registry.terraform.io/hashicorp/aws" {}' >root/.terraform.lock.hcl
echo '{"ID": "1", "Operation": "OperationTypePlan"}' >root/.terraform.tfstate.lock.info
echo '{"cidr": "10.0.0.0/8"}' >root/terraform.tfvars.json
echo '{"@level": "info", "@module": "terraform.ui", "type": "version"}' >root/log.json
printf 'PK\3\4\24\0\10\0' >root/tfplan
touch root/terraform.tfstate
jq '{version: 4, terraform_version, resources: [.resource_changes[] | {mode, type, name, instances:
     [{index_key: .index, attributes: (.change.after + {id: .address})}]}]}' \
    "$example/plan.json" >root/terraform.tfstate.backup
echo '{"version": 4, "terraform_version": "1.11.4", "resources": []}' \
    >root/terraform.tfstate.d/dev/terraform.tfstate
same_answer

refused() {
    expect 2 show "${@:2}"
    stderr_has "$1"
}
refused "terraform show -json" root/tfplan
refused "this is the log" root/log.json
mv root/terraform.tfstate.backup root/terraform.tfstate
refused "newer than the plan" root

fresh
head -n 20 "$example/main.tf" >root/main.tf
refused "cut short" root
printf 'locals { a = "caf\xe9" }' >root/main.tf
refused "not UTF-8" root

# No line of a plan is shown, wherever it comes from and however it ends.
fresh
sed 's/"format_version"/"result":"not_for_any_output",&/' "$example/plan.json" >root/plan.json
truncate -s 100 root/plan.json
refused "cut short" root
output_lacks not_for_any_output
jq -c '.resource_changes[].change.after |= {result: "not_for_any_output", cidr_block: "x"}' \
    "$change/plan.json" | expect 2 diff -
output_lacks not_for_any_output
