"""Runs the program that the environment variable RASTRUM_PROGRAM names."""

import json
import os
import resource
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from peer.pictures import Picture, read_picture


class Cost(NamedTuple):
    cpu_seconds: float
    cycles: int
    peak_bytes: int


class SimulatorError(Exception):
    """What the program wrote to stderr."""


def run(scene: Path, folder: str, options: list[str], wrapper: list[str]) -> None:
    command = [*wrapper, os.environ["RASTRUM_PROGRAM"], "run", "-o", folder, *options, "--", scene]
    result = subprocess.run(list(map(str, command)), capture_output=True, errors="replace")
    if result.returncode:
        raise SimulatorError(result.stderr.strip() or f"exit status {result.returncode}")


def first_picture(scene: Path) -> Picture:
    with TemporaryDirectory() as folder:
        run(scene, folder, ["--frames", "1"], [])
        return read_picture(Path(folder, "frame_0000.png"))


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(scene: Path, frames: int) -> Cost:
    """A whole run without images. A child of ours would inherit our peak memory; time's won't."""
    with TemporaryDirectory() as folder:
        peak = Path(folder, "peak_kb")
        start = children_cpu_seconds()
        run(scene, folder, ["--frames", str(frames), "--no-images"],
            ["/usr/bin/time", "--format=%M", f"--output={peak}"])
        seconds = children_cpu_seconds() - start
        cycles = json.loads(Path(folder, "stats.json").read_bytes())["cycles"]
        return Cost(seconds, cycles, 1024 * int(peak.read_text()))
