/* hiz: hierarchical Z. It drops a triangle's tile if the depth test is sure to fail in all of it.
 *
 * Input       triangle_tile
 * Output      the same, dead if it is hidden
 * Timing      a pipeline of `latency` cycles that takes a tile every `interval`
 *
 * It learns from the triangles that pass through it, so it never waits, nor reads the depth image.
 * For each of a target's first `tiles` tiles it keeps on chip a bound on the depth of every pixel,
 * and a nearer bound on the pixels in a mask. Once the mask is full, the second replaces the first.
 * hiz_plan.h says which draws it tests, and which it learns from.
 */
#pragma once

#include "pipeline/board.h"

#define HIZ_PARAMS(X)                                                          \
    X(enabled, BOOLEAN(true), "drop hidden tiles ahead of the scan converter") \
    PIPELINE_PARAMS(X, 6, 1, 16)                                               \
    X(tiles, POWER_OF_TWO(32768, 16, 1 << 20),                                 \
      "8x8 tiles of a target that it keeps bounds for, at 14 bytes each")

#define HIZ_COUNTERS(X)                                      \
    X(tiles_tested, "tiles with a covered pixel, tested")    \
    X(tiles_rejected, "tiles found hidden")                  \
    X(quads_rejected, "quads with a covered pixel in those") \
    X(fragments_rejected, "covered pixels in those")         \
    X(tiles_beyond, "tiles not tested, as they lie past its store")

DECLARE_UNIT_TYPE(hiz, HIZ_PARAMS, HIZ_COUNTERS);

fifo *hiz_create(board *b, fifo *in);
