#include "pipeline/raster/hiz.h"

#include "pipeline/chain.h"
#include "pipeline/command/work.h"
#include "pipeline/raster/math/coverage.h"
#include "pipeline/raster/math/depth_range.h"

DEFINE_UNIT_TYPE(hiz, HIZ_PARAMS, HIZ_COUNTERS, "drops tiles that are hidden");

/* Depths here are mirrored as the era says. */
typedef struct {
    uint64_t era; /* an entry of another is empty */
    uint64_t layer_pixels;
    uint32_t bound, layer_bound;
} tile_bounds;

typedef struct {
    flow test;
    const work_item *work;
    tile_bounds *store;
    hiz_params param;
    hiz_counters count;
} hiz;

/* A tile on the target's edge has pixels that no triangle can cover. */
ALWAYS_INLINE bool fills_tile(uint64_t pixels, const image_surface *target, const triangle_tile *in)
{
    const uint32_t x = in->tile_x * TILE_SIZE, y = in->tile_y * TILE_SIZE;
    if (LIKELY(x + TILE_SIZE <= target->width && y + TILE_SIZE <= target->height))
        return pixels == UINT64_MAX;
    const pixel_box whole = {0, 0, (uint16_t)(target->width - 1), (uint16_t)(target->height - 1)};
    return pixels == pixels_in_box(&whole, (int32_t)x, (int32_t)y);
}

/* A layer is given up for a triangle that is further ahead of it than it is of the tile's bound. */
ALWAYS_INLINE void learn(tile_bounds *tile, const image_surface *target, const triangle_tile *in,
                         uint64_t pixels, uint32_t farthest)
{
    const bool keeps_layer =
        tile->layer_pixels & ~pixels && 2 * tile->layer_bound <= tile->bound + farthest;
    if (keeps_layer) {
        pixels |= tile->layer_pixels;
        farthest = (uint32_t)later(farthest, tile->layer_bound);
    }
    const bool is_full = fills_tile(pixels, target, in);
    tile->layer_pixels = is_full ? 0 : pixels;
    tile->layer_bound = farthest;
    tile->bound = is_full ? farthest : tile->bound;
}

ALWAYS_INLINE bool is_hidden(hiz *unit, const work_item *work, const triangle_tile *in,
                             const tile_edges *edges, uint64_t pixels)
{
    const hiz_plan *plan = &work->hiz;
    const uint32_t index = in->tile_y * work->depth->tiles_across + in->tile_x;
    if (UNLIKELY(index >= unit->param.tiles)) {
        unit->count.tiles_beyond++;
        return false;
    }
    tile_bounds *tile = &unit->store[index];
    __builtin_prefetch(tile + BLOCK_TILES); /* the next block's, for the host's caches */
    if (tile->era != plan->era.number)
        *tile = (tile_bounds){.era = plan->era.number, .bound = plan->era.limit};
    depth_range depths = depths_in_tile(&in->triangle.planes, edges);
    if (UNLIKELY(plan->era.mirror))
        depths = (depth_range){DEPTH_MAX - depths.most, DEPTH_MAX - depths.least};
    unit->count.tiles_tested++;
    if (depths.least >= tile->bound + plan->passes_ties)
        return true;
    if (plan->learns && depths.most < tile->bound)
        learn(tile, work->depth, in, pixels, depths.most);
    return false;
}

ALWAYS_INLINE bool test(void *self, const void *input, cycle now)
{
    hiz *unit = self;
    const triangle_tile *in = input;
    const work_item *work = &unit->work[in->tag.slot];
    const tile_edges edges = edges_in_tile(&in->triangle.edges, in->tile_x, in->tile_y);
    const uint64_t pixels = covered_pixels(&in->triangle.edges, &in->box, in->tile_x, in->tile_y);
    triangle_tile *out = fifo_push(&unit->test.out, now);
    *out = *in;
    out->known_pixels = pixels;
    if (pixels && work->hiz.rejects && is_hidden(unit, work, in, &edges, pixels)) {
        out->tag.dead = true;
        unit->count.tiles_rejected++;
        unit->count.quads_rejected += covered_quads(pixels);
        unit->count.fragments_rejected += (uint32_t)__builtin_popcountll(pixels);
    }
    return true;
}

DEFINE_CHAINED_FLOW(hiz, test)

fifo *hiz_create(board *b, fifo *in)
{
    BOARD_ADD_UNIT(b, hiz, hiz, SINGLE_UNIT);
    unit->work = b->work;
    unit->store = clock_allocate(b->clock, unit->param.tiles + BLOCK_TILES, sizeof *unit->store);
    ADD_FLOW(b, test, in, triangle_tile, TIMING_OF(unit->param));
    return chain_append_untwinned(b, &unit->test, test_run);
}
