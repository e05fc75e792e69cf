// tile_walker_emit: gives a block's touched tiles, one a turn.
module tile_walker_emit
  import raster_pkg::*;
  import stage_pkg::*;
#(
    parameter int FifoDepth = DefaultTileWalkerFifoDepth
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic            in_valid_i,
    output logic            in_ready_o,
    input  triangle_block_t in_data_i,

    output logic           out_valid_o,
    input  logic           out_ready_i,
    output triangle_tile_t out_data_o
);
  logic live;
  turn_t turn;
  token_tag_t tag;
  triangle_tile_t result;

  flow #($bits(result), 0, 1, 1, FifoDepth) u_flow (
      .clk_i, .rst_ni,
      .in_valid_i, .in_ready_o, .in_tag_i(in_data_i.first.tag),
      .turn_i(turn), .live_o(live), .tag_o(tag), .result_i(result),
      .out_valid_o, .out_ready_i, .out_data_o
  );

  logic [15:0] left, done_q;
  logic [1:0] row, column;

  always_comb begin
    left = in_data_i.touched & ~done_q;
    {row, column} = lowest_bit(left);
    turn = '{waits: 1'b0, gives: 1'b1, last: (left & (left - 1'b1)) == '0};
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) done_q <= '0;
    else if (live) done_q <= turn.last ? '0 : done_q | (left & -left);
  end

  assign result = '{
          tag: tag,
          triangle: in_data_i.first.triangle,
          box: in_data_i.first.box,
          tile_x: in_data_i.first.tile_x + 10'(column),
          tile_y: in_data_i.first.tile_y + 10'(row)
      };
endmodule
