"""Makes large Terraform roots, with the attributes that the AWS provider really writes.

A root calls one module once for each VPC. The module has subnets, groups with their rules, a route
table, and instances that pick among them by index.
"""

import json
from pathlib import Path
from typing import Any, Iterator, NamedTuple

Json = dict[str, Any]

SAMPLES = Path(__file__).resolve().parents[2] / "tests/network/aws/terraform/data"
SUBNETS, GROUPS = 8, 10
PROVIDER = "registry.terraform.io/hashicorp/aws"


class Reference(NamedTuple):
    """An argument that is the id of another resource, which count.index picks `among` several."""
    type: str
    among: int = 0
    in_list: bool = False


def samples(folder: str) -> dict[str, Json]:
    changes = json.loads((SAMPLES / folder / "plan.json").read_text())["resource_changes"]
    return {change["type"]: change["change"] for change in changes if change["change"]["after"]}


DEPLOYED = samples("change")
NEW = samples("estate") | samples("dynamic")
NEW["aws_security_group"] = samples("cdktf")["aws_security_group"]
NEW["aws_route_table"] = NEW["aws_route_table"] | {
    "after": NEW["aws_route_table"]["after"] | {"route": []},
    "after_unknown": NEW["aws_route_table"]["after_unknown"] | {"route": []}}
NEW["aws_security_group_rule"] = {
    "after": {name: value for name, value in DEPLOYED["aws_security_group_rule"]["after"].items()
              if "_id" not in name and name != "id"},
    "after_unknown": {"id": True, "security_group_rule_id": True, "source_security_group_id": True},
    "after_sensitive": {"cidr_blocks": [False]}}
VPC = Reference("aws_vpc")


def identity(kind: str, vpc: int, index: int) -> str:
    prefix = DEPLOYED[kind]["after"]["id"].split("-")[0]
    return f"{prefix}-{vpc:08x}{index:09x}"


def unmarked(value: Any) -> Any:
    """What Terraform writes to say that no part of a value is sensitive."""
    if isinstance(value, dict):
        return {name: unmarked(item) for name, item in value.items()
                if isinstance(item, (dict, list))}
    return [unmarked(item) for item in value] if isinstance(value, list) else False


