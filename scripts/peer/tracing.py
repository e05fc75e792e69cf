"""Times waveforms, timelines and pixel histories beside the plain run of the same scene."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from peer import simulator

ROW = "{:<34}{:>10}{:>9}{:>10}{:>9}{:>12}"
HEADINGS = ("CPU ms", "x plain", "file MB", "peak MB", "Mchanges/s")
WINDOW_CYCLES = 2000
PLAIN = "plain run"
WHOLE_VCD = "VCD of every cycle"
WHOLE_DISCARDED = "the same, into /dev/null"
WHOLE_FST = "FST of every cycle"
NO_LIMIT = ["--wave-limit", "1T"]


class Result(NamedTuple):
    cpu_seconds: float
    peak_bytes: int
    file_bytes: int
    changes: int

    def cells(self, plain: "Result") -> list[str]:
        return [f"{self.cpu_seconds * 1e3:.0f}", f"{self.cpu_seconds / plain.cpu_seconds:.2f}",
                f"{self.file_bytes / 1e6:.1f}" if self.file_bytes else "-",
                f"{self.peak_bytes / 1e6:.0f}",
                f"{self.changes / self.cpu_seconds / 1e6:.1f}" if self.changes else "-"]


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


def measure(scene: Path, folder: Path, repeats: int) -> dict[str, Result]:
    """The best of the repeats, taken in turns so that a busy spell of the host hits all alike."""
    simulator.cost(["run", scene, "--no-images", "-o", folder])
    (folder / "null.vcd").symlink_to("/dev/null")
    rows = cases(folder, folder / "stats.json")
    results: dict[str, Result] = {}
    changes = 0
    for name, (command, *options) in list(rows.items()) * repeats:
        seconds, peak_bytes = simulator.cost([command, scene, *options])
        written = [path for path in folder.glob("w.*") if path.suffix in (".vcd", ".fst", ".json")]
        if name == WHOLE_VCD and not changes:
            changes = count_changes(written[0])
        result = Result(seconds, peak_bytes, sum(path.stat().st_size for path in written),
                        changes if name in (WHOLE_VCD, WHOLE_DISCARDED, WHOLE_FST) else 0)
        results[name] = min(result, results.get(name, result))
        for path in written:
            path.unlink()
    return results


def report(scenes: list[Path], repeats: int) -> int:
    for scene in scenes:
        with TemporaryDirectory() as folder:
            results = measure(scene.resolve(), Path(folder), repeats)
        print(ROW.format(scene.stem, *HEADINGS))
        for name, result in results.items():
            print(ROW.format(name, *result.cells(results[PLAIN])), flush=True)
    return 0
