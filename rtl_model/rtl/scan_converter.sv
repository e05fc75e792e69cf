// scan_converter: the twin of scan_converter.c. It covers a tile, and sends it on as quads.
module scan_converter
  import raster_pkg::*;
#(
    parameter int Latency       = DefaultScanConverterLatency,
    parameter int Interval      = DefaultScanConverterInterval,
    parameter int FifoDepth     = DefaultScanConverterFifoDepth,
    parameter int QuadsPerCycle = DefaultScanConverterQuadsPerCycle
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic           in_valid_i,
    output logic           in_ready_o,
    input  triangle_tile_t in_data_i,

    output logic         out_valid_o,
    input  logic         out_ready_i,
    output quad_bundle_t out_data_o
);
  logic cover_valid, cover_ready;
  covered_tile_t cover_data;

  scan_converter_cover #(Latency, Interval, FifoDepth) u_cover (
      .clk_i, .rst_ni,
      .in_valid_i, .in_ready_o, .in_data_i,
      .out_valid_o(cover_valid), .out_ready_i(cover_ready), .out_data_o(cover_data)
  );

  scan_converter_emit #(FifoDepth, QuadsPerCycle) u_emit (
      .clk_i, .rst_ni,
      .in_valid_i(cover_valid), .in_ready_o(cover_ready), .in_data_i(cover_data),
      .out_valid_o, .out_ready_i, .out_data_o
  );
endmodule
