/* The rasterizer: its units in order, which form the board's chain.
 *
 * Input       clip_primitive
 * Output      fragment_bundle
 */
#pragma once

#include "pipeline/board.h"

fifo *rasterizer_create(board *b, fifo *in);
