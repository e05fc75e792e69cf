/* Antialiased points, lines and polygons.
 *
 * Primitive assembly grows each one, so that the rasterizer finds every pixel whose square it
 * touches, and keeps its true place among its varyings. After shading, the exporter measures from
 * that how much of each pixel is covered (pipeline/rop/smooth_coverage.h). */
#pragma once

#include "pipeline/command/state.h"

typedef struct {
    bool any, of_points;
    bool applies[2]; /* by back_facing */
    fill_mode drawn_as[2];
    bool front_ccw;
    bool has_ends; /* lines end squarely. Stippled ones and a polygon's edges end as aliased ones */
    float line_width;
    viewport_state viewport;
} smoothing;

smoothing smoothing_prepare(const draw_state *state, uint32_t corners);

/* How far, along its minor axis, a smooth line of this width may touch pixels on both sides. */
float smooth_line_span(float line_width);

/* A point of the window at (x / w, y / w), or the line on which x X + y Y + w = 0. These stay
 * right for vertices behind the eye. */
typedef struct {
    double x, y, w;
} homogeneous;

static inline homogeneous window_place(const viewport_state *v, double x, double y, double w)
{
    return (homogeneous){x * v->scale[0] + w * v->translate[0],
                         y * v->scale[1] + w * v->translate[1], w};
}

/* At a, the direction of b is (y, -x) of the result. */
static inline homogeneous line_through(homogeneous a, homogeneous b)
{
    return (homogeneous){a.y * b.w - a.w * b.y, a.w * b.x - a.x * b.w, a.x * b.y - a.y * b.x};
}

/* Edge i lies opposite corner i, and is positive inside. Returns the corners' determinant, which
 * has the sign of the triangle's area. */
double triangle_edges(const homogeneous corners[3], homogeneous edges[3]);

union assembled_primitive;

/* Returns how many vertices have moved. */
uint32_t smoothing_grow(const smoothing *s, union assembled_primitive *p, uint32_t user_planes);
