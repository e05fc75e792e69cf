/* Hard cases in boxes, tiles and quads. */
#include <glib.h>

#include "pipeline/raster/math/coverage.h"
#include "pipeline/raster/math/interpolate.h"
#include "sim/cosim/hard_cases/rows.h"

void test_set_up(const void *token, const raster_state *state G_GNUC_UNUSED, uint64_t *counts)
{
    const pixel_box *box = &((const setup_triangle *)token)->box;
    counts[HARD_LAST_COLUMN] += box->x1 == MAX_IMAGE_SIZE - 1;
    counts[HARD_LAST_ROW] += box->y1 == MAX_IMAGE_SIZE - 1;
    counts[HARD_MANY_BLOCKS] += box->x1 / TILE_SIZE - box->x0 / TILE_SIZE >= BLOCK_TILES &&
                                box->y1 / TILE_SIZE - box->y0 / TILE_SIZE >= BLOCK_TILES;
}

/* The tile's pixels that the triangle covers if the edges in `excluding` leave their ties out. */
static uint64_t covered_with(const triangle_tile *tile, u32x4 excluding)
{
    edge_functions edges = tile->triangle.edges;
    edges.excludes_ties = excluding;
    return covered_pixels(&edges, &tile->box, tile->tile_x, tile->tile_y);
}

void test_tile(const void *token, const raster_state *state, uint64_t *counts)
{
    const triangle_tile *tile = token;
    const edge_functions *edges = &tile->triangle.edges;
    const uint64_t covered = covered_with(tile, edges->excludes_ties);
    const uint64_t closed = covered_with(tile, (u32x4){0});
    counts[HARD_EMPTY_TILE] += !covered;
    counts[HARD_FULL_TILE] += covered == UINT64_MAX;
    if (closed == covered_with(tile, (u32x4){1, 1, 1, 1}))
        return;

    uint64_t ties = 0, level_ties = 0, vertices = 0;
    for (int i = 0; i < 3; i++) {
        const uint64_t on_edge =
            closed & ~covered_with(tile, (u32x4){i == 0, i == 1, i == 2, i == 2});
        vertices |= ties & on_edge;
        ties |= on_edge;
        level_ties |= edges->a[i] ? 0 : on_edge;
    }
    counts[HARD_TIE_INSIDE] += (ties & covered) != 0;
    counts[HARD_TIE_OUTSIDE] += (ties & ~covered) != 0;
    counts[HARD_LEVEL_TIE_TOP + state->bottom_edge_rule] += level_ties != 0;
    counts[HARD_ON_VERTEX] += vertices != 0;
}

void test_quads(const void *token, const raster_state *state G_GNUC_UNUSED, uint64_t *counts)
{
    const quad_bundle *bundle = token;
    const triangle *t = &bundle->triangle;
    for (uint32_t quad = 0; quad < bundle->group.count; quad++) {
        f32x8 b[3];
        screen_weights(t, &bundle->group, quad, quad, b);
        const f32x8 depths = t->planes.z0 + b[1] * t->planes.dz1 + b[2] * t->planes.dz2;
        const f32x8 sums = weighted_sum(b, &t->planes.inv_w);
        const f32x4 depth = LOW_HALF(depths);
        const f32x4 inv_w = LOW_HALF(sums);
        const uint32_t covered = bundle->group.masks[quad];
        counts[HARD_DEPTH_BELOW] += (i32x4_signs(depth < 0) & covered) != 0;
        counts[HARD_DEPTH_ABOVE] += (i32x4_signs(depth > 1) & covered) != 0;
        counts[HARD_DEPTH_NAN] += (i32x4_signs(is_nan(depth)) & covered) != 0;
        counts[HARD_HELPER_ZERO] += (i32x4_signs(inv_w == 0) & ~covered) != 0;
        counts[HARD_HELPER_NEGATIVE] += (i32x4_signs(inv_w < 0) & ~covered) != 0;
        counts[HARD_HELPER_NAN] += (i32x4_signs(is_nan(inv_w)) & ~covered) != 0;
    }
}
