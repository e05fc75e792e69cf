// clipper_classify: drops a primitive that is not finite or lies wholly outside one side of the
// view volume or a user plane, and marks one that has a vertex outside any plane.
module clipper_classify
  import float_pkg::*;
  import raster_pkg::*;
  import stage_pkg::*;
#(
    parameter int Latency   = DefaultClipperLatency,
    parameter int Interval  = DefaultClipperInterval,
    parameter int FifoDepth = DefaultClipperFifoDepth,
    parameter int Slots     = DefaultSlots
) (
    input logic        clk_i,
    input logic        rst_ni,
    input state_load_t state_i,

    input  logic                 in_valid_i,
    output logic                 in_ready_o,
    input  assembled_primitive_t in_data_i,

    output logic                  out_valid_o,
    input  logic                  out_ready_i,
    output classified_primitive_t out_data_o
);
  localparam int Stages = OutcodeCycles;

  logic [Stages:0] live;
  token_tag_t tag;
  classified_primitive_t result;

  flow #($bits(result), Stages, Latency, Interval, FifoDepth) u_flow (
      .clk_i, .rst_ni,
      .in_valid_i, .in_ready_o, .in_tag_i(in_data_i.tag),
      .turn_i(OneTurn), .live_o(live), .tag_o(tag), .result_i(result),
      .out_valid_o, .out_ready_i, .out_data_o
  );

  clip_volume_t volume;
  position_t [2:0] positions;
  view_planes_t [2:0] outside;
  int5_t user_planes;

  state_slots #($bits({volume, user_planes}), Slots) u_state (
      .clk_i, .state_i, .slot_i(in_data_i.tag.slot),
      .fields_i({
        state_i.state.guard_x, state_i.state.guard_y, state_i.state.clip_half_z,
        state_i.state.user_planes
      }),
      .fields_o({volume, user_planes})
  );

  for (genvar i = 0; i < 3; i++) begin : g_vertex
    assign positions[i] = {in_data_i.x[i], in_data_i.y[i], in_data_i.z[i], in_data_i.w[i]};

    clip_outcode u_outcode (
        .clk_i, .rst_ni, .en_i(live[0+:OutcodeCycles]),
        .position_i(positions[i]), .volume_i(volume), .outside_o(outside[i])
    );
  end

  // Rejection tests the view volume's own sides, not the guard band's.
  function automatic logic is_hidden(position_t [2:0] p, logic half_z);
    view_planes_t all_outside = '1;
    logic all_finite = 1'b1;
    for (int i = 0; i < 3; i++) begin
      all_outside &= outcode(p[i], p[i].w, p[i].w, half_z);
      all_finite &= is_finite_position(p[i]);
    end
    return !all_finite || all_outside != '0;
  endfunction

  logic hidden_q, hidden, crosses_q, crosses;
  cut_distances_t distances_q, distances;
  clip_primitive_t waited;

  always_ff @(posedge clk_i) begin
    if (live[0]) begin
      automatic logic hides = is_hidden(positions, volume.half_z);
      automatic logic any_outside = 1'b0;
      distances_q <= '0;
      for (int plane = 0; plane < MaxUserPlanes; plane++) begin
        if (plane < int'(user_planes)) begin
          automatic logic [2:0] negative, finite;
          for (int i = 0; i < 3; i++) begin
            negative[i] = is_less(in_data_i.distances[plane][i], '0);
            finite[i] = is_finite(in_data_i.distances[plane][i]);
          end
          hides |= negative == '1 || finite != '1;
          any_outside |= negative != '0;
          distances_q.from_plane[plane] <= in_data_i.distances[plane];
        end
      end
      {hidden_q, crosses_q} <= {hides, any_outside};
    end
  end

  delay_line #(2, Stages - 1) u_verdict (
      .clk_i, .rst_ni, .en_i(live[1]), .data_i({hidden_q, crosses_q}), .data_o({hidden, crosses})
  );
  delay_line #($bits(distances), Stages - 1) u_distances (
      .clk_i, .rst_ni, .en_i(live[1]), .data_i(distances_q), .data_o(distances)
  );
  delay_line #($bits(waited), Stages) u_waited (
      .clk_i, .rst_ni, .en_i(live[0]),
      .data_i(in_data_i[$bits(in_data_i)-1-:$bits(waited)]), .data_o(waited)
  );

  always_comb begin
    result = '{whole: waited, needs_cut: outside != '0 || crosses, distances: distances};
    result.whole.tag = tag;
    result.whole.tag.dead = live[Stages] && hidden;
  end
endmodule
