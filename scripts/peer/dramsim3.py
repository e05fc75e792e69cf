"""Compares the bandwidth of the default DRAM with DRAMsim3's, on the same addresses.

Both take each trace as fast as they can. DRAMsim3 runs for a fixed time, and Rastrum then plays
as many requests as it finished.
"""

import argparse
import configparser
import json
import os
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Iterator, NamedTuple

SECTOR, TILE, REQUESTS, TOLERANCE = 64, 256, 200_000, 0.1
CHANNELS = 2
DDR4_2400 = "configs/DDR4_8Gb_x8_2400.ini"


class Request(NamedTuple):
    address: int
    is_write: bool


Trace = list[Request]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, errors="replace").stdout


def rastrum(*arguments: str | Path) -> str:
    return output_of(os.environ["RASTRUM_PROGRAM"], *arguments)


def runs(starts: Iterator[tuple[int, bool]], length: int) -> Trace:
    return [Request(start + offset, is_write)
            for _, (start, is_write) in zip(range(REQUESTS * SECTOR // length), starts)
            for offset in range(0, length, SECTOR)]


def stream(*directions: bool) -> Trace:
    """A stream for each direction, 3 MB apart, in turns of one tile."""
    return runs(((tile * TILE + number * (3 << 20), is_write) for tile in range(REQUESTS)
                 for number, is_write in enumerate(directions)), TILE)


def scattered(length: int, write_share: float) -> Trace:
    dice = random.Random(1)
    return runs(((dice.randrange(0, 1 << 30, length), dice.random() < write_share)
                 for _ in range(REQUESTS)), length)


def frame(workload: Path | None, folder: Path) -> Trace:
    path = folder / "frame.trace"
    source: list[str | Path] = ["--", workload] if workload else []
    rastrum("run", "--no-images", "--frames=1", "-o", folder, "--dram-trace", path,
            "--dram-format=ramulator", *source)
    return [Request(int(address, 16), kind == "W")
            for address, kind in map(str.split, path.read_text().splitlines())]


def traces(workloads: list[Path], folder: Path) -> Iterator[tuple[str, Trace]]:
    yield "streaming reads", stream(False)
    yield "streaming writes", stream(True)
    yield "streaming copy", stream(False, True)
    yield "random sectors, read", scattered(SECTOR, 0)
    yield "random sectors, 1/3 written", scattered(SECTOR, 1 / 3)
    yield "random tiles, read", scattered(TILE, 0)
    yield "random tiles, 1/3 written", scattered(TILE, 1 / 3)
    yield "the built-in scene", frame(None, folder)
    for workload in workloads:
        yield workload.name, frame(workload, folder)


def same_place(address: int) -> int:
    """DRAMsim3 cannot split a row's columns, so its channel and group bits move above them."""
    channel_and_group, rest_of_row = address >> 8 & 7, address >> 11 & 31
    return address & ~0xFF00 | channel_and_group << 13 | rest_of_row << 8


def play_ours(trace: Trace, folder: Path) -> Any:
    path = folder / "ours.trace"
    path.write_text("".join(f"{r.address:#x} {'W' if r.is_write else 'R'}\n" for r in trace))
    return json.loads(rastrum("dram", "--json", path))


class Peer:
    def __init__(self, checkout: Path, program: Path, folder: Path) -> None:
        self.program, self.folder, self.config = program, folder, folder / "peer.ini"
        self.parameters = configparser.ConfigParser()
        self.parameters.read_string((checkout / DDR4_2400).read_text())
        self.parameters["system"].update(channels=str(CHANNELS), channel_size="8192",  # one rank
                                         address_mapping="rorababgchco")
        self.clock_ns = float(self.parameters["timing"]["tCK"])

    def requests_done(self, trace: Trace, clocks: int, queue: int) -> int:
        self.parameters["system"]["trans_queue_size"] = str(queue)
        with self.config.open("w") as file:
            self.parameters.write(file)
        path = self.folder / "peer.trace"
        # Numbers in bits that it does not decode keep it from merging requests for one address, and
        # from stopping for good when a write in a full queue follows a read of its address.
        path.write_text("".join(
            f"{number << 38 | same_place(r.address):#x} {'WRITE' if r.is_write else 'READ'} 0\n"
            for number, r in enumerate(trace)))
        output_of(self.program, self.config, "-c", str(clocks), "-t", path, "-o", self.folder)
        channels = json.loads((self.folder / "dramsim3.json").read_text()).values()
        return sum(channel["num_reads_done"] + channel["num_writes_done"] for channel in channels)


def compare(name: str, trace: Trace, peer: Peer, queue: int | None) -> bool:
    whole = play_ours(trace, peer.folder)
    run_count = whole["row_hits"] + whole["row_misses"] + whole["row_conflicts"]
    queue = queue or round(32 * len(trace) / run_count)  # the sectors in our 32 runs
    clocks = whole["clocks"] * 3 // 4
    done = peer.requests_done(trace, clocks, queue)
    theirs = done * SECTOR / (clocks * peer.clock_ns)
    ours: float = play_ours(trace[:done], peer.folder)["gb_per_second"]
    error = ours / theirs - 1
    print(f"| {name} | {done:,} | {queue} | {theirs:.2f} | {ours:.2f} | {error:+.1%} |", flush=True)
    return abs(error) <= TOLERANCE and done < len(trace)


def main() -> int:
    parser = argparse.ArgumentParser("scripts/compare-dram", description=__doc__)
    parser.add_argument("dramsim3", type=Path, help="a checkout of DRAMsim3, already built")
    parser.add_argument("inputs", type=Path, nargs="*", help="models, scenes or traces to draw too")
    parser.add_argument("--queue", type=int, help="DRAMsim3's trans_queue_size (default: as many "
                        "sectors as Rastrum's queue holds on that trace)")
    given = parser.parse_args()
    places = [given.dramsim3 / name for name in ("dramsim3main.out", "build/dramsim3main")]
    program = next((place.resolve() for place in places if place.is_file()), None)
    if not program:
        parser.error(f"found neither {places[0]} nor {places[1]}")
    print("| Trace | Requests | Its queue | DRAMsim3, GB/s | Rastrum, GB/s | Error |\n"
          "|---|---|---|---|---|---|")
    try:
        with TemporaryDirectory() as name:
            peer = Peer(given.dramsim3, program, Path(name))
            results = [compare(*named, peer, given.queue)
                       for named in traces(given.inputs, Path(name))]
    except (OSError, subprocess.CalledProcessError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
