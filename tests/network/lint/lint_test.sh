#!/usr/bin/env bash
# Each finding, made by one change to a clean network.
# shellcheck source=tests/support/test.sh
. tests/support/test.sh

cat >"$scratch/clean.yaml" <<'END'
networks:
  - id: a
    interfaces: [lan, one, two]
    policies:
      - steps:
          - {match: {ip_protocol: tcp, dst_port: 1-1023, ip_dst: 10.2.9.0/24}, actions: [{drop: true}]}
          - {match: {ip_protocol: udp, dst_port: 53, ip_dst: 10.2.9.0/24}, actions: [{drop: true}]}
          - routes: {10.1.0.0/16: lan, 10.2.0.0/16: [one, two]}
  - id: b
    interfaces: [lan, one, two]
    policies:
      - from: [lan, one, two]
        steps:
          - routes: {10.2.0.0/16: lan, 10.1.0.0/16: [one, two]}
links:
  - {endpoints: ["a:one", "b:one"]}
  - {endpoints: ["a:two", "b:two"]}
silence:
  - {kind: one-way, component: a, reason: the printers only send}
END

# finds SED FINDINGS
finds() {
    sed "$1" "$scratch/clean.yaml" >"$scratch/design.yaml"
    expect "$([ "$2" = '[]' ] && echo 0 || echo 1)" lint "$scratch/design.yaml" --format json
    json_is '.results | map(.kind + " " + .component)' "$2"
}

finds '' '[]'
expect 0 lint examples/designs/festival
stdout_has 'No findings.'

finds 's|10.2.0.0/16: lan,|& 10.2.7.0/24: one,|' '["loop a"]'
json_is '.results[0].packets | map(.ip_dst)' '[["10.2.7.0/24"]]'
json_is '.results[0].causes | map(.component) | sort' '["a","b"]'

finds 's/ip_protocol: udp/ip_protocol: tcp/' '["shadowed a"]'
json_is '.results[0] | [.source.line, (.causes | map(.source.line))]' '[7,[6]]'
finds 's|10.2.0.0/16: lan,|& 10.2.0.0/17: lan, 10.2.128.0/17: lan,|' '["shadowed b"]'
finds 's/ip_protocol: udp/state: reply/' '["shadowed a"]'

finds 's|10.2.0.0/16: lan|10.2.0.0/17: lan|' '["black-hole b"]'
json_is '.results[0].packets | map(.ip_dst)' '[["10.2.128.0/17"]]'
finds 's|10.2.0.0/16: lan|10.2.0.0/17: lan, 10.2.128.0/17: [{drop: true}]|' '[]'

finds 's|10.1.0.0/16: \[one|10.1.0.0/17: [one|' '["one-way b"]'
json_is '.results[0].packets | map(.ip_src) | unique' '[["10.1.128.0/17"]]'
finds 's|10.1.0.0/16: lan, ||; s|, 10.1.0.0/16: \[one, two\]||; s/component: a/component: c/' '["one-way a"]'

finds 's|^          - routes: {10.1.0.0/16: lan|          - {match: {ip_dst: 10.2.0.0/16}, actions: [{snat: 10.9.9.9}]}\n&|' '["one-way b"]'
# Behind a default route, sources that get no reply may well be forged.
finds 's|10.1.0.0/16: lan|0.0.0.0/0: lan|; s|10.1.0.0/16: \[one, two\]|&, 0.0.0.0/0: [{drop: true}]|' '[]'

finds 's/from: \[lan, one, two\]/from: [lan, one]/' '["links-disagree a","black-hole b"]'
stdout_has 'by two'

sed 's/kind: one-way/kind: oneway/' "$scratch/clean.yaml" >"$scratch/design.yaml"
expect 2 lint "$scratch/design.yaml"
stderr_has "did you mean 'one-way'?"
sed 's/, reason: .*}/}/' "$scratch/clean.yaml" >"$scratch/design.yaml"
expect 2 lint "$scratch/design.yaml"
stderr_has "'reason' is missing"

