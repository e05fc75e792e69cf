/* Random primitives, weighted to the hard cases. */
#pragma once

#include "sim/cosim/random/dice.h"
#include "sim/cosim/stimulus.h"

/* Mostly a triangle, and mostly within the state's bounds. */
assembled_primitive random_primitive(dice *d, const raster_state *state, uint8_t slot);
