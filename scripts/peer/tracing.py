"""Times waveforms, timelines and pixel histories beside the plain run of the same scene."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from peer import simulator

ROW = "{:<34}{:>10}{:>9}{:>10}{:>9}{:>12}"
HEADINGS = ("", "CPU ms", "x plain", "file MB", "peak MB", "Mchanges/s")
WINDOW_CYCLES = 2000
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
        "plain run": run,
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


def report_scene(scene: Path, folder: Path, repeats: int) -> None:
    simulator.cost(["run", scene, "--no-images", "-o", folder])
    (folder / "null.vcd").symlink_to("/dev/null")
    rows = cases(folder, folder / "stats.json")
    print(ROW.format(scene.stem, *HEADINGS[1:]), flush=True)
    plain_seconds, changes = 0.0, {}
    for name, (command, *options) in rows.items():
        runs = [simulator.cost([command, scene, *options]) for _ in range(repeats)]
        seconds, peak_bytes = min(runs)
        plain_seconds = plain_seconds or seconds
        written = [path for path in folder.glob("w.*") if path.suffix in (".vcd", ".fst", ".json")]
        size = sum(path.stat().st_size for path in written)
        if name == WHOLE_VCD:
            changes = dict.fromkeys((name, WHOLE_DISCARDED, WHOLE_FST), count_changes(written[0]))
        print(ROW.format(name, f"{seconds * 1e3:.0f}", f"{seconds / plain_seconds:.2f}",
                         f"{size / 1e6:.1f}" if size else "-", f"{peak_bytes / 1e6:.0f}",
                         f"{changes[name] / seconds / 1e6:.1f}" if name in changes else "-"),
              flush=True)
        for path in written:
            path.unlink()


def report(scenes: list[Path], repeats: int) -> int:
    for scene in scenes:
        with TemporaryDirectory() as folder:
            report_scene(scene.resolve(), Path(folder), repeats)
    return 0
