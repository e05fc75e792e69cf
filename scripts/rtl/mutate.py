"""Plants random faults in copies of the RTL, one at a time, and counts those that cosim catches.

A mutant that does not compile, or has a wrong width or an index out of range, is replaced.
Exit status: 0 at least 95% were caught; 1 fewer were, or the RTL fails as it is; 2 bad usage.
"""

import argparse
import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from options import positive
from rtl.checks import Check, Checks
from rtl.common import BadInput, CheckFailed, new_parser, rastrum, run, run_tool
from rtl.faults import Mutant, shuffled_mutants
from rtl.source import Design, write_source

LEAST_PERCENT = 95
MISMATCH = 1  # cosim's exit status


class DoesNotCompile(BadInput):
    """Verilator refuses it."""


class Verdict(NamedTuple):
    mutant: Mutant
    caught_by: Check | None
    runs: int


class Trial:
    def __init__(self, design: Design, folder: Path, seed: int) -> None:
        self.design = design
        self.folder = folder
        self.seed = seed
        self.checks = Checks(design)
        self.sound: set[Check] = set()  # those that the RTL passes as it is
        self.not_compiled: list[Mutant] = []
        self.lock = threading.Lock()

    def failure(self, check: Check, rtl: Path) -> str | None:
        with TemporaryDirectory(dir=self.folder) as output:
            result = rastrum("cosim", f"--rtl={rtl}", f"--output={output}", f"--seed={self.seed}",
                             *self.checks.arguments(check))
        if result.returncode in (0, MISMATCH):
            return result.stdout + result.stderr if result.returncode else None
        error = DoesNotCompile if "does not compile" in result.stderr else BadInput
        raise error(f"The check ({check}) ended with status {result.returncode}:\n{result.stderr}")

    def require_sound(self, check: Check) -> None:
        """A check that fails anyway would catch every mutant."""
        if check not in self.sound and (failure := self.failure(check, self.design.folder)):
            raise CheckFailed(f"Without any mutation, the RTL fails a check ({check}):\n{failure}")
        self.sound.add(check)

    def passes_lint(self, owner: str, rtl: Path) -> bool:
        """Verilator only warns of an index out of range or a wrong width, and cosim lets it pass.
        Such a mutant is a typing error that the linter stops, and no test of the checks."""
        return not run(["verilator", "--lint-only", "-Wno-fatal", "-Werror-SELRANGE",
                        "-Werror-WIDTH", "--top-module", self.checks.least_holder(owner),
                        *(f"./{name}" for name in self.design.texts)], rtl).returncode

    def judge(self, mutant: Mutant) -> Verdict:
        fault = mutant.fault
        copy = self.folder / f"mutant_{mutant.name}"
        self.design.copy_to(copy)
        write_source(copy / fault.file, fault.planted_in(self.design.texts[fault.file]))
        original = self.design.folder
        if not self.passes_lint(fault.owner, copy) and self.passes_lint(fault.owner, original):
            raise DoesNotCompile
        runs = 0
        for check in self.checks.for_fault_in(fault.owner):
            try:
                failure = self.failure(check, copy)
            except DoesNotCompile:
                self.require_sound(check)
                raise
            runs += 1
            if failure:
                self.require_sound(check)
                return Verdict(mutant, check, runs)
        return Verdict(mutant, None, runs)

    def judge_next(self, mutants: Iterator[Mutant]) -> Verdict | None:
        """Of the next that compiles, if any does."""
        while True:
            with self.lock:
                mutant = next(mutants, None)
            if not mutant:
                return None
            try:
                return self.judge(mutant)
            except DoesNotCompile:
                self.not_compiled.append(mutant)


def describe(design: Design, mutant: Mutant, verdict: str) -> str:
    text = design.texts[mutant.fault.file]
    before, after = mutant.fault.before_and_after(text)
    return (f"{mutant.name}  {mutant.fault.file}:{mutant.fault.line_in(text)}  {verdict}\n"
            f"    - {before}\n    + {after}")


def report(design: Design, verdict: Verdict) -> None:
    words = (f"caught ({verdict.caught_by})" if verdict.caught_by
             else f"SURVIVED {verdict.runs} runs")
    print(describe(design, verdict.mutant, words), flush=True)


def judge_all(trial: Trial, mutants: list[Mutant], count: int, jobs: int) -> list[Verdict]:
    first_checks = {check: None for mutant in mutants[:count]
                    if (check := next(trial.checks.for_fault_in(mutant.fault.owner), None))}
    verdicts = []
    with ThreadPoolExecutor(jobs) as pool:
        print(f"Checking the RTL as it is, in {len(first_checks)} builds", flush=True)
        list(pool.map(trial.require_sound, first_checks))
        for verdict in pool.map(trial.judge_next, [iter(mutants)] * count):
            if verdict:
                report(trial.design, verdict)
                verdicts.append(verdict)
    return verdicts


def conclude(trial: Trial, verdicts: list[Verdict]) -> None:
    survivors = [verdict for verdict in verdicts if not verdict.caught_by]
    if survivors:
        print(f"\nSurvivors, to rerun with --seed {trial.seed} --only NAME:")
    for verdict in survivors:
        report(trial.design, verdict)
    if not verdicts:
        raise BadInput("No mutant compiled.")
    caught = len(verdicts) - len(survivors)
    print(f"\nCaught {caught} of {len(verdicts)} ({caught / len(verdicts):.1%}). "
          f"Not counted, as they did not compile: {len(trial.not_compiled)}.", flush=True)
    if 100 * caught < LEAST_PERCENT * len(verdicts):
        raise CheckFailed(f"That is less than {LEAST_PERCENT}%.")


def parse_arguments() -> argparse.Namespace:
    parser = new_parser("mutate", __doc__)
    how_many = parser.add_mutually_exclusive_group()
    how_many.add_argument("--count", type=positive, default=60, metavar="N",
                          help="mutants that compile (default: %(default)s)")
    how_many.add_argument("--only", action="append", metavar="NAME",
                          help="run this mutant alone; may be repeated")
    parser.add_argument("--seed", type=positive, default=1, metavar="S",
                        help="for the mutants and the stimulus (default: %(default)s)")
    parser.add_argument("--list", action="store_true", help="show the mutants, and run none")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    design = Design(arguments.rtl)
    mutants = shuffled_mutants(design.texts, arguments.seed)
    count = min(arguments.count, len(mutants))
    if arguments.only:
        mutants = [mutant for mutant in mutants if mutant.name in arguments.only]
        if unknown := set(arguments.only) - {mutant.name for mutant in mutants}:
            raise BadInput(f"--only: seed {arguments.seed} has no mutant {min(unknown)}. "
                           "A name lasts as long as the seed and its line stay the same.")
        count = len(mutants)
    if arguments.list:
        print(*(describe(design, mutant, "not run") for mutant in mutants[:count]), sep="\n")
        return
    with TemporaryDirectory() as folder:
        os.environ["RASTRUM_CACHE"] = os.path.join(folder, "cache")
        trial = Trial(design, Path(folder), arguments.seed)
        conclude(trial, judge_all(trial, mutants, count, arguments.jobs))


if __name__ == "__main__":
    run_tool(main)
