"""Runs the program that the environment variable RASTRUM_PROGRAM names."""

import json
import os
import resource
import subprocess
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import NamedTuple

from peer.pictures import Picture, read_picture


class Cost(NamedTuple):
    cpu_seconds: float
    cycles: int
    peak_bytes: int


class SimulatorError(Exception):
    """What the program wrote to stderr."""


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def check_call(command: list[str]) -> None:
    result = subprocess.run(command, capture_output=True, errors="replace")
    if result.returncode:
        raise SimulatorError(result.stderr.strip() or f"exit status {result.returncode}")


def run(arguments: list[str | Path], wrapper: list[str]) -> None:
    check_call([*wrapper, os.environ["RASTRUM_PROGRAM"], *map(str, arguments)])


def first_picture(scene: Path) -> Picture:
    with TemporaryDirectory() as folder:
        run(["run", "-o", folder, "--frames", "1", "--", scene], [])
        return read_picture(Path(folder, "frame_0000.png"))


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost(arguments: list[str | Path]) -> tuple[float, int]:
    """CPU seconds and peak bytes. A child of ours would inherit our peak memory; time's won't."""
    with NamedTemporaryFile() as peak_kb:
        start = children_cpu_seconds()
        run(arguments, ["/usr/bin/time", "--format=%M", f"--output={peak_kb.name}"])
        return children_cpu_seconds() - start, 1024 * int(peak_kb.read())


def measure(scene: Path, frames: int) -> Cost:
    """A whole run without images."""
    with TemporaryDirectory() as folder:
        seconds, peak_bytes = cost(["run", "-o", folder, "--frames", str(frames), "--no-images",
                                    "--", scene])
        cycles = json.loads(Path(folder, "stats.json").read_bytes())["cycles"]
        return Cost(seconds, cycles, peak_bytes)
