"""Runs sweeps as a user would, in a folder of each test's own."""

import contextlib
import csv
import json
import os
import signal
import subprocess
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

PROGRAM = os.path.abspath(os.environ["RASTRUM_PROGRAM"])
TRACES = Path(__file__).resolve().parents[2] / "traces"

SCENE = """\
size: [48, 32]
camera: {eye: [0, 0, 3]}
draws:
  - &near {shape: cube, scale: 0.5, rotate: {yaw: 30}, texture: {pattern: checker, size: 16}}
  - {<<: *near, translate: [1, 0, -1]}
"""

# With this many frames, a point does not end within any test.
ENDLESS = 100_000_000


def read_json(path: Path | str) -> Any:
    return json.loads(Path(path).read_bytes())


def read_rows(folder: str = "out") -> list[dict[str, str]]:
    with open(Path(folder, "results.csv"), newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, strict=True))


def finished(folder: str = "out") -> dict[Path, tuple[int, int]]:
    """Each stats.json, with what would change if it were written again."""
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns)
            for path in Path(folder).glob("points/*/stats.json")}


def children(process: int) -> list[int]:
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if int(path.read_text().rpartition(")")[2].split()[1]) == process:
                found.append(int(path.parent.name))
    return found


def is_running(process: int) -> bool:
    with contextlib.suppress(OSError):
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


def wait_until(condition: Callable[[], object], seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.01)


def end_group(process: "subprocess.Popen[str]") -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.communicate()


class SweepTest(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(contextlib.chdir(self.enterContext(TemporaryDirectory())))
        Path("scene.yaml").write_text(SCENE)

    def start(self, *arguments: str, program: str = PROGRAM) -> "subprocess.Popen[str]":
        process = subprocess.Popen(
            [program, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            errors="replace", start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(lambda: process.returncode is not None or end_group(process))
        return process

    def finish(self, process: "subprocess.Popen[str]", status: int = 0) -> str:
        printed = process.communicate(timeout=240)[0]
        self.assertEqual(process.returncode, status, printed)
        self.assertNotIn("Sanitizer", printed)  # whose status is that of a failed point
        return printed

    def sweep(self, *arguments: str, status: int = 0, program: str = PROGRAM) -> str:
        return self.finish(self.start("sweep", *arguments, program=program), status)

    def single_run(self, *arguments: str) -> Any:
        self.finish(self.start("run", "-o", "single", "--no-images", *arguments))
        return read_json("single/stats.json")
