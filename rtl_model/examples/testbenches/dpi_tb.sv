// Checks tile_coverage against librastrum as it runs. The testbench makes up triangles. The model
// gives each one's tiles as stimulus, and its fragments as the expected result.
module dpi_tb;
  import rastrum_pkg::*;

  localparam string Link = "scan_converter.in";
  localparam int Size = 32, Triangles = 200;

  logic clk = 0, in_valid = 1, out_valid;
  logic [2:0][24:0] a, b;
  logic [2:0][48:0] c;
  logic [2:0] excludes_ties;
  logic [12:0] x0, y0, x1, y1;
  logic [9:0] tile_x, tile_y;
  logic [63:0] pixels;

  tile_coverage dut (.*);

  chandle model;
  rastrum_token_t token, unused_mask;
  bit [Size*Size-1:0] drawn, expected;
  int fragments = 0;

  function automatic bit [63:0] field(string name);
    return rastrum_value(model, Link, token, name);
  endfunction

  // Vertices on half pixels put many samples exactly on edges.
  task automatic make_triangle();
    real xyz[9];
    foreach (xyz[i]) xyz[i] = i % 3 == 2 ? 0.5 : real'($urandom_range(2 * Size)) / 2;
    rastrum_check(model, rastrum_add_window_triangle(model, xyz));
    rastrum_check(model, rastrum_rasterize(model));
  endtask

  task automatic drive_tile();
    for (int e = 0; e < 3; e++) begin
      a[e] = 25'(field($sformatf("triangle.edges.a[%0d]", e)));
      b[e] = 25'(field($sformatf("triangle.edges.b[%0d]", e)));
      c[e] = 49'(field($sformatf("triangle.edges.c[%0d]", e)));
      excludes_ties[e] = 1'(field($sformatf("triangle.edges.excludes_ties[%0d]", e)));
    end
    x0 = 13'(field("box.x0"));
    y0 = 13'(field("box.y0"));
    x1 = 13'(field("box.x1"));
    y1 = 13'(field("box.y1"));
    tile_x = 10'(field("tile_x"));
    tile_y = 10'(field("tile_y"));
    #1 clk = 1;
    #1 clk = 0;
    for (int i = 0; i < 64; i++)
      if (out_valid && pixels[i])
        drawn[Size*int'({tile_y, i[5], i[3], i[1]})+int'({tile_x, i[4], i[2], i[0]})] = 1;
  endtask

  task automatic compare(int triangle);
    rastrum_fragment_t fragment;
    expected = '0;
    forever begin
      if (!rastrum_got(model, rastrum_next_fragment(model, fragment))) break;
      expected[Size*fragment.y+fragment.x] = 1;
      fragments++;
    end
    for (int i = 0; i < Size * Size; i++)
      if (drawn[i] != expected[i])
        $fatal(1, "triangle %0d: pixel %0d,%0d is %0s", triangle, i % Size, i / Size,
               drawn[i] ? "extra" : "missing");
  endtask

  initial begin
    model = rastrum_new();
    rastrum_check(model, rastrum_set(model, "draw.width", $sformatf("%0d", Size)));
    rastrum_check(model, rastrum_set(model, "draw.height", $sformatf("%0d", Size)));
    rastrum_check(model, rastrum_watch(model, Link));
    for (int triangle = 0; triangle < Triangles; triangle++) begin
      make_triangle();
      drawn = '0;
      forever begin
        if (!rastrum_got(model, rastrum_next_token(model, Link, token, unused_mask))) break;
        if (field("tag.kind") == 0) drive_tile();  // other kinds are markers between draws
      end
      compare(triangle);
    end
    rastrum_free(model);
    if (fragments == 0) $fatal(1, "nothing was compared");
    $display("PASS: %0d fragments", fragments);
    $finish;
  end
endmodule
