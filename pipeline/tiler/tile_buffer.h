/* tile_buffer: holds the colour and depth of the screen tiles being drawn, on chip. early_z and the
 * ROPs reach it in place of their caches, and never miss. Like a cache, it keeps no data on the
 * host.
 *
 * Input       list_item, once the list reader's cache has served it; the ends of tiles and passes
 *             that the replayer has retired
 * Output      list_item, to the replayer; the end of each pass
 * load        1 cycle for each item. A tile waits for a free buffer, and takes 1 cycle for each of
 *             its 8x8 tiles, in which it clears or loads both targets. It loads what its draws use
 *             and the pass has not cleared whole. A pass waits for the one before it to end.
 * store       1 cycle for each 8x8 tile, in which it stores what the pass has cleared or may have
 *             drawn to, but for dropped depth (planner.h). That frees the buffer. A pass ends
 *             with 1 cycle for each draw with a query, to write its count, and then waits for
 *             memory.
 */
#pragma once

#include "pipeline/tiler/list_reader.h"

#define TILE_BUFFER_PARAMS(X)                                                                   \
    X(size_kb, POWER_OF_TWO(64, 1, 4096), "for the screen tiles in flight, at 8 bytes a pixel") \
    X(fifo_depth, INTEGER(128, 1, MAX_FIFO_DEPTH), "items that can wait for their tile's load")

#define TILE_BUFFER_COUNTERS(X)                                            \
    X(screen_tiles, "screen tiles drawn")                                  \
    X(tiles_cleared, "8x8 tiles cleared, by target")                       \
    X(color_loads, "8x8 tiles of colour loaded")                           \
    X(depth_loads, "8x8 tiles of depth loaded")                            \
    X(color_stores, "8x8 tiles of colour stored")                          \
    X(depth_stores, "8x8 tiles of depth stored")                           \
    X(late_depth_stores, "of those, after the pass that had dropped them") \
    CODEC_COUNTERS(X)

DECLARE_UNIT_TYPE(tile_buffer, TILE_BUFFER_PARAMS, TILE_BUFFER_COUNTERS);

/* How many screen tiles it holds. */
static inline uint32_t tile_buffer_places(uint32_t size_kb, uint32_t tile_size)
{
    return size_kb * 1024 / (tile_size * tile_size * PASS_TARGETS * (uint32_t)sizeof(uint32_t));
}

typedef struct {
    fifo *items;
    cache *loads;       /* one for each target: they serve the tickets of a tile's first item */
    fifo *retired;      /* of list_place, for the replayer to produce */
    fifo *ended_passes; /* for each, the sequence number of the last work that is complete */
    uint32_t places;
} tile_buffer_output;

tile_buffer_output tile_buffer_create(board *b, fetched_items in, render_pass *passes);
