"""Times a frame of Rastrum beside Mesa's softpipe, which draws it without modelling any timing.

Both times are CPU time on one thread, for frames 1 to N, and the best of the repeats.
Rastrum's is a run of 1 + N frames less a run of one, without images, divided by N.
softpipe's covers the OpenGL calls from the clear to the finish.
`agree` is the share of frame 0's drawn pixels on which the two are within 4/255.
"""

import argparse
import ctypes
import math
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from peer import gl, glmark2, simulator, sweeps, tracing
from peer.assets import Folder
from peer.pictures import compare
from peer.renderer import Renderer
from peer.scene_file import Unsupported
from peer.simulator import positive
from peer.workloads import STANDARD, WORKLOADS

LEAST_AGREEMENT = 0.99
ROW = "{:<20}{:>12}{:>12}{:>8}{:>14}{:>11}{:>9}{:>9}"
HEADINGS = ("workload", "softpipe ms", "rastrum ms", "ratio", "cycles/frame", "Mcycles/s",
            "peak MB", "agree")


class Result(NamedTuple):
    """For one frame. NaN marks what could not be measured."""
    softpipe_seconds: float
    seconds: float
    cycles: float
    peak_bytes: int
    agreement: float

    @property
    def ratio(self) -> float:
        return self.softpipe_seconds / self.seconds

    def cells(self) -> list[str]:
        columns = ((self.softpipe_seconds * 1e3, "{:.1f}"), (self.seconds * 1e3, "{:.1f}"),
                   (self.ratio, "{:.2f}x"), (self.cycles, "{:,.0f}"),
                   (self.cycles / self.seconds / 1e6, "{:.1f}"), (self.peak_bytes / 1e6, "{:.0f}"),
                   (self.agreement, "{:.2%}"))
        return ["-" if math.isnan(value) else style.format(value) for value, style in columns]


def open_peer(api: ctypes.CDLL, scene: Path) -> Renderer | None:
    try:
        return Renderer(api, scene)
    except Unsupported as reason:
        print(f"{scene}: timing Rastrum alone, as {reason}", file=sys.stderr)
        return None


def benchmark(api: ctypes.CDLL, scene: Path, frames: int, repeats: int) -> Result:
    picture = simulator.first_picture(scene)  # first, since Rastrum explains bad input best
    peer, agreement = open_peer(api, scene), math.nan
    if peer:
        peer.render(0)
        agreement = compare(picture, peer.picture(), peer.background()).share
    short_runs, long_runs, peer_runs = [], [], []
    for _ in range(repeats):  # in turns, so that a busy spell of the host hits both alike
        short_runs.append(simulator.measure(scene, 1))
        long_runs.append(simulator.measure(scene, 1 + frames))
        peer_runs.append(sum(map(peer.render, range(1, 1 + frames))) if peer else math.nan)
    short, long = min(short_runs), min(long_runs)
    seconds = (long.cpu_seconds - short.cpu_seconds) / frames
    return Result(min(peer_runs) / frames, seconds if seconds > 0 else math.nan,
                  (long.cycles - short.cycles) / frames, long.peak_bytes, agreement)


def report(scenes: list[Path], frames: int, repeats: int) -> int:
    api, results = gl.open_context("softpipe"), []
    print(ROW.format(*HEADINGS), flush=True)
    for scene in scenes:
        results.append(benchmark(api, scene, frames, repeats))
        print(ROW.format(scene.stem, *results[-1].cells()), flush=True)
    if ratios := [result.ratio for result in results if not math.isnan(result.ratio)]:
        mean = f"{statistics.geometric_mean(ratios):.2f}x"
        print(ROW.format("geometric mean", "", "", mean, "", "", "", "").rstrip())
    if any(result.agreement < LEAST_AGREEMENT for result in results):
        print(f"Some pictures agree on less than {LEAST_AGREEMENT:.0%}.", file=sys.stderr)
        return 1
    return 0


def parse_arguments() -> argparse.Namespace:
    listing = "\n".join(f"  {name:<19}{workload.__doc__}" for name, workload in WORKLOADS.items())
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__,
                                     epilog=f"workloads:\n{listing}",
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="*", metavar="WORKLOAD|FILE",
                        default=[workload.__name__ for workload in STANDARD],
                        help="workloads, or scenes and models of your own (default: the first six)")
    parser.add_argument("--frames", type=positive, default=8, metavar="N",
                        help="frames to time (default: %(default)s)")
    parser.add_argument("--repeats", type=positive, default=3, metavar="N",
                        help="measurements to take the best of (default: %(default)s)")
    parser.add_argument("--tracing", action="store_true",
                        help="time waveforms, timelines and `pixel` beside the plain run instead")
    parser.add_argument("--glmark2", action="store_true",
                        help="time replays of glmark2's scenes instead")
    parser.add_argument("--sweep", action="store_true",
                        help="time a sweep of 100 points beside its single runs instead")
    parser.add_argument("--reports", action="store_true",
                        help="time the writing and opening of large HTML reports instead")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the generated scenes in DIR")
    parser.add_argument("--generate-only", action="store_true", help="with --keep: time nothing")
    arguments = parser.parse_args()
    if arguments.generate_only and not arguments.keep:
        parser.error("--generate-only needs --keep")
    for name in arguments.inputs:
        if name not in WORKLOADS and not Path(name).is_file():
            parser.error(f"'{name}' is neither a file nor one of {', '.join(WORKLOADS)}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    with TemporaryDirectory() as scratch:
        try:
            if arguments.glmark2:
                return glmark2.report_speed(arguments.frames, arguments.repeats)
            if arguments.sweep:
                return sweeps.report(arguments.frames, arguments.repeats)
            if arguments.reports:
                from peer import reports  # only this needs Selenium
                return reports.report(arguments.repeats)
            folder = Folder(arguments.keep or Path(scratch))
            scenes = [folder.scene(name, WORKLOADS[name](folder)) if name in WORKLOADS
                      else Path(name) for name in arguments.inputs]
            if arguments.generate_only:
                return 0
            if arguments.tracing:
                return tracing.report(scenes, arguments.repeats)
            return report(scenes, arguments.frames, arguments.repeats)
        except (simulator.SimulatorError, OSError) as error:
            print(error, file=sys.stderr)
            return 2


if __name__ == "__main__":
    sys.exit(main())
