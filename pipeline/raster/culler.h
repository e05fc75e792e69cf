/* culler: drops triangles that face the culled way. It sees them before snapping, so it leaves to
 * setup those that snapping could turn around. Lines and points pass.
 *
 * Input       ndc_primitive
 * Output      ndc_primitive, dead if culled
 * Timing      a pipeline of `latency` cycles that takes a primitive every `interval`
 */
#pragma once

#include "pipeline/board.h"

#define CULLER_PARAMS(X) PIPELINE_PARAMS(X, 12, 11, 16)

#define CULLER_COUNTERS(X)                                   \
    X(front, "triangles that face front")                    \
    X(back, "triangles that face back")                      \
    X(edge_on, "triangles too thin to tell before snapping") \
    X(culled, "triangles dropped")

DECLARE_UNIT_TYPE(culler, CULLER_PARAMS, CULLER_COUNTERS);

fifo *culler_create(board *b, fifo *in);
