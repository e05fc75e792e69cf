/* A draw's state as the rasterizer's units read it. */
#pragma once

#include "pipeline/command/state.h"

enum {
    SUBPIXEL_BITS = 8,
    SUBPIXELS = 1 << SUBPIXEL_BITS,
    MAX_WINDOW_COORDINATE = 16384, /* pixels either side of the origin */
};

typedef struct {
    viewport_state viewport;
    float guard_x, guard_y; /* the guard band is |x| <= guard_x w, |y| <= guard_y w */
    bool clip_half_z, front_ccw, bottom_edge_rule, has_offset;
    uint8_t cull;            /* cull_mode: bit 0 drops front faces, bit 1 back faces */
    uint8_t fill[2];         /* fill_mode, by back_facing */
    int32_t line_half_width; /* subpixels */
    float offset_scale, offset_units;
    rectangle point_bounds; /* the target and the scissor */
    rectangle bounds;       /* and the viewport, which a wide point may overhang */
} raster_state;

raster_state raster_state_derive(const draw_state *draw, uint32_t target_width,
                                 uint32_t target_height);
