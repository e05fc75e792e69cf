// viewport: maps to window coordinates and snaps x and y to subpixels. The twin of viewport.c.
module viewport
  import float_pkg::*;
  import raster_pkg::*;
  import stage_pkg::*;
#(
    parameter int Latency   = DefaultViewportLatency,
    parameter int Interval  = DefaultViewportInterval,
    parameter int FifoDepth = DefaultViewportFifoDepth,
    parameter int Slots     = DefaultSlots
) (
    input logic        clk_i,
    input logic        rst_ni,
    input state_load_t state_i,

    input  logic           in_valid_i,
    output logic           in_ready_o,
    input  ndc_primitive_t in_data_i,

    output logic              out_valid_o,
    input  logic              out_ready_i,
    output window_primitive_t out_data_o
);
  localparam int Scaled = MulCycles;
  localparam int Moved = Scaled + AddCycles;
  localparam int Stages = Moved + ToIntCycles;

  // float_to_int clamps to a quarter of its range, which is the window's.
  localparam int SnappedBits = $clog2(MaxWindowCoordinate) + SubpixelBits + 2;

  logic [Stages:0] live;
  token_tag_t tag;
  window_primitive_t result;

  flow #($bits(result), Stages, Latency, Interval, FifoDepth) u_flow (
      .clk_i, .rst_ni,
      .in_valid_i, .in_ready_o, .in_tag_i(in_data_i.tag),
      .turn_i(OneTurn), .live_o(live), .tag_o(tag), .result_i(result),
      .out_valid_o, .out_ready_i, .out_data_o
  );

  viewport_state_t view;
  float_t [2:0] translate, window_z, z, inv_w;
  float_t [8:0] scaled;
  float_t [5:0] window_xy;
  int24_t [2:0] x, y;
  vertex_extras_t extras;

  state_slots #($bits(view), Slots) u_state (
      .clk_i, .state_i, .slot_i(in_data_i.tag.slot),
      .fields_i(state_i.state.viewport), .fields_o(view)
  );

  float_mul #(9) u_scale (
      .clk_i, .en_i(live[0+:MulCycles]),
      .a_i({in_data_i.x, in_data_i.y, in_data_i.z}),
      .b_i({{3{view.scale[0]}}, {3{view.scale[1]}}, {3{view.scale[2]}}}), .y_o(scaled)
  );
  delay_line #($bits(translate), Scaled) u_translate (
      .clk_i, .rst_ni, .en_i(live[0]), .data_i(view.translate), .data_o(translate)
  );

  float_add #(9) u_move (
      .clk_i, .en_i(live[Scaled+:AddCycles]), .a_i(scaled),
      .b_i({{3{translate[0]}}, {3{translate[1]}}, {3{translate[2]}}}), .y_o({window_xy, window_z})
  );

  float_to_int #(.Lanes(6), .Width(SnappedBits), .Fraction(SubpixelBits)) u_snap (
      .clk_i, .en_i(live[Moved+:ToIntCycles]), .a_i(window_xy), .y_o({x, y})
  );
  delay_line #($bits(z), ToIntCycles) u_z (
      .clk_i, .rst_ni, .en_i(live[Moved]), .data_i(window_z), .data_o(z)
  );
  delay_line #($bits({inv_w, extras}), Stages) u_waited (
      .clk_i, .rst_ni, .en_i(live[0]),
      .data_i({in_data_i.inv_w, in_data_i.extras}), .data_o({inv_w, extras})
  );

  assign result = '{tag: tag, x: x, y: y, z: z, inv_w: inv_w, extras: extras};

  logic unused_live;
  assign unused_live = live[Stages];
endmodule
