"""Runs OpenGL programs that others wrote on Rastrum, beside Mesa's software drivers.

  glmark2    glmark2 and glmark2-es2 must validate every scene that they validate on llvmpipe.
  shaders    piglit's GLSL 1.10, 1.20 and ES 1.00 tests, and
  api        its OpenGL 1.x, 2.x and ES 2.0 tests: what softpipe passes must pass, and nothing
             may fail or crash, unless tests/conformance/known_failures.yaml gives the cause.
  neverball  An apitrace recording of the game must be within 8/255 of llvmpipe's replay on
             99% of the pixels of each frame.

Exit status: 0 all hold; 1 one does not; 2 a suite could not be run.
"""

import argparse
import os
import random
import re
import shlex
import subprocess
import sys
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path

import yaml

from options import positive
from peer import glmark2, neverball, piglit, simulator
from peer.drivers import LLVMPIPE, RASTRUM

KNOWN_FAILURES = Path(__file__).parents[2] / "tests/conformance/known_failures.yaml"
PIGLIT_SUITES = {"shaders": piglit.SHADERS, "api": piglit.API}
DEFAULT_SUITES = ["glmark2", *PIGLIT_SUITES]


def check_glmark2(program: str) -> bool:
    ours, theirs = (glmark2.validate(driver, program) for driver in (RASTRUM, LLVMPIPE))
    print(f"{program}: {glmark2.count_verdicts(ours)}; llvmpipe: {glmark2.count_verdicts(theirs)}")
    wrong = [scene for scene, verdict in theirs.items()
             if verdict != "Failure" and ours.get(scene) != verdict]
    for scene in wrong:
        print(f"  {ours.get(scene, 'Not run')}: {scene}")
    return bool(theirs) and not wrong


def falls_short(outcome: piglit.Outcome) -> bool:
    return outcome.ours != "pass" and (outcome.ours != "skip" or outcome.softpipe == "pass")


def print_counts(suite: str, outcomes: list[piglit.Outcome]) -> None:
    counts = Counter(outcome.ours for outcome in outcomes)
    theirs = [outcome for outcome in outcomes if outcome.softpipe == "pass"]
    both = sum(outcome.ours == "pass" for outcome in theirs)
    print(f"{suite}: {len(outcomes)} tests: "
          + ", ".join(f"{count} {result}" for result, count in counts.most_common())
          + f". Of the {len(theirs)} that softpipe passes, {both} pass.")


def check_causes(outcomes: list[piglit.Outcome], log: Path) -> bool:
    """Counts the shortfalls by cause, and names those that have none."""
    known: dict[str, list[str]] = yaml.safe_load(KNOWN_FAILURES.read_text())
    short = list(filter(falls_short, outcomes))
    cause_of = {outcome.name: cause for outcome in short for cause, patterns in known.items()
                if any(fnmatchcase(outcome.name, pattern) for pattern in patterns)}
    log.write_text("".join(f"== {o.ours}: {o.name}\n{o.output}\n" for o in short))
    for cause, count in Counter(cause_of.values()).items():
        print(f"{count:6}  {cause}")
    unexplained = [outcome for outcome in short if outcome.name not in cause_of]
    for outcome in unexplained:
        print(f"  {outcome.ours} (softpipe: {outcome.softpipe}): {outcome.name}")
    if unexplained:
        print(f"What they printed is in {log}")
    return not unexplained


def check_piglit(name: str, arguments: argparse.Namespace, folder: Path) -> bool:
    suite = PIGLIT_SUITES[name]
    tests = [test for test in piglit.list_tests(suite) if re.search(arguments.match, test.name)]
    if arguments.sample and arguments.sample < len(tests):
        tests = random.Random(arguments.seed).sample(tests, arguments.sample)
    if not tests:
        raise simulator.SimulatorError(f"no test of '{name}' matches")
    outcomes = piglit.run_tests(suite, tests, arguments.jobs, folder)
    print_counts(name, outcomes)
    return check_causes(outcomes, folder / f"{name}.log")


def check(suite: str, arguments: argparse.Namespace, folder: Path) -> bool:
    if suite == "glmark2":
        return all([check_glmark2(program) for program in glmark2.PROGRAMS])
    if suite == "neverball":
        return neverball.check(folder / "neverball")
    return check_piglit(suite, arguments, folder)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/conformance", description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suites", nargs="*", metavar="SUITE", default=DEFAULT_SUITES,
                        help="default: all but neverball")
    parser.add_argument("--match", default="", metavar="REGEX",
                        help="only the piglit tests whose names match")
    parser.add_argument("--sample", type=positive, metavar="N",
                        help="only N random tests of each piglit suite")
    parser.add_argument("--seed", type=int, default=1, metavar="S", help="for --sample")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE",
                        help="a parameter of the simulated GPU; repeats")
    parser.add_argument("-j", "--jobs", type=positive, default=os.cpu_count(),
                        metavar="N", help="piglit tests at once (default: one for each core)")
    arguments = parser.parse_args()
    for suite in set(arguments.suites) - {*DEFAULT_SUITES, "neverball"}:
        parser.error(f"unknown suite '{suite}'")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    folder = Path(os.environ["RASTRUM_BUILD_DIR"], "conformance")
    folder.mkdir(exist_ok=True)
    options = [f"--set={setting}" for setting in arguments.set]
    os.environ["RASTRUM_OPTIONS"] = shlex.join(options)
    try:
        simulator.run("config", *options)  # so that a bad setting is not 1,000 crashes
        return 0 if all([check(suite, arguments, folder) for suite in arguments.suites]) else 1
    except (simulator.SimulatorError, subprocess.CalledProcessError, OSError, re.error) as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
