/* setup: has the last word on facing, turns everything into triangles, and finds their edge
 * functions and their scissored box of pixels.
 *
 * Input       window_primitive
 * Output      setup_triangle, dead if it can cover nothing
 * face        a pipeline of facing_latency cycles: snapped area, culling, polygon offset
 * expand      an iterator: 1 cycle for a solid triangle, 2 for each line or point, and 1 for a
 *             triangle with none to show. It feeds a pipeline of 2 cycles.
 * solve       a pipeline of `latency` cycles that takes a triangle every `interval`. It also
 *             counts the pixels of stippled lines.
 */
#pragma once

#include "pipeline/board.h"

#define SETUP_PARAMS(X)            \
    PIPELINE_PARAMS(X, 14, 13, 16) \
    X(facing_latency, INTEGER(24, 23, MAX_LATENCY), "cycles to find facing and polygon offset")

#define SETUP_COUNTERS(X)                                              \
    X(culled, "triangles that face the culled way once snapped")       \
    X(zero_area, "triangles with no area once snapped")                \
    X(no_pixel, "triangles whose scissored box holds no pixel centre") \
    X(triangles, "triangles sent on, two for each line or point")

DECLARE_UNIT_TYPE(setup, SETUP_PARAMS, SETUP_COUNTERS);

fifo *setup_create(board *b, fifo *in);
