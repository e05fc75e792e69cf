"""Runs the Yosys that the environment variable RASTRUM_YOSYS names, on a copy of the RTL."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from rtl.common import BadInput, CheckFailed, run
from rtl.source import Design, write_source

COPY = "rastrum_rtl"
MOST_MESSAGE_LINES = 30


class Workshop:
    """Yosys runs inside it, so that no path of the user's has to be quoted in a script."""

    def __init__(self, folder: Path, design: Design) -> None:
        self.folder = folder
        self.design = design
        self.yosys = Path(os.environ["RASTRUM_YOSYS"]).resolve()
        design.copy_to(folder / COPY)
        quoted = [re.sub(r'(["\\])', r"\\\1", name) for name in design.texts]
        write_source(folder / "sources.f", "".join(f'"{COPY}/{name}"\n' for name in quoted))

    def replace(self, name: str, text: str) -> None:
        write_source(self.folder / COPY / name, text)

    def in_users_terms(self, message: str) -> str:
        return message.replace(f"{COPY}/", f"{self.design.folder}/")

    def run(self, top: str, parameters: Iterable[tuple[str, str]], options: list[str],
            commands: list[str]) -> None:
        """Reads the RTL with read_slang's options, and runs the commands."""
        read = ["read_slang -j 1 -f sources.f --top", top, *options,
                *(f"-G {name}={value}" for name, value in parameters)]
        result = run([str(self.yosys), "-Q", "-T", "-p", "; ".join([" ".join(read), *commands])],
                     self.folder)
        if not result.returncode:
            return
        log = self.in_users_terms(result.stdout + result.stderr)
        if "problems in 'check -assert'" in log:
            raise CheckFailed(f"{top} is not sound:\n"
                              + excerpt(log.rpartition("Checking module")[2], "^Warning"))
        raise BadInput(f"Yosys cannot build {top}:\n" + excerpt(log, "error: |^ERROR"))


def excerpt(log: str, first_line: str) -> str:
    lines = log.strip().splitlines()
    start = next((i for i, line in enumerate(lines) if re.search(first_line, line)),
                 -MOST_MESSAGE_LINES)
    return "\n".join(lines[start:][:MOST_MESSAGE_LINES])
