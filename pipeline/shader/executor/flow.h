/* Control flow: which lanes are active, and where the warp goes on. */
#pragma once

#include "pipeline/shader/instruction.h"

/* Executes a flow instruction, with w->pc already past it. `condition` has the lanes in which its
 * source is not zero. */
void flow_execute(warp *w, const instruction *in, lane_mask condition);
