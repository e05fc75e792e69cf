/* One ROP's share of a clear or a copy, a burst of tiles at a time, past the empty caches. */
#pragma once

#include "pipeline/command/work.h"
#include "pipeline/memory/cache.h"

typedef struct {
    uint32_t rop, rop_count;
    uint32_t x, y;   /* where to look for the next tile to clear */
    uint32_t bursts; /* copied so far */
} tile_sweep;

/* Each returns the tiles of its burst. After the last it does nothing, returns 0 and starts again.
 */
uint32_t tile_sweep_clear(tile_sweep *sweep, work_item *work, cache *color, cache *depth,
                          cycle now);
uint32_t tile_sweep_copy(tile_sweep *sweep, work_item *work, cache *color, cycle now);
