// polygon_cutter: cuts a triangle or a line by each plane in turn, as clip_cut does.
//
// Two kinds of pass over the polygon alternate. A scan finds the next plane that has a vertex
// outside, and a cut writes the part inside that plane to the other bank. With n vertices,
//   a scan takes  n + OutcodeCycles,
//   a cut takes   (n - 1) EdgeCycles + CrossingCycles + 1.
// It is busy from the cycle after start_i until a scan finds no plane or a cut leaves no vertex.
// The inputs hold still meanwhile. Then corners_o shows vertex 0 and the two that corners_i names.
module polygon_cutter
  import float_pkg::*;
  import raster_pkg::*;
  import stage_pkg::*;
#(
    parameter int EdgeCycles = DefaultClipperEdgeCycles
) (
    input logic clk_i,
    input logic rst_ni,

    input logic               start_i,
    input clip_vertex_t [2:0] vertices_i,
    input logic         [1:0] count_i,
    input clip_volume_t       volume_i,

    output logic                busy_o,
    output vertex_index_t       count_o,
    input  vertex_index_t [2:1] corners_i,
    output clip_vertex_t  [2:0] corners_o
);
  typedef enum logic [1:0] { Idle, Scan, Cut } phase_e;
  typedef logic [$clog2(EdgeCycles+1)-1:0] pause_t;
  localparam vertex_index_t Most = vertex_index_t'(MaxPolygonVertices);

  logic [$bits(clip_vertex_t)-1:0] polygon_q[2][MaxPolygonVertices];
  logic bank_q;
  phase_e phase_q;
  plane_set_t planes_left_q;
  logic [2:0] plane_q;

  assign busy_o = phase_q != Idle;

  // Reading. While busy, the two ports for corners read an edge's ends.
  vertex_index_t read_q, next;
  pause_t pause_q;
  logic reads, reads_last, pass_ends;
  clip_vertex_t vertex, next_vertex;

  assign reads = busy_o && read_q != count_o && pause_q == '0;
  assign reads_last = read_q + 1'b1 == count_o;
  assign next = reads_last ? '0 : read_q + 1'b1;
  assign vertex = polygon_q[bank_q][busy_o ? read_q : corners_i[1]];
  assign next_vertex = polygon_q[bank_q][busy_o ? next : corners_i[2]];
  assign corners_o = {next_vertex, vertex, polygon_q[bank_q][0]};

  always_ff @(posedge clk_i) begin
    if (!busy_o || pass_ends) begin
      read_q  <= '0;
      pause_q <= '0;
    end else if (reads) begin
      read_q <= read_q + 1'b1;
      if (phase_q == Cut) pause_q <= pause_t'(EdgeCycles - 1);
    end else if (pause_q != '0) begin
      pause_q <= pause_q - 1'b1;
    end
  end

  // Scanning
  logic [OutcodeCycles:0] scans;
  plane_set_t outside, crossed, crossed_q;
  logic finite_q;

  shift_register #(OutcodeCycles) u_scans (
      .clk_i, .rst_ni, .bit_i(reads && phase_q == Scan), .taps_o(scans)
  );
  clip_outcode u_outcode (
      .clk_i, .rst_ni, .en_i(scans[0+:OutcodeCycles]),
      .position_i(vertex.position), .volume_i, .outside_o(outside)
  );

  assign crossed = (crossed_q | outside) & planes_left_q;

  always_ff @(posedge clk_i) begin
    if (phase_q != Scan) begin
      crossed_q <= '0;
      finite_q  <= 1'b1;
    end else begin
      if (scans[OutcodeCycles]) crossed_q <= crossed;
      // A weight or a size can be NaN only where the position is.
      if (scans[0]) finite_q <= finite_q && is_finite_position(vertex.position);
    end
  end

  // Cutting. A crossing is given its place with the verdict, and fills it later.
  logic [CrossingCycles:0] cuts;
  logic keeps, crosses, is_edge, places_vertex, places_crossing, writes_crossing;
  clip_vertex_t kept, crossing;
  vertex_index_t placed_q, next_place, crossing_place;

  shift_register #(CrossingCycles) u_cuts (
      .clk_i, .rst_ni, .bit_i(reads && phase_q == Cut), .taps_o(cuts)
  );
  edge_cutter u_edge_cutter (
      .clk_i, .rst_ni, .en_i(cuts[0+:CrossingCycles]),
      .a_i(vertex), .b_i(next_vertex), .plane_i(plane_q), .volume_i,
      .a_o(kept), .keeps_o(keeps), .crosses_o(crosses), .crossing_o(crossing)
  );
  delay_line #(1, EdgeVerdictCycles) u_is_edge (
      .clk_i, .rst_ni, .en_i(cuts[0]), .data_i(count_i == 2'd3 || !reads_last), .data_o(is_edge)
  );

  assign places_vertex = cuts[EdgeVerdictCycles] && keeps && placed_q != Most;
  assign next_place = placed_q + vertex_index_t'(places_vertex);
  assign places_crossing = cuts[EdgeVerdictCycles] && crosses && is_edge && next_place != Most;

  delay_line #($bits(vertex_index_t) + 1, CrossingCycles - EdgeVerdictCycles) u_crossing_place (
      .clk_i, .rst_ni, .en_i(cuts[EdgeVerdictCycles]),
      .data_i({places_crossing, next_place}), .data_o({writes_crossing, crossing_place})
  );

  always_ff @(posedge clk_i) begin
    placed_q <= phase_q == Cut ? next_place + vertex_index_t'(places_crossing) : '0;
    if (start_i) for (int i = 0; i < 3; i++) polygon_q[0][i] <= vertices_i[i];
    if (places_vertex) polygon_q[!bank_q][placed_q] <= kept;
    if (cuts[CrossingCycles] && writes_crossing) polygon_q[!bank_q][crossing_place] <= crossing;
  end

  // A pass ends as its last vertex leaves the pipeline.
  assign pass_ends = read_q == count_o &&
      (phase_q == Scan ? scans[OutcodeCycles-1:0] == '0 : cuts[CrossingCycles-1:0] == '0);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      phase_q <= Idle;
    end else if (start_i) begin
      phase_q <= Scan;
      bank_q <= 1'b0;
      count_o <= vertex_index_t'(count_i);
      planes_left_q <= '1;
    end else if (phase_q == Scan && pass_ends) begin
      phase_q <= crossed != '0 ? Cut : Idle;
      plane_q <= 3'(lowest_bit(16'(crossed)));
      planes_left_q <= crossed ^ -crossed;  // those above the lowest
      if (crossed == '0 && !finite_q) count_o <= '0;
    end else if (phase_q == Cut && pass_ends) begin
      phase_q <= placed_q != '0 ? Scan : Idle;
      bank_q  <= !bank_q;
      count_o <= placed_q;
    end
  end

  // Assertions
  always_ff @(posedge clk_i) if (rst_ni && busy_o) starts_when_idle : assert (!start_i);
endmodule
