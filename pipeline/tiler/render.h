/* How the GPU renders: each primitive as it comes, or a pass at a time by screen tiles. */
#pragma once

#include "pipeline/board.h"
#include "pipeline/command/state.h"
#include "pipeline/memory/image.h"

typedef enum { RENDER_IMMEDIATE, RENDER_TILED, RENDER_TILED_DEFERRED } render_mode;
typedef enum { ORDER_ROWS, ORDER_SERPENTINE, ORDER_MORTON } screen_tile_order;

#define RENDER_PARAMS(X)                                                                         \
    X(mode,                                                                                      \
      CHOICE(RENDER_IMMEDIATE, RENDER_TILED_DEFERRED, "immediate", "tiled", "tiled_deferred"),   \
      "draw at once, or bin and draw by screen tiles, or also shade only what stays visible")    \
    X(tile_size, POWER_OF_TWO(32, TILE_SIZE, 256), "pixels along a screen tile, in tiled modes") \
    X(tile_order, CHOICE(ORDER_ROWS, ORDER_MORTON, "rows", "serpentine", "morton"),              \
      "the order of screen tiles")

typedef struct {
    RENDER_PARAMS(PARAM_FIELD)
} render_params;

extern const unit_type render_type;

static inline bool board_is_tiled(const board *b)
{
    return BOARD_PARAMS(b, render).mode != RENDER_IMMEDIATE;
}
