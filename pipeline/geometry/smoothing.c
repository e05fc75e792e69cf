#include "pipeline/geometry/smoothing.h"

#include <math.h>

#include "pipeline/raster/tokens.h"

/* In pixels: from a pixel's centre to its side, and a little for snapping. */
#define PIXEL_REACH (0.5F + 1.0F / 64)
/* The sine of 45 degrees, beyond which a line's axes change places. */
#define MOST_SLANT 0.7072F

smoothing smoothing_prepare(const draw_state *state, uint32_t corners)
{
    const rasterizer_state *r = &state->rasterizer;
    smoothing s = {.drawn_as = {r->fill_front, r->fill_back},
                   .front_ccw = r->front_ccw,
                   .has_ends = corners == 2 && !state->stipple.lines,
                   .line_width = fminf(fmaxf(r->line_width, 0), MAX_SMOOTH_LINE_WIDTH),
                   .viewport = state->viewport};
    for (int back = 0; back < 2; back++) {
        if (corners < 3)
            s.drawn_as[back] = corners == 2 ? FILL_WIREFRAME : FILL_POINTS;
        s.applies[back] = r->smooth_modes >> s.drawn_as[back] & 1;
        s.any |= s.applies[back];
        s.of_points |= s.applies[back] && s.drawn_as[back] == FILL_POINTS;
    }
    return s;
}

float smooth_line_span(float line_width)
{
    return ceilf(2 * MOST_SLANT * fminf(line_width, MAX_SMOOTH_LINE_WIDTH) + 4 * PIXEL_REACH);
}

double triangle_edges(const homogeneous corners[3], homogeneous edges[3])
{
    for (int i = 0; i < 3; i++)
        edges[i] = line_through(corners[(i + 1) % 3], corners[(i + 2) % 3]);
    const double determinant =
        edges[0].x * corners[0].x + edges[0].y * corners[0].y + edges[0].w * corners[0].w;
    for (int i = 0; determinant < 0 && i < 3; i++)
        edges[i] = (homogeneous){-edges[i].x, -edges[i].y, -edges[i].w};
    return determinant;
}

/* Each end moves out past its corners, and keeps its depth and attributes: on a very short line,
 * extrapolated ones would be wild. Only a user plane that cuts the line must still cut it there. */
static uint32_t lengthen_line(const smoothing *s, const homogeneous ends[2], assembled_primitive *p,
                              uint32_t user_planes)
{
    const homogeneous line = line_through(ends[0], ends[1]);
    const double major = fmax(fabs(line.x), fabs(line.y));
    if (!s->has_ends || !(major > 0))
        return 0;
    const double reach = (MOST_SLANT * s->line_width / 2 + PIXEL_REACH) / major;
    const f32x4 outwards = (f32x4){-1, 1, 1, 1} * (f32x4)((i32x4)p->w & (p->w > 0));
    p->x = canonical_f32x4(p->x + outwards * (float)(reach * line.y / s->viewport.scale[0]));
    p->y = canonical_f32x4(p->y - outwards * (float)(reach * line.x / s->viewport.scale[1]));
    for (uint32_t plane = 0; plane < user_planes; plane++) {
        const f32x4 d = p->distances[plane];
        const double rise = ends[0].w * d[1] - ends[1].w * d[0];
        if ((double)d[0] * d[1] < 0)
            p->distances[plane] = canonical_f32x4(d + outwards * (float)(reach * rise));
    }
    return 2;
}

static void extrapolate(three_floats *values, const f32x4 shares[3])
{
    const f32x4 v = *values;
    *values = canonical_f32x4(v + shares[0] * (v[0] - v) + shares[1] * (v[1] - v) +
                              shares[2] * (v[2] - v));
}

/* The edges move out in the triangle's own plane, so every pixel keeps its depth and weights. To
 * move edge j by m pixels, a corner at w gives up m w / determinant of vertex j. */
static uint32_t widen_triangle(const homogeneous edges[3], double determinant,
                               assembled_primitive *p, uint32_t user_planes)
{
    double moves[3], fraction = 1, losses[3] = {0};
    for (int j = 0; j < 3; j++)
        moves[j] = PIXEL_REACH * (fabs(edges[j].x) + fabs(edges[j].y)) / fabs(determinant);
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            losses[i] += moves[j] * (p->w[i] - p->w[j]);
        /* Seen nearly edge on, a corner would pass the plane's horizon. */
        fraction = losses[i] > 0.75 ? fmin(fraction, 0.75 / losses[i]) : fraction;
    }
    f32x4 shares[3]; /* how far the corners go towards each old vertex */
    for (int lane = 0; lane < 4; lane++) {
        const int i = lane < 3 ? lane : 2;
        const double per_move = -fraction * p->w[i] / (1 - fraction * losses[i]);
        for (int j = 0; j < 3; j++)
            shares[j][lane] = (float)(per_move * moves[j]);
    }
    three_floats *values[] = {&p->x, &p->y, &p->z, &p->w, &p->extras.weight1, &p->extras.weight2};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        extrapolate(values[i], shares);
    for (uint32_t plane = 0; plane < user_planes; plane++)
        extrapolate(&p->distances[plane], shares);
    return 3;
}

uint32_t smoothing_grow(const smoothing *s, assembled_primitive *p, uint32_t user_planes)
{
    homogeneous corners[3], edges[3];
    for (int i = 0; i < 3; i++)
        corners[i] = window_place(&s->viewport, p->x[i], p->y[i], p->w[i]);
    if (p->tag.vertices == 2)
        return lengthen_line(s, corners, p, user_planes);
    const double determinant = triangle_edges(corners, edges);
    const bool back = (determinant < 0) != s->front_ccw;
    for (int lane = 0; s->of_points && lane < 4; lane++)
        p->extras.point_size[lane] =
            fminf(p->extras.point_size[lane] + 2 * PIXEL_REACH, MAX_POINT_SIZE);
    if (!s->applies[back] || s->drawn_as[back] != FILL_SOLID || determinant == 0)
        return 0;
    return widen_triangle(edges, determinant, p, user_planes);
}
