/* Explains, from the tokens that the rasterizer passed, why a triangle misses pixels. */
#pragma once

#include "sim/history/record.h"

pixel_reach reach_of(const window_primitive *p, const raster_state *state, pixel_position pixel);

/* The same for a triangle that the culler dropped, at the place that it would have had. */
pixel_reach reach_of_culled(const ndc_primitive *p, const raster_state *state,
                            pixel_position pixel);

/* What keeps a primitive of the draw from the pixel; FATE_DRAWN if nothing does. */
fate fate_of_pixel(const draw_record *draw, pixel_position pixel);

/* Why a triangle that setup was to solve gave no fragment. */
fate fate_of_empty(const window_primitive *p, const draw_record *draw);

/* Bits by the clipper's order of planes: those that every vertex lies outside of, if the primitive
 * was `rejected`, and otherwise those that it reaches past. */
uint32_t planes_crossed(const assembled_primitive *p, const draw_record *draw, bool rejected);
