"""Times a sweep of 100 points beside single runs of the same points, by the wall clock."""

import itertools
import math
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from peer import simulator
from peer.measure import Cost, Plan, Table, best

SCENE = Path(__file__).parents[2] / "traces" / "own_shaders.yaml"
SPACE = {"shader.cores": range(1, 11), "shader.warps": range(7, 17)}
MOST_COST, LEAST_SPEEDUP = 1.1, 1.8


def wall_cost(commands: list[list[str]]) -> Cost:
    """Each gets a new output folder, in which a sweep finds nothing done."""
    with TemporaryDirectory() as folder:
        start = time.perf_counter()
        for number, arguments in enumerate(commands):
            simulator.run(*arguments, "-o", f"{folder}/{number}")
        return Cost(time.perf_counter() - start)


def report(plan: Plan) -> int:
    shared = [str(SCENE), f"--frames={plan.frames}", "--no-images", *plan.options]
    runs = [["run", *shared, *(f"--set={key}={value}" for key, value in zip(SPACE, values))]
            for values in itertools.product(*SPACE.values())]
    sweep = ["sweep", *shared,
             *(f"--vary={key}={values[0]}..{values[-1]}" for key, values in SPACE.items())]
    singles, starts, one_job, two_jobs = (each.seconds for each in best(
        {"runs": partial(wall_cost, runs),
         "starts": partial(wall_cost, [["--version"]] * len(runs)),
         "1 job": partial(wall_cost, [[*sweep, "-j1"]]),
         "2 jobs": partial(wall_cost, [[*sweep, "-j2"]])}, plan.repeats).values())
    alone = singles - starts
    table = Table(f"{len(runs)} points", {"seconds": Table.HUNDREDTHS, "x above": Table.RATIO,
                                          "limit": Table.RATIO}, 28)
    table.add("single runs, less start-up", alone, math.nan, math.nan)
    table.add("sweep, 1 job", one_job, one_job / alone, MOST_COST)
    table.add("sweep, 2 jobs", two_jobs, two_jobs / one_job, 1 / LEAST_SPEEDUP)
    return int(one_job / alone > MOST_COST or one_job / two_jobs < LEAST_SPEEDUP)
