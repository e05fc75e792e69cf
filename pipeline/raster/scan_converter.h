/* scan_converter: finds the covered pixels of a tile, and sends them on as 2x2 quads.
 *
 * Input       triangle_tile
 * Output      quad_bundle
 * cover       a pipeline of `latency` cycles that takes a tile every `interval`
 * emit        an iterator: ceil(covered quads / quads_per_cycle) cycles a tile, and at least 1
 */
#pragma once

#include "pipeline/board.h"

#define SCAN_CONVERTER_PARAMS(X) \
    PIPELINE_PARAMS(X, 4, 4, 16) \
    X(quads_per_cycle, POWER_OF_TWO(2, 1, 4), "covered quads sent on in a cycle")

#define SCAN_CONVERTER_COUNTERS(X)                \
    X(tiles, "tiles tested")                      \
    X(empty_tiles, "tiles with no covered pixel") \
    X(quads, "quads with a covered pixel")        \
    X(fragments, "covered pixels")

DECLARE_UNIT_TYPE(scan_converter, SCAN_CONVERTER_PARAMS, SCAN_CONVERTER_COUNTERS);

fifo *scan_converter_create(board *b, fifo *in);
