"""When `report` replays a run and when it refuses, and what it does with bad input."""

import json
import shutil

from harness import PROGRAM, ROOT, PageTest, cover, layers
from PIL import Image


class Replay(PageTest):
    def assert_replayed(self, *options, cwd="."):
        self.assertNotIn("Note", self.rastrum("report", self.folder / "out", *options, cwd=cwd))
        self.assertTrue(self.page_data()["replay"]["targets"])

    def assert_refused(self, cause, *options):
        self.assertIn(cause, self.rastrum("report", "out", *options))
        self.assertIn(cause, self.page_data()["no_replay"])
        self.assertNotIn("replay", self.page_data())

    def test_it_has_the_options_of_the_run(self):
        self.rastrum("run", ROOT / "traces/translucent_sphere.yaml", "--size", "96x64", "--frames",
                     "2:3", "--warmup", 1, "-c", "fpga", "--set", "camera.fovy=70")
        self.assert_replayed()
        slowest = max(self.read("out/stats.json")["frames"], key=lambda frame: frame["cycles"])
        self.assertEqual(self.page_data()["frame"], slowest["frame"])

    def test_a_partial_run_has_its_whole_frames_replayed(self):
        self.rastrum("run", self.write("s.yaml", layers(frames=3)), "-o", "whole")
        limit = self.read("whole/stats.json")["cycles"] - 500
        self.rastrum("run", "s.yaml", "--max-cycles", limit, status=3)
        self.assert_replayed()
        self.assertEqual(self.page_data()["finished_frames"], 2)

    def test_a_texel_or_a_state_that_changes_is_noticed_and_a_comment_is_not(self):
        def textured(**more):
            return layers(draws=[cover("t", 0, 64, texture="t.png", uvs=[[0, 0]] * 3, **more)])

        Image.new("RGB", (1, 1), (1, 2, 3)).save(self.folder / "t.png")
        self.rastrum("run", self.write("s.yaml", textured()))
        self.write("s.yaml", textured(cull="none"))
        self.assert_refused("has changed")
        (self.folder / "s.yaml").write_text(f"# as it was\n{json.dumps(textured())}")
        self.assert_replayed()
        Image.new("RGB", (1, 1), (1, 2, 4)).save(self.folder / "t.png")
        self.assert_refused("has changed")

    def test_other_cycles_are_refused(self):
        self.rastrum("run", self.write("s.yaml", layers(frames=2)))
        stats = self.read("out/stats.json")
        stats["frames"][1]["cycles"] += 1
        self.write("out/stats.json", stats)
        self.assert_refused(f"where the run took {stats['frames'][1]['cycles']:,}")

    def test_the_input_is_found_from_elsewhere_or_where_it_has_moved(self):
        self.rastrum("run", self.write("s.yaml", layers()))
        self.assert_replayed(cwd="/")
        self.assert_refused("--no-replay", "--no-replay")
        shutil.move(self.folder / "s.yaml", self.folder / "moved.yaml")
        self.assert_refused("s.yaml was not found")
        self.assert_replayed("--input", "moved.yaml")

    def test_a_capture_needs_its_trace(self):
        capture = ("capture", "--results", "out", "--frames", 1)
        program = (PROGRAM.parent / "programs/mirror", "pixels")
        self.rastrum(*capture, "--", *program)
        self.assert_refused("left no trace")
        self.rastrum(*capture, "-o", "t.rtrace", "--", *program)
        self.assert_replayed()


class Command(PageTest):
    def test_home_folders_stay_out_of_the_page(self):
        self.environment["HOME"] = str(self.folder)
        scene = self.folder / self.write("my scene.yaml", layers())
        self.rastrum("run", scene)
        self.rastrum("sweep", scene, "--vary", "rop.count=1", "-o", "sweep")
        for folders in ["out"], ["sweep"], ["out", "out", "-o", "diff"]:
            self.rastrum("report", *(name if name == "-o" else self.folder / name
                                     for name in folders))
            page = (self.folder / folders[-1] / "report.html").read_text()
            self.assertNotIn(str(self.folder), page)
        self.assertEqual(self.page_data()["stats"]["input"], "~/my scene.yaml")
        [point] = self.page_data("sweep")["sweep"]["points"]
        self.assertIn(" ~/'my scene.yaml' ", point["command"])

    def test_a_table_keeps_the_slowest_100000_draws(self):
        self.rastrum("run", self.write("s.yaml", layers()))
        stats = self.read("out/stats.json")
        stats["draws"] = [{"frame": 0, "index": i, "cycles": i % 1000} for i in range(100_050)]
        self.write("out/stats.json", stats)
        self.rastrum("report", "out")
        draws = self.page_data()["draws"]
        cycles = [row[draws["columns"].index("cycles")] for row in draws["rows"]]
        self.assertEqual(sorted(cycles), sorted(draw["cycles"] for draw in stats["draws"])[50:])

    def test_bad_input_is_named_and_leaves_the_old_page(self):
        self.rastrum("run", self.write("s.yaml", layers()))
        self.rastrum("report", "out")
        page = (self.folder / "out/report.html").read_bytes()
        (self.folder / "sweep").mkdir()
        self.write("sweep/sweep.json", {"format": "rastrum sweep", "version": 1, "points": [1]})
        for arguments, cause in (([], "expected the folder"), (["nowhere"], "No such file"),
                                 (["s.yaml"], "expected a folder"), (["."], "has no stats.json"),
                                 (["out", "--frame", 1], "there is no frame 1"),
                                 (["out", "--input", "gone.yaml"], "No such file"),
                                 (["out", "out/frame_0000.png"], "compares two runs"),
                                 (["sweep"], "not as a sweep writes it"),
                                 (["sweep", "--frame", 0], "does not apply")):
            self.assertIn(cause, self.rastrum("report", *arguments, status=2))
        self.assertEqual((self.folder / "out/report.html").read_bytes(), page)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()),
                         ["out", "s.yaml", "sweep"])
        self.assertIn(b"Permission is hereby granted", page)
