// scan_converter_emit: gives a tile's covered quads, up to QuadsPerCycle of them a turn.
module scan_converter_emit
  import raster_pkg::*;
  import stage_pkg::*;
#(
    parameter int FifoDepth     = DefaultScanConverterFifoDepth,
    parameter int QuadsPerCycle = DefaultScanConverterQuadsPerCycle
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic          in_valid_i,
    output logic          in_ready_o,
    input  covered_tile_t in_data_i,

    output logic         out_valid_o,
    input  logic         out_ready_i,
    output quad_bundle_t out_data_o
);
  logic live;
  turn_t turn;
  token_tag_t tag;
  quad_bundle_t result;

  flow #($bits(result), 0, 1, 1, FifoDepth) u_flow (
      .clk_i, .rst_ni,
      .in_valid_i, .in_ready_o, .in_tag_i(in_data_i.tag),
      .turn_i(turn), .live_o(live), .tag_o(tag), .result_i(result),
      .out_valid_o, .out_ready_i, .out_data_o
  );

  logic [15:0][3:0] masks;
  logic [15:0] left, done_q, done_d;
  quad_group_t group;

  assign masks = in_data_i.pixels;

  always_comb begin
    for (int quad = 0; quad < 16; quad++) left[quad] = masks[quad] != '0;
    left &= ~done_q;
    done_d = done_q;
    group = '{tile_x: in_data_i.tile_x, tile_y: in_data_i.tile_y, default: '0};
    for (int i = 0; i < QuadsPerCycle; i++) begin
      if (left != '0) begin
        group.count = 3'(i + 1);
        group.quads[i] = lowest_bit(left);
        group.masks[i] = masks[group.quads[i]];
        done_d |= left & -left;
        left &= left - 1'b1;
      end
    end
    turn = '{waits: 1'b0, gives: 1'b1, last: left == '0};
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) done_q <= '0;
    else if (live) done_q <= turn.last ? '0 : done_d;
  end

  assign result = '{tag: tag, group: group, triangle: in_data_i.triangle};
endmodule
