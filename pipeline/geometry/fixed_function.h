/* What primitive assembly does beyond copying, in draws whose layout is not plain. No clock. */
#pragma once

#include "pipeline/geometry/vertex_layout.h"
#include "pipeline/raster/tokens.h"

/* Gives a newly shaded vertex its defaults, point size, place among the varyings and clip
 * distances. */
void finish_vertex(const vertex_layout *layout, f32x4 *groups);

/* Gives a primitive its point sizes, edge flags and clip distances, and its stored `varyings` their
 * flat colours. Returns how many vertices smoothing has moved. */
uint32_t finish_primitive(const vertex_layout *layout, const f32x4 *const corners[3],
                          float *varyings, assembled_primitive *out);
