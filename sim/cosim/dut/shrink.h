/* Finds the fewest and simplest triangles, with the plainest timing, on which a design fails. */
#pragma once

#include "sim/cosim/dut/play.h"

/* A silent play of the same design and map, which soon gives up waiting. It has no stimulus yet. */
dut_plan dut_trial_plan(const dut_play *failed);

/* Fills in `smallest`, and returns its play, which fails with the same verdict and full patience.
 * Returns NULL if the last triangles alone do not fail. The caller clears `smallest` in any case.
 */
dut_play *dut_shrink(const dut_play *failed, dut_stimulus *smallest);
