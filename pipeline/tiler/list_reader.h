/* list_reader: reads a pass's lists back from memory, tile by tile, ahead of their replay.
 *
 * Input       each binned pass
 * Output      list_item
 * walk        1 cycle for each item, or screen tile without work. It looks up the tile's line of
 *             the table, or the block that the item comes from. It does not wait for a
 *             block's link.
 * fetch       once that line has come, looks up the draw's state or the triangles' records:
 *             1 cycle for every 8 misses, and at least 1. A sweep for depth reads no constants or
 *             varyings.
 */
#pragma once

#include "pipeline/memory/cache.h"
#include "pipeline/tiler/list_walk.h"

#define LIST_READER_PARAMS(X)                                                         \
    X(prefetch_depth, INTEGER(64, 1, MAX_FIFO_DEPTH),                                 \
      "items that can wait for each stage's lines")                                   \
    X(cache_kb, POWER_OF_TWO(16, 1, 4096), "cache for state, triangles and varyings") \
    X(cache_line_bytes, POWER_OF_TWO(256, 64, 256), "bytes that it fetches at once, in four ways")

#define LIST_READER_COUNTERS(X)                                    \
    X(pointer_hits, "lines of pointers found in their 1 KB cache") \
    X(pointer_misses, "lines of pointers fetched")                 \
    X(record_hits, "lines of records found in the cache")          \
    X(record_misses, "lines of records fetched")

DECLARE_UNIT_TYPE(list_reader, LIST_READER_PARAMS, LIST_READER_COUNTERS);

typedef struct {
    fifo *items;
    cache *cache; /* that serves their tickets */
} fetched_items;

fetched_items list_reader_create(board *b, fifo *in, render_pass *passes);

/* flow_can_work, for a stage that takes list items once `c` has served them. */
ALWAYS_INLINE bool item_gate_is_open(cache *c, flow *f, cycle now, stage_state *idle)
{
    return cache_gate_is_open_for(c, f, &((const list_item *)fifo_head(f->in))->ticket, now, idle);
}
