// quad_stream: a streaming rasterizer. It gathers the next triangle while it scans the present one,
// a 2x2 quad in each cycle. Samples lie at whole coordinates, and back faces are culled.
//
// Input   a vertex a beat, {colour, y, x}, with 2 bits after the point; the last one's colour counts
// Output  quads that hold a pixel, as their column and row, with bit 2 y + x of the mask for each
// Cycles  1, and one for each quad of the box, but at least 4, unless it is stalled
module quad_stream (
    input logic clk_i,
    input logic rst_ni,

    input  logic        vertex_valid_i,
    output logic        vertex_ready_o,
    input  logic [31:0] vertex_i,

    output logic       quad_valid_o,
    input  logic       quad_ready_i,
    output logic [8:0] quad_x_o, quad_y_o,
    output logic [3:0] quad_mask_o,
    output logic [7:0] quad_color_o
);
  typedef struct packed {logic [11:0] y, x;} vertex_t;
  typedef logic signed [25:0] edge_t;
  typedef logic [8:0] quad_t;

  // Positive to the left of the way from a to b, as the picture shows it.
  function automatic edge_t side(vertex_t a, b, logic [11:0] x, y);
    return (edge_t'(b.y) - edge_t'(a.y)) * (edge_t'(x) - edge_t'(a.x)) -
           (edge_t'(b.x) - edge_t'(a.x)) * (edge_t'(y) - edge_t'(a.y));
  endfunction

  function automatic logic is_inside(vertex_t a, b, logic [11:0] x, y);
    logic owns_ties = b.y > a.y || (b.y == a.y && b.x < a.x);
    return side(a, b, x, y) >= (owns_ties ? 0 : 1);
  endfunction

  // The first and the last quad of three coordinates.
  function automatic logic [17:0] bounds(logic [11:0] a, b, c);
    return {quad_t'((a < b ? (a < c ? a : c) : (b < c ? b : c)) >> 3),
            quad_t'((a > b ? (a > c ? a : c) : (b > c ? b : c)) >> 3)};
  endfunction

  vertex_t next_q[3], vertex_q[3];
  logic [7:0] next_color_q, color_q;
  logic [1:0] gathered_q;
  logic scanning_q;
  quad_t x_q, y_q, left_q, right_q, bottom_q;
  logic [3:0] mask;

  assign vertex_ready_o = gathered_q != 3;

  always_comb
    for (int i = 0; i < 4; i++) begin
      mask[i] = 1;
      for (int e = 0; e < 3; e++)
        mask[i] &= is_inside(vertex_q[e], vertex_q[(e+1)%3], {x_q, i[0], 2'b0}, {y_q, i[1], 2'b0});
    end

  always_ff @(posedge clk_i or negedge rst_ni)
    if (!rst_ni) begin
      gathered_q   <= 0;
      scanning_q   <= 0;
      quad_valid_o <= 0;
    end else begin
      if (vertex_valid_i && vertex_ready_o) begin
        {next_color_q, next_q[gathered_q]} <= vertex_i;
        gathered_q <= gathered_q + 1;
      end

      if (!scanning_q && gathered_q == 3) begin
        vertex_q <= next_q;
        color_q <= next_color_q;
        {left_q, right_q} <= bounds(next_q[0].x, next_q[1].x, next_q[2].x);
        {y_q, bottom_q} <= bounds(next_q[0].y, next_q[1].y, next_q[2].y);
        x_q <= quad_t'(bounds(next_q[0].x, next_q[1].x, next_q[2].x) >> 9);
        scanning_q <= side(next_q[0], next_q[1], next_q[2].x, next_q[2].y) > 0;
        gathered_q <= 0;
      end

      if (!quad_valid_o || quad_ready_i) begin
        quad_valid_o <= scanning_q && mask != 0;
        {quad_x_o, quad_y_o, quad_mask_o, quad_color_o} <= {x_q, y_q, mask, color_q};
        if (scanning_q) begin
          x_q <= x_q == right_q ? left_q : x_q + 1;
          if (x_q == right_q) y_q <= y_q + 1;
          if (x_q == right_q && y_q == bottom_q) scanning_q <= 0;
        end
      end
    end
endmodule
