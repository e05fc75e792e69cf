/* viewport: maps to window coordinates and the depth range, and snaps x and y to 1/256 pixel.
 *
 * Input       ndc_primitive
 * Output      window_primitive
 * Timing      a pipeline of `latency` cycles that takes a primitive every `interval`
 */
#pragma once

#include "pipeline/board.h"

#define VIEWPORT_PARAMS(X) PIPELINE_PARAMS(X, 6, 6, 16)
#define VIEWPORT_COUNTERS(X) X(primitives, "primitives mapped")

DECLARE_UNIT_TYPE(viewport, VIEWPORT_PARAMS, VIEWPORT_COUNTERS);

fifo *viewport_create(board *b, fifo *in);
