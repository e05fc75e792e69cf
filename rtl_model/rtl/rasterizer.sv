// rasterizer: clip-space primitives in, quads out. The twin of rasterizer.c.
//
// Reset is synchronous. state_i loads a draw's slot, no later than the cycle in which its begin
// marker is taken, and the slot stays as it is until the draw's end marker has left.
//
// It can be cut in two places, for units that need memory. With CutAtBinner or CutAtHiz set, tokens
// leave through to_*, and the next unit takes its own from from_*. Otherwise that is a plain link,
// and those ports can be left open.
module rasterizer
  import raster_pkg::*;
#(
    parameter int ClipperLatency             = DefaultClipperLatency,
    parameter int ClipperInterval            = DefaultClipperInterval,
    parameter int ClipperFifoDepth           = DefaultClipperFifoDepth,
    parameter int ClipperEdgeCycles          = DefaultClipperEdgeCycles,
    parameter int DividerLatency             = DefaultDividerLatency,
    parameter int DividerInterval            = DefaultDividerInterval,
    parameter int DividerFifoDepth           = DefaultDividerFifoDepth,
    parameter int CullerLatency              = DefaultCullerLatency,
    parameter int CullerInterval             = DefaultCullerInterval,
    parameter int CullerFifoDepth            = DefaultCullerFifoDepth,
    parameter int ViewportLatency            = DefaultViewportLatency,
    parameter int ViewportInterval           = DefaultViewportInterval,
    parameter int ViewportFifoDepth          = DefaultViewportFifoDepth,
    parameter int SetupLatency               = DefaultSetupLatency,
    parameter int SetupInterval              = DefaultSetupInterval,
    parameter int SetupFifoDepth             = DefaultSetupFifoDepth,
    parameter int SetupFacingLatency         = DefaultSetupFacingLatency,
    parameter int TileWalkerLatency          = DefaultTileWalkerLatency,
    parameter int TileWalkerInterval         = DefaultTileWalkerInterval,
    parameter int TileWalkerFifoDepth        = DefaultTileWalkerFifoDepth,
    parameter int TileWalkerBlockSize        = DefaultTileWalkerBlockSize,
    parameter int TileWalkerOrder            = DefaultTileWalkerOrder,
    parameter int ScanConverterLatency       = DefaultScanConverterLatency,
    parameter int ScanConverterInterval      = DefaultScanConverterInterval,
    parameter int ScanConverterFifoDepth     = DefaultScanConverterFifoDepth,
    parameter int ScanConverterQuadsPerCycle = DefaultScanConverterQuadsPerCycle,
    parameter int InterpolatorLatency        = DefaultInterpolatorLatency,
    parameter int InterpolatorInterval       = DefaultInterpolatorInterval,
    parameter int InterpolatorFifoDepth      = DefaultInterpolatorFifoDepth,
    parameter int Slots                      = DefaultSlots,
    parameter int CutAtBinner                = 0,
    parameter int CutAtHiz                   = 0
) (
    input logic        clk_i,
    input logic        rst_ni,
    input state_load_t state_i,

    input  logic                 in_valid_i,
    output logic                 in_ready_o,
    input  assembled_primitive_t in_data_i,

    output logic            to_binner_valid_o,
    input  logic            to_binner_ready_i,
    output setup_triangle_t to_binner_data_o,
    input  logic            from_binner_valid_i,
    output logic            from_binner_ready_o,
    input  setup_triangle_t from_binner_data_i,

    output logic           to_hiz_valid_o,
    input  logic           to_hiz_ready_i,
    output triangle_tile_t to_hiz_data_o,
    input  logic           from_hiz_valid_i,
    output logic           from_hiz_ready_o,
    input  triangle_tile_t from_hiz_data_i,

    output logic             out_valid_o,
    input  logic             out_ready_i,
    output fragment_bundle_t out_data_o
);
  logic clipper_valid, clipper_ready;
  clip_primitive_t clipper_data;
  logic divider_valid, divider_ready;
  ndc_primitive_t divider_data;
  logic culler_valid, culler_ready;
  ndc_primitive_t culler_data;
  logic viewport_valid, viewport_ready;
  window_primitive_t viewport_data;
  logic setup_valid, setup_ready;
  setup_triangle_t setup_data;
  logic tile_walker_valid, tile_walker_ready;
  triangle_tile_t tile_walker_data;
  logic scan_converter_valid, scan_converter_ready;
  quad_bundle_t scan_converter_data;

  clipper #(
      .Latency(ClipperLatency),
      .Interval(ClipperInterval),
      .FifoDepth(ClipperFifoDepth),
      .EdgeCycles(ClipperEdgeCycles),
      .Slots(Slots)
  ) u_clipper (
      .clk_i, .rst_ni, .state_i,
      .in_valid_i, .in_ready_o, .in_data_i,
      .out_valid_o(clipper_valid), .out_ready_i(clipper_ready), .out_data_o(clipper_data)
  );

  divider #(
      .Latency(DividerLatency),
      .Interval(DividerInterval),
      .FifoDepth(DividerFifoDepth)
  ) u_divider (
      .clk_i, .rst_ni,
      .in_valid_i(clipper_valid), .in_ready_o(clipper_ready), .in_data_i(clipper_data),
      .out_valid_o(divider_valid), .out_ready_i(divider_ready), .out_data_o(divider_data)
  );

  culler #(
      .Latency(CullerLatency),
      .Interval(CullerInterval),
      .FifoDepth(CullerFifoDepth),
      .Slots(Slots)
  ) u_culler (
      .clk_i, .rst_ni, .state_i,
      .in_valid_i(divider_valid), .in_ready_o(divider_ready), .in_data_i(divider_data),
      .out_valid_o(culler_valid), .out_ready_i(culler_ready), .out_data_o(culler_data)
  );

  viewport #(
      .Latency(ViewportLatency),
      .Interval(ViewportInterval),
      .FifoDepth(ViewportFifoDepth),
      .Slots(Slots)
  ) u_viewport (
      .clk_i, .rst_ni, .state_i,
      .in_valid_i(culler_valid), .in_ready_o(culler_ready), .in_data_i(culler_data),
      .out_valid_o(viewport_valid), .out_ready_i(viewport_ready), .out_data_o(viewport_data)
  );

  setup #(
      .Latency(SetupLatency),
      .Interval(SetupInterval),
      .FifoDepth(SetupFifoDepth),
      .FacingLatency(SetupFacingLatency),
      .Slots(Slots)
  ) u_setup (
      .clk_i, .rst_ni, .state_i,
      .in_valid_i(viewport_valid), .in_ready_o(viewport_ready), .in_data_i(viewport_data),
      .out_valid_o(setup_valid), .out_ready_i(setup_ready), .out_data_o(setup_data)
  );

  logic binned_valid, binned_ready;
  setup_triangle_t binned_data;
  assign to_binner_valid_o = setup_valid;
  assign to_binner_data_o = setup_data;
  assign from_binner_ready_o = binned_ready;
  assign setup_ready = CutAtBinner != 0 ? to_binner_ready_i : binned_ready;
  assign binned_valid = CutAtBinner != 0 ? from_binner_valid_i : setup_valid;
  assign binned_data = CutAtBinner != 0 ? from_binner_data_i : setup_data;

  tile_walker #(
      .Latency(TileWalkerLatency),
      .Interval(TileWalkerInterval),
      .FifoDepth(TileWalkerFifoDepth),
      .BlockSize(TileWalkerBlockSize),
      .Order(TileWalkerOrder)
  ) u_tile_walker (
      .clk_i, .rst_ni,
      .in_valid_i(binned_valid), .in_ready_o(binned_ready), .in_data_i(binned_data),
      .out_valid_o(tile_walker_valid), .out_ready_i(tile_walker_ready),
      .out_data_o(tile_walker_data)
  );

  logic visible_valid, visible_ready;
  triangle_tile_t visible_data;
  assign to_hiz_valid_o = tile_walker_valid;
  assign to_hiz_data_o = tile_walker_data;
  assign from_hiz_ready_o = visible_ready;
  assign tile_walker_ready = CutAtHiz != 0 ? to_hiz_ready_i : visible_ready;
  assign visible_valid = CutAtHiz != 0 ? from_hiz_valid_i : tile_walker_valid;
  assign visible_data = CutAtHiz != 0 ? from_hiz_data_i : tile_walker_data;

  scan_converter #(
      .Latency(ScanConverterLatency),
      .Interval(ScanConverterInterval),
      .FifoDepth(ScanConverterFifoDepth),
      .QuadsPerCycle(ScanConverterQuadsPerCycle)
  ) u_scan_converter (
      .clk_i, .rst_ni,
      .in_valid_i(visible_valid), .in_ready_o(visible_ready), .in_data_i(visible_data),
      .out_valid_o(scan_converter_valid), .out_ready_i(scan_converter_ready),
      .out_data_o(scan_converter_data)
  );

  interpolator #(
      .Latency(InterpolatorLatency),
      .Interval(InterpolatorInterval),
      .FifoDepth(InterpolatorFifoDepth),
      .QuadsPerCycle(ScanConverterQuadsPerCycle)
  ) u_interpolator (
      .clk_i, .rst_ni,
      .in_valid_i(scan_converter_valid), .in_ready_o(scan_converter_ready),
      .in_data_i(scan_converter_data),
      .out_valid_o, .out_ready_i, .out_data_o
  );
endmodule
