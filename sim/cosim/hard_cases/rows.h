/* The hard cases, and the tests for them. Each test looks at the live tokens of one link. */
#pragma once

#include <math.h>

#include "pipeline/raster/math/clip.h"

/* X(group, id, name). Rows that differ in a coordinate or a plane are in that order. */
#define HARD_CASES(X)                                               \
    X("Input", POINT, "point")                                      \
    X("Input", LINE, "line")                                        \
    X("Input", NAN_X, "x is NaN")                                   \
    X("Input", NAN_Y, "y is NaN")                                   \
    X("Input", NAN_Z, "z is NaN")                                   \
    X("Input", NAN_W, "w is NaN")                                   \
    X("Input", INFINITE_X, "x is infinite")                         \
    X("Input", INFINITE_Y, "y is infinite")                         \
    X("Input", INFINITE_Z, "z is infinite")                         \
    X("Input", INFINITE_W, "w is infinite")                         \
    X("Input", SUBNORMAL, "subnormal coordinate")                   \
    X("Input", W_ZERO, "w is 0")                                    \
    X("Input", W_NEGATIVE, "w is negative")                         \
    X("Input", W_TINY, "w is under 2^-90")                          \
    X("Input", W_HUGE, "w is over 2^90")                            \
    X("Clipper", CROSSES_NEAR, "crosses near")                      \
    X("Clipper", CROSSES_FAR, "crosses far")                        \
    X("Clipper", CROSSES_LOW_X, "crosses guard band, -x")           \
    X("Clipper", CROSSES_HIGH_X, "crosses guard band, +x")          \
    X("Clipper", CROSSES_LOW_Y, "crosses guard band, -y")           \
    X("Clipper", CROSSES_HIGH_Y, "crosses guard band, +y")          \
    X("Clipper", CROSSES_W, "crosses the least w")                  \
    X("Clipper", REJECTED, "wholly outside")                        \
    X("Clipper", IN_GUARD_BAND, "uncut in the guard band")          \
    X("Clipper", ON_DEPTH_PLANE, "vertex on near or far")           \
    X("Clipper", ON_GUARD_EDGE, "vertex on guard band's edge")      \
    X("Clipper", ON_W_PLANE, "vertex at the least w")               \
    X("Clipper", ON_CUTTING_PLANE, "vertex on a plane that cuts")   \
    X("Clipper", EQUIDISTANT, "ends as far either side")            \
    X("Clipper", CUT_LINE, "line cut")                              \
    X("Clipper", CUT_HIDDEN_EDGE, "cut with a hidden edge")         \
    X("Clipper", MANY_PLANES, "cut by 4 or more planes")            \
    X("Clipper", LARGEST_POLYGON, "polygon of 10 vertices")         \
    X("Clipper", CAPPED, "vertex left out")                         \
    X("Clipper", CUT_AWAY, "cut leaves nothing")                    \
    X("Clipper", CUT_OVERFLOWS, "cut overflows")                    \
    X("User planes", CROSSES_USER, "crosses one")                   \
    X("User planes", LINE_CROSSES_USER, "line crosses one")         \
    X("User planes", OUTSIDE_USER, "wholly outside one")            \
    X("User planes", ON_USER_PLANE, "vertex on one that cuts")      \
    X("User planes", NON_FINITE_DISTANCE, "distance is not finite") \
    X("User planes", LARGER_POLYGON, "polygon of over 10 vertices") \
    X("Divider", DIVISION_OVERFLOWS, "division overflows")          \
    X("Divider", SUBNORMAL_INV_W, "1/w is subnormal")               \
    X("Culler", CULLED, "culled before snapping")                   \
    X("Culler", AT_MARGIN, "exactly at the margin")                 \
    X("Culler", JUST_INSIDE_MARGIN, "just inside the margin")       \
    X("Culler", JUST_PAST_MARGIN, "just past the margin")           \
    X("Viewport", SNAP_TIE, "tie in snapping")                      \
    X("Viewport", CLAMPED, "clamped to the window")                 \
    X("Viewport", WINDOW_NAN, "NaN in the window")                  \
    X("Setup", ZERO_AREA, "zero area")                              \
    X("Setup", SLIVER, "sliver")                                    \
    X("Setup", HUGE_AREA, "area needs 46 bits")                     \
    X("Setup", CULLED_LATE, "culled after snapping")                \
    X("Setup", OFFSET, "polygon offset")                            \
    X("Setup", OFFSET_OVERFLOWS, "offset overflows")                \
    X("Setup", WIREFRAME, "drawn as wireframe")                     \
    X("Setup", CORNERS, "drawn as points")                          \
    X("Setup", DIAGONAL_LINE, "line at 45 degrees")                 \
    X("Setup", WIDE_LINE, "line over 128 wide")                     \
    X("Setup", WIDE_POINT, "point over 128 wide")                   \
    X("Setup", SKIPS_OFFSET, "face without its offset")             \
    X("Setup", HIDDEN_EDGES, "no edge to show")                     \
    X("Setup", WHOLE_POINT, "point's size rounded")                 \
    X("Setup", BACKWARD_LINE, "half-open line, leftwards")          \
    X("Setup", STIPPLED_STRIP, "stipple that runs on")              \
    X("Setup", STIPPLED_OUTLINE, "stippled wireframe")              \
    X("Setup", NO_PIXEL, "box without a pixel")                     \
    X("Coverage", LAST_COLUMN, "box reaches column 8191")           \
    X("Coverage", LAST_ROW, "box reaches row 8191")                 \
    X("Coverage", MANY_BLOCKS, "several blocks each way")           \
    X("Coverage", EMPTY_BLOCK, "block with no tile")                \
    X("Coverage", EMPTY_TILE, "tile with no pixel")                 \
    X("Coverage", FULL_TILE, "tile wholly covered")                 \
    X("Coverage", TIE_INSIDE, "sample on an edge, in")              \
    X("Coverage", TIE_OUTSIDE, "sample on an edge, out")            \
    X("Coverage", LEVEL_TIE_TOP, "on a level edge, top rule")       \
    X("Coverage", LEVEL_TIE_BOTTOM, "on a level edge, bottom rule") \
    X("Coverage", ON_VERTEX, "sample on a vertex")                  \
    X("Interpolator", DEPTH_BELOW, "depth under 0")                 \
    X("Interpolator", DEPTH_ABOVE, "depth over 1")                  \
    X("Interpolator", DEPTH_NAN, "depth is NaN")                    \
    X("Interpolator", HELPER_ZERO, "helper's 1/w is 0")             \
    X("Interpolator", HELPER_NEGATIVE, "helper's 1/w is negative")  \
    X("Interpolator", HELPER_NAN, "helper's 1/w is NaN")            \
    X("Flow", EMPTY_DRAW, "draw without a primitive")               \
    X("Flow", CLEAR, "clear or flush")                              \
    X("Flow", RELEASE, "release marker")                            \
    X("Flow", SLOT_REUSED, "slot used again")                       \
    X("Flow", ALL_SLOTS, "all slots in the rasterizer")             \
    X("Flow", ALL_LINKS_FULL, "every link full")

#define HARD_CASE_ID(group, id, name) HARD_##id,
typedef enum { HARD_CASES(HARD_CASE_ID) HARD_CASE_COUNT } hard_case;

/* Adds 1 to each of the counts whose case the token is. */
typedef void token_test(const void *token, const raster_state *state, uint64_t *counts);

/* In the order of the links. */
token_test test_assembled, test_divided, test_unculled, test_snapped, test_faced, test_expanded,
    test_set_up, test_tile, test_quads;

static inline bool any_vertex(i32x4 condition)
{
    return vertex_bits(condition) != 0;
}

static inline i32x4 is_nan(f32x4 x)
{
    return ~(f32x4_abs(x) <= INFINITY);
}
