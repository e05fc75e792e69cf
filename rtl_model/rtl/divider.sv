// divider: perspective division, and the twin of divider.c. Three dividers find 1/w, and nine
// multipliers apply it. A longer Latency spreads the division over more stages.
module divider
  import float_pkg::*;
  import raster_pkg::*;
  import stage_pkg::*;
#(
    parameter int Latency   = DefaultDividerLatency,
    parameter int Interval  = DefaultDividerInterval,
    parameter int FifoDepth = DefaultDividerFifoDepth
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic            in_valid_i,
    output logic            in_ready_o,
    input  clip_primitive_t in_data_i,

    output logic           out_valid_o,
    input  logic           out_ready_i,
    output ndc_primitive_t out_data_o
);
  localparam int Spare = Latency - 1 - MulCycles;
  localparam int Inverted =
      Spare < MinDivCycles ? MinDivCycles : Spare > MaxDivCycles ? MaxDivCycles : Spare;
  localparam int Stages = Inverted + MulCycles;

  logic [Stages:0] live;
  token_tag_t tag;
  ndc_primitive_t result;

  flow #($bits(result), Stages, Latency, Interval, FifoDepth) u_flow (
      .clk_i, .rst_ni,
      .in_valid_i, .in_ready_o, .in_tag_i(in_data_i.tag),
      .turn_i(OneTurn), .live_o(live), .tag_o(tag), .result_i(result),
      .out_valid_o, .out_ready_i, .out_data_o
  );

  float_t [2:0] inverse, inv_w, x, y, z;
  float_t [8:0] clip_xyz;
  vertex_extras_t extras;

  float_div #(3, Inverted) u_invert (
      .clk_i, .en_i(live[0+:Inverted]), .a_i({3{One}}), .b_i(in_data_i.w), .y_o(inverse)
  );
  delay_line #($bits(clip_xyz), Inverted) u_clip_xyz (
      .clk_i, .rst_ni, .en_i(live[0]),
      .data_i({in_data_i.x, in_data_i.y, in_data_i.z}), .data_o(clip_xyz)
  );

  float_mul #(9) u_scale (
      .clk_i, .en_i(live[Inverted+:MulCycles]), .a_i(clip_xyz), .b_i({3{inverse}}), .y_o({x, y, z})
  );
  delay_line #($bits(inv_w), MulCycles) u_inv_w (
      .clk_i, .rst_ni, .en_i(live[Inverted]), .data_i(inverse), .data_o(inv_w)
  );
  delay_line #($bits(extras), Stages) u_extras (
      .clk_i, .rst_ni, .en_i(live[0]), .data_i(in_data_i.extras), .data_o(extras)
  );

  assign result = '{tag: tag, x: x, y: y, z: z, inv_w: inv_w, extras: extras};

  logic unused_live;
  assign unused_live = live[Stages];
endmodule
