/* Lines, points and polygon modes, as triangles: scan conversion knows only that shape. */
#pragma once

#include "pipeline/raster/state.h"
#include "pipeline/raster/tokens.h"

/* A line counts as a wireframe. */
ALWAYS_INLINE fill_mode drawn_as(const token_tag *tag, const raster_state *state)
{
    if (tag->vertices == 3)
        return state->fill[tag->back_facing];
    return tag->vertices == 2 ? FILL_WIREFRAME : FILL_POINTS;
}

/* Bit 2 i + h is set where half h of the line or point at vertex i is drawn. */
ALWAYS_INLINE uint32_t expansion_parts(const token_tag *tag)
{
    const uint32_t corners = tag->vertices == 3 ? tag->edges : 1;
    return 3 * ((corners & 1) | (corners & 2) << 1 | (corners & 4) << 2);
}

/* One of those parts. A line is a parallelogram widened along its minor axis, a point a square. */
void expand_part(const window_primitive *in, const raster_state *state, uint32_t part,
                 window_primitive *out);
