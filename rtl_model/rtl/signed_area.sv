// signed_area: twice a triangle's exact area, in square subpixels.
module signed_area
  import raster_pkg::*;
  import stage_pkg::*;
(
    input  logic                    clk_i,
    input  logic   [AreaCycles-1:0] en_i,
    input  int24_t [           2:0] x_i,
    input  int24_t [           2:0] y_i,
    output int49_t                  area_o
);
  int25_t dx1_q, dx2_q, dy1_q, dy2_q;

  always_ff @(posedge clk_i) begin
    if (en_i[0]) begin
      dx1_q <= difference(x_i[1], x_i[0]);
      dx2_q <= difference(x_i[2], x_i[0]);
      dy1_q <= difference(y_i[1], y_i[0]);
      dy2_q <= difference(y_i[2], y_i[0]);
    end
    if (en_i[1]) area_o <= 49'(dx1_q) * 49'(dy2_q) - 49'(dx2_q) * 49'(dy1_q);
  end
endmodule
