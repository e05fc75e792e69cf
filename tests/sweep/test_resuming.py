"""Sweeps that fail, are stopped, meet each other, or find that something has changed."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

from PIL import Image

from harness import (ENDLESS, PROGRAM, SCENE, TRACES, SweepTest, children, finished, is_running,
                     read_json, read_rows, wait_until)

LONG = "scene.yaml", "--frames=20", "--vary=shader.cores=1..6", "--vary=rop.count=1..8", "-j2"
LONG_POINTS = 24


class Resuming(SweepTest):
    def stop_midway(self) -> "subprocess.Popen[str]":
        sweep = self.start("sweep", *LONG)
        wait_until(lambda: len(finished()) >= 3)
        os.killpg(sweep.pid, signal.SIGSTOP)
        self.assertLess(len(finished()), LONG_POINTS)
        return sweep

    def check_resumes(self) -> None:
        before = finished()
        self.assertIn(f"{LONG_POINTS - len(before)} to run", self.sweep(*LONG))
        self.assertLessEqual(before.items(), finished().items())
        self.assertEqual(list(Path("out").glob("points/*/.*")), [])
        self.sweep(*LONG, "-o", "undisturbed")
        self.assertEqual(read_rows(), read_rows("undisturbed"))

    def test_kill_9_of_every_process(self) -> None:
        sweep = self.stop_midway()
        workers = children(sweep.pid)
        os.killpg(sweep.pid, signal.SIGKILL)
        self.finish(sweep, -signal.SIGKILL)
        wait_until(lambda: not any(map(is_running, workers)))
        self.check_resumes()

    def test_ctrl_c_keeps_finished_points(self) -> None:
        sweep = self.stop_midway()
        os.killpg(sweep.pid, signal.SIGINT)
        os.killpg(sweep.pid, signal.SIGCONT)
        self.assertIn("points are left", self.finish(sweep, -signal.SIGINT))
        errors = [row["error"] for row in read_rows()]
        self.assertEqual(errors.count(""), len(finished()))
        self.assertEqual(set(errors), {"", "not run: the sweep was interrupted"})
        self.check_resumes()

    def test_workers_die_with_the_sweep(self) -> None:
        sweep = self.start("sweep", "scene.yaml", f"--frames={ENDLESS}", "--vary=rop.count=1..8",
                           "-j3")
        wait_until(lambda: len(list(Path("out").glob("points/*/.rastrum-*"))) == 3)
        workers = children(sweep.pid)
        self.assertEqual(len(workers), 3)
        sweep.kill()
        wait_until(lambda: not any(map(is_running, workers)), 30)
        self.assertEqual(list(Path("out").glob("points/*")), [])

    def test_a_worker_for_each_core_that_may_be_used(self) -> None:
        core = str(min(os.sched_getaffinity(0)))
        self.assertIn("(1 at a time)", self.finish(self.start(
            "-c", core, PROGRAM, "sweep", "scene.yaml", "--vary=rop.count=1,2", program="taskset")))

    def test_a_point_that_dies_is_recorded(self) -> None:
        for cause in signal.SIGKILL, signal.SIGABRT:
            shutil.rmtree("out", ignore_errors=True)
            sweep = self.start("sweep", "scene.yaml", f"--vary=frames=1,{ENDLESS},2", "-j2")
            wait_until(lambda: len(finished()) == 2 and len(children(sweep.pid)) == 1)
            os.kill(children(sweep.pid)[0], cause)
            self.assertIn("1 of 3 points failed", self.finish(sweep, 1))
            self.assertEqual([bool(row["cycles"]) for row in read_rows()], [True, False, True])
            self.assertIn(f"signal {cause.value}", read_rows()[1]["error"])

    def test_a_point_that_cannot_finish_is_recorded_and_tried_again(self) -> None:
        for to_run in 2, 1:
            self.assertIn(f"{to_run} to run", self.sweep(
                "scene.yaml", "--vary=shader.max_instructions=2,1000", status=1))
            failed, whole = read_json("out/sweep.json")["points"]
            self.assertEqual(("results" in failed, "error" in whole), (False, False))
            self.assertIn("instructions", failed["error"])

    def test_a_damaged_result_is_run_again(self) -> None:
        self.sweep("scene.yaml", "--vary=rop.count=1,2,4")
        rows, (cut, removed, _) = read_rows(), finished()
        cut.write_bytes(cut.read_bytes()[:-20])
        removed.unlink()
        self.assertIn("2 to run", self.sweep("scene.yaml", "--vary=rop.count=1,2,4"))
        self.assertEqual(read_rows(), rows)

    def check_each_change_counts(self, paths: list[str], *arguments: str,
                                 program: str = PROGRAM) -> None:
        self.assertIn("1 to run", self.sweep(*arguments, program=program))
        for path in paths:
            with self.subTest(path):
                os.utime(path)
                self.assertIn("0 to run", self.sweep(*arguments, program=program))
                with open(path, "ab") as file:
                    file.write(b"\n")
                self.assertIn("1 to run", self.sweep(*arguments, program=program))

    def test_every_file_of_a_scene_counts(self) -> None:
        for name in "wood.png", "paint.png":
            Image.new("RGB", (4, 4), "brown").save(name)
        Path("m.mtl").write_text("newmtl a\nmap_Kd paint.png\n")
        Path("m.obj").write_text("mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
                                 "f 1/1 2/1 3/1\n")
        shutil.copy(TRACES / "ripples.tgsi", ".")
        Path("scene.yaml").write_text(
            SCENE + "  - {mesh: m.obj}\n  - {shape: plane, texture: wood.png, "
            "vertex_shader: ripples.tgsi, constants: [[0, 0, 0]]}\n")
        self.check_each_change_counts(
            ["scene.yaml", "wood.png", "m.obj", "m.mtl", "paint.png", "ripples.tgsi"], "scene.yaml")

    def test_a_file_that_assimp_opens_counts(self) -> None:
        Path("part.off").write_text("OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n")
        Path("whole.lws").write_text("LWSC\n3\n\nLoadObjectLayer 1 part.off\n")
        self.check_each_change_counts(["part.off"], "whole.lws", "--size=16x16")

    def test_a_trace_counts_by_content(self) -> None:
        for name, to_run in ("mirror", 1), ("sparks", 1), ("mirror", 0):
            shutil.copy(TRACES / f"{name}.rtrace", "t.rtrace")
            self.assertIn(f"{to_run} to run", self.sweep("t.rtrace", "--frames=1"))

    def test_a_texture_counts_only_for_its_points(self) -> None:
        arguments = "scene.yaml", "--vary=draws.0.texture=a.png,b.png", "--vary=frames=1,2"
        Image.new("RGB", (4, 4), "red").save("a.png")
        for color, to_run in ("green", 4), ("blue", 2):
            Image.new("RGB", (4, 4), color).save("b.png")
            self.assertIn(f"{to_run} to run", self.sweep(*arguments))

    def test_the_build_and_the_coefficients_count(self) -> None:
        build = Path(PROGRAM).parent
        shutil.copy(PROGRAM, "rastrum")
        shutil.copytree(build / "share", "share")
        libraries = [path.relative_to(build) for path in build.glob("lib/**/*rastrum_pipeline.so")]
        self.assertTrue(libraries)
        for library in libraries:
            library.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(build / library, library)
        self.check_each_change_counts(["rastrum", "share/coefficients.yaml", *map(str, libraries)],
                                      "scene.yaml", program="./rastrum")

    def test_a_second_sweep_waits_and_keeps_the_firsts_table(self) -> None:
        first = self.stop_midway()
        second = self.start("sweep", "scene.yaml", "--vary=shader.lanes=4,8")
        assert second.stdout
        self.assertIn("Waiting for another sweep", second.stdout.readline())
        os.killpg(first.pid, signal.SIGCONT)
        self.finish(first)
        self.finish(second)
        self.assertEqual([len(read_rows("out/earlier/1")), len(read_rows()), len(finished())],
                         [LONG_POINTS, 2, LONG_POINTS + 2])

    def test_what_no_sweep_wrote_is_kept(self) -> None:
        Path("out").mkdir()
        for path in Path("out/results.csv"), Path("out/sweep.json"):
            path.write_text("{}")
            self.assertIn("no sweep wrote this", self.sweep("scene.yaml", status=2))
            self.assertEqual(path.read_text(), "{}")
            path.unlink()
        self.finish(self.start("run", "scene.yaml"))
        of_run = {path: path.read_bytes() for path in Path("out").iterdir()}
        self.sweep("scene.yaml", "--vary=rop.count=1")
        self.sweep("scene.yaml", "--vary=rop.count=1,2")
        self.assertFalse(Path("out/earlier").exists())
        Path("out/results.csv").write_text("my notes")
        self.sweep("scene.yaml", "--vary=rop.count=1,2")
        self.assertEqual(Path("out/earlier/1/results.csv").read_text(), "my notes")
        self.assertEqual({path: path.read_bytes() for path in of_run}, of_run)
