#!/usr/bin/env bash
# Terraform itself confirms the values that hcl_test.c expects.
# shellcheck source=tests/support/test.sh
source tests/support/test.sh

tool=$(command -v terraform || command -v tofu) || skip "neither terraform nor tofu is installed"
cp tests/network/aws/terraform/data/expressions.tf "$scratch"
echo 'jsonencode([for c in local.cases : c if jsonencode(c[0]) != jsonencode(c[1])])' |
    CHECKPOINT_DISABLE=1 "$tool" -chdir="$scratch" console -no-color >"$scratch/stdout"
[ "$(tail -n 1 "$scratch/stdout")" = '"[]"' ] || fail "$tool disagrees"

# The commands in the manual give what canreach reads.
mkdir "$scratch/root"
cd "$scratch/root"
echo 'resource "terraform_data" "a" {}' >main.tf
terraform() { CHECKPOINT_DISABLE=1 "$tool" "$@"; }
terraform plan -out tfplan >/dev/null && terraform show -json tfplan >../plan.json
terraform apply tfplan >/dev/null
terraform show -json >../state.json
terraform state pull >../pulled.tfstate
for file in plan.json state.json pulled.tfstate root/terraform.tfstate; do
    expect 0 show "$scratch/$file" .
done
