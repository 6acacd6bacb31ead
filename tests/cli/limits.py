"""Input past each limit of docs/limits.md is refused, under caps on memory and processor time."""

import os
import resource
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

CANREACH = os.environ["CANREACH"]
SANITIZED = os.environ.get("CANREACH_SANITIZE") == "1"
VPC = "Resources:\n  V: {Type: 'AWS::EC2::VPC', Properties: {CidrBlock: %s}}\n"


def set_caps() -> None:
    seconds = 200 if SANITIZED else 20
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    if not SANITIZED:  # AddressSanitizer reserves terabytes
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def chain(count: int, line: Callable[[int], str]) -> str:
    return "".join(line(i) + "\n" for i in range(1, count + 1))


def doubling(value: str) -> str:
    """Sixty parameters, each of which uses the one before twice, as `@`."""
    return ("Parameters:\n  U: {Type: String}\n  P0: {Type: String, Default: 10.0.0.0/16}\n"
            + chain(60, lambda i: f"  P{i}: {{Type: String, Default: "
                    f"{value.replace('@', f'P{i - 1}')}}}")
            + "Conditions: {C: !Equals [!Ref U, a]}\n")


class Limits(unittest.TestCase):
    def setUp(self) -> None:
        self.file = Path(self.enterContext(tempfile.TemporaryDirectory())) / "input"

    def refused(self, text: str | None, message: str, command: str = "show") -> None:
        if text is not None:
            self.file.write_text(text)
        ran = subprocess.run([CANREACH, command, self.file], capture_output=True, text=True,
                             preexec_fn=set_caps)
        with self.subTest((text or "")[:200]):
            self.assertEqual((ran.returncode, ran.stdout), (2, ""), ran.stderr[:1000])
            self.assertIn(message, ran.stderr)

    def test_size(self) -> None:
        self.file.touch()
        os.truncate(self.file, (1 << 30) + 1)
        self.refused(None, "limit of 1 GiB")
        self.refused(None, "limit of 1 GiB", "prove")

    def test_nesting(self) -> None:
        for opening in "[", '{"a":', "a: [", "- ", "!If [":
            self.refused(opening * 100000, "nested more than 200 levels")
        self.refused("a0: &a0 x\n" + chain(300, lambda i: f"a{i}: &a{i} [*a{i - 1}]"),
                     "aliases nest")

    def test_aliases(self) -> None:
        message = "aliases expand to more than 10 million"
        self.refused("a0: &a0 x\n" + chain(60, lambda i: f"a{i}: &a{i} [*a{i - 1}, *a{i - 1}]"),
                     message)
        self.refused(f"a: &a {'x' * 1000000}\nb: [{'*a, ' * 100000}]\n", message)
        self.refused(f"a: &a {'x' * 1000000}\nb: [{'{*a : 1}, ' * 100000}]\n", message)
        self.refused("a: &a\n" + chain(1000, lambda i: f"  k{i}: 1") + "b:\n"
                     + "- {<<: *a}\n" * 100000, message)

    def test_names(self) -> None:
        start = "prefixes:\n  p0: [10.0.0.1, 10.0.0.2]\n"
        self.refused(start + chain(60, lambda i: f"  p{i}: [p{i - 1}, p{i - 1}]"),
                     "more than 10 million values")
        self.refused(start + chain(50000, lambda i: f"  p{i}: {{not: p{i + 1}}}"),
                     "nested more than 200 levels")

    def test_selectors(self) -> None:
        many = list(range(1000))
        self.refused(f"properties: [{{from: {{vpc: {many}, subnet: {many}}}, to: a, "
                     "expect: reachable}]\n", "a short list")

    def test_what_is_not_written_out(self) -> None:
        message, many = "stands for more than 5 million", list(range(10000))
        network = "networks: [{id: a, interfaces: %s, policies: [%s]}]\n"
        self.refused("prefixes:\n  p0: 10.0.0.1\n"
                     + chain(21, lambda i: f"  p{i}: [p{i - 1}, p{i - 1}]")
                     + network % ("x", "{steps: {routes: {p21: x}}}"), message)
        self.refused(network % (many, "{}, " * 10000), message)

    def test_values_that_double(self) -> None:
        for value in ("!Sub '${@}${@}'", "!Join ['', [!Ref @, !Ref @]]", "[!Ref @, !Ref @]",
                      "!If [C, [!Ref @], !Ref @]"):
            self.refused(doubling(value) + VPC % "!Ref P60", "expands to more than 10 million")

    def test_values_that_hold_themselves(self) -> None:
        start = "Parameters: {P: {Type: String, Default: {a: !Ref P, b: !Ref P}}}\n"
        for resources in (VPC % "!Ref P",
                          "Resources: {R: {Type: A::B::C, Properties: {a: !Ref P}}}\n",
                          "Resources: {R: {Type: AWS::A::B, Properties: {Subnets: !Ref P}}}\n"):
            self.refused(start + resources, "more than 400 levels deep")
        self.refused("Parameters:\n"
                     + chain(5000, lambda i: f"  P{i}: {{Type: String, Default: !Ref P{i + 1}}}")
                     + VPC % "!Ref P1", "more than 400 levels deep")

    def test_many_mistakes(self) -> None:
        self.refused("Resources:\n" + chain(20000, lambda i: (
            f"  R{i}: {{Type: 'AWS::EC2::RouteTable', Properties: {{VpcId: !Ref Missing{i}}}}}")),
            "unknown parameter or resource 'Missing1'")

    def test_loops(self) -> None:
        for body in "{}", "{'R${N1}${N2}${N3}${N4}': {Type: 'AWS::EC2::InternetGateway'}}":
            for i in range(1, 5):
                body = f"{{'Fn::ForEach::L{i}': [N{i}, {list(range(1000))}, {body}]}}"
            self.refused(f"Transform: AWS::LanguageExtensions\nResources: {body}\n",
                         "expands to more than 10 million")

    def test_nested_stacks(self) -> None:
        nest = "  S%d: {Type: 'AWS::CloudFormation::Stack', Properties: {TemplateURL: %s}}"
        self.refused("Resources:\n" + nest % (0, "input"), "stacks nest too deep")
        for level in range(8):
            (self.file.parent / f"t{level}").write_text(
                "Resources:\n" + chain(30, lambda i: nest % (i, f"t{level + 1}")))
        self.refused("Resources:\n" + nest % (0, "t0"), "stacks nest too deep")

    def test_smv(self) -> None:
        for text, message in (
                ("VAR w : word[65537];", "65536"),
                ("VAR w : word[5000]; INVAR w * w = w", "4096"),
                ("VAR a : array 0..65536 of boolean;", "at most 2^16 elements"),
                ("VAR a : array 0..65535 of array 0..65535 of boolean;", "limit of 1000000 names"),
                ("VAR a : array 0..65535 of word[65536];", "gates"),
                ("VAR e : {" + ",".join(map(str, range(4097))) + "};", "at most 4096 values"),
                ("INVAR " + "(" * 100000, "2000"),
                ("DEFINE " + chain(60000, lambda i: f"d{i} := !d{i + 1};") + "INVAR d1", "50000"),
                ("ISA m1 MODULE m61 "
                 + chain(60, lambda i: f"MODULE m{i} ISA m{i + 1} ISA m{i + 1}"), "statements"),
                (f"VAR {'a' * 4000} : array 0..65535 of array 0..14 of boolean;", "names")):
            self.refused("MODULE main INVARSPEC TRUE " + text, message, "prove")

    def test_circuits(self) -> None:
        for text, message in (
                ("aig 16777216 16777216 0 0 0\n", "at most 16777215"),
                ("aig 16777215 16777215 0 0 0\n", "at most 2^22 inputs"),
                ("aag 16777215 0 0 1 16777215\n", "cut short"),
                ("1 sort bitvec 65537\n", "from 1 to 65536"),
                ("1 sort bitvec 32\n2 sort array 1 1\n", "too large to expand"),
                ("1 sort bitvec 5000\n2 input 1\n3 mul 1 2 2\n", "4096"),
                ("1 sort bitvec 65536\n2 input 1\n"
                 + chain(5000, lambda i: f"{i + 2} not 1 {i + 1}"), "bits")):
            self.refused(text, message, "prove")


unittest.main()
