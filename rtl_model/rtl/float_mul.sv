// float_mul: y = a * b in each lane.
//
// Stage 0  multiplies the significands and adds the exponents
// Stage 1  normalizes and rounds
module float_mul
  import float_pkg::*;
  import float_round_pkg::*;
  import float_stages_pkg::*;
#(
    parameter int Lanes = 1
) (
    input logic clk_i,

    input  logic   [MulCycles-1:0] en_i,
    input  float_t [    Lanes-1:0] a_i,
    input  float_t [    Lanes-1:0] b_i,
    output float_t [    Lanes-1:0] y_o
);
  unrounded_t [Lanes-1:0] product_q;

  always_ff @(posedge clk_i) begin
    if (en_i[0])
      for (int i = 0; i < Lanes; i++) product_q[i] <= multiply_significands(a_i[i], b_i[i]);
  end

  always_ff @(posedge clk_i) begin
    if (en_i[1]) for (int i = 0; i < Lanes; i++) y_o[i] <= round(product_q[i]);
  end
endmodule
