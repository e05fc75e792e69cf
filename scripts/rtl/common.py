"""What the tools share: their errors, their common options, and running other programs."""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from options import positive

MODEL = Path(__file__).resolve().parents[2] / "rtl_model"


class CheckFailed(Exception):
    """The RTL has a fault: exit status 1."""


class BadInput(Exception):
    """The tool could not do its job: exit status 2."""


def rtl_folder(text: str) -> Path:
    inner, outer = Path(text, "rtl"), Path(text)
    if all((folder / "raster_pkg.sv").exists() for folder in (inner, outer)):
        raise argparse.ArgumentTypeError(f"{text} holds the RTL twice, once in {inner}")
    for folder in inner, outer:
        if any(folder.glob("*.sv")):
            return folder
    raise argparse.ArgumentTypeError(f"{text} is not a copy of rtl_model or rtl_model/rtl")


def new_parser(name: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"scripts/{name}", description=description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter,
                                     allow_abbrev=False)
    parser.add_argument("--rtl", type=rtl_folder, default=MODEL / "rtl", metavar="DIR",
                        help="an edited copy of the RTL")
    parser.add_argument("-j", "--jobs", type=positive, default=len(os.sched_getaffinity(0)),
                        metavar="N", help="jobs at once (default: one for each core)")
    return parser


def run(command: list[str], folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True,
                          errors="replace")


def rastrum(*arguments: str) -> subprocess.CompletedProcess[str]:
    return run([os.environ["RASTRUM_PROGRAM"], *arguments])


def rastrum_config(*arguments: str) -> str:
    result = rastrum("config", *arguments)
    if result.returncode:
        raise BadInput(result.stderr.strip())
    return result.stdout


def run_tool(main: Callable[[], None]) -> NoReturn:
    try:
        main()
    except (CheckFailed, BadInput, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(1 if isinstance(error, CheckFailed) else 2)
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(0)
