// quad_planes: a quad's depths and perspective-correct weights, from its screen-linear weights.
module quad_planes
  import float_pkg::*;
  import raster_pkg::*;
  import stage_pkg::*;
(
    input  logic                                   clk_i,
    input  logic                                   rst_ni,
    input  logic             [QuadPlaneCycles-1:0] en_i,
    input  float_t           [           2:0][3:0] weights_i,  // by vertex and pixel
    input  triangle_planes_t                       planes_i,
    output quad_pixels_t                           pixels_o
);
  localparam int Summed = MulCycles + Sum3Cycles;
  localparam int Inverted = Summed + DivCycles;
  localparam int DepthScaled = Summed + MulCycles;
  localparam int DepthRounded = DepthScaled + ToIntCycles;
  localparam float_t DepthMax = 32'h4B7F_FFFF;  // 2^24 - 1

  // Each vertex's terms of 1/w, weight1/w and weight2/w.
  float_t [2:0][11:0] terms;
  float_t [3:0] inv_w, w;
  float_t [7:0] early_over_w, over_w, weights;

  for (genvar v = 0; v < 3; v++) begin : g_vertex
    float_mul #(12) u_terms (
        .clk_i, .en_i(en_i[0+:MulCycles]), .a_i({3{weights_i[v]}}),
        .b_i({
          {4{planes_i.inv_w[v]}}, {4{planes_i.weight1_over_w[v]}}, {4{planes_i.weight2_over_w[v]}}
        }),
        .y_o(terms[v])
    );
  end

  float_sum3 #(12) u_sums (
      .clk_i, .rst_ni, .en_i(en_i[MulCycles+:Sum3Cycles]),
      .a_i(terms[0]), .b_i(terms[1]), .c_i(terms[2]), .y_o({inv_w, early_over_w})
  );
  float_div #(4) u_w (.clk_i, .en_i(en_i[Summed+:DivCycles]), .a_i({4{One}}), .b_i(inv_w), .y_o(w));
  delay_line #($bits(over_w), DivCycles) u_over_w (
      .clk_i, .rst_ni, .en_i(en_i[Summed]), .data_i(early_over_w), .data_o(over_w)
  );
  float_mul #(8) u_weights (
      .clk_i, .en_i(en_i[Inverted+:MulCycles]), .a_i(over_w), .b_i({2{w}}), .y_o(weights)
  );

  float_t z0;
  float_t [3:0] z1_terms, z2_terms, z, scaled_z;
  logic [3:0][25:0] rounded;
  logic [3:0][23:0] early_depth, depth;

  float_mul #(8) u_z_terms (
      .clk_i, .en_i(en_i[0+:MulCycles]),
      .a_i(weights_i[2:1]), .b_i({{4{planes_i.dz2}}, {4{planes_i.dz1}}}), .y_o({z2_terms, z1_terms})
  );
  delay_line #($bits(z0), MulCycles) u_z0 (
      .clk_i, .rst_ni, .en_i(en_i[0]), .data_i(planes_i.z0), .data_o(z0)
  );
  float_sum3 #(4) u_z (
      .clk_i, .rst_ni, .en_i(en_i[MulCycles+:Sum3Cycles]),
      .a_i({4{z0}}), .b_i(z1_terms), .c_i(z2_terms), .y_o(z)
  );
  float_mul #(4) u_scaled_z (
      .clk_i, .en_i(en_i[Summed+:MulCycles]), .a_i(z), .b_i({4{DepthMax}}), .y_o(scaled_z)
  );
  float_to_int #(.Lanes(4), .Width(26), .Fraction(0)) u_rounded (
      .clk_i, .en_i(en_i[DepthScaled+:ToIntCycles]), .a_i(scaled_z), .y_o(rounded)
  );

  // Both roundings keep order, so saturating after them equals saturating z.
  for (genvar i = 0; i < 4; i++) begin : g_pixel
    assign early_depth[i] = rounded[i][25] ? '0 : rounded[i][24] ? '1 : rounded[i][23:0];
  end
  delay_line #($bits(depth), QuadPlaneCycles - DepthRounded) u_depth (
      .clk_i, .rst_ni, .en_i(en_i[DepthRounded]), .data_i(early_depth), .data_o(depth)
  );

  assign pixels_o = {depth, weights};

  logic unused_inv_area;
  assign unused_inv_area = ^planes_i.inv_area;
endmodule
