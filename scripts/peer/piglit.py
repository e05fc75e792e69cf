"""piglit's tests of OpenGL 2.1 and OpenGL ES 2.0, each in a process of its own."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from peer.drivers import RASTRUM, SOFTPIPE, run_on

CPU_SECONDS = 20


class Suite(NamedTuple):
    profile: str
    names: str  # a regular expression
    platform: str


SHADERS = Suite("shader", r"^spec@glsl-(1\.10|1\.20|es-1\.00)@", "surfaceless_egl")
API = Suite("quick_gl", r"^spec@!opengl (1\.\d|2\.\d|es 2\.0)@", "mixed_glx_egl")


class Test(NamedTuple):
    name: str
    command: list[str]


class Outcome(NamedTuple):
    name: str
    ours: str  # pass, fail, warn, skip or crash, which includes running out of time
    softpipe: str
    output: str


def list_tests(suite: Suite) -> list[Test]:
    listing = subprocess.run(["piglit", "print-cmd", "--format={name}\t{command}",
                              f"--include-tests={suite.names}", suite.profile],
                             check=True, capture_output=True, text=True).stdout
    rows = sorted(line.split("\t") for line in listing.splitlines())
    # Debian's piglit prints programs relative to its own folder.
    return [Test(name, re.sub(r"^\.\./", "/usr/", command).split()) for name, command in rows]


def run_test(driver: str, suite: Suite, test: Test) -> tuple[str, str]:
    """Its result, and what it printed."""
    ended = run_on(driver, test.command, CPU_SECONDS, {
        "PIGLIT_PLATFORM": suite.platform,
        "PIGLIT_SOURCE_DIR": str(Path(test.command[0]).parents[1]),
        "MESA_SHADER_CACHE_DISABLE": "true"})
    results = re.findall(r'^PIGLIT: \{"result": "(\w+)" *\}', ended.stdout, re.MULTILINE)
    clean_end = results and ended.returncode == (results[-1] == "fail")
    return results[-1] if clean_end else "crash", ended.stdout


def softpipe_results_file(folder: Path) -> Path:
    versions = subprocess.run(["dpkg-query", "--show", "--showformat=-${Version}", "piglit",
                               "libgl1-mesa-dri"], check=True, capture_output=True, text=True)
    return folder / f"softpipe{versions.stdout}.json"


def run_tests(suite: Suite, tests: list[Test], jobs: int, folder: Path) -> list[Outcome]:
    """softpipe's results are kept in `folder`, for as long as piglit and Mesa stay the same."""
    kept = softpipe_results_file(folder)
    softpipe: dict[str, str] = json.loads(kept.read_text()) if kept.exists() else {}

    def run_both(test: Test) -> Outcome:
        if test.name not in softpipe:
            softpipe[test.name] = run_test(SOFTPIPE, suite, test)[0]
        ours, output = run_test(RASTRUM, suite, test)
        return Outcome(test.name, ours, softpipe[test.name], output)

    with ThreadPoolExecutor(jobs) as pool:
        outcomes = list(pool.map(run_both, tests))
    kept.with_suffix(".new").write_text(json.dumps(softpipe, indent=0))
    kept.with_suffix(".new").replace(kept)
    return outcomes
