// culler: drops triangles that are sure to face the culled way, and is the twin of culler.c. It
// holds the area in pixels against a margin that grows with the triangle's extent.
module culler
  import float_pkg::*;
  import raster_pkg::*;
  import stage_pkg::*;
#(
    parameter int Latency   = DefaultCullerLatency,
    parameter int Interval  = DefaultCullerInterval,
    parameter int FifoDepth = DefaultCullerFifoDepth,
    parameter int Slots     = DefaultSlots
) (
    input logic        clk_i,
    input logic        rst_ni,
    input state_load_t state_i,

    input  logic           in_valid_i,
    output logic           in_ready_o,
    input  ndc_primitive_t in_data_i,

    output logic           out_valid_o,
    input  logic           out_ready_i,
    output ndc_primitive_t out_data_o
);
  localparam int Subtracted = AddCycles;
  localparam int Scaled = Subtracted + MulCycles;
  localparam int Crossed = Scaled + MulCycles;  // the extent's first sums take as long
  localparam int Summed = Crossed + AddCycles;
  localparam int Stages = Summed + AddCycles;

  logic [Stages:0] live;
  token_tag_t tag;
  ndc_primitive_t result, waited;

  flow #($bits(result), Stages, Latency, Interval, FifoDepth) u_flow (
      .clk_i, .rst_ni,
      .in_valid_i, .in_ready_o, .in_tag_i(in_data_i.tag),
      .turn_i(OneTurn), .live_o(live), .tag_o(tag), .result_i(result),
      .out_valid_o, .out_ready_i, .out_data_o
  );

  float_t [1:0] slot_scale, scale;
  facing_rule_t slot_rule, rule;

  state_slots #($bits({scale, rule}), Slots) u_state (
      .clk_i, .state_i, .slot_i(in_data_i.tag.slot),
      .fields_i({state_i.state.viewport.scale[1:0], state_i.state.front_ccw, state_i.state.cull}),
      .fields_o({slot_scale, slot_rule})
  );
  delay_line #($bits(scale), Subtracted) u_scale (
      .clk_i, .rst_ni, .en_i(live[0]), .data_i(slot_scale), .data_o(scale)
  );
  delay_line #($bits({rule, waited}), Stages) u_waited (
      .clk_i, .rst_ni, .en_i(live[0]), .data_i({slot_rule, in_data_i}), .data_o({rule, waited})
  );

  float_t [3:0] ndc_sides;
  float_t [2:1] dx, dy, products, lengths;
  float_t area, extent, weighed_area, margin;

  float_add #(.Lanes(4), .Subtract(1)) u_ndc_sides (
      .clk_i, .en_i(live[0+:AddCycles]),
      .a_i({in_data_i.x[2:1], in_data_i.y[2:1]}),
      .b_i({{2{in_data_i.x[0]}}, {2{in_data_i.y[0]}}}), .y_o(ndc_sides)
  );
  float_mul #(4) u_sides (
      .clk_i, .en_i(live[Subtracted+:MulCycles]),
      .a_i(ndc_sides), .b_i({{2{scale[0]}}, {2{scale[1]}}}), .y_o({dx, dy})
  );

  float_mul #(2) u_products (
      .clk_i, .en_i(live[Scaled+:MulCycles]), .a_i(dx), .b_i({dy[1], dy[2]}), .y_o(products)
  );
  float_add #(.Subtract(1)) u_area (
      .clk_i, .en_i(live[Crossed+:AddCycles]), .a_i(products[1]), .b_i(products[2]), .y_o(area)
  );
  float_mul u_weighed_area (
      .clk_i, .en_i(live[Summed+:MulCycles]), .a_i(area), .b_i(power_of_two(5)), .y_o(weighed_area)
  );

  float_add #(2) u_lengths (
      .clk_i, .en_i(live[Scaled+:AddCycles]),
      .a_i({magnitude(dx[2]), magnitude(dx[1])}),
      .b_i({magnitude(dy[2]), magnitude(dy[1])}), .y_o(lengths)
  );
  float_add u_extent (
      .clk_i, .en_i(live[Crossed+:AddCycles]), .a_i(lengths[1]), .b_i(lengths[2]), .y_o(extent)
  );
  float_add u_margin (
      .clk_i, .en_i(live[Summed+:AddCycles]), .a_i(extent), .b_i(power_of_two(-7)), .y_o(margin)
  );

  logic is_sure, is_back;
  assign is_sure = tag.vertices == 2'd3 && is_less(margin, magnitude(weighed_area));
  assign is_back = weighed_area[31] != rule.front_ccw;

  always_comb begin
    result = waited;
    result.tag = tag;
    result.tag.dead = live[Stages] && is_sure && rule.cull[is_back];
  end
endmodule
