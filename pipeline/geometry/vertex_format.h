/* Vertex attributes, from their bytes in a buffer to the shader's floats. No clock. */
#pragma once

#include "pipeline/command/state.h"

/* Vertex i lies at base + indices[i] * stride, with any alignment; only its own bytes are read.
 * Its component c goes to rows[c][i]. Unwanted components may share one row.
 *
 * A normalized integer x becomes max(x / largest, -1). Floats and fixed-point numbers are never
 * normalized. */
void vertex_decode(vertex_format format, const uint8_t *base, uint32_t stride,
                   const uint32_t *indices, uint32_t count, float *const rows[4]);
