// screen_weights: the screen-linear weight of each vertex at the four pixels of the quad at (x, y).
module screen_weights
  import float_pkg::*;
  import raster_pkg::*;
  import stage_pkg::*;
(
    input  logic                                     clk_i,
    input  logic                                     rst_ni,
    input  logic            [ScreenWeightCycles-1:0] en_i,
    input  edge_functions_t                          edges_i,
    input  float_t                                   inv_area_i,
    input  logic            [                  12:0] x_i,
    input  logic            [                  12:0] y_i,
    output float_t          [              2:0][3:0] weights_o
);
  localparam int Stepped = EdgeValueCycles + 1;
  localparam int Converted = Stepped + ToFloatCycles;

  float_t inv_area;
  delay_line #($bits(inv_area), Converted) u_inv_area (
      .clk_i, .rst_ni, .en_i(en_i[0]), .data_i(inv_area_i), .data_o(inv_area)
  );

  for (genvar e = 0; e < 3; e++) begin : g_edge
    int49_t first, across, down;
    int49_t [3:0] values_q;
    float_t [3:0] values;

    edge_value u_first (
        .clk_i, .en_i(en_i[0+:EdgeValueCycles]),
        .a_i(edges_i.a[e]), .b_i(edges_i.b[e]), .c_i(edges_i.c[e]), .x_i, .y_i,
        .value_o(first), .across_o(across), .down_o(down)
    );

    always_ff @(posedge clk_i)
      if (en_i[EdgeValueCycles])
        values_q <= {first + across + down, first + down, first + across, first};

    int_to_float #(4, $bits(int49_t)) u_values (
        .clk_i, .en_i(en_i[Stepped+:ToFloatCycles]), .a_i(values_q), .y_o(values)
    );
    float_mul #(4) u_weights (
        .clk_i, .en_i(en_i[Converted+:MulCycles]),
        .a_i(values), .b_i({4{inv_area}}), .y_o(weights_o[e])
    );
  end

  logic unused_ties;
  assign unused_ties = ^edges_i.excludes_ties;
endmodule
