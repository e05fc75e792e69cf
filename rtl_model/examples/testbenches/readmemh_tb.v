// Checks tile_coverage against files from
//   rastrum vectors --random 300 --links scan_converter.in,scan_converter.cover
// Those links carry one result for each input, in the same order.
module readmemh_tb;
  `include "vectors.svh"

  reg [SCAN_CONVERTER_IN_BITS-1:0] inputs[0:SCAN_CONVERTER_IN_TOKENS-1], in;
  reg [SCAN_CONVERTER_COVER_BITS-1:0] results[0:SCAN_CONVERTER_COVER_TOKENS-1];
  reg clk = 0;

  // Markers between draws are tokens too. This design has no use for them.
  wire is_tile = in[SCAN_CONVERTER_IN_TAG_KIND_LSB+:2] == TOKEN_DATA;
  wire out_valid;
  wire [63:0] pixels;

  // An array's element 0 has its lowest bits.
  tile_coverage dut (
      .clk(clk),
      .in_valid(is_tile),
      .a(in[SCAN_CONVERTER_IN_TRIANGLE_EDGES_A_0_LSB+:3*25]),
      .b(in[SCAN_CONVERTER_IN_TRIANGLE_EDGES_B_0_LSB+:3*25]),
      .c(in[SCAN_CONVERTER_IN_TRIANGLE_EDGES_C_0_LSB+:3*49]),
      .excludes_ties(in[SCAN_CONVERTER_IN_TRIANGLE_EDGES_EXCLUDES_TIES_0_LSB+:3]),
      .x0(in[SCAN_CONVERTER_IN_BOX_X0_LSB+:SCAN_CONVERTER_IN_BOX_X0_BITS]),
      .y0(in[SCAN_CONVERTER_IN_BOX_Y0_LSB+:SCAN_CONVERTER_IN_BOX_Y0_BITS]),
      .x1(in[SCAN_CONVERTER_IN_BOX_X1_LSB+:SCAN_CONVERTER_IN_BOX_X1_BITS]),
      .y1(in[SCAN_CONVERTER_IN_BOX_Y1_LSB+:SCAN_CONVERTER_IN_BOX_Y1_BITS]),
      .tile_x(in[SCAN_CONVERTER_IN_TILE_X_LSB+:SCAN_CONVERTER_IN_TILE_X_BITS]),
      .tile_y(in[SCAN_CONVERTER_IN_TILE_Y_LSB+:SCAN_CONVERTER_IN_TILE_Y_BITS]),
      .out_valid(out_valid),
      .pixels(pixels)
  );

  reg [63:0] expected;
  integer i, covered_tiles = 0;
  initial begin
    $readmemh(SCAN_CONVERTER_IN_FILE, inputs);
    $readmemh(SCAN_CONVERTER_COVER_FILE, results);
    for (i = 0; i < SCAN_CONVERTER_IN_TOKENS; i = i + 1) begin
      in = inputs[i];
      #1 clk = 1;
      #1 clk = 0;
      // A tile without a pixel is a dead token, whose fields are 0 in the file.
      expected = results[i][SCAN_CONVERTER_COVER_PIXELS_LSB+:SCAN_CONVERTER_COVER_PIXELS_BITS];
      if (out_valid !== is_tile || (is_tile && pixels !== expected))
        $fatal(1, "token %0d: pixels are %h, expected %h", i, pixels, expected);
      if (expected != 0) covered_tiles = covered_tiles + 1;
    end
    // Most simulators only warn of a missing file.
    if (covered_tiles == 0) $fatal(1, "nothing was compared");
    $display("PASS: %0d tiles with pixels", covered_tiles);
    $finish;
  end
endmodule
