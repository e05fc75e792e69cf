// setup_face: finds a triangle's facing from its snapped area, culls it, and adds polygon offset.
module setup_face
  import float_pkg::*;
  import raster_pkg::*;
  import stage_pkg::*;
#(
    parameter int Latency   = DefaultSetupFacingLatency,
    parameter int FifoDepth = DefaultSetupFifoDepth,
    parameter int Slots     = DefaultSlots
) (
    input logic        clk_i,
    input logic        rst_ni,
    input state_load_t state_i,

    input  logic              in_valid_i,
    output logic              in_ready_o,
    input  window_primitive_t in_data_i,

    output logic              out_valid_o,
    input  logic              out_ready_i,
    output window_primitive_t out_data_o
);
  localparam int Stages = OffsetCycles;

  logic [Stages:0] live;
  token_tag_t tag;
  window_primitive_t result, waited;

  flow #($bits(result), Stages, Latency, 1, FifoDepth) u_flow (
      .clk_i, .rst_ni,
      .in_valid_i, .in_ready_o, .in_tag_i(in_data_i.tag),
      .turn_i(OneTurn), .live_o(live), .tag_o(tag), .result_i(result),
      .out_valid_o, .out_ready_i, .out_data_o
  );

  facing_rule_t slot_rule, rule;
  logic has_offset;
  logic [1:0] slot_skips, skips;  // the offset, by back_facing
  float_t offset_scale, offset_units;

  state_slots #($bits({rule, skips, has_offset, offset_scale, offset_units}), Slots) u_state (
      .clk_i, .state_i, .slot_i(in_data_i.tag.slot),
      .fields_i({
        state_i.state.front_ccw, state_i.state.cull, state_i.state.skips_offset,
        state_i.state.has_offset, state_i.state.offset_scale, state_i.state.offset_units
      }),
      .fields_o({slot_rule, slot_skips, has_offset, offset_scale, offset_units})
  );

  int49_t area;
  logic is_back, back_facing, culled, skips_offset;

  signed_area u_area (
      .clk_i, .en_i(live[0+:AreaCycles]), .x_i(in_data_i.x), .y_i(in_data_i.y), .area_o(area)
  );
  delay_line #($bits({rule, skips}), AreaCycles) u_rule (
      .clk_i, .rst_ni, .en_i(live[0]), .data_i({slot_rule, slot_skips}), .data_o({rule, skips})
  );

  assign is_back = area == 0 || (area < 0) != rule.front_ccw;
  delay_line #(3, Stages - AreaCycles) u_facing (
      .clk_i, .rst_ni, .en_i(live[AreaCycles]),
      .data_i({is_back, rule.cull[is_back], skips[is_back]}),
      .data_o({back_facing, culled, skips_offset})
  );

  logic [Stages:0] offsets;
  float_t [2:0] offset_z;

  shift_register #(Stages) u_offsets (
      .clk_i, .rst_ni, .bit_i(live[0] && has_offset), .taps_o(offsets)
  );
  polygon_offset u_offset (
      .clk_i, .rst_ni, .en_i(offsets[0+:OffsetCycles]),
      .x_i(in_data_i.x), .y_i(in_data_i.y), .z_i(in_data_i.z),
      .scale_i(offset_scale), .units_i(offset_units), .area_i(area), .z_o(offset_z)
  );

  delay_line #($bits(waited), Stages) u_waited (
      .clk_i, .rst_ni, .en_i(live[0]), .data_i(in_data_i), .data_o(waited)
  );

  always_comb begin
    result = waited;
    result.tag = tag;
    if (live[Stages] && tag.vertices == 2'd3) begin
      result.tag.back_facing = back_facing;
      result.tag.dead = culled;
      if (offsets[Stages] && !skips_offset) result.z = offset_z;
    end
  end

  logic unused_live;
  assign unused_live = ^live;
endmodule
