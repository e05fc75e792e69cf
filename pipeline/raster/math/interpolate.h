/* Depth and perspective-correct weights at pixel centres. */
#pragma once

#include "pipeline/raster/math/tile_edges.h"
#include "pipeline/rop/depth_stencil.h"

#define POSITION_IN_TILE(quad)                                                                  \
    {                                                                                           \
        {QUAD_X(quad) * SUBPIXELS, (QUAD_X(quad) + 1) * SUBPIXELS, QUAD_X(quad) * SUBPIXELS,    \
         (QUAD_X(quad) + 1) * SUBPIXELS},                                                       \
        {                                                                                       \
            QUAD_Y(quad) * SUBPIXELS, QUAD_Y(quad) * SUBPIXELS, (QUAD_Y(quad) + 1) * SUBPIXELS, \
                (QUAD_Y(quad) + 1) * SUBPIXELS                                                  \
        }                                                                                       \
    }

/* The screen-linear weights of the vertices, in the group's quads `low` and `high`. They round as a
 * conversion from the integer would. edges_in_tile would lengthen the host's wait for them. */
ALWAYS_INLINE void screen_weights(const triangle *t, const quad_group *group, size_t low,
                                  size_t high, f32x8 weights[3])
{
    static const four_places quads[] = {FOR_EACH_QUAD(POSITION_IN_TILE)};
    const int32_t x = group->tile_x * TILE_SIZE, y = group->tile_y * TILE_SIZE;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const f64x4 a = f64x4_from_ints(LOW_HALF(i32x8_splat_lane(&t->edges.a, i)));
        const f64x4 b = f64x4_from_ints(LOW_HALF(i32x8_splat_lane(&t->edges.b, i)));
        const double value = (double)edge_at_pixel(&t->edges, i, x, y);
        const f64x4 first = {value, value, value, value};
        weights[i] = f32x8_from_doubles(edge_at(a, b, first, &quads[group->quads[low]]),
                                        edge_at(a, b, first, &quads[group->quads[high]])) *
                     t->planes.inv_area;
    }
}

ALWAYS_INLINE f32x8 weighted_sum(const f32x8 weights[3], const three_floats *values)
{
    return weights[0] * (*values)[0] + weights[1] * (*values)[1] + weights[2] * (*values)[2];
}

/* Fills in the pixels of quads `index` and `index` + 1. */
ALWAYS_INLINE void interpolate_pair(const triangle *t, const quad_group *group, size_t index,
                                    quad_pixels *pixels)
{
    const triangle_planes *planes = &t->planes;
    f32x8 b[3];
    screen_weights(t, group, index, index + 1, b);
    const f32x8 w = 1.0F / weighted_sum(b, &planes->inv_w);
    const u32x8 depth =
        (u32x8)depth_to_unorm24(planes->z0 + b[1] * planes->dz1 + b[2] * planes->dz2);
    const f32x8 weight1 = canonical_f32x8(weighted_sum(b, &planes->weight1_over_w) * w);
    const f32x8 weight2 = canonical_f32x8(weighted_sum(b, &planes->weight2_over_w) * w);
    pixels[index] = (quad_pixels){LOW_HALF(depth), LOW_HALF(weight1), LOW_HALF(weight2)};
    pixels[index + 1] = (quad_pixels){HIGH_HALF(depth), HIGH_HALF(weight1), HIGH_HALF(weight2)};
}
