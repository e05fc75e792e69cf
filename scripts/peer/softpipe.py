"""Times a frame beside Mesa's softpipe, which draws it without modelling any timing."""

import ctypes
import math
import sys
from functools import partial
from pathlib import Path

from peer import gl, simulator
from peer.measure import Cost, Plan, Table, best_per_frame, run_cost
from peer.pictures import compare
from peer.renderer import Renderer
from peer.scene_file import Unsupported

LEAST_AGREEMENT = 0.99
COLUMNS = {"softpipe ms": Table.TENTHS, "rastrum ms": Table.TENTHS, "ratio": Table.RATIO,
           "cycles/frame": Table.WHOLE, "Mcycles/s": Table.TENTHS, "peak MB": Table.WHOLE,
           "agree": "{:.2%}"}


def open_peer(api: ctypes.CDLL, scene: Path) -> Renderer | None:
    try:
        return Renderer(api, scene)
    except Unsupported as reason:
        print(f"{scene}: timing Rastrum alone, as {reason}", file=sys.stderr)
        return None


def peer_cost(peer: Renderer | None, frames: int) -> Cost:
    """Of the frames after the first."""
    return Cost(sum(map(peer.render, range(1, frames)))) if peer else Cost()


def add_row(table: Table, api: ctypes.CDLL, scene: Path, plan: Plan) -> float:
    """Returns the share of the pixels that agree."""
    picture = simulator.first_picture(scene, *plan.options)  # first, as it explains bad input best
    peer, agreement = open_peer(api, scene), math.nan
    if peer:
        peer.render(0)
        agreement = compare(picture, peer.picture(), peer.background()).share
    ours, theirs = best_per_frame({"rastrum": partial(run_cost, scene, plan.options),
                                   "softpipe": partial(peer_cost, peer)}, plan).values()
    table.add(scene.stem, theirs.ms, ours.ms, theirs.ms / ours.ms, ours.cycles,
              ours.cycles / ours.seconds / 1e6, ours.peak_mb, agreement)
    return agreement


def report(scenes: list[Path], plan: Plan) -> int:
    api, table = gl.open_context("softpipe"), Table("workload", COLUMNS)
    agreements = [add_row(table, api, scene, plan) for scene in scenes]
    table.add_means()
    if any(agreement < LEAST_AGREEMENT for agreement in agreements):
        print(f"Some pictures agree on less than {LEAST_AGREEMENT:.0%}.", file=sys.stderr)
        return 1
    return 0
