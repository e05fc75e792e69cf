/* Random states of draws. */
#pragma once

#include "pipeline/raster/state.h"
#include "sim/cosim/random/dice.h"

/* Its bounds are mostly a few tiles, so that any primitive is cheap. If it `must_draw`, a good part
 * of random primitives cover pixels. */
raster_state random_state(dice *d, bool must_draw);
