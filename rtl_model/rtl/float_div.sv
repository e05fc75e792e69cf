// float_div: y = a / b in each lane, one division a cycle.
//
// Stage 0     normalizes the operands and subtracts the exponents
// The middle  finds the quotient's bits, an even share in each stage
// The last    normalizes and rounds
module float_div
  import float_pkg::*;
  import float_round_pkg::*;
  import float_stages_pkg::*;
#(
    parameter int Lanes  = 1,
    parameter int Cycles = DivCycles
) (
    input logic clk_i,

    input  logic   [Cycles-1:0] en_i,
    input  float_t [ Lanes-1:0] a_i,
    input  float_t [ Lanes-1:0] b_i,
    output float_t [ Lanes-1:0] y_o
);
  localparam int Middle = Cycles - 2;

  for (genvar k = 0; k <= Middle; k++) begin : g_stage
    unrounded_t [Lanes-1:0] division_q;

    if (k == 0) begin : g_start
      always_ff @(posedge clk_i) begin
        if (en_i[k])
          for (int i = 0; i < Lanes; i++) division_q[i] <= start_division(a_i[i], b_i[i]);
      end
    end else begin : g_continue
      localparam int Steps = QuotientBits * k / Middle - QuotientBits * (k - 1) / Middle;

      always_ff @(posedge clk_i) begin
        if (en_i[k])
          for (int i = 0; i < Lanes; i++)
            division_q[i] <= continue_division(
                g_stage[k-1].division_q[i], g_divisor[k-1].divisor_q[i], Steps
            );
      end
    end
  end

  for (genvar k = 0; k < Middle; k++) begin : g_divisor
    logic [Lanes-1:0][23:0] divisor_q;

    if (k == 0) begin : g_start
      always_ff @(posedge clk_i) begin
        if (en_i[k]) for (int i = 0; i < Lanes; i++) divisor_q[i] <= normal_significand(b_i[i]);
      end
    end else begin : g_continue
      always_ff @(posedge clk_i) if (en_i[k]) divisor_q <= g_divisor[k-1].divisor_q;
    end
  end

  always_ff @(posedge clk_i) begin
    if (en_i[Cycles-1])
      for (int i = 0; i < Lanes; i++) y_o[i] <= round(g_stage[Middle].division_q[i]);
  end
endmodule
