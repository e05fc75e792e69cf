// float_add: y = a + b, or a - b, in each lane.
//
// Stage 0  orders the operands, aligns them and adds
// Stage 1  normalizes and rounds
module float_add
  import float_pkg::*;
  import float_round_pkg::*;
  import float_stages_pkg::*;
#(
    parameter int Lanes    = 1,
    parameter bit Subtract = 0
) (
    input logic clk_i,

    input  logic   [AddCycles-1:0] en_i,
    input  float_t [    Lanes-1:0] a_i,
    input  float_t [    Lanes-1:0] b_i,
    output float_t [    Lanes-1:0] y_o
);
  unrounded_t [Lanes-1:0] sum_q;

  always_ff @(posedge clk_i) begin
    if (en_i[0])
      for (int i = 0; i < Lanes; i++)
        sum_q[i] <= add_significands(a_i[i], Subtract ? negate(b_i[i]) : b_i[i]);
  end

  always_ff @(posedge clk_i) begin
    if (en_i[1]) for (int i = 0; i < Lanes; i++) y_o[i] <= round(sum_q[i]);
  end
endmodule
