/* The shapes of random primitives. A line or a point takes the first vertices of one. */
#pragma once

#include "pipeline/raster/math/clip.h"
#include "sim/cosim/random/dice.h"

enum { X, Y, Z, W };

typedef struct {
    dice *dice;
    const raster_state *state;
    uint32_t count;
    f32x4 vertices[3]; /* in clip space */
    bool keeps_order;  /* vertex 0 must stay first */
} shape;

typedef void shape_function(shape *s);

/* Each is drawn in the window, at the state's bounds, and is mostly left whole by the clipper. */
shape_function small_shape, lattice_shape, subpixel_shape, snapping_ties, sliver, thinnest_sliver,
    zero_area, long_edge, guard_band_filler, diagonal, at_cullers_margin, elsewhere;

/* Any of the common ones. */
shape_function plain_shape;

/* For the clipper. Most change a plain shape. */
shape_function across_a_plane, across_many_planes, on_a_plane, equidistant, outside_the_view,
    non_finite, special_values, wild, through_the_eye, cancelling, near_overflow, decagon;

/* The polygon's cap takes luck in rounding, so this is for one guard band alone. */
shape_function past_the_cap;
bool can_pass_the_cap(const raster_state *state);
