#!/usr/bin/env bash
# Templates as files on disk, through to verdicts.
source tests/support/test.sh

stacks=examples/aws/stacks

# The commands in the manual, in order.
statuses=(0 3 0 0 1 0)
mapfile -t commands < <(sed -n 's/^canreach \(.* examples\/.*\)/\1/p' docs/aws-inputs.md)
[ ${#commands[@]} = ${#statuses[@]} ] || fail "the manual has ${#commands[@]} commands"
for i in "${!commands[@]}"; do
    read -r -a words <<<"${commands[i]}"
    expect "${statuses[i]}" "${words[@]}"
done

# A nested stack is read from its local path, and only once if it is an input too.
mkdir -p "$scratch/nest/parts"
cp $stacks/network.yaml "$scratch/nest/parts/"
cat >"$scratch/nest/top.yaml" <<'END'
Resources:
  Net:
    Type: AWS::CloudFormation::Stack
    Properties: {TemplateURL: ./parts/network.yaml}
  Host:
    Type: AWS::EC2::Instance
    Properties: {SubnetId: !GetAtt Net.Outputs.Subnet}
END
for input in "$scratch/nest/top.yaml" "$scratch/nest"; do
    expect 0 path "$input" --from Host --to internet --port 443
    stdout_has parts/network.yaml
    expect 0 show "$input" --format json
done
rm "$scratch/nest/parts/network.yaml"
expect 3 path "$scratch/nest" --from Host --to internet --port 443
stdout_has "give network.yaml"
cp "$scratch/nest/top.yaml" "$scratch/nest/parts/network.yaml"
sed -i 's|\./parts/||' "$scratch/nest/parts/network.yaml"
expect 2 show "$scratch/nest"
stderr_has "nest itself"

# A cloud assembly: a nested template named by its hash, paths in the manifest, a leftover stack
# and a VPC that was looked up.
out=$scratch/app/cdk.out
mkdir -p "$out"
jq -n '{Parameters: {Subnet: {Type: "String"}}, Resources: {Inner1: {Type: "AWS::EC2::Instance",
    Properties: {SubnetId: {Ref: "Subnet"}, SecurityGroupIds: [{Ref: "Open"}]},
    Metadata: {"aws:cdk:path": "Shop/Part/Worker/Resource"}},
    Open: {Type: "AWS::EC2::SecurityGroup", Properties: {VpcId: "vpc-1", SecurityGroupIngress:
        [{IpProtocol: "tcp", FromPort: 80, ToPort: 80, CidrIp: "10.9.0.0/24"}]}}}}' \
    >"$out/Part.nested.template.json"
hash=$(jq -cj . "$out/Part.nested.template.json" | sha256sum | cut -d ' ' -f 1)
jq -n --arg url "https://s3.example/assets/$hash.json" '{Resources: {
    Part: {Type: "AWS::CloudFormation::Stack",
        Properties: {TemplateURL: $url, Parameters: {Subnet: "subnet-1"}}},
    Out: {Type: "AWS::EC2::SecurityGroup", Properties: {VpcId: "vpc-1"}},
    Web1: {Type: "AWS::EC2::Instance",
        Properties: {SubnetId: "subnet-1", SecurityGroupIds: [{Ref: "Out"}]}}}}' \
    >"$out/Shop.template.json"
cp "$out/Shop.template.json" "$out/Old.template.json"
jq -n '{version: "1", artifacts: {Shop: {type: "aws:cloudformation:stack",
    environment: "aws://111111111111/eu-west-1", properties: {templateFile: "Shop.template.json"},
    metadata: {"/Shop/Web/Resource": [{type: "aws:cdk:logicalId", data: "Web1"}]}}}}' \
    >"$out/manifest.json"
jq -n '{"vpc-provider:account=111111111111:region=eu-west-1": {vpcId: "vpc-1",
    vpcCidrBlock: "10.9.0.0/16", subnetGroups: [{subnets: [{subnetId: "subnet-1",
    cidr: "10.9.0.0/24", availabilityZone: "eu-west-1a", routeTableId: "rtb-1"}]}]}}' \
    >"$scratch/app/cdk.context.json"
for input in "$out" "$scratch/app"; do
    expect 0 path "$input" --from Shop/Web --to Shop/Part/Worker --port 80
    expect 1 path "$input" --from Web1 --to Inner1 --port 81
    expect 3 path "$input" --from Web1 --to internet --port 443
done

