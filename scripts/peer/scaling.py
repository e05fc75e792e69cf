"""Times whole runs as their triangles, pixels, draws or frames grow tenfold, and tenfold again."""

import math
import sys
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from peer.assets import Folder, boulder
from peer.designs import MODES
from peer.measure import Plan, Table, best, run_cost
from peer.transforms import Keys
from peer.workloads import SPIN, lit_textured_mesh

GROWTH, MOST_COST = 10, 11
COLUMNS = {"ms": Table.WHOLE, "x10": Table.RATIO, "x100 / x10": Table.RATIO,
           "peak MB": Table.WHOLE, "at x10": Table.WHOLE, "at x100": Table.WHOLE}


def triangles(folder: Folder, count: int) -> Keys:
    side = round(math.sqrt(count / 2))
    return {"size": [256, 192], "draws": [{"mesh": folder.mesh(boulder, side, side)}]}


def pixels(folder: Folder, count: int) -> Keys:
    height = round(math.sqrt(count * 9 / 16))
    return {**lit_textured_mesh(folder), "size": [count // height, height]}


def draws(folder: Folder, count: int) -> Keys:
    """Each has as many pixels, whatever their number."""
    textures = [folder.texture(64, seed) for seed in range(4)]
    return {"camera": {"eye": [0, 0, 100]}, "size": [320, 240], "draws": [
        {"shape": "cube", "texture": textures[i % 4], "color": [i / count, 0.5, 0.5],
         "translate": [i % 25 * 4 - 48, i // 25 % 20 * 4 - 38, 0]} for i in range(count)]}


def frames(folder: Folder, count: int) -> Keys:
    return {"size": [128, 96], "frames": count, "draws": [
        {"shape": "torus", "texture": folder.texture(64), "spin": SPIN}]}


BASES = {triangles: 9_800, pixels: 384 * 216, draws: 500, frames: 10}


def add_row(table: Table, name: str, scenes: dict[Path, int], plan: Plan) -> float:
    """`scenes` gives the frames of each. Returns the steeper of the two steps."""
    costs = best({scene: partial(run_cost, scene, plan.options, count)
                  for scene, count in scenes.items()}, plan.repeats).values()
    steps = [larger.ms / smaller.ms for smaller, larger in pairwise(costs)]
    table.add(name, next(iter(costs)).ms, *steps, *(cost.peak_mb for cost in costs))
    return max(steps)


def report(plan: Plan) -> int:
    table, steps = Table("from", COLUMNS, 34), []
    with TemporaryDirectory() as scratch:
        folder = Folder(Path(scratch))
        for workload, base in BASES.items():
            grown = [workload(folder, base * GROWTH ** power) for power in range(3)]
            scenes = {folder.scene(str(i), keys): keys.get("frames", 1)
                      for i, keys in enumerate(grown)}
            steps += [add_row(table, f"{base:,} {workload.__name__}, {mode}", scenes,
                              plan._replace(options=[*plan.options, option]))
                      for mode, option in MODES.items()]
    if max(steps) > MOST_COST:
        print(f"{GROWTH} times the work took over {MOST_COST} times the time.", file=sys.stderr)
        return 1
    return 0
