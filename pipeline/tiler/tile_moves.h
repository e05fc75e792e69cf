/* What happens to one screen tile of a pass's targets, a burst of 8x8 tiles at a time. */
#pragma once

#include "pipeline/memory/cache.h"
#include "pipeline/tiler/list_walk.h"

/* A screen tile's 8x8 tiles, in rows. */
typedef struct {
    uint32_t x, y, side; /* in 8x8 tiles */
    uint32_t first, count;
} tile_burst;

/* The burst from the screen tile's `first` 8x8 tile on. */
static inline tile_burst tile_burst_at(const list_place *place, uint32_t tile_size, uint32_t first)
{
    const uint32_t side = tile_size / TILE_SIZE;
    return (tile_burst){place->screen_tile_x * side, place->screen_tile_y * side, side, first,
                        (uint32_t)earlier(side * side - first, MAX_REQUEST_LINES)};
}

static inline bool tile_burst_is_last(const tile_burst *burst)
{
    return burst->first + burst->count == burst->side * burst->side;
}

/* The numbers in the target of the burst's tiles that lie inside it. Returns how many. */
uint32_t tile_burst_in_target(const tile_burst *burst, const image_surface *target,
                              uint32_t tiles[MAX_REQUEST_LINES]);

static inline bool target_is_loaded(const pass_target *target, const list_place *place)
{
    return target->clear_mask != UINT32_MAX && (place->has_triangles || target->clear_mask);
}

static inline bool target_is_stored(const pass_target *target, const list_place *place)
{
    return !target->is_dropped && (target->clear_mask || target->is_stored_late ||
                                   (target->is_written && place->has_triangles));
}

void target_clear(const render_pass *pass, const pass_target *target, const uint32_t *tiles,
                  uint32_t count);
