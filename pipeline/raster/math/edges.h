/* Triangle setup: exact area and edge functions, polygon offset, and the interpolation planes. */
#pragma once

#include <math.h>

#include "pipeline/raster/state.h"
#include "pipeline/raster/tokens.h"

/* Twice the area, in square subpixels. */
ALWAYS_INLINE int64_t signed_area(const window_primitive *p)
{
    return (int64_t)(p->x[1] - p->x[0]) * (p->y[2] - p->y[0]) -
           (int64_t)(p->x[2] - p->x[0]) * (p->y[1] - p->y[0]);
}

static inline float polygon_offset(const window_primitive *p, int64_t area,
                                   const raster_state *state)
{
    if (area == 0)
        return state->offset_units;
    const f32x4 dx = __builtin_convertvector(p->x - p->x[0], f32x4);
    const f32x4 dy = __builtin_convertvector(p->y - p->y[0], f32x4);
    const f32x4 dz = p->z - p->z[0];
    const float along_x = fabsf(dz[1] * dy[2] - dz[2] * dy[1]);
    const float along_y = fabsf(dz[2] * dx[1] - dz[1] * dx[2]);
    const float slope = (along_x > along_y ? along_x : along_y) * SUBPIXELS / fabsf((float)area);
    return slope * state->offset_scale + state->offset_units;
}

#define NEXT_VERTEX(v) __builtin_shufflevector(v, v, 1, 2, 0, 0)
#define PREVIOUS_VERTEX(v) __builtin_shufflevector(v, v, 2, 0, 1, 1)

/* Returns false if the box holds no pixel centre. The lanes are x0, y0, -x1 and -y1, so that each
 * is a lower bound. */
ALWAYS_INLINE bool bound_pixels(const window_primitive *p, const rectangle *bounds, pixel_box *box)
{
    const i32x4 signs = {1, 1, -1, -1};
#define CORNER(i) (__builtin_shufflevector(p->x, p->y, i, 4 + (i), i, 4 + (i)) * signs)
    const i32x4 least = i32x4_min(CORNER(0), i32x4_min(CORNER(1), CORNER(2)));
#undef CORNER
    const i32x4 centres = (least + SUBPIXELS / 2 - 1) >> SUBPIXEL_BITS;
    const i32x4 limits = (i32x4){bounds->x0, bounds->y0, bounds->x1, bounds->y1} * signs;
    const i32x4 sides = i32x4_max(centres, limits) * signs;
    if (sides[0] >= sides[2] || sides[1] >= sides[3])
        return false;
    *box = (pixel_box){sides[0], sides[1], sides[2] - 1, sides[3] - 1};
    return true;
}

ALWAYS_INLINE void set_up_edges(const window_primitive *p, int64_t area, bool bottom_edge_rule,
                                edge_functions *edges)
{
    const int32_t flip = area < 0 ? -1 : 0;
    const i32x4 x = NEXT_VERTEX(p->x);
    const i32x4 y = NEXT_VERTEX(p->y);
    const i32x4 a = ((y - PREVIOUS_VERTEX(p->y)) ^ flip) - flip;
    const i32x4 b = ((PREVIOUS_VERTEX(p->x) - x) ^ flip) - flip;
    /* (a, b) points inwards: to the right from a left edge, and down from a top edge. */
    const i32x4 owns_ties = (a > 0) | ((a == 0) & (bottom_edge_rule ? b < 0 : b > 0));
    edges->a = a;
    edges->b = b;
    edges->c =
        i32x4_multiply_wide(a, SUBPIXELS / 2 - x) + i32x4_multiply_wide(b, SUBPIXELS / 2 - y);
    edges->excludes_ties = (u32x4)(owns_ties + 1);
}

ALWAYS_INLINE int64_t edge_at_pixel(const edge_functions *edges, int i, int64_t x, int64_t y)
{
    return edges->a[i] * (x * SUBPIXELS) + edges->b[i] * (y * SUBPIXELS) + edges->c[i];
}

ALWAYS_INLINE void set_up_planes(const window_primitive *p, int64_t area, triangle_planes *planes)
{
    const f32x4 dz = canonical_f32x4(p->z - p->z[0]);
    planes->inv_area = 1.0F / fabsf((float)area);
    planes->z0 = p->z[0];
    planes->dz1 = dz[1];
    planes->dz2 = dz[2];
    planes->inv_w = p->inv_w;
    planes->weight1_over_w = p->extras.weight1 * p->inv_w;
    planes->weight2_over_w = p->extras.weight2 * p->inv_w;
}
