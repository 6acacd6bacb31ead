"""Networks of awkward shapes and any size. Each is a file's content, and two ends to ask about."""

import json
from dataclasses import dataclass
from typing import Any, Callable

Record = dict[str, Any]


@dataclass
class Shape:
    network: Record
    properties: list[Record]
    ends: tuple[str, str]
    sender: str = "internet"  # of the matrix

    def files(self) -> dict[str, str]:
        return {"network.json": json.dumps(self.network, indent=1),
                "properties.json": json.dumps({"properties": self.properties}, indent=1)}


def ref(name: str) -> Record:
    return {"Ref": name}


def tcp(port: int, **source: Any) -> Record:
    return {"IpProtocol": "tcp", "FromPort": port, "ToPort": port, **source}


def claim(source: Any, target: Any, expect: str, **packet: Any) -> Record:
    return {"from": source, "to": target, "expect": expect, "packet": packet}


class Template:
    """CloudFormation, where no address is assigned yet."""

    def __init__(self) -> None:
        self.resources: Record = {}

    def add(self, name: str, kind: str, **properties: Any) -> Record:
        self.resources[name] = {"Type": f"AWS::EC2::{kind}", "Properties": properties}
        return ref(name)

    def add_vpc(self, name: str, block: str) -> None:
        """With a public subnet and a private one behind NAT."""
        vpc = self.add(name, "VPC", CidrBlock=f"{block}.0.0/16")
        gateway = self.add(f"{name}Gateway", "InternetGateway")
        self.add(f"{name}Attached", "VPCGatewayAttachment", VpcId=vpc, InternetGatewayId=gateway)
        self.add(f"{name}Address", "EIP")
        nat = self.add(f"{name}Nat", "NatGateway", SubnetId=ref(f"{name}Public"),
                       AllocationId={"Fn::GetAtt": [f"{name}Address", "AllocationId"]})
        for tier, low, way in (("Public", 0, {"GatewayId": gateway}),
                               ("Private", 128, {"NatGatewayId": nat})):
            subnet = self.add(name + tier, "Subnet", VpcId=vpc, CidrBlock=f"{block}.{low}.0/17",
                              AvailabilityZone="eu-west-1a", MapPublicIpOnLaunch=not low)
            table = self.add(f"{name}{tier}Routes", "RouteTable", VpcId=vpc)
            self.add(f"{name}{tier}Routed", "SubnetRouteTableAssociation", SubnetId=subnet,
                     RouteTableId=table)
            self.add(f"{name}{tier}Out", "Route", RouteTableId=table,
                     DestinationCidrBlock="0.0.0.0/0", **way)

    def add_group(self, name: str, vpc: str, rules: list[Record]) -> None:
        self.add(name, "SecurityGroup", VpcId=ref(vpc), GroupDescription=name,
                 SecurityGroupIngress=rules)

    def add_host(self, name: str, subnet: str, group: str, tier: str) -> None:
        self.add(name, "Instance", SubnetId=ref(subnet), SecurityGroupIds=[ref(group)],
                 Tags=[{"Key": "tier", "Value": tier}])

    def add_service(self, name: str, vpc: str, each: int) -> None:
        """Three tiers, each of which admits the one before."""
        sources = {"Web": tcp(443, CidrIp="0.0.0.0/0"),
                   "App": tcp(8080, CidrIp="10.0.0.0/8"),
                   "Db": tcp(5432, SourceSecurityGroupId=ref(f"{name}AppGroup"))}
        for tier, source in sources.items():
            self.add_group(f"{name}{tier}Group", vpc, [source])
            subnet = vpc + ("Public" if tier == "Web" else "Private")
            for host in range(each):
                self.add_host(f"{name}{tier}{host}", subnet, f"{name}{tier}Group", tier.lower())

    def shape(self, first: str, last: str) -> Shape:
        web, app, db = ({"tag": f"tier={tier}"} for tier in ("web", "app", "db"))
        return Shape({"Resources": self.resources},
                     [claim(web, db, "unreachable"), claim(app, web, "unreachable", dst_port=22),
                      claim("internet", [app, db], "unreachable"),
                      claim("internet", web, "reachable", dst_port=443),
                      claim(app, "internet", "reachable", dst_port=443),
                      claim(f"{first}Web0", f"{last}App*", "reachable", dst_port=8080)],
                     (f"{first}Web0", f"{last}Db0"))


