/* One ROP's share of a clear or a copy, a burst of tiles at a time, past the empty caches. */
#pragma once

#include "pipeline/command/work.h"
#include "pipeline/memory/cache.h"

typedef struct {
    uint32_t rop, rop_count;
    bool clears_fast;
    bool is_past_rows; /* a clear first takes the targets that it can clear fast, a row at a time */
    uint32_t x, y;     /* where to look for the next tile to clear */
    uint32_t bursts;   /* copied so far */
} tile_sweep;

typedef struct {
    uint32_t cycles, tiles;
} sweep_step;

/* After the last step each does nothing, in 0 cycles, and starts again. */
sweep_step tile_sweep_clear(tile_sweep *sweep, work_item *work, cache *color, cache *depth,
                            cycle now);
sweep_step tile_sweep_copy(tile_sweep *sweep, work_item *work, cache *color, cycle now);
