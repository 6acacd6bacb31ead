#!/usr/bin/env bash
# shellcheck source=tests/network/aws/rules/stack.sh
source tests/network/aws/rules/stack.sh

pair() {
    rule "$1"
    site V 0
    group Senders V "" "${3:-}"
    group Guard V "$2"
    host From VA Senders "PrivateIpAddress: 10.0.1.10"
    host To VB Guard "PrivateIpAddress: 10.0.2.10"
}

pair "A group only allows, and its replies pass" "$(tcp_from 80 'CidrIp: 10.0.1.0/24')"
reaches From To tcp/80
blocked From To tcp/81 "$GROUP"
stdout_has "allow tcp/81 from 10.0.1.10/32"
blocked From To udp/80 "$GROUP"
blocked To From tcp/80 "$GROUP"

pair "A protocol other than TCP, UDP and ICMP ignores the ports" \
    "{IpProtocol: 50, FromPort: 1, ToPort: 1, CidrIp: 0.0.0.0/0}"
reaches From To 50

pair "Protocol -1 ignores the ports" "{IpProtocol: -1, FromPort: 1, ToPort: 1, CidrIp: 0.0.0.0/0}"
reaches From To tcp/22

pair "For ICMP the ports are the type and the code" "{IpProtocol: icmp, FromPort: 8, ToPort: -1, CidrIp: 0.0.0.0/0}"
design "properties:
  - {from: From, to: To, expect: reachable, reply: false, packet: {ip_protocol: icmp, icmp_type: 8}}
  - {from: From, to: To, expect: unreachable, packet: {ip_protocol: icmp, icmp_type: 13}}"
expect 0 check "${inputs[@]}"

pair "A reference matches the group's members, and imports none of its rules" \
    "$(tcp_from 80 'SourceSecurityGroupId: !Ref Senders'), $(tcp_from 81 'SourceSecurityGroupId: !Ref VOpen')"
host Unassigned VA Senders
reaches From To tcp/80
reaches Unassigned To tcp/80
blocked From To tcp/81 "$GROUP"

pair "An outbound reference matches the receiver, by name or by address" "$(all_from 0.0.0.0/0)" \
    "SecurityGroupEgress: [$(tcp_from 80 'DestinationSecurityGroupId: !Ref Guard')]"
host Unassigned VB Guard
host Stranger VB VOpen
reaches From To tcp/80
reaches From 10.0.2.10 tcp/80
reaches From Unassigned tcp/80
blocked From Stranger tcp/80 "$GROUP"

pair "A reference does not match a public address" "$(tcp_from 80 'SourceSecurityGroupId: !Ref Senders')"
internet V
route VA 0.0.0.0/0 GatewayId VGateway
route VB 0.0.0.0/0 GatewayId VGateway
add FromIp EIP "InstanceId: !Ref From"
add ToIp EIP "InstanceId: !Ref To"
reaches From To tcp/80
blocked From ToIp tcp/80 "$GROUP"

pair "A rule may name an address that is not assigned yet" "$(tcp_from 80 "CidrIp: !Sub '\${Named.PrivateIp}/32'")"
host Named VA Senders
host Neighbour VA Senders
reaches Named To tcp/80
blocked Neighbour To tcp/80 "$GROUP"

pair "An answer that turns on an unassigned address is unknown" "$(tcp_from 80 'CidrIp: 10.0.1.0/25')"
host Unassigned VA Senders
undecided Unassigned To tcp/80 Unassigned
blocked Unassigned To tcp/81 "$GROUP"

pair "A prefix list stands for its entries" "$(tcp_from 80 'SourcePrefixListId: !Ref List')"
add List PrefixList "PrefixListName: x, AddressFamily: IPv4, MaxEntries: 2, Entries: [{Cidr: 10.0.1.0/24}]"
host Outsider VB Senders
reaches From To tcp/80
blocked Outsider To tcp/80 "$GROUP"

pair "A prefix list that is not in the input decides only its own ports" "$(tcp_from 80 'SourcePrefixListId: pl-1234abcd')"
undecided From To tcp/80 pl-1234abcd
blocked From To tcp/81 "$GROUP"

pair "A separate egress rule takes the default one's place" "$(all_from 0.0.0.0/0)"
reaches From To tcp/80
add Egress SecurityGroupEgress "GroupId: !Ref Senders, IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 0.0.0.0/0"
blocked From To tcp/80 "$GROUP"

rule "Without a group, a host gets the default one, which admits its own members"
site V 0
add One Instance "SubnetId: !Ref VA"
add Two Instance "SubnetId: !Ref VB"
host Outsider VA VOpen
reaches One Two tcp/80
reaches One Outsider tcp/80
blocked Outsider One tcp/80 "$GROUP"
add Extra SecurityGroupIngress "GroupId: !GetAtt V.DefaultSecurityGroup, IpProtocol: -1, CidrIp: 10.0.0.0/16"
reaches Outsider One tcp/80

pair "An ACL tries its rules by number, and the first decides" "$(all_from 0.0.0.0/0)"
acl VB V
entry VB out 100 allow 0.0.0.0/0
blocked From To tcp/80 "$ACL"
entry VB in 200 allow 0.0.0.0/0
entry VB in 20 deny 10.0.1.0/24 "Protocol: 6, PortRange: {From: 22, To: 23}"
entry VB in 3 allow 10.0.1.10/32 "Protocol: 6, PortRange: {From: 23, To: 23}"
reaches From To tcp/80
reaches From To tcp/23
blocked From To tcp/22 "$ACL"
stdout_has "before rule 20, allow tcp/22 from 10.0.1.10/32"

