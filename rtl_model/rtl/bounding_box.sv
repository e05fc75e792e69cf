// bounding_box: the first and last pixel whose centre lies within both a triangle's extent and
// the bounds.
module bounding_box
  import raster_pkg::*;
  import stage_pkg::*;
(
    input  logic                       clk_i,
    input  logic       [BoxCycles-1:0] en_i,
    input  int24_t     [          2:0] x_i,
    input  int24_t     [          2:0] y_i,
    input  rectangle_t                 bounds_i,
    output pixel_box_t                 box_o,
    output logic                       empty_o
);
  localparam int24_t HalfPixel = 1 << (SubpixelBits - 1);

  function automatic int24_t least(int24_t a, int24_t b);
    return a < b ? a : b;
  endfunction

  function automatic int24_t greatest(int24_t a, int24_t b);
    return a < b ? b : a;
  endfunction

  int24_t left_q, top_q, right_q, bottom_q;
  rectangle_t bounds_q;

  always_ff @(posedge clk_i) begin
    if (en_i[0]) begin
      left_q <= least(x_i[0], least(x_i[1], x_i[2]));
      top_q <= least(y_i[0], least(y_i[1], y_i[2]));
      right_q <= greatest(x_i[0], greatest(x_i[1], x_i[2]));
      bottom_q <= greatest(y_i[0], greatest(y_i[1], y_i[2]));
      bounds_q <= bounds_i;
    end
    if (en_i[1]) begin
      automatic int24_t x0 = greatest((left_q + HalfPixel - 1) >>> SubpixelBits, 24'(bounds_q.x0));
      automatic int24_t y0 = greatest((top_q + HalfPixel - 1) >>> SubpixelBits, 24'(bounds_q.y0));
      automatic int24_t x1 = least((right_q + HalfPixel) >>> SubpixelBits, 24'(bounds_q.x1)) - 1;
      automatic int24_t y1 = least((bottom_q + HalfPixel) >>> SubpixelBits, 24'(bounds_q.y1)) - 1;
      box_o   <= '{x0: 13'(x0), y0: 13'(y0), x1: 13'(x1), y1: 13'(y1)};
      empty_o <= x0 > x1 || y0 > y1;
    end
  end
endmodule
