// edge_grid: tests a square of Cells x Cells cells, which starts at a tile. A cell is touched if it
// meets the box and no edge has all of its pixels outside, so a cell of one pixel is covered.
module edge_grid
  import raster_pkg::*;
  import stage_pkg::*;
#(
    parameter int Cells       = TileSize,
    parameter int CellPixels  = 1,
    parameter bit MortonOrder = 0  // of touched_o, which is otherwise in rows
) (
    input  logic                              clk_i,
    input  logic                              rst_ni,
    input  logic            [ GridCycles-1:0] en_i,
    input  edge_functions_t                   edges_i,
    input  pixel_box_t                        box_i,
    input  logic            [            9:0] tile_x_i,
    input  logic            [            9:0] tile_y_i,
    output logic            [Cells*Cells-1:0] touched_o
);
  typedef logic [Cells*Cells-1:0] cell_set_t;
  localparam int49_t Step = 49'(CellPixels);

  function automatic int place(int column, int row);
    int morton = 0;
    for (int k = 0; k < $clog2(Cells); k++) morton |= 32'({row[k], column[k]}) << 2 * k;
    return MortonOrder ? morton : row * Cells + column;
  endfunction

  logic [12:0] x, y;
  assign x = {tile_x_i, TileBits'(0)};
  assign y = {tile_y_i, TileBits'(0)};

  // Bit i: the i-th cell from `start` has a pixel from `first` to `last`.
  function automatic logic [Cells-1:0] span(logic [12:0] start, first, last);
    for (int i = 0; i < Cells; i++) begin
      logic [13:0] at = 14'(start) + 14'(i * CellPixels);
      span[i] = at + 14'(CellPixels) > 14'(first) && at <= 14'(last);
    end
  endfunction

  logic [Cells-1:0] columns_q, rows_q, columns, rows;

  always_ff @(posedge clk_i) begin
    if (en_i[0]) begin
      columns_q <= span(x, box_i.x0, box_i.x1);
      rows_q <= span(y, box_i.y0, box_i.y1);
    end
  end
  delay_line #(2 * Cells, EdgeValueCycles - 1) u_spans (
      .clk_i, .rst_ni, .en_i(en_i[1]), .data_i({columns_q, rows_q}), .data_o({columns, rows})
  );

  int49_t value[3], across[3], down[3];

  for (genvar e = 0; e < 3; e++) begin : g_edge
    edge_value u_value (
        .clk_i, .en_i(en_i[0+:EdgeValueCycles]),
        .a_i(edges_i.a[e]), .b_i(edges_i.b[e]), .c_i(edges_i.c[e] - 49'(edges_i.excludes_ties[e])),
        .x_i(x), .y_i(y), .value_o(value[e]), .across_o(across[e]), .down_o(down[e])
    );
  end

  // The cells in which the edge's function is negative even at the pixel where it is greatest.
  function automatic cell_set_t outside(int49_t first, int49_t to_right, int49_t to_below);
    int49_t rise = (to_right[48] ? 0 : to_right) + (to_below[48] ? 0 : to_below);
    int49_t best = first + rise * (Step - 1);
    for (int row = 0; row < Cells; row++) begin
      int49_t start = best + to_below * (Step * 49'(row));
      for (int column = 0; column < Cells; column++)
        outside[place(column, row)] = start + to_right * (Step * 49'(column)) < 0;
    end
  endfunction

  always_ff @(posedge clk_i) begin
    if (en_i[EdgeValueCycles]) begin
      automatic cell_set_t touched;
      for (int row = 0; row < Cells; row++)
        for (int column = 0; column < Cells; column++)
          touched[place(column, row)] = columns[column] && rows[row];
      for (int e = 0; e < 3; e++) touched &= ~outside(value[e], across[e], down[e]);
      touched_o <= touched;
    end
  end
endmodule
