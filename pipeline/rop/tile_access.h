/* How early_z and the ROPs reach one tile of a target. */
#pragma once

#include "pipeline/command/work.h"
#include "pipeline/kernel/allocate.h"
#include "pipeline/memory/cache.h"
#include "pipeline/memory/tile_record.h"

typedef struct {
    uint32_t *pixels;
    tile_record *record;
    uint32_t line; /* for a cache of whole tiles */
} target_tile;

/* Its pixels may not be filled in. */
ALWAYS_INLINE target_tile tile_of(const image_surface *target, uint32_t tile_x, uint32_t tile_y)
{
    const uint32_t tile = tile_y * target->tiles_across + tile_x;
    return (target_tile){target->pixels + (size_t)tile * TILE_PIXELS, target->records + tile,
                         target->first_tile + tile};
}

ALWAYS_INLINE target_tile opened_tile(const image_surface *target, uint32_t tile_x, uint32_t tile_y)
{
    const target_tile tile = tile_of(target, tile_x, tile_y);
    tile_open(tile.record, tile.pixels);
    return tile;
}

/* The tile buffer holds every tile of a piece that the replayer has issued. */
ALWAYS_INLINE cache_ticket look_up_tile(cache *c, work_item *work, target_tile tile,
                                        cache_access access, cycle now)
{
    return work->tiling.is_on_chip ? 0 : cache_lookup(c, tile.line, access, &work->statistics, now);
}

/* look_up_tile, after a test. Whoever writes depth must then settle the tile, before the other
 * depth cache can come to it. */
ALWAYS_INLINE cache_ticket look_up_depth(cache *c, tile_holder holder, work_item *work,
                                         target_tile tile, bool any_passed, cycle now)
{
    /* A stencil operation can write even where the tests fail. */
    const bool writes =
        work->writes_depth_stencil & (any_passed | work->depth_stencil.stencil_test);
    tile.record->held_sectors[holder] |= writes ? UNSETTLED : 0;
    return look_up_tile(c, work, tile, writes ? ACCESS_UPDATE : ACCESS_READ, now);
}

ALWAYS_INLINE void settle_depth(const cache *c, target_tile tile)
{
    if (c->codec && tile.record->held_sectors[c->codec->holder] == UNSETTLED)
        codec_settle(c->codec, tile.line);
}

/* Adds to a draw's query, and writes that past the cache. */
static inline void query_add(work_item *draw, uint64_t samples, cache *c, cycle now)
{
    *(uint64_t *)draw->query->data += samples;
    const uint32_t line = (uint32_t)(draw->query->address / TILE_BYTES);
    cache_write_around(c, &line, 1, &draw->statistics, now);
}

/* For the host's caches alone. Small triangles reach tiles in no order that it could foresee. */
ALWAYS_INLINE void prefetch_tile(const image_surface *target, uint32_t tile_x, uint32_t tile_y)
{
    const target_tile tile = tile_of(target, tile_x, tile_y);
    __builtin_prefetch(tile.record);
#pragma GCC unroll 4
    for (int line = 0; line < TILE_BYTES; line += HOST_LINE_BYTES)
        __builtin_prefetch((const char *)tile.pixels + line);
}
