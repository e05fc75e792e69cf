// edge_setup: a triangle's edge functions, positive inside whichever way it winds.
// negative_area_i comes AreaCycles after the other inputs.
module edge_setup
  import raster_pkg::*;
  import stage_pkg::*;
(
    input  logic                                  clk_i,
    input  logic            [EdgeSetupCycles-1:0] en_i,
    input  int24_t          [                2:0] x_i,
    input  int24_t          [                2:0] y_i,
    input  logic                                  bottom_edge_rule_i,
    input  logic                                  negative_area_i,
    output edge_functions_t                       edges_o
);
  localparam int24_t FirstCentre = 1 << (SubpixelBits - 1);

  logic [2:1] bottom_edge_rule_q;
  always_ff @(posedge clk_i) bottom_edge_rule_q <= {bottom_edge_rule_q[1], bottom_edge_rule_i};

  for (genvar i = 0; i < 3; i++) begin : g_edge
    localparam int Next = (i + 1) % 3, Previous = (i + 2) % 3;

    int25_t a1_q, b1_q, to_centre_x_q, to_centre_y_q, a2_q, b2_q;
    int49_t c2_q;

    always_ff @(posedge clk_i) begin
      if (en_i[0]) begin
        a1_q <= difference(y_i[Next], y_i[Previous]);
        b1_q <= difference(x_i[Previous], x_i[Next]);
        to_centre_x_q <= difference(FirstCentre, x_i[Next]);
        to_centre_y_q <= difference(FirstCentre, y_i[Next]);
      end
      if (en_i[1]) begin
        a2_q <= a1_q;
        b2_q <= b1_q;
        c2_q <= 49'(a1_q) * 49'(to_centre_x_q) + 49'(b1_q) * 49'(to_centre_y_q);
      end
      if (en_i[2]) begin
        // (a, b) points inwards: to the right from a left edge, and down from a top edge.
        automatic int25_t a = negative_area_i ? -a2_q : a2_q;
        automatic int25_t b = negative_area_i ? -b2_q : b2_q;
        edges_o.a[i] <= a;
        edges_o.b[i] <= b;
        edges_o.c[i] <= negative_area_i ? -c2_q : c2_q;
        edges_o.excludes_ties[i] <= a == 0 ? b[24] != bottom_edge_rule_q[2] : a[24];
      end
    end
  end
endmodule
