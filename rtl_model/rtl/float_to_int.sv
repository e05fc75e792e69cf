// float_to_int: a * 2^Fraction in each lane, rounded to even and clamped to +-2^(Width-2).
//
// NaN gives 0. One stage shifts, rounds and negates.
module float_to_int
  import float_pkg::*;
  import float_round_pkg::*;
#(
    parameter int Lanes    = 1,
    parameter int Width    = 26,  // at most 26
    parameter int Fraction = 0
) (
    input logic clk_i,

    input  logic   [ToIntCycles-1:0]            en_i,
    input  float_t [      Lanes-1:0]            a_i,
    output logic   [      Lanes-1:0][Width-1:0] y_o
);
  // At this exponent, the significand's last digit is worth 1.
  localparam int WholeExponent = 126 + 23 - Fraction;
  localparam int LimitPower = Width - 2;

  function automatic logic [Width-1:0] convert(float_t value);
    int distance = WholeExponent - exponent_of(value);
    logic [26:0] eighths = shift_right_sticky({significand_of(value), 3'b0}, distance);
    logic [Width-1:0] whole = Width'(round_eighths(eighths));
    if (magnitude(value) >= power_of_two(LimitPower - Fraction))
      whole = is_nan(value) ? 0 : 2 ** LimitPower;
    return value[31] ? -whole : whole;
  endfunction

  always_ff @(posedge clk_i) begin
    if (en_i[0]) for (int i = 0; i < Lanes; i++) y_o[i] <= convert(a_i[i]);
  end
endmodule