pair "An ACL keeps no state, and applies only at the subnet's edge" "$(all_from 0.0.0.0/0)"
acl VB V
entry VB in 100 allow 0.0.0.0/0
host Neighbour VB Senders
blocked From To tcp/80 "$ACL"
reaches From To tcp/80 --forward-only
reaches Neighbour To tcp/80
entry VB out 100 allow 0.0.0.0/0 "Protocol: 6, PortRange: {From: 49152, To: 65535}"
partly_reaches From To tcp/80

pair "Nothing filters the resolver and instance metadata" "" "SecurityGroupEgress: [$(all_from 255.255.255.255/32)]"
acl VA V
reaches From 10.0.0.2 udp/53
reaches From 169.254.169.254 tcp/80
design "properties: [{from: From, to: 169.254.169.254, expect: unreachable}]"
expect 1 check "${inputs[@]}"

pair "An address that no interface has receives nothing" ""
blocked From 10.0.2.99 tcp/80 route-table:NO_POSSIBLE_DESTINATION
blocked From 10.0.9.1 tcp/80 route-table:NO_POSSIBLE_DESTINATION

pair "An address that is not assigned yet may be the one asked about" ""
host Unassigned VB VOpen
undecided From 10.0.2.99 tcp/80 "may be 10.0.2.99"
judge 3 "from: From, to: 10.0.2.0/25, expect: unreachable"
judge 3 "from: 10.0.2.128/25, to: Unassigned, expect: unreachable, packet: {dst_port: 80}"
undecided 10.0.1.99 Unassigned tcp/80 "no interface is known to have it"
blocked 10.0.1.99 To tcp/80 "$GROUP"

pair "The rules of all of an interface's groups add up, and apply within a subnet" "$(tcp_from 80 'CidrIp: 0.0.0.0/0')"
group Shell V "$(tcp_from 22 'CidrIp: 0.0.0.0/0')"
add Double Instance "SubnetId: !Ref VA, SecurityGroupIds: [!Ref Guard, !Ref Shell]"
reaches From Double tcp/80
reaches From Double tcp/22
blocked From Double tcp/23 "$GROUP"

pair "An empty list of egress rules keeps the default" "$(all_from 0.0.0.0/0)" "SecurityGroupEgress: []"
reaches From To tcp/80

pair "The CDK's rule for no egress lets nothing out" "$(all_from 0.0.0.0/0)" \
    "SecurityGroupEgress: [{IpProtocol: icmp, FromPort: 252, ToPort: 86, CidrIp: 255.255.255.255/32}]"
holds "from: From, to: To, expect: unreachable"

pair "An ACL needs a rule for the answer to a ping, which is of another type" "$(all_from 0.0.0.0/0)"
acl VB V
entry VB in 100 allow 0.0.0.0/0 "Protocol: 1, Icmp: {Type: 8, Code: -1}"
entry VB out 100 allow 0.0.0.0/0 "Protocol: 1, Icmp: {Type: 8, Code: -1}"
PING="from: From, to: To, expect: reachable, packet: {ip_protocol: icmp, icmp_type: 8, icmp_code: 0}"
violated "$PING"
entry VB out 110 allow 0.0.0.0/0 "Protocol: 1, Icmp: {Type: 0, Code: 0}"
holds "$PING"

pair "An ACL tests the source coming in and the destination going out, and other protocols have no ports" "$(all_from 0.0.0.0/0)"
acl VB V
entry VB in 100 allow 10.0.1.10/32 "Protocol: 50, PortRange: {From: 1, To: 1}"
entry VB out 100 allow 10.0.1.10/32
entry VB in 110 allow 10.0.2.10/32
reaches From To 50
blocked From To tcp/80 "$ACL"

pair "A range of destinations takes in an address that is not assigned yet" ""
host Unassigned VB VOpen
holds "from: From, to: Unassigned, expect: possible, packet: {ip_dst: 10.0.2.0/24}"
judge 3 "from: From, to: Unassigned, expect: possible, packet: {ip_dst: 10.0.2.128/25}"
violated "from: From, to: Unassigned, expect: possible, packet: {ip_dst: 10.0.1.0/24}"
violated "from: From, to: Unassigned, expect: reachable, packet: {ip_dst: 10.0.2.0/24}"
blocked 169.254.169.254 From tcp/80 endpoint:NO_PATH

pair "The last number that a rule may have is 32766" "$(all_from 0.0.0.0/0)"
acl VB V
entry VB in 32766 allow 0.0.0.0/0
reaches From To tcp/80 --forward-only

pair "An ICMP rule tests the code too" "{IpProtocol: icmp, FromPort: 3, ToPort: 4, CidrIp: 0.0.0.0/0}"
violated "from: From, to: To, expect: unreachable, packet: {ip_protocol: icmp, icmp_code: 4}"
holds "from: From, to: To, expect: unreachable, packet: {ip_protocol: icmp, icmp_code: 1}"

pair "An egress rule adds to the default group's own" "$(all_from 0.0.0.0/0)"
add Plain Instance "SubnetId: !Ref VA"
add Extra SecurityGroupEgress "GroupId: !GetAtt V.DefaultSecurityGroup, IpProtocol: udp, FromPort: 1, ToPort: 1, CidrIp: 0.0.0.0/0"
reaches Plain To tcp/80
