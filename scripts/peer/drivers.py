"""Runs an OpenGL program on Rastrum or on one of Mesa's software drivers."""

import os
import shlex
import subprocess
from pathlib import Path
from typing import Mapping, Sequence

RASTRUM, SOFTPIPE, LLVMPIPE = "rastrum", "softpipe", "llvmpipe"


def command_on(driver: str, command: Sequence[str | Path]) -> list[str]:
    """The environment variable RASTRUM_OPTIONS may hold options for `rastrum capture`."""
    options = shlex.split(os.environ.get("RASTRUM_OPTIONS", ""))
    launcher = ([os.environ["RASTRUM_PROGRAM"], "capture", *options, "--"] if driver == RASTRUM else
                ["env", "LIBGL_ALWAYS_SOFTWARE=1", f"GALLIUM_DRIVER={driver}", "LP_NUM_THREADS=0"])
    return [*launcher, *map(str, command)]


def run_on(driver: str, command: Sequence[str | Path], cpu_seconds: int,
           environment: Mapping[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    """Both streams come as `stdout`. The limit is on CPU time, so a busy host changes no result."""
    limits = ["prlimit", f"--cpu={cpu_seconds}", "--core=0", "timeout", str(30 * cpu_seconds)]
    return subprocess.run([*limits, *command_on(driver, command)], stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace",
                          env={**os.environ, **(environment or {})})
