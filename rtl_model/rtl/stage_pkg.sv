// What the units share: how a flow takes turns, and the cycles that their common parts take.
package stage_pkg;
  import float_pkg::*;
  import raster_pkg::*;

  // What a flow's next turn at a live input will do.
  typedef struct packed {
    logic waits;  // no turn can start, as the last one's work goes on
    logic gives;  // it makes a token
    logic last;   // it uses up the input
  } turn_t;

  typedef logic [ClipPlanes-1:0] view_planes_t;
  typedef logic [ClipPlanes+MaxUserPlanes-1:0] plane_set_t;  // the user's are highest
  typedef logic [$clog2(ClipPlanes+MaxUserPlanes)-1:0] plane_t;
  typedef logic [$clog2(MaxPolygonVertices+1)-1:0] vertex_index_t;

  typedef struct packed {
    float_t x, y, z, w;
  } position_t;

  typedef struct packed {
    position_t position;
    float_t weight1, weight2, point_size;
  } clip_corner_t;

  typedef struct packed {
    clip_corner_t corner;
    float_t [MaxUserPlanes-1:0] distances;
  } clip_vertex_t;

  typedef struct packed {
    float_t guard_x, guard_y;
    logic half_z;
  } clip_volume_t;

  // A tag's `stipple`.
  typedef struct packed {
    logic is_line, along_y, backwards;
    logic [StippleOriginBits-1:0] origin;
  } stipple_t;

  typedef struct packed {
    logic front_ccw;
    logic [1:0] cull;  // by back_facing
  } facing_rule_t;

  // A unit that stands alone needs only some of these.
  /* verilator lint_off UNUSEDPARAM */
  localparam turn_t OneTurn = '{waits: 1'b0, gives: 1'b1, last: 1'b1};
  localparam float_t MinClipW = power_of_two(-100);
  localparam int TileBits = $clog2(TileSize);

  localparam int Sum3Cycles = 2 * AddCycles;
  localparam int OutcodeCycles = MulCycles + 1;
  localparam int EdgeVerdictCycles = MulCycles + AddCycles + 1;
  localparam int CrossingCycles = EdgeVerdictCycles + 2 * AddCycles + DivCycles + MulCycles;
  localparam int AreaCycles = 2;
  localparam int OffsetCycles = 4 * AddCycles + 3 * MulCycles + DivCycles;
  localparam int EdgeSetupCycles = AreaCycles + 1;
  localparam int BoxCycles = 2;
  localparam int StippleCycles = 12;
  localparam int EdgeValueCycles = 2;
  localparam int GridCycles = EdgeValueCycles + 1;
  localparam int ScreenWeightCycles = EdgeValueCycles + 1 + ToFloatCycles + MulCycles;
  localparam int QuadPlaneCycles = 2 * MulCycles + Sum3Cycles + DivCycles;
  /* verilator lint_on UNUSEDPARAM */

  // The index of the lowest bit that is set. There must be one.
  function automatic logic [3:0] lowest_bit(logic [15:0] bits);
    logic [15:0] only = bits & -bits;
    return {|(only & 16'hFF00), |(only & 16'hF0F0), |(only & 16'hCCCC), |(only & 16'hAAAA)};
  endfunction

  function automatic int25_t difference(int24_t a, int24_t b);
    return 25'(a) - 25'(b);
  endfunction

  // The planes that a vertex lies outside, in the order in which they cut. A rounded sum has the
  // exact sum's sign, so comparing gives the sign of the distance that edge_cutter finds.
  function automatic view_planes_t outcode(position_t p, float_t x_limit, float_t y_limit,
                                           logic half_z);
    return {
      is_less(p.w, MinClipW),
      is_less(y_limit, p.y),
      is_less(p.y, negate(y_limit)),
      is_less(x_limit, p.x),
      is_less(p.x, negate(x_limit)),
      is_less(p.w, p.z),
      is_less(p.z, half_z ? '0 : negate(p.w))
    };
  endfunction

  function automatic logic is_finite_position(position_t p);
    return is_finite(p.x) && is_finite(p.y) && is_finite(p.z) && is_finite(p.w);
  endfunction
endpackage
