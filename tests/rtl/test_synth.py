"""scripts/synth: its paths against a search of them all, and its verdicts on planted faults."""

import random
import shutil
import subprocess
import unittest
from graphlib import CycleError
from pathlib import Path
from tempfile import TemporaryDirectory

from rtl.common import MODEL, run
from rtl.paths import FROM_REGISTER, TO_REGISTER, Arc, Node, reduce_to_pins


def every_path(arcs: list[Arc], source: Node, sink: Node) -> list[int]:
    return [0] if source == sink else [arc.gates + rest for arc in arcs if arc.source == source
                                       for rest in every_path(arcs, arc.sink, sink)]


class Paths(unittest.TestCase):
    def test_arcs_between_pins_are_the_longest_paths(self) -> None:
        dice = random.Random(1)
        nodes: list[Node] = [FROM_REGISTER, *range(10), TO_REGISTER]
        inputs: dict[Node, Node] = {"a": 0, "b": 1}
        outputs: dict[Node, Node] = {"x": 1, "y": 7, "z": 9}
        for _ in range(200):
            arcs = [Arc(FROM_REGISTER, TO_REGISTER, 0)]
            for sink in dice.choices(range(3, len(nodes)), k=18):
                arcs.append(Arc(dice.choice(nodes[:sink]), nodes[sink], dice.randrange(4)))
            expected = {Arc(first, last, max(lengths))
                        for first in (FROM_REGISTER, *inputs) for last in (TO_REGISTER, *outputs)
                        if (lengths := every_path(arcs, inputs.get(first, first),
                                                  outputs.get(last, last)))}
            self.assertEqual(set(reduce_to_pins(arcs, inputs, outputs)), expected)

    def test_a_loop_is_refused(self) -> None:
        with self.assertRaises(CycleError):
            reduce_to_pins([Arc(0, 1, 1), Arc(1, 2, 1), Arc(2, 1, 1)], {}, {})


SMALL_DESIGN = """
module gate (input logic a_i, b_i, output logic y_o);
  assign y_o = a_i ^ b_i;
endmodule

module store #(parameter int Words = 2) (
    input logic clk_i, input logic [7:0] a_i, output logic y_o);
  logic words_q[Words];
  logic first, second;
  always_ff @(posedge clk_i) words_q[a_i[1:0]] <= a_i[2];
  gate u_first (.a_i(words_q[a_i[6:5]]), .b_i(a_i[7]), .y_o(first));
  gate u_second (.a_i(first), .b_i(a_i[0]), .y_o(second));
  always_ff @(posedge clk_i) y_o <= second;
endmodule

module rasterizer (input logic clk_i, input logic [7:0] a_i, output logic y_o);
  store #(4) u_store (.*);
endmodule
"""

HAS_YOSYS = shutil.which("yosys") and "read_slang" in run(["yosys", "-p", "help"]).stdout


@unittest.skipUnless(HAS_YOSYS, "no Yosys with read_slang is on PATH")
class WithYosys(unittest.TestCase):
    def synth(self, files: dict[str, str], *arguments: str) -> subprocess.CompletedProcess[str]:
        with TemporaryDirectory(prefix="my rtl; ") as folder:
            for name, text in files.items():
                Path(folder, name).write_text(text)
            return run([str(MODEL.parent / "scripts/synth"), "--rtl", folder, *arguments])

    def expect_failure(self, result: subprocess.CompletedProcess[str], status: int,
                       pattern: str) -> None:
        self.assertRegex(result.stderr, pattern)
        self.assertEqual(result.returncode, status)

    def test_figures(self) -> None:
        """Two gates and a flip-flop. The path is two levels of the memory, and both gates."""
        result = self.synth({"all.sv": SMALL_DESIGN}, "store")
        self.assertRegex(result.stdout, r"store +3 +1 +4 +4\n")
        self.assertEqual(result.returncode, 0)

    def test_unsound_designs(self) -> None:
        for old, new, status, pattern in [
            ("assign y_o = a_i ^ b_i", "always @* if (a_i) y_o = b_i", 1, "gate has a latch"),
            ("a_i ^ b_i", "a_i ^ b_i & y_o", 1, "logic loop in module gate"),
            (".b_i(a_i[7])", ".b_i(second)", 1, "store has a combinational loop through .*second"),
            ("a_i ^ b_i", "a_i ^", 2, r"my rtl; \w+/all.sv:3:\d+: error"),
        ]:
            with self.subTest(new):
                files = {"all.sv": SMALL_DESIGN.replace(old, new)}
                self.expect_failure(self.synth(files, "store"), status, pattern)

    def test_each_proof_fails_on_its_fault(self) -> None:
        sources = {path.name: path.read_text() for path in (MODEL / "rtl").glob("*.sv")}
        for file, old, new, assertion in [
            ("flow.sv", "pause_t'(Interval - 1)", "pause_t'(Interval)", "exact_ready"),
            ("flow.sv", "can_work && is_live", "is_live", "exact_enables"),
            ("flow.sv", "given[Latency-1]", "given[Stages]", "exact_latency"),
            ("flow.sv", "out_valid_o && out_ready_i", "1'b0", "credits_conserved"),
            ("flow.sv", "#(Width, Capacity)", "#(Width, 2)", "no_overflow"),
            ("flow.sv", ".take_i(gives)", ".take_i(in_valid_i)", "no_debt"),
            ("flow.sv", "out_valid_o && out_ready_i", "out_ready_i", "no_surplus"),
            ("flow.sv", "given[Stages]", "1'b0", "written_before_published"),
            ("token_queue.sv", "published_q != '0", "published_q == 1", "output_holds"),
            ("token_queue.sv", "if (pop) head_q", "if (1'b0) head_q", "in_order_and_unchanged"),
            ("token_queue.sv", "tokens_q[head_q]", "tokens_q[head_q] ^ !out_ready_i",
             "holds_until_ready"),
        ]:
            with self.subTest(new):
                self.assertIn(old, sources[file])
                files = sources | {file: sources[file].replace(old, new)}
                self.expect_failure(self.synth(files, "--prove"), 1, f"can break .*{assertion}")
