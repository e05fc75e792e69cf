"""What scripts/mutate changes in a text, and what it leaves alone."""

import unittest

from rtl.common import MODEL
from rtl.faults import places, shuffled_mutants
from rtl.source import GENERATED, OPERATORS, Design, tokenize


def mutants(body: str, declarations: str = "") -> set[str]:
    head, tail = f"module m import p::*; #(parameter int N = 4) ({declarations});\n", "\nendmodule"
    text = head + body + tail
    return {fault.planted_in(text).removeprefix(head).removesuffix(tail)
            for ways in places("m.sv", text) for fault in ways}


class Faults(unittest.TestCase):
    def test_operators(self) -> None:
        self.assertEqual(mutants("assign y = a + b & c;"),
                         {"assign y = a - b & c;", "assign y = a + b | c;"})

    def test_a_comparison_is_told_from_an_assignment(self) -> None:
        self.assertEqual(mutants("always_ff @(posedge c) y <= a <= b;"),
                         {"always_ff @(posedge c) y <= a < b;",
                          "always_ff @(posedge c) y <= a > b;"})

    def test_constants_and_indices(self) -> None:
        self.assertEqual(mutants("assign y = {8'(a[3]), 2'b01, '0};"),
                         {f"assign y = {{8'(a[{index}]), 2'b{bits}, '{fill}}};"
                          for index, bits, fill in [(2, "01", 0), (4, "01", 0), (3, "0", 0),
                                                    (3, "11", 0), (3, "01", 1)]})

    def test_negations(self) -> None:
        self.assertEqual(mutants("assign y = f(-a, negate(b));"),
                         {"assign y = f(a, negate(b));", "assign y = f(-a, (b));"})
        self.assertEqual(mutants("always_comb if (f(a)) y = b;"),
                         {"always_comb if (!(f(a))) y = b;"})

    def test_nested_branches(self) -> None:
        self.assertEqual(mutants("assign y = f(p ? q ? a : b : c[i:j], d);"),
                         {"assign y = f(p ? c[i:j] : q ? a : b, d);",
                          "assign y = f(p ? q ? b : a : c[i:j], d);"})

    def test_a_signal_is_swapped_only_for_one_of_its_type(self) -> None:
        ports = "input logic [3:0] a, b, input logic [4:0] c, output logic y"
        self.assertEqual(mutants("assign y = f(a, c, s.b);", ports), {"assign y = f(b, c, s.b);"})

    def test_only_logic_is_changed(self) -> None:
        self.assertEqual(mutants("""
            logic [N-1:0] wide;  // a + b
            /* a + b */
            typedef struct packed { logic [1:0] a; } pair_t;
            assign unused_bits = a ^ b;
            delay_line #($bits({a[1:0], b + c})) u_line (.a);
            always_ff @(posedge c) if (a && b) holds : assert (a == b);
            // Assertions
            always_ff @(posedge c) count_q <= count_q + 1;"""), set())
        self.assertEqual(mutants("localparam logic [N-1:0] Limit = N + M;"),
                         {"localparam logic [N-1:0] Limit = N - M;"})


class OnTheRasterizer(unittest.TestCase):
    design = Design(MODEL / "rtl")
    mutants = shuffled_mutants(design.texts, 1)
    faults = [mutant.fault for mutant in mutants]

    def test_the_seed_decides(self) -> None:
        self.assertEqual(self.mutants, shuffled_mutants(self.design.texts, 1))
        others = [mutant.fault for mutant in shuffled_mutants(self.design.texts, 2)]
        self.assertNotEqual(self.faults[:10], others[:10])

    def test_names_and_order_outlast_an_edit_elsewhere(self) -> None:
        edited = {file: "// a new line\n" + text for file, text in self.design.texts.items()}
        self.assertEqual([mutant.name for mutant in shuffled_mutants(edited, 1)],
                         [mutant.name for mutant in self.mutants])

    def test_every_file_but_the_generated_one_has_faults(self) -> None:
        self.assertEqual({fault.file for fault in self.faults} ^ {GENERATED}, {*self.design.texts})

    def test_every_fault_changes_the_code_and_keeps_its_brackets(self) -> None:
        for fault in self.faults:
            old = self.design.texts[fault.file][fault.edit.start:fault.edit.end]
            self.assertNotEqual(old, fault.edit.text)
            self.assertEqual([token.depth for token in tokenize(fault.edit.text + ";")][-1], 0)

    def test_users_are_found_through_modules_and_functions(self) -> None:
        self.assertLessEqual({"flow", "token_queue", "float_div", "round", "leading_zeros"},
                             self.design.parts("divider"))
        self.assertNotIn("round", self.design.parts("divider", OPERATORS))
        self.assertNotIn("viewport", self.design.parts("culler"))  # which reads state.viewport
        self.assertNotIn("float_div", self.design.parts("tile_walker"))
