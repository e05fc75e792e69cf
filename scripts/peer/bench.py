"""Times a frame of Rastrum beside Mesa's softpipe, which draws it without modelling any timing.

Both times are CPU time on one thread, for frames 1 to N, and the best of the repeats.
Rastrum's is a run of 1 + N frames less a run of one, without images, divided by N.
softpipe's covers the OpenGL calls from the clear to the finish.
`agree` is the share of frame 0's drawn pixels on which the two are within 4/255.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from options import positive
from peer import cosim, designs, glmark2, loading, scaling, softpipe, sweeps, tracing
from peer.assets import Folder
from peer.measure import Plan
from peer.simulator import SimulatorError
from peer.workloads import STANDARD, WORKLOADS


def report_pages(plan: Plan) -> int:
    from peer import reports  # only this needs Selenium
    return reports.report(plan)


OF_INPUTS = {
    "designs": (designs.report, "each render mode and preset, beside the default GPU"),
    "loading": (loading.report, "a model, a scene and a trace: loading, simulating and the PNG"),
    "tracing": (tracing.report, "waveforms, timelines and `pixel`, beside the plain run"),
    "cosim": (cosim.report, "lockstep, beside the RTL alone and the C alone"),
}
SELF_CONTAINED = {
    "scaling": (scaling.report, "10 and 100 times the triangles, pixels, draws and frames"),
    "glmark2": (glmark2.report_replays, "replays of glmark2's scenes, beside softpipe"),
    "capture": (glmark2.report_captures, "captures of some of those, beside their replays"),
    "sweep": (sweeps.report, "a sweep of 100 points, beside its single runs"),
    "reports": (report_pages, "the writing and opening of large HTML reports"),
}


def new_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:<19}{workload.__doc__}" for name, workload in WORKLOADS.items())
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__, allow_abbrev=False,
                                     epilog=f"workloads:\n{listing}",
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="*", metavar="WORKLOAD|FILE",
                        help="workloads, or scenes and models of your own (default: the first six)")
    parser.add_argument("--frames", type=positive, default=8, metavar="N",
                        help="frames to time (default: %(default)s)")
    parser.add_argument("--repeats", type=positive, default=3, metavar="N",
                        help="measurements to take the best of (default: %(default)s)")
    parser.add_argument("-c", "--config", "--preset", action="append", default=[],
                        metavar="FILE|PRESET", help="the GPU, as for `rastrum run`; repeats")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE",
                        help="set a GPU parameter; repeats")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the generated scenes in DIR")
    parser.add_argument("--generate-only", action="store_true", help="with --keep: time nothing")
    modes = parser.add_argument_group("time instead").add_mutually_exclusive_group()
    for name, (_, meaning) in [*OF_INPUTS.items(), *SELF_CONTAINED.items()]:
        modes.add_argument(f"--{name}", dest="mode", action="store_const", const=name, help=meaning)
    return parser


def parse_arguments() -> argparse.Namespace:
    parser = new_parser()
    arguments = parser.parse_args()
    if arguments.generate_only and not arguments.keep:
        parser.error("--generate-only needs --keep")
    if arguments.inputs and arguments.mode in SELF_CONTAINED:
        parser.error(f"--{arguments.mode} has its own workloads")
    for name in arguments.inputs:
        if name not in WORKLOADS and not Path(name).is_file():
            parser.error(f"'{name}' is neither a file nor one of {', '.join(WORKLOADS)}")
    return arguments


def run(arguments: argparse.Namespace, scratch: Path) -> int:
    plan = Plan(arguments.frames, arguments.repeats,
                [f"--{option}={value}" for option in ("config", "set")
                 for value in getattr(arguments, option)])
    if arguments.mode in SELF_CONTAINED:
        return SELF_CONTAINED[arguments.mode][0](plan)
    folder = Folder(arguments.keep or scratch)
    scenes = [folder.scene(name, WORKLOADS[name](folder)) if name in WORKLOADS else Path(name)
              for name in arguments.inputs or [workload.__name__ for workload in STANDARD]]
    if arguments.generate_only:
        return 0
    return (OF_INPUTS[arguments.mode][0] if arguments.mode else softpipe.report)(scenes, plan)


def main() -> int:
    with TemporaryDirectory() as scratch:
        try:
            return run(parse_arguments(), Path(scratch))
        except (SimulatorError, OSError) as error:
            print(error, file=sys.stderr)
            return 2


if __name__ == "__main__":
    sys.exit(main())