def many_vpcs(count: int) -> Shape:
    """A service in each VPC, all on one transit gateway."""
    template = Template()
    hub = template.add("Hub", "TransitGateway")
    for i in range(count):
        vpc = f"Vpc{i}x"
        template.add_vpc(vpc, f"10.{i}")
        template.add_service(f"S{i}x", vpc, 2)
        template.add(f"{vpc}Spoke", "TransitGatewayAttachment", TransitGatewayId=hub,
                     VpcId=ref(vpc), SubnetIds=[ref(f"{vpc}Private")])
        for tier in ("Public", "Private"):
            template.add(f"{vpc}{tier}Across", "Route", RouteTableId=ref(f"{vpc}{tier}Routes"),
                         DestinationCidrBlock="10.0.0.0/8", TransitGatewayId=hub)
    return template.shape("S0x", f"S{count - 1}x")


def one_vpc(services: int, each: int) -> Shape:
    template = Template()
    template.add_vpc("Vpc", "10.0")
    for i in range(services):
        template.add_service(f"S{i}x", "Vpc", each)
    return template.shape("S0x", f"S{services - 1}x")


def many_pairs(count: int) -> Shape:
    """One property that so many pairs of hosts all connect."""
    shape = one_vpc(2, round(count ** 0.5))
    shape.properties = [claim("S0xWeb*", "S1xApp*", "reachable", dst_port=8080)]
    return shape


def huge_group(count: int) -> Shape:
    """Each rule has a block and a port of its own."""
    shape = one_vpc(1, 2)
    shape.network["Resources"]["S0xWebGroup"]["Properties"]["SecurityGroupIngress"] += [
        tcp(1000 + i * 7 % 60000, CidrIp=f"{11 + i % 97}.{i * 31 % 251}.{i % 241}.0/24")
        for i in range(count)]
    return shape


def routers(routes: list[dict[str, Any]], links: list[tuple[int, int]],
            blocks: list[str], claims: int = 4) -> Shape:
    """A design whose routers each have a LAN."""
    count = len(routes)
    interfaces: list[list[str]] = [["lan"] for _ in routes]
    for a, b in links:
        interfaces[a].append(f"to{b}")
        interfaces[b].append(f"to{a}")
    networks = [{"id": f"r{i}", "interfaces": interfaces[i],
                 "policies": [{"steps": [{"routes": {**routes[i], blocks[i]: "lan"}}]}]}
                for i in range(count)]
    properties = [claim("*:lan", "r0:lan", "unreachable", ip_dst=blocks[-1])]
    for number in range(claims):
        a = number % count
        b = (count - 1 - number // count - a) % count
        properties.append({**claim(f"r{a}:lan", f"r{b}:lan", "reachable", ip_src=blocks[a],
                                   ip_dst=blocks[b], dst_port=1 + number % 65535), "reply": True})
    return Shape({"networks": networks,
                  "links": [{"endpoints": [f"r{a}:to{b}", f"r{b}:to{a}"]} for a, b in links]},
                 properties, ("r0:lan", f"r{count - 1}:lan"), "r0:lan")


def lan(i: int) -> str:
    return f"10.{i >> 8}.{i & 255}.0/24"


def chain(count: int) -> Shape:
    """Each router sends its predecessors' blocks back, by a few prefixes, and all else on."""
    routes: list[dict[str, Any]] = []
    for i in range(count):
        earlier = {f"10.{low >> 8}.{low & 255}.0/{24 - bit}": f"to{i - 1}" for bit in range(16)
                   if i >> bit & 1 for low in [i >> bit + 1 << bit + 1]}
        routes.append({**earlier, **({"10.0.0.0/8": f"to{i + 1}"} if i < count - 1 else {})})
    return routers(routes, [(i, i + 1) for i in range(count - 1)], [lan(i) for i in range(count)])


def mesh(blocks: list[str], claims: int = 4) -> Shape:
    """Every router has a link to every other."""
    count = len(blocks)
    routes = [{blocks[j]: f"to{j}" for j in range(count) if j != i} for i in range(count)]
    return routers(routes, [(i, j) for j in range(count) for i in range(j)], blocks, claims)


def ipv6_star(count: int) -> Shape:
    blocks = [f"2001:db8:{i * 40503 % 65536:x}:{i:x}::/64" for i in range(count)]
    routes = [{blocks[j]: f"to{j}" for j in range(1, count)}]
    routes += [{"2001:db8::/32": "to0"} for _ in blocks[1:]]
    return routers(routes, [(0, j) for j in range(1, count)], blocks)


# The smaller size of each. The larger has ten times the input.
SHAPES: dict[str, tuple[Callable[[int], Shape], int]] = {
    "vpcs": (many_vpcs, 20),
    "services": (lambda count: one_vpc(count, 1), 30),
    "hosts": (lambda count: one_vpc(2, count), 50),
    "pairs": (many_pairs, 2500),
    "group-rules": (huge_group, 2000),
    "chain": (chain, 100),
    "mesh": (lambda links: mesh([lan(i) for i in range(round((2 * links) ** 0.5))]), 1000),
    "ipv6": (ipv6_star, 300),
    "properties": (lambda count: mesh([lan(i) for i in range(20)], count), 1000),
}
