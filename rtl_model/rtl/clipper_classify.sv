// clipper_classify: drops a primitive that is not finite or lies wholly outside one side of the
// view volume, and marks one that has a vertex outside a clip plane.
module clipper_classify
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

    input  logic            in_valid_i,
    output logic            in_ready_o,
    input  clip_primitive_t in_data_i,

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
  plane_set_t [2:0] outside;

  state_slots #($bits(volume), Slots) u_state (
      .clk_i, .state_i, .slot_i(in_data_i.tag.slot),
      .fields_i({state_i.state.guard_x, state_i.state.guard_y, state_i.state.clip_half_z}),
      .fields_o(volume)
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
    plane_set_t all_outside = '1;
    logic all_finite = 1'b1;
    for (int i = 0; i < 3; i++) begin
      all_outside &= outcode(p[i], p[i].w, p[i].w, half_z);
      all_finite &= is_finite_position(p[i]);
    end
    return !all_finite || all_outside != '0;
  endfunction

  logic hidden_q, hidden;
  clip_primitive_t waited;

  always_ff @(posedge clk_i) if (live[0]) hidden_q <= is_hidden(positions, volume.half_z);
  delay_line #(1, Stages - 1) u_hidden (
      .clk_i, .rst_ni, .en_i(live[1]), .data_i(hidden_q), .data_o(hidden)
  );
  delay_line #($bits(waited), Stages) u_waited (
      .clk_i, .rst_ni, .en_i(live[0]), .data_i(in_data_i), .data_o(waited)
  );

  always_comb begin
    result = '{whole: waited, needs_cut: outside != '0};
    result.whole.tag = tag;
    result.whole.tag.dead = live[Stages] && hidden;
  end
endmodule
