// setup_solve: finds a triangle's edge functions, planes and scissored box. It is dead if it has no
// area, or its box holds no pixel centre. It also counts the pixels of stippled lines.
module setup_solve
  import float_pkg::*;
  import raster_pkg::*;
  import stage_pkg::*;
#(
    parameter int Latency   = DefaultSetupLatency,
    parameter int Interval  = DefaultSetupInterval,
    parameter int FifoDepth = DefaultSetupFifoDepth,
    parameter int Slots     = DefaultSlots
) (
    input logic        clk_i,
    input logic        rst_ni,
    input state_load_t state_i,

    input  logic              in_valid_i,
    output logic              in_ready_o,
    input  window_primitive_t in_data_i,

    output logic            out_valid_o,
    input  logic            out_ready_i,
    output setup_triangle_t out_data_o
);
  localparam int Converted = AreaCycles + ToFloatCycles;
  localparam int Stages = Converted + DivCycles;

  logic [Stages:0] live;
  token_tag_t tag;
  setup_triangle_t result;

  flow #($bits(result), Stages, Latency, Interval, FifoDepth) u_flow (
      .clk_i, .rst_ni,
      .in_valid_i, .in_ready_o, .in_tag_i(in_data_i.tag),
      .turn_i(OneTurn), .live_o(live), .tag_o(tag), .result_i(result),
      .out_valid_o, .out_ready_i, .out_data_o
  );

  rectangle_t point_bounds, bounds;
  logic bottom_edge_rule;

  state_slots #($bits({point_bounds, bounds, bottom_edge_rule}), Slots) u_state (
      .clk_i, .state_i, .slot_i(in_data_i.tag.slot),
      .fields_i({state_i.state.point_bounds, state_i.state.bounds, state_i.state.bottom_edge_rule}),
      .fields_o({point_bounds, bounds, bottom_edge_rule})
  );

  int49_t area;
  float_t float_area, inv_area;

  signed_area u_area (
      .clk_i, .en_i(live[0+:AreaCycles]), .x_i(in_data_i.x), .y_i(in_data_i.y), .area_o(area)
  );
  int_to_float #(1, $bits(area)) u_float_area (
      .clk_i, .en_i(live[AreaCycles+:ToFloatCycles]), .a_i(area), .y_o(float_area)
  );
  float_div u_inv_area (
      .clk_i, .en_i(live[Converted+:DivCycles]),
      .a_i(One), .b_i(magnitude(float_area)), .y_o(inv_area)
  );

  edge_functions_t early_edges, edges;

  edge_setup u_edge_setup (
      .clk_i, .en_i(live[0+:EdgeSetupCycles]), .x_i(in_data_i.x), .y_i(in_data_i.y),
      .bottom_edge_rule_i(bottom_edge_rule), .negative_area_i(area < 0), .edges_o(early_edges)
  );
  delay_line #($bits(edges), Stages - EdgeSetupCycles) u_edges (
      .clk_i, .rst_ni, .en_i(live[EdgeSetupCycles]), .data_i(early_edges), .data_o(edges)
  );

  pixel_box_t early_box, box;
  logic early_empty, empty;

  bounding_box u_bounding_box (
      .clk_i, .en_i(live[0+:BoxCycles]), .x_i(in_data_i.x), .y_i(in_data_i.y),
      .bounds_i(in_data_i.tag.vertices == 2'd1 ? point_bounds : bounds),
      .box_o(early_box), .empty_o(early_empty)
  );
  delay_line #($bits({box, empty}), Stages - BoxCycles) u_box (
      .clk_i, .rst_ni, .en_i(live[BoxCycles]),
      .data_i({early_box, early_empty}), .data_o({box, empty})
  );

  // The planes are found last, so that only their operands wait.
  localparam int PlanesStart = Stages - MulCycles;  // the differences take as long
  float_t [2:0] z, early_inv_w, inv_w;
  float_t [5:0] weights, weights_over_w;
  float_t z0, dz1, dz2;

  delay_line #($bits({z, early_inv_w, weights}), PlanesStart) u_vertices (
      .clk_i, .rst_ni, .en_i(live[0]),
      .data_i({in_data_i.z, in_data_i.inv_w, in_data_i.extras.weight1, in_data_i.extras.weight2}),
      .data_o({z, early_inv_w, weights})
  );
  float_add #(.Lanes(2), .Subtract(1)) u_dz (
      .clk_i, .en_i(live[PlanesStart+:AddCycles]), .a_i(z[2:1]), .b_i({2{z[0]}}), .y_o({dz2, dz1})
  );
  float_mul #(6) u_weights_over_w (
      .clk_i, .en_i(live[PlanesStart+:MulCycles]),
      .a_i(weights), .b_i({2{early_inv_w}}), .y_o(weights_over_w)
  );
  delay_line #($bits({z0, inv_w}), MulCycles) u_waited (
      .clk_i, .rst_ni, .en_i(live[PlanesStart]), .data_i({z[0], early_inv_w}), .data_o({z0, inv_w})
  );

  logic [Stages:0] stipples;
  stipple_t marked, counted;
  logic runs_on;
  logic [8:0] stipple_repeat;

  assign marked = in_data_i.tag.stipple;
  assign {counted.is_line, counted.along_y} = '0;

  state_slots #($bits({runs_on, stipple_repeat}), Slots) u_stipple_state (
      .clk_i, .state_i, .slot_i(in_data_i.tag.slot),
      .fields_i({state_i.state.stipple_runs_on, 9'(state_i.state.stipple_repeat)}),
      .fields_o({runs_on, stipple_repeat})
  );
  shift_register #(Stages) u_stipples (
      .clk_i, .rst_ni, .bit_i(live[0] && marked != '0), .taps_o(stipples)
  );
  stipple_counter u_stipple_counter (
      .clk_i, .begins_draw_i(in_valid_i && in_data_i.tag.kind == MarkerBegin),
      .en_i(stipples[Stages-1:0]),
      .major_i(marked.along_y ? in_data_i.y : in_data_i.x),
      .ties_go_back_i(marked.along_y && bottom_edge_rule),
      .primitive_id_i(in_data_i.tag.primitive_id), .runs_on_i(runs_on), .repeat_i(stipple_repeat),
      .backwards_o(counted.backwards), .origin_o(counted.origin)
  );

  always_comb begin
    result.tag = tag;
    if (stipples[Stages]) result.tag.stipple |= counted;
    result.tag.dead = live[Stages] && (empty || inv_area == Infinity);
    result.triangle.edges = edges;
    result.triangle.planes = {inv_area, z0, dz1, dz2, inv_w, weights_over_w};
    result.box = box;
  end

  logic unused_size;
  assign unused_size = ^in_data_i.extras.point_size;
endmodule
