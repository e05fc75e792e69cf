/* Runs the instructions between two stops. */
#pragma once

#include "pipeline/shader/instruction.h"

/* Returns the first texture or flow instruction, which it has not executed. */
const instruction *dispatch_until_stop(warp *w, const instruction *first);

/* The lanes in which an operand has any bit set. */
lane_mask dispatch_nonzero_lanes(const warp *w, const operand *source);
