/* A draw's state as the rasterizer's units read it. */
#pragma once

#include "pipeline/command/state.h"
#include "pipeline/kernel/token.h"

enum {
    SUBPIXEL_BITS = 8,
    SUBPIXELS = 1 << SUBPIXEL_BITS,
    MAX_WINDOW_COORDINATE = 16384, /* pixels either side of the origin */
};

#define VIEWPORT_STATE_FIELDS(F, A) \
    A(float, scale, 3, 32)          \
    A(float, translate, 3, 32)
DESCRIBE_TOKEN(viewport_state, VIEWPORT_STATE_FIELDS)

/* Inside the largest target. */
#define RECTANGLE_FIELDS(F, A) \
    F(int32_t, x0, 15)         \
    F(int32_t, y0, 15)         \
    F(int32_t, x1, 15)         \
    F(int32_t, y1, 15)
DESCRIBE_TOKEN(rectangle, RECTANGLE_FIELDS)

#define RASTER_STATE_FIELDS(F, A)                                                              \
    F(viewport_state, viewport, 0)                                                             \
    F(float, guard_x, 32) /* the guard band is |x| <= guard_x w, |y| <= guard_y w */           \
    F(float, guard_y, 32)                                                                      \
    F(flag, clip_half_z, 1)                                                                    \
    F(flag, front_ccw, 1)                                                                      \
    F(flag, bottom_edge_rule, 1)                                                               \
    F(flag, has_offset, 1)                                                                     \
    F(uint8_t, cull, 2)             /* cull_mode: bit 0 drops front faces, bit 1 back faces */ \
    A(uint8_t, fill, 2, 2)          /* fill_mode, by back_facing */                            \
    F(int32_t, line_half_width, 17) /* subpixels */                                            \
    F(float, offset_scale, 32)                                                                 \
    F(float, offset_units, 32)                                                                 \
    F(rectangle, point_bounds, 0)  /* the target and the scissor */                            \
    F(rectangle, bounds, 0)        /* and the viewport, which a wide point may overhang */     \
    F(int32_t, user_planes, 5)     /* how many of a primitive's distances count */             \
    F(int32_t, stipple_repeat, 10) /* pixels for each bit of the lines' pattern; 0 for none */ \
    F(flag, stipple_runs_on, 1)    /* from one primitive to the next */                        \
    A(flag, skips_offset, 2, 1)    /* by back_facing */                                        \
    F(flag, half_open_lines, 1)                                                                \
    F(flag, whole_points, 1)
DEFINE_TOKEN(raster_state, RASTER_STATE_FIELDS)

/* Hardware loads its copy of a slot as the draw's MARKER_BEGIN enters the clipper. */
#define STATE_LOAD_FIELDS(F, A) \
    F(flag, valid, 1)           \
    F(uint8_t, slot, 6)         \
    F(raster_state, state, 0)
DEFINE_TOKEN(state_load, STATE_LOAD_FIELDS)

raster_state raster_state_derive(const draw_state *draw, topology shape, uint32_t target_width,
                                 uint32_t target_height);
