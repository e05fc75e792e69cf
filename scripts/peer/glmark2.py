"""glmark2: its own validation, and the CPU time of its scenes."""

import re
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from peer import simulator
from peer.drivers import SOFTPIPE, command_on, run_on
from peer.measure import Cost, Plan, Table, best_per_frame, command_cost, cost, run_cost

PROGRAMS = ("glmark2", "glmark2-es2")
TIMED_PROGRAM = ["glmark2-es2", "--off-screen"]
CPU_SECONDS = 120
COLUMNS = {"softpipe ms": Table.TENTHS, "rastrum ms": Table.TENTHS, "ratio": Table.RATIO,
           "cycles/frame": Table.WHOLE, "peak MB": Table.WHOLE}
CAPTURE_COLUMNS = {"replay ms": Table.TENTHS, "capture": Table.RATIO, "capture -o": Table.RATIO,
                   "softpipe": Table.RATIO, "peak MB": Table.WHOLE}
# Many vertices, many pixels, many draws, new buffers in every frame, and rendering to textures.
CAPTURED = ("build:use-vbo=true", "build:use-vbo=false", "texture:texture-filter=linear", "ideas",
            "buffer:update-method=subdata", "shadow", "jellyfish")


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


def softpipe_cost(scene: str, frames: int) -> Cost:
    return command_cost(command_on(SOFTPIPE, scene_command(scene, frames)))


def capture_cost(scene: str, options: list[str], frames: int) -> Cost:
    return cost("capture", *options, "--", *scene_command(scene, frames))


def frame_costs(scene: str, plan: Plan, with_capture: bool) -> list[Cost]:
    """On softpipe and replayed; then captured, without and with recording."""
    with TemporaryDirectory() as folder:
        trace = Path(folder, "scene.rtrace")
        capture_cost(scene, [f"--output={trace}"], 1 + plan.frames)
        trials = [partial(softpipe_cost, scene), partial(run_cost, trace, plan.options)]
        if with_capture:
            recording = [*plan.options, f"--output={folder}/again.rtrace"]
            trials += [partial(capture_cost, scene, each) for each in (plan.options, recording)]
        return list(best_per_frame(dict(enumerate(trials)), plan).values())


def report_replays(plan: Plan) -> int:
    table = Table("scene", COLUMNS, 52)
    for scene in validate(SOFTPIPE, TIMED_PROGRAM[0]):
        peer, ours = frame_costs(scene, plan, with_capture=False)
        table.add(scene, peer.ms, ours.ms, peer.ms / ours.ms, ours.cycles, ours.peak_mb)
    table.add_means()
    return 0


def report_captures(plan: Plan) -> int:
    """As multiples of the replay. A capture's time includes the program's and Mesa's."""
    table = Table("scene", CAPTURE_COLUMNS, 32)
    for scene in CAPTURED:
        peer, replay, live, recorded = frame_costs(scene, plan, with_capture=True)
        table.add(scene, replay.ms, *(each.ms / replay.ms for each in (live, recorded, peer)),
                  recorded.peak_mb)
    table.add_means()
    return 0
