/* tile_walker: finds the 8x8-pixel tiles that a triangle may cover.
 *
 * Input       setup_triangle
 * Output      triangle_tile; a tile wholly outside one edge is skipped
 * test        an iterator over square blocks of `block_size` pixels, which start at the box's first
 *             tile. It takes `interval` cycles a block, and feeds a pipeline of `latency` cycles.
 * emit        an iterator over a block's rows: 1 cycle for each tile left, or 1 for an empty block
 * Order       of the blocks: rows run left to right, columns top to bottom, and in a serpentine
 *             every second row runs back
 */
#pragma once

#include "pipeline/board.h"

typedef enum { WALK_ROWS, WALK_SERPENTINE, WALK_COLUMNS } walk_order;

#define TILE_WALKER_PARAMS(X)                                                  \
    PIPELINE_PARAMS(X, 4, 4, 16)                                               \
    X(block_size, POWER_OF_TWO(32, 8, 32),                                     \
      "pixels a side of the coarse tile that it tests at once")                \
    X(order, CHOICE(WALK_ROWS, WALK_COLUMNS, "rows", "serpentine", "columns"), \
      "in which it visits a triangle's blocks")

#define TILE_WALKER_COUNTERS(X) \
    X(blocks, "blocks tested")  \
    X(tiles, "tiles sent on")

DECLARE_UNIT_TYPE(tile_walker, TILE_WALKER_PARAMS, TILE_WALKER_COUNTERS);

fifo *tile_walker_create(board *b, fifo *in);
