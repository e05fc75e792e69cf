/* The cost of a texture request: its filter passes and its cache lines. */
#pragma once

#include "pipeline/texture/taps.h"

void footprint_measure(const tiled_image *image, const warp_taps *taps,
                       sample_footprint *footprint);