class Root:
    def __init__(self, instances: int, vpcs: int) -> None:
        self.vpcs = vpcs
        # For each type: its count, or 0 for none, and its references.
        self.blocks: dict[str, tuple[int, dict[str, Reference]]] = {
            "aws_vpc": (0, {}),
            "aws_route_table": (0, {"vpc_id": VPC}),
            "aws_subnet": (SUBNETS, {"vpc_id": VPC}),
            "aws_route_table_association": (SUBNETS, {
                "route_table_id": Reference("aws_route_table"),
                "subnet_id": Reference("aws_subnet", SUBNETS)}),
            "aws_security_group": (GROUPS, {"vpc_id": VPC}),
            "aws_security_group_rule": (2 * GROUPS, {
                "security_group_id": Reference("aws_security_group", GROUPS)}),
            "aws_instance": (instances // vpcs, {
                "subnet_id": Reference("aws_subnet", SUBNETS),
                "vpc_security_group_ids": Reference("aws_security_group", GROUPS, True)}),
        }

    def instances(self, vpc: int) -> Iterator[tuple[str, int]]:
        for kind, (count, _) in self.blocks.items():
            yield from ((kind, index) for index in range(count or 1))

    def known(self, kind: str, index: int) -> Json:
        values: dict[str, Json] = {
            "aws_subnet": {"cidr_block": f"10.0.{index * 32}.0/19"},
            "aws_security_group": {"name": f"group-{index}", "ingress": []},
            "aws_security_group_rule": {"type": "ingress" if index < GROUPS else "egress"},
            "aws_instance": {"tags": {"Name": f"host-{index}", "env": "prod"}},
        }
        return values.get(kind, {})

    def deployed(self, kind: str, vpc: int, index: int) -> Json:
        own = identity(kind, vpc, index)
        values: Json = DEPLOYED[kind]["before"] | self.known(kind, index) | {"id": own}
        for name, to in self.blocks[kind][1].items():
            other = identity(to.type, vpc, index % (to.among or 1))
            values[name] = [other] if to.in_list else other
        for name in values.keys() & {"arn", "primary_network_interface_id", "main_route_table_id",
                                     "default_security_group_id", "default_network_acl_id"}:
            values[name] = f"{values[name][:-17]}{vpc + 0x1000000:08x}{index:09x}"
        if kind == "aws_instance":
            host = index // SUBNETS + 10
            address = f"10.0.{index % SUBNETS * 32 + host // 256}.{host % 256}"
            values |= {"private_ip": address, "public_ip": "", "public_dns": "",
                       "private_dns": f"ip-{address.replace('.', '-')}.ec2.internal"}
        if kind == "aws_security_group":  # it lists the rules that have resources of their own
            rule = DEPLOYED["aws_security_group_rule"]["before"]
            image = {"description": "", "security_groups": [], "prefix_list_ids": [],
                     "ipv6_cidr_blocks": [], "self": False} | {
                name: rule[name] for name in ("cidr_blocks", "from_port", "to_port", "protocol")}
            values |= {"ingress": [image], "egress": [image]}
        return values | ({"route": []} if "route" in values else {})

    def header(self, kind: str, vpc: int, index: int) -> Json:
        counted = self.blocks[kind][0] > 0
        return {"address": f"module.vpc[{vpc}].{kind}.this" + (f"[{index}]" if counted else ""),
                "mode": "managed", "type": kind, "name": "this", "provider_name": PROVIDER,
                **({"index": index} if counted else {})}

    def change(self, kind: str, vpc: int, index: int, is_new: bool) -> Json:
        if not is_new:
            values = self.deployed(kind, vpc, index)
            marks = unmarked(values)
            return {"actions": ["no-op"], "before": values, "after": values, "after_unknown": {},
                    "before_sensitive": marks, "after_sensitive": marks}
        known = self.known(kind, index)
        unknown = {name: hole for name, hole in NEW[kind]["after_unknown"].items()
                   if name not in known} | dict.fromkeys(self.blocks[kind][1], True)
        return NEW[kind] | {"actions": ["create"], "before": None,
                            "after": NEW[kind]["after"] | known, "after_unknown": unknown}

    def dependencies(self, kind: str) -> list[str]:
        return [f"module.vpc.{to.type}.this" for to in self.blocks[kind][1].values()]

    def values(self, is_new: bool) -> Json:
        def resource(kind: str, vpc: int, index: int) -> Json:
            change = self.change(kind, vpc, index, is_new)
            return self.header(kind, vpc, index) | {
                "schema_version": 1, "values": change["after"],
                "sensitive_values": change.get("after_sensitive"),
                **({} if is_new else {"depends_on": self.dependencies(kind)})}

        return {"root_module": {"child_modules": [
            {"resources": [resource(kind, vpc, index) for kind, index in self.instances(vpc)],
             "address": f"module.vpc[{vpc}]"} for vpc in range(self.vpcs)]}}

    def shown_state(self) -> Json:
        return {"format_version": "1.0", "terraform_version": "1.11.4",
                "values": self.values(False)}

    def raw_state(self) -> Json:
        return {"version": 4, "terraform_version": "1.11.4", "resources": [
            {"module": f"module.vpc[{vpc}]", "mode": "managed", "type": kind, "name": "this",
             "instances": [{**({"index_key": index} if count else {}), "schema_version": 1,
                            "attributes": self.deployed(kind, vpc, index),
                            "sensitive_attributes": [], "dependencies": self.dependencies(kind)}
                           for index in range(count or 1)]}
            for vpc in range(self.vpcs) for kind, (count, _) in self.blocks.items()]}

    def configuration(self) -> Json:
        def references(to: Reference) -> Json:
            name = f"{to.type}.this"
            return {"references": [name, "count.index"] if to.among else [f"{name}.id", name]}

        resources = [{"address": f"{kind}.this",
                      "expressions": {name: references(to) for name, to in arguments.items()},
                      **({"count_expression": {"constant_value": count}} if count else {})}
                     for kind, (count, arguments) in self.blocks.items()]
        return {"root_module": {"module_calls": {"vpc": {
            "source": "./vpc", "count_expression": {"constant_value": self.vpcs},
            "module": {"resources": resources}}}}}

    def plan(self, is_new: bool) -> Json:
        return {"format_version": "1.2", "terraform_version": "1.11.4",
                "planned_values": self.values(is_new),
                "resource_changes": [
                    self.header(kind, vpc, index) | {
                        "module_address": f"module.vpc[{vpc}]",
                        "change": self.change(kind, vpc, index, is_new)}
                    for vpc in range(self.vpcs) for kind, index in self.instances(vpc)],
                **({} if is_new else {"prior_state": self.shown_state()}),
                "configuration": self.configuration(), "complete": True}

    def write_sources(self, folder: Path) -> None:
        def argument(name: str, to: Reference) -> str:
            text = f"{to.type}.this.id"
            if to.among:
                text = f"element({to.type}.this[*].id, count.index)"
            return f"  {name} = [{text}]\n" if to.in_list else f"  {name} = {text}\n"

        (folder / "vpc").mkdir(parents=True)
        (folder / "main.tf").write_text(
            f'module "vpc" {{\n  source = "./vpc"\n  count = {self.vpcs}\n}}\n')
        (folder / "vpc/main.tf").write_text("".join(
            f'resource "{kind}" "this" {{\n' + (f"  count = {count}\n" if count else "")
            + "".join(argument(name, to) for name, to in arguments.items()) + "}\n"
            for kind, (count, arguments) in self.blocks.items()))

    def write(self, folder: Path) -> None:
        self.write_sources(folder / "source")
        (folder / "terraform.tfstate").write_text(json.dumps(self.raw_state(), indent=2))
        for name, document in (("state", self.shown_state()), ("new", self.plan(True)),
                               ("unchanged", self.plan(False))):
            (folder / f"{name}.json").write_text(json.dumps(document, separators=(",", ":")))
