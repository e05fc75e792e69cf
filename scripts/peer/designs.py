"""Times a frame on each preset and in each render mode, as a multiple of the default GPU's time."""

from functools import partial
from pathlib import Path

from peer.measure import Plan, Table, best_per_frame, run_cost

MODES = {mode: f"--set=render.mode={mode}" for mode in ("immediate", "tiled", "tiled_deferred")}
PRESETS = {path.stem: f"--config={path.stem}"
           for path in sorted(Path(__file__).parents[2].glob("sim/share/presets/*.yaml"))}


def report(scenes: list[Path], plan: Plan) -> int:
    designs = MODES | PRESETS
    default, *others = designs
    table = Table("workload", {f"{default} ms": Table.TENTHS} | dict.fromkeys(others, Table.RATIO))
    for scene in scenes:
        costs = best_per_frame({name: partial(run_cost, scene, [*plan.options, option])
                                for name, option in designs.items()}, plan)
        table.add(scene.stem, costs[default].ms,
                  *(costs[name].ms / costs[default].ms for name in others))
    table.add_means()
    return 0
