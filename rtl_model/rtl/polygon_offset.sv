// polygon_offset: adds scale times the greater depth slope, and units, to each depth. A triangle
// with no area has no slope. area_i comes AreaCycles after the other inputs.
module polygon_offset
  import float_pkg::*;
  import raster_pkg::*;
  import stage_pkg::*;
(
    input  logic                      clk_i,
    input  logic                      rst_ni,
    input  logic   [OffsetCycles-1:0] en_i,
    input  int24_t [             2:0] x_i,
    input  int24_t [             2:0] y_i,
    input  float_t [             2:0] z_i,
    input  float_t                    scale_i,
    input  float_t                    units_i,
    input  int49_t                    area_i,
    output float_t [             2:0] z_o
);
  localparam int Subtracted = AddCycles;  // the conversions take as long
  localparam int Multiplied = Subtracted + MulCycles;
  localparam int Crossed = Multiplied + AddCycles;
  localparam int Chosen = Crossed + MulCycles;
  localparam int Divided = Chosen + DivCycles;
  localparam int Scaled = Divided + MulCycles;
  localparam int Summed = Scaled + AddCycles;
  localparam int AreaConverted = AreaCycles + ToFloatCycles;

  float_t [2:1] dx, dy, dz;
  float_t [1:0] firsts, seconds;
  float_t along_x, along_y, greater, steepest;

  int_to_float #(4, $bits(int25_t)) u_sides (
      .clk_i, .en_i(en_i[0+:ToFloatCycles]),
      .a_i({
        difference(x_i[2], x_i[0]), difference(x_i[1], x_i[0]),
        difference(y_i[2], y_i[0]), difference(y_i[1], y_i[0])
      }),
      .y_o({dx, dy})
  );
  float_add #(.Lanes(2), .Subtract(1)) u_dz (
      .clk_i, .en_i(en_i[0+:AddCycles]), .a_i(z_i[2:1]), .b_i({2{z_i[0]}}), .y_o(dz)
  );
  float_mul #(4) u_products (
      .clk_i, .en_i(en_i[Subtracted+:MulCycles]),
      .a_i({dz[1], dz[2], dz[2], dz[1]}), .b_i({dy[2], dx[1], dy[1], dx[2]}),
      .y_o({firsts, seconds})
  );
  float_add #(.Lanes(2), .Subtract(1)) u_along (
      .clk_i, .en_i(en_i[Multiplied+:AddCycles]),
      .a_i(firsts), .b_i(seconds), .y_o({along_x, along_y})
  );

  assign greater = is_less(magnitude(along_y), magnitude(along_x)) ? along_x : along_y;
  float_mul u_steepest (
      .clk_i, .en_i(en_i[Crossed+:MulCycles]),
      .a_i(magnitude(greater)), .b_i(power_of_two(SubpixelBits)), .y_o(steepest)
  );

  float_t early_area, area, slope;

  int_to_float #(1, $bits(area_i)) u_early_area (
      .clk_i, .en_i(en_i[AreaCycles+:ToFloatCycles]), .a_i(area_i), .y_o(early_area)
  );
  delay_line #($bits(area), Chosen - AreaConverted) u_area (
      .clk_i, .rst_ni, .en_i(en_i[AreaConverted]), .data_i(early_area), .data_o(area)
  );
  float_div u_slope (
      .clk_i, .en_i(en_i[Chosen+:DivCycles]), .a_i(steepest), .b_i(magnitude(area)), .y_o(slope)
  );

  float_t scale, units, scaled, offset;
  float_t [2:0] z;
  logic has_area;

  delay_line #($bits(scale), Divided) u_scale (
      .clk_i, .rst_ni, .en_i(en_i[0]), .data_i(scale_i), .data_o(scale)
  );
  float_mul u_scaled (
      .clk_i, .en_i(en_i[Divided+:MulCycles]), .a_i(slope), .b_i(scale), .y_o(scaled)
  );

  delay_line #($bits(units), Scaled) u_units (
      .clk_i, .rst_ni, .en_i(en_i[0]), .data_i(units_i), .data_o(units)
  );
  delay_line #(1, Scaled - AreaCycles) u_has_area (
      .clk_i, .rst_ni, .en_i(en_i[AreaCycles]), .data_i(area_i != 0), .data_o(has_area)
  );
  // Adding -0 changes nothing, not even a zero's sign.
  float_add u_offset (
      .clk_i, .en_i(en_i[Scaled+:AddCycles]),
      .a_i(has_area ? scaled : negate('0)), .b_i(units), .y_o(offset)
  );

  delay_line #($bits(z), Summed) u_z (.clk_i, .rst_ni, .en_i(en_i[0]), .data_i(z_i), .data_o(z));
  float_add #(3) u_depths (
      .clk_i, .en_i(en_i[Summed+:AddCycles]), .a_i(z), .b_i({3{offset}}), .y_o(z_o)
  );
endmodule
