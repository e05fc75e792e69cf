// scan_converter_cover: tests all the pixels of a tile at once. The tile is dead if it covers none.
module scan_converter_cover
  import raster_pkg::*;
  import stage_pkg::*;
#(
    parameter int Latency   = DefaultScanConverterLatency,
    parameter int Interval  = DefaultScanConverterInterval,
    parameter int FifoDepth = DefaultScanConverterFifoDepth
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic           in_valid_i,
    output logic           in_ready_o,
    input  triangle_tile_t in_data_i,

    output logic          out_valid_o,
    input  logic          out_ready_i,
    output covered_tile_t out_data_o
);
  localparam int Stages = GridCycles;

  logic [Stages:0] live;
  token_tag_t tag;
  covered_tile_t result;

  flow #($bits(result), Stages, Latency, Interval, FifoDepth) u_flow (
      .clk_i, .rst_ni,
      .in_valid_i, .in_ready_o, .in_tag_i(in_data_i.tag),
      .turn_i(OneTurn), .live_o(live), .tag_o(tag), .result_i(result),
      .out_valid_o, .out_ready_i, .out_data_o
  );

  logic [TileSize*TileSize-1:0] pixels;
  triangle_t triangle;
  logic [9:0] tile_x, tile_y;

  edge_grid #(.Cells(TileSize), .CellPixels(1), .MortonOrder(1)) u_grid (
      .clk_i, .rst_ni, .en_i(live[0+:GridCycles]),
      .edges_i(in_data_i.triangle.edges), .box_i(in_data_i.box),
      .tile_x_i(in_data_i.tile_x), .tile_y_i(in_data_i.tile_y), .touched_o(pixels)
  );
  delay_line #($bits({triangle, tile_x, tile_y}), Stages) u_waited (
      .clk_i, .rst_ni, .en_i(live[0]),
      .data_i({in_data_i.triangle, in_data_i.tile_x, in_data_i.tile_y}),
      .data_o({triangle, tile_x, tile_y})
  );

  always_comb begin
    result = '{tag: tag, triangle: triangle, pixels: pixels, tile_x: tile_x, tile_y: tile_y};
    result.tag.dead = live[Stages] && pixels == '0;
  end
endmodule
