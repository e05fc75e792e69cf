// stipple_counter: the twin of stipple_count. It takes each half of a stippled line, and gives the
// rest of its tag's `stipple` StippleCycles later.
//
// Stage 0   finds the pixels at the line's ends, and whether the count starts again
// Stage 1   finds the count at coordinate 0, and adds the line's pixels to the counter
// The rest  reduce that modulo the pattern's length, two bits of the quotient each
module stipple_counter
  import raster_pkg::*;
  import stage_pkg::*;
(
    input logic                     clk_i,
    input logic                     begins_draw_i,
    input logic [StippleCycles-1:0] en_i,

    input int24_t [ 2:0] major_i,  // the corners' coordinates along the line
    input logic          ties_go_back_i,
    input logic   [31:0] primitive_id_i,
    input logic          runs_on_i,
    input logic   [ 8:0] repeat_i,

    output logic                         backwards_o,
    output logic [StippleOriginBits-1:0] origin_o
);
  typedef logic [StippleCounterBits+1:0] count_t;
  typedef logic [StippleOriginBits:0] length_t;

  typedef struct packed {
    logic backwards;
    length_t length;
    count_t rest;
  } division_t;

  function automatic count_t first_pixel(int24_t at, logic ties_go_back);
    int24_t raised = at + 24'(2 ** (SubpixelBits - 1) - 1) + 24'(ties_go_back);
    return raised >>> SubpixelBits;
  endfunction

  logic starts_draw_q, restarts_q, advances_q, backwards_q;
  logic [31:0] primitive_id_q;
  count_t from_q, to_q;
  length_t length_q;

  always_ff @(posedge clk_i) begin
    if (begins_draw_i) starts_draw_q <= 1'b1;
    if (en_i[0]) begin
      starts_draw_q <= 1'b0;
      restarts_q <= starts_draw_q || (!runs_on_i && primitive_id_i != primitive_id_q);
      primitive_id_q <= primitive_id_i;
      from_q <= first_pixel(major_i[0], ties_go_back_i);
      to_q <= first_pixel(major_i[1], ties_go_back_i);
      backwards_q <= major_i[1] < major_i[0];
      advances_q <= major_i[2] == major_i[1];
      length_q <= length_t'(repeat_i) * length_t'(LinePatternBits);
    end
  end

  function automatic division_t reduce(division_t d, int lower_bit);
    reduce = d;
    for (int b = 1; b >= 0; b--)
      if (reduce.rest >> (lower_bit + b) >= count_t'(d.length))
        reduce.rest -= count_t'(d.length) << (lower_bit + b);
  endfunction

  logic [StippleCounterBits-1:0] pixels_q;
  division_t [StippleCycles-1:1] steps_q;

  always_ff @(posedge clk_i) begin
    if (en_i[1]) begin
      automatic count_t pixels = restarts_q ? '0 : count_t'(pixels_q);
      automatic count_t span = backwards_q ? from_q - to_q : to_q - from_q;
      automatic count_t many_lengths =
          count_t'(length_q) * count_t'(2 * MaxWindowCoordinate / LinePatternBits);
      pixels_q <= StippleCounterBits'(advances_q ? pixels + span : pixels);
      steps_q[1] <= {
        backwards_q, length_q, many_lengths + pixels + (backwards_q ? from_q - 1'b1 : -from_q)
      };
    end
    for (int i = 2; i < StippleCycles; i++)
      if (en_i[i]) steps_q[i] <= reduce(steps_q[i-1], 2 * (StippleCycles - 1 - i));
  end

  assign backwards_o = steps_q[StippleCycles-1].backwards;
  assign origin_o = StippleOriginBits'(steps_q[StippleCycles-1].rest);

  logic unused_length;
  assign unused_length = ^steps_q[StippleCycles-1].length;
endmodule
