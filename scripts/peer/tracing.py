"""Times waveforms, timelines and pixel histories beside the plain run of the same scene."""

import json
import math
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from peer import simulator
from peer.measure import Cost, Plan, Table, best, cost

COLUMNS = {"CPU ms": Table.WHOLE, "x plain": Table.RATIO, "file MB": Table.TENTHS,
           "peak MB": Table.WHOLE, "Mchanges/s": Table.TENTHS}
WINDOW_CYCLES = 2000
PLAIN = "plain run"
WHOLE_VCD = "VCD of every cycle"
WHOLE_DISCARDED = "the same, into /dev/null"
WHOLE_FST = "FST of every cycle"
NO_LIMIT = ["--wave-limit", "1T"]


def count_changes(vcd: Path) -> int:
    """Every line after the header is a change, but for the times and the two around the first."""
    with vcd.open("rb") as file:
        for line in file:
            if line.startswith(b"$enddefinitions"):
                break
        return sum(not line.startswith(b"#") for line in file) - 2


def cases(folder: Path, stats: Path) -> dict[str, list[str]]:
    """The command and options of each row, from the statistics of the plain run."""
    plain = json.loads(stats.read_bytes())
    cycles, last_draw = plain["cycles"], plain["draws"][-1]
    run = ["run", "--no-images", "-o", str(folder)]
    vcd, fst = (run + ["--wave", str(folder / name)] + NO_LIMIT for name in ("w.vcd", "w.fst"))
    return {
        PLAIN: run,
        "VCD of the first tenth": vcd + ["--wave-cycles", f":{cycles // 10}"],
        WHOLE_VCD: vcd,
        WHOLE_DISCARDED: run + ["--wave", str(folder / "null.vcd")] + NO_LIMIT,
        WHOLE_FST: fst,
        f"VCD of {WINDOW_CYCLES:,} cycles, late": vcd + [
            "--wave-cycles", f"{cycles * 9 // 10}:{cycles * 9 // 10 + WINDOW_CYCLES - 1}"],
        "VCD around the last draw's start": vcd + [
            "--wave-trigger", f"draw={last_draw['frame']}:{last_draw['index']}"],
        "timeline": run + ["--timeline", str(folder / "w.json")],
        "pixel at the centre": ["pixel", f"{plain['width'] // 2},{plain['height'] // 2}"],
    }


def print_table(scene: Path, folder: Path, plan: Plan) -> None:
    file_mb: dict[str, float] = {}
    changes: dict[str, float] = {}

    def trial(name: str, command: str, *options: str) -> Cost:
        measured = cost(command, scene, *options, *plan.options)
        written = [path for path in folder.glob("w.*") if path.suffix in (".vcd", ".fst", ".json")]
        file_mb[name] = sum(path.stat().st_size for path in written) / 1e6 or math.nan
        if name == WHOLE_VCD and not changes:
            changes.update(dict.fromkeys((WHOLE_VCD, WHOLE_DISCARDED, WHOLE_FST),
                                         count_changes(written[0])))
        for path in written:
            path.unlink()
        return measured

    simulator.run("run", scene, "--no-images", "-o", folder, *plan.options)
    (folder / "null.vcd").symlink_to("/dev/null")
    costs = best({name: partial(trial, name, *words)
                  for name, words in cases(folder, folder / "stats.json").items()}, plan.repeats)
    table = Table(scene.stem, COLUMNS, 34)
    for name, each in costs.items():
        table.add(name, each.ms, each.ms / costs[PLAIN].ms, file_mb[name], each.peak_mb,
                  changes.get(name, math.nan) / each.seconds / 1e6)


def report(scenes: list[Path], plan: Plan) -> int:
    for scene in scenes:
        with TemporaryDirectory() as folder:
            print_table(scene.resolve(), Path(folder), plan)
    return 0
