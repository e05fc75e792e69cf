"""Times lockstep beside the RTL alone and the C model alone, as `cosim --benchmark` gives them."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from peer import simulator
from peer.measure import Plan, Table

RANDOM_TRIANGLES = 10_000
COLUMNS = {"RTL cycles/s": Table.WHOLE, "lockstep cycles/s": Table.WHOLE, "C cycles/s": Table.WHOLE,
           "lockstep's cost": Table.RATIO, "C's speed": Table.RATIO}
SPEED = re.compile(r"^  (?:.* alone|lockstep) +[\d.]+ +([\d,]+)$", re.MULTILINE)


def report(scenes: list[Path], plan: Plan) -> int:
    """Once each, since the program itself times the three in turns."""
    inputs = {f"{RANDOM_TRIANGLES:,} at random": [f"--random={RANDOM_TRIANGLES}"]}
    inputs |= {scene.stem: ["--frames=1", "--", str(scene)] for scene in scenes}
    table = Table("workload", COLUMNS)
    for name, arguments in inputs.items():
        with TemporaryDirectory() as folder:
            text = simulator.run("cosim", "--benchmark", "-o", folder, *plan.options, *arguments)
        speeds = [float(speed.replace(",", "")) for speed in SPEED.findall(text)]
        if not speeds:
            raise simulator.SimulatorError(f"{name}: {text.strip()}")
        rtl, lockstep, c = speeds
        table.add(name, rtl, lockstep, c, rtl / lockstep, c / rtl)
    table.add_means()
    return 0
