#include "sim/cosim/operators/bench.h"

#include <glib.h>

static void append_operator(GString *text, const float_operator *op, int index)
{
    const int a_bits = op->operation == TO_FLOAT ? op->width : 32;
    const int y_bits = op->operation == TO_INTEGER ? op->width : 32;
    g_string_append_printf(text,
                           "  if (1) begin : g_%d\n"
                           "    localparam int Index = %d, Cycles = %s, ABits = %d, YBits = %d;\n",
                           index, index, op->cycles, a_bits, y_bits);
    g_string_append(text, "    logic [Lanes-1:0][ABits-1:0] a;\n"
                          "    logic [Lanes-1:0][31:0] b;\n"
                          "    logic [Lanes-1:0][YBits-1:0] y;\n"
                          "    for (genvar i = 0; i < Lanes; i++) begin : g_lane\n"
                          "      assign a[i] = lanes_q[Index][i][ABits-1:0];\n"
                          "      assign b[i] = lanes_q[Index][i][95:64];\n"
                          "      assign results[Index][i] = 32'(signed'(y[i]));\n"
                          "    end\n"
                          "    assign cycles[Index] = Cycles;\n");
    g_string_append_printf(text,
                           "    %s #(.Lanes(Lanes)%s%s) u_operator (\n"
                           "        .clk_i, .en_i(enables_q[Cycles-1:0]), .a_i(a), %s.y_o(y));\n"
                           "  end\n",
                           op->module, op->parameters ? ", " : "",
                           op->parameters ? op->parameters : "", takes_two(op) ? ".b_i(b), " : "");
}

char *operator_bench_text(void)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "module bench import float_pkg::*; (\n"
                    "    input logic clk_i, rst_ni,\n"
                    "    input logic [%zu:0] in_i, output logic [%zu:0] out_o);\n"
                    "  localparam int Operators = %d, Lanes = %d;\n"
                    "  logic [Operators-1:0][Lanes-1:0][95:0] lanes_q;\n"
                    "  logic [Operators-1:0][Lanes-1:0][31:0] results;\n"
                    "  logic [Operators-1:0][31:0] cycles;\n"
                    "  logic [%d:0] enables_q;\n"
                    "  always_ff @(posedge clk_i) begin\n"
                    "    lanes_q <= in_i[$bits(lanes_q)-1:0];\n"
                    "    enables_q <= rst_ni ? enables_q << 1 | in_i[$bits(lanes_q)] : '0;\n"
                    "  end\n"
                    "  assign out_o = {cycles, results};\n",
                    8 * sizeof(operator_inputs) - 1, 8 * sizeof(operator_outputs) - 1,
                    FLOAT_OPERATORS, OPERATOR_LANES, MOST_OPERATOR_CYCLES - 1);
    for (int i = 0; i < FLOAT_OPERATORS; i++)
        append_operator(text, &float_operators[i], i);
    return g_string_free(g_string_append(text, "endmodule\n"), false);
}
