// clip_outcode: the view volume's planes that a vertex lies outside. Four are the guard band's.
module clip_outcode
  import float_pkg::*;
  import stage_pkg::*;
(
    input  logic                             clk_i,
    input  logic                             rst_ni,
    input  logic         [OutcodeCycles-1:0] en_i,
    input  position_t                        position_i,
    input  clip_volume_t                     volume_i,
    output view_planes_t                     outside_o
);
  float_t x_limit, y_limit;
  position_t position;
  logic half_z;

  float_mul #(2) u_limits (
      .clk_i, .en_i(en_i[0+:MulCycles]),
      .a_i({2{position_i.w}}), .b_i({volume_i.guard_x, volume_i.guard_y}), .y_o({x_limit, y_limit})
  );
  delay_line #($bits({half_z, position}), MulCycles) u_waited (
      .clk_i, .rst_ni, .en_i(en_i[0]),
      .data_i({volume_i.half_z, position_i}), .data_o({half_z, position})
  );

  always_ff @(posedge clk_i)
    if (en_i[MulCycles]) outside_o <= outcode(position, x_limit, y_limit, half_z);
endmodule
