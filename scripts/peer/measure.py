"""How every benchmark measures and prints: CPU time, the best of repeats taken in turns."""

import json
import math
import resource
import statistics
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Callable, Mapping, NamedTuple, Sequence, TypeVar

from peer import simulator
from peer.simulator import Word

Key = TypeVar("Key")


class Plan(NamedTuple):
    frames: int
    repeats: int
    options: list[str]  # that choose the GPU


class Cost(NamedTuple):
    """NaN marks what could not be measured."""
    seconds: float = math.nan
    peak_mb: float = math.nan
    cycles: float = math.nan

    @property
    def ms(self) -> float:
        return self.seconds * 1e3


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def command_cost(command: Sequence[Word]) -> Cost:
    """Through `time`, since a child of ours would inherit our peak memory."""
    with NamedTemporaryFile() as peak_kb:
        start = children_seconds()
        simulator.check_call(["/usr/bin/time", "--format=%M", f"--output={peak_kb.name}", *command])
        return Cost(children_seconds() - start, int(peak_kb.read()) * 1024 / 1e6)


def cost(*arguments: Word) -> Cost:
    return command_cost(simulator.command(*arguments))


def run_cost(scene: Path, options: Sequence[str], frames: int, images: bool = False) -> Cost:
    """A whole run, loading included."""
    with TemporaryDirectory() as folder:
        whole = cost("run", "-o", folder, f"--frames={frames}", *options,
                     *([] if images else ["--no-images"]), "--", scene)
        return whole._replace(cycles=json.loads(Path(folder, "stats.json").read_bytes())["cycles"])


def best(trials: Mapping[Key, Callable[[], Cost]], repeats: int) -> dict[Key, Cost]:
    """In turns, so that a busy spell of the host hits all alike."""
    rounds = [{key: trial() for key, trial in trials.items()} for _ in range(repeats)]
    return {key: min(costs[key] for costs in rounds) for key in trials}


def per_frame(one: Cost, more: Cost, extra_frames: int) -> Cost:
    seconds = (more.seconds - one.seconds) / extra_frames
    return Cost(seconds if seconds > 0 else math.nan, more.peak_mb,
                (more.cycles - one.cycles) / extra_frames)


def best_per_frame(trials: Mapping[Key, Callable[[int], Cost]], plan: Plan) -> dict[Key, Cost]:
    """Each trial takes a number of frames. The first frame, which pays for loading, is left out."""
    costs = best({(key, frames): partial(trial, frames)
                  for key, trial in trials.items() for frames in (1, 1 + plan.frames)},
                 plan.repeats)
    return {key: per_frame(costs[key, 1], costs[key, 1 + plan.frames], plan.frames)
            for key in trials}


class Table:
    """Prints rows as they come. `columns` gives each heading's format, and RATIO's have a mean."""
    RATIO, WHOLE, TENTHS, HUNDREDTHS, SHARE = "{:.2f}x", "{:,.0f}", "{:.1f}", "{:.2f}", "{:.0%}"

    def __init__(self, title: str, columns: Mapping[str, str], name_width: int = 20) -> None:
        self.columns, self.name_width = columns, name_width
        self.rows: list[Sequence[float]] = []
        self.print(title, list(columns))

    def print(self, name: str, cells: Sequence[str]) -> None:
        padded = (cell.rjust(max(len(heading), 9) + 2)
                  for heading, cell in zip(self.columns, cells, strict=True))
        print(f"{name:{self.name_width}.{self.name_width}}{''.join(padded)}".rstrip(), flush=True)

    def add(self, name: str, *values: float) -> None:
        self.rows.append(values)
        self.print(name, ["-" if math.isnan(value) else style.format(value)
                          for style, value in zip(self.columns.values(), values)])

    def add_means(self) -> None:
        known = ([value for value in column if value > 0] for column in zip(*self.rows))
        self.print("geometric mean", [
            style.format(statistics.geometric_mean(values)) if style == self.RATIO and values
            else "" for style, values in zip(self.columns.values(), known)])
