// edge_value: one edge function at the centre of pixel (x, y), and what a pixel across or down
// adds.
module edge_value
  import raster_pkg::*;
  import stage_pkg::*;
(
    input  logic                         clk_i,
    input  logic   [EdgeValueCycles-1:0] en_i,
    input  int25_t                       a_i,
    input  int25_t                       b_i,
    input  int49_t                       c_i,
    input  logic   [               12:0] x_i,
    input  logic   [               12:0] y_i,
    output int49_t                       value_o,
    output int49_t                       across_o,
    output int49_t                       down_o
);
  int49_t across_q, down_q, x_part_q, y_part_q, c_q;

  always_ff @(posedge clk_i) begin
    if (en_i[0]) begin
      automatic int49_t across = 49'(a_i) << SubpixelBits;
      automatic int49_t down = 49'(b_i) << SubpixelBits;
      across_q <= across;
      down_q <= down;
      x_part_q <= across * 49'(x_i);
      y_part_q <= down * 49'(y_i);
      c_q <= c_i;
    end
    if (en_i[1]) begin
      value_o  <= x_part_q + y_part_q + c_q;
      across_o <= across_q;
      down_o   <= down_q;
    end
  end
endmodule
