// setup_expand: passes a solid triangle, and gives two for each line or point. Part 2 i + h is half
// h of the line or point at vertex i. A line is a parallelogram widened along its minor axis.
module setup_expand
  import float_pkg::*;
  import raster_pkg::*;
  import stage_pkg::*;
#(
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
  localparam int Stages = ToIntCycles;

  logic [Stages:0] live;
  turn_t turn;
  token_tag_t tag;
  window_primitive_t result;

  flow #($bits(result), Stages, Stages + 1, 1, FifoDepth) u_flow (
      .clk_i, .rst_ni,
      .in_valid_i, .in_ready_o, .in_tag_i(in_data_i.tag),
      .turn_i(turn), .live_o(live), .tag_o(tag), .result_i(result),
      .out_valid_o, .out_ready_i, .out_data_o
  );

  typedef struct packed {
    int17_t line_half_width;
    logic stippled, half_open_lines, whole_points, bottom_edge_rule;
  } style_t;

  logic [1:0][1:0] fill;
  style_t style, style_q;

  state_slots #($bits({fill, style}), Slots) u_state (
      .clk_i, .state_i, .slot_i(in_data_i.tag.slot),
      .fields_i({
        state_i.state.fill, state_i.state.line_half_width, state_i.state.stipple_repeat != 0,
        state_i.state.half_open_lines, state_i.state.whole_points, state_i.state.bottom_edge_rule
      }),
      .fields_o({fill, style})
  );

  logic is_triangle, is_solid, is_point, half;
  logic [2:0] corners;
  logic [5:0] parts, parts_done_q;
  logic [1:0] from, to;

  always_comb begin
    is_triangle = in_data_i.tag.vertices == 2'd3;
    is_solid = is_triangle && fill[in_data_i.tag.back_facing] == FillSolid;
    is_point = is_triangle ? fill[in_data_i.tag.back_facing] == FillPoints
                           : in_data_i.tag.vertices == 2'd1;
    corners = is_triangle ? in_data_i.tag.edges : 3'b001;
    parts = {{2{corners[2]}}, {2{corners[1]}}, {2{corners[0]}}} & ~parts_done_q;
    {from, half} = 3'(lowest_bit(16'(parts)));
    to = is_point ? from : from == 2'd2 ? 2'd0 : from + 1'b1;
    turn.waits = 1'b0;
    turn.gives = is_solid || parts != '0;
    turn.last = is_solid || (parts & (parts - 1'b1)) == '0;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) parts_done_q <= '0;
    else if (live[0]) parts_done_q <= turn.last ? '0 : parts_done_q | (parts & -parts);
  end

  function automatic window_primitive_t pick(window_primitive_t p, logic [2:0][1:0] sources);
    window_primitive_t picked = p;
    for (int i = 0; i < 3; i++) begin
      picked.x[i] = p.x[sources[i]];
      picked.y[i] = p.y[sources[i]];
      picked.z[i] = p.z[sources[i]];
      picked.inv_w[i] = p.inv_w[sources[i]];
      picked.extras.weight1[i] = p.extras.weight1[sources[i]];
      picked.extras.weight2[i] = p.extras.weight2[sources[i]];
      picked.extras.point_size[i] = p.extras.point_size[sources[i]];
    end
    return picked;
  endfunction

  function automatic int25_t distance(int24_t a, int24_t b);
    return a < b ? difference(b, a) : difference(a, b);
  endfunction

  window_primitive_t picked_q;
  logic is_solid_q, is_point_q, is_flat_q, half_q;
  int24_t half_size;

  always_ff @(posedge clk_i) begin
    if (live[0]) begin
      if (is_solid) picked_q <= in_data_i;
      else picked_q <= pick(in_data_i, {half ? to : from, to, from});
      is_flat_q <= distance(in_data_i.x[from], in_data_i.x[to]) >=
                   distance(in_data_i.y[from], in_data_i.y[to]);
      {is_solid_q, is_point_q, half_q} <= {is_solid, is_point, half};
      style_q <= style;
    end
  end

  float_to_int #(.Lanes(1), .Width(24), .Fraction(SubpixelBits - 1)) u_half_size (
      .clk_i, .en_i(live[0]), .a_i(in_data_i.extras.point_size[from]), .y_o(half_size)
  );

  // Bit i moves vertex i forwards, and otherwise it moves back.
  function automatic int24_t [2:0] spread(int24_t [2:0] at, logic [2:0] forwards, int24_t by);
    for (int i = 0; i < 3; i++) spread[i] = forwards[i] ? at[i] + by : at[i] - by;
  endfunction

  // A move of a subpixel turns the tie rule around.
  function automatic int24_t [2:0] nudged(int24_t [2:0] at, logic moves, logic back);
    return spread(at, {3{!back}}, 24'(moves));
  endfunction

  function automatic int24_t [2:0] half_open(int24_t [2:0] at, logic moves, logic back);
    return nudged(at, moves && (at[1] < at[0]) != back, back);
  endfunction

  localparam int24_t HalfPixel = 2 ** (SubpixelBits - 1);

  always_comb begin
    automatic logic [2:0] along = {half_q, 2'b10};
    automatic logic [2:0] across = {2'b10, half_q};
    automatic logic whole = style_q.whole_points;
    automatic int24_t reach = whole ? (half_size + HalfPixel / 2) & -HalfPixel : half_size;
    result = picked_q;
    result.tag = tag;
    if (is_point_q) begin
      result.x = spread(nudged(picked_q.x, whole, 1'b0), along, reach);
      result.y = spread(nudged(picked_q.y, whole, style_q.bottom_edge_rule), across, reach);
    end else if (!is_solid_q) begin
      if (is_flat_q) begin
        result.x = half_open(picked_q.x, style_q.half_open_lines, 1'b0);
        result.y = spread(picked_q.y, across, 24'(style_q.line_half_width));
      end else begin
        result.x = spread(picked_q.x, across, 24'(style_q.line_half_width));
        result.y = half_open(picked_q.y, style_q.half_open_lines, style_q.bottom_edge_rule);
      end
      if (live[Stages] && style_q.stippled)
        result.tag.stipple = stipple_t'{is_line: 1'b1, along_y: !is_flat_q, default: '0};
    end
  end
endmodule
