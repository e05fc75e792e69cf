/* interpolator: gives every pixel of a quad its depth, and its perspective-correct weights in the
 * primitive as assembled. Shader instructions turn the weights into attributes.
 *
 * Input       quad_bundle
 * Output      fragment_bundle
 * Timing      a pipeline of `latency` cycles that takes a bundle every `interval`
 */
#pragma once

#include "pipeline/board.h"

#define INTERPOLATOR_PARAMS(X) PIPELINE_PARAMS(X, 24, 24, 16)
#define INTERPOLATOR_COUNTERS(X) X(bundles, "bundles of quads interpolated")

DECLARE_UNIT_TYPE(interpolator, INTERPOLATOR_PARAMS, INTERPOLATOR_COUNTERS);

fifo *interpolator_create(board *b, fifo *in);
