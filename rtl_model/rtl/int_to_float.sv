// int_to_float: the float nearest to a signed integer, in each lane.
//
// Stage 0  takes the magnitude and begins to normalize it
// Stage 1  ends that and rounds
module int_to_float
  import float_pkg::*;
  import float_round_pkg::*;
  import float_stages_pkg::*;
#(
    parameter int Lanes = 1,
    parameter int Width = 32  // at most 49
) (
    input logic clk_i,

    input  logic   [ToFloatCycles-1:0]            en_i,
    input  logic   [        Lanes-1:0][Width-1:0] a_i,
    output float_t [        Lanes-1:0]            y_o
);
  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    unrounded_t integer_q;

    always_ff @(posedge clk_i) begin
      if (en_i[0]) integer_q <= split_integer(49'(signed'(a_i[i])));
      if (en_i[1]) y_o[i] <= round_sum(integer_q);
    end
  end
endmodule
