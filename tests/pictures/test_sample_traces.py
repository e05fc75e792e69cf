"""The sample programs on llvmpipe, against their stored traces and against a live capture."""

import os
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from peer import simulator
from peer.drivers import LLVMPIPE, RASTRUM, command_on
from peer.pictures import compare, read_picture

TRACES = Path(__file__).parents[2] / "traces"
PROGRAMS = Path(os.environ["RASTRUM_PROGRAM"]).parent / "programs"
SHAPE = (3, 300, 400, 4)


class SampleTraces(unittest.TestCase):
    def frames_on(self, driver, name, folder):
        simulator.check_call(command_on(driver, [PROGRAMS / name, folder / driver]))
        return np.fromfile(folder / driver, np.uint8).reshape(SHAPE)[:, ::-1]

    def check(self, name):
        folder = Path(self.enterContext(TemporaryDirectory()))
        simulator.run("run", "-o", folder, TRACES / f"{name}.rtrace")
        replayed = [read_picture(path) for path in sorted(folder.glob("frame_*.png"))]
        expected = self.frames_on(LLVMPIPE, name, folder)
        for frames in replayed, self.frames_on(RASTRUM, name, folder):
            for ours, theirs in zip(frames, expected, strict=True):
                agreement = compare(ours, theirs, theirs[0, 0])
                self.assertGreater(agreement.drawn, 15000)
                self.assertGreaterEqual(agreement.share, 0.99)

    def test_mirror(self):
        self.check("mirror")

    def test_shadow_map(self):
        self.check("shadow_map")

    def test_sparks(self):
        self.check("sparks")


if __name__ == "__main__":
    unittest.main(verbosity=0)
