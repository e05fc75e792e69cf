/* A triangle's edge functions within one tile. Doubles hold these integers exactly. */
#pragma once

#include "pipeline/memory/image.h"
#include "pipeline/raster/math/edges.h"

/* In subpixels. */
typedef struct {
    f64x4 x, y;
} four_places;

ALWAYS_INLINE f64x4 edge_at(f64x4 a, f64x4 b, f64x4 at_origin, const four_places *at)
{
    return f64x4_exact_multiply_add(a, at->x, f64x4_exact_multiply_add(b, at->y, at_origin));
}

/* A lane for each edge. The spare one repeats the last. */
typedef struct {
    f64x4 a, b;
    f64x4 first; /* at the tile's first pixel */
} tile_edges;

ALWAYS_INLINE tile_edges edges_in_tile(const edge_functions *edges, int32_t tile_x, int32_t tile_y)
{
    const f64x4 a = f64x4_from_ints(edges->a), b = f64x4_from_ints(edges->b);
    const four_places first = {f64x4_from_ints((i32x4){0} + tile_x * TILE_SIZE * SUBPIXELS),
                               f64x4_from_ints((i32x4){0} + tile_y * TILE_SIZE * SUBPIXELS)};
    return (tile_edges){a, b, edge_at(a, b, f64x4_from_wide_ints(edges->c), &first)};
}
