"""glmark2: its own validation, and the CPU time of its scenes."""

import re
import statistics
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from peer import simulator
from peer.drivers import SOFTPIPE, command_on, run_on

PROGRAMS = ("glmark2", "glmark2-es2")
TIMED_PROGRAM = ["glmark2-es2", "--off-screen"]
CPU_SECONDS = 120
ROW = "{:<52.52}{:>12}{:>12}{:>8}{:>14}{:>9}"


def validate(driver: str, program: str) -> dict[str, str]:
    """Each default scene's verdict: Success, Failure, or Unknown if glmark2 has no check for it."""
    ended = run_on(driver, [program, "--validate"], CPU_SECONDS)
    if ended.returncode:
        raise simulator.SimulatorError(f"{program} on {driver}: {ended.stdout.strip()}")
    found = re.findall(r"^\[(\w+)\] (.*): Validation: (\w+)", ended.stdout, re.MULTILINE)
    return {f"{scene}:{options}".removesuffix(":<default>"): verdict
            for scene, options, verdict in found}


def count_verdicts(verdicts: dict[str, str]) -> str:
    return ", ".join(f"{count} {word}" for word, count in Counter(verdicts.values()).items())


def scene_command(scene: str, frames: int) -> list[str]:
    return [*TIMED_PROGRAM, "--benchmark", f"{scene}:nframes={frames}:duration=1000000"]


def softpipe_seconds(scene: str, frames: int) -> float:
    start = simulator.children_cpu_seconds()
    simulator.check_call(command_on(SOFTPIPE, scene_command(scene, frames)))
    return simulator.children_cpu_seconds() - start


def time_scene(scene: str, frames: int, repeats: int) -> float:
    """Prints the scene's row, and returns its ratio."""
    with TemporaryDirectory() as folder:
        trace = Path(folder, "scene.rtrace")
        simulator.run(["capture", "-o", trace, "--", *scene_command(scene, 1 + frames)], [])
        runs = [(softpipe_seconds(scene, 1), softpipe_seconds(scene, 1 + frames),
                 simulator.measure(trace, 1), simulator.measure(trace, 1 + frames))
                for _ in range(repeats)]
    peer = (min(run[1] for run in runs) - min(run[0] for run in runs)) / frames
    short, long = min(run[2] for run in runs), min(run[3] for run in runs)
    ours = (long.cpu_seconds - short.cpu_seconds) / frames
    print(ROW.format(scene, f"{peer * 1e3:.1f}", f"{ours * 1e3:.1f}", f"{peer / ours:.2f}x",
                     f"{(long.cycles - short.cycles) / frames:,.0f}",
                     f"{long.peak_bytes / 1e6:.0f}"), flush=True)
    return peer / ours


def report_speed(frames: int, repeats: int) -> int:
    print(ROW.format("scene", "softpipe ms", "rastrum ms", "ratio", "cycles/frame", "peak MB"))
    ratios = [time_scene(scene, frames, repeats) for scene in validate(SOFTPIPE, TIMED_PROGRAM[0])]
    mean = f"{statistics.geometric_mean(ratios):.2f}x"
    print(ROW.format("geometric mean", "", "", mean, "", "").rstrip())
    return 0
