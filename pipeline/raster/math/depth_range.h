/* Bounds on the depths that the interpolator will give a triangle's pixels in one tile. */
#pragma once

#include "pipeline/raster/math/interpolate.h"

typedef struct {
    uint32_t least, most;
} depth_range;

/* In each half, lanes 0 and 1 get the least of a's four and of b's. */
ALWAYS_INLINE f32x8 least_in_each_half(f32x8 a, f32x8 b)
{
    const f32x8 pairs = f32x8_min(interleave_low(a, b), interleave_high(a, b));
    return f32x8_min(pairs, __builtin_shufflevector(pairs, pairs, 2, 3, 0, 1, 6, 7, 4, 5));
}

/* The screen-linear weight of vertex i at the tile's corner pixels, and then at the vertices. */
ALWAYS_INLINE f32x8 weight_at_extremes(const tile_edges *edges, int i, float inv_area)
{
    enum { SPAN = (TILE_SIZE - 1) * SUBPIXELS };
    static const four_places corners = {{0, SPAN, 0, SPAN}, {0, 0, SPAN, SPAN}};
    const f64x4 exact = edge_at(f64x4_splat_lane(&edges->a, i), f64x4_splat_lane(&edges->b, i),
                                f64x4_splat_lane(&edges->first, i), &corners);
    const f32x4 at_corners = __builtin_convertvector(exact, f32x4);
    return JOIN_HALVES(at_corners * inv_area, ((f32x4){0, i == 1, i == 2, 0}));
}

/* Depth is a plane, so a covered pixel's lies between those at the tile's corners, and between
 * those at the vertices. Rounding moves any of them by less than 7 x 2^-24 of the sum of its terms'
 * magnitudes. That sum is convex, so a margin for two such errors at the extremes covers every
 * pixel between them. A level plane has nothing to round. */
ALWAYS_INLINE depth_range depths_in_tile(const triangle_planes *planes, const tile_edges *edges)
{
    const f32x8 z0 = f32x8_splat(planes->z0);
    const f32x8 dz1 = f32x8_splat(planes->dz1), dz2 = f32x8_splat(planes->dz2);
    const f32x8 rise1 = weight_at_extremes(edges, 1, planes->inv_area) * dz1;
    const f32x8 rise2 = weight_at_extremes(edges, 2, planes->inv_area) * dz2;
    const f32x8 magnitude = f32x8_abs(z0) + f32x8_abs(rise1) + f32x8_abs(rise2);
    /* As integers, NaNs of either sign are larger still. */
    if (UNLIKELY(
            i32x8_signs(i32x8_greater((i32x8)f32x8_abs(magnitude), (i32x8)f32x8_splat(0x1p100F)))))
        return (depth_range){0, DEPTH_MAX};

    const i32x8 is_level = i32x8_equal(((i32x8)dz1 | (i32x8)dz2) & INT32_MAX, (i32x8){0});
    const f32x8 margin = (f32x8)((i32x8)(magnitude * 0x1p-20F) & ~is_level);
    const f32x8 z = z0 + rise1 + rise2;
    /* The upper bound is negated, so that the greater of each kind is the closer. */
    const f32x8 both = least_in_each_half(z - margin, -z - margin);
    const f32x8 closer =
        f32x8_max(both, __builtin_shufflevector(both, both, 4, 5, 6, 7, 0, 1, 2, 3));
    const i32x8 ends = depth_to_unorm24((f32x8)((i32x8)closer ^ (i32x8){0, INT32_MIN}));
    return (depth_range){(uint32_t)ends[0], (uint32_t)ends[1]};
}
