"""Rastrum's pictures against those of Mesa's llvmpipe. scripts/test sets up the environment."""

import random
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

from peer import gl, simulator
from peer.assets import Folder, boulder, knot, sphere, square, torus
from peer.pictures import TOLERANCE, compare
from peer.renderer import FILTERS, Renderer

LEAST_SHARE = 0.99
LEAST_DRAWN = 1000
CAMERA = {"eye": [0.3, 0.8, 2.4]}


def random_vertices(count, seed):
    rng = random.Random(seed)
    return {"positions": [[rng.uniform(-1, 1) for _ in range(3)] for _ in range(count)],
            "colors": [[rng.uniform(0.2, 1) for _ in range(4)] for _ in range(count)],
            "shading": "unlit", "cull": "none"}


class AgainstLlvmpipe(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.api = gl.open_context("llvmpipe")
        cls.folder = Folder(Path(cls.enterClassContext(TemporaryDirectory())))

    def agreement(self, ours, theirs):
        peer = Renderer(self.api, theirs)
        peer.render(0)
        return compare(simulator.first_picture(ours), peer.picture(), peer.background())

    def write(self, name, draws, camera=CAMERA):
        return self.folder.scene(name, {"size": [400, 300], "clear": {"color": [0, 0, 0.2, 1]},
                                        "camera": camera, "draws": draws})

    def check(self, name, draws, camera=CAMERA):
        with self.subTest(name):
            scene = self.write(name, draws, camera)
            drawn, share = self.agreement(scene, scene)
            print(f"{name:<28}{share:8.2%} of {drawn:7,} drawn pixels within {TOLERANCE}/255",
                  flush=True)
            self.assertGreaterEqual(drawn, LEAST_DRAWN)
            self.assertGreaterEqual(share, LEAST_SHARE)

    def test_the_comparison_can_fail(self):
        ours, theirs = (self.write(shading, [{"mesh": self.folder.mesh(sphere, 8, 6),
                                              "shading": shading}])
                        for shading in ("phong", "gouraud"))
        self.assertLess(self.agreement(ours, theirs).share, LEAST_SHARE)

    def test_lit(self):
        for shading in "phong", "gouraud":
            self.check(shading, [
                {"mesh": self.folder.mesh(knot, 96, 12), "shading": shading,
                 "color": [0.9, 0.5, 0.2], "rotate": {"yaw": 25, "pitch": -20, "roll": 10}},
                {"mesh": self.folder.mesh(boulder, 32, 24), "shading": shading,
                 "scale": [1.2, 0.3, 0.6], "translate": [0, -0.4, 0]}])

    def test_textured(self):
        views = {"magnified": (32, 1, {"roll": 17}), "minified": (256, 3, {"roll": 17}),
                 "oblique": (128, 4, {"pitch": -85, "yaw": 30})}
        for view, (size, repeats, rotate) in views.items():
            for filter_name in FILTERS:
                self.check(f"{filter_name}_{view}", [
                    {"mesh": self.folder.mesh(square, 1, 1, (repeats, repeats)), "rotate": rotate,
                     "texture": self.folder.texture(size), "filter": filter_name,
                     "shading": "unlit", "scale": 1.3}])

    def test_lit_and_textured(self):
        self.check("lit_textured", [{"mesh": self.folder.mesh(knot, 96, 12, (6, 1)),
                                     "texture": self.folder.texture(128)}])

    def test_blended(self):
        ball = {"mesh": self.folder.mesh(sphere, 32, 16), "color": [0.3, 0.7, 1, 0.4],
                "blend": "alpha"}
        self.check("translucent_sphere", [{"mesh": self.folder.mesh(torus, 32, 16), "scale": 1.4},
                                          {**ball, "cull": "front"}, ball])
        for blend in "alpha", "add":
            self.check(f"blend_{blend}", [{**random_vertices(60, seed=1), "blend": blend,
                                           "color": [0.5, 0.5, 0.5, 0.7], "depth_test": "none"}])

    def test_clipped(self):
        self.check("near_and_far_planes",
                   [{"mesh": self.folder.mesh(knot, 96, 12), "cull": "none", "scale": 1.5}],
                   {**CAMERA, "near": 2.1, "far": 3})
        self.check("floor_behind_the_eye", [
            {"mesh": self.folder.mesh(square, 2, 2, (20, 20)), "texture": self.folder.texture(64),
             "rotate": {"pitch": -90, "yaw": 20}, "scale": 200}])
        self.check("triangles_around_the_eye", [{**random_vertices(45, seed=2), "scale": 5}])

    def test_topologies(self):
        counts = {"points": 3000, "lines": 80, "line_strip": 40, "line_loop": 40,
                  "triangle_strip": 12, "triangle_fan": 12}
        for topology, count in counts.items():
            self.check(topology, [{**random_vertices(count, seed=3), "topology": topology}])


if __name__ == "__main__":
    unittest.main(verbosity=0)
