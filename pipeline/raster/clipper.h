/* clipper: drops what lies outside the view volume, and cuts what crosses the near or far plane,
 * w = 0 or the guard band.
 *
 * Input       clip_primitive
 * Output      clip_primitive, finite, with every w > 0
 * classify    a pipeline of `latency` cycles
 * cut         an iterator: 1 cycle for a primitive that is not cut. Otherwise edge_cycles for each
 *             edge that each crossed plane meets in turn, then 1 for each piece, and at least 1.
 */
#pragma once

#include "pipeline/board.h"

#define CLIPPER_PARAMS(X)     \
    PIPELINE_PARAMS(X, 8, 16) \
    X(edge_cycles, INTEGER(4, 1, 1024), "cycles to cut one edge of a polygon against one plane")

#define CLIPPER_COUNTERS(X)                                              \
    X(accepted, "primitives passed whole")                               \
    X(rejected, "primitives wholly outside one side of the view volume") \
    X(cut, "primitives cut")                                             \
    X(pieces, "primitives that the cuts left")                           \
    X(non_finite, "primitives dropped for an infinite or NaN position")

DECLARE_UNIT_TYPE(clipper, CLIPPER_PARAMS, CLIPPER_COUNTERS);

fifo *clipper_create(board *b, fifo *in);
