// interpolator: gives each pixel its depth and perspective-correct weights, and is the twin of
// interpolator.c. Each quad of a bundle has a lane of its own, which rests while it has no quad.
module interpolator
  import float_pkg::*;
  import raster_pkg::*;
  import stage_pkg::*;
#(
    parameter int Latency       = DefaultInterpolatorLatency,
    parameter int Interval      = DefaultInterpolatorInterval,
    parameter int FifoDepth     = DefaultInterpolatorFifoDepth,
    parameter int QuadsPerCycle = DefaultScanConverterQuadsPerCycle
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  quad_bundle_t in_data_i,

    output logic             out_valid_o,
    input  logic             out_ready_i,
    output fragment_bundle_t out_data_o
);
  localparam int Stages = ScreenWeightCycles + QuadPlaneCycles;

  logic [Stages:0] live;
  token_tag_t tag;
  fragment_bundle_t result;

  flow #($bits(result), Stages, Latency, Interval, FifoDepth) u_flow (
      .clk_i, .rst_ni,
      .in_valid_i, .in_ready_o, .in_tag_i(in_data_i.tag),
      .turn_i(OneTurn), .live_o(live), .tag_o(tag), .result_i(result),
      .out_valid_o, .out_ready_i, .out_data_o
  );

  triangle_planes_t planes;
  quad_group_t group;
  quad_pixels_t [QuadsPerCycle-1:0] pixels;

  delay_line #($bits(planes), ScreenWeightCycles) u_planes (
      .clk_i, .rst_ni, .en_i(live[0]), .data_i(in_data_i.triangle.planes), .data_o(planes)
  );
  delay_line #($bits(group), Stages) u_group (
      .clk_i, .rst_ni, .en_i(live[0]), .data_i(in_data_i.group), .data_o(group)
  );

  for (genvar i = 0; i < QuadsPerCycle; i++) begin : g_quad
    logic [Stages-1:0] en;
    logic [3:0] quad;  // its bits are y, x, y and x
    float_t [2:0][3:0] weights;

    assign quad = in_data_i.group.quads[i];

    shift_register #(Stages - 1) u_en (
        .clk_i, .rst_ni, .bit_i(live[0] && in_data_i.group.count > i), .taps_o(en)
    );
    screen_weights u_weights (
        .clk_i, .rst_ni, .en_i(en[0+:ScreenWeightCycles]),
        .edges_i(in_data_i.triangle.edges), .inv_area_i(in_data_i.triangle.planes.inv_area),
        .x_i({in_data_i.group.tile_x, quad[2], quad[0], 1'b0}),
        .y_i({in_data_i.group.tile_y, quad[3], quad[1], 1'b0}), .weights_o(weights)
    );
    quad_planes u_pixels (
        .clk_i, .rst_ni, .en_i(en[ScreenWeightCycles+:QuadPlaneCycles]),
        .weights_i(weights), .planes_i(planes), .pixels_o(pixels[i])
    );
  end

  localparam int BundleBits = $bits(quad_pixels_t) * MaxBundleQuads;
  assign result = '{tag: tag, group: group, pixels: BundleBits'(pixels)};

  logic unused_live;
  assign unused_live = ^live;
endmodule
