/* tile_walker: finds the 8x8-pixel tiles that a triangle may cover.
 *
 * Input       setup_triangle
 * Output      triangle_tile; a tile wholly outside one edge is skipped
 * test        an iterator over blocks of 4x4 tiles, in rows from the box's first tile. It takes
 *             `interval` cycles a block, and feeds a pipeline of `latency` cycles.
 * emit        an iterator: 1 cycle for each tile left in a block, or 1 for an empty block
 */
#pragma once

#include "pipeline/board.h"

#define TILE_WALKER_PARAMS(X) PIPELINE_PARAMS(X, 4, 4, 16)

#define TILE_WALKER_COUNTERS(X)             \
    X(blocks, "blocks of 4x4 tiles tested") \
    X(tiles, "tiles sent on")

DECLARE_UNIT_TYPE(tile_walker, TILE_WALKER_PARAMS, TILE_WALKER_COUNTERS);

fifo *tile_walker_create(board *b, fifo *in);
