/* Depth and perspective-correct weights at pixel centres. */
#pragma once

#include "pipeline/memory/image.h"
#include "pipeline/raster/state.h"
#include "pipeline/raster/tokens.h"
#include "pipeline/rop/depth_stencil.h"

typedef struct {
    f64x4 x, y; /* subpixels */
} quad_position;

#define POSITION_IN_TILE(quad)                                                                  \
    {                                                                                           \
        {QUAD_X(quad) * SUBPIXELS, (QUAD_X(quad) + 1) * SUBPIXELS, QUAD_X(quad) * SUBPIXELS,    \
         (QUAD_X(quad) + 1) * SUBPIXELS},                                                       \
        {                                                                                       \
            QUAD_Y(quad) * SUBPIXELS, QUAD_Y(quad) * SUBPIXELS, (QUAD_Y(quad) + 1) * SUBPIXELS, \
                (QUAD_Y(quad) + 1) * SUBPIXELS                                                  \
        }                                                                                       \
    }

ALWAYS_INLINE quad_position locate_quad(const quad_group *group, size_t index)
{
    static const quad_position in_tile[] = {FOR_EACH_QUAD(POSITION_IN_TILE)};
    const quad_position *offset = &in_tile[group->quads[index]];
    return (quad_position){offset->x + (double)(group->tile_x * TILE_SIZE * SUBPIXELS),
                           offset->y + (double)(group->tile_y * TILE_SIZE * SUBPIXELS)};
}

ALWAYS_INLINE f64x4 edge_at_quad(const edge_functions *edges, int i, quad_position at)
{
    const f64x4 a = f64x4_from_ints((i32x4){0} + edges->a[i]);
    const f64x4 b = f64x4_from_ints((i32x4){0} + edges->b[i]);
    const double c = (double)edges->c[i];
    return f64x4_exact_multiply_add(a, at.x,
                                    f64x4_exact_multiply_add(b, at.y, (f64x4){c, c, c, c}));
}

/* The screen-linear weight of vertex i. Doubles hold the edge function exactly, so this rounds as
 * a conversion from the integer would. */
ALWAYS_INLINE f32x8 screen_weight(const triangle *t, int i, quad_position first,
                                  quad_position second)
{
    return f32x8_from_doubles(edge_at_quad(&t->edges, i, first),
                              edge_at_quad(&t->edges, i, second)) *
           t->planes.inv_area;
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
    const quad_position first = locate_quad(group, index);
    const quad_position second = locate_quad(group, index + 1);
    const f32x8 b[3] = {screen_weight(t, 0, first, second), screen_weight(t, 1, first, second),
                        screen_weight(t, 2, first, second)};
    const f32x8 w = 1.0F / weighted_sum(b, &planes->inv_w);
    const u32x8 depth =
        (u32x8)depth_to_unorm24(planes->z0 + b[1] * planes->dz1 + b[2] * planes->dz2);
    const f32x8 weight1 = canonical_f32x8(weighted_sum(b, &planes->weight1_over_w) * w);
    const f32x8 weight2 = canonical_f32x8(weighted_sum(b, &planes->weight2_over_w) * w);
    pixels[index] = (quad_pixels){LOW_HALF(depth), LOW_HALF(weight1), LOW_HALF(weight2)};
    pixels[index + 1] = (quad_pixels){HIGH_HALF(depth), HIGH_HALF(weight1), HIGH_HALF(weight2)};
}
