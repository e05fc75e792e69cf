"""The runs of `rastrum cosim` that can see a fault, the cheapest first."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rtl.common import MODEL, rastrum_config
from rtl.source import OPERATORS, TOP, Design

OPERAND_SETS, TRIANGLES = 50_000, 5_000
LONGER = 40  # times, before a fault is given up on
SLOTS = "command_processor.draws_in_flight"
# Random stimulus never passes the binner, so it leaves the ports of that cut idle.
TILED, TILED_INPUT = "tiled", MODEL.parent / "traces" / "mirror.rtrace"


class Parameter(NamedTuple):
    default: int
    least: int
    most: int


def tight(name: str, parameter: Parameter, position: int) -> int:
    """Queues fill, intervals pause and latencies need padding, differently in each unit."""
    default, least, most = parameter
    if name.endswith("latency"):
        return min(default + 2 + position % 3, most)
    if name.endswith(("interval", "cycles")):
        return 2 + position % 2
    if name.endswith("fifo_depth"):
        return least + position % 3
    return 3 if name == SLOTS else min(2 * default, most)


PARAMETER_SETS: dict[str, Callable[[str, Parameter, int], int]] = {
    "tight": tight,
    "least": lambda name, parameter, position: parameter.least,
    "default": lambda name, parameter, position: parameter.default,
}


class Check(NamedTuple):
    unit: str  # empty for the float operators
    parameter_set: str = ""
    is_long: bool = False

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.unit or "operators", self.parameter_set,
                                       "long" if self.is_long else ""]))


class Checks:
    def __init__(self, design: Design) -> None:
        self.design = design
        rows = re.findall(r"^\| `([\w.]+)` \| (\d+) \| [^|\d]*(\d+) to (\d+) \|",
                          rastrum_config("--markdown"), re.MULTILINE)
        self.parameters = {name: Parameter(*map(int, numbers)) for name, *numbers in rows
                           if name == SLOTS or name.partition(".")[0] in design.units}

    def cost(self, owner: str) -> int:
        """A guess at the time to build: all instances and calls, however deep."""
        return 1 + sum(map(self.cost, self.design.uses[owner]))

    def least_holder(self, owner: str) -> str:
        holders = [unit for unit in self.design.units if owner in self.design.parts(unit)]
        return min(holders, key=self.cost, default=TOP)

    def for_fault_in(self, owner: str) -> Iterator[Check]:
        """A longer run needs no new build, so it comes before other parameters."""
        if any(owner in self.design.parts(operator) for operator in OPERATORS):
            yield from (Check(""), Check("", is_long=True))
        holders = [unit for unit in self.design.units
                   if owner not in OPERATORS and owner in self.design.parts(unit, OPERATORS)]
        for parameter_set in PARAMETER_SETS:
            for unit in [TOP] if owner == TOP else sorted(holders, key=self.cost):
                yield from (Check(unit, parameter_set), Check(unit, parameter_set, is_long=True))
        if owner == TOP:
            yield Check(TOP, TILED)

    def arguments(self, check: Check) -> list[str]:
        times = LONGER if check.is_long else 1
        if not check.unit:
            return [f"--operators={times * OPERAND_SETS}"]
        if check.parameter_set == TILED:
            return [str(TILED_INPUT), "--frames=1", "--set=render.mode=tiled"]
        choose = PARAMETER_SETS[check.parameter_set]
        sections = [*self.design.units, SLOTS.partition(".")[0]]
        values = {name: choose(name, parameter, sections.index(name.partition(".")[0]))
                  for name, parameter in self.parameters.items()}
        return [f"--unit={check.unit}", f"--random={times * TRIANGLES}",
                *(f"--set={name}={value}" for name, value in values.items())]
