"""--timeout, --memory and Ctrl-C end every phase with `unknown`, and leave no half file."""

import ipaddress
import json
import os
import resource
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

CANREACH = os.environ["CANREACH"]
OFFICE = "examples/designs/office.yaml"
PATIENCE = 60  # seconds; without the limit, each of these would wait for ever
COMMANDS = [["path", "--from", "gateway:lan", "--to", "gateway:dmz"], ["check"], ["show"],
            ["matrix"], ["lint"], ["diff", "--before", OFFICE, "--after"],
            ["rollout", "--before", OFFICE, "--after"], ["prove"]]
Limit = tuple[list[str], str]  # the options, and the reason that is given
TIME: Limit = (["--timeout", "0.2"], "time limit")
MEMORY: Limit = (["--memory", "48M"], "memory limit")
CTRL_C: Limit = ([], "interrupted")


def hard_design() -> str:
    """Compares two addresses bit by bit, which takes a diagram of 2^31 nodes."""
    bits = [f"0.0.0.0/{ipaddress.IPv4Address(1 << bit)}" for bit in range(31)]
    steps = [{"match": {"ip_src": bit, "ip_dst": bit}, "actions": [{"drop": True}]} for bit in bits]
    return json.dumps({
        "networks": [{"id": "gateway", "interfaces": ["lan", "dmz"],
                      "policies": [{"steps": [*steps, {"actions": [{"forward": ["dmz"]}]}]}]}],
        "properties": [{"from": "gateway:lan", "to": "gateway:dmz", "expect": "possible"}]})


def sample_for(command: list[str]) -> str:
    return "examples/models/login.smv" if command == ["prove"] else OFFICE


def start(*arguments: object, **options: Any) -> subprocess.Popen[bytes]:
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.Popen([CANREACH, *map(str, arguments)], **options)


def interrupt(process: subprocess.Popen[bytes], once_it_waits: bool = False) -> None:
    """Sends Ctrl-C once the process catches it."""
    while process.poll() is None:
        status = dict(line.split(":", 1)
                      for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
        if int(status["SigCgt"], 16) >> (signal.SIGINT - 1) & 1 and (
                not once_it_waits or "sleeping" in status["State"]):
            break
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)


class Stopping(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def pipe(self, holding: bytes) -> tuple[int, int]:
        """A pipe that has taken as much of the bytes as fits, and stays open."""
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        os.set_blocking(writer, False)
        os.write(writer, holding)
        os.set_blocking(writer, True)
        return reader, writer

    def ends_unknown(self, process: subprocess.Popen[bytes], reason: str) -> None:
        self.addCleanup(process.kill)
        output, errors = process.communicate(timeout=PATIENCE)
        with self.subTest(process.args):
            self.assertEqual(process.returncode, 3, errors)
            self.assertIn(reason, ((output or b"") + errors).decode())
            if "json" in str(process.args):
                self.assertEqual({result["verdict"] for result in json.loads(output)["results"]},
                                 {"unknown"})

    def test_a_stalled_input_gives_no_verdict_even_if_what_came_is_valid(self) -> None:
        os.mkfifo(fifo := self.scratch / "fifo")
        waiting = []
        for command in COMMANDS:
            text = Path(sample_for(command)).read_bytes()
            for source, (limit, reason) in ("-", TIME), (str(fifo), TIME), ("-", CTRL_C):
                waiting.append((start(*command, source, "--format", "json", *limit,
                                      stdin=self.pipe(text)[0]), reason))
                if not limit:
                    interrupt(waiting[-1][0])
        waiting.append((start("check", OFFICE, "--baseline", fifo, "--format", "json",
                              "--timeout", "0.2"), "time limit"))
        for process, reason in waiting:
            self.ends_unknown(process, reason)

    def test_memory_ends_an_input_without_end(self) -> None:
        for command in COMMANDS:
            self.ends_unknown(start(*command, "/dev/zero", "--format", "json", "--memory", "48M"),
                              "memory limit")

    def test_a_long_parse_stops_by_itself(self) -> None:
        file = self.scratch / "long"
        for command, text in (("show", "networks:\n" + "- a\n" * 3000000),
                              ("prove", "MODULE main\n" + "INVAR !a\n" * 1000000)):
            file.write_text(text)
            self.ends_unknown(start(command, file, *MEMORY[0]), "not read to")

    def test_an_analysis_that_would_not_end(self) -> None:
        (design := self.scratch / "design").write_text(hard_design())
        (model := self.scratch / "model").write_text(
            "MODULE main VAR a : word[128]; b : word[128]; c : word[128];\n"
            "INVARSPEC a * (b + c) = a * b + a * c\n")
        for command in COMMANDS:
            for limit, reason in (TIME, MEMORY, CTRL_C) if command != ["show"] else ():
                process = start(*command, model if command == ["prove"] else design, *limit,
                                "--format", "json")
                if not limit:
                    time.sleep(0.1)
                    interrupt(process)
                self.ends_unknown(process, reason)

    def test_a_stalled_output(self) -> None:
        waiting = []
        for command in COMMANDS:
            for limit, reason in TIME, CTRL_C:
                waiting.append((start(*command, sample_for(command), *limit,
                                      stdout=self.pipe(b"x" * (1 << 21))[1]), reason))
                if not limit:
                    interrupt(waiting[-1][0], once_it_waits=True)
        for process, reason in waiting:
            self.addCleanup(process.kill)
            process.communicate(timeout=PATIENCE)
            self.assertEqual(process.returncode, 3, process.args)

    def test_a_layout_that_does_not_end(self) -> None:
        (dot := self.scratch / "dot").write_text("#!/bin/sh\nexec sleep 1000\n")
        dot.chmod(0o755)
        # The stand-in holds the pipe for errors open for as long as it lives.
        self.ends_unknown(start("show", OFFICE, "--format", "svg", "--timeout", "0.3",
                                env={**os.environ, "PATH": f"{self.scratch}:/usr/bin:/bin"}),
                          "time limit")

    def test_a_full_disk_keeps_the_old_file(self) -> None:
        (report := self.scratch / "report").write_text("old")
        for command in COMMANDS:
            process = start(*command, sample_for(command), "--format", "html", "--output", report,
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)))
            self.assertIn(b"File too large", process.communicate()[1])
            self.assertEqual(process.returncode, 2)
            self.assertEqual([(file, file.read_text()) for file in self.scratch.iterdir()],
                             [(report, "old")])

    def test_an_output_pipe_that_closes(self) -> None:
        os.mkfifo(fifo := self.scratch / "fifo")
        process = start("check", "examples/designs/festival", "--format", "html", "--output", fifo)
        fifo.open("rb").close()
        self.assertIn(b"Broken pipe", process.communicate()[1])
        self.assertEqual(process.returncode, 2)

    def test_a_kill_leaves_the_old_file_or_the_whole_new_one(self) -> None:
        report = self.scratch / "report"
        for number in [signal.SIGTERM, signal.SIGKILL] * 4:
            report.write_text("old")
            process = start("check", OFFICE, "--format", "html", "--output", report)
            while process.poll() is None and os.listdir(self.scratch) == ["report"]:
                pass  # until it has begun to write
            process.send_signal(number)
            process.communicate()
            self.assertRegex(report.read_text(), r"\Aold\Z|</html>\s*\Z")
            for other in set(self.scratch.iterdir()) - {report}:
                self.assertEqual(number, signal.SIGKILL)
                other.unlink()


unittest.main()
