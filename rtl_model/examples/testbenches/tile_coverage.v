// tile_coverage: which pixels of an 8x8 tile a triangle covers. It is the design that both
// testbenches here check. The result comes one cycle after its input.
module tile_coverage (
    input wire clk,
    input wire in_valid,

    // Of three edges. At the centre of pixel (x, y), an edge's function is 256 (a x + b y) + c.
    input wire [3*25-1:0] a,
    input wire [3*25-1:0] b,
    input wire [3*49-1:0] c,
    input wire [     2:0] excludes_ties,

    // The first and last pixel that may be covered.
    input wire [12:0] x0,
    input wire [12:0] y0,
    input wire [12:0] x1,
    input wire [12:0] y1,

    input wire [9:0] tile_x,
    input wire [9:0] tile_y,

    output reg        out_valid,
    output reg [63:0] pixels  // bit {y[2], x[2], y[1], x[1], y[0], x[0]}
);
  function is_covered(input [5:0] place);
    reg [12:0] x, y;
    reg signed [49:0] value;
    integer e;
    begin
      x = {tile_x, place[4], place[2], place[0]};
      y = {tile_y, place[5], place[3], place[1]};
      is_covered = x >= x0 && x <= x1 && y >= y0 && y <= y1;
      for (e = 0; e < 3 && is_covered; e = e + 1) begin
        value = $signed(a[25*e+:25]) * $signed({1'b0, x, 8'b0})
              + $signed(b[25*e+:25]) * $signed({1'b0, y, 8'b0})
              + $signed({c[49*e+48], c[49*e+:49]});
        if (value < 0 || (value == 0 && excludes_ties[e])) is_covered = 0;
      end
    end
  endfunction

  integer place;
  always @(posedge clk) begin
    out_valid <= in_valid;
    if (in_valid)
      for (place = 0; place < 64; place = place + 1) pixels[place] <= is_covered(place[5:0]);
  end
endmodule
