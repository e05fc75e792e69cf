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
  // At this exponent the significand's last digit is worth 1.
  localparam exponent_t WholeExponent = exponent_t'(127 + 23 - Fraction);

  function automatic logic [Width-1:0] convert(float_t a);
    logic [26:0] eighths = shift_right_sticky({significand_of(a), 3'b0}, WholeExponent - exponent_of(a));
    logic round_up = eighths[2] & (eighths[3] | eighths[1:0] != 0);
    logic [Width-1:0] whole = Width'(eighths >> 3) + Width'(round_up);
    if (magnitude(a) >= power_of_two(Width - 2 - Fraction)) whole = is_nan(a) ? 0 : 2 ** (Width - 2);
    return a[31] ? -whole : whole;
  endfunction

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    always_ff @(posedge clk_i) if (en_i[0]) y_o[i] <= convert(a_i[i]);
  end
endmodule
