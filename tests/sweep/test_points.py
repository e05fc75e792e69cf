"""Which points a sweep runs, and that each is a plain run."""

import itertools
import os
import subprocess
from pathlib import Path

from harness import PROGRAM, SCENE, TRACES, SweepTest, finished, read_json, read_rows

AWKWARD_NAMES = ["=1+1", "<script>", "+a", "@b", "-c", 'd"e,f', "g'h", "i\nj", "$(touch k)", "l m"]


class Points(SweepTest):
    def check_row(self, row: dict[str, str], *run: str) -> None:
        stats = self.single_run(*run)
        self.assertEqual(read_json(Path("out", row["folder"], "stats.json")), stats)
        textures = [unit for name, unit in stats["units"].items() if name.startswith("texture")]
        hits = sum(unit["cache_hits"] for unit in textures)
        misses = sum(unit["cache_misses"] for unit in textures)
        seconds = stats["cycles"] / stats["config"]["gpu"]["clock_mhz"] / 1e6
        expected = {"cycles": stats["cycles"], "fps": len(stats["frames"]) / seconds,
                    "texture_hit_rate": hits / (hits + misses),
                    "dram_read_bytes": stats["memory"]["dram_read_bytes"],
                    "dram_write_bytes": stats["memory"]["dram_write_bytes"],
                    **{key: stats["estimates"][key] for key in ("area_mm2", "energy_mj")}}
        for column, value in expected.items():
            self.assertAlmostEqual(float(row[column]), value, delta=value * 1e-13, msg=column)
        self.assertEqual((row["bottleneck"], row["error"]), (stats["bottleneck"], ""))

    def test_each_row_of_a_grid_is_a_single_run(self) -> None:
        self.sweep("scene.yaml", "--vary", "preset=fpga,desktop", "--vary", "size=40x30,24x24",
                   "--vary", "camera.fovy=30,75.5", "--vary", "shader.cores=1,3",
                   "--with", "frames=1,2", "--set", "rop.count=4")
        grid = itertools.product(["fpga", "desktop"], ["40x30", "24x24"], ["30", "75.5"],
                                 [("1", "1"), ("3", "2")])
        for row, (preset, size, fovy, (cores, frames)) in zip(read_rows(), grid, strict=True):
            self.assertEqual(list(row.values())[:6],
                             ["scene.yaml", preset, size, fovy, cores, frames])
            self.check_row(row, "scene.yaml", "-c", preset, "--size", size, "--frames", frames,
                           "--set", "rop.count=4", "--set", f"camera.fovy={fovy}",
                           "--set", f"shader.cores={cores}")
        self.assertEqual(read_json("out/sweep.json")["linked"], [["shader.cores", "frames"]])

    def test_workers_do_not_share_a_traces_position(self) -> None:
        trace = str(TRACES / "sparks.rtrace")
        self.sweep(trace, "--frames", "1:1", "--vary", "rop.count=1,4", "-j", "2")
        for row in read_rows():
            self.check_row(row, trace, "--frames", "1:1", "--set", f"rop.count={row['rop.count']}")

    def test_a_scene_key_acts_as_an_edit_of_the_file(self) -> None:
        edits = {"camera.fovy=20": ("3]}", "3], fovy: 20}"),
                 "camera.eye=[1, 1, 2]": ("[0, 0, 3]", "[1, 1, 2]"),
                 "draws.1.translate.0=-0.5": ("[1, 0, -1]", "[-0.5, 0, -1]"),
                 "draws.1.rotate.yaw=5": ("*near,", "*near, rotate: {yaw: 5},"),
                 "draws.*.shading=unlit": ("cube,", "cube, shading: unlit,"),
                 "viewport=[0, 0, 9, 9]": ("draws:", "viewport: [0, 0, 9, 9]\ndraws:")}
        for setting, edit in edits.items():
            Path("edited.yaml").write_text(SCENE.replace(*edit))
            expected = self.single_run("edited.yaml")["draws"]
            self.assertNotEqual(self.single_run("scene.yaml")["draws"], expected)
            self.assertEqual(self.single_run("scene.yaml", "--set", setting)["draws"], expected)

    def test_a_pipe_shows_that_each_input_is_read_once(self) -> None:
        """A second reader would wait forever. There are more variants than are kept open."""
        os.mkfifo("once.yaml")
        sweep = self.start("sweep", "once.yaml", "--vary", "camera.fovy=21..90")
        Path("once.yaml").write_text(SCENE)
        self.finish(sweep)
        self.assertEqual(len(finished()), 70)
        self.assertEqual(read_json(Path("out", read_rows()[-1]["folder"], "stats.json"))["draws"],
                         self.single_run("scene.yaml", "--set", "camera.fovy=90")["draws"])

    def test_ranges(self) -> None:
        for values, expected in {"shader.cores=2..4,9": [2, 3, 4, 9],
                                 "rop.count=1..8": [1, 2, 4, 8],
                                 "shader.cores=1..8:3": [1, 4, 7],
                                 "shader.cores=1..10:x3": [1, 3, 9]}.items():
            self.sweep("scene.yaml", "--vary", values)
            self.assertEqual([int(row[values.split("=")[0]]) for row in read_rows()], expected)

    def test_a_sample_of_a_space_too_large_to_list(self) -> None:
        units = "clipper divider culler viewport setup tile_walker scan_converter".split()
        space = [f"--vary={unit}.fifo_depth=1..1000" for unit in units]  # past 2^64
        space += ["--vary=shader.cores=1..9", "--with=shader.warps=11..19"]

        def drawn(*options: str) -> set[str]:
            self.sweep("scene.yaml", *space, *options)
            for row in read_rows():
                self.assertEqual(int(row["shader.warps"]), int(row["shader.cores"]) + 10)
            return {row["folder"] for row in read_rows()}

        self.assertIn("--sample", self.sweep("scene.yaml", *space, status=2))
        few, more = drawn("--sample=4"), drawn("--sample=7")
        others = drawn("--sample=4", "--seed=2")
        self.assertEqual((len(few), len(more), len(few & more), len(few & others)), (4, 7, 4, 0))
        self.sweep("scene.yaml", "--vary=shader.cores=1..6", "--sample=5")
        self.assertEqual(len({row["shader.cores"] for row in read_rows()}), 5)

    def test_a_study_file_is_its_command_line(self) -> None:
        Path("study").mkdir()
        Path("study/gpu.yaml").write_text("shader: {lanes: 8}\n")
        text = ("inputs: [../scene.yaml]\nconfig: [fpga, gpu.yaml]\nsize: 32x32\n"
                "set: {rop.count: 4, clear.color: [1, 0, 0]}\nvary:\n"
                "  - {shader.cores: 1..2, camera.eye: [[0, 0, 3], [1, 0, 2]]}\n"
                "  - early_z.enabled: [true, false]\n")
        self.sweep("scene.yaml", "-c", "fpga", "-c", "study/gpu.yaml", "--size=32x32",
                   "--set=rop.count=4", "--set=clear.color=[1, 0, 0]", "--vary=shader.cores=1,2",
                   "--with=camera.eye=[0, 0, 3],[1, 0, 2]", "--vary=early_z.enabled=true,false")
        expected = [row | {"input": "study/../scene.yaml"} for row in read_rows()]
        for variant in text, "\ufeff" + text.replace("\n", "\r\n").rstrip():
            Path("study/s.yaml").write_text(variant)
            self.assertIn("0 to run", self.sweep("--study", "study/s.yaml"))
            self.assertEqual(read_rows(), expected)
        Path("s.yaml").write_text("inputs: scene.yaml\nvary: {rop.count: [1, 2], frames: [1, 2]}\n")
        self.sweep("--study", "s.yaml")
        self.assertEqual(len(read_rows()), 4)

    def test_the_manuals_studies_are_accepted(self) -> None:
        for name, inputs in ("bandwidth", 3), ("field_of_view", 1):
            self.sweep("--study", str(TRACES.parent / "docs" / "studies" / f"{name}.yaml"),
                       "--sample=2", "--max-cycles=1", status=1)
            self.assertEqual(["limit" in row["error"] for row in read_rows()], [True] * 2 * inputs)

    def test_faults_are_refused_before_any_point_runs(self) -> None:
        Path("bad.yaml").write_text("inputs: [scene.yaml]\nvary:\n  shader.cores: [1, 99]\n")
        Path("model.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        for arguments, message in {
            "--vary shader.core=1,2": "did you mean 'shader.cores'",
            "--vary shader.cores=1,2,65": "65",
            "--vary shader.cores=1,,2": "empty",
            "--vary shader.cores=4..1": "does not rise",
            "--vary shader.cores=0..4:x2": "does not rise",
            "--vary shader.cores": "KEY=A,B,C",
            "--vary rop.count=2,3": "power of two",
            "--vary rop.count=1 --vary rop.count=2": "twice",
            "--vary rop.count=1,2 --with shader.cores=1,2,3": "needs 2 values",
            "--with rop.count=1": "needs a --vary",
            "--vary size=8x8,8": "WIDTHxHEIGHT",
            "--vary preset=fpga,desktp": "desktop",
            "--vary config=fpga": "did you mean 'preset'",
            "--vary camera.fov=30": "did you mean 'fovy'",
            "--vary camera.fovy=30,200": "with camera.fovy=200",
            "--vary draws.2.scale=1": "no item '2'",
            "--vary camera.near=1,5 --vary camera.far=9,2": "with camera.near=5, camera.far=2",
            "--vary texture.cache_kb=16,1 --vary texture.cache_ways=4,64": "texture.cache_kb=1,",
            "model.obj --vary camera.fovy=30": "is a model",
            "TRACE --vary size=8x8": "is a trace",
            "missing.yaml --vary rop.count=1": "missing.yaml",
            "bad.yaml": "--study",
            "--study bad.yaml": "bad.yaml:3",
            "--coefficients scene.yaml": "scene.yaml:1",
            "--what-would-help --vary rop.count=1": "does not go with",
            "--tasks 2": "needs --slurm",
            "-j 0": "-j",
        }.items():
            with self.subTest(arguments):
                words = [word.replace("TRACE", str(TRACES / "mirror.rtrace"))
                         for word in arguments.split()]
                self.assertIn(message, self.sweep("scene.yaml", *words, status=2))
                self.assertFalse(Path("out").exists())

    def test_impossible_combinations_can_be_left_out(self) -> None:
        printed = self.sweep("scene.yaml", "--vary=camera.near=5o,1,5", "--vary=camera.far=9,2",
                             "--skip-impossible")
        self.assertEqual(printed.count("every point of"), 1)
        self.assertIn("every point of camera.near=5o", printed)
        self.assertEqual([(row["camera.near"], row["camera.far"]) for row in read_rows()],
                         [("1", "9"), ("1", "2"), ("5", "9")])
        self.sweep("scene.yaml", "--vary=camera.fov=1,5", "--skip-impossible", status=2)
        Path("scene.yaml").write_text(SCENE + "  - {shape: cube, constants: [[oops]]}\n")
        self.assertIn("oops", self.sweep("scene.yaml", "--vary=frames=1,2", "--skip-impossible",
                                         status=2))

    def test_names_stay_text(self) -> None:
        names = [f"{name}.yaml" for name in AWKWARD_NAMES]
        for name in names:
            Path(name).write_text(SCENE)
        self.sweep("--vary=camera.eye.0=-1", "--with=draws.0.name==2+2", "--", *names)
        points = read_json("out/sweep.json")["points"]
        for name, row, point in zip(names, read_rows(), points, strict=True):
            self.assertEqual(row["input"], "'" + name if name[0] in "=+-@" else name)
            self.assertEqual((row["camera.eye.0"], row["draws.0.name"]), ("-1", "'=2+2"))
            self.assertEqual(point["input"], name)
            self.assertTrue(point["command"].startswith(PROGRAM))
            subprocess.run(["bash", "-c", point["command"] + " -o again"], check=True,
                           capture_output=True)
            self.assertEqual(read_json("again/stats.json")["draws"],
                             read_json(Path("out", point["folder"], "stats.json"))["draws"])
        self.assertFalse(Path("k").exists())
