// tile_walker_test: walks a triangle's box block by block, and tests a block's tiles in one turn.
module tile_walker_test
  import raster_pkg::*;
  import stage_pkg::*;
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

    output logic            out_valid_o,
    input  logic            out_ready_i,
    output triangle_block_t out_data_o
);
  localparam int Stages = GridCycles;
  localparam int Side = BlockSize / TileSize;

  logic [Stages:0] live;
  turn_t turn;
  token_tag_t tag;
  triangle_block_t result;

  flow #($bits(result), Stages, Latency, Interval, FifoDepth) u_flow (
      .clk_i, .rst_ni,
      .in_valid_i, .in_ready_o, .in_tag_i(in_data_i.tag),
      .turn_i(turn), .live_o(live), .tag_o(tag), .result_i(result),
      .out_valid_o, .out_ready_i, .out_data_o
  );

  typedef logic [9:0] tile_t;

  pixel_box_t box;
  tile_t first_x, first_y, last_x, last_y, tile_x, tile_y;
  tile_t column_q, row_q;  // of the next block, in tiles from the box's first
  logic runs_back, ends_row, ends_column;

  always_comb begin
    box = in_data_i.box;
    first_x = tile_t'(box.x0 >> TileBits);
    first_y = tile_t'(box.y0 >> TileBits);
    last_x = tile_t'(box.x1 >> TileBits);
    last_y = tile_t'(box.y1 >> TileBits);
    tile_x = first_x + column_q;
    tile_y = first_y + row_q;
    runs_back = Order == WalkSerpentine && row_q[$clog2(Side)];
    ends_row = runs_back ? column_q == '0 : last_x - tile_x < tile_t'(Side);
    ends_column = last_y - tile_y < tile_t'(Side);
    turn = '{waits: 1'b0, gives: 1'b1, last: ends_row && ends_column};
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni || live[0] && turn.last) begin
      column_q <= '0;
      row_q <= '0;
    end else if (live[0] && Order == WalkColumns) begin
      row_q <= ends_column ? '0 : row_q + tile_t'(Side);
      if (ends_column) column_q <= column_q + tile_t'(Side);
    end else if (live[0] && ends_row) begin
      row_q <= row_q + tile_t'(Side);
      column_q <= Order == WalkRows ? '0 : column_q;
    end else if (live[0]) begin
      column_q <= runs_back ? column_q - tile_t'(Side) : column_q + tile_t'(Side);
    end
  end

  logic [Side-1:0][Side-1:0] touched;
  triangle_tile_t first;
  logic is_one_tile;  // which is sent on untested

  edge_grid #(.Cells(Side), .CellPixels(TileSize)) u_grid (
      .clk_i, .rst_ni, .en_i(live[0+:GridCycles]),
      .edges_i(in_data_i.triangle.edges), .box_i(box), .tile_x_i(tile_x), .tile_y_i(tile_y),
      .touched_o(touched)
  );
  delay_line #($bits({first, is_one_tile}), Stages) u_waited (
      .clk_i, .rst_ni, .en_i(live[0]),
      .data_i({in_data_i, tile_x, tile_y, first_x == last_x && first_y == last_y}),
      .data_o({first, is_one_tile})
  );

  always_comb begin
    result = '{first: first, touched: 16'(is_one_tile)};
    for (int row = 0; row < Side; row++) result.touched[BlockTiles*row+:Side] |= touched[row];
    result.first.tag = tag;
    result.first.tag.dead = live[Stages] && !is_one_tile && touched == '0;
  end
endmodule
