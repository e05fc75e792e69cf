"""What would help, on workloads that one known unit limits."""

import math
from pathlib import Path
from typing import Any

from harness import SweepTest, read_json

SCREEN = "positions: [[-1, -1], [3, -1], [-1, 3]], shading: unlit, depth_test: none"


def layers(count: int, keys: str = "") -> str:
    return (f"size: [48, 48]\ncamera: none\ndraws:\n  - &layer {{{SCREEN}{keys}}}\n"
            + "  - *layer\n" * (count - 1))


def shaded_by(instruction: str, count: int) -> str:
    lines = ["FRAG", "DCL IN[0], POSITION, LINEAR", "DCL OUT[0], COLOR", "DCL TEMP[0]",
             "MOV TEMP[0], IN[0]", *[instruction] * count, "MOV OUT[0], TEMP[0]", "END"]
    return layers(4, ', fragment_shader: "' + "\\n".join(lines) + '"')


# Edge-on, so that every triangle crosses the geometry stages and none draws a pixel.
TRIANGLES = "size: [16, 16]\ncamera: none\ndraws: [{shape: plane, detail: 20, shading: unlit}]\n"


class Gains(SweepTest):
    def ranked(self, scene: str, *settings: str) -> Any:
        Path("scene.yaml").write_text(scene)
        self.printed = self.sweep("scene.yaml", "--what-would-help",
                                  *(f"--set={setting}" for setting in settings))
        return read_json("out/sweep.json")

    def check_first(self, resources: set[str], scene: str, *settings: str) -> None:
        """Twice the limit's rate nearly halves the time, and nothing else comes near."""
        gains = self.ranked(scene, *settings)["gains"]
        best, rest = gains[:len(resources)], gains[len(resources):]
        self.assertEqual({gain["resource"] for gain in best}, resources, self.printed)
        self.assertGreater(best[-1]["speedup"], 1.5, self.printed)
        self.assertLess(rest[0]["speedup"], 1.25, self.printed)
        self.assertIn(best[0]["resource"], self.printed.split("What would help")[1].split("\n")[1])

    def test_the_divider(self) -> None:
        self.check_first({"divider.interval"}, TRIANGLES, "divider.interval=32")

    def test_the_scan_converter(self) -> None:
        self.check_first({"scan_converter.quads_per_cycle"}, layers(24),
                         "scan_converter.quads_per_cycle=1", "shader.cores=8")

    def test_the_rops(self) -> None:
        self.check_first({"rop.count", "rop.quads_per_cycle"}, layers(24), "rop.count=1",
                         "shader.cores=8")

    def test_the_arithmetic_lanes(self) -> None:
        self.check_first({"shader.lanes", "shader.cores"},
                         shaded_by("MAD TEMP[0], TEMP[0], TEMP[0], TEMP[0]", 12), "shader.lanes=4")

    def test_the_special_lanes(self) -> None:
        self.check_first({"shader.special_lanes", "shader.cores"},
                         shaded_by("RSQ TEMP[0], TEMP[0].xxxx", 12), "shader.special_lanes=1")

    def test_the_texture_units(self) -> None:
        scene = layers(12, ", uvs: [[0, 0], [1, 0], [0, 1]], texture: {pattern: checker, size: 16}")
        self.check_first({"texture.interval", "shader.cores"}, scene, "texture.interval=64",
                         "shader.cores=1")

    def test_memory(self) -> None:
        self.check_first({"dram.bus_bits", "dram.channels"}, layers(1), "dram.bus_bits=8",
                         "dram.tck_ps=8000")

    def test_the_crossbar(self) -> None:
        self.check_first({"crossbar.bytes_per_cycle", "dram.channels"}, layers(1),
                         "crossbar.bytes_per_cycle=1", "rop.compression=false")

    def test_hierarchical_z(self) -> None:
        self.check_first({"hiz.interval"}, layers(12), "hiz.interval=128")
        self.assertIn("area not estimated", self.printed)
        self.assertEqual(read_json("out/sweep.json")["unhelped"], [])

    def test_the_replayer(self) -> None:
        self.check_first({"replayer.state_cycles"}, layers(4), "render.mode=tiled",
                         "replayer.state_cycles=4096")

    def test_a_bottleneck_that_cannot_be_doubled_is_named(self) -> None:
        file = self.ranked(layers(24), "scan_converter.quads_per_cycle=4", "shader.cores=32",
                           "rop.count=8", "hiz.enabled=false")
        self.assertEqual(file["unhelped"],
                         [{"input": "scene.yaml", "bottleneck": "scan_converter"}], self.printed)
        self.assertIn("The bottleneck is scan_converter, but no doubling", self.printed)
        self.assertNotIn("hiz.", str(file["doubled"]))

    def test_gains_are_those_of_single_runs(self) -> None:
        Path("other.yaml").write_text(TRIANGLES)
        settings = "--set=shader.cores=1", "--set=vertex_fetch.cache_entries=0"
        printed = self.sweep("scene.yaml", "other.yaml", "--what-would-help", *settings,
                             "--set=rop.count=16", "--set=texture.cache_kb=1",
                             "--set=texture.cache_line_bytes=64", "--set=texture.cache_ways=16")
        file = read_json("out/sweep.json")
        speedups = [gain["speedup"] for gain in file["gains"]]
        self.assertEqual(speedups, sorted(speedups, reverse=True))
        cores = {gain["input"]: gain for gain in file["gains"]
                 if gain["resource"] == "shader.cores"}
        base = file["points"][0]["command"].split()[2:]
        before, after = self.single_run(*base), self.single_run(*base, "--set=shader.cores=2")
        self.assertAlmostEqual(cores["scene.yaml"]["speedup"], before["cycles"] / after["cycles"])
        self.assertAlmostEqual(cores["scene.yaml"]["area_mm2_added"],
                               after["estimates"]["area_mm2"] - before["estimates"]["area_mm2"])
        mean = next(gain for gain in file["mean_gains"] if gain["resource"] == "shader.cores")
        self.assertAlmostEqual(mean["speedup"]**2, math.prod(g["speedup"] for g in cores.values()))

        refused = {entry["resource"]: entry["reason"] for entry in file["not_doubled"]}
        for key, reason in {"rop.count": "32", "vertex_fetch.cache_entries": "none",
                            "texture.cache_ways": "cache_kb"}.items():
            self.assertIn(reason, refused[key])
            self.assertIn(key, printed)
        self.assertIn("one cycle already", refused["setup.interval"])
        tried = set(refused) | {entry["resource"] for entry in file["doubled"]}
        self.assertFalse(tried & {"gpu.clock_mhz", "shader.latency", "shader.warp_size",
                                  "shader.max_instructions", "packer.timeout", "dram.trcd",
                                  "dram.trefi", "dram.tck_ps", "binner.cache_kb"})
        self.assertLessEqual({"hiz.tiles", "l2.max_misses", "dram.queue_depth"}, tried)
