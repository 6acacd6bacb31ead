"""Checks questions about many hosts at once against the same questions about one at a time.

Usage: crowded_estates.py CANREACH FOLDER SEEDS
The templates are random_estates.py's, with more hosts, most of whose addresses are not assigned.
"""

import json
import subprocess
import sys
from collections import Counter
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Any

from random_estates import GROUPS, PORTS, SUBNETS, VPCS, Estate, ref

Record = dict[str, Any]


class Crowded(Estate):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.names = [host.name for host in self.hosts]
        for host in self.hosts:
            if self.random.random() < 0.6:
                del self.resources[host.name]["Properties"]["PrivateIpAddress"]
        for number in range(6):
            self.add_instance(f"X{number}", self.subnet())
        for extra in (self.add_balancer, self.add_appliance, self.add_named_address,
                      self.add_twin_vpc, self.add_foreign_host):
            if self.random.random() < 0.6:
                extra()

    def subnet(self) -> str:
        return f"S{self.random.randrange(VPCS)}{self.random.randrange(SUBNETS)}"

    def group(self, subnet: str) -> Record:
        return ref(f"G{subnet[1]}{self.random.randrange(GROUPS)}")

    def add_instance(self, name: str, subnet: str, **more: Any) -> None:
        self.add(name, "Instance", SubnetId=ref(subnet), SecurityGroupIds=[self.group(subnet)],
                 **more)
        self.names.append(name)
        if self.random.random() < 0.4:
            self.add(f"{name}Address", "EIP", InstanceId=ref(name))

    def add_balancer(self) -> None:
        subnet, kind = self.subnet(), self.random.choice(["application", "network"])
        protocol = "HTTP" if kind == "application" else "TCP"
        for name, resource, properties in (
                ("Front", "LoadBalancer", {
                    "Type": kind, "Subnets": [ref(subnet)], "SecurityGroups": [self.group(subnet)],
                    "Scheme": self.random.choice(["internal", "internet-facing"])}),
                ("Pool", "TargetGroup", {
                    "VpcId": ref(f"V{subnet[1]}"), "Protocol": protocol,
                    "Port": self.random.choice(PORTS),
                    "Targets": [{"Id": ref(f"H{subnet[1]}{i}")} for i in range(SUBNETS)]}),
                ("Ear", "Listener", {
                    "LoadBalancerArn": ref("Front"), "Protocol": protocol,
                    "Port": self.random.choice(PORTS),
                    "DefaultActions": [{"Type": "forward", "TargetGroupArn": ref("Pool")}]})):
            self.resources[name] = {"Type": f"AWS::ElasticLoadBalancingV2::{resource}",
                                    "Properties": properties}
        self.names.append("Front")

    def add_appliance(self) -> None:
        subnet = self.subnet()
        self.add_instance("Box", subnet, SourceDestCheck=False)
        for number in self.random.sample(range(SUBNETS), 2):
            self.add("", "Route", RouteTableId=ref(f"TS{subnet[1]}{number}"), InstanceId=ref("Box"),
                     DestinationCidrBlock=f"10.{self.subnet()[1]}.{number ^ 1}.0/24")

    def add_named_address(self) -> None:
        self.add("Named", "EIP")
        self.add_instance("Owner", self.subnet())
        self.resources.pop("OwnerAddress", None)
        self.resources["Named"]["Properties"]["InstanceId"] = ref("Owner")
        for address in ("${Named}/32", "${X0.PrivateIp}/32"):
            for kind in ("Ingress", "Egress"):
                self.add("", f"SecurityGroup{kind}", GroupId=self.group(self.subnet()),
                         IpProtocol="tcp", FromPort=25, ToPort=25, CidrIp={"Fn::Sub": address})

    def add_twin_vpc(self) -> None:
        """It has the first VPC's range, and sends by the hub, which cannot answer both."""
        self.add("V9", "VPC", CidrBlock="10.0.0.0/16")
        self.add("S90", "Subnet", VpcId=ref("V9"), CidrBlock="10.0.0.0/24",
                 AvailabilityZone="eu-west-1a")
        self.add("T9", "RouteTable", VpcId=ref("V9"))
        self.add("", "SubnetRouteTableAssociation", SubnetId=ref("S90"), RouteTableId=ref("T9"))
        self.add("", "Route", RouteTableId=ref("T9"), DestinationCidrBlock="10.0.0.0/8",
                 TransitGatewayId=ref("Hub"))
        self.add("", "TransitGatewayAttachment", TransitGatewayId=ref("Hub"), VpcId=ref("V9"),
                 SubnetIds=[ref("S90")])
        self.add("Twin", "Instance", SubnetId=ref("S90"))
        self.names.append("Twin")

    def add_foreign_host(self) -> None:
        self.add("Foreign", "Instance", SubnetId="subnet-0123456789abcdef0",
                 SecurityGroupIds=[self.group(self.subnet())])
        self.names.append("Foreign")


