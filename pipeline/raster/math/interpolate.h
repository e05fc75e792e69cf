/* Depth and perspective-correct weights at pixel centres. */
#pragma once

#include "pipeline/memory/image.h"
#include "pipeline/raster/state.h"
#include "pipeline/raster/tokens.h"
#include "pipeline/rop/depth_stencil.h"

typedef struct {
    f64x4 x, y; /* subpixels */
} quad_position;

ALWAYS_INLINE quad_position locate_quad(const quad_group *group, uint32_t index)
{
    const int32_t quad = group->quads[index];
    const double x = (group->tile_x * TILE_SIZE + QUAD_X(quad)) * SUBPIXELS;
    const double y = (group->tile_y * TILE_SIZE + QUAD_Y(quad)) * SUBPIXELS;
    return (quad_position){x + (f64x4){0, SUBPIXELS, 0, SUBPIXELS},
                           y + (f64x4){0, 0, SUBPIXELS, SUBPIXELS}};
}

/* The screen-linear weight of vertex i. Doubles hold the edge function exactly, so this rounds as
 * a conversion from the integer would. */
ALWAYS_INLINE f32x8 screen_weight(const triangle *t, int i, quad_position first,
                                  quad_position second)
{
    const double a = t->edges.a[i];
    const double b = t->edges.b[i];
    const double c = (double)t->edges.c[i];
    const f32x4 low = __builtin_convertvector(a * first.x + b * first.y + c, f32x4);
    const f32x4 high = __builtin_convertvector(a * second.x + b * second.y + c, f32x4);
    return JOIN_HALVES(low, high) * t->planes.inv_area;
}

ALWAYS_INLINE f32x8 weighted_sum(const f32x8 weights[3], const three_floats *values)
{
    return weights[0] * (*values)[0] + weights[1] * (*values)[1] + weights[2] * (*values)[2];
}

ALWAYS_INLINE void interpolate_pair(const triangle *t, const quad_group *group, uint32_t pair,
                                    quad_pair *out)
{
    const triangle_planes *planes = &t->planes;
    const quad_position first = locate_quad(group, 2 * pair);
    const quad_position second = locate_quad(group, 2 * pair + 1);
    const f32x8 b[3] = {screen_weight(t, 0, first, second), screen_weight(t, 1, first, second),
                        screen_weight(t, 2, first, second)};
    const f32x8 w = 1.0F / weighted_sum(b, &planes->inv_w);
    *(i32x8 *)out->depth = depth_to_unorm24(planes->z0 + b[1] * planes->dz1 + b[2] * planes->dz2);
    *(f32x8 *)out->weight1 = canonical_f32x8(weighted_sum(b, &planes->weight1_over_w) * w);
    *(f32x8 *)out->weight2 = canonical_f32x8(weighted_sum(b, &planes->weight2_over_w) * w);
}
