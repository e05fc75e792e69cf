// float_div: y = a / b in each lane, one division a cycle.
//
// Stage 0     normalizes the operands and subtracts the exponents
// The middle  finds the quotient's bits, an even share in each stage
// The last    normalizes and rounds
module float_div
  import float_pkg::*;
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

  function automatic division_t advance(division_t x, logic [23:0] divisor, int stage);
    for (int i = QuotientBits * (stage - 1) / Middle; i < QuotientBits * stage / Middle; i++)
      x = next_quotient_bit(x, divisor);
    return x;
  endfunction

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    for (genvar k = 0; k <= Middle; k++) begin : g_stage
      division_t division_q;

      if (k == 0) begin : g_start
        always_ff @(posedge clk_i) if (en_i[k]) division_q <= start_division(a_i[i], b_i[i]);
      end else begin : g_advance
        always_ff @(posedge clk_i)
          if (en_i[k])
            division_q <= advance(g_stage[k-1].division_q, g_divisor[k-1].divisor_q, k);
      end
    end

    for (genvar k = 0; k < Middle; k++) begin : g_divisor
      logic [23:0] divisor_q;

      if (k == 0) begin : g_start
        always_ff @(posedge clk_i) if (en_i[k]) divisor_q <= normal_significand(b_i[i]);
      end else begin : g_pass
        always_ff @(posedge clk_i) if (en_i[k]) divisor_q <= g_divisor[k-1].divisor_q;
      end
    end

    always_ff @(posedge clk_i)
      if (en_i[Cycles-1])
        y_o[i] <= round_quotient(g_stage[Middle].division_q);
  end
endmodule
