/* Bounds on the depths that the interpolator will give a triangle's pixels in one tile. */
#pragma once

#include "pipeline/raster/math/interpolate.h"

typedef struct {
    uint32_t least, most;
} depth_range;

/* In each half, every lane gets the least of the four. */
ALWAYS_INLINE f32x8 least_of_each_half(f32x8 x)
{
    x = f32x8_min(x, __builtin_shufflevector(x, x, 1, 0, 3, 2, 5, 4, 7, 6));
    return f32x8_min(x, __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5));
}

/* The screen-linear weight of vertex i at the tile's corner pixels, and then at the vertices. */
ALWAYS_INLINE f32x8 weight_at_extremes(const triangle *t, int i, quad_position corners)
{
    const f32x4 at_corners = __builtin_convertvector(edge_at_quad(&t->edges, i, corners), f32x4);
    return JOIN_HALVES(at_corners * t->planes.inv_area, ((f32x4){0, i == 1, i == 2, 0}));
}

/* Depth is a plane, so a covered pixel's lies between those at the tile's corners, and between
 * those at the vertices. Rounding moves any of them by less than 7 x 2^-24 of the sum of its terms'
 * magnitudes. That sum is convex, so a margin for two such errors at the extremes covers every
 * pixel between them. A level plane has nothing to round. */
ALWAYS_INLINE depth_range depths_in_tile(const triangle *t, uint32_t tile_x, uint32_t tile_y)
{
    enum { SPAN = (TILE_SIZE - 1) * SUBPIXELS };
    const triangle_planes *planes = &t->planes;
    const quad_position corners = {
        (f64x4){0, SPAN, 0, SPAN} + (double)(tile_x * TILE_SIZE * SUBPIXELS),
        (f64x4){0, 0, SPAN, SPAN} + (double)(tile_y * TILE_SIZE * SUBPIXELS)};
    const f32x8 z0 = f32x8_splat(planes->z0);
    const f32x8 rise1 = weight_at_extremes(t, 1, corners) * planes->dz1;
    const f32x8 rise2 = weight_at_extremes(t, 2, corners) * planes->dz2;
    const f32x8 magnitude = f32x8_abs(z0) + f32x8_abs(rise1) + f32x8_abs(rise2);
    /* As integers, NaNs of either sign are larger still. */
    if (UNLIKELY(
            i32x8_signs(i32x8_greater((i32x8)f32x8_abs(magnitude), (i32x8)f32x8_splat(0x1p100F)))))
        return (depth_range){0, DEPTH_MAX};

    const f32x8 margin = magnitude * (planes->dz1 == 0 && planes->dz2 == 0 ? 0 : 0x1p-20F);
    const f32x8 z = z0 + rise1 + rise2;
    const f32x8 least = least_of_each_half(z - margin);
    const f32x8 most = -least_of_each_half(-z - margin);
    const i32x8 ends =
        depth_to_unorm24(__builtin_shufflevector(least, most, 0, 1, 10, 11, 4, 5, 14, 15));
    return (depth_range){(uint32_t)i32x4_max(LOW_HALF(ends), HIGH_HALF(ends))[0],
                         (uint32_t)i32x4_min(LOW_HALF(ends), HIGH_HALF(ends))[2]};
}
