/* The rasterizer: its units in order, which form the board's chain.
 *
 * Input       clip_primitive
 * Output      fragment_bundle
 */
#pragma once

#include "pipeline/board.h"

/* Its two halves, between which runs setup_triangle. */
fifo *rasterizer_create_setup(board *b, fifo *in);
fifo *rasterizer_create_pixels(board *b, fifo *in);

static inline fifo *rasterizer_create(board *b, fifo *in)
{
    return rasterizer_create_pixels(b, rasterizer_create_setup(b, in));
}
