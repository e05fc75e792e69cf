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
  unrounded_t [Lanes-1:0] integer_q;

  always_ff @(posedge clk_i) begin
    if (en_i[0])
      for (int i = 0; i < Lanes; i++)
        integer_q[i] <= split_integer(digits_t'(a_i[i]) << (Digits - Width), Width);
  end

  always_ff @(posedge clk_i) begin
    if (en_i[1]) for (int i = 0; i < Lanes; i++) y_o[i] <= round(integer_q[i]);
  end
endmodule
