// The rasterizer's constants, default parameters and tokens, from the C model's tables,
// where pipeline/raster/tokens.h and state.h explain them. Do not edit: this is the
// output of `rastrum config --systemverilog`.
package raster_pkg;
  import float_pkg::float_t;

  // A unit that stands alone needs only some of these.
  /* verilator lint_off UNUSEDPARAM */
  localparam logic [1:0] TokenData = 0;
  localparam logic [1:0] MarkerBegin = 1;
  localparam logic [1:0] MarkerRelease = 2;
  localparam logic [1:0] MarkerEnd = 3;
  localparam logic [1:0] FillSolid = 0;
  localparam logic [1:0] FillWireframe = 1;
  localparam logic [1:0] FillPoints = 2;
  localparam int SubpixelBits = 8;
  localparam int MaxWindowCoordinate = 16384;
  localparam int ClipPlanes = 7;
  localparam int MaxPolygonVertices = 18;
  localparam int TileSize = 8;
  localparam int BlockTiles = 4;
  localparam int WalkRows = 0;
  localparam int WalkSerpentine = 1;
  localparam int WalkColumns = 2;
  localparam int MaxBundleQuads = 4;
  localparam int MaxUserPlanes = 8;
  localparam int StippleOriginBits = 12;
  localparam int StippleCounterBits = 22;
  localparam int LinePatternBits = 16;

  localparam int DefaultSlots = 16;
  localparam int DefaultClipperLatency = 8;
  localparam int DefaultClipperInterval = 1;
  localparam int DefaultClipperFifoDepth = 16;
  localparam int DefaultClipperEdgeCycles = 1;
  localparam int DefaultDividerLatency = 12;
  localparam int DefaultDividerInterval = 1;
  localparam int DefaultDividerFifoDepth = 16;
  localparam int DefaultCullerLatency = 12;
  localparam int DefaultCullerInterval = 1;
  localparam int DefaultCullerFifoDepth = 16;
  localparam int DefaultViewportLatency = 6;
  localparam int DefaultViewportInterval = 1;
  localparam int DefaultViewportFifoDepth = 16;
  localparam int DefaultSetupLatency = 14;
  localparam int DefaultSetupInterval = 1;
  localparam int DefaultSetupFifoDepth = 16;
  localparam int DefaultSetupFacingLatency = 24;
  localparam int DefaultTileWalkerLatency = 4;
  localparam int DefaultTileWalkerInterval = 1;
  localparam int DefaultTileWalkerFifoDepth = 16;
  localparam int DefaultTileWalkerBlockSize = 32;
  localparam int DefaultTileWalkerOrder = 0;
  localparam int DefaultScanConverterLatency = 4;
  localparam int DefaultScanConverterInterval = 1;
  localparam int DefaultScanConverterFifoDepth = 16;
  localparam int DefaultScanConverterQuadsPerCycle = 2;
  localparam int DefaultInterpolatorLatency = 24;
  localparam int DefaultInterpolatorInterval = 1;
  localparam int DefaultInterpolatorFifoDepth = 16;
  /* verilator lint_on UNUSEDPARAM */

  typedef struct packed {
    logic [1:0] kind;
    logic dead;
    logic [5:0] slot;
    logic [1:0] vertices;
    logic [2:0] edges;
    logic back_facing;
    logic [14:0] stipple;
    logic [31:0] primitive_id;
    logic [21:0] attributes;
  } token_tag_t;

  typedef struct packed {
    float_t [2:0] weight1;
    float_t [2:0] weight2;
    float_t [2:0] point_size;
  } vertex_extras_t;

  typedef struct packed {
    token_tag_t tag;
    float_t [2:0] x;
    float_t [2:0] y;
    float_t [2:0] z;
    float_t [2:0] w;
    vertex_extras_t extras;
    float_t [7:0][2:0] distances;
  } assembled_primitive_t;

  typedef struct packed {
    token_tag_t tag;
    float_t [2:0] x;
    float_t [2:0] y;
    float_t [2:0] z;
    float_t [2:0] w;
    vertex_extras_t extras;
  } clip_primitive_t;

  typedef struct packed {
    float_t [7:0][2:0] from_plane;
  } cut_distances_t;

  typedef struct packed {
    clip_primitive_t whole;
    logic needs_cut;
    cut_distances_t distances;
  } classified_primitive_t;

  typedef struct packed {
    token_tag_t tag;
    float_t [2:0] x;
    float_t [2:0] y;
    float_t [2:0] z;
    float_t [2:0] inv_w;
    vertex_extras_t extras;
  } ndc_primitive_t;

  typedef logic signed [23:0] int24_t;

  typedef struct packed {
    token_tag_t tag;
    int24_t [2:0] x;
    int24_t [2:0] y;
    float_t [2:0] z;
    float_t [2:0] inv_w;
    vertex_extras_t extras;
  } window_primitive_t;

  typedef logic signed [24:0] int25_t;

  typedef logic signed [48:0] int49_t;

  typedef struct packed {
    int25_t [2:0] a;
    int25_t [2:0] b;
    int49_t [2:0] c;
    logic [2:0] excludes_ties;
  } edge_functions_t;

  typedef struct packed {
    float_t inv_area;
    float_t z0;
    float_t dz1;
    float_t dz2;
    float_t [2:0] inv_w;
    float_t [2:0] weight1_over_w;
    float_t [2:0] weight2_over_w;
  } triangle_planes_t;

  typedef struct packed {
    edge_functions_t edges;
    triangle_planes_t planes;
  } triangle_t;

  typedef struct packed {
    logic [12:0] x0;
    logic [12:0] y0;
    logic [12:0] x1;
    logic [12:0] y1;
  } pixel_box_t;

  typedef struct packed {
    token_tag_t tag;
    triangle_t triangle;
    pixel_box_t box;
  } setup_triangle_t;

  typedef struct packed {
    token_tag_t tag;
    triangle_t triangle;
    pixel_box_t box;
    logic [9:0] tile_x;
    logic [9:0] tile_y;
  } triangle_tile_t;

  typedef struct packed {
    triangle_tile_t first;
    logic [15:0] touched;
  } triangle_block_t;

  typedef struct packed {
    token_tag_t tag;
    triangle_t triangle;
    logic [63:0] pixels;
    logic [9:0] tile_x;
    logic [9:0] tile_y;
  } covered_tile_t;

  typedef struct packed {
    logic [9:0] tile_x;
    logic [9:0] tile_y;
    logic [2:0] count;
    logic [3:0][3:0] quads;
    logic [3:0][3:0] masks;
  } quad_group_t;

  typedef struct packed {
    token_tag_t tag;
    quad_group_t group;
    triangle_t triangle;
  } quad_bundle_t;

  typedef struct packed {
    logic [3:0][23:0] depth;
    float_t [3:0] weight1;
    float_t [3:0] weight2;
  } quad_pixels_t;

  typedef struct packed {
    token_tag_t tag;
    quad_group_t group;
    quad_pixels_t [3:0] pixels;
  } fragment_bundle_t;

  typedef struct packed {
    float_t [2:0] scale;
    float_t [2:0] translate;
  } viewport_state_t;

  typedef logic signed [16:0] int17_t;

  typedef logic signed [14:0] int15_t;

  typedef struct packed {
    int15_t x0;
    int15_t y0;
    int15_t x1;
    int15_t y1;
  } rectangle_t;

  typedef logic signed [4:0] int5_t;

  typedef logic signed [9:0] int10_t;

  typedef struct packed {
    viewport_state_t viewport;
    float_t guard_x;
    float_t guard_y;
    logic clip_half_z;
    logic front_ccw;
    logic bottom_edge_rule;
    logic has_offset;
    logic [1:0] cull;
    logic [1:0][1:0] fill;
    int17_t line_half_width;
    float_t offset_scale;
    float_t offset_units;
    rectangle_t point_bounds;
    rectangle_t bounds;
    int5_t user_planes;
    int10_t stipple_repeat;
    logic stipple_runs_on;
    logic [1:0] skips_offset;
    logic half_open_lines;
    logic whole_points;
  } raster_state_t;

  typedef struct packed {
    logic valid;
    logic [5:0] slot;
    raster_state_t state;
  } state_load_t;
endpackage
