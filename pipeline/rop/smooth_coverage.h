/* How much of each pixel an antialiased primitive covers, counted on 64 samples.
 *
 * A point is a disc, a line a rectangle, and a triangle itself. No two samples share a row or a
 * column, so level and upright edges have 64 shades too. Triangles that share an edge share its
 * samples out between them. */
#pragma once

#include "pipeline/geometry/vertex_layout.h"

/* Scales the alpha of a shaded quad's four colours. Returns the mask without the pixels that have
 * no sample covered. */
uint8_t smooth_quad(const vertex_layout *layout, const warp *w, uint32_t quad, uint8_t mask,
                    uint32_t *colors);
