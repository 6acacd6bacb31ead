"""Files and folders as people have them give the clean answer; damaged ones give their cause."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

CANREACH = os.environ["CANREACH"]
SEEDS = Path("tests/parsers/data")
OFFICE = Path("examples/designs/office.yaml")
STACKS = Path("examples/aws/stacks")
DUMP = SEEDS / "dump/vpc.json"
SSH = ["--from", "203.0.113.7", "--to", "Web", "--port", "22"]
PARAMETERS = [{"ParameterKey": "AdminCidr", "ParameterValue": "203.0.113.0/24"}]
SCOPE = {"MatchPaths": [{
    "Source": {"ResourceStatement": {"ResourceTypes": ["AWS::EC2::InternetGateway"]}},
    "Destination": {"PacketHeaderStatement": {"DestinationPorts": ["443"], "Protocols": ["tcp"]}}}]}


def run(*arguments: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([CANREACH, *map(str, arguments)], capture_output=True, text=True,
                          stdin=subprocess.DEVNULL, timeout=300)


def pages() -> list[Any]:
    return [json.loads(page) for page in re.split(r"\n(?=\{)", DUMP.read_text())]


def untidy(value: Any) -> Any:
    """With numbers as strings, keys that canreach has not heard of, nulls and capitals."""
    if isinstance(value, dict):
        return {**{key: untidy(item) for key, item in value.items()},
                "Néw": {"a": [1]}, "Description": None}
    if isinstance(value, list):
        return [untidy(item) for item in value]
    return str(value) if isinstance(value, int) else {"tcp": "TCP", "6": "Tcp"}.get(value, value)


class Files(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def put(self, name: str, content: str | bytes) -> Path:
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def answer(self, *arguments: object) -> Any:
        ran = run(*arguments, "--format", "json")
        self.assertIn(ran.returncode, (0, 1, 3), ran.stderr)
        return ran.returncode, [[result.get(key) for key in ("verdict", "packets", "failing")]
                                for result in json.loads(ran.stdout)["results"]]

    def refused(self, message: str, *arguments: object) -> None:
        ran = run(*arguments)
        self.assertEqual((ran.returncode, ran.stdout), (2, ""), arguments)
        self.assertRegex(ran.stderr, message)

    def samples(self) -> list[tuple[str, list[object], int]]:
        """Each kind of file, the command that takes it last, and the status that it leads to."""
        return [(OFFICE.read_text(), ["check"], 1),
                ((STACKS / "service.yaml").read_text(),
                 ["path", STACKS / "network.yaml", "--from", "internet", "--to", "Web",
                  "--port", "443"], 0),
                (json.dumps(PARAMETERS, indent=1), ["path", STACKS, *SSH], 0),
                (json.dumps(pages(), indent=1), ["matrix"], 0),
                (json.dumps(SCOPE, indent=1), ["check", DUMP], 1),
                (run("check", OFFICE, "--format", "json").stdout,
                 ["check", OFFICE, "--baseline"], 0),
                (Path("examples/models/login-bug.smv").read_text(), ["prove"], 1),
                ((SEEDS / "aiger/sections.aag").read_text(), ["prove"], 1),
                ((SEEDS / "btor2/memory.btor2").read_text(), ["prove"], 1)]

    def test_encodings_and_line_endings(self) -> None:
        for text, command, status in self.samples():
            clean = self.answer(*command, self.put("clean", text))
            self.assertEqual(clean[0], status, command)
            windows = "\ufeff" + text.replace("\n", "\r\n")
            for saved in (windows.encode(), windows.encode("utf-16-le"),
                          windows.encode("utf-16-be"), text.rstrip().encode()):
                self.assertEqual(self.answer(*command, self.put("saved", saved)), clean)
            self.refused("cut-short UTF-16", *command,
                         self.put("saved", windows.encode("utf-16-le")[:-1]))

    def test_dumps_however_they_were_saved(self) -> None:
        clean = self.answer("matrix", DUMP)
        self.assertEqual(clean[1][0][1][0]["dst_port"], ["443"])
        for text in ("".join(map(json.dumps, pages())),
                     "".join(f"--- {json.dumps(page)}\n" for page in pages()),
                     json.dumps(untidy(pages()), ensure_ascii=False),
                     DUMP.read_text().replace('"web"', r'"w\u00e9b \ud83d\ude00 }{ \" ウェブ"')):
            self.assertEqual(self.answer("matrix", self.put("dump", text)), clean)
        self.refused("more pages follow", "matrix", self.put("dump", json.dumps(pages()[0])))

    def test_parameter_files(self) -> None:
        for given, status in (
                (["AdminCidr=203.0.113.0/24"], 0),
                ({"Parameters": {"AdminCidr": ["203.0.113.0/24"]}}, 0),
                ({"TemplateBody": "file://service.yaml", "Parameters": PARAMETERS}, 0),
                (PARAMETERS + PARAMETERS, 0),
                (PARAMETERS + [{"ParameterKey": "AdminCidr", "ParameterValue": "10.0.0.0/8"}], 3),
                ([{"ParameterKey": "ＡｄｍｉｎＣｉｄｒ", "ParameterValue": "10.0.0.0/8"}], 2)):
            self.put("values.json", json.dumps(given))
            self.assertEqual(run("path", STACKS, self.scratch, *SSH).returncode, status, given)

    def test_json_that_is_cut_short_named_or_in_a_folder(self) -> None:
        for text, command, _ in self.samples():
            text = text.rstrip()
            for size in range(1, len(text), len(text) // 25) if text[0] in "[{" else ():
                file = self.put("cut.json", text[:size])
                self.refused("cut short", *command, file)
                if "--baseline" not in command:
                    self.refused("cut short", *command, self.scratch)

    def test_a_wrong_bracket_in_a_part_that_is_parsed_late(self) -> None:
        plan = Path("examples/rollout/acl/plan.json").read_text()
        damaged = re.sub(r'("values": \{"id"[^{}]*)\}', r"\1]", plan, count=1)
        self.refused("invalid JSON", "show", self.put("plan.json", damaged))

    def test_yaml_that_is_cut_short_where_it_shows(self) -> None:
        design, template = OFFICE.read_text(), (STACKS / "service.yaml").read_text()
        for text in (design[:design.rindex("policies:") + 9], design[:design.rindex("expect")],
                     design[:design.index("10.0.1.0/24") + 5], design + "---\nprop",
                     template[:template.index("\nResources") + 1],
                     template[:template.index("Ingress:") + 8]):
            self.refused("cut short", "show", self.put("cut.yaml", text))
            self.refused("cut short", "show", STACKS / "network.yaml", self.scratch)

    def test_models_that_are_cut_short_where_it_shows(self) -> None:
        circuit = "aag 12 1 1 1 1\n2\n4 24\n24\n24 4 2\n"
        lines = "1 sort bitvec 1\n2 input 1\n20 zero 1\n21 bad 20\n"
        self.assertEqual(run("prove", self.put("model", circuit)).returncode, 0)
        self.assertEqual(run("prove", self.put("model", lines[:-1])).returncode, 0)
        for text in [circuit[:size] for size in range(3, len(circuit))] + [
                lines[:-2], lines + "22 not 1 2", lines + "22 nex",
                "; BTOR description generated by Yosys\n" + lines,
                "MODULE main VAR ready : boolean; INVARSPEC rea", "MODULE main INVARSPEC (TRUE"]:
            self.refused("cut short", "prove", self.put("model", text))

    def test_a_folder_holds_much_else(self) -> None:
        command = ["check", "--parameter", "AdminCidr=0.0.0.0/0"]
        clean = self.answer(*command, STACKS)
        shutil.copytree(STACKS, self.scratch / "stacks")
        service = (STACKS / "service.yaml").read_text()
        for name in (".git/a.yaml", "node_modules/a/b.yaml", "venv/lib/site-packages/a.yaml",
                     f"cdk.out/asset.{'a' * 64}/a.yaml", "a.yaml.bak", "a.yaml~", "README.md"):
            self.put(name, service)
        self.put("empty.json", "")
        self.put("binary.json", bytes(range(256)))
        self.put("appsettings.json", '{\n  "Logging": {}, // why\n  "ClientId": 1\n}\n')
        self.put("chart/pod.yaml", "{{- if .Values.a }}\nspec:\n  ports:\n  properties:\n{{- end}}")
        self.put("compose.yaml", "services: {a: {ports: [1]}}\nnetworks: {default: {}}\n")
        os.truncate(self.put("huge.json", '{"events": ['), 1 << 31)
        os.mkfifo(self.scratch / "pipe.yaml")
        for name, target in ("up", "."), ("self", "self"), ("gone", "x"), ("b", "stacks"):
            (self.scratch / name).symlink_to(target)
        for own in (["show", "--format", "json"], ["lint", "--format", "json"],
                    ["matrix", "--format", "json"], ["check", "--format", "sarif"],
                    ["check", "--format", "json"], ["check", "--format", "html"],
                    ["path", *SSH, "--format", "aws"]):
            self.put(f"{own[0]}.{own[-1]}".replace("aws", "json"), run(*own, STACKS).stdout)
        self.assertEqual(self.answer(*command, self.scratch, self.scratch / "b/service.yaml"),
                         clean)

    def test_no_part_of_the_network_is_passed_over(self) -> None:
        violated = '[{from: "gateway:lan", to: "gateway:dmz", expect: unreachable}]\n'
        vpc = "{V: {Type: 'AWS::EC2::VPC'}}"
        self.put("office.yaml", OFFICE.read_text().split("\nproperties:")[0])
        for text, message in ((f"name: a\nowner: b\nproperties: {violated}", "unknown key 'name'"),
                              (violated, "must be a mapping"),
                              (f"resources: {vpc}\n", "did you mean 'Resources'"),
                              (f"Resources:\n\t{vpc}\n", "may be part of the network"),
                              ('{"a": 1, "Subnets": [{"SubnetId": "s"},,]}', "may be part")):
            self.put("more.yaml", text)
            self.refused(message, "show", self.scratch)
        (self.scratch / "more.yaml").unlink()
        (self.scratch / "more.yaml").symlink_to("moved")
        self.refused("more.yaml: No such file", "show", self.scratch)
        (self.scratch / "more.yaml").unlink()
        # What the folder leaves out still counts if it is named.
        named = self.put("properties.txt", f"properties: {violated}")
        self.assertEqual(run("check", self.scratch, named).returncode, 1)
        self.put("vpc.txt", "AWSTemplateFormatVersion: 2010-09-09\nResources: "
                 + vpc.replace("}}", ", Properties: {CidrBlock: 10.9.0.0/16}}}"))
        self.assertIn("10.9.0.0/16", run("show", self.scratch).stdout)


unittest.main()
