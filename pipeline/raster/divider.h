/* divider: perspective division, from clip space to normalized device coordinates.
 *
 * Input       clip_primitive, every w > 0
 * Output      ndc_primitive, with 1/w kept for interpolation
 * Timing      a pipeline of `latency` cycles that takes a primitive every `interval`
 */
#pragma once

#include "pipeline/board.h"

#define DIVIDER_PARAMS(X) PIPELINE_PARAMS(X, 12, 8, 16)
#define DIVIDER_COUNTERS(X) X(primitives, "primitives divided")

DECLARE_UNIT_TYPE(divider, DIVIDER_PARAMS, DIVIDER_COUNTERS);

fifo *divider_create(board *b, fifo *in);
