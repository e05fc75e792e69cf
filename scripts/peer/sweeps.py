"""Times a sweep of 100 points beside single runs of the same points, by the wall clock."""

import itertools
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from peer import simulator

SCENE = Path(__file__).parents[2] / "traces" / "own_shaders.yaml"
SPACE = {"shader.cores": range(1, 11), "shader.warps": range(7, 17)}
MOST_OVERHEAD, LEAST_SPEEDUP = 0.10, 1.8


def seconds_of(commands: list[list[str | Path]]) -> float:
    start = time.perf_counter()
    for arguments in commands:
        simulator.run(arguments, [])
    return time.perf_counter() - start


def measure(frames: int) -> tuple[float, ...]:
    """The simulations alone, which are single runs less the program's start; then 1 and 2 jobs."""
    points = [[f"--set={key}={value}" for key, value in zip(SPACE, values)]
              for values in itertools.product(*SPACE.values())]
    vary = [f"--vary={key}={values[0]}..{values[-1]}" for key, values in SPACE.items()]
    shared: list[str | Path] = [SCENE, f"--frames={frames}", "--no-images"]
    with TemporaryDirectory() as folder:
        runs = seconds_of([["run", *shared, *settings, "-o", f"{folder}/run{number}"]
                           for number, settings in enumerate(points)])
        starts = seconds_of([["--version"]] * len(points))
        return runs - starts, *(
            seconds_of([["sweep", *shared, *vary, f"-j{jobs}", "-o", f"{folder}/jobs{jobs}"]])
            for jobs in (1, 2))


def report(frames: int, repeats: int) -> int:
    trials = [measure(frames) for _ in range(repeats)]
    alone, one_job, two_jobs = (min(trial[column] for trial in trials) for column in range(3))
    overhead, speedup = one_job / alone - 1, one_job / two_jobs
    print(f"100 simulations {alone:7.2f} s\n"
          f"sweep, 1 job    {one_job:7.2f} s  {overhead:+.1%} (limit {MOST_OVERHEAD:+.0%})\n"
          f"sweep, 2 jobs   {two_jobs:7.2f} s  {speedup:.2f}x (goal {LEAST_SPEEDUP}x)")
    return int(overhead > MOST_OVERHEAD or speedup < LEAST_SPEEDUP)
