"""Splits a whole run of one frame into loading, simulating and writing the PNG."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from peer import simulator
from peer.assets import Folder, boulder
from peer.measure import Plan, Table, best, per_frame, run_cost

COLUMNS = {"run ms": Table.WHOLE, "x trace": Table.RATIO, "loading": Table.SHARE,
           "simulating": Table.SHARE, "PNG": Table.SHARE, "cycles": Table.WHOLE,
           "peak MB": Table.WHOLE}
MODEL_GRIDS = (25, 14), (250, 140), (750, 460)


def forms(source: Path, folder: Folder) -> dict[str, Path]:
    """The input, and then what can be made of it. A model's scene differs only in its light."""
    if source.suffix == ".rtrace":
        return {"trace": source}
    if source.suffix == ".yaml":
        return {"scene": source, "trace": folder.path / "made.rtrace"}
    scene = {"camera": {"fovy": 30}, "draws": [{"mesh": str(source.resolve())}]}
    return {"model": source, "scene": folder.scene("made", scene),
            "trace": folder.path / "made.rtrace"}


def add_rows(table: Table, source: Path, folder: Folder, plan: Plan) -> None:
    """Loading is all that a later frame does not pay for, so it includes the program's start."""
    inputs = forms(source, folder)
    if inputs["trace"] != source:
        simulator.run("trace", f"--frames={1 + plan.frames}", "-o", inputs["trace"], "--", source)
    runs = {"whole": (1, True), "bare": (1, False), "longer": (1 + plan.frames, False)}
    costs = best({(form, run): partial(run_cost, path, plan.options, *how)
                  for form, path in inputs.items() for run, how in runs.items()}, plan.repeats)
    for form in inputs:
        whole, bare, longer = (costs[form, run] for run in runs)
        frame = per_frame(bare, longer, plan.frames)
        parts = bare.ms - frame.ms, frame.ms, whole.ms - bare.ms
        table.add(f"{source.stem}, {form}", whole.ms, whole.ms / costs["trace", "whole"].ms,
                  *(part / whole.ms for part in parts), whole.cycles, whole.peak_mb)


def report(sources: list[Path], plan: Plan) -> int:
    """Generated models of three sizes come first."""
    table = Table("input", COLUMNS, 30)
    with TemporaryDirectory() as scratch:
        folder = Folder(Path(scratch))
        models = [(folder.path / folder.mesh(boulder, columns, rows)).rename(
            folder.path / f"{2 * columns * rows:,} triangles.obj") for columns, rows in MODEL_GRIDS]
        for source in models + sources:
            add_rows(table, source, folder, plan)
    return 0
