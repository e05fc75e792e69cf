"""Proves the rasterizer's flow control, synthesizes its units, and prints their size and depth.

Cells are one-bit gates and flip-flops, without the memories. A path's length is in gates.
Exit status: 0 done; 1 a latch, a combinational loop or a failed proof; 2 bad usage or input.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from rtl.common import BadInput, new_parser, rastrum_config, run_tool
from rtl.netlist import Shape, Synthesis
from rtl.proofs import prove_all
from rtl.source import GENERATED, TOP, Design
from rtl.yosys import Workshop

HEADINGS = ("Cells", "Flip-flops", "Memory bits", "Longest path")


def parse_arguments() -> argparse.Namespace:
    parser = new_parser("synth", __doc__)
    parser.add_argument("units", nargs="*", metavar="UNIT",
                        help=f"synthesize only these; {TOP} is the whole")
    parser.add_argument("--prove", action="store_true", help="run the proofs, and no synthesis "
                        "but that of the units named")
    parser.add_argument("--modules", action="store_true", help="add a row for every module")
    parser.add_argument("-c", "--config", dest="settings", action="append", metavar="FILE",
                        type="--config={}".format, help="parameters, as for rastrum run")
    parser.add_argument("--set", dest="settings", action="append", metavar="NAME=VALUE",
                        type="--set={}".format, help="one parameter, as for rastrum run")
    return parser.parse_intermixed_args()


def print_table(title: str, rows: dict[str, Shape], synthesis: Synthesis) -> None:
    figures = {name: synthesis.figures(shape) for name, shape in rows.items()}
    width = max(map(len, [title, *rows]))
    print(f"{title:{width}}", *(f"{heading:>13}" for heading in HEADINGS))
    for name, values in figures.items():
        print(f"{name:{width}}", *(f"{value:13,}" for value in values))


def synthesize(workshop: Workshop, names: list[str], arguments: argparse.Namespace) -> None:
    print(f"Synthesizing {', '.join(names)}", file=sys.stderr)
    synthesis = Synthesis(workshop)
    shapes = [Shape(TOP), *(unit.shape for unit in synthesis.synthesize(Shape(TOP)).instances)]
    rows = {shape.module: shape for name in names for shape in shapes if shape.module == name}
    synthesis.add(list(rows.values()), arguments.jobs)
    if arguments.modules:
        print_table("Module", {str(shape): shape for shape in sorted(synthesis.modules)}, synthesis)
        print()
    print_table("Unit", rows, synthesis)
    print("No latch and no combinational loop.")


def main() -> None:
    arguments = parse_arguments()
    design = Design(arguments.rtl)
    everything = [*design.units, TOP]
    for name in arguments.units:
        if name not in everything:
            raise BadInput(f"unknown unit '{name}'; the units are {', '.join(everything)}")
    with TemporaryDirectory() as folder:
        workshop = Workshop(Path(folder), design)
        if arguments.settings:
            workshop.replace(GENERATED, rastrum_config("--systemverilog", *arguments.settings))
        if arguments.prove or not arguments.units:
            prove_all(workshop, arguments.jobs)
        if arguments.units or not arguments.prove:
            synthesize(workshop, arguments.units or everything, arguments)


if __name__ == "__main__":
    run_tool(main)
