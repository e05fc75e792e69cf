#include "pipeline/raster/state.h"

#include <math.h>

#include "pipeline/geometry/smoothing.h"

/* Leaves room for half of the widest line inside MAX_WINDOW_COORDINATE, and for rounding. */
enum { GUARD_BAND_PIXELS = MAX_WINDOW_COORDINATE - MAX_POINT_SIZE };

static int32_t clamp(int32_t value, int32_t low, int32_t high)
{
    const int32_t raised = value > low ? value : low;
    return raised < high ? raised : high;
}

/* Even an empty result keeps to a's coordinates, so it fits their bits. */
static rectangle intersect(rectangle a, rectangle b)
{
    return (rectangle){clamp(b.x0, a.x0, a.x1), clamp(b.y0, a.y0, a.y1), clamp(b.x1, a.x0, a.x1),
                       clamp(b.y1, a.y0, a.y1)};
}

/* The first pixel whose centre is not before the viewport's low (-1) or high (1) side. */
static int32_t viewport_side(const viewport_state *viewport, int axis, float side)
{
    return (int32_t)ceilf(viewport->translate[axis] + side * fabsf(viewport->scale[axis]) - 0.5F);
}

static float guard_band(const viewport_state *viewport, int axis)
{
    const float room = GUARD_BAND_PIXELS - fabsf(viewport->translate[axis]);
    return room / fmaxf(fabsf(viewport->scale[axis]), 0.5F);
}

raster_state raster_state_derive(const draw_state *draw, topology shape, uint32_t target_width,
                                 uint32_t target_height)
{
    const rasterizer_state *r = &draw->rasterizer;
    const viewport_state *v = &draw->viewport;
    const rectangle target = {0, 0, (int32_t)target_width, (int32_t)target_height};
    const rectangle scissored = r->scissor_enabled ? intersect(target, r->scissor) : target;
    const rectangle view = {viewport_side(v, 0, -1), viewport_side(v, 1, -1),
                            viewport_side(v, 0, 1), viewport_side(v, 1, 1)};
    const float span = r->smooth_modes >> FILL_WIREFRAME & 1 ? smooth_line_span(r->line_width)
                                                             : rintf(r->line_width);
    const float line_width = fminf(fmaxf(span, 1), MAX_POINT_SIZE);
    return (raster_state){
        .viewport = *v,
        .guard_x = guard_band(v, 0),
        .guard_y = guard_band(v, 1),
        .clip_half_z = r->clip_half_z,
        .front_ccw = r->front_ccw,
        .bottom_edge_rule = r->bottom_edge_rule,
        .has_offset = r->offset_scale != 0 || r->offset_units != 0,
        .cull = r->cull,
        .fill = {r->fill_front, r->fill_back},
        .line_half_width = (int32_t)line_width * SUBPIXELS / 2,
        .offset_scale = r->offset_scale,
        .offset_units = r->offset_units * 0x1p-24F,
        .point_bounds = scissored,
        .bounds = intersect(scissored, view),
        .user_planes = __builtin_popcount(r->user_plane_mask),
        .stipple_repeat = draw->stipple.lines ? draw->stipple.line_repeat : 0,
        .stipple_runs_on = shape == TOPOLOGY_LINE_STRIP || shape == TOPOLOGY_LINE_LOOP ||
                           shape == TOPOLOGY_POLYGON,
        .skips_offset = {r->modes_without_offset >> r->fill_front & 1,
                         r->modes_without_offset >> r->fill_back & 1},
        .half_open_lines = r->half_open_lines,
        .whole_points = r->whole_points && !(r->smooth_modes >> FILL_POINTS & 1),
    };
}
