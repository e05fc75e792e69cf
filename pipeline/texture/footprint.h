/* The cost of a texture request: its filter passes and its cache lines. */
#pragma once

#include "pipeline/texture/taps.h"

void footprint_measure(const tiled_image *image, const warp_taps *taps, uint32_t line_shift,
                       sample_footprint *footprint);

void footprint_measure_in_rows(const texture_view *view, const sample_request *request,
                               sample_footprint *footprint);