def ask(canreach: str, *words: Any) -> Any:
    output = subprocess.run([canreach, *words, "--format", "json"], stdout=subprocess.PIPE).stdout
    return json.loads(output)["results"]


def check_all(canreach: str, folder: Path, properties: list[Record]) -> Any:
    (folder / "asked.json").write_text(json.dumps({"properties": properties}))
    return ask(canreach, "check", folder)


def check_matrix(canreach: str, folder: Path, estate: Crowded) -> int:
    def rows(*words: str) -> list[tuple[str, ...]]:
        return sorted((row["from"], row["to"], row["count"], str(row.get("verdict")))
                      for row in ask(canreach, "matrix", folder / "stack.json", "--count", *words))
    together = rows()
    alone = sorted(row for name in estate.names + ["internet"] for row in rows("--from", name)
                   if row[0] != row[1])
    assert together == alone, set(together) ^ set(alone)
    return len(together)


def check_unreachable(canreach: str, folder: Path, estate: Crowded, tally: Counter[str]) -> None:
    wide: list[Record] = []
    ways: list[Record] = [{}, {}, {"direct": True},
                          {"via": ["Hub"]}, {"avoid": ["Hub", "internet"]}]
    for _ in range(12):
        senders = estate.random.sample(estate.names, 12)
        others = [name for name in estate.names if name not in senders]
        receivers = estate.random.sample(others, estate.random.choice([1, 3]))
        wide.append({"from": senders, "to": receivers, "expect": "unreachable",
                     "packet": {"dst_port": estate.random.choice([*PORTS, 25, 25])},
                     **estate.random.choice(ways)})
    narrow = iter(check_all(canreach, folder, [{**claim, "from": sender}
                                               for claim in wide for sender in claim["from"]]))
    for claim, result in zip(wide, check_all(canreach, folder, wide), strict=True):
        each = [next(narrow) for _ in claim["from"]]
        verdicts = {one["verdict"] for one in each}
        expected = next(word for word in ("violated", "unknown", "holds") if word in verdicts)
        assert result["verdict"] == expected, (claim, result["verdict"], expected)
        assert len(result.get("violations", [])) == \
            sum(len(one.get("violations", [])) for one in each), claim
        tally[expected] += 1


def is_among(value: str, ranges: Any, parse: Any) -> bool:
    if "not" in ranges:
        return not is_among(value, ranges["not"], parse)
    for text in ranges:
        low, _, high = text.partition("-")
        if ip_address(value) in ip_network(text) if "/" in text else \
                parse(low) <= parse(value) <= parse(high or low):
            return True
    return False


def covers(box: Record, packet: Record) -> bool:
    return all(field not in box or is_among(packet[field], box[field], parse) for field, parse in
               (("ip_src", ip_address), ("ip_dst", ip_address), ("dst_port", int)))


def check_replies(canreach: str, folder: Path, estate: Crowded) -> int:
    """Lint must find fault with each connection that gets there and not back."""
    ends = estate.names + ["internet"]
    claims = [{"from": a, "to": b, "expect": "possible", "packet": {"dst_port": port}}
              for a in ends for b in ends if a != b for port in PORTS]
    both = check_all(canreach, folder, claims)
    lost = [claim for claim, result in zip(claims, both) if result["verdict"] == "violated"]
    there = check_all(canreach, folder, [{**claim, "reply": False} for claim in lost])
    findings = [result for result in ask(canreach, "lint", folder / "stack.json")
                if result.get("kind") == "one-way"]
    listed = [box for finding in findings for box in finding["packets"]]
    one_way = [result["example"] for result in there if result["verdict"] == "holds"]
    for packet in one_way:
        assert any(covers(box, packet) for box in listed), packet
    return len(one_way)


def main(canreach: str, folder: Path, seeds: int) -> None:
    tally: Counter[str] = Counter()
    for seed in range(seeds):
        print(f"seed {seed}", flush=True)
        estate = Crowded(seed)
        (folder / "stack.json").write_text(json.dumps({"Resources": estate.resources}, indent=1))
        tally["rows"] += check_matrix(canreach, folder, estate)
        check_unreachable(canreach, folder, estate, tally)
        tally["one-way"] += check_replies(canreach, folder, estate)
    print(tally)
    assert all(tally[what] for what in ("rows", "holds", "violated", "one-way"))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
