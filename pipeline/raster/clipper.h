/* clipper: drops what lies outside the view volume, and cuts what crosses the near or far plane,
 * w = 0, the guard band or a user plane.
 *
 * Input       assembled_primitive
 * Output      clip_primitive, finite, with every w > 0
 * classify    a pipeline of `latency` cycles
 * cut         an iterator: 1 cycle for a primitive that is not cut. Otherwise 1 to start; then a
 *             scan for the next plane that is crossed and a cut by it, in turn, until a scan finds
 *             none or a cut leaves nothing; then 1 for each piece, and at least 1. With n vertices,
 *             a scan takes n + 3 cycles, and a cut (n - 1) edge_cycles + 20.
 */
#pragma once

#include "pipeline/board.h"

#define CLIPPER_PARAMS(X)        \
    PIPELINE_PARAMS(X, 8, 4, 16) \
    X(edge_cycles, INTEGER(1, 1, 1024), "cycles between the edges of a polygon being cut")

#define CLIPPER_COUNTERS(X)                                                               \
    X(accepted, "primitives passed whole")                                                \
    X(rejected, "primitives wholly outside one side of the view volume, or a user plane") \
    X(cut, "primitives cut")                                                              \
    X(pieces, "primitives that the cuts left")                                            \
    X(non_finite, "primitives dropped for an infinite or NaN position or distance")

DECLARE_UNIT_TYPE(clipper, CLIPPER_PARAMS, CLIPPER_COUNTERS);

fifo *clipper_create(board *b, fifo *in);
