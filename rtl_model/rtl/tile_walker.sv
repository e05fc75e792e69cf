// tile_walker: the twin of tile_walker.c. It tests blocks of tiles, and sends on those touched.
module tile_walker
  import raster_pkg::*;
#(
    parameter int Latency   = DefaultTileWalkerLatency,
    parameter int Interval  = DefaultTileWalkerInterval,
    parameter int FifoDepth = DefaultTileWalkerFifoDepth,
    parameter int BlockSize = DefaultTileWalkerBlockSize,
    parameter int Order     = DefaultTileWalkerOrder
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic            in_valid_i,
    output logic            in_ready_o,
    input  setup_triangle_t in_data_i,

    output logic           out_valid_o,
    input  logic           out_ready_i,
    output triangle_tile_t out_data_o
);
  logic test_valid, test_ready;
  triangle_block_t test_data;

  tile_walker_test #(Latency, Interval, FifoDepth, BlockSize, Order) u_test (
      .clk_i, .rst_ni,
      .in_valid_i, .in_ready_o, .in_data_i,
      .out_valid_o(test_valid), .out_ready_i(test_ready), .out_data_o(test_data)
  );

  tile_walker_emit #(FifoDepth) u_emit (
      .clk_i, .rst_ni,
      .in_valid_i(test_valid), .in_ready_o(test_ready), .in_data_i(test_data),
      .out_valid_o, .out_ready_i, .out_data_o
  );
endmodule
