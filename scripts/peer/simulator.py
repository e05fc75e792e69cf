"""Runs the program that the environment variable RASTRUM_PROGRAM names."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Sequence

from peer.pictures import Picture, read_picture

Word = str | Path


class SimulatorError(Exception):
    """What the program wrote to stderr."""


def check_call(command: Sequence[Word]) -> str:
    """Returns what it wrote to stdout."""
    result = subprocess.run(command, capture_output=True, errors="replace")
    if result.returncode:
        raise SimulatorError(result.stderr.strip() or f"exit status {result.returncode}")
    return result.stdout


def command(*arguments: Word) -> list[Word]:
    return [os.environ["RASTRUM_PROGRAM"], *arguments]


def run(*arguments: Word) -> str:
    return check_call(command(*arguments))


def first_picture(scene: Path, *options: str) -> Picture:
    with TemporaryDirectory() as folder:
        run("run", "-o", folder, "--frames", "1", *options, "--", scene)
        return read_picture(Path(folder, "frame_0000.png"))
