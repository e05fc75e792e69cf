// polygon_cutter: cuts a triangle or a line by each plane in turn, as clip_cut does.
//
// Two kinds of pass over the polygon alternate. A scan finds the next plane that has a vertex
// outside, and a cut writes the part inside that plane to the other bank. With n vertices,
//   a scan takes  n + OutcodeCycles,
//   a cut takes   (n - 1) EdgeCycles + CrossingCycles + 1.
// It is busy from the cycle after start_i until a scan finds no plane or a cut leaves no vertex.
// The inputs hold still meanwhile. Then corners_o shows vertex 0 and the two that corners_i names,
// and edges_o whether a wireframe shows the edge from each of them.
module polygon_cutter
  import float_pkg::*;
  import raster_pkg::*;
  import stage_pkg::*;
#(
    parameter int EdgeCycles = DefaultClipperEdgeCycles
) (
    input logic clk_i,
    input logic rst_ni,

    input logic                 start_i,
    input clip_corner_t   [2:0] vertices_i,
    input cut_distances_t       distances_i,
    input logic           [2:0] edges_i,
    input logic           [1:0] count_i,
    input clip_volume_t         volume_i,
    input int5_t                user_planes_i,

    output logic                busy_o,
    output vertex_index_t       count_o,
    input  vertex_index_t [2:1] corners_i,
    output clip_corner_t  [2:0] corners_o,
    output logic          [2:0] edges_o
);
  typedef enum logic [1:0] { Idle, Scan, Cut } phase_e;
  typedef logic [$clog2(EdgeCycles+1)-1:0] pause_t;

  logic [$bits(clip_vertex_t)-1:0] polygon_q[2][MaxPolygonVertices];
  logic [MaxPolygonVertices-1:0] edges_q[2];
  logic bank_q;
  phase_e phase_q;
  plane_set_t planes_left_q;
  plane_t plane_q;
  vertex_index_t most;

  assign most = vertex_index_t'(3 + ClipPlanes) + user_planes_i;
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
  assign corners_o = {
    next_vertex.corner, vertex.corner, polygon_q[bank_q][0][$bits(vertex)-1-:$bits(clip_corner_t)]
  };
  assign edges_o = {
    edges_q[bank_q][corners_i[2]], edges_q[bank_q][corners_i[1]], edges_q[bank_q][0]
  };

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
  view_planes_t outside;
  plane_set_t crossed, crossed_q;
  logic finite_q;

  shift_register #(OutcodeCycles) u_scans (
      .clk_i, .rst_ni, .bit_i(reads && phase_q == Scan), .taps_o(scans)
  );
  clip_outcode u_outcode (
      .clk_i, .rst_ni, .en_i(scans[0+:OutcodeCycles]),
      .position_i(vertex.corner.position), .volume_i, .outside_o(outside)
  );

  assign crossed = (crossed_q | plane_set_t'(outside)) & planes_left_q;

  always_ff @(posedge clk_i) begin
    if (phase_q != Scan) begin
      crossed_q <= '0;
      finite_q  <= 1'b1;
    end else begin
      if (scans[OutcodeCycles]) crossed_q[ClipPlanes-1:0] <= crossed[ClipPlanes-1:0];
      if (scans[0]) begin
        for (int i = 0; i < MaxUserPlanes; i++)
          if (is_less(vertex.distances[i], '0)) crossed_q[ClipPlanes+i] <= 1'b1;
        // A weight or a size can be NaN only where the position is.
        finite_q <= finite_q && is_finite_position(vertex.corner.position);
      end
    end
  end

  // Cutting. A crossing is given its place with the verdict, and fills it later.
  logic [CrossingCycles:0] cuts;
  logic keeps, drops_next, crosses, is_edge, shown, places_vertex, places_crossing, writes_crossing;
  clip_vertex_t kept, crossing;
  vertex_index_t placed_q, next_place, crossing_place;

  shift_register #(CrossingCycles) u_cuts (
      .clk_i, .rst_ni, .bit_i(reads && phase_q == Cut), .taps_o(cuts)
  );
  edge_cutter u_edge_cutter (
      .clk_i, .rst_ni, .en_i(cuts[0+:CrossingCycles]),
      .a_i(vertex), .b_i(next_vertex), .plane_i(plane_q), .volume_i,
      .a_o(kept), .keeps_o(keeps), .drops_b_o(drops_next), .crosses_o(crosses),
      .crossing_o(crossing)
  );
  delay_line #(2, EdgeVerdictCycles) u_edge (
      .clk_i, .rst_ni, .en_i(cuts[0]),
      .data_i({count_i == 2'd3 || !reads_last, edges_q[bank_q][read_q]}), .data_o({is_edge, shown})
  );

  assign places_vertex = cuts[EdgeVerdictCycles] && keeps && placed_q != most;
  assign next_place = placed_q + vertex_index_t'(places_vertex);
  assign places_crossing = cuts[EdgeVerdictCycles] && crosses && is_edge && next_place != most;

  delay_line #($bits(vertex_index_t) + 1, CrossingCycles - EdgeVerdictCycles) u_crossing_place (
      .clk_i, .rst_ni, .en_i(cuts[EdgeVerdictCycles]),
      .data_i({places_crossing, next_place}), .data_o({writes_crossing, crossing_place})
  );

  always_ff @(posedge clk_i) begin
    placed_q <= phase_q == Cut ? next_place + vertex_index_t'(places_crossing) : '0;
    if (start_i) begin
      for (int i = 0; i < 3; i++) begin
        automatic float_t [MaxUserPlanes-1:0] distances;
        for (int j = 0; j < MaxUserPlanes; j++) distances[j] = distances_i.from_plane[j][i];
        polygon_q[0][i] <= {vertices_i[i], distances};
      end
    end
    if (places_vertex) polygon_q[!bank_q][placed_q] <= kept;
    if (cuts[CrossingCycles] && writes_crossing) polygon_q[!bank_q][crossing_place] <= crossing;
  end

  // The edge that a cut makes is always shown.
  always_ff @(posedge clk_i) begin
    if (start_i) edges_q[0][2:0] <= edges_i;
    if (places_vertex) edges_q[!bank_q][placed_q] <= shown || (drops_next && !crosses);
    if (places_crossing) edges_q[!bank_q][next_place] <= shown || keeps;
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
      plane_q <= lowest_bit(16'(crossed));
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