# The CDK's custom resource empties the default group. Any other may change a group that
# it is given, and is assumed to leave the rest alone.
cat >"$scratch/default.yaml" <<'END'
Resources:
  Vpc: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16}}
  Net: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.0.0.0/24}}
  A: {Type: AWS::EC2::Instance, Properties: {SubnetId: !Ref Net}}
  B: {Type: AWS::EC2::Instance, Properties: {SubnetId: !Ref Net}}
  Tidy:
    Type: Custom::VpcRestrictDefaultSG
    Properties: {DefaultSecurityGroupId: !GetAtt Vpc.DefaultSecurityGroup, Host: !Ref B}
END
expect 1 path "$scratch/default.yaml" --from A --to B --port 22
sed -i s/VpcRestrictDefaultSG/Other/ "$scratch/default.yaml"
cat >>"$scratch/default.yaml" <<'END'
  C: {Type: AWS::EC2::Instance, Properties: {SubnetId: !Ref Net, SecurityGroupIds: [!Ref Own]}}
  Own: {Type: AWS::EC2::SecurityGroup, Properties: {VpcId: !Ref Vpc, GroupDescription: x}}
END
expect 3 path "$scratch/default.yaml" --from C --to B --port 22
stdout_has "Tidy is a Custom::Other, which is not modelled"
sed -i 's/DefaultSecurityGroupId: [^,]*,//' "$scratch/default.yaml"
expect 1 path "$scratch/default.yaml" --from C --to B --port 22
expect 0 path "$scratch/default.yaml" --from A --to B --port 22
stdout_has "the custom resource Tidy changes no networking"

# What get-template prints.
jq -Rs '{TemplateBody: .}' $stacks/network.yaml >"$scratch/network.json"
expect 0 path "$scratch/network.json" $stacks/service.yaml --from internet --to Web --port 443

# Scopes as JSON, beside a template whose own scope holds.
scope() {
    jq -n "{NetworkInsightsAccessScopeContent: {NetworkInsightsAccessScopeId: \"nis-1\", $2}}" \
        >"$scratch/scope.json"
    expect "$1" check $stacks "$scratch/scope.json" --parameter AdminCidr=10.0.0.0/8
}
gateway='ResourceStatement: {ResourceTypes: ["AWS::EC2::InternetGateway"]}'
outward="MatchPaths: [{Source: {ResourceStatement: {Resources: [\"Public\"]}}, Destination: {$gateway}}]"
scope 1 "$outward"
stdout_has nis-1
scope 1 "$outward, ExcludePaths: [{Source: {PacketHeaderStatement: {Protocols: [\"tcp\"]}}}]"
scope 0 "$outward, ExcludePaths: [{Source: {PacketHeaderStatement: {Protocols: [\"tcp\", \"udp\"]}}}]"
scope 0 "$outward, ExcludePaths: [{Source: {ResourceStatement: {Resources: [\"Web\"]}}}]"
scope 0 "$outward, ExcludePaths: [{ThroughResources: [{$gateway}]}]"
scope 3 "$outward, ExcludePaths: [{ThroughResources: [{$gateway}], Source: {$gateway}}]"
scope 0 "MatchPaths: [{Source: {$gateway}, Destination: {PacketHeaderStatement: {DestinationPorts: [\"1-442\"]}}}]"
scope 1 "MatchPaths: [{Source: {$gateway}, Destination: {PacketHeaderStatement: {DestinationPorts: [\"1-443\"]}}}]"
inward="MatchPaths: [{Source: {$gateway},
    Destination: {ResourceStatement: {ResourceTypes: [\"AWS::EC2::NetworkInterface\"]}}}]"
scope 1 "$inward"
scope 0 "$inward, ExcludePaths: [{Destination: {ResourceStatement: {Resources: [\"Web\"]}}}]"
scope 0 "$inward, ExcludePaths: [{Destination: {ResourceStatement: {Resources: [\"Vpc\"]}}}]"
scope 0 "$inward, ExcludePaths: [{Source: {ResourceStatement: {Resources: [\"Gateway\"]}}}]"
scope 0 "$inward, ExcludePaths: [{Destination: {ResourceStatement: {Resources: [\"WebGroup\"]}}}]"
scope 2 "MatchPaths: [{Sorce: {$gateway}}]"
stderr_has "did you mean 'Source'?"

# To excuse one gateway is not to excuse another.
echo 'Resources: {Spare: {Type: AWS::EC2::InternetGateway}}' >"$scratch/spare.yaml"
jq -n "{$inward, ExcludePaths: [{Source: {ResourceStatement: {Resources: [\"Spare\"]}}}]}" \
    >"$scratch/scope.json"
expect 1 check $stacks "$scratch"/{scope.json,spare.yaml} --parameter AdminCidr=10.0.0.0/8
