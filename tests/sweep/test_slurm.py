"""Sweeps as job arrays."""

import os
import signal
from pathlib import Path

from cluster import ARRAY_LIMIT, ask, one_node_slurm
from harness import ENDLESS, SCENE, SweepTest, finished, read_rows, wait_until
from test_points import AWKWARD_NAMES


def queued(*options: str) -> list[str]:
    return ask("squeue", "--noheader", "--array", "--format=%i", *options).split()


class Slurm(SweepTest):
    @classmethod
    def setUpClass(cls) -> None:
        cls.enterClassContext(one_node_slurm())

    def tearDown(self) -> None:
        wait_until(lambda: not queued())

    def test_results_are_the_local_ones(self) -> None:
        names = [f"{name}.yaml" for name in AWKWARD_NAMES]
        for name in names:
            Path(name).write_text(SCENE)
        arguments = ("--vary=shader.max_instructions=2,1000", "--vary=camera.fovy=40,50",
                     "--set=draws.0.name=a\n#SBATCH --hold", "-c", "fpga", "--", *names)
        shared = "-%j '$(touch k)\n#SBATCH --hold"
        self.sweep("-o", "local", *arguments, status=1)
        printed = self.sweep("--slurm", "-o", shared, *arguments, status=1)
        self.assertIn(f"an array of {ARRAY_LIMIT} tasks", printed)
        self.assertIn("20 of 40 points failed", printed)
        for path in [Path("local/results.csv"), *finished("local")]:
            self.assertEqual(Path(shared, *path.parts[1:]).read_bytes(), path.read_bytes())
        self.assertEqual(len(list(Path(shared).glob("slurm/*/*.log"))), ARRAY_LIMIT)
        self.assertFalse(Path("k").exists())

    def test_a_job_outlives_its_sweep_and_is_not_repeated(self) -> None:
        arguments = "scene.yaml", "--vary=shader.cores=1..6", "--slurm", "--tasks=2"
        sweep = self.start("sweep", *arguments, "--sbatch=--hold")
        wait_until(queued)
        sweep.kill()
        self.finish(sweep, -signal.SIGKILL)
        held = queued()
        self.assertIn("6 to run", self.sweep(*arguments))
        before = finished()
        ask("scontrol", "release", ",".join(held))
        wait_until(lambda: not queued())
        self.assertEqual(finished(), before)
        self.assertNotIn("Slurm", self.sweep(*arguments))

    def test_an_input_that_changes_in_the_queue_is_not_mistaken(self) -> None:
        sweep = self.start("sweep", "scene.yaml", "--slurm", "--sbatch=--hold")
        wait_until(queued)
        Path("scene.yaml").write_text(SCENE.replace("30", "60"))
        ask("scontrol", "release", *queued())
        self.assertIn("changed after the job was submitted", self.finish(sweep, 1))
        self.assertEqual(finished(), {})

    def test_a_cancelled_task_is_recorded(self) -> None:
        sweep = self.start("sweep", "scene.yaml", f"--vary=frames=1,{ENDLESS}", "--slurm")
        wait_until(lambda: finished() and len(queued()) == len(queued("--states=running")) == 1)
        ask("scancel", *queued())
        self.finish(sweep, 1)
        self.assertEqual([bool(row["error"]) for row in read_rows()], [False, True])

    def test_ctrl_c_cancels_the_job(self) -> None:
        sweep = self.start("sweep", "scene.yaml", f"--frames={ENDLESS}", "--vary=rop.count=1..8",
                           "--slurm", "-j1")
        wait_until(lambda: list(Path("out").glob("points/*")))
        self.assertEqual(len(queued("--states=running")), 1)
        os.killpg(sweep.pid, signal.SIGINT)
        self.finish(sweep, -signal.SIGINT)
        wait_until(lambda: not queued(), 20)

    def test_a_refused_job_gives_slurms_reason(self) -> None:
        printed = self.sweep("scene.yaml", "--slurm", "--sbatch=--partition=none", status=2)
        self.assertIn("invalid partition", printed)