cat >"$scratch/stack.yaml" <<'END'
Resources:
  Vpc: {Type: "AWS::EC2::VPC", Properties: {CidrBlock: 10.0.0.0/16}}
  Gateway: {Type: "AWS::EC2::InternetGateway"}
  Attachment: {Type: "AWS::EC2::VPCGatewayAttachment", Properties: {VpcId: !Ref Vpc, InternetGatewayId: !Ref Gateway}}
  Subnet: {Type: "AWS::EC2::Subnet", Properties: {VpcId: !Ref Vpc, CidrBlock: 10.0.1.0/24, MapPublicIpOnLaunch: true}}
  Routes: {Type: "AWS::EC2::RouteTable", Properties: {VpcId: !Ref Vpc}}
  UseRoutes: {Type: "AWS::EC2::SubnetRouteTableAssociation", Properties: {SubnetId: !Ref Subnet, RouteTableId: !Ref Routes}}
  Out: {Type: "AWS::EC2::Route", Properties: {RouteTableId: !Ref Routes, DestinationCidrBlock: 0.0.0.0/0, GatewayId: !Ref Gateway}}
  Acl: {Type: "AWS::EC2::NetworkAcl", Properties: {VpcId: !Ref Vpc}}
  UseAcl: {Type: "AWS::EC2::SubnetNetworkAclAssociation", Properties: {SubnetId: !Ref Subnet, NetworkAclId: !Ref Acl}}
  Deny: {Type: "AWS::EC2::NetworkAclEntry", Properties: {NetworkAclId: !Ref Acl, RuleNumber: 90, Protocol: 6, PortRange: {From: 23, To: 23}, RuleAction: deny, CidrBlock: 0.0.0.0/0}}
  Inbound: {Type: "AWS::EC2::NetworkAclEntry", Properties: {NetworkAclId: !Ref Acl, RuleNumber: 100, Protocol: -1, RuleAction: allow, CidrBlock: 0.0.0.0/0}}
  Outbound: {Type: "AWS::EC2::NetworkAclEntry", Properties: {NetworkAclId: !Ref Acl, RuleNumber: 100, Egress: true, Protocol: -1, RuleAction: allow, CidrBlock: 0.0.0.0/0}}
  Group:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: hosts
      VpcId: !Ref Vpc
      SecurityGroupIngress:
        - {IpProtocol: tcp, FromPort: 22, ToPort: 22, CidrIp: 203.0.113.0/24}
        - {IpProtocol: tcp, FromPort: 5432, ToPort: 5432, CidrIp: 198.51.100.0/24}
  First: {Type: "AWS::EC2::Instance", Properties: {ImageId: ami-1, SubnetId: !Ref Subnet, SecurityGroupIds: [!Ref Group]}}
  Second: {Type: "AWS::EC2::Instance", Properties: {ImageId: ami-1, SubnetId: !Ref Subnet, SecurityGroupIds: [!Ref Group]}}
  Subnets: {Type: "AWS::RDS::DBSubnetGroup", Properties: {DBSubnetGroupDescription: data, SubnetIds: [!Ref Subnet]}}
  Data: {Type: "AWS::RDS::DBInstance", Properties: {Engine: postgres, PubliclyAccessible: true, DBSubnetGroupName: !Ref Subnets, VPCSecurityGroups: [!Ref Group]}}
END
mv "$scratch/stack.yaml" "$scratch/clean.yaml"
finds '' '[]'
finds 's|203.0.113.0/24|0.0.0.0/0|' '["open-ssh Group"]'
json_is '.results[0].causes | map(.component)' '["First","Second"]'
finds 's|198.51.100.0/24|0.0.0.0/0|' '["open-database Group"]'
finds 's/RuleNumber: 90/RuleNumber: 110/' '["shadowed Acl"]'
finds 's/Egress: true, Protocol: -1/Egress: true, Protocol: 6, PortRange: {From: 443, To: 443}/' '["one-way Acl"]'
