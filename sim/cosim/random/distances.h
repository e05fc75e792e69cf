/* Random distances from user clip planes. */
#pragma once

#include "pipeline/raster/state.h"
#include "pipeline/raster/tokens.h"
#include "sim/cosim/random/dice.h"

/* For the state's planes, and sometimes junk for one more. */
void add_random_distances(dice *d, const raster_state *state, assembled_primitive *p);
