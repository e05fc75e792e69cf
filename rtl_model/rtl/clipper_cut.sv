// clipper_cut: passes a primitive that needs no cut. For any other, one turn starts the cutter, and
// each turn after it has finished gives a piece: a triangle of the polygon's fan, or the line.
module clipper_cut
  import float_pkg::*;
  import raster_pkg::*;
  import stage_pkg::*;
#(
    parameter int FifoDepth  = DefaultClipperFifoDepth,
    parameter int EdgeCycles = DefaultClipperEdgeCycles,
    parameter int Slots      = DefaultSlots
) (
    input logic        clk_i,
    input logic        rst_ni,
    input state_load_t state_i,

    input  logic                  in_valid_i,
    output logic                  in_ready_o,
    input  classified_primitive_t in_data_i,

    output logic            out_valid_o,
    input  logic            out_ready_i,
    output clip_primitive_t out_data_o
);
  logic live;
  turn_t turn;
  token_tag_t tag;
  clip_primitive_t whole, result;

  assign whole = in_data_i.whole;

  flow #($bits(result), 0, 1, 1, FifoDepth) u_flow (
      .clk_i, .rst_ni,
      .in_valid_i, .in_ready_o, .in_tag_i(whole.tag),
      .turn_i(turn), .live_o(live), .tag_o(tag), .result_i(result),
      .out_valid_o, .out_ready_i, .out_data_o
  );

  logic holds_polygon_q, cutting;
  clip_volume_t volume;
  vertex_index_t count, second_q, last;  // of the piece's vertices, after vertex 0
  clip_corner_t [2:0] vertices, corners;
  logic [2:0] shown;
  int5_t user_planes;

  state_slots #($bits({volume, user_planes}), Slots) u_state (
      .clk_i, .state_i, .slot_i(tag.slot),
      .fields_i({
        state_i.state.guard_x, state_i.state.guard_y, state_i.state.clip_half_z,
        state_i.state.user_planes
      }),
      .fields_o({volume, user_planes})
  );

  for (genvar i = 0; i < 3; i++) begin : g_vertex
    assign vertices[i] = {
      whole.x[i], whole.y[i], whole.z[i], whole.w[i],
      whole.extras.weight1[i], whole.extras.weight2[i], whole.extras.point_size[i]
    };
  end

  polygon_cutter #(EdgeCycles) u_cutter (
      .clk_i, .rst_ni,
      .start_i(live && in_data_i.needs_cut && !holds_polygon_q),
      .vertices_i(vertices), .distances_i(in_data_i.distances), .edges_i(tag.edges),
      .count_i(tag.vertices), .volume_i(volume), .user_planes_i(user_planes),
      .busy_o(cutting), .count_o(count),
      .corners_i({last, second_q}), .corners_o(corners), .edges_o(shown)
  );

  assign last = second_q + vertex_index_t'(tag.vertices == 2'd3);

  always_comb begin
    turn = '{waits: cutting, gives: !in_data_i.needs_cut, last: !in_data_i.needs_cut};
    result = whole;
    result.tag = tag;
    if (holds_polygon_q) begin
      turn.gives = last < count;
      turn.last = last + 1'b1 >= count;
      result.tag.edges = shown & {turn.last, 1'b1, second_q == 1};  // no diagonal of the fan
      for (int i = 0; i < 3; i++) begin
        result.x[i] = corners[i].position.x;
        result.y[i] = corners[i].position.y;
        result.z[i] = corners[i].position.z;
        result.w[i] = is_less(corners[i].position.w, MinClipW) ? MinClipW : corners[i].position.w;
        result.extras.weight1[i] = corners[i].weight1;
        result.extras.weight2[i] = corners[i].weight2;
        result.extras.point_size[i] = corners[i].point_size;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) holds_polygon_q <= 1'b0;
    else if (live) holds_polygon_q <= !turn.last;
    if (live) second_q <= holds_polygon_q ? second_q + 1'b1 : 1;
  end
endmodule
